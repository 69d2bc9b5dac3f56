"""Whether one reading of a link looks true, from its values at a few points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from gtproofs.kernel.terms import INTEGER, Term
from gtproofs.manuscripts.points import USUAL, Point, Pool, Space
from gtproofs.syntax.latex.readings import Reading

HOLDS, FAILS, VARIES, UNKNOWN = "holds", "fails", "varies", "unknown"
_WORK = 150_000  # after which two points will do
_ENOUGH = 4  # failures in a row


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
        pools: Sequence[Pool] = USUAL,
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
            is_costly = self.space.program.work > _WORK and (len(self.samples) > 1 or tried > 1)
            if is_costly or (len(self.samples) == _ENOUGH and not count and self._always_fails()):
                break
        if self.samples and self._is_pinched():
            self.samples, self.is_inhabited = [], False
        self.failures = [s for s in self.samples if not holds(s.left, reading.relation, s.right)]

    @property
    def is_costly(self) -> bool:
        """Whether much work gave no value, so that other readings are not worth trying."""
        return not self.samples and self.space.program.work > _WORK

    def _is_pinched(self) -> bool:
        """Whether two conditions force an equation, as those of (n - k)! and (k - n)! do."""
        bounds = [c.args[1] - c.args[0] for c in self.conditions if c.op == "le"]
        gaps = [self.space.compiled(gap) for gap in bounds if len(gap.free) > 1]
        for sample in self.samples:
            self.space.visit(sample.point)
            gaps = [gap for gap in gaps if gap() == 0]
        return len(gaps) > 1

    def _always_fails(self) -> bool:
        return not any(holds(s.left, self.reading.relation, s.right) for s in self.samples)

    def _usual_count(self) -> int:
        return 8 if self.reading.relation == "=" else 40

    @property
    def outcome(self) -> str:
        """An equation that holds at several points wants a condition, unless integers coincide."""
        is_strict = self.reading.relation in ("<", ">")
        if is_strict and self.samples and all(holds(s.left, "=", s.right) for s in self.samples):
            return VARIES
        if not self.failures:
            return HOLDS if self.samples else UNKNOWN
        has_integers = any(each.op == INTEGER for each in self.reading.goal.variables)
        share = 0.1 if self.reading.relation != "=" else 0.35 if has_integers else 0.75
        return FAILS if len(self.failures) >= share * len(self.samples) else VARIES
