"""How many draws guarantee a given error, whatever the distribution."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import Any

from gtproofs.arguments import occupancy_indices, probability
from gtproofs.errors import InputError
from gtproofs.occupancy.bounds.risk_terms import MAX_DRAWS, alphabet_size, parts_of
from gtproofs.occupancy.bounds.threshold import read_threshold, with_threshold
from gtproofs.occupancy.bounds.worst_case import additive_upper
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.typeset.enclosures import Enclosure

_RESOLUTION = 10**4  # n is the least to within one part in this many


@dataclass(frozen=True)
class Plan:
    """With n draws, the estimate is within `error` of M_k with probability at least `confidence`.

    For several k, all the estimates are at once. `risk_bound` is a decimal that the mean squared
    error, summed over k, exceeds on no distribution. The hybrid uses Good-Turing for
    k <= `threshold`.
    """

    n: int
    estimator: str
    ks: tuple[int, ...]
    m: int | None
    error: Fraction
    confidence: Fraction
    risk_bound: str
    threshold: int | None

    def to_json(self) -> dict[str, Any]:
        return {
            "n": self.n,
            "estimator": self.estimator,
            "k": list(self.ks) if self.ks[1:] else self.ks[0],
            "m": self.m,
            "error": float(self.error),
            "confidence": float(self.confidence),
            "risk_bound": self.risk_bound,
            "threshold": self.threshold,
        }


def plan(
    error: object,
    confidence: object = 0.95,
    k: object = 0,
    estimator: str = "hybrid",
    m: int | str | None = None,
    threshold: int | str | None = None,
) -> Plan:
    """A sample size at which Markov's inequality, (15) or (16), guarantees this error.

    m is the number of possible items, if that is known. `threshold` is as in `bound`.

    >>> plan(error=0.05, confidence=0.95).n
    4866
    """
    target, level = probability(error, "error", "0.01"), probability(confidence, "confidence")
    if isinstance(k, str) and k.strip() == "all":
        raise InputError("the values of k must not depend on n; list them, as in 0-10")
    ks = occupancy_indices(k, MAX_DRAWS)
    m = alphabet_size(m)
    rule = parse_estimator(estimator)
    threshold = read_threshold(rule, threshold)
    allowed = target**2 * (1 - level)

    @cache
    def upper(n: int) -> Fraction:
        return additive_upper(parts_of(with_threshold(rule, threshold, n, ks), n, ks), m)

    # More draws should do no harm. The risk rises with n until about 2k, and the hybrid's jumps
    # up at n = k^(5/2), where it turns to Good-Turing: look below that only if it suffices.
    least = 2 * ks[-1] + 3
    if least > MAX_DRAWS:
        raise InputError(f"k must be below {MAX_DRAWS // 2 - 1}")
    switches = rule.name == "hybrid" and threshold is None
    switch = max(least, isqrt(ks[-1] ** 5) + 1) if switches else least
    start = switch if switch < MAX_DRAWS and upper(switch) > allowed else least
    stop = MAX_DRAWS if start == switch else min(switch, MAX_DRAWS)
    if upper(stop) > allowed:
        cause = ""
        if rule.name == "ml" or (isinstance(threshold, int) and threshold < ks[-1]):
            cause = "; the risk of ml does not vanish at a fixed k, so use the default hybrid"
        raise InputError(f"no n up to {MAX_DRAWS:.0e} guarantees an error of {error}{cause}")
    n = _least_size(lambda n: upper(n) <= allowed, start, stop)
    last = with_threshold(rule, threshold, n, ks).threshold_at(n)
    return Plan(n, rule.name, tuple(ks), m, target, level, Enclosure.of(upper(n), 6).upper, last)


def _least_size(suffices: Callable[[int], bool], low: int, high: int) -> int:
    """The least n that suffices, given that `high` does."""
    if suffices(low):
        return low
    while high - low > max(1, low // _RESOLUTION):
        middle = max(low + 1, isqrt(low * high))
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return high
