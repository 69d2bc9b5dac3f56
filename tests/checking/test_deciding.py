import json
import multiprocessing
import re
import subprocess
import sys

import pytest

from gtproofs import InputError, prove, replay
from gtproofs.checking import deciding
from gtproofs.syntax.parsing import parse_statement
from tests.prover.problem_sets import listed_problems, own_problems


def test_a_proof_is_readable_and_names_what_it_rests_on():
    decision = prove("(1-p)^n <= exp(-n p)", ["0 < p < 1", "n ≥ 1"], ["n"], timeout=60)
    assert decision.verdict == "proved"
    assert decision.statement.where == ["0 < p < 1", "n >= 1"]
    assert decision.proof[-1].relations == decision.statement.goals
    assert len(decision.proof) <= 10
    assert decision.example.keys() == {"n", "p"}
    assert r"\leq e^{-n p}" in decision._repr_html_()


def test_a_refutation_names_the_link_and_both_values():
    decision = prove("0 <= x^2 <= x", "0 <= x <= 2")
    assert (decision.verdict, decision.witness) == ("refuted", {"x": "2"})
    assert decision.sides == (("x^2", "4"), ("x", "2"))
    assert "x^2 <= x" in decision.reason


def test_a_comma_joins_claims_and_a_name_keeps_its_case():
    assert prove("0 <= x^2, x <= x + 1").verdict == "proved"
    assert "The part x <= 1 is false at x = 2." in str(prove("x >= 0, x <= 1", "x >= 0"))


def test_an_undecided_claim_says_how_it_was_tested():
    claim = "sum(1/j^2, j, 1, n)*prod(1 + sin(j)/j^2, j, 1, n) <= 4"
    lines = str(prove(claim, "n >= 1", "n", timeout=1.5)).splitlines()
    assert lines[0].startswith("undecided")
    assert any(re.match(r"No failure was seen in [\d,]+ trials .* n up to", x) for x in lines)
    assert any(line.startswith("It is tightest around n = ") for line in lines)


def test_a_proof_does_not_wait_for_a_point_of_the_domain(monkeypatch):
    monkeypatch.setattr(deciding, "_FIRST_LOOK", 0)
    statement = parse_statement("x^2 > -1", ["x = cos(x)"], [])
    ((decision, _),) = deciding._proving(statement, 30, certify=False)
    assert decision.verdict == "proved" and decision.example


@pytest.mark.parametrize("claim", ["sqrt((x/x)^2) = x/x", "sin(0/x) <= 10"])
def test_a_quotient_that_cancels_is_still_undefined(claim):
    assert prove(claim).reason == "it is undefined at x = 0"


def test_an_undefined_point_is_called_so():
    decision = prove("x/x = 1")
    assert decision.witness == {"x": "0"}
    assert decision.sides == (("x/x", "undefined"), ("1", "1"))


@pytest.mark.parametrize("where", ["x > 2, x < 1", "x^2 < 0", "0 < n < 1", "exp(x) <= 0", "1 < 0"])
def test_a_contradictory_domain_is_reported(where, tmp_path):
    decision = prove("x + n < x + n", where, "n", timeout=20, certificate=tmp_path / "c.json")
    assert decision.verdict == "undecided"
    assert decision.reason.startswith("the conditions contradict")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "where", ["sqrt(-1 - x^2) > n", "n^2 = 2 + x - x", "1 + exp(-x^2) = 1 + 0n"]
)
def test_a_domain_with_no_known_point_is_never_proved(where):
    assert prove("x + n <= x + n", where, "n", timeout=0.5).verdict == "undecided"


def test_a_domain_may_have_no_point_in_closed_form():
    decision = prove("x^2 > -1", "x = cos(x)", timeout=60)
    assert decision.verdict == "proved"
    assert "0.73908" in decision.example["x"]


@pytest.mark.skipif(sys.platform != "linux", reason="the patch reaches only a forked worker")
def test_a_search_that_hangs_is_undecided(monkeypatch):
    monkeypatch.setattr("gtproofs.runtime.workers._may_fork", lambda: True)
    monkeypatch.setattr(deciding.engine, "prove", lambda *_: sum(iter(int, 1)))
    decision = prove("x <= x", timeout=0.3)
    assert decision.verdict == "undecided"
    assert "time ran out" in decision.reason


def test_it_runs_inside_a_spawned_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(prove, ("x^2 >= 0",), {"timeout": 60}).verdict == "proved"


def test_sympy_is_not_imported():
    script = "import gtproofs, sys; gtproofs.prove('x < 1'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_unwritable_certificate_is_refused_at_once(tmp_path):
    for path in (tmp_path / "absent" / "c.json", tmp_path):
        with pytest.raises(InputError, match=tmp_path.name):
            prove("x <= x", certificate=path)


@pytest.mark.parametrize("arguments", [(None,), (True,), ("x < 1", [3]), ("x < 1", None)])
def test_arguments_that_are_not_text_are_refused(arguments):
    with pytest.raises(InputError, match="text"):
        prove(*arguments)


@pytest.mark.parametrize(
    ("arguments", "code", "verdict"),
    [
        (["-x^2 <= 0"], 0, "proved"),
        (["--where", "-1<x<0", "-x>0"], 0, "proved"),
        (["-h*h<=0", "--where=-1<h"], 0, "proved"),
        (["--", "-n <= n^2"], 1, "refuted"),
        (["-n <= n^2", "--integer", "n", "--where", "n >= 0"], 0, "proved"),
        (["x < 1", "--where", "1 < x < 0"], 3, "undecided"),
    ],
)
def test_command_line(cli, arguments, code, verdict):
    result = cli("prove", "--json", *arguments)
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (code, verdict)
    assert cli("prove", *arguments).stdout.startswith(f"{verdict}: ")


@pytest.mark.parametrize("arguments", [["x <"], ["x < 1", "--timeout", "-1"], ["\x1b[2J < 1"]])
def test_bad_input_is_one_plain_line(cli, arguments):
    result = cli("prove", *arguments)
    assert result.exit_code == 2
    assert result.stderr.startswith("error: ") and result.stderr[:-1].isprintable()


def decide_and_replay(problem, path):
    decision = prove(problem.claim, problem.where, problem.integers, 120, path)
    assert decision.verdict == ("proved" if problem.truth else "refuted"), str(decision)
    assert replay(path, 120).statement == decision.statement


@pytest.mark.parametrize("kind", sorted({problem.kind for problem in own_problems()}))
def test_the_first_problems_of_each_kind(kind, tmp_path):
    for problem in [p for p in own_problems() if p.kind == kind][:3]:
        decide_and_replay(problem, tmp_path / "c.json")


def test_the_false_reference_problems(shared, tmp_path):
    for problem in listed_problems(shared / "reference" / "inequalities.jsonl"):
        if not problem.truth:
            decide_and_replay(problem, tmp_path / "c.json")
