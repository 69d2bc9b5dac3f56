"""The adaptive interval: its weights, and their identity"""

from sympy import Max, Mul, Piecewise, Rational, Sum, binomial, exp, factorial, log

from gtproofs.derive import (
    Eq,
    Le,
    Proof,
    at_most,
    by_series,
    claim,
    define,
    equals,
    integers,
    reals,
)
from gtproofs.occupancy.formulas import Pois, a, k, n

j = integers("j")
L, t, y = reals("L t y")
LARGEST = Rational(17, 20)
ALLOWED = [k >= 0, Le(-LARGEST, (k + 1) * a, LARGEST)]

_moved = binomial(j, k) * a ** (j - k)
factor = define("factor", [j, k, a], Max(1 - _moved, 1 - LARGEST, evaluate=False), "f_{#1,#2}(#3)")
_gain = Mul(a, L, evaluate=False)  # in the order that the kernel's rule writes it
weight = define(
    "weight",
    [j, k, a, L],
    exp(Piecewise((0, j < k), (_gain, Eq(j, k)), (log(factor(j, k, a)), True))),
    "w_{#1,#2}(#3, #4)",
)


weights = claim(
    "own.interval.weights",
    "The weights for j > k are at least 3/20",
    Eq(factor(j, k, a), 1 - _moved),
    [*ALLOWED, j >= k + 1],
    remark="So the maximum with 3/20 in f changes nothing. It is there to show that log f is"
    " defined.",
)


@weights.proof
def _(proof: Proof) -> None:
    growth = (j + 1) / (j + 1 - k)
    slow = proof.have(Le(growth**2, (k + 1) ** 2), "(j+1)/(j+1-k) is at most k+1")
    bounded = proof.have(Le(((k + 1) * a) ** 2, LARGEST**2))
    product = proof.chain(
        y * a**2 * t**2,
        at_most(((k + 1) * a) ** 2 * t**2),
        at_most(t**2, by=bounded),
        where=y <= (k + 1) ** 2,
    )
    small = Le(_moved**2, LARGEST**2)
    step = proof.chain(
        _moved.subs(j, j + 1) ** 2,
        equals(growth**2 * a**2 * _moved**2),
        at_most(_moved**2, by=[slow, product.at({y: growth**2, t: _moved})]),
        at_most(LARGEST**2),
        where=small,
    )
    base = proof.have(Le(_moved.subs(j, k + 1) ** 2, LARGEST**2), by=bounded)
    always = proof.induction(small, j, k + 1, base, step)
    idle = proof.have(Eq(Max(1 - t, 1 - LARGEST), 1 - t), where=t**2 <= LARGEST**2)
    proof.have(Eq(factor(j, k, a), 1 - _moved), by=[always, idle.at({t: _moved})])


weighted = Pois(j, L) * weight(j, k, a, L)
_at_k = Pois(k, L)
_series = Pois(j, L) + _at_k * Piecewise(
    (0, j < k), (exp(a * L) - 1, Eq(j, k)), (-((a * L) ** (j - k)) / factorial(j - k), True)
)


terms = claim(
    "own.interval.identity",
    "The identity, term by term",
    Eq(weighted, _series),
    [*ALLOWED, j >= 0, L > 0],
    remark="What the weight adds at j = k is exp(aL) - 1, and what it takes away at j > k is the"
    " series of exp(aL) - 1.",
)


@terms.proof
def _(proof: Proof) -> None:
    proof.have(Eq(weighted, _series), where=j < k)
    proof.have(Eq(weighted, _series), where=Eq(j, k))
    proof.chain(
        weighted,
        equals(Pois(j, L) * factor(j, k, a)),
        equals(Pois(j, L) * (1 - _moved), by=weights),
        equals(_series),
        where=j >= k + 1,
    )


_partial_sum = Le(Sum(weighted, (j, 0, n)), 1)


total = claim(
    "own.interval.identity.sum",
    "Under a Poisson count, a weight has mean at most 1",
    _partial_sum,
    [*ALLOWED, L > 0],
    remark="The whole series sums to 1. The guarantee needs only this bound on its partial sums.",
)


@total.proof
def _(proof: Proof) -> None:
    pieces = [(exp(-L), L, 0), (_at_k * exp(a * L), 0, k), (-_at_k, a * L, k)]
    positive = proof.have(Le(0, weighted), where=j >= 0)
    reason = "the terms are not negative, and their three exponential series add up to 1"
    by_series(proof, _partial_sum, pieces, reason, by=[terms, positive])
