"""Functions of several variables: one claim for each method, and false ones beside them."""

import pytest

from gtproofs.prover.search import Stuck
from tests.prover.problem_sets import prove_line

TRUE = {
    "root of an equation": "log(1 + x) <= x/y for x > 0, y > 0, y^2 = 1 + x",
    "root of unknown sign": "abs(y) <= exp(x/2) for y^2 = 1 + x",
    "slope that might vanish": "exp(y) <= 1 - x for x < 1, (x - 1)*y = x",
    "curved condition": "sin(x)/x > 0.25 for x > 0, x^2 < 6",
    "two rays": "cosh(x) > 3.7 for x^2 >= 4",
    "ratio as the variable": "(x - y)/(log(x) - log(y)) <= (x + y)/2 for x > y > 0",
    "monotone function": "sin(a*x) >= a*sin(x) for 0 <= a <= 1, 0 <= x <= pi",
    "rational bounds": "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2(p-q)^2 + 4/9*(p-q)^4"
    " for 0 < p < 1, 0 < q < 1",
    "bounds of powers": "x^y + y^x > 1 for x > 0, y > 0",
    "critical point or bound": "x >= a*log(x) for a > 0, x > 0, x >= 2a*log(a)",
    "symmetry": "exp(x)*(x-y)*(x-z) + exp(y)*(y-z)*(y-x) + exp(z)*(z-x)*(z-y) >= 0",
    "common zero": "x^(1-a)*y^a + x^a*y^(1-a) <= x + y for x > 0, y > 0, 0 <= a <= 1",
    "bounded induction": "m^k*binomial(n, k) <= n^k*binomial(m, k) for 0 <= k <= n <= m",
    "zero base in a log": "x*log(x^x) >= -1/5 for x >= 0",
    "sub-Gaussian": "(1-p)*exp(-t*p) + p*exp(t*(1-p)) <= exp(t^2/(4log(1/p))) for 0 < p < 1, t > 0",
    "advanced composition": "sqrt(2k*log(1/d))*t + k*t*(exp(t) - 1) <= u"
    " for 0 < u < 1, 0 < d < 1/2, k >= 1, t = u/(2sqrt(2k*log(1/d)))",
    "cancelled argument": "sqrt((x/x)^2) = x/x for x > 0",
    "zero argument": "sin(0/x) <= 10 for x > 0",
}
FALSE = [
    "log(1 + x) <= x/y for x > 0, y^2 = 1 + x",
    "cosh(x) > 3.8 for x^2 >= 4",
    "x >= a*log(x) for a > 0, x > 0, x >= a*log(a)",
    "binomial(n, k) <= binomial(n, k + 1) for 0 <= 2k <= n",
    "sqrt((x/x)^2) = x/x",
    "sin(0/x) <= 10",
    "(x/x)^y != 0",
]


@pytest.mark.parametrize("method", TRUE)
def test_it_is_proved(method):
    prove_line(TRUE[method])


@pytest.mark.parametrize("line", FALSE)
def test_a_false_claim_sticks_without_naming_a_point(line):
    with pytest.raises(Stuck) as stuck:
        prove_line(line, seconds=1)
    assert "false" not in str(stuck.value)
    assert " at " not in str(stuck.value)
