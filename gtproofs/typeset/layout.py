"""Forms as boxes, set as a mathematician would write them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache

from flint import fmpq, fmpz

from gtproofs.kernel.terms import Definition, name_of
from gtproofs.typeset import boxes
from gtproofs.typeset.boxes import COMMA, SPACE, Box, Row, command, fenced, spaced, symbol, words
from gtproofs.typeset.forms import Form, contains, fraction_of, number_form
from gtproofs.typeset.hints import Order
from gtproofs.typeset.notions import definition_name
from gtproofs.typeset.ordering import divisor_of, is_operator
from gtproofs.typeset.symbols import LARGE_OPERATORS, PUNCTUATION, RELATIONS
from gtproofs.typeset.table import DISPLAYS, LOOKS, SIGNS, Look, Strength
from gtproofs.typeset.templates import composed, filled, template

Tags = tuple[tuple[Definition, str], ...]

_SHORT = 3.2  # ems: the most that stands on either side of a slash by choice
_LONG, _LONGEST_EXPONENT = 14, 8
_ROUND = 10**6  # from here on, trailing zeros are written as a power of ten
_SEPARATORS = {*PUNCTUATION, *RELATIONS, boxes.TEXT, "|", r"\|", r"\,"}
_LOOSE = {"+", "-", "/", r"\frac", r"\cdot", *LARGE_OPERATORS, *RELATIONS}
_ROOMY = (
    "mean",
    "variance",
    "probability",
    "abs",
    "min",
    "max",
    "floor",
    "ceil",
    "O",
    "o",
    "Theta",
)
_WHOLE = ("name", "named", "call", "term", "abs", "binomial", "floor", "ceil", "e", "pi", "test")
_JOINTS = {"and": Strength.AND, "or": Strength.OR, "chain": Strength.RELATION}


class _Style(IntEnum):
    DISPLAY = 0  # fractions are stacked
    NESTED = 1  # short ones take a slash
    SCRIPT = 2  # all do


def laid_out(form: Form, order: Order = Order.SEARCH, tags: Tags = ()) -> Row:
    """`tags` are the subscripts that tell apart definitions with the same look."""
    value = form.label if form.kind == "number" else None
    if value is not None and value.q >= 100 and _ROUND % value.q == 0:
        digits = str(abs(value * _ROUND)).zfill(7)
        return (*[symbol("-")] * (value < 0), symbol(f"{digits[:-6]}.{digits[-6:]}".rstrip("0")))
    return _Layout(order, tags).show(form, _Style.DISPLAY)


def _skeleton(latex: str) -> str:
    return re.sub(r"#\(?\d\)?|\\left|\\right|[{}\s]", "", latex)


@cache
def _our_skeletons() -> set[str]:
    return {_skeleton(display.latex) for kind, display in DISPLAYS.items() if kind != "term"}


def tags_for(definitions: Iterable[Definition]) -> Tags:
    """A subscript for each definition that would look like another: the rest of its name."""
    alike: dict[str, list[Definition]] = defaultdict(list)
    for definition in dict.fromkeys(definitions):
        alike[_skeleton(LOOKS.get(definition, Look()).latex) or definition.name].append(definition)
    found: list[tuple[Definition, str]] = []
    for rivals in (rivals for rivals in alike.values() if len(rivals) > 1):
        names = [rival.name.split("_") for rival in rivals]
        shared = set(names[0]).intersection(*names)
        rests = [" ".join(word for word in each if word not in shared) for each in names]
        if len(set(rests)) < len(rests):
            rests = [str(number) for number in range(1, len(rests) + 1)]
        found += [(rival, rest) for rival, rest in zip(rivals, rests, strict=True) if rest]
    return tuple(found)


class _Layout:
    def __init__(self, order: Order, tags: Tags) -> None:
        self.order, self.tags = order, dict(tags)
        self.rows: dict[tuple[int, _Style], tuple[Row, Form]] = {}

    def show(self, form: Form, style: _Style) -> Row:
        if (id(form), style) not in self.rows:  # a fraction tries its parts in several styles
            self.rows[id(form), style] = self.written(form, style), form
        return self.rows[id(form), style][0]

    def written(self, form: Form, style: _Style) -> Row:
        kind, parts, inner = form.kind, form.parts, max(style, _Style.NESTED)
        if kind in ("name", "decimal"):
            return _name(form.label) if kind == "name" else (symbol(form.label),)
        if kind == "add":
            row = self.bracketed_sum(parts[0], style)
            for term in [self.bracketed_sum(part, style) for part in parts[1:]]:
                row += spaced("-") + term[1:] if term[0].head == "-" else spaced("+") + term
            return row
        if kind in ("mul", "number") or divisor_of(form, self.order):
            return self.product(parts if kind == "mul" else [form], style)
        if kind == "pow":
            return (*self.base(parts[0], style), command("^", self.show(parts[1], _Style.SCRIPT)))
        if kind == "chain":
            row = self.show(parts[0], style)
            for sign, side in zip(form.label, parts[1:], strict=True):
                row += spaced(SIGNS[sign]) + self.show(side, style)
            return row
        if kind in ("and", "or"):
            rows = (self.held(part, style, Strength(_JOINTS[kind] + 1)) for part in parts)
            return boxes.separated(rows, (SPACE, words(f" {kind} "), SPACE))
        if kind == "list":
            return boxes.separated((self.show(part, style) for part in parts), COMMA)
        if kind == "cases":
            return (boxes.cases(map(self.case, parts)),)
        if kind == "call":
            return (*self.show(parts[0], style), fenced(self.show(Form("list", parts[1:]), inner)))
        if kind == "named":
            return self.named(form, inner)
        return self.briefly(form, inner) or self.displayed(form, style)

    def held(self, form: Form, style: _Style, needed: Strength) -> Row:
        strength = DISPLAYS[form.kind].strength if form.kind in DISPLAYS else Strength.ATOM
        is_loose = _JOINTS.get(form.kind, strength) < min(needed, Strength.SUM)
        return (fenced(self.show(form, style)),) if is_loose else self.show(form, style)

    def bracketed_sum(self, form: Form, style: _Style) -> Row:
        return (fenced(self.show(form, style)),) if form.kind == "add" else self.show(form, style)

    def case(self, line: Form) -> list[Row]:
        value, *test = (self.show(part, _Style.NESTED) for part in line.parts)
        return [value, (words(line.kind + " " * bool(test)), *[b for row in test for b in row])]

    def briefly(self, form: Form, inner: _Style) -> Row:
        """An exponential as a power, and a logarithm without brackets, where that reads well."""
        first = form.parts[0] if form.parts else form
        if form.kind == "exp":
            exponent = self.show(first, _Style.SCRIPT)
            is_short = boxes.width(exponent) <= _LONGEST_EXPONENT
            return (symbol("e"), command("^", exponent)) if is_short else ()
        is_whole = first.kind == "number" and first.label > 0 and first.label.q == 1
        if form.kind == "log" and (is_whole or first.kind in ("name", "term", "binomial")):
            return symbol(r"\log"), SPACE, *self.base(first, inner)
        return ()

    def displayed(self, form: Form, style: _Style) -> Row:
        display = DISPLAYS[form.kind]
        is_roomy = form.kind in _ROOMY or display.strength < Strength.POWER
        style = style if is_roomy else max(style, _Style.NESTED)
        is_words = r"\text" in display.latex and display.strength < Strength.SUM
        if is_words or display.strength < Strength.SURELY:
            needs = dict(enumerate(display.needs))
            rows = (
                self.held(p, style, needs.get(i, Strength.FOR)) for i, p in enumerate(form.parts)
            )
            return composed(display.latex, *rows)
        return self.substituted(template(display.latex) or (), form.parts, style)

    def substituted(self, row: Row, parts: Sequence[Form], style: _Style) -> Row:
        def fill(slot: str, before: Box | None, after: Box | None, is_script: bool) -> Row:
            part, own = parts[int(slot.strip("#()")) - 1], _Style.SCRIPT if is_script else style
            shown = self.show(part, own)
            if "(" in slot:
                return (fenced(shown),) if part.kind == "add" or shown[0].head == "-" else shown
            is_opened = before is None or before.head in _SEPARATORS
            if is_opened and (after is None or after.head in _SEPARATORS or after.head in "+-"):
                return shown
            shown = self.base(part, own)
            is_doubled = after and after.is_script and any(b.head == after.head for b in shown)
            return (boxes.group(shown),) if is_doubled else shown

        return filled(row, fill)

    def named(self, form: Form, style: _Style) -> Row:
        """Arguments that the template leaves out are shown, unless they are the usual letters."""
        look, parts = LOOKS.get(form.label, Look()), form.parts
        used = {int(place) for place in re.findall(r"#\(?(\d)", look.latex)}
        row = template(look.latex) if used <= set(range(1, len(parts) + 1)) else None
        if not row or (look.written is not None and _skeleton(look.latex) in _our_skeletons()):
            arguments = [fenced(self.show(Form("list", parts), style))] * bool(parts)
            return self.tagged(form.label, (*_name(definition_name(form.label)), *arguments))
        pairs = enumerate(zip(map(name_of, look.parameters), parts, strict=False), 1)
        changed = {name: part for i, (name, part) in pairs if i not in used and part.label != name}
        shown = self.tagged(form.label, self.substituted(row, parts, style))
        if [part.label for part in changed.values()] in ([], ["p_u"], ["p_u", "p_v"]):
            return shown  # a summand is about its sum's own symbols
        changes = (Form("lambda", (Form("name", (), n), part)) for n, part in changed.items())
        return composed("[#1]_{#2}", shown, self.show(Form("list", (*changes,)), _Style.SCRIPT))

    def tagged(self, definition: Definition, row: Row) -> Row:
        if definition not in self.tags:
            return row
        is_plain = row[-1].is_bracketed and not _is_compound(row)
        return (
            *(row if is_plain else [fenced(row)]),
            command("_", (words(self.tags[definition]),)),
        )

    def base(self, form: Form, style: _Style) -> Row:
        """In brackets, unless an exponent after it could belong to nothing else."""
        row = self.show(form, style)
        if form.kind in _WHOLE or form.kind.endswith(" of n") or form.kind in ("Phi", "Mass"):
            is_raised = any(box.head in ("^", "'") for box in row) and not row[-1].is_bracketed
            is_whole = not (is_raised or _is_compound(row))
        else:
            is_whole = len(row) == 1 and row[0].head.isdigit()
        return row if is_whole else (fenced(row),)

    def product(self, factors: Sequence[Form], style: _Style) -> Row:
        value, others = fraction_of(factors)
        above, below = ([number_form(n)] * (n != 1) for n in (abs(value.p), value.q))
        for factor in others:
            divisor = divisor_of(factor, self.order)
            parts = divisor.parts if divisor and divisor.kind == "mul" else [divisor or factor]
            is_spread = divisor and all(p.kind != "number" or _is_count(p.label) for p in parts)
            (below if divisor else above).extend(parts if is_spread else [divisor or factor])
        sign = (symbol("-"),) * (value < 0)
        if not below:
            return sign + self.factors(above, style, alone=False)
        inner = max(style, _Style.NESTED)
        bottom = self.factors(below, inner)
        # Whatever is tall or long stands after the fraction, not on top of it.
        is_light = not boxes.is_tall(bottom)
        after = [f for f in above if boxes.is_tall(self.show(f, inner))]
        after = [f for f in after if is_light or is_operator(f)]
        if self.order is Order.AUTHOR and any(contains(f, is_operator) for f in below):
            after = []
        low = self.factors([factor for factor in above if factor not in after], inner)
        if after and is_light and boxes.width(low) > _LONG:
            after = [factor for factor in above if factor.kind != "number"]
        above = [factor for factor in above if factor not in after]
        top = self.factors(above, inner)
        is_short = max(boxes.width(top), boxes.width(bottom)) <= _SHORT
        if not after and (style is _Style.SCRIPT or (style is _Style.NESTED and is_short)):
            bottom = self.factors(below, inner, alone=False)
            is_single = len(below) == 1 and not (_is_compound(bottom) or _is_bare_log(bottom))
            top = self.factors(above, inner, alone=False, followed=True)
            return (*sign, *top, symbol("/"), *(bottom if is_single else [fenced(bottom)]))
        rest = (SPACE, *self.factors(after, style, alone=False)) if after else ()
        return (*sign, command(r"\frac", top, bottom), *rest)

    def factors(
        self, parts: Sequence[Form], style: _Style, alone: bool = True, followed: bool = False
    ) -> Row:
        """Side by side. One that is `alone` in a numerator or denominator needs no brackets."""
        row: Row = ()
        for place, part in enumerate(parts, 1):
            if part.kind == "number" and _is_count(part.label):
                shown = _figures(part.label.p)
            else:
                shown = self.show(part, max(style, _Style.NESTED) if part.kind == "add" else style)
            is_open = (is_operator(part) or _is_bare_log(shown)) and (
                followed or place < len(parts)
            )
            is_loose = part.kind in ("add", "cases") or shown[0].head == "-"
            is_loose |= part.kind in ("named", "mul") and _is_compound(shown)
            if is_open or (is_loose and not (alone and len(parts) == 1)):
                shown = (fenced(shown),)
            if row:
                wordy = (r"\math", r"\text", r"\operatorname")
                is_wordy = row[-1].head == "!" or row[-1].head in (r"\mathrm", boxes.TEXT)
                is_wordy |= shown[0].head.startswith(wordy)
                joint = (symbol(r"\,"),) if is_wordy else (SPACE,)
                row += spaced(r"\cdot") if shown[0].head[0].isdigit() else joint
            row += shown
        return row or (symbol("1"),)


def _name(shown: str) -> Row:
    """A name that is quoted as text keeps its quotes only if it could pass for one of ours."""
    bare = shown.strip('"')
    return (words(f"‘{bare}’"),) if shown != bare and bare.isalnum() else boxes.name(bare)


def _is_count(value: fmpq) -> bool:
    return value >= 0 and value.q == 1


def _is_bare_log(row: Row) -> bool:
    return row[:2] == (symbol(r"\log"), SPACE)


def _is_compound(row: Row) -> bool:
    return any(box.head in _LOOSE for box in row)


def _figures(number: fmpz) -> Row:
    digits = str(number)
    lead = digits.rstrip("0")
    if number < _ROUND or len(lead) > 2:
        return (symbol(digits),)
    power = symbol("10"), command("^", (symbol(str(len(digits) - len(lead))),))
    return power if lead == "1" else (symbol(lead), *spaced(r"\cdot"), *power)
