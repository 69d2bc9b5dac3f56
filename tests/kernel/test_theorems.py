import pytest

from gtproofs.kernel.terms import (
    HALF,
    build,
    defined,
    le,
    lt,
    number,
    variable,
)
from gtproofs.kernel.theorems import Refused, Theorem, assume, cut, instantiate, rule
from gtproofs.logic import sampling as notions

x, y, n = variable("x"), variable("y"), variable("n", integer=True)


def test_only_a_kernel_rule_makes_or_changes_a_theorem():
    with pytest.raises(Refused):
        Theorem()
    with pytest.raises(Refused):
        assume(le(x, y)).conclusion = lt(0, 0)
    with pytest.raises(Refused, match="rules live in the kernel"):
        rule()(lambda: ([], lt(0, 0)))


@pytest.mark.parametrize("given", [x, 0.5, [le(x, y)], le(build("bound", data=(0, "real")), 1)])
def test_a_rule_takes_only_closed_relations(given):
    with pytest.raises(Refused):
        assume(given)


def test_cut_cannot_discharge_a_hypothesis_by_itself():
    false = assume(lt(0, 0))
    assert cut(false, false).hypotheses == {lt(0, 0)}


def test_a_substituted_term_must_be_defined():
    theorem = instantiate(assume(le(0, x)), ((x, 1 / y),))
    assert theorem.hypotheses == {le(0, 1 / y), defined(1 / y)}


@pytest.mark.parametrize("pair", [(n, HALF), (n, x), (n, 1 / n), (x + 1, y), (number(1), y)])
def test_instantiation_respects_kinds(pair):
    with pytest.raises(Refused):
        instantiate(assume(le(n, x + 1)), (pair,))


def test_a_mean_cannot_capture_a_random_value():
    instance = instantiate(assume(le(notions.expectation(x), x)), ((x, notions.mass(n, 0)),))
    assert notions.is_random(instance.conclusion.args[0])
