import pytest

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.terms import build
from gtproofs.prover.context import Failed
from gtproofs.prover.forms import collected
from gtproofs.prover.polynomials import squares
from gtproofs.prover.search import Search
from tests.prover.problem_sets import own_problem


def proof_by(method, line):
    statement = own_problem(line).statement
    (goal,), context = statement.goals, Search.of(frozenset(statement.hypotheses))
    context.prepare()
    goal = build(goal.op, 0, collected(gap(goal)))
    assert method(context, goal, 3).establishes(goal, statement.hypotheses)


@pytest.mark.parametrize(
    "line",
    [
        "x^4*y^2 + x^2*y^4 + 1 >= 3x^2*y^2",
        "(a+b)*(b+c)*(c+a) >= 8a*b*c for a, b, c > 0",
        "x*y*z < 1 for x^2 + y^2 + z^2 < 1",
        "x + y <= 1.4143 for x^2 + y^2 = 1",
        "sin(x)*cos(x) <= 1/2",
    ],
)
def test_sums_of_squares(line):
    proof_by(squares.sum_of_squares, line)


@pytest.mark.parametrize("line", ["x^4 + y^4 + 2 >= (4 + 1e-30)*x*y", "x^4 + y^4 + 2 > 4x*y"])
def test_rounding_does_not_hide_a_tiny_violation(line):
    with pytest.raises(Failed):
        proof_by(squares.sum_of_squares, line)
