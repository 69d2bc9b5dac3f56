"""Floors, the error function, the incomplete gamma function, Lambert's W and zeta."""

import pytest

from gtproofs.prover.search import Stuck
from tests.prover.problem_sets import prove_line

TRUE = [
    "floor(x) >= x/2 for x >= 1",
    "ceil(x) <= 2x for x >= 1/2",
    "floor(x) + floor(x + 1/3) + floor(x + 2/3) = floor(3x)",
    "floor(n/2)*ceil(n/2) = floor(n^2/4)",
    "floor(floor(x)/m) = floor(x/m) for m >= 1",
    "floor(sqrt(floor(x))) = floor(sqrt(x)) for x >= 0",
    "erfc(x/sqrt(2))/2 >= x/(1 + x^2)*exp(-x^2/2)/sqrt(2pi)",
    "erf(x) >= sqrt(1 - exp(-x^2)) for x >= 0",
    "erfc(t/(s*sqrt(2))) <= exp(-t^2/(2s^2)) for t >= 0, s > 0",
    "digamma(1 + x) + euler_gamma <= zeta(2)*x for x >= 0",
    "zeta(s) > 1/(s - 1) + 1/2 for s > 1",
    "zeta(4) = pi^4/90",
    "lambertw(x) >= log(x) - log(log(x)) for x >= e",
    "uppergamma(a, x) <= 2x^(a-1)*exp(-x) for a >= 1, x >= 2a",
    "uppergamma(2, x) = (1 + x)*exp(-x) for x > 0",
    "lowergamma(a, x) <= x^a/a for x > 0, a > 0",
]
FALSE = [
    "floor(x) >= x/2 for x > 0",
    "ceil(sqrt(floor(x))) = ceil(sqrt(x)) for x >= 0",
    "floor(floor(x)/y) = floor(x/y) for y >= 1",
    "erfc(x) <= exp(-x^2)",
    "zeta(s) > 1/(s - 1) + 0.58 for s > 1",
    "lambertw(x) <= x",
    "uppergamma(a, x) <= x^(a-1)*exp(-x) for a > 0, x >= 2a",
]


@pytest.mark.parametrize("line", TRUE)
def test_it_is_proved(line):
    prove_line(line)


@pytest.mark.parametrize("line", FALSE)
def test_a_false_claim_is_not(line):
    with pytest.raises(Stuck):
        prove_line(line, seconds=1)
