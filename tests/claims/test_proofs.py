import pytest
from sympy import Function, Sum, exp, log

from gtproofs.claims.runs import Run
from gtproofs.derive import (
    Eq,
    Le,
    Lt,
    Mass,
    Mean,
    PairSum,
    Phi,
    Probability,
    Sup,
    SymbolSum,
    at_most,
    by_rule,
    claim,
    empty_sum,
    equals,
    integers,
    last_term,
    less_than,
    product_of_sums,
    pu,
    pv,
    reals,
)
from gtproofs.errors import InputError

attempt = Run().attempt

n, j = integers("n j")
x, y = reals("x y")
f = Function("f")


def proves(statement, where=(), **options):
    return attempt(claim("test", "A test", statement, where, **options)).complete


def risk(estimate):
    return Mean((estimate - Mass(n, 0)) ** 2)


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        (Eq(SymbolSum(pu), 1), ()),
        (Le(PairSum(pu * pv), 1), ()),
        (Eq(PairSum(pu**2 * pv), PairSum(pu * pv**2)), ()),
        (Le(SymbolSum(pu * f(pu)), Sup(f(x), x, 0, 1)), ()),
        (Eq(Mean(Mass(n, 0)), SymbolSum(pu * (1 - pu) ** n)), n >= 0),
        (Le(Probability(Mass(n, 0) >= x), Mean(Mass(n, 0)) / x), [n >= 0, x > 0]),
        (Le(Mean(Phi(n, 1) / n - Mass(n, 0)), 1 / n), n >= 1),
        (Le(risk(Phi(n, 1) / (n + 2)), 3 / n), n >= 2),
        (Le(risk(Phi(n, 1) / n), 2 / n), n >= 10),
    ],
    ids=str,
)
def test_true_statements_need_no_steps(statement, where):
    assert proves(statement, where)


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        (Eq(PairSum(pu * pv), 1), ()),
        (Lt(0, PairSum(pu * pv)), ()),
        (Le(PairSum(-pu * pv), -1), ()),
        (Le(SymbolSum(pu * log(pu)), 0), ()),
        (Le(0, Mean(Phi(n, 0))), n >= 1),
        (Le(Mean(Mass(n, 0)), x), [n >= 1, Le(Mass(n, 0), x)]),
        (Le(risk(Phi(n, 1) / n), 1 / (2 * n)), n >= 10),
    ],
    ids=str,
)
def test_false_or_undefined_statements_are_not_proved(statement, where):
    assert not proves(statement, where)


def test_a_chain_must_end_at_the_statement():
    def steps(proof):
        proof.chain(x, at_most(x + 1), less_than(x + 2))

    assert proves(Lt(x, x + 2), proof=steps)
    assert not proves(Lt(x, x - 2), proof=steps)


def test_a_broken_link_is_named_and_spoils_the_proof():
    def steps(proof):
        proof.chain(x, equals(x + 1), at_most(x + 2))

    found = attempt(claim("test", "A test", Le(x, x + 2), proof=steps))
    assert not found.complete and not found.theorems
    assert found.steps[0].failure and not found.steps[1].failure
    assert found.steps[0].location.line == steps.__code__.co_firstlineno + 1


def test_the_conditions_of_a_step_do_not_leak_into_the_claim():
    assert not proves(Le(0, x), proof=lambda proof: proof.have(Le(0, x), where=x >= 0))


def test_a_cited_claim_gives_nothing_outside_its_domain():
    lemma = claim("lemma", "A lemma", Le(x**2, x), Le(0, x, 1))
    assert not proves(
        Le(y**2, y), y >= 0, proof=lambda p: p.have(Le(y**2, y), "", lemma.at({x: y}))
    )


def test_induction():
    total = Eq(Sum(j, (j, 1, n)), n * (n + 1) / 2)

    def steps(proof):
        first, longer = Sum(j, (j, 1, 1)), Sum(j, (j, 1, n + 1))
        empty = by_rule(empty_sum, Sum(j, (j, 1, 0)))
        base = proof.have(Eq(first, 1), "", by_rule(last_term, first), empty)
        step = proof.have(
            Eq(longer, (n + 1) * (n + 2) / 2), "", by_rule(last_term, longer), where=[total, n >= 1]
        )
        proof.induction(total, n, 1, base, step)

    assert proves(total, n >= 1, proof=steps)


def test_increasing():
    def steps(proof):
        proof.increasing(exp(x) - x, x, 0, y)

    assert proves(Le(1, exp(y) - y), y >= 0, proof=steps)
    assert not proves(Le(y, 0), y >= 0, proof=lambda proof: proof.increasing(-x, x, 0, y))


def test_a_product_of_sums():
    statement = Eq(PairSum(pu * pv), 1 - SymbolSum(pu**2))

    def steps(proof):
        square = by_rule(product_of_sums, SymbolSum(pu), SymbolSum(pu))
        proof.have(statement, "", square, proof.have(Eq(SymbolSum(pu), 1)))

    assert proves(statement, proof=steps)


def test_a_comparison_that_sympy_decided_is_refused():
    with pytest.raises(InputError, match="Eq, Le, Lt or Ne"):
        claim("test", "A test", x**2 >= 0)


def test_a_proof_follows_its_statement_and_cites_by_name():
    y = reals("y")
    tangent = claim("t.tangent", "A tangent", Le(1 + y, exp(y)))
    square = claim("t.square", "A square", Le(0, y**2))
    both = claim("t.both", "Both", Le(1 + y, exp(y) + y**2))

    @both.proof
    def _(proof):
        proof.chain(1 + y, at_most(exp(y), by=tangent), at_most(both.statement[0].rhs, by=[square]))

    assert attempt(both).complete
    assert [step.cited for step in attempt(both).steps[:2]] == [(tangent,), (square,)]
    with pytest.raises(InputError, match="already has a proof"):
        both.proof(_)
