"""Hypothesis drives every built-in claim against exact values, steering to the tightest case.

GTPROOFS_EXAMPLES=500 tries that many cases of each claim.
"""

import os
from itertools import islice

import pytest
from hypothesis import Phase, given, settings, target
from hypothesis import strategies as st

from gtproofs.checking.targets import select
from gtproofs.claims.model import Claim
from gtproofs.kernel.terms import variable
from gtproofs.refuter.cases import SMALL_FIRST
from gtproofs.refuter.testing import FAILURES, SAFETY_NET, Outcome, Tester
from gtproofs.testing import distributions, sizes

EXAMPLES = int(os.environ.get("GTPROOFS_EXAMPLES", "12"))
N, K = variable("n", integer=True), variable("k", integer=True)
ENTRIES = [item.entry for item in select([]).items]
CLAIMS = [entry for entry in ENTRIES if isinstance(entry, Claim) and entry.expect != "refuted"]


def drive(claim, examples):
    """How many cases held. One that fails raises AssertionError."""
    tester = Tester(claim.goals, claim.hypotheses, seed=1)
    # Hypothesis chooses n, k and p; the other variables come from a case inside the domain.
    starts, outcomes = list(islice(tester.cases.drawn(SMALL_FIRST), examples // 2)), []

    @settings(max_examples=examples, phases=[Phase.generate, Phase.target, Phase.shrink])
    @given(st.sampled_from(starts), sizes(40), distributions(5))
    def never_fails(start, size, p):
        start = start.under([(weight, 1) for weight in p])
        chosen = {
            name: value for name, value in zip((N, K), size, strict=True) if name in start.values
        }
        for case in (start.having(chosen), start):
            outcome, slack = tester.judge(tester.cases.fitted(case), SAFETY_NET.work_per_case)
            if outcome is not Outcome.OUTSIDE:
                break
        assert outcome not in FAILURES, case
        outcomes.append(outcome)
        target(-slack if slack else -1.0)

    if starts:
        never_fails()
    return outcomes.count(Outcome.HOLDS)


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_no_case_fails(claim):
    if not drive(claim, EXAMPLES):
        pytest.skip("no finite case settles it: a rate, a law of infinite support, or a tie")


@pytest.mark.parametrize("id", ["painsky.eq17", "painsky.prop2", "painsky.eq18.edge"])
def test_the_same_search_finds_the_errata(id):
    (printed,) = [entry for entry in ENTRIES if entry.id == id]
    with pytest.raises(AssertionError):
        drive(printed, 300)
