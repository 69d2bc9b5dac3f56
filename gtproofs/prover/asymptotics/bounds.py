"""An algebra of bounds |u| <= K*m, with K rational and m a monomial."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import HALF, ONE, ZERO, Term, eq, is_natural, le, lt, number
from gtproofs.logic.deduction import linked
from gtproofs.logic.totals import DERIVED
from gtproofs.prover import forms
from gtproofs.prover.asymptotics import thresholds
from gtproofs.prover.asymptotics.approach import Approach, value_of
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.monomials import of_powers, over, parted, powers, times, weight
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.tactics.scope import ARITHMETIC

Summands = tuple[tuple[Term, ...], ...]  # as `combination` takes them
_UNIFORM_BOUNDS = (1, 4, 30, 10**4)
_GAIN = fmpq(1, 10)


class Bound(NamedTuple):
    """`above` adds up to K*m - u, and `below` to K*m + u. If K is 0, both rest on equations."""

    term: Term
    constant: fmpq = fmpq(0)
    monomial: Term = ONE
    above: Summands = ()
    below: Summands = ()

    @property
    def size(self) -> Term:
        return self.constant * self.monomial

    def __neg__(self) -> Bound:
        return self._replace(term=-self.term, above=self.below, below=self.above)


def scaled(summands: Summands, *factors: Term) -> Summands:
    return tuple((*factors, *summand) for summand in summands)


def of_equation(equation: Term) -> Bound:
    """The left side less the right."""
    left, right = equation.args
    return Bound(left - right, above=((equation,),), below=((-ONE, equation),))


def of_monomial(monomial: Term) -> Bound:
    return Bound(monomial, fmpq(1), monomial, (), ((number(2), lt(0, monomial)),))


def product(left: Bound, right: Bound) -> Bound:
    term = left.term * right.term
    for zero, other in ((left, right), (right, left)):
        if not zero.constant:
            return Bound(term, fmpq(0), ONE, *(scaled(s, other.term) for s in zero[3:]))

    def crossed(*pairs: tuple[Summands, Summands]) -> Summands:
        return tuple((HALF, *a, *b) for these, those in pairs for a in these for b in those)

    above = crossed((left.above, right.below), (left.below, right.above))
    below = crossed((left.above, right.above), (left.below, right.below))
    monomial = times(left.monomial, right.monomial)
    return Bound(term, left.constant * right.constant, monomial, above, below)


def total(approach: Approach, term: Term, scale: Term | None, parts: Iterable[Bound]) -> Bound:
    """A term that algebra makes the sum of the parts, none of which outgrows the scale."""
    bounds = list(parts)
    above = tuple(summand for bound in bounds for summand in bound.above)
    below = tuple(summand for bound in bounds for summand in bound.below)
    if not (bounds := [bound for bound in bounds if bound.constant]):
        if above:
            return of_equation(approach.keep(combination(eq(term, 0), *above)))
        return Bound(term)
    heaviest: dict[Term, fmpq] = {}
    for generator, count in (p for b in bounds for p in powers(parted(b.monomial)[1]).items()):
        heaviest[generator] = max(count, heaviest.get(generator, count))
    monomial = times(need(scale), of_powers(heaviest))
    shares: dict[Term, fmpq] = {}
    for bound in bounds:
        ratio = over(bound.monomial, monomial)
        shares[ratio] = shares.get(ratio, fmpq(0)) + bound.constant
    slack, constant = list[tuple[Term, ...]](), fmpq(0)
    for ratio, share in shares.items():
        if len(powers(ratio)) == 1 and powers(ratio).get(approach.t, 0) <= -1:
            small, share = thresholds.vanishing(approach, 1 / _GAIN, ratio), share * _GAIN
        else:
            small = thresholds.at_most_one(approach, ratio)
        slack += [] if ratio is ONE else [(number(share), lt(0, monomial), small)]
        constant += share
    rounded = thresholds.rounded_up(constant)
    slack.append((number(rounded - constant), lt(0, monomial)))
    upper = approach.keep(combination(le(term, rounded * monomial), *above, *slack))
    lower = approach.keep(combination(le(-term, rounded * monomial), *below, *slack))
    for side in (upper, lower):
        DERIVED[approach.known[side]] = "by expansion, with bounds on the remainders"
    return Bound(term, rounded, monomial, ((upper,),), ((lower,),))


def of_absolute(approach: Approach, bound: Bound) -> Bound:
    """The same bound, on the term's absolute value."""
    u, size = bound.term, bound.size
    sides = combination(le(u, size), *bound.above), combination(le(-u, size), *bound.below)
    upper = approach.keep(law("bound on both signs", u, size), *sides)
    if not bound.constant:
        zero = approach.keep(
            law("antisymmetry", absolute(u), ZERO), approach.prove(le(absolute(u), size))
        )
        return of_equation(zero)
    below = ((number(bound.constant), lt(0, bound.monomial)), (absolute(u),))
    return bound._replace(term=absolute(u), above=((upper,),), below=below)


def of_part(approach: Approach, coefficient: Term, monomial: Term) -> Bound:
    return product(of_coefficient(approach, coefficient), of_monomial(monomial))


def of_coefficient(approach: Approach, coefficient: Term) -> Bound:
    """A bound that does not move, and is the same for all values of the uniform variables."""
    if coefficient.op == "num":
        size = abs(coefficient.data)
        above, below = (((number(size + side * coefficient.data),),) for side in (-1, 1))
        return Bound(coefficient, size, ONE, above, below) if size else Bound(ZERO)
    return approach.once(_of_coefficient, coefficient)


def _of_coefficient(approach: Approach, c: Term) -> Bound:
    if approach.is_zero(c):
        return of_equation(eq(c, 0))
    if (value := value_of(c)) is not None:
        return _within(c, thresholds.rounded_up(value * fmpq(1001, 1000)))
    if approach.is_fixed(c):
        return _by_parts(approach, c) if _pieces(c) else _by_weight(approach, c)
    by_parts = attempt(_by_parts, approach, c) if _pieces(c) else None
    return by_parts or first(attempt(_uniformly, approach, c, size) for size in _UNIFORM_BOUNDS)


def _within(c: Term, size: fmpq) -> Bound:
    return Bound(c, size, ONE, ((le(c, size),),), ((le(-size, c),),))


def _uniformly(approach: Approach, c: Term, size: int) -> Bound:
    for goal in (le(c, size), le(-size, c)):
        approach.keep(approach.far.prove(goal, ARITHMETIC))
    return _within(c, fmpq(size))


def _pieces(c: Term) -> Sequence[Term]:
    """Its summands or factors, if it has several."""
    if c.op in ("add", "mul"):
        return c.args
    if c.op == "pow" and is_natural(c.args[1]) and c.args[1].data < 30:
        return c.args[:1] * int(c.args[1].data.p)
    if c.op == "pow" and c.args[1].op == "num" and c.args[1].data.q == 1 and c.args[1].data < 0:
        constant, factors = forms.factors(c)
        pieces = [number(constant)] * (constant != 1)
        for base, count in factors:
            pieces += (
                [base**count] if count.q > 1 else [base ** (count / abs(count))] * abs(int(count))
            )
        return pieces if len(pieces) > 1 else ()
    return ()


def _by_parts(approach: Approach, c: Term) -> Bound:
    parts = [of_coefficient(approach, piece) for piece in _pieces(c)]
    if c.op != "add":
        parts = [reduce(lambda a, b: sealed(approach, product(a, b)), parts)]
    return total(approach, c, ONE, parts)


def sealed(approach: Approach, bound: Bound) -> Bound:
    """With its sums made theorems, so that they do not multiply out in the next product."""
    if len(bound.above) + len(bound.below) <= 4:
        return bound
    return total(approach, bound.term, parted(bound.monomial)[0], [bound])


def _by_weight(approach: Approach, c: Term) -> Bound:
    top = lemma("also below a maximum", ONE, absolute(c))
    sides = (lemma(name, c) for name in ("below abs", "above -abs"))
    upper, lower = (approach.keep(linked(side.conclusion.args[0], side, top)) for side in sides)
    return Bound(c, fmpq(1), weight(c), ((upper,),), ((lower,),))
