import pytest

from gtproofs.kernel.bounded import bound_variables, bounded_body, defined_atom, opened
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import HALF, bind, build, defined, le, lt, variable
from gtproofs.kernel.theorems import Refused
from gtproofs.prover.search import find_proof

q, x, j, n = variable("q"), variable("x"), variable("j", True), variable("n", True)
mass = build("mass", n, 0)


def guarded(value):
    return build("ite", lt(0, q), value, 0)


@pytest.mark.parametrize(
    "binder",
    [
        bind("symbols", (q,), guarded(1 / q)),
        bind("symbols", (q,), guarded(build("log", q))),
        bind("symbols", (q,), 1 / build("ite", lt(0, q), q, 1)),
        bind("symbols", (q,), 1 / build("call", q, data="f")),
        bind("symbols", (q,), 1 / (q + (0 * q) ** q)),
        bind("sup", (q,), bind("sup", (x,), x, 0, guarded(1 / q)), 0, 1),
        build("expect", 1 / mass),
        build("expect", mass**-x),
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
    binder = bind("symbols", (q,), 1 / q)
    inside = find_proof(defined(1 / q), [lt(0, q)], 5)
    with pytest.raises(Refused, match="limits the range"):
        bounded_body(binder, (q,), inside)


def test_a_continuous_body_is_bounded():
    binder = bind("symbols", (q,), 1 / (1 + q))
    theorem = bounded_body(binder, (q,), find_proof(defined(1 / (1 + q)), [le(0, q)], 5))
    assert theorem.establishes(defined(binder), [])


def test_a_supremum_needs_a_range_and_a_sum_needs_whole_limits():
    supremum = bind("sup", (q,), q, x, 1)
    assert le(x, 1) in bounded_body(supremum, (q,), _total(supremum, (q,))).hypotheses
    total = bind("sum", (j,), j, 0, x)
    with pytest.raises(Refused, match="whole"):
        bounded_body(total, (j,), _total(total, (j,)))


@pytest.mark.parametrize("variables", [(x,), (n,), (q, q), ()])
def test_a_binder_opens_only_at_unused_variables_of_its_kind(variables):
    with pytest.raises(Refused):
        opened(bind("symbols", (q,), q * x), variables)


def test_phi_0_is_not_defined():
    assert le(1, 0) in defined_atom(build("phi", n, 0)).hypotheses
    for atom in (build("phi", n, HALF), build("mass", x, 1), x):
        with pytest.raises(Refused):
            defined_atom(atom)
