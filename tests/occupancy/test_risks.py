import json
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import mpmath
import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs import InputError, fast_risk, risk
from gtproofs.occupancy.distributions import Finite, parse_distribution
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.risk import quadrature
from gtproofs.occupancy.risk.exact import (
    enclosed_moments,
    exact_moments,
    linear_estimate,
    moments_within,
)
from gtproofs.occupancy.risk.floating import float_moments
from gtproofs.occupancy.strategies import distributions, sizes

estimators = st.sampled_from(["gt", "ml", "hybrid", "laplace", "add:c=1/2", "linear:a=-3/7,b=5/2"])


def holds(enclosure, value):
    return Fraction(enclosure.lower) <= value <= Fraction(enclosure.upper)


def width(enclosure):
    lower, upper = mpmath.mpf(enclosure.lower), mpmath.mpf(enclosure.upper)
    return abs(upper / lower - 1)


def enumerated(p, n, k, a, b):
    """Risk and bias from the definition, over every multiset of n draws."""
    square = mean = 0
    for draws in combinations_with_replacement(range(len(p)), n):
        counts = [draws.count(symbol) for symbol in range(len(p))]
        chance = factorial(n) * prod(q**c / factorial(c) for q, c in zip(p, counts, strict=True))
        mass = sum(q for q, count in zip(p, counts, strict=True) if count == k)
        error = a * counts.count(k) + b * counts.count(k + 1) - mass
        square, mean = square + chance * error**2, mean + chance * error
    return square, mean


@settings(max_examples=150)
@given(estimators, distributions(max_symbols=4), sizes(max_n=8))
def test_closed_form_is_the_mean_over_all_samples(estimator, p, size):
    square, mean = enumerated(p, *size, *parse_estimator(estimator).coefficients(*size, len(p)))
    found = risk(estimator, *size, p)
    assert found.exact == square
    assert holds(found.risk, square) and holds(found.bias, mean)
    assert holds(found.variance, square - mean**2)


@settings(max_examples=150)
@given(estimators, distributions(max_symbols=24), sizes(max_n=60))
def test_fractions_balls_and_floats_agree(estimator, p, size):
    law = Finite.from_weights(p)
    estimate = linear_estimate(parse_estimator(estimator), *size, law.size)
    exact, balls = exact_moments(law, estimate), enclosed_moments(law, estimate, 20)
    with ctx.workprec(10_000):
        assert balls.risk.overlaps(arb(exact.risk)) and balls.bias.overlaps(arb(exact.bias))
    assert exact.risk == 0 or balls.risk.rel_accuracy_bits() > 66
    floats = float_moments(*law.float_levels(), estimate)
    if floats is None:
        assert float(exact.risk) < 1e-6 or max(p) > 0.999
        return
    assert floats.risk == pytest.approx(float(exact.risk), rel=1e-8, abs=1e-14)
    assert floats.bias == pytest.approx(float(exact.bias), rel=1e-8, abs=1e-14)


@pytest.mark.parametrize("estimator", ["gt", "ml", "laplace", "linear:a=-3/7,b=5/2"])
@pytest.mark.parametrize(("n", "k"), [(3, 1), (60, 0), (60, 1), (400, 0), (400, 7), (400, 40)])
@pytest.mark.parametrize("heavy", [[], [5000, 0]])
def test_error_bounds_hold_when_they_are_the_whole_width(estimator, n, k, heavy, monkeypatch):
    monkeypatch.setattr(quadrature, "pairs_separate", lambda *_: False)  # so quadrature is used
    law = Finite.from_weights([*heavy, *range(1, 36), 200])
    estimate = linear_estimate(parse_estimator(estimator), n, k, law.size)
    exact = exact_moments(law, estimate)
    with ctx.workprec(200):
        for bits in (0, 4):
            rough = moments_within(law, estimate, bits)
            assert rough.risk.is_finite() and rough.risk.overlaps(arb(exact.risk))
            assert rough.bias.overlaps(arb(exact.bias))


def test_the_cases_above_do_use_the_quadrature_and_the_window(monkeypatch):
    monkeypatch.setattr(quadrature, "pairs_separate", lambda *_: False)
    law = Finite.from_weights([5000, *range(1, 36), 200])
    with ctx.workprec(200):
        found = quadrature.reduced(law, linear_estimate(parse_estimator("gt"), 400, 0, 37), 0)
    assert found.nodes and found.levels.start > 0 and found.error > 0


@pytest.mark.parametrize(
    ("n", "k"), [(100, 0), (10**4, 1), (10**4, 100), (10**4, 1000), (10**7, 1000), (10**10, 10**6)]
)
@pytest.mark.parametrize("dist", ["zipf:m=10000,s=1.01", "zipf:m=10000,s=1e-4"])
def test_quadrature_and_krawtchouk_series_agree_on_large_alphabets(dist, n, k):
    for estimator in ("gt", "laplace"):
        enclosure = risk(estimator, n, k, dist).risk
        assert width(enclosure) < 3e-11
        expected = pytest.approx(float(enclosure), rel=1e-9, abs=1e-300)
        assert fast_risk(estimator, n, k, dist).risk == expected


def test_many_listed_weights():
    weights = np.random.default_rng(0).random(3000)
    expected = pytest.approx(fast_risk("gt", 6000, 2, weights).risk, rel=1e-10, abs=0)
    assert float(risk("gt", 6000, 2, weights).risk) == expected


def test_infinite_support_to_many_digits():
    # After one draw of symbol u, Good-Turing errs by p_u; the sum of p^3 is zeta(6)/zeta(2)^3.
    found = risk("gt", 1, 0, "powerlaw:s=2", digits=200)
    assert holds(found.risk, Fraction(8, 35)) and holds(found.bias, Fraction(2, 5))
    assert Fraction(found.risk.upper) - Fraction(found.risk.lower) < Fraction(1, 10**199)


@pytest.mark.parametrize(("n", "k"), [(50, 0), (10**6, 1), (10**12, 0), (10**12, 30)])
def test_geometric_tail_against_a_long_head(n, k):
    head = [Fraction(2, 3) ** i for i in range(330)]
    endless, cut = risk("gt", n, k, "geometric:q=1/3", 30), risk("gt", n, k, head, 30)
    assert (endless.risk, endless.bias) == (cut.risk, cut.bias)


@pytest.mark.parametrize("k", [0, 1, 10**6, 10**12 // 2 - 1, 10**12 // 2, 10**12 - 1, 10**12])
@pytest.mark.parametrize("dist", ["uniform:m=1e12", "weights:3,2,2", "powerlaw:s=3"])
def test_a_trillion_draws_neither_overflow_nor_underflow(dist, k):
    enclosure = risk("hybrid", 10**12, k, dist).risk
    assert mpmath.mpf(enclosure.lower) > 0 and width(enclosure) < 3e-11


def test_symbols_all_far_above_k_over_n():
    assert width(risk("ml", 10**12, 1000, "zipf:m=1000,s=1e-30").risk) < 3e-11


def test_an_exactly_right_estimate_of_one_symbol_leaves_the_others():
    assert str(risk("ml", 10**12, 10**9, "uniform:m=1000").risk) == "0"
    assert width(risk("ml", 10**12, 10**11, "geometric:q=1/10").risk) < 3e-11


def test_sharp_constant_of_the_missing_mass():
    found = risk("gt", 10**12, 0, "uniform:m=1.1729e12").risk
    assert round(Decimal(found.lower) * 10**12, 7) == Decimal("0.6080368")


def test_several_k_add_up():
    each = [risk("hybrid", 9, k, "weights:3,2,1").exact for k in range(10)]
    assert risk("hybrid", 9, "all", "weights:3,2,1").exact == sum(each)
    assert fast_risk("hybrid", 9, [1, 4], [3, 2, 1]).risk == pytest.approx(each[1] + each[4])
    total = risk("gt", 500, "0-2", "powerlaw:s=2")
    assert float(total.risk) == pytest.approx(sum(float(part.risk) for part in total.parts))
    assert total.bias is None


def test_weights_come_in_any_collection():
    expected = Fraction(467, 6480)
    for weights in (Counter("aaabbc"), np.array([0.3, 0.2, 0.1]), iter([3, 2, 1])):
        assert risk("gt", 5, 0, weights).exact == expected
    assert fast_risk("gt", 5, 0, Counter("aaabbc")).risk == pytest.approx(expected)


@pytest.mark.parametrize("function", [risk, fast_risk])
@pytest.mark.parametrize(
    "weights", [[], [0, 0], [1, -1], [1, np.nan], [np.inf], ["a"], [[1, 2], [3, 4]], 7, None]
)
def test_bad_weights_are_refused(function, weights):
    with pytest.raises(InputError):
        function("gt", 5, 0, weights)


def test_zero_probabilities_count_as_unseen_symbols():
    law = parse_distribution("weights:1,0,0")
    estimate = linear_estimate(parse_estimator("laplace"), 2, 0, law.size)
    assert exact_moments(law, estimate).bias == fmpq(2, 5)


def test_reference_values(shared):
    reference = json.loads((shared / "reference" / "values.json").read_text())
    for estimator in ("gt", "ml"):
        for case in reference[f"{estimator}_risk"]:
            assert risk(estimator, case["n"], case["k"], case["p"]).exact == Fraction(case["exact"])


@pytest.mark.parametrize(
    "estimator, n, k, dist, expected",
    [
        ("gt", 5, 2, [1, 2], 0.0241426611796),
        ("gt", 5, 2, [1, 2, 0, 0, 0, 0], 0.0241426611796),
        ("ml", 10**18, 10**18 // 3, "uniform:m=3", 2.820947923255e-46),
        ("hybrid", 10**18, 5 * 10**17, "uniform:m=1", 0),
        ("gt", 10**18, 10**17, [1, 0, 0], 0),
    ],
)
def test_edges_that_rounding_or_size_would_spoil(estimator, n, k, dist, expected):
    for found in (risk(estimator, n, k, dist).risk, fast_risk(estimator, n, k, dist).risk):
        assert float(found) == pytest.approx(expected, rel=1e-10, abs=0)


@settings(max_examples=300)
@given(st.randoms(use_true_random=False))
def test_fast_risk_follows_the_rigorous_risk_at_edges_and_huge_sizes(random):
    n = random.choice([random.randint(1, 12), int(10 ** random.uniform(1, 18)), 10**18])
    heavy = [random.randint(1, 4) for _ in range(random.randint(1, 3))]
    dust = [10 ** -random.uniform(0, 20) for _ in range(6)]
    weights = heavy + random.choice([[], [0] * 6, dust, heavy[:1] * 20])
    typical = int(n * Fraction(heavy[0]) / Fraction(sum(weights)))
    k = min(n, max(0, random.choice([0, n // 2, typical, n]) + random.randint(-1, 1)))
    estimator = random.choice(["gt", "ml", "laplace"])
    expected = pytest.approx(float(risk(estimator, n, k, weights).risk), rel=1e-8, abs=1e-290)
    assert fast_risk(estimator, n, k, weights).risk == expected
