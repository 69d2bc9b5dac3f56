"""Moments of the counts (Appendix A)"""

from sympy import binomial, factorial

from gtproofs.derive import (
    Eq,
    Le,
    Mass,
    Mean,
    PairSum,
    Phi,
    Proof,
    SymbolSum,
    at_most,
    claim,
    define,
    equals,
    integers,
    pu,
    pv,
)
from gtproofs.occupancy.formulas import k, n, q1, q2, trinomial

i, j = integers("i j")

P = define(
    "P",
    [n, k, q1, q2],
    q1 ** (k + 1) * q2 ** (k + 1) * (1 - q1 - q2) ** (n - 2 * k - 2),
    r"P(#3, #4)",
)
f = define("f", [n, k], Mean(Phi(n, k)), r"f_{#1, #2}(p)")
FIXED_K = [k >= 0, n >= 2 * k + 2]

_pair_powers = PairSum(pu**i * pv**j * (1 - pu - pv) ** n)
_pair_bound = factorial(i - 1) * factorial(j - 1) * factorial(n) / factorial(n + i + j - 2)


eq58 = claim(
    "painsky.eq58",
    "Equation (58)",
    Le(_pair_powers, _pair_bound),
    [i >= 1, j >= 1, n >= 0],
    remark="Cited as Lemma 1 of Rajaraman et al. (2017).",
)


@eq58.proof
def _(proof: Proof) -> None:
    draws = n + i + j - 2
    product = Mean(Mass(draws, i - 1) * Mass(draws, j - 1))
    proof.chain(
        _pair_powers,
        at_most(_pair_bound * product, "the multinomial law in n + i + j - 2 draws"),
        at_most(_pair_bound, "each mass is at most 1"),
    )


_counted = binomial(n, k) * SymbolSum(pu**k * (1 - pu) ** (n - k))


eq63 = claim(
    "painsky.eq63",
    "Equation (63)",
    Eq(Mean(Phi(n, k)), _counted),
    Le(1, k, n),
    remark="The appendix uses it for k >= 1 only; Phi_0 may be infinite.",
)


@eq63.proof
def _(proof: Proof) -> None:
    proof.have(Eq(f(n, k), _counted), "each count is binomial")


leading_pairs = trinomial(n, k) * PairSum(P(n, k, pu, pv)) / n
square_weight = (k + 1) ** 2 / (n * (n - 2 * k) * (n - 2 * k - 1))
_factorial_moment = square_weight * Mean(Phi(n, k + 1) ** 2 - Phi(n, k + 1))


eq64 = claim("painsky.eq64", "Equation (64)", Eq(leading_pairs, _factorial_moment), FIXED_K)


@eq64.proof
def _(proof: Proof) -> None:
    joint = PairSum(trinomial(n, k + 1) * P(n, k, pu, pv))
    proof.chain(
        leading_pairs,
        equals(square_weight * joint, "the ratio of the two trinomial coefficients"),
        equals(_factorial_moment, "the joint law of two counts, less its diagonal"),
    )


_powers = SymbolSum(pu**i * (1 - pu) ** n)
_bound = factorial(i - 1) * factorial(n) / factorial(n - 1 + i)


eq66 = claim(
    "painsky.eq66",
    "Equation (66)",
    Le(_powers, _bound),
    [i >= 1, n >= 0],
    remark="Cited as Lemma 2 of Rajaraman et al. (2017).",
)


@eq66.proof
def _(proof: Proof) -> None:
    proof.chain(
        _powers,
        equals(_bound * Mean(Mass(n + i - 1, i - 1)), "the binomial law in n + i - 1 draws"),
        at_most(_bound, "a mass is at most 1"),
    )


eq65 = claim("painsky.eq65", "Equation (65)", Le(Mean(Phi(n, k + 1)), n / (k + 1)), [k >= 0, k < n])


@eq65.proof
def _(proof: Proof) -> None:
    rest = n - k - 1
    proof.chain(
        Mean(Phi(n, k + 1)),
        equals(
            binomial(n, k + 1) * SymbolSum(pu ** (k + 1) * (1 - pu) ** rest), by=eq63.at({k: k + 1})
        ),
        at_most(
            binomial(n, k + 1) * factorial(k) * factorial(rest) / factorial(n - 1),
            by=eq66.at({i: k + 1, n: rest}),
        ),
        equals(n / (k + 1)),
    )


singles = (
    ((k + 1) / n) ** 2 * binomial(n, k + 1) * SymbolSum(pu ** (k + 1) * (1 - pu) ** (n - k - 1))
)
_linear_term = ((k + 1) / n) ** 2 * Mean(Phi(n, k + 1))


eq68 = claim("painsky.eq68", "Equation (68)", Eq(singles, _linear_term), [k >= 0, k < n])


@eq68.proof
def _(proof: Proof) -> None:
    proof.have(Eq(singles, _linear_term), by=eq63.at({k: k + 1}))
