"""The hybrid's rate cannot be improved"""

from typing import Any

from sympy import E, Expr, Rational, exp, floor, sqrt

from gtproofs.derivations.lemmas.poisson import near_peak
from gtproofs.derivations.lemmas.poisson_limit import binomial_below
from gtproofs.derivations.lemmas.stirling import stirling_upper
from gtproofs.derivations.painsky.hybrid_threshold import SWITCH, eq41
from gtproofs.derivations.painsky.theorem9 import thm9
from gtproofs.derive import (
    BigTheta,
    Eq,
    Le,
    Mass,
    Mean,
    Phi,
    Proof,
    Sampling,
    SomeDistribution,
    Uniform,
    Witness,
    WorstCase,
    at_most,
    below_worst_case,
    by_distribution,
    by_rule,
    by_witness,
    claim,
    equals,
    reals,
)
from gtproofs.occupancy.definitions import R_ML, R_hyb
from gtproofs.occupancy.formulas import Bin, Pois, k, m, n, q, x

y, z = reals("y z")


def _offset(mean: Expr) -> Any:
    """The mean count lies above k by a fraction of its standard deviation."""
    return Le(k + sqrt(k) / 4, mean, k + sqrt(k) / 2)


likely = claim(
    "painsky.tight.binomial",
    "A count near its mean is likely",
    Le(1 / (5 * sqrt(k)), Bin(k, n, q)),
    [k >= 1, n >= 3 * k, q > 0, *_offset(n * q)],
)


@likely.proof
def _(proof: Proof) -> None:
    peak = proof.chain(
        1 / (E * sqrt(k)),
        equals(k**k * exp(-k) / stirling_upper.statement[0].rhs),
        at_most(Pois(k, k), "Stirling", by=stirling_upper),
    )
    near = proof.have(Le((n * q - k) ** 2, k / 4))
    small = proof.have(Le(n * q, n / 2))
    poisson = proof.chain(
        3 / (4 * E * sqrt(k)),
        at_most(3 * Pois(k, k) / 4, by=peak),
        at_most((1 - (n * q - k) ** 2 / (n * q)) * Pois(k, k), by=near),
        at_most(Pois(k, n * q), by=near_peak.at({x: n * q})),
    )
    proof.chain(
        1 / (5 * sqrt(k)),
        at_most(5 / (8 * E * sqrt(k))),
        at_most(5 * Pois(k, n * q) / 6, by=poisson),
        at_most((1 - (k - n * q) ** 2 / (n * (1 - q))) * Pois(k, n * q), by=[near, small]),
        at_most(Bin(k, n, q), by=[small, binomial_below]),
    )


biased = claim(
    "painsky.tight.uniform",
    "The bias of ML on a uniform distribution",
    Le(1 / (900 * k**2), R_ML(n, k)),
    [Uniform(m), m >= 1, k >= 1, n >= 3 * k, *_offset(n / m)],
)


@biased.proof
def _(proof: Proof) -> None:
    error, share = Mass(n, k) - k * Phi(n, k) / n, 1 - k * m / n
    apart = proof.chain(
        1 / (6 * sqrt(k)),
        at_most(sqrt(k) / (4 * k + sqrt(k))),
        equals(1 - k / (k + sqrt(k) / 4)),
        at_most(share, by=proof.have(Le(m / n, 1 / (k + sqrt(k) / 4)))),
    )
    chance = proof.have(Le(1 / (5 * sqrt(k)), Bin(k, n, 1 / m)), by=likely.at({q: 1 / m}))
    means = [
        proof.have(Eq(Mean(total), weight * Bin(k, n, 1 / m)), "every symbol has probability 1/m")
        for total, weight in ((Mass(n, k), 1), (Phi(n, k), m))
    ]
    bias = proof.chain(
        1 / (30 * k),
        at_most(share / (5 * sqrt(k)), by=apart),
        at_most(
            share * Bin(k, n, 1 / m),
            by=[chance, proof.chain(0, at_most(1 / (6 * sqrt(k))), at_most(share, by=apart))],
        ),
        equals(Mean(Mass(n, k)) - k * Mean(Phi(n, k)) / n, by=means),
        equals(Mean(error)),
    )
    tangent = proof.have(Le(2 * y * Mean(error) - y**2, R_ML(n, k)), "a tangent to the square")
    proof.have(*biased.statement, by=[bias, tangent.at({y: 1 / (30 * k)})])


_beyond = [n**SWITCH < k, k <= 2 * n**SWITCH]
_floor = n ** (-2 * SWITCH) / 3600

attained = claim(
    "painsky.tight",
    "The order of Theorem 9 is attained",
    SomeDistribution(Le(_floor, R_hyb(n, k))),
    [n >= 2500, *_beyond],
    remark="This is not in the paper. Just past the switch the hybrid is ML, whose bias is of order"
    " 1/k on a uniform distribution with about n/(k + sqrt(k)/4) symbols.",
    witness=Witness({n: 10**5, k: 101}),
)


@attained.proof
def _(proof: Proof) -> None:
    positive = proof.have(Le(1, k))
    roomy = proof.chain(
        8 * k * sqrt(k),
        at_most(8 * (2 * n**SWITCH) ** Rational(3, 2), by=positive),
        at_most(n),
    )
    best = n / (k + sqrt(k) / 4)
    with proof.given(k >= 1, 8 * k * sqrt(k) <= n, best - 1 < m, m <= best):
        low, high = k + sqrt(k) / 4, k + sqrt(k) / 2
        least = proof.chain(
            n / high,
            equals(best - n * sqrt(k) / (4 * low * high)),
            at_most(best - n / (8 * k * sqrt(k)), by=proof.have(Le(low * high, 2 * k**2))),
            at_most(best - 1),
            at_most(m),
        )
        some = proof.have(Le(1, m), by=least)
        suits = [proof.have(each, by=[some, least]) for each in _offset(n / m)]
        rare = proof.chain(3 * k, at_most(8 * k * sqrt(k)), at_most(n))
        large = proof.chain(
            _floor,
            at_most(1 / (900 * k**2)),
            at_most(R_ML(n, k), by=[some, rare, *suits, biased]),
            equals(R_hyb(n, k), "(41)", by=[rare, eq41]),
            where=[Sampling, Uniform(m)],
        )
        exists = proof.have(SomeDistribution(Uniform(m)), by=[some, *by_distribution(Uniform(m))])
        found = proof.have(*attained.statement, by=[exists, large])
    proof.have(*attained.statement, "round down", by=[positive, roomy, found.at({m: floor(best)})])


_worst = WorstCase(R_hyb(n, k))

true_order = claim(
    "painsky.tight.order",
    "The hybrid's error is of order n^(-2/5) exactly",
    BigTheta(sqrt(_worst), n**-SWITCH, n, uniformly_in=k, where=_beyond),
    remark="By Theorem 9 no k has a larger order. So the rate of painsky.rate.corrected cannot be"
    " improved.",
)


@true_order.proof
def _(proof: Proof) -> None:
    with proof.given(n >= 2500, *_beyond):
        in_range = [proof.have(Le(0, k)), proof.chain(k, at_most(2 * n**SWITCH), at_most(n))]
        most = proof.have(
            Le(_worst, 30 * n ** (-2 * SWITCH)), "Theorem 9", by=[*in_range, thm9], where=Sampling
        )
        there = proof.chain(
            _floor,
            at_most(R_hyb(n, k)),
            at_most(_worst, by=[most, by_rule(below_worst_case, _worst)]),
            where=[Sampling, Le(_floor, R_hyb(n, k))],
        )
        least = proof.have(Le(_floor, _worst), by=[attained, there])
        most = proof.have(most.relation, by=[attained, most])
        low, high = (
            proof.have(Le(sqrt(y), sqrt(z)), where=Le(0, y, z)).at(ends)
            for ends in ({y: _floor, z: _worst}, {y: _worst, z: 30 * n ** (-2 * SWITCH)})
        )
        roots = [
            proof.have(Le(n**-SWITCH / 60, sqrt(_worst)), by=[least, most, low]),
            proof.have(Le(sqrt(_worst), sqrt(30) * n**-SWITCH), by=[least, most, high]),
        ]
    order = true_order.statement[0]
    proof.have(order, by=[*roots, by_witness(order, Rational(1, 60), sqrt(30), 2500)])
