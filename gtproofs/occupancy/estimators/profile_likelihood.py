"""Approximate profile maximum likelihood (Pavlichin, Jiao and Weissman, JMLR 20, 2019).

The distinct counts are cut into runs whose items share a probability. A run of T items and N
draws scores ln T! + N ln(N/(nT)); the lowest run also takes the unseen items.
"""

from dataclasses import dataclass
from itertools import accumulate
from math import inf, lgamma, log, log1p
from operator import mul

from gtproofs.counts.profiles import Profile
from gtproofs.errors import InputError

MAX_DISTINCT_COUNTS = 50_000


@dataclass(frozen=True)
class Fit:
    """The fitted distribution. `probabilities[k]` is that of one item seen k times."""

    probabilities: dict[int, float]
    unseen_mass: float
    continuous_mass: float  # spread over infinitely many items of probability 0
    score: float


def fit_distribution(profile: Profile, m: int | None = None) -> Fit:
    """The best distribution on exactly m items, or on any number if m is None.

    >>> fit_distribution(Profile.from_counts([2, 1, 1, 1]))
    Fit(probabilities={1: 0.125, 2: 0.125}, unseen_mass=0.5, continuous_mass=0.0, score=-2.97065...)
    """
    counts, n = profile.counts, profile.n
    if len(counts) > MAX_DISTINCT_COUNTS:
        raise InputError(f"pml takes at most {MAX_DISTINCT_COUNTS:,} different counts in a sample")
    items = [0, *accumulate(profile.frequencies)]
    draws = [0, *accumulate(map(mul, counts, profile.frequencies))]
    scores, next_cut = _best_cuts(items, draws)

    score, cut, size = -inf, 0, inf
    for j in range(1, len(items)):
        ceiling = draws[j] * log(draws[j] / n) + scores[j]
        if ceiling - (draws[j] - items[j]) * log(items[j]) <= score:  # as S!/(S-T)! <= S^T
            continue
        level = _best_size(items[j], draws[j]) if m is None else items[j] + m - items[-1]
        total = ceiling + _lowest_level_score(items[j], draws[j], level)
        if total > score:
            score, cut, size = total, j, level

    mass = draws[cut] / n
    unseen, continuous = (0.0, mass) if size == inf else (mass * (size - items[cut]) / size, 0.0)
    probabilities = dict.fromkeys(counts[:cut], mass / size)
    while cut < len(counts):
        start, cut = cut, next_cut[cut]
        shared = (draws[cut] - draws[start]) / (n * (items[cut] - items[start]))
        probabilities.update(dict.fromkeys(counts[start:cut], shared))
    return Fit(probabilities, unseen, continuous, score)


def _best_cuts(items: list[int], draws: list[int]) -> tuple[list[float], list[int]]:
    """For each i >= 1, the best score of the counts from the i-th on, and where its run ends."""
    last, n = len(items) - 1, draws[-1]
    scores, next_cut = [0.0] * (last + 1), [last] * (last + 1)
    # Joining a run of T items to a lower one gains at most ln C(distinct, T) <= T ln(distinct),
    # so an end that trails by more than that can never win again.
    gain = log(items[-1])
    furthest = last
    for i in range(last - 1, 0, -1):
        best, reach = -inf, i + 1
        for j in range(i + 1, furthest + 1):
            size, seen = items[j] - items[i], draws[j] - draws[i]
            total = lgamma(size + 1) + seen * log(seen / (n * size)) + scores[j]
            if total > best:
                best, next_cut[i] = total, j
            if total + gain * size >= best:
                reach = j
        scores[i], furthest = best, reach
    return scores, next_cut


def _best_size(items: int, draws: int) -> float:
    """The number of items, seen or not, that maximises the lowest level's score."""
    if draws == items:
        return inf if items > 1 else 1

    def rising(size: int) -> bool:
        return log1p(items / (size + 1 - items)) > draws * log1p(1 / size)

    low, high = items - 1, items
    while rising(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if rising(middle) else (low, middle)
    return high


def _lowest_level_score(items: int, draws: int, size: float) -> float:
    """ln S! - ln (S-T)! - N ln S."""
    if size == inf:
        return 0.0
    unseen = size - items
    if unseen < 10**6:
        return lgamma(size + 1) - lgamma(unseen + 1) - draws * log(size)
    # Stirling's formula, since the two factorials would cancel.
    return (unseen + 0.5) * log1p(items / unseen) - items - (draws - items) * log(size)
