"""A statement as something to try at many points, in balls. Untrusted."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence

from flint import arb, ctx

from gtproofs.kernel.terms import Term, build, is_whole, le, lt, ne, subterms
from gtproofs.prover.rounding import value_of
from gtproofs.refuter.domains import Domain, ExactPoint, may_hold
from gtproofs.refuter.evaluation import ball_function
from gtproofs.refuter.minimising import Objective, minimise
from gtproofs.refuter.shortening import Position, Shortening

Sides = list[tuple[arb, arb]]


class Trial:
    """The targets are the goals, and then comparisons that fail where a goal is undefined."""

    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term], seconds: float) -> None:
        self.goals, self.deadline = goals, time.process_time() + seconds
        self.domain = Domain(hypotheses, {v for r in (*goals, *hypotheses) for v in r.variables})
        self.targets = [*goals, *dict.fromkeys(g for g in _guards(goals) if g.variables)]
        sides = [side for target in self.targets for side in target.args]
        self.tested = 0
        self._sides = ball_function(sides, self.domain.variables)

    def check_time(self) -> None:
        if time.process_time() > self.deadline:
            raise TimeoutError

    def sides(self, point: Sequence[arb]) -> Sides:
        """Of each target; none if the point is outside the domain."""
        self.check_time()
        values = self._sides(point) if self.domain.admits(point) else []
        self.tested += bool(values)
        return list(zip(values[::2], values[1::2], strict=True))

    def violated(self, sides: Sides) -> list[int]:
        """The targets that certainly fail."""
        return [
            index
            for index, (target, (left, right)) in enumerate(zip(self.targets, sides, strict=False))
            if target.op != "ne" and (left > right or (target.op == "eq" and left < right))
        ]

    def fails_at(self, point: Sequence[arb]) -> bool:
        return bool(self.violated(self.sides(point)))

    def is_suspect(self, exact: ExactPoint) -> bool:
        """Whether some goal may fail here. A tie is no failure of <= or =."""
        sides = zip(self.goals, self.sides(list(map(value_of, exact))), strict=False)
        return not all(may_hold(goal.op, right - left) for goal, (left, right) in sides)

    def objective(self, index: int, relative: bool, pinned: Mapping[int, arb]) -> Objective:
        """A target's margin, with integers that are not pinned ranging over the reals."""

        def at(position: Position) -> arb | None:
            sides = self.sides(self.domain.point_at(position, whole=False, pinned=pinned))
            return margin(self.targets[index], *sides[index], relative) if sides else None

        return at

    def short_witnesses(self, position: Position) -> list[ExactPoint]:
        def fails_near(place: Position) -> bool:
            return self.fails_at(self.domain.point_at(place))

        shortening = Shortening(self.domain, fails_near, self.is_suspect, self._deepened, ctx.prec)
        return shortening.witnesses(position)

    def _deepened(self, position: Position) -> Position:
        free = [i for i, coordinate in enumerate(position) if coordinate.is_finite()]
        for index in self.violated(self.sides(self.domain.point_at(position))):
            return minimise(self.objective(index, False, {}), position, free, steps=20)
        return position


def margin(target: Term, left: arb, right: arb, relative: bool) -> arb | None:
    """What to minimise for the target to fail."""
    gap = (right - left) / (abs(left) + abs(right)) if relative else right - left
    if not gap.is_finite():
        return None
    return -abs(gap) if target.op == "eq" else gap * gap if target.op == "ne" else gap


def _guards(goals: Iterable[Term]) -> Iterator[Term]:
    for part in subterms(*goals):
        if part.op == "pow" and not is_whole(part.args[1]):
            yield le(0, part.args[0])
        if part.op == "pow" and not value_of(part.args[1]) >= 0:
            yield ne(part.args[0], 0)
        if part.op in ("log", "loggamma", "polygamma"):
            yield lt(0, part.args[-1])
        if part.op == "tan":
            yield ne(build("cos", *part.args), 0)
