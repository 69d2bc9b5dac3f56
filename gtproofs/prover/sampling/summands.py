"""Sums over symbols whose summand reads the symbol's count: a bound on one, and its mean."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    as_argument,
    body_at,
    build,
    defined,
    eq,
    fresh,
    function_of,
    le,
    lt,
    ne,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, for_all, linked, restated, resting_on, using
from gtproofs.logic.sampling import count_sum, operands, over_symbols
from gtproofs.logic.totals import Span
from gtproofs.prover.forward import (
    abbreviated,
    applied,
    by_algebra,
    hence,
    meeting,
    selected,
    shown,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import (
    count_at_most,
    count_sign,
    counted,
    counts_add_up,
    n,
    seen,
)
from gtproofs.prover.sampling.distribution import AVERAGE, P, at_most_whole, u
from gtproofs.prover.sampling.folds import i, lone
from gtproofs.prover.sampling.moments import binomial_chance
from gtproofs.prover.sampling.sums import exchange_sums
from gtproofs.prover.sampling.weighted import MEAN, Basic, arbitrary
from gtproofs.prover.search import Stuck

x, b, k = variable("x"), variable("b"), variable("k", integer=True)
g, h = arbitrary("g", (x, k)).args[0], arbitrary("h", (x,)).args[0]
_TOTAL, _COUNT = count_sum(n, as_argument(g)), counted(n, u)
_NAMES = ("symbol_sum", "count_sum")
Prove = Callable[[Term, Sequence[Term]], Theorem]  # a goal, under these further hypotheses


def _range(chance: Term, times: Term, draws: Term) -> list[Term]:
    return [lt(0, chance), le(chance, 1), le(0, times), le(times, draws)]


def _throughout(relation: Term, times: Term) -> Theorem:
    universal = assume(forall([x, k], relation, *_range(x, k, n)))
    return using(applied(universal, P(u), times), at_most_whole(1), count_sign(), count_at_most())


@proved_once
def _size() -> Theorem:
    each = _throughout(le(absolute(g(x, k)), h(x) + b * k / x), _COUNT)
    each, bound = resting_on(each, count_sign()), each.conclusion.args[1]
    parts = [(ONE, h(P(u))), (b, _COUNT / P(u))]
    linear = resting_on(AVERAGE.expand(bound, parts, each), counts_add_up())
    size = resting_on(AVERAGE.dominate(g(P(u), _COUNT), bound, each), linear)
    stated = le(size.conclusion.args[0], AVERAGE.of(h(P(u))) + b * n)
    first = over_symbols(x, h(x))
    theorem = hence(stated, size, linear, counts_add_up())
    return abbreviated(theorem, _NAMES, le(absolute(_TOTAL), first + b * n), defined(first))


def _proved_throughout(
    theorem: Theorem, total: Term, prove: Prove, taken: Sequence[Term]
) -> Theorem:
    places = fresh("p_u", total, *taken), fresh("j", total, *taken, integer=True)
    between = _range(*places, operands(total)[0])
    for stated in sorted((s for s in theorem.hypotheses if s.op == "forall"), key=hash):
        relation = body_at(body_at(stated, places[0]), places[1]).args[1]
        theorem = using(theorem, for_all(places, prove(relation, between), *between))
    return theorem


def bounded_sum(total: Term, prove: Prove, taken: Sequence[Term]) -> Theorem:
    """A bound on |total| that does not depend on the sample. Raises Stuck.

    A count of k must add at most k, or n k, to the size of the summand.
    """
    (draws, body), chance = operands(total), fresh("x", total)
    unseen = function_of(chance, absolute(body(chance, 0)))
    for slope in (ONE, draws):
        with suppress(Stuck):
            theorem = at(_size(), {n: draws, g: body, h: unseen, b: slope})
            return _proved_throughout(theorem, total, prove, taken)
    raise Stuck(f"{total} may grow too fast with the counts")


def _binomial(chance: Term, times: Term) -> Term:
    return build("binomial", n, times) * chance**times * (1 - chance) ** (n - times)


def _only_term(total: Term, sign: Theorem) -> Theorem:
    """Of the terms g(p, i) [the count is i], all but one are 0. `sign` shows each to be defined."""
    ends = count_sign(), count_at_most()
    theorem = shown(lone(total, _COUNT), *ends)
    for stated in sorted((h for h in theorem.hypotheses if h.op == "forall"), key=hash):
        between, zero = body_at(stated, i).args
        exists = using(sign, *[hence(c, *between.args, *ends) for c in (le(0, i), le(i, n))])
        apart = selected(seen(n, u, i), hence(ne(_COUNT, i), *between.args))
        each = resting_on(by_algebra(zero, apart), exists)
        theorem = using(theorem, for_all(i, each, *between.args))
    hit = selected(seen(n, u, _COUNT), hence(eq(_COUNT, _COUNT), count_sign()))
    return resting_on(hence(eq(total, g(P(u), _COUNT)), theorem, hit), count_sign())


@proved_once
def _mean() -> Theorem:
    value, term, counts = g(P(u), _COUNT), g(P(u), i), Basic(Span("sum", (ZERO, n)), i)
    signs = [resting_on(_throughout(le(0, g(x, k)), t), count_sign()) for t in (_COUNT, i)]
    chance, spread = binomial_chance(i), term * seen(n, u, i)
    scaled = resting_on(MEAN.expand(spread, [(term, seen(n, u, i))], signs[1]), chance, signs[1])
    each = restated(eq(MEAN.of(spread), term * chance.conclusion.args[1]), scaled, chance)
    exists = counts.span.fact("is defined", function_of(i, MEAN.of(spread)))
    total = counts.of(spread)
    moved = using(exchange_sums(MEAN.of(total)), meeting(exists, (i,), each))
    summed = resting_on(counts.same(_binomial(P(u), i) * term, MEAN.of(spread), each), moved)
    only = using(_only_term(total, signs[1]), resting_on(MEAN.term(total), moved))
    one = linked(MEAN.of(value), resting_on(MEAN.same(value, total, only), moved), moved, summed)
    averaged = AVERAGE.averaged(value, signs[0])
    last = resting_on(AVERAGE.same(one.conclusion.args[1], MEAN.of(value), one), averaged)
    goal = eq(MEAN.of(_TOTAL), over_symbols(x, counts.of(_binomial(x, i) * g(x, i))))
    theorem = linked(averaged.conclusion.args[0], averaged, last)
    return abbreviated(theorem, _NAMES, goal, defined(goal.args[0]))


def mean_of_sum(total: Term, prove: Prove, taken: Sequence[Term]) -> Theorem:
    """By the binomial law, if the mean is defined. Raises Stuck if a summand may be negative."""
    draws, body = operands(total)
    return _proved_throughout(at(_mean(), {n: draws, g: body}), total, prove, taken)
