"""Figure 1 (section 4.2)"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from flint import arb, fmpq
from sympy import Rational

from gtproofs.derive import Finding, Flaw, computation
from gtproofs.occupancy.formulas import L, g, sec42_summand
from gtproofs.syntax.notation import value_at

_CURVES = range(1, 8)
_BITS = 40
_MAXIMA = (
    "Each maximum over m symbols is enclosed in ball arithmetic, after a reduction to equal"
    " probabilities and one more that is argued outside the kernel."
)


def _value(formula: Any) -> arb:
    return arb(value_at(formula, {}))


def _height(n: int, k: int, m: int) -> arb:
    from gtproofs.occupancy.bounds.published import published_value  # loads numpy

    return n * arb(published_value("painsky.sec42.bound", n, k, m, digits=6))


def _shape() -> Iterator[tuple[str, bool]]:
    for m in (10, 50, 100, 200, 500, 1000, 1500):
        heights = [_height(1000, k, m) for k in _CURVES]
        yield f"m = {m}: the curves rise with k", all(a < b for a, b in pairwise(heights))
        if m <= 50:
            low = all(2 * y < _value(g(k)) for k, y in zip(_CURVES, heights, strict=True))
            yield f"m = {m}: every curve is below g(k)/2", low


shape = computation(
    "painsky.fig1.shape",
    "The order of the curves in Figure 1",
    "n times the bound of section 4.2 rises with k, and is less than half of g(k) at small m/n.",
    scope="n = 1000 and k = 1, ..., 7; seven values of m/n from 0.01 to 1.5, of which 0.01 and 0.05"
    " count as small",
    cases=_shape,
    rigorous=True,
    remark=f"The paper gives no n for the figure. {_MAXIMA}",
)


def _levels() -> Iterator[tuple[str, bool]]:
    n = 10**6
    for k in _CURVES:
        for ratio in (1, 1000):
            height = _height(n, k, ratio * n)
            near = abs(height - _value(L(k))) < fmpq(1, 1000)
            below = height < fmpq(99, 100) * _value(g(k))
            yield f"k = {k}, m/n = {ratio}: {float(height):.4f}", near and below


limit = computation(
    "painsky.fig1.limit",
    "Where the curves of Figure 1 level off",
    "For m >= n, n times the bound of section 4.2 is within 0.001 of L(k), and more than 1% below"
    " g(k).",
    scope="n = 10^6, k = 1, ..., 7, and m/n = 1 and 1000",
    cases=_levels,
    rigorous=True,
    remark=f"L(k) is the limit of n times (24), before Stirling's bounds are applied. {_MAXIMA}",
    finding=Finding(
        Flaw.MISPRINT,
        "The text says that the curves converge to g(k), and the printed ones do. The formula that"
        " they illustrate has no Stirling step, and for large n levels off at L(k), which is 1% to"
        " 5% lower.",
        "The shape of the figure and its message. For large n the bound is slightly better than"
        " drawn.",
        place="p. 12",
        printed="the curves converge to $g(k)$",
        should_read="they level off a little below $g(k)$",
        depends_on="our reading of Figure 1",
    ),
)


def _against_uniforms(n: int, j: int, m: int, sizes: range) -> tuple[arb, dict[int, arb]]:
    """f^max_(n,j,m), and the sum that it maximises on each of these uniform distributions."""
    from gtproofs.occupancy.bounds.bounded_alphabet import largest_expected_count  # loads numpy
    from gtproofs.occupancy.bounds.risk_terms import precision

    with precision(n, _BITS):
        largest = largest_expected_count(n, j, m, _BITS)
    return largest, {size: _value(size * sec42_summand(n, j, Rational(1, size))) for size in sizes}


def _maximisers() -> Iterator[tuple[str, bool]]:
    n, m, supports = 1000, 1500, []
    for j in range(2, 10):
        near = (n - j) // (j - 1)  # the sum would be largest with every probability (j-1)/(n-j)
        largest, uniform = _against_uniforms(n, j, m, range(near, near + 2))
        size = max(uniform, key=lambda size: float(uniform[size]))
        supports.append(size)
        attained = largest < uniform[size] * (1 + fmpq(1, 10**9))
        yield f"n = {n}, j = {j}: uniform on {size} symbols", attained and size < m
    yield f"n = {n}: the supports differ", len(set(supports)) == len(supports)
    for n, j in ((13, 6), (25, 8)):
        largest, uniform = _against_uniforms(n, j, n, range(1, n + 1))
        beaten = all(value < largest for value in uniform.values())
        yield f"n = m = {n}, j = {j}: no uniform distribution attains the maximum", beaten


uniform = computation(
    "painsky.fig1.uniform",
    "The distributions that attain the maxima",
    "In the range of Figure 1, uniform distributions on fewer than m symbols, a different number"
    " for each j, attain f^max_(n,j,m) to within one part in 10^9. At small n none need attain it.",
    scope="n = 1000, m = 1500 and j = 2, ..., 9; and the exceptions (n, j, m) = (13, 6, 13) and"
    " (25, 8, 25)",
    cases=_maximisers,
    rigorous=True,
    remark=f"The paper offers this as an observation, not as a theorem. {_MAXIMA}",
)
