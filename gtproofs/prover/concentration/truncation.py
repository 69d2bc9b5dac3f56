"""The mean of a product over all the symbols is bounded as those over the first m are.

A symbol of probability x that is seen j times gives the factor exp(g(x, j)).
"""

from collections.abc import Callable

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import (
    ONE,
    PARTIAL,
    REAL,
    ZERO,
    Operand,
    Signature,
    Term,
    as_argument,
    body_at,
    build,
    eq,
    function_of,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, textbook
from gtproofs.logic.sampling import OUTCOME, indicator, where
from gtproofs.prover.concentration.draws import (
    counts_in,
    finite_mean,
    s,
    sampled,
)
from gtproofs.prover.concentration.sums import Sequence, head_within, total
from gtproofs.prover.forward import applied
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import (
    count_sign,
    counted,
    counts_add_up,
    with_next_draw,
    with_no_draws,
)
from gtproofs.prover.sampling.distribution import AVERAGE, P, meaning, u, whole_mass
from gtproofs.prover.sampling.folds import empty_sum, last_term
from gtproofs.prover.sampling.weighted import MEAN
from gtproofs.prover.shipped import shipped

m, n = (variable(name, integer=True) for name in "mn")
x, y, z, j, slope, C = map(variable, ("x", "y", "z", "j", "slope", "C"))
gain = variable_of("gain", Signature((REAL, REAL), PARTIAL))
Gain = Callable[[Term, Term], Term]


def is_moderate(gain: Gain, size: Term) -> Term:
    """So the total over the symbols converges, as all but finitely many are unseen."""
    ceiling = size * build("ite", eq(j, 0), x, 1)
    return forall([x, j], le(absolute(gain(x, j)), ceiling), lt(0, x), le(x, 1))


def whole(gain: Gain, draws: Term) -> Term:
    return AVERAGE.of(gain(P(u), counted(draws, u)) / P(u))


def first(symbols: Operand, gain: Gain, counts: Sequence) -> Term:
    """The total over those of the first symbols that have a positive probability."""
    return total(u, 1, symbols, where(lt(0, P(u)), gain(P(u), counts(u))))


def times_seen(chance: Term, count: Term) -> Term:
    return count


def confined(symbols: Term, draws: Term, gain: Gain, counts: Sequence) -> Term:
    """The product over the first symbols, if all the draws fall on them, and otherwise 0."""
    return indicator(eq(first(symbols, times_seen, counts), draws)) * exp(
        first(symbols, gain, counts)
    )


def moderate(*facts: Term) -> Given:
    return sampled(le(0, C), *facts).always(is_moderate(gain, C))


def supported(g: Given, goal: Term, *cited: Theorem) -> Theorem:
    """A relation between sums over symbols. What is cited is for a symbol u of the support."""
    return g.termwise(goal, u, lambda _: cited, where=lt(0, P(u)))


@proved_once
def first_is_bounded() -> Theorem:
    """For any counts s."""
    g, size = moderate(le(0, m)), first(m, gain, s)
    constant = textbook("sum of a constant", a=C, m=1, n=m)
    return g.prove(le(size, m * C), constant, supported(g, le(size, total(u, 1, m, C))))


@proved_once
def _in_the_limit() -> Theorem:
    """z <= y, if that holds but for a multiple of the probability beyond each symbol."""
    near = forall(m, le(z, y + slope * (1 - total(u, 1, m, P(u)))), le(0, m))
    g, room = sampled(lt(0, slope), near), (y + slope - z) / slope
    bounded = textbook("bounded series", s=as_argument(P), m=1, c=room)
    head = total(u, 1, m, P(u))

    def each(g: Given) -> Theorem:
        nothing = empty_sum(head), empty_sum(total(u, 1, 0, P(u))), applied(assume(near), 0)
        return g.either(
            le(head, room), le(0, m), lambda _: applied(assume(near), m), lambda _: nothing
        )

    g = g.also(g.every(forall(m, le(head, room)), (m,), each))
    return g.prove(le(z, y), bounded, meaning().whole)


@proved_once
def _expected_count() -> Theorem:
    g = sampled(le(1, u))
    hit = applied(meaning().law, n + 1, u)

    def by(g: Given, parts: list[tuple[Term, Term]], draws: Term, each: Theorem) -> Theorem:
        return g.close(MEAN.expand(counted(draws, u), parts, g.close(each)))

    parts = [(ONE, counted(n, u)), (ONE, body_at(hit.conclusion.args[0], OUTCOME))]
    return g.induction(
        eq(MEAN.of(counted(n, u)), n * P(u)),
        n,
        0,
        lambda g: by(g, [], ZERO, with_no_draws()),
        lambda g, before: [before, hit, by(g.also(hit), parts, n + 1, with_next_draw())],
    )


@proved_once
def _expected_among_first() -> Theorem:
    g = sampled(le(0, n))

    def among(symbols: Term) -> Term:
        return first(symbols, times_seen, counts_in(n))

    def step(g: Given, before: Theorem) -> list[Theorem]:
        one, share = g.close(at(_expected_count(), {u: m + 1})), indicator(lt(0, P(m + 1)))
        parts = [(ONE, among(m)), (share, counted(n, m + 1))]
        each = g.prove(
            eq(among(m) + share * counted(n, m + 1), among(m + 1)), last_term(among(m + 1))
        )
        linear = g.also(one).close(MEAN.expand(among(m + 1), parts, each))
        return [before, one, linear, last_term(total(u, 1, m + 1, P(u)))]

    def base(g: Given) -> list[Theorem]:
        nothing = MEAN.expand(among(ZERO), [], g.close(empty_sum(among(ZERO))))
        return [nothing, empty_sum(total(u, 1, 0, P(u)))]

    return g.induction(eq(MEAN.of(among(m)), n * total(u, 1, m, P(u))), m, 0, base, step)


@proved_once
def whole_is_bounded() -> Theorem:
    g = moderate(le(0, n)).also(counts_add_up())
    body, top = gain(P(u), counted(n, u)) / P(u), C + C * counted(n, u) / P(u)
    linear = AVERAGE.expand(top, [(C, ONE), (C, counted(n, u) / P(u))], count_sign())
    each = g.also(*AVERAGE.conditions).prove(le(absolute(body), top))
    g = g.also(linear)
    size = g.close(AVERAGE.dominate(body, top, each))
    return g.prove(
        le(absolute(whole(gain, n)), C * (1 + n)), size, linear, whole_mass(), counts_add_up()
    )


def _head_of(g: Given, parts: list[tuple[Term, Term]], head: Term) -> Theorem:
    """The head is that of a combination of averages with no negative term, so at most that."""
    body = sum((scale * term for scale, term in parts), ZERO)
    terms = [g.also(*AVERAGE.conditions).prove(eq(body, body))]
    linear = g.close(AVERAGE.expand(body, parts, *terms))
    within = g.also(linear).close(head_within(AVERAGE.of(body), m))
    same = supported(g, eq(head, within.conclusion.args[0]))
    return g.prove(le(head, linear.conclusion.args[1]), linear, within, same)


@shipped
def _truncated() -> Theorem:
    inner = confined(m, n, gain, counts_in(n))
    heads = forall(m, le(MEAN.of(inner), y), le(0, m))
    g = moderate(le(0, n), heads).also(counts_add_up(), whole_is_bounded())
    everything, top = whole(gain, n), exp(C * (1 + n))
    highest = g.prove(le(exp(everything), top), whole_is_bounded())
    g = g.also(finite_mean(g, exp(everything), top, lambda _: highest))
    mass, among, part = (
        total(u, 1, m, P(u)),
        *[first(m, f, counts_in(n)) for f in (times_seen, gain)],
    )
    steep = top * (C + n) + 1

    def near(g: Given) -> list[Theorem]:
        share, own = counted(n, u) / P(u), gain(P(u), counted(n, u)) / P(u)
        below_one = g.prove(le(mass, 1), _head_of(g, [(ONE, ONE)], mass), whole_mass())
        fewer = g.prove(le(among, n), _head_of(g, [(ONE, share)], among), counts_add_up())
        rest = _head_of(g, [(C, ONE), (C, share), (-ONE, own)], C * mass + C * among - part)
        g = g.also(below_one, fewer, applied(assume(heads), m), _expected_among_first())

        def all_among(g: Given) -> list[Theorem]:
            lost = g.prove(
                le(everything - part, C * (1 - mass)), rest, whole_mass(), counts_add_up()
            )
            tangent = at(
                Given().prove(le(exp(x) - exp(y), exp(x) * (x - y))), {x: everything, y: part}
            )
            return [tangent, g.times(lost, exp(everything)), g.times(highest, C * (1 - mass))]

        def some_beyond(g: Given) -> list[Theorem]:
            gap = g.prove(le(1, C * (1 - mass) + n - among), g.prove(le(0, C * (1 - mass))))
            return [highest, g.times(gap, top)]

        error = top * (C * (1 - mass) + n - among)
        each = g.either(le(exp(everything), inner + error), eq(among, n), all_among, some_beyond)
        averaged = top * (C * (1 - mass) + n - MEAN.of(among))
        means = g.termwise(
            le(MEAN.of(exp(everything)), MEAN.of(inner) + averaged), OUTCOME, lambda _: each
        )
        return [means, below_one, applied(assume(heads), m), g.times(_expected_among_first(), top)]

    mean = MEAN.of(exp(everything))
    g = g.also(g.every(forall(m, le(mean, y + steep * (1 - mass)), le(0, m)), (m,), near))
    return g.close(at(_in_the_limit(), {z: mean, slope: steep}))


def for_gain(lemma: Theorem, own: Gain, size: Term) -> Theorem:
    """An instance of a lemma about any moderate gain."""
    places = variable("[chance]"), variable("[count]")
    return at(lemma, {gain: function_of(places, own(*places)), C: size})


def truncated(own: Gain, size: Term, bound: Term) -> Theorem:
    """The mean of the whole product is at most any bound on those of the `confined` ones."""
    return for_gain(at(_truncated(), {y: bound}), own, size)
