"""Section 5: from sums to maxima, and Proposition 12 (Appendix E)"""

from functools import partial

from sympy import Expr, binomial

from gtproofs.derivations.lemmas.elementary import a, mean_power, x, y
from gtproofs.derivations.painsky.diagonal_maximum import (
    MIDDLE,
    PAIR,
    by_midpoint,
    on_diagonal,
    on_triangle,
)
from gtproofs.derivations.painsky.gt_risk import EVERY_K
from gtproofs.derivations.painsky.ml_risk import eq37, ml_sums
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    PairSum,
    Proof,
    Step,
    Sup,
    SymbolSum,
    at_most,
    claim,
    equals,
    pu,
    pv,
)
from gtproofs.occupancy.definitions import R_ML
from gtproofs.occupancy.formulas import k, n, psi, q, q1, q2, trinomial, varphi

pair_sum, diagonal_sum = PairSum(pu * pv * psi(n, k, pu, pv)), SymbolSum(pu * varphi(n, k, pu))
_psi = partial(psi, n, k)
_psi_top = on_triangle(_psi)
_varphi_top = Sup(varphi(n, k, q), q, 0, 1)


def _weighted(pairs: Expr, singles: Expr) -> Expr:
    return trinomial(n, k) * pairs + binomial(n, k) * singles


def bound_each_sum(proof: Proof, pairs: Step, singles: Step) -> None:
    """Bound the risk, given steps that bound `pair_sum` and `diagonal_sum`."""
    proof.chain(
        R_ML(n, k),
        equals(ml_sums, "(37)", by=eq37),
        equals(_weighted(pair_sum, diagonal_sum)),
        at_most(_weighted(pairs.relation.rhs, singles.relation.rhs), by=[pairs, singles]),
    )


maxima = claim(
    "painsky.eq37.max",
    "The display after (37)",
    Le(R_ML(n, k), _weighted(_psi_top, _varphi_top)),
    EVERY_K,
    remark="Here max psi >= 0, as the corrected Proposition 2 requires. At k = 0 the factors of q"
    " in psi and Phi are cancelled first, and for 2k > n psi is 0.",
)


@maxima.proof
def _(proof: Proof) -> None:
    corner = proof.have(Le(0, psi(n, k, 0, 0)), "so Proposition 2 applies")
    pairs = proof.have(Le(pair_sum, _psi_top), "as in Proposition 2", by=corner)
    singles = proof.have(Le(diagonal_sum, _varphi_top), "as in Proposition 3")
    bound_each_sum(proof, pairs, singles)


_offsets, _offset_squared = (q1 - k / n) * (q2 - k / n), (MIDDLE - k / n) ** 2
at_middle = psi(n, k, MIDDLE, MIDDLE)

eq79 = claim(
    "painsky.eq79",
    "Equation (79)",
    [Eq(_offset_squared - _offsets, ((q1 - q2) / 2) ** 2), Le(0, ((q1 - q2) / 2) ** 2)],
    n >= 1,
)


eq83 = claim(
    "painsky.prop12.midpoint",
    "Moving to the midpoint does not lower psi",
    Le(psi(n, k, q1, q2), at_middle),
    [EVERY_K, PAIR],
    remark="This is what the proof of Proposition 12 shows, and what (83) uses.",
)


@eq83.proof
def _(proof: Proof) -> None:
    usual = [k >= 1, 2 * k <= n]
    powers, rest = q1 ** (k - 1) * q2 ** (k - 1), (1 - q1 - q2) ** (n - 2 * k)
    closer = proof.have(Le(_offsets, _offset_squared), "(79)", by=eq79)
    proof.chain(
        psi(n, k, q1, q2),
        equals(_offsets * powers * rest),
        at_most(_offset_squared * powers * rest, by=closer),
        at_most(
            _offset_squared * MIDDLE ** (2 * k - 2) * rest,
            "arithmetic and geometric means",
            by=mean_power.at({x: q1, y: q2, a: k - 1}),
        ),
        equals(at_middle),
        where=usual,
    )
    proof.have(Eq(psi(n, k, q1, q2), at_middle), "at k = 0 only the sum matters", where=k <= 0)
    proof.have(Eq(psi(n, k, q1, q2), at_middle), "both sides are 0", where=2 * k > n)


prop12 = claim(
    "painsky.prop12",
    "Proposition 12",
    Eq(_psi_top, on_diagonal(_psi)),
    [n >= 1, k >= 0, 2 * k <= n],
    finding=Finding(
        Flaw.MISPRINT,
        "(76) maximises a function of q2 over q1, and the proof cites (38) for the definition of"
        " psi. At q1 = k/n, psi < 0 should read psi <= 0, and (77) takes the logarithm of 0.",
        "The proposition. (79) and the inequality of the means prove it with no cases or"
        " logarithms.",
        place="pp. 29, 30",
        pedantic=True,
    ),
)


@prop12.proof
def _(proof: Proof) -> None:
    by_midpoint(proof, _psi, eq83)
