"""A quick scan of many points in floating point, before a goal is given much effort.

It only suggests where a goal fails. A probe then confirms it in ball arithmetic.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from flint import fmpq

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import ONE, Term, is_variable
from gtproofs.numerical.functions import FAST
from gtproofs.prover.forms import coefficients

_POINTS, _SUGGESTIONS, _NOISE = 160, 2, 1e-9
_GRAIN = 2.0**-24  # coordinates are multiples of this, so that their sums are exact


class Scan:
    """Random points that meet linear constraints, with the values of terms at all of them."""

    def __init__(self, constraints: Sequence[Term]) -> None:
        self._values: dict[Term, list[float]] = {}
        self._random = Random(0)
        names = sorted({name for c in constraints for name in c.variables}, key=rank)
        rows = list(map(_row, constraints))
        alone = {v: sum(v in row and len(row) == 2 for row in rows) for v in names}
        points = [self._point(alone, rows) for _ in range(_POINTS)]
        self._values = {name: [point[name] for point in points] for name in names}

    def _point(self, alone: dict[Term, int], rows: list[dict[Term, float]]) -> dict[Term, float]:
        point = {ONE: 1.0}
        # Variables with bounds of their own tend to come first.
        for name in sorted(alone, key=lambda v: -alone[v] - 1.3 * self._random.random()):
            low, high, point[name] = -math.inf, math.inf, 0.0
            for row in rows:
                if row.get(name) and row.keys() <= point.keys():
                    end = -sum(c * point[v] for v, c in row.items()) / row[name]
                    low, high = (max(low, end), high) if row[name] > 0 else (low, min(high, end))
            point[name] = self._between(name, low, high)
        return point

    def _between(self, name: Term, low: float, high: float) -> float:
        distance = math.exp(self._random.gauss(0.5 * (name.op == "integer"), 1.5))
        if high - low < math.inf:
            value = low + (high - low) * (1 - math.cos(math.pi * self._random.random())) / 2
        elif low > -math.inf or high < math.inf:
            value = low + distance if low > -math.inf else high - distance
        else:
            value = self._random.choice((-distance, distance))
        grain = 1.0 if name.op == "integer" else _GRAIN
        return round(value / grain) * grain if abs(value) < 1e200 else 0.0

    def values(self, term: Term) -> list[float]:
        """Not a number where the term is undefined, too large, or of a kind that floats lack."""
        if term not in self._values:
            self._values[term] = self._computed(term)
        return self._values[term]

    def _computed(self, term: Term) -> list[float]:
        if is_variable(term):
            self._random.seed(hash(term))
            return [self._between(term, -math.inf, math.inf) for _ in range(_POINTS)]
        if term.op in ("num", "pi"):
            return [_guarded(float, term.data) if term.op == "num" else math.pi] * _POINTS
        if term.op in ("add", "mul"):
            combine, total = getattr(operator, term.op), self.values(term.args[0])
            for arg in term.args[1:]:
                total = list(map(combine, total, self.values(arg)))
            return total
        if term.op not in FAST:
            return [math.nan] * _POINTS
        columns = list(map(self.values, term.args))
        with suppress(ArithmeticError, ValueError):
            return list(map(FAST[term.op], *columns))
        return [_guarded(FAST[term.op], *row) for row in zip(*columns, strict=True)]

    def suspects(self, goal: Term, hypotheses: Sequence[Term]) -> Iterator[dict[Term, fmpq]]:
        """Points where the hypotheses seem to hold and the goal seems to fail, the worst first."""
        margins = self._margins(goal)
        failing = [i for i in range(_POINTS) if margins[i] < -_NOISE]
        for hypothesis in hypotheses if failing else ():
            slack = self._margins(hypothesis)
            closed = hypothesis.op != "lt"
            failing = [i for i in failing if slack[i] > 0 or (closed and slack[i] == 0)]
        names = goal.variables.union(*[h.variables for h in hypotheses])
        for index in sorted(failing, key=margins.__getitem__)[:_SUGGESTIONS]:
            yield {name: fmpq(*self.values(name)[index].as_integer_ratio()) for name in names}

    def interval(self, term: Term) -> tuple[float, float]:
        """About the least and greatest values, if the parts of sums and products varied apart."""
        if term.op not in ("add", "mul"):
            return min(self.values(term)), max(self.values(term))
        low, high = self.interval(term.args[0])
        for ends in map(self.interval, term.args[1:]):
            corners = [getattr(operator, term.op)(a, b) for a in (low, high) for b in ends]
            low, high = min(corners), max(corners)
        return low, high

    def _margins(self, relation: Term) -> list[float]:
        """The gap beside the size of its terms, and negative where the relation fails."""
        if relation.op not in ("lt", "le", "eq"):
            return [1.0] * _POINTS
        parts = [p for side in relation.args for p in (side.args if side.op == "add" else [side])]
        sizes = map(sum, zip(*[map(abs, self.values(part)) for part in parts], strict=True))
        gaps = map(operator.sub, *map(self.values, relation.args[::-1]))
        margins = [gap / (size or 1) for gap, size in zip(gaps, sizes, strict=True)]
        return [-abs(margin) for margin in margins] if relation.op == "eq" else margins


def _row(constraint: Term) -> dict[Term, float]:
    """A linear constraint's coefficients, with the constant one always among them."""
    row = {ONE: fmpq(0)} | coefficients(constraint.args[1])
    return {name: _guarded(float, c) for name, c in row.items()}


def _guarded(function: Callable[..., float], *arguments: object) -> float:
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError):
        return math.nan
