"""Risk in floating point, in time linear in the number of distinct probabilities.

Two symbols' counts have the joint law P(i) P'(j) sum_l (-1)^l psi_l(i) psi'_l(j), where psi_l is
the orthonormal Krawtchouk polynomial of degree l times (p/(1-p))^(l/2). Each term separates, so
the covariances of all pairs are a few squared sums, and nothing large cancels for any k.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import NDArray

from gtproofs.occupancy.risk.moments import LinearEstimate, chances

Array = NDArray[np.float64]

_HEAVY = 0.25
_NEGLIGIBLE = 1e-17
_ROUNDING = 1e-15
_TRUSTED = 1e-8
_NEARLY_CERTAIN = 1 - 1e-6


class FastRisk(NamedTuple):
    """Floating-point values, with no guarantee. For several k, each is summed over them."""

    risk: float
    bias: float
    variance: float


def float_moments(p: Array, counts: Array, estimate: LinearEstimate) -> FastRisk | None:
    """For `counts[i]` symbols of probability `p[i]`, in any order.

    None if rounding, of the probabilities or of the sums, could reach the risk's eighth digit.
    """
    if p.max() > _NEARLY_CERTAIN:
        return None
    n, k = estimate.n, estimate.k
    a, b = float(estimate.a), float(estimate.b)
    gap = a - p
    at_k, above = _chances(n, k, p)
    # A probability's rounding moves the gap, however small that is.
    blur = _ROUNDING * p * at_k * (2 * abs(gap) + _ROUNDING * p)
    # Good-Turing's two terms nearly cancel in the mean, so their exact difference is used.
    excess = float(estimate.b * (n - k) / (k + 1) - 1)
    means = at_k * (a + p * (excess + p) / (1 - p) if b else gap)
    at_k *= gap
    above *= b
    squares = gap * at_k + b * above
    doubt = _dot(counts, blur + _ROUNDING * squares * _sensitivity(n, k, p))
    # By Minkowski's inequality, symbols whose terms are this small in mean square do not matter.
    weighted = counts * counts * squares
    matter = weighted > (counts * squares).max() * (_NEGLIGIBLE / len(p)) ** 2
    if not matter.all():
        p, counts, gap, at_k, above, squares, means = (
            part[matter] for part in (p, counts, gap, at_k, above, squares, means)
        )
    spreads = np.maximum(squares - means * means, 0)
    variance = _dot(counts, spreads)
    light = p < _HEAVY
    for u in np.flatnonzero(~light):
        partners = np.where(light, 2 * counts, counts)
        partners[u] -= 1
        products = np.zeros_like(p)
        # Given u's count, the other draws fall on the other symbols.
        share = np.minimum(p / (1 - p[u]), 1)
        for seen, term in ((k, at_k[u]), (k + 1, above[u])):
            if term and seen + k <= n:
                other_at_k, other_above = _chances(n - seen, k, share)
                products = products + term * (gap * other_at_k + b * other_above)
        variance += counts[u] * _dot(partners, products - means[u] * means)
    bias = _dot(counts, means)
    parts = (p, counts, at_k, above, spreads)
    variance += _covariances(n, k, *(parts if light.all() else (x[light] for x in parts)))
    variance = max(float(variance), 0.0)
    risk = bias * bias + variance
    return FastRisk(risk, bias, variance) if doubt <= _TRUSTED * risk else None


def _sensitivity(n: int, k: int, p: Array) -> Array:
    """How much a relative error in p grows in its chances; a heavy symbol also sets the others'."""
    return np.where(p < _HEAVY, 1 + abs(k - n * p), n / (1 - p))


def fourth_moments(p: Array, counts: Array, estimate: LinearEstimate) -> float:
    """The sum over symbols of the mean fourth power of each one's term in the error."""
    at_k, above = _chances(estimate.n, estimate.k, p)
    return _dot(counts, (float(estimate.a) - p) ** 4 * at_k + float(estimate.b) ** 4 * above)


def _covariances(
    n: int, k: int, p: Array, counts: Array, at_k: Array, above: Array, spreads: Array
) -> float:
    tolerance = _NEGLIGIBLE * _dot(counts, spreads)
    # By Parseval, the terms from l on add at most (sum of reach)^2.
    reach = counts * np.sqrt(spreads)
    terms = np.array([at_k, above] if above.any() else [at_k])
    earlier = np.zeros_like(terms)
    odds = p / (1 - p)
    root_odds = np.sqrt(odds)
    deviations = (np.arange(k, k + len(terms), dtype=float)[:, None] - n * p) / (1 - p)
    total = 0.0
    for degree in range(n):
        reach *= root_odds
        extent = reach.sum()
        if not extent * extent > tolerance:
            break
        alive = reach > tolerance / (extent * len(reach))
        if 2 * np.count_nonzero(alive) < len(alive):
            counts, reach, odds, root_odds, terms, earlier, deviations = (
                x[..., alive] for x in (counts, reach, odds, root_odds, terms, earlier, deviations)
            )
        earlier *= odds * -sqrt(degree * (n - degree + 1))
        earlier += deviations * terms
        earlier /= sqrt((degree + 1) * (n - degree))
        terms, earlier = earlier, terms
        deviations -= 1 - odds
        coefficients = terms.sum(axis=0)
        weighted = counts * coefficients
        total += (-1) ** degree * (_dot(weighted, coefficients) - weighted.sum() ** 2)
    return total


def _dot(left: Array, right: Array) -> float:
    """Pairwise summation is more accurate than BLAS, and the same on every machine."""
    return float((left * right).sum())


def _chances(n: int, k: int, p: Array) -> tuple[Array, Array]:
    """The binomial probabilities of k and k+1. Neither is divided by 1 - p, which may be 0."""
    if k == n:
        return _binomial_chance(n, n, p), np.zeros_like(p)
    shared = _binomial_chance(n - 1, k, p)
    return shared * (1 - p) * (n / (n - k)), shared * p * (n / (k + 1))


@np.errstate(divide="ignore", invalid="ignore")
def _binomial_chance(n: int, k: int, p: Array) -> Array:
    """Found as a ratio to its largest value, so that nothing overflows."""
    with ctx.workprec(64 + n.bit_length()):
        exponent = np.full_like(p, float(chances(n, k, arb(fmpq(k, n or 1)))[0].log()))
    if k:
        mode = k / n
        ratio = np.log(p / mode)
        np.log1p((p - mode) / mode, out=ratio, where=p > mode / 2)
        exponent += k * ratio
    if k < n:
        exponent += (n - k) * np.log1p(np.maximum((k / n - p) / ((n - k) / n), -1))
    return np.exp(exponent)
