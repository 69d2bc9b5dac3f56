"""Any distribution, reduced to a few hundred atoms that give the same risk within a proved error.

Symbols that are almost never seen k or k+1 times are left out. If many remain, all but the
likeliest are replaced by a quadrature rule, built from their power sums, that is exact for
polynomials up to some degree.
"""

from functools import partial
from math import ceil
from typing import NamedTuple

from flint import acb, arb, arb_poly, ctx, fmpq

from gtproofs.errors import InputError
from gtproofs.occupancy.distributions import Distribution
from gtproofs.occupancy.risk.moments import Atom, LinearEstimate, binomial, chances, pairs_separate

MAX_NODES = 3000
_MAX_BITS = 10_000
_TOO_PRECISE = "this many digits cannot be reached on so many symbols; ask for fewer"
FEW_LEVELS = 12
_ELLIPSES = (1.25, 1.5, 2, 3, 5, 8, 16, 64, 2**10, 2**20, 2**60)
_POLYGON_SIDES = 16


class Reduction(NamedTuple):
    """Levels that are kept as they are, and quadrature nodes that stand for further ones.

    The risk and the bias of these atoms are each within `error` of the distribution's.
    """

    levels: range
    nodes: list[Atom]
    error: arb


def reduced(distribution: Distribution, estimate: LinearEstimate, bits: int) -> Reduction:
    """Aim at an error of 2^-bits times the mean square of the most important symbol's term."""
    if distribution.levels is not None and distribution.levels <= FEW_LEVELS:
        return Reduction(range(distribution.levels), [], arb(0))
    n, k, a, b = estimate
    peak = distribution.first_level(lambda p: not p * n > max(k, 1))
    around = range(max(peak - 2, 0), min(peak + 2, distribution.levels or peak + 2))

    def mean_square(p: arb) -> arb:
        at_k, above = chances(n, k, p)
        return ((a - p) * (a - p) * at_k + b * b * above).abs_lower()

    tolerance = max(mean_square(distribution.level(i)[0]) for i in around) / 2**bits
    start, stop, error = _window(distribution, estimate, peak, tolerance)
    kept = start + max(bits // 2, FEW_LEVELS)
    separable = kept + min(20 * bits, MAX_NODES)  # past this, summing costs more than quadrature
    if stop is not None and (
        stop <= kept + 2 * bits
        or (stop <= separable and pairs_separate(estimate, distribution.level(kept)[0]))
    ):
        return Reduction(range(start, stop), [], error)
    if bits > _MAX_BITS:
        raise InputError(_TOO_PRECISE)
    rule = _Quadrature(distribution, estimate, kept, stop, distribution.level(start)[0])
    nodes, quadrature_error = rule.within(tolerance)
    return Reduction(range(start, kept), nodes, error + quadrature_error)


def _window(
    distribution: Distribution, estimate: LinearEstimate, peak: int, tolerance: arb
) -> tuple[int, int | None, arb]:
    """The levels that matter, and a bound on the effect of all the others."""
    n, k, a, b = estimate
    # Phi_k <= n/k for k >= 1, so no set of symbols contributes more than this to the error.
    most_at_k = fmpq(n, k) if k else distribution.size or 0
    largest_error = 1 + abs(a) * most_at_k + abs(b) * n / (k + 1)

    def effect_beyond(p: arb) -> arb:
        # Each part of this, a symbol's mean absolute term over p, rises up to (k-1)/n and falls
        # from (k+1)/n. The symbols further out than p weigh at most 1 together, and
        # |D^2 - D'^2| <= 2 max(|D|, |D'|) |D - D'|.
        at_k, above = chances(n, k, p)
        return (2 * largest_error * ((abs(a) + p) * at_k + abs(b) * above) / p).abs_upper()

    def negligible_above(p: arb) -> bool:
        return p * n > k + 1 and effect_beyond(p) < tolerance

    def negligible_below(p: arb) -> bool:
        return p * n < k - 1 and effect_beyond(p) < tolerance

    error, stop = arb(0), distribution.levels
    start = distribution.first_level(lambda p: not negligible_above(p), 0, max(peak - 1, 0))
    if start:
        error += effect_beyond(distribution.level(start - 1)[0])
    if k >= 2 and tolerance > 0:
        stop = distribution.first_level(negligible_below, min(peak + 1, stop or peak + 1))
        if stop != distribution.levels:
            error += effect_beyond(distribution.level(stop)[0])
    return start, stop, error


class _Quadrature:
    """Interpolation at Chebyshev points over the probabilities of levels start..stop-1."""

    def __init__(
        self,
        distribution: Distribution,
        estimate: LinearEstimate,
        start: int,
        stop: int | None,
        likeliest: arb,
    ) -> None:
        self.estimate = estimate
        self.likeliest = likeliest.upper()
        self.power_sums = partial(distribution.power_sums, start, stop)
        self.high = distribution.level(start)[0].upper()
        self.low = arb(0) if stop is None else distribution.level(stop - 1)[0].lower().max(0).mid()
        # Every term has a factor p, except that of a*Phi_0, whose alphabet is finite. Taking the
        # factor out makes the measure finite, however many symbols there are.
        self.factor = 0 if estimate.k == 0 and estimate.a else 1
        self.unweighted = 0 if self.factor else distribution.size or 0

    def within(self, tolerance: arb) -> tuple[list[Atom], arb]:
        """Nodes with weights, and a bound on the change in risk and in bias that they make."""
        n = self.estimate.n
        mass = arb(self.unweighted or 1)

        def error_constant(rho: float, partners: tuple[arb, arb]) -> arb:
            # Interpolating at J points errs by at most 4 M rho^(1-J) / (rho-1), where M bounds
            # the function on the Bernstein ellipse (Trefethen, Approximation Theory, Theorem 8.2).
            return mass * self._largest_term(rho, *partners) * 4 * rho / (rho - 1)

        size, best = n + 3, None  # exact, as every term has degree at most n + 2 in p
        for rho in _ELLIPSES:
            guess = error_constant(rho, (arb(3), 3 * mass))
            needed = float((guess / tolerance).log() / arb(rho).log())
            if best and not needed < size:
                break
            if needed < size:
                size, best = ceil(max(needed, 2)), rho
        if size > MAX_NODES:
            raise InputError(_TOO_PRECISE)
        nodes = self._nodes(size)
        if best is None:
            return nodes, arb(0)
        # The other symbol of a pair runs over the true symbols and over the atoms.
        partners = (
            2 + sum(abs(weight) * p for p, weight in nodes),
            2 * mass + sum(abs(weight) for _, weight in nodes),
        )
        return nodes, error_constant(best, partners) / arb(best) ** size

    def _nodes(self, size: int) -> list[Atom]:
        # Passing from powers of p to Lagrange's basis cancels this many bits a degree.
        loss = float((8 * self.high / (self.high - self.low)).log_base(2))
        with ctx.workprec(ctx.prec + ceil(loss * size)):
            centre, radius = (self.high + self.low) / 2, (self.high - self.low) / 2
            angles = (fmpq(2 * j + 1, 2 * size) for j in range(size))
            points = [centre + radius * arb.cos_pi_fmpq(angle) for angle in angles]
            sums = self.power_sums(range(self.factor, self.factor + size))
            # With w the product of the (y - point), the sum over symbols of (w(y) - w(p))/(y - p)
            # is the polynomial part of w(y) sum_j sums[j] y^(-j-1). Over w', it is the weight.
            w = arb_poly.from_roots(points)
            numerator, slope = (w * arb_poly(sums[::-1])).right_shift(size), w.derivative()
            nodes = [(p, numerator(p) / slope(p) / p**self.factor) for p in points]
        return [(+p, +weight) for p, weight in nodes]

    def _largest_term(self, rho: float, partner_mass: arb, partner_count: arb) -> arb:
        """Bound all that one symbol adds, over p^factor, for complex p inside the ellipse."""
        n, k, a, b = self.estimate
        centre, radius = (self.high + self.low) / 2, (self.high - self.low) / 2
        across, up = radius * (rho + 1 / arb(rho)) / 2, radius * (rho - 1 / arb(rho)) / 2

        def moduli(z: acb) -> tuple[arb, arb]:
            # By the binomial theorem, a pair's probability is at most C(n,i) |z|^i W^(n-i) with
            # W = |q| + |1-z-q|. That grows with a real q; a symbol paired with itself has q = z.
            with_other = self.likeliest + abs(1 - z - self.likeliest)
            return abs(z), with_other.max(abs(z) + abs(1 - 2 * z))

        stretch = 1 / arb.cos_pi_fmpq(fmpq(1, _POLYGON_SIDES))
        corners = []
        for j in range(_POLYGON_SIDES // 2 + 1):
            sine, cosine = arb.sin_cos_pi_fmpq(fmpq(2 * j, _POLYGON_SIDES))
            corners.append(moduli(acb(centre + stretch * across * cosine, stretch * up * sine)))
        z0, w0 = moduli(acb(self.high.min(self.low.max(fmpq(k, n))), up))
        own = arb(0)
        for coefficient, degree, seen in ((a, k, k), (1, k + 1, k), (b, k + 1, k + 1)):
            if coefficient and seen <= n:
                # t <= exp(t-1) leaves an exponent convex in z, so largest at a corner of the
                # polygon around the ellipse.
                i, j = degree - self.factor, n - seen
                excess = max((i * (z / z0 - 1) + j * (w / w0 - 1)).upper() for z, w in corners)
                own += abs(coefficient) * binomial(n, seen) * z0**i * w0**j * excess.exp()
        # What multiplies it: 1 in the mean, and a coefficient in the square and with itself. A
        # partner seen at least once has its chance below n q W^(n-i-1), where W >= 1/2.
        coefficient = abs(a) + abs(b) + self.likeliest.max(centre + across)
        partners = partner_mass * (1 + 2 * n * coefficient)
        if self.unweighted:
            partners += abs(a) * partner_count
        return own * (1 + 2 * coefficient + partners)
