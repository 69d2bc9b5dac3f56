"""From a user's counts to estimates of M_k with guaranteed intervals."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from gtproofs.arguments import occupancy_indices, probability, whole_number
from gtproofs.counts.cells import MAX_COUNT
from gtproofs.counts.options import Options
from gtproofs.counts.profiles import Profile
from gtproofs.counts.reading import read_data
from gtproofs.counts.samples import Sample, quoted
from gtproofs.errors import InputError
from gtproofs.occupancy.estimation import Estimation, Occupancies, Occupancy, SampleEstimates
from gtproofs.occupancy.estimators.catalogue import Estimator, parse_estimator
from gtproofs.occupancy.intervals import adaptive_interval, around, chebyshev_radius

MAX_ITEMS = 10**100
MAX_ROWS = 2_000_000
MAX_CHEBYSHEV_KS = 2000
_LEAST_DELTA = Fraction(1, 10**100)

Name = str | int


def estimate(
    data: Any,
    k: object = 0,
    confidence: object = 0.95,
    estimator: str = "hybrid",
    layout: str | None = None,
    *,
    item: Name | None = None,
    count: Name | Iterable[Name] | None = None,
    sample: Name | None = None,
    ignore: Name | Iterable[Name] | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    interval: str = "adaptive",
    simultaneous: bool = True,
    threshold: object = None,
    m: object = None,
) -> Estimation:
    """Estimate M_k, the total probability of the items seen exactly k times, with an interval.

    `data` is a path, a Counter or mapping, a sequence or array of counts or of tokens, a pandas
    object, or a mapping of names to such samples. `k` is a number, a collection, "0-5" or "all".
    `item`, `count` and `sample` name a table's columns, and `ignore` its rows or columns to leave
    out: see docs/input-formats.md. `interval` is "adaptive", or "chebyshev" for Painsky's (15) and
    (16). `m` is the number of possible items, which laplace and add-c need.

    >>> unseen = estimate({"oak": 2, "ash": 1, "elm": 1, "yew": 1}).samples[0].occupancy[0]
    >>> unseen.estimate, unseen.lower, unseen.upper
    (0.6, 0.0, 1.0)
    """
    level, rule = probability(confidence, "confidence"), parse_estimator(estimator)
    if (delta := 1 - level) < _LEAST_DELTA:
        raise InputError("confidence must be at most 1 - 1e-100")
    if not isinstance(interval, str) or interval not in ("adaptive", "chebyshev"):
        raise InputError(f"interval must be adaptive or chebyshev, not {interval!r}")
    if interval == "chebyshev" and rule.name not in ("gt", "ml", "hybrid"):
        raise InputError(f"the chebyshev interval is for gt, ml and hybrid, not {rule}")
    size = None if m is None else whole_number(m, "m", least=1, most=MAX_ITEMS)
    together = _truth(simultaneous, "simultaneous")
    options = Options(
        sheet=_name(sheet, "sheet"),
        layout=_name(layout, "layout"),
        header=None if header is None else _truth(header, "header"),
        sample=_name(sample, "sample"),
        item=_name(item, "item"),
        count=_names(count, "count"),
        ignore=_names(ignore, "ignore"),
    )
    method = _Method(rule, threshold, size, interval, float(delta), together)
    method.rule_for(1, [0])  # a bad threshold is refused before a long read
    reading = read_data(data, options)
    samples = tuple(map(method.apply, reading.samples, _indices(k, reading.samples)))
    together = together and any(len(one.occupancy) > 1 for one in samples)
    return Estimation(
        reading.layout, str(rule), interval, float(level), together, samples, reading.notes
    )


def _truth(value: object, keyword: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{keyword} must be True or False, not {value!r}")
    return bool(value)


def _name(value: object, keyword: str) -> str | None:
    if isinstance(value, bool) or not isinstance(value, str | int | np.integer | None):
        raise InputError(f"{keyword} must be one name, not {quoted(value)}")
    return None if value is None else str(value)


def _names(value: object, keyword: str) -> tuple[str, ...]:
    if value is None:
        return ()
    several = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(str(_name(one, keyword)) for one in several)


def _indices(k: object, samples: list[Sample]) -> list[Sequence[int]]:
    """The k's of each sample. They depend on its size alone."""
    sizes = [sample.profile.n for sample in samples]
    if not any(sizes):
        raise InputError("there is nothing to estimate from: no count is above 0")
    if max(sizes) > MAX_COUNT:
        raise InputError("a sample has more than the limit of 1e18 draws")
    each: list[Sequence[int]] = [range(n + 1) for n in sizes]
    if type(k) is int and 0 <= k <= max(sizes):  # the usual case, which needs no parsing
        each = [(k,)] * len(sizes)
    elif not isinstance(k, str) or k.strip() != "all":
        each = [occupancy_indices(k, max(sizes))] * len(sizes)
    if sum(map(len, each)) > MAX_ROWS:
        raise InputError(f"at most {MAX_ROWS:,} estimates are made at once; ask for fewer k")
    return each


@dataclass(frozen=True)
class _Method:
    rule: Estimator
    threshold: object
    m: int | None
    interval: str
    delta: float
    simultaneous: bool

    def rule_for(self, n: int, ks: Sequence[int]) -> Estimator:
        if self.threshold is None:
            return self.rule
        from gtproofs.occupancy.bounds.threshold import with_threshold

        return with_threshold(self.rule, self.threshold, n, ks)

    def apply(self, sample: Sample, ks: Sequence[int]) -> SampleEstimates:
        profile, n = sample.profile, sample.profile.n
        if not n:
            empty = Occupancies((), {})
            return SampleEstimates(sample.name, 0, 0, 0, empty, ("The sample is empty.",))
        rule = self.rule_for(n, ks)
        seen = (0, *profile.counts[: bisect_right(profile.counts, ks[-1])])
        unknown = [k for k in seen if ks[bisect_left(ks, k)] == k]
        try:
            values, notes = rule.estimates(profile, unknown, self.m)
        except InputError as error:
            raise InputError(f"sample {quoted(sample.name)}: {error}") from None
        possible = ks[: bisect_right(ks, n)]
        shared = self.simultaneous and len(possible) > 1
        radius = self._radius(rule, n, possible) if shared and self.interval != "adaptive" else None
        rows = {}
        for k, value in zip(unknown, values, strict=True):
            if self.interval == "adaptive":
                ends = adaptive_interval(profile, k, self.delta / (len(possible) if shared else 1))
            else:
                ends = around(value, radius or self._radius(rule, n, [k]))
            rows[k] = Occupancy(k, profile.phi(k) if k else None, value, *ends)
        occupancy = Occupancies(ks, rows)
        return SampleEstimates(
            sample.name,
            n,
            profile.distinct,
            profile.phi(1),
            occupancy,
            notes + _remarks(profile, occupancy, rule),
            radius,
            rule.threshold_at(n),
            sample.most_frequent,
        )

    def _radius(self, rule: Estimator, n: int, ks: Sequence[int]) -> float:
        if len(ks) > MAX_CHEBYSHEV_KS:
            raise InputError(f"the chebyshev ball takes at most {MAX_CHEBYSHEV_KS:,} values of k")
        return chebyshev_radius(_worst_risk(rule, n, tuple(ks)), self.delta)


@lru_cache(maxsize=4096)
def _worst_risk(rule: Estimator, n: int, ks: tuple[int, ...]) -> Fraction:
    from gtproofs.occupancy.bounds.risk_terms import Part
    from gtproofs.occupancy.bounds.worst_case import additive_upper

    return additive_upper([Part(rule.choice(n, k), n, k) for k in ks])


def _remarks(profile: Profile, occupancy: Occupancies, rule: Estimator) -> tuple[str, ...]:
    notes = []
    if not profile.phi(1):
        notes.append(
            "No item was seen exactly once. If rare items were filtered out, the guarantee is void."
        )
    if len(occupancy.estimated) < len(occupancy):
        notes.append("Where no item was seen exactly k times, M_k is known to be 0.")
    # The adaptive interval is stretched to reach the hybrid estimate, which then lies at its end.
    doubtful = [
        str(row.k)
        for row in occupancy.estimated.values()
        if not row.lower <= row.estimate <= row.upper
        or (row.items and row.estimate in (row.lower, row.upper) and row.estimate != 1)
    ]
    if doubtful:
        listed = ", ".join(doubtful[:8]) + ", ..." * (len(doubtful) > 8)
        notes.append(
            f"At k = {listed} the {rule} estimate is at or outside an end of the interval: "
            "trust the interval."
        )
    return tuple(notes)
