"""Replace a root r by a rational bound that touches it on the rays of a cone.

By the inequality of the means, k r L^(k-1) <= r^k + (k-1) L^k, with an error of the second order in
r - L, and likewise with r and L exchanged. This loses a little, but unlike the product of the
conjugates it needs the sign of only one part, and hardly raises the degree.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from flint import fmpq

from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import need
from gtproofs.prover.polynomials.cones import Cone
from gtproofs.prover.polynomials.rings import Claim, Polynomial, divided, present, short_root
from gtproofs.prover.polynomials.roots import Root, Step
from gtproofs.prover.polynomials.systems import System

_Value = TypeVar("_Value", fmpq, Polynomial)


def interpolant(
    system: System, root: Root, partner: Root | None, cone: Cone, indices: Sequence[int]
) -> tuple[Polynomial, Polynomial]:
    """(x, y) with x/y close to r/L, for an L that is r on the rays of these coordinates.

    L may be a multiple of a partner, another root of the same order, which may lend it a
    fraction of a degree or an irrational factor.
    """
    ring, unit, order = system.ring, system.ring.unit, root.order
    above, below, factor = root.radicand, root.coefficient, ring.one
    if partner:
        above, below = above * partner.coefficient, below * partner.radicand
        factor = ring.generators[partner.index]
    need(not present(above, below) & system.roots.keys())
    above, below = ring.homogeneous(above), ring.homogeneous(below)
    excess = int(above.total_degree() - below.total_degree())
    degree = excess // order if unit not in present(above, below) else 0
    if spare := excess - order * degree:  # made up by the unit
        need(unit in system.roots or any(cone.rays[i][unit] for i in indices))
        above *= ring.generators[unit] ** max(-spare, 0)
        below *= ring.generators[unit] ** max(spare, 0)
    top = bottom = total = 0 * ring.one
    for i in indices:
        length = sum(map(abs, cone.rays[i]))
        point = [entry / length for entry in cone.rays[i]]
        if unit in system.roots:
            point[unit] = system.roots[unit].value(point) or fmpq(0)
        high, low = above(*point), below(*point)
        need(high >= 0 and low >= 0)
        share = cone.coordinates[i] * length
        weight = fmpq(1) if below.is_constant() else short_root(low, order)
        top += share * (weight * short_root(high / low, order) if low else short_root(high, order))
        bottom, total = bottom + share * weight, total + share
    top, bottom = top * total ** max(degree, 0), bottom * total ** max(-degree, 0)
    need(bool(top and bottom))
    common = top.gcd(bottom)
    return ring.affine(ring.generators[root.index] * bottom / common), ring.affine(
        factor * top / common
    )


def tangent_terms(u: _Value, v: _Value, x: _Value, y: _Value, order: int) -> tuple[_Value, _Value]:
    """Their sum is u + v times a positive scale, less a nonnegative multiple of u."""
    return v * (x**order + (order - 1) * y**order), order * u * x * y ** (order - 1)


def tangent_step(
    claim: Claim, u: Polynomial, v: Polynomial, x: Polynomial, y: Polynomial, order: int
) -> Step:
    """For a claim u + v with u nonnegative, in which x/y and v/u have the same power of a root."""
    ring = claim.ring
    leading, scale = Claim(ring, "le", u), Claim(ring, "lt", x**order + (order - 1) * y**order)
    spare = Claim(ring, "le", sum((i + 1) * y**i * x ** (order - 2 - i) for i in range(order - 1)))
    bound = Claim(ring, claim.op, sum(tangent_terms(u, v, x, y, order)))

    def rule() -> Theorem:
        rows = [(bound.relation,), (leading.relation, spare.relation, ring.written(x - y) ** 2)]
        return divided(claim.relation, rows, [scale.relation])

    return Step([leading, scale, spare, bound], cache(rule))
