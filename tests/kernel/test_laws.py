"""Each law is checked in ball arithmetic, on a grid with zeros, poles and negatives."""

from inspect import signature
from itertools import product
from random import Random

import pytest
from flint import ctx, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.laws import (
    ELEMENTARY_LAWS,
    GAMMA_LAWS,
    SPECIAL_LAWS,
    gamma_law,
    law,
    special_law,
)
from gtproofs.kernel.terms import HALF, defined, le, number, variable
from gtproofs.kernel.theorems import Refused
from gtproofs.kernel.values import Evaluator

x, y = variable("x"), variable("y")
VALUES = [number(fmpq(*v)) for v in ((0,), (1,), (2,), (3,), (-1,), (-2,), (1, 2), (-1, 2), (7, 3))]
LAWS = [(law, name, ELEMENTARY_LAWS[name]) for name in ELEMENTARY_LAWS]
LAWS += [(gamma_law, name, GAMMA_LAWS[name]) for name in GAMMA_LAWS]
LAWS += [(special_law, name, SPECIAL_LAWS[name]) for name in SPECIAL_LAWS]


def holds(relation):
    """True, False, or None for sides that agree to the working precision."""
    try:
        if relation.op == "defined":
            return Evaluator({}).value(relation.args[0]) is not None
        return Evaluator({}).holds(relation)
    except Undefined:
        return False
    except Unsettled:
        return None


@pytest.mark.parametrize(("apply", "name", "schema"), LAWS, ids=[name for _, name, _ in LAWS])
def test_law_holds_wherever_its_hypotheses_do(apply, name, schema):
    parameters = signature(schema).parameters.values()
    count = sum(2 if p.kind is p.VAR_POSITIONAL else 1 for p in parameters)
    points = list(product(VALUES, repeat=count))
    met = 0
    for point in Random(1).sample(points, min(len(points), 750)):
        try:
            theorem = apply(name, *point)
        except Refused:
            continue
        with ctx.workprec(128):
            if all(map(holds, theorem.hypotheses)):
                met += 1
                truth = holds(theorem.conclusion)
                assert truth or (truth is None and theorem.conclusion.op != "lt"), theorem
    assert met


def test_a_law_assumes_that_both_sides_are_defined():
    theorem = law("power of a product", HALF, x, y)
    assert theorem.hypotheses == {defined(t**HALF) for t in (x, y, x * y)}
    assert le(0, x) in law("power of a power", x, number(2), HALF).hypotheses


@pytest.mark.parametrize(
    ("apply", "inputs"),
    [
        (law, ("no such law", x)),
        (law, ("exp of log", x, y)),
        (law, ("exp of log", le(x, y))),
        (law, ("even power", x, y)),
        (law, ("whole power of a power", x, number(2), HALF)),
        (law, ("sin of a multiple of pi", HALF)),
        (law, ("gamma is positive", x)),
        (gamma_law, ("gamma recurrence", x, HALF)),
        (gamma_law, ("gamma recurrence", x, number(-1))),
        (gamma_law, ("gamma recurrence", x, number(10**9))),
        (gamma_law, ("binomial below range", x, y)),
        (gamma_law, ("polygamma recurrence", y, x)),
        (special_law, ("polygamma at one", x)),
        (special_law, ("zeta at an even number", HALF)),
        (special_law, ("zeta by Euler and Maclaurin", x, y, number(1))),
        (special_law, ("zeta by Euler and Maclaurin", x, number(1), number(-1))),
    ],
)
def test_refusals(apply, inputs):
    with pytest.raises(Refused):
        apply(*inputs)


@pytest.mark.parametrize("s", [fmpq(1, 100), fmpq(9, 10), fmpq(101, 100), fmpq(5), fmpq(40)])
def test_the_sums_for_zeta_err_on_the_stated_side(s):
    for n, m in product((1, 2, 7), range(8)):
        theorem = special_law("zeta by Euler and Maclaurin", *map(number, (s, n, m)))
        with ctx.workprec(512):
            assert holds(theorem.conclusion)
