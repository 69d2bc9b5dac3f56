"""Refutations, and the only way to make one: `refute`."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NoReturn

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.terms import (
    COMPARISONS,
    Operand,
    Term,
    as_term,
    is_proposition,
    is_variable,
    is_whole,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Fact, Refused, Theorem, require
from gtproofs.kernel.values import Evaluator, settle
from gtproofs.logic.sampling import OUTCOME

EvaluatorAt = Callable[[Mapping[Term, Value]], Evaluator]


class Refutation:
    """At `witness` every hypothesis is true, and `failed`, one of the goals, is not."""

    __slots__ = ("goals", "hypotheses", "witness", "lemmas", "failed", "undefined", "sides")
    goals: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    witness: tuple[tuple[Term, Term], ...]  # (variable, exact value), by name
    lemmas: tuple[Theorem, ...]
    failed: Term
    undefined: Term | None  # the part of `failed` that has no value, with the witness put in
    sides: tuple[Value | None, ...]  # of `failed`; None for a side without a value

    def __init__(self) -> None:
        raise Refused("only the kernel makes a refutation")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise Refused("a refutation cannot be changed")

    @property
    def facts(self) -> frozenset[Fact]:
        return frozenset().union(*[lemma.facts for lemma in self.lemmas])


def refute(
    goals: Iterable[Term],
    hypotheses: Iterable[Term],
    witness: Mapping[Term, Operand],
    evaluator_at: EvaluatorAt = Evaluator,
    lemmas: Iterable[Theorem] = (),
) -> Refutation:
    """Confirm a counterexample. Raises Refused if it is none, or if that cannot be settled.

    The witness gives each variable a rational or a term without variables, such as pi/2.
    `evaluator_at(point)` is trusted: pass a subclass of Evaluator to fix a distribution as well.
    Balls never show that two numbers are equal, so `lemmas` may settle ties. Each concludes, with
    the witness put in, a hypothesis, the opposite of a goal, or `subterm = rational`.

    >>> from gtproofs.kernel.terms import lt, variable
    >>> x = variable("x")
    >>> refute([lt(x, x * x)], [lt(0, x)], {x: 1}).sides
    (1, 1)
    """
    goals, hypotheses, lemmas = tuple(goals), tuple(hypotheses), tuple(lemmas)
    values = {name: as_term(value) for name, value in witness.items()}
    for name, value in values.items():
        require(is_variable(name), "a witness gives values to variables")
        require(value.sort == "real" and not (value.free or value.loose), "not a number")
        require(name.op == "real" or is_whole(value), f"{name} must be an integer")
    for relation in (*goals, *hypotheses):
        require(is_proposition(relation) and not relation.loose, "not a relation")
        require(relation.variables <= {*values, OUTCOME}, "the witness leaves a variable open")
    require(all(type(t) is Theorem and not t.hypotheses for t in lemmas), "a lemma has conditions")
    known = {lemma.conclusion for lemma in lemmas}
    exact = {r.args[0]: r.args[1].data for r in known if r.op == "eq" and r.args[1].op == "num"}

    def attempt() -> tuple[Term, Term | None, tuple[Value | None, ...]]:
        constants = Evaluator(exact)
        evaluator = evaluator_at(exact | {name: constants.value(v) for name, v in values.items()})
        for hypothesis in hypotheses:
            instance = substitute(hypothesis, values)
            require(_is_true(instance, evaluator, known), "a hypothesis fails at the witness")
        return _failure(goals, values, evaluator, known)

    try:
        found = settle(attempt)
    except Undefined:
        raise Refused("the witness or a hypothesis is undefined") from None
    except Unsettled:
        raise Refused("the values at the witness could not be settled") from None
    refutation = object.__new__(Refutation)
    pairs = tuple(sorted(values.items(), key=lambda pair: pair[0].data))
    fields = (goals, hypotheses, pairs, lemmas, *found)
    for field, content in zip(Refutation.__slots__, fields, strict=True):
        object.__setattr__(refutation, field, content)
    return refutation


def _is_true(relation: Term, evaluator: Evaluator, known: set[Term]) -> bool:
    if relation in known:
        return True
    if relation.op == "defined":
        evaluator.value(relation.args[0])
        return True
    if relation.op in COMPARISONS and opposite(relation) in known:
        return False
    return evaluator.holds(relation)


def _failure(
    goals: tuple[Term, ...], values: dict[Term, Term], evaluator: Evaluator, known: set[Term]
) -> tuple[Term, Term | None, tuple[Value | None, ...]]:
    """The first goal that certainly fails, its undefined part if any, and its sides."""
    unsettled = False
    for goal in goals:
        instance, undefined = substitute(goal, values), None
        try:
            if _is_true(instance, evaluator, known):
                continue
        except Undefined as error:
            undefined = error.args[0] if error.args else instance
        except Unsettled:
            unsettled = True
            continue
        return goal, undefined, tuple(_side(side, evaluator) for side in instance.args)
    raise Unsettled if unsettled else Refused("the claim holds at the witness")


def _side(term: Term, evaluator: Evaluator) -> Value | None:
    with suppress(Undefined, Unsettled):
        return evaluator.value(term)
    return None
