import re

from gtproofs.kernel.theorems import in_order
from gtproofs.prover.explaining import explain
from gtproofs.prover.search import find_proof
from tests.prover.problem_sets import own_problem


def proof_of(line):
    statement = own_problem(line).statement
    return find_proof(statement.goals[0], statement.hypotheses, seconds=60)


def test_routine_steps_are_folded_and_the_claim_comes_last():
    theorem = proof_of("(1-p)^n <= exp(-n*p) for 0 < p < 1, n >= 1")
    lines = explain(theorem)
    assert len(lines) * 5 < len(in_order(theorem))
    assert lines[-1].relations == (theorem.conclusion,)
    assert all(relation.op != "defined" for line in lines for relation in line.relations)


def test_steps_cite_only_earlier_steps():
    for line in explain(proof_of("abs(x + y) <= abs(x) + abs(y)")):
        cited = re.match(r"from ([\d, ]+)|", line.reason)[1] or ""
        assert all(int(number) < line.number for number in re.findall(r"\d+", cited))


def test_cases_show_what_they_assume():
    lines = explain(proof_of("abs(x) >= x/2"))
    assert [str(line) for line in lines if line.number is None] == ["Case x >= 0:", "Case x < 0:"]


def test_a_long_proof_is_summarised():
    theorem = proof_of("abs(x + y) <= abs(x) + abs(y)")
    (line,) = explain(theorem, most_lines=2)
    assert line.reason.startswith("in ")
