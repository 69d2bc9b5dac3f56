import pytest

from gtproofs.kernel.bounded import bound_variables, bounded_body, defined_atom, opened
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import (
    HALF,
    TOTAL,
    Signature,
    bind,
    build,
    defined,
    function_of,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Refused
from gtproofs.logic import sampling as notions
from gtproofs.prover.search import find_proof

q, x, j, n = variable("q"), variable("x"), variable("j", True), variable("n", True)
mass = notions.mass(n, 0)


def guarded(value):
    return build("ite", lt(0, q), value, 0)


@pytest.mark.parametrize(
    "binder",
    [
        notions.over_symbols(q, guarded(1 / q)),
        notions.over_symbols(q, guarded(build("log", q))),
        notions.over_symbols(q, 1 / build("ite", lt(0, q), q, 1)),
        notions.over_symbols(q, 1 / variable_of("f", Signature(("real",), TOTAL))(q)),
        notions.over_symbols(q, 1 / (q + (0 * q) ** q)),
        notions.supremum_between(
            0, 1, function_of(q, notions.supremum_between(0, guarded(1 / q), function_of(x, x)))
        ),
        notions.expectation(1 / mass),
        notions.expectation(mass**-x),
    ],
    ids=str,
)
def test_a_body_that_may_be_unbounded_is_refused(binder):
    variables = bound_variables(binder)
    with pytest.raises(Refused, match="unbounded"):
        bounded_body(binder, variables, _total(binder, variables))


def _total(binder, variables):
    """A theorem that concludes that the body is defined, from an absurd hypothesis."""
    return absurd(defined(opened(binder, variables)))


def test_the_body_must_be_defined_at_the_ends_too():
    binder = notions.over_symbols(q, 1 / q)
    inside = find_proof(defined(1 / q), [lt(0, q)], 5)
    with pytest.raises(Refused, match="limits the range"):
        bounded_body(binder, (q,), inside)


def test_a_continuous_body_is_bounded():
    binder = notions.over_symbols(q, 1 / (1 + q))
    theorem = bounded_body(binder, (q,), find_proof(defined(1 / (1 + q)), [le(0, q)], 5))
    assert theorem.establishes(defined(binder), [notions.SAMPLING])


def test_a_supremum_needs_a_range_and_a_sum_needs_whole_limits():
    supremum = notions.supremum_between(x, 1, function_of(q, q))
    assert le(x, 1) in bounded_body(supremum, (q,), _total(supremum, (q,))).hypotheses
    total = bind("sum", (j,), j, 0, x)
    with pytest.raises(Refused, match="whole"):
        bounded_body(total, (j,), _total(total, (j,)))


@pytest.mark.parametrize("variables", [(x,), (n,), (q, q), ()])
def test_a_binder_opens_only_at_unused_variables_of_its_kind(variables):
    with pytest.raises(Refused):
        opened(notions.over_symbols(q, q * x), variables)


def test_phi_0_is_not_defined():
    assert le(1, 0) in defined_atom(notions.phi(n, 0)).hypotheses
    for atom in (notions.phi(n, HALF), notions.mass(x, 1), x):
        with pytest.raises(Refused):
            defined_atom(atom)
