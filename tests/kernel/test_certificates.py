import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs import InputError, prove, replay
from gtproofs.checking.certifying import certificate_of
from gtproofs.checking.evidence import Evidence
from gtproofs.checking.replaying import checked
from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.connectives import define, forall
from gtproofs.kernel.terms import body_at, le, lt, number, variable, variable_of
from gtproofs.kernel.theorems import instantiate, postulate
from gtproofs.kernel.verdicts import counterexample
from gtproofs.logic.sampling import DRAWS, OUTCOME, PROBABILITIES, SAMPLING, mass
from gtproofs.prover.search import find_proof
from gtproofs.refuter.search import find_counterexample, find_point
from gtproofs.syntax.parsing import parse_statement
from gtproofs.syntax.statements import Statement

STORED = Path(__file__).parent / "certificates"
TRUE = parse_statement("x/(1+x) <= log(1+x) <= x", ["x > -1"])
FALSE = parse_statement("x^2 >= x", ["x >= 0"])


def certificate_text(statement, proofs, example):
    point, theorems = (
        (example.point, (*proofs, example.theorem)) if example else ({}, tuple(proofs))
    )
    return certificate_of([Evidence("proved" if proofs else "refuted", statement, point, theorems)])


@cache
def proofs():
    return [find_proof(goal, TRUE.hypotheses, 60) for goal in TRUE.goals]


@cache
def saved(verdict):
    if verdict == "proved":
        return certificate_text(TRUE, proofs(), find_point(TRUE.hypotheses, 60))
    return certificate_text(FALSE, (), find_counterexample(FALSE.goals, FALSE.hypotheses, 60))


def test_a_certificate_establishes_its_statement():
    proof, refutation = checked(saved("proved")), checked(saved("refuted"))
    assert (proof.verdict, proof.statement) == ("proved", TRUE)
    assert (refutation.verdict, refutation.statement) == ("refuted", FALSE)
    assert refutation.witness == {"x": "1/2"}


@pytest.mark.parametrize("verdict", ["proved", "refuted"])
def test_stored_certificates_of_format_1_replay_without_the_prover(verdict):
    script = (
        "import gtproofs, sys; print(gtproofs.replay(sys.argv[1]).verdict, "
        "any(name.startswith(('gtproofs.prover', 'sympy')) for name in sys.modules))"
    )
    command = [sys.executable, "-c", script, STORED / f"{verdict}.json"]
    assert subprocess.check_output(command, text=True).split() == [verdict, "False"]


@pytest.mark.parametrize(
    "statement",
    [
        Statement(TRUE.goals),
        Statement((lt(*TRUE.goals[0].args),), TRUE.hypotheses),
        Statement((*TRUE.goals, *FALSE.goals), TRUE.hypotheses),
        Statement(TRUE.goals, (le(*TRUE.hypotheses[0].args),)),
        Statement((), TRUE.hypotheses),
    ],
)
def test_a_proof_does_not_serve_another_statement(statement):
    assert checked(certificate_text(statement, proofs(), None)).verdict == "rejected"


def test_a_proof_is_undecided_until_something_meets_its_conditions(cli, tmp_path):
    empty = parse_statement("x + 1 < x", ["1 < x < 0"])
    proof = find_proof(*empty.goals, empty.hypotheses, 60)
    (tmp_path / "c.json").write_text(certificate_text(empty, [proof], None))
    result = cli("replay", tmp_path / "c.json")
    assert result.exit_code == 3 and result.stdout.startswith("undecided")


@pytest.mark.parametrize(
    "claim", ["log(2) + log(3) < log(6)", "log(2) + log(3) != log(6)", "0 < sin(pi)"]
)
def test_a_refutation_at_a_tie_replays(claim, tmp_path):
    assert prove(claim, certificate=tmp_path / "c.json", timeout=60).verdict == "refuted"
    assert replay(tmp_path / "c.json").verdict == "refuted"


@pytest.mark.parametrize("path", [True, 1, None, ""])
def test_a_descriptor_is_not_taken_for_a_path(path):
    with pytest.raises(InputError, match="path"):
        replay(path)


@pytest.mark.parametrize(
    ("verdict", "old", "new"),
    [
        ("proved", '"proved"', '"refuted"'),
        ("proved", '"format": 2', '"format": 1'),
        ("proved", '"format": 2', '"format": 3'),
        ("proved", '"format": 2', '"format": 2, "remark": "and x < 0"'),
        ("proved", '"format": 2', '"claims": [], "format": 2'),
        ("proved", '"id": ""', '"id": "proved: 1 < 0, and"'),
        ("proved", '["cut", ', '["assume", '),
        ("refuted", '"refuted"', '"proved"'),
        ("refuted", "1/2", "3/2"),
        ("refuted", "1/2", "-1/2"),
        ("refuted", "1/2", "1/0"),
    ],
)
def test_an_edit_is_rejected(verdict, old, new):
    assert old in saved(verdict)
    assert checked(saved(verdict).replace(old, new)).verdict == "rejected"


@pytest.mark.parametrize("name", ["pi", "Pi", "e", "exp", "1", "x) + (1", "x\n", "x²"])
def test_a_variable_cannot_pose_as_something_else(name):
    goals = (le(3, variable(name)),)
    outcome = checked(certificate_text(Statement(goals), [], find_counterexample(goals, (), 60)))
    assert outcome.verdict == "refuted" and outcome.statement.variables
    assert parse_statement(outcome.statement.claim).goals == outcome.statement.goals


@pytest.mark.parametrize("name", ["exp", "ceil", "limit"])
def test_a_definition_cannot_pose_as_a_standard_one(name):
    goal = lt(define(name, [variable("x")], -1)(5), 0)
    outcome = checked(certificate_text(Statement((goal,)), [evaluate(goal)], None))
    assert outcome.verdict == "proved" and f"{name}(" not in str(outcome)
    assert outcome.definitions[0].endswith("means -1")


def refutation(goal, *hypotheses):
    """By an assumption, so that any statement can be tried."""
    theorem = postulate("a", counterexample([goal], hypotheses, {}))
    evidence = Evidence("refuted", Statement((goal,), hypotheses), {}, (theorem,))
    return checked(certificate_of([evidence]))


@pytest.mark.parametrize(
    "goal",
    [
        le(variable("x"), variable("\N{CYRILLIC SMALL LETTER HA}")),
        le(variable("omega"), OUTCOME),
        le(variable_of("p", PROBABILITIES.sort)(1), PROBABILITIES(1)),
        le(variable_of("X", DRAWS.sort)(1, OUTCOME), DRAWS(1, OUTCOME)),
    ],
)
def test_two_variables_are_not_printed_alike(goal):
    left, right = refutation(goal, SAMPLING).statement.claim.split(" <= ")
    assert left != right and (left + right).isascii()


def test_a_definition_cannot_pose_as_a_bound_variable():
    goal = forall(variable("x"), lt(0, define("t", [], 5)()))
    assert "for all real t" not in str(refutation(goal))


def test_a_refutation_cannot_drop_what_a_reader_takes_for_granted():
    stated = parse_statement("E[X] >= 0", ["X >= 0"], random=["X"])
    surely = stated.hypotheses[0]
    assert refutation(*stated.goals, surely).verdict == "refuted"
    assert "one outcome" in refutation(*stated.goals, body_at(surely, OUTCOME)).reason
    assert refutation(le(mass(2, 0), 1), SAMPLING).verdict == "refuted"
    assert "distribution" in refutation(le(mass(2, 0), 1)).reason


def test_an_assumption_about_every_value_says_so():
    x = variable("x")
    theorem = instantiate(postulate("sign", lt(0, x)), ((x, number(-1)),))
    outcome = checked(certificate_text(Statement((theorem.conclusion,)), [theorem], None))
    assert outcome.assumptions == (("sign", "x > 0 for all real x"),)


def test_an_order_is_neither_proved_nor_refuted_by_leaving_out_its_proviso():
    order, proviso = parse_statement("1/n = O(1) as n -> inf").goals
    unsupported = Evidence("proved", Statement((order,)), {}, (postulate("a", order),))
    statement = Statement((order, proviso))
    vacuous = postulate("a", counterexample(statement.goals, (), {}))
    for evidence in (unsupported, Evidence("refuted", statement, {}, (vacuous,))):
        assert checked(certificate_of([evidence])).verdict == "rejected"


def test_an_assumption_is_shown_in_full():
    goal = lt(1, 0)
    outcome = checked(certificate_text(Statement((goal,)), [postulate("folklore", goal)], None))
    assert str(outcome).startswith("proved, assuming folklore")
    assert outcome.assumptions == (("folklore", "1 < 0"),)


@pytest.mark.parametrize("op", ["add", "mul", "pow"])
@pytest.mark.parametrize("seed", [["real", "x"], ["num", "3"]])
def test_a_term_that_doubles_is_rejected(op, seed):
    terms = [seed, *([op, i, i] for i in range(200)), ["lt", 200, 0]]
    document = json.loads(saved("proved")) | {"terms": terms, "steps": []}
    document["claims"][0] |= {"goals": [201], "hypotheses": [], "point": [], "theorems": []}
    assert checked(json.dumps(document)).verdict == "rejected"


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"{}", b"\xff\xfe\x00", b"[" * 10**5, b"1" * 10**5], ids=len
)
def test_a_malformed_file_exits_with_1(cli, tmp_path, content):
    (tmp_path / "c.json").write_bytes(content)
    result = cli("replay", tmp_path / "c.json", "--json")
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (1, "rejected")


def test_command_line(cli, tmp_path):
    path = tmp_path / "c.json"
    assert cli("replay", path).exit_code == 2
    for verdict, statement in (("proved", TRUE), ("refuted", FALSE)):
        path.write_text(saved(verdict), encoding="utf-8-sig")
        result, bare = cli("replay", path), Statement(statement.goals, statement.hypotheses)
        assert (result.exit_code, result.stdout.splitlines()[0]) == (0, f"{verdict}: {bare}")


def test_running_out_of_time_is_no_check(tmp_path):
    (tmp_path / "c.json").write_text(saved("proved"))
    assert replay(tmp_path / "c.json", timeout=1e-9).verdict == "rejected"


junk = st.recursive(
    st.integers(-2, 40) | st.sampled_from([None, True, 0.5, "x", "0", "lt", "le", "num", "cut"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["term", "step"]), inner, max_size=1)
    ),
    max_leaves=3,
)


@settings(max_examples=300)
@given(
    st.sampled_from(["proved", "refuted"]),
    st.lists(st.integers(0, 999), min_size=1, max_size=4),
    junk,
)
def test_no_mutation_establishes_anything_new(verdict, route, replacement):
    document = holder = json.loads(saved(verdict))
    for turn in route:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        parent, key = holder, keys[turn % len(keys)]
        holder = parent[key]
        if not holder or not isinstance(holder, dict | list):
            break
    parent[key] = replacement
    result, original = checked(json.dumps(document)), checked(saved(verdict))
    (result,) = result.claims or [result]
    if result.verdict not in ("rejected", "undecided"):
        assert result.verdict == verdict
        assert set(result.statement.goals) <= set(original.statement.goals)
