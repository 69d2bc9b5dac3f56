"""Variances"""


from sympy import Expr, Sum, binomial

from gtproofs.derivations.field._shared import A_PAIR, M0, i, j, n, x, y
from gtproofs.derivations.lemmas.binomials import a, b, binomial_theorem
from gtproofs.derive import (
    Eq,
    Le,
    Mean,
    PairSum,
    Phi,
    Proof,
    SymbolSum,
    Variance,
    at_most,
    claim,
    define,
    equals,
    pu,
    pv,
)

_q = (1 - pu) ** n

var_mass = claim(
    "field.var_mass",
    "The missing mass (Ben-Hamou, Boucheron and Ohannessian, 2017)",
    Le(Variance(M0), SymbolSum(pu**2 * _q * (1 - _q))),
    n >= 1,
)


@var_mass.proof
def _(proof: Proof) -> None:
    square = PairSum(pu * pv * (1 - pu - pv) ** n) + SymbolSum(pu**2 * _q)
    proof.chain(
        Variance(M0),
        equals(square - SymbolSum(pu * _q) ** 2, "the trinomial law"),
        at_most(var_mass.statement[0].rhs, "no two symbols are positively correlated"),
    )


def _drawn(rest: Expr) -> Expr:
    return Sum(binomial(n, j) * pu**j * rest ** (n - j), (j, 1, n))


some_drawn = claim(
    "field.var_distinct.binomial",
    "The binomial theorem, less its first term",
    Eq(Sum(binomial(n, j) * x**j * y ** (n - j), (j, 1, n)), (x + y) ** n - y**n),
    n >= 0,
)


@some_drawn.proof
def _(proof: Proof) -> None:
    proof.have(some_drawn.statement[0], by=binomial_theorem.at({a: x, b: y}))


K = define("K", [n], Sum(Phi(n, i), (i, 1, n)), "K_{#1}")

var_distinct = claim(
    "field.var_distinct",
    "The number of symbols seen (Ben-Hamou, Boucheron and Ohannessian, 2017)",
    Le(Variance(K(n)), Mean(Phi(n, 1))),
    n >= 1,
)


@var_distinct.proof
def _(proof: Proof) -> None:
    seen = SymbolSum(1 - _q)
    with_u = [some_drawn.at({x: pu, y: rest}) for rest in (1 - pu, 1 - pu - pv)]
    with_v = some_drawn.at({n: n - i, x: pv, y: 1 - pu - pv})
    row = binomial(n, i) * pu**i * ((1 - pu) ** (n - i) - (1 - pu - pv) ** (n - i))
    chance = 1 - _q - (1 - pv) ** n + (1 - pu - pv) ** n
    rows = proof.chain(
        Sum(row, (i, 1, n)),
        equals(_drawn(1 - pu) - _drawn(1 - pu - pv)),
        equals(chance, by=with_u),
        where=A_PAIR,
    )
    both = PairSum(chance)
    mean = proof.have(Eq(Mean(K(n)), seen), "the binomial law", by=with_u[0])
    square = proof.have(
        Eq(Mean(K(n) ** 2), Mean(K(n)) + PairSum(Sum(row, (i, 1, n)))),
        "the trinomial law",
        by=with_v,
    )
    pairs = proof.have(Eq(PairSum(Sum(row, (i, 1, n))), both), by=[square, rows])
    proof.chain(
        Variance(K(n)),
        equals(Mean(K(n) ** 2) - Mean(K(n)) ** 2),
        equals(seen + both - seen**2, by=[mean, square, pairs]),
        at_most(SymbolSum(_q * (1 - _q)), "no two symbols are positively correlated", by=pairs),
        at_most(Mean(Phi(n, 1)), "Bernoulli's inequality"),
    )
