"""The facts, and the rules of analysis, at random instances that are often degenerate.

Functions may be undefined or ignore their argument, sets may be empty or hold of an undefined term,
and ends may be reversed. GTPROOFS_FUZZ=50 tries fifty times as many.
"""

import os
from contextlib import suppress
from functools import cache
from itertools import pairwise
from random import Random

import pytest

from gtproofs.kernel.calculus import has_zero
from gtproofs.kernel.compactness import extreme_value
from gtproofs.kernel.computing import evaluate_given
from gtproofs.kernel.connectives import all_of, any_of, forall, negation
from gtproofs.kernel.definitions import RANDOM_SEQUENCE
from gtproofs.kernel.facts import SOURCES, fact, independence
from gtproofs.kernel.facts.symbols import F, a, b, i, j, k, m, n, s, t, x, y
from gtproofs.kernel.integration import differentiate, pass_to_limit, quadrature
from gtproofs.kernel.operators import absolute, atan, exp, floor, log, sin
from gtproofs.kernel.subdivision import subdivide
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    FUNCTION,
    HALF,
    INTEGER,
    ONE,
    REAL,
    SEQUENCE,
    SET,
    ZERO,
    as_term,
    bind,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    name_of,
    number,
    sort_of,
)
from gtproofs.kernel.theorems import Refused
from gtproofs.logic.vocabulary import interval
from tests.kernel.test_integration import INSTANCES
from tests.soundness.floats import Unknown, meaning, value

ROUNDS = int(os.environ.get("GTPROOFS_FUZZ", "1"))
NOTHING = ONE / 0
NUMBERS = [number(twice) / 2 for twice in (-4, -2, -1, 0, 0, 1, 2, 2, 3, 4)]


def flag(proposition):
    return build("indicator", proposition)


def functions(variables, *bodies):
    return [function_of(variables, body) for body in bodies]


def bit(place):
    """Of the outcome x. The first two are independent."""
    return floor(2**place * x) - 2 * floor(2 ** (place - 1) * x)


def at(index, term):
    return build("ite", eq(i, index), term, 0)


_of_x = [x, -x, x**2, 1 / x, x**-HALF, log(x), absolute(x), floor(x), exp(-(x**2)), atan(x)]
_of_x += [1 / (1 + x**2), x / x, 2 * x, flag(defined(x)), flag(lt(0, x))]
_of_i = [i, 1 / i, i**-2, HALF**i, (-ONE) ** i, (-ONE) ** i / i, (-HALF) ** i, 1 / i - 1 / (i + 1)]
_of_i += [at(1, 1), 1 - absolute(i), flag(defined(i))]
_sets = [all_of(), any_of(), lt(0, x), le(0, x), eq(x, 0), negation(lt(x, 0)), negation(defined(x))]
_sets += [all_of(lt(0, x), lt(x, 1)), all_of(le(-1, x), le(x, 1))]
_draws = [at(1, bit(1)) + at(2, bit(2)), at(0, bit(2)) + at(1, bit(1)), bit(1), HALF**i * x**2]
_draws += [at(1, 1 / x), (-HALF) ** i * x, at(1, x) - at(2, x)]
_doubles = [HALF ** (i + j), (-HALF) ** i * HALF**j, at(0, 1 / j)]
_reads = [s(1), s(2), s(1) + s(2), s(3 * HALF), s(HALF), flag(defined(s(NOTHING)))]
CONSTANTS = (0, 1, -1, NOTHING)
VALUES = {
    REAL: NUMBERS,
    INTEGER: list(map(number, (-2, -1, 0, 0, 1, 1, 2, 3))),
    FUNCTION: functions(x, *CONSTANTS, *CONSTANTS, *_of_x),
    SEQUENCE: functions(i, *CONSTANTS, *_of_i),
    SET: functions(x, *_sets),
    RANDOM_SEQUENCE: functions((i, x), 0, 1, NOTHING, *_draws),
    independence.w.sort: functions((i, j), 0, NOTHING, *_doubles),
    independence.F.sort: functions(s, 1, NOTHING, *_reads),
    independence.H.sort: functions((s, y), NOTHING, y, *[read * y for read in _reads]),
}
_fast = {"f": function_of(x, x / 2), "g": function_of(x, 1 / x), "y": HALF}
_inside = function_of(x, build("ite", lt(absolute(x - HALF), HALF), x, HALF))
_tosses = {"X": function_of((i, x), _draws[0]), "n": 1}
STARTS = [  # for the facts whose conditions are seldom met by chance
    *INSTANCES,
    ("limit of erfc", _fast),
    ("limit of gamma", _fast),
    ("mean from a density", {"F": _inside, "A": interval(0, 1), "f": function_of(x, 1)}),
    ("independent blocks", _tosses),
    ("iterated mean", _tosses | {"H": function_of((s, y), (s(1) + s(2)) * y)}),
]
STEPS = {"iterated mean": 2, "double series": 8, "mean from a series": 20}  # nested, so slow
# These say that some function exists, which no grid can show.
NOT_EVALUATED = {"recursion", "density is a law", "mass is a law", "uniform draws exist"}


@cache
def _truth(proposition, values):
    with suppress(Unknown):
        return value(proposition, dict(values))
    return None


def truth(proposition, point):
    """None if it cannot be told."""
    return _truth(proposition, frozenset((name, point[name]) for name in proposition.free))


def walk(random, hypotheses, conclusion, start, steps):
    """How many points met the hypotheses. Fails if the conclusion is false at one.

    Each step changes a variable of a hypothesis that fails, or else any variable.
    """
    hypotheses = sorted(hypotheses, key=lambda h: (len(h.free), hash(h)))
    names = sorted(conclusion.free.union(*[h.free for h in hypotheses]), key=hash)
    first = {v: as_term(start.get(name_of(v), random.choice(VALUES[sort_of(v)]))) for v in names}
    point, met = dict(first), 0
    for step in range(steps if names else 1):
        failing = next((h for h in hypotheses if not truth(h, point)), None)
        if not failing:
            assert truth(conclusion, point) is not False, (conclusion, point)
            met += 1
        if start and step % 3 == 2:
            point = dict(first)
        if changing := sorted(failing.free, key=hash) if failing else names:
            name = random.choice(changing)
            alike = [point[other] for other in names if sort_of(other) == sort_of(name)]
            point[name] = random.choice(alike if random.random() < 0.15 else VALUES[sort_of(name)])
    return met


@pytest.mark.parametrize("name", sorted(SOURCES.keys() - NOT_EVALUATED))
def test_a_fact_holds_at_degenerate_instances(name):
    theorem, random = fact(name), Random(name)
    starts = [{}, *[values for each, values in STARTS if each == name]]
    sequent = theorem.hypotheses, theorem.conclusion
    met = sum(walk(random, *sequent, start, STEPS.get(name, 40) * ROUNDS) for start in starts)
    assert met or theorem.conclusion is FALSE


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("mean from a density", forall(x, defined(F(x)))),
        ("integral from a to b of positive terms", lt(a, b)),
        ("sum of a constant", le(m, n + 1)),
        ("series within a telescope", forall(i, le(0, t(i)), le(m, i))),
    ],
)
def test_a_fact_without_one_of_its_conditions_would_be_noticed(name, dropped):
    theorem = fact(name)
    assert dropped in theorem.hypotheses
    with pytest.raises(AssertionError):
        walk(Random(0), theorem.hypotheses - {dropped}, theorem.conclusion, {}, 3000)


def term(random, *leaves, depth=2):
    if depth == 0 or random.random() < 0.15:
        return random.choice([*leaves, *leaves, leaves[0] - 1, random.choice(NUMBERS)])
    u, v = (term(random, *leaves, depth=depth - 1) for _ in range(2))
    smooth = [u + v, u - v, u * v, u / v, u**v, u**HALF, u ** (3 * HALF), log(u), exp(u), sin(u)]
    test = build(random.choice(COMPARISONS), u + i, v)
    rough = [absolute(u), floor(u), build("min", u, v), build("ite", le(u, 0), 1, v), ZERO**u]
    rough += [bind("sum", (i,), flag(test), 0, 1), flag(defined(u))]
    return random.choice([*smooth, *smooth, *rough])


def ends(random):
    return sorted(random.sample(NUMBERS, 2), key=lambda end: end.data)


def bounded(random):
    region = [(x, *ends(random)), (random.choice((y, k)), ZERO, term(random, x, depth=1))]
    region = random.choice(
        [region[:1], region[:1], region, [*region, (lt(0, random.choice((x, a))),)]]
    )
    steep = 1 / (term(random, x, a, depth=1) + absolute(x))
    return extreme_value(random.choice((steep, term(random, x, a))), *region)


def evaluated(random):
    body = random.choice([*CONSTANTS, *CONSTANTS, *_of_i])
    given = [forall(i, eq(s(i), body)), eq(x, random.choice(NUMBERS)), all_of(le(0, y), le(y, 1))]
    part = term(random, s(random.choice([x, 1 / x, log(x), y])), x, y, depth=random.randrange(2))
    goal = random.choice([defined(part), build(random.choice(COMPARISONS), part, 1)])
    return evaluate_given(random.choice([goal, negation(goal)]), *given)


def enclosed(random):
    """Bounds that the rule accepts only if it errs, unless they happen to be right."""
    low = random.choice(NUMBERS)
    bounds = random.choice([(low, low + 9), (low - 9, low)])
    return quadrature(term(random, x), x, *ends(random), *bounds, HALF)


def passed(random):
    paths = [(1 / x, ZERO), (-1 / x, ZERO), (1 - 1 / x, ONE), (NOTHING, ONE), (a, a)]
    return pass_to_limit(term(random, y, a), x, (y, *random.choice(paths)))


def subdivided(random):
    count = bind("sum", (i,), flag(le(-9, i + random.choice([x**HALF, term(random, x)]))), 1, 1)
    goal = lt(random.choice(NUMBERS), random.choice([count, term(random, x), term(random, x)]))
    return subdivide(goal, ((x, *ends(random)),), (), random.choice(["b0", "b3", "h0 b0 b1"]), 64)


RULES = {
    "differentiate": lambda random: differentiate(term(random, x, a), x),
    "evaluate_given": evaluated,
    "extreme_value": bounded,
    "pass_to_limit": passed,
    "quadrature": enclosed,
    "subdivide": subdivided,
}


@pytest.mark.parametrize("name", RULES)
def test_a_rule_of_analysis_concludes_only_what_is_true(name):
    random, met = Random(name), 0
    for _ in range(150 * ROUNDS):
        with suppress(Refused):
            theorem = RULES[name](random)
            steps = 80 if name == "evaluate_given" else 8
            met += bool(walk(random, theorem.hypotheses, theorem.conclusion, {}, steps))
    assert met > 10


def least_size(f, low, high):
    """Of f, on a grid and where bisection finds that it changes sign."""
    grid = [low + (high - low) * place / 48 for place in range(49)]
    for left, right in pairwise(grid.copy()):
        for _ in range(60 * (f(left) * f(right) < 0)):
            middle = (left + right) / 2
            left, right = (left, middle) if f(left) * f(middle) <= 0 else (middle, right)
        grid.append(left)
    sizes = [abs(f(place)) for place in grid]
    return 0 if max(sizes) > 1e6 else min(sizes)  # a pole that the hypothesis's grid missed


def test_a_term_that_changes_sign_has_a_zero():
    random, met = Random(0), 0
    for _ in range(300 * ROUNDS):
        body, (low, high) = term(random, x) - HALF, ends(random)
        with suppress(Refused):
            if all(truth(h, {}) for h in has_zero(body, x, low, high).hypotheses):
                f = meaning(function_of(x, body))({}, ())
                assert least_size(f, float(low.data), float(high.data)) < 1e-4, (body, low, high)
                met += 1
    assert met > 10
