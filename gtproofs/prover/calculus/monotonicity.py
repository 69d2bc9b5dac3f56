"""Comparing a function with its value at one point, through the sign of its derivative."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.calculus import continuous, monotone, slope_of
from gtproofs.kernel.fractions import is_arithmetic, is_root, rank
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    build,
    eq,
    fresh,
    le,
    lt,
    opposite,
    substitute,
    subterms,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening, is_open, join_cases, split
from gtproofs.prover.context import SIDE_EFFORT, Context, Failed, attempt, first, need

_LARGEST_POINT = 8
_ISOLATED = ("log", "atan", "polygamma")


class Version(NamedTuple):
    """A function that, times a positive scale, is the polynomial whose sign is wanted."""

    difficulty: tuple[int, int]  # of the derivative
    function: Term
    scale: Term
    slope: Term


def real_twin(name: Term, *terms: Term) -> Term:
    """A real variable to stand for this one."""
    if name.op == "real":
        return name
    twin = variable(name.data)
    return twin if all(twin not in term.variables for term in terms) else fresh(name.data, *terms)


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


def versions(context: Context, polynomial: Term, name: Term) -> list[Version]:
    """The polynomial over each scale that isolates one of its functions, easiest first."""
    scales = [ONE]
    parts = [atom for atom in forms.atoms(polynomial) if name in atom.variables]
    for atom in parts:
        if atom.op in _ISOLATED or (atom is name and any(a.op == "exp" for a in parts)):
            scales.append(forms.powers_of(polynomial, atom)[-1])
    if len(polynomial.variables) > 1 and any(atom.op in ("sin", "cos") for atom in parts):
        scales += [forms.powers_of(polynomial, atom)[0] for atom in parts]  # these may separate it
    if len(kinds := forms.kinds(polynomial, name)) > 1:
        scales += [
            forms.product([f for f in forms.factors(k)[1] if f[0].op == "exp"]) for k in kinds
        ]
    scales = [scale for scale in scales if scale is ONE or name in scale.variables]
    found = [
        attempt(_version, context, polynomial, name, s) for s in list(dict.fromkeys(scales))[:5]
    ]
    return sorted(filter(None, found), key=lambda version: version.difficulty)


def _version(context: Context, polynomial: Term, name: Term, scale: Term) -> Version:
    if scale is not ONE:
        scale = forms.product([f for f in forms.factors(scale)[1] if name in f[0].variables])
        scale = -scale if context.counterexample(lt(0, scale)) else scale
        deepening(context, lt(0, scale), 1 if len(scale.variables) == 1 else SIDE_EFFORT)
    function, twin = polynomial / scale, real_twin(name, polynomial)
    slope = substitute(slope_of(substitute(function, {name: twin}), twin), {twin: name})
    slope = forms.collected(normalised(context, slope).term)
    odd = [base for base, e in forms.factors(slope)[1] if e > 0 and e.p % 2]
    cores = [base for base in odd if base.op not in ("exp", "gamma")]  # whose sign is in doubt
    hardest = max((difficulty(core, name) for core in cores), default=(0, 0))
    return Version(hardest, function, scale, slope)


def _bounds_on(context: Context, name: Term) -> list[Theorem]:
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
    twin, between = (
        real_twin(name, *context.ordered, function),
        fresh("s", *context.ordered, function, *ends),
    )
    strangers = (low.variables | high.variables) - function.variables - {name}
    bounds = [f for f in _bounds_on(context, name) if strangers.isdisjoint(f.conclusion.variables)]
    bounds = [f for f in bounds if not _cuts_off(context, f.conclusion.args[1], name, ends)]
    kept = [h for h in context.ordered if name not in h.variables and _concerns(h, function)]
    inside = [lt(0, substitute(fact.conclusion.args[1], {name: twin})) for fact in bounds]
    inside += [lt(low, twin)] * (name not in low.variables and low.variables <= function.variables)
    inside += [lt(twin, high)] * (
        name not in high.variables and high.variables <= function.variables
    )
    wanted = build(kind, 0, slope_of(substitute(function, {name: twin}), twin))
    slope = instantiate(deepening(context.under(kept + inside), wanted, effort), ((twin, between),))
    around = [*kept, *[fact.conclusion for fact in bounds]]
    around += [
        h for h in context.ordered if forms.is_linear(h) or not strangers.isdisjoint(h.variables)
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
    context: Context, goal: Term, version: Version, name: Term, anchor: Term, side: int, effort: int
) -> Theorem:
    """The goal, where the variable lies on this side of the anchor and the function grows away."""
    start = substitute(version.function, {name: anchor})
    known = attempt(deepening, context, build(goal.op, 0, start), effort)
    kind = "le" if known else "lt"
    known = known or deepening(context, need(goal.op == "lt" and le(0, start)), effort)
    ends = (anchor, name) if side > 0 else (name, anchor)
    growth = increase(context, side * version.function, name, ends, kind, effort)
    return _rescaled(context, goal, version, growth, known)


def _rescaled(context: Context, goal: Term, version: Version, *parts: Theorem) -> Theorem:
    terms = [(lt(0, version.scale), part.conclusion) for part in parts]
    return context.close(combination(goal, *terms), *parts)


def descending(context: Context, goal: Term, effort: int) -> Theorem:
    """Differentiate in one of several variables, and finish where the function is least."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 or forms.is_opaque(polynomial))
    need(effort > 3 or not _logs_are_better(context, polynomial))
    for name, version in _candidates(context, polynomial, effort):
        easier = version.difficulty[0] < difficulty(polynomial, name)[0]
        for anchor in _anchors(context, version, name):
            start = le(0, substitute(version.function, {name: anchor}))
            away = le(0, (name - anchor) * version.slope)
            if context.is_plausible(away) and context.is_plausible(start):
                inner = effort - (not easier)
                if theorem := attempt(_around, context, goal, version, name, anchor, inner):
                    return theorem
    raise Failed


def by_critical_point(context: Context, goal: Term, effort: int) -> Theorem:
    """The least value is at the critical point or at a bound, whichever the parameters allow."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 and not _logs_are_better(context, polynomial))
    for name, version in _candidates(context, polynomial, effort):
        bounds = [forms.solved_for(f.conclusion.args[1], name) for f in _bounds_on(context, name)]
        for zero in _zeros(context, version.slope, name):
            for _, bound in filter(None, bounds):
                order = le(bound, zero)
                varies = all(map(context.counterexample, (order, le(zero, bound))))
                if varies and forms.size(zero) <= _LARGEST_POINT:
                    return split(context, order, goal, effort)
    raise Failed


def _logs_are_better(context: Context, polynomial: Term) -> bool:
    """Whether it compares two products, each of which keeps its sign."""
    operators = {atom.op for atom in forms.atoms(polynomial) if atom.variables}
    kinds = forms.kinds(polynomial)
    changing = (all(context.counterexample(le(0, s * kind)) for s in (1, -1)) for kind in kinds)
    plain = len(kinds) == 2 and operators.isdisjoint((*_ISOLATED, "sin", "cos"))
    return plain and not any(changing)


def _candidates(context: Context, polynomial: Term, effort: int) -> list[tuple[Term, Version]]:
    functions = [atom for atom in forms.atoms(polynomial) if atom.args and atom.variables]
    found = [
        (name, version)
        for name in sorted(polynomial.variables, key=rank)
        if effort > 2 or any(name in a.variables or a.op == "log" for a in functions)
        if not any(name in a.variables for a in forms.atoms(polynomial) if forms.is_opaque(a))
        for place, version in enumerate(versions(context, polynomial, name))
        if place < 2 or version.scale is ONE or effort > 2
    ]
    return sorted(found, key=lambda candidate: candidate[1].difficulty)


def _anchors(context: Context, version: Version, name: Term) -> Iterator[Term]:
    zeros = [base for base, exponent in forms.factors(version.slope)[1] if exponent > 0]
    moving = [a for a in forms.atoms(version.slope) if a.op in _ISOLATED and name in a.variables]
    alike = combinations(moving, 2)
    zeros += [forms.collected(a.args[-1] - b.args[-1]) for a, b in alike if a.op == b.op][:1]
    limits = [fact.conclusion.args[1] for fact in _bounds_on(context, name)]
    lines = [forms.solved_for(p, name) for p in (*limits, *zeros) if name in p.variables]
    others = sorted(version.function.variables - {name}, key=rank)
    found = dict.fromkeys([*[line[1] for line in lines if line], ZERO, ONE, *others])
    yield from found
    # A function that is level at a bound may be symmetric about it.
    for line in filter(None, lines[: len(limits)]):
        if _seems_zero(context, version.slope, name, line[1]):
            yield from (
                forms.collected(2 * line[1] - anchor) for anchor in found if anchor is not line[1]
            )


def _seems_zero(context: Context, term: Term, name: Term, point: Term) -> bool:
    value = substitute(term, {name: point})
    return not context.counterexample(eq(value, 0))


def at_centre(context: Context, goal: Term, effort: int) -> Theorem:
    """Split where the first and third derivatives vanish, as they do at a centre of symmetry."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 and not _logs_are_better(context, polynomial))
    for name, version in _candidates(context, polynomial, 2):
        if name.op == "real" and version.difficulty[0] <= 2:
            third = normalised(context, slope_of(slope_of(version.slope, name), name)).term
            for centre in _zeros(context, third, name):
                if _seems_zero(context, version.slope, name, centre) and is_open(
                    context, le(name, centre)
                ):
                    halves = (le(name, centre), lt(centre, name))
                    proofs = [descending(context.assuming(half), goal, effort) for half in halves]
                    return join_cases(context, halves[0], *proofs)
    raise Failed


def _zeros(context: Context, term: Term, name: Term) -> Iterator[Term]:
    """Those of the factors that are linear in the variable or in its exponential."""
    for base, exponent in forms.factors(term)[1]:
        for unknown in (name, exp(name)) if exponent > 0 else ():
            line = unknown in forms.atoms(base) and forms.solved_for(base, unknown)
            if line and name not in line[1].variables:
                yield line[1] if unknown is name else normalised(context, log(line[1])).term


def _around(
    context: Context, goal: Term, version: Version, name: Term, anchor: Term, effort: int
) -> Theorem:
    deepening(context, le(0, substitute(version.function, {name: anchor})), effort)
    for side, order in ((1, le(anchor, name)), (-1, le(name, anchor))):
        if context.find(order, 1):
            return from_anchor(context, goal, version, name, anchor, side, effort)
    above = le(anchor, name)
    proofs = [
        from_anchor(context.assuming(case), goal, version, name, anchor, side, effort)
        for case, side in ((above, 1), (opposite(above), -1))
    ]
    return join_cases(context, above, *proofs)


def by_concavity(context: Context, goal: Term, effort: int) -> Theorem:
    """A concave function is least at an end."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 and not _logs_are_better(context, polynomial))
    return first(
        attempt(_concave, context, goal, version, name, effort - 1)
        for name, version in _candidates(context, polynomial, effort)
        if name.op == "real"
    )


def _tightest(context: Context, lines: list[tuple[Term, Term]], side: int) -> Term:
    """The greatest of the lower bounds if the side is 1, else the least of the upper bounds."""
    limits = [limit for slope, limit in lines if not context.counterexample(lt(0, side * slope))]
    return first(
        limit
        for limit in limits
        if not any(context.counterexample(le(side * other, side * limit)) for other in limits)
    )


def _concave(context: Context, goal: Term, version: Version, name: Term, effort: int) -> Theorem:
    """Where f'(x) >= 0, f rises from the lower end to x; elsewhere it falls from x to the upper."""
    function, point = version.function, fresh("u", *context.ordered, goal)
    lines = [need(forms.solved_for(f.conclusion.args[1], name)) for f in _bounds_on(context, name)]
    ends = [_tightest(context, lines, side) for side in (1, -1)]
    wanted = [le(0, substitute(function, {name: end})) for end in ends]
    wanted.append(le(slope_of(version.slope, name), 0))
    need(not any(map(context.counterexample, wanted)))
    rising, proofs = le(0, slope_of(function, name)), []
    for side, case, end in ((1, rising, ends[0]), (-1, opposite(rising), ends[1])):
        known = deepening(context, le(0, substitute(function, {name: end})), effort)
        stretch, inner = ((end, name), (point, name)) if side > 0 else ((name, end), (name, point))
        within = context.assuming(lt(stretch[0], point), lt(point, stretch[1]))
        bend = increase(within, -rising.args[1], name, inner, goal.op, effort)
        moved = side * substitute(function, {name: point})
        sign = combination(build(goal.op, 0, slope_of(moved, point)), (bend.conclusion,), (case,))
        slope = within.close(sign, bend, assume(case))
        growth = context.close(by_slope(context, moved, point, stretch, slope), assume(case))
        proofs.append(_rescaled(context, goal, version, growth, known))
    return join_cases(context, rising, *proofs)
