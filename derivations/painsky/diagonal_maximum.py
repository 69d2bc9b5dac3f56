"""Section 4.3: the bound (29), and Proposition 11 (Appendix C)"""

from collections.abc import Callable
from functools import partial

from sympy import Expr, Max, Piecewise, binomial

from gtproofs.derivations.lemmas.elementary import a, mean_power, x, y
from gtproofs.derivations.painsky.gt_risk import EVERY_K, eq18_edge_corrected, gt_sums
from gtproofs.derive import (
    Claim,
    Eq,
    Finding,
    Flaw,
    Le,
    PairSum,
    Proof,
    Step,
    Sup,
    SymbolSum,
    Witness,
    at_most,
    below_sup,
    by_rule,
    claim,
    define,
    equals,
    erratum,
    pu,
    pv,
    reals,
)
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import HALF, eta, k, n, q, q1, q2, rho, trinomial

Kernel = Callable[[Expr, Expr], Expr]
s, w = reals("s w")
PAIR = [q1 >= 0, q2 >= 0, q1 + q2 <= 1]
MIDDLE = (q1 + q2) / 2


def weighted(pairs: Expr, singles: Expr) -> Expr:
    return trinomial(n, k) * pairs / n**2 + binomial(n, k) * singles / n**2


pair_sum, diagonal_sum = PairSum(pu * pv * rho(n, k, pu, pv)), SymbolSum(pu * eta(n, k, pu))


eq28 = claim(
    "painsky.eq28",
    "Equation (28)",
    Eq(R_GT(n, k), weighted(pair_sum, diagonal_sum)),
    EVERY_K,
    remark="For n < 2k+2, rho is taken with its factor 1 - q1 - q2 cancelled.",
)


@eq28.proof
def _(proof: Proof) -> None:
    proof.chain(
        R_GT(n, k),
        equals(gt_sums, "(18)", by=eq18_edge_corrected),
        equals(weighted(pair_sum, diagonal_sum)),
    )


def on_triangle(function: Kernel) -> Expr:
    return Sup(Sup(function(q1, q2), q2, 0, 1 - q1), q1, 0, 1)


def on_diagonal(function: Kernel) -> Expr:
    return Sup(function(q, q), q, 0, HALF)


def both_maxima(proof: Proof, function: Kernel, *below_diagonal: Step) -> None:
    """The two maxima agree, given steps that bound each value by the maximum on the diagonal."""
    triangle, diagonal = on_triangle(function), on_diagonal(function)
    proof.have(Le(triangle, diagonal), by=below_diagonal)
    row = Sup(function(q, q2), q2, 0, 1 - q)
    back = proof.chain(
        function(q, q),
        at_most(row, by=by_rule(below_sup, row, q)),
        at_most(triangle, by=by_rule(below_sup, triangle, q)),
        where=Le(0, q, HALF),
    )
    proof.have(Le(diagonal, triangle), "the diagonal is part of the triangle", by=back)


def by_midpoint(proof: Proof, function: Kernel, midpoint: Claim) -> None:
    """The two maxima agree, given that moving to the midpoint does not lower the function."""
    diagonal = on_diagonal(function)
    pointwise = proof.chain(
        function(q1, q2),
        at_most(function(MIDDLE, MIDDLE), "move to the midpoint", by=midpoint),
        at_most(diagonal, by=by_rule(below_sup, diagonal, MIDDLE)),
        where=PAIR,
    )
    both_maxima(proof, function, pointwise)


_rho = partial(rho, n, k)
_rho_top = on_triangle(_rho)
_eta_top = Sup(eta(n, k, q), q, 0, 1)

eq29 = erratum(
    "painsky.eq29",
    "Equation (29)",
    Le(R_GT(n, k), weighted(_rho_top, _eta_top)),
    [k >= 0, 2 * k < n],
    finding=Finding(
        Flaw.EDGE,
        "At n = 1, k = 0 rho is negative everywhere, so Proposition 2 does not apply.",
        "With max(0, max rho) it holds for every n and k. For k >= 1 that is the printed bound.",
        place="p. 13",
        pedantic=True,
    ),
    witness=Witness({n: 1, k: 0}, p=[1]),
)

_rho_cap = Max(0, _rho_top, evaluate=False)


eq29_corrected = claim(
    "painsky.eq29.corrected",
    "Equation (29), corrected",
    Le(R_GT(n, k), weighted(_rho_cap, _eta_top)),
    EVERY_K,
)


@eq29_corrected.proof
def _(proof: Proof) -> None:
    pairs = proof.have(Le(pair_sum, _rho_cap), "as in Proposition 2")
    singles = proof.have(Le(diagonal_sum, _eta_top), "as in Proposition 3")
    proof.chain(
        R_GT(n, k),
        equals(weighted(pair_sum, diagonal_sum), "(28)", by=eq28),
        at_most(weighted(_rho_cap, _eta_top), by=[pairs, singles]),
    )


# What is left of rho without q1^k q2^k depends only on the sum.
_bracket = (n * s - 2 * k) ** 2 + 2 * k - n
rho_factor = define(
    "rho_factor",
    [n, k, s],
    Piecewise(
        ((1 - s) ** (n - 2 * k - 2) * _bracket, 2 * k + 2 <= n), (n * (2 * k - 1 - n * s), True)
    ),
    r"\sigma(#3)",
)
_at_middle = rho(n, k, MIDDLE, MIDDLE)


eq72 = claim(
    "painsky.eq72",
    "Equation (72)",
    Le(rho(n, k, q1, q2), Max(0, _at_middle, evaluate=False)),
    [k >= 0, 2 * k < n, PAIR],
    remark="The paper states it where the bracket of rho is not negative. Elsewhere rho <= 0.",
)


@eq72.proof
def _(proof: Proof) -> None:
    factor, mean = rho_factor(n, k, q1 + q2), MIDDLE ** (2 * k)
    means = mean_power.at({x: q1, y: q2, a: k})
    nonnegative = proof.have(Le(q1**k * q2**k * w, mean * w), by=means, where=w >= 0)
    negative = proof.have(Le(q1**k * q2**k * w, 0), where=w < 0)
    either_sign = proof.have(
        Le(q1**k * q2**k * w, Max(0, y, evaluate=False)),
        "arithmetic and geometric means, for a factor w of either sign",
        by=[nonnegative, negative],
        where=Eq(y, mean * w),
    )
    merged = proof.have(Eq(_at_middle, mean * factor))
    proof.chain(
        rho(n, k, q1, q2),
        equals(q1**k * q2**k * factor),
        at_most(
            Max(0, _at_middle, evaluate=False),
            by=[merged, either_sign.at({w: factor, y: _at_middle})],
        ),
    )


_diagonal_top = on_diagonal(_rho)


prop11 = claim(
    "painsky.prop11",
    "Proposition 11",
    Eq(_rho_top, _diagonal_top),
    [k >= 0, 2 * k < n],
    finding=Finding(
        Flaw.GAP,
        "The proof starts from rho(0, 0) = 0, but at k = 0 that value is -n.",
        "The proposition stands: at k = 0, rho depends on q1 + q2 alone.",
        place="p. 28",
        pedantic=True,
    ),
)


@prop11.proof
def _(proof: Proof) -> None:
    middle = proof.have(
        Le(_at_middle, _diagonal_top), by=by_rule(below_sup, _diagonal_top, MIDDLE), where=PAIR
    )
    origin = by_rule(below_sup, _diagonal_top, 0)
    positive = proof.have(Le(0, _diagonal_top), "rho(0, 0) = 0", by=origin, where=k >= 1)
    pointwise = Le(rho(n, k, q1, q2), _diagonal_top)
    usual = proof.have(pointwise, "(72)", by=[eq72, middle, positive], where=[k >= 1, PAIR])
    at_zero = proof.chain(
        rho(n, k, q1, q2),
        equals(_at_middle, "at k = 0 only the sum matters"),
        at_most(_diagonal_top, by=middle),
        where=[k <= 0, PAIR],
    )
    both_maxima(proof, _rho, usual, at_zero)
