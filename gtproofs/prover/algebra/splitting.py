"""Case distinctions, and impossible cases."""

from collections.abc import Iterator
from itertools import combinations

from gtproofs.kernel.algebra import by_signs, combination
from gtproofs.kernel.fractions import is_arithmetic, is_root, rank
from gtproofs.kernel.logic import cases
from gtproofs.kernel.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    build,
    eq,
    is_whole,
    le,
    lt,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.linear import from_contradiction
from gtproofs.prover.context import Context, Failed, attempt, first, joined, need

_SMALL_GOAL = 30


def split(context: Context, comparison: Term, goal: Term, effort: int) -> Theorem:
    """Prove the goal where the comparison holds, and where it does not."""
    sides = (comparison, opposite(comparison))
    need(context.hypotheses.isdisjoint(sides))
    proofs = [deepening(context.assuming(side), goal, effort) for side in sides]
    return join_cases(context, comparison, *proofs)


def join_cases(context: Context, comparison: Term, *proofs: Theorem) -> Theorem:
    for side, proof in zip((comparison, opposite(comparison)), proofs, strict=True):
        if side not in proof.hypotheses:
            return context.close(proof)
    return context.close(cases(comparison, *proofs))


def deepening(context: Context, goal: Term, effort: int) -> Theorem:
    """Try each effort in turn, up to this one."""
    return first(context.find(goal, level) for level in range(max(effort, 0) + 1))


def is_open(context: Context, comparison: Term) -> bool:
    sides = (comparison, opposite(comparison))
    return not any(context.find(side) for side in sides)


def by_branches(context: Context, goal: Term, effort: int) -> Theorem:
    """Split on the condition of a choice in the goal, or on the sign inside an absolute value."""
    return _branching(context, goal, effort, goal)


def by_assumed_branches(context: Context, goal: Term, effort: int) -> Theorem:
    """Likewise for those in the hypotheses."""
    related = [h for h in context.ordered if goal is FALSE or h.variables & goal.variables]
    return _branching(context, goal, effort, *related)


def _branching(context: Context, goal: Term, effort: int, *terms: Term) -> Theorem:
    for term in terms:
        for condition in _conditions(context, term):
            return split(context, condition, goal, effort)
    raise Failed


def _conditions(context: Context, term: Term) -> Iterator[Term]:
    """The open conditions, skipping the branches that are not taken."""
    if not forms.has_branches(term):
        return
    if term.op == "ite":
        condition = term.args[0]
        yield from _conditions(context, condition)
        if is_open(context, condition):
            yield condition
        else:
            yield from _conditions(context, term.args[1 if context.find(condition) else 2])
        return
    for arg in term.args:
        yield from _conditions(context, arg)
    if term.op in ("abs", "min", "max"):
        condition = le(0, *term.args) if term.op == "abs" else le(*term.args)
        if is_open(context, condition) and not context.find(le(*condition.args[::-1])):
            yield condition


def by_edges(context: Context, goal: Term, effort: int) -> Theorem:
    """Split off the cases in which a base is zero or a binomial coefficient is out of range."""
    for edge in _edges(context, goal):
        if is_open(context, edge):
            return split(context, edge, goal, effort)
        if edge.op == "lt" and edge in context.proved and not context.base.find(edge):
            need(edge not in context.hypotheses)  # it was found too late for the normal form
            return context.close(context.assuming(edge).prove(goal, effort))
    raise Failed


def _edges(context: Context, goal: Term) -> Iterator[Term]:
    for atom in sorted(forms.transparent_parts(goal), key=rank):
        if atom.op == "pow" and not is_root(atom) and not is_arithmetic(atom):
            base, exponent = atom.args
            yield lt(0, base) if base.variables or forms.is_opaque(base) else lt(0, exponent)
            yield le(0, base)
        elif atom.op == "binomial" and is_whole(atom.args[0] - atom.args[1]):
            yield le(0, atom.args[1])
            yield le(atom.args[1], atom.args[0])


def by_boundary(context: Context, goal: Term, effort: int) -> Theorem:
    """Split a face off the domain. The face n = 0 is so often special that it costs no effort."""
    faces = [fact.conclusion.args[1] for fact in context.base.facts if fact.conclusion.op == "le"]
    is_small = forms.is_rational(goal.args[1]) and forms.size(goal) < _SMALL_GOAL
    return first(
        attempt(
            split,
            context,
            lt(0, distance),
            goal,
            effort - (distance.op != "integer" and not is_small),
        )
        for distance in faces
        if distance.variables <= goal.variables
        if (effort > 3 if is_whole(distance) else goal.op == "lt")
    )


def by_unequal(context: Context, goal: Term, effort: int) -> Theorem:
    """Split a hypothesis p != 0 into its two signs."""
    for fact in context.facts:
        polynomial = fact.conclusion.args[1]
        shared = not goal.variables.isdisjoint(polynomial.variables) or goal is FALSE
        if fact.conclusion.op == "ne" and shared:
            for base, _ in forms.factors(polynomial)[1]:
                for side in (le(0, base), le(base, 0)):
                    if is_open(context, side):
                        return split(context, side, goal, effort)
    raise Failed


def by_common_zero(context: Context, goal: Term, effort: int) -> Theorem:
    """Where several factors change sign as two variables meet, split on their order."""
    parts = [base for base, _ in forms.factors(goal.args[1])[1] if base.op == "add"]
    need(len(parts) > 1 and not forms.is_rational(goal.args[1]))
    for x, y in combinations(sorted(goal.variables, key=rank), 2):
        diagonal = [eq(substitute(part, {x: y}), 0) for part in parts]
        if not any(map(context.counterexample, diagonal)) and is_open(context, lt(x, y)):
            need(is_open(context, le(x, y)))
            return split(context, le(x, y), goal, effort)
    raise Failed


def by_factor_sign(context: Context, goal: Term, effort: int) -> Theorem:
    """Split on the sign of the simplest factor."""
    parts = forms.factors(goal.args[1])[1]
    need(len(parts) > 1)
    return split(context, le(0, parts[0][0]), goal, effort - 1)


def by_contradiction(context: Context, goal: Term, effort: int) -> Theorem:
    """If no probe meets the hypotheses, try to disprove one of them from the others."""
    need(not any(map(context.admits, context.probes)) or goal is FALSE)
    for given in reversed(context.ordered):
        if given.op in ("lt", "le", "eq", "ne") and given not in context.base.hypotheses:
            others = context.under(context.hypotheses - {given})
            if denial := others.find(opposite(given), effort - 1):
                return from_contradiction(goal, context.close(clash(given), denial))
    raise Failed


def clash(comparison: Term) -> Theorem:
    """A contradiction from a comparison and its opposite."""
    if comparison.op in ("lt", "le"):
        return combination(FALSE, (comparison,), (opposite(comparison),))
    equal, unequal = sorted((comparison, opposite(comparison)), key=lambda c: c.op)
    zero = combination(build("ne", 0, 0), (unequal,), (equal, -ONE))
    return joined(by_signs(FALSE, ZERO, zero.conclusion), zero)
