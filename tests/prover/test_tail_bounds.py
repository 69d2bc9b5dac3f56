import itertools
import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs.kernel.terms import (
    ONE,
    le,
    lt,
    number,
    variable,
)
from gtproofs.kernel.theorems import Refused
from gtproofs.logic import sampling as notions
from gtproofs.prover.concentration.tails import (
    missing_mass_product,
    missing_mass_tail,
    singletons_tail,
)
from gtproofs.refuter.sampling.worlds import World, WorldEvaluator, levels_of

n, t = variable("n", integer=True), variable("t")
RULES = (missing_mass_tail, singletons_tail)


def outcomes(p, draws, rule):
    """The quantity that the rule is about, and its chance, on every sample."""
    for sample in itertools.product(range(len(p)), repeat=draws):
        counts = Counter(sample)
        missing = 1 - sum(p[u] for u in counts)
        singles = Fraction(list(counts.values()).count(1), draws)
        yield missing if rule is missing_mass_tail else singles, math.prod(p[u] for u in sample)


@settings(max_examples=25)
@given(
    weights=st.lists(st.integers(1, 9), min_size=1, max_size=4),
    draws=st.integers(1, 5),
    deviation=st.fractions(Fraction(1, 50), 1, max_denominator=50),
    side=st.sampled_from([1, -1]),
    rule=st.sampled_from(RULES),
)
def test_the_bound_is_on_the_right_event_and_holds(weights, draws, deviation, side, rule):
    listed = list(outcomes([Fraction(w, sum(weights)) for w in weights], draws, rule))
    mean = sum(value * chance for value, chance in listed)
    exact = sum(chance for value, chance in listed if side * (value - mean) > deviation)
    conclusion = rule(number(draws), number(side), number(deviation)).conclusion
    evaluator = WorldEvaluator({}, World(levels_of([(w, 1) for w in weights])))
    assert evaluator.value(conclusion.args[0]) == number(Fraction(exact)).data
    assert evaluator.holds(conclusion)


@pytest.mark.parametrize("rule", RULES)
def test_it_needs_only_draws_and_a_positive_deviation(rule):
    theorem = rule(n, ONE, t)
    assert theorem.hypotheses == {notions.SAMPLING, le(1, n), lt(0, t)} and not theorem.assumes


@pytest.mark.parametrize("tilt", [-3, 2])
def test_the_product_is_what_independent_symbols_would_give(tilt):
    p, draws = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)], 3
    exact = sum(math.exp(tilt * m) * chance for m, chance in outcomes(p, draws, missing_mass_tail))
    product = math.prod(1 + (1 - q) ** draws * math.expm1(tilt * q) for q in p)
    evaluator = WorldEvaluator({}, World(levels_of([(q, 1) for q in p])))
    sides = missing_mass_product(number(draws), number(tilt)).conclusion.args
    assert [float(evaluator.value(side)) for side in sides] == pytest.approx([exact, product])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "inputs, reason",
    [
        ((n, number(2), t), "the side"),
        ((n, t, t), "the side"),
        ((n, ONE, notions.mass(n, 0)), "the sample"),
        ((t, ONE, t), "fixed integer"),
        ((notions.phi(n, 1), ONE, t), "fixed integer"),
    ],
)
def test_refusals(rule, inputs, reason):
    with pytest.raises(Refused, match=reason):
        rule(*inputs)
