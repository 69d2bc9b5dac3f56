"""Inputs that once led to a wrong verdict, or to a statement that was not the one meant."""

import pytest
import sympy

import gtproofs
from gtproofs.claims import describing
from gtproofs.derive import (
    Eq,
    Le,
    Mean,
    Ne,
    Phi,
    Sup,
    SymbolSum,
    claim,
    define,
    integers,
    pu,
    reals,
)
from gtproofs.errors import InputError
from gtproofs.kernel.computing import UNIFORM, evaluate_given
from gtproofs.kernel.connectives import forall, generalise, negation
from gtproofs.kernel.definitions import mean
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.stirling import decreasing_to_zero, stirling_error
from gtproofs.kernel.subdivision import subdivide
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    SEQUENCE,
    ZERO,
    bind,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.syntax.parsing import parse_statement

n, j = integers("n j")
t, real_n, real_j = reals("t n j")


def test_a_term_cannot_stand_for_a_whole_constant():
    """-n times Stirling's error decreases, but to -1/12."""
    index = variable("n", integer=True)
    sequence = -index * stirling_error(index)
    step = absurd(le(substitute(sequence, {index: index + 1}), sequence))
    with pytest.raises(Refused, match="wrong type"):
        decreasing_to_zero(index, ONE, -index, ZERO, step)


def test_a_mean_does_not_capture_the_random_limit_of_a_supremum():
    count = Phi(n, 1)
    true = Le(Sup(Mean(t * count), t, 0, count), count * Mean(count))
    result = gtproofs.check(claim("mine.sup", "Linear", true, where=n >= 1))["mine.sup"]
    assert result.verdict != "refuted"


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        (Le(0, n), real_n > 1),
        (Eq(sympy.Sum(real_j, (j, 1, 3)), 3 * t), ()),
        (Le(Sup(n, real_n, 0, 1), 1), ()),
        (Le(SymbolSum(pu * integers("p_u")), 1), ()),
        (Eq(*map(define("square", [real_n], n**2), (1, 2))), ()),
    ],
)
def test_one_name_is_one_variable(statement, where):
    with pytest.raises(InputError, match="both an integer and a real"):
        claim("mine.names", "Namesakes", statement, where)


@pytest.mark.parametrize(
    "value",
    [
        *(sympy.Symbol("m", **{kind: True}) for kind in ("even", "prime", "irrational", "zero")),
        sympy.Symbol("m", real=True, integer=False),
        sympy.Function("m", negative=True)(t),
    ],
)
def test_an_assumption_is_never_dropped(value):
    with pytest.raises(InputError, match="assumption"):
        claim("mine.assumed", "Not one", Ne(value, 1))


@pytest.mark.parametrize("sign", ["positive", "negative", "nonnegative", "nonpositive", "nonzero"])
@pytest.mark.parametrize("kind", ["real", "integer"])
def test_a_declared_sign_becomes_a_condition(sign, kind):
    m = sympy.Symbol("m", **{sign: True, kind: True})
    assert len(claim("mine.signed", "Signed", Le(m, sympy.Function("f", real=True)(m))).where) == 1


def test_an_integer_inside_a_definition_is_declared():
    multiple = define("multiple", [t], t * n)
    result = gtproofs.check(claim("mine.whole", "Grows", Le(multiple(1), multiple(1) ** 2)))
    assert [str(name) for name in result["mine.whole"].integers] == ["n"]


@pytest.mark.parametrize(("typed", "meant"), [("2ᴺ", "2^N"), ("xᵝ⁺¹", "x^(β+1)"), ("eᵏ", "e^k")])
def test_every_superscript_is_an_exponent(typed, meant):
    assert parse_statement(f"{typed} > 0") == parse_statement(f"{meant} > 0")


@pytest.mark.parametrize("typed", ["sin 2*x < 1", "log x*y < 1", "sin pi*x < 1", "xₙ₊₁ > xₙ"])
def test_what_could_be_misread_is_refused(typed):
    with pytest.raises(InputError):
        parse_statement(typed)


def test_a_product_after_a_root_or_of_two_functions_is_read():
    assert parse_statement("√2*x < log x*log y") == parse_statement("sqrt(2)*x < log(x)*log(y)")


def test_nested_sums_are_printed_in_the_order_that_they_are_read():
    i = integers("i")
    shown = describing.formula(sympy.Sum(i, (i, 0, j), (j, 0, n)))
    assert shown.text == "sum(sum(i, i, 0, j), j, 0, n)"


def test_a_tuple_cannot_stand_for_a_variable():
    """No hypothesis mentions the tuple, so this gave x > 0 |- x > 0 for all x."""
    x = variable("x")
    with pytest.raises(Refused, match="wrong type"):
        generalise((x,), assume(lt(0, x)))


def test_a_sequence_may_have_a_value_at_an_undefined_index():
    """As the constant sequence has, which meets this recurrence."""
    s, k = variable_of("s", SEQUENCE), variable("k", integer=True)
    with pytest.raises(Refused):
        evaluate_given(negation(defined(s(ONE / 0))), forall(k, eq(s(k), 1)))


def test_so_may_the_uniform_draws():
    omega = variable("omega")
    chance = mean(function_of(omega, build("indicator", le(UNIFORM(ONE / 0, omega), 1))))
    with pytest.raises(Refused):
        evaluate_given(eq(chance, 0))


def test_an_indicator_under_a_sum_sees_the_undefined_points_of_a_box():
    """At x = -1 the root is undefined, so the sum is 0."""
    x, i = variable("x"), variable("i", integer=True)
    count = bind("sum", (i,), build("indicator", lt(0, i + x**HALF)), 1, 1)
    with pytest.raises(Refused):
        subdivide(lt(0, count), ((x, -ONE, ONE),), (), "b0", 64)
