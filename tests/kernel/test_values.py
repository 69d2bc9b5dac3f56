from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from gtproofs.errors import InputError
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.terms import (
    body_at,
    build,
    number,
    substitute,
    variable,
)
from gtproofs.kernel.values import Evaluator, enclose
from gtproofs.logic import sampling as notions
from gtproofs.refuter.second_opinion import mpmath_function
from gtproofs.syntax.notation import define, expanded, reals, to_term
from gtproofs.syntax.sampling import pu
from gtproofs.typeset.enclosures import Enclosure

x, y = variable("x"), variable("y")


@pytest.mark.parametrize(
    ("term", "at"),
    [
        (x / x, 0),
        (0 * build("log", x), 0),
        (x ** fmpq(1, 3), -8),
        (x**-x, -fmpq(1, 2)),
        (build("factorial", x), -1),
        (build("log", x) ** 0, -1),
    ],
    ids=str,
)
def test_undefined_points_survive(term, at):
    with pytest.raises(Undefined):
        enclose(term, {x: at})


@pytest.mark.parametrize(
    ("term", "at", "value"),
    [
        (x**x, 0, 1),
        (x**x, -2, fmpq(1, 4)),
        (x ** fmpq(3, 2), fmpq(4, 9), fmpq(8, 27)),
        (build("binomial", 5, x), 7, 0),
        (build("binomial", x, 2), 10**12, 10**12 * (10**12 - 1) // 2),
        (build("ite", build("lt", 0, x), 1 / x, 3), 0, 3),
    ],
    ids=str,
)
def test_exact_values(term, at, value):
    assert enclose(term, {x: at}) == value


def test_a_ball_around_zero_settles_no_sign():
    around = Evaluator({x: arb(0, 1)})
    assert around.value(x**2).contains(1)
    for relation in ("lt", "le", "eq", "ne"):
        with pytest.raises(Unsettled):
            around.holds(build(relation, 0, x))


@given(st.sampled_from(UNARY), st.fractions(Fraction(1, 50), 50, max_denominator=50))
def test_balls_and_mpmath_agree(name, at):
    term = build(name, x) * x**x + 1
    bounds = Enclosure.of(enclose(term, {x: number(at).data}, 40), 30)
    with mpmath.workdps(60):
        value = mpmath_function(term, [x])(at)
        slack = abs(value) * mpmath.mpf(10) ** -50
        assert mpmath.mpf(bounds.lower) - slack <= value <= mpmath.mpf(bounds.upper) + slack


@given(st.fractions(), st.integers(1, 30), st.booleans())
def test_enclosures_round_outwards(value, digits, as_ball):
    bounds = Enclosure.of(arb(number(value).data) if as_ball else value, digits)
    assert Fraction(bounds.lower) <= value <= Fraction(bounds.upper)


def test_substitution_cannot_capture_a_bound_variable():
    total = substitute(notions.over_symbols(x, x * y), {y: x})
    assert body_at(total, y) is y * x


def test_definitions_mean_their_formula():
    a, b = reals("a b")
    difference = define("difference", [a, b], a - 2 * b)
    assert expanded(difference(b, a)) == b - 2 * a
    assert enclose(to_term(difference(b, a)), {to_term(a): 1, to_term(b): 5}) == 3


@pytest.mark.parametrize("formula", [sympy.Float(0.1), sympy.besselj(0, pu), "1"])
def test_what_the_kernel_cannot_read_is_refused(formula):
    with pytest.raises(InputError):
        to_term(formula)
