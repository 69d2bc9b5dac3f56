import json
from fractions import Fraction
from math import isqrt

import numpy as np
import pytest
from hypothesis import given, settings, target
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import comb

from gtproofs import InputError, bound, risk
from gtproofs.occupancy.bounds.bounded_alphabet import largest_expected_count
from gtproofs.occupancy.bounds.published import joint_bound, marginal_bound, published_value
from gtproofs.occupancy.bounds.risk_terms import Part, precision, split
from gtproofs.occupancy.bounds.threshold import best_threshold
from gtproofs.occupancy.bounds.worst_case import worst_case_upper
from gtproofs.occupancy.distributions import Finite
from gtproofs.occupancy.strategies import distributions, sizes
from gtproofs.typeset.enclosures import Enclosure

estimators = st.sampled_from(["gt", "ml"])
seeds = st.randoms(use_true_random=False)


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "reference" / "values.json").read_text())


def matches(enclosure, printed, digits=26):
    value, slack = Fraction(printed), Fraction(printed) / 10**digits
    return all(abs(Fraction(end) - value) <= slack for end in (enclosure.lower, enclosure.upper))


def ratio(result):
    return Fraction(result.worst_case.upper) / Fraction(result.worst_case.lower)


def guarantees(result):
    published = [v.upper for claim, v in result.published.items() if claim not in result.asymptotic]
    return list(map(Fraction, published))


def true_risk(result, distribution):
    """An enclosure of the risk that `result` bounds, on this distribution."""
    found = risk(result.estimator, result.n, result.ks, distribution, 20).risk
    return Fraction(found.lower), Fraction(found.upper)


def check_bracket(result):
    lower, upper = Fraction(result.worst_case.lower), Fraction(result.worst_case.upper)
    assert 0 <= lower <= upper <= min(guarantees(result))
    least, most = true_risk(result, Finite(result.attained_by))
    assert lower <= most and least <= upper
    assert sum(p * count for p, count in result.attained_by) == 1
    assert result.m is None or sum(count for _, count in result.attained_by) <= result.m


def test_good_turing_reference_values(reference):
    names = {"thm4": "thm4", "eq24": "eq24", "eq29": "eq29", "eq33": "eq33", "eq35": "thm6"}
    for row in reference["gt_bounds"]:
        found = bound("gt", row["n"], row["k"], digits=30).published
        for column, claim in names.items():
            assert row[column] is None or matches(found[f"painsky.{claim}"], row[column]), row
    for row in reference["g"]:
        found = Enclosure.of(published_value("painsky.thm5", 100, row["k"], digits=30), 30)
        assert matches(found, Fraction(row["g"]) / 100)


def test_ml_reference_values(reference):
    for row in reference["ml_bounds"]:
        found = bound("ml", row["n"], row["k"], digits=30)
        assert matches(found.published["painsky.thm8"], row["bound"])
        assert ("painsky.thm8" in found.notes) == (row["status"] != "as printed")


def test_bounded_alphabet_reference_values(reference):
    for row in reference["section42"]:
        found = bound("gt", row["n"], row["k"], row["m"], digits=30)
        assert matches(found.published["painsky.sec42.bound"], row["bound"])
        assert "painsky.sec42.bound" in found.asymptotic


def test_simultaneous_reference_values(reference):
    for row in reference["simultaneous"]:
        found = bound("hybrid", row["n"], "all", digits=15, threshold="best")
        assert found.threshold == row["k_star"]
        assert matches(found.published["painsky.eq54"], row["eq54"], digits=12)
        assert matches(found.published["painsky.eq55"], row["eq55"], digits=12)
        assert ratio(found) < 1.01


@settings(max_examples=80)
@given(estimators, sizes(), distributions(), st.booleans())
def test_no_risk_exceeds_a_guarantee(estimator, size, p, knowing_m):
    result = bound(estimator, *size, m=len(p) if knowing_m else None)
    least, _ = true_risk(result, Finite.from_weights(p))
    upper = Fraction(result.worst_case.upper)
    target(float(least / upper) if upper else 0.0)
    assert least <= min(upper, worst_case_upper(estimator, *size))
    check_bracket(result)


@settings(max_examples=25)
@given(st.sampled_from(["gt", "ml", "hybrid"]), st.integers(1, 30), distributions(), st.data())
def test_no_additive_risk_exceeds_a_guarantee(estimator, n, p, data):
    ks = data.draw(st.sets(st.integers(0, n), min_size=2, max_size=6))
    result = bound(estimator, n, ks, m=data.draw(st.sampled_from([None, len(p)])))
    least, _ = true_risk(result, Finite.from_weights(p))
    upper = Fraction(result.worst_case.upper)
    target(float(least / upper) if upper else 0.0)
    assert least <= upper
    check_bracket(result)


@settings(max_examples=25)
@given(estimators, st.integers(30, 3000), st.integers(0, 9), st.data())
def test_no_risk_near_the_worst_distribution_exceeds_the_bracket(estimator, n, k, data):
    m = data.draw(st.none() | st.integers(2, n))
    result = bound(estimator, n, k, m)
    (p, count), *rest = result.attained_by
    moved = data.draw(st.integers(0, count))
    tilt = Fraction(data.draw(st.integers(-100, 100)), 200)
    least, _ = true_risk(result, Finite([(p, count - moved), (p * (1 + tilt), moved), *rest]))
    target(float(least) / float(result.worst_case.upper))
    assert least <= Fraction(result.worst_case.upper)


@given(seeds)
def test_the_bracket_is_tight(random):
    n = int(10 ** random.uniform(2, random.choice([2.3, 4, 12])))
    k = int(n ** (0.4 * random.choice([1, random.random()]))) - random.randrange(2)
    assert ratio(bound("gt", n, k)) <= (1.001 if n >= 1000 and k <= 7 else 1.01)
    assert ratio(bound("ml", n, random.choice([isqrt(n), random.randint(2, isqrt(n))]))) <= 1.02


@pytest.mark.parametrize("estimator", ["gt", "ml"])
@pytest.mark.parametrize("n", [1, 2, 3, 4, 10**12, 10**12 + 1, 10**18])
def test_every_edge_has_a_bracket(estimator, n):
    for k in {0, 1, n // 2 - 1, n // 2, n // 2 + 1, n - 1, n} - {-1}:
        result = bound(estimator, n, k)
        assert 1 <= ratio(result) <= (1.1 if n >= 100 else 2)
        assert Fraction(result.worst_case.upper) <= min(guarantees(result))


@pytest.mark.parametrize("estimator", ["gt", "ml", "hybrid"])
@pytest.mark.parametrize("ks", [[0, 1, 2], [8, 500_000]])
def test_several_k_make_use_of_m(estimator, ks):
    assert ratio(bound(estimator, 10**6, ks, m=5)) < 5


def test_the_missing_mass_constant():
    assert 10**9 * float(bound("gt", 10**9, 0).worst_case.upper) == pytest.approx(0.6080368, 1e-5)


def test_one_symbol_has_an_exact_worst_case():
    found = [float(bound("gt", 9, k, m=1).worst_case) for k in (0, 7, 8, 9)]
    assert found == pytest.approx([0, 0, 1, 1], abs=1e-10)


def test_the_radius_is_markovs():
    result = bound("gt", 1000, "0-3", confidence="90%")
    assert float(result.radius.upper) ** 2 / 10 == pytest.approx(float(result.worst_case.upper))


def test_the_hybrid_switches_at_the_power_two_fifths():
    assert "painsky.thm6" in bound("hybrid", 32, 4).published
    assert "painsky.thm8" in bound("hybrid", 31, 4).published
    assert "painsky.thm6" in bound("hybrid", 31, 4, threshold=4).published


@given(estimators, sizes(200) | sizes(10**9))
def test_the_marginal_bound_is_theorem_6_or_8(estimator, size):
    claim = "painsky.thm6" if estimator == "gt" else "painsky.thm8"
    fast = marginal_bound([Part(estimator, *size)], digits=25)
    assert matches(
        Enclosure.of(fast, 25), Enclosure.of(published_value(claim, *size, digits=30), 30).upper, 22
    )


@settings(max_examples=12)
@given(st.integers(4, 400), st.sets(st.integers(0, 12), min_size=2, max_size=7))
def test_the_threshold_makes_54_least(n, ks):
    ks = sorted(k for k in ks if k <= n) or [0]
    rivals = {0, *(k for k in ks if 2 * k + 2 <= n)}
    values = {last: float(joint_bound(split(n, ks, last), digits=5)) for last in rivals}
    assert values[best_threshold(n, ks)] <= min(values.values()) * 1.001


@settings(max_examples=15)
@given(st.integers(3, 40), st.integers(1, 8), st.integers(2, 7))
def test_a_search_of_the_simplex_finds_no_larger_expected_count(n, k, m):
    k = min(k, n)

    def loss(roots):
        p = roots**2 / (roots**2).sum()
        return -comb(n, k) * (p**k * np.exp(-(n - k) * p)).sum()

    starts = np.random.default_rng(0).random((12, m)) ** 2
    searched = -min(minimize(loss, start).fun for start in starts)
    with precision(n, 40):
        found = float(largest_expected_count(n, k, m, 40))
    assert 0.8 * found <= searched <= found * (1 + 1e-9)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (("gt", 0, 0), "n must be at least 1"),
        (("gt", 10, 11), "k must be at most"),
        (("gt", 10**19, 1), "n must be at most"),
        (("gt", 10, 1, 0), "m must be at least 1"),
        (("gt", 10, 1, None, 5000), "digits"),
        (("gt", 10, 1, None, 12, 95), "confidence"),
        (("gt", 10, "1,2", None, 12, 0.95, 1), "only the hybrid"),
        (("laplace", 10, 1), "gt, ml and hybrid"),
        (("gt", 10**6 - 1, "all"), "at most 250,000"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        bound(*arguments)
