"""The search for a proof. Nothing here is trusted: every step is made by a kernel rule."""

from collections.abc import Iterable, Sequence
from math import inf

from gtproofs.kernel.connectives import fold, unfold, unfolded
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.vocabulary import ceil, lowergamma
from gtproofs.prover import forms
from gtproofs.prover.context import MOST_EFFORT as MOST_EFFORT
from gtproofs.prover.context import Context, joined
from gtproofs.prover.memory import OutOfTime, active_memory, check_time, remembering
from gtproofs.prover.polynomials import algebraic
from gtproofs.prover.solving import Search as Search

_ABBREVIATIONS = (ceil.name, lowergamma.name)
_FIRST_PATIENCE, _PATIENCE_GROWTH = 25_000, 4  # the first is about half a second


class Stuck(Exception):
    """No proof was found. The message says what was tried, and where it stopped."""


def find_proof(goal: Term, hypotheses: Sequence[Term], seconds: float) -> Theorem:
    """A theorem that concludes the goal from some of the hypotheses. Raises Stuck.

    >>> from gtproofs.kernel.terms import le, variable
    >>> q = variable("q")
    >>> find_proof(le(q * q, q), [le(0, q), le(q, 1)], seconds=5)
    0 <= q, q <= 1 |- q*q <= q
    """
    if any(map(_is_abbreviated, (goal, *hypotheses))):
        opened = [unfold(h, *_ABBREVIATIONS) for h in hypotheses if _is_abbreviated(h)]
        given = [unfolded(h, _ABBREVIATIONS) for h in hypotheses]
        proof = find_proof(unfolded(goal, _ABBREVIATIONS), given, seconds)
        return joined(joined(fold(goal, *_ABBREVIATIONS), proof), *opened)
    with remembering(seconds):
        try:
            context = Search.of(frozenset(hypotheses))
            if theorem := _with_growing_patience(context, goal):
                return theorem
            raise Stuck(_diagnosis(context, goal))
        except (OutOfTime, RecursionError) as interruption:
            limit = (
                f"{seconds:.1f} s" if isinstance(interruption, OutOfTime) else "the depth allowed"
            )
            raise Stuck(f"no proof was found within {limit}") from None


def _is_abbreviated(term: Term) -> bool:
    return any(p.op == "named" and p.data.name in _ABBREVIATIONS for p in forms.opaque_parts(term))


def try_proof(goal: Term, hypotheses: Iterable[Term], effort: int, work: float) -> Theorem | None:
    """What the search finds with so much effort and work, for a side goal of another method."""
    memory = active_memory()
    limit, memory.work_limit = memory.work_limit, min(memory.work_limit, memory.work + work)
    try:
        return _one_round(Search.of(frozenset(hypotheses)), goal, effort, min(work, 4e5) / 3)[0]
    except (OutOfTime, RecursionError):
        return None
    finally:
        memory.work_limit = limit
        check_time(0)


def _with_growing_patience(context: Context, goal: Term) -> Theorem | None:
    patience = _FIRST_PATIENCE
    while True:
        theorem, was_cut_short = _one_round(context, goal, MOST_EFFORT, patience)
        if theorem or not was_cut_short:
            return theorem
        patience *= _PATIENCE_GROWTH


def _one_round(
    context: Context, goal: Term, effort: int, patience: float
) -> tuple[Theorem | None, bool]:
    """Iterative deepening up to this effort. Also tells whether more patience might help."""
    memory = context.memory
    outer = memory.patience, memory.waste_limit, memory.cut_short
    memory.patience, memory.waste_limit, memory.cut_short = patience, inf, False
    try:
        proofs = (_at_effort(context, goal, level) for level in range(effort + 1))
        return next(filter(None, proofs), None), memory.cut_short
    finally:
        for known in memory.contexts.values() if memory.cut_short else ():
            known.forget_hard_failures()
        memory.patience, memory.waste_limit, memory.cut_short = outer


def _at_effort(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal in context.hypotheses or forms.is_opaque(goal):
        return context.find(goal, effort)
    if effort and goal.variables and not context.is_plausible(goal):
        return None
    if theorem := algebraic.outright(context, goal, effort):
        return theorem
    functions = {atom for atom in forms.atoms(*goal.args) if atom.args and atom.variables}
    sides = [side for h in context.ordered if not forms.is_opaque(h) for side in h.args]
    if effort and not functions.isdisjoint(forms.atoms(*sides)):
        return context.find(goal, effort) or context.base.find(goal, effort)
    return context.base.find(goal, effort) or context.find(goal, effort)


def _diagnosis(context: Context, goal: Term) -> str:
    """Why the search ended. It names no point: the goal may be only a part of someone's claim."""
    if not forms.is_opaque(goal) and context.counterexample(goal):
        return "no proof was found from the conditions that were used"
    for condition in sorted(needs(goal), key=repr):
        if not context.find(condition, MOST_EFFORT):
            return f"could not show that {condition}"
    return (
        "no proof was found by algebra, signs, multiples of the conditions, case splits, "
        "derivatives or subdivision"
    )
