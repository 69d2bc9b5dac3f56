"""Painsky's bounds on the sum of the risks over several k: (54), (55) and the threshold k*.

>>> parts = split(100, range(101), best_threshold(100, range(101)))
>>> [part.k for part in parts if part.estimator == "gt"], round(float(joint_bound(parts)), 6)
([0, 1, 2, 3], 0.061301)
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf

from flint import arb, fmpq

from gtproofs.occupancy.bounds.published import published_value
from gtproofs.occupancy.bounds.risk_terms import Part, precision
from gtproofs.occupancy.bounds.worst_case import separate_maxima
from gtproofs.occupancy.maxima.branch_and_bound import total
from gtproofs.occupancy.maxima.bumps import Bump
from gtproofs.occupancy.maxima.peaks import Floats, Sketch
from gtproofs.occupancy.risk.exact import digit_bits

_FIRST_RIVALS = 256


def split(n: int, ks: Iterable[int], threshold: int) -> list[Part]:
    """Good-Turing up to the threshold, and maximum likelihood above it."""
    return [Part("gt" if k <= threshold else "ml", n, k) for k in ks]


def joint_bound(parts: Sequence[Part], digits: int = 12) -> arb:
    """(54), with the exact coefficient in the terms that are singular in print."""
    n, bits = parts[0].n, digit_bits(digits)
    with precision(n, bits):
        return separate_maxima(parts, bits, robbins=True)


def marginal_bound(parts: Sequence[Part], digits: int = 12) -> arb:
    """(55), with k* counted once: the sum of Theorem 6 or 8 over the parts."""
    with precision(parts[0].n, digit_bits(digits)):
        return sum((_marginal(part, digits) for part in parts), arb(0))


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


def _marginal(part: Part, digits: int) -> arb | fmpq:
    """Theorem 6 or 8. Away from the edges, bumps are a much faster way to the same value."""
    estimator, n, k = part
    spare = n - 2 * k
    if not 2 <= k <= n - 2 or 0 <= spare <= 2:
        claim = "painsky.thm6" if estimator == "gt" else "painsky.thm8"
        return published_value(claim, n, k, digits=digits)
    pair, [single] = _pairs([part]), _diagonals([part])
    if estimator == "gt":
        eta_1 = replace(single, polynomial=(fmpq((n - k) * (k + 1), n * n),))
        eta_2 = replace(single, polynomial=(0, 1, -1), centre=fmpq(0))
        bound = total([eta_1], fmpq(k, n - 1)) + total([eta_2], fmpq(k + 1, n + 1))
        roots = 2 * k * (n - 1) + n, spare * (spare + 4 * k * n), 2 * n * n  # (30)
    else:
        radicand = (n + k) ** 2 + 8 * k * n * (n - k)
        bound = _at_better_root([single], k * (2 * n - 1) + n, radicand, 2 * n * (n + 1))
        roots = k * (n - 1), k * (n * spare + k), n * n  # (38)
    return bound + _at_better_root(pair, *roots) if pair else bound


def _at_better_root(bumps: list[Bump], centre: int, radicand: int, divisor: int) -> arb:
    spread = arb(radicand).sqrt()
    return total(bumps, (centre - spread) / divisor).max(total(bumps, (centre + spread) / divisor))
