"""Upper bounds on the sizes of thousands of bumps at once, in floating point with a margin.

The margin is over 400 units in the last place of every quantity involved, where numpy's `log`,
`log1p` and `exp` err by a few.
"""

from collections.abc import Sequence

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from gtproofs.occupancy.maxima.bumps import Bump

MARGIN = 1e-13
_UNDERFLOW = 1e-290


class Screen:
    def __init__(self, bumps: Sequence[Bump]) -> None:
        terms = max(len(bump.polynomial) for bump in bumps)
        table = (
            (b.log_scale.upper(), b.centre, b.power, b.fall, b.stretch, b.rate, b.start, b.stop)
            + (b.mode, *[arb(c).abs_upper() for c in b.polynomial])
            + (0,) * (terms - len(b.polynomial))
            for b in bumps
        )
        self._columns = np.fromiter(table, dtype=(float, 9 + terms), count=len(bumps)).T.copy()

    @np.errstate(all="ignore")
    def sizes(self, rows: NDArray[np.intp], left: fmpq, right: fmpq) -> NDArray[np.float64]:
        """For each of these bumps, at least its absolute value anywhere on [left, right]."""
        columns = self._columns[:, rows]
        log_scale, centre, power, fall, stretch, rate, start, stop, mode, *polynomial = columns
        low = np.maximum(float(left), start) * (1 - MARGIN)
        high = np.minimum(np.minimum(float(right), stop) * (1 + MARGIN), 1 / stretch)
        q = np.clip(mode, low, high)
        parts = (
            log_scale,
            -rate * q,
            np.where(power > 0, power * np.log(q), 0),
            np.where(fall > 0, fall * np.log1p(-stretch * q), 0),
        )
        # The last term covers the rounding of the mode, whose effect is of second order.
        margin = MARGIN * (100 + sum(map(abs, parts))) + (1e-15 * (power + fall)) ** 2
        reach = np.maximum(abs(low - centre), abs(high - centre)) + MARGIN * centre
        shape = np.zeros(len(rows))
        for coefficient in reversed(polynomial):
            shape = shape * reach + coefficient
        sizes = shape * (np.exp(sum(parts) + margin) + _UNDERFLOW) + _UNDERFLOW
        return np.where(low > high, 0, np.nan_to_num(sizes, nan=np.inf, posinf=np.inf))
