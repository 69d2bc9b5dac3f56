"""Section 4.3: Theorem 6"""

from collections.abc import Iterator

from sympy import Max, binomial

from gtproofs.derivations.painsky.binomial_bounds import coefficients
from gtproofs.derivations.painsky.diagonal_maximum import diagonal_sum, eq28, pair_sum, weighted
from gtproofs.derivations.painsky.gt_maximisers import (
    eta_bound,
    high,
    low,
    rho_bound,
)
from gtproofs.derivations.painsky.gt_risk import EVERY_K
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    Uniform,
    Witness,
    at_most,
    claim,
    computation,
    equals,
    erratum,
    pu,
    pv,
)
from gtproofs.occupancy import formulas
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import (
    HALF,
    Bin,
    eq33_printed,
    eq35,
    eq35_printed,
    eta_peak,
    g,
    k,
    n,
    q,
    q1,
    q2,
    rho_envelope,
    rho_peak,
    robbins_binomial,
    robbins_trinomial,
    t1_star,
    t2_star,
)
from gtproofs.syntax.notation import is_true

PRINTED_RANGE = [k >= 1, 2 * k < n]


eq33 = claim(
    "painsky.eq33",
    "Equation (33)",
    Le(R_GT(n, k), formulas.eq33(n, k)),
    EVERY_K,
    remark="The better root of (30) in [0, 1/2] is taken, and the bound is extended to every k.",
)


@eq33.proof
def _(proof: Proof) -> None:
    positive = proof.have(Le(0, rho_peak(n, k)), by=rho_bound.at({q1: 0, q2: 0}))
    pairs = proof.have(
        Le(pair_sum, rho_peak(n, k)),
        "as in Proposition 2, with (30)",
        by=[positive, rho_bound.at({q1: pu, q2: pv})],
    )
    singles = proof.have(
        Le(diagonal_sum, eta_peak(n, k)), "as in Proposition 3, with (32)", by=eta_bound.at({q: pu})
    )
    proof.chain(
        R_GT(n, k),
        equals(weighted(pair_sum, diagonal_sum), "(28)", by=eq28),
        at_most(formulas.eq33(n, k), by=[pairs, singles]),
    )


_t1, _t2 = t1_star(n, k), t2_star(n, k)
diagonal_as_binomials = (n - k) * (k + 1) / (n**2 * (1 - _t1)) * Bin(k, n, _t1) + _t2 * Bin(
    k, n, _t2
)
eq33_binomials = claim(
    "painsky.eq33.binomial",
    "The second form of (33)",
    Eq(
        eq33_printed(n, k, q),
        binomial(2 * k, k)
        / (n**2 * 4**k)
        * ((2 * n * q - 2 * k) / (1 - 2 * q)) ** 2
        * Bin(2 * k, n, 2 * q)
        + diagonal_as_binomials,
    ),
    [PRINTED_RANGE, Lt(0, q, HALF)],
)


every_k = claim(
    "painsky.thm6.edge.corrected",
    "Theorem 6 for every k",
    Le(R_GT(n, k), eq35(n, k)),
    EVERY_K,
    remark="At n = 2k+2 this is the limit of the printed formula. Where the printed coefficient"
    " is singular (k = 0, 2k = n, k = n), the exact one stays.",
)


@every_k.proof
def _(proof: Proof) -> None:
    pairs = proof.have(Le(0, rho_peak(n, k)), by=rho_bound.at({q1: 0, q2: 0}))
    singles = proof.have(Le(0, eta_peak(n, k)))
    proof.chain(
        R_GT(n, k),
        at_most(formulas.eq33(n, k), "(33)", by=eq33),
        at_most(
            eq35(n, k),
            "(34), and the central binomial coefficient",
            by=[coefficients, pairs, singles],
        ),
    )


as_printed = claim(
    "painsky.eq35",
    "The printed form of (35)",
    Eq(
        robbins_trinomial(n, k) * rho_envelope(n, k, q) / n**2
        + robbins_binomial(n, k) * eta_peak(n, k) / n**2,
        eq35_printed(n, k, q),
    ),
    [PRINTED_RANGE, Lt(0, q, HALF)],
    remark="So the bound of Theorem 6 is the printed display at the better root of (30), wherever"
    " that display is defined.",
)

thm6 = claim(
    "painsky.thm6",
    "Theorem 6",
    Le(R_GT(n, k), eq35(n, k)),
    PRINTED_RANGE,
    remark="The bound is (35) at the better root of (30) in [0, 1/2], and its limit at n = 2k+2.",
)


@thm6.proof
def _(proof: Proof) -> None:
    proof.cite(every_k)


thm6_edge = erratum(
    "painsky.thm6.edge",
    "The formula of Theorem 6 at n = 2k+2",
    Le(R_GT(n, k), Max(eq35_printed(n, k, low), eq35_printed(n, k, high), evaluate=False)),
    [k >= 1, 2 * k + 2 <= n],
    finding=Finding(
        Flaw.EDGE,
        "At n = 2k+2 the upper root of (30) is exactly 1/2, where (35) reads infinity times 0.",
        "Theorem 6 is true. Its formula needs a limit there.",
        place="p. 14",
        printed="for $0 < 2k < n$",
        should_read="add: as a limit at $n = 2k+2$",
    ),
    witness=Witness({n: 4, k: 1}, p=[1, 1]),
)
lower_root_only = claim(
    "painsky.thm6.edge.lower_root",
    "The singular root of Theorem 6 cannot be skipped",
    Lt(eq35_printed(4, 1, formulas.q1_minus(4, 1)), R_GT(4, 1)),
    Uniform(2),
    remark="For four tosses of a fair coin and k = 1, the risk exceeds (35) at the lower root.",
)

_diagonal_only = robbins_binomial(n, k) * eta_peak(n, k) / n**2
large_k = claim(
    "painsky.2k_gt_n",
    "The first term drops for 2k > n",
    Le(R_GT(n, k), _diagonal_only),
    [n >= 1, 2 * k > n, k <= n],
    remark="At k = n-1 the second printed term is 0/0, and its limit is used. At k = n both terms"
    " divide by zero, and the exact coefficient is used.",
)


@large_k.proof
def _(proof: Proof) -> None:
    proof.chain(
        R_GT(n, k),
        at_most(eq35(n, k), "Theorem 6", by=every_k),
        equals(_diagonal_only, "two symbols cannot both appear k times"),
    )


large_k_printed = claim(
    "painsky.2k_gt_n.printed",
    "The printed form of the last two terms of (35)",
    Eq(_diagonal_only, diagonal_as_binomials.replace(Bin, formulas.bin_envelope)),
    Le(1, k, n - 2),
)

_with_pairs = binomial(n, k) / 4**k + _diagonal_only
half_k = claim(
    "painsky.2k_eq_n",
    "The case 2k = n",
    Le(R_GT(n, k), _with_pairs),
    [k >= 1, Eq(n, 2 * k)],
    remark="The paper makes no claim here.",
)


@half_k.proof
def _(proof: Proof) -> None:
    proof.chain(R_GT(n, k), at_most(eq35(n, k), "Theorem 6", by=every_k), equals(_with_pairs))


half_k_pairs = claim(
    "painsky.2k_eq_n.pairs",
    "The first term cannot be dropped at 2k = n",
    Lt(_diagonal_only.subs({n: 4, k: 2}), R_GT(4, 2)),
    Uniform(2),
    remark="The paper does not drop it.",
)


def _looser() -> Iterator[tuple[str, bool]]:
    comparison = Lt(g(k) / n, eq35(n, k))
    for size in (10**4, 10**8, 10**12):
        for index in range(1, 101):
            yield f"n = {size}, k = {index}", is_true(comparison, {n: size, k: index})


looser = computation(
    "painsky.looser",
    "Theorem 6 is looser for fixed k",
    "For fixed k and large n, the bound (35) exceeds g(k)/n.",
    scope="1 <= k <= 100, at n = 10^4, 10^8 and 10^12",
    cases=_looser,
    rigorous=True,
    remark="The paper gives no threshold for n, so it is checked at stated sizes.",
)
