"""Estimators of M_k, the total probability of the items seen exactly k times."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from flint import fmpz

from gtproofs.arguments import exact_number
from gtproofs.counts.profiles import Profile
from gtproofs.errors import InputError
from gtproofs.occupancy.estimators.profile_likelihood import fit_distribution
from gtproofs.occupancy.estimators.simple_good_turing import (
    SWITCH_DEVIATIONS,
    fit_line,
    item_probabilities,
)

_PARAMETERS = {
    "gt": (),
    "ml": (),
    "hybrid": (),
    "laplace": (),
    "add": ("c",),
    "linear": ("a", "b"),
    "smooth-gt": (),
    "sgt": ("z",),
    "pml": ("continuous",),
}
_SPELLINGS = "gt, ml, hybrid, laplace, add:c=1/2, linear:a=0,b=1/100, smooth-gt, sgt or pml"


class Estimates(NamedTuple):
    """One value for each k asked, and what a reader should know about them."""

    values: list[float]
    notes: tuple[str, ...] = ()


def hybrid_choice(n: int, k: int) -> str:
    """Good-Turing up to k = n^(2/5), and maximum likelihood above."""
    return "gt" if k**5 <= n**2 else "ml"


@dataclass(frozen=True)
class Estimator:
    """Made by `parse_estimator`. `name` is the part of `text` before any colon.

    `threshold` is the last k at which the hybrid uses Good-Turing, if that is not n^(2/5).
    """

    text: str
    name: str
    a: Fraction = Fraction(0)
    b: Fraction = Fraction(0)
    c: Fraction = Fraction(1)
    z: float = SWITCH_DEVIATIONS
    continuous_is_unseen: bool = True
    threshold: int | None = None

    def __str__(self) -> str:
        return self.text

    def choice(self, n: int, k: int) -> str:
        """The name of the estimator that is used at this k: for the hybrid, "gt" or "ml"."""
        if self.name != "hybrid":
            return self.name
        if self.threshold is None:
            return hybrid_choice(n, k)
        return "gt" if k <= self.threshold else "ml"

    def threshold_at(self, n: int) -> int | None:
        """The last k at which the hybrid uses Good-Turing; None for any other estimator."""
        if self.name == "hybrid" and self.threshold is None:
            return int(fmpz(n * n).root(5))
        return self.threshold

    def coefficients(
        self, n: int, k: int, m: int | None = None
    ) -> tuple[Fraction, Fraction] | None:
        """The (a, b) of a*Phi_k + b*Phi_(k+1), or None if the estimator is not of that form.

        >>> parse_estimator("hybrid").coefficients(100, 7)
        (Fraction(7, 100), Fraction(0, 1))
        """
        match self.choice(n, k):
            case "gt":
                return Fraction(0), Fraction(k + 1, n)
            case "ml":
                return Fraction(k, n), Fraction(0)
            case "laplace" | "add":
                return (k + self.c) / (n + self.c * self._required(m)), Fraction(0)
            case "linear":
                return self.a, self.b
        return None

    def estimates(self, profile: Profile, ks: Iterable[int], m: int | None = None) -> Estimates:
        """The estimates of M_k from a nonempty sample; m is the alphabet's size, if known.

        A smoothed estimator that does not apply gives Good-Turing's values, and a note.

        >>> parse_estimator("gt").estimates(Profile.from_counts([2, 1, 1, 1]), [0, 1]).values
        [0.6, 0.4]
        """
        if m is not None and m < profile.distinct:
            raise InputError(f"m = {m} is less than the {profile.distinct} different items seen")
        if self.name == "pml":
            fit = fit_distribution(profile, m)
            unseen = fit.unseen_mass + fit.continuous_mass * self.continuous_is_unseen
            return Estimates(_masses(profile, ks, unseen, fit.probabilities.get))
        if self.name in ("sgt", "smooth-gt"):
            return self._smoothed(profile, ks)
        return Estimates([self._linear(profile, k, m) for k in ks])

    def _linear(self, profile: Profile, k: int, m: int | None) -> float:
        a, b = self.coefficients(profile.n, k, m) or (0, 0)
        here = profile.phi(k) if k else a and self._required(m) - profile.distinct
        return float(a * here + b * profile.phi(k + 1))

    def _smoothed(self, profile: Profile, ks: Iterable[int]) -> Estimates:
        line, n = fit_line(profile), profile.n
        if line and self.name == "smooth-gt":
            return Estimates([(k + 1) * line.smoothed_phi(k + 1) / n for k in ks])
        if line and line.slope < -1:
            each = item_probabilities(profile, line, self.z)
            values = _masses(profile, ks, profile.phi(1) / n, each.get)
            return Estimates(values, (f"The log-log slope is {line.slope:.4f}.",))
        title = "Simple Good-Turing" if self.name == "sgt" else "Smooth Good-Turing"
        cause = (
            f"the log-log slope is {line.slope:.4f}, which is not below -1"
            if line
            else "every item has the same count, so there is no slope to fit"
        )
        note = f"{title} does not apply: {cause}. The estimates are plain Good-Turing."
        return Estimates([(k + 1) * profile.phi(k + 1) / n for k in ks], (note,))

    def _required(self, m: int | None) -> int:
        if m is None:
            raise InputError(f"{self} needs m, the number of possible items, seen or not (-m)")
        return m


def _masses(
    profile: Profile, ks: Iterable[int], unseen: float, each: Callable[[int, float], float]
) -> list[float]:
    return [profile.phi(k) * each(k, 0.0) if k else unseen for k in ks]


def parse_estimator(text: str) -> Estimator:
    """Read `gt`, `add:c=1/2`, `linear:a=0,b=1/101`, `sgt:z=1.65`, `pml:continuous=dropped`, ..."""
    spelling = "".join(str(text).lower().split())
    name, _, rest = spelling.partition(":")
    if name not in _PARAMETERS:
        raise InputError(f"unknown estimator {text!r}; use {_SPELLINGS}")
    pairs = [pair.partition("=") for pair in rest.split(",") if pair]
    given = {key: value for key, _, value in pairs}
    if len(given) < len(pairs) or not given.keys() <= {*_PARAMETERS[name]}:
        allowed = " and ".join(_PARAMETERS[name]) or "no parameter"
        raise InputError(f"the estimator {name} takes {allowed}, not {rest!r}")
    if name in ("add", "linear") and not given:
        raise InputError(f"the estimator {name} needs its parameters; use {_SPELLINGS}")
    continuous = given.pop("continuous", "unseen")
    if continuous not in ("unseen", "dropped"):
        raise InputError(f"continuous must be unseen or dropped, not {continuous!r}")
    numbers = {key: exact_number(value, key) for key, value in given.items()}
    for key, number in numbers.items():
        if abs(number) > 10**100 or (key in ("c", "z") and number < 0):
            least = "0" if key in ("c", "z") else "-1e100"
            raise InputError(f"{key} must lie between {least} and 1e100, not {given[key]}")
    z = float(numbers.pop("z", SWITCH_DEVIATIONS))
    unseen = continuous == "unseen"
    return Estimator(spelling, name, **numbers, z=z, continuous_is_unseen=unseen, threshold=None)
