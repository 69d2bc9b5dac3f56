"""Evaluation with given values, and the rule and facts that say that something exists."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from gtproofs.kernel.calculus import has_zero
from gtproofs.kernel.computing import UNIFORM, evaluate_given, informed
from gtproofs.kernel.connectives import all_of, forall, negation
from gtproofs.kernel.definitions import mean, uniform_draws
from gtproofs.kernel.operators import absolute, exp, floor, log
from gtproofs.kernel.terms import (
    INTEGER,
    ONE,
    PI,
    TOTAL,
    Signature,
    add,
    bind,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    number,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused

x, w, other = map(variable, ("x", "omega", "other"))
i, j = (variable(name, integer=True) for name in "ij")
s = variable_of("s", Signature((INTEGER,), TOTAL))


def coin(index, chance=Fraction(1, 2), outcome=w):
    return build("ite", le(UNIFORM(index, outcome), chance), 1, 0)


def average(body, outcome=w):
    return mean(function_of(outcome, body))


def test_means_agree_with_a_count_of_outcomes():
    random = Random(0)
    for _ in range(40):
        tosses = [(random.randrange(3), random.randrange(-1, 6)) for _ in range(5)]
        weights = [random.randint(-3, 3) for _ in tosses]
        body = add(
            *[c * coin(k, Fraction(cut, 4)) for c, (k, cut) in zip(weights, tosses, strict=True)]
        )
        cubes = [
            sum(c * (quarter[k] < cut) for c, (k, cut) in zip(weights, tosses, strict=True)) ** 3
            for quarter in product(range(4), repeat=3)
        ]
        assert number(informed().value(average(body**3))) is number(Fraction(sum(cubes), 64))


def test_a_mean_rests_on_the_law_of_the_draws():
    theorem = evaluate_given(eq(average(bind("sum", (i,), coin(i), 1, 4) ** 2), 5))
    assert theorem.hypotheses == set(uniform_draws(UNIFORM))
    assert evaluate_given(eq(average(coin(i) * coin(i)), ONE / 2))


def test_nested_means_have_their_own_outcomes():
    assert evaluate_given(eq(average(average(coin(1) * coin(1, outcome=other), other)), ONE / 4))
    assert evaluate_given(eq(average((coin(1) - average(coin(1))) ** 2), ONE / 4))
    assert evaluate_given(negation(defined(average(1 / coin(1)))))


def test_an_enclosure_and_a_recurrence_are_used():
    between = all_of(le(1, x), le(x, 2))
    assert evaluate_given(lt(exp(x), 8), between).hypotheses == {between}
    doubling = forall(i, eq(s(i), build("ite", le(i, 0), 1, 2 * s(i - 1))))
    assert evaluate_given(eq(bind("sum", (j,), s(j), 0, 9), 1023), doubling)


@pytest.mark.parametrize(
    ("goal", "given"),
    [
        (lt(exp(x), 7), [all_of(le(1, x), le(x, 2))]),
        (lt(0, x), [all_of(le(1, x), le(other, 2))]),
        (lt(0, x), [le(1, x)]),
        (eq(s(ONE / 2), 1), [forall(i, eq(s(i), 1))]),
        (eq(s(1), 1), [forall(i, eq(s(2 * i), 1))]),
        (eq(s(1), 1), [forall(i, eq(s(i), 1), lt(1, i))]),
        (eq(average(w), 0), []),
        (eq(average(coin(i) * coin(1)), ONE / 4), []),  # i may be 1
        (eq(average(coin(i) * coin(j)), ONE / 4), []),
        (negation(defined(average(1 / (1 + coin(i) - coin(j))))), []),
        (eq(average(coin(1, outcome=x)), ONE / 2), []),
        (eq(coin(1), 1), []),
        (eq(average(coin(ONE / 2)), ONE / 2), []),
        (lt(0, average(coin(1, 1 / PI))), []),
        (eq(average(bind("sum", (i,), coin(i), 1, 10**6)), 0), []),
    ],
)
def test_what_evaluation_refuses(goal, given):
    with pytest.raises(Refused):
        evaluate_given(goal, *given)


def test_a_zero_needs_continuity_and_a_change_of_sign():
    theorem = has_zero(1 / x, x, -ONE, ONE)
    assert forall(x, defined(1 / x), le(-1, x), le(x, 1)) in theorem.hypotheses
    assert le(number(-1), 0) in theorem.hypotheses
    assert (
        forall(x, defined(x**x + log(x)), le(0, x), le(x, 1))
        in has_zero(x**x, x, 0 * ONE, ONE).hypotheses
    )


@pytest.mark.parametrize(
    ("function", "name", "high"),
    [
        (floor(x) - ONE / 2, x, ONE),
        (i - ONE / 2, i, ONE),
        (absolute(x), x, x),
        (coin(1, x), x, ONE),
    ],
)
def test_what_has_no_zero_by_the_rule(function, name, high):
    with pytest.raises(Refused):
        has_zero(function, name, -ONE, high)
