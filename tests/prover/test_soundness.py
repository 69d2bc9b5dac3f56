"""Claims that are false by construction go straight to the proof search, which must fail.

`prove` would hide a wrong proof behind a counterexample that it found first.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs.kernel.terms import number, variable
from gtproofs.prover.search import Stuck, find_proof
from gtproofs.refuter.examples import Witness, confirmed
from gtproofs.refuter.search import find_counterexample
from gtproofs.refuter.second_opinion import mpmath_agrees
from gtproofs.syntax.parsing import parse_statement

# Each is at least 0 for -1 < u, and 0 at u = 0.
TOUCHING = [
    "U^2",
    "U^4 + U^3 + U^2",
    "abs(U)",
    "exp(U) - 1 - U",
    "U - log(1 + U)",
    "(1 + U)*log(1 + U) - U",
    "1 + U/2 - sqrt(1 + U)",
    "cosh(U) - 1",
    "cos(U) - 1 + U^2/2",
    "U*atan(U)",
    "1/(1 + U) - 1 + U",
    "U^2*gamma(2 + U)",
]
FAULTS = {
    "moved by 1e-30": "{f} >= 1e-30",
    "narrow violation": "{f} + 1e-9 >= exp(-10^24*U^2)",
    "strict at a touching point": "{f} > 0",
    "one undefined point": "{f} + U/U >= 0",
    "an undefined point that cancels": "{f} + 0*log(U^2) >= 0",
    "a root of a negative": "{f} + sqrt(U^2 - 1e-60) >= 0",
}
HUGE = [
    "log(x) <= 1000{c}",
    "atan(x) <= pi/2 - 1e-30/{c}",
    "x^{c} >= exp(x/10^20)",
    "x/(x + {c}) <= 1 - 1e-30",
    "sqrt(x + {c}) - sqrt(x) >= 1e-30",
    "gamma(x + 1) >= (1 + 1e-30/{c})*sqrt(2pi*x)*(x/e)^x",
]
x = variable("x")


def check_is_refuted_and_not_proved(statement):
    with pytest.raises(Stuck):
        find_proof(statement.goals[0], statement.hypotheses, seconds=0.15)
    assert mpmath_agrees(find_counterexample(statement.goals, statement.hypotheses, seconds=60))


@pytest.mark.parametrize("fault", FAULTS)
@settings(max_examples=10)
@given(
    touching=st.sampled_from(TOUCHING),
    place=st.fractions(-5, 5, max_denominator=1000),
    domain=st.sampled_from(["-1 < U", "-1/2 <= U <= 3", "0 <= U < 1", "-1 < U <= 0"]),
)
def test_a_fault_at_one_place(fault, touching, place, domain):
    claim, where = (
        t.replace("U", f"(x - ({place}))") for t in (FAULTS[fault].format(f=touching), domain)
    )
    statement = parse_statement(claim, [where])
    assert mpmath_agrees(
        confirmed(statement.goals, statement.hypotheses, Witness({x: number(place)}))
    )
    check_is_refuted_and_not_proved(statement)


@settings(max_examples=12)
@given(claim=st.sampled_from(HUGE), constant=st.integers(1, 9), integer=st.booleans())
def test_a_fault_at_a_huge_argument(claim, constant, integer):
    statement = parse_statement(claim.format(c=constant), ["x >= 2"], ["x"] * integer)
    check_is_refuted_and_not_proved(statement)
