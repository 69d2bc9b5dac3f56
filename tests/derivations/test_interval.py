"""The formulas that `estimate` computes in floats are the ones whose coverage is proved."""

from collections import Counter

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import example, given, settings
from hypothesis import strategies as st

import gtproofs
from gtproofs.counts.profiles import Profile
from gtproofs.derivations.own import interval, interval_mean, interval_tilted
from gtproofs.derive import Mass, integers, reals
from gtproofs.kernel.terms import substitute
from gtproofs.occupancy import intervals
from gtproofs.refuter.sampling.worlds import World, WorldEvaluator, levels_of
from gtproofs.syntax.notation import to_term

n, k, i = integers("n k i")
a, x, delta = reals("a x delta")
sizes = st.integers(1, 10**4) | st.integers(1, 10**18)
counts = st.lists(st.integers(1, 3) | st.integers(1, 7), min_size=1, max_size=6)


def value(formula, point, seen=()):
    """The formula's value, with x in place of M_k, on a sample with these counts."""
    term = substitute(to_term(formula), {to_term(Mass(n, k)): to_term(x)})
    exact = {to_term(name): fmpq(*number.as_integer_ratio()) for name, number in point.items()}
    world = World(levels_of([(1, 100)]), sample=tuple((fmpq(1, 100), count) for count in seen))
    with ctx.workprec(200):
        return float(arb(WorldEvaluator(exact, world).value(term)))


@given(sizes, st.integers(0, 3) | st.integers(0, 10**7))
@example(3600 * 2**40, 288)  # the last tilt is exactly 3 sqrt((k+1)/n)
@example(3600 * 2**40 + 1, 288)
def test_the_grid_is_the_proved_one(size, seen):
    point = {n: size, k: seen}
    places = range(min(size, 70) + 1)
    grid = [j for j in places if value(interval_tilted.on_grid(n, k, i), point | {i: j})]
    proved = [value(interval_tilted.tilt(k, i), point | {i: j}) for j in grid]
    assert intervals.tilts(size, seen).tolist() == pytest.approx(proved, rel=1e-15, abs=0)


@given(sizes, st.integers(0, 2), st.floats(-0.85, 0.85))
def test_the_bound_on_the_mean_is_the_proved_one(size, seen, tilt):
    point = {n: size, k: seen, a: tilt / (seen + 1)}
    computed = np.exp(intervals.log_mean_bound(size, seen, np.array(point[a])))
    assert computed == pytest.approx(value(interval_mean.K(n, k, a), point), rel=1e-13)


@given(counts, st.integers(0, 3), st.floats(-0.85, 0.85))
def test_the_product_is_just_below_the_proved_one(sample, seen, tilt):
    point = {n: sum(sample), k: seen, a: tilt / (seen + 1)}
    (computed,) = intervals.log_product(Profile.from_counts(sample), seen, np.array([point[a]]))
    assert 0 < value(interval_mean.log_product(n, k, a), point, sample) - computed < 1e-9


@settings(max_examples=20)
@given(counts, st.integers(0, 11), st.booleans(), st.sampled_from([0.1, 0.5, 0.95]))
@example([1] * 18, 0, True, 0.1)
@example([1] * 18, 0, False, 0.1)
@example([3, 3, 3, 3, 3, 1], 0, False, 0.95)
def test_the_proved_tests_reject_every_mass_outside_the_interval(sample, pick, missing, confidence):
    seen = 0 if missing else sample[pick % len(sample)]
    result = gtproofs.estimate(Counter(dict(enumerate(sample))), k=seen, confidence=confidence)
    (row,) = result.samples[0].occupancy
    point = {n: sum(sample), k: seen, delta: 1 - confidence}
    outside = [row.lower, row.lower / 2] * (row.lower > 0)
    outside += [row.upper, (1 + row.upper) / 2] * (row.upper < 1)
    for mass in outside:
        assert value(interval.rejections(n, k, delta), point | {x: mass}, sample) >= 1


@pytest.mark.parametrize(
    ("seen", "sample"), [(0, [1] * 10 + [2] * 5), (1, [1, 20]), (20, [20, 20])]
)
def test_the_proved_tests_accept_a_mass_just_inside_the_interval(seen, sample):
    lower, upper = intervals.adaptive_interval(Profile.from_counts(sample), seen, 0.5)
    point = {n: sum(sample), k: seen, delta: 0.5}
    for mass in lower + 0.01, upper - 0.01:
        assert value(interval.rejections(n, k, delta), point | {x: mass}, sample) == 0


@pytest.mark.parametrize(
    ("asked", "simultaneous", "shares"), [("all", True, 44), ("0,1,5", True, 3), ("all", False, 1)]
)
def test_delta_is_shared_among_every_k_asked_for_whether_seen_or_not(asked, simultaneous, shares):
    sample = [1] * 3 + [40]
    result = gtproofs.estimate(sample, k=asked, confidence=0.5, simultaneous=simultaneous)
    for row in result.samples[0].occupancy:
        expected = intervals.adaptive_interval(Profile.from_counts(sample), row.k, 0.5 / shares)
        assert (row.lower, row.upper) == expected
