"""Comparing a function with its value at one point, through the sign of its derivative."""

from typing import NamedTuple

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.calculus import continuous, monotone, slope_of
from gtproofs.kernel.fractions import is_arithmetic, is_root
from gtproofs.kernel.terms import ONE, Term, build, fresh, le, lt, substitute, subterms, variable
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening
from gtproofs.prover.context import SIDE_EFFORT, Context, attempt, need

ISOLATED = ("log", "atan", "polygamma", "erfc", "uppergamma")


class Scaling(NamedTuple):
    """A function that, times a positive scale, is the polynomial whose sign is wanted."""

    difficulty: tuple[int, int]  # of the derivative
    function: Term
    scale: Term
    slope: Term


def real_variable(name: Term, *terms: Term) -> Term:
    """A real variable to stand for this one."""
    if name.op == "real":
        return name
    real = variable(name.data)
    return real if all(real not in term.variables for term in terms) else fresh(name.data, *terms)


def difficulty(polynomial: Term, name: Term) -> tuple[int, int]:
    """The weight of the transcendental functions of the variable, and the degree in it."""
    parts = forms.atoms(polynomial)
    weight = len(forms.kinds(polynomial, name)) - 1
    for atom in parts:
        if _is_transcendental(atom, name):
            nested = sum(_is_transcendental(part, name) for part in subterms(atom)) - 1
            degree = 0 if atom.op == "exp" else len(forms.powers_of(polynomial, atom)) - 1
            weight += degree + 2 * nested
    return weight, len(forms.powers_of(polynomial, name)) if name in parts else 0


def _is_transcendental(term: Term, name: Term) -> bool:
    return (
        name in term.variables and term is not name and not (is_arithmetic(term) or is_root(term))
    )


def scalings(context: Context, polynomial: Term, name: Term) -> list[Scaling]:
    """The polynomial over each scale that isolates one of its functions, easiest first."""
    scales = [ONE]
    parts = [atom for atom in forms.atoms(polynomial) if name in atom.variables]
    for atom in parts:
        if atom.op in ISOLATED or (atom is name and any(a.op == "exp" for a in parts)):
            scales.append(forms.powers_of(polynomial, atom)[-1])
    if len(polynomial.variables) > 1 and any(atom.op in ("sin", "cos") for atom in parts):
        scales += [forms.powers_of(polynomial, atom)[0] for atom in parts]  # these may separate it
    if len(kinds := forms.kinds(polynomial, name)) > 1:
        scales += [
            forms.product([f for f in forms.factors(k)[1] if f[0].op == "exp"]) for k in kinds
        ]
    scales = [scale for scale in scales if scale is ONE or name in scale.variables]
    found = [
        attempt(_scaling, context, polynomial, name, s) for s in list(dict.fromkeys(scales))[:5]
    ]
    return sorted(filter(None, found), key=lambda scaling: scaling.difficulty)


def _scaling(context: Context, polynomial: Term, name: Term, scale: Term) -> Scaling:
    if scale is not ONE:
        scale = forms.product([f for f in forms.factors(scale)[1] if name in f[0].variables])
        scale = -scale if context.counterexample(lt(0, scale)) else scale
        deepening(context, lt(0, scale), 1 if len(scale.variables) == 1 else SIDE_EFFORT)
    function, real = polynomial / scale, real_variable(name, polynomial)
    slope = substitute(slope_of(substitute(function, {name: real}), real), {real: name})
    slope = forms.collected(normalised(context, slope).term)
    odd = [base for base, e in forms.factors(slope)[1] if e > 0 and e.p % 2]
    cores = [base for base in odd if base.op not in ("exp", "gamma")]  # whose sign is in doubt
    hardest = max((difficulty(core, name) for core in cores), default=(0, 0))
    return Scaling(hardest, function, scale, slope)


def bounds_on(context: Context, name: Term) -> list[Theorem]:
    """The facts that compare the variable with something free of it."""
    return [
        fact
        for fact in context.facts
        if fact.conclusion.op in ("lt", "le") and name in fact.conclusion.variables
        if not forms.is_opaque(fact.conclusion) and forms.solved_for(fact.conclusion.args[1], name)
    ]


def increase(
    context: Context, function: Term, name: Term, ends: tuple[Term, Term], kind: str, effort: int
) -> Theorem:
    """f(low) <= f(high), or <, where the derivative has that sign between the variable's bounds.

    An end that is free of the variable is a further bound.
    """
    low, high = ends
    real, between = (
        real_variable(name, *context.ordered, function),
        fresh("s", *context.ordered, function, *ends),
    )
    foreign = (low.variables | high.variables) - function.variables - {name}
    bounds = [f for f in bounds_on(context, name) if foreign.isdisjoint(f.conclusion.variables)]
    bounds = [f for f in bounds if not _cuts_off(context, f.conclusion.args[1], name, ends)]
    kept = [h for h in context.ordered if name not in h.variables and _concerns(h, function)]
    inside = [lt(0, substitute(fact.conclusion.args[1], {name: real})) for fact in bounds]
    inside += [lt(low, real)] * (name not in low.variables and low.variables <= function.variables)
    inside += [lt(real, high)] * (
        name not in high.variables and high.variables <= function.variables
    )
    wanted = build(kind, 0, slope_of(substitute(function, {name: real}), real))
    slope = instantiate(deepening(context.under(kept + inside), wanted, effort), ((real, between),))
    around = [*kept, *[fact.conclusion for fact in bounds]]
    around += [
        h for h in context.ordered if forms.is_linear(h) or not foreign.isdisjoint(h.variables)
    ]
    outer = context.under(around)
    slope = outer.assuming(lt(low, between), lt(between, high)).close(slope)
    return context.close(
        by_slope(outer, substitute(function, {name: between}), between, ends, slope), *bounds
    )


def _cuts_off(context: Context, bound: Term, name: Term, ends: tuple[Term, Term]) -> bool:
    """Whether a bound fails at an end, as one that was rounded for an integer can."""
    return any(context.counterexample(le(0, substitute(bound, {name: end}))) for end in ends)


def by_slope(
    context: Context, function: Term, name: Term, ends: tuple[Term, Term], slope: Theorem
) -> Theorem:
    closed = context.assuming(le(ends[0], name), le(name, ends[1]))
    continuity = deepening(closed, continuous(function, name), SIDE_EFFORT)
    return monotone(function, name, *ends, continuity, slope)


def _concerns(hypothesis: Term, function: Term) -> bool:
    shared = hypothesis.variables <= function.variables
    return forms.is_linear(hypothesis) or (
        shared and forms.is_opaque(hypothesis) <= forms.is_opaque(function)
    )


def from_anchor(
    context: Context, goal: Term, scaling: Scaling, name: Term, anchor: Term, side: int, effort: int
) -> Theorem:
    """The goal, where the variable lies on this side of the anchor and the function grows away."""
    start = substitute(scaling.function, {name: anchor})
    known = attempt(deepening, context, build(goal.op, 0, start), effort)
    kind = "le" if known else "lt"
    known = known or deepening(context, need(goal.op == "lt" and le(0, start)), effort)
    ends = (anchor, name) if side > 0 else (name, anchor)
    growth = increase(context, side * scaling.function, name, ends, kind, effort)
    return rescaled(context, goal, scaling, growth, known)


def rescaled(context: Context, goal: Term, scaling: Scaling, *parts: Theorem) -> Theorem:
    terms = [(lt(0, scaling.scale), part.conclusion) for part in parts]
    return context.close(combination(goal, *terms), *parts)
