"""Bounding a sum or series by one that telescopes, as an integral does, or has a closed form."""

from collections.abc import Iterator
from itertools import islice

from gtproofs.kernel.facts import symbols
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    ZERO,
    Term,
    defined,
    le,
    lt,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, rearranged, restated, resting_on, textbook, using
from gtproofs.logic.totals import span_of
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.forward import hence
from gtproofs.prover.integrals import majorants
from gtproofs.prover.integrals.antiderivatives import antiderivative, slope_of, solved
from gtproofs.prover.integrals.comparing import (
    compared,
    directions,
    from_bound,
    throughout,
    within_bound,
)
from gtproofs.prover.integrals.intervals import completed, value_of
from gtproofs.prover.integrals.majorants import ordered, seems
from gtproofs.prover.series.closed_forms import Series, closed_form, telescoping
from gtproofs.prover.sums.hypergeometric import ratio
from gtproofs.prover.sums.ranges import folds, then
from gtproofs.prover.sums.telescoping import _without_padding
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.convexity import _rising
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated
from gtproofs.prover.tactics.summands import opened

_MOST_PEELED, _MOST_CANDIDATES = 3, 10


def by_comparison(scope: Scope, goal: Term, depth: int) -> Theorem:
    return need(scope.once(_by_comparison, goal, scope.run.round))


def _by_comparison(scope: Scope, goal: Term, round: int) -> Theorem:
    totals = [a for a in atoms(goal) if (span := span_of(a)) and span.kind in ("sum", "series")]
    return first(
        attempt(_after_first_terms, scope, goal, total, count, is_upper)
        for count in range(_MOST_PEELED + 1)
        for total in totals
        if not atoms(opened(scope, total)[3])
        for is_upper in directions(scope, goal, total)
    )


def _after_first_terms(
    scope: Scope, goal: Term, total: Term, count: int, is_upper: bool
) -> Theorem:
    if not count:
        return _bounded(scope, goal, total, is_upper)
    span, low = need(span_of(total)), total.args[0]
    if span.kind == "sum":
        split = span.fact("in two parts", total.args[-1], k=low + count - 1)
        scope.prove(le(low + count - 1, total.args[1]))
    else:
        split = textbook("series from two parts", s=total.args[-1], m=low, n=low + count)
    head, rest = value_of(split).args
    written = rewritten_fully(scope, head)
    theorem = _bounded(scope, with_atoms(goal, {total: value_of(written) + rest}), rest, is_upper)
    return restated(goal, theorem, then(completed(scope, split, theorem, written), written))


def rewritten_fully(scope: Scope, total: Term) -> Theorem:
    """A sum of a few terms, written out."""
    equation = need(rewritten(scope, total))
    parts = [rewritten_fully(scope, part) for part in folds(value_of(equation))]
    return scope.close(then(equation, *parts)) if parts else equation


def _bounded(scope: Scope, goal: Term, total: Term, is_upper: bool) -> Theorem:
    span, inner, i, body = opened(scope, total)
    for primitive, shift in _primitives(scope, goal, total):
        step = substitute(primitive, {i: i + 1}) - primitive
        if seems(inner, ordered(body, step, is_upper)) and (
            found := attempt(_by_primitive, scope, goal, total, primitive, shift, is_upper)
        ):
            return found
    need(span.kind == "series")
    series = Series(body, i, span.limits[0])
    if is_upper and (found := attempt(_by_ratio, scope, goal, series)):
        return found
    for other in islice(majorants.bounds(inner, body, i, span.limits, is_upper), _MOST_CANDIDATES):
        known = attempt(closed_form, scope, series.having(other))
        theorem = known and attempt(
            from_bound, scope, goal, total, ordered(total, value_of(known), is_upper)
        )
        if (
            known
            and theorem
            and (pointwise := inner.find(ordered(body, other, is_upper), ARITHMETIC))
        ):
            return completed(scope, theorem, compared(scope, span, i, pointwise, known, is_upper))
    raise Failed


def _primitives(scope: Scope, goal: Term, total: Term) -> Iterator[tuple[Term, Term | None]]:
    """Terms whose steps may bound the total's terms.

    One that is an antiderivative at the index plus a shift comes with that shift.
    """
    span, _, i, body = opened(scope, total)
    x = scope.fresh("x", total, i)
    smooth = substitute(body, {i: x})
    if integral := attempt(
        antiderivative, scope.assuming(lt(span.limits[0], x), index=x), smooth, x
    ):
        for shift in (ZERO, -ONE, -HALF):  # rectangles from each side, and the midpoint rule
            yield substitute(integral, {x: i + shift}), shift
        trapezoid = integral - smooth / 2
        for primitive in (trapezoid, trapezoid + slope_of(smooth, x) / 12):
            yield substitute(primitive, {x: i}), None
    bound = isolated(total, *goal.args)
    for name in (
        sorted(span.limits[0].variables, key=hash) if bound and span.kind == "series" else ()
    ):
        if not atoms(need(bound).value) and (
            place := attempt(solved, scope, span.limits[0], name, i)
        ):
            yield -substitute(need(bound).value, {name: place}), None


def _by_primitive(
    scope: Scope, goal: Term, total: Term, primitive: Term, shift: Term | None, is_upper: bool
) -> Theorem:
    span, inner, i, body = opened(scope, total)
    step = substitute(primitive, {i: i + 1}) - primitive
    inner.prove(defined(step), ARITHMETIC)
    if span.kind == "sum":
        low, high = span.limits
        value = substitute(primitive, {i: high + 1}) - substitute(primitive, {i: low})
        need(len(atoms(goal)) > 1 or seems(scope, with_atoms(goal, {total: value})))
        known = _without_padding(scope, span, i, step, primitive)
    elif not (known := attempt(telescoping, scope, Series(step, i, span.limits[0]), -primitive)):
        need(is_upper)
        return _within(scope, goal, Series(body, i, span.limits[0]), -primitive)
    theorem = from_bound(scope, goal, total, ordered(total, value_of(known), is_upper))
    wanted = ordered(body, step, is_upper)
    pointwise = shift in (ZERO, -ONE) and attempt(
        _by_mean_value, inner, wanted, body, primitive, i, is_upper
    )
    pointwise = pointwise or inner.prove(wanted, ARITHMETIC)
    return completed(scope, theorem, compared(scope, span, i, pointwise, known, is_upper))


def _by_mean_value(
    inner: Scope, wanted: Term, body: Term, primitive: Term, i: Term, is_upper: bool
) -> Theorem:
    """The primitive's slope stays on one side of the term, all along its step."""
    x = inner.fresh("x", wanted)
    excess = (1 if is_upper else -1) * (substitute(primitive, {i: x}) - body * x)
    return inner.close(rearranged(wanted, _rising(inner, excess, x, i, i + 1, None)))


def _by_ratio(scope: Scope, goal: Term, series: Series) -> Theorem:
    """The terms fall at least as fast as they do at first."""
    first_ratio = substitute(
        collected(ratio(series.body, series.index)), {series.index: series.start}
    )
    scope.prove(lt(first_ratio, 1), ARITHMETIC)
    return _within(scope, goal, series, series.body / (1 - first_ratio))


def _within(scope: Scope, goal: Term, series: Series, tail: Term) -> Theorem:
    total, value = series.term, substitute(tail, {series.index: series.start})
    theorem = from_bound(scope, goal, total, le(total, value))
    return completed(scope, theorem, below_tail(scope, series, tail)[1])


def below_tail(scope: Scope, series: Series, tail: Term) -> tuple[Theorem, Theorem]:
    """Bounds on both sides, where no term is larger than the drop in `tail` at its index."""
    a, b, i, inner = symbols.a, symbols.b, series.index, series.inside(scope)
    drop = tail - substitute(tail, {i: i + 1})
    fact = series.fact("series within a telescope", t=series.function(tail))
    if positive := inner.find(le(0, series.body)):
        below = inner.prove(le(series.body, drop), ARITHMETIC)
        size = resting_on(at(within_bound(), {a: series.body, b: drop}), positive, below)
        fact = using(fact, throughout(series.span, i, size))
    size = completed(scope, fact)
    values = {a: series.term, b: value_of(size)}
    low, high = (
        resting_on(at(hence(g, le(absolute(a), b)), values), size) for g in (le(-b, a), le(a, b))
    )
    return low, high
