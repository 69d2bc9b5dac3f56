from fractions import Fraction
from itertools import product
from math import exp, factorial

import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import FALSE, bind, build, defined, eq, le, lt, number, variable
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.logic import sampling as notions
from gtproofs.prover.concentration import inferences
from gtproofs.prover.concentration.masses import mass_elsewhere, mass_within_count
from gtproofs.prover.concentration.sums import binomial_theorem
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
    "series": (inferences.series, (REST, j, ((y, x, k),))),
    "product": (inferences.product, (mean_of(), p, j)),
    "spread": (inferences.product, (mean_of(), p, j, x, REST, True, y)),
    "markov": (inferences.rare_event, (EVENT, p, MASS, PHI, MASS, y)),
}


def applied(name, changes=None):
    """The conclusion, from proofs that rest on nothing but a contradiction."""
    make, inputs = RULES[name]
    inference = make(*[(changes or {}).get(place, item) for place, item in enumerate(inputs)])
    premises = *inference.premises, *inference.side_premises
    return inference.conclude(*[absurd(premise.goal) for premise in premises])


def at(term, point, world=None):
    exact = {name: number(value).data for name, value in point.items()}
    return float(arb(WorldEvaluator(exact, world or World()).value(term)))


def sides(relation, point, world=None):
    return [at(side, point, world) for side in relation.args]


@pytest.mark.parametrize("name", RULES)
def test_only_plain_conditions_are_left(name):
    theorem = applied(name)
    assert FALSE in theorem.hypotheses and not theorem.assumes
    assert not [h for h in theorem.hypotheses if h.op == "forall" or notions.is_random(h)]


def test_the_mean_may_be_spelled_in_another_order():
    mean = mean_of(tilt=MASS * b, term=PHI_J * y, low=1 + k)
    assert mean in applied("product", {0: mean}).conclusion.args[0].args


@pytest.mark.parametrize("name", RULES)
def test_each_premise_must_be_proved_for_every_count_symbol_and_sample(name):
    make, inputs = RULES[name]
    inference = make(*inputs)
    proofs = [absurd(each.goal) for each in (*inference.premises, *inference.side_premises)]
    for place, premise in enumerate(inference.premises):
        with pytest.raises(Refused, match="mentions it"):
            inference.conclude(*proofs[:place], assume(premise.goal), *proofs[place + 1 :])


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("series", {0: bind("sum", (j,), x, 1, n)}),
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
        ("spread", {}, le(x, 1)),
        ("markov", {}, le(1, k)),
        ("markov", {}, le(0, y)),
    ],
)
def test_side_conditions_become_hypotheses(name, changes, condition):
    assert condition in applied(name, changes).hypotheses


def test_the_rules_without_premises_refuse_what_is_not_whole():
    with pytest.raises(Refused):
        binomial_theorem(x, y, b)
    for rule in mass_within_count, mass_elsewhere:
        with pytest.raises(Refused):
            rule(n, x)
        assert le(1, k) in rule(n, k).hypotheses


@settings(max_examples=15)
@given(st.lists(st.tuples(small, small, st.integers(0, 3)), min_size=1, max_size=3))
def test_the_exponential_series(pieces):
    inference = inferences.series(REST, j, tuple(tuple(map(number, piece)) for piece in pieces))
    term = inference.premises[0][0].args[1]
    total = sum(at(term, {j: index}) for index in range(40))
    theorem = inference.conclude(*[absurd(each.goal) for each in inference.premises])
    assert total == pytest.approx(at(theorem.conclusion.args[1], {}), abs=1e-12)


@settings(max_examples=15)
@given(small, small, st.integers(0, 9))
def test_the_binomial_theorem(left, right, m):
    total, power = sides(binomial_theorem(x, y, n).conclusion, {x: left, y: right, n: m})
    assert total == power


@settings(max_examples=15)
@given(worlds, st.integers(1, 5), st.integers(0, 2), small, small)
def test_poissonisation(world, draws, seen, tilt, log_factor):
    """The left side is exactly the weight of the Poisson counts that add up to n."""
    point = {n: draws, k: seen, b: tilt, y: log_factor}
    inference = inferences.product(mean_of(), p, j)
    weighted = inference.premises[0].goal.args[0].args[2](j)
    total = [1.0] + [0.0] * draws
    for chance, size in world.levels:
        law = [at(weighted, point | {p: chance, j: count}) for count in range(draws + 1)]
        for _ in range(size):
            total = [sum(total[s - c] * law[c] for c in range(s + 1)) for s in range(draws + 1)]
    assert at(applied("product").conclusion.args[0], point, world) == pytest.approx(total[draws])


@settings(max_examples=15)
@given(st.fractions(0, 1, max_denominator=8), st.integers(0, 5), st.booleans())
def test_the_law_with_a_poisson_part(share, count, gated):
    rest = from_zero(build("ite", le(j, 2), Fraction(1, 3), 0))
    inference = inferences.product(mean_of(), p, j, x, rest, gated, y)
    law, rate = inference.premises[2][0].args[1], share * 5
    expected = sum(
        rate**u * exp(-rate) / factorial(u) / 3
        for u, v in product(range(count + 1), range(3))
        if u + v * bool(u or not gated) == count
    )
    assert at(law, {n: 5, p: 1, x: share, j: count}) == pytest.approx(expected, abs=1e-12)


@settings(max_examples=15)
@given(worlds, st.integers(1, 6), st.integers(1, 6))
def test_the_bounds_on_a_mass_hold_in_every_sample(world, draws, seen):
    for _, sample in samples(world.levels, draws):
        evaluator = WorldEvaluator({n: fmpq(draws), k: fmpq(seen)}, World(world.levels, {}, sample))
        for theorem in mass_within_count(n, k), mass_elsewhere(n, k):
            applies = all(map(evaluator.holds, theorem.hypotheses))
            assert evaluator.holds(theorem.conclusion) or not applies
