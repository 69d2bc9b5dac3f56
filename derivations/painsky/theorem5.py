"""Theorem 5 (section 4.1)"""

from sympy import Rational, exp, factorial

from gtproofs.derivations.lemmas.poisson import near_peak, peak_bound, peaks_fall
from gtproofs.derivations.lemmas.poisson_limit import binomial_above, two_sided
from gtproofs.derivations.lemmas.stirling import stirling_lower, stirling_upper
from gtproofs.derivations.painsky.theorem1 import REMAINDER, epsilon
from gtproofs.derivations.painsky.theorem4 import thm4
from gtproofs.derive import Le, Lt, Proof, Uniform, at_most, claim, equals, less_than
from gtproofs.occupancy import formulas
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import (
    Bin,
    L,
    Pois,
    eq23,
    eq23_linear,
    eq23_square,
    eq23_third,
    f_max,
    f_star,
    g,
    k,
    m,
    n,
    q,
    x,
)

_LARGE_N = [k >= 1, n >= 4 * k + 4]
_small = epsilon(n, k)


branch = claim(
    "painsky.branch",
    "The second case of Theorem 4 applies as n grows",
    Lt(f_max(n, k), f_star(n, k)),
    _LARGE_N,
    remark="The paper names no threshold; n >= 4k + 4 is enough.",
)


@branch.proof
def _(proof: Proof) -> None:
    mode, scale = k / (n - 1), n * (n - 1) / ((k + 1) * (n - k - 1))
    proof.chain(
        f_max(n, k),
        equals(scale * (1 - mode) * Bin(k, n - 1, mode)),
        at_most(scale * Pois(k, k), by=binomial_above.at({n: n - 1, q: mode})),
        at_most(scale * Pois(1, 1), by=peaks_fall.at({n: k, m: 1})),
        at_most(scale * Rational(2, 5), "e is more than 5/2"),
        less_than(f_star(n, k)),
    )


_first_poisson, _second_poisson = Pois(k + 1, k * n / (n - 1)), Pois(k + 2, (k + 1) * n / (n - 1))


eq24 = claim(
    "painsky.eq24",
    "Equation (24)",
    Le(R_GT(n, k), formulas.eq24(n, k) + 27 * _small),
    _LARGE_N,
    remark=f"For n large enough that the second case of Theorem 4 applies. {REMAINDER}",
)


@eq24.proof
def _(proof: Proof) -> None:
    first, second = k / (n - 1), (k + 1) / (n - 1)
    near, next_near = two_sided.at({k: k + 1, q: first}), two_sided.at({k: k + 2, q: second})
    binomial = Bin(k + 1, n, first)
    below = proof.have(Le(_first_poisson - binomial, 5 * first), "Prokhorov's bound", by=near)
    square = proof.chain(
        eq23_square * (_first_poisson**2 - binomial**2),
        at_most(2 * eq23_square * _first_poisson * (_first_poisson - binomial), "a tangent to x^2"),
        at_most(10 * eq23_square * first * _first_poisson, by=below),
        at_most(10 * eq23_square * first, by=peak_bound.at({k: k + 1, x: k * n / (n - 1)})),
        at_most(10 * _small),
    )
    linear = proof.chain(
        eq23_linear * (binomial - _first_poisson),
        at_most(2 * eq23_linear * first, "Prokhorov's bound", by=near),
        at_most(2 * _small),
    )
    third = proof.chain(
        eq23_third * (Bin(k + 2, n, second) - _second_poisson),
        at_most(2 * eq23_third * second, "Prokhorov's bound", by=next_near),
        at_most(3 * _small),
    )
    proof.chain(
        R_GT(n, k),
        at_most(formulas.thm4(n, k) + 12 * _small, by=thm4),
        equals(eq23(n, k) + 12 * _small, by=branch),
        at_most(formulas.eq24(n, k) + 27 * _small, "term by term", by=[square, linear, third]),
    )


eq24_limit = claim(
    "painsky.eq24.limit",
    "The leading term of (24)",
    Le(formulas.eq24(n, k), L(k) / n + 2 * _small),
    _LARGE_N,
    remark="L(k) is the limit of n times (24). The paper passes over this step.",
)


@eq24_limit.proof
def _(proof: Proof) -> None:
    peak, next_peak = Pois(k, k), Pois(k + 1, k + 1)
    mean, next_mean = k * n / (n - 1), (k + 1) * n / (n - 1)
    floor = proof.chain(
        k * peak / (k + 1),
        at_most((mean - (mean - k) ** 2) * peak / (k + 1), "the mean lies between k and k + 1"),
        at_most(mean * Pois(k, mean) / (k + 1), by=near_peak.at({x: mean})),
        equals(_first_poisson),
    )
    square = proof.chain(
        peak**2 / n,
        at_most(eq23_square * (k * peak / (k + 1)) ** 2, "n - 2k is less than n - 1"),
        at_most(eq23_square * _first_poisson**2, by=floor),
    )
    linear = proof.chain(
        eq23_linear * _first_poisson,
        equals((k + 1) * Pois(k, mean) / n),
        at_most((k + 1) * peak / n, by=peak_bound.at({x: mean})),
    )
    weight, small_peak = (k + 1) * n / (n - k - 1) ** 2, peak_bound.at({k: k + 1, x: next_mean})
    excess = proof.have(Le(weight, (k + 1) / n + 2 * _small))
    third = proof.chain(
        eq23_third * _second_poisson,
        equals(weight * Pois(k + 1, next_mean)),
        at_most(weight * next_peak, by=small_peak),
        at_most(((k + 1) / n + 2 * _small) * next_peak, by=excess),
        at_most((k + 1) * next_peak / n + 2 * _small, by=small_peak),
    )
    proof.have(
        Le(formulas.eq24(n, k), L(k) / n + 2 * _small), "term by term", by=[square, linear, third]
    )


eq26 = claim(
    "painsky.eq26",
    "Equation (26)",
    Le(L(k), g(k)),
    k >= 1,
    remark="g(k) is exactly what Stirling's bounds make of L(k).",
)


@eq26.proof
def _(proof: Proof) -> None:
    lower, upper = stirling_lower.statement[0].lhs, stirling_upper.statement[0].rhs
    # The two probabilities in L(k) are these over (k+1)! and (k+2)!, the factorials of (24).
    first, second = (k + 1) * k**k * exp(-k), (k + 2) * (k + 1) ** (k + 1) * exp(-k - 1)
    weights = {k + 1: (k + 1) * first, k + 2: (k + 1) * second}
    steps = [
        proof.have(
            Le(weight / factorial(size), weight / lower.subs(k, size)),
            by=stirling_lower.at({k: size}),
        )
        for size, weight in weights.items()
    ]
    square, least_square = (first / factorial(k + 1)) ** 2, (first / upper.subs(k, k + 1)) ** 2
    steps.append(proof.have(Le(least_square, square), by=stirling_upper.at({k: k + 1})))
    relaxed = sum(weight / lower.subs(k, size) for size, weight in weights.items()) - least_square
    proof.chain(
        L(k),
        equals(sum(weight / factorial(size) for size, weight in weights.items()) - square),
        at_most(relaxed, "term by term", by=steps),
        equals(g(k), "which is the printed form"),
    )


_remainder = 116 * (k + 1) ** 2 / n**2


thm5 = claim(
    "painsky.thm5",
    "Theorem 5",
    Le(R_GT(n, k), g(k) / n + _remainder),
    [k >= 1, n >= 1],
    remark="Equation (25). The o(1/n) is made explicit: it is O(1/n^2) for fixed k, and does not"
    " depend on p. With it the bound holds for every n, though it is small beside g(k)/n only when"
    " n is much larger than k^(3/2).",
)


@thm5.proof
def _(proof: Proof) -> None:
    proof.chain(
        R_GT(n, k),
        at_most(formulas.eq24(n, k) + 27 * _small, by=eq24),
        at_most(L(k) / n + 29 * _small, by=eq24_limit),
        at_most(g(k) / n + 29 * _small, by=eq26),
        at_most(g(k) / n + _remainder, "n - 2k - 1 is more than n/2"),
        where=n >= 4 * k + 4,
    )
    power = proof.have(Le((k / (k + 1)) ** (2 * k), 1))
    floor = proof.have(Le(-1, g(k)), "only its first term is negative", by=power)
    proof.chain(
        R_GT(n, k),
        at_most(1, "the estimate and the mass both lie between 0 and 1"),
        at_most(_remainder - 1 / n),
        at_most(g(k) / n + _remainder, by=floor),
        where=n < 4 * k + 4,
    )


thm5_no_o = claim(
    "painsky.thm5.no_o",
    "The o(1/n) of Theorem 5 cannot be dropped",
    Lt(g(100) / 10**4, R_GT(10**4, 100)),
    Uniform(100),
    remark="The paper does not drop it. Here n is 100 times k, and n times the risk is 8.051"
    " where g(k) is 8.037. So g(k)/n alone is no guarantee.",
)

_TABLE = (1198, 1455, 1665, 1849, 2015, 2169, 2312)

g_table = claim(
    "painsky.g_table",
    "The values of g(1), ..., g(7)",
    [
        Lt(Rational(digits, 1000), g(index), Rational(digits + 1, 1000))
        for index, digits in enumerate(_TABLE, 1)
    ],
    remark="The printed values are right as truncations. Rounded, g(5) is 2.016.",
)
