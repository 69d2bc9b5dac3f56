"""The result of `estimate`, as objects, text, JSON and a data frame."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from math import ceil, floor, log10
from typing import Any

from gtproofs.counts.options import LAYOUTS, RECORDS
from gtproofs.typeset.terminal import aligned, printable, short_of_certain

ASSUMPTION = "The one assumption: the draws are independent and come from one distribution."
COLUMNS = ("name", "n", "distinct", "k", "items", "estimate", "lower", "upper")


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


@dataclass(frozen=True, eq=False)
class Occupancies(Sequence[Occupancy]):
    """One entry for each of `ks`. Most are known to be 0 if there are many, and take no room."""

    ks: Sequence[int]
    estimated: dict[int, Occupancy]

    def __len__(self) -> int:
        return len(self.ks)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return tuple(map(self._at, self.ks[place]))
        return self._at(self.ks[place])

    def _at(self, k: int) -> Occupancy:
        return self.estimated.get(k) or Occupancy(k, 0, 0.0, 0.0, 0.0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self[:] == tuple(other)

    def __hash__(self) -> int:
        return hash(self[:])

    def runs(self) -> Iterator[Occupancy | Sequence[int]]:
        """The estimated entries, and between them the k that are known to have no mass."""
        start = 0
        for k, row in self.estimated.items():
            end = bisect_left(self.ks, k)
            yield from (self.ks[start:end], row) if start < end else (row,)
            start = end + 1
        if start < len(self.ks):
            yield self.ks[start:]


@dataclass(frozen=True)
class SampleEstimates:
    """`occupancy` has an entry for each k, and none if the sample is empty."""

    name: str
    n: int
    distinct: int
    singletons: int
    occupancy: Occupancies
    notes: tuple[str, ...]
    radius: float | None = None  # of Painsky's ball (16) around all the estimates
    threshold: int | None = None  # the last k at which the hybrid uses Good-Turing
    most_frequent: tuple[tuple[str, int], ...] = field(default=(), compare=False)

    @property
    def coverage(self) -> float | None:
        """Good's estimate of the chance that the next draw is an item already seen."""
        return 1 - self.singletons / self.n if self.n else None

    def to_json(self) -> dict[str, Any]:
        return {**self._summary(), "occupancy": [row.to_json() for row in self.occupancy]}

    def _summary(self) -> dict[str, Any]:
        top = [{"item": item, "count": count} for item, count in self.most_frequent]
        fields = {key: value for key, value in vars(self).items() if key != "occupancy"}
        derived = {"coverage": self.coverage, "empty": not self.n}
        return {**fields, "notes": [*self.notes], "most_frequent": top, **derived}


@dataclass(frozen=True, repr=False)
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

    def __repr__(self) -> str:
        estimates = [row for sample in self.samples for row in _table_rows(sample)]
        summaries = [_summary_row(sample) for sample in self.samples if sample.n]
        tables = [
            [("sample", *COLUMNS[1:]), *estimates],
            [("sample", "singletons", "coverage", "most frequent"), *summaries],
        ]
        return "\n\n".join(map("\n".join, [*map(aligned, tables), self.explanation()]))

    def explanation(self) -> list[str]:
        """What the numbers mean, how the data were read, and the notes."""
        meaning = {**LAYOUTS, RECORDS: "each row is one draw"}.get(self.layout, "by sheet")
        lines = [f"Layout: {self.layout} ({meaning}). Estimator: {self.estimator}."]
        ks = max((sample.occupancy.ks for sample in self.samples), key=len)
        if ks[0] == 0:
            lines.append(
                "k = 0: the chance that the next draw is new, in total over all unseen items."
            )
        if ks[-1] > 0:
            lines.append(
                "k > 0: the total probability of all the items seen k times, not of one item."
            )
        claim = "A sample's intervals hold together" if self.simultaneous else "Each interval holds"
        level = f"{short_of_certain(self.confidence) * 100:.14g}%"
        lines += [f"{claim} with probability at least {level} ({self.interval}).", self.assumption]
        lines += self.notes
        affected: dict[str, list[str]] = {}
        for sample in self.samples:
            for note in sample.notes:
                affected.setdefault(note, []).append(sample.name)
        for note, names in affected.items():
            listed = ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
            lines.append(note if len(self.samples) == 1 else f"{listed}: {note}")
        return [*map(printable, lines)]

    def to_json(self) -> dict[str, Any]:
        samples = [sample.to_json() for sample in self.samples]
        return {**vars(self), "samples": samples, "notes": [*self.notes]}

    def json_text(self) -> Iterator[str]:
        """The text of `to_json`, in pieces, so that a million k need little time and memory."""
        head = {key: value for key, value in vars(self).items() if key != "samples"}
        yield json.dumps(head, indent=2)[:-2] + ',\n  "samples": ['
        for place, sample in enumerate(self.samples):
            yield "," * bool(place) + f'\n    {json.dumps(sample._summary())[:-1]}, "occupancy": ['
            for count, piece in enumerate(_json_rows(sample.occupancy)):
                yield "," * bool(count) + piece
            yield "\n    ]}"
        yield "\n  ]\n}\n"

    def records(self) -> Iterator[tuple[Any, ...]]:
        """A row of `COLUMNS` for each sample and k. An empty sample has one, filled with None."""
        for sample in self.samples:
            start = (sample.name, sample.n, sample.distinct)
            if not sample.n:
                yield start + (None,) * 5
            for run in sample.occupancy.runs():
                if isinstance(run, Occupancy):
                    yield (*start, *vars(run).values())
                else:
                    yield from ((*start, k, 0, 0.0, 0.0, 0.0) for k in run)

    def to_frame(self) -> Any:
        """A pandas DataFrame of `records`, with each sample's singletons and coverage."""
        import pandas

        frame = pandas.DataFrame(self.records(), columns=COLUMNS)
        own = [sample for sample in self.samples for _ in range(len(sample.occupancy) or 1)]
        frame["singletons"] = [sample.singletons for sample in own]
        frame["coverage"] = [sample.coverage for sample in own]
        return frame.astype({"k": "Int64", "items": "Int64"})


def _json_rows(occupancy: Occupancies) -> Iterator[str]:
    before, after = ("\n      " + json.dumps(Occupancy(-1, 0, 0.0, 0.0, 0.0).to_json())).split("-1")
    for run in occupancy.runs():
        if isinstance(run, Occupancy):
            yield "\n      " + json.dumps(run.to_json(), allow_nan=False)
            continue
        ks = map(str, run)
        while some := f"{after},{before}".join(islice(ks, 10_000)):
            yield before + some + after


def _table_rows(sample: SampleEstimates) -> Iterator[tuple[object, ...]]:
    start = (sample.name, sample.n, sample.distinct)
    if not sample.n:
        yield (*start, "", "", "empty", "", "")
    for run in sample.occupancy.runs():
        if isinstance(run, Occupancy):
            yield (*start, run.k, run.items or "unseen", *_figures(run))
        elif len(run) > 1 and run[-1] - run[0] < len(run):  # consecutive k take one line
            yield (*start, f"{run[0]}-{run[-1]}", 0, 0, 0, 0)
        else:
            yield from ((*start, k, 0, 0, 0, 0) for k in run)


def _figures(row: Occupancy) -> tuple[str, str, str]:
    """Enough digits to show the interval's width, with its ends rounded outwards."""
    from gtproofs.typeset.enclosures import Enclosure

    digits = 2 + max(2, ceil(log10(row.upper / (row.upper - row.lower))))
    ends = Enclosure.between(Fraction(row.lower), Fraction(row.upper), digits)
    return f"{row.estimate:.{digits}g}", ends.lower, ends.upper


def _summary_row(sample: SampleEstimates) -> tuple[object, ...]:
    """Without singletons Good's coverage is 100%, which no sample can show."""
    parts = [_percent(Fraction(sample.singletons, sample.n))] if sample.singletons else []
    if unseen := sample.occupancy.estimated.get(0):
        parts.append(f"at least {_percent(Fraction(unseen.upper))}")
    top = (
        f"{item[:37] + '...' if item[40:] else item} ({count})"
        for item, count in sample.most_frequent
    )
    return sample.name, sample.singletons, ", ".join(parts) or "unknown", ", ".join(top)


def _percent(missing: Fraction) -> str:
    """1 - missing, rounded down, with the digits that tell it from 100%."""
    places = max(1, ceil(-log10(missing)) - 1)
    whole, decimals = divmod(floor((1 - missing) * 10 ** (places + 2)), 10**places)
    return f"{whole}.{decimals:0{places}}%"
