"""The proof of one step of a derivation, by whichever search suits its notions."""

from collections.abc import Sequence
from contextlib import suppress

from gtproofs.kernel.terms import COMPARISONS, Term, le, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import mentioned
from gtproofs.logic.extrema import bounds_worst_case, in_each_case
from gtproofs.logic.sampling import SAMPLING, is_sampled, kind
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps import citations, orders, quantifiers
from gtproofs.prover.steps.functionals import with_conditions_proved
from gtproofs.prover.steps.situations import STEP_SECONDS, Situation
from gtproofs.prover.steps.worst_cases import worst_case_at_most
from gtproofs.prover.tactics import engine
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.typeset.notions import is_order

_OF_SAMPLING = ("sup", "feature", "law", "standing")


def derive(
    goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem], indices: Sequence[Term]
) -> Theorem:
    """Prove the goal from the hypotheses and the cited lemmas, or raise Stuck.

    `indices` are the author's names for the variables of the goal's sums.
    """
    lemmas = [with_conditions_proved(lemma, hypotheses, lemmas) for lemma in lemmas]
    stated = [goal, *hypotheses, *mentioned(*lemmas)]
    if (
        bounds_worst_case(goal)
        and SAMPLING in hypotheses
        and goal.args[0] not in atoms(*stated[1:])
    ):
        return _in_every_case(goal, hypotheses, lemmas, indices)
    if goal.op == "named" and goal.data.name == "accumulates" and not is_sampled(goal):
        return engine.prove(goal, [h for h in hypotheses if not is_sampled(h)], STEP_SECONDS)
    parts = atoms(*stated)
    is_sampling = is_sampled(*stated) or any(p.data == SAMPLING.data for p in subterms(*stated))
    if is_sampling and is_order(goal) and all(t.conclusion.op in COMPARISONS for t in lemmas):
        return orders.derive(goal, hypotheses, lemmas)
    if is_sampling and quantifiers.is_called_for(goal, hypotheses, lemmas):
        return quantifiers.derive(goal, hypotheses, lemmas, indices)
    if not parts or is_sampling or any(kind(part) in _OF_SAMPLING for part in parts):
        return citations.derive(goal, hypotheses, lemmas, indices)
    if all(part.op == "sum" and part.free == part.variables for part in parts):
        with suppress(Stuck):
            return citations.derive(goal, hypotheses, lemmas, indices)
    return engine.prove(goal, hypotheses, STEP_SECONDS, lemmas)


def _in_every_case(
    goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem], indices: Sequence[Term]
) -> Theorem:
    """A bound on a worst case, from the same bound for an arbitrary distribution."""
    worst, bound = goal.args
    plain = tuple(h for h in hypotheses if h is SAMPLING or not is_sampled(h))
    if is_sampled(bound):
        raise Stuck("a bound on a worst case cannot depend on the distribution")
    each = derive(le(in_each_case(worst), bound), plain, lemmas, indices)
    return Situation(plain).discharged(worst_case_at_most(worst, each))
