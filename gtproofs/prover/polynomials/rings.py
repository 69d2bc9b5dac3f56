"""Polynomials in a problem's variables, and the claims about them that the kernel is shown."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import cache
from math import log
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.definedness import in_domain
from gtproofs.kernel.fractions import Field
from gtproofs.kernel.terms import ONE, Term, add, build, mul, ne, power, variable
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import check_time, joined

Polynomial: TypeAlias = fmpq_mpoly
Plan: TypeAlias = Callable[[], Theorem]
"""A proof that has been found but not yet made, so that dead ends cost the kernel nothing."""

_UNIT = variable("[1]")


class Exhausted(Exception):
    """The budget is spent. Unlike `Failed`, this ends the search for alternatives too."""


class Budget:
    """Work, counted in coefficients, so that the machine's speed does not change an outcome."""

    def __init__(self, coefficients: int) -> None:
        self.left = coefficients

    def spend(self, coefficients: int) -> None:
        check_time()
        self.left -= coefficients + 20
        if self.left < 0:
            raise Exhausted


class Ring:
    """One more generator, the unit, stands for 1 and makes polynomials homogeneous."""

    def __init__(self, variables: Iterable[Term]) -> None:
        self.field = Field(_UNIT, *variables)
        self.generators: list[Polynomial] = list(self.field.ring.gens())
        self.unit = self.field.bases.index(_UNIT)
        self.terms = [ONE if base is _UNIT else base for base in self.field.bases]
        self.one = self.field.one
        self._relations: dict[tuple[str, str], Term] = {}
        self._power = cache(lambda index, exponent: power(self.terms[index], exponent))

    def written(self, polynomial: Polynomial) -> Term:
        summands = [
            mul(coefficient, *[self._power(i, int(e)) for i, e in enumerate(exponents) if e][::-1])
            for exponents, coefficient in self.affine(polynomial).terms()
        ]
        return add(*summands[::-1])

    def relation(self, op: str, polynomial: Polynomial) -> Term:
        """`0 op polynomial`, spelt alike for all its positive multiples, and opposite ones."""
        key = op, str(polynomial)
        if key not in self._relations:
            self._relations[key] = self._relation(op, self.affine(polynomial))
        return self._relations[key]

    def _relation(self, op: str, polynomial: Polynomial) -> Term:
        if polynomial.is_zero():
            return build(op, 0, 0)
        scale = signed_content(polynomial)
        term = self.written(polynomial / scale)
        return build(op, 0, term) if scale > 0 else build(op, term, 0)

    def affine(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.subs({self.unit: 1})

    def homogeneous(self, polynomial: Polynomial) -> Polynomial:
        """Of the least degree."""
        polynomial = self.affine(polynomial)
        degree, unit = polynomial.total_degree(), self.unit
        terms = polynomial.terms()
        return self.field.ring.from_dict(
            {(*e[:unit], degree - sum(e), *e[unit + 1 :]): c for e, c in terms}
        )


def signed_content(polynomial: Polynomial) -> fmpq:
    return forms.content(polynomial) * (1 if polynomial.leading_coefficient() > 0 else -1)


def log_size(value: fmpq) -> float:
    return log(abs(int(value.p))) - log(int(value.q))


def short_root(value: fmpq, order: int = 2) -> fmpq:
    """Exact if it is rational, and otherwise a short number near it."""
    guess = fmpq(value.p.root(order), value.q.root(order))
    if guess**order == value:
        return guess
    scale = fmpq(2) ** round(log_size(value) / log(2**order))
    near = Fraction(float(value / scale**order) ** (1 / order)).limit_denominator(40)
    return fmpq(near.numerator, near.denominator) * scale


def present(*polynomials: Polynomial) -> set[int]:
    """The generators that occur."""
    return {i for p in polynomials for i, degree in enumerate(p.degrees()) if degree > 0}


class Claim:
    """That a polynomial is positive ("lt"), nonnegative ("le") or zero ("eq")."""

    def __init__(
        self, ring: Ring, op: str, polynomial: Polynomial, term: Term | None = None
    ) -> None:
        self.ring, self.op, self.polynomial = ring, op, polynomial
        self._term = cache(lambda: term or ring.written(polynomial))

    def as_polynomial(self, polynomial: Polynomial) -> "Claim":
        """The same relation, about a polynomial that differs only by powers of the unit."""
        same = copy(self)
        same.polynomial = polynomial
        return same

    @property
    def term(self) -> Term:
        return self._term()

    @property
    def relation(self) -> Term:
        return build(self.op, 0, self.term)


def divided(goal: Term, rows: Sequence[tuple[Term, ...]], positive: Sequence[Term]) -> Theorem:
    """The rows, as for `combination`, are the goal's gap times these positive gaps."""
    inverses = [gap(relation) ** -2 for relation in positive]
    step = combination(goal, *[(*row, *positive, *inverses) for row in rows])
    for relation, inverse in dict(zip(positive, inverses, strict=True)).items():
        if inverse.op == "pow":
            nonzero = combination(ne(gap(relation), 0), (relation, -ONE))
            step = joined(step, joined(in_domain(inverse, 1), nonzero))
    return step


def following(step: Plan, premises: Sequence[Plan]) -> Plan:
    def proof() -> Theorem:
        check_time()
        return joined(step(), *[premise() for premise in premises])

    return proof
