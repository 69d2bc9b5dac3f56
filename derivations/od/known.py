"""What is known of each named law, which shows that conditions on rates can be met"""

from typing import Any

from sympy import Min

from gtproofs.derivations.od import (
    envelopes,
    geometric,
    laws,
    limits,
    power_laws,
    ranking,
    rates,
    support,
)
from gtproofs.derivations.od._shared import (
    a,
    alpha,
    b,
    beta,
    c,
    epsilon,
    i,
    j,
    k,
    m,
    q,
    s,
    t,
    x,
    z,
)
from gtproofs.derive import (
    Eq,
    F,
    Geometric,
    Le,
    Lt,
    Occurs,
    PowerLaw,
    Proof,
    Uniform,
    Weibull,
    above_until,
    below_until,
    by_extremum,
    by_meaning,
    capped_rate,
    claim,
    lower_rate,
    negligible,
    p_min,
    rank,
    ranked,
    tail,
    upper_rate,
)

accrual = claim("od.known.accrual", "F is a probability", Le(0, F(x), 1))

second = claim(
    "od.rank.second", "A level below every probability so far", Le(2, rank(x)), Lt(0, x, ranked(1))
)


@second.proof
def _(proof: Proof) -> None:
    first = ranking.decreasing.at({i: rank(x), j: 1})
    values = ranking.value.at({i: 1}), ranking.value.at({i: rank(x)})
    proof.have(Le(2, rank(x)), by=[ranking.at_rank, *values, first])


uniform = claim(
    "od.known.uniform",
    "The features of a uniform law",
    [Eq(capped_rate(c), c), *Le(1 / m, p_min, 1), Le(1 / m, below_until(b))],
    [Uniform(m), m >= 1],
)


@uniform.proof
def _(proof: Proof) -> None:
    empty = proof.have(Eq(F(x), 0), "every probability is 1/m", where=x < 1 / m)
    reach = proof.have(
        Le(1 / m, below_until(b)), by=[empty, by_extremum(below_until(b), "is a bound", 1 / m)]
    )
    cap = by_extremum(capped_rate(c), "is a bound", c)
    proof.have(Eq(capped_rate(c), c), by=[reach.at({b: c}), limits.capped, cap])
    each = proof.have(
        Le(1 / m, x), by=[*by_meaning(Uniform(m)), *by_meaning(Occurs(x))], where=Occurs(x)
    )
    proof.have(Le(1 / m, p_min), by=[each, by_extremum(p_min, "is the best bound", 1 / m)])
    proof.have(Le(p_min, 1), by=support.least)
    proof.have(Le(1 / m, below_until(b)), by=reach)


_cut = negligible(epsilon)
uniform_cut = claim(
    "od.known.uniform.negligible",
    "Nothing accrues below 1/m",
    Le(1 / (4 * m), _cut),
    [Uniform(m), m >= 1, epsilon > 0],
)


@uniform_cut.proof
def _(proof: Proof) -> None:
    empty = proof.have(Eq(F(1 / (2 * m)), 0), "every probability is 1/m")
    proof.have(*uniform_cut.statement, by=[empty, by_extremum(_cut, "is a bound", 1 / (4 * m))])


positive_tails = claim(
    "od.support.tails",
    "A finite support has a tail that is 0",
    Le(tail(rank(p_min / 2)), 0),
    Lt(0, p_min),
)


@positive_tails.proof
def _(proof: Proof) -> None:
    half = {x: p_min / 2}
    proof.have(*positive_tails.statement, by=[ranking.at_rank.at(half), rates.vanishing.at(half)])


def _infinite_support(proof: Proof, positive: Any) -> Any:
    """`positive` says that every tail is."""
    place, finite = rank(p_min / 2), Lt(0, p_min)
    whole = ranking.at_rank.at({x: p_min / 2})
    false = proof.have(Lt(0, 0), by=[whole, positive.at({i: place}), positive_tails], where=finite)
    return proof.have(Eq(p_min, 0), "no tail is 0", by=[false, support.least])


def _cap(proof: Proof, rate: Any, value: Any) -> None:
    proof.have(Eq(capped_rate(c), Min(value, c, evaluate=False)), by=[rate, limits.finite])


_geometric = [Geometric(q), Lt(0, q, 1)]
geometric_features = claim(
    "od.known.geometric",
    "The features of a geometric law",
    [
        Eq(lower_rate, 1),
        Eq(upper_rate, 1),
        Eq(capped_rate(c), Min(1, c, evaluate=False)),
        Eq(p_min, 0),
    ],
    _geometric,
)


@geometric_features.proof
def _(proof: Proof) -> None:
    example = geometric.example.at({i: 1})
    _cap(proof, proof.have(Eq(lower_rate, 1), by=example), 1)
    _infinite_support(proof, proof.have(Lt(0, tail(i)), by=laws.geometric, where=i >= 1))
    for rate in (lower_rate, upper_rate):
        proof.have(Eq(rate, 1), by=example)


geometric_accrual = claim(
    "od.known.geometric.accrual",
    "The geometric accrual function, from 0 on",
    Le(F(x), x / q),
    [*_geometric, x >= 0],
)


@geometric_accrual.proof
def _(proof: Proof) -> None:
    proof.have(Le(F(x), x / q), by=geometric.ceiling, where=x > 0)
    proof.have(Le(F(x), 0), "nothing has accrued at 0", where=x <= 0)


weibull_features = claim(
    "od.known.weibull", "A Weibull law has infinite support", Eq(p_min, 0), [Weibull(k), k > 0]
)


@weibull_features.proof
def _(proof: Proof) -> None:
    _infinite_support(proof, proof.have(Lt(0, tail(i)), by=laws.weibull, where=i >= 1))


_power, _rate = [PowerLaw(s), s > 1], 1 - 1 / s
power_features = claim(
    "od.known.power",
    "The features of a power law",
    [Eq(capped_rate(c), Min(_rate, c, evaluate=False)), Eq(p_min, 0)],
    _power,
)


@power_features.proof
def _(proof: Proof) -> None:
    _cap(proof, proof.have(Eq(lower_rate, _rate), by=power_laws.rates), _rate)
    positive = [support.top, laws.power, ranking.step]
    _infinite_support(proof, proof.have(Lt(0, tail(i)), by=positive, where=i >= 1))


_floor = 1 / (s * 2 ** (s - 1))
_x_1, _x_2 = _floor ** (1 / (alpha - _rate)), _rate ** (1 / (_rate - beta))
power_below = claim(
    "od.known.power.below",
    "How far a power law stays below a power",
    Le(_x_2, below_until(beta)),
    [*_power, beta < _rate],
)


@power_below.proof
def _(proof: Proof) -> None:
    lemma = envelopes.under_ceiling.at({c: 1 / _rate, b: _rate, t: 1, z: _x_2})
    proof.have(*power_below.statement, by=[power_laws.envelope, lemma])


power_above = claim(
    "od.known.power.above",
    "How far a power law stays above a power",
    Le(_x_1, above_until(alpha)),
    [*_power, _rate < alpha],
)


@power_above.proof
def _(proof: Proof) -> None:
    lemma = envelopes.over_floor.at({c: _floor, a: _rate, t: 1, z: _x_1})
    small = proof.have(Le(_floor, 1))
    proof.have(*power_above.statement, by=[power_laws.envelope, small, lemma])
