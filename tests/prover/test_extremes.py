import pytest

from gtproofs.prover.context import Failed
from gtproofs.prover.search import Search
from gtproofs.prover.subdivision.interval_arithmetic import by_extremes, within_implied_bounds
from tests.prover.problem_sets import own_problem


def proves(method, line):
    statement = own_problem(line).statement
    (goal,), context = statement.goals, Search.of(frozenset(statement.hypotheses))
    context.prepare()
    return method(context, goal, 2).establishes(goal, statement.hypotheses)


@pytest.mark.parametrize(
    "line",
    [
        "cos(x)*cos(y)*exp(-(x-pi)^2 - (y-pi)^2) <= 1 for -100 <= x <= 100",
        "20exp(-sqrt(x^2 + y^2)) + exp(cos(x*y)) <= 20 + e",
        "(1 + cos(x*y))/(2 + x^2 + y^2) <= 1",
    ],
)
def test_bounds_that_are_attained(line):
    assert proves(by_extremes, line)


def test_an_attained_bound_is_not_strict():
    with pytest.raises(Failed):
        proves(by_extremes, "cos(x)*exp(-y^2) < 1")


def test_a_disc_bounds_its_variables():
    assert proves(within_implied_bounds, "sin(x) + exp(y) < 3.1 for x^2 + y^2 <= 1")
