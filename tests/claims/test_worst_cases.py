"""What is shown of one distribution must not pass for what holds of them all."""

import pytest
from sympy import Rational

from gtproofs import check
from gtproofs.derive import (
    BigO,
    Exists,
    Le,
    LittleO,
    Mass,
    Mean,
    Phi,
    SomeDistribution,
    SymbolSum,
    Uniform,
    WorstCase,
    below_worst_case,
    by_distribution,
    by_rule,
    by_witness,
    claim,
    integers,
    p_min,
    pu,
    reals,
)
from gtproofs.errors import InputError
from gtproofs.syntax.notation import to_term

n, x = integers("n"), reals("x")
COLLISION, HALF = SymbolSum(pu**2), Rational(1, 2)


def is_proved(statement, where=(), steps=lambda proof: None):
    return (
        check(claim("mine.it", "It", statement, where, proof=steps))["mine.it"].verdict == "proved"
    )


def test_a_bound_for_every_distribution_bounds_the_worst_case():
    assert is_proved(Le(WorstCase(COLLISION), 1))


def test_a_bound_for_one_law_does_not():
    assert is_proved(Le(COLLISION, HALF), Uniform(2))
    assert not is_proved(Le(WorstCase(COLLISION), HALF), Uniform(2))


def test_nor_does_a_bound_that_depends_on_the_distribution():
    assert not is_proved(Le(WorstCase(COLLISION), COLLISION))


def test_an_infinite_worst_case_bounds_nothing():
    worst = WorstCase(1 / COLLISION)
    above = Le(1 / COLLISION, worst)
    assert not is_proved(above, steps=lambda p: p.have(above, by=by_rule(below_worst_case, worst)))


@pytest.mark.parametrize(("order", "expected"), [(BigO, True), (LittleO, False)])
def test_an_order_follows_from_a_cited_bound(order, expected):
    worst = WorstCase(Mean(Phi(n, 1)) / n**2)
    stated = order(worst, 1 / n, n, at_most=True)

    def steps(proof):
        proof.have(stated, by=proof.have(Le(worst, 1 / n), where=n >= 1))

    assert is_proved(stated, steps=steps) is expected


@pytest.mark.parametrize(("constant", "expected"), [(1, True), (HALF, False)])
def test_a_given_constant_is_checked(constant, expected):
    stated = BigO(COLLISION / n, 1 / n, n)

    def steps(proof):
        ends = [proof.have(each) for each in Le(0, COLLISION, 1)]
        proof.have(stated, by=[*ends, by_witness(stated, constant, 1)])

    assert is_proved(stated, steps=steps) is expected


@pytest.mark.parametrize(("size", "expected"), [(3, True), (0, False)])
def test_a_law_exists_only_for_a_valid_parameter(size, expected):
    stated = SomeDistribution(Uniform(size))
    assert (
        is_proved(stated, steps=lambda p: p.have(stated, by=by_distribution(Uniform(size))))
        is expected
    )


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: to_term(WorstCase(Mass(n, 0))),
        lambda: by_witness(Exists(x, Le(0, x)), 1, 2),
        lambda: by_witness(Le(0, x), 1),
        lambda: by_distribution(1 / n),
    ],
)
def test_mistakes_are_named(mistake):
    with pytest.raises(InputError):
        mistake()


def test_the_distribution_goes_unwritten():
    assert str(to_term(WorstCase(COLLISION))) == "sup_p[sum_u[p_u^2]]"
    assert str(to_term(SomeDistribution(Le(p_min, 1)))).endswith("<= 1 for some distribution")
