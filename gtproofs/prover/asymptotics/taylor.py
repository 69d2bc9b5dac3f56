"""A function of one number near a point, with Taylor's bound on the remainder."""

from functools import cache, reduce
from math import factorial

from flint import fmpq

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.calculus import slope_of
from gtproofs.kernel.integration import differentiate
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ZERO,
    Term,
    add,
    eq,
    function_of,
    le,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, for_all, linked, restated, textbook, using
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.expansions import Expansion, added, multiplied, near, sides_of
from gtproofs.prover.asymptotics.thresholds import rounded_up
from gtproofs.prover.context import Failed, need
from gtproofs.prover.tactics.engine import scope_of
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

X = variable("[x]")
_RADII = (fmpq(1, 2), fmpq(1, 16), fmpq(1, 1000))


def near_point(
    approach: Approach, function: Term, argument: Term, centre: Term, precision: int
) -> Expansion:
    """The function, which is a term in X, at an argument that tends to the centre."""
    count, step = precision + 1, argument - centre
    values = [
        substitute(_derivative(function, j), {X: centre}) / factorial(j) for j in range(count)
    ]
    small = _small(approach, step, precision)

    def nested(inner: Expansion, value: Expansion) -> Expansion:
        product = multiplied(step * inner.term, small, inner, precision)
        return added(approach, value.term + product.term, [value, product], precision)

    main = reduce(nested, [approach.expand(value, 1) for value in reversed(values)])

    def sides() -> tuple[Theorem, Theorem, Term]:
        if centre.free:
            general = _remainder(approach.scope, function, centre, count)
        else:
            general = _at_number(function, centre, count)
        return sides_of(approach.close(at(general, {X: argument})))

    term = substitute(function, {X: argument})
    return near(term, main, absolute(step) ** count, precision, sides)


def _small(approach: Approach, step: Term, precision: int) -> Expansion:
    """Large terms have cancelled, so it may take more precision to keep enough small ones."""
    tries = []

    def is_enough(found: Expansion) -> bool:
        tries.extend([found] * (approach.growth(need(found.error)) < 0))
        return bool(tries) and (len(found.parts) >= precision - 1 or len(tries) > 2)

    found = approach.resolved(step, is_enough, precision)
    old = approach.steps.get(step)
    if not old or (not old.parts and found.parts):
        approach.steps[step] = found
    return found


@cache
def _derivative(function: Term, order: int) -> Term:
    return forms.collected(slope_of(_derivative(function, order - 1), X)) if order else function


@cache
def _at_number(function: Term, centre: Term, count: int) -> Theorem:
    return _remainder(scope_of([]), function, centre, count)


def _remainder(scope: Scope, function: Term, centre: Term, count: int) -> Theorem:
    """|f(X) - its first terms| <= M |X - centre|^count, for X within some radius of the centre."""
    radius, ceiling = _ceiling(function, centre, count)
    conditions = le(centre - radius, X), le(X, centre + radius)
    inside, step = scope.assuming(*conditions), X - centre
    top = _derivative(function, count)
    bound = inside.prove(le(absolute(top), ceiling), ARITHMETIC)
    flat = inside.prove(eq(absolute(step) ** 0, 1))
    bound = restated(le(absolute(top), ceiling * absolute(step) ** 0), bound, flat)
    for done in range(count):
        order = count - done - 1
        values = [substitute(_derivative(function, j), {X: centre}) for j in range(order, count)]
        terms = [v * step**j / factorial(j) if j else v for j, v in enumerate(values)]
        error = _derivative(function, order) - add(*terms)
        rule = differentiate(error, X)
        slope, given = rule.conclusion.args[1], bound.conclusion.args[0].args[0]
        same = linked(
            rule.conclusion.args[0], rule, *[identity(slope, given)] * (slope is not given)
        )
        steep = le(absolute(same.conclusion.args[0]), bound.conclusion.args[1])
        everywhere = for_all(
            X, inside.close(restated(steep, bound, same), depth=ARITHMETIC), *conditions
        )
        chosen = {"F": function_of(X, error), "a": centre, "b": radius, "c": ceiling, "y": X}
        fact = textbook("growth from a slope", **chosen, k=done)
        start = identity(substitute(error, {X: centre}), ZERO)
        bound = inside.close(using(fact, everywhere, start), depth=ARITHMETIC)
        ceiling /= done + 1
    return bound


def _ceiling(function: Term, centre: Term, order: int) -> tuple[fmpq, fmpq]:
    """A radius, and a guess at how large the derivative gets within it."""
    top = _derivative(function, order)
    for radius in _RADII:
        places = [centre + radius * fmpq(k, 8) for k in range(-12, 13)]
        point = dict.fromkeys(centre.variables, 0.37)
        sizes = [abs(approximate(substitute(top, {X: x}), point)) for x in places]
        if all(size < 1e30 for size in sizes):
            return radius, rounded_up(fmpq(int(4 * max(sizes[4:-4])) + 1), 1)
    raise Failed
