"""Refutations and points of a domain, for statements beyond plain formulas."""

import pytest

from gtproofs import prove, replay
from gtproofs.kernel.verdicts import example
from gtproofs.refuter.describing import listed
from gtproofs.refuter.search import Search, find_point
from gtproofs.refuter.second_opinion import mpmath_agrees
from gtproofs.syntax.parsing import parse_statement
from tests.refuter.false_problems import row_of, rows


def statement_of(line):
    row = row_of(line)
    return parse_statement(row["claim"], row["where"], row["integers"], row["random"])


def counterexample(line):
    statement = statement_of(line)
    return Search(statement.claimed, statement.hypotheses).run(10)


@pytest.mark.parametrize("line", [row["name"] for row in rows()][::5])
def test_false_statements_are_refuted_and_mpmath_agrees(line):
    assert mpmath_agrees(counterexample(line))


@pytest.mark.parametrize(
    ("line", "witness"),
    [
        ("x[1] + x[2] <= 2*x[1] | |", "x[1] = 0, x[2] = 1"),
        ("sum((-1)^k*k, k, 0, inf) = -1/4 | |", ""),
        ("E[X^2] <= E[X]^2 | | | X", "X = 0 with probability 1/2 and 1 with probability 1/2"),
        ("P[X > n*p] >= 1/4 | X ~ Binomial(n, p); n >= 2; 0 < p < 1 | n", "n = 2; p = 1/"),
        ("E[X*Y] = E[X]*E[Y] | X = Y | | X, Y", "Y = 0 with probability 1/2"),
    ],
)
def test_witnesses_are_short(line, witness):
    shown = listed(counterexample(line).witness.values)
    assert shown.startswith(witness) and len(shown) < 70


@pytest.mark.parametrize(
    "line",
    [
        "a[n] <= 3 | a[0] = 0; a[k+1] = a[k] + 1 for k >= 0; n >= 0 | n",
        "E[X^2] = m^2 | X ~ Poisson(m); m > 0",
        "Var[X + Y] = Var[X] + Var[Y] | | | X, Y",
    ],
)
def test_refutations_replay(line, tmp_path):
    row, path = row_of(line), tmp_path / "c.json"
    decision = prove(row["claim"], row["where"], row["integers"], 30, path, random=row["random"])
    assert decision.verdict == replay(path).verdict == "refuted"


@pytest.mark.parametrize(
    "line",
    [
        "n > 0 | a[0] = 2; a[k+1] = (a[k] + 2/a[k])/2 for k >= 0 | n",
        "n > 0 | T[1] = 1; T[k] = 2*T[floor(k/2)] + k for k >= 2 | n",
        "n > 0 | n >= 100; p[i] > 0 for 1 <= i <= n; sum(p[i], i, 1, n) = 1 | n",
        "v > 0 | E[exp(t*X)] <= exp(v*t^2/2) for all t; Var[X] > 0 | | X",
        "m > 0 | X ~ Poisson(m); m >= 1000",
        "m > 0 | X ~ Normal(0, 1); Y ~ Exponential(2); independent(X, Y)",
        "n > 0 | n >= 100; independent(X[i]); E[X[i]] = 0; Var[X[i]] = v; v > 0 | n | X",
        "n > 0 | n >= 2; Var[X[i]] = 1; Cov[X[i], X[j]] = 0 for 1 <= i <= n, i < j <= n | n | X",
    ],
)
def test_a_point_of_the_domain_is_a_theorem(line):
    hypotheses = statement_of(line).hypotheses
    found = find_point(hypotheses, 10)
    assert found.theorem.establishes(example(hypotheses, found.point), ())


@pytest.mark.parametrize(
    "line",
    [
        "n > 0 | a[0] = 1; a[k+1] = a[k] - 1 for k >= 0; a[k] > -500 for k >= 0 | n",
        "v > 0 | E[X] = 1; E[X^2] = 1/2 | | X",
        "v > 0 | X ~ Poisson(m); m < 0",
    ],
)
def test_an_empty_domain_has_no_point(line):
    assert Search((), statement_of(line).hypotheses).run(0.15, 0.4) is None


def test_a_peak_near_an_end_is_no_false_alarm():
    statement = statement_of("supremum(x*exp(-a*x), x, 0, inf) <= 1/(2*a) | a >= 10^7")
    search = Search(statement.claimed, statement.hypotheses)
    assert search.run(0.2, 0.5) is None
    assert not any("seems false" in finding for finding in search.findings())
