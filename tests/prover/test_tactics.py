"""The engine proves one claim of each kind, and none of their false neighbours."""

import json
from pathlib import Path

import pytest

from gtproofs.prover.explaining import explain
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine, models, unknowns
from gtproofs.syntax.parsing import parse_statement

ROWS = map(json.loads, (Path(__file__).parent / "problems/sums.jsonl").read_text().splitlines())
PROBLEMS = {row["name"]: row for row in ROWS}
POSITIVE = "x[i] > 0 for 1 <= i <= n"


def proofs(claim, where=(), integers="n", seconds=60):
    used = [name for name in integers if name in claim + "".join(where)]
    stated = parse_statement(claim, list(where), used)
    found = [engine.prove(goal, stated.hypotheses, seconds) for goal in stated.goals]
    assert all(
        t.establishes(g, stated.hypotheses) for t, g in zip(found, stated.goals, strict=True)
    )
    return found


def proofs_of(name):
    row = PROBLEMS[name]
    return proofs(row["claim"], row["where"], row["integers"])


EXAMPLES = """
pair_differences mediant triangle weighted_cauchy_schwarz chebyshev_opposite entropy_most
bhatia_davis regret pinsker euclidean_triangle soft_max_lower linear_rate fibonacci_sum heron
squares row_squares adagrad_square am_gm harmonic_half hundred binomial_lower_tail
"""


@pytest.mark.parametrize("name", EXAMPLES.split())
def test_each_method_proves_its_example(name):
    lines = "\n".join(map(str, explain(*proofs_of(name))))
    assert not [mark for mark in ('"[', "or_zero", "?") if mark in lines]


@pytest.mark.parametrize(
    "claim, where",
    [
        ("x <= 0 or x > 0", []),
        ("x > 0", ["x = 1 or x = 2"]),
        ("x < t for some t", []),
        ("x >= 0", ["x = t^2 for some t"]),
        ("x <= 0", ["x <= t for all t > -1"]),
        ("x[2*(n+1)] <= x[2*n+1]", ["x[i+1] <= x[i] for all i"]),
        ("sum(x[i], i, 1, n) <= n", ["n >= 0", "x[i] = 0 or x[i] = 1 for 1 <= i <= n"]),
        ("sum(x[n+1-i], i, 1, n) = sum(x[i], i, 1, n)", []),
        ("sum(x[i+1], i, 0, n-1) = sum(x[i], i, 1, n)", []),
        ("sum(1{x[i] >= t}, i, 1, n) <= sum(x[i], i, 1, n)/t", ["t > 0", POSITIVE]),
        ("x[3] = 8", ["x[0] = 1", "x[k+1] = 2*x[k] for k >= 0"]),
    ],
)
def test_connectives_quantifiers_and_spellings(claim, where):
    assert proofs(claim, where)


@pytest.mark.parametrize(
    "claim, where",
    [
        ("sum(x[i], i, 1, n) > 0", [POSITIVE]),  # the sum may be empty
        ("sum(1, i, 1, n) = n", []),
        ("maximum(x[i]^2, i, 1, n) >= 0", []),
        ("sum(x[i]/x[i], i, 1, n) >= 0", []),
        ("x[n+1] > 0", ["n >= 1", POSITIVE]),
        ("sum(x[i]*y[i], i, 1, n)^2 < sum(x[i]^2, i, 1, n)*sum(y[i]^2, i, 1, n)", ["n >= 1"]),
        ("sum(q^i, i, 0, n) = (1 - q^(n+1))/(1 - q)", ["n >= 0"]),
        ("sum((-1)^i*binomial(n, i), i, 0, n) = 0", ["n >= 0"]),
    ],
)
def test_false_claims_are_not_proved_even_if_no_probe_notices(claim, where, monkeypatch):
    monkeypatch.setattr(engine, "is_false", lambda *_: False)
    monkeypatch.setattr(unknowns, "is_plausible", lambda *_: True)
    with pytest.raises(Stuck):
        proofs(claim, where, seconds=0.4)


def test_short_sequences_break_no_true_claim_but_a_false_one():
    def is_false(claim, where, integers):
        stated = parse_statement(claim, where, integers)
        scope = engine.scope_of(stated.hypotheses)
        return any(models.is_false(scope, goal) for goal in stated.goals)

    assert not [n for n, r in PROBLEMS.items() if is_false(r["claim"], r["where"], r["integers"])]
    assert is_false("sum(p[i]^2, i, 1, n) <= 1/n", PROBLEMS["collision"]["where"], ["n"])


def test_a_lemma_is_one_line_of_the_proof():
    (line,) = explain(*proofs_of("gibbs"))
    assert "lemma.gibbs" in line.reason
