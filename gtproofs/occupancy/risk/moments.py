"""The first two moments of the error of a*Phi_k + b*Phi_(k+1), summed over symbols and pairs.

The error is the sum over symbols of (a - p) 1{seen k times} + b 1{seen k+1 times}. The multinomial
law gives the mean of one such term, of its square, and of the product of two.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import comb, log2
from typing import Any, NamedTuple

import numpy as np
from flint import arb, ctx, fmpq

Number = Any  # exact (fmpq) or a ball (arb)

# A probability, and how many symbols have it: an integer, or a quadrature weight of either sign.
Atom = tuple[Number, Number]

_HEAVY = 0.25
_ATOMS_WORTH_A_SERIES = 12


class LinearEstimate(NamedTuple):
    """a*Phi_k + b*Phi_(k+1), as an estimate of M_k from n draws."""

    n: int
    k: int
    a: fmpq
    b: fmpq


class Moments(NamedTuple):
    """Of the estimate minus M_k."""

    risk: Number
    bias: Number

    @property
    def variance(self) -> Number:
        return self.risk - self.bias * self.bias


def power(base: Number, exponent: int) -> Number:
    """Arb's own power of a ball around zero is undefined."""
    if exponent and isinstance(base, arb) and base.contains(0) and not base.is_zero():
        return arb(0, base.abs_upper() ** exponent)
    return base**exponent


def binomial(n: int, k: int) -> arb:
    return _binomial(n, k, ctx.prec) if 0 <= k <= n else arb(0)


@lru_cache(maxsize=64)
def _binomial(n: int, k: int, _precision: int) -> arb:
    return arb.bin_uiui(n, k) if n < 2**63 else arb(n).bin(min(k, n - k))


def chances(n: int, k: int, p: Number) -> tuple[Number, Number]:
    """The probabilities that a symbol is seen k times, and k+1 times."""
    if k == n:
        return power(p, n), 0
    shared = power(p, k) * power(1 - p, n - k - 1)
    if isinstance(p, arb):
        shared *= binomial(n, k)
    elif shared:  # n is huge only where p is 0 or 1, and then the coefficient may be too
        shared *= comb(n, k)
    return shared * (1 - p), shared * p * (n - k) / (k + 1)


def moments(estimate: LinearEstimate, atoms: Sequence[Atom], gaps: Sequence[Number]) -> Moments:
    """Exact for exact atoms, and an enclosure for balls. `gaps` holds a - p for each atom."""
    n, k, _, b = estimate
    bias = risk = 0 * gaps[0]
    for (p, count), gap in zip(atoms, gaps, strict=True):
        at_k, above = chances(n, k, p)
        bias += count * (gap * at_k + b * above)
        risk += count * (gap * gap * at_k + b * b * above)
    # Two symbols cannot both be seen if one of them is certain.
    if 2 * k <= n and not (k and any(p == 1 for p, _ in atoms)):
        risk += _over_pairs(estimate, atoms, gaps)
    return Moments(risk, bias)


def pairs_separate(estimate: LinearEstimate, p: arb) -> bool:
    """Whether pairs of symbols no likelier than p are summed by a series, in linear time.

    The series cancels by about exp(2 k^2/n), and takes about 3 n p^2 terms.
    """
    return estimate.k**2 <= 12 * estimate.n and p < _HEAVY and p * p * estimate.n < ctx.prec


class _Factors(NamedTuple):
    """One symbol's share of a pair's term, when it is seen k times and k+1 times."""

    p: Number
    symbols: Number
    at_k: Number
    above: Number


def _over_pairs(estimate: LinearEstimate, atoms: Sequence[Atom], gaps: Sequence[Number]) -> Number:
    n, k, _, b = estimate
    rest = n - 2 * k
    balls = isinstance(gaps[0], arb)
    # The multinomial coefficients of (k, k), (k, k+1) and (k+1, k+1).
    ways = [binomial(n, k) * binomial(n - k, k) if balls else fmpq(comb(n, k) * comb(n - k, k))]
    for more in range(min(rest, 2) if b else 0):
        ways.append(ways[-1] * (rest - more) / (k + 1))
    factors = []
    for (p, count), gap in zip(atoms, gaps, strict=True):
        rising = power(p, k)
        factors.append(_Factors(p, count, gap * rising, b * p * rising))

    def term(u: _Factors, v: _Factors) -> Number:
        others = 1 - u.p - v.p
        value = ways[0] * u.at_k * v.at_k
        if len(ways) > 1:
            value = value * others + ways[1] * (u.at_k * v.above + u.above * v.at_k)
        if len(ways) > 2:
            value = value * others + ways[2] * u.above * v.above
        return value * power(others, rest + 1 - len(ways))

    many = balls and len(factors) > _ATOMS_WORTH_A_SERIES
    light: list[_Factors] = []
    heavy: list[_Factors] = []
    for u in factors:
        (light if many and pairs_separate(estimate, u.p) else heavy).append(u)
    total = _separated(light, ways, rest) if light else 0
    total -= sum(u.symbols * term(u, u) for u in light)
    for index, u in enumerate(heavy):
        total += 2 * u.symbols * sum(v.symbols * term(u, v) for v in (*heavy[:index], *light))
        if not (isinstance(u.symbols, int) and u.symbols == 1):
            total += u.symbols * (u.symbols - 1) * term(u, u)
    return total


def _separated(light: list[_Factors], ways: list[arb], rest: int) -> arb:
    """The sum over all pairs, a symbol with itself included, in time linear in their number.

    With the odds r = p/(1-p), (1-p-q)^N = ((1-p)(1-q))^N sum_j C(N,j) (-r r')^j. As r r' <= 1,
    the first term left out bounds the error.
    """
    p, symbols, at_k, above = (np.array(part, dtype=object) for part in zip(*light, strict=True))
    odds = p / (1 - p)
    weights = symbols * (1 - p) ** rest
    running = [at_k * weights, above * weights / (1 - p)][: len(ways)]
    largest = max(r.abs_upper() for r in odds)
    terms = _terms_needed(rest, max(float(largest) ** 2, 1e-300))
    # As (1-p)^-1 = 1 + r, and r <= 1/3, a lower power of 1-p costs at most a factor 4/3.
    size = 2 * sum(
        abs(part).sum() * scale for part, scale in zip(running, _scales(ways), strict=False)
    )
    total = arb(0, binomial(rest, terms) * largest ** (2 * terms) * size * size)
    sums = []
    for _ in range(terms + 1):
        sums.append([part.sum() for part in running])
        running = [part * odds for part in running]
    for j in range(terms):
        here, after = sums[j], sums[j + 1]
        value = ways[0] * binomial(rest, j) * here[0] * here[0]
        if len(ways) > 1:
            value += 2 * ways[1] * binomial(rest - 1, j) * (here[0] + after[0]) * here[1]
        if len(ways) > 2:
            lowered = here[1] + after[1]
            value += ways[2] * binomial(rest - 2, j) * lowered * lowered
        total += -value if j % 2 else value
    return total


def _scales(ways: list[arb]) -> list[arb]:
    """Numbers s_0, s_1 with ways[i+j] <= s_i s_j; the coefficients are log-concave."""
    root = ways[0].sqrt()
    return [root, *(way / root for way in ways[1:2])]


def _terms_needed(rest: int, x: float) -> int:
    """The first j at which C(rest, j) x^j is below the working precision."""
    j, size = 0, 0.0
    while j < rest and size > -ctx.prec:
        size += log2(x * (rest - j) / (j + 1))
        j += 1
    return j + 1
