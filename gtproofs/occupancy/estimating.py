"""From a user's counts to estimates of M_k with guaranteed intervals."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from gtproofs.arguments import occupancy_indices, probability, whole_number
from gtproofs.counts.cells import MAX_COUNT
from gtproofs.counts.objects import read_data
from gtproofs.counts.profiles import Profile
from gtproofs.counts.samples import Sample, quoted
from gtproofs.errors import InputError
from gtproofs.occupancy.estimators.catalogue import Estimator, hybrid_choice, parse_estimator
from gtproofs.occupancy.intervals import Interval, adaptive_interval, around, chebyshev_radius

ASSUMPTION = "The one assumption: the draws are independent and come from one distribution."
MAX_ITEMS = 10**100
MAX_ROWS = 2_000_000
MAX_CHEBYSHEV_KS = 2000
_LEAST_DELTA = Fraction(1, 10**100)


@dataclass(frozen=True)
class Occupancy:
    """M_k, the total probability of all the items seen exactly k times."""

    k: int
    items: int | None  # Phi_k, which is unknown for k = 0
    estimate: float
    lower: float
    upper: float

    @property
    def known_zero(self) -> bool:
        return self.items == 0

    @property
    def per_item(self) -> float | None:
        """The estimated probability of one of these items."""
        return self.estimate / self.items if self.items else None

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "per_item": self.per_item, "known_zero": self.known_zero}


@dataclass(frozen=True)
class SampleEstimates:
    """`occupancy` has an entry for each k, and none if the sample is empty."""

    name: str
    n: int
    distinct: int
    occupancy: tuple[Occupancy, ...]
    notes: tuple[str, ...]
    radius: float | None = None  # of Painsky's ball (16) around all the estimates

    def to_json(self) -> dict[str, Any]:
        occupancy = [row.to_json() for row in self.occupancy]
        return {**vars(self), "occupancy": occupancy, "notes": [*self.notes], "empty": not self.n}


@dataclass(frozen=True)
class Estimation:
    """The confidence holds for each sample: for all its k at once if `simultaneous`."""

    layout: str
    estimator: str
    interval: str
    confidence: float
    simultaneous: bool
    samples: tuple[SampleEstimates, ...]
    notes: tuple[str, ...]
    assumption: str = ASSUMPTION

    def to_json(self) -> dict[str, Any]:
        samples = [sample.to_json() for sample in self.samples]
        return {**vars(self), "samples": samples, "notes": [*self.notes]}


def estimate(
    data: Any,
    k: object = 0,
    confidence: object = 0.95,
    estimator: str = "hybrid",
    layout: str | None = None,
    *,
    interval: str = "adaptive",
    simultaneous: bool = True,
    m: object = None,
) -> Estimation:
    """Estimate M_k, the total probability of the items seen exactly k times, with an interval.

    `data` is a path, a Counter or mapping, a sequence or array of counts or of tokens, a pandas
    object, or a mapping of names to such samples. `k` is a number, a collection, "0-5" or "all".
    `interval` is "adaptive", or "chebyshev" for Painsky's (15) and (16). `m` is the number of
    possible items, which laplace and add-c need.

    >>> unseen = estimate({"oak": 2, "ash": 1, "elm": 1, "yew": 1}).samples[0].occupancy[0]
    >>> unseen.estimate, unseen.lower, unseen.upper
    (0.6, 0.0, 1.0)
    """
    level, rule = probability(confidence, "confidence"), parse_estimator(estimator)
    if 1 - level < _LEAST_DELTA:
        raise InputError("confidence must be at most 1 - 1e-100")
    if interval not in ("adaptive", "chebyshev"):
        raise InputError(f"interval must be adaptive or chebyshev, not {interval!r}")
    if interval == "chebyshev" and rule.name not in ("gt", "ml", "hybrid"):
        raise InputError(f"the chebyshev interval is for gt, ml and hybrid, not {rule}")
    size = None if m is None else whole_number(m, "m", least=1, most=MAX_ITEMS)
    reading = read_data(data, layout)
    method = _Method(rule, size, interval, float(1 - level), simultaneous)
    samples = tuple(map(method.apply, reading.samples, _indices(k, reading.samples)))
    together = simultaneous and any(len(sample.occupancy) > 1 for sample in samples)
    return Estimation(
        reading.layout, str(rule), interval, float(level), together, samples, reading.notes
    )


def _indices(k: object, samples: list[Sample]) -> list[list[int]]:
    """The k's of each sample. They depend on its size alone."""
    sizes = [sample.profile.n for sample in samples]
    if not any(sizes):
        raise InputError("there is nothing to estimate from: no count is above 0")
    if max(sizes) > MAX_COUNT:
        raise InputError("a sample has more than the limit of 1e18 draws")
    ks = occupancy_indices(k, max(sizes))
    every = isinstance(k, str) and k.strip() == "all"
    if (sum(sizes) if every else len(ks) * len(sizes)) > MAX_ROWS:
        raise InputError(f"at most {MAX_ROWS:,} estimates are made at once; ask for fewer k")
    return [ks[: n + 1] if every else ks for n in sizes]


@dataclass(frozen=True)
class _Method:
    rule: Estimator
    m: int | None
    interval: str
    delta: float
    simultaneous: bool

    def apply(self, sample: Sample, ks: list[int]) -> SampleEstimates:
        profile = sample.profile
        if not profile.n:
            return SampleEstimates(sample.name, 0, 0, (), ("The sample is empty.",))
        unknown = [k for k in ks if not k or profile.phi(k)]
        try:
            values, notes = self.rule.estimates(profile, unknown, self.m)
        except InputError as error:
            raise InputError(f"sample {quoted(sample.name)}: {error}") from None
        possible = tuple(k for k in ks if k <= profile.n)
        rows = {}
        for k, value in zip(unknown, values, strict=True):
            ends = self._interval(profile, k, value, possible if self.simultaneous else (k,))
            rows[k] = Occupancy(k, profile.phi(k) if k else None, value, *ends)
        occupancy = tuple(rows.get(k) or Occupancy(k, 0, 0.0, 0.0, 0.0) for k in ks)
        notes += _remarks(profile, occupancy, self.rule)
        radius = None
        if self.interval == "chebyshev" and self.simultaneous and len(possible) > 1:
            radius = self._radius(profile.n, possible)
        return SampleEstimates(sample.name, profile.n, profile.distinct, occupancy, notes, radius)

    def _interval(self, profile: Profile, k: int, value: float, ks: tuple[int, ...]) -> Interval:
        """The interval for M_k, such that those for all of `ks` hold at once."""
        if self.interval == "adaptive":
            return adaptive_interval(profile, k, self.delta / len(ks))
        return around(value, self._radius(profile.n, ks))

    def _radius(self, n: int, ks: tuple[int, ...]) -> float:
        if len(ks) > MAX_CHEBYSHEV_KS:
            raise InputError(f"the chebyshev ball takes at most {MAX_CHEBYSHEV_KS:,} values of k")
        return chebyshev_radius(_worst_risk(self.rule.name, n, ks), self.delta)


@lru_cache(maxsize=4096)
def _worst_risk(name: str, n: int, ks: tuple[int, ...]) -> Fraction:
    from gtproofs.occupancy.bounds.risk_terms import Part
    from gtproofs.occupancy.bounds.worst_case import additive_upper

    return additive_upper(
        [Part(hybrid_choice(n, k) if name == "hybrid" else name, n, k) for k in ks]
    )


def _remarks(profile: Profile, rows: tuple[Occupancy, ...], rule: Estimator) -> tuple[str, ...]:
    notes = []
    if not profile.phi(1):
        notes.append(
            "No item was seen exactly once. If rare items were filtered out, the guarantee is void."
        )
    if any(row.known_zero for row in rows):
        notes.append("Where no item was seen exactly k times, M_k is known to be 0.")
    # The adaptive interval is stretched to reach the hybrid estimate, which then lies at its end.
    doubtful = [
        str(row.k)
        for row in rows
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
