"""What must be a theorem for a statement to be proved, or refuted."""

from collections.abc import Iterable, Mapping, Sequence

from gtproofs.kernel.connectives import all_of, exists, negation
from gtproofs.kernel.terms import Term, name_of, sort_of, substitute
from gtproofs.kernel.theorems import Theorem, conditions_for, require


def example(conditions: Sequence[Term], point: Mapping[Term, Term]) -> Term:
    """That the conditions hold at the point, for some values of the variables it leaves open."""
    parts = [*conditions_for(point), *[substitute(condition, point) for condition in conditions]]
    left_open = sorted(all_of(*parts).free, key=lambda free: (name_of(free), str(sort_of(free))))
    return exists(left_open, *parts)


def counterexample(
    goals: Sequence[Term], hypotheses: Sequence[Term], point: Mapping[Term, Term]
) -> Term:
    return example([*hypotheses, negation(all_of(*goals))], point)


def require_proved(
    goals: Sequence[Term],
    hypotheses: Sequence[Term],
    point: Mapping[Term, Term],
    theorems: Iterable[Theorem],
) -> None:
    """Raise Refused unless each goal follows from the hypotheses, and these hold at the point."""
    found = [theorem for theorem in theorems if type(theorem) is Theorem]
    for goal in goals:
        is_shown = any(theorem.establishes(goal, hypotheses) for theorem in found)
        require(is_shown, "the steps do not prove the statement")
    is_met = not hypotheses or any(t.establishes(example(hypotheses, point), ()) for t in found)
    require(is_met, "it is not shown that anything meets the conditions")


def require_refuted(
    goals: Sequence[Term], hypotheses: Sequence[Term], point: Mapping[Term, Term], theorem: Theorem
) -> None:
    """Raise Refused unless the hypotheses hold at the point, and some goal does not."""
    wanted = counterexample(goals, hypotheses, point)
    require(type(theorem) is Theorem and theorem.establishes(wanted, ()), "it is not refuted")
