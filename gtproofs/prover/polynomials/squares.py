"""A polynomial in several atoms as sums of squares times products of the known inequalities.

The squares come from a floating-point Gram matrix, rounded so that the identity is exact. Where
the polynomial has zeros that matrix is singular, and its basis is first cut down to its range.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly

from gtproofs.kernel.algebra import by_signs, combination, gap
from gtproofs.kernel.fractions import Field, is_root
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import Term, is_variable, le, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import Context, Failed, attempt, check_time, joined, need

_MOST_MONOMIALS = 500
_MOST_UNKNOWNS = 1500
_MOST_FACTS = 10
_REDUCTIONS = 5


class _Block(NamedTuple):
    """A product of facts, times a sum of squares of combinations of the basis."""

    facts: tuple[Term, ...]
    weight: fmpq_mpoly
    basis: list[fmpq_mpoly]


def sum_of_squares(context: Context, goal: Term, effort: int) -> Theorem:
    """For a polynomial in two or more variables, roots, sines and cosines."""
    polynomial = gap(goal)
    atoms = [atom for atom in forms.atoms(polynomial) if not is_variable(atom)]
    need(all(is_root(atom) or atom.op in ("sin", "cos") for atom in atoms))
    facts = [
        fact
        for fact in context.facts
        if fact.conclusion.op != "ne"
        and forms.is_rational(fact.conclusion.args[1])
        and not polynomial.variables.isdisjoint(fact.conclusion.variables)
    ][:_MOST_FACTS]
    facts += [by_signs(le(0, atom), atom) for atom in atoms if is_root(atom)]
    facts += [law("Pythagoras", *args) for args in {a.args: a for a in atoms if not is_root(a)}]
    step = as_squares(goal, [fact.conclusion for fact in facts], effort)
    return context.close(joined(step, *facts))


def as_squares(goal: Term, relations: Sequence[Term], effort: int) -> Theorem:
    """The goal from some of the relations, which compare polynomials."""
    polynomial = gap(goal)
    field = Field(polynomial, *map(gap, relations))
    target, denominator = field.quotient(polynomial)
    need(denominator.is_one() and not target.is_zero())
    is_curved = not all(map(forms.is_linear, relations))
    need(is_curved or (len(field.bases) > 1 and target.total_degree() > 1))
    norm = 1 + sum(generator**2 for generator in field.ring.gens())
    attempts = [
        (field.one, 0, 0),
        (field.one, 0, 3),
        (field.one, 1, 2),
        (norm, 0, 0),
        (field.one, 2, 2),
    ]
    for multiplier, extra, most_factors in attempts[: 3 + effort]:
        scaled = multiplier * target
        blocks = attempt(_blocks, field, scaled, relations, extra, most_factors)
        if blocks and (summands := attempt(_summands, field, scaled, blocks, relations)):
            scale = 1 / forms.as_term(field, multiplier)
            if step := attempt(combination, goal, *[(scale, *row) for row in summands]):
                return step
    raise Failed


def _blocks(
    field: Field, target: fmpq_mpoly, relations: Sequence[Term], extra: int, most_factors: int
) -> list[_Block]:
    degree, generators = int(target.total_degree()) + extra, field.ring.gens()
    need(
        (relations or not most_factors)
        and comb(degree + len(generators), degree) <= 4 * _MOST_MONOMIALS
    )
    orders = [r for r in relations if r.op != "eq"]
    blocks = []
    for count in range(most_factors + 1):
        for chosen in combinations(orders, count):
            weight = prod((field.quotient(gap(r))[0] for r in chosen), start=field.one)
            if (room := degree - int(weight.total_degree())) >= 0:
                products = combinations_with_replacement((*generators, field.one), room // 2)
                blocks.append(_Block(chosen, weight, [prod(p, start=field.one) for p in products]))
    return need(blocks)


def _summands(
    field: Field, target: fmpq_mpoly, blocks: list[_Block], relations: Sequence[Term]
) -> list[tuple[Term, ...]]:
    equations = {r: field.quotient(gap(r))[0] for r in relations if r.op == "eq"}
    roots = zip(field.ring.gens(), field.bases, field.orders, strict=True)
    known = [unit**order - field.quotient(base)[0] for unit, base, order in roots if order > 1]
    zeros = [*equations.values(), *filter(None, known)]
    blocks = [b._replace(basis=[m for m in b.basis if _reduced(m, zeros) == m]) for b in blocks]
    rows: list[tuple[Term, ...]] = []
    for block, size, root in _squares(_reduced(target, zeros), blocks, zeros):
        target -= size * block.weight * root**2
        scale = forms.content(root)
        rows.append(
            (number(size * scale**2), forms.as_term(field, root / scale) ** 2, *block.facts)
        )
    for equation, zero in equations.items():
        multiple, target = divmod(target, zero)
        rows.append((forms.as_term(field, multiple), equation))
    return rows


def _reduced(polynomial: fmpq_mpoly, zeros: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    for zero in zeros:
        polynomial %= zero
    return polynomial


class _System:
    """The linear equations on the Gram matrices, one for each monomial, in echelon form."""

    def __init__(
        self, target: fmpq_mpoly, blocks: list[_Block], zeros: Sequence[fmpq_mpoly]
    ) -> None:
        need(sum(len(block.basis) ** 2 for block in blocks) <= 8 * _MOST_UNKNOWNS)
        rows: dict[Any, dict[tuple[int, int, int], fmpq]] = {m: {} for m in target.monoms()}
        for b, (_, weight, basis) in enumerate(blocks):
            for i, j in combinations_with_replacement(range(len(basis)), 2):
                entry = _reduced(weight * basis[i] * basis[j] * (1 if i == j else 2), zeros)
                for monomial, coefficient in entry.terms():
                    rows.setdefault(monomial, {})[b, i, j] = coefficient
        kept = _worth_keeping(target, rows, blocks)
        self.kept = [
            [i for i in range(len(k.basis)) if (b, i) in kept] for b, k in enumerate(blocks)
        ]
        self.unknowns = [
            (b, *pair)
            for b, own in enumerate(self.kept)
            for pair in combinations_with_replacement(own, 2)
        ]
        live = {m: row for m, row in rows.items() if row or target[m]}
        need(
            self.unknowns and len(self.unknowns) <= _MOST_UNKNOWNS and len(live) <= _MOST_MONOMIALS
        )
        table = [[*(row.get(u, 0) for u in self.unknowns), target[m]] for m, row in live.items()]
        echelon, rank = fmpq_mat(table).rref()
        self.rows = [{c: v for c, v in enumerate(row) if v} for row in echelon.tolist()[:rank]]
        need(min(self.rows[-1]) < len(self.unknowns))

    def approximate(self) -> list[Any]:
        import numpy as np

        from gtproofs.prover.polynomials.semidefinite import central_solution

        matrices = [np.zeros((len(self.rows), len(own), len(own))) for own in self.kept]
        wanted = np.array([float(row.get(len(self.unknowns), 0)) for row in self.rows])
        for r, row in enumerate(self.rows):
            for column in row.keys() - {len(self.unknowns)}:
                b, i, j = self.place(column)
                matrices[b][r, i, j] += float(row[column]) / 2
                matrices[b][r, j, i] += float(row[column]) / 2
        return need(central_solution([matrix for matrix in matrices if matrix.size], wanted))

    def place(self, column: int) -> tuple[int, int, int]:
        b, i, j = self.unknowns[column]
        return b, self.kept[b].index(i), self.kept[b].index(j)

    def exact(self, grams: list[Any], denominator: int) -> list[list[list[fmpq]]]:
        """Round the free entries, and solve for the others."""
        live = [b for b, own in enumerate(self.kept) if own]
        places = [(live.index(b), i, j) for b, i, j in map(self.place, range(len(self.unknowns)))]
        values = [fmpq(round(grams[b][i, j] * denominator), denominator) for b, i, j in places]
        values.append(fmpq(-1))
        for row in self.rows:
            values[min(row)] -= sum(coefficient * values[c] for c, coefficient in row.items())
        matrices = [[[fmpq(0)] * len(gram) for _ in gram] for gram in grams]
        for (b, i, j), value in zip(places, values, strict=False):
            matrices[b][i][j] = matrices[b][j][i] = value
        return matrices


def _worth_keeping(
    target: fmpq_mpoly, rows: dict[Any, dict[tuple[int, int, int], fmpq]], blocks: list[_Block]
) -> set[tuple[int, int]]:
    """Diagonal entries of one sign that must add up to 0 are all 0, and so are their rows."""
    kept = {(b, i) for b, block in enumerate(blocks) for i in range(len(block.basis))}
    size = 0
    while size != len(kept):
        size = len(kept)
        for monomial, row in rows.items():
            rows[monomial] = row = {
                (b, i, j): c for (b, i, j), c in row.items() if {(b, i), (b, j)} <= kept
            }
            one_sign = len({c > 0 for c in row.values()}) == 1
            if one_sign and not target[monomial] and all(i == j for _, i, j in row):
                kept -= {(b, i) for b, i, _ in row}
    return kept


def _squares(
    target: fmpq_mpoly, blocks: list[_Block], zeros: Sequence[fmpq_mpoly]
) -> list[tuple[_Block, fmpq, fmpq_mpoly]]:
    """(block, c, s), with c > 0, such that the target is the sum of c * weight * s^2."""
    if target.is_zero():
        return []
    for _ in range(_REDUCTIONS):
        check_time()
        system = _System(target, blocks, zeros)
        grams = system.approximate()
        pairs = zip(blocks, system.kept, strict=True)
        blocks = [b._replace(basis=[b.basis[i] for i in own]) for b, own in pairs if own]
        for denominator in (1, 2, 12, 120, 10**4, 10**6, 10**9):
            exact = zip(blocks, system.exact(grams, denominator), strict=True)
            if found := attempt(list, (s for pair in exact for s in _completed(*pair))):
                return found
        from gtproofs.prover.polynomials.semidefinite import ranges

        spans = zip(blocks, need(ranges(grams)), strict=True)
        blocks = [b._replace(basis=[_combined(row, b.basis) for row in rows]) for b, rows in spans]
    raise Failed


def _combined(row: Sequence[float], basis: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    return sum(_small_fraction(c) * element for c, element in zip(row, basis, strict=True))


def _small_fraction(value: float) -> fmpq:
    for limit, tolerance in ((4, 3e-3), (32, 1e-4), (1000, 1e-6), (10**5, 1)):
        guess = Fraction(value).limit_denominator(limit)
        if abs(guess - value) < tolerance * max(1, abs(value)):
            break
    return fmpq(guess.numerator, guess.denominator)


def _completed(block: _Block, gram: list[list[fmpq]]) -> Iterator[tuple[_Block, fmpq, fmpq_mpoly]]:
    """Complete the squares one by one. Raises Failed unless the matrix is semidefinite."""
    for i, row in enumerate(gram):
        need(row[i] > 0 or not any(row))
        if row[i]:
            yield block, row[i], sum(c * e for c, e in zip(row, block.basis, strict=True)) / row[i]
            for j in range(i + 1, len(gram)):
                factor = gram[j][i] / row[i]
                gram[j] = [a - factor * b for a, b in zip(gram[j], row, strict=True)]
