"""Whether one reading of a link looks true, from its values at a few points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from gtproofs.kernel.terms import Term
from gtproofs.manuscripts.points import POSITIVE, Point, Pool, Space
from gtproofs.syntax.latex.readings import Reading

HOLDS, FAILS, VARIES, UNKNOWN = "holds", "fails", "varies", "unknown"
_WORK = 150_000  # after which three points will do


class Sample(NamedTuple):
    point: Point
    left: float
    right: float


def holds(left: float, relation: str, right: float) -> bool:
    if abs(left - right) <= 1e-7 * (abs(left) + abs(right)) + 1e-13:
        return relation != r"\neq"
    if relation in ("=", r"\neq"):
        return relation != "=" and not math.isnan(left + right)
    return left < right if relation in ("<", r"\leq") else left > right


class Trial:
    def __init__(
        self,
        reading: Reading,
        conditions: Sequence[Term],
        pools: Sequence[Pool] = POSITIVE,
        count: int = 0,
    ) -> None:
        self.reading, self.conditions = reading, list(conditions)
        self.space = Space(reading.goal.free, conditions, reading.reader.hints.random)
        sides = [self.space.compiled(side) for side in (reading.left, reading.right)]
        self.samples: list[Sample] = []
        self.is_inhabited = False
        for tried, point in enumerate(self.space.points(pools, count or self._usual_count())):
            self.is_inhabited = True
            if not math.isnan(left := sides[0]()) and not math.isnan(right := sides[1]()):
                self.samples.append(Sample(point, left, right))
            if self.space.program.work > _WORK and (len(self.samples) > 2 or tried > 5):
                break
        self.failures = [s for s in self.samples if not holds(s.left, reading.relation, s.right)]

    def _usual_count(self) -> int:
        return 8 if self.reading.relation == "=" else 40

    @property
    def outcome(self) -> str:
        """An equation that holds at several points is taken to want a condition."""
        if not self.failures:
            return HOLDS if self.samples else UNKNOWN
        share = 0.75 if self.reading.relation == "=" else 0.1
        return FAILS if len(self.failures) >= share * len(self.samples) else VARIES
