import pytest

from gtproofs.prover.search import find_proof
from gtproofs.syntax.parsing import parse_relations


@pytest.mark.parametrize(
    "identity",
    [
        "sin(-5pi/2) = -1",
        "cos(3pi) = -1",
        "sin(pi/6) = 1/2",
        "tan(pi/3) = sqrt(3)",
        "cos(7pi/4) = 1/sqrt(2)",
        "atan(-1) = -pi/4",
        "sin(pi - x) = sin(x)",
        "cos(3x) = 4cos(x)^3 - 3cos(x)",
        "sin(x) + sin(y) = 2sin((x+y)/2)*cos((x-y)/2)",
        "sqrt(2)*sin(x + pi/4) = sin(x) + cos(x)",
    ],
)
def test_identities(identity):
    (goal,) = parse_relations(identity)
    assert find_proof(goal, [], seconds=60).establishes(goal, [])
