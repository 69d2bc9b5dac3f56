"""The proof of one step of a derivation, by whichever search suits its notions."""

from collections.abc import Sequence
from contextlib import suppress

from gtproofs.kernel.terms import Term, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import mentioned
from gtproofs.logic.sampling import SAMPLING, is_sampled, kind
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps import citations, quantifiers
from gtproofs.prover.steps.situations import STEP_SECONDS
from gtproofs.prover.tactics import engine
from gtproofs.prover.tactics.atoms import atoms

_OF_SAMPLING = ("sup", "feature", "law", "standing")


def derive(
    goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem], indices: Sequence[Term]
) -> Theorem:
    """Prove the goal from the hypotheses and the cited lemmas, or raise Stuck.

    `indices` are the author's names for the variables of the goal's sums.
    """
    stated = [goal, *hypotheses, *mentioned(*lemmas)]
    parts = atoms(*stated)
    is_sampling = is_sampled(*stated) or any(p.data == SAMPLING.data for p in subterms(*stated))
    if is_sampling and quantifiers.is_called_for(goal, hypotheses, lemmas):
        return quantifiers.derive(goal, hypotheses, lemmas, indices)
    if not parts or is_sampling or any(kind(part) in _OF_SAMPLING for part in parts):
        return citations.derive(goal, hypotheses, lemmas, indices)
    if all(part.op == "sum" and part.free == part.variables for part in parts):
        with suppress(Stuck):
            return citations.derive(goal, hypotheses, lemmas, indices)
    return engine.prove(goal, hypotheses, STEP_SECONDS, lemmas)
