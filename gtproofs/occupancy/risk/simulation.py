"""Errors of estimators on seeded random samples, for those whose risk has no closed form."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gtproofs.counts.profiles import Profile
from gtproofs.errors import InputError
from gtproofs.occupancy.distributions import Distribution
from gtproofs.occupancy.estimators.catalogue import Estimator

Array = NDArray[np.float64]

_DRAWS_AT_ONCE = 10**6


class Mean(NamedTuple):
    """A mean with its standard error, which is 0 for an exact value."""

    value: float
    error: float

    @classmethod
    def of(cls, values: Array) -> "Mean":
        spread = float(values.std(ddof=1)) if len(values) > 1 else 0.0
        return cls(float(values.mean()), spread / sqrt(len(values)))


class Trials(NamedTuple):
    """`errors[e, t, j]` is estimator e's estimate minus M_k, in trial t and for the j-th k.

    `occupied[t, j]` says whether some symbol was seen exactly k times.
    """

    errors: Array
    occupied: NDArray[np.bool_]


def simulate(
    distribution: Distribution,
    estimators: Sequence[Estimator],
    n: int,
    ks: Sequence[int],
    trials: int,
    seed: int,
) -> Trials:
    """Every estimator sees the same samples. Only add-c estimators are told the alphabet's size."""
    size = distribution.size
    if size is None or size >= 2**62:
        raise InputError(f"{distribution.name} has too many symbols to sample from")

    @cache
    def fitted(estimator: Estimator, profile: Profile) -> list[float]:
        return estimator.estimates(profile, ks).values

    random = np.random.default_rng([seed, n, size])
    errors, occupied = [], []
    for phi, mass in _batches(distribution, n, trials, random):
        phi[:, 0] = size - phi.sum(axis=1)
        profiles = [_profile(row) for row in phi]
        here, above = phi[:, ks], phi[:, np.add(ks, 1)]
        estimates = []
        for estimator in estimators:
            coefficients = [estimator.coefficients(n, k, size) for k in ks]
            if None in coefficients:
                estimates.append(np.array([fitted(estimator, profile) for profile in profiles]))
            else:
                a, b = np.array(coefficients, dtype=float).T
                estimates.append(a * here + b * above)
        errors.append(np.array(estimates) - mass[:, ks])
        occupied.append(here > 0)
    return Trials(np.concatenate(errors, axis=1), np.concatenate(occupied))


def _profile(phi: NDArray[np.int64]) -> Profile:
    counts = np.flatnonzero(phi[1:]) + 1
    return Profile(tuple(counts.tolist()), tuple(phi[counts].tolist()))


def _batches(
    distribution: Distribution, n: int, trials: int, random: np.random.Generator
) -> Iterator[tuple[NDArray[np.int64], Array]]:
    """Phi_k for k = 1..n+1 and M_k for k = 0..n+1, a row for each trial. Phi_0 is left at 0."""
    p, counts = distribution.float_levels()
    symbols = counts.astype(np.int64)
    first_symbol = np.cumsum(symbols) - symbols
    cumulative = np.cumsum(p * counts)
    cumulative /= cumulative[-1]
    step, width = max(_DRAWS_AT_ONCE // n, 1), n + 2
    for done in range(0, trials, step):
        rows = min(step, trials - done)
        # Sorted uniforms are looked up faster, and leave each level's draws side by side.
        level = np.searchsorted(cumulative, np.sort(random.random((rows, n))), side="right")
        drawn = np.sort(first_symbol[level] + random.integers(symbols[level]))
        is_new = np.ones((rows, n), dtype=bool)
        is_new[:, 1:] = drawn[:, 1:] != drawn[:, :-1]
        starts = np.flatnonzero(is_new)
        cells = starts // n * width + np.diff(starts, append=rows * n)
        phi = np.bincount(cells, minlength=rows * width).reshape(rows, width)
        mass = np.bincount(cells, p[level.ravel()[starts]], rows * width).reshape(rows, width)
        all_seen = phi.sum(axis=1) == symbols[p > 0].sum()
        mass[:, 0] = np.where(all_seen, 0, 1 - mass.sum(axis=1))
        yield phi, mass.astype(float, copy=False)
