"""From a bound on the terms of a sum, series or integral to a goal about the total."""

from collections.abc import Callable, Iterator
from functools import cache

from gtproofs.kernel.facts.symbols import a, b
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import Term, build, function_of, le, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, for_all, linked, resting_on
from gtproofs.logic.totals import Span
from gtproofs.prover.context import attempt, need
from gtproofs.prover.forward import hence
from gtproofs.prover.integrals.antiderivatives import solved
from gtproofs.prover.integrals.intervals import completed, value_of
from gtproofs.prover.integrals.products import seems
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated

Bounds = tuple[Theorem, Theorem]  # low <= something, and that <= high


def ordered(term: Term, bound: Term, is_upper: bool) -> Term:
    return le(term, bound) if is_upper else le(bound, term)


def directions(goal: Term, total: Term) -> list[bool]:
    """Whether the goal calls for an upper bound on the total, as far as its form tells."""
    bound = isolated(total, *goal.args)
    return [bound.is_upper] if bound else [True, False]


def claimed_bounds(goal: Term, total: Term, end: Term, x: Term) -> Iterator[Term]:
    """The goal's bound on the total, as a function of one of its ends."""
    bound = isolated(total, *goal.args)
    if bound and not atoms(bound.value):
        for name in sorted(end.variables & bound.value.variables, key=hash):
            if place := attempt(solved, end, name, x):
                yield substitute(bound.value, {name: place})


def on_both_sides(scope: Scope, goal: Term, prove: Callable[[Term], Theorem]) -> Theorem:
    """A bound on an absolute value is two bounds."""
    size, bound = goal.args
    if size.op != "abs" or not atoms(size):
        return prove(goal)
    parts = [prove(build(goal.op, side * size.args[0], bound)) for side in (1, -1)]
    name = "strict bound on both signs" if goal.op == "lt" else "bound on both signs"
    return completed(scope, law(name, size.args[0], bound), *parts)


def from_bounds(scope: Scope, goal: Term, total: Term, *bounds: Term) -> Theorem:
    """The goal, by arithmetic from bounds on the total, which stay as hypotheses."""
    z = scope.fresh("z", goal, *bounds)
    supposed = scope.assuming(*[with_atoms(bound, {total: z}) for bound in bounds])
    if len(bounds) == 1:
        at_worst = with_atoms(goal, {total: bounds[0].args[bounds[0].args[0] is total]})
        at_worst = le(*at_worst.args) if bounds[0].op == "lt" else at_worst
        need(atoms(at_worst) or seems(scope, at_worst))
        if isolated(total, *goal.args):
            supposed = supposed.knowing(scope.prove(at_worst, 2 if atoms(at_worst) else ARITHMETIC))
    return at(supposed.prove(with_atoms(goal, {total: z}), ARITHMETIC), {z: total})


@cache
def _about_sizes() -> tuple[Theorem, Theorem, Theorem]:
    size = le(absolute(a), b)
    return hence(size, le(0, a), le(a, b)), hence(le(-b, a), size), hence(le(a, b), size)


def size_from(positive: Theorem, below: Theorem) -> Theorem:
    """|u| <= v, from 0 <= u and u <= v."""
    u, v = below.conclusion.args
    return resting_on(at(_about_sizes()[0], {a: u, b: v}), positive, below)


def sides_of(size: Theorem) -> Bounds:
    """-v <= u and u <= v, from |u| <= v."""
    values = {a: size.conclusion.args[0].args[0], b: value_of(size)}
    low, high = (resting_on(at(side, values), size) for side in _about_sizes()[1:])
    return low, high


def throughout(span: Span, index: Term, theorem: Theorem) -> Theorem:
    return for_all(index, theorem, *span.conditions(index))


def dominated(scope: Scope, span: Span, index: Term, size: Theorem, known: Theorem) -> Theorem:
    """The total of u is defined, from |u| <= v and an equation for the total of v."""
    terms = size.conclusion.args[0].args[0], value_of(size)
    fact = span.fact("is dominated", *[function_of(index, term) for term in terms])
    return completed(scope, fact, throughout(span, index, size), known)


def compared(
    scope: Scope, span: Span, index: Term, pointwise: Theorem, known: Theorem, *exists: Theorem
) -> Theorem:
    """A bound on a total, from one on its terms and an equation for the total of that."""
    low, high = (span.total(index, side) for side in pointwise.conclusion.args)
    is_upper = high is known.conclusion.args[0]
    inner = scope.assuming(*span.conditions(index), index=index)
    if is_upper and not exists and (positive := inner.find(le(0, pointwise.conclusion.args[0]))):
        exists = (dominated(scope, span, index, size_from(positive, pointwise), known),)
    fact = span.fact("keeps order", low.args[-1], high.args[-1])
    step = completed(scope, fact, throughout(span, index, pointwise), known, *exists)
    return linked(low, step, known) if is_upper else linked(value_of(known), known, step)
