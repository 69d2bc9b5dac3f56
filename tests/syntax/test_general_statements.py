import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs import InputError
from gtproofs.kernel.connectives import all_of, forall
from gtproofs.kernel.definitions import mean
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    INTEGER,
    REAL,
    TOTAL,
    Signature,
    bind,
    defined,
    function_of,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.logic.vocabulary import accumulates, order, probability, size_towards
from gtproofs.syntax.parsing import parse_statement
from gtproofs.syntax.statements import Statement

a, omega = variable("a"), variable("omega")
i, k, n = (variable(name, integer=True) for name in "ikn")
x, X = variable_of("x", Signature((INTEGER,), TOTAL)), variable_of("X", Signature((REAL,), TOTAL))


def read(line):
    """`claim ¦ condition ¦ ...`, where n is an integer and X and Y are random if they occur."""
    claim, *where = line.split(" ¦ ")
    words = set("".join(c if c.isalpha() else " " for c in line).split())
    return parse_statement(claim, where, sorted(words & {"n"}), sorted(words & {"X", "Y"}))


def assert_reads_back(statement):
    again = parse_statement(statement.claim, statement.where, statement.integers, statement.random)
    assert again == statement


def test_a_range_becomes_a_quantifier():
    assert read("sum(x[i], i, 1, n) > 0 ¦ x[i] > 0 for 1 <= i <= n") == Statement(
        (lt(0, bind("sum", (i,), x(i), 1, n)),), (forall(i, lt(0, x(i)), le(1, i), le(i, n)),)
    )


def test_a_condition_on_a_random_variable_holds_surely_and_its_mean_is_finite():
    average = mean(function_of(omega, X(omega)))
    assert read("P[X >= a] <= E[X]/a ¦ X >= 0") == Statement(
        (le(probability(function_of(omega, le(a, X(omega)))), average / a),),
        (forall(omega, le(0, X(omega))), defined(average)),
    )


def test_an_order_takes_the_conditions_on_its_variables():
    statement = parse_statement(
        "k = a + O(n) as n -> inf, uniformly in k", ["0 < a <= k <= n"], ["n", "k"]
    )
    approach = function_of([n, k], all_of(le(a, k), le(k, n))), size_towards(n, 1)
    sizes = function_of([n, k], absolute(k - a)), function_of([n, k], n)
    assert statement.claimed == (order("O", (INTEGER,) * 2)(*approach, *sizes),)
    assert statement.goals[1:] == (accumulates((INTEGER,) * 2)(*approach),)
    assert statement.hypotheses == (lt(0, a),)


def test_every_reference_problem_reads_back(shared):
    files = sorted((shared / "reference" / "statements").glob("*.jsonl"))
    rows = [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]
    assert rows
    for row in rows:
        parts = row["claim"], row["where"], row["integers"], row.get("random", [])
        assert_reads_back(parse_statement(*parts))


@pytest.mark.parametrize(
    ("typed", "echo"),
    [
        ("1 > y >= z/w*v", "1 > y >= z/w*v for all real v, w, y, z"),
        ("Sum(x_j, (j, 1, n)) > x_1", "sum(x[j], j, 1, n) > x[1] for all integer n and real seq"),
        ("sum(k, k=1..n/2) > 0", "sum(k, k, 1, floor(n/2)) > 0 for all integer n"),
        ("sum(x[i], i, 1, n) > 0 ¦ x[i] > 0", "with x[i] > 0 for all integer i"),
        ("x[1] > 0 ¦ x[i] > 0 for i = 1, ..., n", "with x[i] > 0 for 1 <= i <= n"),
        ("x[n] > 0 ¦ x[i] <= x[n] for i <= n", "for all integer i with i <= n"),
        ("x[n] > 0 ¦ x[i] > 0 for e <= i <= n", "x[i] > 0 for e <= i <= n"),
        ("x[k] > 0 for k >= 0 ¦ x[k+1] > x[k]", "k >= 0 and (x[k + 1] > x[k] for all integer k)"),
        ("sum(t, t, 1, n) > 0 ¦ E[exp(t*X)] < 2 for all t", "< 2 for all real t"),
        ("y < 0 or y > 1, z > 0", "(y < 0 or y > 1) and z > 0 for all real y, z"),
        ("log(1+y) <= y for all y > -1", "log(1 + y) <= y for all real y with y > -1"),
        ("sin(y)/y -> 1 as y -> 0+", "limit(sin(y)/y, y, 0, y > 0) = 1"),
        ("n + 1 ~ n as n → ∞", "n + 1 = n + o(n) as integer n -> inf"),
        ("sin(y) = y*(1 + O(y)) as y -> 0", "sin(y) = y + O(y*y) as y -> 0"),
        ("y = O(c) as y -> 0 ¦ 0 < y < c", "with 0 < y < c; for all real c with c > 0"),
        ("limit(x[n], n, inf) = 0 ¦ x[n+1] = x[n]/2", "x[n]/2 for all integer n"),
        ("diff(y^3, y, 2) = 6y", "diff(diff(y^3, y), y) = 6*y for all real y"),
        ("𝔼(X^2) <= Var{X}", "X, assuming that E[X^2] and Var[X] are finite"),
        ("sum(E[X[i]], i, 1, n) > 0", "with E[X[i]] is finite for 1 <= i <= n"),
        ("X <= 1 ¦ X < 0 or X > 1", "X <= 1 surely for all random variables X with (X < 0 or"),
        ("Pr(X > 0, Y > 0) = E[𝟙_{X > 0}]", "P[X > 0 and Y > 0] = E[1{X > 0}]"),
        ("E[Z] = 0 ¦ Z ~ N(0, sd=2)", "random variables Z with Z ~ Normal(0, variance=4)"),
        ("(y)_+ >= ⌊y⌋", "Max(y, 0) >= floor(y)"),
        ("P(1-P) < diff + p̂", "P*(1 - P) < diff + p̂"),
        ("(1-p)^T < 1 ¦ T > 0", "(1 - p)^T < 1"),
    ],
)
def test_the_echo_says_how_it_was_read(typed, echo):
    assert echo in str(read(typed))
    assert_reads_back(read(typed))


@pytest.mark.parametrize(
    "typed",
    ["E[exp(t*X)] < 2 ¦ X ~ Exponential(1)", "E[X] < inf", "P[X > 0] < 1 ¦ E[X^2] = 1"],
)
def test_nothing_else_is_assumed_finite(typed):
    assert not [h for h in read(typed).hypotheses if h.op == "defined"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("x[n] < 1 ¦ x[k+1] < x[k] ¦ k >= 0", "k is not in the claim"),
        ("x[n] < 1 ¦ x[n+1] < x[n]", "the claim's n, or any"),
        ("sum(x[i], i, 1, n) > x[i] ¦ x[i] > 0", "the claim's i, or any"),
        ("sum(x[i], i, 1, n) > 0 ¦ x[i] > 0 ¦ 1 <= i <= n", "bound elsewhere"),
        ("integral(t, t, 0, 1) > 0 ¦ t > 0", "bound elsewhere"),
        ("x[1] > 0 ¦ x[i] > 0 for 1 <= i <= n, n >= 1", "condition of its own"),
        ("x[1] > 0 ¦ x[i] > 0 for i >= 1 and y[i] > 0 for i >= 1", "not clear"),
        ("log(1+y) <= y for y > -1", "about integers"),
        ("sum(1/k, k, 1, m) > 1", "--integer"),
        ("sum(xi, i, 1, n) > 0", r"x\[i\]"),
        ("max(x[i], i, 1, n) > 0", "maximum"),
        ("x[1] > x", "both a sequence and a number"),
        ("limit(1/y, y, inf) = y ¦ y > 0", "also free"),
        ("k = O(n) as n -> inf ¦ k = n/2", "fixed first"),
        ("limit(k/n, n, inf) = 0 ¦ n <= k", "fixed first"),
        ("P[X > n] = o(1) as n -> inf ¦ X ~ Poisson(n)", "cannot move"),
        ("X = O(n) as n -> inf", "inside E"),
        ("y = exp(O(y)) as y -> 0", "one term"),
        ("y = O(1)", "as n -> inf"),
        ("diff(z, y) = 0", "does not mention"),
        ("E[X*Z] = 0", "--random Z"),
        ("E[X] = 0 ¦ X ~ Normal(0)", "mean, variance"),
        ("E[X[1]] = 0 ¦ independent(X[i]) for 1 <= i <= n", "whole sequence"),
        ("P[X > 0 | Y > 0] < 1", "conditioning"),
    ],
)
def test_a_doubtful_statement_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


USUAL = """E[X^2] E(X) 𝔼X E|X| EX E_p[X] E^2[X] Var[X+Y] varX V[X] P[A] P(A) Pr{A} ℙ(A) KL(p||q)
H(p)+H H[X] x^T*x xᵀx x'x x'*y ‖x‖ ||x|| ||x+y||^2 2<x,y>0 ⟨x,y⟩ ln2 sqrt2 logn n²! max(x,1,000)
max(x,1,500) log(2,500) f(x) f'(x) pi(n) N(0,1) C(n,k) nCk Φ(x) 1{A} x^+-y [x] {x} dy/dx x_(1)
x⁽ⁿ⁾ sum_{i=1}^n(i) hat(p)"""


@pytest.mark.parametrize("notation", [*USUAL.split(), "E X", "tr A", "x^T A x", "max(x, 0,5)"])
def test_usual_notation_is_never_read_as_arithmetic(notation):
    with pytest.raises(InputError) as refusal:
        parse_statement(f"{notation} <= 1")
    assert not re.search(r"write \w+\*\(", str(refusal.value))


@pytest.mark.parametrize(
    "huge",
    [
        "sum(" * 99 + "1" + ", i, 1, 2)" * 99 + " > 0",
        "1{" * 99 + "y" + " > 0}" * 99 + " > 0",
        "y, " * 3000 + "y > " + "y+" * 3000 + "y",
        "y > 0" + " for all t" * 1900,
        "independent(" + ",".join(f"X[{i}]" for i in range(2000)) + ")",
        "diff(y" + ", y, 100" * 2000 + ") > 0",
    ],
    ids=lambda text: text[:12],
)
def test_oversized_statements_are_refused(huge):
    with pytest.raises(InputError, match="at most|may have"):
        parse_statement(huge)


NUMBERS = [
    *("({0})+{1}", "{0}-({1})", "({0})/({1})*y", "({0})^({1})", "({0})^-2", "max({0}, {1}, y)"),
    *("sum({0}, i, 1, n)", "prod({0}, j, i, inf)", "minimum({0}, j, 1, n)", "ceil({0})"),
    *("integral({0}, y, {1}, inf)", "integral({0}, t, 0, {1})", "infimum({0}, y, -inf, {1})"),
    *("limit({0}, t, {1})", "diff(y*({0}), y)", "E[X*({0})]", "P[X > {0} or Y != {1}]"),
]
numbers = st.recursive(
    st.sampled_from(["y", "t", "n", "x[i]", "x[n+1]", "X", "2", "1/3", "e"]),
    lambda inner: st.builds(str.format, st.sampled_from(NUMBERS), inner, inner),
    max_leaves=5,
)


@settings(max_examples=150, deadline=None)
@given(numbers, numbers, st.sampled_from(["", " for 1 <= i <= n", " for all t > 0", " or y < 0"]))
def test_any_statement_reads_back(claimed, given, rest):
    try:
        statement = read(f"{claimed} >= y ¦ 0 < {given} <= n{rest}")
    except InputError:
        return
    assert_reads_back(statement)
    assert statement.latex
