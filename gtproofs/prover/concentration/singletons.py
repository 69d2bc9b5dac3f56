"""One draw changes the number of singletons by at most 2, so McDiarmid's inequality applies."""

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.operators import absolute, exp, floor
from gtproofs.kernel.terms import (
    ONE,
    SEQUENCE,
    ZERO,
    Term,
    as_argument,
    build,
    eq,
    function_of,
    le,
    ne,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, for_all, textbook
from gtproofs.logic.sampling import DRAWS, OUTCOME, indicator, phi, where
from gtproofs.prover.concentration import coordinates
from gtproofs.prover.concentration.coordinates import DIFFERENCES, READS, k, n, rate
from gtproofs.prover.concentration.draws import by_symbol, s, sampled, t
from gtproofs.prover.concentration.sums import Sequence, single, total
from gtproofs.prover.forward import applied
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling import distribution
from gtproofs.prover.sampling.counts import counted
from gtproofs.prover.sampling.distribution import AVERAGE, P, lone_term, meaning, u, v, w
from gtproofs.prover.sampling.folds import empty_sum, last_term
from gtproofs.prover.sampling.moments import as_average
from gtproofs.prover.sampling.weighted import MEAN, combined
from gtproofs.prover.shipped import shipped

x, m = variable("x"), variable("m", integer=True)


def _hit(value: Term) -> Term:
    return indicator(eq(value, u)) / P(u)


def _count(draws: Sequence, end: Term = n) -> Term:
    return total(v, 1, end, indicator(eq(draws(v), u)))


def _alone(draws: Sequence) -> Term:
    return indicator(eq(_count(draws), 1)) / P(u)


@proved_once
def _one_symbol() -> Theorem:
    """Any number is at most one of the symbols."""
    place = build("max", 1, floor(x))
    g = sampled().also(at(lone_term(), {w: place, distribution.c: 1}))
    terms = AVERAGE.weighed(_hit(x)), where(eq(u, place), 1)
    size = g.close(
        AVERAGE.base.dominate(*terms, g.also(le(1, u)).prove(le(absolute(terms[0]), terms[1])))
    )
    return g.prove(le(AVERAGE.of(_hit(x)), 1), size, *g.latest(1))


@proved_once
def _finitely_many() -> Theorem:
    """Any n numbers have finitely many singletons."""
    g = sampled(le(0, n))

    def share(end: Term) -> Term:
        return _count(s, end) / P(u)

    def expanded(g: Given, end: Term, parts: list[tuple[Term, Term]], reason: Theorem) -> Theorem:
        each = g.also(*AVERAGE.conditions).prove(eq(combined(parts), share(end)), reason)
        return g.close(AVERAGE.expand(share(end), parts, each))

    def step(g: Given, before: Theorem) -> list[Theorem]:
        parts, one = [(ONE, share(m)), (ONE, _hit(s(m + 1)))], at(_one_symbol(), {x: s(m + 1)})
        return [before, one, expanded(g.also(one), m + 1, parts, last_term(_count(s, m + 1)))]

    counts = g.induction(
        le(AVERAGE.of(share(m)), m),
        m,
        0,
        lambda g: expanded(g, ZERO, [], empty_sum(_count(s, ZERO))),
        step,
    )
    inside = g.also(*AVERAGE.conditions)
    each = inside.prove(le(absolute(_alone(s)), share(n)), inside.termwise(le(0, _count(s)), v))
    return for_all(s, g.also(at(counts, {m: n})).close(AVERAGE.dominate(_alone(s), share(n), each)))


@shipped
def sub_gaussian() -> Theorem:
    """Phi_1/n is sub-Gaussian with variance 1/n."""
    any_draws, g = variable_of("[draws]", SEQUENCE), sampled(le(1, n))
    values = {
        coordinates.F: function_of(any_draws, AVERAGE.of(_alone(any_draws)) / n),
        coordinates.X: as_argument(DRAWS),
        coordinates.c: function_of(k, 2 / n),
    }
    finite = [applied(_finitely_many(), as_argument(each)) for each in (s, t)]
    difference = [(ONE, _alone(t)), (-ONE, _alone(s))]

    def agree(*conditions: Term) -> Theorem:
        return applied(assume(forall(v, eq(s(v), t(v)), le(1, v), le(v, n), *conditions)), v)

    def same(g: Given) -> Theorem:
        counts = g.termwise(eq(_count(s), _count(t)), v, lambda _: agree())
        return g.times(by_symbol(g.also(*finite), "eq", difference, lambda _: counts), 1 / n)

    def close(g: Given) -> Theorem:
        changes = total(v, 1, n, indicator(eq(s(v), u)) - indicator(eq(t(v), u)))
        counts = [
            g.termwise(eq(changes, _count(s) - _count(t)), v),
            g.meeting(single(changes, k), (v,), lambda _: agree(ne(v, k))),
        ]
        hits = [g.close(at(_one_symbol(), {x: each(k)})) for each in (s, t)]
        parts = [*difference, (ONE, _hit(s(k))), (ONE, _hit(t(k)))]
        terms = by_symbol(g.also(*finite, *hits), "le", parts, lambda _: counts)
        apart = le(AVERAGE.of(_alone(s)) - AVERAGE.of(_alone(t)), 2)
        return g.times(g.prove(apart, terms, *hits), 1 / n)

    g = g.also(
        meaning().independent,
        g.every(substitute(READS, values), (s, t), same),
        g.every(substitute(DIFFERENCES, values), (k, s, t), close),
    )
    bound = g.close(at(coordinates.sub_gaussian(), values))
    own, average = phi(n, 1) / n, g.close(as_average(phi(n, 1)))
    ours = _alone(lambda v: DRAWS(v, OUTCOME))
    inside = g.also(*AVERAGE.conditions)
    theirs = P(u) ** -1 * indicator(eq(counted(n, u), 1))
    each = inside.prove(eq(theirs, ours), inside.meaning(counted(n, u)))
    equal = g.prove(
        eq(phi(n, 1), AVERAGE.of(ours)),
        average,
        g.also(average).close(AVERAGE.same(ours, theirs, each)),
    )
    g = g.also(bound)
    means = [
        g.close(
            MEAN.same(
                shape(own),
                shape(AVERAGE.of(ours) / n),
                g.prove(eq(shape(AVERAGE.of(ours) / n), shape(own)), equal),
            )
        )
        for shape in (lambda y: y, lambda y: exp(rate * y))
    ]
    squares = g.close(textbook("sum of a constant", a=(2 / n) ** 2, m=1, n=n))
    top = g.prove(
        eq(bound.conclusion.args[1], exp(rate * MEAN.of(own) + rate**2 / (2 * n))),
        means[0],
        squares,
    )
    return g.prove(le(MEAN.of(exp(rate * own)), top.conclusion.args[1]), bound, top, means[1])
