"""The search for a proof. Nothing here is trusted: every step is made by a kernel rule."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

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
from gtproofs.kernel.terms import COMPARISONS, ZERO, Term, build, defined, opposite
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra import (
    congruence,
    inverses,
    linear,
    multiples,
    signs,
    splitting,
    trigonometry,
)
from gtproofs.prover.algebra.hypotheses import learn_hypotheses
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.calculus import (
    envelopes,
    factorials,
    induction,
    monotonicity,
    one_variable,
    powers,
)
from gtproofs.prover.context import (
    SIDE_EFFORT,
    Context,
    Failed,
    attempt,
    joined,
    need,
)
from gtproofs.prover.memory import Memory, OutOfTime, remembering
from gtproofs.prover.polynomials import corners, squares
from gtproofs.prover.subdivision import branch_and_bound, interval_arithmetic, isolated_zeros

MOST_EFFORT = 4
_ORDER, _ANY = ("lt", "le"), (*COMPARISONS, "defined")


class Stuck(Exception):
    """No proof was found. The message says what was tried, and where it stopped."""


class Method(NamedTuple):
    """A function of (context, goal, effort) that returns a theorem or raises Failed."""

    prove: Callable[[Context, Term, int], Theorem]
    least_effort: int
    relations: tuple[str, ...] = _ORDER


FIRST_METHODS = [
    Method(interval_arithmetic.as_written, 1),
    Method(congruence.congruence, 1),
    Method(induction.by_each_value, 2, COMPARISONS),
    Method(splitting.by_branches, 1, _ANY),
    Method(interval_arithmetic.by_extremes, 2),
    Method(squares.before_subdividing, 2),
    Method(branch_and_bound.subdividing, 1),
    Method(isolated_zeros.around_zeros, 2),
    Method(powers.from_zero_base, 2),
]
"""Methods for a goal as it is written, tried in order before it is put in normal form."""

LAST_METHODS = [
    Method(congruence.through_hypothesis, 2),
    Method(splitting.by_substitution, 1, _ANY),
    Method(splitting.by_assumed_branches, 1, _ANY),
    Method(splitting.by_unequal, 1, _ANY),
    Method(induction.between_integers, 2, COMPARISONS),
    Method(splitting.by_contradiction, 1, _ANY),
    Method(interval_arithmetic.within_implied_bounds, 2),
]
"""Methods for a goal as it is written, tried in order if its normal form was not proved."""

POLYNOMIAL_METHODS = [
    Method(signs.atom_sign, 0),
    Method(linear.linear, 0),
    Method(corners.corner, 0),
    Method(signs.either_way, 0, ("ne",)),
    Method(trigonometry.common_angles, 1, (*_ORDER, "eq")),
    Method(multiples.multiple_of_fact, 1, (*_ORDER, "eq")),
    Method(multiples.common_powers, 1, (*_ORDER, "eq")),
    Method(inverses.completing_square, 1),
    Method(inverses.exponentiating, 1),
    Method(inverses.common_exponent, 1),
    Method(induction.by_stirling_limit, 1),
    Method(inverses.taking_logs, 1),
    Method(inverses.squaring, 1),
    Method(splitting.by_edges, 1, COMPARISONS),
    Method(one_variable.on_interval, 1),
    Method(signs.both_ways, 0, ("eq",)),
    Method(factorials.digamma_increases, 1),
    Method(inverses.isolating_log, 2),
    Method(factorials.counting_from_zero, 2),
    Method(factorials.by_stirlings_formula, 2),
    Method(monotonicity.descending, 2),
    Method(induction.by_induction, 2),
    Method(multiples.multiple_of_bound, 2),
    Method(multiples.multiple_of_constraint, 2),
    Method(linear.products_of_facts, 2),
    Method(splitting.by_factor_sign, 2),
    Method(splitting.by_boundary, 2),
    Method(envelopes.by_stirling_series, 2),
    Method(monotonicity.by_concavity, 3),
    Method(monotonicity.at_centre, 3),
    Method(squares.sum_of_squares, 3),
    Method(squares.by_ordering, 3),
]
"""Methods for 0 compared with an expanded polynomial in normal atoms, tried in order."""


def find_proof(goal: Term, hypotheses: Sequence[Term], seconds: float) -> Theorem:
    """A theorem that concludes the goal from some of the hypotheses. Raises Stuck.

    >>> from gtproofs.kernel.terms import le, variable
    >>> q = variable("q")
    >>> find_proof(le(q * q, q), [le(0, q), le(q, 1)], seconds=5)
    0 <= q, q <= 1 |- q*q <= q
    """
    with remembering(seconds) as memory:
        try:
            context = Search.of(frozenset(hypotheses))
            for effort in range(MOST_EFFORT + 1):
                if theorem := _at_effort(context, goal, effort):
                    return theorem
            raise Stuck(_diagnosis(context, goal))
        except (OutOfTime, RecursionError) as interruption:
            memory.contexts.clear()  # the searches that were under way are marked as failures
            limit = f"{seconds:g} s" if isinstance(interruption, OutOfTime) else "the depth allowed"
            raise Stuck(f"no proof was found within {limit}") from None


def _at_effort(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal in context.hypotheses or forms.is_opaque(goal):
        return context.find(goal, effort)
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
            equations = [fact for fact in self.facts if fact.conclusion.op == "eq"]
            solutions = (splitting.solution(self, fact, eager=True) for fact in equations)
            self.solution = next(filter(None, solutions), None)
        self._ready = True

    def solve(self, goal: Term, effort: int) -> Theorem:
        if self.contradiction:
            return linear.from_contradiction(goal, self.contradiction)
        if self.solution:
            return splitting.substituted(self, self.solution, goal, effort)
        if self.base is not self and not forms.is_opaque(goal) and (known := self.base.find(goal)):
            return known
        need(goal.op in _ANY)
        if goal.op == "defined":
            found = attempt(self._defined, goal.args[0], effort)
        elif forms.is_linear(goal) and (self._is_convex or effort == 0):
            return self._normal(goal, 0)  # linear programming is complete here
        else:
            found = attempt(evaluate, goal) if forms.is_constant(goal) else None
        if found:
            return found
        need(not self._is_refuted(goal))
        found = self._by(FIRST_METHODS, goal, effort)
        if not found and goal.op != "defined":
            found = attempt(self._normal, goal, effort)
        return found or need(self._ready and self._by(LAST_METHODS, goal, effort))

    @cached_property
    def _is_convex(self) -> bool:
        return self.base is self and all(h.op != "ne" for h in self.hypotheses)

    def _is_refuted(self, goal: Term) -> bool:
        return self._ready and self.counterexample(goal) is not None

    def _by(self, methods: Sequence[Method], goal: Term, effort: int) -> Theorem | None:
        usable = (m for m in methods if effort >= m.least_effort and goal.op in m.relations)
        return next(filter(None, (attempt(m.prove, self, goal, effort) for m in usable)), None)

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
            need(not self._is_refuted(goal))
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
