"""Search for one step of a derivation: what it cites, and the cases that this calls for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from gtproofs.kernel.algebra import gap, identity
from gtproofs.kernel.definedness import branch
from gtproofs.kernel.definitions import series
from gtproofs.kernel.logic import absurd, rewrite
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    ZERO,
    Term,
    eq,
    fresh,
    le,
    opposite,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Refused, Theorem, assume, cut
from gtproofs.logic.deduction import for_all, textbook, using
from gtproofs.logic.sampling import (
    is_random,
    is_sampled,
    kind,
)
from gtproofs.prover.forms import collected, is_linear
from gtproofs.prover.memory import remembering
from gtproofs.prover.sampling import methods, openings
from gtproofs.prover.sampling.shapes import TOTALS, guarded_choice, linear_form, places_for, totals
from gtproofs.prover.sampling.sums import convergence
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.situations import GUESS_SECONDS, Situation
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.syntax.notation import to_term
from gtproofs.syntax.sampling import pu, pv

SYMBOLS = (to_term(pu), to_term(pv))


class _Undecided(Exception):
    """The way forward depends on a comparison. `args` has it, and the situation so far."""


@remembering()
def derive(
    goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem], indices: Sequence[Term]
) -> Theorem:
    """Prove the goal from the hypotheses and lemmas, or raise Stuck.

    A lemma whose conditions hold only in part is used in that case, and the goal must follow
    without it in the other. A lemma about `pu`, `pv`, the sample or one of the `indices` (the
    author's names for the variables of finite sums and suprema) is used inside the totals.
    """
    delegates = is_sampled(goal, *hypotheses)  # otherwise the caller does
    return Step(Situation(tuple(hypotheses)), tuple(lemmas), tuple(indices), delegates).prove(goal)


@dataclass(frozen=True)
class Step:
    situation: Situation
    lemmas: tuple[Theorem, ...]  # not yet brought to bear
    indices: tuple[Term, ...]
    delegates: bool = True  # whether it may call the general tactics, which are slow to fail

    def prove(self, goal: Term) -> Theorem:
        try:
            return self._with_lemmas(goal)._prove(goal)
        except _Undecided as undecided:
            comparison, situation = undecided.args
        proofs = [self._case(goal, case) for case in (comparison, opposite(comparison))]
        return situation.joined(comparison, *proofs)

    def _case(self, goal: Term, case: Term) -> Theorem:
        situation = self.situation.assuming(case)
        try:
            return replace(self, situation=situation).prove(goal)
        except Stuck as stuck:
            with suppress(Stuck, _Undecided):
                situation = replace(self, situation=situation)._with_lemmas(goal).situation
            if impossible := situation.suggests(FALSE):
                return cut(absurd(goal), impossible)
            raise Stuck(f"where {case}: {stuck}") from None

    def _knowing(self, *theorems: Theorem) -> Step:
        return replace(self, situation=self.situation.knowing(*theorems))

    def bare(self) -> Step:
        """With nothing cited, but that the sums in what was cited converge."""
        converging = [each for fact in self.situation.known for each in convergence(fact)]
        situation = Situation(self.situation.hypotheses, tuple(converging))
        return Step(situation, (), self.indices, delegates=False)

    def _free(self, goal: Term) -> frozenset[Term]:
        return goal.variables.union(*[h.variables for h in self.situation.hypotheses])

    def _with_lemmas(self, goal: Term) -> Step:
        hidden = {*SYMBOLS, *self.indices} - self._free(goal)
        situation, waiting = self.situation, []
        for lemma in self.lemmas:
            stated = (lemma.conclusion, *lemma.hypotheses)
            for_a_mean = not is_random(goal) and any(kind(a) == "mean" for a in atoms(goal))
            if any(r.variables & hidden or (is_random(r) and for_a_mean) for r in stated):
                waiting.append(lemma)
            elif goal in situation.relations:
                break
            elif (applies := _applies(lemma, situation)) is True:
                situation = situation.knowing(lemma)
            elif applies is not False and lemma.conclusion not in situation.relations:
                raise _Undecided(applies, situation)
        return replace(self, situation=situation, lemmas=tuple(waiting))

    def _prove(self, goal: Term) -> Theorem:
        if goal.op in COMPARISONS and goal is not FALSE and not atoms(goal):
            return self._through_atoms(goal)
        if goal.op not in COMPARISONS or not atoms(goal) or goal in self.situation.relations:
            return self.situation.prove(goal)
        if choice := guarded_choice(goal):
            return self.rewritten(goal, [self.branch_of(choice)])
        if goal.op == "eq" and collected(gap(goal)) is ZERO:
            return self.situation.discharged(identity(*goal.args))
        failure = Stuck(f"no method applies to {goal}")
        for method in self._methods(goal):
            try:
                return method(goal)
            except Stuck as stuck:
                failure = stuck
            except Refused as refusal:
                failure = Stuck(str(refusal))
        raise failure

    def _through_atoms(self, goal: Term) -> Theorem:
        """A goal without atoms is tried without them first."""
        try:
            return self.situation.prove(goal)
        except Stuck:
            cited = [fact.conclusion for fact in self.situation.known]
            if not atoms(*[r for r in (*cited, *self.situation.hypotheses) if r.op in COMPARISONS]):
                raise
            if not (false := self.situation.assuming(opposite(goal)).suggests(FALSE)):
                raise
        return self.situation.joined(goal, assume(goal), cut(absurd(goal), false))

    def _methods(self, goal: Term) -> Iterator[methods.Method]:
        """The last method's failure is the one reported."""
        yield from openings.by_value(self, goal)
        has_sums = any(kind(total) != "sup" for total in linear_form(goal) if total is not ONE)
        if totals(*self.situation.comparisons) or not has_sums or goal.op == "ne":
            yield self._by_known_atoms
        if equations := self._known_values(goal):
            yield lambda goal: self.rewritten(goal, equations)
        yield from methods.by_comparing(self, goal)
        yield from openings.by_rewriting(self, goal)

    def branch_of(self, choice: Term) -> Theorem:
        taken = self.situation.decide(choice.args[0])
        if taken is None:
            raise _Undecided(choice.args[0], self.situation)
        return self.situation.discharged(branch(choice, taken))

    def rewritten(self, goal: Term, equations: Sequence[Theorem]) -> Theorem:
        values = {known.conclusion.args[0]: known.conclusion.args[1] for known in equations}
        return self.situation.restated(goal, self.prove(substitute(goal, values)), equations)

    def _known_values(self, goal: Term) -> list[Theorem]:
        """Known equations that say what a total of the goal is, in terms that are not yet here."""
        present = set(totals(goal))
        values = {
            relation.args[0]: relation
            for relation in self.situation.relations
            if relation.op == "eq" and relation.args[0] in present
        }
        lefts = {r.args[0] for r in self.situation.relations if r.op == "eq"}
        usable = [r for r in values.values() if lefts.isdisjoint(subterms(r.args[1]))]
        return [self.situation.prove(relation) for relation in usable]

    def _by_known_atoms(self, goal: Term) -> Theorem:
        """Arithmetic on the atoms, after identifying those that differ only in spelling."""
        known = dict.fromkeys(a for r in self.situation.relations for a in atoms(r))
        unknown = [atom for atom in atoms(goal) if atom not in known]
        step = self
        for atom in unknown:
            peers = [other for other in known if _head(other) == _head(atom)]
            if same := next(filter(None, (self._same(atom, other) for other in peers)), None):
                step = step._knowing(same)
            elif kind(atom) not in TOTALS:
                known[atom] = None
        return step.situation.prove(goal)

    def _same(self, atom: Term, other: Term) -> Theorem | None:
        try:
            if kind(atom) == "sup":
                return methods.both_ways(self.bare(), eq(atom, other))
            if atom.data == series and atom.args[0] is other.args[0]:
                return self._same_series(atom, other)
            if kind(atom) in TOTALS and atom.args[-1] is not other.args[-1]:
                return methods.term_by_term(
                    self.bare(), eq(atom, other), kind(atom), symmetrise=False
                )
            differing = [eq(a, b) for a, b in zip(atom.args, other.args, strict=True) if a is not b]
            theorem = rewrite(atom, *differing)
            return self.situation.discharged(theorem, GUESS_SECONDS)
        except (Stuck, Refused, ValueError):
            return None

    def _same_series(self, atom: Term, other: Term) -> Theorem:
        (start, terms), index = atom.args, fresh("j", atom, *self.situation.relations, integer=True)
        inside = Step(self.situation.for_every([index], [le(start, index)]), (), ())
        each = for_all(
            index, inside.prove(eq(other.args[1](index), terms(index))), le(start, index)
        )
        same = textbook("series of equal terms", m=start, s=other.args[1], t=terms)
        return self.situation.discharged(using(same, each))

    def places(self, binder: Term, goal: Term) -> tuple[Term, ...]:
        """The variables to open a total with: if possible, those that the citations speak of."""
        default = places_for(binder, goal, *self.situation.relations, *SYMBOLS)
        if kind(binder) == "mean":
            return default
        if kind(binder) in ("symbols", "pairs"):
            wished = SYMBOLS[: len(default)]
        else:
            wished = tuple(i for i in self.indices if default and i.op == default[0].op)
        taken = self._free(goal).union(*[r.variables for r in self.situation.relations])
        unused = [name for name in wished if name not in taken][: len(default)]
        return tuple(unused) if len(unused) == len(default) else default


def _head(atom: Term) -> object:
    return atom.args[0] if atom.op == "apply" else (atom.op, atom.data)


def _applies(lemma: Theorem, situation: Situation) -> bool | Term:
    """Whether the lemma's conditions hold, or else the one that calls for a case split."""
    conditions = sorted(lemma.hypotheses.difference(situation.hypotheses), key=_simplest_first)
    if any(is_linear(c) and situation.decide(c) is False for c in conditions):
        return False
    for condition in conditions:
        if condition.op not in COMPARISONS:
            situation.prove(condition)
        elif not (holds := situation.decide(condition)):
            return condition if holds is None else False
    return True


def _simplest_first(relation: Term) -> tuple[bool, int, int]:
    return relation.op not in COMPARISONS, len(list(subterms(relation))), hash(relation)
