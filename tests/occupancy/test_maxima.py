from math import comb

import mpmath
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.occupancy.maxima import branch_and_bound
from gtproofs.occupancy.maxima.branch_and_bound import maximum, total
from gtproofs.occupancy.maxima.bumps import Bump, Place
from gtproofs.occupancy.maxima.expansion import expanded
from gtproofs.occupancy.maxima.screening import Screen

GRID = 240
fractions = st.integers(0, GRID).map(lambda i: fmpq(i, GRID))
intervals = st.lists(fractions, min_size=2, max_size=2, unique_by=str).map(sorted)


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(160):
        yield


@st.composite
def bumps(draw):
    stretch = draw(st.sampled_from([1, 2]))
    shape = {
        "power": draw(st.integers(0, 30)),
        "fall": fmpq(draw(st.integers(0, 60)), 2),
        "rate": draw(st.integers(-20, 60)),
    }
    shape[draw(st.sampled_from(list(shape)))] = 0
    start, stop = draw(st.just([fmpq(0), fmpq(1)]) | intervals)
    polynomial = tuple(draw(st.lists(st.integers(-5, 5), min_size=1, max_size=4)))
    ends = {"start": start / stretch, "stop": stop / stretch}
    scale = arb(draw(st.integers(-3, 3)))
    return Bump(scale, polynomial, draw(fractions), stretch=stretch, **shape, **ends)


def inside(left, right, count=12):
    return [left + (right - left) * fmpq(i, count) for i in range(1, count + 1)]


def by_mpmath(bump):
    def real(value):
        return mpmath.mpf(int(fmpq(value).p)) / int(fmpq(value).q)

    return lambda q: (
        mpmath.exp(float(bump.log_scale) - real(bump.rate) * q)
        * sum(c * (q - real(bump.centre)) ** i for i, c in enumerate(bump.polynomial))
        * q**bump.power
        * (1 - bump.stretch * q) ** real(bump.fall)
    )


@given(bumps(), st.integers(1, 15))
def test_derivatives_agree_with_mpmath(bump, sixteenths):
    q = bump.start + (bump.stop - bump.start) * fmpq(sixteenths, 16)
    with mpmath.workdps(60):
        expected = list(mpmath.diffs(by_mpmath(bump), mpmath.mpf(int(q.p)) / int(q.q), 2))
    found = [float(value) for value in bump.derivatives(Place(q))]
    size = float(max(map(abs, expected)))
    assert found == pytest.approx([float(value) for value in expected], abs=1e-12 * size + 1e-40)


@given(st.lists(bumps(), min_size=5, max_size=5), intervals)
def test_bounds_on_an_interval_hold_at_its_points(some, interval):
    left, right = map(Place, interval)
    sizes = Screen(some).sizes(list(range(5)), *interval)
    for bump, size in zip(some, sizes, strict=True):
        least, greatest = bump.extent(left, right) or (0, 0)
        for at in map(Place, inside(*interval)):
            value = bump.value(at)
            assert not (value < least or value > greatest or abs(value) > size)
            if bump.is_smooth(left, right):
                assert not bump.derivatives(at)[2] > bump.curvature(left, right)


@given(st.lists(bumps(), min_size=1, max_size=4), fractions)
def test_no_value_exceeds_the_maximum(some, guess):
    values = [total(some, q) for q in inside(fmpq(0), fmpq(1), 2 * GRID)]
    scale = max(value.abs_upper() for value in values) + arb(1e-30)
    found = maximum(some, 20, guess, scale=scale)
    assert not any(value > found.upper for value in values)
    assert not total(some, found.place) < found.lower


@pytest.mark.parametrize("power, fall", [(1, 2), (0, 5), (5, 0), (3, 10**12), (10**11, 10**12)])
def test_the_peak_of_a_beta_density_to_many_digits(power, fall):
    with ctx.workprec(500):
        found = maximum([Bump(arb(0), power=power, fall=fall)], bits=300)
        mode = arb(power) / (power + fall)
        assert found.ball.overlaps(mode**power * (1 - mode) ** fall)
        assert found.ball.rel_accuracy_bits() >= 298


def test_a_narrow_peak_is_found_among_many_wide_ones():
    wide = [Bump(arb(-6), power=i % 3, fall=2) for i in range(150)]
    half = 10**10
    spike = Bump(half * (arb(27) / 4).log(), power=half, fall=2 * half)
    found = maximum([*wide, spike], 30, guess=fmpq(1, 100))
    assert float(found.upper) == pytest.approx(1 + float(total(wide, fmpq(1, 3))))
    assert float(found.place) == pytest.approx(1 / 3)


def test_running_out_of_work_leaves_a_wide_but_true_enclosure(monkeypatch):
    monkeypatch.setattr(branch_and_bound, "MAX_WORK", 0)
    found = maximum([Bump(arb(0), (0, 0, 1), fmpq(1, 2), power=9, fall=9)], bits=40)
    assert found.lower < arb(9) ** 9 / 40**10 < found.upper
    assert found.ball.rel_accuracy_bits() < 40


@given(st.lists(bumps(), min_size=4, max_size=4), st.integers(4, 100), st.sampled_from([3, 30]))
def test_an_expansion_is_within_its_error_of_the_sum(some, place, bits):
    left, right = fmpq(place, GRID), fmpq(place + 2, GRID)
    smooth = [bump for bump in some if bump.is_smooth(Place(left), Place(right))]
    tolerance = sum((abs(total([bump], right)) for bump in smooth), arb(2) ** -200) / 2**bits
    if found := expanded(smooth, left, right, tolerance):
        polynomial, error = found
        assert error <= tolerance
        for q in inside(left, right):
            assert not abs(total([polynomial], q) - total(smooth, q)) > error


def test_a_plateau_of_many_bumps_is_enclosed_tightly():
    # These are the binomial probabilities of 200..399 in 2000 draws, whose sum is nearly 1.
    run = [Bump(arb(comb(2000, k)).log(), power=k, fall=2000 - k) for k in range(200, 400)]
    found = maximum(run, 40, fmpq(1, 8))
    assert found.lower <= total(run, found.place).upper() <= found.upper < 1
    assert total(run, fmpq(1478, 10000)) <= found.upper <= found.lower * (1 + arb(2) ** -39)
