"""One goal of each kind that the search knows, with hypotheses as derivations give them."""

import pytest
from flint import fmpq

from gtproofs.kernel.terms import (
    TOTAL,
    Signature,
    build,
    defined,
    le,
    lt,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import RULES, premises
from gtproofs.logic import sampling as notions
from gtproofs.prover.algebra.simplex import cancelling_weights
from gtproofs.prover.search import Stuck, find_proof
from gtproofs.syntax.parsing import parse_relations

n, x = variable("n", integer=True), variable("x")
UNKNOWNS = {variable(name): variable_of(name, Signature(("real",), TOTAL))(n) for name in "ABCD"}
ROOT = "(2n*k - 2k + n + sqrt((2n*k - 2k + n)^2 - 4n^2*k^2))/(2n^2)"
TRUE = {
    "integers gain 1": "n >= 2k + 1 for n > 2k",
    "integers round": "k >= 1 for 2k >= 1",
    "unequal": "k >= 1 for k != 0, k >= 0",
    "absurd": "0 < 0 for x^2 < 1, x > 2",
    "corner": "1/((n-k)*(n-k-1)) <= 1/(n-k-1)^2 for k >= 1, n >= 2k + 2",
    "constant": "sqrt(2pi)*k >= 5k/2 + 1/1000 for k >= 1",
    "binomial": "binomial(n,k+1)*(k+1) = (n-k)*binomial(n,k) for n >= 0",
    "logs": "exp(-k*log(k/(n*q))) = (n*q/k)^k for 0 < k < n, q > 0",
    "zero bases": "q^(k+1)*(1-q)^n = (q-q^2)*q^k*(1-q)^k*(1-q)^(n-k-1) for 0 <= q <= 1, 0 <= k < n",
    "equation": "q^k*(1-2q)^(n-2k-2) = q^k for n = 2k + 2, 0 <= q <= 1/2, k >= 0",
    "branches": "abs(x + y) <= max(abs(x), 1) + abs(y)",
    "multiple": "(k+1)*A/(n-k) + k^2*C <= (k+1)*n/(n-k) + k^2/n"
    " for A <= n and C <= 1/n and 0 <= k < n",
    "products": "A*C <= B*D for 0 <= A <= B, 0 <= C <= D",
    "congruence": "sqrt(A/x) + log(1 + A) <= sqrt(B/x) + log(1 + B) for 0 <= A <= B, x > 0",
    "exponent": "(p*q)^(k-1) <= ((p+q)/2)^(2k-2) for p >= 0, q >= 0, k >= 1",
    "root": f"{ROOT} <= 1/2 for k >= 1, n >= 2k + 2",
    "substitution": f"n^2*q^2 + k^2 = (2n*k - 2k + n)*q for q = {ROOT}, k >= 1, n >= 2k + 2",
    "mode": "q^a*(1-q)^b <= (a/(a+b))^a*(b/(a+b))^b for 0 <= q <= 1, a > 0, b > 0",
    "subdivision": "abs(atan(x) - x/(1 + 0.28x^2)) <= 0.005 for -1 <= x <= 1",
    "inner zero": "x*exp(-x) <= 1/e",
    "open end": "tan(x) > x + x^3/3 for 0 < x < pi/2",
    "singular end": "x*log(1 - exp(-x)) >= -1/2 for x > 0",
    "oscillating": "sin(cos(x)) < cos(sin(x))",
    "logarithmic": "log(log(x)) <= log(x)/e for x > 1",
    "gamma": "gamma(x + 1/2) < sqrt(x)*gamma(x) for x > 0",
    "concave": "x^(1-s) < gamma(x+1)/gamma(x+s) for x > 0, 0 < s < 1",
    "square slope": "(1-p)*exp(-t*p) + p*exp(t*(1-p)) <= exp(t^2/8) for 0 <= p <= 1",
    "vanishing side": "n*p*(1-p)^n <= 1/e for 0 <= p <= 1, n >= 0",
    "centre": "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= log((1-q)/q)/(1-2q)*(p-q)^2"
    " for 0 < p < 1, 0 < q < 1/2",
    "irrational bound": "sin(x)/sin(y) < x/y for 0 < y < x, x < pi/2",
    "touching": "sin(x) + sin(y) + sin(x+y) <= 3sqrt(3)/2 for 0 <= x <= 3, 0 <= y <= 3",
    "induction": "(1+x)^n >= 1 + n*x for x >= -1, n >= 0",
    "each value": "abs(sin(n)) > 0.008 for 1 <= n <= 300",
    "between integers": "n^(1/n) <= 3^(1/3) for n >= 1",
}
FALSE = [
    "x/x = 1",
    "0*log(x) = 0 for x >= 0",
    "A*C <= B*D for A <= B and C <= D",
    "sqrt(x*y) = sqrt(x)*sqrt(y) for x*y >= 0",
    "q^k > 0 for 0 <= q <= 1, k >= 0",
    "q^k = q*q^(k-1) for q >= 0, k >= 0",
    "y >= 2x + 1 for y > 2x",
    "x*exp(-x) < 1/e",
    "abs(sin(n)) > 0.008 for 1 <= n <= 400",
]


def proved(text):
    claim, _, where = text.partition(" for ")
    goal, *given = (
        substitute(relation, UNKNOWNS)
        for part in filter(None, (claim, where))
        for relation in parse_relations(part, ["n", "k"])
    )
    theorem = find_proof(goal, given, seconds=20)
    assert theorem.conclusion is goal
    assert theorem.hypotheses <= set(given)
    return theorem


def fact_names(theorem):
    return {fact.name for fact in theorem.facts}


@pytest.mark.parametrize("kind", TRUE)
def test_it_is_proved_and_every_step_can_be_made_again(kind):
    waiting, seen = [proved(TRUE[kind])], set()
    while waiting:
        if (step := waiting.pop()) not in seen:
            seen.add(step)
            again = RULES[step.rule](*step.inputs)
            assert (again.hypotheses, again.conclusion) == (step.hypotheses, step.conclusion)
            waiting += premises(step.inputs)


@pytest.mark.parametrize("text", FALSE)
def test_what_is_false_somewhere_is_not_proved(text):
    with pytest.raises(Stuck):
        proved(text)


def test_pinsker_is_proved_outright():
    text = "p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2(p-q)^2 for 0 < p < 1, 0 < q < 1"
    assert fact_names(proved(text)) <= {"Mean value theorem", "Taylor's theorem"}


@pytest.mark.parametrize("bound", ["> {}*exp(1/(12n+1))", "< {}*exp(1/(12n))", ">= {}"])
def test_robbins_rests_on_stirlings_limit_and_not_his_series(bound):
    names = fact_names(proved(f"n! {bound.format('sqrt(2pi*n)*(n/e)^n')} for n >= 1"))
    assert "Stirling's limit" in names
    assert "Stirling's series" not in names


def test_a_choice_needs_only_the_branch_it_takes():
    assert not find_proof(le(0, build("ite", lt(0, x), 1 / x, 0)), [], seconds=20).hypotheses


def test_a_mean_is_not_taken_to_be_defined():
    mean = notions.expectation(notions.phi(n, 1))
    with pytest.raises(Stuck, match="could not show"):
        find_proof(le(0, mean**2), [], seconds=20)
    assert find_proof(le(0, mean**2), [defined(mean)], seconds=20).hypotheses == {defined(mean)}


def test_running_out_of_time_spoils_no_later_search():
    (goal,) = parse_relations("log(1 + z^2) <= 17z^2/16")
    with pytest.raises(Stuck, match="within"):
        find_proof(goal, [], seconds=0)
    assert find_proof(goal, [], seconds=20).conclusion is goal


def test_weights_cancel_the_rows_only_with_a_strict_one():
    rows = [{"x": fmpq(2), "y": fmpq(-2)}, {"y": fmpq(1), "x": fmpq(-1)}, {"z": fmpq(1)}]
    assert cancelling_weights(rows, [True, False, False]) == {0: 1, 1: 2}
    assert cancelling_weights(rows, [False, False, True]) is None
