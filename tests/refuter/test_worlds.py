from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.kernel import terms
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.theorems import Refused
from gtproofs.logic import accrual as features
from gtproofs.occupancy.strategies import distributions, sizes
from gtproofs.refuter.sampling.means import mean_by_moments, mean_by_samples, samples
from gtproofs.refuter.sampling.worlds import Allowance, Function, World, WorldEvaluator, levels_of
from gtproofs.syntax.notation import Indicator, integers, reals, to_term
from gtproofs.syntax.sampling import (
    Mass,
    Mean,
    PairSum,
    Phi,
    Probability,
    Sup,
    SymbolSum,
    Uniform,
    pu,
    pv,
)

j = integers("j")
x, y = reals("x y")
HALF = sympy.Rational(1, 2)


def under(p, **world):
    return WorldEvaluator({}, World(levels_of([(weight, 1) for weight in p]), **world))


def value(formula, p=(1,), **world):
    return under(p, **world).value(to_term(formula))


def exact(fraction):
    return terms.number(Fraction(fraction)).data


def over_sequences(p, n, function):
    """The mean of function(phi, mass) over every sequence of draws."""
    total = Fraction(0)
    for draws in product(range(len(p)), repeat=n):
        counts, phi, mass = Counter(draws), Counter(), Counter()
        for symbol, chance in enumerate(p):
            phi[counts[symbol]] += 1
            mass[counts[symbol]] += chance
        total += prod(p[symbol] for symbol in draws) * function(phi, mass)
    return exact(total)


@given(distributions(4), sizes(4))
def test_both_ways_to_a_mean_agree_with_every_sequence(p, size):
    n, k = size
    body = to_term((Phi(n, k + 1) / 3 - Mass(n, k) + 2) ** 2 + Mass(n, 0) * Phi(n, 1))
    expected = over_sequences(
        p, n, lambda phi, mass: (Fraction(phi[k + 1], 3) - mass[k] + 2) ** 2 + mass[0] * phi[1]
    )
    assert mean_by_samples(under(p), body, n) == expected
    assert mean_by_moments(under(p), body) == expected


@given(distributions(4), st.integers(1, 4))
def test_means_that_are_not_quadratic(p, n):
    assert value(Probability(Mass(n, 0) > HALF / 2), p) == over_sequences(
        p, n, lambda phi, mass: mass[0] > Fraction(1, 4)
    )
    assert value(Mean(sympy.Sum(Phi(n, j), (j, 1, n)) ** 3), p) == over_sequences(
        p, n, lambda phi, mass: (len(p) - phi[0]) ** 3
    )


@given(distributions(6), st.integers(0, 7))
def test_the_outcomes_have_total_probability_one(p, n):
    assert sum(chance for chance, _ in samples(under(p).world.levels, n)) == 1


def test_a_risk_at_large_n_takes_little_work():
    n = 10**9
    world = World(levels_of([(1, 1_173_000_000)]))
    risk = to_term(n * Mean((Phi(n, 1) / n - Mass(n, 0)) ** 2))
    with ctx.workprec(200):
        scaled = WorldEvaluator({}, world, Allowance(2000)).value(risk)
    assert arb("0.6080") < scaled < arb("0.6080368")  # near the known worst case


@given(distributions(6))
def test_sums_over_symbols_and_pairs(p):
    pairs = [(a, b) for u, a in enumerate(p) for v, b in enumerate(p) if u != v]
    assert value(SymbolSum(pu**3), p) == exact(sum(a**3 for a in p))
    assert value(PairSum(pu**2 * pv), p) == exact(sum(a * a * b for a, b in pairs))


def test_a_bound_variable_hides_a_free_one_of_the_same_name():
    evaluator = WorldEvaluator({to_term(pu): 7, to_term(j): 100}, under([1, 1]).world)
    assert evaluator.value(to_term(pu + SymbolSum(pu**2))) == fmpq(15, 2)
    assert evaluator.value(to_term(sympy.Sum(j, (j, 1, 3)) + j)) == 106


def test_counts_and_masses_of_one_sample():
    world = {"p": [2, 1, 1], "sample": ((fmpq(1, 2), 2), (fmpq(1, 4), 1))}
    assert [value(Mass(3, count), **world) for count in range(4)] == [
        fmpq(1, 4), fmpq(1, 4), fmpq(1, 2), 0,
    ]  # fmt: skip
    assert value(Phi(3, 1), **world) == 1
    assert value(Mass(3, 0) - Mean(Mass(1, 0)), **world) == fmpq(1, 4) - fmpq(5, 8)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (Sup(x**2, x, -1, 2), 4),
        (Sup(-x, x, 0, 1), 0),
        (Sup(Sup(-1 - x - y, y, 0, 1 - x), x, 0, 1), -1),
        (Sup(sympy.Sum(x**j, (j, 0, 3)), x, 0, 1), 4),
        (Sup(x, x, 3, 3), 3),
    ],
)
def test_a_supremum_at_a_corner_is_exact(formula, expected):
    assert value(formula) == fmpq(expected)


@pytest.mark.parametrize(
    ("formula", "expected", "width"),
    [
        (Sup(x * (1 - x) ** 2, x, 0, 1), fmpq(4, 27), 1e-12),
        (Sup(Sup(x * y * (1 - x - y), y, 0, 1 - x), x, 0, 1), fmpq(1, 27), 1e-4),
        (Sup(sympy.Min(x, 1 - 2 * x), x, 0, 1), fmpq(1, 3), 1e-6),
        (Sup(1 / (1 + 10**8 * (x - HALF / 7) ** 2), x, 0, 1), fmpq(1), 1e-3),
        (Sup(x * SymbolSum(pu * (1 - x)), x, 0, 1), fmpq(1, 4), 1e-2),
    ],
)
def test_a_supremum_inside_is_enclosed(formula, expected, width):
    with ctx.workprec(384):
        ball = arb(value(formula))
        assert ball.overlaps(arb(expected)) and ball.rad() < width


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=6))
def test_a_supremum_contains_the_maximum_at_the_critical_points(coefficients):
    polynomial = sympy.Poly(coefficients, x)
    critical = polynomial.diff(x).real_roots() if polynomial.degree() > 1 else []
    places = [-1, 2, *[root.evalf(30) for root in critical if -1 < root < 2]]
    largest = max(float(polynomial.eval(place)) for place in places)
    with ctx.workprec(96):
        assert arb(value(Sup(polynomial.as_expr(), x, -1, 2))).overlaps(arb(largest, 1e-10))


@pytest.mark.parametrize(
    "formula",
    [
        Mean(1 / Phi(2, 1)),
        Mean(Mass(-1, 0)),
        Mean(Mass(HALF, 0)),
        PairSum(pu * pv / (1 - pu - pv)),
        Sup(1 / x, x, 0, 1),
        Sup(x, x, 1, 0),
        sympy.Sum(1 / j, (j, 0, 2)),
    ],
)
def test_what_has_no_value(formula):
    with pytest.raises((Undefined, Unsettled) if formula.has(HALF) else Undefined):
        value(formula, [1, 1])


@pytest.mark.parametrize(
    "term",
    [
        features.LOWER_RATE,
        to_term(Phi(3, 1)),  # the world has no sample of three
        to_term(Mean(Phi(2, 1) * Phi(4, 1))),
        to_term(Mean(Phi(200, 1) * Phi(300, 1))),
        to_term(sympy.Function("g")(1)),
        to_term(sympy.Function("f")(0)),  # the example's fault, not the claim's
        to_term(Sup(1 / (3 * x - 1) ** 2, x, 0, 1)),
        to_term(sympy.Sum(j, (j, 1, 10**12))),
        to_term(Mean(Indicator(Phi(90, 1) > 2))),
    ],
)
def test_what_cannot_be_settled(term):
    reciprocal = Function((to_term(x),), to_term(1 / x))
    world = World(levels_of([(1, 50)]), {"f": reciprocal})
    with pytest.raises(Unsettled):
        WorldEvaluator({}, world, Allowance(20_000)).value(term)


def test_the_uniform_law():
    verdicts = [under(p).holds(to_term(Uniform(2))) for p in ([1, 1], [1, 0, 1], [1], [2, 2, 1])]
    assert verdicts == [True, True, False, False]


@pytest.mark.parametrize(
    "parts",
    [
        {"levels": ((fmpq(1, 2), 1),)},
        {"levels": ((fmpq(2), fmpq(1, 2)),)},
        {"levels": ((fmpq(1, 2), 1), (fmpq(1, 2), 1))},
        {"levels": ((fmpq(2), 1), (fmpq(-1), 1))},
        {"sample": ((fmpq(1), 1), (fmpq(1), 1))},
        {"sample": ((fmpq(1, 2), 1),)},
        {"sample": ((fmpq(1), 0),)},
    ],
)
def test_impossible_worlds_are_refused(parts):
    with pytest.raises(Refused):
        World(**parts)
