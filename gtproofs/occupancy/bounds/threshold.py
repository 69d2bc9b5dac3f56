"""Where the hybrid turns from Good-Turing to ML: at n^(2/5), at a given k, or at the best k*."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf

from gtproofs.arguments import whole_number
from gtproofs.errors import InputError
from gtproofs.occupancy.bounds.risk_terms import MAX_PARTS, Part, precision, split
from gtproofs.occupancy.estimators.catalogue import Estimator
from gtproofs.occupancy.maxima.bumps import Bump
from gtproofs.occupancy.maxima.peaks import Floats, Sketch

BEST = "best"
_FIRST_RIVALS = 256


def read_threshold(estimator: Estimator, threshold: object) -> int | str | None:
    """A user's `threshold`, checked: None, a whole number or `BEST`."""
    if threshold is None:
        return None
    if estimator.name != "hybrid":
        raise InputError(f"only the hybrid estimator has a threshold, not {estimator}")
    if str(threshold).strip().lower() == BEST:
        return BEST
    return whole_number(threshold, "threshold, unless it is best,", least=0)


def with_threshold(estimator: Estimator, threshold: object, n: int, ks: Sequence[int]) -> Estimator:
    """The estimator that a user's `threshold` means for n draws and these k, in ascending order.

    >>> from gtproofs.occupancy.estimators.catalogue import parse_estimator
    >>> hybrid = parse_estimator("hybrid")
    >>> [with_threshold(hybrid, t, 100, range(101)).threshold_at(100) for t in (None, 9, "best")]
    [6, 9, 3]
    """
    given = read_threshold(estimator, threshold)
    if not isinstance(given, str):
        return replace(estimator, threshold=given)
    if len(ks) > MAX_PARTS:
        raise InputError(f"the best threshold is found for at most {MAX_PARTS:,} values of k")
    return replace(estimator, threshold=best_threshold(n, [k for k in ks if k <= n] or [0]))


def best_threshold(n: int, ks: Sequence[int]) -> int:
    """The least k* <= n/2 - 1 at which (54) is smallest, for these k in ascending order.

    The rivals are compared in floating point, to about four digits.
    """
    rivals = [k for k in ks if 2 * k + 2 <= n]
    count = _FIRST_RIVALS
    with precision(n, 0):
        ml = split(n, ks, -1)
        curves = _pairs(ml), _diagonals(ml)
        while True:
            gt = split(n, rivals[:count], n)
            pair = _Objective(_pairs(gt), curves[0], n)
            single = _Objective(_diagonals(gt), curves[1], n)
            least, threshold = inf, 0
            for taken, k in enumerate([0, *rivals[:count]]):
                bound, floor = map(sum, zip(pair.heights(), single.heights(), strict=True))
                if floor >= least:
                    return threshold
                if bound < least and (taken or ks[0]):
                    least, threshold = bound, k
                pair.advance()
                single.advance()
            if count >= len(rivals):
                return threshold
            count *= 8


class _Objective:
    """One of the two maxima of (54), as one k after another passes from ML to Good-Turing."""

    def __init__(self, gt: list[Bump], ml: list[Bump], n: int) -> None:
        self._sketch, self._first_ml, self._taken = Sketch(gt + ml, n), len(gt), 0
        self._gt: Floats = self._sketch.sum(slice(0))
        self._ml: Floats = self._sketch.sum(slice(len(gt), None))

    def heights(self) -> tuple[float, float]:
        """The maximum, and that of the Good-Turing terms alone, which can only grow."""
        return self._sketch.peak(self._gt + self._ml)[0], self._gt.max(initial=0)

    def advance(self) -> None:
        row, ml_row = self._taken, self._first_ml + self._taken
        self._taken += 1
        self._gt += self._sketch.sum(slice(row, row + 1))
        if self._taken.bit_count() == 1:  # the first terms dwarf the rest, so start afresh
            self._ml = self._sketch.sum(slice(ml_row + 1, None))
        else:
            self._ml -= self._sketch.sum(slice(ml_row, ml_row + 1))


def _pairs(parts: Iterable[Part]) -> list[Bump]:
    return [bump for part in parts for bump in part.pair(robbins=True, envelope=True)]


def _diagonals(parts: Iterable[Part]) -> list[Bump]:
    return [bump for part in parts for bump in part.diagonal(robbins=True)]
