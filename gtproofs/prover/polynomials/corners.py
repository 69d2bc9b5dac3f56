"""Signs of polynomials, by expanding them about the corners of the domain."""

from collections.abc import Iterator
from math import comb

from flint import fmpq_mpoly

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.fractions import Field
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import ONE, Term, is_variable, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.linear import Product, enclosure, linear_summands
from gtproofs.prover.context import Context, check_time, need

_Bound = tuple[Term, fmpq_mpoly]  # a relation, and its gap
_Expansion = list[tuple[Product, fmpq_mpoly]]  # nonnegative products, each with its coefficient


def corner(context: Context, goal: Term, effort: int) -> Theorem:
    """Expand in the distances to the variables' bounds, until every coefficient is positive."""
    polynomial = goal.args[1]
    need(not forms.is_linear(goal) and ("corner", goal) not in context.exhausted)
    known = [f for f in context.facts if forms.is_linear(f.conclusion) and f.conclusion.op != "ne"]
    field = Field(polynomial, *[fact.conclusion.args[1] for fact in known])
    expanded = field.quotient(polynomial)[0]
    for index, degree in enumerate(expanded.degrees()[: len(field.bases)]):
        if degree > 0 and (unit := forms.generator(field, index)) is not polynomial:
            known += filter(None, _bounds(context, unit))
    search = _Corners(field, [fact.conclusion for fact in known], 60 * 3**effort)
    terms = search.summands(expanded, goal.op == "lt", frozenset())
    if not terms and goal.op == "lt":  # the distances may each be zero, but not all at once
        margin = forms.content(expanded) / 2**30
        terms = search.summands(expanded - margin, False, frozenset())
        terms = terms and [*terms, (number(margin),)]
    if not terms and search.budget >= 0:
        context.exhausted.add(("corner", goal))
    return context.close(combination(goal, *need(terms)), *known)


def _bounds(context: Context, unit: Term) -> list[Theorem | None]:
    """What is known of one generator, beyond the linear facts."""
    if forms.is_constant(unit):
        return list(enclosure(unit))
    if unit.op in ("sin", "cos") or (unit.op == "pow" and unit.args[0] is -ONE):
        name = "powers of -1 are bounded" if unit.op == "pow" else f"{unit.op} is bounded"
        return [context.close(law(name, unit.args[-1], end)) for end in (ONE, -ONE)]
    return [] if context.base is context and is_variable(unit) else [context.sign(unit)]


def _is_strict(product: Product) -> bool:
    return all(factor.op == "lt" or factor.op == "num" for factor in product)


class _Corners:
    def __init__(self, field: Field, relations: list[Term], budget: int) -> None:
        self.field, self.budget = field, budget
        relations = list(dict.fromkeys(relations))
        self.bounds = [(r, field.quotient(gap(r))[0]) for r in relations if r.op != "eq"]
        self.linear = [(r,) for r in relations if forms.is_linear(r) and r.args[0].op == "num"]

    def summands(
        self, polynomial: fmpq_mpoly, strict: bool, gone: frozenset[int]
    ) -> list[Product] | None:
        """The polynomial as a sum of nonnegative products. The generators in `gone` stay out."""
        if polynomial.is_zero():
            return None if strict else []
        if polynomial.is_constant():
            value = polynomial.leading_coefficient()
            return [(number(value),)] if value > 0 else None
        present = [i for i, degree in enumerate(polynomial.degrees()) if degree > 0]
        plain = [i for i in present if is_variable(forms.generator(self.field, i))]
        if polynomial.total_degree() == 1 and plain == present:
            term = forms.as_term(self.field, polynomial)
            if found := linear_summands(term, strict, self.linear):
                return found
        check_time()
        for index in plain if plain == present else [min(set(present) - set(plain))]:
            for expansion in self._expansions(polynomial, index, gone):
                self.budget -= 1
                if self.budget < 0:
                    return None
                if found := self._signed(expansion, strict, gone | {index}):
                    return found
        return None

    def _signed(
        self, expansion: _Expansion, strict: bool, gone: frozenset[int]
    ) -> list[Product] | None:
        found: list[Product] = []
        budget = self.budget
        for product, coefficient in expansion:
            inner = (
                self.summands(coefficient, True, gone) if strict and _is_strict(product) else None
            )
            strict = strict and not inner
            inner = inner or self.summands(coefficient, False, gone)
            if inner is None:
                return None
            found += [(*rest, *product) for rest in inner]
        self.budget = max(self.budget, budget) if not strict else self.budget  # only failure costs
        return None if strict else found

    def _expansions(
        self, polynomial: fmpq_mpoly, index: int, gone: frozenset[int]
    ) -> Iterator[_Expansion]:
        usable = [
            (relation, distance)
            for relation, distance in self.bounds
            if distance.degrees()[index] == 1
            and distance.derivative(index).is_constant()
            and not any(distance.degrees()[i] for i in gone)
        ]
        for relation, distance in usable:
            parts = _in_powers_of(polynomial, distance, index)
            yield [((relation,) * j, part) for j, part in enumerate(parts)]
        for low in usable:
            for high in usable:
                if low[1].derivative(index).coeffs()[0] > 0 > high[1].derivative(index).coeffs()[0]:
                    yield from _between(polynomial, low, high, index)
        parts = forms.by_degree(polynomial, index)
        if all(part.is_zero() for part in parts[1::2]):
            square = forms.generator(self.field, index) ** 2
            yield [((square,) * j, part) for j, part in enumerate(parts[::2])]


def _in_powers_of(polynomial: fmpq_mpoly, distance: fmpq_mpoly, index: int) -> list[fmpq_mpoly]:
    units = list(polynomial.context().gens())
    offset, slope = forms.by_degree(distance, index)
    units[index] = (units[index] - offset) / slope
    return forms.by_degree(polynomial.compose(*units), index)


def _between(polynomial: fmpq_mpoly, low: _Bound, high: _Bound, index: int) -> Iterator[_Expansion]:
    """Expansions in the distances to two bounds at once."""
    slope = -high[1].derivative(index) / low[1].derivative(index)
    width = high[1] + slope * low[1]
    parts = _in_powers_of(polynomial, low[1], index)
    degree = len(parts) - 1
    # With t = slope*low/width and 1 - t = high/width, these are Bernstein's coefficients.
    for top in (degree, 2 * degree + 2) if width.is_constant() else (degree,):
        expansion = []
        for j in range(top + 1):
            total = sum(
                comb(top - i, j - i) * part * width**i * slope ** (j - i)
                for i, part in enumerate(parts[: j + 1])
            )
            if width.is_zero() or not (total % width**top).is_zero():
                return
            expansion.append(((low[0],) * j + (high[0],) * (top - j), total / width**top))
        yield expansion
