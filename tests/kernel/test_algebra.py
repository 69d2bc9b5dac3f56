import pytest
from flint import ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs.kernel.algebra import by_signs, combination, evaluate, identity, possible_signs
from gtproofs.kernel.balls import Undefined, Unsettled, sign
from gtproofs.kernel.fractions import Field
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    PI,
    ZERO,
    build,
    defined,
    eq,
    le,
    lt,
    ne,
    number,
    variable,
)
from gtproofs.kernel.theorems import Refused
from gtproofs.kernel.values import Evaluator
from gtproofs.prover.forms import as_term

x, y = variable("x"), variable("y")
rationals = st.sampled_from([fmpq(p, 2) for p in range(-4, 6)])
exponents = st.sampled_from([fmpq(*e) for e in ((0,), (2,), (3,), (-1,), (1, 2), (-3, 2), (2, 3))])
terms = st.recursive(
    st.sampled_from([x, y]) | rationals.map(number),
    lambda parts: (
        st.builds(build, st.sampled_from(["add", "mul", "pow"]), parts, parts)
        | st.builds(pow, parts, exponents)
        | st.builds(build, st.sampled_from(["abs", "exp", "atan", "sinh", "log"]), parts)
    ),
    max_leaves=7,
)


@settings(max_examples=400)
@given(terms, rationals, rationals)
def test_quotients_and_signs_agree_with_the_value(term, a, b):
    at = Evaluator({x: a, y: b})
    with ctx.workprec(128):
        try:
            value = at.value(term)
            field = Field(term)
            above, below = (at.value(as_term(field, side)) for side in field.quotient(term))
            known = [lt(0, x) if a > 0 else le(x, 0), ne(y, 0) if b else eq(0, y)]
            assert sign(value) in possible_signs(term, *known)
        except (Undefined, Unsettled):
            return
        assert below != 0
        assert not abs(above - value * below) > 0


def test_cancelling_keeps_the_undefined_points():
    assert identity(x / x, ONE).hypotheses == {defined(1 / x)}
    assert identity(0 * log(x), ZERO).hypotheses == {defined(log(x))}
    assert identity((x**HALF) ** 2, x).hypotheses == {defined(x**HALF)}


def test_roots_are_reduced():
    root = (x + 1) ** HALF
    assert identity((x + 1) / root, root).conclusion is eq((x + 1) / root, root)


def test_a_combination_assumes_its_comparisons():
    theorem = combination(lt(x * x, y * y), (lt(x, y), lt(0, x + y)))
    assert theorem.hypotheses == {lt(x, y), lt(0, x + y)}


@pytest.mark.parametrize(
    ("apply", "inputs"),
    [
        (identity, (x, y)),
        (identity, ((x**2) ** HALF, x)),
        (identity, ((x * y) ** HALF, x**HALF * y**HALF)),
        (identity, (1 / (x - x), ZERO)),
        (identity, ((((x + y + 1) ** 100) ** 100) ** 100, ZERO)),
        (identity, ((((x - x + 3) ** 128) ** 128) ** 128, ZERO)),
        (by_signs, (lt(0, x**2), x**2)),
        (by_signs, (le(0, x**3), x**3)),
        (by_signs, (le(0, x), x**2)),
        (by_signs, (le(0, x), x, le(y, x))),
        (by_signs, (le(0, x + y), x + y, le(0, x), le(y, 0))),
        (by_signs, (lt(0, x**y), x**y, le(0, x))),
        (by_signs, (le(0, x**y), x**y)),
        (by_signs, (ne(0, x + y), x + y, ne(0, x), ne(0, y))),
        (by_signs, (defined(x), x)),
        (combination, (lt(x, y), (le(x, y),))),
        (combination, (le(y, x), (le(x, y), -ONE))),
        (combination, (le(0, x * y), (le(0, x), y))),
        (combination, (le(x, y), (ne(x, y),))),
        (combination, (eq(x, y), (le(x, y),))),
        (combination, (le(0, x), (le(0, y),))),
        (combination, (lt(0, 0),)),
        (combination, (lt(0, 0), (lt(0, x), ZERO))),
        (evaluate, (lt(PI, 3),)),
        (evaluate, (le(x, x),)),
        (evaluate, (le(log(0), log(0)),)),
        (evaluate, (le(exp(log(2)), 2),)),
    ],
)
def test_refusals(apply, inputs):
    with pytest.raises(Refused):
        apply(*inputs)
