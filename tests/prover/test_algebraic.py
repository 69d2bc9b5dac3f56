from random import Random

import pytest

from gtproofs.kernel.terms import le, variable
from gtproofs.prover.context import attempt
from gtproofs.prover.explaining import explain
from gtproofs.prover.polynomials.algebraic import by_cones, by_squares
from gtproofs.prover.search import Search
from tests.prover.problem_sets import own_problem

ABC = "a, b, c > 0"
TRUE = {
    "Schur": "x*(x-y)*(x-z) + y*(y-x)*(y-z) + z*(z-x)*(z-y) >= 0 for x, y, z >= 0",
    "cyclic": "a/(b+c) + b/(c+d) + c/(d+a) + d/(a+b) >= 2 for a, b, c, d > 0",
    "zero off the diagonal": "a^2*b + b^2*c + c^2*a + a*b*c <= 4 for a, b, c >= 0, a+b+c = 3",
    "irrational zero on a face": "(a^2 - 2b^2)^2 + c*(a^3 + b^3 + c^3) >= a*b^2*c for a, b, c >= 0",
    "real variables": "2(x+y+z) - x*y*z <= 10 for x^2 + y^2 + z^2 = 9",
    "triangle": "a^2*b*(a-b) + b^2*c*(b-c) + c^2*a*(c-a) >= 0 for a+b > c, b+c > a, c+a > b",
    "box": "a/(b+1) + b/(a+1) + (1-a)*(1-b) <= 1 for 0 <= a <= 1, 0 <= b <= 1",
    "strict on a closed domain": "1/(a^2 + b*c) > 0 for a, b, c >= 0, a*b + b*c + c*a = 1",
    "product one": f"1/(a^3*(b+c)) + 1/(b^3*(c+a)) + 1/(c^3*(a+b)) >= 3/2 for {ABC}, a*b*c = 1",
    "implicit scale": f"a + b + c <= 3 for {ABC}, a^2 + b^2 + c^2 + a*b*c = 4",
    "quadratic in the scale": f"1/a+1/b+1/c >= a+b+c for {ABC}, a^2+b^2+c^2+a*b*c = 4",
    "slack": f"a^2 + b^2 + c^2 >= sqrt(3)*a*b*c for {ABC}, a + b + c >= a*b*c",
    "defined variable": f"8(s-a)*(s-b)*(s-c) <= a*b*c for {ABC}, s = (a+b+c)/2",
    "squares below": "a^2/(b-c)^2 + b^2/(c-a)^2 + c^2/(a-b)^2 >= 2 for a != b, b != c, c != a",
    "roots above": f"sqrt(2a/(a+b)) + sqrt(2b/(b+c)) + sqrt(2c/(c+a)) <= 3 for {ABC}",
    "roots below": f"a/sqrt(a^2+8b*c) + b/sqrt(b^2+8c*a) + c/sqrt(c^2+8a*b) >= 1 for {ABC}",
    "cube roots": f"(a+2b)^(1/3) + (b+2c)^(1/3) + (c+2a)^(1/3) <= 3*3^(1/3) for {ABC}, a+b+c = 3",
    "roots of variables": f"sqrt(a) + sqrt(b) + sqrt(c) >= a*b + b*c + c*a for {ABC}, a+b+c = 3",
    "fourth root": "a^2/b + b^2/a >= 2((a^4 + b^4)/2)^(1/4) for a, b > 0",
    "sign from the condition": "x/(1-x^2) + y/(1-y^2) >= 2sqrt(2) for x, y > 0, x^2 + y^2 = 1",
    "surd in the condition": "a*b*(a - b) <= sqrt(3)/2 for a, b >= 0, a + b = sqrt(3)",
    "cube roots below": "(a/(a+7b))^(1/3) + (b/(b+7a))^(1/3) >= 1 for a, b > 0",
    "ratios": f"(a-1+1/b)*(b-1+1/c)*(c-1+1/a) <= 1 for {ABC}, a*b*c = 1",
    "absolute values": "abs(a + b) <= sqrt(2a^2 + 2b^2)",
}
FALSE = [
    f"a/(b+c) + b/(c+a) + c/(a+b) > 3/2 for {ABC}",
    f"a/(b+c) + b/(c+a) + c/(a+b) >= 3/2 + 1e-30 for {ABC}",
    "a/(b+c) + b/(c+a) + c/(a+b) >= 3/2 for a, b, c >= 0",
    "a^2*b + b^2*c + c^2*a >= a*b^2 + b*c^2 + c*a^2 for a, b, c > 0",
    "sqrt(a*b) <= (a + b)/2 for a*b >= 0",
    "sqrt(a - b) >= 0 for a, b > 0",
    "a + b + c >= 3 for a*b*c = 1",
    f"a + b + c >= 3 for {ABC}, a*b*c <= 1",
]


def proof(line, method=by_cones):
    statement = own_problem(line).statement
    (goal,) = statement.goals
    theorem = attempt(method, Search.of(frozenset(statement.hypotheses)), goal, 1)
    assert theorem is None or theorem.establishes(goal, statement.hypotheses)
    return theorem


@pytest.mark.parametrize("name", TRUE)
def test_proves(name):
    assert proof(TRUE[name])


@pytest.mark.parametrize("line", FALSE)
def test_does_not_prove_what_is_false_or_undefined_somewhere(line):
    assert not proof(line)


def test_squares_reach_irrational_zeros():
    assert proof("(a^2 + b^2 + c^2)^2 >= 3(a^3*b + b^3*c + c^3*a)", by_squares)


def test_a_symmetric_case_is_shown_once():
    lines = list(map(str, explain(proof(TRUE["Schur"]))))
    assert sum("by symmetry" in line for line in lines) == 3
    assert len(lines) < 12


@pytest.mark.parametrize("seed", range(10))
def test_a_sharp_bound_is_proved_and_a_sharper_one_is_not(seed):
    """The weighted inequality of the means, with its zero in a random rational direction."""
    random, names = Random(seed), [variable(name) for name in "xyz"]
    x, y, z = (random.randint(1, 6) * name for name in names)
    context = Search.of(frozenset(le(0, name) for name in names))
    assert attempt(by_cones, context, le(27 * x * y * z, (x + y + z) ** 3), 1)
    assert not attempt(by_cones, context, le(27001 * x * y * z, 1000 * (x + y + z) ** 3), 1)
