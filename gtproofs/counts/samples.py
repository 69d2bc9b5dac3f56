"""What reading produces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gtproofs.counts.profiles import Profile

Counts = NDArray[np.int64]
ONLY_SAMPLE = "all"


@dataclass(frozen=True)
class Sample:
    name: str
    profile: Profile
    most_frequent: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Reading:
    """The samples, the layout they were read in, and whatever was skipped or merged."""

    layout: str
    samples: list[Sample]
    notes: tuple[str, ...] = ()


def sample_of(name: str, counts: Counts, items: Sequence[Any] | None = None) -> Sample:
    """The sample keeps the names of its three most frequent items, so that a stray one shows."""
    profile, top = Profile.from_counts(counts), []
    if items is not None and profile.counts:
        high = (counts >= profile.counts[-3:][0]).nonzero()[0]
        for i in high[(-counts[high]).argsort(kind="stable")[:3]].tolist():
            top.append((str(items[i]), int(counts[i])))
    return Sample(name, profile, tuple(top))


def quoted(text: object) -> str:
    """Users' text, short enough for a message."""
    text = str(text).strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(names: Sequence[object], most: int = 8) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more
