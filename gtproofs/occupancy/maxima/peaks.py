"""Sums of bumps in floating point, to guess where they peak. No guarantee rests on these."""

from collections.abc import Sequence
from math import isqrt, pi, sin

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from gtproofs.occupancy.maxima.bumps import Bump

Floats = NDArray[np.float64]
_REACH = 56  # grid steps on each side of a mode, which is about 7 standard deviations
_CHUNK = 2000


def fraction(value: float) -> fmpq:
    return fmpq(*float(value).as_integer_ratio())


class Sketch:
    """Each bump's values near its mode, on a grid even in arcsin(sqrt(q)).

    On that scale the likelihood of any count in n draws has the same width, 1/(2 sqrt(n)).
    """

    def __init__(self, bumps: Sequence[Bump], n: int) -> None:
        steps = 2 * isqrt(160 * n)
        self._step = pi / 2 / steps
        modes = np.array([float(min(max(b.mode, b.start), b.stop)) for b in bumps])
        centres = np.rint(np.arcsin(np.sqrt(modes)) / self._step).astype(np.int64)
        width = min(2 * _REACH, steps) + 1
        firsts = np.clip(centres - _REACH, 0, steps + 1 - width)
        self._nodes = np.unique(np.unique(firsts)[:, None] + np.arange(width))
        self._firsts, self._window = np.searchsorted(self._nodes, firsts), np.arange(width)
        self.places = np.sin(self._nodes * self._step) ** 2
        self.places[2 * self._nodes == steps] = 0.5  # where a pair's range ends
        self._values = np.empty((len(bumps), width))
        for rows in _chunks(range(len(bumps))):
            self._values[rows] = _values(bumps[rows], self.places[self._columns(rows)])

    def sum(self, rows: slice = slice(None)) -> Floats:
        """The sum of these bumps at each of `places`."""
        total = np.zeros(len(self.places))
        for chunk in _chunks(range(len(self._values))[rows]):
            np.add.at(total, self._columns(chunk).ravel(), self._values[chunk].ravel())
        return total

    def _columns(self, rows: slice) -> NDArray[np.intp]:
        return self._firsts[rows, None] + self._window

    def peak(self, values: Floats) -> tuple[float, fmpq]:
        """The height and place of the top of a curve on `places`, read between the grid points."""
        if not len(values):
            return 0.0, fmpq(0)
        before, here, after = values[:-2], values[1:-1], values[2:]
        bend = 2 * here - before - after
        tops = (here > before) & (here > after) & (before > here / 2) & (after > here / 2)
        shifts, heights = np.zeros(len(values)), values.copy()
        shifts[1:-1][tops] = (after - before)[tops] / (2 * bend[tops])
        heights[1:-1] += shifts[1:-1] * (after - before) / 4
        best = int(heights.argmax())
        place = sin((self._nodes[best] + shifts[best]) * self._step) ** 2
        return float(heights[best]), fraction(place)


def likely_peak(bumps: Sequence[Bump], n: int) -> fmpq:
    sketch = Sketch(bumps, n)
    return sketch.peak(sketch.sum())[1]


def _chunks(rows: range) -> list[slice]:
    return [slice(at, min(at + _CHUNK, rows.stop)) for at in rows[::_CHUNK]]


@np.errstate(all="ignore")
def _values(bumps: Sequence[Bump], q: Floats) -> Floats:
    terms = max(len(bump.polynomial) for bump in bumps)
    table = [
        (b.log_scale, b.centre, b.power, b.fall, b.stretch, b.rate, b.start, b.stop)
        + b.polynomial
        + (0,) * (terms - len(b.polynomial))
        for b in bumps
    ]
    columns = np.array([list(map(float, row)) for row in table]).T[:, :, None]
    log_scale, centre, power, fall, stretch, rate, start, stop, *polynomial = columns
    exponent = log_scale - rate * q + np.where(power > 0, power * np.log(q), 0)
    exponent += np.where(fall > 0, fall * np.log1p(-stretch * q), 0)
    shape = np.zeros(q.shape)
    for coefficient in reversed(polynomial):
        shape = shape * (q - centre) + coefficient
    values = np.where((start <= q) & (q <= stop), shape * np.exp(exponent), 0)
    return np.nan_to_num(values, posinf=0, neginf=0)
