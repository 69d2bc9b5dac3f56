"""Witnesses at which an equation has a root with no closed form. Untrusted."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from flint import arb, ctx

from gtproofs.kernel.terms import Term, name_of, substitute
from gtproofs.prover.rounding import folded, simplest_between, value_of
from gtproofs.refuter.candidates import Trial
from gtproofs.refuter.domains import PRECISION, Axis
from gtproofs.refuter.examples import Witness
from gtproofs.refuter.existence import Root
from gtproofs.syntax.statements import exact_text

ACCURACY = 1e-20
_DRAWS = 40


def at_roots(trial: Trial, hypotheses: Sequence[Term]) -> Iterator[Witness]:
    """Each equation is solved for its last variable, which then lies between two ends."""
    ctx.prec, random, domain = PRECISION, Random(0), trial.domain
    for _ in range(_DRAWS):
        position, near, pinned = domain.draw(random, 2), dict[Term, Term](), dict[int, arb]()
        point: dict[Term, Term] = {}
        roots: dict[Term, Root] = {}
        for axis in domain.axes:
            value, name = domain.point_at(position, pinned=pinned)[axis.index], axis.variable
            own = [h for h in hypotheses if h.op == "eq" and _is_last(axis, h, domain.variables)]
            if not value.is_finite():
                break
            if axis.is_solved_for and own:
                # A later root is less certain, as it moves with the earlier ones.
                reach = (abs(value) + 1) * arb(10) ** (4 * len(roots) - 45)
                ends = [simplest_between(value + a * reach, value + b * reach) for a, b in _SIDES]
                roots[name] = Root(substitute(own[0], point), *ends)  # type: ignore[arg-type]
                near[name] = roots[name].low
            elif line := next((root for op, _, root in axis.limits if op == "eq"), None):
                point[name] = folded(substitute(line, point))
                near[name] = substitute(point[name], near)
            else:
                span = axis.span([pinned[i] for i in range(axis.index)])
                room = min(
                    abs(value - x).mid() for x in (arb(0), *[end.value for end in span.ends])
                )
                if not (
                    short := simplest_between(value - room / 20, value + room / 20, axis.whole)
                ):
                    break
                near[name] = point[name] = short
            pinned[axis.index] = value if name in roots else value_of(near[name])
        else:
            sides = trial.sides(list(pinned.values()))
            if sides and (trial.violated(sides) or not any(goal.variables for goal in trial.goals)):
                described = {
                    name_of(v): _text(near[v], v in point and not point[v].free) for v in near
                }
                reduction = partial(substitute, replacements=near)
                shown = dict(sorted(described.items()))
                yield Witness(point, roots, {}, shown, reduction, accuracy=ACCURACY)


_SIDES = (-2, -1), (1, 2)


def _is_last(axis: Axis, equation: Term, order: Sequence[Term]) -> bool:
    return max(map(order.index, equation.variables), default=-1) == axis.index


def _text(value: Term, is_exact: bool) -> str:
    return exact_text(value) if is_exact else f"about {value_of(value).str(12, radius=False)}"
