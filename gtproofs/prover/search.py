"""The search for a proof. Nothing here is trusted: every step is made by a kernel rule."""

from collections.abc import Sequence
from functools import cached_property
from math import inf

from gtproofs.kernel.algebra import by_signs, evaluate, gap
from gtproofs.kernel.connectives import fold, unfold, unfolded
from gtproofs.kernel.definedness import (
    branch,
    defined_by_parts,
    evaluated_parts,
    in_domain,
    needs,
    presupposed,
    sufficient_conditions,
)
from gtproofs.kernel.fractions import vanishes
from gtproofs.kernel.terms import ZERO, Term, build, defined, opposite
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.vocabulary import ceil, lowergamma
from gtproofs.prover import forms
from gtproofs.prover.algebra import (
    conditions,
    equations,
    linear,
    signs,
    splitting,
)
from gtproofs.prover.algebra.hypotheses import learn_hypotheses
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.context import (
    FAILURES,
    MOST_EFFORT,
    SIDE_EFFORT,
    Context,
    Failed,
    Superseded,
    attempt,
    joined,
    need,
)
from gtproofs.prover.memory import Memory, OutOfTime, remembering
from gtproofs.prover.methods import ANY, FIRST_METHODS, LAST_METHODS, POLYNOMIAL_METHODS, Method
from gtproofs.prover.polynomials import algebraic

_ABBREVIATIONS = (ceil.name, lowergamma.name)
_FIRST_PATIENCE, _PATIENCE_GROWTH = 25_000, 4  # the first is about half a second


class Stuck(Exception):
    """No proof was found. The message says what was tried, and where it stopped."""


def find_proof(goal: Term, hypotheses: Sequence[Term], seconds: float) -> Theorem:
    """A theorem that concludes the goal from some of the hypotheses. Raises Stuck.

    >>> from gtproofs.kernel.terms import le, variable
    >>> q = variable("q")
    >>> find_proof(le(q * q, q), [le(0, q), le(q, 1)], seconds=5)
    0 <= q, q <= 1 |- q*q <= q
    """
    if any(map(_is_abbreviated, (goal, *hypotheses))):
        opened = [unfold(h, *_ABBREVIATIONS) for h in hypotheses if _is_abbreviated(h)]
        given = [unfolded(h, _ABBREVIATIONS) for h in hypotheses]
        proof = find_proof(unfolded(goal, _ABBREVIATIONS), given, seconds)
        return joined(joined(fold(goal, *_ABBREVIATIONS), proof), *opened)
    with remembering(seconds) as memory:
        try:
            context = Search.of(frozenset(hypotheses))
            if theorem := _with_growing_patience(context, goal):
                return theorem
            raise Stuck(_diagnosis(context, goal))
        except (OutOfTime, RecursionError) as interruption:
            memory.contexts.clear()  # the searches that were under way are marked as failures
            limit = f"{seconds:g} s" if isinstance(interruption, OutOfTime) else "the depth allowed"
            raise Stuck(f"no proof was found within {limit}") from None


def _is_abbreviated(term: Term) -> bool:
    return any(p.op == "named" and p.data.name in _ABBREVIATIONS for p in forms.opaque_parts(term))


def _with_growing_patience(context: Context, goal: Term) -> Theorem | None:
    """Iterative deepening in the effort, and around that in what each method may waste."""
    memory, patience = context.memory, _FIRST_PATIENCE
    if memory.patience < inf:  # a method has called `find_proof`
        return _with_growing_effort(context, goal)
    while True:
        memory.patience, memory.cut_short = patience, False
        try:
            theorem = _with_growing_effort(context, goal)
        finally:
            memory.patience = inf
        for known in memory.contexts.values() if memory.cut_short else ():
            known.forget_hard_failures()
        if theorem or not memory.cut_short:
            return theorem
        patience *= _PATIENCE_GROWTH


def _with_growing_effort(context: Context, goal: Term) -> Theorem | None:
    proofs = (_at_effort(context, goal, effort) for effort in range(MOST_EFFORT + 1))
    return next(filter(None, proofs), None)


def _at_effort(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal in context.hypotheses or forms.is_opaque(goal):
        return context.find(goal, effort)
    if theorem := algebraic.outright(context, goal, effort):
        return theorem
    functions = {atom for atom in forms.atoms(*goal.args) if atom.args and atom.variables}
    sides = [side for h in context.ordered if not forms.is_opaque(h) for side in h.args]
    if effort and not functions.isdisjoint(forms.atoms(*sides)):
        return context.find(goal, effort) or context.base.find(goal, effort)
    return context.base.find(goal, effort) or context.find(goal, effort)


def _diagnosis(context: Context, goal: Term) -> str:
    """Why the search ended. It names no point: the goal may be only a part of someone's claim."""
    if not forms.is_opaque(goal) and context.counterexample(goal):
        return "no proof was found from the conditions that were used"
    for condition in sorted(needs(goal), key=repr):
        if not context.find(condition, MOST_EFFORT):
            return f"could not show that {condition}"
    return (
        "no proof was found by algebra, signs, multiples of the conditions, case splits, "
        "derivatives or subdivision"
    )


class Search(Context):
    """A context with the methods above."""

    def __init__(self, hypotheses: frozenset[Term], memory: Memory) -> None:
        super().__init__(hypotheses, memory)
        self._polynomials: dict[Term, Theorem | int] = {}  # a proof, or the effort that failed
        self._started = self._ready = False

    def prepare(self) -> None:
        if self._started:
            return
        self._started = True
        self.base.prepare()
        self.solution = self.base.solution
        if not self.solution:
            learn_hypotheses(self)
            self._polynomials.clear()
        if self.base is self and not self.contradiction:
            given = [fact for fact in self.facts if fact.conclusion.op == "eq"]
            solutions = (equations.solution(self, fact, eager=True) for fact in given)
            self.solution = next(filter(None, solutions), None)
        self._ready = True

    def forget_hard_failures(self) -> None:
        super().forget_hard_failures()
        for goal, known in self._polynomials.items():
            self._polynomials[goal] = known if isinstance(known, Theorem) else min(known, 1)

    def solve(self, goal: Term, effort: int) -> Theorem:
        if self.contradiction:
            return linear.from_contradiction(goal, self.contradiction)
        if self.solution:
            return equations.substituted(self, self.solution, goal, effort)
        if self.base is not self and not forms.is_opaque(goal) and (known := self.base.find(goal)):
            return known
        need(goal.op in ANY)
        if effort and self._ready and self._simpler:
            simpler, lemmas = self._simpler
            return self.close(splitting.deepening(simpler, goal, effort), *lemmas)
        if goal.op == "defined":
            found = attempt(self._defined, goal.args[0], effort)
        elif forms.is_linear(goal) and (self._is_convex or effort == 0):
            return self._normal(goal, 0)  # linear programming is complete here
        else:
            found = attempt(evaluate, goal) if forms.is_constant(goal) else None
        if found:
            return found
        need(not self._is_refuted(goal, effort))
        if effort and self._ready and equations.definitions(self, goal):
            if found := self._by([Method(equations.by_defined_variable, 1, ANY)], goal, effort):
                return found
            effort = max(1, effort - 1)  # the other methods seldom do better with the equation
        found = self._by(FIRST_METHODS, goal, effort)
        if not found and goal.op != "defined":
            found = attempt(self._normal, goal, effort)
        return found or need(self._ready and self._by(LAST_METHODS, goal, effort))

    @cached_property
    def _simpler(self) -> tuple[Context, list[Theorem]] | None:
        return None if self.base is self else conditions.with_bounds_solved(self)

    @cached_property
    def _is_convex(self) -> bool:
        return self.base is self and all(h.op != "ne" for h in self.hypotheses)

    def _is_refuted(self, goal: Term, effort: int) -> bool:
        if effort > 1 and goal.variables:
            return self._ready and not self.is_plausible(goal)
        return self._ready and self.counterexample(goal) is not None

    def _by(self, methods: Sequence[Method], goal: Term, effort: int) -> Theorem | None:
        for method in methods:
            if effort >= method.least_effort and goal.op in method.relations:
                try:
                    if effort > 1:
                        return self._within_allowance(method, goal, effort)
                    return method.prove(self, goal, effort)
                except Superseded:
                    break
                except FAILURES:
                    continue
        return None

    def _within_allowance(self, method: Method, goal: Term, effort: int) -> Theorem:
        memory = self.memory
        if memory.waste > memory.waste_limit:
            memory.cut_short = True
            raise Failed
        useful = memory.work - memory.waste
        try:
            with memory.allowance():
                return method.prove(self, goal, effort)
        except FAILURES:
            memory.waste = memory.work - useful
            raise

    def _normal(self, goal: Term, effort: int) -> Theorem:
        difference = gap(goal)
        if goal.op in ("le", "eq") and attempt(vanishes, difference):
            return self.close(by_signs(goal, ZERO), effort=max(effort, SIDE_EFFORT))
        steps = normalised(self, difference)
        reduced = goal if steps.term is difference else build(goal.op, 0, steps.term)
        proof = signs.by_factors(self, reduced, steps.term, effort, self._polynomial)
        return steps.conclude(goal, proof)

    def _polynomial(self, goal: Term, effort: int) -> Theorem:
        known = self._polynomials.get(goal, -1)
        if isinstance(known, Theorem):
            return known
        need(known < effort)
        self._polynomials[goal] = effort
        if forms.is_linear(goal) and self.base is self:
            effort = 0
        else:
            need(not self._is_refuted(goal, effort))
        theorem = self._polynomials[goal] = need(self._by(POLYNOMIAL_METHODS, goal, effort))
        return theorem

    def _defined(self, term: Term, effort: int) -> Theorem:
        goal = defined(term)
        for hypothesis in self.ordered:
            if term in evaluated_parts(hypothesis):
                return presupposed(hypothesis, term, goal)
        if needs(term) != {goal}:
            return self.close(defined_by_parts(term), effort=effort)
        if term.op == "ite":
            condition = term.args[0]
            for taken, reason in ((True, condition), (False, opposite(condition))):
                if self.find(reason, effort):
                    value = self.close(branch(term, taken), effort=effort)
                    return joined(presupposed(value.conclusion, term, goal), value)
            return splitting.split(self, condition, goal, effort)
        for level in dict.fromkeys((0, effort)):
            for index in range(len(sufficient_conditions(term))):
                if theorem := attempt(self.close, in_domain(term, index), effort=level):
                    return theorem
        raise Failed
