"""Infinite and singular ends. Each is moved to 0+, where one term must outweigh the rest."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from math import lcm
from typing import NamedTuple

from flint import arb, fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.fractions import Field, is_root
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import ZERO, Term, build, le, lt, number, substitute, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import Rewriting, normalised
from gtproofs.prover.algebra.splitting import deepening
from gtproofs.prover.algebra.variables import changed
from gtproofs.prover.calculus.envelopes import Bounds, from_lower_bound, lower_bound, series_bounds
from gtproofs.prover.context import Context, Failed, attempt, check_time, need
from gtproofs.prover.segments import (
    End,
    Segment,
    is_smooth_at,
    outward,
    rational_near,
    value_at,
)
from gtproofs.prover.subdivision.branch_and_bound import with_free_angles

Finish = Callable[[Context], Theorem]
_RADII = [fmpq(1, 2**bits) for bits in (0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 26, 34, 48, 70)]
_ACCURACIES = 5
_CIRCLE = [(fmpq(2 * m * 5, 25 + m * m), fmpq(25 - m * m, 25 + m * m)) for m in range(-5, 5)]
_CIRCLE += [(-sine, -cosine) for sine, cosine in _CIRCLE]


def moved_to_zero(context: Context, goal: Term, segment: Segment, side: int) -> Theorem:
    """Substitute 1/t at an infinite end, and the distance from a finite one."""
    x, end, other = segment.variable, segment.end(side), need(segment.end(-side))
    if end:
        return _changed(
            context,
            goal,
            x,
            end.value - side * x,
            side * (end.value - x),
            End(ZERO, end.excluded),
            other,
        )
    return _changed(context, goal, x, side / x, side / x, End(ZERO, True), other)


def _changed(
    context: Context, goal: Term, x: Term, old: Term, new: Term, low: End, other: End
) -> Theorem:
    """Prove the goal with `old` put for x, then put its inverse `new` for x."""
    high = End(
        forms.collected(normalised(context, substitute(new, {x: other.value})).term), other.excluded
    )
    return changed(context, goal, x, old, new, 1, Segment(x, low, high).conditions)


def simplified(context: Context, goal: Term, segment: Segment) -> Theorem | None:
    """Remove the roots of t and the arctangents of large numbers. None if there are none."""
    polynomial, t = goal.args[1], segment.variable
    order = lcm(
        *[int(p.args[1].data.q) for p in subterms(polynomial) if is_root(p) and p.args[0] is t]
    )
    if order > 1:
        return _changed(
            context, goal, t, t**order, t ** fmpq(1, order), need(segment.low), need(segment.high)
        )
    for atom in forms.atoms(polynomial):
        if atom.op == "atan" and not is_smooth_at(atom, t, ZERO):
            steps, (inner,) = Rewriting(context, polynomial), atom.args
            if context.find(lt(inner, 0), 1):
                steps.use(law("atan is odd", inner))
                inner = -inner
            steps.use(law("atan of a reciprocal", inner))
            return steps.conclude(goal, deepening(context, build(goal.op, 0, steps.term), 1))
    return None


def estimate(context: Context, goal: Term, segment: Segment) -> tuple[Term | None, Finish]:
    """How far from 0 an estimate seems to hold (None for all the way), and its proof there."""
    t, top = segment.variable, outward(need(segment.high).value, False)
    singular = [a for a in forms.atoms(goal.args[1]) if a.args and not is_smooth_at(a, t, ZERO)]
    bounds = {a: b for a in singular if (b := series_bounds(a) or _tangent_bounds(a, segment))}
    for radius in [None, *[number(radius) for radius in _RADII if radius < top]]:
        check_time()
        near = segment.cut_at(radius)[0] if radius else segment
        finish = (
            attempt(_enveloped, goal, near, bounds, context)
            if bounds
            else attempt(_by_dominant_term, goal, near, singular)
        )
        if finish:
            return radius, finish
    raise Failed


def _tangent_bounds(atom: Term, segment: Segment) -> Bounds | None:
    """A logarithm lies close to that of its argument's leading term."""
    t, inner = segment.variable, atom.args[0]
    if atom.op != "log" or inner is t:
        return None
    if is_smooth_at(inner, t, ZERO):
        power = _order([inner], t)
        size = need(value_at(inner / power, t, number(fmpq(1, 2**60))))
        leading = Fraction(float(size)).limit_denominator(1000) * power
    elif inner.op == "add":
        leading = max(inner.args, key=lambda part: _sampled(part, segment)[0].mid())
    else:
        return None
    ratios = (inner / leading, leading / inner)
    return lambda accuracy: [law("log lies below its tangent", ratio) for ratio in ratios]


def _order(terms: list[Term], t: Term) -> Term:
    """The power of t that the largest of the terms follows near 0."""
    sizes = []
    for bits in (20, 40):
        values = [value_at(term, t, number(fmpq(1, 2**bits))) for term in terms]
        sizes.append(
            max(need([abs(v).mid() for v in values if v is not None and not v.contains(0)]))
        )
    return t ** round(float((sizes[0] / sizes[1]).log() / arb(2).log()) / 20)


def _enveloped(goal: Term, near: Segment, bounds: dict[Term, Bounds], context: Context) -> Finish:
    for accuracy in range(_ACCURACIES):
        rest, multiples = lower_bound(
            context, goal.args[1], bounds, accuracy, near.looks_nonnegative
        )
        at_end = value_at(rest, near.variable, need(near.high).value)
        if at_end is not None and at_end > 0 and near.looks_nonnegative(rest):
            return partial(from_lower_bound, goal=goal, rest=rest, multiples=multiples, effort=1)
    raise Failed


class _Part(NamedTuple):
    """A summand weight * growth, where growth > 0 and weight >= lowest * power."""

    weight: Term
    growth: Term
    power: Term
    lowest: fmpq

    @property
    def size(self) -> Term:
        return self.power * self.growth


def _by_dominant_term(goal: Term, near: Segment, singular: list[Term]) -> Finish:
    t, waves = near.variable, [p for p in subterms(*singular) if p.op in ("sin", "cos")]
    angles: list[Term] = []
    for wave in waves:  # inner ones come first
        if not is_smooth_at(_at_all_angles(wave, angles)[0], t, ZERO):
            angles.append(wave.args[0])
    field = Field(goal.args[1])
    growing = [
        index
        for index, base in enumerate(field.bases)
        if base in singular and not is_smooth_at(_at_all_angles(base, angles)[0], t, ZERO)
    ]
    parts = [
        _part(
            forms.as_term(field, weight),
            forms.as_term(field, field.ring.term(exp_vec=key)),
            near,
            angles,
        )
        for key, weight in forms.grouped(field.quotient(goal.args[1])[0], growing).items()
    ]
    need(len(parts) > 1 or angles)
    dominant = max(parts, key=lambda part: _sampled(part.size, near)[0].mid())
    ratios_to_dominant = {
        p: _ratio_bound(p.size / dominant.size, near)
        for p in parts
        if p.lowest < 0 and p is not dominant
    }
    spare = dominant.lowest + sum(part.lowest * bound for part, bound in ratios_to_dominant.items())
    need(spare > 0)

    def finish(context: Context) -> Theorem:
        terms: list[tuple[Term, ...]] = [(number(spare), lt(0, dominant.size))]
        lemmas = []
        for part in parts:
            lemmas.append(_bounded_below(context, part, near, angles))
            terms.append((lemmas[-1].conclusion, le(0, part.growth)))
            if part in ratios_to_dominant:
                terms.append(
                    (number(-part.lowest), le(part.size, ratios_to_dominant[part] * dominant.size))
                )
            elif part is not dominant:
                terms.append((number(part.lowest), le(0, part.size)))
        return context.close(combination(goal, *terms), *lemmas, effort=1)

    return finish


def _sampled(term: Term, near: Segment) -> list[arb]:
    values = [*near.values(term), value_at(term, near.variable, need(near.high).value)]
    return need([value for value in values if value is not None])


def _part(weight: Term, growth: Term, near: Segment, angles: list[Term]) -> _Part:
    t = near.variable
    if _sampled(growth, near)[0] < 0:
        weight, growth = -weight, -growth
    need(all(value > 0 for value in _sampled(growth, near)))
    weights = _at_all_angles(weight, angles)
    power = _order(weights, t)
    ratios = [value.mid() for each in weights for value in _sampled(each / power, near)]
    least, spread = min(ratios), max(ratios) - min(ratios)
    return _Part(
        weight, growth, power, rational_near(least - abs(least) / 64 - spread / 32, 8, False)
    )


def _at_all_angles(term: Term, angles: list[Term]) -> list[Term]:
    """The term with points of the unit circle put for the sines and cosines that oscillate."""
    angles = [angle for angle in angles if forms.occurs(angle, term)]
    need(len(angles) <= 2)
    names = [build(name, angle) for angle in angles for name in ("sin", "cos")]
    points = product(_CIRCLE[:: len(angles) ** 2 or 1], repeat=len(angles))
    values = ([number(value) for pair in point for value in pair] for point in points)
    return list(dict.fromkeys(substitute(term, dict(zip(names, v, strict=True))) for v in values))


def _ratio_bound(ratio: Term, near: Segment) -> fmpq:
    """A little above a ratio that is monotone near 0."""
    values = _sampled(ratio, near)
    steps = [after - before for before, after in zip(values, values[1:], strict=False)]
    need(not any(step < 0 for step in steps) or not any(step > 0 for step in steps))
    return rational_near(max(value.mid() for value in values) * 65 / 64 + arb(2) ** -200, 8, True)


def _bounded_below(context: Context, part: _Part, near: Segment, angles: list[Term]) -> Theorem:
    goal = le(part.lowest * part.power, part.weight)
    if not any(forms.occurs(angle, part.weight) for angle in angles):
        return deepening(context, goal, 1)
    reduced = lt(0, forms.collected(part.weight / part.power - part.lowest))
    box = {near.variable: (fmpq(0), outward(need(near.high).value, True))}
    proof = with_free_angles(context, reduced, box, angles)
    return context.close(combination(goal, (reduced, le(0, part.power))), proof)
