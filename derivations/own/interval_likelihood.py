"""The adaptive interval: the likelihood test for k >= 1"""

from typing import Any

from sympy import Max, binomial, exp, pi, sqrt

from gtproofs.derivations.lemmas.elementary import exp_tangent
from gtproofs.derivations.painsky.binomial_bounds import binomial_peak
from gtproofs.derive import (
    Eq,
    Indicator,
    Le,
    Lt,
    Mass,
    Phi,
    Probability,
    Proof,
    Step,
    at_most,
    by_markov_over_symbols,
    by_rule,
    claim,
    define,
    equals,
    less_than,
    mass_elsewhere,
    mass_within_count,
    pu,
    reals,
)
from gtproofs.occupancy.formulas import Bin, k, m, n, q, x

delta, b, s, t, y = reals("delta b s t y")
_COUNTS = [k >= 1, k <= n]
LEVEL = [delta > 0, delta < 1]
M, _items = Mass(n, k), Phi(n, k)


known_zero = claim(
    "own.interval.known_zero",
    "If no item was seen k times, M_k is 0",
    Eq(M, 0),
    [*_COUNTS, Eq(_items, 0)],
)


@known_zero.proof
def _(proof: Proof) -> None:
    proof.have(Eq(M, 0), "no probability is above 1", by=by_rule(mass_within_count, n, k))


slope = define("slope", [k, n, x], (n - k) / (1 - x) - (k - 1) / x, "s(#3)")
_rise = slope(k, n, x) * (q - x)
_touching = Le((1 + _rise) * Bin(k, n, q), q * Bin(k, n, x) / x)
_PLACES = [*_COUNTS, q > 0, q <= 1, Lt(0, x, 1)]


power = claim(
    "own.interval.likelihood.power",
    "A tangent to the logarithm of a power",
    Le(q**m, x**m * exp(m * (q / x - 1))),
    [q >= 0, x > 0, m >= 0],
)


@power.proof
def _(proof: Proof) -> None:
    base = proof.have(Le(q, x * exp(q / x - 1)), by=exp_tangent.at({x: q / x - 1}))
    proof.chain(
        q**m,
        at_most((x * exp(q / x - 1)) ** m, "powers keep order", by=base),
        equals(x**m * exp(m * (q / x - 1))),
    )


tangent = claim(
    "own.interval.likelihood.tangent",
    "The function q/Bin(k; n, q) lies above its tangents",
    _touching,
    _PLACES,
)


@tangent.proof
def _(proof: Proof) -> None:
    scale, ceiling = binomial(n, k) * q, q * Bin(k, n, x) / x
    left = x ** (k - 1) * exp((k - 1) * (q / x - 1))
    right = (1 - x) ** (n - k) * exp((n - k) * ((1 - q) / (1 - x) - 1))
    below = proof.chain(
        Bin(k, n, q),
        equals(scale * q ** (k - 1) * (1 - q) ** (n - k)),
        at_most(scale * left * (1 - q) ** (n - k), by=power.at({m: k - 1})),
        at_most(scale * left * right, by=power.at({q: 1 - q, x: 1 - x, m: n - k})),
        equals(ceiling * exp(-_rise)),
    )
    line = proof.have(
        Le((1 + s) * t, y), by=exp_tangent.at({x: s}), where=[t >= 0, t <= y * exp(-s)]
    )
    proof.have(_touching, by=[below, line.at({s: _rise, t: Bin(k, n, q), y: ceiling})])


each = define("each", [n, k], M / Max(1, _items), r"\bar{p}_{#2}")
_each = each(n, k)
_unlikely = Lt(Bin(k, n, _each), delta * M)


def _chance(proof: Proof) -> tuple[Step, ...]:
    """The items' mean probability lies in [0, 1], so its binomial probability is not negative."""
    ends = proof.have(Le(0, _each)), proof.have(Le(_each, 1))
    general = proof.have(Le(0, Bin(k, n, q)), where=Le(0, q, 1))
    return *ends, proof.have(Le(0, Bin(k, n, _each)), by=[*ends, general.at({q: _each})])


def _interior(proof: Proof) -> tuple[Step, ...]:
    """On the event, some item was seen k times, and the tangent can be taken at their mean."""
    within, elsewhere = (by_rule(rule, n, k) for rule in (mass_within_count, mass_elsewhere))
    low, high, chance = _chance(proof)
    sign = proof.chain(0, at_most(b / delta), less_than(y), where=[b >= 0, b < delta * y])
    positive = proof.have(Lt(0, M), by=[chance, sign.at({y: M, b: _unlikely.lhs})], where=_unlikely)
    seen = proof.have(Le(1, _items), "M_k is at most Phi_k", by=[positive, within], where=_unlikely)
    certain = proof.have(Lt(q, 1), where=[Eq(k, n), Le(0, q, 1), Bin(k, n, q) < 1])
    small = proof.have(Lt(_unlikely.lhs, 1), where=_unlikely)
    below = Lt(_each, 1)
    cases = (
        proof.have(
            below, by=[low, high, small, certain.at({q: _each})], where=[_unlikely, Eq(k, n)]
        ),
        proof.have(below, "another item was seen", by=elsewhere, where=[k < n, Eq(_items, 1)]),
        proof.have(below, where=_items > 1),
    )
    return (
        seen,
        proof.have(Eq(_items * _each, M), by=seen, where=_unlikely),
        proof.have(Lt(0, _each), by=positive, where=_unlikely),
        proof.have(below, "by cases", by=[seen, *cases], where=_unlikely),
    )


markov = claim(
    "own.interval.likelihood.markov",
    "The items seen k times are rarely unlikely to be seen k times",
    Le(Probability(_unlikely), delta),
    [*_COUNTS, *LEVEL],
)


@markov.proof
def _(proof: Proof) -> None:
    interior, steep = _interior(proof), slope(k, n, _each)
    height, rate = line = (1 - steep * _each) / _items, steep / _items
    total = proof.have(Le(1, height * _items + rate * M), by=interior, where=_unlikely)
    general = proof.chain(
        ((1 - s * x) / m + s / m * q) * t,
        equals((1 + s * (q - x)) * t / m),
        at_most(q * b / x / m),
        at_most(q * delta * y / x / m),
        equals(delta * q),
        where=[
            m >= 1,
            x > 0,
            q > 0,
            Eq(m * x, y),
            (1 + s * (q - x)) * t <= q * b / x,
            b < delta * y,
        ],
    )
    place, symbol = {q: pu, x: _each}, [_unlikely, pu > 0, pu <= 1]
    touching = proof.have(
        _touching.xreplace(place), by=[*interior[2:], tangent.at(place)], where=symbol
    )
    values = {**place, m: _items, y: M, s: steep, t: Bin(k, n, pu), b: _unlikely.lhs}
    under = proof.have(
        Le((height + rate * pu) * Bin(k, n, pu), delta * pu),
        "the tangent at the mean probability of these items",
        by=[*interior, touching, general.at(values)],
        where=symbol,
    )
    reason = "Markov's inequality for the sum of p_u/Bin(k; n, p_u) over the items seen k times"
    by_markov_over_symbols(
        proof, Le(Probability(_unlikely), delta), M, line, reason, by=[total, under]
    )


top = define("top", [n, k], 1 / sqrt(Max(1, 2 * pi * k * (1 - k / n))), "B")
_height = Max(k * _items / n, top(n, k))
_mode = Bin(k, n, k / n)


def too_unlikely(level: Any) -> Any:
    """The likelihood test rejects M_k. It never does if Phi_k = 0."""
    return Lt(_height * Bin(k, n, _each), level * M * _mode)


mode_bound = claim(
    "own.interval.likelihood.mode",
    "The binomial probability at its mode",
    Le(_mode, top(n, k)),
    _COUNTS,
)


@mode_bound.proof
def _(proof: Proof) -> None:
    spread = 1 / sqrt(2 * pi * k * (1 - k / n))
    last = proof.have(Le(_mode, top(n, k)), where=Eq(k, n))
    wide = proof.have(
        Le(1, 2 * pi * k * (1 - k / n)),
        by=proof.have(Le(1, 2 * k * (1 - k / n)), where=k < n),
        where=k < n,
    )
    inner = proof.chain(
        _mode,
        at_most(spread, "Robbins' bounds", by=binomial_peak.at({q: k / n})),
        equals(top(n, k), by=wide),
        where=k < n,
    )
    proof.have(Le(_mode, top(n, k)), by=[last, inner])


likelihood = claim(
    "own.interval.likelihood",
    "The likelihood test rejects with probability at most delta",
    Le(Probability(too_unlikely(delta)), delta),
    [*_COUNTS, *LEVEL],
)


@likelihood.proof
def _(proof: Proof) -> None:
    *_, chance = _chance(proof)
    high = proof.have(Le(_mode, _height), by=mode_bound)
    positive = proof.have(Le(0, _mode))
    general = proof.have(
        Le(Indicator(y * b < delta * x * t), Indicator(b < delta * x)),
        where=[b >= 0, t >= 0, t <= y],
    )
    values = {y: _height, b: _unlikely.lhs, x: M, t: _mode}
    implied = proof.have(
        Le(Indicator(too_unlikely(delta)), Indicator(_unlikely)),
        by=[chance, high, positive, general.at(values)],
    )
    proof.chain(
        Probability(too_unlikely(delta)),
        at_most(Probability(_unlikely), "the event is a smaller one", by=implied),
        at_most(delta, by=markov),
    )


def _ratio(place: Any) -> Any:
    return Bin(k, n, place) / place


side = claim(
    "own.interval.likelihood.side",
    "Bin(k; n, q)/q falls on the side where its tangent does",
    Le(_ratio(q), _ratio(x)),
    [*_PLACES, _rise >= 0],
)


@side.proof
def _(proof: Proof) -> None:
    shrunk = proof.have(Le(t / q, y / x), where=[t >= 0, s >= 0, (1 + s) * t <= q * y / x])
    values = {s: _rise, t: Bin(k, n, q), y: Bin(k, n, x)}
    proof.have(
        Le(_ratio(q), _ratio(x)), by=[tangent, proof.have(Le(0, Bin(k, n, q))), shrunk.at(values)]
    )


ends = claim(
    "own.interval.likelihood.ends",
    "The values that the likelihood test accepts form an interval",
    Le(t, _ratio(x)),
    [*_COUNTS, Lt(0, q, x, y), y <= 1, t <= _ratio(q), t <= _ratio(y)],
    remark="The test accepts M_k = x Phi_k when Bin(k; n, x)/x is at least a threshold t that the"
    " counts fix.",
)


@ends.proof
def _(proof: Proof) -> None:
    sign = proof.have(Le(0, s * (y - x)), where=s * (q - x) < 0)
    other = proof.have(Le(0, _rise.subs(q, y)), by=sign.at({s: slope(k, n, x)}), where=_rise < 0)
    left = proof.have(Le(_ratio(q), _ratio(x)), by=side, where=_rise >= 0)
    right = proof.have(Le(_ratio(y), _ratio(x)), by=[other, side.at({q: y})], where=_rise < 0)
    proof.have(Le(t, _ratio(x)), "by cases", by=[left, right])
