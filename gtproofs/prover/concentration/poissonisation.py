"""The mean of a product over the symbols, from a bound for each under a Poisson count.

Restricted to samples within the first m symbols, the mean obeys a convolution in m, by thinning.
So it is `spread_out`, which bounds it whatever m is.
"""

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import exp
from gtproofs.kernel.terms import (
    INTEGER,
    PARTIAL,
    REAL,
    ZERO,
    Signature,
    Term,
    as_argument,
    eq,
    function_of,
    le,
    lt,
    ne,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, defined_by, for_all, restated, witnessed
from gtproofs.logic.sampling import OUTCOME, indicator
from gtproofs.prover.concentration import spread
from gtproofs.prover.concentration.draws import (
    counts_in,
    finite_mean,
    is_bounded,
    reads_only,
    s,
    t,
    thinning,
)
from gtproofs.prover.concentration.spread import joint_law, spread_out
from gtproofs.prover.concentration.sums import (
    Sequence,
    head_within,
    power_law,
    term_within,
    total,
)
from gtproofs.prover.concentration.truncation import (
    C,
    Gain,
    confined,
    first,
    first_is_bounded,
    gain,
    moderate,
    supported,
    times_seen,
    truncated,
    whole,
)
from gtproofs.prover.forward import applied, obtained
from gtproofs.prover.givens import Given, Reason
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import counted, factorial, power_term, seen
from gtproofs.prover.sampling.distribution import P, meaning, u, v
from gtproofs.prover.sampling.folds import empty_sum, last_term
from gtproofs.prover.sampling.sums import exchange_sums
from gtproofs.prover.sampling.weighted import MEAN
from gtproofs.prover.shipped import shipped

j, m, n, r = (variable(name, integer=True) for name in "jmnr")
x, share, gate, peak = map(variable, ("x", "share", "gate", "peak"))
V = variable_of("V", Signature((REAL, INTEGER), PARTIAL))


def _mean(symbols: Term, draws: Term) -> Term:
    return MEAN.of(confined(symbols, draws, gain, counts_in(draws)))


def _chance(symbols: Term, draws: Term) -> Term:
    return power_term(draws, n) * _mean(symbols, draws)


def _weight(chance: Term, times: Term) -> Term:
    return power_term(times, n * chance) * exp(gain(chance, times))


def _below_top(g: Given, symbols: Term, counts: Sequence) -> Theorem:
    size = at(first_is_bounded(), {variable("m", True): symbols, s: function_of(v, counts(v))})
    return g.prove(le(exp(size.conclusion.args[0]), exp(symbols * C)), size)


@proved_once
def _means_exist() -> Theorem:
    g, body = moderate(le(0, m)), confined(m, r, gain, counts_in(r))
    exists = finite_mean(g, body, exp(m * C), lambda g: _below_top(g, m, counts_in(r)))
    return for_all([m, r], g.also(exists).termwise(le(0, _mean(m, r)), OUTCOME), le(0, m))


def _with_means(g: Given, *places: tuple[Term, Term]) -> Given:
    return g.also(*[applied(_means_exist(), *place) for place in places])


@shipped
def _recurrence() -> Theorem:
    """For a symbol m + 1 of positive probability."""
    chance, count = P(m + 1), counted(r, m + 1)
    g = moderate(le(0, m), le(r, n), le(0, n), lt(0, chance))
    g = _with_means(g, (m + 1, r)).always(for_all(j, applied(_means_exist(), m, r - j)))

    def rest(counts: Sequence) -> Term:
        return confined(m, r - j, gain, counts)

    def ignores(g: Given) -> list[Theorem]:
        agree = applied(assume(forall(v, eq(s(v), t(v)), ne(v, m + 1))), u)

        def equal(each: Gain) -> Theorem:
            term = rewrite(each(P(u), s(u)), agree.conclusion)
            goal = eq(first(m, each, s), first(m, each, t))
            return g.termwise(goal, u, lambda g: g.close(term, agree), where=lt(0, P(u)))

        sums = equal(gain), equal(times_seen)
        return [g.close(rewrite(rest(s), *[e.conclusion for e in sums]), *sums)]

    joint = seen(r, m + 1, j) * rest(counts_in(r))
    term, top = exp(gain(chance, j)) * joint, exp(m * C)
    terms, after = total(j, 0, n, term), confined(m + 1, r, gain, counts_in(r))
    known = g.also(
        g.every(reads_only(rest, ne(v, m + 1)), (s, t), ignores),
        g.every(is_bounded(rest, top), (s,), lambda g: _below_top(g, m, s)),
    )
    thinned = known.close(thinning(rest, top, a=m + 1, j=j, n=r, y=n))
    among = first(m, times_seen, counts_in(r))
    lasts = [last_term(first(m + 1, each, counts_in(r))) for each in (times_seen, gain)]
    each = g.either(
        le(after, terms),
        le(count, n),
        lambda _: [term_within(terms, count), *lasts],
        lambda g: [lasts[0], supported(g, le(0, among)), g.termwise(le(0, terms), j)],
    )
    scaled = g.also(thinned).close(
        MEAN.expand(term, [(exp(gain(chance, j)), joint)], g.prove(eq(term, term)))
    )
    g = g.always(for_all(j, defined_by(scaled, MEAN.of(term))))
    exchanged = g.close(exchange_sums(MEAN.of(terms)))
    below = g.also(exchanged).termwise(le(_mean(m + 1, r), MEAN.of(terms)), OUTCOME, lambda _: each)
    convolved = total(j, 0, n, _weight(chance, j) * _chance(m, r - j))
    last = g.termwise(
        le(power_term(r, n) * exchanged.conclusion.args[1], convolved),
        j,
        lambda g: [g.times(scaled, power_term(r, n)), g.times(thinned, exp(gain(chance, j)))],
    )
    both = g.prove(le(_mean(m + 1, r), exchanged.conclusion.args[1]), below, exchanged)
    return g.prove(le(_chance(m + 1, r), convolved), last, g.times(both, power_term(r, n)))


@proved_once
def _smaller_chances() -> Theorem:
    """What is at most something spread out is spread out."""
    f, h, F, y = spread.f, spread.h, spread.F, spread.y
    less = forall(r, le(h(r), f(r)))
    own = assume(spread_out(f, x))

    def found(*parts: Theorem) -> Theorem:
        g = Given(less, *[part.conclusion for part in parts])
        wanted = spread.below(h, F)
        g = g.also(
            g.every(wanted, (r,), lambda _: [applied(parts[-1], r), applied(assume(less), r)])
        )
        return g.close(witnessed(spread_out(h, x), as_argument(F)))

    return restated(spread_out(h, y), obtained(F, own, found), assume(eq(y, x)))


def premises(gain: Gain, V: Gain, share: Term, gate: Term) -> list[Term]:
    """What is asked of each probability x."""
    symbol, counts = (lt(0, x), le(x, 1)), (le(0, j), le(j, n))
    weight = power_term(j, n * x) * exp(gain(x, j))
    law = joint_law(lambda j: V(x, j), share * n * x, gate, j)
    return [
        forall([x, j], le(0, V(x, j)), *symbol, *counts),
        forall(x, le(total(j, 0, n, V(x, j)), 1), *symbol),
        forall([x, j], le(weight, law), *symbol, *counts),
    ]


@shipped
def general_bound() -> Theorem:
    signs, laws, under = premises(gain, V, share, gate)
    highest = forall(j, le(power_term(j, share * n), peak), le(0, j))
    ranges = le(0, n), le(0, share), le(share, 1), le(0, gate), le(gate, 1)
    g = moderate(*ranges, laws, under, highest).always(signs)

    def mass(symbols: Term) -> Term:
        return total(u, 1, symbols, P(u))

    def mean_of(symbols: Term) -> Term:
        return share * n * mass(symbols)

    def chances(symbols: Term) -> Term:
        return function_of(r, _chance(symbols, r))

    def existing(g: Given, *symbols: Term) -> Given:
        return g.always(*[for_all(r, applied(_means_exist(), each, r)) for each in symbols])

    def smaller(
        g: Given, old: tuple[Term, Term], new: Term, reason: Reason, *cited: Theorem
    ) -> Theorem:
        values = {spread.f: old[0], x: old[1], spread.h: chances(new), spread.y: mean_of(new)}
        g = g.also(g.prove(eq(mean_of(new), old[1]), *cited))
        return g.meeting(at(_smaller_chances(), values), (r,), reason)

    def base(g: Given) -> Theorem:
        def at_zero(g: Given) -> list[Theorem]:
            nothing = [empty_sum(first(0, each, counts_in(r))) for each in (gain, times_seen)]
            value = g.termwise(eq(_mean(ZERO, r), indicator(eq(r, 0))), OUTCOME, lambda _: nothing)
            goal = le(_chance(ZERO, r), indicator(eq(r, 0)))
            return [
                g.either(
                    goal, eq(r, 0), lambda _: [value, power_law("starts", r, n)], lambda _: value
                )
            ]

        g = existing(g, ZERO).also(spread.nothing_is_spread())
        return smaller(
            g, (function_of(r, indicator(eq(r, 0))), ZERO), ZERO, at_zero, empty_sum(mass(ZERO))
        )

    def idle(g: Given) -> Theorem:
        def same(g: Given) -> Theorem:
            sums = [
                g.prove(
                    eq(first(m + 1, each, counts_in(r)), first(m, each, counts_in(r))),
                    last_term(first(m + 1, each, counts_in(r))),
                )
                for each in (gain, times_seen)
            ]
            equal = g.termwise(eq(_mean(m + 1, r), _mean(m, r)), OUTCOME, lambda _: sums)
            return g.times(equal, power_term(r, n))

        return smaller(g, (chances(m), mean_of(m)), m + 1, same, last_term(mass(m + 1)))

    def added(g: Given) -> Theorem:
        chance = P(m + 1)
        values = {
            spread.f: chances(m),
            spread.h: chances(m + 1),
            spread.w: function_of(j, _weight(chance, j)),
            spread.V: function_of(j, V(chance, j)),
            x: mean_of(m),
            spread.y: share * n * chance,
        }
        bounds = applied(assume(under), chance, j)
        g = g.also(
            g.termwise(le(0, mass(m)), u),
            applied(assume(laws), chance),
            g.every(forall(j, bounds.conclusion, le(0, j), le(j, n)), (j,), lambda _: bounds),
            g.every(forall(r, _recurrence().conclusion, le(r, n)), (r,), lambda _: _recurrence()),
        )
        g = g.also(at(spread.one_more_count(), values))
        old = chances(m + 1), mean_of(m) + share * n * chance
        return smaller(g, old, m + 1, lambda _: (), last_term(mass(m + 1)))

    def step(g: Given, before: Theorem) -> Theorem:
        goal = spread_out(chances(m + 1), mean_of(m + 1))
        return existing(g, m, m + 1).either(goal, lt(0, P(m + 1)), added, idle)

    def bounded(g: Given) -> Theorem:
        g = existing(g, m).also(g.induction(spread_out(chances(m), mean_of(m)), m, 0, base, step))
        head = g.also(meaning().whole).close(head_within(meaning().whole.conclusion.args[0], m))
        g = g.also(g.termwise(le(0, mass(m)), u), g.prove(le(mass(m), 1), head, meaning().whole))
        top = at(spread.below_the_peak(), {spread.f: chances(m), x: mean_of(m)})

        def lower(g: Given) -> list[Theorem]:
            values = [power_law("value", j, each) for each in (mean_of(m), share * n)]
            rising = law("powers increase", mean_of(m), share * n, j)
            return [*values, g.times(rising, 1 / factorial(j)), applied(assume(highest), j)]

        return g.divided(le(_mean(m, n), ceiling), power_term(n, n), g.meeting(top, (j,), lower))

    ceiling = peak / power_term(n, n)
    g = g.also(
        g.either(
            lt(0, power_term(n, n)),
            eq(n, 0),
            lambda _: power_law("starts", n, n),
            lambda _: power_law("value", n, n),
        )
    )
    g = g.also(g.every(forall(m, le(_mean(m, n), ceiling), le(0, m)), (m,), bounded))
    scaled = g.times(truncated(gain, C, ceiling), power_term(n, n))
    return g.prove(le(power_term(n, n) * MEAN.of(exp(whole(gain, n))), peak), scaled)
