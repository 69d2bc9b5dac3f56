import pytest

from gtproofs.kernel.compactness import extreme_value
from gtproofs.kernel.connectives import exists, forall
from gtproofs.kernel.operators import absolute, floor, log
from gtproofs.kernel.terms import (
    FUNCTION,
    ONE,
    ZERO,
    bind,
    build,
    defined,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused

x, y, B = map(variable, "xyB")
j, n = (variable(name, integer=True) for name in "jn")
UNIT = (x, ZERO, ONE)


def test_the_term_and_the_ends_must_be_defined_on_the_whole_region():
    theorem = extreme_value(log(y), UNIT, (y, ONE, 1 / x))
    inside = [le(0, x), le(x, 1), le(1, y), le(y, 1 / x)]
    assert theorem.conclusion is exists(B, forall([x, y], le(absolute(log(y)), B), *inside))
    assert forall([x, y], defined(log(y)), *inside) in theorem.hypotheses
    assert forall(x, defined(1 / x), *inside[:2]) in theorem.hypotheses


def test_any_term_is_bounded_on_finitely_many_integers():
    assert extreme_value(variable_of("f", FUNCTION)(j) * x, (j, ONE, n), (lt(j, 5),), UNIT)


@pytest.mark.parametrize(
    "term",
    [
        build("ite", lt(0, x), 1 / x, 0),
        1 / (x - floor(x) + build("indicator", le(1, x)) + build("indicator", le(x, 0))),
        1 / (x + ZERO**x),
        1 / (x + (0 * x) ** x),
        variable_of("f", FUNCTION)(x),
        bind("sum", (j,), 1, 1, floor(1 / x)),
        bind("sum", (j,), build("ite", lt(0, x), j / x, 0), 1, 2),
        build("uppergamma", x, 1),
    ],
    ids=str,
)
def test_a_term_that_may_jump_is_refused(term):
    with pytest.raises(Refused, match="jump"):
        extreme_value(term, UNIT)


@pytest.mark.parametrize(
    "region",
    [
        [UNIT, (lt(0, x),)],
        [(lt(0, x),), UNIT],
        [UNIT, UNIT],
        [(x, ZERO, x + 1)],
        [(y, ZERO, x), UNIT],
        [UNIT, (y, ZERO, build("ite", lt(0, x), 1 / x, 0))],
        [(x, ZERO)],
        [(x + 1, ZERO, ONE)],
    ],
)
def test_a_region_that_may_not_be_closed_and_bounded_is_refused(region):
    with pytest.raises(Refused):
        extreme_value(x + y, *region)
