"""Intervals for M_k that hold for every distribution and every n, and adapt to the sample.

docs/estimate.md gives the argument, in steps (A) to (F), and derivations/own/interval*.py prove it.
"""

from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from math import copysign, exp, inf, log, log1p, pi, sqrt
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gtproofs.counts.profiles import Profile
from gtproofs.occupancy.estimators.catalogue import hybrid_choice

Floats = NDArray[np.float64]

_LARGEST_TILT = 0.85
# Factors beyond j = k + 450 are within 0.85^450 < 1e-31 of 1, and there are at most 1e18 of them.
_FACTORS = 450
# No step below loses more than 1e-12 of its terms' size to rounding.
_SLACK = 1e-11


class Interval(NamedTuple):
    lower: float
    upper: float


def adaptive_interval(profile: Profile, k: int, delta: float) -> Interval:
    """Misses M_k with probability at most delta. It contains the hybrid estimate. n <= 1e18.

    >>> adaptive_interval(Profile.from_counts([6, 3, 2]), k=1, delta=0.05)
    Interval(lower=0.0, upper=0.0)
    """
    n = profile.n
    if k and not profile.phi(k):
        return Interval(0.0, 0.0)
    if hybrid_choice(n, k) == "ml":
        parts = [likelihood_interval(profile, k, delta)]
        estimate = k * profile.phi(k) / n
    else:
        methods = [tilted_interval, likelihood_interval] if k else [tilted_interval]
        parts = [method(profile, k, delta / len(methods)) for method in methods]
        estimate = (k + 1) * profile.phi(k + 1) / n
    ends = max(part.lower for part in parts), min(part.upper for part in parts), estimate
    return Interval(min(ends), min(1.0, max(ends)))


def chebyshev_radius(risk: Fraction, delta: float) -> float:
    """Painsky's (15) for the worst-case risk of one k, and (16) for the sum over several."""
    return sqrt(risk / delta) * (1 + _SLACK)


def around(estimate: float, radius: float) -> Interval:
    reach = radius + estimate * _SLACK
    return Interval(max(0.0, estimate - reach), min(1.0, estimate + reach))


def tilts(n: int, k: int) -> Floats:
    """The positive values of a. The best is near 3/sqrt(variance of n M_k), which is unknown."""
    # The least number with 0.85 * 2^(-steps/2) <= 3 sqrt((k+1)/n), free of rounding.
    steps = max(1, ((289 * n - 1) // (3600 * (k + 1))).bit_length())
    return _LARGEST_TILT / (k + 1) * 2.0 ** (-np.arange(steps + 1) / 2)


def log_mean_bound(n: int, k: int, a: Floats) -> Floats:
    """ln K(a), where K(a) bounds the mean of E_a under every distribution: (C)."""
    if k:
        return np.full(np.shape(a), 1 / (12 * n) + log(2 * pi * n) / 2)
    share = np.where(a > 0, 1 - a, (1 + a) / 2)
    return 1 / (12 * n) + np.log(2 * pi * n / np.maximum(1, 2 * pi * (share * n - 1))) / 2


def log_product(profile: Profile, k: int, a: Floats) -> Floats:
    """The logarithm of the product in E_a, rounded down."""
    start, stop = (bisect_right(profile.counts, j) for j in (k, k + _FACTORS))
    excess = np.array([j - k for j in profile.counts[start:stop]], dtype=np.int64)
    steps = np.arange(1, excess[-1] + 1 if start < stop else 1)
    moved = (a[:, None] * ((k + steps) / steps)).cumprod(axis=1)  # C(j,k) a^(j-k)
    terms = np.log1p(-moved[:, excess - 1]) * np.array(profile.frequencies[start:stop], float)
    return terms.sum(axis=1) - _SLACK * (1 + np.abs(terms).sum(axis=1))


def tilted_interval(profile: Profile, k: int, delta: float) -> Interval:
    """The M_k at which the average of E_a/K(a) over the grid is below 1/delta: (D)."""
    n, positive = profile.n, tilts(profile.n, k)
    a = np.concatenate([positive, -positive])
    offsets = log_product(profile, k, a) - log_mean_bound(n, k, a) + log(delta / len(a))
    slopes, halves = positive.tolist(), offsets.reshape(2, -1).tolist()
    above, below = (_crossing(slopes, half) / n for half in halves)
    return Interval(max(0.0, -below * (1 - _SLACK)), above * (1 + _SLACK))


def _crossing(slopes: list[float], offsets: list[float]) -> float:
    """An x at or just past the one where the sum of exp(slope x + offset) rises through 1."""
    lines = [*zip(slopes, offsets, strict=True)]
    x = min([-offset / slope for slope, offset in lines])
    # The sum's logarithm is convex, so Newton's steps from above never pass its zero.
    for _ in range(4):
        terms = [exp(slope * x + offset) for slope, offset in lines]
        total = sum(terms)
        x -= (log(total) - _SLACK) * total / sum(map(mul, terms, slopes))
    return x


def likelihood_interval(profile: Profile, k: int, delta: float) -> Interval:
    """The M_k that are at most Bin(k; n, M_k/Phi_k)/delta, for k >= 1 and Phi_k >= 1: (F)."""
    n = profile.n
    estimate = k * profile.phi(k) / n
    peak = 1 / sqrt(max(1, 2 * pi * k * (n - k) / n))  # Bin(k; n, k/n) is at most this
    level = log(max(1, peak / estimate) / delta)

    def excess(ratio: float) -> tuple[float, float]:
        """Positive if `ratio` times the estimate lies outside the interval; and its derivative."""
        loss = (1 - ratio) * (k / (n - k)) if k < n else 0.0
        if loss <= -1:
            return inf, 0.0
        first, second = (k - 1) * log(ratio), (n - k) * log1p(loss)
        allowed = level + _SLACK * (level + abs(first) + abs(second))
        return -first - second - allowed, k * (k < n) / (1 + loss) - (k - 1) / ratio

    reach = sqrt(2 * level / k)
    lower = _boundary(excess, exp(-reach - level / (k - 1)), 0.0) if k > 1 else 0.0
    upper = _boundary(excess, 1 + reach + level / k, 1 / estimate)
    return Interval(estimate * lower * (1 - _SLACK), estimate * upper * (1 + _SLACK))


def _boundary(
    excess: Callable[[float], tuple[float, float]], ratio: float, outside: float
) -> float:
    """Close in from 1, which is never excluded, and from `outside`. Return the outer end.

    Newton's steps from the guess `ratio` only choose where to look, with bisection behind them.
    """
    inside, steps = 1.0, 0
    while abs(outside - inside) > (gap := _SLACK * max(outside, 1e-9)):
        steps += 1
        if steps > 12 or not (inside < ratio < outside or outside < ratio < inside):
            ratio = (inside + outside) / 2
        value, slope = excess(ratio)
        inside, outside = (inside, ratio) if value > 0 else (ratio, outside)
        if slope:  # overshoot a little, so that the last step closes the bracket
            ratio -= value / slope + copysign(gap / 4, value / slope)
    return outside
