"""Jensen's inequality and its converse, for any kind of total.

Three totals whose terms are w, w t and w f(t) are related by any line that bounds f: the tangent
at the mean of t, or the chord between its extremes. The function f is found by solving for t.
"""

from itertools import permutations
from typing import NamedTuple

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.calculus import continuous, monotone, slope_of
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    build,
    defined,
    eq,
    le,
    lt,
    ne,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, rearranged
from gtproofs.logic.totals import Span
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.tactics.arithmetic import by_lemma, survey
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.signs import plainly
from gtproofs.prover.tactics.solving import isolated, shortest, tidied
from gtproofs.prover.tactics.termwise import (
    Linear,
    combined,
    linear_form,
    measures,
    spans,
    summed,
    views,
)

_MOST_TOTALS = 6


class _Triple(NamedTuple):
    span: Span
    values: Linear  # the total of w f(t), as a combination of those in sight
    points: Term  # the total of w t
    weights: Term  # the total of w
    name: Term  # the variable t
    function: Term

    def point(self, index: Term) -> Term:
        return _ratio(body_at(self.points, index), body_at(self.weights, index))

    def at(self, point: Term) -> Term:
        return substitute(self.function, {self.name: point})


def by_convexity(scope: Scope, goal: Term, depth: int) -> Theorem:
    triples = scope.once(_triples, goal) or ()
    return first(
        attempt(bound, scope, goal, triple, depth)
        for bound in (_by_tangent, _by_chord)
        for triple in triples
    )


def _ratio(above: Term, below: Term) -> Term:
    return shortest(tidied(above / below)) if below is not ONE else above


def _triples(scope: Scope, goal: Term) -> list[_Triple]:
    found = []
    given = spans(*[fact.conclusion for fact in scope.facts if fact.conclusion.op != "defined"])
    for span, among in spans(goal).items():
        _, index = scope.inside(span, goal)
        known = measures(scope, span)
        pool = [*dict.fromkeys([*known, *among, *given.get(span, ())])]
        wholes = (linear_form(view, among) for view in views(scope, goal))
        choices = [{t: c for t, c in form.items() if t is not ONE} for form in wholes]
        choices = [form for form in choices if len(form) > 1 and not spans(*form.values())]
        for values in [
            *choices,
            *[{total: ONE} for total in pool if total in among or total not in known],
        ]:
            body = add(*[scale * body_at(total, index) for total, scale in values.items()])
            for weights, points in permutations(pool[:_MOST_TOTALS], 2):
                if values.keys() - {weights, points}:
                    name = scope.fresh("t", goal, index)
                    terms = body, body_at(points, index), body_at(weights, index)
                    if function := attempt(_function, scope, index, name, *terms):
                        found.append(_Triple(span, values, points, weights, name, function))
    return found


def _function(scope: Scope, index: Term, name: Term, u: Term, v: Term, w: Term) -> Term:
    """f(name), such that u = w f(v/w)."""
    point, value = _ratio(v, w), _ratio(u, w)
    need(index in point.free)
    leaves = [atom for atom in atoms(point) if index in atom.free] or [index]
    candidates = [substitute(value, {point: name})]
    for leaf in leaves:
        if solution := isolated(leaf, point, name):
            candidates.append(substitute(value, {leaf: solution.value}))
    for candidate in candidates:
        samples = (scope.sample.having({index: place})(candidate) for place in (2, 3))
        if is_close(*samples):
            rest = {atom: ONE for atom in atoms(candidate) if index in atom.free}
            function = substitute(with_atoms(candidate, rest), {index: ONE})
            function = function if candidate is function and leaves == [point] else tidied(function)
            need(not any(name in atom.free for atom in atoms(function)))
            need(_bend(scope, name, function))
            return shortest(function)
    raise Failed


def _bend(scope: Scope, name: Term, function: Term) -> int:
    """1 if the function seems convex, -1 if concave, and 0 if straight."""
    places = (0.35, 0.4, 0.45)
    left, middle, right = (scope.sample.having({name: x})(function) for x in places)
    if is_close(left + right, 2 * middle):
        return 1 if "abs" in {part.op for part in forms.atoms(function)} else 0
    return 1 if (left + right - 2 * middle).real > 0 else -1


def _range(scope: Scope, triple: _Triple) -> list[Term]:
    """Bounds on the variable that hold at every point."""
    inner, index = scope.inside(triple.span, triple.points, triple.weights, triple.function)
    point, name = triple.point(index), triple.name
    below = forms.fraction(point)[1]
    need(below is ONE or plainly(inner, ne(forms.product(forms.factors(below)[1]), 0)))
    inner.prove(le(0, body_at(triple.weights, index)))
    stated = [r for r in survey(inner, le(0, point)).facts if r.op in ("lt", "le")]
    ends = [a for r in stated if point in r.args for a in r.args if index not in a.free]
    found = []
    for is_lower in (True, False):
        for end in dict.fromkeys([*ends, *[ZERO] * is_lower]):
            sides = (end, name) if is_lower else (name, end)
            bounds = (build(kind, *sides) for kind in ("lt", "le"))
            held = (b for b in bounds if inner.find(substitute(b, {name: point})))
            found += [bound] if (bound := next(held, None)) else []
    return found


def _by_tangent(scope: Scope, goal: Term, triple: _Triple, depth: int) -> Theorem:
    known = measures(scope, triple.span)
    weight, total = (known.get(each, each) for each in (triple.weights, triple.points))
    centre = shortest(total / weight)
    bounds = _range(scope, triple)

    def with_side(side: int) -> Theorem:
        lemma = le(0, side * (combined(triple.values) - weight * triple.at(centre)))

        def prove() -> Theorem:
            slope = substitute(slope_of(triple.function, triple.name), {triple.name: centre})
            line = _tangent(scope, triple, bounds, centre, side)
            theorem = _totalled(
                scope, triple, line, side, triple.at(centre) - slope * centre, slope
            )
            return by_lemma(scope, lemma, theorem.conclusion, lambda: theorem)

        return by_lemma(scope, goal, lemma, prove)

    side = _bend(scope, triple.name, triple.function)
    may_differ = not triple.function.variables <= {triple.name} or len(bounds) > 1
    sides = (side, -side) if may_differ or not atoms(centre) else (side,)
    return first(attempt(with_side, each) for each in sides)


def _tangent(scope: Scope, triple: _Triple, bounds: list[Term], centre: Term, side: int) -> Theorem:
    """side * (f(t) - the tangent at the centre) is not negative, for t within the bounds."""
    name, function = triple.name, side * triple.function
    other = scope.fresh("c", function, centre, name) if centre.free else centre
    slope = slope_of(function, name)
    value, rise = (substitute(term, {name: other}) for term in (function, slope))
    wanted = le(value + rise * (name - other), function)
    if other is centre:
        return scope.assuming(*bounds).prove(wanted, ARITHMETIC)
    within = []
    for bound in bounds:
        (end,) = (side for side in bound.args if side is not name)
        is_closed = bound.op == "le" and scope.find(defined(substitute(slope, {name: end})))
        kept = build("le" if is_closed else "lt", *bound.args)
        scope.prove(substitute(kept, {name: centre}), 2)
        within.append(substitute(kept, {name: other}))
    inner = scope.assuming(*bounds, *within)
    theorem = attempt(_by_second_derivative, inner, wanted, function, name, other)
    theorem = theorem or inner.find(wanted, ARITHMETIC)
    if not theorem and not atoms(centre):  # it may hold at this centre alone
        return scope.assuming(*bounds).prove(substitute(wanted, {other: centre}), ARITHMETIC)
    return at(need(theorem), {other: centre})


def _rising(
    scope: Scope, function: Term, name: Term, low: Term, high: Term, how: object
) -> Theorem:
    """function(low) <= function(high). `how` proves the sign of its slope, or is None."""
    closed, inner = (scope.assuming(o(low, name), o(name, high)) for o in (le, lt))
    wanted = le(0, slope_of(function, name))
    slope = how(inner, wanted) if callable(how) else inner.prove(wanted, ARITHMETIC)
    continuity = closed.prove(continuous(function, name))
    return scope.close(monotone(function, name, low, high, continuity, slope))


def _by_second_derivative(scope: Scope, wanted: Term, f: Term, t: Term, centre: Term) -> Theorem:
    """The slope increases, so f less its tangent falls towards the centre and rises beyond it."""
    s = scope.fresh("s", wanted)
    r = scope.fresh("r", wanted, s)
    slope = slope_of(f, t)
    excess = substitute(f, {t: s}) - substitute(slope, {t: centre}) * s

    def on_one_side(case: Scope) -> Theorem:
        is_beyond = le(centre, t) in case.hypotheses

        def by_slope(inner: Scope, goal: Term) -> Theorem:
            ends = (centre, s) if is_beyond else (s, centre)
            rising = _rising(inner, substitute(slope, {t: r}), r, *ends, None)
            return inner.close(rearranged(goal, rising))

        ends = (centre, t) if is_beyond else (t, centre)
        theorem = _rising(case, excess if is_beyond else -excess, s, *ends, by_slope)
        return case.close(rearranged(wanted, theorem))

    return scope.split(le(centre, t), on_one_side)


def _by_chord(scope: Scope, goal: Term, triple: _Triple, depth: int) -> Theorem:
    name, bounds = triple.name, _range(scope, triple)
    low = need(next((b.args[0] for b in bounds if b.args[1] is name), None))
    high = need(next((b.args[1] for b in bounds if b.args[0] is name), None))
    side = -_bend(scope, name, triple.function)
    slope = shortest((triple.at(high) - triple.at(low)) / (high - low))
    start = shortest(triple.at(low) - slope * low)
    difference = combined(triple.values) - start * triple.weights - slope * triple.points
    lemma = le(0, side * difference)

    def prove() -> Theorem:
        wanted = le(0, side * (triple.function - start - slope * name))
        line = scope.assuming(*bounds).prove(wanted, ARITHMETIC)
        theorem = _totalled(scope, triple, line, side, start, slope)
        return scope.close(rearranged(lemma, theorem))

    return by_lemma(scope, goal, lemma, prove)


def _totalled(
    scope: Scope, triple: _Triple, line: Theorem, side: int, start: Term, slope: Term
) -> Theorem:
    """The weighted total of `line`, whose gap is side * (f(t) - start - slope t)."""
    form = {total: side * scale for total, scale in triple.values.items()}
    for total, scale in ((triple.weights, start), (triple.points, slope)):
        form[total] = form.get(total, ZERO) - side * scale

    def pointwise(inner: Scope, index: Term, wanted: Term) -> Theorem:
        weight, point = body_at(triple.weights, index), triple.point(index)
        value = add(*[scale * body_at(total, index) for total, scale in triple.values.items()])
        same = (
            eq(weight * triple.at(point), value),
            eq(weight * point, body_at(triple.points, index)),
        )
        bound = inner.close(at(line, {triple.name: point}), depth=2)
        summands = (
            (le(0, weight), bound.conclusion),
            (same[0], side * ONE),
            (same[1], -side * slope),
        )
        return inner.close(combination(wanted, *summands), bound, depth=ARITHMETIC)

    return summed(scope, triple.span, form, "le", pointwise)
