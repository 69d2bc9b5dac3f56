import numpy as np
import pytest

from gtproofs import distribution, risk
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.risk import simulation
from gtproofs.occupancy.risk.simulation import Mean, simulate


@pytest.mark.parametrize("dist", ["weights:5,3,3,1,1,1,0", "step:m=40", "zipf:m=300,s=1.2"])
def test_simulated_errors_have_the_exact_mean_and_mean_square(dist, monkeypatch):
    monkeypatch.setattr(simulation, "_DRAWS_AT_ONCE", 20_000)
    names, ks = ["gt", "ml", "laplace"], [0, 1, 3]
    trials = simulate(distribution(dist), list(map(parse_estimator, names)), 12, ks, 5000, seed=1)
    assert trials.errors.shape == (3, 5000, 3)
    for name, errors in zip(names, trials.errors, strict=True):
        for part, error in zip(risk(name, 12, ks, dist).parts, errors.T, strict=True):
            for mean, exact in ((Mean.of(error), part.bias), (Mean.of(error**2), part.risk)):
                assert abs(mean.value - float(exact)) < 4.5 * mean.error


def test_fitted_estimators_see_the_same_samples():
    # Simple Good-Turing never smooths the missing mass.
    estimators = [parse_estimator("gt"), parse_estimator("sgt")]
    errors = simulate(distribution("zipf:m=300,s=1.2"), estimators, 50, [0], 100, seed=0).errors
    np.testing.assert_allclose(errors[0], errors[1], atol=1e-15)
