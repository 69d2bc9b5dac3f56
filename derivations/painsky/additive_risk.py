"""Section 7: the additive risk (47), (48) and Proposition 10 (Appendices F and G)"""

from functools import partial

from sympy import Expr, Function, Lambda, Piecewise, Sum

from gtproofs.derivations.lemmas.elementary import a, mean_power, x, y
from gtproofs.derivations.painsky.diagonal_maximum import (
    MIDDLE,
    PAIR,
    by_midpoint,
    on_diagonal,
    on_triangle,
)
from gtproofs.derivations.painsky.gt_risk import closed_form, eq18
from gtproofs.derivations.painsky.ml_diagonal_maximum import eq83
from gtproofs.derivations.painsky.ml_risk import eq37, ml_sums
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    Lt,
    PairSum,
    Proof,
    SymbolSum,
    Witness,
    at_most,
    claim,
    define,
    equals,
    erratum,
    integers,
    note,
    pu,
    pv,
    reals,
)
from gtproofs.occupancy.definitions import R_GT, R_ML
from gtproofs.occupancy.formulas import (
    gt_diagonal,
    k,
    ml_pair_kernel,
    n,
    q1,
    q2,
    trinomial,
)

first, last = integers("k_1 k_2")
s = reals("s")
chi = Function("chi")
INDICES = [n >= 1, first >= 0, last <= n]
BY_GT, ANY_K = [k >= 0, 2 * k + 2 <= n], Le(0, k, n)
SETS = (
    "The sign of an arbitrary function chi picks the sets: Good-Turing where it is positive and"
    " 2k + 2 <= n, maximum likelihood where it is negative, for k between k_1 and k_2."
)


def over_sets(by_gt: Expr, by_ml: Expr) -> Expr:
    """One term for each k of K^GT, and another for each k of K^ML."""
    chosen = Piecewise((by_gt, (chi(k) > 0) & (2 * k + 2 <= n)), (by_ml, chi(k) < 0), (0, True))
    return Sum(chosen, (k, first, last))


additive_risk = over_sets(R_GT(n, k), R_ML(n, k))
_only_k1 = Witness({n: 4, first: 1, last: 1, chi: Lambda(k, 1)}, p=[1, 1])
_square = (n * s - 2 * k) ** 2


def _bracket(factor: Expr) -> Expr:
    return 2 * k * (2 * k + 1) - n - factor * s + n**2 * s**2


def _gt_pairs(bracket: Expr, u: Expr, v: Expr) -> Expr:
    powers = u**k * v**k * (1 - u - v) ** (n - 2 * k - 2)
    return trinomial(n, k) / n**2 * powers * bracket.subs(s, u + v)


def _pair_sums(factor: Expr) -> tuple[Expr, Expr]:
    return (
        PairSum(pu * pv * _gt_pairs(_bracket(factor), pu, pv)),
        PairSum(pu * pv * ml_pair_kernel(n, k, pu, pv)),
    )


def _gt_sums(factor: Expr) -> Expr:
    return _pair_sums(factor)[0] + SymbolSum(pu * gt_diagonal(n, k, pu))


eq47 = erratum(
    "painsky.eq47",
    "Equation (47)",
    Eq(additive_risk, over_sets(_gt_sums(4 * k), ml_sums)),
    INDICES,
    finding=Finding(
        Flaw.MISPRINT,
        "The bracket has 4k where (18) has 4nk. The slip is repeated in (48), (80) and (81).",
        "With 4nk all four hold, and the bounds (52) and (54) drawn from them are unaffected.",
        place="p. 18",
        printed="$4k(p(u)+p(v))$",
        should_read="$4nk(p(u)+p(v))$",
    ),
    witness=_only_k1,
    remark=SETS,
)


eq47_corrected = claim(
    "painsky.eq47.corrected",
    "Equation (47), corrected",
    Eq(additive_risk, over_sets(_gt_sums(4 * n * k), ml_sums)),
    INDICES,
    remark=SETS,
)


@eq47_corrected.proof
def _(proof: Proof) -> None:
    by_gt = proof.chain(
        R_GT(n, k), equals(closed_form, "(18)", by=eq18), equals(_gt_sums(4 * n * k)), where=BY_GT
    )
    proof.have(eq47_corrected.statement, "term by term, with (37)", by=[by_gt, eq37])


eq47_range = erratum(
    "painsky.eq47.range",
    "The range of k in (47)",
    Eq(R_GT(n, k), closed_form),
    [n >= 1, Le(0, k, 2 * n)],
    finding=Finding(
        Flaw.MISPRINT,
        'The text reads "not greater than 2n" for "less than n/2". From 2k = n - 1 on, the'
        " Good-Turing term has a negative power of 1 - p(u) - p(v), and no value on two symbols.",
        "The Good-Turing terms hold as written for 2k + 2 <= n.",
        place="p. 18",
        printed="$k$ not greater than $2n$",
        should_read=r"$2k+2 \le n$ for Good-Turing, $2k \le n$ for ML",
    ),
    witness=Witness({n: 4, k: 2}, p=[1, 1]),
)
eq47_range_corrected = claim(
    "painsky.eq47.range.corrected",
    "The range of k in (47), corrected",
    Eq(R_GT(n, k), closed_form),
    BY_GT,
)


@eq47_range_corrected.proof
def _(proof: Proof) -> None:
    proof.cite(eq18)


_completed = [k >= 0, 2 * k < n, Le(0, s, 1)]
eq81 = erratum(
    "painsky.eq81",
    "Equation (81)",
    Eq(_bracket(4 * k), _square + 2 * k - n),
    _completed,
    finding=Finding(
        Flaw.MISPRINT,
        "It repeats the 4k of (47), so the two sides differ by 4k(n-1)s, where s = p(u) + p(v).",
        "With 4nk the square is completed as printed.",
        place="p. 31",
        same_as="painsky.eq47",
    ),
    witness=Witness({n: 3, k: 1, s: 1}),
)
eq81_corrected = claim(
    "painsky.eq81.corrected",
    "Equation (81), corrected",
    [Eq(_bracket(4 * n * k), _square + 2 * k - n), Lt(_square + 2 * k - n, _square)],
    _completed,
)

gt_omega = define(
    "gt_omega", [n, k, q1, q2], _gt_pairs(_square, q1, q2), r"\omega^{GT}_{#2}(#3, #4)"
)
_omega = define(
    "omega",
    [n, first, last, q1, q2],
    over_sets(gt_omega(n, k, q1, q2), ml_pair_kernel(n, k, q1, q2)),
    r"\omega(#4, #5)",
)
omega = partial(_omega, n, first, last)
pair_sums = over_sets(*_pair_sums(4 * n * k))

eq48 = erratum(
    "painsky.eq48",
    "Equations (48) and (80)",
    Le(over_sets(*_pair_sums(4 * k)), on_triangle(omega)),
    INDICES,
    finding=Finding(
        Flaw.MISPRINT,
        "The left side repeats the 4k of (47), and can then exceed the right.",
        "With 4nk the inequality and its proof in Appendix F are right.",
        place="pp. 18, 31",
        same_as="painsky.eq47",
    ),
    witness=_only_k1,
    remark=SETS,
)


eq48_corrected = claim(
    "painsky.eq48.corrected",
    "Equations (48) and (80), corrected",
    Le(pair_sums, on_triangle(omega)),
    INDICES,
    remark=SETS,
)


@eq48_corrected.proof
def _(proof: Proof) -> None:
    exact, dropped = _gt_pairs(_bracket(4 * n * k), pu, pv), gt_omega(n, k, pu, pv)
    pair = [pu > 0, pv > 0, pu + pv <= 1]
    each = proof.have(Le(exact, dropped), "(81)", where=[BY_GT, pair])
    inside = over_sets(exact, ml_pair_kernel(n, k, pu, pv))
    corner = proof.have(Le(0, omega(0, 0)), "so Proposition 2 applies")
    proof.chain(
        pair_sums,
        equals(PairSum(pu * pv * inside), "exchange the sums"),
        at_most(PairSum(pu * pv * omega(pu, pv)), by=each),
        at_most(on_triangle(omega), "as in Proposition 2", by=corner),
    )


eq80 = note(
    "painsky.eq80",
    "Equation (80)",
    "It is (48) with the steps of its proof. See painsky.eq48, which refutes the printed form, and"
    " painsky.eq48.corrected.",
)


eq82_83 = claim(
    "painsky.eq82-83",
    "Equations (82) and (83), summed",
    Le(omega(q1, q2), omega(MIDDLE, MIDDLE)),
    [INDICES, PAIR],
)


@eq82_83.proof
def _(proof: Proof) -> None:
    rest = trinomial(n, k) / n**2 * (1 - q1 - q2) ** (n - 2 * k - 2) * _square.subs(s, q1 + q2)
    by_gt = proof.chain(
        gt_omega(n, k, q1, q2),
        at_most(rest * MIDDLE ** (2 * k), "(82)", by=mean_power.at({x: q1, y: q2, a: k})),
        equals(gt_omega(n, k, MIDDLE, MIDDLE)),
        where=BY_GT,
    )
    by_ml = proof.have(
        Le(ml_pair_kernel(n, k, q1, q2), ml_pair_kernel(n, k, MIDDLE, MIDDLE)),
        "(83)",
        by=eq83,
        where=ANY_K,
    )
    proof.have(eq82_83.statement, "term by term", by=[by_gt, by_ml])


prop10 = claim(
    "painsky.prop10",
    "Proposition 10",
    Eq(on_triangle(omega), on_diagonal(omega)),
    INDICES,
    remark=f"{SETS} With Good-Turing at n = 2k+1 both sides would be infinite.",
)


@prop10.proof
def _(proof: Proof) -> None:
    by_midpoint(proof, omega, eq82_83)
