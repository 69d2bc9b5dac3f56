"""Integrals, series, suprema, limits and derivatives of a function, to about nine digits.

Each raises ValueError where there seems to be no value, and Unknown where it cannot tell.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any

from gtproofs.numerical.functions import UNDEFINED, Unknown

Function = Callable[[float], Any]
ACCURACY = 1e-8  # relative
_LEVELS, _HALVINGS, _MOST_BREAKS = 5, 3, 40
_FAR = (1e3, 1e5)
_HEAD, _LONGEST_SERIES = 60, 1500


def grid(low: float, high: float, count: int = 24) -> list[float]:
    """Points inside an interval, ever denser towards a finite end and sparser towards infinity."""
    shares = [(place + 0.47) / count for place in range(count)]
    if math.isinf(low) and math.isinf(high):
        return [math.sinh(11 * share - 5.5) / 2 for share in shares]
    if math.isinf(low) or math.isinf(high):
        offsets = [1e-6, *[math.sinh(6 * share) / 2 for share in shares]]
        return sorted(high - d if math.isinf(low) else low + d for d in offsets)
    return [low + (high - low) * share for share in (1e-6, *shares, 1 - 1e-6)]


def breaks(piece_at: Callable[[float], object], low: float, high: float) -> list[float]:
    """Where `piece_at` changes: the corners, jumps and poles of a function."""
    found: list[float] = []
    places = grid(low, high)
    far = [places[0] - size for size in _FAR if math.isinf(low)]
    far += [places[-1] + size for size in _FAR if math.isinf(high)]
    pieces = ((x, piece_at(x)) for x in sorted([*places, *far]))
    for (left, piece), (stop, last) in pairwise(each for each in pieces if each[1] is not None):
        while piece != last:
            right, beyond = stop, last
            while right - left > 1e-15 * (abs(left) + abs(right)) + 1e-30:
                middle = 0.0 if left < 0 < right else (left + right) / 2
                if (there := piece_at(middle)) == piece:
                    left = middle
                else:
                    right, beyond = middle, there
            found.append(min(left, right, key=lambda x: len(repr(x))))
            left, piece = right, beyond
            if len(found) > _MOST_BREAKS:
                raise Unknown
    return found


def integral(f: Function, low: float, high: float, cuts: list[float]) -> Any:
    if not low < high:
        return 0.0
    if math.isinf(high - low):  # a peak far from an end would be missed
        sizes = []
        for x in grid(low, high, 16):
            with suppress(OverflowError, *UNDEFINED):
                sizes.append((abs(f(x)), x))
        peak = max(sizes, default=(0, 0.0))[1]
        cuts = [*cuts, peak] if min(peak - low, high - peak) > 2 else cuts
    ends = [low, *sorted(x for x in cuts if low < x < high), high]
    parts = [(a, b) for a, b in pairwise(ends) if _is_wide(a, b)]
    scale = sum(_rough_size(f, a, b) for a, b in parts) if parts[1:] else 0
    return sum(_piece(f, a, b, _HALVINGS, scale / 100) for a, b in parts)


def _rough_size(f: Function, low: float, high: float) -> Any:
    width = min(high - low, 2)
    inner = [x for x in (low + width / 2, high - width / 2) if math.isfinite(x)]
    with suppress(OverflowError):
        return width * max((abs(f(x)) for x in inner), default=0)
    return 0


def _is_wide(low: float, high: float) -> bool:
    return high - low > 1e-14 * min(abs(low), abs(high)) + 1e-29


@cache
def _nodes(level: int) -> list[tuple[float, float]]:
    """exp(pi sinh t) and the derivative of its logarithm, at the t > 0 that this level adds."""
    step = 0.5**level / 2
    times = (step * place for place in range(1, int(6 / step), 2 if level else 1))
    return [(math.exp(math.pi * math.sinh(t)), math.pi * math.cosh(t)) for t in times]


def _piece(f: Function, low: float, high: float, halvings: int, scale: Any) -> Any:
    """The double exponential rule, which does not mind a singularity at an end.

    An error that is small beside `scale` is small enough.
    """
    if math.isinf(low):
        return _piece(lambda x: f(-x), -high, -low, halvings, scale)
    width, unit = high - low, max(1.0, abs(low) / 8)

    def place(ratio: float, side: int) -> tuple[float, float]:
        if math.isinf(width):
            offset = unit * ratio ** (side / 2)
            return low + offset, offset / 2
        offset = width / (1 + ratio)
        return high - offset if side > 0 else low + offset, offset / (1 + 1 / ratio)

    centre, weight = place(1, 1)
    total = math.pi * weight * f(centre)
    size, estimate, reach = abs(total) + scale, math.inf, {1: math.inf, -1: math.inf}
    for level in range(_LEVELS):
        for side in (1, -1):
            terms = []
            for ratio, stretch in _nodes(level):
                x, weight = place(ratio, side)
                if ratio > reach[side] or not low < x < high:
                    break
                try:
                    terms.append(weight * f(x))
                except (OverflowError, *UNDEFINED):
                    if ratio < 100 or (level and ratio < reach[side]):
                        raise
                    break  # rounding has carried x to the end, or beyond what floats hold
                total, size = total + stretch * terms[-1], size + stretch * abs(terms[-1])
                if not level and ratio > 100 and abs(terms[-1]) < 1e-15 * size:
                    reach[side] = ratio
            if not level and math.isinf(reach[side]):
                _require_decay(terms, size)
                reach[side] = _nodes(0)[min(len(terms), 10)][0] ** 0.75
        step = 0.5**level / 2
        if level and abs(step * total - estimate) <= 100 * ACCURACY * step * size and level > 1:
            return step * total
        estimate = step * total
    if not halvings:
        raise Unknown
    middle = low + 8 * unit if math.isinf(width) else centre
    return sum(_piece(f, *ends, halvings - 1, scale) for ends in ((low, middle), (middle, high)))


def _require_decay(terms: list[Any], size: Any) -> None:
    """Of the integrand times the distance to the end."""
    if len(terms) > 1 and not abs(terms[-1]) <= 1e-5 * size:
        raise ValueError if terms[-2] and terms[-1] / terms[-2] > 0.9 else Unknown


def long_sum(f: Function, low: float, high: float) -> Any:
    """Of a smooth function, by Euler and Maclaurin's formula. `high` may be infinite."""
    head = [f(low + place) for place in range(_HEAD + 1)]
    last = [] if math.isinf(high) else [f(high - place) for place in range(_HEAD + 1)]
    middle = integral(f, low + _HEAD - 0.5, high - _HEAD + 0.5, [])
    return middle + sum(sum(end[:-1]) + (end[-1] - end[-2]) / 24 for end in (head, last) if end)


def series(f: Function, low: float, is_smooth: bool) -> Any:
    terms: list[Any] = []
    total = 0.0
    with suppress(OverflowError):
        for place in range(_LONGEST_SERIES):
            terms.append(f(low + place))
            total += terms[-1]
            may_end = place % 6 == 5 and (total or place > _HEAD)
            if may_end and max(map(abs, terms[-6:])) <= 1e-16 * abs(total):
                return _unless_cancelled(total, terms)
            if place == _HEAD and terms[-2]:
                ratio = terms[-1] / terms[-2]
                if -1 < ratio < 0 and _alternates(terms[-20:]):
                    return _unless_cancelled(_averaged(total, terms[-20:]), terms)
                if is_smooth and 0.9 < ratio < 1.05:
                    return long_sum(f, low, math.inf)
    half = len(terms) // 2
    sizes = [max(map(abs, terms[place - 3 : place])) for place in (half, half * 2) if half > 3]
    is_growing = sizes and sizes[1] >= sizes[0] and (half > _HEAD * 2 or sizes[1] > 1e100)
    raise ValueError if is_growing else Unknown


def _unless_cancelled(total: Any, terms: list[Any]) -> Any:
    if max(map(abs, terms)) > 1e6 * max(abs(total), 1e-3):
        raise Unknown
    return total


def _alternates(terms: list[Any]) -> bool:
    return all(a * b < 0 and abs(b) < abs(a) for a, b in pairwise(terms))


def _averaged(total: Any, last: list[Any]) -> Any:
    """Euler's transformation: repeated means of the last partial sums."""
    sums = [total - sum(last[place:]) for place in range(1, len(last) + 1)]
    while len(sums) > 1:
        sums = [(a + b) / 2 for a, b in pairwise(sums)]
    return sums[0]


def supremum(f: Function, low: float, high: float) -> Any:
    if not low < high:
        raise ValueError
    return max(value for value, _ in peaks(f, low, high))


def peaks(f: Function, low: float, high: float) -> Iterator[tuple[Any, float]]:
    """The highest value inside, and the values near each end, each with its place."""
    places = grid(low, high, 40)
    values = []
    for x in places:
        with suppress(OverflowError):
            values.append((f(x), x))
    if not values:
        raise Unknown
    value, x = max(values)
    place = places.index(x)
    left, right = places[max(place - 1, 0)], places[min(place + 1, len(places) - 1)]
    for _ in range(30):
        probe = x + 0.382 * max(left - x, right - x, key=abs)
        if (there := f(probe)) > value:
            value, x, probe, left, right = there, probe, x, left, right
        left, right = (probe, right) if probe < x else (left, probe)
    yield value, x
    for end, side in ((low, 1), (high, -1)):
        near = []
        with suppress(OverflowError, *UNDEFINED):
            for size in (1e3, 1e6, 1e9, 1e12, 1e20, 1e30):
                x = -side * size if math.isinf(end) else end + side * min(high - low, 1) / size
                near += [(f(x), x)] if x != end else []
        rises = [b[0] - a[0] for a, b in pairwise([(value, 0), *near][-3:])]
        if len(rises) == 2 and rises[1] >= 0.5 * rises[0] > 1e-4 * abs(value):
            raise ValueError
        if near[1:] and max(near)[0] > max(value, near[-1][0]) + 1e-9 * abs(value):
            raise Unknown  # there is a peak between those places
        yield from near[-1:]


def limit(values: Iterator[Any]) -> Any:
    """Of values at sizes that grow tenfold: where they settle, before rounding sets in."""
    found = []
    with suppress(OverflowError):
        for value in values:
            found.append(value)
            if len(found) > 2 and max(found[-3:]) - min(found[-3:]) < 1e-13:
                return value
    leaps = [b + (b - a) / 9 for a, b in pairwise(found)]  # Richardson, for an error of 1/size
    error, value = min(((abs(b - a), b) for a, b in pairwise(leaps)), default=(math.inf, 0))
    if not error <= ACCURACY * (1 + abs(value)):
        raise Unknown
    return value


def derivative(f: Function, x: float) -> Any:
    step = 1e-3 * max(abs(x), 0.1)
    left, near_left, here, near_right, right = (f(x + place * step) for place in range(-2, 3))
    before = (3 * here - 4 * near_left + left) / (2 * step)
    after = (4 * near_right - 3 * here - right) / (2 * step)
    if abs(after - before) > 1e-3 * (abs(after) + abs(before)) + 1e-6:
        raise ValueError
    return (8 * (near_right - near_left) - right + left) / (12 * step)
