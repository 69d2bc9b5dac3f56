"""The adaptive interval: the mean of the tilted product"""

from typing import Any

from sympy import Max, Mul, Piecewise, Sum, exp, factorial, log, pi, sqrt

from gtproofs.derivations.lemmas.poisson import peak_bound
from gtproofs.derivations.lemmas.stirling import robbins_upper, stirling_lower
from gtproofs.derivations.own.interval_spread import down, rest_down, rest_up, up
from gtproofs.derivations.own.interval_weights import ALLOWED, LARGEST, L, factor, j, t, total
from gtproofs.derive import (
    Claim,
    Eq,
    Le,
    Lt,
    Mass,
    Mean,
    Phi,
    Proof,
    at_most,
    by_poissonisation,
    claim,
    define,
    equals,
    pu,
)
from gtproofs.occupancy.formulas import Pois, a, k, n, x

log_product = define(
    "log_product", [n, k, a], Sum(Phi(n, j) * log(factor(j, k, a)), (j, k + 1, n)), r"\ell_{#2}(#3)"
)
E = define("E", [n, k, a, x], exp(a * n * x + log_product(n, k, a)), "E_{#3}(#4)")
peak = define("peak", [x], 1 / sqrt(Max(1, 2 * pi * (x - 1))), r"\mathrm{peak}(#1)")
spread = define(
    "spread",
    [n, k, a],
    Piecewise((1, k >= 1), (peak((1 - a) * n), a > 0), (peak((1 + a) / 2 * n), True)),
    "S(#3)",
)
_robbins = exp(1 / (12 * n)) * sqrt(2 * pi * n)
K = define("K", [n, k, a], _robbins * spread(n, k, a), "K(#3)")


poisson_peak = claim(
    "own.interval.peak",
    "The largest probability of a Poisson variable",
    Le(Pois(k, x), peak(x)),
    [k >= 0, x > 0],
)


@poisson_peak.proof
def _(proof: Proof) -> None:
    stirling = stirling_lower.statement[0].lhs
    top = proof.chain(
        Pois(k, x),
        at_most(Pois(k, k), by=peak_bound),
        at_most(k**k * exp(-k) / stirling, "Stirling's bound", by=stirling_lower),
        equals(1 / sqrt(2 * pi * k)),
        where=k >= 1,
    )
    ceiling = 1 / sqrt(2 * pi * (x - 1))
    near = proof.chain(
        Pois(k, x),
        at_most(1 / sqrt(2 * pi * k), by=top),
        at_most(ceiling),
        where=[x > 1, x <= k + 1],
    )
    far = proof.chain(
        Pois(k, x),
        equals((k + 1) / x * Pois(k + 1, x)),
        at_most((k + 1) / x / sqrt(2 * pi * (k + 1)), by=top.at({k: k + 1})),
        at_most(ceiling),
        where=x > k + 1,
    )
    both = proof.have(Le(Pois(k, x), ceiling), "by cases", by=[near, far], where=x > 1)
    one = proof.have(Le(Pois(k, x), 1), by=peak_bound)
    narrow = proof.have(Le(t, peak(x)), where=[t <= 1, x <= 1])
    wide = proof.have(Le(t, peak(x)), where=[x > 1, t <= 1, t <= ceiling])
    proof.have(Le(Pois(k, x), peak(x)), by=[one, narrow.at({t: Pois(k, x)})], where=x <= 1)
    proof.have(Le(Pois(k, x), peak(x)), by=[one, both, wide.at({t: Pois(k, x)})], where=x > 1)


mean = Mean(E(n, k, a, Mass(n, k)))
_SYMBOL = {L: Mul(n, pu, evaluate=False)}
_plain = Le(Pois(n, n) * mean, 1)

poissonised = claim(
    "own.interval.mean.plain",
    "The tilted product has mean at most 1/Pois(n; n)",
    _plain,
    [*ALLOWED, n >= 1],
)


@poissonised.proof
def _(proof: Proof) -> None:
    by_poissonisation(
        proof, _plain, mean, j, "Poisson counts are independent", by=total.at(_SYMBOL)
    )


def _with_spread(name: str, signs: Any, share: Any, law: Claim, rest: Any) -> Claim:
    ceiling = peak(share * n)
    bound = Le(Pois(n, n) * mean, ceiling)
    reason = (
        "the weighted counts add up to n for at most one value of the sum of their Poisson parts"
    )
    cited = law.at(_SYMBOL), poisson_peak.at({k: j, x: share * n})
    parts = share, rest.xreplace(_SYMBOL), law is up, ceiling
    stated = claim(
        f"own.interval.mean.{name}",
        f"The mean of the tilted product at k = 0, tilted {name}",
        bound,
        [n >= 1, Eq(k, 0), signs],
    )

    @stated.proof
    def _(proof: Proof) -> None:
        by_poissonisation(proof, bound, mean, j, reason, by=cited, spread=parts)

    return stated


mean_up = _with_spread("up", [a > 0, a <= LARGEST], 1 - a, up, rest_up)
mean_down = _with_spread("down", Le(-LARGEST, a, 0), (1 + a) / 2, down, rest_down)


scale = claim(
    "own.interval.mean.positive",
    "K(a) is positive",
    [Lt(0, spread(n, k, a)), Lt(0, K(n, k, a))],
    [k >= 0, n >= 1],
)


bounded = claim(
    "own.interval.mean",
    "The tilted product has mean at most K(a)",
    Le(mean, K(n, k, a)),
    [*ALLOWED, n >= 1],
)


@bounded.proof
def _(proof: Proof) -> None:
    fixed, chance = Pois(n, n) * mean, spread(n, k, a)
    cases = (
        proof.have(Le(fixed, chance), by=poissonised, where=k >= 1),
        proof.have(Le(fixed, chance), by=mean_up, where=[Eq(k, 0), a > 0]),
        proof.have(Le(fixed, chance), by=mean_down, where=[Eq(k, 0), a <= 0]),
    )
    above = robbins_upper.statement[0].rhs.subs(k, n)
    robbins = proof.chain(
        1 / Pois(n, n),
        equals(factorial(n) * exp(n) / n**n),
        at_most(above * exp(n) / n**n, "Robbins' bound", by=robbins_upper.at({k: n})),
        equals(_robbins),
    )
    proof.chain(
        mean,
        at_most(chance / Pois(n, n), by=proof.have(Le(fixed, chance), "by cases", by=cases)),
        at_most(K(n, k, a), by=[robbins, scale]),
    )
