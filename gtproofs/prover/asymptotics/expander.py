"""The expansion of any term, and the proof that a relation holds eventually."""

from functools import reduce

from gtproofs.kernel.algebra import by_signs, combination, evaluate
from gtproofs.kernel.connectives import conjoin, disjoin
from gtproofs.kernel.definedness import (
    defined_by_parts,
    evaluated_parts,
    in_domain,
    needs,
    sufficient_conditions,
)
from gtproofs.kernel.laws import gamma_law, law
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import COMPARISONS, ONE, ZERO, Term, lt, subterms
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import defined_by, flipped, using, with_arguments
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.asymptotics import citing, thresholds, totals
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.elementary import (
    GAMMAS,
    destination,
    gamma_arguments,
    is_exponential,
    sign_of,
    smooth,
)
from gtproofs.prover.asymptotics.expansions import (
    Expansion,
    added,
    by_equation,
    by_leading_term,
    multiplied,
    renamed,
)
from gtproofs.prover.asymptotics.monomials import is_weight
from gtproofs.prover.asymptotics.special import RULES, as_gamma
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms, is_atom
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE


def _rewritten(approach: Approach, atom: Term, precision: int) -> Expansion:
    return by_equation(approach, need(rewritten(approach.far, atom)), precision)


_FOR_ATOMS = (_rewritten, totals.expanded, citing.expanded)


class Expander(Approach):
    def expand(self, term: Term, precision: int) -> Expansion:
        return self.once(_expanded, term, 1 if self.is_coefficient(term) else precision)

    def prove(self, goal: Term) -> Theorem:
        if goal not in self.known:
            self.known[goal] = self.scope.known.get(goal) or self.once(_proved, goal)
        return self.known[goal]


def _expanded(approach: Approach, term: Term, precision: int) -> Expansion:
    op, args = term.op, term.args
    if approach.is_coefficient(term):
        return _constant(approach, term)
    if approach.is_generator(term) or (op == "pow" and approach.is_monomial(term)):
        return Expansion(approach, term, [(term, ONE)])
    if op == "add":
        return added(approach, term, [approach.expand(arg, precision) for arg in args], precision)
    if op == "mul" and _is_ratio_of_gammas(approach, term):
        return by_equation(approach, flipped(law("exp of log", term)), precision)
    if op == "mul":
        factors = [approach.expand(arg, precision) for arg in args]
        factors.sort(key=lambda factor: bool(factor.error))
        return reduce(lambda a, b: multiplied(a.term * b.term, a, b, precision), factors)
    if not args:
        return by_equation(approach, _defining(approach, term), precision)
    if is_atom(term):
        return first(attempt(rule, approach, term, precision) for rule in _FOR_ATOMS)
    if op != "ite" and (values := attempt(_constant_arguments, approach, term)):
        return by_equation(approach, with_arguments(term, values), precision)
    return RULES.get(op, smooth)(approach, term, precision)


def _is_ratio_of_gammas(approach: Approach, product: Term) -> bool:
    """Their leading terms cancel in the logarithm, where that costs least."""
    bases = [f.args[0] if f.op == "pow" else f for f in product.args if approach.moves(f)]
    gammas = [b for b in bases if b.op in GAMMAS]
    is_large = (attempt(destination, approach, gamma_arguments(g)[0]) == 1 for g in gammas)
    return len(bases) > 1 and any(is_large) and all(sign_of(approach, f) > 0 for f in product.args)


def _defining(approach: Approach, name: Term) -> Theorem:
    """The equation that ties a variable to the one that grows."""
    return first(
        f for f in approach.scope.facts if f.conclusion.op == "eq" and f.conclusion.args[0] is name
    )


def _constant_arguments(approach: Approach, term: Term) -> list[Term]:
    found = []
    for arg in term.args:
        expansion = approach.expand(arg, 1)
        found.append(need(expansion.is_constant and expansion).constant)
    return found


def _constant(approach: Approach, term: Term) -> Expansion:
    """In normal form, so that equal coefficients cancel."""
    has_weights = any(map(is_weight, subterms(term)))  # it is part of a bound, and need not cancel
    if forms.is_rational(term) or approach.moves(term) or has_weights:
        return Expansion(approach, term, [(ONE, term)])
    for atom in atoms(term):
        if equation := rewritten(approach.scope, atom):
            step = using(rewrite(term, equation.conclusion), equation)
            return by_equation(approach, step, 1)
    equation = attempt(lambda: normalised(approach.context, term).theorem())
    if not equation:
        return Expansion(approach, term, [(ONE, term)])
    normal = equation.conclusion.args[1]
    return renamed(term, Expansion(approach, normal, [(ONE, normal)]), lambda: equation)


def _proved(approach: Approach, goal: Term) -> Theorem:
    op, scope = goal.op, approach.scope
    if approach.is_threshold(goal):
        return assume(goal)
    if op == "defined":
        return _defined(approach, goal)
    if op == "and":
        return approach.close(conjoin(goal))
    if op == "or":
        return first(attempt(approach.close, disjoin(goal, part)) for part in goal.args)
    if op in COMPARISONS and not goal.free and not forms.is_opaque(goal):
        return attempt(evaluate, goal, 192) or scope.prove(goal, ARITHMETIC)
    if op in COMPARISONS and (theorem := attempt(_of_monomial, approach, goal)):
        return theorem
    if op in ("lt", "le", "ne") and (theorem := attempt(_by_factors, approach, goal)):
        return theorem
    if not approach.moves(goal):
        return (scope if approach.is_fixed(goal) else approach.far).prove(goal, ARITHMETIC)
    if op in COMPARISONS and (theorem := attempt(by_leading_term, approach, goal)):
        return approach.close(theorem)
    return approach.far.prove(goal, SIDE)


def _of_monomial(approach: Approach, goal: Term) -> Theorem:
    """A monomial is positive."""
    left, right = goal.args if goal.op != "ne" else goal.args[::-1]
    need(left is ZERO and goal.op != "eq" and approach.is_monomial(right))
    if goal.op == "lt":
        return approach.close(thresholds.positive(approach, right))
    return approach.close(combination(goal, (-ONE if goal.op == "ne" else ONE, lt(0, right))))


def _by_factors(approach: Approach, goal: Term) -> Theorem:
    """A product of exponentials, powers and gammas is positive, which needs no expansion."""
    left, right = goal.args if goal.op != "ne" else goal.args[::-1]
    need(left is ZERO and (right.op in ("exp", "pow") or is_exponential(right)))
    need(approach.moves(right) and sign_of(approach, right) > 0)
    if goal.op != "lt":
        return approach.close(combination(goal, (-ONE if goal.op == "ne" else ONE, lt(0, right))))
    if right.op == "gamma":
        return approach.close(gamma_law("gamma is positive", *right.args))
    if right.op in GAMMAS:
        same = as_gamma(right)
        step = combination(goal, (lt(0, same.conclusion.args[1]),), (-ONE, same.conclusion))
        return approach.close(step, same)
    factors = right.args[: 1 if right.op == "pow" else None] if right.op != "exp" else ()
    need(all(sign_of(approach, factor) > 0 for factor in factors))
    return approach.close(by_signs(goal, right, *[lt(0, factor) for factor in factors]))


def _defined(approach: Approach, goal: Term) -> Theorem:
    (term,) = goal.args
    if needs(term) != {goal}:
        return approach.close(defined_by_parts(term))
    if term.op in OPERATORS:
        for place in range(len(sufficient_conditions(term))):
            if theorem := attempt(approach.close, in_domain(term, place)):
                return theorem
    if not approach.moves(term):
        return (approach.scope if approach.is_fixed(term) else approach.far).prove(goal, 2)
    for stated, theorem in approach.known.items():
        if term in evaluated_parts(stated):
            return defined_by(theorem, term)
    return approach.far.prove(goal, ARITHMETIC)
