"""Statements that once got a true verdict on a reading that their writer did not mean."""

import pytest
import sympy

from gtproofs import InputError
from gtproofs.derive import BigO, Exists, ForAll, Lt, Supremum
from gtproofs.kernel.connectives import negation
from gtproofs.kernel.terms import defined
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.syntax.latex.pasting import as_typed
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.parsing import parse_relations, parse_statement
from gtproofs.syntax.statements import with_provisos


@pytest.mark.parametrize(
    "formula",
    [
        r"2\frac{1}{2} = 1",
        r"x^10 \le \pi",
        r"1e-3 \le \pi",
        r"\tanh x \le \operatorname{sgn} x",
        r"x y \ge 0 \text{ for } 0 \le x, y \le 1",
    ],
)
def test_misleading_latex_is_refused(formula):
    with pytest.raises(InputError, match="ambiguous|no known meaning"):
        as_typed(formula, [], [], [])


@pytest.mark.parametrize(
    ("formula", "claim", "conditions"),
    [
        (r"x^2 \le x, \quad 0 \le x \le 1", "x^2 <= x", ["0 <= x", "x <= 1"]),
        (r"x \in (0, 1], x^2 \le x \label{eq_12}", "x^2 <= x", ["x > 0", "x <= 1"]),
        (r"0 \le x^2\frac{1}{2}, x \le x^2", "0 <= x^2/2 and x <= x^2", []),
        (r"x \le \pi, y \le x", "x <= pi and y <= x", []),
    ],
)
def test_a_range_beside_a_claim_is_its_condition(formula, claim, conditions):
    assert as_typed(formula, [], [], [])[:2] == (claim, conditions)


@pytest.mark.parametrize("condition", ["X = k for some integer k", "X[k] > 0 for some k >= 1"])
def test_a_choice_that_may_depend_on_the_outcome_is_refused(condition):
    """The first made X constant, and so proved Var[X] = 0."""
    with pytest.raises(InputError, match="may depend on the outcome"):
        parse_statement("a > 0", [condition], random=["X"])
    assert parse_statement("a > 0", [condition.replace(" for", " surely for")], random=["X"])


def test_an_integral_is_not_said_to_diverge_at_a_gap_that_a_reader_would_cross():
    def divergence(integrand):
        (relation,) = parse_relations(f"integral({integrand}, x, -inf, inf) = 0")
        return engine.prove(negation(defined(relation.args[0])), [], 5)

    assert divergence("exp(-x^2)/x")
    with pytest.raises(Stuck):
        divergence("exp(-x^2)*x/x")


@pytest.mark.parametrize(
    "claim", ["n = O(c) as n -> inf for some c", "(n = O(1) as n -> inf) or 1 < 0"]
)
def test_an_order_inside_a_claim_is_not_proved_by_having_no_points(claim):
    statement = parse_statement(claim, ["n^2 < 5"], ["n"])
    stated, proviso = statement.goals
    assert str(proviso) == "it is possible that integer i -> inf, with i^2 < 5"
    assert statement.claimed == (stated,)


def test_a_proviso_under_a_quantifier_needs_none_of_its_own():
    """Else `replay` would ask for one that `prove` had not shown."""
    goals = parse_statement("n = O(1) as n -> inf, with n*c < 1 for some c").goals
    assert len(goals) == 2 and set(with_provisos(goals)) == set(goals)


POSITIVE, PLAIN = sympy.Symbol("q", positive=True), sympy.Symbol("q", real=True)


@pytest.mark.parametrize(
    "stated",
    [
        lambda q, where: ForAll(q, Lt(0, q**3), where),
        lambda q, where: Exists(q, Lt(q, 0), where),
        lambda q, where: BigO(sympy.sqrt(q), 1, q, 0, where=where),
        lambda q, where: sympy.Limit(1 / q, q, 0, "+" if where else "+-"),
    ],
)
def test_a_bound_symbol_keeps_its_declared_sign(stated):
    assert to_term(stated(POSITIVE, [])) is to_term(stated(PLAIN, [Lt(0, PLAIN)]))


def test_a_range_cannot_leave_the_declared_sign():
    """Sympy makes q of Abs(q), and the integral was then proved to be 0."""
    assert to_term(sympy.Integral(POSITIVE, (POSITIVE, 0, sympy.oo)))
    for total in (
        sympy.Integral(abs(POSITIVE), (POSITIVE, -1, 1)),
        Supremum(abs(POSITIVE), POSITIVE, -sympy.oo, 1),
    ):
        with pytest.raises(InputError, match="declared with a sign"):
            to_term(total)
