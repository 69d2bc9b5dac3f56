"""Gale and Sampson's Simple Good-Turing, and the log-log line that it smooths with."""

from math import exp, log, sqrt
from operator import mul
from statistics import linear_regression
from typing import NamedTuple

from gtproofs.counts.profiles import Profile

SWITCH_DEVIATIONS = 1.96


class Line(NamedTuple):
    """ln Phi_k is about intercept + slope * ln k."""

    slope: float
    intercept: float

    def smoothed_phi(self, k: int) -> float:
        return exp(self.intercept + self.slope * log(k))


def fit_line(profile: Profile) -> Line | None:
    """Least squares, each Phi_k first spread over the gap around k. None with one point."""
    counts = profile.counts
    if len(counts) < 2:
        return None
    before, after = (0, *counts[:-1]), (*counts[1:], 2 * counts[-1] - counts[-2])
    neighbours = zip(profile.frequencies, before, after, strict=True)
    spread = [log(2 * items / (high - low)) for items, low, high in neighbours]
    logs = list(map(log, counts))
    return Line(*linear_regression(logs, spread)) if logs[0] < logs[-1] else None


def item_probabilities(
    profile: Profile, line: Line, z: float = SWITCH_DEVIATIONS
) -> dict[int, float]:
    """The probability of one item seen k times, for each k in the sample.

    Turing's adjusted count is kept while it lies more than z standard deviations from the line's.
    """
    adjusted = [k * (1 + 1 / k) ** (line.slope + 1) for k in profile.counts]
    for j, k in enumerate(profile.counts):
        here, above = profile.frequencies[j], profile.phi(k + 1)
        turing = (k + 1) * above / here
        if not above or abs(turing - adjusted[j]) <= z * turing * sqrt(1 / here + 1 / above):
            break
        adjusted[j] = turing
    seen_mass = (profile.n - profile.phi(1)) / profile.n
    scale = seen_mass / sum(map(mul, adjusted, profile.frequencies))
    return {k: scale * count for k, count in zip(profile.counts, adjusted, strict=True)}
