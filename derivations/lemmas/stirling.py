"""Stirling's and Robbins' bounds, from Stirling's limit"""

from sympy import E, Rational, binomial, exp, factorial, pi, sqrt

from gtproofs.derive import Le, Lt, Proof, at_most, claim, equals, integers

k = integers("k")
_shape = k ** (k + Rational(1, 2)) * exp(-k)
_stirling = sqrt(2 * pi) * _shape

robbins_lower = claim(
    "lemma.robbins_lower",
    "Robbins' lower bound",
    Lt(_stirling * exp(1 / (12 * k + 1)), factorial(k)),
    k >= 1,
)
robbins_upper = claim(
    "lemma.robbins_upper",
    "Robbins' upper bound",
    Lt(factorial(k), _stirling * exp(1 / (12 * k))),
    k >= 1,
)


stirling_lower = claim(
    "lemma.stirling_lower", "Stirling's lower bound", Le(_stirling, factorial(k)), k >= 1
)


@stirling_lower.proof
def _(proof: Proof) -> None:
    proof.chain(
        _stirling,
        at_most(_stirling * exp(1 / (12 * k + 1))),
        at_most(factorial(k), "Robbins' bound", by=robbins_lower),
    )


stirling_upper = claim(
    "lemma.stirling_upper",
    "Stirling's upper bound",
    Le(factorial(k), E * _shape),
    k >= 1,
    remark="At k = 1 the two sides are equal.",
)


@stirling_upper.proof
def _(proof: Proof) -> None:
    small = proof.have(Le(exp(1 / (12 * k)), exp(Rational(1, 24))), where=k >= 2)
    proof.chain(
        factorial(k),
        at_most(_stirling * exp(1 / (12 * k)), "Robbins' bound", by=robbins_upper),
        at_most(_stirling * exp(Rational(1, 24)), by=small),
        at_most(E * _shape, "compare the constants"),
        where=k >= 2,
    )


central_upper = claim(
    "lemma.central_upper",
    "The central binomial coefficient from above",
    Le(binomial(2 * k, k), E / (sqrt(2) * pi) * 4**k / sqrt(k)),
    k >= 1,
)


@central_upper.proof
def _(proof: Proof) -> None:
    above = (E * _shape).subs(k, 2 * k)
    proof.chain(
        binomial(2 * k, k),
        equals(factorial(2 * k) / factorial(k) ** 2),
        at_most(above / factorial(k) ** 2, "Stirling above", by=stirling_upper.at({k: 2 * k})),
        at_most(above / _stirling**2, "Stirling below", by=stirling_lower),
        equals(E / (sqrt(2) * pi) * 4**k / sqrt(k)),
    )


central_lower = claim(
    "lemma.central_lower",
    "The central binomial coefficient from below",
    Le(2 * sqrt(pi) / E**2 * 4**k / sqrt(k), binomial(2 * k, k)),
    k >= 1,
)


@central_lower.proof
def _(proof: Proof) -> None:
    below = _stirling.subs(k, 2 * k)
    proof.chain(
        2 * sqrt(pi) / E**2 * 4**k / sqrt(k),
        equals(below / (E * _shape) ** 2),
        at_most(below / factorial(k) ** 2, "Stirling above", by=stirling_upper),
        at_most(
            factorial(2 * k) / factorial(k) ** 2, "Stirling below", by=stirling_lower.at({k: 2 * k})
        ),
        equals(binomial(2 * k, k)),
    )
