"""The bracket where few symbols matter, against exact risks."""

from bisect import bisect_left
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs import bound, risk
from gtproofs.occupancy.bounds import order_statistics
from gtproofs.occupancy.bounds.cells import cells
from gtproofs.occupancy.bounds.least_favourable import candidate
from gtproofs.occupancy.bounds.risk_terms import Part, precision
from gtproofs.occupancy.distributions import rational
from gtproofs.occupancy.maxima.branch_and_bound import total
from gtproofs.occupancy.strategies import sizes

estimators = st.sampled_from(["gt", "ml"])
near_half = st.builds(lambda k, spare: (2 * k + spare, k), st.integers(1, 10**6), st.integers(0, 9))
seeds = st.randoms(use_true_random=False)


def near_the_peak(random, n, k, m):
    """Up to m probabilities, most of them within a few standard deviations of k/n."""
    spread, p = ((k + 1) * (n - k + 1) / n) ** 0.5, []
    for _ in range(m - 1):
        count = k + Fraction(spread * random.uniform(-2, 2) * random.choice([0.1, 1, 1, 4]))
        p.append(max(0, min(count / n, 1 - sum(p))))
    return [*p, 1 - sum(p)]


@given(estimators, sizes(), st.integers(0, 20))
def test_the_risk_on_two_symbols_is_a_sum_of_bumps(estimator, size, weight):
    exact = risk(estimator, *size, [weight, 20 - weight]).exact
    with precision(size[0], 80):
        found = total(Part(estimator, *size).on_two_symbols(), fmpq(weight, 20))
        assert abs(found - rational(exact)) < 1e-20


@settings(max_examples=40)
@given(estimators, sizes(150) | sizes(10**18) | near_half, st.integers(2, 6), seeds)
def test_the_cells_bound_every_risk_and_so_does_the_search(estimator, size, m, random):
    part = Part(estimator, *size)
    laws = [near_the_peak(random, *size, m) for _ in range(15)]
    risks = [float(risk(estimator, *size, p).risk.lower) for p in laws]
    with precision(part.n, 48):
        grid = cells(part, m, max(risks) / 100, fineness=20)
        search = order_statistics.Search(part, m, grid, candidate([part], ((fmpq(1), 1),)))
        upper = search.upper_bound(grid.symbols, ratio=1, budget=40)
    assert max(risks) <= upper and search.best.lower <= arb(upper)
    for p, true in zip(laws, risks, strict=True):
        at = [max(bisect_left(grid.ends, rational(each)) - 1, 0) for each in p]
        pairs = grid.pair[np.ix_(at, at)][~np.eye(m, dtype=bool)]
        assert true <= grid.single[at].sum() + pairs.sum() + grid.slack


@pytest.mark.parametrize(
    "estimator, n, k, m",
    [
        ("ml", 100, 1, 100),
        ("ml", 100, 4, 20),
        ("ml", 100, 36, 2),
        ("ml", 129, 77, None),
        ("gt", 100, 49, None),
        ("gt", 100, 50, 3),
        ("gt", 101, 50, 2),
        ("gt", 5000, 2499, 2),
        ("gt", 5000, 2499, 3),
        ("gt", 10**9 + 1, 10**9 // 2 - 2, None),
        ("ml", 10**12, 10**12 // 4, 4),
        ("ml", 3 * 10**15, 2, 7),
        ("ml", 6 * 10**15, 6, 10**15),
    ],
)
def test_the_ends_are_within_a_tenth(estimator, n, k, m):
    found = bound(estimator, n, k, m)
    lower, upper = Fraction(found.worst_case.lower), Fraction(found.worst_case.upper)
    assert 0 < lower <= upper <= lower * Fraction(11, 10)
    assert sum(p * count for p, count in found.attained_by) == 1
    assert m is None or sum(count for _, count in found.attained_by) <= m


def test_two_symbols_seen_equally_often_leave_no_error():
    assert bound("ml", 100, 50, m=2).worst_case.upper == "0"
