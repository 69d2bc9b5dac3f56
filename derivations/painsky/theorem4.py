"""Theorem 4 (section 4.1)"""

from collections.abc import Iterator

from flint import fmpq
from sympy import binomial, diff, log, solve

from gtproofs.derivations.lemmas.elementary import a, b, beta_peak, x
from gtproofs.derivations.painsky.moments import FIXED_K, eq63, f, square_weight
from gtproofs.derivations.painsky.theorem1 import REMAINDER, epsilon, eq19, third_weight, thm1
from gtproofs.derive import (
    Le,
    Lt,
    Mean,
    Phi,
    Proof,
    SymbolSum,
    Uniform,
    at_most,
    claim,
    computation,
    define,
    equals,
    pu,
)
from gtproofs.occupancy import formulas
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import Bin, eq22, eq23, f1, f_max, f_star, k, n, q

quadratic = define(
    "quadratic", [n, k, x], -square_weight * x**2 + ((k + 1) / n) ** 2 * x, r"Q_{#1, #2}(#3)"
)


_three_terms = quadratic(n, k, f(n, k + 1)) + third_weight * f(n, k + 2)
remainder = 12 * epsilon(n, k)


eq20 = claim(
    "painsky.eq20",
    "Equation (20)",
    Le(R_GT(n, k), _three_terms + remainder),
    FIXED_K,
    remark=f"Q is the quadratic made by the first two terms. {REMAINDER}",
)


@eq20.proof
def _(proof: Proof) -> None:
    count = Phi(n, k + 1)
    tangent = proof.have(Le(2 * x * Mean(count) - x**2, Mean(count**2)), "a square is not negative")
    variance = proof.have(
        Le(Mean(count) ** 2, Mean(count**2)),
        "take x to be the mean",
        by=tangent.at({x: Mean(count)}),
    )
    proof.chain(
        R_GT(n, k),
        at_most(eq19(n, k) + remainder, by=thm1),
        at_most(_three_terms + remainder, "a variance is not negative", by=variance),
    )


eq20_no_o = claim(
    "painsky.eq20.no_o",
    "The o(1/n) of (20) cannot be dropped",
    Lt(_three_terms.subs({n: 4, k: 1}), R_GT(4, 1)),
    Uniform(2),
    remark="The paper does not drop it. For four tosses of a fair coin and k = 1, the risk is 1/2"
    " and the three terms come to 13/32.",
)


eq21 = claim("painsky.eq21", "Equation (21)", Le(f(n, k + 1), f_max(n, k)), [k >= 1, k < n])


@eq21.proof
def _(proof: Proof) -> None:
    shape = q**k * (1 - q) ** (n - k - 1)
    (mode,) = solve(diff(k * log(q) + (n - k - 1) * log(1 - q), q), q)
    peak = beta_peak.at({x: pu, a: k, b: n - k - 1})
    choices = binomial(n, k + 1)
    proof.chain(
        f(n, k + 1),
        equals(choices * SymbolSum(pu * shape.subs(q, pu)), by=eq63.at({k: k + 1})),
        at_most(
            choices * shape.subs(q, mode), "Proposition 3, at the zero of the derivative", by=peak
        ),
        equals(f_max(n, k)),
    )


fstar = claim(
    "painsky.fstar",
    "The vertex of the quadratic in (20)",
    Le(quadratic(n, k, x), quadratic(n, k, f_star(n, k))),
    FIXED_K,
)


@fstar.proof
def _(proof: Proof) -> None:
    (vertex,) = solve(diff(quadratic.formula, x), x)
    proof.chain(
        quadratic(n, k, x),
        at_most(quadratic(n, k, vertex), "a concave quadratic peaks where its derivative is 0"),
        equals(quadratic(n, k, f_star(n, k))),
    )


rising = claim(
    "painsky.fstar.boundary",
    "The quadratic in (20) rises up to its vertex",
    Le(quadratic(n, k, x), quadratic(n, k, f1)),
    [*FIXED_K, Le(x, f1, f_star(n, k))],
)


thm4 = claim(
    "painsky.thm4",
    "Theorem 4",
    Le(R_GT(n, k), formulas.thm4(n, k) + remainder),
    [k >= 1, n >= 2 * k + 2],
    remark="Equations (22) and (23). In passing from (20) the paper replaces (n-k)(n-k-1) by"
    " (n-k-1)^2 and (n-2k)(n-2k-1) by (n-2k)^2; both changes enlarge the bound."
    f" {REMAINDER}",
)


@thm4.proof
def _(proof: Proof) -> None:
    mean, top, vertex = f(n, k + 1), f_max(n, k), f_star(n, k)
    last = formulas.eq23_third * Bin(k + 2, n, (k + 1) / (n - 1))
    third = proof.chain(
        third_weight * f(n, k + 2),
        at_most(third_weight * f_max(n, k + 1), by=eq21.at({k: k + 1})),
        at_most(last, "n - k is more than n - k - 1"),
    )
    start = proof.have(Le(R_GT(n, k), quadratic(n, k, mean) + last + remainder), by=[eq20, third])
    proof.chain(
        R_GT(n, k),
        at_most(quadratic(n, k, vertex) + last + remainder, by=[start, fstar.at({x: mean})]),
        equals(eq22(n, k) + remainder),
        equals(formulas.thm4(n, k) + remainder, "the first case"),
        where=Le(vertex, top),
    )
    boundary = rising.at({x: mean, f1: top})
    reached = proof.have(
        Le(quadratic(n, k, mean), quadratic(n, k, top)), by=[eq21, boundary], where=Lt(top, vertex)
    )
    proof.chain(
        R_GT(n, k),
        at_most(quadratic(n, k, top) + last + remainder, by=[start, reached]),
        at_most(eq23(n, k) + remainder, "n - 2k is more than n - 2k - 1"),
        equals(formulas.thm4(n, k) + remainder, "the second case"),
        where=Lt(top, vertex),
    )


def _without_remainder() -> Iterator[tuple[str, bool]]:
    from gtproofs.occupancy.bounds.published import published_value  # loads numpy
    from gtproofs.occupancy.bounds.worst_case import worst_case_upper

    small = [(size, count) for size in range(3, 11) for count in range(1, size - 1)]
    large = [
        (size, count) for size in (100, 10**4, 10**6) for count in (1, 2, 7, 30, size // 2 - 1)
    ]
    for size, count in small + large:
        worst = worst_case_upper("gt", size, count)
        printed = published_value("painsky.thm4", size, count)
        yield f"n = {size}, k = {count}", fmpq(worst.numerator, worst.denominator) < printed


thm4_no_o = computation(
    "painsky.thm4.no_o",
    "Theorem 4 without its o(1/n)",
    "For every distribution, the risk is at most the bound of Theorem 4 with the o(1/n) deleted.",
    scope="all 1 <= k <= n - 2 for n <= 10; k = 1, 2, 7, 30 and n/2 - 1 for n = 100, 10^4, 10^6",
    cases=_without_remainder,
    rigorous=True,
    remark="The paper does not claim this, and its argument cannot give it, as (20) needs its"
    " o(1/n). We know no proof for all n and k. Each case compares the bound with this project's"
    " upper bound on the worst-case risk.",
)
