"""The `Verifier`'s methods for integrals, series and the like, which evaluation cannot open."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gtproofs.kernel import connectives
from gtproofs.kernel.connectives import negation
from gtproofs.kernel.terms import ZERO, Term, body_at, build, function_of
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import bound_by, flipped, for_all, linked, resting_on, textbook, using
from gtproofs.logic.vocabulary import probability
from gtproofs.prover.context import Failed
from gtproofs.prover.forward import folded

if TYPE_CHECKING:
    from gtproofs.refuter.verifying import Assumed, Verifier


def computed(verifier: Verifier, goal: Term, assumed: Assumed) -> Theorem:
    left, right = goal.args[0], goal.args[-1]
    if goal.op == "eq" and right is ZERO and left.op == "named" and left.data == probability:
        return _impossible(verifier, goal, assumed)
    raise Failed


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
    return None
