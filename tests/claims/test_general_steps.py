"""Steps that fix a variable, name a witness or cite a textbook fact."""

import pytest
from sympy import Lambda

from gtproofs import InputError
from gtproofs.claims.runs import Run
from gtproofs.derive import claim, integers, reals, sequences, textbook

i, k, n = integers("i k n")
c = reals("c")
x = sequences("x")
EACH = ["n >= 1", "x[i] <= c for 1 <= i <= n"]


def attempt(statement, where, steps):
    return Run().attempt(claim("mine", "Mine", statement, where, proof=steps))


def test_a_step_about_a_fixed_index_is_used_at_every_index():
    def steps(proof):
        with proof.given("1 <= i <= n"):
            each = proof.have("exp(x[i]) <= exp(c)")
        proof.have("sum(exp(x[i]), i, 1, n) <= n*exp(c)", by=each)

    found = attempt("sum(exp(x[i]), i, 1, n) <= n*exp(c)", EACH, steps)
    assert found.complete and [len(step.where) for step in found.steps] == [2, 0]


def test_a_witness_is_named_and_then_discharged():
    def steps(proof):
        attained = textbook("maximum is attained", s=Lambda(i, x[i]), m=1, n=n)
        proof.obtain(k, ["1 <= k <= n", "maximum(x[i], i, 1, n) = x[k]"], by=attained)
        proof.have("x[k] <= c")

    found = attempt("maximum(x[i], i, 1, n) <= c", EACH, steps)
    assert found.complete
    assert {name.data for h in found.theorems[0].hypotheses for name in h.variables} <= {"n", "c"}


def test_nothing_follows_from_a_witness_that_does_not_exist():
    assert not attempt("c > 0", (), lambda proof: proof.obtain(k, ["0 < k", "k < 1"])).complete


def test_a_witness_cannot_be_a_variable_of_the_claim():
    with pytest.raises(InputError, match="in use"):
        attempt("n >= 2", "n >= 1", lambda proof: proof.obtain(n, "n >= 2"))
    assert not attempt("k >= 2", (), lambda proof: proof.obtain(k, "k >= 2")).complete


def test_a_mistyped_fact_is_refused_with_its_neighbours():
    with pytest.raises(InputError, match="maximum is attained"):
        textbook("maximum attained")
    with pytest.raises(InputError, match="has no z"):
        textbook("empty sum", z=1)
