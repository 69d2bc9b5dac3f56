"""Sums of a[i] f(a[1] + ... + a[i]), as in adaptive step sizes, beside the area under f."""

from functools import partial

from gtproofs.kernel.terms import ZERO, Term, body_at, le, lt, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.sums.ranges import folds
from gtproofs.prover.tactics.arithmetic import by_lemma
from gtproofs.prover.tactics.atoms import with_atoms
from gtproofs.prover.tactics.scope import Scope
from gtproofs.prover.tactics.solving import shortest, tidied
from gtproofs.prover.tactics.summands import opened


def by_area(scope: Scope, goal: Term, depth: int) -> Theorem:
    """The area is a sharper bound than the goal's, and so one that induction can carry."""
    sums = (total for total in folds(goal) if total.op == "sum")
    return first(
        attempt(by_lemma, scope, goal, lemma, partial(scope.prove, lemma, depth))
        for total in sums
        if (area := attempt(_area, scope, total))
        for lemma in (le(total, area), le(area, total))
        if lemma is not goal
    )


def _area(scope: Scope, total: Term) -> Term:
    span, _, index, body = opened(scope, total)
    running = need(next((t for t in folds(body) if t.op == "sum" and t.args[1] is index), None))
    from gtproofs.prover.integrals.antiderivatives import antiderivative

    t = scope.fresh("t", total)
    function = shortest(tidied(with_atoms(body, {running: t}) / body_at(running, index)))
    need(index not in function.free)
    primitive = antiderivative(scope.assuming(lt(0, t)), function, t)
    ends = substitute(running, {index: span.limits[1]}), ZERO
    return substitute(primitive, {t: ends[0]}) - substitute(primitive, {t: ends[1]})
