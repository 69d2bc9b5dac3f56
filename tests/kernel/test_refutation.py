import pytest
from flint import fmpq

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.refutation import Refutation, refute
from gtproofs.kernel.terms import (
    ONE,
    PI,
    E,
    build,
    defined,
    eq,
    le,
    lt,
    variable,
)
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.kernel.values import Evaluator
from gtproofs.logic import sampling as notions
from gtproofs.syntax.parsing import parse_relations

x, n = variable("x"), variable("n", integer=True)


def test_the_failing_link_and_its_sides_are_recorded():
    refutation = refute([lt(0, x), le(x, x * x)], [lt(0, x)], {x: fmpq(1, 2)})
    assert refutation.failed is le(x, x * x)
    assert refutation.sides == (fmpq(1, 2), fmpq(1, 4))
    assert refutation.undefined is None


def test_an_undefined_point_refutes():
    refutation = refute([eq(x / x, 1)], [], {x: 0})
    assert (refutation.undefined, refutation.sides) == (ONE / 0, (None, 1))
    assert refute([defined(1 / x)], [], {x: 0}).undefined is ONE / 0


def test_a_witness_may_be_irrational():
    assert refute([le(x, 1)], [le(x, PI / 2)], {x: PI / 2}).witness == ((x, PI / 2),)


def test_a_tie_needs_a_lemma_without_conditions():
    goal, tie = lt(x * (1 + x), x + x * x), (PI + PI * PI, PI * (1 + PI))
    with pytest.raises(Refused, match="settled"):
        refute([goal], [], {x: PI})
    with pytest.raises(Refused, match="conditions"):
        refute([goal], [], {x: PI}, lemmas=[assume(le(*tie))])
    zero = tie[0] - tie[1]
    assert refute([lt(0, x - tie[1])], [], {x: tie[0]}, lemmas=[identity(zero, ONE - 1)])


@pytest.mark.parametrize(
    ("goal", "where", "witness", "cause"),
    [
        ("x <= 1", "x > 0", {x: 1}, "claim holds"),
        ("x <= 1", "x < 2", {x: 2}, "hypothesis fails"),
        ("x >= 1", "log(x) < 2", {x: 0}, "undefined"),
        ("0*x > 1", "0 < 1", {x: ONE / 0}, "undefined"),
        ("n^2 >= n", "0 < 1", {n: fmpq(1, 2)}, "integer"),
        ("n < 2", "0 < 1", {n: E}, "integer"),
        ("1 < 0", "x > 0", {}, "open"),
        ("x < 0", "0 < 1", {x: x * x}, "not a number"),
        ("x < 0", "0 < 1", {x: lt(0, 1)}, "not a number"),
        ("x < 0", "0 < 1", {x: 1, PI: -1}, "variables"),
        ("sin(x) <= 0", "0 < 1", {x: PI}, "settled"),
        ("x < 0", "sin(x) > 0", {x: PI}, "settled"),
    ],
)
def test_what_must_be_refused(goal, where, witness, cause):
    with pytest.raises(Refused, match=cause):
        refute(parse_relations(goal, "n"), parse_relations(where, "n"), witness)


def test_only_the_kernel_makes_or_changes_one():
    with pytest.raises(Refused):
        Refutation()
    with pytest.raises(Refused):
        refute([lt(1, 0)], [], {}).failed = lt(0, 1)


def test_an_evaluator_may_fix_a_distribution():
    class PointMass(Evaluator):
        def other(self, term):
            return fmpq(1)

    goal = lt(notions.over_symbols(x, x), build("abs", 1))
    with pytest.raises(Refused, match="settled"):
        refute([goal], [], {})
    assert refute([goal], [], {}, PointMass).sides == (1, 1)
