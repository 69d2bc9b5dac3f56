"""The bracket on the worst case: the bounds that `gtproofs bound` maximises"""

from sympy import Expr

from gtproofs.derivations.own.bracket import (
    as_square,
    by_jensen,
    mean,
    over_pairs,
    relaxed,
    separate,
    t,
)
from gtproofs.derivations.own.bracket_kernels import (
    GT_DOMAIN,
    ML_DOMAIN,
    gt_kernel,
    majorant_sign,
    ml_kernel,
)
from gtproofs.derivations.painsky.gt_risk import eq18_edge_corrected, gt_sums
from gtproofs.derivations.painsky.ml_risk import eq37, ml_sums
from gtproofs.derive import Le, Proof, SymbolSum, at_most, claim, equals, pu, pv, reals
from gtproofs.occupancy.bounds.formulas import c, c1, c2, gt_majorant, gt_minorant, ml_majorant, s
from gtproofs.occupancy.definitions import R_GT, R_ML
from gtproofs.occupancy.formulas import gt_diagonal, k, ml_diagonal, n, q1, q2

most = reals("U")
_AT_PAIR = {q1: pu, q2: pv}
_USE = (
    "By Proposition 3 the sum is at most the supremum over p_u of the summand divided by p_u."
    " For several k the summands are added first."
)


def _gt_major(p: Expr) -> Expr:
    return gt_majorant(n, k, c, s, p)


def _gt_minor(p: Expr) -> Expr:
    return gt_minorant(n, k, p)


def _ml_major(p: Expr) -> Expr:
    return ml_majorant(n, k, c1, c2, p)


_gt_single = SymbolSum(pu * gt_diagonal(n, k, pu))
_gt_bound = t**2 + SymbolSum(pu * (gt_diagonal(n, k, pu) + relaxed(_gt_major, _gt_minor, pu)))


gt = claim(
    "own.bracket.gt",
    "The upper end of the bracket for Good-Turing",
    Le(R_GT(n, k), _gt_bound),
    GT_DOMAIN,
    remark=_USE,
)


@gt.proof
def _(proof: Proof) -> None:
    pairs = over_pairs(_gt_major) - over_pairs(_gt_minor)
    separated = t**2 + SymbolSum(pu * relaxed(_gt_major, _gt_minor, pu))
    proof.chain(
        R_GT(n, k),
        equals(gt_sums, "(18)", by=eq18_edge_corrected),
        at_most(pairs + _gt_single, "pair by pair", by=gt_kernel.at(_AT_PAIR)),
        at_most(separated + _gt_single, by=separate(proof, _gt_major, _gt_minor)),
        equals(_gt_bound),
    )


_ml_single = SymbolSum(pu * ml_diagonal(n, k, pu))
_ml_bound = SymbolSum(pu * (ml_diagonal(n, k, pu) + (1 - pu) * _ml_major(pu) ** 2))


def _ml_pairs(proof: Proof) -> object:
    return proof.chain(
        R_ML(n, k),
        equals(ml_sums, "(37)", by=eq37),
        at_most(over_pairs(_ml_major) + _ml_single, "pair by pair", by=ml_kernel.at(_AT_PAIR)),
    )


ml = claim(
    "own.bracket.ml",
    "The upper end of the bracket for maximum likelihood",
    Le(R_ML(n, k), _ml_bound),
    ML_DOMAIN,
    remark=_USE,
)


@ml.proof
def _(proof: Proof) -> None:
    separated = SymbolSum(pu * (1 - pu) * _ml_major(pu) ** 2)
    proof.chain(
        R_ML(n, k),
        at_most(separated + _ml_single, by=[_ml_pairs(proof), by_jensen(proof, _ml_major)]),
        equals(_ml_bound),
    )


_chord_bound = SymbolSum(
    pu * (ml_diagonal(n, k, pu) + most * _ml_major(pu) - pu * _ml_major(pu) ** 2)
)


ml_chord = claim(
    "own.bracket.ml_chord",
    "The upper end for maximum likelihood on few symbols",
    Le(R_ML(n, k), _chord_bound),
    [*ML_DOMAIN, Le(mean(_ml_major), most)],
    remark="Both U and the sum on the right are bounded by own.bracket.few_symbols.",
)


@ml_chord.proof
def _(proof: Proof) -> None:
    total, rest = mean(_ml_major), _ml_single - SymbolSum(pu**2 * _ml_major(pu) ** 2)
    signed = proof.have(Le(0, total), by=majorant_sign.at({q1: pu}))
    proof.chain(
        R_ML(n, k),
        at_most(total**2 + rest, by=[_ml_pairs(proof), as_square(proof, _ml_major)]),
        at_most(most * total + rest, "a parabola lies below its chord", by=signed),
        equals(_chord_bound),
    )
