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


class FastRisk(NamedTuple):
    """Floating-point values, with no guarantee. For several k, each is summed over them."""

    risk: float
    bias: float
    variance: float


def float_moments(p: Array, counts: Array, estimate: LinearEstimate) -> FastRisk:
    """For `counts[i]` symbols of probability `p[i]`, in any order."""
    n, k = estimate.n, estimate.k
    gap, b = float(estimate.a) - p, float(estimate.b)
    at_k, above = _chances(n, k, p)
    at_k *= gap
    above *= b
    squares = gap * at_k + b * above
    # By Minkowski's inequality, symbols whose terms are this small in mean square do not matter.
    weighted = counts * counts * squares
    matter = weighted > (counts * squares).max() * (_NEGLIGIBLE / len(p)) ** 2
    if not matter.all():
        p, counts, gap, at_k, above, squares = (
            part[matter] for part in (p, counts, gap, at_k, above, squares)
        )
    means = at_k + above
    spreads = np.maximum(squares - means * means, 0)
    variance = _dot(counts, spreads)
    light = p < _HEAVY
    for u in np.flatnonzero(~light):
        partners = np.where(light, 2 * counts, counts)
        partners[u] -= 1
        products = np.zeros_like(p)
        # Given u's count, the other draws fall on the other symbols.
        share = np.minimum(p / (1 - p[u]), 1) if p[u] < 1 else products
        for seen, term in ((k, at_k[u]), (k + 1, above[u])):
            if term and seen + k <= n:
                other_at_k, other_above = _chances(n - seen, k, share)
                products = products + term * (gap * other_at_k + b * other_above)
        variance += counts[u] * _dot(partners, products - means[u] * means)
    bias = _dot(counts, means)
    parts = (p, counts, at_k, above, spreads)
    variance += _covariances(n, k, *(parts if light.all() else (x[light] for x in parts)))
    variance = max(float(variance), 0.0)
    return FastRisk(bias * bias + variance, bias, variance)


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
    """The binomial probabilities of k and k+1, as ratios to the largest so that none overflows."""
    with ctx.workprec(64 + n.bit_length()):
        log_largest = float(chances(n, k, arb(fmpq(k, n or 1)))[0].log())
    with np.errstate(divide="ignore", invalid="ignore"):
        exponent = np.full_like(p, log_largest)
        if k:
            mode = k / n
            ratio = np.log(p / mode)
            np.log1p((p - mode) / mode, out=ratio, where=p > mode / 2)
            exponent += k * ratio
        if k < n:
            exponent += (n - k) * np.log1p(np.maximum((k / n - p) / ((n - k) / n), -1))
        at_k = np.exp(exponent)
        above = at_k * (p / (1 - p)) * ((n - k) / (k + 1))
    certain = p == 1
    at_k[certain], above[certain] = k == n, k + 1 == n
    return at_k, above
