"""What holds alike of sums, series, integrals and means: their terms, signs and linearity."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import (
    FOLDS,
    ONE,
    ZERO,
    Term,
    le,
    lt,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import defined_by, restated
from gtproofs.logic.totals import LINEAR, comparison, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.tactics import convexity, multipliers, termwise
from gtproofs.prover.tactics.arithmetic import by_arithmetic
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import Family, Method
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.signs import plainly
from gtproofs.prover.tactics.summands import expanded, opened


def _of_defined_terms(scope: Scope, total: Term, depth: int) -> Theorem:
    return scope.close(need(span_of(total)).fact("is defined", total.args[-1]), depth=depth)


def _by_its_parts(scope: Scope, total: Term, depth: int) -> Theorem:
    return defined_by(need(expanded(scope, total)), total)


def _of_constant(scope: Scope, total: Term) -> Theorem:
    span, _, index, body = opened(scope, total)
    if body is ZERO and span.kind in LINEAR:
        return scope.close(span.fact("of zero"))
    need(index not in body.free and span.kind in ("sum", "prod", "mean"))
    return scope.close(span.fact("of a constant", a=body))


def _sign(scope: Scope, total: Term) -> Theorem:
    span, inner, index, body = opened(scope, total)
    for side in (ONE, -ONE):
        if inner.find(le(0, side * body)):
            summands = [(side, body)]
            is_strict = span.kind == "sum" and plainly(inner, lt(0, side * body))
            strict = is_strict and attempt(scope.close, comparison(span, index, summands, True))
            return strict or scope.close(comparison(span, index, summands))
    raise Failed


def _bounds(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    yield scope.home(total).once(_sign, total)


def by_expanding(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Arithmetic, after linearity has been applied to all the totals."""
    others = (fact.conclusion for fact in scope.facts)
    need(atoms(goal) and any(expanded(scope, total) for total in termwise.totals(goal, *others)))
    return by_arithmetic(scope, goal, depth, expanded)


def once_expanded(scope: Scope, goal: Term, depth: int) -> Theorem:
    """All the methods again, after linearity has been applied to the goal."""
    equations = need([e for total in termwise.totals(goal) if (e := expanded(scope, total))])
    simpler = substitute(goal, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    return restated(goal, scope.prove(simpler, depth), *equations)


def by_sign_of_total(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Take the absolute value of a total case by case."""
    parts = (part for side in goal.args for part in forms.outer_atoms(side))
    (inner,) = need(next((p.args for p in parts if p.op == "abs" and termwise.totals(p)), None))

    def in_case(case: Scope) -> Theorem:
        side = "nonnegative" if le(0, inner) in case.hypotheses else "nonpositive"
        equation = case.close(law(f"abs of a {side}", inner))
        simpler = substitute(goal, {equation.conclusion.args[0]: equation.conclusion.args[1]})
        return restated(goal, case.prove(simpler, depth), equation)

    return scope.split(le(0, inner), in_case)


FAMILY = Family(
    goals=[
        Method(by_expanding, ARITHMETIC, order=20),
        Method(termwise.term_by_term, 2, ("lt", "le", "eq"), order=25),
        Method(multipliers.by_two_copies, 2, ("le",), order=30),
        Method(convexity.by_convexity, 2, ("lt", "le"), order=40),
        Method(multipliers.by_summing_hypotheses, 2, ("lt", "le", "eq"), order=55),
        Method(by_sign_of_total, 2, ("lt", "le"), order=36),
        Method(once_expanded, 2, ("lt", "le"), order=58),
        Method(termwise.both_ways, 3, ("eq",), order=80),
    ],
    definedness={**dict.fromkeys(LINEAR, _by_its_parts), **dict.fromkeys(FOLDS, _of_defined_terms)},
    rewrites=dict.fromkeys((*LINEAR, "prod"), _of_constant),
    bounds=dict.fromkeys(LINEAR, _bounds),
)
