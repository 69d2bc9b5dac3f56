"""Derivatives, Taylor coefficients and ranges, against mpmath and against one another."""

import mpmath
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.derivatives import NotDifferentiable, derivative
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.taylor import Range, coefficients, taylor_range
from gtproofs.kernel.terms import HALF, TOTAL, Signature, build, variable, variable_of
from gtproofs.kernel.values import Evaluator
from gtproofs.refuter.second_opinion import mpmath_function

x, y = variable("x"), variable("y")
INNER = x * x / 3 + x * y
FUNCTIONS = [build(name, INNER) for name in UNARY if name != "floor"]
FUNCTIONS += [build("polygamma", order, INNER) for order in (0, 2)]
FUNCTIONS += [INNER**5, INNER**-2, INNER**HALF, INNER**x, INNER**y, build("abs", INNER - 9)]
ends = st.builds(fmpq, st.integers(-40, 60), st.just(20))
widths = st.builds(fmpq, st.integers(0, 8), st.sampled_from([8, 200]))


@pytest.mark.parametrize("function", FUNCTIONS, ids=repr)
def test_derivatives_and_coefficients_agree_with_mpmath(function):
    point = {x: fmpq(3, 4), y: fmpq(5, 4)}
    numeric = mpmath_function(function, [x, y])
    with ctx.workprec(100), mpmath.workdps(30):
        series = coefficients(function, point, x, 4)
        expected = mpmath.taylor(lambda t: numeric(t, 1.25), 0.75, 3)
        slope = Evaluator(point).value(derivative(function, x))
    assert list(map(float, series)) == pytest.approx(list(map(float, expected)), rel=1e-12)
    assert float(arb(slope)) == pytest.approx(float(expected[1]), rel=1e-12)


@pytest.mark.parametrize("function", FUNCTIONS, ids=repr)
@given(ends, ends, widths, widths, st.integers(0, 6))
def test_a_range_contains_the_values(function, a, b, width, height, degree):
    box = {x: (a, a + width), y: (b, b + height)}
    with ctx.workprec(100):
        try:
            found = taylor_range(function, box, degree)[0] if degree else Range(box).value(function)
        except (Undefined, Unsettled):
            return
        for i, j in ((0, 0), (0, 3), (3, 0), (3, 3), (1, 2)):
            try:
                value = Evaluator({x: a + width * i / 3, y: b + height * j / 3}).value(function)
            except Undefined:
                assert degree == 0  # an expansion exists only where the term is smooth
            else:
                assert arb(found).overlaps(arb(value))


@pytest.mark.parametrize("function", [build("abs", x), x**HALF, 0 * build("abs", x), x**x])
def test_a_corner_has_no_derivative(function):
    with pytest.raises(Undefined):
        Evaluator({x: 0}).value(derivative(function, x))
    with pytest.raises(Unsettled):
        coefficients(function, {x: fmpq(0)}, x, 2)


def test_an_unknown_function_is_a_constant_or_refused():
    unknown = variable_of("f", Signature(("real",), TOTAL))(y)
    assert derivative(x * unknown, x) is unknown
    with pytest.raises(NotDifferentiable):
        derivative(unknown, y)


def test_a_wave_is_bounded_around_a_pole_of_its_angle():
    around = Range({x: (fmpq(-1), fmpq(1))})
    enclosure = around.value(build("sin", 1 / x))
    assert enclosure.contains(1)
    assert enclosure.contains(-1)
    assert abs(enclosure) < 1.01
    with pytest.raises(Unsettled):
        around.value(build("exp", 1 / x))
