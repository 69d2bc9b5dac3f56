"""One claim for each method about integrals, series and explicit sums."""

import pytest

from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics.engine import prove
from tests.prover.problem_sets import own_problem

EXAMPLES = {
    "antiderivative": "integral(t*exp(-a*t), t, 0, inf) = 1/a^2 for a > 0",
    "corners": "integral(min(1, a*exp(-b*t)), t, 0, inf) = (1 + log(a))/b for a >= 1, b > 0",
    "beta integral": "integral(t^a*(1-t)^b, t, 0, 1) = beta(a + 1, b + 1) for a > 0, b > 0",
    "simpler integrand": "integral(t^n/(1 + t), t, 0, 1) >= 1/(2*(n + 1)) for n >= 0",
    "moving end": "integral(exp(t^2), t, 0, x) <= (exp(x^2) - 1)/x for x > 0",
    "quadrature": "integral(exp(sin(t)), t, 0, 1) > 1.63",
    "derivative": "diff(x^2*log(x), x) = x + 2*x*log(x) for x > 0",
    "power series": "sum(k*x^k, k, 1, inf) = x/(1 - x)^2 for abs(x) < 1",
    "as an integral": "sum(k^(-p), k, n + 1, inf) <= n^(1 - p)/(p - 1) for n >= 1, p > 1",
    "enclosure": "sum(sqrt(k)/2^k, k, 1, inf) < 1.35",
    "remainder": "abs(sum((-1)^k/k, k, 1, n) + log(2)) <= 1/(n + 1) for n >= 1",
    "simpler terms": "sum(floor(n/2^k), k, 1, m) <= n for n >= 0, m >= 1",
    "library": "sum(x^j/j!, j, k, inf) <= x^k*exp(x)/k! for x >= 0, k >= 0",
}
DIVERGENT = [
    "integral(1/t^2, t, -1, 1) = -2",
    "integral(t/(1 + t^2), t, -inf, inf) = 0",
    "sum(2^k, k, 0, inf) = -1",
    "sum((-1)^k, k, 0, inf) = 1/2",
]


@pytest.mark.parametrize("line", EXAMPLES.values(), ids=EXAMPLES)
def test_each_method_proves_its_example(line):
    statement = own_problem(line).statement
    (goal,) = statement.goals
    assert prove(goal, statement.hypotheses, 60).establishes(goal, statement.hypotheses)


@pytest.mark.parametrize("line", DIVERGENT)
def test_what_diverges_has_no_value(line):
    with pytest.raises(Stuck):
        prove(*own_problem(line).statement.goals, [], 0.5)
