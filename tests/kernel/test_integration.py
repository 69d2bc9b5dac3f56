"""The facts and rules of calculus, against floating-point values and on what they must refuse."""

import math
from fractions import Fraction

import pytest

from gtproofs.kernel.connectives import all_of, forall
from gtproofs.kernel.facts import integrals, limits, series
from gtproofs.kernel.facts.integrals import approaches
from gtproofs.kernel.facts.symbols import i, x, y
from gtproofs.kernel.integration import differentiate, pass_to_limit, quadrature
from gtproofs.kernel.operators import absolute, atan, exp, floor, gamma, log, sin
from gtproofs.kernel.terms import (
    FALSE,
    HALF,
    ONE,
    PI,
    ZERO,
    as_term,
    build,
    defined,
    function_of,
    lt,
    number,
    variable,
)
from gtproofs.kernel.theorems import Refused
from gtproofs.logic.deduction import textbook
from gtproofs.logic.vocabulary import interval
from gtproofs.numerical.evaluation import approximate

THIRD = ONE / 3


def of_x(body):
    return function_of(x, body)


def of_i(body):
    return function_of(i, body)


def on_intervals():
    bell = of_x(1 / (1 + x**2))
    for low, high in [(-ONE, 2 * ONE), (-ONE, None), (None, 2 * ONE), (None, None)]:
        name = f"integral from {'a' if low else '-inf'} to {'b' if high else 'inf'}"
        ends = {key: end for key, end in zip("ab", (low, high), strict=True) if end} | {"f": bell}
        values = {"c": atan(low) if low else -PI / 2, "y": atan(high) if high else PI / 2}
        yield f"{name} by an antiderivative", ends | values | {"F": of_x(atan(x))}
        yield f"{name} in two parts", ends | {"c": HALF}
        yield f"{name} from two parts", ends | {"c": HALF}
        yield f"{name} of positive terms", ends
        image = interval(high and 1 - 2 * high, low and 1 - 2 * low)
        maps = {"F": of_x(1 - 2 * x), "G": of_x((1 - x) / 2), "g": of_x(2), "B": image}
        yield f"{name} by substitution", ends | maps


def power_series(name, term, start=0, **values):
    return f"series of {name}", {"s": of_i(3 * term), "m": start, "c": 3, "x": THIRD, **values}


growing = {"f": of_x(3 + x / 100), "g": of_x(1 / x), "y": ONE / 100}
slowly = {"f": of_x(x ** (ONE / 8)), "g": of_x(x ** (-ONE / 8)), "y": 1}
INSTANCES = [
    *on_intervals(),
    (
        "integral over the same set",
        {"A": interval(0, 1), "B": of_x(all_of(lt(x, 1), lt(0, x))), "f": of_x(x)},
    ),
    (
        "derivative of equal terms",
        {"F": of_x(x**3), "G": of_x(absolute(x) ** 3), "a": 0, "b": 2, "x": 1},
    ),
    ("beta integral", {"a": HALF, "b": 7 * THIRD}),
    ("log-gamma integral", {"a": 5 * THIRD}),
    ("series shifted", {"s": of_i(HALF**i), "m": 1, "k": 3}),
    (
        "series telescopes",
        {"s": of_i(1 / i - 1 / (i + 1)), "t": of_i(2 + 1 / i), "m": 3, "y": 2, "g": of_x(1 / x)},
    ),
    ("series within a telescope", {"s": of_i(-(i**-2)), "t": of_i(1 / (i - 1)), "m": 2}),
    power_series("exp", THIRD ** (i - 2) / gamma(i - 1), 2),
    power_series("binomial", gamma(i + HALF) / gamma(HALF) / gamma(i + 1) * THIRD**i, a=HALF),
    power_series("log", THIRD**i / i, 1),
    power_series("atan", (-ONE) ** i * THIRD ** (2 * i + 1) / (2 * i + 1)),
    power_series("atanh", THIRD ** (2 * i + 1) / (2 * i + 1)),
    power_series("cos", (-(THIRD**2)) ** i / gamma(2 * i + 1)),
    power_series("sin", THIRD * (-(THIRD**2)) ** i / gamma(2 * i + 2)),
    power_series("cosh", THIRD ** (2 * i) / gamma(2 * i + 1)),
    power_series("sinh", THIRD ** (2 * i + 1) / gamma(2 * i + 2)),
    *[(f"series of polygamma {order}", {"a": -THIRD, "m": 2}) for order in range(1, 9)],
    ("series of digamma", {"a": THIRD, "b": 4, "m": 1}),
    ("series of zeta", {"a": 5 * HALF}),
    ("series beyond the harmonic", {"s": of_i(-2 / i), "c": -1, "m": 2, "k": 1}),
    ("series of large terms", {"s": of_i((-ONE) ** i), "c": 2, "m": 2, "k": 1}),
    ("limit of equal terms", {"f": of_x(x / x**3), "g": of_x(x**-2), "a": 1, "y": 0}),
    ("power of a negative number", {"a": -2, "b": 3}),
    ("growth from a slope", {"F": of_x(sin(x) - x), "a": 0, "b": 3, "c": HALF, "k": 2, "y": -1}),
    *[("zeta near its pole", {"a": a}) for a in (0, HALF, 3 * HALF, 2)],
    ("zeta less an area", {"a": 3}),
    ("limit of a power", {"a": -2, "b": 2}),
    ("limit of a log", {"b": -9}),
    ("limit of exp", {"f": of_x(1 / x - 1), "y": -1, "c": HALF, "a": 3, "b": 1}),
    ("limit of a bounded multiple", {"f": of_x(sin(x)), "g": of_x(1 / x), "c": 1}),
    ("limit of atan", growing),
    ("limit of erfc", slowly),
    ("limit of gamma", slowly | {"a": 2}),
]


def seems_true(stated):
    """At a few points, and far out for a limit. What is only defined is not looked at."""
    op, args = stated.op, stated.args
    if op == "named":
        near, far = (abs(approximate(args[0](y) - args[1], {y: at})) for at in (1e5, 1e10))
        return far <= min(near / 2, 0.1) + 1e-15
    if op == "forall":
        points = (-3, 0, 2, 3, 7) if args[0].data == ("integer",) else (-2.5, -0.5, 0.25, 1.5, 4)
        return all(seems_true(args[0](Fraction(point))) for point in points)
    if op in ("and", "implies"):
        truths = map(seems_true, args)
        return all(truths) if op == "and" else not next(truths) or next(truths)
    values = list(map(approximate, args))
    if op == "defined":
        return math.isfinite(values[0])
    is_equal = math.isclose(*values, rel_tol=1e-6, abs_tol=1e-12)
    return {"eq": is_equal, "le": is_equal or values[0] < values[1], "lt": values[0] < values[1]}[
        op
    ]


@pytest.mark.parametrize(("name", "values"), INSTANCES, ids=[name for name, _ in INSTANCES])
def test_a_fact_holds_of_an_instance(name, values):
    theorem = textbook(name, **values)
    failing = [h.op for h in theorem.hypotheses if not seems_true(h)]
    if theorem.conclusion is FALSE:
        assert failing == ["defined"]
    else:
        assert not failing
        assert seems_true(theorem.conclusion)


def test_each_fact_has_an_instance():
    tables = [*integrals.TABLES.values(), *series.TABLES.values(), limits.TABLES[limits.LIMITS]]
    tables += [limits.TABLES[limits.MEAN_VALUE], limits.TABLES[limits.SPECIAL_FUNCTIONS]]
    tested_apart = {"Euler's constant", "mean from a density"}
    assert {name for table in tables for name in table} - tested_apart == dict(INSTANCES).keys()


def test_a_mean_is_weighted_by_the_density():
    """The outcome is uniform on (0, 1), so its root has the density 2x."""
    law = {"F": of_x(absolute(x) ** HALF), "A": interval(0, 1), "f": of_x(2 * x)}
    theorem = textbook("mean from a density", g=of_x(x**3), **law)
    mean, weighted = theorem.conclusion.args
    assert approximate(weighted) == pytest.approx(2 / 5)
    assert approximate(build("integral", interval(0, 1), mean.args[0])) == pytest.approx(2 / 5)
    assert sorted(h.op for h in theorem.hypotheses) == ["defined", *["forall"] * 4]


def test_an_undefined_variable_has_no_density():
    """It would meet the other conditions, with the density 0, and then 1 would have the mean 0."""
    law = {"F": of_x(1 / ZERO), "A": interval(None, None), "f": of_x(0)}
    theorem = textbook("mean from a density", g=of_x(1), **law)
    assert forall(x, defined(1 / ZERO)) in theorem.hypotheses


def test_the_partial_sums_come_to_eulers_constant():
    total, constant = textbook("Euler's constant").conclusion.args
    partial = build("sum", total.args[0], 1000, total.args[1])
    assert 0 < approximate(constant - partial) < 1 / 2000


def test_the_ends_are_approached_from_inside():
    for low, high in [(ONE, 3 * ONE), (ONE, None), (None, 3 * ONE), (None, None)]:
        start, end = (approximate(path, {x: 1e6}) for path in approaches(x, low, high))
        assert 1 < start < 1.001 if low else start < -1e5
        assert 2.999 < end < 3 if high else end > 1e5


@pytest.mark.parametrize("term", [x ** (3 * HALF), build("uppergamma", 3, x), absolute(x), x**y])
def test_there_is_no_derivative_at_an_edge_or_corner(term):
    margins = [approximate(h, {x: 0.0, y: 2.5}) for h in differentiate(term, x).hypotheses]
    assert not all(margin > 0 for margin in margins)


@pytest.mark.parametrize("term", [floor(y), build("min", y, 1), y + x])
def test_a_limit_passes_only_through_what_is_continuous(term):
    with pytest.raises(Refused):
        pass_to_limit(term, x, (y, 1 / x, ZERO))


def test_a_limit_does_not_pass_through_zero_to_the_zero():
    assert defined(ZERO**ZERO + log(0)) in pass_to_limit(ZERO**y, x, (y, 1 / x, ZERO)).hypotheses


def enclosed(term, low, high, value, slack, pieces=8):
    bounds = [number(Fraction(value + side * slack)) for side in (-1, 1)]
    cuts = [number(Fraction(k, pieces)) for k in range(1, pieces)]
    return quadrature(term, x, as_term(low), as_term(high), *bounds, *cuts)


@pytest.mark.parametrize(
    ("term", "low", "high", "value", "slack"),
    [
        (sin(x), 0, PI, 2, 1e-12),
        (exp(-(x**2)), -1, 2, math.sqrt(math.pi) * (math.erf(2) + math.erf(1)) / 2, 1e-9),
        (x**HALF, 0, 1, 2 / 3, 0.04),
        (floor(3 * x), 0, 1, 1, 0.4),
    ],
)
def test_quadrature_encloses_the_value_and_nothing_beside_it(term, low, high, value, slack):
    assert enclosed(term, low, high, value, slack).conclusion.op == "and"
    for side in (-1, 1):
        with pytest.raises(Refused):
            enclosed(term, low, high, value + 1.01 * side * slack, slack)


@pytest.mark.parametrize("term", [x**-2, log(x), x * variable("a")])
def test_quadrature_refuses_poles_and_parameters(term):
    with pytest.raises(Refused):
        enclosed(term, -1, 2, 0, 1e9)


def test_quadrature_refuses_cuts_out_of_order():
    with pytest.raises(Refused):
        quadrature(x, x, ZERO, ONE, -9 * ONE, 9 * ONE, HALF, THIRD)
