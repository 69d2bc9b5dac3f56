from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, exp, factorial, prod, sqrt
from statistics import median

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.counts.profiles import Profile
from gtproofs.counts.reading import read_file
from gtproofs.occupancy import intervals
from gtproofs.occupancy.intervals import adaptive_interval

weights = st.lists(st.integers(1, 3) | st.integers(1, 200), min_size=1, max_size=4)
histograms = st.dictionaries(
    st.integers(1, 8) | st.integers(1, 10**6),
    st.integers(1, 30) | st.integers(1, 10**11),
    min_size=1,
    max_size=6,
)
remembered_interval = cache(adaptive_interval)


def outcomes(weights, n):
    """Every sample: its probability, its profile, and M_k for each k."""
    p = [weight / sum(weights) for weight in weights]
    for draws in combinations_with_replacement(range(len(p)), n):
        counts = [draws.count(u) for u in range(len(p))]
        chance = factorial(n) * prod(q**c / factorial(c) for q, c in zip(p, counts, strict=True))
        masses = Counter()
        for weight, count in zip(weights, counts, strict=True):
            masses[count] += Fraction(weight, sum(weights))
        yield chance, Profile.from_counts(counts), masses


def uniform_mean(m, n, k, a):
    """The mean of E_a on m equally likely items, as a coefficient of a power series."""
    rate = n / m
    series = np.cumprod([exp(-rate)] + [rate / j for j in range(1, n + 1)])
    series[k] *= exp(a * rate)
    series[k + 1 :] *= [1 - comb(j, k) * a ** (j - k) for j in range(k + 1, n + 1)]
    power = np.ones(1)
    for bit in bin(m)[2:]:
        power = np.convolve(power, power)[: n + 1]
        power = np.convolve(power, series)[: n + 1] if bit == "1" else power
    return power[n] / float(mpmath.exp(-n) * mpmath.mpf(n) ** n / mpmath.factorial(n))


@given(weights, st.integers(1, 9), st.integers(0, 2))
def test_the_mean_of_e_is_at_most_k_on_small_alphabets(weights, n, k):
    a = np.array([-0.85, -0.3, -0.02, 0.02, 0.3, 0.85]) / (k + 1)
    mean = sum(
        chance * np.exp(a * n * float(masses[k]) + intervals.log_product(profile, k, a))
        for chance, profile, masses in outcomes(weights, n)
    )
    assert (np.log(mean) <= intervals.log_mean_bound(n, k, a)).all()


@given(
    st.integers(1, 300) | st.integers(1, 10**5),
    st.integers(3, 300),
    st.integers(0, 2),
    st.floats(-0.99, 0.99),
)
def test_the_mean_of_e_is_at_most_k_on_uniform_distributions(m, n, k, tilt):
    a = tilt / (k + 1)
    assert uniform_mean(m, n, k, a) <= exp(intervals.log_mean_bound(n, k, np.array(a)))


def test_the_bound_on_the_mean_is_nearly_attained():
    bound = exp(intervals.log_mean_bound(300, 0, np.array(0.005)))
    assert 0.96 * bound < uniform_mean(10**5, 300, 0, 0.005) < bound


@given(weights, st.integers(1, 11), st.sampled_from([0.05, 0.5, 0.9]))
def test_exact_coverage_for_each_k(weights, n, delta):
    missed = Counter()
    for chance, profile, masses in outcomes(weights, n):
        for k in masses.keys() | {0}:
            lower, upper = remembered_interval(profile, k, delta)
            missed[k] += chance * (not lower <= masses[k] <= upper)
    assert max(missed.values()) <= delta


@pytest.mark.parametrize(("m", "s"), [(30, 0), (300, 0), (10**4, 0), (3000, 1.01), (3000, 2)])
def test_simulated_coverage(m, s):
    random, p = np.random.default_rng(m), np.arange(1.0, m + 1) ** -s
    p /= p.sum()
    missed = Counter()
    for counts in random.multinomial(600, p, size=200):
        for k in (0, 1, 3, 20):
            lower, upper = adaptive_interval(Profile.from_counts(counts), k, 0.5)
            missed[k] += not lower <= p[counts == k].sum() <= upper
    assert max(missed.values()) <= 100


@given(histograms, st.integers(0, 5), st.sampled_from([0.5, 0.05, 1e-30]))
def test_the_tilted_ends_are_just_outside_the_exact_ones(histogram, k, delta):
    profile = Profile.from_histogram(histogram)
    n = profile.n

    def average(mass, grid):
        total = 0
        for a in grid:
            log_bound = float(intervals.log_mean_bound(n, k, a))
            a = mpmath.mpf(float(a))
            logs = [
                items * mpmath.log1p(-comb(j, k) * a ** (j - k))
                for j, items in histogram.items()
                if j > k
            ]
            total += mpmath.exp(a * n * mass + sum(logs) - log_bound)
        return total / (2 * len(grid))

    lower, upper = intervals.tilted_interval(profile, k, delta)
    with mpmath.workdps(50):
        grid = intervals.tilts(n, k)
        assert average(upper * (1 - 1e-4), grid) * delta < 1 <= average(upper, grid) * delta
        assert average(lower + 1e-4 * upper, -grid) * delta < 1
        assert lower == 0 or average(lower, -grid) * delta >= 1


@given(histograms, st.sampled_from([0.5, 0.05, 1e-30]))
def test_the_likelihood_ends_are_outside_the_exact_ones(histogram, delta):
    profile = Profile.from_histogram(histogram)
    n = profile.n
    for k, items in histogram.items():
        lower, upper = intervals.likelihood_interval(profile, k, delta)
        assert lower < k * items / n < upper
        with mpmath.workdps(50):
            for end in [mpmath.mpf(end) for end in (lower, upper) if 0 < end < 1]:
                p = end / items
                assert end * delta > mpmath.binomial(n, k) * p**k * (1 - p) ** (n - k)


@given(histograms, st.integers(0, 8))
def test_an_interval_is_a_point_only_when_the_mass_is_known(histogram, k):
    lower, upper = adaptive_interval(Profile.from_histogram(histogram), k, 0.05)
    assert 0 <= lower <= upper <= 1
    assert (lower == upper) == (k > 0 and k not in histogram)


def test_three_times_narrower_than_painskys_interval_on_real_data(shared):
    ratios = []
    for path in [*shared.glob("data/*_counts.csv"), *shared.glob("data/*_fof.csv")]:
        profile = read_file(path).samples[0].profile
        centre, radius = profile.phi(1) / profile.n, sqrt(0.6080368 / profile.n / 0.05)
        lower, upper = adaptive_interval(profile, 0, 0.05)
        ratios.append((min(1, centre + radius) - max(0, centre - radius)) / (upper - lower))
    assert len(ratios) == 14
    assert median(ratios) > 3
