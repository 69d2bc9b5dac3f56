"""The rigorous supremum of a sum of bumps over an interval, by branch and bound."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from gtproofs.occupancy.maxima.bumps import HALF, ONE, ZERO, Bump, Place
from gtproofs.occupancy.maxima.expansion import expanded
from gtproofs.occupancy.maxima.screening import Screen

MAX_WORK = 3_000_000  # bounds of one bump on one interval; then the enclosure stays wide
_WORK_PER_INTERVAL = 50
_WORK_PER_BUMP = 40
_NEWTON_STEPS = 16
_MAX_CUTS = 12
_WORTH_SCREENING = 100
_WORTH_EXPANDING = 40


class Maximum(NamedTuple):
    """lower <= supremum <= upper, both exact, and the sum is at least `lower` near `place`."""

    lower: arb
    upper: arb
    place: fmpq

    @property
    def ball(self) -> arb:
        return self.lower.union(self.upper)


class _Interval(NamedTuple):
    """On left < q <= right, the sum is that of the bumps in `rows` to within `slack`."""

    left: Place
    right: Place
    rows: Sequence[int]
    slack: arb


def exact(ball: arb) -> fmpq:
    """The midpoint, as a fraction."""
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def total(bumps: Iterable[Bump], q: fmpq | arb) -> arb:
    """The sum at q. A ball must lie strictly inside the range of each bump."""
    place = Place(q)
    return sum((bump.value(place) for bump in bumps), arb(0))


def maximum(
    bumps: Sequence[Bump],
    bits: int,
    guess: fmpq = ZERO,
    *,
    start: fmpq = ZERO,
    stop: fmpq = ONE,
    scale: arb | int = 0,
) -> Maximum:
    """Enclose the supremum over start < q <= stop to 2^-bits of its size, or of `scale` if larger.

    One of the two must be positive, and the working precision must exceed `bits` by what the
    exponents cancel. A guess at the place only saves time.

    >>> found = maximum([Bump(arb(0), power=1, fall=2)], bits=30)
    >>> round(27 * float(found.lower), 7), round(27 * float(found.upper), 7)
    (4.0, 4.0)
    """
    guess = guess if start < guess <= stop else (start + stop) / 2
    search = _Search(bumps, guess, arb(2) ** -bits, arb(scale))
    # Bounds across a jump do not shrink with the interval, so cut at the jumps if they are few.
    jumps = {end for bump in bumps[:_WORTH_SCREENING] for end in (bump.start, bump.stop)}
    inner = (HALF, guess / 2, 2 * guess, *(jumps if len(jumps) <= _MAX_CUTS else ()))
    cuts = sorted({start, stop, *(q for q in inner if start < q < stop)})
    for left, right in pairwise(map(Place, cuts)):
        search.add(_Interval(left, right, range(len(bumps)), arb(0)))
    return search.finish(MAX_WORK + _WORK_PER_BUMP * len(bumps))


class _Search:
    def __init__(self, bumps: Sequence[Bump], guess: fmpq, tolerance: arb, scale: arb) -> None:
        self.bumps, self.tolerance, self.scale = list(bumps), tolerance, scale
        self.given = len(bumps)  # later ones are polynomials that stand for many
        self.screen = Screen(bumps) if len(bumps) > _WORTH_SCREENING else None
        self.best, self.place = total(bumps, guess).lower(), guess
        self.open: list[tuple[arb, int, _Interval]] = []  # keyed by minus the exact upper bound
        self.order = count()
        self.work = 0

    def allowance(self) -> arb:
        return self.tolerance * self.best.max(self.scale)

    def finish(self, budget: int) -> Maximum:
        while self.work < budget and not -self.open[0][0] <= self.best + self.allowance():
            left, right, rows, slack = heappop(self.open)[2]
            middle = Place(_split(left.q, right.q))
            self.add(_Interval(left, middle, rows, slack))
            self.add(_Interval(middle, right, rows, slack))
        return Maximum(self.best, (-self.open[0][0]).upper(), self.place)

    def add(self, interval: _Interval) -> None:
        self.work += _WORK_PER_INTERVAL
        upper = None
        if self.screen and len(interval.rows) > _WORTH_SCREENING and interval.rows[-1] < self.given:
            interval, upper = self._screened(self.screen, interval)
        if upper is None:
            interval, upper = self._bounded(self._expanded(interval))
        if upper.is_nan():
            raise ArithmeticError("a bump is undefined where it was to be maximised")
        heappush(self.open, (-upper, next(self.order), interval))

    def _negligible(self, interval: _Interval) -> arb:
        """However often it is split, an interval gathers a slack of at most allowance/4."""
        return ((self.allowance() / 4 - interval.slack) / (4 * len(interval.rows) + 1)).lower()

    def _screened(self, screen: Screen, interval: _Interval) -> tuple[_Interval, arb | None]:
        """The interval with fewer bumps, and an upper bound unless it is time for a finer one."""
        left, right, rows = interval.left.q, interval.right.q, np.asarray(interval.rows)
        self.work += len(rows) // 20
        sizes = screen.sizes(rows, left, right)
        small = sizes <= float(self._negligible(interval))
        slack = interval.slack + _rounded_up(sizes[small].sum())
        rows, size = rows[~small], sizes[~small].sum()
        upper = (slack + _rounded_up(size)).upper()
        if upper <= self.best:
            return interval._replace(rows=()), upper  # it will never be split
        interval = interval._replace(rows=rows.tolist(), slack=slack)
        # Splitting is cheap here, so go on while that will shrink the bound or settle the matter.
        middle = (left + right) / 2
        limit = screen.sizes(rows, middle, middle).sum()
        promising = limit < max(size / 2, 0.97 * float(self.best))
        return interval, upper if promising and 10**9 * (right - left) > right else None

    def _expanded(self, interval: _Interval) -> _Interval:
        """The same interval, with its smooth bumps added into one polynomial if they are many."""
        left, right, rows, slack = interval
        if len(rows) < _WORTH_EXPANDING:
            return interval
        smooth = [row for row in rows if self.bumps[row].is_smooth(left, right)]
        bumps = [self.bumps[row] for row in smooth]
        if len(bumps) < _WORTH_EXPANDING:
            return interval
        if not bumps[len(bumps) // 2].bend(left, right) * (right.q - left.q) ** 2 < 5:
            return interval
        self.work += 5 * len(bumps)
        found = expanded(bumps, left.q, right.q, (self.allowance() / 4 - slack) / 4)
        if found is None:
            return interval
        self.bumps.append(found[0])
        rows = [*sorted({*rows} - {*smooth}), len(self.bumps) - 1]
        return _Interval(left, right, rows, slack + found[1])

    def _bounded(self, interval: _Interval) -> tuple[_Interval, arb]:
        left, right, rows, slack = interval
        self.work += len(rows)
        negligible = self._negligible(interval)
        kept, heights = [], []
        for row in rows:
            if (extent := self.bumps[row].extent(left, right)) is not None:
                least, greatest = extent
                if greatest <= negligible and -least <= negligible:
                    slack += greatest.max(-least)
                else:
                    kept.append(row)
                    heights.append(extent)
        interval = _Interval(left, right, kept, slack)
        upper = sum((greatest for _, greatest in heights), slack).upper()
        if not upper <= self.best:
            upper = upper.min(self._second_order(interval, heights, upper)).upper()
        return interval, upper

    def _second_order(self, interval: _Interval, heights: list[tuple[arb, arb]], crude: arb) -> arb:
        """An upper bound by Taylor's theorem, or `crude`. Raises the best value along the way."""
        left, right, rows, slack = interval
        at = Place((left.q + right.q) / 2)
        smooth, rest_low, rest_high = [], -slack, slack
        for row, (least, greatest) in zip(rows, heights, strict=True):
            if (bump := self.bumps[row]).is_smooth(left, right):
                smooth.append(bump)
            else:
                rest_low, rest_high = rest_low + least, rest_high + greatest
        width = arb(right.q - left.q)
        if smooth and smooth[len(smooth) // 2].bend(at, at) * width * width > 8:
            return crude  # too wide for a parabola to follow
        self.work += 5 * len(smooth)
        curvature = sum((bump.curvature(left, right) for bump in smooth), arb(0)).upper()
        for _ in range(_NEWTON_STEPS):
            parts = [bump.derivatives(at) for bump in smooth]
            value, slope, second = (sum((part[i] for part in parts), arb(0)) for i in range(3))
            if (low := (value + rest_low).lower()) > self.best:
                self.best, self.place = low, at.q
            rise = _parabola_top(slope, curvature, arb(left.q - at.q), arb(right.q - at.q))
            upper = value + rise + rest_high
            settled = upper <= self.best + self.allowance() or rise <= self.allowance() / 4
            if settled or not (curvature < 0 and second < 0):
                break
            if not left.q < (q := exact(at.ball - slope / second)) < right.q:
                break
            at = Place(q)
        return upper


def _rounded_up(float_sum: float) -> arb:
    """At least the exact sum of up to 10^9 nonnegative floats, whose rounded sum this is."""
    return arb(float(float_sum) * 1.000001)


def _parabola_top(slope: arb, curvature: arb, first: arb, last: arb) -> arb:
    """An upper bound on slope h + curvature h^2/2 for first <= h <= last."""
    if curvature < 0 and not (slope + curvature * last > 0 or slope + curvature * first < 0):
        return slope * slope / (-2 * curvature)
    at_first, at_last = (h * (slope + curvature * h / 2) for h in (first, last))
    return at_first.upper().max(at_last.upper())


def _split(left: fmpq, right: fmpq) -> fmpq:
    """The middle, on a logarithmic scale if the ends differ greatly."""
    if left == 0:
        return right / 8
    if right > 8 * left:
        return left * 2 ** (int((right / left).floor()).bit_length() // 2)
    return (left + right) / 2
