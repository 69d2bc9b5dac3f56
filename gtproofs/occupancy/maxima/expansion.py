"""One polynomial in place of many bumps, on an interval about as wide as they are.

A long sum is nearly flat because its terms' curvatures cancel, which bounds on single terms miss.
Their Taylor coefficients cancel exactly. If the sum is at most M in modulus within R of the
middle, Cauchy's estimate bounds the j-th coefficient by M / R^j, and so the omitted terms.
"""

from collections.abc import Sequence

from flint import acb, arb, arb_poly, arb_series, ctx, fmpq

from gtproofs.occupancy.maxima.bumps import Bump, Place

_DISC = 4  # R, in half-widths of the interval
_MAX_TERMS = 150


def expanded(
    bumps: Sequence[Bump], left: fmpq, right: fmpq, tolerance: arb
) -> tuple[Bump, arb] | None:
    """A polynomial, and a bound below `tolerance` on its distance from the sum; or None.

    Each bump must be smooth on the whole interval.
    """
    middle, radius = Place((left + right) / 2), _DISC * (right - left) / 2
    inner, outer = Place(middle.q - radius), Place(middle.q + radius)
    if inner.log is None or any(b.fall and outer.gap_logs[b.stretch] is None for b in bumps):
        return None  # the disc reaches a branch point
    modulus = sum((_modulus(bump, middle, inner, outer) for bump in bumps), arb(0))
    for terms in range(2, _MAX_TERMS):
        if (error := (2 * modulus / _DISC**terms).upper()) <= tolerance:
            return Bump(arb(0), tuple(_series(bumps, middle, terms).coeffs()), middle.q), error
    return None


def _modulus(bump: Bump, middle: Place, inner: Place, outer: Place) -> arb:
    """At least the modulus of the bump's formula on the disc whose diameter is inner to outer."""
    radius = outer.ball - middle.ball
    square = acb(arb(middle.ball - bump.centre, radius.upper()), arb(0, radius.upper()))
    # Each part of the logarithm's second derivative is largest nearest to its branch point.
    growth = abs(bump.log_slope(middle)) * radius + bump.bend(inner, outer) * radius * radius / 2
    return abs(bump.shape(square)) * bump.factor(middle) * growth.exp()


def _series(bumps: Sequence[Bump], middle: Place, terms: int) -> arb_series:
    saved, ctx.cap = ctx.cap, terms
    try:
        q = arb_series([middle.ball, 1])
        log_q, log_gaps = (
            q.log(),
            {s: (1 - s * q).log() for s in {b.stretch for b in bumps if b.fall}},
        )
        total = arb_series([])
        for bump in bumps:
            exponent = bump.log_scale + bump.power * log_q - arb(bump.rate) * q
            if bump.fall:
                exponent += arb(bump.fall) * log_gaps[bump.stretch]
            shape = bump.shape(arb_poly([middle.ball - bump.centre, 1]))
            total += arb_series(shape.coeffs()) * exponent.exp()
        return total
    finally:
        ctx.cap = saved
