from itertools import islice
from random import Random

import pytest

from tests.soundness.false_claims import (
    Claim,
    fails_somewhere,
    false_claims,
    is_proved,
    true_claim,
)


def test_no_false_claim_is_proved():
    for claim, _ in islice(false_claims(0), 80):
        assert not is_proved(claim, seconds=0.1), claim


def test_the_oracle_finds_no_fault_in_the_true_claims():
    random = Random(0)
    for claim in (true_claim(random) for _ in range(120)):
        assert not fails_somewhere(random, claim), claim


@pytest.mark.parametrize(
    "claim",
    [
        Claim("sum(1, k, 1, n) = n", ()),
        Claim("sum(x^k, k, 0, inf) = 1/(1 - x)", ("x != 1",)),
        Claim("integral(1/t^2, t, a, inf) >= 0", ("a = 0",)),
        Claim("n*log(n) = O(n) as n -> inf", ()),
        Claim("Var[X + Y] = Var[X] + Var[Y]", ()),
    ],
)
def test_the_oracle_finds_a_fault(claim):
    assert fails_somewhere(Random(0), claim, points=200)


def test_a_proof_would_be_noticed():
    assert is_proved(Claim("sum(k, k, 1, n) = n*(n + 1)/2", ("n >= 0",)), seconds=60)


def test_an_exponent_that_cancels_does_not_stop_the_search():
    assert is_proved(Claim("E[exp(0*X)] <= 1", ()), seconds=60)
