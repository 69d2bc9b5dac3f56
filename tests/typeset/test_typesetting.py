import cmath
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Function, Max, Rational, Sum, Symbol, exp, factorial, log, pi, sqrt

from gtproofs.claims import describing
from gtproofs.derive import Lt, Mass, Mean, Phi, SymbolSum, define, integers, pu, reals
from gtproofs.typeset.boxes import source
from gtproofs.typeset.breaking import leaves, pieces
from gtproofs.typeset.formulas import joined

n, k = integers("n k")
x, y, q1, q2 = reals("x y q_1 q_2")
rho = define("rho", [n, k, x], n * x**k, r"\rho(#3)")
rho_printed = define("rho_printed", [n, k, x], x**k, r"\rho(#3)")


def latex(formula):
    return describing.formula(formula).latex


def broken(formula):
    return [source(leaf) for leaf, _ in leaves(pieces(describing.formula(formula).boxes))]


def chained(*comparisons):
    return [chain.latex for chain in joined(describing.relations(comparisons))]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ((1 - q1 - q2) ** (n - 2 * k - 2), "(1 - q_{1} - q_{2})^{n - 2 k - 2}"),
        (1 / sqrt(2 * pi), r"\frac{1}{\sqrt{2 \pi}}"),
        (-(k + 1) / n, r"-\frac{k + 1}{n}"),
        (n ** Rational(-4, 5), "n^{-4/5}"),
        (x ** (1 / (2 * n)), "x^{1/(2 n)}"),
        (2 * 3**k, r"2 \cdot 3^{k}"),
        (log(1 + x) ** 2, r"(\log(1 + x))^{2}"),
        (factorial(2 * k) * factorial(k) ** 2, r"(k!)^{2} (2 k)!"),
        (Max(0, x), r"\max\{0, x\}"),
        (Rational(182, 125), "1.456"),
        (Rational(1, 300), r"\frac{1}{300}"),
        (SymbolSum(pu**2) ** 2, r"\left(\sum_{u} p_{u}^{2}\right)^{2}"),
        (Sum(k - 1, (k, 1, n)) / n, r"\frac{1}{n} \sum_{k = 1}^{n} (k - 1)"),
        (Mean(Phi(n, 1)) ** 2, r"(\mathbb{E}[\Phi_{1}])^{2}"),
        (Mass(n + 1, 0) ** 2, "(M_{0}^{(n + 1)})^{2}"),
        (rho(n, k, x), r"\rho(x)"),
        (rho(n, k + 1, x), r"[\rho(x)]_{k \mapsto k + 1}"),
        (define("square", [x], x**2, "#1^2")(1 + x), "(1 + x)^{2}"),
        (y * define("next", [x], x + 1, "#1 + 1")(x), "y (x + 1)"),
        (define("beta_1", [x], x)(y), r"\beta_{1}(y)"),
        (Symbol("k^*") ** 2, "(k^{*})^{2}"),
        ((n - 1) / 2 / k, r"\frac{n - 1}{2 k}"),
        (Symbol(r"\input{a}%"), r"\text{\textbackslash{}input\{a\}\%}"),
        (Function("input")(Symbol("lambda")), r"\mathrm{input}(\lambda)"),
    ],
)
def test_formulas_read_as_in_print(formula, expected):
    assert latex(formula) == expected


def test_definitions_with_one_look_are_told_apart_only_where_both_occur():
    alone = describing.definitions([rho_printed(n, k, x)])
    both = describing.definitions([rho(n, k, x), rho_printed(n, k, x)])
    names = [binding.name.latex for binding in (*alone, *both)]
    assert names == [r"\rho(x)", r"\rho(x)", r"\rho(x)_{\text{printed}}"]


def test_a_deep_fraction_is_written_without_delay():
    formula = x
    for _ in range(30):
        formula = y / (1 + formula)
    assert read(latex(formula)) == pytest.approx(float(formula.xreplace(AT)))


def test_only_comparisons_that_meet_in_a_variable_are_chained():
    assert chained(x < 1, x > 0) == ["0 < x < 1"]
    assert chained(x < 1, Lt(1, y)) == ["x < 1", "1 < y"]
    assert chained(x < y, x < n) == ["x < y", "x < n"]


AT = {x: Rational(7, 10), y: Rational(13, 9), n: 5, k: 2}
GROUP = r"\{([^{}]*)\}"


def read(written):
    """The value that a reader gives it, for whom a/b c means a/(b c)."""
    text = re.sub(r"\\(left|right|[Bb]ig[lr])", "", written.replace(r"\,", " "))
    text = re.sub(r"\\log ([a-z]|\d+)", r"\\log(\1)", text).replace(r"\cdot", " ")
    rules = {rf"\\frac{GROUP}{GROUP}": r"((\1)/(\2))", rf"\^{GROUP}": r"^(\1)"}
    rules[rf"\\sqrt{GROUP}"] = r"((\1)^(0.5))"
    while "{" in text:
        for pattern, replacement in rules.items():
            text = re.sub(pattern, replacement, text)
    tokens = [*re.findall(r"\\[a-z]+|[\d.]+|\S", text), ")"][::-1]
    values = {str(name): float(value) for name, value in AT.items()}
    values |= {"e": cmath.e, r"\pi": cmath.pi}

    def total():
        value = 0 if tokens[-1] == "-" else quotient()
        while (sign := tokens.pop()) != ")":
            value += quotient() * {"+": 1, "-": -1}[sign]
        return value

    def quotient():
        value = product()
        return value / product() if tokens[-1] == "/" and tokens.pop() else value

    def product():
        value = atom()
        value = value ** atom() if tokens[-1] == "^" and tokens.pop() else value
        return value if tokens[-1] in "+-/)" else value * product()

    def atom():
        token = tokens.pop()
        if token in (r"\log", r"\exp"):
            return getattr(cmath, token[1:])(atom())
        return total() if token == "(" else values.get(token) or float(token)

    return total()


def combined(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: p[0] + p[1]),
        pairs.map(lambda p: p[0] - p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] / p[1]),
        pairs.map(lambda p: (1 + p[0] ** 2) ** (x * p[1] / n)),
        parts.map(lambda p: exp(-p / n)),
        parts.map(lambda p: sqrt(2 * pi * (k + p**2))),
        parts.map(lambda p: log(y + p**2)),
    )


atoms = st.sampled_from([x, y, n, k, pi, log(x), 2 * k, sqrt(n), x / 3, 1 - k / n, -x, 3**k])


@settings(max_examples=150)
@given(st.lists(st.recursive(atoms, combined, max_leaves=5), min_size=3, max_size=3))
def test_a_formula_reads_back_to_its_value_whole_and_broken(parts):
    formula = parts[0] * parts[1] + (parts[0] - parts[2]) / parts[1]
    value = formula.xreplace(AT)
    assume(getattr(value, "is_finite", False) and 1e-6 < abs(complex(value)) < 1e9)
    assert read(latex(formula)) == pytest.approx(complex(value), rel=1e-6)
    assert read(" ".join(broken(formula))) == pytest.approx(complex(value), rel=1e-6)


def test_a_fraction_or_root_too_wide_for_a_page_keeps_its_value():
    long = sum((x + i) ** (n - i) for i in range(8))
    for formula in (y * long / n, y / long, long / (1 + sqrt(long)), sqrt(long) ** 3 * y):
        parts = broken(formula)
        assert max(map(len, parts)) < 70
        assert read(" ".join(parts)) == pytest.approx(float(formula.xreplace(AT)))
