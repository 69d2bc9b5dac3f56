"""That a series converges or diverges, and numerical bounds on one that has no parameters."""

from collections.abc import Callable, Iterator
from itertools import islice

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.operators import absolute, floor
from gtproofs.kernel.terms import FALSE, INTEGER, ONE, ZERO, Term, build, defined, le, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, defined_by
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.integrals import majorants
from gtproofs.prover.integrals.bounding import Bounds, dominated
from gtproofs.prover.integrals.convergence import like_a_power
from gtproofs.prover.integrals.enclosing import added, powers_above, rounded, value_at
from gtproofs.prover.integrals.intervals import completed, value_of
from gtproofs.prover.integrals.products import seems
from gtproofs.prover.series.closed_forms import Series, closed_form
from gtproofs.prover.series.tails import alternating, below_tail
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

_MOST_DOUBLINGS = 12  # of the number of terms that are added up


def converges(scope: Scope, series: Series) -> Theorem:
    methods = (_as_a_tail, _alternating, _like_a_power, _by_majorant)
    return first(attempt(method, scope, series) for method in methods)


def as_tail(scope: Scope, series: Series) -> list[Theorem]:
    """The value of the series from 0 or 1, and that it is a finite sum and this series."""
    whole = series._replace(
        start=first(s for s in (ZERO, ONE) if attempt(closed_form, scope, series._replace(start=s)))
    )
    known = closed_form(scope, whole)
    return [known, completed(scope, whole.fact("series in two parts", n=series.start), known)]


def _as_a_tail(scope: Scope, series: Series) -> Theorem:
    return defined_by(as_tail(scope, series)[1], series.term)


def _alternating(scope: Scope, series: Series) -> Theorem:
    return defined_by(need(scope.once(alternating, series))[0], series.term)


def _like_a_power(scope: Scope, series: Series) -> Theorem:
    i, t = series.index, scope.fresh("t", series.term, series.index)

    def beyond(inner: Scope, far: Term, bound: Callable[[Scope, Term], Theorem]) -> Theorem:
        n = inner.fresh("N", series.term, i, t, sort=INTEGER)
        later, tail = inner.assuming(le(far, n), le(series.start, n)), series._replace(start=n)
        size = bound(tail.inside(later), i)
        known = as_tail(later, tail.having(value_of(size)))[1]
        exists = dominated(later, tail.span, i, size, known)
        whole = completed(later, series.fact("series from two parts", n=n), exists)
        return completed(
            inner, at(defined_by(whole, series.term), {n: floor(far) + 1 + absolute(series.start)})
        )

    return like_a_power(scope, substitute(series.body, {i: t}), t, beyond)


def _by_majorant(scope: Scope, series: Series) -> Theorem:
    inner, size = series.inside(scope), absolute(series.body)
    for other in islice(majorants.bounds(inner, size, series.index, [series.start], True), 12):
        known = attempt(closed_form, scope, series.having(other))
        if known and (pointwise := inner.find(le(size, other), ARITHMETIC)):
            return dominated(scope, series.span, series.index, pointwise, known)
    raise Failed


def diverges(scope: Scope, series: Series) -> Theorem:
    """A contradiction, where the series is known to be defined."""
    body, i, start = series
    if not scope.find(defined(series.at(start)), ARITHMETIC):
        term = scope.close(series.fact("series has defined terms", i=start))
        return scope.knowing(term).prove(FALSE, ARITHMETIC)
    for step in (1, 10, 100):
        for name, size in (("beyond the harmonic", i * body), ("of large terms", absolute(body))):
            tail, scale = (
                series._replace(start=start + step),
                2 / substitute(size, {i: start + step}),
            )
            fact = tail.fact(f"series {name}", c=scale, k=start)
            is_likely = seems(tail.inside(scope), le(1, scale * size))
            if is_likely and (found := attempt(completed, scope, fact)):
                return found
    raise Failed


def enclosed(scope: Scope, series: Series, tolerance: float) -> Bounds:
    """Its first terms are added up, and the rest are within a telescoping series."""
    need(not series.term.free and series.start.op == "num")
    for count, tail in _tails(series, tolerance):
        rest = series._replace(start=count)
        if seems(
            rest.inside(scope),
            le(absolute(series.body), tail - substitute(tail, {series.index: series.index + 1})),
        ) and (bounds := attempt(below_tail, scope, rest, tail)):
            head = build("sum", series.start, count - 1, series.function(series.body))
            low, high = (rounded(value_at(head), side, tolerance) for side in (-1, 1))
            near = evaluate(le(low, head)), evaluate(le(head, high))
            split = completed(scope, series.fact("series from two parts", n=count), *near, *bounds)
            return added(scope, split, near, bounds)
    raise Failed


def _tails(series: Series, tolerance: float) -> Iterator[tuple[Term, Term]]:
    """Where to stop, and a term whose drops may be larger than the terms from there on."""
    body, i, start = series
    for count in (start + 2**k for k in range(3, 10)):
        size, following = (abs(value_at(series.at(count + k))) for k in (0, 1))
        if 16 * size < tolerance and 8 * following < 7 * size:
            yield (
                count,
                16
                * (
                    body
                    if value_at(series.at(count)) > 0 < value_at(series.at(count + 1))
                    else absolute(body)
                ),
            )
            break
    for reach, scale, power in powers_above(body, i, tolerance, True, _MOST_DOUBLINGS):
        if reach.data > start.data:
            yield reach, scale / (-1 - power) * (i - 1) ** (power + 1)
