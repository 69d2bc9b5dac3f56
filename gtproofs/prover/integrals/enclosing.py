"""Numerical bounds on an integral that has no parameters."""

from __future__ import annotations

import math
from collections.abc import Iterator
from heapq import heappop, heappush

from flint import arb, ctx, fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.integration import PRECISION, piece, quadrature
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import ONE, Term, add, le, number, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.values import Evaluator
from gtproofs.logic.deduction import conjuncts
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals.bounding import Bounds, compared, dominated, sides_of
from gtproofs.prover.integrals.closed_forms import closed_form
from gtproofs.prover.integrals.convergence import middle_of
from gtproofs.prover.integrals.intervals import Integral, completed, value_of
from gtproofs.prover.memory import check_time
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

_MOST_PIECES, _DEEPEST = 1500, 100
_AT_INFINITY = [fmpq(-9), fmpq(-4), fmpq(-3), fmpq(-2), fmpq(-3, 2), fmpq(-5, 4), fmpq(-9, 8)]
_AT_A_POINT = [fmpq(0), fmpq(-1, 2), fmpq(-3, 4), fmpq(-7, 8)]


def value_at(term: Term, point: dict[Term, fmpq] | None = None) -> arb:
    try:
        with ctx.workprec(512):
            return arb(Evaluator(point or {}).value(term))
    except (Undefined, Unsettled):
        raise Failed from None


def rounded(value: arb, side: int, tolerance: float) -> Term:
    """A short rational beyond the ball, on one side."""
    scale = 10 ** max(0, 2 - math.floor(math.log10(tolerance)))
    with ctx.workprec(PRECISION):
        mantissa, exponent = (side * value * scale).upper().ceil().man_exp()
    return number(side * fmpq(mantissa * 2**exponent + 1, scale))


def enclosed(scope: Scope, integral: Integral, tolerance: float) -> Bounds:
    """Bounds that are about so far apart, if that can be had."""
    need(not integral.term.free)
    if found := attempt(_proper, scope, integral, tolerance):
        return found
    middle = middle_of(integral)
    halves = [_half(scope, half, middle, tolerance / 2) for half in integral.parts(middle)]
    return _joined(scope, integral, middle, *halves)


def _proper(scope: Scope, integral: Integral, tolerance: float) -> Bounds:
    body, x, low, high = integral.body, integral.x, need(integral.low), need(integral.high)
    scaled = (high - low) * substitute(body, {x: low + (high - low) * x})
    pieces: list[tuple[float, fmpq, fmpq, arb]] = []  # the widest first

    def add_piece(start: fmpq, end: fmpq) -> None:
        check_time(30)
        try:
            value = piece(scaled, x, start, end)
        except Undefined:
            raise Failed from None
        except Unsettled:
            need((end - start) * 2**_DEEPEST > 1)
            value = arb(0, math.inf)
        heappush(pieces, (-float(value.rad()), start, end, value))

    with ctx.workprec(PRECISION):
        add_piece(fmpq(0), fmpq(1))
        while len(pieces) < _MOST_PIECES and -2 * math.fsum(p[0] for p in pieces) > tolerance:
            _, start, end, _ = heappop(pieces)
            add_piece(start, (start + end) / 2)
            add_piece((start + end) / 2, end)
        total = sum((each[3] for each in pieces), arb(0))
    need(total.is_finite())
    cuts = map(number, sorted(start for _, start, _, _ in pieces)[1:])
    bounds = [rounded(total, side, tolerance) for side in (-1, 1)]
    below, above = conjuncts(completed(scope, quadrature(body, x, low, high, *bounds, *cuts)))
    return below, above


def _joined(scope: Scope, integral: Integral, cut: Term, *parts: Bounds) -> Bounds:
    known = [bound for part in parts for bound in part]
    return added(scope, completed(scope, integral.fact("from two parts", c=cut), *known), *parts)


def added(scope: Scope, split: Theorem, *parts: Bounds) -> Bounds:
    """Bounds on a total, from an equation that makes it the sum of the parts."""
    total = split.conclusion.args[0]
    lows, highs = zip(*parts, strict=True)
    low, high = (
        add(*[b.conclusion.args[side] for b in each]) for side, each in enumerate((lows, highs))
    )
    below, above = (
        completed(
            scope,
            combination(goal, (split.conclusion, side), *[(b.conclusion,) for b in each]),
            split,
            *each,
        )
        for goal, side, each in ((le(low, total), -ONE, lows), (le(total, high), ONE, highs))
    )
    return below, above


def _half(scope: Scope, integral: Integral, middle: Term, tolerance: float) -> Bounds:
    """The part nearest to the outer end is bounded by a power of the distance from it."""
    if found := attempt(_proper, scope, integral, tolerance):
        return found
    side = 1 if integral.low is middle else -1
    end, x = integral.high if side > 0 else integral.low, integral.x
    origin = end or collected(middle - side)
    distance = collected(side * (end - x) if end else side * (x - origin))

    def point(at_distance: Term) -> Term:
        return collected(origin + (-side if end else side) * at_distance)

    size = substitute(integral.body, {x: point(x)})
    for reach, scale, power in powers_above(size, x, tolerance, is_far=not end):
        near, tail = integral.parts(cut := point(reach))[::side]
        ceiling = scale * distance**power if power else scale
        if bound := tail.inside(scope).find(le(absolute(integral.body), ceiling), ARITHMETIC):
            parts = _proper(scope, near, tolerance / 2), _tail(scope, tail, bound)
            return _joined(scope, integral, cut, *parts)
    raise Failed


def powers_above(
    size: Term, x: Term, tolerance: float, is_far: bool, most: int = 60
) -> Iterator[tuple[Term, Term, fmpq]]:
    """Each r, c and p: |size| seems below c x^p beyond r, where the integral of that is small."""
    exponents = [*range(3, most + 1), most + 9, most + 40]
    places = [fmpq(2) ** (k if is_far else -k) for k in exponents]
    sizes = [abs(value_at(size, {x: place})) for place in places]
    for power in _AT_INFINITY if is_far else _AT_A_POINT:
        ratios = [
            float((each / arb(place) ** power).upper())
            for each, place in zip(sizes, places, strict=True)
        ]
        if ratios[-1] <= 1.5 * max(ratios[-12:-2]):
            for k, place in enumerate(places[:-2]):
                area = float(arb(place) ** (power + 1) / abs(power + 1))
                scale = max(2 * max(ratios[k:]), tolerance / area / 64)
                if math.isfinite(scale) and (scale * area < tolerance / 4 or k == most - 3):
                    yield number(place), number(fmpq(2) ** math.ceil(math.log2(scale))), power
                    break


def _tail(scope: Scope, tail: Integral, size: Theorem) -> Bounds:
    known = [closed_form(scope, tail.having(side * value_of(size))) for side in (-1, 1)]
    exists = dominated(scope, tail.span, tail.x, size, known[1])
    pairs = zip(sides_of(size), known, strict=True)
    below, above = (compared(scope, tail.span, tail.x, *pair, exists) for pair in pairs)
    return below, above
