"""Sums whose terms change their manner at an index that moves, such as those of p (1 - p)^n.

One factor depends on a ratio u. The sum is cut where u is 1/2, and that factor is replaced on each
side by a power of u. The bounds are of the right order, but their constants differ.
"""

from typing import NamedTuple

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import HALF, ONE, Term, body_at, defined, function_of, le, mul
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, linked, textbook, using
from gtproofs.logic.totals import Span, comparison, span_of
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.context import attempt, need
from gtproofs.prover.integrals.bounding import dominated, size_from, throughout
from gtproofs.prover.integrals.intervals import completed
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, tidied


class _Factor(NamedTuple):
    """Bounds on it. The upper ones always hold, and the lower one where the ratio is small."""

    ratio: Term
    lower: Theorem
    if_small: Theorem
    if_large: Theorem


def _ratio(factor: Term) -> Term | None:
    """The u of exp(-u), or n*p for (1 - p)^n."""
    if factor.op == "exp":
        return forms.collected(-factor.args[0])
    is_power = factor.op == "pow" and factor.args[0].op == "add" and factor.args[1].op != "num"
    return factor.args[1] * forms.collected(1 - factor.args[0]) if is_power else None


def _read(factor: Term) -> _Factor:
    if u := _ratio(factor):
        low, high = (
            lemma(f"{factor.op} {way}", *factor.args, u) for way in ("from 1 - u", "to exp")
        )
        ends = (
            linked(factor, high, lemma(name, u)) for name in ("exp below 1", "exp below a power")
        )
        return _Factor(u, linked(HALF, lemma("half is left", u), low), *ends)
    if factor.op == "add" and len(factor.args) == 2 and factor.args[0] is ONE:
        left = forms.split_literal(factor.args[1])[1]
        u = need(_ratio(left))
        low, high = (lemma(f"{left.op} {way}", *left.args, u) for way in ("from 1 - u", "to exp"))
        steps = (
            (le(u / 2, factor), high, lemma("exp below its chord", u)),
            (le(factor, u), low),
            (le(factor, 1), assume(le(0, left))),
        )
        rows = (
            using(combination(goal, *[(t.conclusion,) for t in ts]), *ts) for goal, *ts in steps
        )
        return _Factor(u, *rows)
    if factor.op == "min":
        names = "is the first", "below the first", "below the second"
        return _Factor(
            factor.args[0] / factor.args[1], *[lemma(f"min {x}", *factor.args) for x in names]
        )
    base, power = need(factor.op == "pow" and factor.args)
    a, b = need(base.op == "add" and len(base.args) == 2 and base.args)
    ends = (lemma("power of more", base, end, power) for end in (b, a))
    return _Factor(
        a / b,
        using(lemma("power of more", 2 * b, base, power), lemma("sum near its term", a, b)),
        *ends,
    )


def _exists(scope: Scope, span: Span, i: Term, body: Term, factor: Term, bound: Theorem) -> Theorem:
    """A series is dominated by the one with the bound in place of the factor."""
    if span.kind == "sum":
        return scope.prove(defined(span.total(i, body)), 2)
    inner = scope.assuming(*span.conditions(i), index=i)
    rest = mul(*[each for each in forms.multiplicands(body) if each is not factor])
    larger = rest * bound.conclusion.args[1]
    step = combination(le(body, larger), (le(0, rest), bound.conclusion))
    size = size_from(
        inner.prove(le(0, body), ARITHMETIC), completed(inner, step, completed(inner, bound))
    )
    return dominated(scope, span, i, size, scope.prove(defined(span.total(i, larger)), 2))


def bounds(approach: Approach, total: Term) -> list[Theorem]:
    span = need(span_of(total))
    need(span.kind in ("sum", "series") and approach.is_fixed(span.limits[0]))
    scope, (i, m) = approach.far, (approach.far.fresh(x, total, sort="integer") for x in "im")
    factors = forms.multiplicands(body := body_at(total, i))
    mixed = [factor for factor in factors if i in factor.free and approach.moves(factor)]
    factor = need(len(mixed) == 1 and mixed)[0]
    rest, found = mul(*[each for each in factors if each is not factor]), _read(factor)
    ratio = tidied(found.ratio)
    place = tidied(need(isolated(i, ratio, HALF)).value)
    need(approach.growth(need(approach.resolved(place).scale)) > 0)
    near, far = (approximate(ratio, dict.fromkeys(ratio.variables, 1.5) | {i: k}) for k in (3, 6))
    split = textbook(
        f"{span.kind} in two parts",
        s=total.args[-1],
        **dict(zip("mn", span.limits, strict=False)),
        **({"k": m} if span.kind == "sum" else {"n": m + 1}),
    )
    parts = [need(span_of(part)) for part in split.conclusion.args[1].args]
    small, large = parts[:: -1 if far < near else 1]
    given = [le(span.limits[0], m), *[le(m + 1, high) for high in span.limits[1:]]]
    given.append(le(place, m + 1) if far < near else le(m, place))
    scope = scope.assuming(*given)
    split = scope.close(
        split,
        _exists(
            approach.far, span, i, body, factor, found.if_small if far < near else found.if_large
        ),
    )

    def compared(part: Span, bound: Theorem) -> Theorem:
        """The part, against the total of the terms with the bound for the factor."""
        inner = scope.assuming(*part.conditions(i), index=i)
        plain = approach.far.assuming(le(span.limits[0], i))  # where the cut is not in the way
        if bound is found.lower:
            plain = plain.assuming(le(place, i) if far < near else le(i, place))
        terms = [body if side is factor else rest * side for side in bound.conclusion.args]
        step = combination(le(*terms), (le(0, rest), bound.conclusion))
        each = throughout(part, i, inner.close(completed(plain, step, completed(plain, bound))))
        other, ends = terms[terms[0] is body], [function_of(i, term) for term in terms]
        theorem = part.fact("keeps order", *ends)
        return completed(scope, theorem, split, scope.prove(defined(part.total(i, other)), 2), each)

    def whole(way: int, steps: list[Theorem], sides: list[Term]) -> Theorem:
        rows = (split.conclusion, way * ONE), *[(step.conclusion,) for step in steps]
        theorem = completed(
            scope, combination(le(*(total, sum(sides))[::way]), *rows), split, *steps
        )
        return approach.close(at(theorem, {m: floor(place)}))

    def upper() -> Theorem:
        steps = [compared(small, found.if_small), compared(large, found.if_large)]
        return whole(1, steps, [step.conclusion.args[1] for step in steps])

    def lower() -> Theorem:
        step = compared(small, found.lower)
        sign = completed(scope, comparison(large, i, [(ONE, body)]), split)
        return whole(-1, [step, sign], [step.conclusion.args[0]])

    return list(filter(None, map(attempt, (upper, lower))))
