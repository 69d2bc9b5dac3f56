"""Interval arithmetic with exact ends, on a formula as it is written.

Unlike balls, exact ends survive where the bound is attained, as in cos(x) exp(-y^2) <= 1.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from flint import fmpq

from gtproofs.kernel.algebra import by_signs, combination, gap
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    build,
    is_variable,
    le,
    mul,
    number,
    variable,
)
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.splitting import deepening
from gtproofs.prover.context import Context, attempt, joined, need
from gtproofs.prover.polynomials.squares import sum_of_squares
from gtproofs.prover.rounding import folded, value_of
from gtproofs.prover.segments import outward, range_of

_INCREASING = ("exp", "log", "atan", "sinh", "tanh")
_LARGEST_GOAL, _LARGEST_END, _TINY = 130, 10, fmpq(1, 10**30)
_ROUND_BOUNDS = (1, 2, 10, 1000)
_PLACES = variable("a"), variable("b")


class _Range(NamedTuple):
    """Theorems low <= term and term <= high, with constant ends."""

    low: Theorem | None
    high: Theorem | None

    @property
    def ends(self) -> list[Term | None]:
        return [bound.conclusion.args[i] if bound else None for i, bound in enumerate(self)]


def as_written(context: Context, goal: Term, effort: int) -> Theorem:
    """A sum of squares and the like needs no expanding."""
    return context.close(by_signs(goal, gap(goal)))


def by_extremes(context: Context, goal: Term, effort: int) -> Theorem:
    """Bound each part by constants, from the variables outwards."""
    need(len(goal.variables) > 1 and not forms.is_opaque(goal))
    need(all(name.op == "real" for name in goal.variables))
    need(not all(side.variables for side in goal.args))
    need(forms.size(goal) <= _LARGEST_GOAL)
    need(not context.scan.interval(gap(goal))[0] < -1e-9)
    bound = need(_range(context, gap(goal)).low)
    need(not value_of(bound.conclusion.args[0]) < 0)
    spare = context.prove(build(goal.op, 0, bound.conclusion.args[0]), effort)
    return context.close(combination(goal, (bound.conclusion,), (spare.conclusion,)), bound, spare)


def _range(context: Context, term: Term) -> _Range:
    if not term.variables:
        same = context.close(combination(le(term, term)))
        return _Range(same, same)
    bounds = enumerate(_exact_range(context, term))
    return _Range(*[bound and _shortened(context, bound, side) for side, bound in bounds])


def _shortened(context: Context, bound: Theorem, side: int) -> Theorem:
    """An end with a long formula is hardly attained, so a nearby rational serves as well."""
    end, term = bound.conclusion.args[side], bound.conclusion.args[1 - side]
    if forms.size(end) <= _LARGEST_END:
        return bound
    nearby = outward(end + (2 * side - 1) * _TINY, bool(side))
    nearby = number(0 if abs(nearby) < 2 * _TINY and (value_of(end) < 0) == side else nearby)
    goal, slack = (
        (le(term, nearby), le(end, nearby)) if side else (le(nearby, term), le(nearby, end))
    )
    return context.close(combination(goal, (bound.conclusion,), (slack,)), bound)


def _exact_range(context: Context, term: Term) -> _Range:
    if is_variable(term):
        segment = range_of(context, term)
        ends = [end.value if end else None for end in (segment.low, segment.high)]
        return _Range(*[context.find(g, 1) if g else None for g in _between(term, *ends)])
    if term.op in ("sin", "cos"):
        bounds = [law(f"{term.op} is bounded", *term.args, side) for side in (-ONE, ONE)]
        goals = zip((le(-1, term), le(term, 1)), bounds, strict=True)
        return _Range(
            *[context.close(joined(combination(g, (b.conclusion,)), b)) for g, b in goals]
        )
    return _added(context, term) if term.op == "add" else _composed(context, term)


def _between(term: Term, low: Term | None, high: Term | None) -> list[Term | None]:
    return [low and le(low, term), high and le(term, high)]


def _added(context: Context, term: Term) -> _Range:
    parts, bounds = [_range(context, part) for part in term.args], list[Theorem | None]()
    for side in (0, 1):
        known = [bound for part in parts if (bound := part[side])]
        end = add(*[bound.conclusion.args[side] for bound in known])
        goal = le(term, end) if side else le(end, term)
        rows = [(bound.conclusion,) for bound in known]
        bounds.append(
            context.close(combination(goal, *rows), *known) if len(known) == len(parts) else None
        )
    return _Range(*bounds)


def _composed(context: Context, term: Term) -> _Range:
    """Find the extremes of the outermost operation on fresh variables, and put the parts back."""
    if term.op == "mul":
        parts: Sequence[Term] = (mul(*term.args[:-1]), term.args[-1])
    elif term.op in (*_INCREASING, "abs", "cosh") or (
        term.op == "pow" and term.args[1].op == "num"
    ):
        parts = term.args[:1]
    else:
        return _Range(None, None)
    values = {place: part for place, part in zip(_PLACES, parts, strict=False) if part.variables}
    args = [place if part.variables else part for place, part in zip(_PLACES, parts, strict=False)]
    rest = term.args[1:] if term.op == "pow" else ()
    ranges = {place: _range(context, part) for place, part in values.items()}
    given = [g for place, found in ranges.items() for g in _between(place, *found.ends) if g]
    inner, shape = context.under(given), build(term.op, *args, *rest)
    ends = [ranges[arg].ends if arg in ranges else [arg, arg] for arg in args]
    proofs = [
        attempt(deepening, inner, g, 1) if g else None
        for g in _between(shape, *_extremes(term.op, ends, rest))
    ]
    lemmas = [bound for found in ranges.values() for bound in found if bound]
    pairs = tuple(values.items())
    return _Range(
        *[attempt(context.close, instantiate(p, pairs), *lemmas) if p else None for p in proofs]
    )


def _extremes(
    op: str, ends: Sequence[Sequence[Term | None]], rest: Sequence[Term]
) -> list[Term | None]:
    """A guess from the values at the corners and at 0. Far points stand for infinity."""
    far = number(10**6)
    choices = []
    for low, high in ends:
        inside = not (low and value_of(low) > 0) and not (high and value_of(high) < 0)
        choices.append([low or -far, high or far, *[ZERO] * inside])
    corners = {folded(build(op, *corner, *rest)): corner for corner in product(*choices)}
    finite = sorted(
        (c for c in corners if value_of(c).is_finite()), key=lambda c: value_of(c).mid()
    )
    found: list[Term | None] = []
    for value in (need(finite)[0], finite[-1]):
        is_limit = not {far, -far}.isdisjoint(corners[value])
        found.append(value if not is_limit else ZERO if abs(value_of(value)) < 1e-3 else None)
    return found


def within_implied_bounds(context: Context, goal: Term, effort: int) -> Theorem:
    """Add the bounds on each variable that curved conditions, such as x^2 + y^2 <= 1, imply."""
    need(not forms.is_linear(goal) and not forms.is_opaque(goal))
    need(context.base is not context)
    curves = list(filter(forms.is_rational, (fact.conclusion.args[1] for fact in context.facts)))
    need(
        all(
            any(len(forms.powers_of(c, name)) > 2 for c in curves) or _is_bounded(context, name)
            for name in goal.variables
        )
    )
    lemmas = list(_implied_bounds(context, goal))
    proof = deepening(context.assuming(*[lemma.conclusion for lemma in need(lemmas)]), goal, effort)
    return context.close(proof, *lemmas)


def _is_bounded(context: Context, name: Term) -> bool:
    return len(range_of(context, name).conditions) == 2


def _implied_bounds(context: Context, goal: Term) -> Iterator[Theorem]:
    segments = [range_of(context, name) for name in sorted(goal.variables, key=str)]
    for reach in (side * s.variable for s in segments for side in (-1, 1) if not s.end(side)):
        proofs = (attempt(sum_of_squares, context, le(reach, end), 0) for end in _ROUND_BOUNDS)
        yield need(next(filter(None, proofs), None))
