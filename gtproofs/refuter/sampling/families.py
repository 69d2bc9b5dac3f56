"""Refutation along a family of witnesses, one for each large integer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gtproofs.kernel import connectives
from gtproofs.kernel.connectives import exists, forall
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import (
    COMPARISONS,
    ONE,
    Term,
    body_at,
    build,
    is_variable,
    le,
    name_of,
    number,
    opposite,
    sort_of,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume, conditions_for, require
from gtproofs.logic.deduction import at, clash, conjunction, consequence, supposing, taking, using
from gtproofs.logic.sampling import SAMPLING, is_sampled, kind, operands, uniform
from gtproofs.prover.forward import hence, shown
from gtproofs.prover.sampling.existence import for_some
from gtproofs.refuter.examples import for_some_values
from gtproofs.refuter.sampling.named_laws import population
from gtproofs.refuter.sampling.standing import with_zero_functions


def _by_name(terms: Sequence[Term]) -> list[Term]:
    free = frozenset().union(*[term.free for term in terms])
    return sorted(free, key=lambda name: (name_of(name), str(sort_of(name))))


def for_some_constant(goal: Term, hypotheses: Sequence[Term], constant: Term) -> Term:
    """That one value of the constant serves wherever the hypotheses hold."""
    others = [name for name in _by_name([goal, *hypotheses]) if name is not constant]
    return exists(constant, forall(others, goal, *hypotheses))


@dataclass(frozen=True)
class FailingFamily:
    """From `start` and `constant` on, the goal fails at each `index`'s values and law."""

    goal: Term
    hypotheses: Sequence[Term]
    values: Mapping[Term, Term]
    index: Term
    start: int
    law: Term | None = None
    constant: Term | None = None

    def __post_init__(self) -> None:
        is_new = self.index not in _by_name([self.goal, *self.hypotheses])
        require(self.goal.op in COMPARISONS, "the goal must be a comparison")
        require(self.index.op == "integer" and is_new, "the index must be a new integer")
        require(type(self.start) is int, "the start must be a whole number")
        require(self.constant is None or is_variable(self.constant), "the constant is no variable")
        require(self.constant not in self.values, "the constant cannot be chosen")
        require(self.law is None or kind(self.law) == "law", "not a named law")
        require(not is_sampled(*operands(self.law or ONE)), "a law cannot depend on itself")
        conditions_for(self.values)
        self._population  # noqa: B018  (it refuses a size that is not whole)

    @property
    def _reached(self) -> list[Term]:
        return [
            le(self.start, self.index),
            *([le(self.constant, self.index)] if self.constant else []),
        ]

    @property
    def context(self) -> list[Term]:
        """What the proof that it fails may assume."""
        standing = [h for h in self.hypotheses if kind(h) == "standing"]
        return list(dict.fromkeys([*self._reached, SAMPLING, *standing, *filter(None, [self.law])]))

    @property
    def failure(self) -> Term:
        return substitute(opposite(self.goal), self.values)

    @cached_property
    def _population(self) -> tuple[Theorem, Theorem]:
        return population(self.law or uniform(1))

    @property
    def obligations(self) -> list[tuple[Term, list[Term]]]:
        """What else must be proved, each with the hypotheses that it may use."""
        valid = {h for lemma in self._population for h in lemma.hypotheses}
        inside = [
            *conditions_for(self.values),
            *[substitute(h, self.values) for h in self.hypotheses],
        ]
        about_law = [(h, self._reached) for h in sorted(valid, key=hash) if not is_sampled(h)]
        return [*about_law, *[(h, self.context) for h in inside]]

    def refutation(self, failure: Theorem, obligations: Sequence[Theorem]) -> Theorem:
        """What `kernel.verdicts` asks of a refutation: of the claim, or of `for_some_constant`."""
        some, has_law = self._population
        theorem = using(self._denial(failure), *obligations)
        theorem = using(for_some(some, using(theorem, has_law)), *obligations)
        if self.constant is None:
            return with_zero_functions(shown(at(theorem, {self.index: number(self.start)})))
        large = build("max", self.start, floor(self.constant) + 1)
        claim = for_some_constant(self.goal, self.hypotheses, self.constant)
        theorem = at(theorem, {self.index: large})
        theorem = using(
            theorem, *[hence(substitute(h, {self.index: large})) for h in self._reached]
        )
        return with_zero_functions(supposing(claim, taking(self.constant, assume(claim), theorem)))

    def _denial(self, failure: Theorem) -> Theorem:
        """With a constant, 0 < 0 if that constant serves. Otherwise the counterexample itself."""
        if self.constant is not None:
            claim = for_some_constant(self.goal, self.hypotheses, self.constant)
            theorem = assume(body_at(claim, self.constant))
            for name in _by_name([self.goal, *self.hypotheses]):
                if name is not self.constant:
                    theorem = using(connectives.specialise(theorem.conclusion, name), theorem)
            theorem = consequence(theorem) if self.hypotheses else theorem
            return clash(at(theorem, self.values), failure)
        goal = substitute(self.goal, self.values)
        denial = connectives.discharge(goal, clash(assume(goal), failure))
        inside = [
            *conditions_for(self.values),
            *[substitute(h, self.values) for h in self.hypotheses],
        ]
        return for_some_values(conjunction(*map(assume, inside), denial))
