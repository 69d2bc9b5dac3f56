import pytest

from gtproofs.kernel.algebra import by_signs, combination
from gtproofs.kernel.definedness import branch, defined_by_parts, in_domain, presupposed
from gtproofs.kernel.logic import absurd, cases, chain, induct, next_integer, restate, rewrite
from gtproofs.kernel.operators import log
from gtproofs.kernel.terms import (
    FALSE,
    HALF,
    ONE,
    ZERO,
    build,
    defined,
    eq,
    le,
    lt,
    ne,
    variable,
)
from gtproofs.kernel.theorems import Refused, assume
from gtproofs.logic import sampling as notions

x, y, n = variable("x"), variable("y"), variable("n", integer=True)
count = notions.phi(n, 1)
choice = build("ite", lt(0, x), log(x), 0)
BASE = by_signs(le(0, 0), ZERO)
STEP = combination(le(0, (n + 1) * 2), (le(0, n * 2),), (2 * ONE,))


def test_cases_discharge_only_their_own_side_and_need_it_defined():
    goal, test = le(0, y), lt(0, 1 / x)
    yes = combination(goal, (goal,), (test, ZERO))
    assert cases(test, yes, assume(goal)).hypotheses == {goal, defined(1 / x)}
    assert test in cases(test, assume(goal), yes).hypotheses


def test_anything_follows_only_from_the_absurd():
    assert absurd(lt(x, x)).hypotheses == {FALSE}


def test_a_fact_about_this_sample_is_not_used_inside_a_mean():
    mean = notions.expectation(count)
    assert rewrite(count + mean, eq(count, 3)).conclusion.args[1] is 3 + mean
    assert notions.is_random(rewrite(mean, eq(n, count)).conclusion.args[1])
    assert rewrite(mean, eq(n, 5)).conclusion.args[1] is notions.expectation(notions.phi(5, 1))


def test_a_chain_is_strict_only_if_a_link_is():
    assert chain(x, le(x, y), eq(n, y)).conclusion is le(x, n)
    assert chain(x, lt(x, y), le(y, n)).conclusion is lt(x, n)


def test_induction():
    theorem = induct(n, ZERO, BASE, STEP)
    assert (theorem.hypotheses, theorem.conclusion) == ({le(0, n)}, le(0, 2 * n))


def test_definedness_is_that_of_the_partial_parts():
    assert defined_by_parts(x**2 + 1 / y + choice).hypotheses == {defined(1 / y), defined(choice)}
    assert in_domain(log(1 / x), 0).hypotheses == {lt(0, 1 / x), defined(1 / x)}
    assert in_domain(x**y, 1).hypotheses == {le(0, x), le(0, y)}
    assert branch(choice, False).hypotheses == {le(x, 0)}
    assert presupposed(le(1 / x, y), 1 / x, ne(x, 0)).conclusion is ne(x, 0)


@pytest.mark.parametrize(
    ("apply", "inputs"),
    [
        (cases, (defined(x), BASE, BASE)),
        (cases, (le(x, y), BASE, STEP)),
        (absurd, (x,)),
        (rewrite, (x, le(x, y))),
        (rewrite, (x**2, eq(2, y))),
        (restate, (le(0, y), lt(0, x), eq(x, y))),
        (restate, (le(notions.expectation(count), 3), le(notions.expectation(3), 3), eq(count, 3))),
        (chain, (x,)),
        (chain, (x, le(y, x))),
        (chain, (x, ne(x, y))),
        (chain, (x, le(x, y), le(n, y))),
        (next_integer, (x, n)),
        (next_integer, (n / 2, n)),
        (induct, (x, ZERO, BASE, STEP)),
        (induct, (n, HALF, BASE, STEP)),
        (induct, (n, n, BASE, STEP)),
        (induct, (n, -ONE, BASE, STEP)),
        (induct, (n, ZERO, BASE, assume(le(0, 2 * n)))),
        (
            induct,
            (
                n,
                ZERO,
                BASE,
                combination(STEP.conclusion, (le(0, 2 * n),), (2 * ONE,), (lt(n, 5), ZERO)),
            ),
        ),
        (in_domain, (count, 0)),
        (in_domain, (choice, 0)),
        (in_domain, (log(x), -1)),
        (presupposed, (le(choice, y), log(x), lt(0, x))),
        (presupposed, (le(x**HALF, y), x**HALF, lt(0, x))),
        (presupposed, (le(x**y, y), x**y, le(0, x))),
        (presupposed, (le(log(x), y), log(x), defined(log(y)))),
        (branch, (log(x), True)),
    ],
)
def test_refusals(apply, inputs):
    with pytest.raises(Refused):
        apply(*inputs)
