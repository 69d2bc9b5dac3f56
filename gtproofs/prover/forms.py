"""Expanded and factored forms of terms, over their non-arithmetic parts."""

from collections.abc import Sequence
from functools import lru_cache
from math import gcd, lcm
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly

from gtproofs.kernel.fractions import Field, is_arithmetic, is_root, leaves, rank
from gtproofs.kernel.terms import (
    FOLDS,
    ONE,
    ZERO,
    Term,
    add,
    is_variable,
    mul,
    number,
    power,
)

Factors: TypeAlias = tuple[tuple[Term, fmpq], ...]
Exponents: TypeAlias = tuple[int, ...]
OPAQUE = frozenset((*FOLDS, "integral", "the", "indicator")) | {
    "apply",
    "named",
    "lambda",
    "and",
    "or",
    "implies",
    "forall",
    "exists",
}
_FACTORED_DEGREE, _FACTORED_LENGTH = 80, 3000


@lru_cache(maxsize=100_000)
def opaque_parts(term: Term) -> frozenset[Term]:
    """The outermost parts whose values do not follow from those of the variables."""
    if term.op in OPAQUE:
        return frozenset([term])
    return frozenset().union(*map(opaque_parts, term.args))


def is_opaque(term: Term) -> bool:
    return bool(opaque_parts(term))


@lru_cache(maxsize=100_000)
def has_branches(term: Term) -> bool:
    """Whether it has a choice, absolute value, minimum or maximum outside its sums and means."""
    if term.op in OPAQUE - {"apply"}:
        return False
    return term.op in ("ite", "abs", "min", "max") or any(map(has_branches, term.args))


@lru_cache(maxsize=100_000)
def size(term: Term) -> int:
    """The number of operators and operands, as a measure of the work that a term will cost."""
    return 1 if term.op in OPAQUE else 1 + sum(map(size, term.args))


@lru_cache(maxsize=100_000)
def transparent_parts(term: Term) -> frozenset[Term]:
    """The term and its parts, without those inside opaque ones."""
    return frozenset([term]).union(*map(transparent_parts, () if term.op in OPAQUE else term.args))


def is_constant(term: Term) -> bool:
    return not term.variables and not is_opaque(term)


def is_rational(term: Term) -> bool:
    """Whether it is a rational function of the variables."""
    return all(map(is_variable, leaves(term)))


def atoms(*terms: Term) -> list[Term]:
    """The non-arithmetic parts, outer ones first."""
    return sorted(frozenset().union(*map(leaves, terms)), key=rank, reverse=True)


@lru_cache(maxsize=100_000)
def outer_atoms(term: Term) -> tuple[Term, ...]:
    """The non-arithmetic parts, without looking inside roots."""
    if not is_arithmetic(term):
        return (term,)
    return tuple(dict.fromkeys(atom for arg in term.args for atom in outer_atoms(arg)))


field_of = lru_cache(maxsize=2000)(Field)  # one term is often expanded, factored and grouped


@lru_cache(maxsize=20_000)
def _power(base: Term, count: int, order: int) -> Term:
    return power(base, fmpq(count, order))


def generator(field: Field, index: int) -> Term:
    return _power(field.bases[index], 1, field.orders[index])


def _monomial(field: Field, exponents: Sequence[int]) -> list[Term]:
    powers = zip(field.bases, field.orders, exponents, strict=False)
    return [_power(base, int(count), order) for base, order, count in powers if count][::-1]


def as_term(field: Field, polynomial: fmpq_mpoly) -> Term:
    return add(*[mul(c, *_monomial(field, exponents)) for exponents, c in polynomial.terms()])


def content(polynomial: fmpq_mpoly) -> fmpq:
    """The positive number that leaves whole coprime coefficients when divided out."""
    coefficients = polynomial.coeffs()
    return fmpq(gcd(*[int(c.p) for c in coefficients]), lcm(*[int(c.q) for c in coefficients]))


@lru_cache(maxsize=50_000)
def fraction(term: Term) -> tuple[Term, Term]:
    """Expanded numerator and denominator."""
    if term.op == "num" or is_variable(term):
        return term, ONE
    field = field_of(term)
    above, below = field.quotient(term)
    shared = zip(field.bases, field.orders, below.term_content().monomial(0), strict=False)
    if roots := [(b, fmpq(order - d, order)) for b, order, d in shared if d and is_arithmetic(b)]:
        # Clear the roots of sums and numbers from the denominator, so that the form is unique.
        top, bottom = (as_term(field, side) * product(roots) for side in (above, below))
        return fraction(collected(top) / collected(bottom))
    scale = content(below)
    return as_term(field, above / scale), as_term(field, below / scale)


def collected(term: Term) -> Term:
    above, below = fraction(term)
    return above if below is ONE else above / below


@lru_cache(maxsize=50_000)
def factors(term: Term) -> tuple[fmpq, Factors]:
    """A number, and irreducible factors with their rational exponents."""
    above, below = fraction(term)
    if above is ZERO:
        return fmpq(0), ()
    constant, found = fmpq(1), dict[Term, fmpq]()
    for polynomial, side in ((above, 1), (below, -1)):
        scale, parts = _factored(polynomial)
        constant *= scale**side
        for base, exponent in parts:
            found[base] = found.get(base, fmpq(0)) + side * exponent
    ordered = sorted(found, key=lambda base: (rank(base)[0], len(base.args), rank(base)))
    return constant, tuple((base, found[base]) for base in ordered if found[base])


@lru_cache(maxsize=50_000)
def _factored(term: Term) -> tuple[fmpq, Factors]:
    if term.op == "num":
        return term.data, ()
    field = field_of(term)
    polynomial = field.quotient(term)[0]
    common = polynomial.term_content()
    each = zip(field.bases, field.orders, common.monomial(0), strict=False)
    powers = [(base, fmpq(degree, order)) for base, order, degree in each if degree]
    rest = polynomial / common
    for index, (base, order) in enumerate(zip(field.bases, field.orders, strict=True)):
        # If b divides A then A + B*sqrt(b) has the factor sqrt(b).
        if not powers and base.op == "add":
            higher, plain = divmod(rest, field.ring.gen(index))
            quotient, remainder = divmod(plain, field.quotient(base)[0])
            if remainder.is_zero() and not higher.is_zero() and fraction(base)[1] is ONE:
                powers = [(base, fmpq(1, order))]
                rest = higher + quotient * field.ring.gen(index) ** (order - 1)
    if powers:  # start again, since x - 1 must not split merely because sqrt(x) stood beside it
        scale, parts = _factored(as_term(field, rest))
        return scale, (*powers, *parts)
    if rest.total_degree() > _FACTORED_DEGREE or len(rest) > _FACTORED_LENGTH:
        scale = content(rest) * (1 if rest.leading_coefficient() > 0 else -1)
        return scale, ((as_term(field, rest / scale), fmpq(1)),)
    scale, found = rest.factor()
    return scale, tuple((as_term(field, part), fmpq(count)) for part, count in found)


def product(parts: Sequence[tuple[Term, fmpq]]) -> Term:
    return mul(*[power(base, exponent) for base, exponent in parts])


def summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else () if term is ZERO else (term,)


def multiplicands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else () if term is ONE else (term,)


def split_literal(term: Term) -> tuple[fmpq, Term]:
    """A product as a number times the rest."""
    first, *rest = multiplicands(term) or (ONE,)
    return (first.data, mul(*rest)) if first.op == "num" else (fmpq(1), term)


@lru_cache(maxsize=50_000)
def coefficients(polynomial: Term) -> dict[Term, fmpq]:
    """The coefficient of each monomial of an expanded polynomial."""
    return {monomial: c for c, monomial in map(split_literal, summands(polynomial))}


def leads_negative(term: Term) -> bool:
    """Whether its expanded numerator begins with a minus sign."""
    above = fraction(term)[0]
    return above is not ZERO and split_literal(summands(above)[0])[0] < 0


def negated(polynomial: Term) -> Term:
    return add(*[-part for part in summands(polynomial)])


@lru_cache(maxsize=50_000)
def is_linear(term: Term) -> bool:
    """Whether its form makes it a polynomial of degree at most 1 in the variables."""
    if term.op == "mul":
        return len(term.args) == 2 and term.args[0].op == "num" and is_linear(term.args[1])
    if term.op in ("add", "lt", "le", "eq", "ne"):
        return all(map(is_linear, term.args))
    return term.op == "num" or is_variable(term)


def is_affine(relation: Term) -> bool:
    """Whether a fact is linear, but for a constant term that may be irrational."""
    return all(is_variable(m) or is_constant(m) for m in coefficients(relation.args[1]))


def grouped(polynomial: fmpq_mpoly, indices: Sequence[int]) -> dict[Exponents, fmpq_mpoly]:
    """The coefficient of each monomial in the chosen generators."""
    groups: dict[Exponents, dict[Exponents, fmpq]] = {}
    for exponents, coefficient in polynomial.terms():
        key = tuple(int(e) if i in indices else 0 for i, e in enumerate(exponents))
        rest = tuple(0 if i in indices else e for i, e in enumerate(exponents))
        groups.setdefault(key, {})[rest] = coefficient
    return {key: polynomial.context().from_dict(group) for key, group in groups.items()}


def by_degree(polynomial: fmpq_mpoly, index: int) -> list[fmpq_mpoly]:
    """The coefficients of 1, x, x^2, ... for one generator x."""
    found = []
    unit = polynomial.context().gen(index)
    while not polynomial.is_zero():
        polynomial, lowest = divmod(polynomial, unit)
        found.append(lowest)
    return found


def _field_with(polynomial: Term, atom: Term) -> Field:
    return field_of(polynomial) if atom in leaves(polynomial) else field_of(polynomial, atom)


@lru_cache(maxsize=20_000)
def powers_of(polynomial: Term, atom: Term) -> tuple[Term, ...]:
    """Coefficients by degree in an atom, or in its root if one occurs; see `unit_of`."""
    field = _field_with(polynomial, atom)
    index = field.bases.index(atom.args[0] if is_root(atom) else atom)
    return tuple(as_term(field, c) for c in by_degree(field.quotient(polynomial)[0], index))


def unit_of(polynomial: Term, atom: Term) -> Term:
    """The power of the atom in which `powers_of` expands."""
    field = _field_with(polynomial, atom)
    return generator(field, field.bases.index(atom.args[0] if is_root(atom) else atom))


@lru_cache(maxsize=20_000)
def kinds(polynomial: Term, variable: Term | None = None) -> tuple[Term, ...]:
    """The terms gathered by their exponentials, powers and gammas of one variable, or of any."""
    field = field_of(polynomial)
    heavy = [
        index
        for index, base in enumerate(field.bases)
        if base.op in ("exp", "gamma", "pow") and base.variables
        if variable is None or variable in base.variables
    ]
    return tuple(
        as_term(field, weight) * as_term(field, field.ring.term(exp_vec=exponents))
        for exponents, weight in grouped(field.quotient(polynomial)[0], heavy).items()
    )


def solved_for(polynomial: Term, atom: Term) -> tuple[Term, Term] | None:
    """(a, r) such that the polynomial is a*(atom - r), with the atom nowhere in a or r."""
    parts = powers_of(polynomial, atom)
    if len(parts) != 2 or unit_of(polynomial, atom) is not atom:
        return None
    if any(occurs(atom, part) for part in parts):
        return None
    return parts[1], collected(-parts[0] / parts[1])


@lru_cache(maxsize=100_000)
def occurs(part: Term, term: Term) -> bool:
    if is_variable(part):
        return part in term.variables
    return part is term or any(occurs(part, arg) for arg in term.args)


def prime_powers(value: fmpq) -> list[tuple[Term, fmpq]]:
    """A positive rational as powers of small primes, and of whatever is left."""
    sides = ((value.p, 1), (value.q, -1))
    return [
        (number(prime), fmpq(side * count))
        for whole, side in sides
        for prime, count in (whole.factor_smooth(12) if whole.bit_length() < 300 else [(whole, 1)])
    ]
