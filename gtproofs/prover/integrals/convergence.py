"""That an integral converges, or that it does not."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice

from flint import arb

from gtproofs.kernel.algebra import combination, identity
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.compactness import extreme_value
from gtproofs.kernel.definedness import necessary_conditions
from gtproofs.kernel.facts import symbols
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    defined,
    eq,
    le,
    lt,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.kernel.values import enclose
from gtproofs.logic.deduction import (
    at,
    consequence,
    defined_by,
    instance,
    taking,
    using,
    written_out,
)
from gtproofs.logic.totals import comparison
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.forward import applied, hence
from gtproofs.prover.integrals import corners, majorants
from gtproofs.prover.integrals.bounding import dominated
from gtproofs.prover.integrals.closed_forms import closed_form
from gtproofs.prover.integrals.intervals import Integral, completed, substituted, value_of
from gtproofs.prover.integrals.limits import decay_of, limit_at_infinity, with_limit
from gtproofs.prover.integrals.products import seems
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

Beyond = Callable[[Scope, Term, Callable[[Scope, Term], Theorem]], Theorem]

_STEP = ONE / 2**100


def converges(scope: Scope, integral: Integral) -> Theorem:
    methods = (_proper, _at_each_end, _by_majorant)
    return first(attempt(method, scope, integral) for method in methods)


def _proper(scope: Scope, integral: Integral) -> Theorem:
    body, x, low, high = integral
    bounded = scope.close(extreme_value(body, (x, need(low), need(high))), depth=ARITHMETIC)
    ceiling = scope.fresh("B", integral.term, x)
    stated = body_at(bounded.conclusion, ceiling)
    within = scope.assuming(stated)
    size = integral.inside(within).close(applied(assume(stated), x))
    known = closed_form(scope, integral.having(ceiling))
    return taking(ceiling, bounded, dominated(within, integral.span, x, size, known))


def middle_of(integral: Integral) -> Term:
    _, _, low, high = integral
    return collected((low + high) / 2 if low and high else low + 1 if low else (high or ONE) - 1)


def _at_each_end(scope: Scope, integral: Integral) -> Theorem:
    cut = middle_of(integral)
    parts = [
        attempt(_proper, scope, part) or _outwards(scope, part, cut) for part in integral.parts(cut)
    ]
    return defined_by(
        completed(scope, integral.fact("from two parts", c=cut), *parts), integral.term
    )


def _outwards(scope: Scope, integral: Integral, cut: Term) -> Theorem:
    """The range is mapped to (1, inf), with the cut going to 1."""
    body, x, low, high = integral
    end, side = (high, ONE) if low is cut else (low, -ONE)
    u = scope.fresh("u", x, integral.term)
    if end:
        width = collected(cut - end)
        forth, back, speed = width / (x - end), end + width / u, -side * width / u**2
    else:
        forth, back, speed = 1 + side * (x - cut), collected(cut + side * (u - 1)), ONE
    image = Integral(substitute(body, {x: back}) * speed, u, ONE, None)

    def beyond(inner: Scope, far: Term, bound: Callable[[Scope, Term], Theorem]) -> Theorem:
        near, tail = image.parts(far)
        size = bound(tail.inside(inner), u)
        known = closed_form(inner, tail.having(value_of(size)))
        parts = _proper(inner, near), dominated(inner, tail.span, u, size, known)
        return defined_by(completed(inner, image.fact("from two parts", c=far), *parts), image.term)

    same = using(identity(image.term, image.term), like_a_power(scope, image.body, u, beyond))
    return defined_by(substituted(scope, integral, forth, back, image, same), integral.term)


def like_a_power(scope: Scope, term: Term, t: Term, conclude: Beyond) -> Theorem:
    """What follows from |term| <= 1/t^p beyond some number above 1, for some p above 1.

    `conclude` is given a scope, that number, and a function that proves the bound at a point.
    """
    power = decay_of(scope, term, t)
    order = collected((1 - power) / 2) if power else 2 * ONE
    scope.prove(lt(1, order))
    limit = scope.close(
        with_limit(limit_at_infinity(scope, term * t**order, t), ZERO), depth=ARITHMETIC
    )
    somewhere = scope.close(consequence(instance(written_out(limit, "tends"), 1)))
    start, far = (scope.fresh(stem, term, t) for stem in ("start", "far"))
    stated = body_at(somewhere.conclusion, start)

    def bound(inner: Scope, point: Term) -> Theorem:
        values = {symbols.a: substitute(term, {t: point}), symbols.b: point**order}
        return completed(
            inner, at(_divided(), values), completed(inner, applied(assume(stated), point))
        )

    within = scope.assuming(stated)
    theorem = conclude(within.assuming(le(start, far), lt(1, far)), far, bound)
    return taking(
        start, somewhere, within.close(at(theorem, {far: absolute(start) + 2}), depth=ARITHMETIC)
    )


@cache
def _divided() -> Theorem:
    a, b = symbols.a, symbols.b
    return hence(le(absolute(a), 1 / b), lt(0, b), lt(absolute(a * b - 0), 1))


def _by_majorant(scope: Scope, integral: Integral) -> Theorem:
    body, x, low, high = integral
    inner = integral.inside(scope)
    for other in islice(
        majorants.bounds(inner, absolute(body), x, [e for e in (low, high) if e], True), 12
    ):
        known = attempt(closed_form, scope, integral.having(other))
        if known and (size := inner.find(le(absolute(body), other), ARITHMETIC)):
            return dominated(scope, integral.span, x, size, known)
    raise Failed


def diverges(scope: Scope, integral: Integral) -> Theorem:
    """A contradiction, where the integral is known to be defined."""
    body, x, low, high = integral
    for part in subterms(body):
        for condition in necessary_conditions(part) if x in part.free and not part.loose else ():
            gap = condition.args[1] - condition.args[0]
            for point in [*(attempt(corners.zeros, scope, gap, x) or ()), middle_of(integral)]:
                if theorem := attempt(_undefined_at, scope, integral, point):
                    return theorem
    return first(
        attempt(_beyond_a_log, scope, integral, side, step * ONE)
        for step in (1, 64)
        for side in (1, -1)
    )


def _undefined_at(scope: Scope, integral: Integral, point: Term) -> Theorem:
    need(not scope.find(defined(substitute(integral.body, {integral.x: point}))))
    need(not _seems_harmless(integral, point))
    fact = integral.span.fact("has defined terms", integral.function(integral.body), x=point)
    return scope.knowing(scope.close(fact, depth=ARITHMETIC)).prove(FALSE, ARITHMETIC)


def _seems_harmless(integral: Integral, point: Term) -> bool:
    """Whether a reader would integrate across this gap, as across 0 in sin(x)/x."""

    def mass(step: Term) -> arb:
        body = substitute(integral.body, {integral.x: point + step})
        return arb(enclose(absolute(step * body), {}, 3))

    with suppress(Undefined, Unsettled):
        return all(3 * mass(side * _STEP**2) <= mass(side * _STEP) for side in (1, -1))
    return False


def _beyond_a_log(scope: Scope, integral: Integral, side: int, step: Term) -> Theorem:
    """Towards one end the integrand is beyond a multiple of 1/distance, whose integral is a log."""
    body, x, low, high = integral
    middle, end = middle_of(integral), high if side > 0 else low
    cut = collected(end + (middle - end) / step if end else middle + side * step)
    part, z = integral.parts(cut)[side > 0], scope.fresh("z", integral.term, x)
    distance = side * (end - x) if end else side * (x - cut) + 1
    scale = 2 / substitute(distance * body, {x: cut})
    need(seems(part.inside(scope), le(1 / distance, scale * body)))
    steep = part.inside(scope).prove(le(1 / distance, scale * body), ARITHMETIC)
    exists = scope.close(integral.fact("in two parts", c=cut), depth=ARITHMETIC)
    # Up to this point the integral of 1/distance is z, which may be any positive number.
    inner, far = (
        scope.assuming(lt(0, z)),
        end + (cut - end) * exp(-z) if end else cut + side * (exp(z) - 1),
    )
    split = completed(inner, part.fact("in two parts", c=far), exists)
    near, rest = part.parts(far)[::side]
    log_of = closed_form(inner, near.having(1 / distance))
    lemmas = [split, log_of, inner.prove(eq(value_of(log_of), z), ARITHMETIC)]
    for piece, summands in ((near, [(scale, body), (-ONE, 1 / distance)]), (rest, [(scale, body)])):
        within = piece.inside(inner)
        theorem = within.knowing(within.close(steep, depth=ARITHMETIC)).prove(
            le(0, add(*[c * u for c, u in summands])), ARITHMETIC
        )
        lemmas.append(
            completed(
                inner, comparison(piece.span, x, summands), piece.everywhere(theorem), split, log_of
            )
        )
    rows = [(split.conclusion, -scale), (log_of.conclusion, -ONE), (lemmas[2].conclusion, -ONE)]
    unbounded = combination(
        le(z, scale * part.term), *rows, *[(each.conclusion,) for each in lemmas[3:]]
    )
    unbounded = at(completed(inner, unbounded, *lemmas), {z: absolute(scale * part.term) + 1})
    w = scope.fresh("w", integral.term)
    absurdity = at(hence(FALSE, le(absolute(w) + 1, w)), {w: scale * part.term})
    positive = at(hence(lt(0, absolute(w) + 1)), {w: scale * part.term})
    return completed(scope, using(using(absurdity, unbounded), positive), exists)
