"""The table behind each plot: exact risk where there is one, and simulation everywhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from gtproofs.occupancy.distributions import Distribution
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.experiment.paper import ESTIMATORS
from gtproofs.occupancy.risk.exact import enclosed_moments, linear_estimate
from gtproofs.occupancy.risk.floating import fourth_moments
from gtproofs.occupancy.risk.moments import LinearEstimate
from gtproofs.occupancy.risk.simulation import Mean, simulate

# Not one of the six: the reading of PML that the paper's plots of k = 0 seem to follow.
PML_DROPPED = "pml:continuous=dropped"
METRICS = ("mse", "mae")
MAX_DEVIATIONS = 5
_ROUNDING = 1e-28  # the square of an error that is only floating-point noise


class Study(NamedTuple):
    """One row of a figure. `setting` is the paper's experiment that it is compared with."""

    title: str
    group: str  # "synthetic" or "populations"
    distribution: Distribution
    sizes: tuple[int, ...]
    ks: tuple[int, ...]
    setting: str | None
    stand_in: bool = False


@dataclass(frozen=True)
class Row:
    """One estimator at one n and k. `given_occupied` uses only the trials with Phi_k > 0.

    `deviations` is the simulated MSE minus the exact one, in standard errors.
    """

    population: str
    k: int
    n: int
    estimator: str
    exact_mse: float | None
    deviations: float | None
    simulated: dict[str, Mean]
    trials: int
    occupied_trials: int
    given_occupied: dict[str, Mean]

    def is_exact(self, metric: str) -> bool:
        return metric == "mse" and self.exact_mse is not None

    def best(self, metric: str) -> Mean:
        """The exact value if there is one, and otherwise the simulated one."""
        return Mean(self.exact_mse or 0.0, 0.0) if self.is_exact(metric) else self.simulated[metric]

    def to_json(self) -> dict[str, Any]:
        figures = {
            "mse": self.best("mse").value,
            "exact_mse": self.exact_mse,
            "simulated_mse": self.simulated["mse"].value,
            "mse_standard_error": self.simulated["mse"].error,
            "mae": self.simulated["mae"].value,
            "mae_standard_error": self.simulated["mae"].error,
        }
        for metric in METRICS:
            mean = self.given_occupied.get(metric)
            figures[f"{metric}_given_occupied"] = mean and mean.value
        return {
            "population": self.population,
            "k": self.k,
            "n": self.n,
            "estimator": self.estimator,
            **{name: value and float(f"{value:.6g}") for name, value in figures.items()},
            "occupied_trials": self.occupied_trials,
            "deviations": None if self.deviations is None else round(self.deviations, 2) + 0.0,
        }


def rows_at(study: Study, n: int, trials: int, seed: int) -> Iterator[Row]:
    """Every estimator and k, on the same samples of size n."""
    law, ks = study.distribution, [k for k in study.ks if k <= n]
    if not ks:
        return
    estimators = list(map(parse_estimator, (*ESTIMATORS, *[PML_DROPPED] * (0 in ks))))
    errors, occupied = simulate(law, estimators, n, ks, trials, seed)

    @cache  # the hybrid repeats GT or ML
    def exact_risk(estimate: LinearEstimate) -> float:
        return max(float(enclosed_moments(law, estimate, 9).risk), 0.0)

    for j, k in enumerate(ks):
        for estimator, error in zip(estimators, errors[:, :, j], strict=True):
            if k and str(estimator) == PML_DROPPED:
                continue
            losses = {"mse": error * error, "mae": np.abs(error)}
            simulated = {metric: Mean.of(loss) for metric, loss in losses.items()}
            exact = deviations = None
            if estimator.coefficients(n, k, law.size):
                estimate = linear_estimate(estimator, n, k, law.size)
                exact = exact_risk(estimate)
                # When errors are rare the trials may hold none, and so show no spread. The
                # variance of the squared error is then the sum of the symbols' fourth moments.
                rare = sqrt(fourth_moments(*law.float_levels(), estimate) / trials)
                value, spread = simulated["mse"]
                deviations = (value - exact) / max(spread, rare, 1e-8 * exact, _ROUNDING)
            chosen = occupied[:, j]
            given = {name: Mean.of(loss[chosen]) for name, loss in losses.items() if chosen.any()}
            yield Row(
                study.title,
                k,
                n,
                str(estimator),
                exact,
                deviations,
                simulated,
                trials,
                int(chosen.sum()),
                given,
            )
