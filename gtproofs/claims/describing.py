"""From sympy formulas and kernel refutations to the plain records in `results`."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import sympy
from flint import arb, ctx, fmpq

from gtproofs.claims.model import Family, parts
from gtproofs.claims.plain_text import plain_text
from gtproofs.claims.results import Binding, Counterexample, Formula, Relation
from gtproofs.claims.typesetting import latex
from gtproofs.claims.typesetting_names import Tags, tags_for
from gtproofs.claims.typesetting_names import text as as_text
from gtproofs.kernel.balls import Value
from gtproofs.kernel.terms import Term, subterms
from gtproofs.kernel.worlds import World
from gtproofs.logic.sampling import (
    is_sampled,
    kind,
    notion_of,
    uniform,
)
from gtproofs.refuter.testing import Failure
from gtproofs.syntax.notation import Definition, to_term
from gtproofs.syntax.translation import Translator
from gtproofs.typeset.enclosures import Enclosure
from gtproofs.typeset.text import text

_SIGNS = {"==": ("=", "="), "!=": ("!=", r"\neq"), "<=": ("<=", r"\leq"), ">=": (">=", r"\geq")}
_SYMPY_NAMES = {"add": "Add", "mul": "Mul", "pow": "Pow", "abs": "Abs", "min": "Min", "max": "Max"}
_SHORT_BITS = 24
_SIX_DIGITS = 22  # bits
_LISTED_SYMBOLS = 6
_LONGEST_QUOTE = 120


@lru_cache(maxsize=5000, typed=True)
def formula(expression: sympy.Basic, tags: Tags = ()) -> Formula:
    general = ("gtproofs.syntax.general", "gtproofs.syntax.typed")
    kinds = (type(part) for part in sympy.preorder_traversal(expression))
    if any(base.__module__ in general for kind in kinds for base in kind.__mro__):
        reader = Translator(keeps_names=True)
        shown = text(reader.term(expression), reader.hints)
        return Formula(shown, as_text(shown))
    return Formula(plain_text(expression), latex(expression, tags))


def relation(comparison: Any, tags: Tags = ()) -> Relation:
    if not comparison.is_Relational:
        whole = formula(comparison, tags)
        return Relation(whole.text, whole.latex)
    left, right = (formula(side, tags) for side in comparison.args)
    sign = Formula(*_SIGNS.get(comparison.rel_op, [comparison.rel_op] * 2))
    plain, typeset = f"{left} {sign} {right}", f"{left.latex} {sign.latex} {right.latex}"
    return Relation(plain, typeset, left, sign, right)


def relations(comparisons: Iterable[Any], tags: Tags = ()) -> tuple[Relation, ...]:
    return tuple(relation(comparison, tags) for comparison in comparisons)


def integers(formulas: Sequence[Any]) -> tuple[Formula, ...]:
    """The free ones, with those that only a definition mentions."""
    free = {v for each in formulas for v in to_term(each).variables if v.op == "integer"}
    symbols = {
        to_term(p): p for p in parts(*formulas) if type(p) is sympy.Symbol and to_term(p) in free
    }
    return tuple(map(formula, sorted(symbols.values(), key=str)))


def tags(formulas: Iterable[Any]) -> Tags:
    """What tells apart the definitions that these formulas use, where they look the same."""
    return tags_for(_used(formulas))


def _used(formulas: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(type(p) for p in parts(*formulas) if isinstance(p, Definition)))


def definitions(formulas: Iterable[Any]) -> tuple[Binding, ...]:
    """Each name that the formulas use, directly or through another name, with its formula."""
    used = _used(formulas)
    marks = tags_for(used)
    return tuple(
        Binding(formula(name(*name.parameters), marks), formula(name.formula, marks))
        for name in used
    )


def counterexample(failure: Failure, statement: Sequence[Any]) -> Counterexample:
    refutation, world = failure.refutation, failure.world
    used = list(subterms(*refutation.goals, *refutation.hypotheses))
    values = [Binding(_constant(name), _constant(value)) for name, value in refutation.witness]
    for name in sorted(
        {part.args[0].data[0] for part in used if kind(part) == "call"} & set(world.functions)
    ):
        function = world.functions[name]
        head = sympy.Function(name)(*map(_as_sympy, function.parameters))
        values.append(Binding(formula(head), _constant(function.body)))
    has_distribution = is_sampled(*used)
    undefined = "" if refutation.undefined is None else repr(refutation.undefined)
    if len(undefined) > _LONGEST_QUOTE:
        undefined = "a part of it"
    return Counterexample(
        values=tuple(values),
        p=_distribution(world) if has_distribution else None,
        sample=_counts(world),
        relation=relation(next(r for r in statement if to_term(r) is refutation.failed)),
        sides=_sides(refutation.sides),
        description=undefined and f"{undefined} has no value",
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


def _uniform(size: Formula) -> Formula:
    return Formula(
        f"uniform on {size} symbols", rf"\text{{uniform on }} {size.latex} \text{{ symbols}}"
    )


def _distribution(world: World) -> Formula:
    levels = [(formula(sympy.Rational(int(p.p), int(p.q))), size) for p, size in world.levels]
    if sum(size for _, size in levels) <= _LISTED_SYMBOLS:
        listed = [p for p, size in levels for _ in range(size)]
    elif len(levels) == 1:
        return _uniform(formula(sympy.Integer(levels[0][1])))
    else:
        listed = [
            Formula(f"{p} for {size} symbols", rf"{p.latex} \text{{ for {size} symbols}}")
            if size > 1
            else p
            for p, size in levels
        ]
    typeset = ", ".join(p.latex for p in listed)
    return Formula(f"({', '.join(map(str, listed))})", rf"\left({typeset}\right)")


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
        return Formula("without a value", r"\text{without a value}")
    if isinstance(value, arb) and value.rel_accuracy_bits() < _SIX_DIGITS:
        ends = Enclosure.of(value, 6)
        return Formula(f"in {ends}", rf"\in [{_typeset(ends.lower)}, {_typeset(ends.upper)}]")
    typeset = _typeset(decimal)
    if not isinstance(value, fmpq) or value.height_bits() > _SHORT_BITS:
        return Formula(f"about {decimal}", rf"\approx {typeset}")
    exact = formula(sympy.Rational(int(value.p), int(value.q)))
    if value.q < 10:
        return exact
    approximately = rf" \approx {typeset}" * ("frac" in exact.latex)
    return Formula(f"{exact} ({decimal})", exact.latex + approximately)


def _typeset(decimal: str) -> str:
    figures, _, exponent = decimal.partition("e")
    return figures + (rf" \cdot 10^{{{int(exponent)}}}" if exponent else "")


def _constant(term: Term) -> Formula:
    return Formula(repr(term), latex(_as_sympy(term)))


def _as_sympy(term: Term) -> sympy.Basic:
    if term.op == "num":
        return sympy.Rational(int(term.data.p), int(term.data.q))
    if not term.args:
        return sympy.pi if term.op == "pi" else sympy.Symbol(term.data)
    function = getattr(sympy, _SYMPY_NAMES.get(term.op, term.op))
    return function(*map(_as_sympy, term.args), evaluate=term.op != "pow")
