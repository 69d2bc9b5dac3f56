"""Handing a step to the general tactics, with the notions of sampling as unknowns."""

from __future__ import annotations

from collections.abc import Sequence

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    COMPARISONS,
    PARTIAL,
    Signature,
    Term,
    as_argument,
    build,
    defined,
    fresh,
    function_of,
    is_proposition,
    sort_of,
    subterms,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, for_all, using
from gtproofs.logic.sampling import OUTCOME, is_sampled, kind, notion_of
from gtproofs.prover.steps.situations import Situation
from gtproofs.prover.tactics import engine
from gtproofs.prover.tactics.atoms import atoms


def by_tactics(situation: Situation, lemmas: Sequence[Theorem], goal: Term) -> Theorem:
    """A lemma holds for all values of those of its variables that the step does not mention."""
    fixed = goal.free.union(*[relation.free for relation in situation.hypotheses], [OUTCOME])
    general = [_generalised(lemma, fixed) for lemma in lemmas]
    general = [t for t in general if all(map(situation.suggests, t.hypotheses))]
    sides = goal.args if goal.op in COMPARISONS else ()
    exist = [situation.suggests(defined(atom)) for atom in atoms(*sides) if is_sampled(atom)]
    situation = situation.knowing(*general, *filter(None, exist))
    unknowns = _Unknowns()
    stated = unknowns.put_in(goal)
    given = [unknowns.put_in(r) for r in situation.relations if not _is_notion(r)]
    cited = [assume(t.conclusion) for t in situation.known if t.conclusion in given]
    theorem = engine.prove(stated, given, situation.patience, cited)
    used = frozenset().union(*[part.free for part in (stated, *theorem.hypotheses)])
    values = {name: value for value, name in unknowns.names.items() if name in used}
    return situation.discharged(using(at(theorem, values), *situation.known))


def _generalised(lemma: Theorem, fixed: frozenset[Term]) -> Theorem:
    own = frozenset().union(*[r.variables for r in (lemma.conclusion, *lemma.hypotheses)])
    names = sorted(own - fixed, key=rank)
    conditions = sorted((h for h in lemma.hypotheses if not h.free.isdisjoint(names)), key=rank)
    return for_all(names, lemma, *conditions)


def _is_notion(term: Term) -> bool:
    return is_sampled(term) if kind(term) == "mean" else notion_of(term) is not None


class _Unknowns:
    """A notion becomes a variable, or a function of the variables that are bound around it."""

    def __init__(self) -> None:
        self.names: dict[Term, Term] = {}

    def put_in(self, term: Term, bound: tuple[Term, ...] = ()) -> Term:
        if _is_notion(term) and not is_proposition(term):
            return self._name(term, [part for part in subterms(term) if part in bound])
        if term.op == "lambda":
            sorts = enumerate(term.data, len(bound))
            places = tuple(fresh(f"#{place}", term, sort=sort) for place, sort in sorts)
            body = term(*map(as_argument, places))
            return function_of(places, self.put_in(body, bound + places))
        if _is_notion(term) or not term.args:
            return term
        return build(term.op, *[self.put_in(arg, bound) for arg in term.args], data=term.data)

    def _name(self, term: Term, places: list[Term]) -> Term:
        name = f"[{len(self.names)}]"
        if not places:
            return self.names.setdefault(term, variable(name))
        function = variable_of(name, Signature(tuple(map(sort_of, places)), PARTIAL))
        return self.names.setdefault(function_of(places, term), function)(*places)
