"""Small general lemmas, each proved once and then instantiated."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from math import inf

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.connectives import any_of, disjoin
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute, cos, exp, floor, log, sin
from gtproofs.kernel.terms import FALSE, HALF, ONE, Operand, Term, build, eq, le, lt, variable
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, linked, using
from gtproofs.prover.forward import either_way, hence, shown
from gtproofs.prover.search import find_proof


def _w(x: Term) -> Term:
    return build("lambertw", x)


_STATEMENTS: dict[str, Callable[..., list[Term]]] = {  # the conditions, then the conclusion
    "negative power": lambda x, q: [le(1, x), le(q, 0), le(x**q, 1)],
    "large power": lambda x, q, c: [lt(0, c), lt(0, q), le(c ** (1 / q), x), le(c, x**q)],
    "large log": lambda x, c: [le(exp(c), x), le(c, log(x))],
    "log below a power": lambda x, a, q: [
        *(le(1, x), lt(0, a), lt(0, q)),
        le(log(x) ** a, (a / q) ** a * x**q),
    ],
    "below a maximum": lambda x, y: [le(x, build("max", x, y))],
    "also below a maximum": lambda x, y: [le(y, build("max", x, y))],
    "below abs": lambda x: [le(x, absolute(x))],
    "above -abs": lambda x: [le(-x, absolute(x))],
    "exp less a log": lambda u, g, q: [lt(0, g), eq(exp(u), g**q * exp(u - q * log(g)))],
    "exp less a term": lambda u, c: [eq(exp(u), exp(c) * exp(u - c))],
    "log less a factor": lambda u, g, q: [
        *(lt(0, g), lt(0, u)),
        eq(log(u), q * log(g) + log(u * g**-q)),
    ],
    "power less a factor": lambda u, a, g, q: [
        *(lt(0, g), lt(0, u)),
        eq(u**a, g ** (q * a) * (u * g**-q) ** a),
    ],
    "sin less a term": lambda u, c: [eq(sin(u), sin(c) * cos(u - c) + cos(c) * sin(u - c))],
    "cos less a term": lambda u, c: [eq(cos(u), cos(c) * cos(u - c) - sin(c) * sin(u - c))],
    "either side": lambda x, a, c: [
        le(c, 1 / absolute(x - a)),
        any_of(*[eq(x, a + side / (1 / absolute(x - a))) for side in (1, -1)]),
    ],
    "close together": lambda u, v, y, c: [
        *(lt(absolute(u - y), c), lt(absolute(v - y), c)),
        lt(absolute(u - v), 2 * c),
    ],
    "two limits": lambda u, v, y: [
        *[lt(absolute(u - z), absolute(y - v) / 2) for z in (v, y)],
        FALSE,
    ],
    "exp from 1 - u": lambda v, u: [eq(u, -v), le(1 - u, exp(v))],
    "exp to exp": lambda v, u: [eq(u, -v), le(exp(v), exp(-u))],
    "pow from 1 - u": lambda x, a, u: [le(0, x), le(1, a), eq(u, a * (1 - x)), le(1 - u, x**a)],
    "pow to exp": lambda x, a, u: [le(0, x), le(1, a), eq(u, a * (1 - x)), le(x**a, exp(-u))],
    "half is left": lambda u: [le(u, HALF), le(HALF, 1 - u)],
    "exp below 1": lambda u: [le(0, u), le(exp(-u), 1)],
    "exp below a power": lambda u: [lt(0, u), le(exp(-u), 5 / u**4)],
    "exp below its chord": lambda u: [le(0, u), le(u, HALF), le(exp(-u), 1 - u / 2)],
    "min is the first": lambda x, y: [lt(0, y), le(x / y, HALF), le(x, build("min", x, y))],
    "min below the first": lambda x, y: [le(build("min", x, y), x)],
    "min below the second": lambda x, y: [le(build("min", x, y), y)],
    "power of more": lambda x, y, a: [lt(0, y), le(y, x), le(a, 0), le(x**a, y**a)],
    "sum near its term": lambda x, y: [lt(0, y), le(x / y, HALF), le(x + y, 2 * y)],
    "floor less a share": lambda x: [eq(floor(x), x - absolute(x - floor(x)))],
    "past the floor": lambda x: [le(x, build("floor", x) + 1)],
    "floor": lambda x, n: [le(n, x), lt(x, n + 1), eq(build("floor", x), n)],
    "lambertw is large": lambda x: [le(3, x), le(1, _w(x))],
    "lambertw from above": lambda x, h: [lt(0, x), le(_w(x), h), le(log(x) - log(h), _w(x))],
    "lambertw from below": lambda x, h: [
        *(lt(0, x), lt(0, h), le(h, _w(x))),
        le(_w(x), log(x) - log(h)),
    ],
    "gamma's tail": lambda a, x: [
        *(lt(0, x), le(2 * a, x)),
        le(build("uppergamma", a, x), 2 * x ** (a - 1) * exp(-x)),
    ],
}


def _large_power(x: Term, q: Term, c: Term) -> Theorem:
    root, given = c ** (1 / q), [lt(0, c), lt(0, q)]
    rises = shown(law("powers increase", root, x, q), *given, le(root, x))
    return linked(c, hence(eq(c, root**q), *given), rises)


def _log_below_power(x: Term, a: Term, q: Term) -> Theorem:
    root, given = x ** (q / a), [le(1, x), lt(0, a), lt(0, q)]
    tangent, inside = law("log lies below its tangent", root), law("log of a power", x, q / a)
    scale = hence(lt(0, a / q), *given)
    steps = [(scale.conclusion, each) for each in (tangent.conclusion, inside.conclusion)]
    linear = combination(le(log(x), a / q * root), steps[0], (-ONE, *steps[1]), steps[0][:1])
    rises = using(law("powers increase", log(x), a / q * root, a), linear)
    tidy = hence(eq(rises.conclusion.args[1], (a / q) ** a * x**q), *given)
    whole = using(linked(log(x) ** a, rises, tidy), tangent, inside, scale)
    return shown(whole, *given)


def _either_side(x: Term, a: Term, c: Term) -> Theorem:
    given, goal = _STATEMENTS["either side"](x, a, c)

    def within(case: Term) -> Theorem:
        part = goal.args[case is not le(a, x)]
        return using(disjoin(goal, part), hence(part, case, given))

    return either_way(le(a, x), within)


_BY_HAND: dict[str, Callable[..., Theorem]] = {
    "either side": _either_side,
    "large power": _large_power,
    "log below a power": _log_below_power,
}


@cache
def _proved(name: str) -> tuple[Theorem, list[Term]]:
    names = [variable(x, integer=x == "n") for x in signature(_STATEMENTS[name]).parameters]
    *conditions, conclusion = _STATEMENTS[name](*names)
    if name in _BY_HAND:
        return _BY_HAND[name](*names), names
    return find_proof(conclusion, conditions, inf), names


def lemma(name: str, *values: Operand) -> Theorem:
    theorem, names = _proved(name)
    return at(theorem, dict(zip(names, values, strict=True)))
