"""A search owns all that it remembers."""

import pytest

from gtproofs.kernel.theorems import in_order
from gtproofs.prover.memory import remembering
from gtproofs.prover.search import try_proof
from tests.prover.problem_sets import own_problem, prove_line

CLAIM = "x/(1 + x) <= log(1 + x) for x > -1"


def test_a_proof_does_not_depend_on_earlier_ones():
    before = prove_line(CLAIM)
    prove_line("x/(1 + x) <= log(1 + x) for x > 0")
    after = prove_line(CLAIM)
    assert after is not before
    assert list(map(repr, in_order(after))) == list(map(repr, in_order(before)))


def test_searches_in_one_block_share_their_proofs():
    with remembering():
        assert prove_line(CLAIM) is prove_line(CLAIM)


@pytest.mark.parametrize("work", [1, 30, 100, 200])
def test_an_interrupted_search_spoils_no_later_one(work):
    statement = own_problem(CLAIM).statement
    with remembering():
        assert not try_proof(statement.goals[0], statement.hypotheses, 4, work)
        prove_line(CLAIM)
