"""Handing a comparison to the arithmetic search, with its atoms as unknown numbers."""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import inf

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import COMPARISONS, FALSE, Term, is_whole, substitute, variable
from gtproofs.kernel.theorems import Theorem, assume, instantiate
from gtproofs.logic.deduction import flipped, mentioned, restated, using
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.search import MOST_EFFORT, try_proof
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.families import head
from gtproofs.prover.tactics.instances import instances
from gtproofs.prover.tactics.probing import is_plausible
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope
from gtproofs.prover.tactics.spelling import respelled

Given = tuple[Term, ...]
Rewrite = Callable[[Scope, Term], Theorem | None]
_ALLOWANCES = ((2, 5_000), (3, 25_000), (MOST_EFFORT, 100_000), (MOST_EFFORT, inf))  # by round
_SIDE_ALLOWANCES = ((1, 2_000), (2, 4_000), (2, 15_000), (3, 50_000))  # an effort, and some work
_MOST_ATOMS, _SWEEPS, _UNROLLED = 40, 2, 14


def rewritten(scope: Scope, atom: Term) -> Theorem | None:
    """That the atom equals something simpler, if a family says so."""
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
        outside = evaluated_parts(relation) & evaluated_parts(self.goal)
        if any(part.op == "real" for part in outside):
            return True
        return any(self._would_meet(atom) for atom in own)

    def _would_meet(self, atom: Term) -> bool:
        scope = self.scope
        if respelled(scope, atom, self.sight):
            return True
        equation = rewritten(scope, atom) or (self._rewrite and self._rewrite(scope, atom))
        found = atoms(equation.conclusion.args[1]) if equation else ()
        return any(a in self._seen or respelled(scope, a, self.sight) for a in found)

    def _sweep(self, may_add_atoms: bool) -> None:
        scope, sight = self.scope, list(self._seen)
        found = list(instances(scope, sight, self.goal))
        for atom in sight:
            if atom not in self._bounded and not rewritten(scope, atom):
                self._bounded.add(atom)
                for family in scope.families(atom):
                    if bounds := family.bounds.get(head(atom)):
                        found += attempt(_listed, bounds(scope, atom, sight)) or ()
        for theorem in found:
            new = [a for a in atoms(theorem.conclusion) if a not in self._seen]
            if may_add_atoms or all(respelled(scope, atom, self.sight) for atom in new):
                self._add(theorem)


def _listed(theorems: Iterable[Theorem | None]) -> list[Theorem]:
    return list(filter(None, theorems))


class _Problem:
    """The goal and the facts over unknowns, less those unknowns that equations define."""

    def __init__(self, survey: Survey) -> None:
        self.scope = survey.scope
        self.names: dict[Term, Term] = {}
        given = [*reversed(survey.equations.values()), *survey.facts.values()]
        self.given = given
        self.facts = [assume(self._named(theorem.conclusion)) for theorem in given]
        self.goals = [self._named(survey.goal)]
        self.equations: list[Theorem] = []
        for place in range(len(self.facts)):
            if equation := self._definition(self.facts[place]):
                self._eliminate(equation)

    def _named(self, relation: Term) -> Term:
        unknowns = self.scope.run.unknowns
        for atom in atoms(relation):
            if atom not in unknowns:
                unknowns[atom] = variable(f"[{len(unknowns):03}]", integer=is_whole(atom))
            self.names[atom] = unknowns[atom]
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

    def concluded(self, theorem: Theorem) -> Theorem:
        """The goal as it was given, from a proof of the last form of it."""
        theorem = using(theorem, *{fact.conclusion: fact for fact in self.facts}.values())
        for goal, equation in zip(self.goals[-2::-1], self.equations[::-1], strict=True):
            theorem = restated(goal, theorem, equation)
        used = frozenset().union(*[part.variables for part in mentioned(theorem)])
        pairs = tuple((name, atom) for atom, name in self.names.items() if name in used)
        theorem = instantiate(theorem, pairs) if pairs else theorem
        return using(theorem, *{t.conclusion: t for t in self.given}.values())


def _idle(name: Term, relations: set[Term]) -> set[Term]:
    """The relations with this unknown, if a large or small enough value would meet them all."""
    about = {r for r in relations if name in r.variables}
    sides = set()
    for relation in about:
        line = relation.op in ("lt", "le") and attempt(_line, relation, name)
        sides.add(line[0].data > 0 if line and line[0].op == "num" else None)
    return about if len(sides) == 1 and None not in sides else set()


def _line(relation: Term, name: Term) -> tuple[Term, Term] | None:
    above, below = forms.fraction(gap(relation))
    return forms.solved_for(above, name) if below.op == "num" else None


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
    problem = need(scope.once(_problem, goal, rewrite, given))
    key = (problem.goals[-1], problem.hypotheses)
    need(run.failures.get(key, (-1, 0)) < (effort, work))
    is_linear = all(map(forms.is_linear, (key[0], *key[1])))
    if key not in run.failures and not is_linear and not is_plausible(*key):
        run.failures[key] = MOST_EFFORT, inf
        raise Failed
    if theorem := try_proof(key[0], key[1], effort, work):
        theorem = problem.concluded(theorem)
        wanted = sorted(theorem.hypotheses - scope.hypotheses - {*given}, key=rank)
        return using(theorem, *map(scope.prove, wanted))
    run.failures[key] = effort, work
    raise Failed


def _others(scope: Scope) -> list[Term]:
    return [fact.conclusion for fact in scope.facts if not forms.is_linear(fact.conclusion)]


def _problem(scope: Scope, goal: Term, rewrite: Rewrite | None, given: Given) -> _Problem:
    return _Problem(
        Survey(scope, goal, rewrite, given) if rewrite or given else survey(scope, goal)
    )


def survey(scope: Scope, goal: Term) -> Survey:
    return need(scope.once(Survey, goal))


def by_lemma(scope: Scope, goal: Term, lemma: Term, prove: Callable[[], Theorem]) -> Theorem:
    """The goal by arithmetic from one more comparison, which `prove` is then asked for."""
    theorem = by_arithmetic(scope, goal, ARITHMETIC, None, (lemma,))
    return using(theorem, prove()) if lemma in theorem.hypotheses else theorem
