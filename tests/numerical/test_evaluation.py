import math

import pytest
from mpmath import mp

from gtproofs.kernel.terms import (
    INTEGER,
    TOTAL,
    Signature,
    build,
    function_of,
    le,
    variable,
    variable_of,
)
from gtproofs.numerical.evaluation import NO_VALUE, TIE, Program, approximate
from gtproofs.numerical.functions import mpmath_numbers
from gtproofs.syntax.parsing import parse_relations

VALUES = {
    "sum(sum(j, j, 1, i), i, 1, 100)": 171700,
    "sum(1/i, i, 1, 10^9)": math.log(1e9) + 0.5772156649015329,
    "prod(1 - 1/k^2, k, 2, 10)": 0.55,
    "minimum((i - 3)^2 + 1, i, 1, 9)": 1,
    "sum(1/i^2, i, 1, inf)": math.pi**2 / 6,
    "sum(1/i^1.5, i, 1, inf)": 2.612375348685488,
    "sum((-1)^(i+1)/i, i, 1, inf)": math.log(2),
    "sum(30^k/k!, k, 0, inf)": math.exp(30),
    "sum(0.99^k, k, 0, inf)": 100,
    "integral(log(x), x, 0, 1)": -1,
    "integral(x^2, x, 3, 0)": -9,
    "integral(1/sqrt(x*(1-x)), x, 0, 1)": math.pi,
    "integral(exp(3*x)*exp(-x^2/2), x, -inf, inf)": math.exp(4.5) * math.sqrt(2 * math.pi),
    "integral(exp(-(x-20)^2), x, 0, inf)": math.sqrt(math.pi),
    "integral(1/(1+x^2), x, -inf, 0)": math.pi / 2,
    "integral(min(1, 5*exp(-t)), t, 0, inf)": 1 + math.log(5),
    "integral(floor(x), x, 0, 4.5)": 8,
    "integral(abs(sin(x)), x, 0, 3*pi)": 6,
    "integral(1/sqrt(abs(x)), x, -1, 4)": 6,
    "integral(integral(x*y, y, 0, x), x, 0, 2)": 2,
    "supremum(x*exp(-x), x, 0, inf)": 1 / math.e,
    "infimum(1/x, x, 0, 2)": 0.5,
    "limit((1 + 1/x)^x, x, inf)": math.e,
    "limit(sin(x)/x, x, 0)": 1,
    "lambertw(e) + zeta(2) + ceil(log2(8))": 4 + math.pi**2 / 6,
}


def left_side(text):
    return parse_relations(f"{text} <= 0")[0].args[0]


@pytest.mark.parametrize("text", VALUES)
def test_values(text):
    assert approximate(left_side(text)) == pytest.approx(VALUES[text], rel=1e-6)
    with mp.workprec(80):
        assert Program([], mpmath_numbers())(left_side(text))() == pytest.approx(VALUES[text], 1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "sum(1/i, i, 1, inf)",
        "sum((-1)^i, i, 1, inf)",
        "sum(2^i, i, 1, inf)",
        "integral(1/x^2, x, -1, 2)",
        "integral(1/x, x, 1, inf)",
        "integral(exp(x), x, 0, inf)",
        "integral(sqrt(x), x, -1, 1)",
        "supremum(log(x), x, 1, inf)",
        "limit(abs(x)/x, x, 0)",
        "maximum(i, i, 1, 0)",
    ],
)
def test_what_has_no_value(text):
    assert approximate(le(left_side(text), 0)) == -NO_VALUE


def test_margins():
    x = variable("x")
    (slope,) = parse_relations("diff(x^3, x) <= 4")
    assert approximate(slope, {x: 1}) == pytest.approx(1 / 7)
    assert approximate(parse_relations("x < 1 or x > 1")[0], {x: 1}) < 0
    assert approximate(parse_relations("x^2 <= 1")[0], {x: 1}) == TIE
    (everywhere,) = parse_relations("i^2 <= x for 1 <= i <= 5")
    assert approximate(everywhere, {x: 24}) < 0 < approximate(everywhere, {x: 26})


def test_a_recurrence_follows_the_point():
    s, k, c = variable_of("s", Signature((INTEGER,), TOTAL)), variable("k", True), variable("c")
    step = function_of(k, build("ite", le(k, 2), c, s(k - 1) + s(k - 2)))
    program = Program([c], recurrences={s: (1, step)})
    term = program(s(30))
    for start in (1, 2):
        program.move([start])
        assert term() == 832040 * start
