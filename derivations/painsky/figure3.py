"""Section 7: Figure 3"""

from collections.abc import Iterator

from flint import arb

from gtproofs.derive import computation

_BEST = {100: 3, 1000: 6, 5000: 11, 20000: 18}


def _gain() -> Iterator[tuple[str, bool]]:
    from gtproofs.occupancy.bounds.published import joint_bound, marginal_bound
    from gtproofs.occupancy.bounds.risk_terms import split
    from gtproofs.occupancy.bounds.threshold import best_threshold

    for n in (100, 500, 1000, 2000):
        parts = split(n, range(n + 1), best_threshold(n, range(n + 1)))
        yield f"n = {n}", 2 * joint_bound(parts, 4) < marginal_bound(parts, 4)


gain = computation(
    "painsky.fig3.gain",
    "The simultaneous bound beats the marginal one",
    "For K = {0, ..., n} at the best threshold, (55) is more than twice (54).",
    scope="n = 100, 500, 1000 and 2000",
    cases=_gain,
    rigorous=True,
    remark="With the singular terms repaired, and k* counted once. Each worst-case risk in (55) is"
    " replaced by its bound from Theorem 6 or 8; with the true worst cases the gain is smaller.",
)


def _at_least(n: int, ks: range, threshold: int) -> arb:
    """At most (54) for any K that holds these k, as it maximises sums of nonnegative terms."""
    from gtproofs.occupancy.bounds.risk_terms import precision, split
    from gtproofs.occupancy.maxima.branch_and_bound import total
    from gtproofs.occupancy.maxima.peaks import likely_peak

    parts = split(n, ks, threshold)
    with precision(n, 24):
        pairs = [bump for part in parts for bump in part.pair(robbins=True, envelope=True)]
        singles = [bump for part in parts for bump in part.diagonal(robbins=True)]
        return sum((total(bumps, likely_peak(bumps, n)) for bumps in (pairs, singles)), arb(0))


def _beats_every_rival(n: int, threshold: int) -> bool:
    from gtproofs.occupancy.bounds.published import joint_bound
    from gtproofs.occupancy.bounds.risk_terms import split

    least = joint_bound(split(n, range(n + 1), threshold), digits=3)
    for rival in range(n // 2):
        if _at_least(n, range(rival + 1), rival) > least:
            return rival > threshold  # every later rival has these Good-Turing terms too
        if rival != threshold and not _at_least(n, range(min(n, 120) + 1), rival) > least:
            return False
    return True


def _slow_growth() -> Iterator[tuple[str, bool]]:
    for n, threshold in _BEST.items():
        yield f"n = {n}: k* = {threshold}", _beats_every_rival(n, threshold)


kstar = computation(
    "painsky.fig3.kstar",
    "The best threshold grows slowly",
    "For K = {0, ..., n} the threshold k* that minimises (54) grows with n, and is below 20 at"
    " n = 20000: it is 3, 6, 11 and 18.",
    scope="n = 100, 1000, 5000 and 20000",
    cases=_slow_growth,
    rigorous=True,
    remark="An upper bound on (54) at k* lies below a lower bound at every other threshold up to"
    " n/2 - 1, all in ball arithmetic. At n = 20000 the figure shows 17, and the repaired (54)"
    " gives 18. The figure's caption exchanges left and right.",
)
