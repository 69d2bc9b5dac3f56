"""Citing a lemma that has conditions on all sequences, such as McDiarmid's inequality."""

from collections.abc import Sequence

from gtproofs.kernel.terms import Term, body_at, fresh, name_of, sort_of
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import for_all, mentioned, using
from gtproofs.logic.shapes import conjuncts
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.situations import STEP_SECONDS
from gtproofs.prover.tactics import engine


def with_conditions_proved(
    lemma: Theorem, hypotheses: Sequence[Term], cited: Sequence[Theorem]
) -> Theorem:
    """Each is a problem in itself, for the rest of what is cited. Other lemmas stay as they are."""
    wanted = sorted(lemma.hypotheses.difference(hypotheses), key=hash)
    if not any(map(_is_of_all_sequences, wanted)):
        return lemma
    others = [other for other in cited if other is not lemma]
    for condition in wanted:
        try:
            lemma = using(lemma, _proved(condition, hypotheses, others))
        except Stuck as stuck:
            raise Stuck(f"for the condition {condition}, {stuck}") from None
    return lemma


def _is_of_all_sequences(condition: Term) -> bool:
    while condition.op == "forall" and isinstance(condition.args[0].data[0], str):
        condition = condition.args[0].args[0]
    return condition.op == "forall"


def _proved(condition: Term, hypotheses: Sequence[Term], cited: Sequence[Theorem]) -> Theorem:
    """The quantified variables take the names that the cited steps leave free, alphabetically."""
    if not _is_of_all_sequences(condition):
        return engine.prove(condition, hypotheses, STEP_SECONDS, cited)
    fixed, stated = (condition, *hypotheses), mentioned(*cited)
    free = {name for part in stated for name in part.free}.difference(*[h.free for h in fixed])
    names, body = list[Term](), condition
    while body.op == "forall":
        (sort,) = body.args[0].data
        fitting = [name for name in free.difference(names) if sort_of(name) == sort]
        unused = fresh("x", *fixed, *stated, *names, sort=sort)
        names.append(min(fitting, key=name_of, default=unused))
        body = body_at(body, names[-1])
    *conditions, goal = body.args if body.op == "implies" else (body,)
    given = [*hypotheses, *[part for whole in conditions for part in conjuncts(whole)]]
    usable = [theorem for theorem in cited if theorem.conclusion.free & free <= {*names}]
    return for_all(names, engine.prove(goal, given, STEP_SECONDS, usable), *conditions)
