"""Poissonisation for the mean of exp(b M_k + the sum of c(j) Phi_j over k < j <= n).

That is a product over symbols: one of probability x that is seen j times gives the weight
exp(b x) if j = k, exp(c(j)) if j > k, and 1 otherwise.
"""

from gtproofs.kernel.connectives import forall, implies
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import (
    ONE,
    SEQUENCE,
    ZERO,
    Term,
    body_at,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, for_all
from gtproofs.logic.sampling import indicator, mass, phi, where
from gtproofs.prover.concentration import poissonisation
from gtproofs.prover.concentration.draws import sampled
from gtproofs.prover.concentration.poissonisation import V, gate, j, m, n, peak, share, x
from gtproofs.prover.concentration.sums import power_law, single, total
from gtproofs.prover.concentration.truncation import for_gain, is_moderate, whole
from gtproofs.prover.forward import applied
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import counted, factorial, power_term, seen
from gtproofs.prover.sampling.distribution import AVERAGE, P, u, whole_mass
from gtproofs.prover.sampling.folds import empty_sum, last_term
from gtproofs.prover.sampling.moments import as_average
from gtproofs.prover.sampling.weighted import MEAN
from gtproofs.prover.shipped import shipped

i, k, v = (variable(name, integer=True) for name in "ikv")
b, y = map(variable, "by")
c = variable_of("c", SEQUENCE)
_SYMBOL, _COUNT = (lt(0, x), le(x, 1)), (le(0, j), le(j, n))


def poisson(times: Term, mean: Term) -> Term:
    return mean**times / factorial(times) * exp(-mean)


def _tallied(end: Term) -> Term:
    return total(j, k + 1, end, c(j) * phi(n, j))


COEFFICIENTS = forall(j, defined(c(j)), le(k + 1, j), le(j, n))
TILTED = MEAN.of(exp(b * mass(n, k) + _tallied(n)))
_EXPONENT = build("ite", lt(j, k), 0, build("ite", eq(j, k), b * x, c(j)))
_WEIGHTED = poisson(j, n * x) * exp(_EXPONENT)
PLAIN = forall(x, le(total(j, 0, n, _WEIGHTED), 1), *_SYMBOL)
"""Under a Poisson count with mean n x, the weight has mean at most 1."""


def spread_premises(gate: Term | None) -> list[Term]:
    """The weighted chances are at most those of U + V, where U is Poisson with mean `share` n x.

    With a gate of 1, V is dropped where U = 0. `peak` bounds the chances of the sum of the U's.
    """
    rate = share * n * x
    law = total(v, 0, j, V(x, v) * poisson(j - v, rate))
    if gate is not None:
        law += gate * exp(-rate) * (where(eq(j, 0), 1) - V(x, j))
    return [
        forall([x, j], le(0, V(x, j)), *_SYMBOL, *_COUNT),
        forall(x, le(total(j, 0, n, V(x, j)), 1), *_SYMBOL),
        forall([x, j], le(_WEIGHTED, law), *_SYMBOL, *_COUNT),
        forall(j, le(poisson(j, share * n), peak), le(0, j)),
    ]


def _given(*facts: Term) -> Given:
    return sampled(le(0, n), le(0, k), *facts).always(COEFFICIENTS)


def _picked(times: Term, end: Term = n) -> Term:
    return total(i, k + 1, end, c(i) * indicator(eq(times, i)))


def _gain(chance: Term, times: Term) -> Term:
    """The weight's logarithm, with the factors that `power_term` leaves out of Poisson chances."""
    return (share - 1) * n * chance + b * chance * indicator(eq(times, k)) + _picked(times)


@proved_once
def _tally_as_average() -> Theorem:
    g = _given()

    def body(end: Term) -> Term:
        return _picked(counted(n, u), end) / P(u)

    def equation(end: Term) -> Term:
        return eq(AVERAGE.of(body(end)), _tallied(end))

    def empty(g: Given, end: Term) -> Theorem:
        each = g.also(*AVERAGE.conditions).prove(
            eq(0, body(end)), empty_sum(_picked(counted(n, u), end))
        )
        return g.prove(equation(end), AVERAGE.expand(body(end), [], each), empty_sum(_tallied(end)))

    def longer(g: Given, before: Theorem) -> list[Theorem]:
        earlier, last = g.close(applied(before)), g.close(as_average(phi(n, m + 1)))
        g = g.also(earlier, last).always(for_all(j, as_average(phi(n, j)), le(1, j)))
        parts = [(ONE, body(m)), (c(m + 1), P(u) ** -1 * seen(n, u, m + 1))]
        each = g.also(*AVERAGE.conditions).prove(
            eq(parts[0][1] + parts[1][0] * parts[1][1], body(m + 1)),
            last_term(_picked(counted(n, u), m + 1)),
        )
        linear = g.close(AVERAGE.expand(body(m + 1), parts, each))
        return [earlier, g.times(last, c(m + 1)), linear, g.close(last_term(_tallied(m + 1)))]

    def claim(end: Term) -> Term:
        return implies(le(end, n), equation(end))

    inducted = g.induction(
        claim(m),
        m,
        k,
        lambda g: g.every(claim(k), (), lambda g: empty(g, k)),
        lambda g, before: g.every(claim(m + 1), (), lambda g: longer(g, before)),
    )
    return g.either(
        equation(n), le(k, n), lambda _: applied(at(inducted, {m: n})), lambda g: empty(g, n)
    )


_SIZES = total(i, k + 1, n, absolute(c(i)))


@proved_once
def _moderate() -> Theorem:
    g = _given(le(0, share), le(share, 1))
    g = g.also(g.termwise(le(0, _SIZES), i))

    def within(g: Given) -> list[Theorem]:
        def unseen(g: Given) -> Theorem:
            return g.termwise(eq(_picked(y), 0), i)

        def seen(g: Given) -> list[Theorem]:
            return [g.termwise(le(sign * _picked(y), _SIZES), i) for sign in (1, -1)]

        scale = build("ite", eq(y, 0), x, 1)
        return [
            g.prove(le(absolute((share - 1) * n * x), n * scale)),
            g.prove(le(absolute(b * x * indicator(eq(y, k))), absolute(b) * scale)),
            g.either(le(absolute(_picked(y)), _SIZES * scale), eq(y, 0), unseen, seen),
        ]

    return g.every(is_moderate(_gain, n + absolute(b) + _SIZES), (x, y), within)


@shipped
def gated_bound() -> Theorem:
    signs, laws, under, highest = spread_premises(gate)
    ranges = le(0, share), le(share, 1), le(0, gate), le(gate, 1)
    g, rate = _given(*ranges, laws, under, highest).always(signs), share * n * x
    wanted = poissonisation.premises(_gain, V, share, gate)[2]

    def weights(g: Given) -> list[Theorem]:
        exponent = g.either(
            eq(_gain(x, j), rate - n * x + _EXPONENT),
            le(j, k),
            lambda g: g.termwise(eq(_picked(j), 0), i),
            lambda _: single(_picked(j), j),
        )
        product = exp(rate) * exp(-(n * x)) * exp(_EXPONENT)
        factors = g.prove(eq(exp(_gain(x, j)), product), exponent)
        laws = (
            total(v, 0, j, V(x, v) * poisson(j - v, rate)),
            total(v, 0, j, V(x, v) * power_term(j - v, rate)),
        )
        inverse = g.prove(eq(exp(rate) * exp(-rate), 1))
        same = g.termwise(
            eq(exp(-rate) * laws[1], laws[0]),
            v,
            lambda g: g.times(power_law("value", j - v, rate), exp(-rate) * V(x, v)),
        )
        kept = laws[1] + gate * (indicator(eq(j, 0)) - V(x, j))
        return [
            g.times(factors, power_term(j, n * x)),
            g.times(power_law("value", j, n * x), product),
            g.times(applied(assume(under), x, j), exp(rate)),
            g.times(same, exp(rate)),
            g.times(inverse, kept),
        ]

    top = peak * exp(share * n)
    inverse = g.prove(eq(exp(share * n) * exp(-(share * n)), 1))
    peaks = g.every(
        forall(j, le(power_term(j, share * n), top), le(0, j)),
        (j,),
        lambda g: [
            power_law("value", j, share * n),
            g.times(applied(assume(highest), j), exp(share * n)),
            g.times(inverse, (share * n) ** j / factorial(j)),
        ],
    )
    g = g.also(g.every(wanted, (x, j), weights), peaks, _moderate(), g.termwise(le(0, _SIZES), i))
    general = at(poissonisation.general_bound(), {peak: top})
    bound = g.close(for_gain(general, _gain, n + absolute(b) + _SIZES))
    g = g.also(bound)

    inner, own = b * mass(n, k) + _tallied(n), as_average(mass(n, k))
    h = g.also(_tally_as_average(), own)
    parts = [((share - 1) * n, ONE), (b, seen(n, u, k)), (ONE, _picked(counted(n, u)) / P(u))]
    body = _gain(P(u), counted(n, u)) / P(u)
    each = h.also(*AVERAGE.conditions).prove(eq(sum(a * t for a, t in parts), body))
    exponent = h.prove(
        eq(whole(_gain, n), (share - 1) * n + inner),
        AVERAGE.expand(body, parts, each),
        _tally_as_average(),
        h.times(own, b),
        h.times(whole_mass(), (share - 1) * n),
    )
    scale = exp(n) * exp(-(share * n))
    each = h.prove(eq(scale * exp(whole(_gain, n)), exp(inner)), exponent)
    mean = MEAN.of(exp(whole(_gain, n)))
    scaled = g.close(MEAN.expand(exp(inner), [(scale, exp(whole(_gain, n)))], each))
    front = n**n / factorial(n)
    return g.also(scaled).prove(
        le(poisson(n, n) * TILTED, peak),
        g.times(bound, exp(-(share * n))),
        g.times(inverse, peak),
        g.times(scaled, poisson(n, n)),
        g.times(power_law("value", n, n), exp(-(share * n)) * mean),
        g.times(g.prove(eq(exp(n) * exp(-n), 1)), front * exp(-(share * n)) * mean),
    )


@shipped
def ungated_bound() -> Theorem:
    signs, laws, under, highest = spread_premises(None)
    g = _given(le(0, share), le(share, 1), laws, under, highest).always(signs)
    g = g.also(g.every(spread_premises(ZERO)[2], (x, j), lambda _: applied(assume(under), x, j)))
    return g.close(at(gated_bound(), {gate: 0}))


@shipped
def plain_bound() -> Theorem:
    """With no Poisson part."""
    g, values = _given(PLAIN), {V: function_of((x, j), _WEIGHTED), share: ZERO, peak: ONE}
    _, _, under, highest = (substitute(premise, values) for premise in spread_premises(None))

    def alone(g: Given) -> Theorem:
        law = body_at(body_at(under, x), j).args[1].args[1]
        return g.meeting(single(law, j), (v,), lambda g: g.prove(eq(poisson(j - v, 0 * n * x), 0)))

    def at_most_one(g: Given) -> Theorem:
        return g.either(le(poisson(j, 0 * n), 1), eq(j, 0), None)

    g = g.also(g.every(under, (x, j), alone), g.every(highest, (j,), at_most_one))
    return g.close(at(ungated_bound(), values))
