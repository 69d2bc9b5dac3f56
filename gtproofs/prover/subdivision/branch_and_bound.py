"""Branch and bound: planning a subdivision for the kernel to check."""

from collections.abc import Callable, Sequence
from itertools import islice, product

from flint import ctx, fmpq

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.subdivision import BOUND, EXCLUDE, HALVE, halves, is_excluded, subdivide
from gtproofs.kernel.taylor import Box, is_positive, taylor_range
from gtproofs.kernel.terms import COMPARISONS, ONE, Term, build, is_variable, le, number, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import Context, Failed, check_time, need
from gtproofs.prover.segments import outward, range_of

_PRECISION = 320
_DEGREE_ALONE, _DEGREE_TOGETHER = 7, 2
_NEAR = fmpq(1, 2**60)  # sin(1/x) has no value at 0, but is bounded around it
_PIECES = {1: 60, 2: 1500, 3: 20_000}


def subdividing(context: Context, goal: Term, effort: int) -> Theorem:
    """Cut a bounded domain into pieces, on each of which a Taylor bound is positive."""
    need(effort in _PIECES)
    box, constraints = domain_of(context, goal)
    with ctx.workprec(_PRECISION):
        for corner in islice(product(*box.values()), 16):
            point = {name: (value, value) for name, value in zip(box, corner, strict=True)}
            excluded = (is_excluded(constraint, point) for constraint in constraints)
            around = {name: (value - _NEAR, value + _NEAR) for name, (value, _) in point.items()}
            settled = (is_positive(gap(goal), piece, 0) for piece in (point, around))
            need(any(settled) or any(excluded))
    return on_box(context, goal, box, constraints, _PIECES[effort], _give_up)


def after_factoring(context: Context, goal: Term, effort: int) -> Theorem:
    """The sides may have met only where a factor vanishes, which is now divided out."""
    need(len(goal.variables) > 1)
    return subdividing(context, goal, effort)


def domain_of(context: Context, goal: Term) -> tuple[Box, list[Term]]:
    """A box around the domain of the goal's variables, and the conditions that cut into it."""
    need(goal.variables and not forms.is_opaque(goal))
    box = {}
    for variable in sorted(goal.variables, key=rank):
        segment = range_of(context, variable)
        box[variable] = (
            outward(need(segment.low).value, False),
            outward(need(segment.high).value, True),
        )
    constraints = [
        h
        for h in context.ordered
        if h.op in COMPARISONS[:3] and h.variables <= goal.variables and not forms.is_opaque(h)
        if len(h.variables) > 1 or not forms.is_linear(h)
    ]
    return box, constraints


def _give_up(box: Box, depth: int) -> None:
    need(depth < 26 * len(box))


def on_box(
    context: Context,
    goal: Term,
    box: Box,
    constraints: Sequence[Term],
    budget: int,
    when_halving: Callable[[Box, int], None],
) -> Theorem:
    """`when_halving` sees each unsettled piece and its depth, and raises to end the search."""
    difference, plan, used = gap(goal), list[str](), list[Term]()
    degree = _DEGREE_ALONE if len(box) == 1 else _DEGREE_TOGETHER
    waiting = [(box, 0)]
    with ctx.workprec(_PRECISION):
        while waiting:
            check_time()
            need(len(plan) < budget)
            piece, depth = waiting.pop()
            if is_positive(difference, piece, 0):
                plan.append(f"{BOUND}0")
            elif excluding := next((c for c in constraints if is_excluded(c, piece)), None):
                used += [excluding] * (excluding not in used)
                plan.append(f"{EXCLUDE}{used.index(excluding)}")
            elif (index := _coordinate_to_halve(difference, piece, box, degree)) is None:
                plan.append(f"{BOUND}{degree}")
            else:
                when_halving(piece, depth)
                centre = {name: ((low + high) / 2,) * 2 for name, (low, high) in piece.items()}
                violated = is_positive(-difference, centre, 0)
                if violated and not any(is_excluded(c, centre) for c in constraints):
                    context.notice({x: ends[0] for x, ends in centre.items() if is_variable(x)})
                    raise Failed
                plan.append(f"{HALVE}{index}")
                waiting += [(half, depth + 1) for half in reversed(halves(piece, index))]
    ranges = tuple((name, number(low), number(high)) for name, (low, high) in box.items())
    return context.close(subdivide(goal, ranges, tuple(used), " ".join(plan), _PRECISION))


def _coordinate_to_halve(term: Term, piece: Box, whole: Box, degree: int) -> int | None:
    """None if the Taylor bound settles the piece."""
    shares = [(piece[x][1] - piece[x][0]) / (high - low or 1) for x, (low, high) in whole.items()]
    widest = shares.index(max(shares))
    try:
        enclosure, changes = taylor_range(term, piece, degree)
    except (Undefined, Unsettled):
        return widest
    if enclosure > 0:
        return None
    worst = max(range(len(changes)), key=lambda index: changes[index].rad())
    return worst if shares[worst] * 64 > shares[widest] else widest


def with_free_angles(context: Context, goal: Term, box: Box, angles: Sequence[Term]) -> Theorem:
    """Subdivide, treating the sine and cosine of each angle as any point of the unit circle."""
    present = set(subterms(goal))
    box, circles = {x: ends for x, ends in box.items() if x in present}, []
    for angle in angles:
        pair = [build(name, angle) for name in ("sin", "cos")]
        for atom in (atom for atom in pair if atom in present):
            box[atom] = fmpq(-1), fmpq(1)
            for end, side in ((ONE, le(atom, 1)), (-ONE, le(-1, atom))):
                bound = context.close(law(f"{atom.op} is bounded", angle, end))
                context.proved[side] = context.close(combination(side, (bound.conclusion,)), bound)
        if all(atom in present for atom in pair):
            circles.append(law("Pythagoras", angle).conclusion)
            context.proved[circles[-1]] = context.close(law("Pythagoras", angle))
    return on_box(context, goal, box, circles, _PIECES[2], _give_up)
