from contextlib import suppress

import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs import InputError
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.terms import build, le, lt, number, variable
from gtproofs.kernel.values import Evaluator
from gtproofs.syntax.parsing import parse_relations, parse_statement


def test_terms_are_built_as_typed():
    x, n = variable("x"), variable("n", integer=True)
    assert parse_relations("x/x <= n! < 0.1", ["n"]) == [
        le(x / x, build("factorial", n)),
        lt(build("factorial", n), number(fmpq(1, 10))),
    ]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x^2 ≤ x**3", "(x**2) <= (x**3)"),
        ("-x^2 < 2^-x", "-(x^2) < 2^(-x)"),
        ("x^y^z > 2^n!", "x^(y^z) > 2^(factorial(n))"),
        ("ln(x) ≥ e^x − E", "log(x) >= exp(x) - exp(1)"),
        ("x² + x⁻¹ ≠ ½·π", "x^2 + x^(-1) != 1/2*pi"),
        ("√x × √(1+x) == 1e-3", "sqrt(x)*sqrt(1+x) = 1/1000"),
        ("x < 1_000 + .5 + 2. + 2E+2", "x < 2405/2"),
        ("2e-x < 2e", "2*e - x < 2*e"),
        ("2x y < 2(x+1)(x-1)", "2*x*y < 2*(x+1)*(x-1)"),
        ("p(1-p) < 2πp", "p*(1-p) < 2*pi*p"),
        ("x^2y < x sin(x)", "x^2*y < x*sin(x)"),
        ("||x| - |y|| <= 2|x||y|", "abs(abs(x) - abs(y)) <= 2*abs(x)*abs(y)"),
        ("sin x cos x < log x + 1", "sin(x)*cos(x) < log(x) + 1"),
        ("sin^2(x) < sin²x", "sin(x)^2 < sin(x)^2"),
        ("log(x, 2) < log10(x)", "log(x)/log(2) < log(x)/log(10)"),
        ("min(x, y, 1) < Γ(x)", "Min(Min(x, y), 1) < gamma(x)"),
        ("[x + 1]*x^{2} < arctan(x)", "(x+1)*x^2 < atan(x)"),
        ("n!==n*(n-1)!", "factorial(n) = n*factorial(n-1)"),
        ("x!=0", "x != 0"),
        ("0 < x < 1, y > 0", "0 < x and x < 1 and 0 < y"),
        ("0<x,x<1", "0 < x < 1"),
        ("x>0,1/2<y", "x > 0 and y > 1/2"),
        ("eta*beta < a*b*t", "(eta)(beta) < a b t"),
        ("x>0,0<y", "x > 0 and y > 0"),
        ("(x > 0) & (y > 0)", "x > 0, y > 0"),
        ("x, y > 0", "x > 0, y > 0"),
        ("x, y ∈ (0, 1]", "0 < x <= 1, 0 < y <= 1"),
        ("0 <= x < ∞ and -inf < y", "0 <= x"),
        ("𝑥₁ < 1", "x1 < 1"),
    ],
)
def test_spellings(typed, plain):
    assert parse_relations(typed) == parse_relations(plain)


@pytest.mark.parametrize("name", ["N", "S", "I", "beta", "gamma", "lambda", "λ", "x_1", "x'", "is"])
def test_any_name_is_a_variable(name):
    assert parse_relations(f"{name} > 0") == [lt(0, variable(name))]


@pytest.mark.parametrize(
    ("claim", "where", "cause"),
    [
        ("1/2x < 1", [], "ambiguous"),
        ("e^2x < 1", [], "ambiguous"),
        ("xy <= x^2 + y^2", [], r"x\*y"),
        ("exp(-np) < 1", ["n > 0", "p > 0"], r"n\*p"),
        ("sinx < x", [], r"sin\(x\)"),
        ("log x/y < 1", [], "ambiguous"),
        ("√2x < 1", [], "ambiguous"),
        ("sin^-1(x) < 1", [], "expected"),
        ("sin^(-1)(x) < 1", [], "ambiguous"),
        ("|2|x| - 1| < 1", [], "ambiguous"),
        ("n!! < 1", [], "ambiguous"),
        ("n!=n*(n-1)!", [], "ambiguous"),
        ("x < 1½", [], "ambiguous"),
        ("x < y", ["0 < x, y < 1"], "ambiguous"),
        ("x < 1", ["x < 0,5"], "relation"),
        ("x < 1", ["x < 1,000"], "without commas"),
        ("gamma(gamma) > 0", [], "both"),
        ("e < 1", ["0 < e < 1"], "constant"),
        ("f(x) < 1", [], "unknown function f"),
        ("sqr(x) < 1", [], "sqrt"),
        ("binomial(x) < 1", [], "two arguments"),
        ("x + 1", [], "relation"),
        ("not x > 0", [], "opposite"),
        ("x > 0 for x > 1", [], "--where"),
        ("x => 0", [], ">="),
        (r"\sqrt{x} > 0", [], "LaTeX"),
        ("x < inf", [], "infinity"),
        ("(x < 1", [], "expected"),
        ("x 2 < 1", [], "expected"),
        ("1.2.3 < x", [], "expected"),
        ("", [], "empty"),
        ("__import__('os').system('true') < 1", [], "cannot read|ambiguous"),
        ("x.real < 1", [], "expected"),
    ],
)
def test_what_cannot_be_read_is_named(claim, where, cause):
    with pytest.raises(InputError, match=cause):
        parse_statement(claim, where)


def test_an_integer_must_be_a_variable():
    assert parse_statement("k <= n", integers=["n, k"]).integers == ["k", "n"]
    with pytest.raises(InputError, match="not a variable"):
        parse_statement("N > 0", integers=["n"])


@pytest.mark.parametrize(
    "huge",
    [
        "9**9**9**9",
        "2^-10^10",
        "(10^9)!",
        "exp(exp(exp(10)))",
        "1e999999999",
        "9" * 5000,
        "*".join(["9^999"] * 3000),
        "(" * 5000 + "x" + ")" * 5000,
        "x^" * 5000 + "x",
        "sin " * 4000 + "x",
        "√" * 5000 + "x",
        "asin(" * 30 + "x" + ")" * 30,
        "max(" + "x," * 5000 + "x)",
        "x+" * 10**6 + "x",
    ],
    ids=lambda text: text[:12],
)
def test_oversized_input_is_refused(huge):
    with pytest.raises(InputError, match="at most|limit|may have"):
        parse_statement(f"{huge} > 0")


def test_input_at_the_limits_is_read_and_echoed():
    for text in ("sin(" * 95 + "x" + ")" * 95, "(" * 100 + "x" + ")" * 100, "x+" * 9000 + "x"):
        assert parse_statement(f"{text} > 0").claim.endswith("> 0")


formulas = st.recursive(
    st.sampled_from(["x", "n", "e", "pi", "0", "1", "2", "0.25", "3e9", "1e-8"]),
    lambda inner: st.one_of(
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner),
        st.builds("{}{}{}".format, inner, st.sampled_from("+-*/"), inner),
        st.builds(
            str.format,
            st.sampled_from(["-({})", "({})!", "|({})|", "sqrt({})", "ln({})", "({})^-2"]),
            inner,
        ),
    ),
    max_leaves=8,
)


def _value(term, point):
    try:
        return arb(Evaluator(point).value(term))
    except Undefined:
        return None


@settings(max_examples=300)
@given(formulas, st.sampled_from([fmpq(0), fmpq(-3, 2), fmpq(2)]), st.integers(-1, 2))
def test_the_echo_means_what_was_typed(formula, x, n):
    point = {variable("x"): x, variable("n", integer=True): n}
    with suppress(InputError, Unsettled):  # too large to read or to evaluate
        typed = parse_statement(f"{formula} <= x + n", integers=["n"])
        values = [_value(typed.goals[0].args[0], point)]
        try:
            echoed = parse_statement(typed.claim, typed.where, typed.integers)
        except InputError as error:
            pytest.fail(f"{typed.claim}: {error}")
        values.append(_value(echoed.goals[0].args[0], point))
        assert values == [None, None] or values[0].overlaps(values[1])


PIECES = (
    "x y n e 1 2.5 1e3 + - * / ^ ! | ( ) [ ] , < <= = != and in inf sin log min gamma √ ² ½ . _"
)


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*PIECES.split(), " "]) | st.characters(), max_size=12).map("".join)
)
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        statement = parse_statement(f"x < 1 and {text}", [text])
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(goal.sort == "proposition" for goal in statement.goals)
