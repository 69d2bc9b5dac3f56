from dataclasses import replace
from fractions import Fraction
from itertools import islice

import pytest
from flint import fmpq
from mpmath import mp

from gtproofs.kernel.terms import le, lt, number, variable
from gtproofs.logic import sampling as notions
from gtproofs.refuter.describing import failure_of
from gtproofs.refuter.domains import sample_points
from gtproofs.refuter.examples import Witness, confirmed
from gtproofs.refuter.search import find_counterexample
from gtproofs.refuter.second_opinion import mpmath_agrees, mpmath_function
from gtproofs.syntax.parsing import parse_relations
from tests.prover.problem_sets import own_problem, own_problems


def refuted(line):
    statement = own_problem(line).statement
    return find_counterexample(statement.goals, statement.hypotheses, seconds=60)


@pytest.mark.parametrize("problem", [p for p in own_problems() if not p.truth], ids=str)
def test_each_false_problem_is_refuted_and_mpmath_agrees(problem):
    assert mpmath_agrees(refuted(str(problem)))


def test_mpmath_finds_no_fault_with_the_true_problems():
    for problem in (p for p in own_problems() if p.truth):
        statement = problem.statement
        names = statement.variables
        gaps = [
            mpmath_function(g.args[1] - g.args[0], names) for g in statement.goals if g.op != "ne"
        ]
        points = list(islice(sample_points(statement.hypotheses, names, decades=2), 15))
        assert points, problem
        with mp.workdps(400):
            for point in points:
                values = [Fraction(str(point[name])) for name in names]
                assert all(gap(*values) > -1e-30 for gap in gaps), (problem, point)


@pytest.mark.parametrize(
    ("line", "witness"),
    [
        ("x^2 >= x for x >= 0", "x = 1/2"),
        ("sin(x) < 1", "x = pi/2"),
        ("x*log(x) > -1/e for x > 0", "x = 1/e"),
        ("1/(x - 0.123456789)^2 > 0", "x = 123456789/10^9"),
        ("abs(sin(n)) > 1e-4 for n >= 1", "n = 355"),
    ],
)
def test_witnesses_are_simple_and_exact(line, witness):
    assert [f"{name} = {value}" for name, value in refuted(line).point.items()] == [witness]


def test_a_true_claim_has_none():
    assert find_counterexample(parse_relations("sin(x)^2 <= 1"), [], seconds=0.2) is None


def test_the_sides_are_shown_to_enough_digits_to_differ():
    left, right = failure_of(refuted("x*exp(-x) <= 1/e - 1e-30 for x >= 0")).texts
    assert Fraction(left.split()[-1]) > Fraction(right.split()[-1])


def test_the_second_opinion_can_disagree():
    x = variable("x")
    example = confirmed([lt(x, 1)], [], Witness({x: number(2)}))
    assert mpmath_agrees(example)
    assert not mpmath_agrees(replace(example, witness=Witness({x: number(0)})))


@pytest.mark.parametrize(
    ("where", "meets"),
    [
        ("1 <= k, 2k < n", lambda k, n: 1 <= k < n / 2 and k.q == n.q == 1),
        ("0 < x < y < 1", lambda x, y: 0 < x < y < 1),
        ("x + y + z = 1, x > 0, y > 0, z > 0", lambda *p: sum(p) == 1 and min(p) > 0),
        ("k^2 <= n, 1 <= n*x <= k", lambda k, n, x: k * k <= n and 1 <= n * x <= k),
        ("x^2 + y^2 < 1, x != 0", lambda x, y: x * x + y * y < 1 and x != 0),
        ("abs(x - 1000) <= 1e-9", lambda x: abs(x - 1000) <= fmpq(1, 10**9)),
    ],
)
def test_sampled_points_are_distinct_and_meet_the_hypotheses(where, meets):
    points = islice(sample_points(parse_relations(where, ["n", "k"])), 60)
    rows = {tuple(point[name] for name in sorted(point, key=str)) for point in points}
    assert len(rows) == 60
    assert all(meets(*row) for row in rows)


def test_an_empty_domain_has_no_points():
    assert list(sample_points(parse_relations("0 < n < 1", ["n"]))) == []


def test_hypotheses_about_a_distribution_are_left_to_the_caller():
    x = variable("x")
    assert x in next(sample_points([le(notions.over_symbols(x, x), x)]))
