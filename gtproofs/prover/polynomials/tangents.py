"""Replace a square root r by a rational bound that touches it on the rays of a cone.

For any L, r lies between 2 r^2 L / (r^2 + L^2) and (r^2 + L^2) / (2 L), with an error of the second
order in r - L. This loses a little, but unlike squaring it needs the sign of only one side.
"""

from collections.abc import Sequence
from functools import cache

from flint import fmpq

from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import need
from gtproofs.prover.polynomials.cones import Cone
from gtproofs.prover.polynomials.rings import Claim, Polynomial, divided, present, square_root
from gtproofs.prover.polynomials.roots import Root, Step
from gtproofs.prover.polynomials.systems import System


def interpolant(
    system: System, root: Root, partner: Root | None, cone: Cone, indices: Sequence[int]
) -> tuple[Polynomial, Polynomial]:
    """(x, y) with x/y close to r/L, for an L that is r on the rays of these coordinates.

    L may be a multiple of a partner, another square root, which lends it half a degree.
    """
    ring, unit = system.ring, system.ring.unit
    above, below, factor = root.radicand, root.coefficient, ring.one
    if partner:
        above, below = above * partner.coefficient, below * partner.radicand
        factor = ring.generators[partner.index]
    need(not present(above, below) & system.roots.keys())
    above, below = ring.homogeneous(above), ring.homogeneous(below)
    excess = int(above.total_degree() - below.total_degree())
    degree = excess // 2 if unit not in present(above, below) else 0
    if spare := excess - 2 * degree:  # made up by the unit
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
        weight = fmpq(1) if below.is_constant() else square_root(low)
        top += share * (weight * square_root(high / low) if low else square_root(high))
        bottom, total = bottom + share * weight, total + share
    top, bottom = top * total ** max(degree, 0), bottom * total ** max(-degree, 0)
    need(bool(top and bottom))
    common = top.gcd(bottom)
    return ring.affine(ring.generators[root.index] * bottom / common), ring.affine(
        factor * top / common
    )


def tangent_step(claim: Claim, u: Polynomial, v: Polynomial, x: Polynomial, y: Polynomial) -> Step:
    """(u + v) (x^2 + y^2) = v (x^2 + y^2) + 2 u x y + u (x - y)^2, for a nonnegative part u."""
    ring = claim.ring
    leading, scale = Claim(ring, "le", u), Claim(ring, "lt", x**2 + y**2)
    bound = Claim(ring, claim.op, v * scale.polynomial + 2 * u * x * y)

    def rule() -> Theorem:
        rows = [(bound.relation,), (leading.relation, ring.written(x - y) ** 2)]
        return divided(claim.relation, rows, [scale.relation])

    return Step([leading, scale, bound], cache(rule))
