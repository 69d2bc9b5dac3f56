from fractions import Fraction
from itertools import product
from math import exp, factorial, prod

import pytest
from flint import arb, fmpq
from hypothesis import assume as given_that
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.kernel import poisson
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    bind,
    build,
    defined,
    eq,
    le,
    lt,
    number,
    variable,
)
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.logic import sampling as notions
from gtproofs.refuter.sampling.means import samples
from gtproofs.refuter.sampling.worlds import World, WorldEvaluator, levels_of

n, k, j = (variable(name, integer=True) for name in "nkj")
p, x, y, b = map(variable, "pxyb")
MASS, PHI = notions.mass(n, k), notions.phi(n, k)
PHI_J = notions.phi(n, j)
EVENT = lt(x, MASS)
worlds = st.lists(st.tuples(st.integers(1, 9), st.integers(1, 4)), min_size=1, max_size=3).map(
    lambda weights: World(levels_of(weights))
)
small = st.fractions(-2, 2, max_denominator=8)


def mean_of(tilt=b * MASS, term=y * PHI_J, low=k + 1, high=n):
    return notions.expectation(build("exp", tilt + bind("sum", (j,), term, low, high)))


def power_term(rate):
    return rate**j / build("factorial", j)


def from_zero(term, high=n):
    return bind("sum", (j,), term, 0, high)


REST = from_zero(power_term(x * p) * build("exp", -x * p))
RULES = {
    "series": (poisson.series, poisson.exponential_series, (REST, j, ((y, x, k),))),
    "product": (poisson.product, poisson.poissonise, (mean_of(), p, j)),
    "spread": (
        poisson.spread_product,
        poisson.poissonise_with_spread,
        (mean_of(), p, j, x, REST, True, y),
    ),
    "markov": (poisson.rare_event, poisson.markov_over_symbols, (EVENT, p, MASS, PHI, MASS, y)),
}


def applied(name, changes=None):
    """The rule, given proofs that rest on nothing but a contradiction."""
    inference, rule, inputs = RULES[name]
    inputs = [(changes or {}).get(place, item) for place, item in enumerate(inputs)]
    return rule(tuple(absurd(goal) for goal, _ in inference(*inputs).premises), *inputs)


def at(term, point, world=None):
    exact = {name: number(value).data for name, value in point.items()}
    return float(arb(WorldEvaluator(exact, world or World()).value(term)))


def sides(relation, point, world=None):
    return [at(side, point, world) for side in relation.args]


@pytest.mark.parametrize("name", RULES)
def test_a_rule_keeps_what_its_proofs_rest_on_and_asks_that_its_result_be_defined(name):
    theorem = applied(name)
    assert lt(0, 0) in theorem.hypotheses
    assert any(h.op == "defined" and h.args[0].op in ("sum", "named") for h in theorem.hypotheses)
    assert theorem.facts


@pytest.mark.parametrize("name", RULES)
def test_each_premise_must_be_proved_for_every_count_symbol_and_sample(name):
    inference, rule, inputs = RULES[name]
    goals = [goal for goal, _ in inference(*inputs).premises]
    proofs = tuple(map(absurd, goals))
    with pytest.raises(Refused, match="one proof"):
        rule(proofs[1:], *inputs)
    for place, goal in enumerate(goals):
        for proof, cause in (absurd(le(0, 1)), "other terms"), (assume(goal), "arbitrary"):
            with pytest.raises(Refused, match=cause):
                rule((*proofs[:place], proof, *proofs[place + 1 :]), *inputs)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("series", {0: bind("sum", (j,), x, 1, n)}),
        ("series", {0: from_zero(PHI)}),
        ("series", {1: x}),
        ("series", {1: n}),
        ("series", {2: ((j, x, k),)}),
        ("series", {2: ((y, j, k),)}),
        ("series", {2: ((y, x, j),)}),
        ("series", {2: ((y, x, y),)}),
        ("product", {0: notions.expectation(MASS)}),
        ("product", {0: notions.expectation(build("exp", MASS + PHI))}),
        ("product", {0: mean_of(tilt=b * MASS + 1)}),
        ("product", {0: mean_of(tilt=MASS * MASS)}),
        ("product", {0: mean_of(tilt=b * PHI)}),
        ("product", {0: mean_of(tilt=p * MASS)}),
        ("product", {0: mean_of(tilt=notions.mass(n, PHI))}),
        ("product", {0: mean_of(term=MASS * PHI_J)}),
        ("product", {0: mean_of(term=notions.phi(n + 1, j))}),
        ("product", {0: mean_of(term=notions.phi(n, j + 1))}),
        ("product", {0: mean_of(high=PHI)}),
        ("product", {1: variable("m", integer=True)}),
        ("product", {2: k}),
        ("spread", {3: p}),
        ("spread", {3: j}),
        ("spread", {3: MASS}),
        ("spread", {4: from_zero(MASS)}),
        ("spread", {4: bind("sum", (j,), x, 1, n)}),
        ("spread", {6: j}),
        ("markov", {0: lt(p, MASS)}),
        ("markov", {0: defined(MASS)}),
        ("markov", {2: PHI}),
        ("markov", {3: p}),
        ("markov", {4: p}),
        ("markov", {5: MASS}),
    ],
)
def test_refusals(name, changes):
    with pytest.raises(Refused):
        applied(name, changes)


@pytest.mark.parametrize(
    ("name", "changes", "condition"),
    [
        ("series", {}, le(0, k)),
        ("product", {0: mean_of(low=k)}, eq(k, k + 1)),
        ("product", {0: mean_of(high=n - 1)}, eq(n - 1, n)),
        ("spread", {}, le(0, x)),
        ("spread", {4: from_zero(x, high=k)}, eq(k, n)),
        ("markov", {}, le(1, k)),
        ("markov", {}, le(0, y)),
    ],
)
def test_side_conditions_become_hypotheses(name, changes, condition):
    assert condition in applied(name, changes).hypotheses


def test_the_rules_without_premises_refuse_what_is_not_whole():
    with pytest.raises(Refused):
        poisson.binomial_theorem(x, y, b)
    for rule in poisson.mass_within_count, poisson.mass_elsewhere:
        with pytest.raises(Refused):
            rule(n, x)
        assert le(1, k) in rule(n, k).hypotheses


@given(st.lists(st.tuples(small, small, st.integers(0, 3)), min_size=1, max_size=3))
def test_the_exponential_series(pieces):
    inference = poisson.series(REST, j, tuple(tuple(map(number, piece)) for piece in pieces))
    term = inference.premises[0][0].args[1]
    total = sum(at(term, {j: index}) for index in range(40))
    assert total == pytest.approx(at(inference.conclusion.args[1], {}), abs=1e-12)


@given(small, small, st.integers(0, 9))
def test_the_binomial_theorem(left, right, m):
    total, power = sides(poisson.binomial_theorem(x, y, n).conclusion, {x: left, y: right, n: m})
    assert total == power


@given(worlds, st.integers(1, 5), st.integers(0, 2), small, small)
def test_poissonisation(world, draws, seen, tilt, log_factor):
    """The left side is exactly the weight of the Poisson counts that add up to n."""
    point = {n: draws, k: seen, b: tilt, y: log_factor}
    inference = poisson.product(mean_of(), p, j)
    weighted = poisson.opened(inference.premises[0][0].args[0], (j,))
    total = [1.0] + [0.0] * draws
    for chance, size in world.levels:
        law = [at(weighted, point | {p: chance, j: count}) for count in range(draws + 1)]
        for _ in range(size):
            total = [sum(total[s - c] * law[c] for c in range(s + 1)) for s in range(draws + 1)]
    assert at(inference.conclusion.args[0], point, world) == pytest.approx(total[draws])


@given(
    st.lists(st.floats(0.05, 4), min_size=2, max_size=3),
    st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=3, max_size=3),
    st.integers(0, 9),
)
def test_the_lym_inequality(means, extras, target):
    def chance(count, mean):
        return mean**count * exp(-mean) / factorial(count)

    antichain = [
        counts
        for counts in product(range(target + 1), repeat=len(means))
        if sum(u + v * bool(u or always) for u, (v, always) in zip(counts, extras, strict=False))
        == target
    ]
    weight = sum(prod(map(chance, counts, means)) for counts in antichain)
    assert weight <= chance(int(sum(means)), sum(means)) * (1 + 1e-12)


@given(st.fractions(0, 1, max_denominator=8), st.integers(0, 5), st.booleans())
def test_the_law_with_a_poisson_part(share, count, gated):
    rest = from_zero(build("ite", le(j, 2), Fraction(1, 3), 0))
    inference = poisson.spread_product(mean_of(), p, j, x, rest, gated, y)
    law, rate = inference.premises[2][0].args[1], share * 5
    expected = sum(
        rate**u * exp(-rate) / factorial(u) / 3
        for u, v in product(range(count + 1), range(3))
        if u + v * bool(u or not gated) == count
    )
    assert at(law, {n: 5, p: 1, x: share, j: count}) == pytest.approx(expected, abs=1e-12)


@given(worlds, st.integers(1, 6), st.integers(1, 6))
def test_the_sum_in_markovs_inequality_has_mean_at_most_one(world, draws, seen):
    given_that(seen <= draws)
    binomial = poisson.rare_event(EVENT, p, MASS, ONE, ZERO, y).premises[1][0].args[0]
    total = sum(
        float(chance * q) / at(binomial, {n: draws, k: seen, p: q})
        for chance, sample in samples(world.levels, draws)
        for q, count in sample
        if count == seen
    )
    assert total == pytest.approx(int(world.levels[0][0] < 1 or seen == draws))


@given(worlds, st.integers(1, 6), st.integers(1, 6))
def test_the_bounds_on_a_mass_hold_in_every_sample(world, draws, seen):
    for _, sample in samples(world.levels, draws):
        evaluator = WorldEvaluator({n: fmpq(draws), k: fmpq(seen)}, World(world.levels, {}, sample))
        for theorem in poisson.mass_within_count(n, k), poisson.mass_elsewhere(n, k):
            applies = all(map(evaluator.holds, theorem.hypotheses))
            assert evaluator.holds(theorem.conclusion) or not applies
