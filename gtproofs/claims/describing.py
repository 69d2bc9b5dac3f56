"""From claims and counterexamples to the plain records in `results`.

What is shown is printed from terms. A formula from `define` stays a named definition in them.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import sympy
from flint import arb, ctx, fmpq

from gtproofs.claims.model import Family
from gtproofs.claims.results import Binding, Counterexample
from gtproofs.kernel.balls import Value
from gtproofs.kernel.terms import (
    INTEGER,
    Definition,
    Term,
    as_argument,
    name_of,
    number,
    subterms,
    variable,
)
from gtproofs.logic.sampling import is_sampled, notion_of, uniform
from gtproofs.refuter.describing import along
from gtproofs.refuter.sampling.worlds import World
from gtproofs.refuter.testing import Failure
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.statements import with_provisos
from gtproofs.syntax.translation import Translator
from gtproofs.syntax.typed import Verbatim
from gtproofs.typeset import boxes
from gtproofs.typeset.enclosures import Enclosure
from gtproofs.typeset.forms import Form
from gtproofs.typeset.formulas import Formula, Relation
from gtproofs.typeset.hints import Hints, Order
from gtproofs.typeset.layout import Tags, tags_for
from gtproofs.typeset.reading import reader_for
from gtproofs.typeset.table import LOOKS, SIGNS, Look

_SHORT_BITS = 24
_SIX_DIGITS = 22  # bits
_LISTED_SYMBOLS = 6
_LONGEST_QUOTE = 120


@lru_cache(maxsize=5000, typed=True)
def _with_names(expression: sympy.Basic) -> tuple[Term, Hints]:
    translator = Translator(keeps_names=True)
    term, sides = translator.term(expression), expression.args if expression.is_Relational else ()
    if all(isinstance(part, Verbatim) or part.is_Atom for part in sides or [expression]):
        translator.hints.order = Order.AUTHOR
    return term, translator.hints


def _form(term: Term, hints: Hints | None) -> tuple[Form, Order]:
    reader = reader_for([term], hints)
    return reader.shown(term), reader.hints.order


def shown(term: Term, hints: Hints | None = None, tags: Tags = ()) -> Formula:
    return Formula.of(*_form(term, hints), tags)


@lru_cache(maxsize=5000, typed=True)
def formula(expression: sympy.Basic, tags: Tags = ()) -> Formula:
    return shown(*_with_names(expression), tags)


@lru_cache(maxsize=5000, typed=True)
def relation(comparison: Any, tags: Tags = ()) -> Relation:
    form, order = _form(*_with_names(comparison))
    if form.kind != "chain" or len(form.parts) != 2:
        return Relation(**vars(Formula.of(form, order, tags)))
    left, right = (Formula.of(side, order, tags) for side in form.parts)
    sign = Formula.made(form.label[0], SIGNS[form.label[0]])
    whole = Formula.made("{} {} {}", "#1 #2 #3", left, sign, right)
    return Relation(whole.text, whole.boxes, left, sign, right)


def relations(comparisons: Sequence[Any], tags: Tags = ()) -> tuple[Relation, ...]:
    """Without the proviso that comes with an order, which only says that it is not empty."""
    terms = list(map(to_term, comparisons))
    provisos = with_provisos(terms)[len(terms) :]
    return tuple(relation(each, tags) for each in comparisons if to_term(each) not in provisos)


def integers(formulas: Sequence[Any]) -> tuple[Formula, ...]:
    """The free ones, with those that only a definition mentions."""
    free = {v for each in formulas for v in to_term(each).variables if v.op == INTEGER}
    return tuple(map(shown, sorted(free, key=lambda v: v.data)))


def tags(formulas: Iterable[Any]) -> Tags:
    """What tells apart the definitions that these formulas use, where they look the same."""
    return tags_for(_used(formulas))


def _used(formulas: Iterable[Any]) -> list[Definition]:
    """The authors' own definitions, each before those that it uses."""
    found: dict[Definition, None] = {}

    def visit(*terms: Term) -> None:
        for named in (part.data for part in subterms(*terms) if part.op == "named"):
            if named not in found and LOOKS.get(named, Look()).written is not None:
                found[named] = None
                visit(named.meaning)

    visit(*[_with_names(each)[0] for each in formulas])
    return list(found)


def definitions(formulas: Iterable[Any]) -> tuple[Binding, ...]:
    """Each name that the formulas use, directly or through another name, with its formula."""
    used = _used(formulas)
    return tuple(_binding(definition, tags_for(used)) for definition in used)


@lru_cache(maxsize=2000)
def _binding(definition: Definition, tags: Tags) -> Binding:
    look = LOOKS[definition]
    arguments = list(map(as_argument, look.parameters))
    sides = definition(*arguments), definition.meaning(*arguments)
    return Binding(*(shown(side, look.hints, tags) for side in sides))


def counterexample(
    failure: Failure, statement: Sequence[Any], hypotheses: Sequence[Term]
) -> Counterexample:
    case, world = failure.case, failure.case.world
    printed = next(r for r in statement if to_term(r) is failure.goal)
    if failure.example and failure.example.family:
        words = along(failure.example, _with_names(printed)[1])[1]
        return Counterexample(relation=relation(printed), description=words)
    if failure.example and failure.example.witness.described is not None:
        described = failure.example.witness.values.items()
        values = [Binding(_words(name), _words(value)) for name, value in described]
    else:
        values = [
            Binding(shown(name), shown(case.values[name]))
            for name in sorted(case.values, key=name_of)
        ]
    for name, function in sorted(world.functions.items()):
        head = tuple(_form(v, None)[0] for v in (variable(name), *function.parameters))
        values.append(Binding(Formula.of(Form("call", head)), shown(function.body)))
    undefined = "" if failure.undefined is None else repr(failure.undefined)
    if len(undefined) > _LONGEST_QUOTE:
        undefined = "a part of it"
    return Counterexample(
        values=tuple(values),
        p=_distribution(world) if is_sampled(*map(to_term, statement), *hypotheses) else None,
        sample=_counts(world),
        relation=relation(printed),
        sides=_sides(failure.sides),
        description=undefined and f"{undefined} has no value",
        is_undefined=bool(undefined),
    )


def family_counterexample(family: Family, printed: Any) -> Counterexample:
    exact = {name: sympy.sympify(value, strict=True) for name, value in family.values.items()}
    reach = f"it fails for every integer {family.index} >= {family.start}"
    if family.constant is not None:
        reach += f" that is at least {family.constant}, so no constant {family.constant} will do"
    law = family.law
    if law is not None and notion_of(to_term(law)) is uniform:
        law = _uniform(formula(law.args[0]))
    return Counterexample(
        values=tuple(Binding(formula(name), formula(value)) for name, value in exact.items()),
        p=formula(law) if isinstance(law, sympy.Basic) else law,
        relation=relation(printed),
        description=reach,
    )


def _words(text: str) -> Formula:
    return Formula(text, (boxes.words(text),))


def _uniform(size: Formula) -> Formula:
    return Formula.made("uniform on {} symbols", r"\text{uniform on } #1 \text{ symbols}", size)


def _distribution(world: World) -> Formula:
    levels = [(shown(number(p)), size) for p, size in world.levels]
    if sum(size for _, size in levels) <= _LISTED_SYMBOLS:
        listed = [p for p, size in levels for _ in range(size)]
    elif len(levels) == 1:
        return _uniform(shown(number(levels[0][1])))
    else:
        listed = [
            Formula.made(f"{{}} for {size} symbols", rf"#1 \text{{ for {size} symbols}}", p)
            if size > 1
            else p
            for p, size in levels
        ]
    row = boxes.separated((p.boxes for p in listed), boxes.COMMA)
    return Formula(f"({', '.join(map(str, listed))})", (boxes.fenced(row),))


def _counts(world: World) -> tuple[int, ...]:
    """In the order of the probabilities, with the unseen symbols if all are listed."""
    counts: list[int] = []
    is_listed = sum(size for _, size in world.levels) <= _LISTED_SYMBOLS
    for level, size in world.levels if world.sample else ():
        seen = [times for p, times in world.sample if p == level]
        counts += seen + [0] * (size - len(seen) if is_listed else 0)
    return tuple(counts)


def _sides(values: Sequence[Value | None]) -> tuple[Formula, ...]:
    """With enough digits to tell them apart."""
    if len(values) != 2:
        return ()
    with ctx.workprec(8000):
        for digits in (6, 12, 25, 50, 100, 400, 2000):
            rounded = [v if v is None else arb(v).mid().str(digits, radius=False) for v in values]
            if rounded[0] != rounded[1]:
                break
        else:
            rounded = [v if v is None else arb(v).mid().str(6, radius=False) for v in values]
    return tuple(map(_side, values, rounded))


def _side(value: Value | None, decimal: str | None) -> Formula:
    if value is None or decimal is None:
        return Formula.made("without a value", r"\text{without a value}")
    if isinstance(value, arb) and value.rel_accuracy_bits() < _SIX_DIGITS:
        ends = Enclosure.of(value, 6)
        return Formula.made(
            "in [{}, {}]", r"\in [#1, #2]", *map(_decimal, (ends.lower, ends.upper))
        )
    if not isinstance(value, fmpq) or value.height_bits() > _SHORT_BITS:
        return Formula.made("about {}", r"\approx #1", _decimal(decimal))
    exact = shown(number(value))
    if value.q < 10:
        return exact
    typeset = r"#1 \approx #2" if boxes.is_tall(exact.boxes) else "#1"
    return Formula.made("{} ({})", typeset, exact, _decimal(decimal))


def _decimal(decimal: str) -> Formula:
    figures, _, exponent = decimal.partition("e")
    return Formula.made(decimal, figures + (rf" \cdot 10^{{{int(exponent)}}}" if exponent else ""))
