"""Each method for random variables proves its example, and no false neighbour is proved."""

import json
from pathlib import Path

import pytest

import gtproofs
from gtproofs.claims.runs import Run
from gtproofs.derivations.lemmas import concentration_inequalities as classical
from gtproofs.derive import claim, integers, random_sequences
from gtproofs.prover.explaining import explain
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine, models
from gtproofs.syntax.parsing import parse_statement

FILE = Path(__file__).parent / "problems/probability.jsonl"
PROBLEMS = {row["name"]: row for row in map(json.loads, FILE.read_text().splitlines())}
EXAMPLES = """
chebyshev paley_zygmund bonferroni union_delta pearson_kurtosis scarf independent_copy weak_law
dependent_mean subgaussian_max sub_variance sub_dependent subgamma_tail hoeffding_ranges
chernoff_full bernstein poisson_inverse poisson_two normal_norm chi_root uniform_log uniform_max
"""


def proof_of(name, changes=(), seconds=60):
    row = json.dumps(PROBLEMS[name])
    for old, new in changes:
        assert old in row
        row = row.replace(old, new)
    stated = parse_statement(*map(json.loads(row).get, ("claim", "where", "integers", "random")))
    theorem = engine.prove(*stated.goals, stated.hypotheses, seconds)
    assert theorem.establishes(*stated.goals, stated.hypotheses)
    return theorem


@pytest.mark.parametrize("name", EXAMPLES.split())
def test_each_method_proves_its_example(name):
    lines = "\n".join(map(str, explain(proof_of(name))))
    assert lines
    assert not [mark for mark in ('"[', "or_zero", "?") if mark in lines]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("chebyshev", "/t^2", "/(2*t^2)"),
        ("bonferroni", "2*delta", "delta"),
        ("weak_law", '"independent(X[i])", ', ""),
        ("hoeffding_ranges", "-2*t^2", "-3*t^2"),
        ("bernstein", " + b*t/3", ""),
        ("subgaussian_max", "2*v*log(n)", "v*log(n)"),
        ("normal_square_mgf", "t < 1/2", "t <= 1/2"),
        ("uniform_max", '"independent(X[i])", ', ""),
    ],
)
def test_a_false_neighbour_is_not_proved(name, old, new, monkeypatch):
    monkeypatch.setattr(engine, models.is_false.__name__, lambda scope, goal: False)
    with pytest.raises(Stuck):
        proof_of(name, [(old, new)], seconds=0.4)


def test_the_classical_inequalities_are_found_by_name():
    names = "markov cantelli zygmund union hoeffding chernoff bennett bernstein sub-gaussian"
    for name in (*names.split(), "chebyshev", "jensen"):
        found = [lemma.source for lemma in gtproofs.lemmas(name)]
        assert any("concentration_inequalities" in source for source in found), name


def test_a_shipped_lemma_is_checked_with_no_search():
    def search(*question):
        raise AssertionError("a search was started")

    for lemma in (classical.hoeffding, classical.jensen_for_means):
        attempt = Run(search).attempt(lemma)
        assert attempt.complete
        assert attempt.steps


def test_a_derivation_cites_an_inequality_at_its_own_variables():
    W, n = random_sequences("W"), integers("n")
    where = ["n >= 1", "independent(W[i])", "0 <= W[i] <= 1 for 1 <= i <= n"]
    double = claim(
        "mine.double",
        "Twice the mean",
        "P[sum(W[i], i, 1, n) >= 2*m] <= exp(-m/3)",
        [*where, "m = sum(E[W[i]], i, 1, n)"],
    )

    @double.proof
    def _(proof):
        values = {classical.X: W, classical.n: n, classical.d: 1}
        proof.have(*double.statement, by=classical.chernoff_upper.at(values))

    assert gtproofs.check(double)["mine.double"].cited == ("lemma.chernoff_upper",)
