"""The adaptive interval: at k = 0 the weighted law has a Poisson part"""

from collections.abc import Sequence
from typing import Any

from sympy import Pow, Sum, exp, expand, factorial

from gtproofs.derivations.own.interval_weights import LARGEST, L, j, t, terms, weighted, y
from gtproofs.derive import (
    Eq,
    Indicator,
    Le,
    Proof,
    Step,
    at_most,
    binomial_theorem,
    by_rule,
    by_series,
    claim,
    define,
    equals,
    integers,
)
from gtproofs.occupancy.formulas import Pois, a, k, n, x

v = integers("v")
Pieces = Sequence[tuple[Any, Any]]  # (c, x) stands for the terms c x^j/j!
_WHERE = [Eq(k, 0), L > 0, j >= 0]
_at_zero = Indicator(Eq(j, 0))


def _terms(pieces: Pieces, index: Any, shift: Any = 0) -> Any:
    return sum(c * expand(rate + shift) ** index / factorial(index) for c, rate in pieces)


product = define(
    "product",
    [j, x, y],
    Sum(x**v / factorial(v) * y ** (j - v) / factorial(j - v), (v, 0, j)),
    "B_{#1}(#2, #3)",
)


def _convolution(pieces: Pieces, mean: Any) -> Any:
    return Sum(_terms(pieces, v) * Pois(j - v, mean), (v, 0, j))


def _summed(proof: Proof, pieces: Pieces, positive: Step) -> None:
    """The terms are those of a law."""
    law = _terms(pieces, j)
    proof.have(Le(0, law), by=positive)
    series = [(*piece, 0) for piece in pieces]
    same = proof.have(Eq(law, law))
    by_series(
        proof, Le(Sum(law, (j, 0, n)), 1), series, "the exponential series", by=[same, positive]
    )


def _convolved(proof: Proof, pieces: Pieces, mean: Any) -> Step:
    theorem = by_rule(binomial_theorem, x, y, j)
    expansion = Eq(product(j, x, y), t**j / factorial(j))
    binomial = proof.have(expansion, "the binomial theorem", by=theorem, where=Eq(t, x + y))
    cited = [binomial.at({x: rate, y: mean, t: expand(rate + mean)}) for _, rate in pieces]
    return proof.chain(
        _convolution(pieces, mean),
        equals(sum(c * exp(-mean) * product(j, rate, mean) for c, rate in pieces)),
        equals(exp(-mean) * _terms(pieces, j, mean), by=cited),
    )


def _closed(proof: Proof) -> tuple[Any, Step]:
    form = exp(-L) * ((L**j - (a * L) ** j) / factorial(j) + exp(a * L) * _at_zero)
    first = proof.have(Eq(weighted, form), by=terms, where=Eq(j, 0))
    later = proof.have(Eq(weighted, form), by=terms, where=j >= 1)
    return form, proof.have(Eq(weighted, form), by=[first, later])


_UP = [(exp(-a * L), a * L)]
rest_up = Sum(_terms(_UP, j), (j, 0, n))
_gate = exp(-(1 - a) * L) * (_at_zero - _terms(_UP, j))


up = claim(
    "own.interval.spread.up",
    "For a > 0, the weighted law has a Poisson part with mean (1-a)L",
    [Le(0, _terms(_UP, j)), Le(rest_up, 1), Eq(weighted, _convolution(_UP, (1 - a) * L) + _gate)],
    [*_WHERE, a > 0, a <= LARGEST],
    remark="It is the law of the variable that is 0 if U = 0 and U + V otherwise, for independent"
    " Poisson variables U and V with means (1-a)L and aL.",
)


@up.proof
def _(proof: Proof) -> None:
    _summed(proof, _UP, proof.have(Le(0, _terms(_UP, j))))
    form, closed = _closed(proof)
    added = _convolved(proof, _UP, (1 - a) * L)
    proof.chain(
        weighted,
        equals(form, by=closed),
        equals(added.relation.rhs + _gate),
        equals(added.relation.lhs + _gate, by=added),
    )


_part, _other = (1 + a) * L / 2, (1 - a) * L / 2
_DOWN = [(exp(-_other), _other), (-exp(-_other), -_other), (exp(a * L - _other), -_part)]
rest_down = Sum(_terms(_DOWN, j), (j, 0, n))


alternating = claim(
    "own.interval.spread.signs",
    "The odd terms do not turn negative",
    Le(0, y**j - (-y) ** j + t * (-x) ** j),
    [j >= 0, x > 0, x <= y, t > 0, t <= 1],
)


@alternating.proof
def _(proof: Proof) -> None:
    sign = (-1) ** j
    squared = proof.have(Le(Pow(sign, 2, evaluate=False), 1))
    gap = y**j - t * x**j
    ordered = proof.have(Le(x**j, y**j), "powers keep order")
    positive = proof.have(Le(0, gap), by=ordered)
    root = proof.have(Le(a, 1), where=a**2 <= 1)
    one = proof.have(Le(sign, 1), by=[squared, root.at({a: sign})])
    proof.chain(
        0,
        at_most((1 - sign) * gap + t * x**j, by=[one, positive]),
        equals(y**j - (-y) ** j + t * (-x) ** j),
    )


down = claim(
    "own.interval.spread.down",
    "For a < 0, the weighted law has a Poisson part with mean (1+a)L/2",
    [Le(0, _terms(_DOWN, j)), Le(rest_down, 1), Eq(weighted, _convolution(_DOWN, _part))],
    [*_WHERE, a <= 0, a >= -LARGEST],
    remark="It is the law of U + V, where U is that Poisson variable, and V is independent of it"
    " and has the law of the first two relations.",
)


@down.proof
def _(proof: Proof) -> None:
    values = {x: _part, y: _other, t: exp(a * L)}
    signed = alternating.statement[0].rhs.xreplace(values)
    positive = proof.chain(
        0,
        at_most(exp(-_other) * signed / factorial(j), by=alternating.at(values)),
        equals(_terms(_DOWN, j)),
    )
    _summed(proof, _DOWN, positive)
    form, closed = _closed(proof)
    added = _convolved(proof, _DOWN, _part)
    first = proof.have(Eq(form, added.relation.rhs), where=Eq(j, 0))
    later = proof.have(Eq(form, added.relation.rhs), where=j >= 1)
    proof.chain(
        weighted,
        equals(form, by=closed),
        equals(added.relation.rhs, by=[first, later]),
        equals(added.relation.lhs, by=added),
    )
