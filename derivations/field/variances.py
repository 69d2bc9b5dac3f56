"""Variances"""

from math import prod

from sympy import Expr, Sum, binomial

from gtproofs.derivations.field._shared import A_PAIR, A_SYMBOL, M0, i, j, n, s, x, y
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


pairs_drawn = claim(
    "field.pairs.binomial",
    "The second factorial moment of a binomial sum",
    Eq(
        Sum(j * (j - 1) * binomial(n, j) * x**j * y ** (n - j), (j, 1, n)) * (x + y) ** 2,
        n * (n - 1) * x**2 * (x + y) ** n,
    ),
    [n >= 0, x > 0, y >= 0],
)

equal_pairs = define("C", [n], Sum(i * (i - 1) / 2 * Phi(n, i), (i, 1, n)), "C_{#1}")

pairs = claim(
    "field.pairs",
    "The number of equal pairs (Diakonikolas and others, 2019)",
    Eq(
        Variance(equal_pairs(n)),
        binomial(n, 2) * (s(2) - s(2) ** 2) + 6 * binomial(n, 3) * (s(3) - s(2) ** 2),
    ),
    n >= 2,
)


@pairs.proof
def _(proof: Proof) -> None:
    own, others = i * (i - 1) / 2, (n - i) * (n - i - 1) / 2
    two, three, four = (prod(n - k for k in range(count)) for count in (2, 3, 4))
    chance = binomial(n, i) * pu**i * (1 - pu) ** (n - i)
    apart = Sum(own * others * chance, (i, 1, n))
    rows = Sum(own * others * chance * pv**2 / (1 - pu) ** 2, (i, 1, n))
    squares = Sum(own**2 * chance, (i, 1, n))
    fourth = four * pu**4 / 4 + three * pu**3 + two * pu**2 / 2
    mixed = proof.have(
        Eq(apart, four * pu**2 * (1 - pu) ** 2 / 4), "binomial moments", where=A_SYMBOL
    )
    moments = [
        proof.have(Eq(rows, four * pu**2 * pv**2 / 4), by=mixed, where=A_PAIR),
        proof.have(Eq(squares, fourth), "binomial moments", where=A_SYMBOL),
    ]
    mean = proof.have(
        Eq(Mean(equal_pairs(n)), two * s(2) / 2), by=pairs_drawn.at({x: pu, y: 1 - pu})
    )
    with_v = pairs_drawn.at({n: n - i, x: pv, y: 1 - pu - pv})
    square = proof.have(
        Eq(Mean(equal_pairs(n) ** 2), PairSum(rows) + SymbolSum(squares)),
        "the trinomial law",
        by=with_v,
    )
    proof.chain(
        Variance(equal_pairs(n)),
        equals(Mean(equal_pairs(n) ** 2) - Mean(equal_pairs(n)) ** 2),
        equals(PairSum(rows) + SymbolSum(squares) - two**2 * s(2) ** 2 / 4, by=[mean, square]),
        equals(pairs.statement[0].rhs, "term by term", by=[square, *moments]),
    )
