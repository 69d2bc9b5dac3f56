"""Inequalities on a box, checked piece by piece in ball arithmetic."""

from flint import arb, ctx

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.derivatives import NotDifferentiable, derivative
from gtproofs.kernel.taylor import Box, ball, is_positive
from gtproofs.kernel.terms import Term, add, is_variable, le, substitute
from gtproofs.kernel.theorems import Fact, Refused, Sequent, require, rule
from gtproofs.kernel.values import Evaluator

Ranges = tuple[tuple[Term, Term, Term], ...]  # each (coordinate, low, high)
TAYLOR = Fact(
    "Taylor's theorem",
    "A smooth function differs from its Taylor polynomial by Lagrange's remainder",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, Theorem 5.15",
)
MOST_PIECES, HIGHEST_DEGREE, HIGHEST_PRECISION, DEEPEST = 100_000, 16, 1024, 400
HALVE, BOUND, EXCLUDE = "h", "b", "x"


def _box(ranges: Ranges) -> Box:
    require(all(len(r) == 3 and r[1].op == r[2].op == "num" for r in ranges), "ends are literals")
    require(all(name.op != "num" and low.data <= high.data for name, low, high in ranges), "no box")
    return {name: (low.data, high.data) for name, low, high in ranges}


def _inside(ranges: Ranges) -> list[Term]:
    return [side for name, low, high in ranges for side in (le(low, name), le(name, high))]


def halves(box: Box, index: int) -> list[Box]:
    name, (low, high) = list(box.items())[index]
    middle = (low + high) / 2
    return [{**box, name: (low, middle)}, {**box, name: (middle, high)}]


def is_excluded(constraint: Term, box: Box) -> bool:
    """Whether the comparison is nowhere true in the box."""
    sides = {"lt": [-1], "le": [-1], "eq": [-1, 1], "ne": []}[constraint.op]
    return any(is_positive(side * gap(constraint), box, 0) for side in sides)


@rule(TAYLOR)
def subdivide(
    goal: Term,
    ranges: Ranges,
    constraints: tuple[Term, ...],
    plan: str,
    precision: int,
) -> Sequent:
    """By subdivision, with Taylor bounds in ball arithmetic.

    The plan lists the pieces depth first, each as a letter
    and a number: halve that coordinate; bound the gap by an expansion of that degree;
    or exclude the piece by that constraint.
    """
    require(goal.op in ("lt", "le"), "the goal must be an inequality")
    require(all(c.op in ("lt", "le", "eq", "ne") for c in constraints), "not a comparison")
    require(2 <= precision <= HIGHEST_PRECISION, "the precision is out of range")
    steps = plan.split()
    require(len(steps) <= MOST_PIECES, "there are too many pieces")
    waiting, difference = [(_box(ranges), 0)], gap(goal)
    with ctx.workprec(precision):
        for step in steps:
            require(bool(waiting), "the plan is too long")
            require(len(step) <= 3 and step[1:].isdecimal(), "the plan is malformed")
            action, count, (box, depth) = step[0], int(step[1:]), waiting.pop()
            if action == HALVE:
                require(count < len(box) and depth < DEEPEST, "this cannot be halved")
                waiting += [(half, depth + 1) for half in reversed(halves(box, count))]
            elif action == EXCLUDE:
                excluded = count < len(constraints) and is_excluded(constraints[count], box)
                require(excluded, "a piece is not excluded")
            else:
                require(action == BOUND and count <= HIGHEST_DEGREE, "the plan is malformed")
                require(is_positive(difference, box, count), "a piece is not settled")
    require(not waiting, "the plan leaves pieces out")
    return [*_inside(ranges), *constraints, *needs(goal)], goal


@rule(TAYLOR)
def above_tangent(function: Term, ranges: Ranges, centre: tuple[Term, ...]) -> Sequent:
    """The function is convex on this box, so it lies above its tangent plane."""
    box = _box(ranges)
    require(all(map(is_variable, box)) and len(box) == len(centre) == len(ranges), "no such point")
    at = dict(zip(box, centre, strict=True))
    try:
        slopes = {x: derivative(function, x) for x in box}
        with ctx.workprec(128):
            # Each is defined on the whole box, or this raises. So the function is smooth there.
            values = Evaluator({x: ball(*ends) for x, ends in box.items()})
            for term in (function, *slopes.values()):
                values.value(term)
            rows = [[arb(values.value(derivative(slopes[x], y))) for y in box] for x in box]
            while rows:  # positive pivots make every Hessian in the balls positive definite
                (pivot, *first), *rest = rows
                require(pivot > 0, "it is not seen to be convex")
                rows = [
                    [a - b * row[0] / pivot for a, b in zip(row[1:], first, strict=True)]
                    for row in rest
                ]
    except (NotDifferentiable, Undefined, Unsettled):
        raise Refused("it is not seen to be smooth") from None
    plane = add(substitute(function, at), *[substitute(slopes[x], at) * (x - at[x]) for x in box])
    placed = tuple((at[x], low, high) for x, low, high in ranges)
    return [*_inside(ranges), *_inside(placed)], le(plane, function)
