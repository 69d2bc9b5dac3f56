"""Tail bounds from moments: a line or a parabola that lies above the event's indicator.

Each needs a statistic that the event pushes beyond a threshold: the compared term, an even power
of it or of its deviation, or any variable whose mean is in sight.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.terms import ZERO, Term, function_of, le, lt, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.sampling import OUTCOME
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.probability import moments
from gtproofs.prover.probability.finiteness import known_means
from gtproofs.prover.probability.indicators import within
from gtproofs.prover.probability.knowledge import range_of, side_of
from gtproofs.prover.probability.means import (
    at_most_one,
    at_outcome,
    cited,
    combined,
    in_order,
    is_random,
    leaves,
    mean_of,
    pieces,
)
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, shortest, tidied


class Statistic(NamedTuple):
    term: Term
    threshold: Term  # which it reaches in the event


def by_moments(scope: Scope, event: Term, bound: Term) -> Theorem:
    need(event.op in ("lt", "le") and all(leaf.op != "maximum" for leaf in leaves(event)))
    statistics = list(dict.fromkeys(_statistics(scope, event, bound)))
    return first(
        attempt(method, scope, event, bound, statistic)
        for method in (_by_line, _by_parabola)
        for statistic in statistics
    )


def _statistics(scope: Scope, event: Term, bound: Term) -> Iterator[Statistic]:
    constant, random = pieces(gap(event))
    term, threshold, side = combined(need(random)), shortest(-constant), 1
    if len(random) == 1 and (side := side_of(scope, scale := next(iter(random.values())))):
        term, threshold = side * next(iter(random)), shortest(-side * constant / scale)
    inner = (side or 1) * term
    is_plain = inner.op != "abs" or any("abs" in heads(m) for m in known_means(scope, event))
    yield from [Statistic(term, threshold)] * is_plain
    powers = (2, 4) if _is_algebraic(bound) else ()
    if inner.op == "abs":
        yield from (Statistic(side * inner.args[0] ** k, side * threshold**k) for k in powers)
    elif side:
        centre = attempt(moments.simplest, scope, mean_of(term)) or mean_of(term)
        yield from (Statistic((term - centre) ** k, (threshold - centre) ** k) for k in powers)
    yield Statistic(term, threshold)
    for other in known_means(scope, event):
        if leaves(other) == leaves(event) and other.op != "indicator":
            for part, value in _boundaries(event, inner, (side or 1) * threshold):
                if not is_random(reached := substitute(other, {part: value})):
                    yield Statistic(other, shortest(tidied(reached)))
                    break


def _is_algebraic(bound: Term) -> bool:
    return "exp" not in heads(bound)


def _boundaries(event: Term, compared: Term, value: Term) -> Iterator[tuple[Term, Term]]:
    """Parts of the event, with their values on its boundary."""
    yield compared, value
    if compared.op == "abs":
        yield compared.args[0], value
    for leaf in leaves(event):
        if solution := isolated(leaf, *event.args):
            yield leaf, shortest(solution.value)


def _reached(scope: Scope, event: Term, statistic: Statistic) -> Theorem:
    """threshold <= statistic, in the event."""
    return scope.assuming(event, index=OUTCOME).prove(le(*statistic[::-1]), ARITHMETIC)


def _by_line(scope: Scope, event: Term, bound: Term, statistic: Statistic) -> Theorem:
    """Markov's inequality, for the statistic less its least value."""
    term, threshold = statistic
    stated = range_of(scope, term).low
    lows = [
        low
        for low in dict.fromkeys((stated, ZERO))
        if low and at_outcome(scope).find(le(low, term))
    ]
    return first(attempt(_from_low, scope, event, bound, statistic, low) for low in lows)


def _from_low(scope: Scope, event: Term, bound: Term, statistic: Statistic, low: Term) -> Theorem:
    term, threshold = statistic
    small = moments.by_moments(
        scope, le(mean_of(term) - low, bound * (threshold - low)), ARITHMETIC
    )
    apart = moments.by_moments(scope, lt(low, threshold), ARITHMETIC)
    values = {"X": function_of(OUTCOME, term), "a": low, "t": threshold, "d": bound}
    return _within(scope, event, statistic, cited("lemma.markov_solved", **values), small, apart)


def _by_parabola(scope: Scope, event: Term, bound: Term, statistic: Statistic) -> Theorem:
    """Cantelli's inequality. For the complement of an event it is Paley and Zygmund's."""
    need(_is_algebraic(bound))
    excess = statistic.term - statistic.threshold
    first_, second = mean_of(excess), mean_of(excess**2)
    scope.prove(le(0, second))
    lemma = cited(
        "lemma.cantelli_solved",
        X=function_of(OUTCOME, statistic.term),
        t=statistic.threshold,
        d=bound,
    )
    wanted = le((1 - bound) * second, first_**2)

    def below_one(case: Scope) -> Theorem:
        if le(1, bound) in case.hypotheses:
            return in_order(at_most_one(case, event), case.prove(le(1, bound)))
        negative = moments.by_moments(case, lt(first_, 0), ARITHMETIC)
        return _within(case, event, statistic, lemma, small, negative)

    moments.by_moments(scope.assuming(lt(bound, 1)), le(first_, 0), ARITHMETIC)
    small = moments.by_moments(scope, wanted, ARITHMETIC)
    return attempt(below_one, scope) or scope.split(lt(bound, 1), below_one)


def _within(
    scope: Scope, event: Term, statistic: Statistic, lemma: Theorem, *known: Theorem
) -> Theorem:
    """The lemma bounds the chance that the statistic reaches its threshold."""
    reached, tail = _reached(scope, event, statistic), scope.close(lemma, *known)
    return tail if reached.conclusion is event else in_order(within(scope, event, reached), tail)
