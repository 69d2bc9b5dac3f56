"""The facts on exchange and independence, at instances that are computed apart from them."""

from math import e

import pytest

from gtproofs.kernel.computing import UNIFORM, informed
from gtproofs.kernel.definitions import mean
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    SEQUENCE,
    body_at,
    build,
    function_of,
    le,
    substitute,
    variable,
    variable_of,
)
from gtproofs.logic.deduction import textbook
from gtproofs.numerical.evaluation import approximate

i, j = (variable(name, integer=True) for name in "ij")
omega, s = variable("omega"), variable_of("s", SEQUENCE)


def sides(theorem):
    return [approximate(side) for side in theorem.conclusion.args]


@pytest.mark.parametrize("name", ["series in two parts", "series from two parts"])
@pytest.mark.parametrize("start", [0, 1, 4])
def test_a_series_splits(name, start):
    theorem = textbook(name, s=function_of(i, 1 / build("factorial", i)), m=0, n=start)
    assert sides(theorem) == pytest.approx([e, e]) and le(0, start) in theorem.hypotheses


def test_a_double_series_must_converge_absolutely():
    term = (-HALF) ** i / (3 * ONE) ** j
    theorem = textbook("double series", w=function_of((i, j), term), m=0, n=1)
    assert sides(theorem) == pytest.approx([1 / 3, 1 / 3])
    (condition,) = theorem.hypotheses
    assert body_at(body_at(condition.args[0], i), j) is absolute(term)


def below(draw, level):
    return build("ite", le(draw, level), 1, 0)


@pytest.mark.parametrize("name", ["mean of a series", "mean from a series"])
def test_a_series_is_averaged_term_by_term(name):
    terms = function_of((i, omega), HALF**i * below(UNIFORM(1, omega), ONE / 3))
    left, right = textbook(name, X=terms, m=1).conclusion.args
    assert left.data == mean
    total = sum(informed().value(body_at(right, ONE * place)) for place in range(1, 40))
    assert float(total) == pytest.approx(1 / 3)


@pytest.mark.parametrize("last", [1, 2, 3])
def test_a_function_sees_only_its_own_block(last):
    both = function_of(s, below(s(2), ONE / 3) + 2 * below(s(3), HALF))
    draws = function_of((i, omega), below(UNIFORM(i, omega), HALF))
    theorem = textbook("independent blocks", X=draws, F=both, G=both, n=last)
    assert informed().is_true(theorem.conclusion)


def test_a_function_cannot_read_between_the_terms():
    """Independence says nothing of X(1/2), where these draws would all be the same."""
    place = build("ite", le(i, build("floor", i)), i, 0)
    draws = function_of((i, omega), below(UNIFORM(place, omega), HALF))
    F, G = (function_of(s, s(at)) for at in (3 * HALF, 7 * HALF))
    theorem = textbook("independent blocks", X=draws, F=F, G=G, n=2)
    assert informed().is_true(theorem.conclusion)
    assert function_of(i, i)(HALF) is build("floor", HALF)


@pytest.mark.parametrize("last", [1, 2])
def test_the_earlier_terms_are_averaged_first(last):
    """Here they are coins. Those after the last read as 0, so the next is not used twice."""
    draws = function_of((i, omega), below(UNIFORM(i, omega), ONE / (i**2 + 1)))
    x = variable("x")
    H = function_of((s, x), (s(1) + 2 * s(2) + x) ** 2)
    joint, iterated = textbook("iterated mean", X=draws, H=H, n=last).conclusion.args
    inner, value = body_at(iterated, omega), informed().value
    following, chance = draws(last + 1, omega), ONE / ((last + 1) ** 2 + 1)
    given = [substitute(inner, {following: side * ONE}) for side in (0, 1)]
    assert value(joint) == value((1 - chance) * given[0] + chance * given[1])
