"""Appendix D: bounds on the binomial law"""

from sympy import E, binomial, exp, factorial, log, pi, sqrt

from gtproofs.derivations.lemmas import stirling
from gtproofs.derivations.lemmas.elementary import a, b, beta_peak, x
from gtproofs.derive import Eq, Le, Lt, Proof, at_most, claim, equals, reals
from gtproofs.occupancy.formulas import (
    KL,
    Bin,
    bin_envelope,
    k,
    n,
    q,
    robbins_binomial,
    robbins_trinomial,
    trinomial,
)

p, r = reals("p r")
INNER_K = [k >= 1, k < n]


stirling_bounds = claim(
    "painsky.stirling",
    "Stirling's bounds",
    [*stirling.stirling_lower.statement, *stirling.stirling_upper.statement],
    k >= 1,
    remark="The paper names no range. The upper bound fails at k = 0, where it is not used.",
)


@stirling_bounds.proof
def _(proof: Proof) -> None:
    proof.cite(stirling.stirling_lower, stirling.stirling_upper)


robbins = claim(
    "painsky.robbins",
    "Robbins' bounds",
    [*stirling.robbins_lower.statement, *stirling.robbins_upper.statement],
    k >= 1,
)


@robbins.proof
def _(proof: Proof) -> None:
    proof.cite(stirling.robbins_lower, stirling.robbins_upper)


central_binom = claim(
    "painsky.central_binom",
    "The central binomial coefficient",
    stirling.central_upper.statement,
    k >= 1,
)


@central_binom.proof
def _(proof: Proof) -> None:
    proof.cite(stirling.central_upper)


_remainder = 1 / (12 * n) - 1 / (12 * r * n + 1) - 1 / (12 * (1 - r) * n + 1)
_at_half = 1 / (12 * n) - 2 / (6 * n + 1)
remainder = claim(
    "painsky.appD.remainder",
    "Robbins' remainders cancel",
    [Le(_remainder, _at_half), Lt(_at_half, 0)],
    [n >= 1, Le(0, r, 1)],
)

spread = sqrt(2 * pi * k * (1 - k / n))
_mode = (k / n) ** k * (1 - k / n) ** (n - k)


coefficient = claim(
    "painsky.eq74",
    "Equation (74), without logarithms",
    Le(binomial(n, k), 1 / (spread * _mode)),
    INNER_K,
)


@coefficient.proof
def _(proof: Proof) -> None:
    top = stirling.robbins_upper.statement[0].rhs.subs(k, n)
    first = stirling.robbins_lower.statement[0].lhs
    second = first.subs(k, n - k)
    excess = _remainder.subs(r, k / n)
    negative = proof.have(Le(excess, 0), by=remainder.at({r: k / n}))
    proof.chain(
        binomial(n, k),
        equals(factorial(n) / (factorial(k) * factorial(n - k))),
        at_most(
            top / (factorial(k) * factorial(n - k)), "Robbins", by=stirling.robbins_upper.at({k: n})
        ),
        at_most(top / (first * factorial(n - k)), "Robbins", by=stirling.robbins_lower),
        at_most(top / (first * second), "Robbins", by=stirling.robbins_lower.at({k: n - k})),
        equals(exp(excess) / (spread * _mode)),
        at_most(1 / (spread * _mode), "the remainders cancel", by=negative),
    )


_entropy = -k / n * log(k / n) - (1 - k / n) * log(1 - k / n)
_entropy_bound = -log(2 * pi * k * (1 - k / n)) / 2 + n * _entropy


eq73_74 = claim(
    "painsky.eq73-74",
    "Equations (73) and (74)",
    [
        Eq(log(Bin(k, n, q)), log(binomial(n, k)) + k * log(q) + (n - k) * log(1 - q)),
        Le(log(binomial(n, k)), _entropy_bound),
    ],
    [INNER_K, Lt(0, q, 1)],
    remark="With r = k/n.",
)


@eq73_74.proof
def _(proof: Proof) -> None:
    proof.chain(
        log(binomial(n, k)),
        at_most(log(1 / (spread * _mode)), by=coefficient),
        equals(_entropy_bound),
    )


eq34 = claim(
    "painsky.eq34",
    "Equations (34) and (75)",
    Le(Bin(k, n, q), bin_envelope(k, n, q)),
    [INNER_K, Lt(0, q, 1)],
    remark="The paper names no range. The right side has no value at k = 0 or k = n.",
)


@eq34.proof
def _(proof: Proof) -> None:
    proof.chain(
        Bin(k, n, q),
        at_most(q**k * (1 - q) ** (n - k) / (spread * _mode), "(74)", by=coefficient),
        equals(bin_envelope(k, n, q), "the definition of the divergence"),
    )


binomial_peak = claim(
    "painsky.eq34.peak",
    "Equation (34) with the exponential dropped",
    Le(Bin(k, n, q), 1 / spread),
    [INNER_K, Le(0, q, 1)],
)


@binomial_peak.proof
def _(proof: Proof) -> None:
    proof.chain(
        Bin(k, n, q),
        at_most(
            binomial(n, k) * _mode, "the peak is at k/n", by=beta_peak.at({x: q, a: k, b: n - k})
        ),
        at_most(1 / spread, "(74)", by=coefficient),
    )


coefficients = claim(
    "painsky.eq34.coefficients",
    "The coefficients that (34) puts into (35), (39) and (54)",
    [Le(binomial(n, k), robbins_binomial(n, k)), Le(trinomial(n, k), robbins_trinomial(n, k))],
    [n >= 1, Le(0, k, n)],
    remark="Where the printed coefficient is singular (k = 0, 2k = n, k = n) the exact one stays.",
)


@coefficients.proof
def _(proof: Proof) -> None:
    proof.have(Le(binomial(n, k), robbins_binomial(n, k)), "(74)", by=coefficient)
    outer = coefficient.statement[0].rhs.subs(k, 2 * k)
    inner = E / (sqrt(2) * pi) * 4**k / sqrt(k)
    proof.chain(
        trinomial(n, k),
        at_most(outer * binomial(2 * k, k), "(74)", by=coefficient.at({k: 2 * k})),
        at_most(outer * inner, "the central binomial coefficient", by=central_binom),
        equals(robbins_trinomial(n, k)),
        where=[k >= 1, 2 * k < n],
    )


pinsker = claim(
    "painsky.kl_exp.pinsker",
    "Pinsker's inequality",
    Le(2 * (p - q) ** 2, KL(p, q)),
    [Lt(0, p, 1), Lt(0, q, 1)],
)


kl_exp = claim(
    "painsky.kl_exp",
    "The exponential terms are bounded",
    Le(exp(-n * KL(p, q)), exp(-n * (p - q) ** 2)),
    [n >= 1, Lt(0, p, 1), Lt(0, q, 1)],
)


@kl_exp.proof
def _(proof: Proof) -> None:
    proof.chain(
        exp(-n * KL(p, q)),
        at_most(exp(-2 * n * (p - q) ** 2), "Pinsker's inequality", by=pinsker),
        at_most(exp(-n * (p - q) ** 2)),
    )
