"""What is known at one point of a derivation, and what follows from it by arithmetic alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from gtproofs.kernel.algebra import gap, identity
from gtproofs.kernel.definedness import branch, defined_by_parts, evaluated_parts, presupposed
from gtproofs.kernel.logic import cases, restate
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    body_at,
    defined,
    is_proposition,
    le,
    opposite,
    sort_of,
    substitute,
)
from gtproofs.kernel.theorems import Refused, Theorem, assume, cut
from gtproofs.logic.deduction import defined_by, for_all, textbook, using
from gtproofs.logic.sampling import (
    OUTCOME,
    is_random,
    kind,
    notion_of,
    uniform,
)
from gtproofs.prover import library
from gtproofs.prover.forms import collected, is_linear, is_rational
from gtproofs.prover.forward import applied
from gtproofs.prover.memory import active_memory
from gtproofs.prover.sampling.bounds import defined_total
from gtproofs.prover.sampling.decay import by_decay
from gtproofs.prover.sampling.moments import bounded_atom, ranges
from gtproofs.prover.sampling.ranges import range_of
from gtproofs.prover.sampling.shapes import RANDOM, TOTALS, guarded_choice, places_for
from gtproofs.prover.sampling.summands import bounded_sum
from gtproofs.prover.sampling.sums import bounded_total, on_uniform
from gtproofs.prover.sampling.supports import SUPPORT_SIZE, on_finite_support
from gtproofs.prover.search import Stuck, find_proof
from gtproofs.prover.steps.abstraction import by_arithmetic, linked_to, shared_blocks
from gtproofs.prover.steps.additions import additions
from gtproofs.prover.tactics import engine
from gtproofs.prover.tactics.atoms import atoms

STEP_SECONDS = 10.0
OUTLINE_SECONDS = 1.0
GUESS_SECONDS = 2.0  # for a question whose answer may well be no


class MayDiverge(Stuck):
    """A sum over symbols or pairs was not shown to converge."""


@dataclass(frozen=True)
class Situation:
    hypotheses: tuple[Term, ...]
    known: tuple[Theorem, ...] = ()  # each rests on those hypotheses alone
    patience: float = STEP_SECONDS  # no one search takes longer

    @property
    def relations(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys([*self.hypotheses, *[fact.conclusion for fact in self.known]]))

    @property
    def comparisons(self) -> tuple[Term, ...]:
        return tuple(relation for relation in self.relations if relation.op != "defined")

    def assuming(self, *relations: Term) -> Situation:
        return replace(self, hypotheses=tuple(dict.fromkeys(self.hypotheses + relations)))

    def knowing(self, *theorems: Theorem) -> Situation:
        return replace(self, known=self.known + tuple(map(self.discharged, theorems)))

    def for_every(self, places: Sequence[Term], conditions: Sequence[Term]) -> Situation:
        """The situation inside a total: what is known of one sample does not hold of them all."""
        kept = tuple(h for h in self.hypotheses if h.variables.isdisjoint(places))
        known = tuple(fact for fact in self.known if fact.hypotheses.issubset(kept))
        return Situation(kept, known, self.patience).assuming(*conditions).at(places)

    def at(self, places: Sequence[Term]) -> Situation:
        """With what the universal hypotheses say of these variables, where they apply."""
        universals = [h for h in self.hypotheses if h.op == "forall"]
        pairs = ((h, name) for h in universals for name in places)
        found = [applied(assume(h), x) for h, x in pairs if h.args[0].data == (sort_of(x),)]
        return self.knowing(*[t for t in found if all(map(self.suggests, t.hypotheses))])

    def discharged(self, theorem: Theorem, seconds: float = STEP_SECONDS) -> Theorem:
        """The theorem with each hypothesis that is not one of ours proved."""
        open_ = sorted(theorem.hypotheses.difference(self.hypotheses), key=hash)
        return cut(theorem, *[self.prove(h, seconds) for h in open_]) if open_ else theorem

    def decide(self, comparison: Term) -> bool | None:
        """Whether the comparison holds throughout, fails throughout, or (None) neither is shown."""
        if opposite(comparison) in self.hypotheses:
            return False
        # A needless split costs less than a long search through relations of a harder kind.
        easy = _easy_kind(comparison)
        for outcome, case in ((True, comparison), (False, opposite(comparison))):
            if self._from_kind(easy, case) if easy else self.suggests(case):
                return outcome
        return None

    def _from_kind(self, easy: Callable[[Term], bool], goal: Term) -> Theorem | None:
        try:
            theorem = find_proof(goal, tuple(filter(easy, self.relations)), GUESS_SECONDS)
        except Stuck:
            return None
        return self.discharged(theorem)

    def suggests(self, goal: Term) -> Theorem | None:
        try:
            return self.prove(goal, GUESS_SECONDS)
        except Stuck:
            return None

    def prove(self, goal: Term, seconds: float = STEP_SECONDS) -> Theorem:
        """Prove a goal with its atoms read as unknown numbers. Raises Stuck."""
        if goal in self.hypotheses:
            return assume(goal)
        if known := next((fact for fact in self.known if fact.conclusion is goal), None):
            return known
        if goal.op == "defined" and (theorem := self._presupposed(goal.args[0])):
            return theorem
        if goal.op == "defined" and atoms(goal) == goal.args:
            return self._atom_defined(goal.args[0])
        easy = _easy_kind(goal)
        if easy and (theorem := self._from_kind(easy, goal)):
            return theorem
        if goal.op == "eq" and is_random(goal) and collected(gap(goal)) is ZERO:
            return self.discharged(identity(*goal.args), seconds)
        if goal.op not in (*COMPARISONS, "defined"):
            raise Stuck(f"it is not known that {goal}")
        if goal.op == "defined" and (choice := guarded_choice(goal)):
            return self._defined_by_branch(goal, choice)
        if goal.op == "defined" and _is_indicator(goal.args[0]):
            return self.joined(goal.args[0].args[0], *_branches_defined(goal.args[0]))
        if goal.op == "defined" and atoms(goal):
            theorem = defined_by_parts(goal.args[0])
            if goal not in theorem.hypotheses:
                return self.discharged(theorem, seconds)
        if theorem := (not easy and self._by_adding(goal)) or self._by_taken_branch(goal, seconds):
            return theorem
        plain = tuple(h for h in self.hypotheses if not _branches_apart(h, goal))
        if len(plain) < len(self.hypotheses):
            with suppress(Stuck):
                stated = tuple(fact.conclusion for fact in self.known)
                lighter = Situation((*plain, *[r for r in stated if not _branches_apart(r, goal)]))
                return self.discharged(lighter.prove(goal, min(seconds, GUESS_SECONDS)))
        with suppress(Stuck, Refused):
            if decayed := by_decay(goal, lambda part: self._by_search(part, OUTLINE_SECONDS)):
                return self.discharged(decayed)
        return self._by_search(goal, seconds)

    def under(self, goal: Term, given: Sequence[Term]) -> Theorem:
        return self.assuming(*given).prove(goal)

    def _by_search(self, goal: Term, seconds: float) -> Theorem:
        situation = self._with_ranges(goal)
        relations = linked_to(goal, situation.relations)
        if blocks := shared_blocks(goal, relations):
            with suppress(Stuck):
                outline = by_arithmetic(goal, relations, blocks, OUTLINE_SECONDS)
                return situation.discharged(outline)
        return situation.discharged(by_arithmetic(goal, relations, (), min(seconds, self.patience)))

    def joined(self, comparison: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
        return self.discharged(cases(comparison, if_true, if_false))

    def restated(self, goal: Term, theorem: Theorem, equations: Iterable[Theorem]) -> Theorem:
        """The goal, from a theorem that states it with the equations' right sides put in."""
        used = tuple(equations)
        stated = restate(goal, theorem.conclusion, *[equation.conclusion for equation in used])
        return cut(stated, theorem, *used)

    def _by_adding(self, goal: Term) -> Theorem | None:
        """The commonest step: the goal adds up the cited facts."""
        cited = [fact.conclusion for fact in self.known]
        bare = replace(self, known=())  # the search for a multiplier's sign must not come back here
        for added in additions(goal, cited):
            with suppress(Stuck):
                signs = [h for h in added.hypotheses if h.op in COMPARISONS and h not in cited]
                proofs = [(self if _easy_kind(h) else bare).prove(h, GUESS_SECONDS) for h in signs]
                return self.discharged(cut(added, *proofs))
        return None

    def _by_taken_branch(self, goal: Term, seconds: float) -> Theorem | None:
        """Drop the branches that the linear hypotheses rule out, which the search would study."""
        mentioned = frozenset().union(*map(evaluated_parts, self.relations))
        parts = sorted(evaluated_parts(goal) - mentioned, key=hash) if goal.op != "defined" else ()
        choices = [part for part in parts if part.op == "ite" and is_linear(part.args[0])]
        for choice in choices:
            if (taken := self.decide(choice.args[0])) is not None:
                equation = self.discharged(branch(choice, taken))
                simpler = substitute(goal, {choice: equation.conclusion.args[1]})
                return self.restated(goal, self.prove(simpler, seconds), [equation])
        if not choices or any(fact.conclusion.op != "defined" for fact in self.known):
            return None
        condition = choices[0].args[0]
        sides = (self.assuming(case) for case in (condition, opposite(condition)))
        return self.joined(condition, *[side.prove(goal, seconds) for side in sides])

    def _with_ranges(self, goal: Term) -> Situation:
        found = [fact for atom in atoms(goal) if kind(atom) in RANDOM for fact in ranges(atom)]
        return self.knowing(*[fact for fact in found if fact.conclusion not in self.relations])

    def _defined_by_branch(self, goal: Term, choice: Term) -> Theorem:
        """Only the branch that is taken need be defined."""
        condition = choice.args[0]
        taken = self.decide(condition)
        if taken is None:
            sides = (self.assuming(case) for case in (condition, opposite(condition)))
            return self.joined(condition, *[side.prove(goal) for side in sides])
        value = self.discharged(branch(choice, taken))
        rest = self.prove(substitute(goal, {choice: value.conclusion.args[1]}))
        return self.restated(goal, rest, [value])

    def _presupposed(self, term: Term) -> Theorem | None:
        for relation in self.relations:
            if term in evaluated_parts(relation):
                return self.discharged(presupposed(relation, term, defined(term)))
        return None

    def _atom_defined(self, atom: Term) -> Theorem:
        memory = active_memory()
        if found := memory.recall(defined(atom), frozenset(self.hypotheses)):
            return found
        try:
            theorem = self.discharged(self._in_domain(atom))
        except Refused as refusal:
            raise Stuck(f"{atom} may be undefined ({refusal})") from None
        memory.keep(theorem)
        return theorem

    def _convergent(self, total: Term) -> Theorem:
        outer = self if is_random(total) else self.for_every([OUTCOME], ())
        try:
            return defined_total(total, outer.under, self.relations)
        except Stuck:
            if kind(total) not in ("symbols", "pairs"):
                raise
        if sizes := [h.args[-1] for h in self.hypotheses if notion_of(h) is uniform]:
            return defined_by(on_uniform(total, sizes[0]), total)
        places = places_for(total, *self.relations)
        between, body = range_of(total, places), body_at(total, *places)
        within = self.for_every(places, between)
        if kind(total) == "symbols" and self._presupposed(SUPPORT_SIZE):
            each = within.prove(defined(body))
            return using(on_finite_support(total), for_all(places, each, *between))
        # A quotient such as (1 - (1 - p)^n)/p is bounded, though not by its form.
        for ceiling in sorted((v for v in total.variables if v.op == "integer"), key=hash) or [ONE]:
            if not atoms(body) and (size := within.suggests(le(absolute(body), ceiling))):
                bound = using(bounded_total(total, ceiling), for_all(places, size, *between))
                return defined_by(bound, total)
        raise MayDiverge(f"{total} may diverge; cite a step or a condition that gives it a value")

    def _in_domain(self, atom: Term) -> Theorem:
        if kind(atom) == "feature":
            return library.showing_defined(atom)
        if kind(atom) in RANDOM:
            return defined_by(bounded_atom(atom), atom)
        if kind(atom) == "counted":
            return defined_by(bounded_sum(atom, self.under, self.relations), atom)
        if atom.op == "sum":
            (index,), (low, high, terms) = places_for(atom, *self.relations), atom.args
            between = le(low, index), le(index, high)
            each = self.for_every([index], between).prove(defined(terms(index)))
            fact = textbook("sum is defined", m=low, n=high, s=terms)
            return using(fact, for_all(index, each, *between))
        if kind(atom) in TOTALS:
            return self._convergent(atom)
        if defined(atom) not in (theorem := defined_by_parts(atom)).hypotheses:
            return theorem
        return engine.prove(defined(atom), self.hypotheses, GUESS_SECONDS, self.known)


def _is_indicator(term: Term) -> bool:
    return term.op == "ite" and all(value.op == "num" for value in term.args[1:])


def _branches_defined(choice: Term) -> list[Theorem]:
    """That the choice is defined, where its condition holds and where it fails."""
    values = (branch(choice, taken) for taken in (True, False))
    return [cut(presupposed(v.conclusion, choice, defined(choice)), v) for v in values]


def _branches_apart(relation: Term, goal: Term) -> bool:
    """Whether the relation has cases that the goal lacks. The search would try each of them."""
    choices = {part for part in evaluated_parts(relation) if part.op in ("min", "max", "ite")}
    return not choices <= evaluated_parts(goal)


def _is_rational(term: Term) -> bool:
    if term.op in COMPARISONS:
        return all(map(_is_rational, term.args))
    return not is_proposition(term) and is_rational(term)


def _easy_kind(relation: Term) -> Callable[[Term], bool] | None:
    return next((easy for easy in (is_linear, _is_rational) if easy(relation)), None)
