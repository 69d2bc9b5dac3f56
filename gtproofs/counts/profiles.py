"""Frequencies of frequencies: all that the estimators and intervals need of a sample."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import mul

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Profile:
    """`frequencies[j]` items were seen `counts[j]` times each. Both are positive; counts ascend.

    >>> profile = Profile.from_counts([2, 1, 0, 1, 1])
    >>> profile.n, profile.distinct, profile.phi(1), profile.phi(3)
    (5, 4, 3, 0)
    """

    counts: tuple[int, ...]
    frequencies: tuple[int, ...]

    @classmethod
    def from_counts(cls, counts: ArrayLike) -> "Profile":
        """From one nonnegative integer for each item. A zero is not an observed item."""
        array = np.asarray(counts, dtype=np.int64)
        if array.max(initial=0) <= 4 * array.size + 1024:  # a tally beats sorting
            tally = np.bincount(array)[1:]
            (seen,) = tally.nonzero()
            values, frequencies = seen + 1, tally[seen]
        else:
            values, frequencies = np.unique(array[array != 0], return_counts=True)
        return cls(tuple(values.tolist()), tuple(frequencies.tolist()))

    @classmethod
    def from_histogram(cls, histogram: Mapping[int, int]) -> "Profile":
        """From k to the number of items seen k times."""
        counts = tuple(sorted(k for k, items in histogram.items() if k and items))
        return cls(counts, tuple(histogram[k] for k in counts))

    @cached_property
    def n(self) -> int:
        """The number of draws."""
        return sum(map(mul, self.counts, self.frequencies))

    @cached_property
    def distinct(self) -> int:
        """The number of items that were seen."""
        return sum(self.frequencies)

    def phi(self, k: int) -> int:
        """The number of items seen exactly k >= 1 times. A sample does not show Phi_0."""
        if k < 1:
            raise ValueError("the number of unseen items is not part of a profile")
        j = bisect_left(self.counts, k)
        return self.frequencies[j] if j < len(self.counts) and self.counts[j] == k else 0
