"""Bumps: a polynomial times a log-concave factor, the shape of every term of an occupancy risk.

The factor rises to one mode and falls, so its range on an interval needs no more than its values
at the ends, however large the exponents. Everything here is at the working precision.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

from flint import arb, arb_poly, fmpq

Number: TypeAlias = arb | fmpq | int
ZERO, HALF, ONE = fmpq(0), fmpq(1, 2), fmpq(1)


class Place:
    """A point q, with the logarithms that all bumps share. None stands for log 0 or worse."""

    __slots__ = ("q", "ball", "log", "gaps", "gap_logs")

    def __init__(self, q: fmpq | arb) -> None:
        self.q, self.ball = q, arb(q)
        self.log = self.ball.log() if self.ball > 0 else None
        once, twice = arb(1 - q), arb(1 - 2 * q)
        self.gaps = {1: once, 2: twice}  # 1 - stretch q
        self.gap_logs = {1: once.log() if once > 0 else None, 2: twice.log() if twice > 0 else None}


@dataclass(slots=True)
class Bump:
    """exp(log_scale) P(q - centre) q^power (1 - stretch q)^fall exp(-rate q).

    That is for start < q <= stop, and at 0 if it starts there; elsewhere it is 0. `polynomial`
    lists P from the constant up. `power` and `fall` are at least 0, stretch is 1 or 2,
    stop <= 1/stretch, and one of `power`, `fall` and `rate` is 0.
    """

    log_scale: arb
    polynomial: tuple[Number, ...] = (1,)
    centre: fmpq = ZERO
    power: int = 0
    fall: fmpq | int = 0
    stretch: int = 1
    rate: fmpq | int = 0
    start: fmpq = ZERO
    stop: fmpq = ONE
    mode: fmpq = field(init=False)  # of the factor, were it not cut off at start and stop
    shape: arb_poly = field(init=False, repr=False)
    _peak: arb | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.shape, self._peak = arb_poly(list(self.polynomial)), None
        if self.rate > 0:
            self.mode = self.power / fmpq(self.rate)
        elif self.rate and self.fall:
            self.mode = max(ZERO, ONE / self.stretch + self.fall / fmpq(self.rate))
        elif self.fall:
            self.mode = fmpq(self.power) / (self.stretch * (self.power + self.fall))
        else:
            self.mode = ONE

    def times(self, constant: Number, slope: Number = 0) -> "Bump":
        """The product with constant + slope q."""
        factor = arb_poly([constant + slope * self.centre, slope])
        return Bump(
            self.log_scale,
            tuple((self.shape * factor).coeffs()),
            self.centre,
            self.power,
            self.fall,
            self.stretch,
            self.rate,
            self.start,
            self.stop,
        )

    def value(self, at: Place) -> arb:
        if at.q > self.stop or (self.start and at.q <= self.start):
            return arb(0)
        return self.shape(at.ball - self.centre) * self.factor(at)

    def extent(self, left: Place, right: Place) -> tuple[arb, arb] | None:
        """Exact (least, greatest) bounds for left < q <= right; None if it is absent there."""
        if not self.covers(left, right):
            if self.stop <= left.q or right.q <= self.start:
                return None
            left = left if self.start <= left.q else Place(self.start)
            right = right if right.q <= self.stop else Place(self.stop)
            least, greatest = self._range(self.shape(self._offsets(left, right)), left, right)
            return least.min(0), greatest.max(0)
        return self._range(self.shape(self._offsets(left, right)), left, right)

    def covers(self, left: Place, right: Place) -> bool:
        return self.start <= left.q and right.q <= self.stop

    def is_smooth(self, left: Place, right: Place) -> bool:
        """Whether `derivatives` and `curvature` apply on the closed interval."""
        return (
            self.covers(left, right)
            and (not self.power or left.log is not None)
            and (not self.fall or right.gap_logs[self.stretch] is not None)
        )

    def derivatives(self, at: Place) -> tuple[arb, arb, arb]:
        """The value and two derivatives."""
        factor, offset, slope = self.factor(at), at.ball - self.centre, self.log_slope(at)
        value = self.shape(offset)
        first = self.shape.derivative()(offset) + value * slope
        return (
            value * factor,
            first * factor,
            self._second(offset, slope, self.bend(at, at)) * factor,
        )

    def curvature(self, left: Place, right: Place) -> arb:
        """An upper bound on the second derivative."""
        # The slope of the logarithm falls, and each of the two parts of its bend is monotone.
        slopes = self.log_slope(left).union(self.log_slope(right))
        bends = self.bend(left, right).union(self.bend(right, left))
        return self._range(self._second(self._offsets(left, right), slopes, bends), left, right)[1]

    def bend(self, for_power: Place, for_fall: Place) -> arb:
        """Minus the second derivative of the factor's logarithm, its two parts at two places."""
        bend = self.power / (for_power.ball * for_power.ball) if self.power else arb(0)
        if self.fall:
            gap = for_fall.gaps[self.stretch]
            bend += self.fall * self.stretch**2 / (gap * gap)
        return bend

    def log_slope(self, at: Place) -> arb:
        slope = self.power / at.ball - self.rate if self.power else arb(-self.rate)
        return slope - self.fall * self.stretch / at.gaps[self.stretch] if self.fall else slope

    def _second(self, offset: arb, slope: arb, bend: arb) -> arb:
        """The second derivative, divided by the factor."""
        first = self.shape.derivative()
        return (
            first.derivative()(offset)
            + 2 * first(offset) * slope
            + self.shape(offset) * (slope * slope - bend)
        )

    def factor(self, at: Place) -> arb:
        exponent = self.log_scale - self.rate * at.ball if self.rate else self.log_scale
        if self.power:
            if at.log is None:
                return arb(0)
            exponent = exponent + self.power * at.log
        if self.fall:
            if (gap_log := at.gap_logs[self.stretch]) is None:
                return arb(0)
            exponent = exponent + self.fall * gap_log
        return exponent.exp()

    def _offsets(self, left: Place, right: Place) -> arb:
        return left.ball.union(right.ball) - self.centre

    def _range(self, multiplier: arb, left: Place, right: Place) -> tuple[arb, arb]:
        """Bounds on a number in `multiplier` times a value of the factor on the interval."""
        ends = self.factor(left), self.factor(right)
        if left.q < self.mode < right.q:
            if self._peak is None:
                self._peak = self.factor(Place(self.mode))
            top = self._peak
        else:
            top = ends[right.q <= self.mode]
        bottom = ends[0].lower().min(ends[1].lower())
        low, high = multiplier.lower(), multiplier.upper()
        return (
            (low * (bottom if low > 0 else top)).lower(),
            (high * (bottom if high < 0 else top)).upper(),
        )
