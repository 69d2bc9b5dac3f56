"""Several variables: differentiate in one, and go down to where the function is least."""

from collections.abc import Iterator
from itertools import combinations

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import ONE, ZERO, Term, eq, le, opposite, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening, join_cases, split
from gtproofs.prover.calculus.monotonicity import (
    ISOLATED,
    Scaling,
    bounds_on,
    difficulty,
    from_anchor,
    scalings,
)
from gtproofs.prover.context import Context, Failed, attempt, need

_LARGEST_POINT = 8


def descending(context: Context, goal: Term, effort: int, along: Term | None = None) -> Theorem:
    """Differentiate in one of several variables, and finish where the function is least."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 or forms.is_opaque(polynomial))
    need(effort > 3 or not logs_are_better(context, polynomial))
    for name, scaling in candidates(context, polynomial, effort):
        if along and name is not along:
            continue
        easier = scaling.difficulty[0] < difficulty(polynomial, name)[0]
        for anchor in _anchors(context, scaling, name):
            start = le(0, substitute(scaling.function, {name: anchor}))
            away = le(0, (name - anchor) * scaling.slope)
            if context.is_plausible(away) and context.is_plausible(start):
                inner = effort - (not easier)
                if theorem := attempt(_around, context, goal, scaling, name, anchor, inner):
                    return theorem
    raise Failed


def logs_are_better(context: Context, polynomial: Term) -> bool:
    """Whether it compares two products, each of which keeps its sign."""
    operators = {atom.op for atom in forms.atoms(polynomial) if atom.variables}
    kinds = forms.kinds(polynomial)
    changing = (all(context.counterexample(le(0, s * kind)) for s in (1, -1)) for kind in kinds)
    plain = len(kinds) == 2 and operators.isdisjoint((*ISOLATED, "sin", "cos"))
    return plain and not any(changing)


def candidates(context: Context, polynomial: Term, effort: int) -> list[tuple[Term, Scaling]]:
    functions = [atom for atom in forms.atoms(polynomial) if atom.args and atom.variables]
    found = [
        (name, scaling)
        for name in sorted(polynomial.variables, key=rank)
        if effort > 2 or any(name in a.variables or a.op == "log" for a in functions)
        if not any(name in a.variables for a in forms.atoms(polynomial) if forms.is_opaque(a))
        for place, scaling in enumerate(scalings(context, polynomial, name))
        if place < 2 or scaling.scale is ONE or effort > 2
    ]
    return sorted(found, key=lambda candidate: candidate[1].difficulty)


def _anchors(context: Context, scaling: Scaling, name: Term) -> Iterator[Term]:
    zeros = [base for base, exponent in forms.factors(scaling.slope)[1] if exponent > 0]
    moving = [a for a in forms.atoms(scaling.slope) if a.op in ISOLATED and name in a.variables]
    alike = combinations(moving, 2)
    zeros += [forms.collected(a.args[-1] - b.args[-1]) for a, b in alike if a.op == b.op][:1]
    limits = [fact.conclusion.args[1] for fact in bounds_on(context, name)]
    lines = [forms.solved_for(p, name) for p in (*limits, *zeros) if name in p.variables]
    others = sorted(scaling.function.variables - {name}, key=rank)
    found = dict.fromkeys([*[line[1] for line in lines if line], ZERO, ONE, *others])
    yield from found
    # A function that is level at a bound may be symmetric about it.
    for line in filter(None, lines[: len(limits)]):
        if seems_zero(context, scaling.slope, name, line[1]):
            yield from (
                forms.collected(2 * line[1] - anchor) for anchor in found if anchor is not line[1]
            )


def seems_zero(context: Context, term: Term, name: Term, point: Term) -> bool:
    value = substitute(term, {name: point})
    return not context.counterexample(eq(value, 0))


def _around(
    context: Context, goal: Term, scaling: Scaling, name: Term, anchor: Term, effort: int
) -> Theorem:
    deepening(context, le(0, substitute(scaling.function, {name: anchor})), effort)
    for side, order in ((1, le(anchor, name)), (-1, le(name, anchor))):
        if context.find(order, 1):
            return from_anchor(context, goal, scaling, name, anchor, side, effort)
    above = le(anchor, name)
    proofs = [
        from_anchor(context.assuming(case), goal, scaling, name, anchor, side, effort)
        for case, side in ((above, 1), (opposite(above), -1))
    ]
    return join_cases(context, above, *proofs)


def by_critical_point(context: Context, goal: Term, effort: int) -> Theorem:
    """The least value is at the critical point or at a bound, whichever the parameters allow."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 and not logs_are_better(context, polynomial))
    for name, scaling in candidates(context, polynomial, effort):
        bounds = [forms.solved_for(f.conclusion.args[1], name) for f in bounds_on(context, name)]
        for zero in zeros_of(context, scaling.slope, name):
            for _, bound in filter(None, bounds):
                order = le(bound, zero)
                varies = all(map(context.counterexample, (order, le(zero, bound))))
                if varies and forms.size(zero) <= _LARGEST_POINT:
                    return split(context, order, goal, effort)
    raise Failed


def zeros_of(context: Context, term: Term, name: Term) -> Iterator[Term]:
    """Those of the factors that are linear in the variable or in its exponential."""
    for base, exponent in forms.factors(term)[1]:
        for unknown in (name, exp(name)) if exponent > 0 else ():
            line = unknown in forms.atoms(base) and forms.solved_for(base, unknown)
            if line and name not in line[1].variables:
                yield line[1] if unknown is name else normalised(context, log(line[1])).term
