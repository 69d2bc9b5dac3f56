"""Successive difference substitution: cut a cone until a form's sign is plain in each part.

A few negative coefficients are absorbed in squares. That settles the neighbourhood of a zero on a
ray, which looks the same however far it is cut.
"""

from collections.abc import Sequence
from itertools import combinations
from math import comb, exp, lgamma, log
from typing import TypeAlias

from flint import fmpq

from gtproofs.prover.context import need
from gtproofs.prover.polynomials.cones import Cone, Square
from gtproofs.prover.polynomials.rings import (
    Budget,
    Claim,
    Plan,
    Polynomial,
    log_size,
    present,
    short_root,
)

_Exponents: TypeAlias = tuple[int, ...]
_Terms: TypeAlias = dict[_Exponents, fmpq]
_DEEPEST = 40
_MOST_ABSORBED = 40


def by_subdividing(
    claim: Claim, cone: Cone, constraints: Sequence[Claim], budget: Budget, depth: int = 0
) -> Plan:
    """For a homogeneous polynomial. Parts where a constraint fails are left out."""

    def deeper(part: Cone) -> Plan:
        return by_subdividing(claim, part, constraints, budget, depth + 1)

    size = max(len(present(claim.polynomial)) - 1, 0)
    degree = max(int(claim.polynomial.total_degree()), 0)
    budget.spend(comb(degree + size, degree))  # at most this many terms, before the work is done
    whole, expansion = cone.expanded(claim.polynomial), cone.restricted(claim.polynomial)
    budget.spend(len(whole))
    if cone.is_plain(claim.op, expansion):
        return lambda: cone.proof(claim, whole)
    if plan := cone.excluded(constraints, claim):
        return plan
    need(depth < _DEEPEST)
    involved = sorted(present(expansion, *[cone.restricted(c.polynomial) for c in constraints]))
    if free := [i for i in involved if cone.signs[i] is None]:
        return cone.by_sign(free[0], deeper)
    terms = {tuple(map(int, exponents)): c for exponents, c in expansion.terms()}
    if _has_negative_corner(terms):
        need(constraints and not _fails_inside(expansion, cone, constraints))
        return cone.halves(*longest_edge(cone, involved), deeper)
    squares = _absorbing(expansion, terms)
    if squares is None:
        return cone.halves(*_most_curved_edge(terms, cone), deeper)
    absorbed = sum(weight * root**2 for weight, root in squares)
    if cone.is_plain(claim.op, expansion - absorbed):
        return lambda: cone.proof(claim, whole - absorbed, squares)
    if weak := [i for i in involved if cone.signs[i] == "le"]:
        return cone.by_sign(weak[0], deeper)
    need(squares)
    return cone.halves(*_most_curved_edge(terms, cone), deeper)


def _has_negative_corner(terms: _Terms) -> bool:
    """Whether a negative term outweighs all the others somewhere, as far as is quickly seen."""
    if not terms:
        return False
    axes = [i for i in range(len(next(iter(terms)))) if any(e[i] for e in terms)]
    for axis in axes:
        for extreme in (max, min):
            degree = extreme(e[axis] for e in terms)
            face = [e for e in terms if e[axis] == degree]
            if terms[max(face)] < 0 or terms[min(face)] < 0:
                return True
    return sum(terms.values()) < 0


def _fails_inside(expansion: Polynomial, cone: Cone, constraints: Sequence[Claim]) -> bool:
    size = len(cone.signs)
    points = [[1000 if i == heavy else 1 for i in range(size)] for heavy in range(-1, size)]
    bounds = [cone.restricted(constraint.polynomial) for constraint in constraints]
    return any(expansion(*x) < 0 and all(bound(*x) > 0 for bound in bounds) for x in points)


def longest_edge(cone: Cone, indices: Sequence[int]) -> tuple[int, int]:
    rays = {i: [float(x) / _length(cone, i) for x in cone.rays[i]] for i in indices}
    need(len(rays) > 1)
    return max(
        combinations(indices, 2),
        key=lambda e: sum((x - y) ** 2 for x, y in zip(rays[e[0]], rays[e[1]], strict=True)),
    )


def _length(cone: Cone, index: int) -> float:
    return float(sum(map(abs, cone.rays[index])))


def _most_curved_edge(terms: _Terms, cone: Cone) -> tuple[int, int]:
    """Bernstein's coefficients differ from the values by about their second differences."""
    lengths = [log(_length(cone, i)) for i in range(len(cone.rays))]

    def size(exponents: _Exponents) -> float:
        pairs = zip(exponents, lengths, strict=True)
        return log_size(terms[exponents]) + sum(lgamma(e + 1) - e * length for e, length in pairs)

    worst = max((e for e, c in terms.items() if c < 0), key=size)

    def beside(up: int, down: int) -> float:
        moved = tuple(e + (i == up) - (i == down) for i, e in enumerate(worst))
        if moved not in terms:
            return 0
        return exp(min(size(moved) - size(worst), 500)) * (1 if terms[moved] > 0 else -1)

    edges = list(combinations([i for i, e in enumerate(worst) if e], 2))
    return max(need(edges), key=lambda edge: beside(*edge) + beside(*edge[::-1]))


def _absorbing(expansion: Polynomial, terms: _Terms) -> list[Square] | None:
    """Squares that leave no negative term, by the inequality of the means. Greedy."""
    ring = expansion.context()
    squares = _squares_on_faces(expansion, terms)
    if squares:
        rest = expansion - sum(weight * root**2 for weight, root in squares)
        terms = {tuple(map(int, exponents)): c for exponents, c in rest.terms()}
    negative = [e for e, c in terms.items() if c < 0]
    if len(negative) > _MOST_ABSORBED:
        return None
    packed = {sum(e << 10 * i for i, e in enumerate(each)): each for each in terms}
    spare = {key: terms[e] for key, e in packed.items() if terms[e] > 0}
    pairs = {
        key: [(low, 2 * key - low) for low in spare if low < key and 2 * key - low in spare]
        for key, e in packed.items()
        if terms[e] < 0
    }
    found = []
    for key in sorted(pairs, key=lambda key: len(pairs[key])):
        lacking = -terms[packed[key]] / 2
        for low, high in sorted(pairs[key], key=lambda p: -spare[p[0]] * spare[p[1]]):
            if lacking and spare[low] and spare[high]:
                ratio = short_root(spare[high] / spare[low])
                share = min(lacking, spare[low] * ratio, spare[high] / ratio)
                spare[low] -= share / ratio
                spare[high] -= share * ratio
                lacking -= share
                found.append((packed[low], packed[high], share, ratio))
        if lacking:
            return None
    for one, other, share, ratio in found:
        common = tuple(map(min, one, other))
        x, y = (tuple((a - b) // 2 for a, b in zip(e, common, strict=True)) for e in (one, other))
        squares.append((ring.term(share / ratio, common), ring.from_dict({x: 1, y: -ratio})))
    return squares


def _squares_on_faces(expansion: Polynomial, terms: _Terms) -> list[Square]:
    """An irrational zero on the boundary is never a ray, but shows as a repeated factor there."""
    for axis in present(expansion):
        if any(c < 0 and not exponents[axis] for exponents, c in terms.items()):
            face = expansion.subs({axis: 0})
            root = expansion.context().constant(1)
            for factor, count in face.factor_squarefree()[1]:
                root *= factor ** (count // 2 * (len(factor) > 1))
            if not root.is_constant() and all(c > 0 for c in (face / root**2).coeffs()):
                return [(face / root**2, root)]
    return []
