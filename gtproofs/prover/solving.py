"""One goal in one context: the order in which reductions and methods are tried."""

from collections.abc import Sequence
from functools import cached_property

from gtproofs.kernel.algebra import by_signs, evaluate, gap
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
from gtproofs.prover import forms
from gtproofs.prover.algebra import (
    conditions,
    equations,
    exponentials,
    linear,
    other_functions,
    signs,
    splitting,
    trigonometry,
)
from gtproofs.prover.algebra.hypotheses import learn_hypotheses
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.context import (
    FAILURES,
    SIDE_EFFORT,
    Context,
    Failed,
    Superseded,
    attempt,
    joined,
    need,
    under_way,
)
from gtproofs.prover.memory import Memory, OutOfTime
from gtproofs.prover.methods import (
    ANY,
    FIRST_METHODS,
    LAST_METHODS,
    POLYNOMIAL_METHODS,
    SOLVING_EQUATION,
    Method,
)


class Search(Context):
    """A context that searches with the tables of `methods`."""

    normal_rules = {**exponentials.RULES, **trigonometry.RULES, **other_functions.RULES}

    def __init__(self, hypotheses: frozenset[Term], memory: Memory) -> None:
        super().__init__(hypotheses, memory)
        self._polynomials: dict[Term, Theorem | int] = {}  # a proof, or the effort that failed
        self._started = self._ready = False

    def prepare(self) -> None:
        if self._started:
            return
        self._started = True
        try:
            self._learn()
        except (OutOfTime, RecursionError):
            hypotheses, memory = self.hypotheses, self.memory
            vars(self).clear()  # with what was cached from the facts so far
            Search.__init__(self, hypotheses, memory)
            raise
        self._ready = True

    def _learn(self) -> None:
        self.base.prepare()
        self.solution = self.base.solution
        if not self.solution:
            learn_hypotheses(self)
            self._polynomials.clear()
        if self.base is self and not self.contradiction:
            given = [fact for fact in self.facts if fact.conclusion.op == "eq"]
            solutions = (equations.solution(self, fact, eager=True) for fact in given)
            self.solution = next(filter(None, solutions), None)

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
            if found := self._by([SOLVING_EQUATION], goal, effort):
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
        with under_way(self._polynomials, goal, effort):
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
