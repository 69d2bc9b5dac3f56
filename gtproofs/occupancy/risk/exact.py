"""The mean squared error of an estimator on one distribution, enclosed to any number of digits."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log2
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from gtproofs.errors import InputError
from gtproofs.occupancy.distributions import Distribution, Finite, rational
from gtproofs.occupancy.estimators.catalogue import Estimator
from gtproofs.occupancy.risk.moments import LinearEstimate, Moments, moments
from gtproofs.occupancy.risk.quadrature import FEW_LEVELS, reduced
from gtproofs.typeset.enclosures import Enclosure

_MAX_EXACT_BITS = 13_000  # within the 4300 digits that Python turns into text by default
_MAX_EXACT_WORK = 10**7  # pairs of levels times bits
_MAX_EXTRA_BITS = 4000


@dataclass(frozen=True)
class RiskPart:
    """The error of the estimate of one M_k: risk = bias^2 + variance."""

    k: int
    risk: Enclosure
    bias: Enclosure
    variance: Enclosure

    def to_json(self) -> dict[str, Any]:
        figures = {"risk": self.risk, "bias": self.bias, "variance": self.variance}
        return {"k": self.k, **{name: value.to_json() for name, value in figures.items()}}


@dataclass(frozen=True)
class Risk:
    """For several k, `risk` and `variance` are sums, and each part has its own bias."""

    estimator: str
    distribution: str
    n: int
    risk: Enclosure
    variance: Enclosure
    exact: Fraction | None
    parts: tuple[RiskPart, ...]
    notes: tuple[str, ...]
    threshold: int | None  # the last k at which the hybrid uses Good-Turing

    @property
    def bias(self) -> Enclosure | None:
        """The mean of the estimate minus M_k, if there is one k."""
        return self.parts[0].bias if len(self.parts) == 1 else None

    def to_json(self) -> dict[str, Any]:
        ks = [part.k for part in self.parts]
        return {
            "estimator": self.estimator,
            "distribution": self.distribution,
            "n": self.n,
            "k": ks if ks[1:] else ks[0],
            "threshold": self.threshold,
            "risk": self.risk.to_json(),
            "bias": self.bias and self.bias.to_json(),
            "variance": self.variance.to_json(),
            "exact": None if self.exact is None else str(self.exact),
            "parts": [part.to_json() for part in self.parts],
            "notes": list(self.notes),
        }


def linear_estimate(estimator: Estimator, n: int, k: int, size: int | None) -> LinearEstimate:
    """The estimator's coefficients on an alphabet of this size, which is None if infinite."""
    if size is None and estimator.name in ("laplace", "add"):
        raise InputError(f"{estimator} needs a finite alphabet, and this distribution has none")
    coefficients = estimator.coefficients(n, k, size)
    if coefficients is None:
        raise InputError(
            f"{estimator} is not linear in Phi_k and Phi_(k+1), so its risk has no closed form; "
            "`gtproofs experiment` simulates it"
        )
    if size is None and k == 0 and coefficients[0]:
        raise InputError("Phi_0 is infinite on this distribution, so a must be 0 at k = 0")
    return LinearEstimate(n, k, *map(rational, coefficients))


def exact_moments(distribution: Finite, estimate: LinearEstimate) -> Moments:
    """Risk and bias as fractions, whatever they cost."""
    atoms = [*distribution.exact_levels(), (fmpq(0), distribution.zeros)]
    return moments(estimate, atoms, [estimate.a - p for p, _ in atoms])


def enclosed_moments(
    distribution: Distribution, estimate: LinearEstimate, digits: int = 12
) -> Moments:
    """Balls around the risk and the bias, which with the variance are good to `digits` digits.

    A value that is zero through cancellation ends as a very small ball around zero.

    >>> halves = Finite([(1, 2)])
    >>> enclosed_moments(halves, LinearEstimate(n=2, k=0, a=fmpq(0), b=fmpq(1, 2))).risk
    0.625000000000000
    """
    wanted = digit_bits(digits)
    few = distribution.levels is not None and distribution.levels <= FEW_LEVELS
    # A bias or variance that stays around zero is chased only as far as is cheap.
    patience = _MAX_EXTRA_BITS if few else 200
    extra = 16
    while True:
        with ctx.workprec(wanted + extra + 64 + 3 * estimate.n.bit_length()):
            found = moments_within(distribution, estimate, wanted + extra)
            risk_short, *others = (
                wanted - value.rel_accuracy_bits() for value in (*found, found.variance)
            )
        short = max(risk_short, *others)
        if short <= 0 or extra >= (_MAX_EXTRA_BITS if risk_short > 0 else patience):
            return found
        extra += short + 16 if short < wanted else max(wanted, extra)


def digit_bits(digits: int) -> int:
    """Enough bits that rounding outwards to `digits` digits loses only the last one."""
    return ceil(digits * log2(10)) + 8


def moments_within(distribution: Distribution, estimate: LinearEstimate, bits: int) -> Moments:
    """One attempt, at the working precision: valid for any `bits`, and narrower for more."""
    levels, nodes, error = reduced(distribution, estimate, bits)
    atoms = [distribution.level(index) for index in levels]
    gaps = [distribution.gap(estimate.a, index) for index in levels]
    if distribution.zeros and estimate.k == 0:
        nodes = [*nodes, (arb(0), distribution.zeros)]
    risk, bias = moments(estimate, atoms + nodes, gaps + [estimate.a - p for p, _ in nodes])
    return Moments(risk + arb(0, error), bias + arb(0, error))


def _exact_is_cheap(distribution: Finite, estimates: Sequence[LinearEstimate]) -> bool:
    pairs = (distribution.levels or 0) ** 2 * len(estimates)
    if pairs > _MAX_EXACT_WORK // 500:
        return False
    common = coefficients = fmpz(1)
    for p, _ in distribution.exact_levels():
        common = common.lcm(p.q)
    for _, _, a, b in estimates:
        coefficients = coefficients.lcm(a.q).lcm(b.q)
    largest = max(abs(a) + abs(b) for _, _, a, b in estimates)
    bits = (estimates[0].n + 2) * log2(int(common))
    bits += 2 * log2(int(coefficients * (largest.ceil() + 1) * distribution.size))
    return bits <= _MAX_EXACT_BITS and pairs * bits <= _MAX_EXACT_WORK


def risk_on(
    distribution: Distribution, estimator: Estimator, n: int, ks: Sequence[int], digits: int = 12
) -> Risk:
    """`gtproofs.risk`, once its arguments have been read."""
    estimates = [linear_estimate(estimator, n, k, distribution.size) for k in ks]
    exact = isinstance(distribution, Finite) and _exact_is_cheap(distribution, estimates)
    found = [
        exact_moments(distribution, estimate)
        if exact and isinstance(distribution, Finite)
        else enclosed_moments(distribution, estimate, digits)
        for estimate in estimates
    ]

    def nonnegative(value: arb | fmpq) -> Enclosure:
        return Enclosure.between(value if value > 0 else 0, value, digits)

    with ctx.workprec(digit_bits(digits) + 2 * _MAX_EXTRA_BITS):
        variances = [part.variance for part in found]
        total = sum((part.risk for part in found), fmpq(0))
        variance = sum(variances)
    parts = tuple(
        RiskPart(k, nonnegative(part.risk), Enclosure.of(part.bias, digits), nonnegative(spread))
        for k, part, spread in zip(ks, found, variances, strict=True)
    )
    fraction = Fraction(int(total.p), int(total.q)) if exact else None
    return Risk(
        str(estimator),
        distribution.name,
        n,
        nonnegative(total),
        nonnegative(variance),
        fraction,
        parts,
        distribution.notes,
        estimator.threshold_at(n),
    )
