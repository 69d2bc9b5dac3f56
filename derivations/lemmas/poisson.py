"""Poisson and binomial probabilities"""

from typing import Any

from sympy import exp, log, sqrt

from gtproofs.derivations.lemmas.elementary import exp_tangent, log_tangent
from gtproofs.derive import Eq, Le, Proof, at_most, claim, reals
from gtproofs.occupancy.formulas import Pois, k, m, n, x

t = reals("t")
_peak = Pois(k, k)
_deviance = x - k - k * log(x / k)


def _from_peak(proof: Proof) -> Any:
    return proof.have(Eq(Pois(k, x), _peak * exp(-_deviance)), where=k >= 1)


def _peak_step(proof: Proof) -> Any:
    growth = exp(n * log(1 + 1 / n) - 1)
    return proof.have(Eq(Pois(n + 1, n + 1), Pois(n, n) * growth), where=n >= 1)


peaks_fall = claim(
    "lemma.poisson_peaks_fall",
    "The largest Poisson probability falls as the mean grows",
    Le(Pois(n, n), Pois(m, m)),
    Le(0, m, n),
)


@peaks_fall.proof
def _(proof: Proof) -> None:
    slow = proof.have(Le(n * log(1 + 1 / n), 1), by=log_tangent.at({x: 1 + 1 / n}), where=n >= 1)
    later = proof.have(
        Le(Pois(n + 1, n + 1), Pois(n, n)), by=[_peak_step(proof), slow], where=n >= 1
    )
    first = proof.have(Le(Pois(n + 1, n + 1), Pois(n, n)), where=Eq(n, 0))
    claimed = Le(Pois(n, n), Pois(m, m))
    step = proof.have(Le(Pois(n + 1, n + 1), Pois(m, m)), by=[later, first], where=claimed)
    proof.induction(claimed, n, m, proof.have(Le(Pois(m, m), Pois(m, m))), step)


peaks_fall_slowly = claim(
    "lemma.poisson_peaks_fall_slowly",
    "The largest Poisson probability falls no faster than 1/n",
    Le(m * Pois(m, m), n * Pois(n, n)),
    Le(1, m, n),
)


@peaks_fall_slowly.proof
def _(proof: Proof) -> None:
    exponent = n * log(1 + 1 / n) - 1
    fast = proof.have(Le(n / (n + 1), 1 + exponent), by=log_tangent.at({x: n / (n + 1)}))
    ratio = proof.have(Le(n, (n + 1) * exp(exponent)), by=[fast, exp_tangent.at({x: exponent})])
    later = proof.have(
        Le(n * Pois(n, n), (n + 1) * Pois(n + 1, n + 1)), by=[_peak_step(proof), ratio]
    )
    claimed = Le(m * Pois(m, m), n * Pois(n, n))
    step = proof.have(Le(m * Pois(m, m), (n + 1) * Pois(n + 1, n + 1)), by=later, where=claimed)
    proof.induction(claimed, n, m, proof.have(Le(m * Pois(m, m), m * Pois(m, m))), step)


_spread = (x - k) ** 2 / (2 * (x + k))


below_peak = claim(
    "lemma.poisson_below_peak",
    "A Poisson probability falls away from its peak",
    Le((1 + _spread) * Pois(k, x), _peak),
    [k >= 0, x > 0],
)


@below_peak.proof
def _(proof: Proof) -> None:
    curved = proof.chain(
        (t**2 - 1) ** 2 / (2 * (t**2 + 1)),
        at_most((t - 1) ** 2),
        at_most(t**2 - 1 - 2 * log(t), by=log_tangent.at({x: t})),
        where=t > 0,
    )
    deviance = proof.have(Le(_spread, _deviance), by=curved.at({t: sqrt(x / k)}), where=k >= 1)
    decay = proof.have(
        Le((1 + _spread) * exp(-_deviance), 1),
        by=[deviance, exp_tangent.at({x: _deviance})],
        where=k >= 1,
    )
    proof.have(Le((1 + _spread) * Pois(k, x), _peak), by=[_from_peak(proof), decay], where=k >= 1)
    proof.have(Le((1 + _spread) * Pois(k, x), _peak), where=Eq(k, 0))


peak_bound = claim(
    "lemma.poisson_peak",
    "A Poisson probability is largest where the mean is k",
    Le(Pois(k, x), _peak, 1),
    [k >= 0, x > 0],
)


@peak_bound.proof
def _(proof: Proof) -> None:
    proof.have(Le(Pois(k, x), _peak), by=below_peak)
    proof.have(Le(_peak, 1), by=peaks_fall.at({n: k, m: 0}))


_floor = (1 - (x - k) ** 2 / x) * _peak


near_peak = claim(
    "lemma.poisson_near_peak",
    "A Poisson probability near its peak",
    Le(_floor, Pois(k, x)),
    [k >= 0, x > 0],
)


@near_peak.proof
def _(proof: Proof) -> None:
    deviance = proof.have(
        Le(_deviance, (x - k) ** 2 / x), by=log_tangent.at({x: k / x}), where=k >= 1
    )
    decay = proof.have(
        Le(1 - (x - k) ** 2 / x, exp(-_deviance)),
        by=[deviance, exp_tangent.at({x: -_deviance})],
        where=k >= 1,
    )
    proof.have(Le(_floor, Pois(k, x)), by=[_from_peak(proof), decay], where=k >= 1)
    proof.have(Le(_floor, Pois(k, x)), where=Eq(k, 0))
