"""Section 7: the simultaneous and marginal bounds (51) to (55), and Appendix H"""

from sympy import Expr, Sum, binomial

from gtproofs.derivations.painsky import theorem6, theorem8
from gtproofs.derivations.painsky.additive_risk import (
    ANY_K,
    BY_GT,
    INDICES,
    SETS,
    additive_risk,
    eq47_corrected,
    eq48_corrected,
    first,
    gt_omega,
    last,
    omega,
    over_sets,
    pair_sums,
    prop10,
)
from gtproofs.derivations.painsky.binomial_bounds import INNER_K, coefficients
from gtproofs.derivations.painsky.diagonal_maximum import on_diagonal, on_triangle
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    Sup,
    SymbolSum,
    Witness,
    at_most,
    by_rule,
    claim,
    equals,
    erratum,
    integers,
    pu,
    split_sum,
)
from gtproofs.occupancy import formulas
from gtproofs.occupancy.definitions import R_GT, R_ML
from gtproofs.occupancy.formulas import (
    HALF,
    Bin,
    eq35,
    eq39,
    gt_diagonal,
    gt_diagonal_summand,
    gt_pair_summand,
    k,
    ml_diagonal,
    ml_diagonal_summand,
    ml_pair_kernel,
    ml_pair_summand,
    n,
    q,
    rho_envelope,
)

_interior = [k >= 1, 2 * k < n, Lt(0, q, HALF)]
_as_binomial = binomial(2 * k, k) / 4**k * Bin(2 * k, n, 2 * q)

eq51_rewritten = claim(
    "painsky.eq51.binomial",
    "The equality in (51)",
    [
        Eq(gt_omega(n, k, q, q), ((q - k / n) / (q - HALF)) ** 2 * _as_binomial),
        Eq(ml_pair_kernel(n, k, q, q), (1 - k / n / q) ** 2 * _as_binomial),
    ],
    _interior,
)

as_printed = claim(
    "painsky.eq52.terms",
    "The printed pair terms of (52) and (54)",
    [
        Eq(gt_pair_summand(n, k, q), formulas.gt_pair_summand_printed(n, k, q)),
        Eq(ml_pair_summand(n, k, q), formulas.ml_pair_summand_printed(n, k, q)),
    ],
    _interior,
    remark="The bounds below write exp(-n KL) as a product of powers, which is also defined at the"
    " ends of the range of q.",
)
diagonals_as_printed = claim(
    "painsky.eq54.terms",
    "The printed diagonal terms of (52) and (54)",
    [
        Eq(gt_diagonal_summand(n, k, q), formulas.gt_diagonal_summand_printed(n, k, q)),
        Eq(ml_diagonal_summand(n, k, q), formulas.ml_diagonal_summand_printed(n, k, q)),
    ],
    [INNER_K, Lt(0, q, 1)],
)

_REPAIRED = f"{SETS} Terms that are singular in print are repaired as in painsky.eq54."

_pair_terms = over_sets(gt_pair_summand(n, k, q), ml_pair_summand(n, k, q))
_pair_bound = Sup(_pair_terms, q, 0, HALF)


eq51 = claim(
    "painsky.eq51",
    "The inequality in (51)",
    Le(on_diagonal(omega), _pair_bound),
    INDICES,
    remark=_REPAIRED,
)


@eq51.proof
def _(proof: Proof) -> None:
    half = Le(0, q, HALF)
    by_gt = proof.chain(
        gt_omega(n, k, q, q),
        equals(formulas.trinomial(n, k) * rho_envelope(n, k, q) / n**2),
        at_most(gt_pair_summand(n, k, q), "(34)", by=coefficients),
        where=[BY_GT, half],
    )
    by_ml = proof.have(
        Le(ml_pair_kernel(n, k, q, q), ml_pair_summand(n, k, q)),
        "(34)",
        by=coefficients,
        where=[ANY_K, half],
    )
    each = proof.have(Le(omega(q, q), _pair_terms), "term by term", by=[by_gt, by_ml], where=half)
    proof.have(eq51.statement, by=each)


_diagonal_sums = over_sets(
    SymbolSum(pu * gt_diagonal(n, k, pu)), SymbolSum(pu * ml_diagonal(n, k, pu))
)
_diagonal_terms = over_sets(gt_diagonal_summand(n, k, q), ml_diagonal_summand(n, k, q))
_diagonal_bound = Sup(_diagonal_terms, q, 0, 1)


appendix_h = claim(
    "painsky.appH",
    "Appendix H",
    Le(_diagonal_sums, _diagonal_bound),
    INDICES,
    remark=f"{_REPAIRED} The main text cites Proposition 2 here, for Proposition 3.",
)


@appendix_h.proof
def _(proof: Proof) -> None:
    place = [ANY_K, pu > 0, pu <= 1]
    each = [
        proof.have(Le(exact(n, k, pu), bound(n, k, pu)), "(34)", by=coefficients, where=place)
        for exact, bound in ((gt_diagonal, gt_diagonal_summand), (ml_diagonal, ml_diagonal_summand))
    ]
    inside = over_sets(gt_diagonal(n, k, pu), ml_diagonal(n, k, pu))
    proof.chain(
        _diagonal_sums,
        equals(SymbolSum(pu * inside), "exchange the sums"),
        at_most(SymbolSum(pu * _diagonal_terms.xreplace({q: pu})), "term by term", by=each),
        at_most(_diagonal_bound, "as in Proposition 3"),
    )


eq54 = erratum(
    "painsky.eq54",
    "The terms of (54)",
    Le(ml_pair_kernel(n, k, q, q), formulas.ml_pair_summand_printed(n, k, q)),
    [n >= 1, k >= 0, 2 * k <= n, Lt(0, q, HALF)],
    finding=Finding(
        Flaw.EDGE,
        "(54) is stated for every K, but its terms divide by zero at k = 0, 2k = n and k = n. That"
        " includes K = {0, ..., n} of Figure 3.",
        "With the exact coefficient in those terms it holds for every K. Leaving them out would"
        " make it false.",
        place="p. 20",
        printed=r"for every $\mathcal{K} \subseteq \{0, \dots, n\}$",
        should_read="add: with the exact coefficient at $k = 0$, $2k = n$ and $k = n$",
    ),
    witness=Witness({n: 4, k: 0, q: HALF / 2}),
    remark="One term of (54), beside the exact term that it is to bound.",
)


_simultaneous = Le(additive_risk, _pair_bound + _diagonal_bound)
eq54_corrected = claim(
    "painsky.eq54.corrected", "Equation (54), corrected", _simultaneous, INDICES, remark=SETS
)


@eq54_corrected.proof
def _(proof: Proof) -> None:
    pairs = proof.chain(
        pair_sums,
        at_most(on_triangle(omega), "(48)", by=eq48_corrected),
        equals(on_diagonal(omega), "Proposition 10", by=prop10),
        at_most(_pair_bound, "(51)", by=eq51),
    )
    proof.chain(
        additive_risk,
        equals(eq47_corrected.statement[0].rhs, "(47)", by=eq47_corrected),
        equals(pair_sums + _diagonal_sums),
        at_most(_pair_bound + _diagonal_bound, "with Appendix H", by=[pairs, appendix_h]),
    )


eq52 = claim(
    "painsky.eq52",
    "Equation (52)",
    _simultaneous,
    [n >= 1, first >= 1, 2 * last < n],
    remark=f"{SETS} The paper allows k = 0, where its terms have no value: see painsky.eq54.",
)


@eq52.proof
def _(proof: Proof) -> None:
    proof.cite(eq54_corrected)


_finite_term = Le(0, gt_pair_summand(n, k, q))
kstar_range = erratum(
    "painsky.kstar.range",
    "The range of k*",
    _finite_term,
    [k >= 0, 2 * k < n, Le(0, q, HALF)],
    finding=Finding(
        Flaw.EDGE,
        "The text has both k* < n/2 and k* in {0, ..., n/2}. Even the first allows n = 2k* + 1,"
        " where the Good-Turing term of (54) has a pole at q = 1/2.",
        "Require 2k* + 2 <= n. The best threshold is far smaller.",
        place="p. 21",
        pedantic=True,
    ),
    witness=Witness({n: 3, k: 1, q: HALF}),
    remark="The term is never negative, so this says only that it has a value at every q.",
)
kstar_range_corrected = claim(
    "painsky.kstar.range.corrected",
    "The range of k*, corrected",
    _finite_term,
    [BY_GT, Le(0, q, HALF)],
)

threshold = integers("k^*")


def _split(by_gt: Expr, by_ml: Expr, ml_start: Expr) -> Expr:
    return Sum(by_gt, (k, 0, threshold)) + Sum(by_ml, (k, ml_start, n))


_split_risk = _split(R_GT(n, k), R_ML(n, k), threshold + 1)
_thresholds = [n >= 1, Le(0, threshold, n)]
_MARGINAL = "Each worst-case risk in (55) is replaced by its bound from Theorem 6 or 8."

eq55_corrected = claim(
    "painsky.eq55.corrected",
    "Equation (55), with k* counted once",
    Le(_split_risk, _split(eq35(n, k), eq39(n, k), threshold + 1)),
    _thresholds,
    remark=_MARGINAL,
)


@eq55_corrected.proof
def _(proof: Proof) -> None:
    proof.have(
        eq55_corrected.statement,
        "Theorems 6 and 8, term by term",
        by=[theorem6.every_k, theorem8.every_k],
    )


eq55 = claim(
    "painsky.eq55",
    "Equation (55)",
    Le(_split_risk, _split(eq35(n, k), eq39(n, k), threshold)),
    _thresholds,
    remark=_MARGINAL,
    finding=Finding(
        Flaw.MISPRINT,
        "k* is counted in both sums. The second should start at k* + 1.",
        "It is an upper bound either way, and the comparison in Figure 3 stands.",
        place="p. 21",
        printed=r"$\sum_{k=k_n^*}^n$",
        should_read=r"$\sum_{k=k_n^*+1}^n$",
    ),
)


@eq55.proof
def _(proof: Proof) -> None:
    twice = Sum(R_ML(n, k), (k, threshold, n))
    extra = proof.have(Le(0, Sum(R_ML(n, k), (k, threshold, threshold))), "a risk is not negative")
    proof.chain(
        _split_risk,
        at_most(
            _split(R_GT(n, k), R_ML(n, k), threshold),
            by=[extra, by_rule(split_sum, twice, threshold)],
        ),
        at_most(eq55.statement[0].rhs, "Theorems 6 and 8", by=[theorem6.every_k, theorem8.every_k]),
    )
