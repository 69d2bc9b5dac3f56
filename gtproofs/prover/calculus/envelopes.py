"""Replacing atoms by the upper or lower bounds that their coefficients call for."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.laws import special_law
from gtproofs.kernel.stirling import stirling_series
from gtproofs.kernel.terms import ONE, ZERO, Term, build, eq, le, number, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.special_functions import tail_bound
from gtproofs.prover.algebra.splitting import deepening
from gtproofs.prover.context import Context, Failed, need

Bounds: TypeAlias = Callable[[int], list[Theorem]]
"""A bound on each side of an atom, at an accuracy of 0, 1, 2, ..."""
Multiples: TypeAlias = list[tuple[Theorem, Term]]


def series_bounds(atom: Term) -> Bounds | None:
    """Successive partial sums of a series that envelops a special function."""
    if atom.op == "erfc" or (atom.op == "uppergamma" and atom.args[0].op == "num"):
        start = max(int(atom.args[0].data.floor()), 0) if atom.op == "uppergamma" else 0
        return lambda length: [tail_bound(atom, start + n) for n in (length, length + 1)]
    if atom.op == "zeta" and atom.args[0] is ZERO:
        return lambda n: [
            special_law("zeta by Euler and Maclaurin", atom.args[1], number(n + 1), number(m))
            for m in (n // 2, n // 2 + 1)
        ]
    if atom.op == "polygamma":
        order, argument = int(atom.args[0].data) + 1, atom.args[1]
    elif atom.op == "log" and atom.args[0].op == "gamma":
        order, argument = 0, atom.args[0].args[0]
    else:
        return None
    return lambda length: [stirling_series(order, argument, n) for n in (length, length + 1)]


def lower_bound(
    context: Context,
    polynomial: Term,
    bounds: Mapping[Term, Bounds],
    accuracy: int,
    is_nonnegative: Callable[[Term], bool],
) -> tuple[Term, Multiples]:
    """What is left when multiples of the bounds have cancelled their atoms, and those multiples."""
    rest, multiples = polynomial, []
    for atom, known in bounds.items():
        others = [other for other in forms.atoms(polynomial) if other is not atom]
        need(not any(forms.occurs(atom, other) for other in others))
        for bound in known(accuracy):
            slack = normalised(context, gap(bound.conclusion)).term
            at_zero, at_one = (substitute(slack, {atom: value}) for value in (ZERO, ONE))
            end = forms.collected(at_zero / (at_zero - at_one))
            bounded = substitute(rest, {atom: end})
            if is_nonnegative(multiple := forms.collected((rest - bounded) / slack)):
                multiples.append((bound, multiple))
                rest = bounded
                break
        else:
            raise Failed
    return forms.collected(rest), multiples


def from_lower_bound(
    context: Context, goal: Term, rest: Term, multiples: Multiples, effort: int
) -> Theorem:
    strict = goal.op == "lt" and all(bound.conclusion.op == "le" for bound, _ in multiples)
    proof = deepening(context, build("lt" if strict else "le", 0, rest), effort)
    terms = [(b.conclusion, build("le" if strict else goal.op, 0, m)) for b, m in multiples]
    same = eq(goal.args[1], sum((m * gap(bound.conclusion) for bound, m in multiples), rest))
    step = combination(goal, (same, -ONE), (proof.conclusion,), *terms)
    return context.close(step, proof, *[context.close(bound) for bound, _ in multiples])


def by_stirling_series(context: Context, goal: Term, effort: int) -> Theorem:
    """In several variables, replace each log gamma by the first terms of its series."""
    need(len(goal.variables) > 1)
    polynomial = goal.args[1]
    bounds = need(
        {a: b for a in forms.atoms(polynomial) if a.variables and (b := series_bounds(a))}
    )
    for accuracy in range(effort - 1):
        rest, multiples = lower_bound(
            context, polynomial, bounds, accuracy, lambda m: bool(context.find(le(0, m), 1))
        )
        if not context.counterexample(le(0, rest)):
            return from_lower_bound(context, goal, rest, multiples, effort - 1)
    raise Failed
