"""Distributions, as a descending list of levels: a probability and how many symbols have it.

Parameters are exact. Probabilities come out as balls at the working precision.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, groupby
from math import isfinite, isqrt
from operator import itemgetter

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpz
from numpy.typing import NDArray

from gtproofs.arguments import exact_number, whole_number
from gtproofs.errors import InputError

MAX_EXPONENT = 1000
MAX_LISTED_SYMBOLS = 10**7
_MAX_RATIONAL_ZIPF = 100
_ROWS_PER_PRODUCT = 500

FloatLevels = tuple[NDArray[np.float64], NDArray[np.float64]]


def rational(value: Fraction | fmpq | int) -> fmpq:
    return value if isinstance(value, fmpq) else fmpq(value.numerator, value.denominator)


class Distribution(ABC):
    """Levels are numbered from 0, the likeliest. Symbols of probability 0 are in no level."""

    name: str
    size: int | None = None  # symbols, with those of probability 0; None if infinite
    levels: int | None = None
    zeros: int = 0
    notes: tuple[str, ...] = ()  # on how it was read

    @abstractmethod
    def level(self, index: int) -> tuple[arb, int]:
        """The probability of one symbol of this level, and their number."""

    @abstractmethod
    def power_sums(self, start: int, stop: int | None, powers: range) -> list[arb]:
        """For each consecutive j, the sum of p^j over the symbols of levels start..stop-1."""

    def gap(self, value: fmpq, index: int) -> arb:
        """The value minus a level's probability; exactly 0 if they are known to be equal."""
        return value - self.level(index)[0]

    def mass_from(self, index: int) -> arb:
        """The total probability of this level and all the rarer ones."""
        if index in (0, self.levels):
            return arb(0 if index else 1)
        return self.power_sums(index, None, range(1, 2))[0]

    def float_levels(self) -> FloatLevels:
        """Probabilities and multiplicities as arrays, with the symbols of probability 0."""
        raise InputError(f"{self.name} has too many symbols to list")

    def first_level(
        self, holds: Callable[[arb], bool], start: int = 0, stop: int | None = None
    ) -> int:
        """The first level whose probability passes a monotone test, or the end of the range."""
        stop = self.levels if stop is None else stop
        low, high = start, start
        while (stop is None or high < stop) and not holds(self.level(high)[0]):
            low, high = high + 1, 2 * high - start + 1
        high = high if stop is None else min(high, stop)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if holds(self.level(middle)[0]) else (middle + 1, high)
        return low


class Finite(Distribution):
    """From pairs (weight of one symbol, number of such symbols), normalised exactly.

    >>> Finite([(1, 2), (0, 1), (2, 1)]).exact_levels()
    [(1/2, 1), (1/4, 2)]
    """

    def __init__(
        self, groups: Iterable[tuple[Fraction | fmpq | int, int]], name: str = "weights"
    ) -> None:
        given = [(rational(weight), count) for weight, count in groups]
        if any(weight < 0 or count < 0 for weight, count in given):
            raise InputError("a weight cannot be negative")
        positive = sorted((g for g in given if g[0] and g[1]), key=itemgetter(0), reverse=True)
        if not positive:
            raise InputError("a distribution needs at least one positive weight")
        self._groups = [
            (weight, sum(count for _, count in equal))
            for weight, equal in groupby(positive, itemgetter(0))
        ]
        self._total = sum(weight * count for weight, count in self._groups)
        self.name = name
        self.levels = len(self._groups)
        self.size = sum(count for _, count in given)
        self.zeros = self.size - sum(count for _, count in positive)

    @classmethod
    def from_weights(cls, weights: Iterable[object], name: str = "weights") -> "Finite":
        """From one weight for each symbol. A float is read as it prints."""
        return cls(((_exact_weight(weight), 1) for weight in weights), name)

    def exact_levels(self) -> list[tuple[fmpq, int]]:
        return [(weight / self._total, count) for weight, count in self._groups]

    def gap(self, value: fmpq, index: int) -> arb:
        return arb(value - self._groups[index][0] / self._total)

    def level(self, index: int) -> tuple[arb, int]:
        weight, count = self._groups[index]
        return arb(weight / self._total), count

    def power_sums(self, start: int, stop: int | None, powers: range) -> list[arb]:
        # With j = first + side*row + column, all the sums are the entries of one matrix product.
        side = isqrt(len(powers) - 1) + 1
        groups, total = self._groups[start:stop], arb(self._total)
        sums = arb_mat(side, side)
        for at in range(0, len(groups), _ROWS_PER_PRODUCT):
            weights, counts = zip(*groups[at : at + _ROWS_PER_PRODUCT], strict=True)
            p = np.array([arb(weight) / total for weight in weights])
            columns = [np.full(len(p), arb(1))]
            for _ in range(side):
                columns.append(columns[-1] * p)
            stride = columns.pop()
            rows = [np.array(counts, dtype=object) * p**powers.start]
            for _ in range(side - 1):
                rows.append(rows[-1] * stride)
            sums += arb_mat(np.array(rows).tolist()) * arb_mat(np.array(columns).T.tolist())
        return sums.entries()[: len(powers)]

    def mass_from(self, index: int) -> arb:
        return arb(1 - self._weights_before[index] / self._total)

    def float_levels(self) -> FloatLevels:
        return self._floats

    @cached_property
    def _weights_before(self) -> list[fmpq]:
        return [fmpq(0), *accumulate(weight * count for weight, count in self._groups)]

    @cached_property
    def _floats(self) -> FloatLevels:
        p, counts = zip(*self.exact_levels(), (0, self.zeros), strict=True)
        return np.array(list(map(float, p))), np.array(counts, dtype=float)


def _exact_weight(value: object) -> Fraction | fmpq | int:
    if type(value) is int:
        return value
    if type(value) is float and isfinite(value):
        return fmpq(*Decimal(repr(value)).as_integer_ratio())
    return exact_number(value, "a weight")


class PowerLaw(Distribution):
    """p_i proportional to i^-s, for i up to `size` (Zipf's law) or for every i."""

    def __init__(self, exponent: Fraction, size: int | None, name: str) -> None:
        self.exponent = rational(exponent)
        self.size = self.levels = size
        self.name = name
        self._totals: dict[int, arb] = {}

    def level(self, index: int) -> tuple[arb, int]:
        return arb(index + 1) ** -self.exponent / self._total(), 1

    def power_sums(self, start: int, stop: int | None, powers: range) -> list[arb]:
        stop = self.size if stop is None else stop
        return [_zeta_sum(j * self.exponent, start, stop) / self._total() ** j for j in powers]

    def float_levels(self) -> FloatLevels:
        if self.size is None or self.size > MAX_LISTED_SYMBOLS:
            return super().float_levels()
        weights = np.arange(1.0, self.size + 1) ** -float(self.exponent)
        return weights / weights.sum(), np.ones(self.size)

    def _total(self) -> arb:
        if ctx.prec not in self._totals:
            # Near s = 1 the two values of zeta are both about 1/(s-1), and cancel.
            with ctx.workprec(ctx.prec + self.exponent.q.bit_length()):
                total = _zeta_sum(self.exponent, 0, self.size)
            self._totals[ctx.prec] = total
        return self._totals[ctx.prec]


def _zeta_sum(s: fmpq, start: int, stop: int | None) -> arb:
    """The sum of i^-s over start < i <= stop; Hurwitz's zeta telescopes for every s."""

    def beyond(index: int) -> arb:
        if s == 1:
            return -arb(index + 1).digamma()
        return _far_tail(s, index + 1) if index > s + ctx.prec else arb(s).zeta(arb(index + 1))

    return beyond(start) if stop is None else beyond(start) - beyond(stop)


def _far_tail(s: fmpq, first: int) -> arb:
    """Hurwitz's zeta by Euler-Maclaurin, which for large `first` is far quicker than Arb's own.

    The derivatives of x^-s alternate in sign, so the first term left out bounds the error.
    """
    total, rising = arb(first / (s - 1) + fmpq(1, 2)), arb(s / first)
    negligible, order = abs(total) / 2**ctx.prec, 2
    while abs(term := _scaled_bernoulli(order, ctx.prec) * rising) > negligible:
        total += term
        rising *= (s + order - 1) * (s + order) / (first * first)
        order += 2
    return (total + arb(0, term.abs_upper())) * arb(first) ** -s


@lru_cache(maxsize=2048)
def _scaled_bernoulli(order: int, _precision: int) -> arb:
    return arb.bernoulli(order) / arb.fac_ui(order)


class Geometric(Distribution):
    """p_i = q (1-q)^(i-1) for i = 1, 2, ..."""

    def __init__(self, q: Fraction, name: str) -> None:
        self.q = rational(q)
        self.name = name

    def level(self, index: int) -> tuple[arb, int]:
        return self.q * (index * self._log_ratio()).exp(), 1

    def gap(self, value: fmpq, index: int) -> arb:
        # A level's denominator is that of q to the power index + 1, so later ones differ.
        if index < value.q.bit_length():
            return arb(value - self.q * (1 - self.q) ** index)
        return super().gap(value, index)

    def power_sums(self, start: int, stop: int | None, powers: range) -> list[arb]:
        top, step = self.level(start)[0], self._log_ratio()
        return [
            top**j
            * (-1 if stop is None else (j * (stop - start) * step).expm1())
            / (j * step).expm1()
            if j or stop is None
            else arb(stop - start)
            for j in powers
        ]

    def _log_ratio(self) -> arb:
        return arb(-self.q).log1p() if 2 * self.q < 1 else arb(1 - self.q).log()


_PARAMETERS = {
    "uniform": ("m",),
    "zipf": ("m", "s"),
    "step": ("m",),
    "geometric": ("q",),
    "powerlaw": ("s",),
}
SPELLINGS = (
    "uniform:m=100, zipf:m=10000,s=1.01, step:m=10000, geometric:q=1/10, powerlaw:s=2, "
    "weights:3,2,1"
)


def names_a_family(text: str) -> bool:
    return text.partition(":")[0].strip().lower() in (*_PARAMETERS, "weights")


def parse_distribution(text: str) -> Distribution:
    """Read one of `SPELLINGS`.

    >>> parse_distribution("step:m=4").exact_levels()
    [(2/5, 2), (1/10, 2)]
    """
    if not names_a_family(text):
        raise InputError(f"unknown distribution {text!r}; use one of {SPELLINGS}")
    family, _, rest = (part.strip() for part in text.lower().partition(":"))
    items = [item.strip() for item in rest.split(",")] if rest else []
    name = f"{family}:{','.join(items)}"
    if family == "weights":
        return Finite.from_weights(items, name)
    given = {key.strip(): value for key, _, value in (item.partition("=") for item in items)}
    if len(given) < len(items) or given.keys() != {*_PARAMETERS[family]}:
        form = ",".join(f"{key}=..." for key in _PARAMETERS[family])
        raise InputError(f"write the distribution as {family}:{form}, not {text!r}")
    if family == "geometric":
        q = exact_number(given["q"], "q")
        if not 0 < q <= 1:
            raise InputError(f"geometric needs 0 < q <= 1, not q = {given['q']}")
        return Geometric(q, name) if q < 1 else Finite([(1, 1)], name)
    s = exact_number(given.get("s", 0), "s")
    if family == "powerlaw":
        if not 1 < s <= MAX_EXPONENT:
            raise InputError(f"powerlaw needs 1 < s <= {MAX_EXPONENT}, not s = {given['s']}")
        return PowerLaw(s, None, name)
    m = whole_number(given["m"], "m", least=1)
    if family == "step":
        return Finite([(4, m // 2), (1, m - m // 2)], name)
    if not 0 <= s <= MAX_EXPONENT:
        raise InputError(f"zipf needs 0 <= s <= {MAX_EXPONENT}, not s = {given['s']}")
    if s == 0 or m == 1:
        return Finite([(1, m)], name)
    if s.denominator == 1 and m <= _MAX_RATIONAL_ZIPF:
        return Finite(((fmpq(1, fmpz(i) ** s.numerator), 1) for i in range(1, m + 1)), name)
    return PowerLaw(s, m, name)
