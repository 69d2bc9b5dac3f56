"""A statement as something to try at many points, and short witnesses against it. Untrusted."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from flint import arb, ctx

from gtproofs.kernel.terms import Term, build, is_whole, le, lt, ne, subterms
from gtproofs.prover.rounding import value_of
from gtproofs.refuter.domains import Domain, ExactPoint, may_hold
from gtproofs.refuter.evaluation import ball_function
from gtproofs.refuter.minimising import Objective, minimise

Position = Sequence[arb]
Sides = list[tuple[arb, arb]]
_DIGITS = (0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 48, 64, 100, 150, 250, 500, 1000)
_SHORT = 6  # characters for each variable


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


def short_witnesses(trial: Trial, position: Position) -> list[ExactPoint]:
    """Exact points near a violation that still seem to be counterexamples, the shortest first."""
    found = list(islice(_roundings(trial, _tamed(trial, position)), 2))
    is_long = not found or _length(found[0]) > _SHORT * len(position)
    violated = trial.violated(trial.sides(trial.domain.point_at(position)))
    if is_long and violated:  # where the violation is larger, fewer digits are needed
        free = [i for i, coordinate in enumerate(position) if coordinate.is_finite()]
        deeper = minimise(trial.objective(violated[0], False, {}), position, free, steps=20)
        found += islice(_roundings(trial, _tamed(trial, deeper)), 1)
    return sorted((_simplified(trial, exact) for exact in found), key=_length)


def _length(exact: Iterable[Term]) -> int:
    return sum(len(str(value.data)) if value.op == "num" else 1000 for value in exact)


def _tamed(trial: Trial, position: Position) -> Position:
    """Move the coordinates towards ordinary sizes, together and alone, while the claim fails."""
    everything = range(len(position))
    for group in [everything, *([i] for i in everything)]:
        for _ in range(60):
            large = [i for i in group if position[i].is_finite() and abs(position[i]) > 2]
            room = min((abs(position[i]) for i in large), default=arb(0))
            moves = (
                [
                    (u - u.sgn() * share * room).mid() if i in large else u
                    for i, u in enumerate(position)
                ]
                for share in ((1, 1 / 2, 1 / 8, 1 / 32) if large else ())
            )
            moved = next((m for m in moves if trial.fails_at(trial.domain.point_at(m))), None)
            if moved is None:
                break
            position = moved
    return position


def _roundings(trial: Trial, position: Position) -> Iterator[ExactPoint]:
    for digits in (d for d in _DIGITS if d < ctx.prec // 3):
        exact = trial.domain.rounded(position, digits)
        if exact is not None and trial.is_suspect(exact):
            yield exact


def _simplified(trial: Trial, exact: ExactPoint) -> ExactPoint:
    for i in range(len(exact)):
        for value in trial.domain.simple_values(exact[:i]):
            changed = (*exact[:i], value, *exact[i + 1 :])
            if _length(changed) < _length(exact) and trial.fails_at(list(map(value_of, changed))):
                exact = changed
    return exact
