"""Inequalities in several variables whose sides meet at isolated points of a box."""

from itertools import product

from flint import fmpq

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.subdivision import above_tangent
from gtproofs.kernel.taylor import Box
from gtproofs.kernel.terms import Term, le, number, opposite, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.algebra.splitting import deepening, join_cases
from gtproofs.prover.context import Context, Failed, attempt, first, need
from gtproofs.prover.segments import closed_forms, outward, value_at
from gtproofs.prover.subdivision.branch_and_bound import domain_of, on_box

_PIECES, _ZERO_DEPTH, _MOST_ZEROS = 4000, 22, 8


class _Touches(Exception):
    """Subdivision has closed in on a zero, whose coordinates are `args[0]`."""


def around_zeros(context: Context, goal: Term, effort: int) -> Theorem:
    """Near each zero the gap is convex, so above its tangent plane. Subdivide the rest."""
    need(goal.op == "le" and 1 < len(goal.variables) <= 4 and effort == 2)
    box, constraints = domain_of(context, goal)
    for corner in product(*box.values()):
        need(
            value_at(substitute(gap(goal), dict(zip(box, map(number, corner), strict=True))))
            is not None
        )
    return _on_part(context, goal, box, constraints, _MOST_ZEROS)


def _on_part(
    context: Context, goal: Term, box: Box, constraints: list[Term], zeros: int
) -> Theorem:
    def look_for_zero(piece: Box, depth: int) -> None:
        if depth == _ZERO_DEPTH * len(box):
            for point in product(*[closed_forms(*ends) for ends in piece.values()]):
                centre = dict(zip(piece, point, strict=True))
                value = value_at(substitute(gap(goal), centre))
                if value is not None and value.contains(0):
                    raise _Touches(centre)
            raise Failed

    try:
        return on_box(context, goal, box, constraints, _PIECES, look_for_zero)
    except _Touches as touching:
        centre = touching.args[0]
    need(zeros)
    near, tangent = first(attempt(_convex, goal, centre, bits) for bits in range(2, 22, 2))
    plane = deepening(context, le(0, tangent.conclusion.args[0]), 2)
    proof = combination(goal, (plane.conclusion,), (tangent.conclusion,))
    walls = [(x, side, near[x][side]) for x in box for side in (0, 1)]

    def within(inner: Context, part: Box, remaining: list[tuple[Term, int, fmpq]]) -> Theorem:
        if not remaining:
            return inner.close(proof, plane, inner.close(tangent))
        (x, side, wall), (low, high) = remaining[0], part[remaining[0][0]]
        if not low < wall < high:
            return within(inner, part, remaining[1:])
        inside, ends = le(x, wall) if side else le(wall, x), [(wall, high), (low, wall)]
        kept = within(inner.assuming(inside), {**part, x: ends[side]}, remaining[1:])
        rest = _on_part(
            inner.assuming(opposite(inside)),
            goal,
            {**part, x: ends[1 - side]},
            constraints,
            zeros - 1,
        )
        return join_cases(inner, inside, kept, rest)

    return within(context, box, walls)


def _convex(goal: Term, centre: dict[Term, Term], bits: int) -> tuple[Box, Theorem]:
    """A box about 2^-bits around the centre, and the tangent plane's bound on it."""
    scale = fmpq(2**bits)
    below = {x: (outward(value, False) * scale).floor() for x, value in centre.items()}
    box = {x: ((step - 1) / scale, (step + 2) / scale) for x, step in below.items()}
    ranges = tuple((x, number(box[x][0]), number(box[x][1])) for x in centre)
    return box, above_tangent(gap(goal), ranges, tuple(centre.values()))
