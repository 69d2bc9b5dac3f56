"""A run: the attempts at proof that one check makes, each of them once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from gtproofs.claims.model import Claim, Family
from gtproofs.claims.proofs import Proof, Step
from gtproofs.errors import InputError
from gtproofs.kernel.connectives import all_of, implies
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Assumption, Fact, Refused, Theorem, postulate
from gtproofs.kernel.verdicts import require_refuted
from gtproofs.logic.deduction import conjuncts, consequence
from gtproofs.prover import library
from gtproofs.prover.deriving import derive
from gtproofs.prover.memory import remembering
from gtproofs.prover.search import Stuck
from gtproofs.refuter.sampling.families import FailingFamily, for_some_constant
from gtproofs.syntax.notation import to_term

Search = Callable[[Term, Sequence[Term], Sequence[Theorem], Sequence[Term]], Theorem]


@dataclass(frozen=True)
class Attempt:
    complete: bool
    facts: frozenset[Fact]
    cited: tuple[Claim, ...]
    steps: tuple[Step, ...]
    theorems: tuple[Theorem, ...]  # one for each relation stated, if complete
    assumes: frozenset[Assumption] = frozenset()
    is_assumed: bool = False  # it is an assumption, or only restates what assumptions say


class Kept(NamedTuple):
    """What a search for a case ended with. The theorem is about the point."""

    theorem: Theorem | None
    point: Mapping[Term, Term] = {}
    cases: int = 0  # that were tested on the way


class Keeper(Protocol):
    """Whoever recalls something must have the kernel check that it answers the question."""

    def recall(self, label: str, *question: Sequence[Term]) -> Kept | None: ...

    def keep(self, kept: Kept, label: str, *question: Sequence[Term]) -> None: ...


class Run:
    """All the state of one check in one process. Nothing is shared between runs.

    `search` proves a step, as `derive` does. The proof of a claim that another one cites is made
    inside `citing(claim)`. The `keeper` has the examples and counterexamples of earlier runs.
    """

    def __init__(
        self,
        search: Search = derive,
        citing: Callable[[Claim], AbstractContextManager[object]] = nullcontext,
        keeper: Keeper | None = None,
    ) -> None:
        self.search, self._citing, self.keeper = search, citing, keeper
        self._attempts: dict[Claim, Attempt] = {}
        self._under_way: list[Claim] = []
        self.points: dict[Claim, tuple[Mapping[Term, Term], Theorem]] = {}
        """For certificates: a point, and the theorem that it is an example or counterexample."""

    def attempt(self, claim: Claim) -> Attempt:
        if claim in self._attempts:
            return self._attempts[claim]
        if claim in self._under_way:
            circle = [*self._under_way[self._under_way.index(claim) :], claim]
            raise InputError(f"a proof is circular: {' cites '.join(c.id for c in circle)}")
        with self._citing(claim) if self._under_way else nullcontext():
            self._under_way.append(claim)
            try:
                found = self._made(claim)
            finally:
                self._under_way.pop()
        self._attempts[claim] = found
        return found

    @remembering()
    def _made(self, claim: Claim) -> Attempt:
        if isinstance(claim.witness, Family):
            return self._refuting(claim)
        with library.proving(claim.id):
            return _assumed(claim) if claim.source else self._proving(claim)

    def _proving(self, claim: Claim) -> Attempt:
        hypotheses = [*claim.hypotheses, *map(to_term, claim.within)]
        proof = Proof(hypotheses, self)
        if shipped := library.steps(claim.id):
            proof.search = partial(self._replaying, shipped)
        claim.derive(proof)
        found = [
            proof._conclude(relation, goal, hypotheses, claim.location)
            for relation, goal in zip(claim.statement, claim.goals, strict=True)
        ]
        sound = [
            t for t, g in zip(found, claim.goals, strict=True) if t and t.establishes(g, hypotheses)
        ]
        facts = frozenset().union(*[theorem.facts for theorem in sound])
        return _finished(proof, len(sound) == len(found), facts, sound)

    def _replaying(
        self, shipped: Mapping[Term, list[Theorem]], goal: Term, given: Sequence[Term], *rest: Any
    ) -> Theorem:
        """A step of a library lemma is searched for only if its certificate does not have it."""
        known = (t for t in shipped.get(goal, ()) if t.establishes(goal, given))
        return next(known, None) or self.search(goal, given, *rest)

    def _refuting(self, claim: Claim) -> Attempt:
        failing = failing_family(claim)
        proof = Proof(failing.context, self)
        claim.derive(proof)
        try:
            found = [self.search(goal, given, [], []) for goal, given in failing.obligations]
        except Stuck as stuck:
            raise InputError(f"the family may leave the claim's domain: {stuck}") from None
        printed, values = claim.statement[0], claim.witness.values if claim.witness else {}
        sides = (side.xreplace(dict(values)) for side in printed.args)
        negated = printed.negated.func(*sides, evaluate=False)
        last = proof._conclude(negated, failing.failure, failing.context, claim.location)
        if not last:
            return _finished(proof, False, frozenset(), [])
        theorem, point = failing.refutation(last, found), {} if failing.constant else failing.values
        require_refuted(*refuted_statement(claim), point, theorem)
        self.points[claim] = point, theorem
        return _finished(proof, True, theorem.facts, [])


def failing_family(claim: Claim) -> FailingFamily:
    family = claim.witness
    assert isinstance(family, Family)
    if len(claim.goals) != 1:
        raise InputError("an erratum with a family of witnesses states one comparison")
    values = {to_term(name): to_term(value) for name, value in family.values.items()}
    law, constant = (
        part if part is None else to_term(part) for part in (family.law, family.constant)
    )
    index = to_term(family.index)
    try:
        return FailingFamily(
            claim.goals[0], claim.hypotheses, values, index, family.start, law, constant
        )
    except Refused as refusal:
        raise InputError(f"that is no family of witnesses: {refusal}") from None


def refuted_statement(claim: Claim) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The goals and hypotheses that a refutation is of. A family's constant is "some constant"."""
    if isinstance(claim.witness, Family) and claim.witness.constant is not None:
        constant = to_term(claim.witness.constant)
        return (for_some_constant(claim.goals[0], claim.hypotheses, constant),), ()
    return claim.goals, claim.hypotheses


def _finished(
    proof: Proof, complete: bool, facts: frozenset[Fact], found: list[Theorem]
) -> Attempt:
    steps = tuple(proof._lines)
    cited = tuple(dict.fromkeys(claim for step in steps for claim in step.cited))
    # A proof with a broken line is not shown as complete, even if the statement did without it.
    whole = complete and not any(step.failure for step in steps)
    theorems = tuple(found) if whole else ()
    used = theorems or [theorem for step in steps for theorem in step.theorems if whole]
    assumes = frozenset().union(*[theorem.assumes for theorem in used])
    restates = bool(assumes and theorems) and all(t.conclusion in proof._assumed for t in theorems)
    return Attempt(whole, facts, cited, steps, theorems, assumes, restates)


def _assumed(claim: Claim) -> Attempt:
    stated = all_of(*claim.goals)
    if claim.hypotheses:
        whole = consequence(postulate(claim.id, implies(all_of(*claim.hypotheses), stated)))
    else:
        whole = postulate(claim.id, stated)
    return Attempt(True, frozenset(), (), (), tuple(conjuncts(whole)), whole.assumes, True)
