"""Removing an unknown that an equation among the hypotheses defines."""

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.fractions import is_root, rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import chain, restate, rewrite
from gtproofs.kernel.terms import (
    FALSE,
    ZERO,
    Term,
    eq,
    is_variable,
    is_whole,
    le,
    number,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.prover import forms
from gtproofs.prover.algebra.splitting import deepening, split
from gtproofs.prover.context import Context, Failed, attempt, joined, need


def solution(context: Context, fact: Theorem, eager: bool) -> Theorem | None:
    """An equation among the facts, solved for an atom. Eagerly, integers stay integers."""
    polynomial = fact.conclusion.args[1]
    for atom in sorted(
        forms.atoms(polynomial), key=lambda a: (not forms.is_opaque(a), a.op != "real")
    ):
        if (is_variable(atom) or forms.is_opaque(atom)) and (
            found := forms.solved_for(polynomial, atom)
        ):
            slope, value = found
            if not eager or atom.op != "integer" or is_whole(value):
                step = combination(eq(atom, value), (fact.conclusion, -1 / slope))
                if theorem := attempt(context.close, step, fact, effort=0):
                    return theorem
    return None


def substituted(
    context: Context, equation: Theorem, goal: Term, effort: int, tidy: bool = False
) -> Theorem:
    """Prove the goal with the equation's right side put for its left everywhere.

    `tidy` drops the hypotheses that then follow from the linear ones.
    """
    relation = equation.conclusion
    values = {relation.args[0]: relation.args[1]}
    origins = {substitute(h, values): h for h in context.ordered}
    target = substitute(goal, values)
    inner = context.under(origins)
    if tidy:
        changed = inner.hypotheses - context.hypotheses - inner.base.hypotheses
        inner = context.under(inner.hypotheses - {h for h in changed if inner.base.find(h, 1)})
    need(inner is not context or target is not goal)
    proof = deepening(inner, target, effort)
    moved = [h for h in inner.ordered if h in proof.hypotheses and h not in context.hypotheses]
    proof = joined(proof, *[restate(h, origins[h], relation) for h in moved])
    if target is not goal:
        proof = joined(restate(goal, target, relation), proof)
    return context.close(proof, equation)


def by_substitution(context: Context, goal: Term, effort: int) -> Theorem:
    """Use an equation among the hypotheses to remove an atom."""
    written = [assume(h) for h in context.ordered if h.op == "eq" and _defines(*h.args)]
    solved = (solution(context, f, False) for f in context.facts if f.conclusion.op == "eq")
    for equation in (*written, *filter(None, solved)):
        if goal is FALSE or forms.occurs(equation.conclusion.args[0], goal):
            return substituted(context, equation, goal, effort)
    raise Failed


def _defines(left: Term, right: Term) -> bool:
    return left.op not in ("num", "add", "mul") and not forms.occurs(left, right)


def definitions(context: Context, goal: Term) -> list[tuple[Term, tuple[Term, ...], Theorem]]:
    """Each variable that a fact can be solved for, with its coefficients there, the best first."""
    if forms.is_opaque(goal) or all(forms.is_rational(side) for side in goal.args):
        return []
    options = [
        (name, parts, fact)
        for fact in context.facts
        if fact.conclusion.op == "eq" and not forms.is_opaque(fact.conclusion)
        for name in fact.conclusion.variables & goal.variables
        if name.op == "real" and (parts := _solvable(fact.conclusion.args[1], name))
    ]
    return sorted(options, key=lambda option: _cost(context, goal, option[0], len(option[1])))


def by_defined_variable(context: Context, goal: Term, effort: int) -> Theorem:
    """Solve an equation such as y^2 = 1 + x for its least constrained variable."""
    for name, parts, fact in definitions(context, goal):
        degree = len(parts) - 1
        # The equation is a*(name + shift)^degree = a*value.
        shift = forms.collected(parts[1] / (2 * parts[2])) if degree == 2 else ZERO
        base, value = name + shift, forms.collected(shift**2 - parts[0] / parts[-1])
        step = combination(eq(base**degree, value), (fact.conclusion, -1 / parts[-1]))
        if not (equation := attempt(context.close, step, fact, effort=1)):
            return split(context, eq(parts[-1], 0), goal, effort)
        if degree > 1:
            if not (sign := context.sign(base, 1)):
                return split(context, le(0, base), goal, effort)
            side = 1 if sign.conclusion.args[0] is ZERO else -1
            equation = _root(context, equation, name, shift, side, degree)
        return substituted(context, equation, goal, effort, tidy=True)
    raise Failed


def _solvable(polynomial: Term, name: Term) -> tuple[Term, ...] | None:
    """The coefficients, if it is linear or quadratic in the variable, or has one power of it."""
    if any(name in atom.variables for atom in forms.atoms(polynomial) if atom is not name):
        return None
    parts = forms.powers_of(polynomial, name)
    return parts if len(parts) <= 3 or all(part is ZERO for part in parts[1:-1]) else None


def _cost(context: Context, goal: Term, name: Term, length: int) -> tuple[object, ...]:
    """Bounds on the variable that goes become curved, and functions of it become nested."""
    signs = {(ZERO, name), (name, ZERO)}
    bounds = [h for h in context.ordered if name in h.variables and h.args not in signs]
    functions = [a for a in forms.atoms(*goal.args) if a.args and not is_root(a)]
    return len(bounds), length, sum(name in atom.variables for atom in functions), rank(name)


def _root(
    context: Context, equation: Theorem, name: Term, shift: Term, side: int, degree: int
) -> Theorem:
    """From (name + shift)^degree = value, where the base has the sign `side`."""
    base, exponent = side * (name + shift), number(fmpq(1, degree))
    value = forms.collected(side**degree * equation.conclusion.args[1])
    raised = combination(eq(base**degree, value), (equation.conclusion, number(side**degree)))
    undone = law("power of a power", base, number(degree), exponent)
    put = rewrite((base**degree) ** exponent, raised.conclusion)
    root = joined(chain(base, undone.conclusion, put.conclusion), undone, joined(put, raised))
    solved = combination(eq(name, side * value**exponent - shift), (root.conclusion, number(side)))
    return context.close(joined(solved, root), equation)
