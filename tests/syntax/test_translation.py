import pytest
import sympy
from sympy import Derivative, Integral, Limit, Or, Product, Sum, ceiling, erf, floor, oo

from gtproofs import InputError, derive
from gtproofs.derive import (
    BigO,
    Covariance,
    Eq,
    Exists,
    ForAll,
    HasLaw,
    Independent,
    Indicator,
    IsDefined,
    Le,
    Lt,
    Maximum,
    Mean,
    Probability,
    Supremum,
    Variance,
    claim,
    integers,
    random_sequences,
    random_variables,
    real_functions,
    reals,
    sequences,
)
from gtproofs.kernel.terms import substitute
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.parsing import parse_statement
from gtproofs.syntax.translation import instantiation

i, k, n = integers("i k n")
t, x = reals("t x")
a = sequences("a")
X, Y = random_variables("X Y")
Z = random_sequences("Z")
half = sympy.Rational(1, 2)


@pytest.mark.parametrize(
    ("statement", "where", "text", "conditions"),
    [
        (Le(Sum(a[i], (i, 1, oo)), n), [], "sum(a[i], i, 1, inf) <= n", []),
        (Le(Product(a[i], (i, 1, n)), 1), a[i] <= 1, "prod(a[i], i, 1, n) <= 1", ["a[i] <= 1"]),
        (
            Le(Maximum(a[i], i, 1, n), 1),
            [a[i] <= 1, i >= 1],
            "maximum(a[i], i, 1, n) <= 1",
            ["a[i] <= 1 for i >= 1"],
        ),
        (Le(Integral(erf(t), (t, -oo, x)), n), [], "integral(erf(t), t, -inf, x) <= n", []),
        (Le(Integral(t, (t, n, x)), 0), [], "integral(t, t, n, x) <= 0", []),
        (Le(Derivative(x**n, x), 0), [], "diff(x^n, x) <= 0", []),
        (Eq(Limit(floor(x), x, 0), n), [], "limit(floor(x), x, 0+) = n", []),
        (Eq(Limit(ceiling(x), x, 0, "+-"), n), [], "limit(ceil(x), x, 0) = n", []),
        (Or(x > n, x < 0), [], "x > n or x < 0", []),
        (Le(Supremum(t**n, t, 0, oo), 1), [], "supremum(t^n, t, 0, inf) <= 1", []),
        (Exists(t, Lt(n, t)), [], "n < t for some t", []),
        (
            BigO(k, n, n, main=x, uniformly_in=k, where=Le(1, k, n)),
            [],
            "k = x + O(n) as n -> inf, uniformly in k",
            ["1 <= k <= n"],
        ),
        (Le(Probability(n <= X), Mean(X)), X >= 0, "P[X >= n] <= E[X]", ["X >= 0"]),
        (
            Le(Covariance(X, Y), Variance(X) + n),
            Independent(X, Y),
            "Cov[X, Y] <= n + Var[X]",
            ["independent(X, Y)"],
        ),
        (
            Le(Mean(Indicator(Z[n] > 0)), 1),
            [Independent(Z[i]), ForAll(i, HasLaw(Z[i], "Normal", 0, 1), Le(1, i, n))],
            "E[1{Z[n] > 0}] <= 1",
            ["independent(Z[i])", "Z[i] ~ Normal(0, 1) for 1 <= i <= n"],
        ),
        (IsDefined(Sum(a[i], (i, n, oo))), [], "sum(a[i], i, n, inf) < inf", []),
    ],
)
def test_sympy_and_text_say_the_same(statement, where, text, conditions):
    typed = parse_statement(text, conditions, ["n", *"k" * ("k" in text)], [*"X" * ("X" in text)])
    for made in (claim("a", "", statement, where), claim("b", "", text, conditions)):
        assert (made.goals, made.hypotheses) == (typed.goals, typed.hypotheses)


def test_no_name_of_sympy_is_shadowed_anew():
    assert set(derive.__all__) & set(sympy.__all__) == {"Eq", "Le", "Lt", "Ne"}


def test_a_condition_on_a_bound_name_is_about_every_index():
    f, g = sympy.Function("f"), real_functions("g")
    for function, unsaid in ((f, 1), (g, 0)):
        made = claim("a", "", Le(0, Sum(function(i), (i, 1, n))), function(i) >= 0)
        assert made.hypotheses[0] is to_term(ForAll(i, function(i) >= 0))
        assert len(made.hypotheses) == 1 + unsaid  # only sympy's own functions are bounded


@pytest.mark.parametrize(
    ("statement", "where", "cause"),
    [
        (Eq(Limit(x, x, 0, "+-"), 0), x > 0, "belongs inside"),
        (Eq(1 / n, sympy.O(1 / n, (n, oo))), [], "BigO"),
        (Le(a[x], 0), [], "whole"),
        (Le(sympy.IndexedBase("b", positive=True)[n], 0), [], "assumption"),
        (Le(Integral(x, x), 0), [], "ends"),
        ("limit(x, x, 0) = 0", x > 0, "belongs inside"),
        ("x <= half", [], "this file gives half"),
        (Le(Mean(X), reals("X")), [], "both a random variable"),
        ("E[W] >= 0", [], "random_variables"),
    ],
)
def test_what_would_be_misread_is_refused(statement, where, cause):
    with pytest.raises(InputError, match=cause):
        claim("a", "", statement, where)


@pytest.mark.parametrize(
    ("name", "value", "before", "after"),
    [
        (X, Y**2, Mean(X), Mean(Y**2)),
        (a, sympy.Lambda(k, k**2), Sum(a[i], (i, 1, n)), Sum(i**2, (i, 1, n))),
        (Z, sympy.Lambda(k, k * X), Mean(Z[n]), Mean(n * X)),
        (real_functions("g"), sympy.Lambda(t, erf(t)), real_functions("g")(x), erf(x)),
    ],
)
def test_functions_can_be_instantiated(name, value, before, after):
    assert substitute(to_term(before), dict([instantiation(name, value)])) is to_term(after)
