"""Ohannessian and Dahleh's view of a distribution: how mass accrues from the rarest symbols up."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from gtproofs.counts.profiles import Profile
from gtproofs.occupancy.distributions import Distribution, Finite, PowerLaw
from gtproofs.occupancy.risk.exact import digit_bits, enclosed_moments
from gtproofs.occupancy.risk.moments import LinearEstimate, power
from gtproofs.typeset.enclosures import Enclosure

_INFINITE = Enclosure("inf", "inf")
_GRID = 16
_ZOOMS = 16
_SHOWN_DIGITS = 6


class AccrualPoint(NamedTuple):
    """F(x), the mass of the symbols of probability at most x."""

    x: str
    mass: Enclosure


class LemmaBound(NamedTuple):
    """One side of (1-x)^n F(x) <= E[M_n] <= (1-y)^n + F(y), at or just below the point `at`."""

    value: Enclosure
    at: Enclosure


@dataclass(frozen=True)
class Accrual:
    """`trivial_matches` says whether 1/n, which ignores the sample, has Good-Turing's guarantees.

    `estimated_rate` is only for a counts file, and is an estimate for the source of its sample.
    """

    distribution: str
    n: int
    function: tuple[AccrualPoint, ...]
    lower_rate: Enclosure
    upper_rate: Enclosure
    estimated_rate: float | None
    expected_missing_mass: Enclosure
    lemma_lower: LemmaBound
    lemma_upper: LemmaBound
    good_turing_bias: Enclosure
    trivial_bias: Enclosure
    trivial_matches: bool
    reason: str
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        document = {
            name: value.to_json() if isinstance(value, Enclosure) else value
            for name, value in vars(self).items()
        }
        return document | {
            "function": [{"x": x, "mass": mass.to_json()} for x, mass in self.function],
            "lemma_lower": {**self.lemma_lower.value.to_json(), "x": self.lemma_lower.at.to_json()},
            "lemma_upper": {**self.lemma_upper.value.to_json(), "y": self.lemma_upper.at.to_json()},
            "notes": list(self.notes),
        }


def accrual_function(distribution: Distribution, x: fmpq) -> arb:
    """F(x), at the working precision.

    >>> accrual_function(Finite([(2, 1), (1, 2)]), fmpq(1, 4))
    0.500000000000000
    """
    possibly = distribution.first_level(lambda p: not p > x)
    mass = distribution.mass_from(possibly)
    if possibly == distribution.levels or distribution.gap(x, possibly) >= 0:
        return mass
    return mass.union(distribution.mass_from(distribution.first_level(lambda p: p <= x)))


def expected_missing_mass(distribution: Distribution, n: int, digits: int = 12) -> arb:
    """E[M_n], which is minus the bias of the estimate 0."""
    nothing = LinearEstimate(n, 0, fmpq(0), fmpq(0))
    return enclosed_moments(distribution, nothing, digits).bias.neg(exact=True)


def accrual_of(
    distribution: Distribution, n: int, digits: int = 12, sample: Profile | None = None
) -> Accrual:
    """`gtproofs.accrual`, once its arguments have been read."""
    missing = expected_missing_mass(distribution, n, digits + _SHOWN_DIGITS)
    good_turing = LinearEstimate(n, 0, fmpq(0), fmpq(1, n))
    with ctx.workprec(digit_bits(digits) + 128 + 2 * n.bit_length()):
        lower, upper = _lemma_bounds(distribution, n, digits)
        rate, matches, reason = _classified(distribution, digits)
        function = tuple(
            AccrualPoint(
                f"1e-{j}", Enclosure.of(accrual_function(distribution, fmpq(1, 10**j)), digits)
            )
            for j in range(1, len(str(n)) + 3)
        )
        trivial_bias = fmpq(1, n) - missing
    estimate, remarks = _estimated_rate(sample) if sample else (None, ())
    return Accrual(
        distribution=distribution.name,
        n=n,
        function=function,
        lower_rate=rate,
        upper_rate=rate,
        estimated_rate=estimate,
        expected_missing_mass=Enclosure.of(missing, digits),
        lemma_lower=lower,
        lemma_upper=upper,
        good_turing_bias=Enclosure.of(
            enclosed_moments(distribution, good_turing, _SHOWN_DIGITS).bias, _SHOWN_DIGITS
        ),
        trivial_bias=Enclosure.of(trivial_bias, _SHOWN_DIGITS),
        trivial_matches=matches,
        reason=reason + (" It says nothing about the sample's source." if sample else ""),
        notes=(*distribution.notes, *remarks),
    )


def _classified(distribution: Distribution, digits: int) -> tuple[Enclosure, bool, str]:
    if distribution.levels is not None:
        rarest = distribution.level(distribution.levels - 1)[0]
        scale = (1 / rarest).str(3, radius=False)
        reason = (
            "The support is finite, so E[M_n] <= (1 - p_min)^n, and 1/n has bias O(1/n). "
            f"That shows only once n is well above 1/p_min, which is about {scale}."
        )
        return _INFINITE, True, reason
    if isinstance(distribution, PowerLaw):
        # F(x) is of the order of the integral of i^-s from x^(-1/s) on.
        rate = 1 - 1 / distribution.exponent
        reason = (
            f"E[M_n] decays like n^(-{rate}), more slowly than Good-Turing's bias of O(1/n). "
            "No one function of n has bias O(1/n) on every distribution of rate below 1."
        )
        return Enclosure.of(rate, digits), False, reason
    reason = (
        "Rate 1 is the boundary, where the paper's Theorem 2 is silent. But F(x) <= x/q gives "
        "E[M_n] <= 1/(q(n+1)), so 1/n has bias O(1/n)."
    )
    return Enclosure.of(1), True, reason


def _estimated_rate(sample: Profile) -> tuple[float | None, tuple[str, ...]]:
    scope = (
        "The rates and the missing mass are those of the file's own frequencies, "
        "not of the source that it was drawn from."
    )
    if sample.n == 1 or not sample.phi(1):
        cause = "has one draw" if sample.n == 1 else "has no item that was seen once"
        return None, (scope, f"The source's rate cannot be estimated: the sample {cause}.")
    rate = log(sample.n / sample.phi(1)) / log(sample.n)
    meaning = (
        f"The estimated rate, -log(Phi_1/n)/log(n) with Phi_1/n = {sample.phi(1)}/{sample.n}, "
        "is for that source. It is only an estimate, and can never exceed 1; "
        "a value well below 1 suggests a heavy tail, where Good-Turing is needed."
    )
    return rate, (scope, meaning)


def _lemma_bounds(distribution: Distribution, n: int, digits: int) -> tuple[LemmaBound, LemmaBound]:
    """F is a step function, so the best x is a level, and the best y is just below one."""

    def unseen(index: int) -> arb:
        return power(distribution.gap(fmpq(1), index), n)

    def lower(index: int) -> arb:
        return unseen(index) * distribution.mass_from(index)

    def upper(index: int) -> arb:
        return unseen(index) + distribution.mass_from(index + 1)

    def bound(value: arb, index: int) -> LemmaBound:
        at = distribution.level(index)[0]
        return LemmaBound(Enclosure.of(value, digits), Enclosure.of(at, _SHOWN_DIGITS))

    x = _best_level(distribution, n, lower)
    y = _best_level(distribution, n, lambda index: -upper(index))
    if upper(y) > 1:  # y = 0 always gives 1
        return bound(lower(x), x), LemmaBound(Enclosure.of(1), Enclosure.of(0))
    return bound(lower(x), x), bound(upper(y), y)


def _best_level(distribution: Distribution, n: int, score: Callable[[int], arb]) -> int:
    """Every level of a list is tried, and a smooth family is searched on ever finer grids."""

    def centre(index: int) -> arb:
        return score(index).mid()

    if isinstance(distribution, Finite):
        return max(range(distribution.levels or 0), key=centre)
    low, high = 0, distribution.first_level(lambda p: p * n * 2**40 < 1) + _GRID
    high = min(high, (distribution.levels or high + 1) - 1)
    for _ in range(_ZOOMS):
        ratio = (arb(high + 1) / (low + 1)).root(_GRID)
        steps = ((low + 1) * ratio**j for j in range(1, _GRID))
        grid = sorted({low, high, *(int(step.mid().ceil().unique_fmpz()) - 1 for step in steps)})
        best = max(range(len(grid)), key=lambda j: centre(grid[j]))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
        if high - low <= _GRID:
            return max(range(low, high + 1), key=centre)
    return grid[best]
