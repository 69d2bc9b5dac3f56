import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.kernel import families, sampling, sums
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    bind,
    build,
    eq,
    function_of,
    le,
    lt,
    number,
    variable,
)
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.kernel.worlds import World, WorldEvaluator, levels_of
from gtproofs.logic import sampling as notions
from gtproofs.occupancy.strategies import distributions

u, v, x = variable("u"), variable("v"), variable("x")
j, n = variable("j", True), variable("n", True)
mass = notions.mass(n, 0)
singles, pairs = notions.over_symbols(u, u), notions.over_pairs((u, v), u * v**2)
finite, top = bind("sum", (j,), j**2, 1, n), notions.supremum_between(0, 1, function_of(u, u * x))


@pytest.mark.parametrize(
    ("constant", "parts", "variables", "pointwise", "cause"),
    [
        (ZERO, ((ONE, singles),), (u,), absurd(le(0, u * u)), "other terms"),
        (ZERO, ((ONE, singles),), (u,), absurd(build("ne", 0, u)), "can be summed"),
        (ZERO, ((ONE, singles),), (u,), assume(eq(0, u)), "limits the range"),
        (-u, ((ONE, singles),), (u,), absurd(le(0, -u + u)), "limits the range"),
        (ZERO, ((u, singles),), (u,), absurd(le(0, u * u)), "limits the range"),
        (ZERO, ((ONE, pairs),), (u, v), absurd(lt(0, u * v**2)), "empty sum"),
        (ONE, ((ONE, pairs),), (u, v), absurd(eq(0, 1 + u * v**2)), "constant"),
        (ONE, ((ONE, finite),), (j,), absurd(le(0, 1 + j**2)), "constant"),
        (
            ZERO,
            ((ONE, finite), (ONE, bind("sum", (j,), j, 0, n))),
            (j,),
            absurd(le(0, j)),
            "ranges",
        ),
        (ZERO, ((ONE, top),), (u,), absurd(le(0, u * x)), "not a sum"),
        (
            ZERO,
            ((ONE, notions.expectation(mass)),),
            (notions.OUTCOME,),
            assume(eq(0, mass)),
            "limits the range",
        ),
        (
            -mass,
            ((ONE, notions.expectation(mass)),),
            (notions.OUTCOME,),
            absurd(eq(0, -mass + mass)),
            "limits the range",
        ),
        (ZERO, (), (), absurd(le(0, 0)), "nothing"),
    ],
)
def test_lift_refuses(constant, parts, variables, pointwise, cause):
    with pytest.raises(Refused, match=cause):
        sums.lift(constant, parts, variables, pointwise)


def test_a_constant_over_pairs_must_not_be_negative():
    """This is the error of Proposition 2."""
    lifted = sums.lift(x, ((ONE, pairs),), (u, v), absurd(le(0, x + u * v**2)))
    assert le(0, x) in lifted.hypotheses


@pytest.mark.parametrize(
    ("rule", "inputs"),
    [
        (sums.product_of_sums, (singles, pairs)),
        (sums.mirror_pairs, (singles,)),
        (sums.exchange_sums, (singles,)),
        (sums.exchange_sums, (notions.expectation(bind("sum", (j,), j, 1, notions.phi(n, 1))),)),
        (sums.split_sum, (finite, x)),
        (sums.last_term, (singles,)),
        (sums.empty_sum, (top,)),
        (sums.below_sup, (finite, x)),
        (sums.least_bound, (top, u, absurd(le(u * x, u)))),
        (sums.least_bound, (top, u, absurd(le(u, 1)))),
        (sums.least_bound, (top, u, absurd(lt(u * x, 1)))),
        (sums.least_bound, (top, u, assume(le(u * x, 1)))),
        (sampling.first_moment, (x,)),
        (sampling.not_negative, (x,)),
        (sampling.within_sample, (notions.phi(x, 1),)),
        (sampling.second_moment, (mass, notions.mass(n + 1, 0))),
        (families.on_uniform, (finite, n)),
        (families.on_uniform, (singles, notions.phi(n, 1))),
    ],
)
def test_rules_refuse(rule, inputs):
    with pytest.raises(Refused):
        rule(*inputs)


def _holds(theorem, weights, size):
    world = World(levels_of((weight, 1) for weight in weights))
    return WorldEvaluator({n: fmpq(size)}, world).holds(theorem.conclusion)


atoms = st.one_of(
    st.integers(1, 6).map(lambda seen: notions.phi(n, seen)),
    st.integers(0, 6).map(lambda seen: notions.mass(n, seen)),
)


@given(distributions(max_symbols=4), st.integers(0, 5), atoms, atoms)
def test_the_multinomial_law_agrees_with_enumeration(weights, size, left, right):
    """Abs keeps the evaluator from taking the very formula under test as a short cut."""
    for theorem in (sampling.first_moment(left), sampling.second_moment(left, right)):
        mean, formula = theorem.conclusion.args
        enumerated = notions.expectation(build("abs", mean.args[0](notions.OUTCOME)))
        assert _holds(assume(eq(enumerated, formula)), weights, size)


@given(distributions(max_symbols=5), st.integers(2, 5))
def test_rearrangements_hold(weights, size):
    inner = notions.over_symbols(u, bind("sum", (j,), u**j, 1, n))
    for theorem in (
        sums.product_of_sums(singles, notions.over_symbols(u, (1 - u) ** n)),
        sums.mirror_pairs(pairs),
        sums.exchange_sums(inner),
        sums.split_sum(finite, number(2)),
        sums.last_term(finite),
    ):
        assert _holds(theorem, weights, size)


@pytest.mark.parametrize("size", [2, 3, 7])
def test_sums_on_a_uniform_law(size):
    for total in (singles, pairs):
        assert _holds(families.on_uniform(total, n), [1] * size, size)
