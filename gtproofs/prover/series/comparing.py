"""Bounding a sum or series by one that telescopes, as an integral does, or has a closed form."""

from collections.abc import Iterator
from itertools import islice
from math import factorial

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    build,
    defined,
    eq,
    le,
    lt,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import rearranged, restated, textbook, with_arguments
from gtproofs.logic.totals import comparison, span_of
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals import majorants
from gtproofs.prover.integrals.antiderivatives import antiderivative, slope_of
from gtproofs.prover.integrals.bounding import (
    claimed_bounds,
    compared,
    directions,
    from_bounds,
    on_both_sides,
    ordered,
)
from gtproofs.prover.integrals.intervals import completed, value_of
from gtproofs.prover.integrals.products import seems
from gtproofs.prover.series.closed_forms import Series, closed_form, poles_of, telescoping
from gtproofs.prover.series.tails import alternating, below_tail
from gtproofs.prover.sums.hypergeometric import ratio
from gtproofs.prover.sums.ranges import folds, then
from gtproofs.prover.sums.telescoping import closed_form as telescoped_sum
from gtproofs.prover.sums.telescoping import difference_of_ends
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.convexity import _rising
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.summands import opened

_MOST_PEELED, _MOST_CANDIDATES = 3, 10


def by_comparison(scope: Scope, goal: Term, depth: int) -> Theorem:
    return on_both_sides(scope, goal, lambda each: need(scope.once(_either, each, scope.run.round)))


def _either(scope: Scope, goal: Term, round: int) -> Theorem:
    totals = [a for a in atoms(goal) if (span := span_of(a)) and span.kind in ("sum", "series")]
    return first(
        attempt(_after_first_terms, scope, goal, total, count, is_upper)
        for count in range(_MOST_PEELED + 1)
        for total in totals
        if not atoms(opened(scope, total)[3])
        for is_upper in directions(goal, total)
    )


def by_other_total(scope: Scope, goal: Term, depth: int) -> Theorem:
    """For a goal about one finite sum that is written out."""
    total, *others = need(atoms(goal))
    _, _, i, body = opened(scope, need(not others and total.op == "sum" and total))
    series = Series(need(not atoms(body) and body), i, total.args[0])
    return on_both_sides(
        scope,
        goal,
        lambda each: first(
            attempt(method, scope, each, total, series, is_upper)
            for method in (_by_remainder, _by_other_sum)
            for is_upper in directions(each, total)
        ),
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
    written = _written_out(scope, head)
    theorem = _bounded(scope, with_atoms(goal, {total: value_of(written) + rest}), rest, is_upper)
    return restated(goal, theorem, then(completed(scope, split, theorem, written), written))


def _written_out(scope: Scope, total: Term) -> Theorem:
    equation = need(rewritten(scope, total))
    parts = [_written_out(scope, part) for part in folds(value_of(equation))]
    return scope.close(then(equation, *parts)) if parts else equation


def _bounded(scope: Scope, goal: Term, total: Term, is_upper: bool) -> Theorem:
    span, inner, i, body = opened(scope, total)
    for primitive in _primitives(scope, goal, total):
        if seems(inner, ordered(body, substitute(primitive, {i: i + 1}) - primitive, is_upper)):
            found = attempt(_by_primitive, scope, goal, total, primitive, is_upper)
            if found:
                return found
    series = Series(body, i, span.limits[0])
    if span.kind == "sum":
        return _by_whole_series(scope, goal, total, series, is_upper)
    methods = (_by_alternation, _by_ratio, _by_other_terms)
    return first(attempt(method, scope, goal, series, is_upper) for method in methods)


def _primitives(scope: Scope, goal: Term, total: Term) -> Iterator[Term]:
    """Terms whose steps may bound the total's terms."""
    span, _, i, body = opened(scope, total)
    x = scope.fresh("x", total, i)
    smooth, beyond = substitute(body, {i: x}), scope.assuming(lt(span.limits[0], x), index=x)
    if integral := attempt(antiderivative, beyond, smooth, x):
        for shift in (ZERO, -ONE, -HALF):  # rectangles from each side, and the midpoint rule
            yield substitute(integral, {x: i + shift})
        trapezoid = integral - smooth / 2
        for primitive in (trapezoid, trapezoid + slope_of(smooth, x) / 12):
            yield substitute(primitive, {x: i})
    if span.kind == "series":
        yield from (-bound for bound in claimed_bounds(goal, total, span.limits[0], i))
    elif poles := attempt(poles_of, body, i):  # then the steps are the terms themselves
        yield add(
            *[
                -c * (-1) ** k * build("polygamma", k - 1, i + a) / factorial(k - 1)
                for c, a, k in poles
            ]
        )


def _by_primitive(
    scope: Scope, goal: Term, total: Term, primitive: Term, is_upper: bool
) -> Theorem:
    span, inner, i, body = opened(scope, total)
    step = substitute(primitive, {i: i + 1}) - primitive
    inner.prove(defined(step), ARITHMETIC)
    if span.kind == "sum":
        low, high = span.limits
        value = substitute(primitive, {i: high + 1}) - substitute(primitive, {i: low})
        need(len(atoms(goal)) > 1 or seems(scope, with_atoms(goal, {total: value})))
        known = difference_of_ends(scope, span, i, step, primitive)
    elif found := attempt(telescoping, scope, Series(step, i, span.limits[0]), -primitive):
        known = found
    else:
        return _within(scope, goal, Series(body, i, span.limits[0]), -primitive, is_upper)
    theorem = from_bounds(scope, goal, total, ordered(total, value_of(known), is_upper))
    wanted = ordered(body, step, is_upper)
    pointwise = attempt(_by_mean_value, inner, wanted, body, primitive, i, is_upper)
    pointwise = pointwise or inner.prove(wanted, ARITHMETIC)
    return completed(scope, theorem, compared(scope, span, i, pointwise, known))


def _by_mean_value(
    inner: Scope, wanted: Term, body: Term, primitive: Term, i: Term, is_upper: bool
) -> Theorem:
    """The primitive's slope stays on one side of the term, all along its step."""
    x = inner.fresh("x", wanted)
    excess = (1 if is_upper else -1) * (substitute(primitive, {i: x}) - body * x)
    return inner.close(rearranged(wanted, _rising(inner, excess, x, i, i + 1, None)))


def _by_whole_series(
    scope: Scope, goal: Term, total: Term, series: Series, is_upper: bool
) -> Theorem:
    """The terms that a sum leaves out have one sign."""
    rest, side = series._replace(start=total.args[1] + 1), ONE if is_upper else -ONE
    need(series.body.free.isdisjoint(total.args[1].free))
    rest.inside(scope).prove(le(0, side * series.body))
    known = closed_form(scope, series)
    wanted = ordered(total, value_of(known), is_upper)
    theorem = from_bounds(scope, goal, total, wanted)
    split = completed(scope, series.fact("series in two parts", n=rest.start), known)
    sign = completed(scope, comparison(rest.span, rest.index, [(side, rest.body)]), split)
    step = combination(
        wanted, (known.conclusion, side), (split.conclusion, -side), (sign.conclusion,)
    )
    return completed(scope, theorem, completed(scope, step, known, split, sign))


def _by_remainder(scope: Scope, goal: Term, total: Term, series: Series, is_upper: bool) -> Theorem:
    """The sum is a known series less its tail, which is then bounded."""
    rest = series._replace(start=total.args[1] + 1)
    need(series.body.free.isdisjoint(total.args[1].free))
    known = closed_form(scope, series)
    split = completed(scope, series.fact("series in two parts", n=rest.start), known)
    head, tail = value_of(split).args
    ends = scope.close(with_arguments(head, total.args), depth=ARITHMETIC)
    rows = (known.conclusion, ONE), (split.conclusion, -ONE), (ends.conclusion, -ONE)
    less = combination(eq(total, value_of(known) - tail), *rows)
    theorem = _bounded(scope, with_atoms(goal, {total: value_of(less)}), tail, not is_upper)
    return restated(goal, theorem, completed(scope, less, known, split, ends))


def _by_other_sum(scope: Scope, goal: Term, total: Term, series: Series, is_upper: bool) -> Theorem:
    """Simpler terms, whose sum has a closed form."""
    span, inner, i, body = opened(scope, total)
    for other in islice(majorants.bounds(inner, body, i, span.limits, is_upper), _MOST_CANDIDATES):
        known = scope.once(telescoped_sum, span.total(i, other))
        if theorem := known and attempt(_by_terms, scope, goal, total, known, is_upper):
            return theorem
    raise Failed


def _by_terms(scope: Scope, goal: Term, total: Term, known: Theorem, is_upper: bool) -> Theorem:
    """Compare each term with that of a total whose value is known."""
    span, inner, i, body = opened(scope, total)
    theorem = from_bounds(scope, goal, total, ordered(total, value_of(known), is_upper))
    other = body_at(known.conclusion.args[0], i)
    pointwise = inner.prove(ordered(body, other, is_upper), ARITHMETIC)
    return completed(scope, theorem, compared(scope, span, i, pointwise, known))


def _by_alternation(scope: Scope, goal: Term, series: Series, is_upper: bool) -> Theorem:
    bounds = need(scope.once(alternating, series))
    theorem = from_bounds(scope, goal, series.term, *[bound.conclusion for bound in bounds])
    return completed(scope, theorem, *bounds)


def _by_ratio(scope: Scope, goal: Term, series: Series, is_upper: bool) -> Theorem:
    """The terms fall at least as fast as they do at first."""
    most = substitute(collected(ratio(series.body, series.index)), {series.index: series.start})
    scope.prove(lt(most, 1), ARITHMETIC)
    return _within(scope, goal, series, series.body / (1 - most), is_upper)


def _within(scope: Scope, goal: Term, series: Series, tail: Term, is_upper: bool) -> Theorem:
    value = substitute(need(is_upper and tail), {series.index: series.start})
    theorem = from_bounds(scope, goal, series.term, le(series.term, value))
    return completed(scope, theorem, below_tail(scope, series, tail)[1])


def _by_other_terms(scope: Scope, goal: Term, series: Series, is_upper: bool) -> Theorem:
    (body, i, start), inner, total = series, series.inside(scope), series.term
    for other in islice(majorants.bounds(inner, body, i, [start], is_upper), _MOST_CANDIDATES):
        known = attempt(closed_form, scope, series.having(other))
        if theorem := known and attempt(_by_terms, scope, goal, total, known, is_upper):
            return theorem
    raise Failed
