"""Subtracting a multiple of a known inequality from the goal, so that some of its terms cancel."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import fmpq_mpoly

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.fractions import Field, is_root
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import ONE, ZERO, Term, build, is_variable, le, lt
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.hypotheses import as_fact
from gtproofs.prover.algebra.normal_forms import Rewriting, align_powers, normalised
from gtproofs.prover.algebra.special_functions import uppergamma_bounds
from gtproofs.prover.context import Context, Failed, attempt, check_time, need

_TRIED = 6


def multiple_of_fact(context: Context, goal: Term, effort: int) -> Theorem:
    """Use a given inequality or equation, with a multiplier that need not be constant."""
    is_bound = forms.is_affine if len(goal.variables) == 1 else forms.is_linear
    given = [f for f in context.facts if not is_bound(f.conclusion) or f.conclusion.op == "eq"]
    return _subtracted(context, goal, effort, given)


def multiple_of_bound(context: Context, goal: Term, effort: int) -> Theorem:
    """Use a standard bound on an atom, or the order of two atoms of one kind."""
    parts = [atom for atom in forms.atoms(goal.args[1]) if atom.args]
    laws = [bound for atom in parts for bound in _bounds(atom)]
    laws += [order for pair in combinations(parts[:6], 2) for order in _orders(*pair)]
    known = [attempt(_law_as_fact, context, theorem) for theorem in laws]
    return _subtracted(context, goal, effort, list(filter(None, known)))


def multiple_of_tail_bound(context: Context, goal: Term, effort: int) -> Theorem:
    """With uppergamma of a varying order, its bounds come before differentiation."""
    need(any(a.op == "uppergamma" and a.args[0].variables for a in forms.atoms(goal.args[1])))
    return multiple_of_bound(context, goal, effort)


def multiple_of_constraint(context: Context, goal: Term, effort: int) -> Theorem:
    """Move a variable to one of its bounds."""
    need(
        all(
            is_variable(atom) or forms.is_constant(atom) or forms.is_opaque(atom)
            for atom in forms.atoms(goal.args[1])
        )
    )
    return _subtracted(
        context, goal, effort, [f for f in context.facts if forms.is_linear(f.conclusion)]
    )


def _law_as_fact(context: Context, theorem: Theorem) -> Theorem | None:
    return as_fact(
        context, context.close(theorem, effort=1), normalised(context, gap(theorem.conclusion))
    )


def _bounds(atom: Term) -> Iterator[Theorem]:
    inner = atom.args[0]
    if atom.op == "exp":
        yield law("exp increases", inner, ZERO)
        yield law("exp increases", ZERO, inner)
        yield law("exp lies above its tangent", inner)
        yield law("exp lies above its tangent", -inner)
    elif atom.op == "log" and inner.variables:
        yield law("log lies below its tangent", inner)
        yield law("log lies below its tangent", 1 / inner)
    elif atom.op == "pow" and not is_root(atom):
        yield law("powers increase", inner, ONE, atom.args[1])
    elif atom.op == "uppergamma":
        yield from uppergamma_bounds(atom)
    elif atom.op == "atan":
        yield law("atan is below a right angle", inner)
        yield law("atan is below a right angle", -inner)
    elif atom.op in ("sin", "cos"):
        for end in (ONE, -ONE):
            yield law(f"{atom.op} is bounded", inner, end)


def _orders(first: Term, second: Term) -> Iterator[Theorem]:
    for low, high in ((first, second), (second, first)):
        if low.op == high.op and low.op in ("exp", "log"):
            yield law(f"{low.op} increases", *low.args, *high.args)
        elif low.op == high.op == "pow" and low.args[1] is high.args[1]:
            yield law("powers increase", low.args[0], *high.args)


def _subtracted(context: Context, goal: Term, effort: int, known: Sequence[Theorem]) -> Theorem:
    polynomial = goal.args[1]
    check_time(len(known) * forms.size(polynomial))
    usable = [
        f for f in known if f.conclusion.op == "eq" or (goal.op != "eq" and f.conclusion.op != "ne")
    ]
    options = [
        (*o, fact)
        for fact in usable
        for o in attempt(_multipliers, polynomial, fact.conclusion.args[1]) or []
    ]
    tried = 0
    for growth, multiplier, fact in sorted(options, key=lambda option: option[0]):
        check_time(forms.size(polynomial))
        relation = fact.conclusion
        rest = polynomial - multiplier * relation.args[1]
        factor = multiplier if relation.op == "eq" else le(0, multiplier)
        if relation.op != "eq" and not context.find(
            factor, min(effort - 1, 1) if growth >= 0 else 1
        ):
            continue
        remaining = build(goal.op, 0, forms.collected(rest))
        if goal.op == relation.op == "lt" and context.find(lt(0, multiplier), 1):
            factor, remaining = lt(0, multiplier), le(*remaining.args)
        if context.counterexample(remaining):
            continue
        if proof := context.find(remaining, effort - (growth >= 0 or tried > 1)):
            step = combination(goal, (factor, relation), (remaining,))
            if theorem := attempt(context.close, step, fact, proof):
                return theorem
        if (tried := tried + 1) == _TRIED:
            break
    raise Failed


def _multipliers(polynomial: Term, known: Term) -> list[tuple[int, Term]]:
    """Multipliers that cancel a term, each after the change in the number of terms."""
    if set(forms.outer_atoms(known)).isdisjoint(forms.outer_atoms(polynomial)) and not any(
        map(is_root, forms.atoms(known, polynomial))
    ):
        return []
    field = Field(polynomial, known)
    goal, fact = field.quotient(polynomial)[0], field.quotient(known)[0]
    units = [forms.generator(field, i) for i in range(len(field.bases))]
    heavy = [
        i for i, unit in enumerate(units) if not is_variable(unit) and not forms.is_constant(unit)
    ]
    if not any(fact.degrees()[i] for i in heavy):
        heavy = list(range(len(units)))
    if not any(fact.degrees()[i] and goal.degrees()[i] for i in heavy):
        return []
    invertible = [unit.op in ("exp", "gamma") or is_root(unit) for unit in units]
    goal_terms = forms.grouped(goal, heavy)
    found: dict[Term, int] = {}

    def offer(top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        rest = forms.grouped(goal * bottom - top * fact, heavy)
        growth = (
            sum(map(any, rest)) - sum(map(any, goal_terms)) if len(rest) > 1 else -len(goal_terms)
        )
        found[forms.collected(forms.as_term(field, top) / forms.as_term(field, bottom))] = growth

    for pivot, weight in list(forms.grouped(fact, heavy).items())[:8]:
        monomial = field.ring.term(exp_vec=pivot)
        if any(pivot) and not (quotient := goal // monomial).is_zero():
            offer(quotient, weight)
        for exponents, coefficient in list(goal_terms.items())[:12]:
            divides = all(
                e >= p or ok for e, p, ok in zip(exponents, pivot, invertible, strict=False)
            )
            if divides and any(e and p for e, p in zip(exponents, pivot, strict=True)):
                offer(coefficient * field.ring.term(exp_vec=exponents), weight * monomial)
    return [(growth, multiplier) for multiplier, growth in found.items()]


def common_powers(context: Context, goal: Term, effort: int) -> Theorem:
    """Write the goal and the facts over the same powers of bases that may be zero."""
    polynomial = goal.args[1]
    bases = need({a.args[0] for a in forms.atoms(polynomial) if a.op == "pow" and not is_root(a)})
    related = [
        fact
        for fact in context.facts
        if any(a.op == "pow" and a.args[0] in bases for a in forms.atoms(fact.conclusion.args[1]))
    ]
    steps = Rewriting(context, polynomial)
    others = [Rewriting(context, fact.conclusion.args[1]) for fact in need(related)]
    need(align_powers(steps, *others))
    aligned = [as_fact(context, *pair) for pair in zip(related, others, strict=True)]
    remaining = build(goal.op, 0, forms.collected(steps.term))
    proof = _subtracted(context, remaining, effort, list(filter(None, aligned)))
    return steps.conclude(goal, proof)
