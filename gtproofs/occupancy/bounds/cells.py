"""One risk on a grid: upper bounds on what a symbol, or a pair, adds from each cell of [0, 1].

The risk is the sum of p h(p) over symbols and of p q K(p, q) over ordered pairs. The second term
is A(p) A(q) W(p + q) for bumps A and W, so one-dimensional tables of balls bound it. They are
then rounded outwards by `MARGIN`, which also covers the rounding of sums of a few hundred terms.
"""

from dataclasses import replace
from itertools import pairwise
from math import isqrt, sqrt
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from gtproofs.occupancy.bounds.risk_terms import Part
from gtproofs.occupancy.maxima.bumps import ONE, ZERO, Bump, Place
from gtproofs.occupancy.maxima.peaks import Floats
from gtproofs.occupancy.maxima.screening import MARGIN

_UNDERFLOW = 1e-150
# In standard deviations from k/n: the reach of the fine cells, that of cells six times as wide,
# and the ends of the coarse ones.
_FINE_REACH, _MIDDLE_REACH = 2.5, 4.5
_COARSE_ENDS = (5, 6, 7, 8, 10, 12, 16, 20, 30, 50, 80, 160, 320)


class Cells(NamedTuple):
    """Cell i runs from `ends[i]` to `ends[i+1]`; `left` and `right` are those, rounded outwards.

    On at most m symbols, the risk is at most `slack` plus the sum of `single` over the symbols
    and of `pair` over their ordered pairs, for some placing of `symbols` symbols, zeros included.
    """

    ends: list[fmpq]
    left: Floats
    right: Floats
    single: Floats
    pair: Floats
    slack: float
    symbols: int | None
    deviation: float


def cells(part: Part, m: int | None, negligible: float, fineness: int) -> Cells:
    """With `fineness` cells to a standard deviation near k/n, and a slack below `negligible`."""
    _, n, k = part
    deviation = sqrt((k + 0.5) * (n - k + 0.5) / n) / n
    scale = int(fineness / deviation)
    centre, offsets = k * scale // n, _offsets(k, fineness)
    steps = _inside([centre + offset for offset in offsets], scale)
    sums = [fmpq(2 * (centre + offset) + odd) for offset in offsets for odd in (0, 1)]
    if 0 <= (spare := n - 2 * k) < k:
        # The other symbols share only `spare` draws, so W is narrower than a cell may be.
        unit = fmpq(scale * (isqrt(spare) + 1), n * fineness)
        sums += [fmpq(2 * k * scale, n) + unit * offset for offset in _offsets(spare, fineness)]
    sums = _inside(sums, scale)

    [single], (side, joint) = part.diagonal(), _factors(part)
    ends = [fmpq(step, scale) for step in steps]
    joints = _table(joint, [fmpq(step) / (2 * scale) for step in sums])
    # Rare symbols may be without number, so they are bounded by their mass, which is at most 1.
    partner = 2 * abs(_table(side, [ZERO, *ends[1:-1:8], ONE])).max() * abs(joints).max()
    slack, dust = 0.0, 0
    while steps[dust + 1] < centre - fineness:
        rare = [ZERO, ends[dust + 1]]
        most = abs(_table(single, rare)).max() + partner * abs(_table(side, rare)).max()
        if not most < negligible:
            break
        slack, dust = most, dust + 1
    if dust:
        del steps[1:dust], ends[1:dust]
        # Merging two of them changes nothing below, so no two need weigh less than their limit.
        enough = 2 * scale // steps[1] + 2
        m = min(m or enough, enough)

    singles, sides = _table(_times_q(single), ends)[1], _table(_times_q(side), ends)
    if dust:
        singles[0] = sides[:, 0] = 0
    pair = _pair_table(sides, joints, steps, sums) if 2 * k <= n else np.zeros((len(singles),) * 2)
    places = np.array(list(map(float, ends)))
    left, right = places[:-1] * (1 - MARGIN), places[1:] * (1 + MARGIN)
    return Cells(ends, left, right, singles, pair, slack, m, deviation)


def _offsets(count: int, fineness: int) -> list[int]:
    """The ends of the cells around a count's mean, in fine cells."""
    # At a small count the binomial is skewed, and the peak of the risk lies further out.
    reach = int((_FINE_REACH + 1.5 / sqrt(count + 1)) * fineness)
    middle = range(reach, int(_MIDDLE_REACH * fineness), 6)
    ends = [*range(reach), *middle, *(end * fineness for end in _COARSE_ENDS)]
    return [side * end for end in ends for side in (-1, 1)]


def _inside(steps: list[Any], scale: int) -> list[Any]:
    return sorted({0, scale, *(step for step in steps if 0 < step < scale)})


def _times_q(bump: Bump) -> Bump:
    return replace(bump, power=bump.power + 1)


def _factors(part: Part) -> tuple[Bump, Bump]:
    """B and W with K(p, q) = B(p) B(q) W((p + q)/2). A factor exp(-n p) keeps both in range."""
    estimator, n, k = part
    mean = fmpq(k, n)
    log_peak = k * (arb(mean).log() - 1) if k else arb(0)
    if estimator == "ml" and k:
        side = Bump(-log_peak, (0, 1), mean, power=k - 1, rate=n)
    else:
        side = Bump(-log_peak, power=k, rate=n)
    if 2 * k > n:
        return side, Bump(arb(0), (0,))
    [equal] = part.pair()
    shape = equal.polynomial if estimator == "gt" else (1,)
    log_scale = equal.log_scale + 2 * log_peak
    return side, replace(equal, log_scale=log_scale, polynomial=shape, power=0, rate=-2 * n)


def _table(bump: Bump, ends: list[fmpq]) -> Floats:
    """A row of lower bounds and a row of upper bounds, with a column for each interval."""
    extents = (bump.extent(*cell) or (0, 0) for cell in pairwise(map(Place, ends)))
    table = np.array([list(map(float, extent)) for extent in extents]).T
    return table + (abs(table) * MARGIN + _UNDERFLOW) * [[-1], [1]]


def _pair_table(sides: Floats, joints: Floats, steps: list[int], sums: list[fmpq]) -> Floats:
    """The greatest product of the three intervals, for each two cells."""
    # As 2k <= n <= 10^18, the inner steps are below 2^50, and their sums are exact.
    ends, cuts = np.array([*steps[:-1], np.inf]), sums[1:-1]
    first = np.searchsorted([int(cut.ceil()) for cut in cuts], ends[:-1, None] + ends[:-1], "right")
    last = np.searchsorted([int(cut.floor()) for cut in cuts], ends[1:, None] + ends[1:], "left")
    # Entry (i, j) of these is the least and the greatest value of W on its intervals i to j.
    later = np.tri(len(cuts) + 1, dtype=bool).T
    least = np.minimum.accumulate(np.where(later, joints[0], np.inf), axis=1)[first, last]
    greatest = np.maximum.accumulate(np.where(later, joints[1], -np.inf), axis=1)[first, last]
    corners = [np.outer(one, other) for one in sides for other in sides]
    pair = np.max([corner * joint for corner in corners for joint in (least, greatest)], axis=0)
    return pair + abs(pair) * MARGIN + _UNDERFLOW
