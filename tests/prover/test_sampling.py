import pytest

from gtproofs.kernel.terms import ONE, ZERO, bind, build, defined, function_of, le, lt, variable
from gtproofs.kernel.theorems import Refused
from gtproofs.logic.sampling import (
    SAMPLING,
    expectation,
    mass,
    over_pairs,
    over_symbols,
    phi,
    supremum_between,
)
from gtproofs.prover.sampling import folds, moments, pairs, sums
from gtproofs.prover.sampling.existence import IS_DISTRIBUTION, draws_exist
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.situations import Situation

x, y = variable("x"), variable("y")
n, j, k = (variable(name, integer=True) for name in "njk")
SINGLES, PAIRS = over_symbols(x, x), over_pairs((x, y), x * y**2)
FINITE, TOP = bind("sum", (j,), j**2, 1, n), supremum_between(0, 1, function_of(x, x * y))
UNSEEN = mass(n, 0)


def guarded(value):
    return build("ite", lt(0, x), value, 0)


@pytest.mark.parametrize("left", [phi(n, j), mass(n, j)], ids=str)
@pytest.mark.parametrize("right", [phi(n, k), mass(n, k)], ids=str)
def test_the_moments_assume_only_sampling_and_their_ranges(left, right):
    theorem = moments.second_moment(left, right)
    lowest = [le(int(atom.data.name == "Phi"), atom.args[-2]) for atom in (left, right)]
    assert theorem.hypotheses == {SAMPLING, le(0, n), *lowest}
    assert theorem.conclusion.args == (
        expectation(left * right),
        moments.moment_formula(left, right),
    )


def test_every_distribution_has_draws():
    assert draws_exist().hypotheses == {IS_DISTRIBUTION}


def test_a_constant_over_pairs_must_not_be_negative():
    """This is the error of Proposition 2."""
    assert le(0, y) in sums.term_by_term("le", y, [(ONE, PAIRS)]).hypotheses


@pytest.mark.parametrize(
    "total",
    [
        over_symbols(x, guarded(1 / x)),
        over_symbols(x, 1 / build("ite", lt(0, x), x, 1)),
        supremum_between(0, 1, function_of(x, guarded(build("log", x) ** 2))),
        supremum_between(1, 0, function_of(x, x)),
        expectation(1 / UNSEEN),
        phi(n, 0),
    ],
    ids=str,
)
def test_what_may_diverge_is_not_shown_to_be_defined(total):
    with pytest.raises(Stuck):
        Situation((SAMPLING, le(1, n)), patience=0.3).prove(defined(total))


@pytest.mark.parametrize(
    "total",
    [
        over_symbols(x, guarded(x**2)),
        over_pairs((x, y), (1 - x - y) ** (ONE / 2)),
        supremum_between(0, 1, function_of(y, over_symbols(x, build("ite", le(x, y), 1, 0)) - y)),
        expectation(
            build("exp", bind("sum", (j,), build("ite", le(1, j), phi(n, j) / j, 0), 0, n))
        ),
        expectation(UNSEEN * mass(n + 1, 1)),
    ],
    ids=str,
)
def test_what_is_bounded_is_defined(total):
    given = (SAMPLING, le(1, n))
    assert Situation(given).prove(defined(total)).establishes(defined(total), given)


@pytest.mark.parametrize(
    ("rule", "inputs"),
    [
        (sums.term_by_term, ("lt", ZERO, [(ONE, PAIRS)])),
        (sums.term_by_term, ("le", ONE, [(ONE, FINITE)])),
        (pairs.product_of_sums, (SINGLES, PAIRS)),
        (pairs.mirror_pairs, (SINGLES,)),
        (sums.exchange_sums, (SINGLES,)),
        (sums.exchange_sums, (expectation(bind("sum", (j,), j, 1, phi(n, 1))),)),
        (sums.on_uniform, (TOP, n)),
        (folds.split_sum, (FINITE, x)),
        (folds.last_term, (SINGLES,)),
        (folds.empty_sum, (TOP,)),
        (folds.below_sup, (FINITE, x)),
        (moments.first_moment, (phi(x, 1),)),
        (moments.first_moment, (phi(n, phi(n, 1)),)),
        (moments.second_moment, (UNSEEN, mass(n + 2, 0))),
    ],
)
def test_a_step_that_does_not_fit_is_refused(rule, inputs):
    with pytest.raises(Refused):
        rule(*inputs)
