"""The same words mean the same hybrid in every command."""

from fractions import Fraction

import pytest

from gtproofs import InputError, bound, fast_risk, plan, risk


@pytest.mark.parametrize("threshold", [None, 0, 250, "best"])
@pytest.mark.parametrize("n, ks", [(10**6, "250,251"), (10**6, 251), (100, "all"), (1000, "5-20")])
def test_bound_and_risk_agree_on_the_hybrid(n, ks, threshold):
    worst = bound("hybrid", n, ks, threshold=threshold)
    for dist in (worst.distribution or "uniform:m=7", "uniform:m=4000"):
        found = risk("hybrid", n, ks, dist, threshold=threshold)
        assert found.threshold == worst.threshold
        assert Fraction(found.risk.lower) <= Fraction(worst.worst_case.upper)
        quick = fast_risk("hybrid", n, ks, dist, threshold=threshold).risk
        assert quick == pytest.approx(float(found.risk), rel=1e-9, abs=0)


@pytest.mark.parametrize("threshold, last", [(None, 15), ("2", 2), ("best", 6)])
def test_the_threshold_is_the_last_k_of_good_turing(threshold, last):
    parts = risk("hybrid", 1000, "all", "uniform:m=100", threshold=threshold).parts
    assert parts[last] == risk("gt", 1000, last, "uniform:m=100").parts[0]
    assert parts[last + 1] == risk("ml", 1000, last + 1, "uniform:m=100").parts[0]


@pytest.mark.parametrize("threshold", [None, 40, "best"])
def test_a_plan_is_met_by_the_same_hybrid(threshold):
    found = plan("0.2", k="0,30", threshold=threshold)
    worst = bound("hybrid", found.n, "0,30", threshold=threshold)
    assert worst.threshold == found.threshold
    assert float(worst.radius.upper) <= 0.2001


@pytest.mark.parametrize("threshold", [-1, 2.5, "worst", "", True])
def test_a_bad_threshold_is_refused(threshold):
    with pytest.raises(InputError, match="threshold"):
        risk("hybrid", 10, 1, [1, 2], threshold=threshold)


def test_only_the_hybrid_has_a_threshold():
    with pytest.raises(InputError, match="only the hybrid"):
        plan("0.1", estimator="gt", threshold=3)
