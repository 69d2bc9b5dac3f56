"""The risk of estimating the missing mass"""

from sympy import Abs, exp

from gtproofs.derivations.field._shared import M0, G, m, n, x, y
from gtproofs.derive import (
    Eq,
    Le,
    Lt,
    Mean,
    PairSum,
    Phi,
    Proof,
    SymbolSum,
    Uniform,
    at_most,
    claim,
    equals,
    less_than,
    pu,
    pv,
)

_risk = Mean((Phi(n + 1, 1) / (n + 1) - M0) ** 2)

robbins = claim(
    "field.robbins", "With one more draw (Robbins, 1968)", Lt(_risk, 1 / (n + 1)), n >= 1
)


@robbins.proof
def _(proof: Proof) -> None:
    singles = SymbolSum(pu * (1 - pu) ** n * (1 + (n - 1) * pu))
    proof.chain(
        _risk,
        equals((singles - PairSum(pu * pv * (1 - pu - pv) ** n)) / (n + 1), "the trinomial law"),
        at_most(singles / (n + 1)),
        less_than(1 / (n + 1), "term by term"),
    )


unseen_limit = claim(
    "field.limit.unseen",
    "The chance to miss a symbol, against its Poisson limit",
    [Le(0, exp(-n * x) - (1 - x) ** n), Le((1 + n * x) * (exp(-n * x) - (1 - x) ** n), x)],
    [n >= 1, Le(0, x, 1)],
)


@unseen_limit.proof
def _(proof: Proof) -> None:
    below = proof.chain(
        (1 - n * x**2) * exp(-n * x),
        at_most((1 - x**2) ** n * exp(-n * x), "Bernoulli's inequality"),
        equals((1 - x) ** n * ((1 + x) * exp(-x)) ** n),
        at_most((1 - x) ** n),
    )
    peak = proof.have(Le(y * (1 + y) * exp(-y), 1), where=y >= 0)
    proof.have(unseen_limit.statement[0])
    proof.chain(
        (1 + n * x) * (exp(-n * x) - (1 - x) ** n),
        at_most(x * n * x * (1 + n * x) * exp(-n * x), by=below),
        at_most(x, by=peak.at({y: n * x})),
    )


limit = claim(
    "field.limit",
    "Good-Turing on a uniform distribution (Rajaraman, Thangaraj and Suresh, 2017)",
    Le(Abs(n * Mean((G - M0) ** 2) - (1 + n / m) * exp(-n / m) + exp(-2 * n / m)), 8 / m),
    [n >= 2, m >= 2, Uniform(m)],
    remark="So where n/m tends to x > 0, n times the risk tends to (1 + x) exp(-x) - exp(-2x),"
    " which is the quoted result. The bound on the error is ours.",
)


@limit.proof
def _(proof: Proof) -> None:
    p, rest = 1 / m, (1 - 2 / m) ** (n - 2)
    small = [p * (1 - p) ** (n - 1), (3 * p - 4 * p**2) * rest, 4 * n * p**2 * (1 - p) * rest]
    main = (1 + n * p) * (1 - p) ** n - (1 - 2 * p) ** n
    exact = proof.have(
        Eq(n * Mean((G - M0) ** 2), main + small[0] - small[1] + small[2]), "the trinomial law"
    )
    bounds = [
        proof.have(r)
        for term, most in zip(small, (p, 3 * p, 5 * p), strict=True)
        for r in Le(0, term, most)
    ]
    ends = [unseen_limit.at({x: p}), unseen_limit.at({x: 2 * p})]
    error = main - (1 + n * p) * exp(-n * p) + exp(-2 * n * p)
    bounds += [proof.have(r, by=ends) for r in Le(-p, error, 2 * p)]
    proof.have(limit.statement[0], by=[exact, *bounds])
