import pytest

from gtproofs.kernel.families import FailingFamily
from gtproofs.kernel.terms import (
    le,
    variable,
)
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.logic import accrual as features
from gtproofs.logic import sampling as notions
from gtproofs.prover.search import find_proof

c, q, n, t = variable("C"), variable("q"), variable("n", True), variable("t", True)


def family(values, index=t, law=None, constant=c):
    """Against the claim that n is at most some constant."""
    return FailingFamily(le(n, c), [le(1, n)], values, index, 1, law, constant)


def test_a_family_that_outgrows_every_constant_is_confirmed():
    failing = family({n: t + 1})
    theorems = [find_proof(goal, hypotheses, 5) for goal, hypotheses in failing.obligations]
    assert failing.confirm(theorems) == frozenset()
    with pytest.raises(Refused, match="missing"):
        failing.confirm(theorems[1:])
    with pytest.raises(Refused, match="not shown"):
        failing.confirm([assume(goal) for goal, _ in failing.obligations])


@pytest.mark.parametrize(
    "options",
    [
        {"values": {n: t, c: t - 1}},
        {"values": {n: t / 2}},
        {"values": {n + 1: t}},
        {"values": {n: notions.phi(t, 1)}},
        {"values": {}, "index": n},
        {"values": {}, "index": q},
        {"values": {}, "constant": t + 1},
        {"values": {}, "law": le(1, 0)},
        {"values": {}, "law": notions.uniform(t / 2)},
        {"values": {}, "law": features.geometric(notions.over_symbols(q, q))},
    ],
)
def test_an_unfair_family_is_refused(options):
    with pytest.raises(Refused):
        family(**options)


def test_the_law_must_exist_without_assuming_it():
    law = notions.uniform(-t)
    goal, hypotheses = family({n: t + 1}, law=law).obligations[0]
    assert goal is le(1, -t) and law not in hypotheses
