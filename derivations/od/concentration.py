"""Concentration of the missing mass (section III-B)"""

from sympy import exp

from gtproofs.derivations.od._shared import c, epsilon, mean, missing, n, shortfall
from gtproofs.derive import (
    Eq,
    Le,
    Lt,
    Mean,
    Probability,
    Proof,
    at_most,
    by_rule,
    claim,
    equals,
    missing_mass_tail,
)

about_mean = claim(
    "od.eq2",
    "Equation (2)",
    Le(shortfall(mean), exp(-n * epsilon**2)),
    [n >= 1, epsilon > 0],
    remark="The paper cites this from its reference [2]. It is proved here, and gives"
    " (2) with b = 1 and any a > 1.",
)


@about_mean.proof
def _(proof: Proof) -> None:
    tail_bound = by_rule(missing_mass_tail, n, 1, epsilon)
    proof.chain(
        shortfall(mean),
        equals(Probability(Lt(epsilon, missing - mean))),
        at_most(exp(-n * epsilon**2), "McAllester and Ortiz", by=tail_bound),
    )


naive = claim(
    "od.naive",
    "The mean itself is a perfect trivial estimator",
    [Eq(Mean(mean), mean), Lt(shortfall(mean), 2 * exp(-n * epsilon**2))],
    [n >= 1, epsilon > 0],
)


@naive.proof
def _(proof: Proof) -> None:
    constant = proof.have(Eq(Mean(c), c), "the mean of a constant")
    proof.have(Eq(Mean(mean), mean), by=constant.at({c: mean}))
    proof.have(Lt(shortfall(mean), 2 * exp(-n * epsilon**2)), "by (2)", by=about_mean)


_bound = exp(2 * c - n * epsilon**2)


zero = claim(
    "od.zero.tail",
    "The estimate 0 concentrates whenever its bias is of order 1/n",
    Le(shortfall(0), _bound),
    [n >= 1, epsilon > 0, c >= 0, Le(mean, c / n)],
)


@zero.proof
def _(proof: Proof) -> None:
    middle, rest = [epsilon <= 1, n * epsilon > c], epsilon - c / n
    proof.chain(
        shortfall(0),
        at_most(Probability(Lt(mean, missing - rest)), "the mean is at most c/n"),
        at_most(exp(-n * rest**2), "by (2)", by=about_mean.at({epsilon: rest})),
        at_most(_bound, "expand the square"),
        where=middle,
    )
    proof.chain(shortfall(0), at_most(1), at_most(_bound), where=[epsilon <= 1, n * epsilon <= c])
    proof.chain(shortfall(0), at_most(0, "a mass is at most 1"), at_most(_bound), where=epsilon > 1)
