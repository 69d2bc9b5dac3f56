"""The `Verifier`'s methods for integrals, series and the like, which evaluation cannot open."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from gtproofs.kernel import connectives
from gtproofs.kernel.computing import UNIFORM, informed
from gtproofs.kernel.connectives import negation, unfolded
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.definitions import mean
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.terms import (
    FALSE,
    FOLDS,
    ONE,
    REAL,
    ZERO,
    Term,
    body_at,
    build,
    defined,
    eq,
    function_of,
    number,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import (
    bound_by,
    consequence,
    defined_by,
    flipped,
    for_all,
    linked,
    restated,
    resting_on,
    textbook,
    using,
)
from gtproofs.logic.totals import Span, expansion, of_equal_terms
from gtproofs.logic.vocabulary import covariance, probability, variance
from gtproofs.prover.context import attempt, need
from gtproofs.prover.forward import folded

if TYPE_CHECKING:
    from gtproofs.refuter.verifying import Assumed, Verifier

ABOUT_MEANS = (probability, variance, covariance)
_MOST_STEPS = 16


def computed(verifier: Verifier, goal: Term, assumed: Assumed) -> Theorem:
    left, right = goal.args[0], goal.args[-1]
    if goal.op == "eq" and right is ZERO and left.op == "named" and left.data == probability:
        return _impossible(verifier, goal, assumed)
    if names := {
        part.data.name for part in subterms(goal) if part.op == "named" and part.data in ABOUT_MEANS
    }:
        need(UNIFORM in goal.free or _short_fold(goal))
        return folded(goal, verifier.prove(unfolded(goal, [min(names)]), assumed), min(names))
    means = [p for p in subterms(goal) if p.data == mean and not p.loose]
    if average := next(filter(_short_fold, means), None):
        equation = _written_out(verifier, average, assumed)
    else:
        average = need(next((p for p in means if UNIFORM in p.free), None))
        equation = _weighted(verifier, average, assumed)
    simpler = substitute(goal, {equation.conclusion.args[0]: equation.conclusion.args[1]})
    return restated(goal, verifier.prove(simpler, assumed), equation)


def _short_fold(term: Term) -> Term | None:
    """A sum, product or maximum of one term."""
    return next((p for p in subterms(term) if p.op in FOLDS and p.args[0] is p.args[1]), None)


def _written_out(verifier: Verifier, average: Term, assumed: Assumed) -> Theorem:
    """The mean with that term for its fold, so that the term's law applies."""
    omega = bound_by(average, *assumed)
    body = body_at(average, omega)
    fold = need(_short_fold(body))
    need(not fold.loose)
    single = verifier.searched(eq(body_at(fold, fold.args[0]), fold), assumed)
    plain = substitute(body, {fold: single.conclusion.args[0]})
    each = verifier.close(
        flipped(rewrite(body, eq(fold, single.conclusion.args[0]))), assumed, flipped(single)
    )
    means = of_equal_terms(Span("mean", ()), omega, plain, body)
    return flipped(verifier.close(means, assumed, for_all(omega, each)))


def _weighted(verifier: Verifier, average: Term, assumed: Assumed) -> Theorem:
    """A mean of steps whose heights are not rational, as the sum of heights times chances."""
    omega, span = bound_by(average, *assumed), Span("mean", ())
    body = body_at(average, omega)
    steps = list(islice(_steps(body), _MOST_STEPS + 1))
    need(len(steps) <= _MOST_STEPS and not any(omega in height.free for height, _ in steps))
    theorem = verifier.close(expansion(span, omega, body, steps), assumed)
    chances = [span.total(omega, flag) for _, flag in steps]
    values = {chance: number(informed().value(chance)) for chance in chances}
    equations = [verifier.evaluated(eq(*pair)) for pair in values.items()]
    return restated(substitute(theorem.conclusion, values), theorem, *equations)


def _steps(body: Term) -> Iterator[tuple[Term, Term]]:
    """Each value, with a term that is 1 where the draws give that value, and else 0."""
    from gtproofs.refuter.verifying import first_choice

    if not (choice := first_choice(body)) or UNIFORM not in choice.args[0].free:
        yield body, ONE
        return
    for place in (1, 2):
        for height, flag in _steps(substitute(body, {choice: choice.args[place]})):
            yield height, build("ite", choice.args[0], *((flag, 0) if place == 1 else (0, flag)))


def _impossible(verifier: Verifier, goal: Term, assumed: Assumed) -> Theorem:
    """An event that never happens has probability 0."""
    omega = bound_by(goal.args[0], *assumed)
    event = body_at(goal.args[0], omega)
    never = using(connectives.indicated(event, False), verifier.prove(negation(event), assumed))
    zero = textbook("mean of zero")
    terms = {"f": function_of(omega, ZERO), "g": function_of(omega, build("indicator", event))}
    same = resting_on(
        textbook("mean of equal terms", **terms), zero, for_all(omega, flipped(never))
    )
    return folded(goal, linked(same.conclusion.args[1], same, zero), probability.name)


def absurdity(verifier: Verifier, false: Theorem, assumed: Assumed) -> Theorem | None:
    """That 0 < 0, if a part of the comparison seems to have no value and the prover agrees."""
    parts = evaluated_parts(false.conclusion)
    for part in (p for p in subterms(false.conclusion) if p in parts and p.sort == REAL):
        is_binder = any(arg.op == "lambda" for arg in part.args)
        if is_binder and verifier.seems_undefined(part):
            if denial := attempt(verifier.searched, negation(defined(part)), assumed):
                return using(consequence(denial), defined_by(false, part))
            return using(verifier.searched(FALSE, (*assumed, false.conclusion)), false)
    return None
