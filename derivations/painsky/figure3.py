"""Section 7: Figure 3"""

from collections.abc import Iterator

from gtproofs.derive import computation


def _gain() -> Iterator[tuple[str, bool]]:
    from gtproofs.occupancy.bounds.risk_terms import split
    from gtproofs.occupancy.bounds.simultaneous import joint_bound, marginal_bound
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


def _slow_growth() -> Iterator[tuple[str, bool]]:
    from gtproofs.occupancy.bounds.threshold import best_threshold

    previous = 0
    for n in (100, 1000, 5000, 20000):
        threshold = best_threshold(n, range(n + 1))
        yield f"n = {n}: k* = {threshold}", previous <= threshold < 20
        previous = threshold


kstar = computation(
    "painsky.fig3.kstar",
    "The best threshold grows slowly",
    "For K = {0, ..., n} the threshold k* that minimises (54) grows with n, and is below 20 at"
    " n = 20000.",
    scope="n = 100, 1000, 5000 and 20000",
    cases=_slow_growth,
    rigorous=False,
    remark="Rival thresholds are compared in floating point. At n = 20000 the figure shows 17, and"
    " the repaired (54) gives 18. The figure's caption exchanges left and right.",
)
