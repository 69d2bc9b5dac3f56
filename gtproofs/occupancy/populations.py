"""`risk` and `accrual` on a distribution as users give it: by name, as weights, or in a file."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from flint import arb, ctx

from gtproofs.arguments import occupancy_indices, whole_number
from gtproofs.counts.profiles import Profile
from gtproofs.errors import InputError
from gtproofs.occupancy.accruals import Accrual, accrual_of
from gtproofs.occupancy.bounds.threshold import with_threshold
from gtproofs.occupancy.distributions import (
    MAX_LISTED_SYMBOLS,
    SPELLINGS,
    Distribution,
    Finite,
    names_a_family,
    parse_distribution,
)
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.risk.exact import Risk, enclosed_moments, linear_estimate, risk_on
from gtproofs.occupancy.risk.floating import FastRisk, float_moments

MAX_DRAWS = 10**18
MAX_DIGITS = 10**5
DEFAULT_DRAWS = 1000
_FEW_FOR_BALLS = 4  # on so few different probabilities, ball arithmetic is as quick as numpy
_CANCELLED_BITS = 4096

Source = str | os.PathLike[str] | Distribution | Iterable[Any]


class Population(Finite):
    """The items of a sample, each with its relative frequency."""

    def __init__(self, profile: Profile, name: str, notes: tuple[str, ...] = ()) -> None:
        super().__init__(zip(profile.counts, profile.frequencies, strict=True), name)
        self.profile = profile
        self.notes = notes


def read_populations(
    path: str | os.PathLike[str], sample: str | None = None, layout: str | None = None
) -> list[Population]:
    """One for each nonempty sample of a counts file, or for the one called `sample`."""
    from gtproofs.counts.reading import read_file

    reading = read_file(path, layout)
    chosen = [s for s in reading.samples if sample in (None, s.name) and s.profile.n]
    if not chosen:
        wanted = "no counts" if sample is None else f"no counts for a sample called {sample!r}"
        raise InputError(f"{os.fspath(path)} has {wanted}")
    file, several = Path(path).name, len(reading.samples) > 1
    return [
        Population(s.profile, f"{file}: {s.name}" if several else file, reading.notes)
        for s in chosen
    ]


def distribution(
    dist: Source, sample: str | None = None, layout: str | None = None
) -> Distribution:
    """Read a name such as `zipf:m=100,s=1`, the path of a counts file, or a collection of weights.

    The result can be passed wherever `dist` is taken, so that a sweep reads it only once.
    """
    if isinstance(dist, os.PathLike) or (isinstance(dist, str) and not names_a_family(dist)):
        if dist != "-" and not os.path.lexists(dist):
            raise InputError(
                f"{os.fspath(dist)!r} is neither a file nor a distribution such as {SPELLINGS}"
            )
        first, *others = read_populations(dist, sample, layout)
        if others:
            raise InputError(
                f"{os.fspath(dist)} has {1 + len(others)} samples; choose one with --sample, "
                f"such as {first.name.removeprefix(Path(dist).name + ': ')!r}"
            )
        return first
    if sample is not None or layout is not None:
        raise InputError("--sample and --layout apply only to a counts file")
    if isinstance(dist, Distribution):
        return dist
    if isinstance(dist, str):
        return parse_distribution(dist)
    weights = _weights(dist)
    return Finite.from_weights(weights.tolist() if hasattr(weights, "tolist") else weights)


def _weights(collection: Iterable[Any]) -> Iterable[Any]:
    flat = getattr(collection, "ndim", 1) == 1 and not isinstance(collection, bytes)
    if not isinstance(collection, Iterable) or not flat or np.ma.is_masked(collection):
        kind = type(collection).__name__
        raise InputError(f"dist must be a name, a path or one row of weights, not this {kind}")
    return collection.values() if isinstance(collection, Mapping) else collection


def _draws(n: object) -> int:
    return whole_number(n, "n", least=1, most=MAX_DRAWS)


def _digits(digits: object) -> int:
    return whole_number(digits, "digits", least=1, most=MAX_DIGITS)


def risk(
    estimator: str,
    n: int,
    k: int | str | Iterable[int],
    dist: Source,
    digits: int = 12,
    *,
    sample: str | None = None,
    layout: str | None = None,
    threshold: int | str | None = None,
) -> Risk:
    """Enclose the mean squared error of an estimate of M_k from n draws, its bias and variance.

    `estimator` is gt, ml, hybrid, laplace, add:c=1/2, or linear:a=..,b=.. for a*Phi_k +
    b*Phi_(k+1). Several k, such as "0-5" or "all", give the sum of their risks. The hybrid uses
    Good-Turing up to `threshold`: a number, "best" for the paper's k*, or by default n^(2/5).

    >>> risk("gt", n=5, k=0, dist="weights:3,2,1").exact
    Fraction(467, 6480)
    >>> print(risk("gt", n=10**12, k=0, dist="powerlaw:s=2", digits=6).risk)
    [1.03648e-18, 1.03649e-18]
    """
    n = _draws(n)
    ks, digits = occupancy_indices(k, n), _digits(digits)
    method = with_threshold(parse_estimator(estimator), threshold, n, ks)
    return risk_on(distribution(dist, sample, layout), method, n, ks, digits)


def fast_risk(
    estimator: str,
    n: int,
    k: int | str | Iterable[int],
    dist: Source,
    *,
    threshold: int | str | None = None,
) -> FastRisk:
    """`risk` in floating point, for sweeps. An array of weights is used as it is, unsorted.

    >>> round(fast_risk("gt", n=5, k=0, dist=[3, 2, 1]).risk * 6480, 9)
    467.0
    """
    n = _draws(n)
    ks = occupancy_indices(k, n)
    method = with_threshold(parse_estimator(estimator), threshold, n, ks)
    if isinstance(dist, str | os.PathLike | Distribution):
        known = distribution(dist)
        law, size = (lambda: known), known.size
        listed = size is not None and size <= MAX_LISTED_SYMBOLS
        levels = known.float_levels() if listed and (known.levels or 0) > _FEW_FOR_BALLS else None
    else:
        given = _weights(dist)
        weights = given if hasattr(given, "__array__") else list(given)
        p = _float_probabilities(weights)
        law, size = cache(lambda: distribution(weights)), len(p)
        levels = (p, np.ones_like(p)) if size > _FEW_FOR_BALLS else None

    def part(index: int) -> FastRisk:
        estimate = linear_estimate(method, n, index, size)
        if levels and (found := float_moments(*levels, estimate)):
            return found
        balls = enclosed_moments(law(), estimate, 15)
        with ctx.workprec(_CANCELLED_BITS):
            return FastRisk(*map(_rounded, (*balls, balls.variance)))

    return FastRisk(*map(sum, zip(*map(part, ks), strict=True)))


def _rounded(ball: arb) -> float:
    return 0.0 if ball.contains(0) else float(ball)


def _float_probabilities(weights: Iterable[Any]) -> Any:
    try:
        array = np.asarray(weights, float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("every weight must be a number within floating-point range") from None
    if array.ndim != 1 or not array.size or not (array.min() >= 0 < array.max() < np.inf):
        raise InputError("the weights must be one row of finite numbers >= 0, not all of them 0")
    scaled = array / array.max()
    return scaled / scaled.sum()


def accrual(
    dist: Source,
    n: int | None = None,
    digits: int = 12,
    *,
    sample: str | None = None,
    layout: str | None = None,
) -> Accrual:
    """The accrual function and rates, and E[M_n] between the best bounds of the paper's Lemma.

    `n` is by default a counts file's total, and otherwise 1000.

    >>> found = accrual("powerlaw:s=2", n=10**6, digits=6)
    >>> print(found.lower_rate, found.expected_missing_mass, found.trivial_matches)
    0.5 [0.000690988, 0.000690989] False
    """
    law = distribution(dist, sample, layout)
    profile = law.profile if isinstance(law, Population) else None
    if n is None:
        n = profile.n if profile else DEFAULT_DRAWS
    return accrual_of(law, _draws(n), _digits(digits), profile)
