"""A goal and facts with unknown numbers for their atoms, and how some unknowns are removed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    Term,
    build,
    is_variable,
    is_whole,
    le,
    lt,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume, instantiate
from gtproofs.logic.deduction import flipped, mentioned, restated, using
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, need
from gtproofs.prover.search import MOST_EFFORT, try_proof
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.probing import is_plausible
from gtproofs.prover.tactics.scope import Run
from gtproofs.prover.tactics.solving import linear_part, shortest

_OUTLINE_WORK = 2000


class Problem:
    """The goal and the facts over unknowns, less those unknowns that equations define."""

    def __init__(self, run: Run, goal: Term, given: Sequence[Theorem]) -> None:
        self.run, self.given = run, given
        self.names: dict[Term, Term] = {}
        self.facts = [assume(self._named(theorem.conclusion)) for theorem in given]
        self.goals = [self._named(goal)]
        self.equations: list[Theorem] = []
        for place in range(len(self.facts)):
            if equation := self._definition(self.facts[place]):
                self._eliminate(equation)

    def _named(self, relation: Term) -> Term:
        self.names |= {atom: self._unknown(atom) for atom in atoms(relation)}
        return with_atoms(relation, self.names)

    def _definition(self, fact: Theorem) -> Theorem | None:
        if fact.conclusion.op != "eq":
            return None
        left, right = fact.conclusion.args
        for name, value in ((left, right), (right, left)):
            if name in self.names.values() and name not in value.variables:
                return fact if name is left else flipped(fact)
        return None

    def _eliminate(self, equation: Theorem) -> None:
        name, value = equation.conclusion.args
        for place, fact in enumerate(self.facts):
            if name in fact.conclusion.variables:
                stated = substitute(fact.conclusion, {name: value})
                self.facts[place] = restated(stated, fact, equation)
        self.goals.append(substitute(self.goals[-1], {name: value}))
        self.equations.append(equation)

    @cached_property
    def hypotheses(self) -> frozenset[Term]:
        stated = (fact.conclusion for fact in self.facts)
        kept = {r for r in stated if r.op != "eq" or r.args[0] is not r.args[1]}
        spare = set(self.names.values()) - self.goals[-1].variables
        while idle := next((rs for name in spare if (rs := _idle(name, kept))), None):
            kept -= idle
        return frozenset(kept)

    def solved(self, effort: int, work: float, is_side: bool) -> Theorem:
        """The goal, resting on what the facts rest on and on its atoms being defined."""
        hypotheses, goal = self.hypotheses, self.goals[-1]
        need(self._is_open(goal, hypotheses, effort, work))
        need(not is_side or goal.op not in ("lt", "ne") or is_plausible(goal, hypotheses, True))
        if outline := attempt(self._in_outline, goal, hypotheses, work):
            return self._concluded(outline)
        for reduced, step in _through_bounds(goal, hypotheses, set(self.names.values())):
            rest = frozenset(h for h in hypotheses if h.variables <= self._kept(reduced))
            if found := self._searched(reduced, rest, effort, work):
                sides = sorted(step.hypotheses - hypotheses - {reduced}, key=rank)
                proofs = [self._searched(side, hypotheses, effort, work) for side in sides]
                if all(proofs):
                    return self._concluded(using(step, found, *filter(None, proofs)))
        return self._concluded(need(self._searched(goal, hypotheses, effort, work)))

    def _in_outline(self, goal: Term, hypotheses: frozenset[Term], work: float) -> Theorem:
        """Powers, logs and the like that the goal shares with the facts may be unknowns as well."""
        own, known = _blocks(goal), _blocks(*hypotheses)
        is_shared = own or sum(len(_blocks(h)) for h in hypotheses) > len(known)
        need(goal.op != "defined" and is_shared and own <= known)
        names = {block: self._unknown(block) for block in known}
        signs = [sign for block in sorted(known, key=rank) if (sign := _sign(block, hypotheses))]
        stated = [*hypotheses, *[sign.conclusion for sign in signs]]
        given = frozenset(_outlined(relation, names) for relation in stated)
        theorem = need(self._searched(_outlined(goal, names), given, 2, min(work, _OUTLINE_WORK)))
        used = frozenset().union(*[part.variables for part in mentioned(theorem)])
        theorem = instantiate(theorem, tuple((v, b) for b, v in names.items() if v in used))
        theorem = using(theorem, *signs)
        rest = sorted(theorem.hypotheses - hypotheses, key=rank)
        return using(theorem, *[need(try_proof(h, hypotheses, 2, work)) for h in rest])

    def _unknown(self, part: Term) -> Term:
        unknowns = self.run.unknowns
        if part not in unknowns:
            unknowns[part] = variable(f"[{len(unknowns):03}]", integer=is_whole(part))
        return unknowns[part]

    def _kept(self, goal: Term) -> frozenset[Term]:
        """All the variables but the unknowns that this goal has lost."""
        lost = (self.goals[-1].variables - goal.variables) & {*self.names.values()}
        return goal.variables.union(*[h.variables for h in self.hypotheses]) - lost

    def _is_open(self, goal: Term, hypotheses: frozenset[Term], effort: int, work: float) -> bool:
        failures, key = self.run.failures, (goal, hypotheses)
        if key not in failures:
            is_easy = goal.op == "defined" or all(map(forms.is_linear, (goal, *hypotheses)))
            failures[key] = (-1, 0) if is_easy or is_plausible(*key) else (MOST_EFFORT, inf)
        return failures[key] < (effort, work)

    def _searched(
        self, goal: Term, hypotheses: frozenset[Term], effort: int, work: float
    ) -> Theorem | None:
        if not self._is_open(goal, hypotheses, effort, work):
            return None
        if not (theorem := try_proof(goal, hypotheses, effort, work)):
            self.run.failures[goal, hypotheses] = effort, work
        return theorem

    def _concluded(self, theorem: Theorem) -> Theorem:
        """The goal as it was given, from a proof of the last form of it."""
        theorem = using(theorem, *{fact.conclusion: fact for fact in self.facts}.values())
        for goal, equation in zip(self.goals[-2::-1], self.equations[::-1], strict=True):
            theorem = restated(goal, theorem, equation)
        used = frozenset().union(*[part.variables for part in mentioned(theorem)])
        pairs = tuple((name, atom) for atom, name in self.names.items() if name in used)
        theorem = instantiate(theorem, pairs) if pairs else theorem
        return using(theorem, *{t.conclusion: t for t in self.given}.values())


def _blocks(*relations: Term) -> set[Term]:
    parts = (part for r in relations for side in r.args for part in forms.outer_atoms(side))
    return {part for part in parts if part.variables and not is_variable(part)}


def _outlined(term: Term, names: dict[Term, Term]) -> Term:
    if term in names or not term.variables or is_variable(term):
        return names.get(term, term)
    return build(term.op, *[_outlined(arg, names) for arg in term.args])


def _sign(block: Term, hypotheses: frozenset[Term]) -> Theorem | None:
    """One that is plain from its form, and from the linear hypotheses."""
    linear = [h for h in hypotheses if forms.is_linear(h)]
    wanted = (lt(0, block), le(0, block)) if block.op in ("pow", "exp", "abs", "binomial") else ()
    return next(filter(None, (try_proof(goal, linear, 0, _OUTLINE_WORK) for goal in wanted)), None)


def _idle(name: Term, relations: set[Term]) -> set[Term]:
    """The relations with this unknown, if a large or small enough value would meet them all."""
    about = {r for r in relations if name in r.variables}
    sides = set()
    for relation in about:
        line = relation.op in ("lt", "le") and linear_part(gap(relation), name)
        sides.add(line[0].data > 0 if line and line[0].op == "num" else None)
    return about if len(sides) == 1 and None not in sides else set()


def _through_bounds(
    goal: Term, hypotheses: frozenset[Term], unknowns: set[Term]
) -> Iterator[tuple[Term, Theorem]]:
    """The goal with an unknown replaced by a bound on it, and the step back from there.

    This is the step of most inductions, and the search would reach it late.
    """
    if goal.op not in ("lt", "le") or all(map(forms.is_linear, (goal, *hypotheses))):
        return
    for name in sorted(goal.variables & unknowns, key=rank):
        if line := linear_part(gap(goal), name):
            about = (h for h in hypotheses if name in h.variables and h.op in ("lt", "le"))
            for bound in sorted(about, key=forms.size, reverse=True):
                own = linear_part(gap(bound), name)
                if (
                    not own
                    or own[1].op == "num"
                    or (scale := shortest(line[0] / own[0])).variables & unknowns
                ):
                    continue
                if scale.op != "num" or scale.data > 0:
                    kind = "le" if bound.op == "lt" and scale.op == "num" else goal.op
                    reduced = build(kind, 0, line[1] - scale * own[1])
                    factor = scale if scale.op == "num" else le(0, scale)
                    yield reduced, combination(goal, (reduced,), (factor, bound))
