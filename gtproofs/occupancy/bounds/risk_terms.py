"""The terms of the Good-Turing and ML risks at one (n, k), as bumps that can be maximised.

This is the fast path of `formulas` and `bracket_formulas`, to which property tests tie it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from flint import arb, ctx, fmpq

from gtproofs.arguments import whole_number
from gtproofs.errors import InputError
from gtproofs.occupancy.estimators.catalogue import Estimator
from gtproofs.occupancy.maxima.bumps import HALF, ZERO, Bump

MAX_DRAWS = 10**18
MAX_SYMBOLS = 10**100
MAX_PARTS = 250_000
_LEAST_SHIFT = fmpq(1, 10)


@contextmanager
def precision(n: int, bits: int) -> Iterator[None]:
    """Enough for `bits` good ones, though logarithms of size n log n cancel."""
    with ctx.workprec(bits + 48 + 2 * n.bit_length()):
        yield


class Part(NamedTuple):
    """One estimate: of M_k from n draws, by `estimator`, which is "gt" or "ml".

    Its risk is the sum over u != v of p_u p_v K(p_u, p_v), plus the sum of p_u h(p_u). With
    `robbins`, the coefficients of K and h are enlarged as in Theorems 6 and 8.
    """

    estimator: str
    n: int
    k: int

    def diagonal(self, robbins: bool = False) -> list[Bump]:
        """h(q)."""
        _, n, k = self
        scale = log_binomial(n, k, robbins)
        if k == (n if self.estimator == "gt" else 0):
            return [Bump(scale, power=k + 1, fall=n - k)]
        if self.estimator == "ml":
            return [Bump(scale, (0, 0, 1), fmpq(k, n), k - 1, n - k)]
        # (n-k)(k+1)/n^2 + q(1-q), about k/n.
        shape = fmpq((n - k) * (2 * k + 1), n * n), fmpq(n - 2 * k, n), -1
        return [Bump(scale, shape, fmpq(k, n), k, n - k - 1)]

    def pair(self, robbins: bool = False, envelope: bool = False) -> list[Bump]:
        """K(q, q), or for Good-Turing with 2k + 2 <= n its nonnegative `envelope`."""
        _, n, k = self
        if (spare := n - 2 * k) < 0:
            return []
        polynomial: tuple[fmpq | int, ...]
        if self.estimator == "ml":
            polynomial, power, fall = ((0, 0, 1), 2 * k - 2, spare) if k else ((1,), 0, n)
        elif spare >= 2:
            polynomial, power, fall = (
                (0 if envelope else fmpq(-spare, n * n), 0, 4),
                2 * k,
                spare - 2,
            )
        else:
            polynomial, power, fall = (fmpq(-1, n), -2) if spare else (1,), 2 * k, 0
        scale = _log_trinomial(n, k, robbins)
        return [Bump(scale, polynomial, fmpq(k, n), power, fall, stretch=2, stop=HALF)]

    def on_two_symbols(self) -> list[Bump]:
        """The risk on probabilities q and 1 - q: each count's chance times its squared error."""
        estimator, n, k = self
        a, b = (ZERO, fmpq(k + 1, n)) if estimator == "gt" else (fmpq(k, n), ZERO)
        bumps = []
        for count in sorted({k, k + 1, n - k - 1, n - k} - {-1, n + 1}):
            mean, other = fmpq(count, n), n - count
            # The error is level + slope (q - mean).
            level = (a - mean) * int(count == k) + (a - 1 + mean) * int(other == k)
            level += b * [count, other].count(k + 1)
            slope = (other == k) - (count == k)
            if level or slope:
                shape = level * level, 2 * level * slope, slope * slope
                bumps.append(Bump(log_binomial(n, count), shape, mean, count, other))
        return bumps

    @property
    def is_separable(self) -> bool:
        """Whether K(q1, q2) <= u(q1) u(q2) - v(q1) v(q2), with u `majorant` and v `minorant`."""
        return self.n - 2 * self.k >= (2 if self.estimator == "gt" else 0)

    def tangency(self, touch: fmpq) -> tuple[fmpq, fmpq]:
        """The parameters that make u tight at q1 = q2 = touch, or else near its own peak.

        They are (c, s) for Good-Turing and (c_1, c_2) for ML.
        """
        _, n, k = self
        mean = fmpq(k, n)
        # About the standard deviation of q, given two counts of k.
        width = fmpq(int(16 * ((k + 1) * (n - 2 * k + 1) / n) ** 0.5) + 1, 16 * n)

        def point(low: int, high: int, usual: int) -> fmpq:
            near = mean + low * width <= touch <= mean + high * width
            most = min(mean + HALF, 1 - fmpq(1, 2 * n)) / 2
            return max(ZERO, min(touch if near else mean + usual * width, most))

        if self.estimator == "gt":
            return point(-1, 2, 0), max(min(abs(touch - mean), 2 * width) ** 2, _LEAST_SHIFT / n**2)
        return point(-3, 0, -1), point(0, 3, 1)

    def majorant(self, touch: fmpq, exponent: int) -> list[Bump]:
        """u(q) to the power 1 or 2, with the parameters of `tangency`."""
        _, n, k = self
        mean, (first, second) = fmpq(k, n), self.tangency(touch)
        scale = _log_trinomial(n, k) * exponent / 2

        def tangent(fall: int, c: fmpq) -> tuple[arb, fmpq]:
            rate = fall * exponent / (1 - 2 * c)
            return scale + arb(1 - 2 * c).log() * fall * exponent / 2 + rate * c, rate

        shape: tuple[fmpq | int, ...]
        if self.estimator == "gt":
            log_scale, rate = tangent(n - 2 * k - 2, first)
            log_scale -= arb(second).log() * exponent / 2
            shape = (second, 0, 1) if exponent == 1 else (second**2, 0, 2 * second, 0, 1)
            return [Bump(log_scale, shape, mean, k * exponent, rate=rate)]
        if k == 0:
            log_scale, rate = tangent(n, first)
            return [Bump(log_scale, rate=rate)]
        bumps = []
        for side, c, start, stop in ((-1, first, ZERO, mean), (1, second, mean, 1 - mean)):
            if start < stop:
                log_scale, rate = tangent(n - 2 * k, c)
                shape = (0, side) if exponent == 1 else (0, 0, 1)
                power = (k - 1) * exponent
                bumps.append(Bump(log_scale, shape, mean, power, rate=rate, start=start, stop=stop))
        return bumps

    def minorant(self, exponent: int) -> list[Bump]:
        """v(q) to the power 1 or 2."""
        _, n, k = self
        if self.estimator == "ml":
            return []
        scale = (_log_trinomial(n, k) + arb(fmpq(n - 2 * k, n * n)).log()) * exponent / 2
        fall = fmpq((n - 2 * k - 2) * exponent, 2)
        return [Bump(scale, power=k * exponent, fall=fall, stretch=2, stop=HALF)]


def parts_of(estimator: Estimator, n: int, ks: Sequence[int]) -> list[Part]:
    """What the estimator does at each k."""
    name = estimator.name
    if name not in ("gt", "ml", "hybrid"):
        raise InputError(f"the worst case is known for gt, ml and hybrid, not for {name}")
    if not (1 <= n <= MAX_DRAWS and min(ks) >= 0 and max(ks) <= n):
        raise InputError(f"the worst case needs 0 <= k <= n and 1 <= n <= {MAX_DRAWS:.0e}")
    if len(ks) > MAX_PARTS:
        raise InputError(f"the worst case is found for at most {MAX_PARTS:,} values of k at once")
    return [Part(estimator.choice(n, k), n, k) for k in ks]


def split(n: int, ks: Iterable[int], threshold: int) -> list[Part]:
    """Good-Turing up to the threshold, and maximum likelihood above it."""
    return [Part("gt" if k <= threshold else "ml", n, k) for k in ks]


def alphabet_size(m: object) -> int | None:
    size = None if m is None else whole_number(m, "m", least=1)
    if size is not None and size > MAX_SYMBOLS:
        raise InputError(f"m must be at most {MAX_SYMBOLS:.0e}; leave it out for no limit")
    return size


def log_binomial(n: int, k: int, robbins: bool = False) -> arb:
    if k in (0, n):
        return arb(0)
    if not robbins:
        return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)
    return _entropy(n, k, 1) - (2 * arb.pi() * k * (n - k) / n).log() / 2


def _log_trinomial(n: int, k: int, robbins: bool = False) -> arb:
    if k == 0:
        return arb(0)
    if not robbins or 2 * k == n:
        return _log_factorial(n) - 2 * _log_factorial(k) - _log_factorial(n - 2 * k)
    return _entropy(n, k, 2) + 1 - (8 * arb.pi() ** 3 * k * k * (n - 2 * k) / n).log() / 2


def _log_factorial(count: int) -> arb:
    return _log_gamma(count + 1, ctx.prec)


@lru_cache(maxsize=2**15)
def _log_gamma(argument: int, _precision: int) -> arb:
    return arb(argument).lgamma()


def _entropy(n: int, k: int, copies: int) -> arb:
    """n times the entropy of the law with `copies` masses of k/n and one of the rest."""
    rest = n - copies * k
    return copies * k * (arb(n) / k).log() + rest * (arb(n) / rest).log()
