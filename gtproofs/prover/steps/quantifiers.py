"""Steps about sampling that state or cite more than comparisons, by natural deduction.

The derivation makes the choices, by what it cites. A bound variable is opened as a variable of the
cited steps that is otherwise unused, and a witness is read off them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from gtproofs.kernel import connectives
from gtproofs.kernel.connectives import negation, unfolded
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    Term,
    as_argument,
    body_at,
    fresh,
    name_of,
    sort_of,
    subterms,
)
from gtproofs.kernel.theorems import Refused, Theorem, assume
from gtproofs.logic import deduction, shapes
from gtproofs.logic.deduction import mentioned, using
from gtproofs.logic.matching import match
from gtproofs.logic.sampling import kind
from gtproofs.prover.memory import remembering
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps import citations
from gtproofs.prover.tactics.atoms import atoms

_MOST_WITNESSES = 6


def is_simple(proposition: Term) -> bool:
    """Whether `citations` can deal with it."""
    return proposition.op in (*COMPARISONS, "defined")


def is_called_for(goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem]) -> bool:
    wanted = [goal, *[lemma.conclusion for lemma in lemmas]]
    stated = [*hypotheses, *[h for lemma in lemmas for h in lemma.hypotheses]]
    return not all(map(is_simple, wanted)) or any(not _is_left_alone(h) for h in stated)


def _is_left_alone(condition: Term) -> bool:
    """A named law, say, is simply assumed."""
    return is_simple(condition) or kind(condition) in ("standing", "law", "occurs")


@remembering()
def derive(
    goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem], indices: Sequence[Term]
) -> Theorem:
    """As `citations.derive`, for any propositions."""
    return _Context((), (), tuple(indices)).assuming(*hypotheses).knowing(*lemmas).prove(goal)


@dataclass(frozen=True)
class _Context:
    hypotheses: tuple[Term, ...]
    lemmas: tuple[Theorem, ...]  # none concludes a conjunction or an implication
    indices: tuple[Term, ...]

    def assuming(self, *propositions: Term) -> _Context:
        wider = replace(self, hypotheses=tuple(dict.fromkeys(self.hypotheses + propositions)))
        return wider.knowing(*[assume(p) for p in propositions if not _is_left_alone(p)])

    def knowing(self, *theorems: Theorem) -> _Context:
        return replace(self, lemmas=(*self.lemmas, *[p for t in theorems for p in _parts(t)]))

    def without(self, lemma: Theorem) -> _Context:
        return replace(self, lemmas=tuple(t for t in self.lemmas if t is not lemma))

    def prove(self, goal: Term) -> Theorem:
        if goal in self.hypotheses:
            return assume(goal)
        usable = [t for t in self.lemmas if not self._rules_out(t.hypotheses)]
        context = replace(self, lemmas=tuple(usable))
        for lemma in usable if not is_simple(goal) else ():
            if lemma.conclusion is goal and not self._is_foreign(lemma, goal):
                with suppress(Stuck):
                    return context.closed(lemma, everything=True)
        return context._by_form(goal)

    def _rules_out(self, conditions: frozenset[Term]) -> bool:
        denials = {*map(negation, conditions), *map(_denied, conditions)} - conditions
        return not denials.isdisjoint(self.hypotheses)

    def _by_form(self, goal: Term) -> Theorem:
        if goal.op == "and":
            return deduction.conjunction(*map(self.prove, goal.args))
        if goal.op == "implies":
            inner = self.assuming(*shapes.conjuncts(goal.args[0]))
            return deduction.supposing(goal.args[0], inner.prove(goal.args[1]))
        if goal.op == "forall":
            return _first(self._names(goal), lambda name: self._for_arbitrary(goal, name))
        if either := next(self._undecided(), None):
            proofs = [self.assuming(case).prove(goal) for case in (either, negation(either))]
            return deduction.by_truth(either, *proofs)
        for lemma in (t for t in self.lemmas if t.conclusion.op == "exists"):
            if not self._is_foreign(lemma, goal) and (opened := self._opened(lemma, goal)):
                return opened
        if is_simple(goal):
            return self._by_arithmetic(goal)
        if any(lemma.conclusion is FALSE for lemma in self.lemmas):
            with suppress(Stuck):
                return using(absurd(goal), self._by_arithmetic(FALSE))
        if goal.op == "exists":
            return _first(self._witnesses(goal), lambda value: self._by_witness(goal, value))
        if goal.op == "named" and kind(goal) != "standing":
            names = [goal.data.name]
            return using(connectives.fold(goal, *names), self.prove(unfolded(goal, names)))
        raise Stuck(f"it is not known that {goal}")

    def closed(self, lemma: Theorem, everything: bool = False) -> Theorem:
        """With its compound conditions proved from the other lemmas, or all its conditions."""
        wanted = sorted(lemma.hypotheses.difference(self.hypotheses), key=hash)
        wanted = [h for h in wanted if everything or not is_simple(h)]
        return using(lemma, *map(self.without(lemma).prove, wanted))

    def _names(self, binder: Term, *others: Term) -> list[Term]:
        """The variables to open it with, the likeliest first."""
        sort, stated = binder.args[0].data[0], mentioned(*self.lemmas)
        taken = frozenset().union(*[term.free for term in (binder, *others, *self.hypotheses)])
        spare = {v for term in stated for v in term.free - taken if sort_of(v) == sort}

        def rank(name: Term) -> tuple[int, str]:
            return -len({*subterms(body_at(binder, name))} & {*subterms(*stated)}), name_of(name)

        unused = fresh("x", binder, *others, *self.hypotheses, *stated, sort=sort)
        return sorted(spare, key=rank)[:2] or [unused]

    def _for_arbitrary(self, goal: Term, name: Term) -> Theorem:
        return connectives.generalise(name, self.prove(body_at(goal, name)))

    def _undecided(self) -> Iterator[Term]:
        """The propositions that some lemma supposes to be false."""
        known = {*self.hypotheses, *[lemma.conclusion for lemma in self.lemmas]}
        for condition in (h for lemma in self.lemmas for h in sorted(lemma.hypotheses, key=hash)):
            if (denied := _denied(condition)) and condition not in known:
                yield denied

    def _opened(self, lemma: Theorem, goal: Term) -> Theorem | None:
        """The goal, after naming what the lemma says to exist. None if the lemma does not apply."""
        rest, stated = self.without(lemma), lemma.conclusion
        try:
            existence = self.closed(lemma, everything=True)
        except Stuck:
            if stated in self.hypotheses or any(map(_denied, lemma.hypotheses)):
                return None
            raise
        name = rest._names(stated, goal)[0]
        inner = rest.assuming(*shapes.conjuncts(body_at(stated, name)))
        return deduction.taking(name, existence, inner.prove(goal))

    def _witnesses(self, goal: Term) -> list[Term]:
        """Values that turn a part of the goal into something in sight."""
        sight = [*[lemma.conclusion for lemma in self.lemmas], *self.hypotheses]
        names, body = list[Term](), goal
        while body.op == "exists":
            names.append(fresh("?", body, *sight, *names, sort=body.args[0].data[0]))
            body = body_at(body, names[-1])
        parts = sorted(shapes.conjuncts(body), key=lambda part: -len([*subterms(part)]))
        pairs = [(part, known) for part in parts for known in sight]
        pairs += [(a, b) for a in _places(*parts) for b in _places(goal, *sight)]
        found = (match(pattern, term, names) for pattern, term in pairs if names[0] in pattern.free)
        return list(dict.fromkeys(values[names[0]] for values in found if values))[:_MOST_WITNESSES]

    def _by_witness(self, goal: Term, value: Term) -> Theorem:
        name = deduction.bound_by(goal)
        theorem = deduction.at(connectives.exhibit(goal, name), {name: as_argument(value)})
        return self.closed(theorem, everything=True)

    def _by_arithmetic(self, goal: Term) -> Theorem:
        known = [lemma for lemma in self.lemmas if is_simple(lemma.conclusion)]
        sight = _places(goal, *[t.conclusion for t in known if not self._is_foreign(t, goal)])
        sight += _places(*filter(is_simple, self.hypotheses))
        for universal in (lemma for lemma in self.lemmas if lemma.conclusion.op == "forall"):
            found = _instances(universal, sight)
            known += [part for t in found for part in _parts(t) if is_simple(part.conclusion)]
        usable = []
        for lemma in (lemma for lemma in known if not self._is_foreign(lemma, goal)):
            with suppress(*[Stuck] * (lemma.conclusion is FALSE or lemma not in self.lemmas)):
                usable.append(self.closed(lemma))
        return citations.derive(goal, self.hypotheses, usable, self.indices)

    def _is_foreign(self, lemma: Theorem, goal: Term) -> bool:
        """Whether it is about a variable that has not been opened here."""
        here = frozenset().union(*[term.free for term in (goal, *self.hypotheses)])
        here |= {*self.indices, *citations.SYMBOLS}
        return any(not h.free <= here for h in lemma.hypotheses if h.op != "defined")


def _first(values: Iterable[Term], prove: Callable[[Term], Theorem]) -> Theorem:
    failures = []
    for value in values:
        try:
            return prove(value)
        except (Stuck, Refused) as failure:
            failures.append(str(failure))
    raise Stuck(failures[0] if failures else "nothing that is cited suggests a witness")


def _denied(proposition: Term) -> Term | None:
    is_denial = proposition.op == "implies" and proposition.args[1] is FALSE
    return proposition.args[0] if is_denial else None


def _parts(theorem: Theorem) -> Iterator[Theorem]:
    """What it concludes, with each conjunction and implication taken apart."""
    whole = [h for h in theorem.hypotheses if h.op == "and" and theorem.rule != "assume"]
    for part in deduction.conjuncts(using(theorem, *map(deduction.witnessed, whole))):
        if part.conclusion.op == "implies":
            yield from [part] * (part.rule != "assume" and part.conclusion.args[1] is FALSE)
            yield from _parts(deduction.consequence(part))
        else:
            yield part


def _places(*propositions: Term) -> list[Term]:
    """The atoms, however deep, that have no bound variable."""
    parts = (part for part in subterms(*propositions) if is_simple(part) and not part.loose)
    found = [part for part in subterms(*atoms(*parts)) if not part.loose and part.sort == "real"]
    return [part for part in found if atoms(part) == (part,)]


def _instances(universal: Theorem, sight: Sequence[Term]) -> Iterator[Theorem]:
    """At the values that make one of its atoms an atom in sight."""
    names, body = list[Term](), universal.conclusion
    while body.op == "forall":
        names.append(fresh("?", body, *sight, *names, sort=body.args[0].data[0]))
        body = body_at(body, names[-1])
    patterns = [pattern for pattern in _places(body) if pattern.free.issuperset(names)]
    found = (match(pattern, atom, names) for pattern in patterns for atom in sight)
    for values in dict.fromkeys(tuple(each[name] for name in names) for each in found if each):
        yield deduction.instance(universal, *values)
