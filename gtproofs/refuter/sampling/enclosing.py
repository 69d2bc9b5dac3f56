"""A comparison of suprema under a finite distribution, from bounds that are proved of each."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from flint import arb, ctx, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.terms import Term, body_at, le, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.values import Evaluator, settle
from gtproofs.logic.deduction import for_all, linked, using
from gtproofs.logic.sampling import kind
from gtproofs.prover.context import Failed, need
from gtproofs.prover.sampling.folds import below_sup, least_bound
from gtproofs.prover.sampling.ranges import range_of
from gtproofs.prover.sampling.shapes import places_for, totals
from gtproofs.refuter.sampling.calculating import Calculator
from gtproofs.refuter.sampling.suprema import peak

_MARGINS = (2, 5, 9, 14, 20, 30)  # bits; a wide margin makes a short proof
Bounds = Mapping[Term, tuple[fmpq, fmpq]]


def by_enclosures(calculator: Calculator, goal: Term) -> Theorem:
    if goal.op == "le" and kind(goal.args[0]) == "sup" and not totals(goal.args[1]):
        return _at_most(calculator, *goal.args)
    need(not goal.variables)
    suprema = totals(goal)
    for precision in (96, 384):
        try:
            with ctx.workprec(precision):
                peaks = {top: peak(calculator.evaluator(), top) for top in suprema}
        except (Undefined, Unsettled):
            continue
        for bits in (*_MARGINS, None):
            bounds = {top: ends for top in peaks if (ends := _around(peaks[top][0], bits))}
            if len(bounds) == len(peaks) and _holds(goal, bounds):
                lower = [
                    _at_least(calculator, top, bounds[top][0], peaks[top][1]) for top in suprema
                ]
                capped = [
                    top for top in suprema if not _holds(goal, {**bounds, top: _far(bounds[top])})
                ]
                upper = [_at_most(calculator, top, number(bounds[top][1])) for top in capped]
                return calculator.searched(goal, *lower, *upper)
    raise Failed


def _around(value: Value, bits: int | None) -> tuple[fmpq, fmpq] | None:
    """Short rationals on either side, or with no margin the value itself if that is exact."""
    if bits is None:
        return (value, value) if isinstance(value, fmpq) else None
    mantissa, exponent = arb(abs(value)).upper().man_exp()
    step = fmpq(2) ** (int(exponent) + int(mantissa).bit_length() - bits - 1)
    low, high = (
        end.floor().unique_fmpz() for end in (arb(value / step).lower(), arb(value / step).upper())
    )
    return (low - 1) * step, (high + 2) * step


def _far(bounds: tuple[fmpq, fmpq]) -> tuple[fmpq, fmpq]:
    return (10**9 * (1 + abs(bounds[1])),) * 2


def _holds(goal: Term, bounds: Bounds) -> bool:
    point = {
        top: low if low == high else arb(low).union(arb(high))
        for top, (low, high) in bounds.items()
    }
    with suppress(Unsettled):
        return settle(lambda: Evaluator(point).is_true(goal), 384)
    return False


def _at_most(calculator: Calculator, supremum: Term, ceiling: Term) -> Theorem:
    places = places_for(supremum, ceiling, *calculator.given)
    between = range_of(supremum, places)
    each = calculator.assuming(*between).prove(le(body_at(supremum, *places), ceiling))
    return calculator.closed(using(least_bound(supremum, ceiling), for_all(places, each, *between)))


def _at_least(
    calculator: Calculator, supremum: Term, floor: fmpq, shares: tuple[fmpq, ...]
) -> Theorem:
    """By the value at so much of the way along each nested range."""
    links, body = list[Theorem](), supremum
    for share in shares:
        low, high = body.args[:2]
        links.insert(0, calculator.closed(below_sup(body, low + share * (high - low))))
        body = links[0].conclusion.args[0]
    return linked(number(floor), calculator.prove(le(floor, body)), *links)
