"""Partial fractions, with parameters in the coefficients."""

from typing import NamedTuple

from gtproofs.kernel.terms import ZERO, Term, add
from gtproofs.prover import forms
from gtproofs.prover.context import need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals.products import coefficients
from gtproofs.prover.memory import check_time


class Fraction(NamedTuple):
    """(constant + slope * x) / base^order. The slope is 0 unless the base is quadratic."""

    constant: Term
    slope: Term
    base: Term
    order: int


def partial_fractions(term: Term, x: Term) -> tuple[tuple[Term, ...], list[Fraction]]:
    """The coefficients of the polynomial part, and the fractions. Raises Failed past degree 2."""
    found = []
    while poles := [(b, e) for b, e in forms.factors(term)[1] if e < 0 and x in b.free]:
        check_time(50)
        base, count = poles[0][0], int(-poles[0][1])
        modulus = need(coefficients(base, x))
        need(len(modulus) <= 3)
        (a, b), (c, d) = (remainder(p, modulus, x) for p in forms.fraction(term * base**count))
        if len(modulus) == 3:  # multiply above and below by the conjugate of c + d x
            q, p = (each / modulus[2] for each in modulus[:2])
            norm = c * c - c * d * p + d * d * q
            a, b, c = a * (c - d * p) + b * d * q, b * c - a * d, norm
        found.append(Fraction(collected(a / c), collected(b / c), base, count))
        term = collected(term - (found[-1].constant + found[-1].slope * x) / base**count)
    return coefficients(term, x) or (), found


def remainder(polynomial: Term, modulus: tuple[Term, ...], x: Term) -> tuple[Term, Term]:
    """Its two coefficients, on division by a polynomial of degree 1 or 2."""
    row, degree = list(coefficients(polynomial, x) or ()), len(modulus) - 1
    while len(row) > degree:
        multiple = row.pop() / modulus[-1]
        for place in range(degree):
            row[place - degree] = collected(add(row[place - degree], -multiple * modulus[place]))
    first, second, *_ = *row, ZERO, ZERO
    return first, second
