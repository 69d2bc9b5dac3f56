"""Inequalities in one variable.

Subdivision settles a compact stretch on which the gap is positive. What remains are its ends: at
a zero the function must grow away from it, and an infinite or singular end is moved to 0+.
"""

from flint import fmpq

from gtproofs.kernel.operators import log
from gtproofs.kernel.taylor import Box
from gtproofs.kernel.terms import ONE, PI, ZERO, Term, le, number, substitute
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening, join_cases
from gtproofs.prover.calculus import singular_ends
from gtproofs.prover.calculus.monotonicity import difficulty, from_anchor, real_variable, scalings
from gtproofs.prover.context import Context, Failed, attempt, first, need, under_way
from gtproofs.prover.segments import (
    End,
    Segment,
    closed_forms,
    is_smooth_at,
    outward,
    range_of,
    value_at,
)
from gtproofs.prover.subdivision.branch_and_bound import on_box

_DEEPEST, _PIECES, _ZERO_DEPTH, _LAST_DEPTH = 40, 3000, 30, 240


class _Touches(Exception):
    """Subdivision has closed in on a zero at `args[0]`."""


def on_interval(context: Context, goal: Term, effort: int) -> Theorem:
    """Treat the one variable as a real number between constant bounds."""
    need(len(goal.variables) == 1 and not forms.is_opaque(goal) and not forms.is_linear(goal))
    need(not any(atom.op in ("abs", "ite", "floor") for atom in forms.atoms(goal.args[1])))
    need(not any(a.op == "uppergamma" and a.args[0].variables for a in forms.atoms(goal.args[1])))
    (name,) = goal.variables
    bounds, real = range_of(context, name), real_variable(name)
    if not substitute(goal, {log(name): PI}).variables and len(forms.atoms(goal.args[1])) > 1:
        return _in_logarithm(context, goal, bounds, real)
    segment = Segment(real, bounds.low, bounds.high)
    goal = substitute(goal, {name: real})
    for point, value in zip(segment.grid, segment.values(goal.args[1]), strict=True):
        if value is not None and value < 0:
            context.notice({name: point.data})  # so that no greater effort is spent
            raise Failed
    proof = on_segment(context, goal, segment)
    return context.close(proof if real is name else instantiate(proof, ((real, name),)))


def _in_logarithm(context: Context, goal: Term, bounds: Segment, real: Term) -> Theorem:
    """The goal speaks only of log x, which then serves as the variable."""
    ends = [
        End(normalised(context, log(end.value)).term, end.excluded)
        if end and outward(end.value, False) > 0
        else None
        for end in (bounds.low, bounds.high)
    ]
    inner = context.under(Segment(real, *ends).conditions)
    proof = deepening(inner, substitute(goal, {log(bounds.variable): real}), 1)
    return context.close(instantiate(proof, ((real, log(bounds.variable)),)))


def on_segment(origin: Context, goal: Term, segment: Segment) -> Theorem:
    """The goal 0 < p or 0 <= p, from the segment's conditions alone."""
    context = origin.under(segment.conditions)
    if goal in context.proved:
        return context.proved[goal]
    need(goal not in context.segments and context.memory.depth < _DEEPEST)
    context.memory.depth += 1
    try:
        with under_way(context.segments, goal):
            need(len(segment.grid) > 40 and segment.looks_nonnegative(goal.args[1]))
            context.proved[goal] = _analysed(context, goal, segment)
    finally:
        context.memory.depth -= 1
    return context.proved[goal]


def _analysed(context: Context, goal: Term, segment: Segment) -> Theorem:
    polynomial, x = goal.args[1], segment.variable
    at_ends = {
        s: value_at(polynomial, x, end.value) if (end := segment.end(s)) else None for s in (-1, 1)
    }
    troubled = [side for side, value in at_ends.items() if value is None or not value > 0]
    need(not any(value < 0 for value in at_ends.values() if value is not None))
    need(goal.op == "le" or all(end.excluded for s in troubled if (end := segment.end(s))))
    if not troubled:
        return _compact(context, goal, segment)
    if theorem := attempt(_monotone_throughout, context, goal, segment):
        return theorem
    if len(troubled) == 2:
        return _in_two(context, goal, segment, _simple_point_inside(segment))
    (side,) = troubled
    end = segment.end(side)
    if end and at_ends[side] is not None and is_smooth_at(polynomial, x, end.value):
        return _leaving_zero(context, goal, segment, side)
    if not end and not side * outward(need(segment.end(-side)).value, side < 0) > 0:
        return _in_two(context, goal, segment, number(side))
    if not end or end.value is not ZERO or side > 0:
        return singular_ends.moved_to_zero(context, goal, segment, side)
    if theorem := singular_ends.simplified(context, goal, segment):
        return theorem
    reach, finish = singular_ends.estimate(context, goal, segment)
    if reach is None:
        return finish(context)
    near, far = segment.cut_at(reach)
    proofs = finish(context.under(near.conditions)), on_segment(context, goal, far)
    return join_cases(context, le(x, reach), *proofs)


def _in_two(context: Context, goal: Term, segment: Segment, point: Term) -> Theorem:
    proofs = [on_segment(context, goal, part) for part in segment.cut_at(point)]
    return join_cases(context, le(segment.variable, point), *proofs)


def _simple_point_inside(segment: Segment) -> Term:
    points = segment.grid
    if not (segment.low or segment.high):
        return ZERO
    middle = len(points) // 2 if segment.low and segment.high else 18 if segment.low else -19
    return _simplest_between(points[middle - 2].data, points[middle + 2].data)


def _simplest_between(low: fmpq, high: fmpq) -> Term:
    scale = fmpq(1)
    while not low < (point := ((low * scale).floor() + 1) / scale) < high:
        scale *= 2
    return number(point)


def _monotone_throughout(context: Context, goal: Term, segment: Segment) -> Theorem:
    """Come from one end, if that leaves a simpler derivative to deal with."""
    polynomial, x = goal.args[1], segment.variable
    level = difficulty(polynomial, x)
    need(level[0])
    return first(
        attempt(from_anchor, context, goal, scaling, x, end.value, side, 1)
        for scaling in scalings(context, polynomial, x)
        for side in (1, -1)
        if scaling.difficulty < level and (end := segment.end(-side))
        if value_at(scaling.function, x, end.value) is not None
        if segment.looks_nonnegative(side * scaling.slope)
    )


def _leaving_zero(context: Context, goal: Term, segment: Segment, side: int) -> Theorem:
    """Near a zero at this end the function grows, as far as its derivative keeps its sign."""
    polynomial, x, zero = goal.args[1], segment.variable, need(segment.end(side)).value
    usable = [
        v for v in scalings(context, polynomial, x) if value_at(v.function, x, zero) is not None
    ]
    level = difficulty(polynomial, x)[0]
    scaling = min(need(usable), key=lambda v: (v.difficulty[0] >= level, v.scale is not ONE))
    slopes = segment.values(-side * scaling.slope)[::-side]
    good = next((i for i, s in enumerate(slopes) if s is None or s < 0), len(slopes))
    if good == len(slopes) and (
        theorem := attempt(from_anchor, context, goal, scaling, x, zero, -side, 1)
    ):
        return theorem
    need(good > 1)
    points = segment.grid[::-side]
    last = max(good - 2, 1) if good < 12 else (good + 6) // 2
    return _in_two(
        context,
        goal,
        segment,
        _simplest_between(*sorted(p.data for p in points[last - 1 : last + 1])),
    )


def _compact(context: Context, goal: Term, segment: Segment) -> Theorem:
    polynomial, x = goal.args[1], segment.variable
    low, high = outward(need(segment.low).value, False), outward(need(segment.high).value, True)

    def look_for_zero(piece: Box, depth: int) -> None:
        need(depth < _LAST_DEPTH)
        if depth in (_ZERO_DEPTH, 2 * _ZERO_DEPTH):
            for point in closed_forms(*piece[x]):
                value = value_at(polynomial, x, point)
                if value is not None and value.contains(0) and low < outward(point, False) < high:
                    raise _Touches(point)

    try:
        return on_box(context, goal, {x: (low, high)}, [], _PIECES, look_for_zero)
    except _Touches as touching:
        need(goal.op == "le")
        return _in_two(context, goal, segment, touching.args[0])
