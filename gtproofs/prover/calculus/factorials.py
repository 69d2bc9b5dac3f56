"""Factorials of several integers, through Stirling's formula in its textbook form."""

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.fractions import Field
from gtproofs.kernel.operators import gamma, log
from gtproofs.kernel.stirling import stirling_series
from gtproofs.kernel.terms import (
    ONE,
    Term,
    add,
    is_whole,
    le,
    lt,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening, split
from gtproofs.prover.algebra.variables import changed
from gtproofs.prover.context import Context, attempt, need


def by_stirlings_formula(context: Context, goal: Term, effort: int) -> Theorem:
    """Put m log m - m + log(2 pi m)/2, and up to two more terms, for each log m! with m >= 1."""
    polynomial = goal.args[1]
    logs = [a for a in forms.atoms(polynomial) if a.op == "log" and a.args[0].op == "gamma"]
    counts = {atom: forms.collected(atom.args[0].args[0] - 1) for atom in logs if atom.variables}
    need(len(goal.variables) > 1 and counts and all(map(is_whole, counts.values())))
    need(
        effort > 2
        or any(a.op == "log" and a.variables for a in set(forms.atoms(polynomial)) - set(logs))
    )
    for count in counts.values():
        if not context.find(lt(0, count)):
            return split(context, le(count, 0), goal, effort)
    return attempt(_replaced, context, goal, counts, 0, effort) or _replaced(
        context, goal, counts, 2, effort
    )


def _replaced(
    context: Context, goal: Term, counts: dict[Term, Term], lower_length: int, effort: int
) -> Theorem:
    polynomial, rows, bounds = goal.args[1], [], []
    for atom, count in counts.items():
        weight = forms.powers_of(goal.args[1], atom)[-1]
        need(weight.op == "num")
        bounds.append(_bound(context, count, 1 if weight.data < 0 else lower_length))
        size = weight if weight.data > 0 else -weight
        rows.append((bounds[-1].conclusion, size))
        polynomial = forms.collected(polynomial - size * gap(bounds[-1].conclusion))
    need(not context.counterexample(le(0, polynomial)))
    parts = attempt(_by_size, context, polynomial, effort)
    parts = parts or [deepening(context, le(0, polynomial), effort)]
    step = combination(goal, *rows, *[(part.conclusion,) for part in parts])
    return context.close(step, *bounds, *parts)


def _bound(context: Context, count: Term, length: int) -> Theorem:
    series = context.close(stirling_series(0, count, length))
    steps = normalised(context, gap(series.conclusion))
    equation = need(steps.theorem())
    step = combination(lt(0, steps.term), (series.conclusion,), (equation.conclusion,))
    return context.close(step, series, equation)


def _by_size(context: Context, function: Term, effort: int) -> list[Theorem]:
    """Bound apart the terms that grow like a power and those that grow like a logarithm at most."""
    above, below = forms.fraction(function)
    large, small = list[Term](), list[Term]()
    for atom in (atom for atom in forms.atoms(above) if atom.op == "log"):
        weight = forms.powers_of(above, atom)[-1]
        above = forms.collected(above - weight * atom)
        _share(weight / below, atom, large, small)
    _share(above / below, ONE, large, small)
    goals = [le(0, forms.collected(add(*part))) for part in (small, large)]
    need(large and not any(map(context.counterexample, goals)))
    return [deepening(context, goal, effort) for goal in goals]


def _share(weight: Term, atom: Term, large: list[Term], small: list[Term]) -> None:
    field = Field(weight)
    above, below = field.quotient(weight)
    whole = forms.as_term(field, above // below)
    growing = add(*[part for part in forms.summands(whole) if part.variables])
    large.append(growing * atom)
    small.append((weight - growing) * atom)


def counting_from_zero(context: Context, goal: Term, effort: int) -> Theorem:
    """log n! - log n is log (n-1)!, so let n - 1 be the variable."""
    row = forms.coefficients(goal.args[1])
    names = [n for n in sorted(goal.variables, key=str) if n.op == "integer" and log(n) in row]
    n = need([n for n in names if row.get(log(gamma(n + 1))) == -row[log(n)]])[0]
    need(len(goal.variables) > 1 and not any(map(forms.is_opaque, context.hypotheses)))
    return changed(context, goal, n, n + 1, n - 1, effort)
