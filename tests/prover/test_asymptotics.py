"""Limits, orders, suprema and infima."""

import pytest

from gtproofs import prove, replay
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.refuter.asymptotics import counterexample
from gtproofs.syntax.parsing import parse_relations, parse_statement

TRUE = [
    "(1 + 1/n)^n = e - e/(2*n) + O(1/n^2) as n -> inf",
    "log(n) = o(n^a) as n -> inf; a > 0",
    "log(n!) = n*log(n) - n + O(log(n)) as n -> inf",
    "sin(x) = x - x^3/6 + O(x^5) as x -> 0",
    "n*(2 + sin(n)) = Theta(n) as n -> inf",
    "(1 + x/n)^n = exp(x) + O(1/n) as n -> inf, uniformly in x; -1 <= x <= 1",
    "a[n] = O(1/n) as n -> inf; 0 <= a[k] <= 3/k + log(k)/k^2 for k >= 1",
    "sum(1/k, k, 1, n) = log(n) + euler_gamma + O(1/n) as n -> inf",
    "sum(k^(-3/2), k, 1, n) = zeta(3/2) + O(1/sqrt(n)) as n -> inf",
    "sum(1/(k*log(k)), k, 2, n) = log(log(n)) + O(1) as n -> inf",
    "sum(1 - (1 - 1/i^2)^n, i, 1, inf) = O(sqrt(n)) as n -> inf",
    "integral(1/log(t), t, 2, x) = Theta(x/log(x)) as x -> inf",
    "infimum(h^(2*b) + 1/(n*h), h, 0, inf) = Theta(n^(-2*b/(2*b+1))) as n -> inf; b > 0",
    "supremum(x*exp(-x), x, 0, inf) = 1/e",
    "supremum(x/(1+x), x, 0, inf) = 1",
    "limit(x^x, x, 0) = 1",
    "limit(zeta(s) - 1/(s-1), s, 1) = euler_gamma",
    "limit(1/(1 + r*x), x, inf) <= 1; r >= 0",
    "limit(sin(pi*n), n, inf) = 0",
]
FALSE = [
    "n*log(n) = O(n) as n -> inf",
    "1/n = o(1/(2*n+1)) as n -> inf",
    "sqrt(n) = Theta(n) as n -> inf",
    "x*sin(x) = O(1) as x -> inf",
    "n^a = O(n) as n -> inf; a > 0",
    "x^n = o(1) as n -> inf, uniformly in x; 0 < x < 1",
    "a[n] = O(1/n) as n -> inf; 0 <= a[k] <= 1/sqrt(k) for k >= 1",
    "sum(1/k, k, 1, n) = O(1) as n -> inf",
    "infimum(h^4 + 1/(n*h), h, 0, inf) = O(1/n) as n -> inf",
    "limit(sin(pi*x), x, inf) = 0",
    "limit(abs(x)/x, x, 0) = 1",
    "limit(1/x, x, 0) >= 0",
    "limit(1/(1 + r*x), x, inf) = 0; r >= 0",
]


def stated(line):
    claim, *where = line.split("; ")
    return parse_statement(claim, where, ["n"] * ("n -> " in claim or ", n, inf" in claim))


@pytest.mark.parametrize("line", TRUE)
def test_true_claims_are_proved(line):
    statement = stated(line)
    for goal in statement.goals:
        assert engine.prove(goal, statement.hypotheses, 60).establishes(goal, statement.hypotheses)


@pytest.mark.parametrize("line", FALSE)
def test_false_claims_are_refuted_and_not_proved(line):
    statement = stated(line)
    assert counterexample(statement.claimed, statement.hypotheses, 60)
    with pytest.raises(Stuck):
        engine.prove(statement.claimed[0], statement.hypotheses, 0.2)


def test_an_order_gives_constants_that_serve(tmp_path):
    claim = "sqrt(n^2 + 9*n) - n - 9/2 = Theta(1/n) as n -> inf"
    decision = prove(claim, integers="n", timeout=60, certificate=tmp_path / "proof.json")
    (found,) = decision.to_json()["constants"]
    low, high, start = (
        approximate(parse_relations(f"{found[key]} = 0")[0].args[0], {})
        for key in ("lower", "constant", "threshold")
    )
    for n in (start, 3 * start, 100 * start):
        assert 0 < low <= n * abs((n**2 + 9 * n) ** 0.5 - n - 4.5) <= high
    assert f"for n >= {found['threshold']}" in str(decision)
    assert replay(tmp_path / "proof.json").verdict == "proved"


def test_a_false_order_gives_its_family(tmp_path):
    claim = "k/n = o(1) as n -> inf, uniformly in k"
    decision = prove(claim, "1 <= k <= n", ["n", "k"], 60, tmp_path / "refutation.json")
    assert (decision.verdict, decision.witness) == ("refuted", {"n": "j", "k": "j"})
    assert replay(tmp_path / "refutation.json").verdict == "refuted"
