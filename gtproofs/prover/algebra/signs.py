"""The sign of a product from those of its factors, and the signs of single atoms."""

from collections.abc import Callable, Collection

from gtproofs.kernel.algebra import by_signs, combination, possible_signs
from gtproofs.kernel.laws import gamma_law, law, special_law
from gtproofs.kernel.logic import restate
from gtproofs.kernel.terms import ONE, ZERO, Term, build, eq, le, lt, ne
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import Context, Failed, attempt, first, joined, need

Finish = Callable[[Term, int], Theorem]
_ALLOWED = {"lt": {1}, "le": {0, 1}, "eq": {0}, "ne": {-1, 1}}


def by_factors(context: Context, goal: Term, form: Term, effort: int, finish: Finish) -> Theorem:
    """Prove a comparison whose gap is `form`, leaving to `finish` the factors of unknown sign."""
    factors = _Factors(context, goal, form)
    if theorem := factors.settled():
        return theorem
    exponents = need(factors.exponents)
    if list(exponents.values()) == [1]:
        return factors.leaving(list(exponents), finish, effort)
    # An even power or a root needs no sign, at most a proof that its base is not zero.
    squares = [base for base, e in exponents.items() if e.q > 1 or e.p % 2 == 0]
    wanted = [b for b, e in exponents.items() if b not in squares or (goal.op != "le" and e > 0)]
    for level in dict.fromkeys((0, effort)):
        factors.find_signs(wanted, level)
        if theorem := factors.settled():
            return theorem
    doubtful = [b for b, e in exponents.items() if e > 0 and not factors.is_strict(b)]
    for base in doubtful:
        if goal.op == "ne" or (goal.op == "lt" and base in squares):
            factors.add(base, context.find(ne(0, base), effort))
    if theorem := factors.settled():
        return theorem
    unknown = [base for base in wanted if base not in factors.signs]
    groups = dict.fromkeys(map(frozenset, (unknown, unknown + doubtful)))
    return first(attempt(factors.leaving, group, finish, effort) for group in groups if group)


class _Factors:
    """The factors of a goal's gap, and what is known of their signs."""

    def __init__(self, context: Context, goal: Term, form: Term) -> None:
        self.context, self.goal = context, goal
        self.constant, parts = forms.factors(form)
        self.exponents = dict(parts)
        self.signs: dict[Term, Theorem] = {}

    def add(self, base: Term, sign: Theorem | None) -> None:
        if sign:
            self.signs[base] = sign

    def is_strict(self, base: Term) -> bool:
        return base in self.signs and self.signs[base].conclusion.op != "le"

    def find_signs(self, bases: list[Term], effort: int) -> None:
        """Of all but the last that is unknown, whose sign the goal then dictates."""
        for base in bases:
            wanting = base not in self.signs or (self.goal.op != "le" and not self.is_strict(base))
            if wanting and [other for other in bases if other not in self.signs] != [base]:
                self.add(base, self.context.sign(base, effort))

    def settled(self) -> Theorem | None:
        factored = self.constant * forms.product(list(self.exponents.items()))
        reasons = [sign.conclusion for sign in self.signs.values()]
        if not possible_signs(factored, *reasons) <= _ALLOWED[self.goal.op]:
            return None
        return self.context.close(by_signs(self.goal, factored, *reasons), *self.signs.values())

    def leaving(self, unknown: Collection[Term], finish: Finish, effort: int) -> Theorem:
        """The goal, from the sign of the product of these factors."""
        goal, parts = self.goal, self.exponents.items()
        rest = self.constant * forms.product([part for part in parts if part[0] not in unknown])
        reasons = [sign.conclusion for base, sign in self.signs.items() if base not in unknown]
        rest_signs, ordered = possible_signs(rest, *reasons), goal.op in ("lt", "le")
        need(goal.op in ("le", "eq") or 0 not in rest_signs)
        need(not (ordered and {-1, 1} <= rest_signs))
        side = -1 if ordered and -1 in rest_signs else 1
        # A denominator has the sign of its reciprocal, so it moves up beside the numerator.
        core = side * forms.product([(base, abs(e)) for base, e in parts if base in unknown])
        scale = (
            side * rest * forms.product([(b, 2 * e) for b, e in parts if b in unknown and e < 0])
        )
        proof = finish(build(goal.op, 0, forms.collected(core)), effort)
        if proof.conclusion is goal:
            return proof
        if goal.op == "eq" or not reasons:
            return self.context.close(combination(goal, (proof.conclusion, scale)), proof)
        sign = by_signs(build(goal.op, 0, scale), scale, *reasons)
        step = joined(combination(goal, (proof.conclusion, sign.conclusion)), proof, sign)
        return self.context.close(step, *self.signs.values())


def atom_sign(context: Context, goal: Term, effort: int) -> Theorem:
    """The sign of one atom, from its arguments."""
    side, atom = forms.split_literal(goal.args[1])
    strict = goal.op == "lt"
    if atom.op == "gamma" and side > 0:
        known = context.close(gamma_law("gamma is positive", atom.args[0]))
    elif atom.op == "uppergamma" and side > 0:
        known = context.close(special_law("uppergamma is positive", *atom.args), effort=effort)
    elif atom.op == "log":
        ends = (ONE, atom.args[0]) if side > 0 else (atom.args[0], ONE)
        ordered = context.close(law("log increases" + " strictly" * strict, *ends), effort=effort)
        zero = eq(build("log", 1), 0)
        turned = build(goal.op, *((ZERO, atom) if side > 0 else (atom, ZERO)))
        known = context.close(restate(turned, ordered.conclusion, zero), ordered)
    elif atom.op in ("pow", "atan", "lambertw"):
        known = need(context.sign(atom.args[0], effort))
    elif atom.op == "abs" and strict:
        known = context.prove(ne(0, atom.args[0]), effort)
    else:
        raise Failed
    return context.close(by_signs(goal, goal.args[1], known.conclusion), known)


def both_ways(context: Context, goal: Term, effort: int) -> Theorem:
    """An equation as two inequalities."""
    polynomial = goal.args[1]
    need(effort > 1 or context.base is not context or forms.is_linear(goal))
    sides = [context.prove(g, effort) for g in (le(0, polynomial), le(polynomial, 0))]
    return context.close(law("antisymmetry", ZERO, polynomial), *sides)


def either_way(context: Context, goal: Term, effort: int) -> Theorem:
    """Unequal, by a fact that says so or by a strict sign."""
    polynomial = goal.args[1]
    for fact in context.facts:
        if fact.conclusion.op == "ne":
            ratio = forms.collected(polynomial / fact.conclusion.args[1])
            if ratio.op == "num":
                return context.close(combination(goal, (fact.conclusion, ratio)), fact)
    known = context.find(lt(0, polynomial), effort) or context.prove(lt(polynomial, 0), effort)
    return context.close(by_signs(goal, polynomial, known.conclusion), known)
