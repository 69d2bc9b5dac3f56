"""The rules that rest on analysis: monotonicity, subdivision, and Stirling's formula."""

import pytest
from flint import ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.kernel.algebra import by_signs
from gtproofs.kernel.calculus import continuous, monotone
from gtproofs.kernel.definedness import defined_by_parts
from gtproofs.kernel.derivatives import derivative
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.stirling import decreasing_to_zero, stirling_error, stirling_series
from gtproofs.kernel.subdivision import above_tangent, subdivide
from gtproofs.kernel.terms import (
    FALSE,
    HALF,
    ONE,
    TOTAL,
    ZERO,
    Signature,
    build,
    defined,
    eq,
    le,
    lt,
    ne,
    number,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.kernel.values import Evaluator, enclose

x, y, n = variable("x"), variable("y"), variable("n", integer=True)
UNIT = ((x, ZERO, ONE),)


def rising(function, name=x, low=ZERO, high=ONE, continuity=None, slope=None):
    """The inputs of `monotone`. `absurd` concludes anything without assuming it of x."""
    continuity = continuity or absurd(continuous(function, name))
    return function, name, low, high, continuity, slope or absurd(le(0, derivative(function, name)))


def decrease(correction):
    sequence = stirling_error(n) + correction
    return lt(substitute(sequence, {n: n + 1}), sequence)


def test_a_strict_slope_needs_distinct_ends():
    slope = by_signs(lt(0, exp(x)), exp(x))
    theorem = monotone(exp(x), x, y, ONE, defined_by_parts(exp(x)), slope)
    assert (theorem.hypotheses, theorem.conclusion) == ({lt(y, 1)}, lt(exp(y), exp(1)))


def test_subdivision_assumes_the_box_and_definedness():
    theorem = subdivide(lt(x**HALF, 2), UNIT, (), "h0 b0 b3", 64)
    assert theorem.hypotheses == {le(0, x), le(x, 1), defined(x**HALF)}
    assert le(x, -1) in subdivide(FALSE, UNIT, (le(x, -1),), "x0", 64).hypotheses


def test_a_tangent_plane_must_touch_inside_the_box():
    theorem = above_tangent(exp(x), UNIT, (y,))
    assert theorem.conclusion is le(exp(y) + exp(y) * (x - y), exp(x))
    assert theorem.hypotheses == {le(0, x), le(x, 1), le(0, y), le(y, 1)}


@given(st.integers(0, 6), st.integers(0, 12), st.integers(1, 1000), st.integers(1, 1000))
def test_stirlings_series_envelops(order, length, above, below):
    bound = stirling_series(order, x, length).conclusion
    with ctx.workprec(1000):
        assert Evaluator({x: fmpq(above, below)}).holds(bound)


@given(st.integers(1, 30))
def test_stirlings_limit(digits):
    assert abs(enclose(stirling_error(n), {n: 10**digits})) < fmpq(1, 10**digits)


def test_a_sequence_that_decreases_to_zero_is_positive():
    theorem = decreasing_to_zero(n, ONE, 1, 1 / n, absurd(decrease(1 / n)))
    assert theorem.conclusion is lt(0, stirling_error(n) + 1 / n)
    assert le(1, n) in theorem.hypotheses


@pytest.mark.parametrize(
    ("apply", "inputs"),
    [
        (monotone, rising(n * n, name=n)),
        (monotone, rising(x * x, high=x)),
        (monotone, rising(x * x, slope=assume(le(0, x + x)))),
        (monotone, rising(x * x, slope=absurd(le(0, x)))),
        (monotone, rising(x * x, slope=absurd(ne(0, x + x)))),
        (monotone, rising(-1 / x, continuity=defined_by_parts(-1 / x))),
        (monotone, rising(-(ZERO**x), continuity=absurd(defined(-(ZERO**x))))),
        (monotone, rising(build("ite", lt(x, HALF), 1, 0), slope=absurd(le(0, 0)))),
        (
            monotone,
            rising(variable_of("f", Signature(("real",), TOTAL))(x), slope=absurd(le(0, 0))),
        ),
        (subdivide, (lt(0, x), UNIT, (), "b0", 64)),
        (subdivide, (le(x - x * x, fmpq(1, 5)), UNIT, (), "b8", 64)),
        (subdivide, (le(build("abs", x - HALF), fmpq(1, 5)), UNIT, (), "b2", 64)),
        (subdivide, (lt(0, 1 / (x - fmpq(1, 3))), UNIT, (), "b4", 64)),
        (subdivide, (lt(y, 2), UNIT, (), "b0", 64)),
        (subdivide, (eq(x, 2), UNIT, (), "b0", 64)),
        (subdivide, (lt(x, 2), UNIT, (), "", 64)),
        (subdivide, (lt(x, 2), UNIT, (), "h0 b0", 64)),
        (subdivide, (lt(x, 2), UNIT, (), "b0 b0", 64)),
        (subdivide, (lt(x, 2), UNIT, (), "h1 b0 b0", 64)),
        (subdivide, (lt(x, 2), UNIT, (), "b99", 64)),
        (subdivide, (lt(x, 2), UNIT, (), "q0", 64)),
        (subdivide, (lt(x, 2), UNIT, (), "b0", 10**9)),
        (subdivide, (lt(x, 2), ((x, ZERO, y),), (), "b0", 64)),
        (subdivide, (lt(2, 1), ((number(2), ZERO, HALF),), (), "b0", 64)),
        (subdivide, (FALSE, UNIT, (le(x, 0),), "x0", 64)),
        (subdivide, (FALSE, UNIT, (ne(x, 5),), "x0", 64)),
        (subdivide, (FALSE, UNIT, (), "x0", 64)),
        (above_tangent, (-x * x, UNIT, (ZERO,))),
        (above_tangent, ((x - HALF) ** 3, UNIT, (ONE,))),
        (above_tangent, (x * x - build("abs", x - HALF), UNIT, (ZERO,))),
        (above_tangent, (x * x + 0 / (x - HALF), UNIT, (ZERO,))),
        (above_tangent, (x * x + 3 * x * y + y * y, (*UNIT, (y, ZERO, ONE)), (ZERO, ZERO))),
        (above_tangent, (x * x * y, UNIT, (ZERO,))),
        (above_tangent, (x * x, UNIT, ())),
        (above_tangent, (exp(x) ** 2, ((exp(x), ZERO, ONE),), (ZERO,))),
        (decreasing_to_zero, (n, ONE, 1, -ONE, absurd(decrease(-ONE)))),
        (decreasing_to_zero, (n, ONE, 1, -n, absurd(decrease(-n)))),
        (decreasing_to_zero, (n, ONE, 1, 1 / log(n), absurd(decrease(1 / log(n))))),
        (decreasing_to_zero, (n, ONE, -1, 1 / n, absurd(decrease(1 / n)))),
        (decreasing_to_zero, (n, ONE, 1, 1 / n, assume(decrease(1 / n)))),
        (decreasing_to_zero, (x, ONE, 1, ZERO, absurd(decrease(ZERO)))),
        (stirling_series, (-1, x, 1)),
        (stirling_series, (0, x, 10**6)),
    ],
)
def test_refusals(apply, inputs):
    with pytest.raises(Refused):
        apply(*inputs)
