"""Terms as plain text, in the syntax that users type."""

import re
from collections.abc import Sequence

from gtproofs.kernel.terms import Term
from gtproofs.typeset.forms import Form, figures, fraction_of
from gtproofs.typeset.hints import Hints, Order
from gtproofs.typeset.notions import definition_name
from gtproofs.typeset.ordering import divisor_of
from gtproofs.typeset.reading import reader_for
from gtproofs.typeset.table import DISPLAYS, Display, Strength

_JOINTS = {
    "and": (" and ", Strength.AND, Strength.SURELY),
    "or": (" or ", Strength.OR, Strength.AND),
    "list": (", ", Strength.FOR, Strength.FOR),
}


def text(term: Term, hints: Hints | None = None) -> str:
    """
    >>> from gtproofs.kernel.terms import le, variable
    >>> x = variable("x")
    >>> text(le(-x / (2 * (1 - x)), (x + 1) ** -x))
    '-x/(2*(1 - x)) <= (x + 1)^(-x)'
    """
    reader = reader_for([term], hints)
    return written(reader.shown(term), reader.hints.order)


def written(form: Form, order: Order = Order.SEARCH, needed: Strength = Strength.FOR) -> str:
    """In brackets if it holds together less tightly than is needed."""
    printed, strength = _written(form, order)
    return printed if strength >= needed else f"({printed})"


def _written(form: Form, order: Order) -> tuple[str, Strength]:
    kind, parts, label, _ = form
    if kind in ("name", "decimal"):
        return label, Strength.ATOM
    if kind == "add":
        first, *others = [written(part, order, Strength.SUM) for part in parts]
        signed = (f"- {other[1:]}" if other[0] == "-" else f"+ {other}" for other in others)
        return " ".join([first, *signed]), Strength.SUM
    if kind in ("mul", "number") or divisor_of(form, order):
        return _product(parts if kind == "mul" else [form], order)
    if kind == "pow":
        return "^".join([written(part, order, Strength.ATOM) for part in parts]), Strength.POWER
    if kind == "chain":
        first, *others = [written(part, order, Strength.SUM) for part in parts]
        links = (f"{sign} {side}" for sign, side in zip(label, others, strict=True))
        return " ".join([first, *links]), Strength.RELATION
    if kind in _JOINTS:
        joint, strength, needed = _JOINTS[kind]
        return joint.join([written(part, order, needed) for part in parts]), strength
    if kind == "cases":
        return "{" + "; ".join([written(part, order) for part in parts]) + "}", Strength.ATOM
    display = _display(form)
    needs = dict(enumerate(display.needs))
    shown = [written(part, order, needs.get(i, Strength.FOR)) for i, part in enumerate(parts)]
    printed = re.sub(r"#(\d+)", lambda place: shown[int(place[1]) - 1], display.text)
    return printed, Strength.ATOM if display.strength is Strength.OPERATOR else display.strength


def _display(form: Form) -> Display:
    if form.kind in DISPLAYS:
        return DISPLAYS[form.kind]
    places = [f"#{place}" for place in range(1, len(form.parts) + 1)]
    if form.kind == "call":
        return Display(f"#1({', '.join(places[1:])})", "")
    name = definition_name(form.label).replace("#", "?")
    return Display(name + f"({', '.join(places)})" * bool(places), "")


def _product(factors: Sequence[Form], order: Order) -> tuple[str, Strength]:
    value, others = fraction_of(factors)
    above, below, in_order = figures(abs(value.p)), figures(value.q), ""
    for factor in others:
        divisor = divisor_of(factor, order)
        shown = written(divisor or factor, order, Strength.POWER)
        if order is Order.AUTHOR and (divisor or in_order):
            in_order += f"/{shown}" if divisor else f"*{shown}"
        else:
            (below if divisor else above).append(shown)
    printed = "-" * (value < 0) + ("*".join(above) or "1") + in_order
    if below:
        printed += f"/({'*'.join(below)})" if len(below) > 1 else f"/{below[0]}"
    return printed, (
        Strength.SUM if value < 0 else Strength.ATOM if printed.isdigit() else Strength.PRODUCT
    )


Term.printer = staticmethod(text)  # type: ignore[method-assign]
