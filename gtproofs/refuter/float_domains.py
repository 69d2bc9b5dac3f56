"""A `Domain` in floats, with the same coordinates, and random moves within it. Untrusted."""

import math
from collections.abc import Callable, Sequence
from random import Random

from gtproofs.numerical.evaluation import Program
from gtproofs.refuter.domains import Axis, Domain

Position = list[float]
_FARTHEST = 30.0


class FloatDomain:
    def __init__(self, domain: Domain) -> None:
        self.axes, self._program = domain.axes, Program(domain.variables)
        program = self._program
        self._limits = [[(op, program(a), program(b)) for op, a, b in x.limits] for x in self.axes]
        self._equations = [[program(g) for op, g in x.curved if op == "eq"] for x in self.axes]
        self._fixed: dict[int, tuple[float, float]] = {}
        self._is_fixed = [
            not any(t.variables for _, *line in x.limits for t in line) for x in self.axes
        ]

    def _span(self, axis: Axis, point: Sequence[float]) -> tuple[float, float]:
        if span := self._fixed.get(axis.index):
            return span
        low, high = -math.inf, math.inf
        self._program.move(point)
        for op, slope_of, root_of in self._limits[axis.index]:
            if slope := slope_of():
                root = root_of()
                low = max(low, root) if slope > 0 or op == "eq" else low
                high = min(high, root) if slope < 0 or op == "eq" else high
        if self._is_fixed[axis.index]:
            self._fixed[axis.index] = low, high
        return low, high

    def placed(self, position: Position) -> tuple[list[float], Position]:
        """The point, and its position once integers are rounded and equations solved."""
        point, position = [0.0] * len(position), list(position)
        for i, axis in enumerate(self.axes):
            low, high = self._span(axis, point)
            value = _value_at(position[i], low, high)
            if not math.isfinite(value):
                value = _value_at(0, low, high)
                position[i] = 0.0
            for gap in self._equations[i][:1]:

                def residual(u: float) -> float:
                    self._program.move([*point[:i], _value_at(u, low, high), *point[i + 1 :]])  # noqa: B023
                    return float(gap())  # noqa: B023

                position[i] = _zero_near(residual, position[i] if math.isfinite(position[i]) else 0)
                value = _value_at(position[i], low, high)
            if axis.whole:
                value = float(round(value))
                value += (value < low - 1e-9) - (value > high + 1e-9)
                position[i] = _coordinate_of(value, low, high)
            point[i] = value
        return point, position

    def draw(self, random: Random, longest: int) -> Position:
        """Mostly of ordinary size, with some coordinates at an end, and some alike."""
        spread, at_ends = random.choice((0.7, 1.5, 1.5, 3, 6)), random.choice((0, 0.1, 0.4))
        centre = random.gauss(0, 1.5) if random.random() < 0.15 else None
        position: Position = []
        for axis in self.axes:
            if random.random() < at_ends:
                u = random.choice((math.inf, -math.inf))
            elif axis.whole and random.random() < 0.6:
                reach = math.log(longest) if longest < 10_000 else random.choice((11, 11, 30))
                u = random.uniform(reach / 3, reach) * (1 if random.random() < 0.8 else -1)
            elif position and random.random() < 0.1:
                u = random.choice(position)
            else:
                u = random.gauss(0, spread) if centre is None else random.gauss(centre, 0.2)
            position.append(u)
        return position

    def step(self, random: Random, here: Position, earlier: Sequence[Position]) -> Position:
        kind, scale = random.random(), 10 ** random.uniform(-2.5, 0.6)
        if kind < 0.25 and earlier:  # along the way that it has come, which follows a ridge
            before, reach = random.choice(earlier), random.choice((0.3, 1, 1, 3))
            pairs = zip(here, before, strict=True)
            return [_held(u + reach * (u - v)) if math.isfinite(u - v) else u for u, v in pairs]
        if kind < 0.5:
            return [_held(u + random.gauss(0, scale)) if math.isfinite(u) else u for u in here]
        moved, i = list(here), random.randrange(len(here))
        if kind < 0.56:
            moved[i] = random.choice((math.inf, -math.inf, random.choice(here), -here[i], 0.0))
        elif math.isinf(here[i]):
            moved[i] = math.copysign(random.uniform(0, 5), here[i])
        else:
            moved[i] = _held(here[i] + random.gauss(0, max(scale, 0.3 * self.axes[i].whole)))
        return moved


def _held(u: float) -> float:
    return max(-_FARTHEST, min(_FARTHEST, u))


def _value_at(u: float, low: float, high: float) -> float:
    if math.isinf(u):
        return high if u > 0 else low
    if math.isinf(low):
        return math.sinh(u) if math.isinf(high) else high - math.exp(-u)
    if math.isinf(high):
        return low + math.exp(u)
    offset = (high - low) / (1 + math.exp(abs(u)))
    return high - offset if u > 0 else low + offset


def _coordinate_of(value: float, low: float, high: float) -> float:
    if not low < value < high:
        return math.inf if value > low else -math.inf
    if math.isinf(low) and math.isinf(high):
        return math.asinh(value)
    above, below = (1 if math.isinf(gap) else gap for gap in (value - low, high - value))
    return math.log(above / below)


def _zero_near(f: Callable[[float], float], start: float) -> float:
    """By the secant method. Where that fails, the equation is later found not to hold."""
    (a, at_a), b = (start, f(start)), start + 0.01
    for _ in range(25):
        if (at_b := f(b)) == at_a or abs(b - a) < 1e-15:
            break
        a, at_a, b = b, at_b, b - max(-2, min(2, at_b * (b - a) / (at_b - at_a)))
    return b
