"""A rigorous upper bound on the largest risk over all distributions, usually within 0.1% of it.

If K(q1, q2) <= u(q1) u(q2) - v(q1) v(q2), then for every t the risk is at most t^2 + sum p G(p),

    G = h + (1 - q) u^2 + q v^2 - 2 t v,

and so at most t^2 + sup G. With u, v and t fitted at the best uniform distribution, this is that
distribution's risk. The inequalities are the claims `own.bracket.*`. Floating point only chooses
the free parameters; any choice gives a true bound.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from gtproofs.occupancy.bounds.risk_terms import Part, parts_of, precision
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.maxima.branch_and_bound import exact, maximum, total
from gtproofs.occupancy.maxima.bumps import HALF, ONE, Bump
from gtproofs.occupancy.maxima.peaks import Sketch, fraction, likely_peak

_QUICK_BITS = 14
_MAX_ADDED = 100
_HUGE = 1e100
_CLOSE, _CLOSE_FOR_SEVERAL = fmpq(1, 1000), fmpq(1, 50)  # no other bound is tried within these


class UpperBound(NamedTuple):
    """The risk is at most `upper`, and is largest when most probabilities are near `focus`."""

    upper: arb
    focus: fmpq


@lru_cache(maxsize=4096)
def worst_case_upper(estimator: str, n: int, k: int) -> Fraction:
    """A number that the risk of "gt", "ml" or "hybrid" exceeds on no distribution.

    >>> round(float(10**6 * worst_case_upper("gt", 10**6, 0)), 3)
    0.608
    """
    return additive_upper(parts_of(parse_estimator(estimator), n, [k]))


def additive_upper(parts: Sequence[Part], m: int | None = None) -> Fraction:
    """The same for a sum of risks at one n, over at most m symbols if m is given."""
    with precision(parts[0].n, _QUICK_BITS):
        upper = exact(upper_bound(parts, m, _QUICK_BITS).upper)
    return Fraction(int(upper.p), int(upper.q))


def upper_bound(parts: Sequence[Part], m: int | None, bits: int) -> UpperBound:
    """The least of the bounds that apply, each maximised to `bits` bits at working precision."""
    joint = _joint_upper_bound(parts, m, bits)
    if m is None or m <= 2 or not 1 < len(parts) <= _MAX_ADDED or all(map(_fits_together, parts)):
        return joint
    # On few symbols Jensen's inequality can lose more than bounding each risk by itself does.
    each = [_joint_upper_bound([part], m, bits) for part in parts]
    added = sum((found.upper for found in each), arb(0)).upper()
    return joint if joint.upper <= added else UpperBound(added, max(each).focus)


def _fits_together(part: Part) -> bool:
    return part.estimator == "gt" and 3 * part.k <= part.n


def _joint_upper_bound(parts: Sequence[Part], m: int | None, bits: int) -> UpperBound:
    n = parts[0].n
    diagonal = [bump for part in parts for bump in part.diagonal()]
    if m == 1:
        return UpperBound(total(diagonal, ONE).upper(), ONE)
    if m == 2:
        return _on_two_symbols(parts, bits)
    # The risk of the uniform distribution on 1/q symbols.
    uniform = diagonal + [bump.times(1, -1) for part in parts for bump in part.pair()]
    sketch = Sketch(uniform, n)
    heights = sketch.sum()
    focus = sketch.peak(heights)[1]
    size = total(uniform, focus).abs_upper()

    if parts[1:] and any(part.estimator == "gt" and not _fits_together(part) for part in parts):
        # One tangent cannot follow (1 - q1 - q2)^(n-2k) over the whole range of such a sum.
        return UpperBound(separate_maxima(parts, bits).upper(), focus)
    bumps, constant = _relaxation(parts, diagonal, focus, ONE, bits, size)
    found = maximum(bumps, bits, focus, scale=size)
    uppers = [constant + found.upper]
    if not uppers[0] <= size * (1 + (_CLOSE_FOR_SEVERAL if parts[1:] else _CLOSE)):
        uppers.append(separate_maxima(parts, bits).upper())
    if total(uniform, found.place) > size:  # at huge k, floating point only comes near the peak
        focus = found.place
    if 3 * focus > 1:
        uppers.append(constant + _with_one_heavy_symbol(bumps, bits, focus, size))
    if m is not None and m * focus < 1:
        # m symbols of probability q hold a mass of min(1, m q); the kink is off the sketch's grid.
        places = fmpq(1, m), sketch.peak(heights * np.minimum(1, float(m) * sketch.places))[1]
        focus = max(places, key=lambda q: (total(uniform, q) * min(ONE, m * q)).mid())
        uppers += _on_few_symbols(parts, diagonal, m, focus, bits, size * min(ONE, m * focus))
    return UpperBound(min(upper.upper() for upper in uppers), focus)


def _on_two_symbols(parts: Sequence[Part], bits: int) -> UpperBound:
    """The risk itself is a function of one probability."""
    bumps = [bump for part in parts for bump in part.on_two_symbols()]
    if not bumps:
        return UpperBound(arb(0), HALF)
    found = maximum(bumps, bits, likely_peak(bumps, parts[0].n), stop=HALF)
    return UpperBound(found.upper, found.place)


def separate_maxima(parts: Sequence[Part], bits: int, robbins: bool = False) -> arb:
    """A ball around sup h + max(0, sup K), with h and K summed over the parts.

    For one Good-Turing part this is (29). With `robbins` it is (54).
    """
    n, envelope = parts[0].n, robbins or len(parts) > 1
    singles = [bump for part in parts for bump in part.diagonal(robbins)]
    bound = maximum(singles, bits, likely_peak(singles, n)).ball
    pairs = [bump for part in parts if part.is_separable for bump in part.pair(robbins, envelope)]
    # Good-Turing's envelope has a pole at n <= 2k+1, so that kernel is maximised by itself.
    for bumps in [pairs, *(part.pair(robbins) for part in parts if not part.is_separable)]:
        if bumps:
            found = maximum(bumps, bits, likely_peak(bumps, n), stop=HALF, scale=bound.lower())
            bound += found.ball.max(0)
    return bound


def _relaxation(
    parts: Sequence[Part],
    diagonal: list[Bump],
    touch: fmpq,
    mass: fmpq,
    bits: int,
    size: arb,
) -> tuple[list[Bump], arb]:
    """G and the constant beside it, fitted to this mass of symbols of probability `touch`."""
    bumps, constant = list(diagonal), arb(0)
    for part in parts:
        if not part.is_separable:
            if pair := part.pair():
                constant += maximum(pair, bits, stop=HALF, scale=size).upper.max(0)
            continue
        bumps += [square.times(1, -1) for square in part.majorant(touch, 2)]
        if minorant := part.minorant(1):
            t = (mass * total(minorant, touch)).mid()
            bumps += [square.times(0, 1) for square in part.minorant(2)]
            bumps += [bump.times(-2 * t) for bump in minorant]
            constant += t * t
    return bumps, constant


def _with_one_heavy_symbol(bumps: list[Bump], bits: int, focus: fmpq, size: arb) -> arb:
    """A bound on sum p G(p), from the fact that at most one probability exceeds 1/2."""
    level = maximum(bumps, bits, focus, stop=HALF, scale=size).upper
    excess = maximum(_excess(bumps, level), bits, focus, start=HALF, scale=size.max(level))
    return level + excess.upper.max(0)


def _on_few_symbols(
    parts: Sequence[Part], diagonal: list[Bump], m: int, touch: fmpq, bits: int, size: arb
) -> list[arb]:
    n, mass = parts[0].n, ONE if m * touch >= 1 else (m - 1) * touch
    bumps, constant = _relaxation(parts, diagonal, touch, mass, bits, size)
    uppers = [constant + _mean_on_few_symbols(bumps, n, m, touch, bits)]
    if len(parts) == 1 and parts[0].estimator == "ml" and parts[0].is_separable:
        # Little mass lies where u is large, so Jensen is loose: use (sum p u)^2 <= U sum p u.
        majorant = parts[0].majorant(touch, 1)
        most = _mean_on_few_symbols(majorant, n, m, touch, bits).upper()
        bumps = diagonal + [bump.times(most) for bump in majorant]
        bumps += [square.times(0, -1) for square in parts[0].majorant(touch, 2)]
        uppers.append(_mean_on_few_symbols(bumps, n, m, touch, bits))
    return uppers


def _mean_on_few_symbols(bumps: list[Bump], n: int, m: int, guess: fmpq, bits: int) -> arb:
    """For every level, sum p G(p) <= level + m max(0, sup q (G(q) - level))."""
    sketch = Sketch(bumps, n)
    places = np.append(sketch.places, 1)
    # Far from its tangent, a majorant can be beyond the range of floating point.
    heights = np.append(sketch.sum(), float(total(bumps, ONE))).clip(-_HUGE, _HUGE)
    high = float(abs(heights).max())
    low, scale = -2 * high, arb(float(abs(places * heights).max()))
    for _ in range(80):  # the bound is convex in the level, with slope 1 - m q
        middle = (low + high) / 2
        excess = places * (heights - middle)
        rising = excess.max() <= 0 or m * places[excess.argmax()] < 1
        low, high = (low, middle) if rising else (middle, high)
    level = arb(fraction(high))
    return level + m * maximum(_excess(bumps, level), bits, guess, scale=scale).upper.max(0)


def _excess(bumps: list[Bump], level: arb) -> list[Bump]:
    """q (G(q) - level)."""
    return [*(bump.times(0, 1) for bump in bumps), Bump(arb(0), (0, -level))]
