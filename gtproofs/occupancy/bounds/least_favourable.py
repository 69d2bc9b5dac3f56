"""A distribution whose risk is close to the largest: the lower end of the bracket.

The candidates are uniform, or have equal symbols and one more that takes the remainder.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from math import isqrt
from operator import attrgetter
from typing import NamedTuple

from flint import arb, fmpq

from gtproofs.occupancy.bounds.risk_terms import Part
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.risk.exact import linear_estimate
from gtproofs.occupancy.risk.moments import moments

Levels = tuple[tuple[fmpq, int], ...]  # a probability, and how many symbols have it

_SYMBOLS_PER_DRAW = 10**12  # stands in for infinitely many, where the supremum is a limit
_CLOSE_ENOUGH = fmpq(1, 10**4)
_MAX_PARTS_TO_TUNE = 30
_STEPS_PER_WIDTH = 1000


class Candidate(NamedTuple):
    """The risk on this distribution is at least `lower`, which is exact."""

    lower: arb
    levels: Levels


def least_favourable(parts: Sequence[Part], m: int | None, focus: fmpq, upper: arb) -> Candidate:
    """The best candidate on at most m symbols with probabilities near `focus`.

    `parts` is sorted by k. The search stops early if it comes very close to `upper`.
    """
    n = parts[0].n
    most = min(m or n * _SYMBOLS_PER_DRAW, n * _SYMBOLS_PER_DRAW)
    count = min(most, int((1 / focus).floor())) if focus else most
    sizes = sorted({max(1, min(most, size)) for size in (1, 2, count - 1, count, count + 1)})
    best = _best(_with_remainder(parts, fmpq(1, size), size) for size in sizes)
    if best.lower >= upper * (1 - _CLOSE_ENOUGH):
        return best
    return _best([best, *(_tuned(parts, focus, size) for size in sizes if size < most)])


def _tuned(parts: Sequence[Part], focus: fmpq, count: int) -> Candidate:
    """Zoom in on the best probability for `count` equal symbols, among short decimals."""
    n = parts[0].n
    focus = min(focus, fmpq(1, count))
    width = fmpq(_deviation(n, focus), n)
    unit = fmpq(1, 10 ** len(str((_STEPS_PER_WIDTH / width).floor())))
    last = int((1 / (count * unit)).floor())
    centre, step, reach = int((focus / unit).floor()), int((width / unit / 2).floor()), 6
    if len(_near(parts, focus)) > _MAX_PARTS_TO_TUNE:
        step = 0
    while True:
        tried = {max(1, min(last, centre + i * step)) for i in range(-reach, reach + 1)}
        best = _best(_with_remainder(parts, i * unit, count) for i in sorted(tried))
        centre, step, reach = int(best.levels[0][0] / unit), step // 3, 1
        if not step:
            return best


def _with_remainder(parts: Sequence[Part], probability: fmpq, count: int) -> Candidate:
    rest = 1 - count * probability
    levels = ((probability, count), (rest, 1)) if rest > 0 else ((fmpq(1, count), count),)
    return candidate(parts, levels)


def candidate(parts: Sequence[Part], levels: Levels) -> Candidate:
    atoms = [(arb(p), symbols) for p, symbols in levels]
    risk = arb(0)
    # Risks are not negative, so those far from every probability may be left out of a long sum.
    for estimator, n, k in sorted({part for p, _ in levels for part in _near(parts, p)}):
        estimate = linear_estimate(parse_estimator(estimator), n, k, None)
        risk += moments(estimate, atoms, [arb(estimate.a - p) for p, _ in levels]).risk
    return Candidate(risk.lower().max(0), levels)


def _near(parts: Sequence[Part], probability: fmpq) -> Sequence[Part]:
    if len(parts) <= _MAX_PARTS_TO_TUNE:
        return parts
    n, by_k = parts[0].n, attrgetter("k")
    mean, reach = int((n * probability).floor()), 7 * _deviation(n, probability) + 7
    return parts[
        bisect_left(parts, mean - reach, key=by_k) : bisect_right(parts, mean + reach, key=by_k)
    ]


def _deviation(n: int, probability: fmpq) -> int:
    """The standard deviation of a symbol's count, rounded up."""
    return isqrt(int((n * probability * (1 - probability)).floor())) + 1


def _best(candidates: Iterable[Candidate]) -> Candidate:
    return max(candidates, key=attrgetter("lower"))
