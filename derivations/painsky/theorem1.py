"""Theorem 1 (Appendix A)"""

from typing import Any

from sympy import Expr, Mul, binomial

from gtproofs.derivations.painsky.gt_risk import eq18
from gtproofs.derivations.painsky.moments import (
    FIXED_K,
    P,
    eq58,
    eq63,
    eq64,
    eq65,
    eq66,
    eq68,
    i,
    j,
    leading_pairs,
    singles,
    square_weight,
)
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    Mean,
    PairSum,
    Phi,
    Proof,
    SymbolSum,
    Witness,
    at_most,
    claim,
    define,
    equals,
    erratum,
    pu,
    pv,
)
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import k, n, rho_printed, trinomial

# Every o(1/n) of sections 4.1 and 4.2 becomes a multiple of this.
_gaps = (n - 2 * k) * (n - 2 * k - 1)
epsilon = define("epsilon", [n, k], (k + 1) ** 2 / _gaps, r"\varepsilon_{#1, #2}")
REMAINDER = (
    "The o(1/n) is made explicit as a multiple of epsilon = (k+1)^2/((n-2k)(n-2k-1)), which is"
    " O(1/n^2) for fixed k and does not depend on p."
)
_small = epsilon(n, k)


def _pairs(factor: Expr) -> Expr:
    return trinomial(n, k) * PairSum(P(n, k, pu, pv) * factor)


_linear = 2 * k * (2 * k + 1) - 4 * n * k * (pu + pv)
_first_sum = _pairs(_linear - n + n**2 * (pu + pv) ** 2) / n**2

eq56 = claim(
    "painsky.eq56",
    "Equation (56)",
    Eq(trinomial(n, k) * PairSum(pu * pv * rho_printed(n, k, pu, pv)) / n**2, _first_sum),
    FIXED_K,
    remark="The first sum of (18), restated.",
)

_squares = _pairs((pu + pv) ** 2)

eq57 = erratum(
    "painsky.eq57",
    "Equation (57)",
    Eq(_squares, _pairs(pu**2 + Mul(2, pv, pv, evaluate=False) + pv**2)),
    FIXED_K,
    finding=Finding(
        Flaw.MISPRINT,
        "The middle term of the square is printed as 2p(v)p(v); it should be 2p(u)p(v).",
        "Equation (59), which is drawn from it, and everything after.",
        place="p. 25",
        printed="$2p(v)p(v)$",
        should_read="$2p(u)p(v)$",
    ),
    witness=Witness({n: 2, k: 0}, p=[1, 2]),
)

eq57_corrected = claim(
    "painsky.eq57.corrected",
    "Equation (57), corrected",
    Eq(_squares, _pairs(pu**2 + 2 * pu * pv + pv**2)),
    FIXED_K,
)


def _by_eq58(proof: Proof, of_u: int, of_v: int, bound: Expr) -> tuple[Expr, Any]:
    """The sum with the factor p_u^of_u p_v^of_v, and the step that bounds it."""
    total = _pairs(pu**of_u * pv**of_v)
    instance = eq58.at({i: k + 1 + of_u, j: k + 1 + of_v, n: n - 2 * k - 2})
    return total, proof.have(Le(total, bound / _gaps), by=instance)


eq59 = claim(
    "painsky.eq59", "Equation (59)", Le(0, _squares, 6 * _small), FIXED_K, remark=REMAINDER
)


@eq59.proof
def _(proof: Proof) -> None:
    uu, first = _by_eq58(proof, 2, 0, (k + 1) * (k + 2))
    uv, mixed = _by_eq58(proof, 1, 1, (k + 1) ** 2)
    proof.have(Le(0, _squares), "no term is negative")
    proof.chain(
        _squares,
        equals(2 * uu + 2 * uv, "expand the square, and exchange u and v in one term"),
        at_most(2 * (k + 1) * (2 * k + 3) / _gaps, by=[first, mixed]),
        at_most(6 * _small),
    )


_dropped = _pairs(_linear) / n**2


eq60 = claim(
    "painsky.eq60",
    "Equation (60)",
    Le(-8 * _small, _dropped, 4 * _small),
    FIXED_K,
    remark=REMAINDER,
)


@eq60.proof
def _(proof: Proof) -> None:
    plain, first = _by_eq58(proof, 0, 0, n * (n - 1))
    weighted, second = _by_eq58(proof, 1, 0, n * (k + 1))
    gain, loss = 2 * k * (2 * k + 1) / n**2, 8 * k / n
    proof.chain(
        -8 * _small,
        at_most(-loss * n * (k + 1) / _gaps),
        at_most(-loss * weighted, by=second),
        at_most(_dropped, "exchange u and v in one term, and drop the positive part"),
    )
    proof.chain(
        _dropped,
        at_most(gain * plain, "drop the negative part"),
        at_most(gain * n * (n - 1) / _gaps, by=first),
        at_most(4 * _small),
    )


def _between(proof: Proof, low: int, high: int, exact: Any, *cited: Any) -> None:
    """Bound the left side of the equation `exact` by bounding its right side."""
    left, right = exact.relation.args
    proof.chain(low * _small, at_most(right, by=cited), equals(left, by=exact))
    proof.chain(left, equals(right, by=exact), at_most(high * _small, by=cited))


eq61 = claim(
    "painsky.eq61",
    "Equation (61)",
    Le(-8 * _small, _first_sum + leading_pairs, 10 * _small),
    FIXED_K,
    remark=REMAINDER,
)


@eq61.proof
def _(proof: Proof) -> None:
    split = proof.have(Eq(_first_sum + leading_pairs, _squares + _dropped), "split the bracket")
    _between(proof, -8, 10, split, eq59, eq60)


_doubles = binomial(n, k) * SymbolSum(pu ** (k + 2) * (1 - pu) ** (n - k))
_beyond_eq62 = R_GT(n, k) - (singles + _doubles - leading_pairs)


eq62 = claim(
    "painsky.eq62",
    "Equation (62)",
    Le(-8 * _small, _beyond_eq62, 10 * _small),
    FIXED_K,
    remark=REMAINDER,
)


@eq62.proof
def _(proof: Proof) -> None:
    exact = proof.have(Eq(_beyond_eq62, _first_sum + leading_pairs), by=eq18)
    _between(proof, -8, 10, exact, eq61)


_square_term = square_weight * Mean(Phi(n, k + 1) ** 2)


eq67 = claim(
    "painsky.eq67",
    "Equation (67)",
    Le(0, _square_term - leading_pairs, _small),
    FIXED_K,
    remark=REMAINDER,
)


@eq67.proof
def _(proof: Proof) -> None:
    count = Mean(Phi(n, k + 1))
    exact = proof.chain(
        _square_term - leading_pairs,
        equals(_square_term - square_weight * Mean(Phi(n, k + 1) ** 2 - Phi(n, k + 1)), by=eq64),
        equals(square_weight * count, "the mean is linear"),
    )
    signed = proof.have(Le(0, count), "a count is not negative")
    _between(proof, 0, 1, exact, signed, eq65)


third_weight = (k + 1) * (k + 2) / ((n - k) * (n - k - 1))
_third_term = third_weight * Mean(Phi(n, k + 2))


eq69 = claim(
    "painsky.eq69",
    "Equation (69)",
    Le(-4 * _small, _doubles - _third_term, 0),
    FIXED_K,
    remark=REMAINDER,
)


@eq69.proof
def _(proof: Proof) -> None:
    def moment(order: Expr) -> Expr:
        return binomial(n, k) * SymbolSum(pu**order * (1 - pu) ** (n - k - 2))

    main = proof.have(Eq(moment(k + 2), _third_term), by=eq63.at({k: k + 2}))
    rest = proof.have(Le(moment(k + 3), third_weight), by=eq66.at({i: k + 3, n: n - k - 2}))
    proof.chain(
        -4 * _small,
        at_most(-2 * third_weight),
        at_most(-2 * moment(k + 3), by=rest),
        at_most(_doubles - moment(k + 2), "(1 - p)^2 is at least 1 - 2p"),
        equals(_doubles - _third_term, by=main),
    )
    proof.chain(
        _doubles - _third_term,
        equals(_doubles - moment(k + 2), by=main),
        at_most(0, "(1 - p)^2 is at most 1"),
    )


eq19 = define(
    "eq19",
    [n, k],
    -_square_term + ((k + 1) / n) ** 2 * Mean(Phi(n, k + 1)) + _third_term,
    r"B_{(19)}(#1, #2; p)",
)


thm1 = claim(
    "painsky.thm1",
    "Theorem 1",
    Le(-12 * _small, R_GT(n, k) - eq19(n, k), 12 * _small),
    FIXED_K,
    remark=f"Equations (19) and (70), whose first coefficient needs n >= 2k + 2. {REMAINDER}",
)


@thm1.proof
def _(proof: Proof) -> None:
    errors = _beyond_eq62 + (_square_term - leading_pairs) + (_doubles - _third_term)
    exact = proof.have(Eq(R_GT(n, k) - eq19(n, k), errors), by=eq68)
    _between(proof, -12, 12, exact, eq62, eq67, eq69)
