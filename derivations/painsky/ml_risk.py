"""Section 5: the risk of maximum likelihood"""

from sympy import Expr, binomial

from gtproofs.derivations.painsky.gt_risk import EVERY_K
from gtproofs.derive import (
    Eq,
    Mass,
    Mean,
    PairSum,
    Phi,
    Proof,
    SymbolSum,
    claim,
    equals,
    pu,
    pv,
)
from gtproofs.occupancy.definitions import R_ML
from gtproofs.occupancy.formulas import k, ml_diagonal, ml_pair_kernel, n, trinomial

ml_sums = PairSum(pu * pv * ml_pair_kernel(n, k, pu, pv)) + SymbolSum(pu * ml_diagonal(n, k, pu))


eq37 = claim(
    "painsky.eq37",
    "Equation (37)",
    Eq(R_ML(n, k), ml_sums),
    EVERY_K,
    remark="For every k. The printed display and (53) are its two cases.",
)


@eq37.proof
def _(proof: Proof) -> None:
    for error, reason, case in (
        (k * Phi(n, k) / n - Mass(n, k), "the definition", k >= 1),
        (Mass(n, k), "at k = 0 the estimate is 0", k <= 0),
    ):
        proof.chain(
            R_ML(n, k),
            equals(Mean(error**2), reason),
            equals(ml_sums, "expand the square, and use the multinomial law"),
            where=case,
        )


_pairs = trinomial(n, k) * PairSum(
    (pu - k / n) * (pv - k / n) * pu**k * pv**k * (1 - pu - pv) ** (n - 2 * k)
)
_singles = binomial(n, k) * SymbolSum((pu - k / n) ** 2 * pu**k * (1 - pu) ** (n - k))


def _as_printed(proof: Proof, printed: Expr) -> None:
    proof.chain(R_ML(n, k), equals(ml_sums, "(37)", by=eq37), equals(printed))


eq37_printed = claim(
    "painsky.eq37.printed",
    "Equation (37) as it is displayed",
    Eq(R_ML(n, k), _pairs + _singles),
    [k >= 1, 2 * k <= n],
)


@eq37_printed.proof
def _(proof: Proof) -> None:
    _as_printed(proof, _pairs + _singles)


eq53 = claim("painsky.eq53", "Equation (53)", Eq(R_ML(n, k), _singles), [n >= 1, 2 * k > n, k <= n])


@eq53.proof
def _(proof: Proof) -> None:
    _as_printed(proof, _singles)
