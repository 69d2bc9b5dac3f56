"""Handing a comparison to the arithmetic search, with its atoms as unknown numbers."""

from collections.abc import Callable, Iterable
from math import inf

from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import COMPARISONS, FALSE, FOLDS, Term, is_whole
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import using
from gtproofs.logic.totals import Span, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, need
from gtproofs.prover.search import MOST_EFFORT, try_proof
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import head
from gtproofs.prover.tactics.instances import instances
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope
from gtproofs.prover.tactics.spelling import respelled
from gtproofs.prover.tactics.unknowns import Problem

Given = tuple[Term, ...]
Rewrite = Callable[[Scope, Term], Theorem | None]
_ALLOWANCES = ((2, 5_000), (3, 25_000), (MOST_EFFORT, 100_000), (MOST_EFFORT, inf))  # by round
_SIDE_ALLOWANCES = ((1, 2_000), (2, 4_000), (2, 15_000), (3, 50_000))  # an effort, and some work
_MOST_ATOMS, _SWEEPS, _UNROLLED, _DEEPEST_BOUNDS = 40, 2, 14, 3


def rewritten(scope: Scope, atom: Term) -> Theorem | None:
    """That the atom equals something simpler, if a family says so."""
    scope = scope.home(atom)
    methods = (family.rewrites.get(head(atom)) for family in scope.families(atom))
    return next(filter(None, (scope.once(method, atom) for method in methods if method)), None)


class Survey:
    """What the scope knows about a goal's atoms, and about those that this brings into sight."""

    def __init__(
        self, scope: Scope, goal: Term, rewrite: Rewrite | None = None, given: Given = ()
    ) -> None:
        self.scope, self.goal, self._rewrite = scope, goal, rewrite
        self.sight: list[Term] = []  # the atoms that stay
        self.equations: dict[Term, Theorem] = {}  # for those that do not
        self.facts: dict[Term, Theorem] = {}
        self.choices: list[Theorem] = []  # instances that are not comparisons
        self._seen: dict[Term, None] = {}
        self._bounded: set[Term] = set()
        self._see(goal)
        for relation in given:
            self._add(assume(relation))
        self._link()
        is_numbered = all(a.op == "apply" and a.args[-1].op == "num" for a in atoms(goal))
        for sweep in range(_UNROLLED if is_numbered else _SWEEPS):
            count = len(self._seen)
            if count < _MOST_ATOMS:
                self._sweep(may_add_atoms=sweep == 0 or is_numbered)
                self._link()
            if len(self._seen) == count:
                break

    def _see(self, *terms: Term) -> None:
        for atom in atoms(*terms):
            if atom not in self._seen:
                self._seen[atom] = None
                scope = self.scope
                equation = respelled(scope, atom, self.sight) or rewritten(scope, atom)
                if equation := equation or (self._rewrite and self._rewrite(scope, atom)):
                    self.equations[atom] = equation
                    self._see(equation.conclusion.args[1])
                else:
                    self.sight.append(atom)

    def _add(self, theorem: Theorem) -> None:
        if theorem.conclusion.op in (*COMPARISONS, "defined"):
            self.facts[theorem.conclusion] = theorem
            self._see(theorem.conclusion)
        else:
            self.choices.append(theorem)

    def _link(self) -> None:
        """Take in each fact that shares an atom, or a variable that is compared with atoms."""
        waiting = [f for f in self.scope.facts if f.conclusion not in self.facts]
        while linked := [fact for fact in waiting if self._is_linked(fact.conclusion)]:
            waiting = [fact for fact in waiting if fact not in linked]
            for fact in linked:
                self._add(fact)

    def _is_linked(self, relation: Term) -> bool:
        own = atoms(relation)
        if not own or self.goal is FALSE or not self._seen.keys().isdisjoint(own):
            return True
        parts = {part for side in relation.args for part in forms.outer_atoms(side)}
        outside = parts & evaluated_parts(self.goal)
        if any(part.op == "real" for part in outside):
            return True
        return any(self._would_meet(atom) for atom in own)

    def _would_meet(self, atom: Term) -> bool:
        scope = self.scope
        if (span := span_of(atom)) and not any(map(span_of, self.sight)) and not _is_short(span):
            return False
        functions = atom.free - atom.variables
        akin = (a for a in self.sight if a.op == atom.op and a.free - a.variables == functions)
        if (atom.op in FOLDS and any(akin)) or respelled(scope, atom, self.sight):
            return True
        equation = rewritten(scope, atom) or (self._rewrite and self._rewrite(scope, atom))
        found = atoms(equation.conclusion.args[1]) if equation else ()
        return any(a in self._seen or respelled(scope, a, self.sight) for a in found)

    def _sweep(self, may_add_atoms: bool) -> None:
        scope, sight = self.scope, list(self._seen)
        found = list(instances(scope, sight, self.goal))
        for atom in sight:
            is_near = scope.home(atom).nesting < _DEEPEST_BOUNDS  # a sign may call for another
            if is_near and atom not in self._bounded and not rewritten(scope, atom):
                self._bounded.add(atom)
                for family in scope.families(atom):
                    if bounds := family.bounds.get(head(atom)):
                        found += attempt(_listed, bounds(scope, atom, sight)) or ()
        for theorem in found:
            new = [a for a in atoms(theorem.conclusion) if a not in self._seen]
            if may_add_atoms or all(respelled(scope, atom, self.sight) for atom in new):
                self._add(theorem)


def _is_short(span: Span) -> bool:
    """Whether a total's terms can be written out."""
    return span.kind in FOLDS and forms.collected(span.limits[1] - span.limits[0]).op == "num"


def _listed(theorems: Iterable[Theorem | None]) -> list[Theorem]:
    return list(filter(None, theorems))


def by_arithmetic(
    scope: Scope, goal: Term, depth: int, rewrite: Rewrite | None = None, given: Given = ()
) -> Theorem:
    """From the facts that bear on the goal. `rewrite` may give further atoms their equals.

    The `given` comparisons are assumed, so that a lemma need be proved only once it has helped.
    """
    run = scope.run
    allowances = _SIDE_ALLOWANCES if depth == SIDE else _ALLOWANCES
    effort, work = allowances[min(run.round, len(allowances) - 1)]
    effort = max(effort, 2) if goal.op == "defined" else effort
    if depth == SIDE and not given and forms.is_linear(goal) and all(map(is_whole, goal.variables)):
        stated = (fact.conclusion for fact in scope.facts)
        linear = [r for r in stated if forms.is_linear(r)]
        if theorem := try_proof(goal, linear, 1, work):
            return scope.close(theorem)
        need(any(not goal.variables.isdisjoint(evaluated_parts(r)) for r in _others(scope)))
    theorem = need(scope.once(_problem, goal, rewrite, given)).solved(effort, work, depth == SIDE)
    wanted = sorted(theorem.hypotheses - scope.hypotheses - {*given}, key=rank)
    return using(theorem, *map(scope.prove, wanted))


def _others(scope: Scope) -> list[Term]:
    return [fact.conclusion for fact in scope.facts if not forms.is_linear(fact.conclusion)]


def _problem(scope: Scope, goal: Term, rewrite: Rewrite | None, given: Given) -> Problem:
    found = Survey(scope, goal, rewrite, given) if rewrite or given else survey(scope, goal)
    return Problem(scope.run, goal, [*reversed(found.equations.values()), *found.facts.values()])


def survey(scope: Scope, goal: Term) -> Survey:
    return need(scope.once(Survey, goal))


def by_lemma(scope: Scope, goal: Term, lemma: Term, prove: Callable[[], Theorem]) -> Theorem:
    """The goal by arithmetic from one more comparison, which `prove` is then asked for."""
    theorem = by_arithmetic(scope, goal, ARITHMETIC, None, (lemma,))
    return using(theorem, prove()) if lemma in theorem.hypotheses else theorem
