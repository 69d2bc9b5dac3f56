"""How `Program` compiles sums, integrals, limits, quantifiers and the like."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from gtproofs.kernel import definitions
from gtproofs.kernel.derivatives import NotDifferentiable, derivative
from gtproofs.kernel.terms import COMPARISONS, FOLDS, INTEGER, ONE, ZERO, Term, is_natural, subterms
from gtproofs.logic.shapes import conjuncts, ends_of, linear_in, target_of
from gtproofs.numerical import analysis
from gtproofs.numerical.functions import UNDEFINED, Unknown

if TYPE_CHECKING:
    from gtproofs.numerical.evaluation import Program, Thunk

_JOINS: dict[str, tuple[Any, Any]] = {
    "sum": (operator.add, 0.0),
    "prod": (operator.mul, 1.0),
    "maximum": (max, -math.inf),
}
_ROUGH = ("floor", "abs", "min", "max", "ite", "indicator", "apply", "named", "sin", "cos", *FOLDS)
_STEPS = (*range(8), 10, 15, 25, 60, 1000, 30_000, 10**6, 10**8)  # from an end of an infinite range


def compiled(program: Program, term: Term) -> Thunk | None:
    """None for what is not a binder, or is only an abbreviation."""
    if term.op in FOLDS:
        return _fold(program, term)
    if term.op in ("forall", "exists"):
        return _quantifier(program, term)
    head = term.data if term.op == "named" else term.op
    return _ANALYTIC[head](program, term) if head in _ANALYTIC else None


@lru_cache(maxsize=20_000)
def is_rough(term: Term) -> bool:
    """Whether its value has only the accuracy of `analysis`."""
    if (term.data if term.op == "named" else term.op) in _ANALYTIC:
        return True
    return any(map(is_rough, term.args)) or (term.op == "named" and is_rough(term.data.meaning))


def _is_smooth(index: Term, body: Term) -> bool:
    """Whether a sum's terms are the values of a function that varies slowly between them."""
    return not any(
        part.op in _ROUGH
        or (part.op == "pow" and part.args[0].op == "num" and part.args[0].data < 0)
        for part in subterms(body)
        if index in part.variables
    )


def _fold(program: Program, term: Term) -> Thunk:
    """Partial totals are kept, so that sums up to an outer index take linear time in all."""
    index, body = program.opened(term)
    low, high, f = program(term.args[0]), program(term.args[1]), program.function(index, body)
    (join, empty), clock = _JOINS[term.op], program.clock(term.args[0], term.args[2])
    may_integrate = term.op == "sum" and _is_smooth(index, body)
    stamp, totals = -1, [empty]

    def total() -> Any:
        nonlocal stamp, totals
        first, last = low(), high()
        if first % 1 or last % 1 or (last < first and term.op == "maximum"):
            raise ValueError
        if (count := max(int(last - first) + 1, 0)) > program.longest:
            if may_integrate and count > 1000:
                return analysis.long_sum(f, float(first), float(last))
            raise Unknown
        if stamp != clock.stamp:
            stamp, totals = clock.stamp, [empty]
        for place in range(len(totals) - 1, count):
            totals.append(join(totals[-1], f(first + place)))
        return totals[count]

    return total


def _series(program: Program, term: Term) -> Thunk:
    index, body = program.opened(term)
    low, f = program(term.args[0]), program.function(index, body)
    is_smooth = _is_smooth(index, body)
    return lambda: analysis.series(f, float(low()), is_smooth)


def _range(program: Program, name: Term, conditions: Iterable[Term]) -> Callable[[], Any]:
    """The least and greatest values that the linear conditions leave to a variable."""
    gaps = [c.args[1] - c.args[0] for c in conditions if c.op in ("lt", "le")]
    found = (linear_in(gap, name) for gap in gaps if name in gap.variables)
    lines = [tuple(map(program, line)) for line in found if line]

    def ends() -> tuple[float, float]:
        values = [(slope(), offset()) for slope, offset in lines]
        low = max((-b / a for a, b in values if a > 0), default=-math.inf)
        return float(low), float(min((-b / a for a, b in values if a < 0), default=math.inf))

    return ends


def _interval(program: Program, within: Term, name: Term) -> Callable[[], Any]:
    if ends_of(within) is None and any(p.op != "lt" for p in conjuncts(within(name))):
        raise Unknown
    return _range(program, name, conjuncts(within(name)))


def _switches(part: Term) -> Iterator[Term]:
    """Terms whose signs say on which smooth piece of the part a point lies."""
    if part.op in (*COMPARISONS, "min", "max"):
        yield part.args[1] - part.args[0]
    elif part.op in ("abs", "log") or (part.op == "pow" and not is_natural(part.args[1])):
        pending = [part.args[0]]
        while pending:
            factor = pending.pop()
            if factor.op in ("mul", "pow", "abs"):
                pending += factor.args if factor.op == "mul" else factor.args[:1]
            else:
                yield factor


def _pieces(program: Program, name: Term, body: Term) -> Callable[[float], object] | None:
    parts = [part for part in subterms(body) if name in part.variables and not part.loose]
    switches = dict.fromkeys(s for part in parts for s in _switches(part) if name in s.variables)
    signs = list(map(program, switches))
    steps = [program(part) for part in parts if part.op == "floor"]

    def piece() -> object:
        try:
            return [sign() > 0 for sign in signs], [step() for step in steps]
        except (OverflowError, *UNDEFINED):
            return None

    return program.function(name, piece) if signs or steps else None


def _integral(program: Program, term: Term) -> Thunk:
    name, body = program.opened(term)
    f, piece_at = program.function(name, body), _pieces(program, name, body)
    ends = _interval(program, term.args[0], name) if term.op == "integral" else lambda: (0.0, 1.0)

    def value() -> Any:
        low, high = ends()
        cuts = analysis.breaks(piece_at, low, high) if piece_at and low < high else []
        return analysis.integral(f, low, high, cuts)

    return value


def _supremum(program: Program, term: Term) -> Thunk:
    name, body = program.opened(term)
    f, ends = program.function(name, body), _interval(program, term.args[0], name)
    return lambda: analysis.supremum(f, *ends())


def _derivative(program: Program, term: Term) -> Thunk:
    name, body = program.opened(term)
    place, f = program(term.args[0]), program.function(name, body)
    slope = None
    with suppress(NotDifferentiable):
        slope = program.function(name, derivative(body, name))

    def value() -> Any:
        f(x := place())
        with suppress(*UNDEFINED):
            if slope:
                return slope(x)
        return analysis.derivative(f, x)

    return value


def _limit(program: Program, term: Term) -> Thunk:
    name, body = program.opened(term)
    if (target := target_of(term.args[1])) is None:
        raise Unknown
    f, is_within = program.function(name, body), program.function(name, term.args[0](name))
    centre = program(target if isinstance(target, Term) else ZERO)
    sizes = [10.0**power for power in range(1, 9)]
    sides = (1, -1) if isinstance(target, Term) else (target,)
    offsets = [1 / size for size in sizes] if isinstance(target, Term) else sizes
    offsets = [d + 1 for d in offsets] if name.op == INTEGER else [d * 1.0317 for d in offsets]

    def values(side: int) -> Iterator[Any]:
        for x in (centre() + side * offset for offset in offsets):
            with suppress(*UNDEFINED):
                yield from [f(x)] if is_within(x) > 0 else []

    def value() -> Any:
        found = [analysis.limit(values(side)) for side in sides if any(True for _ in values(side))]
        if not found:
            raise Unknown
        if max(found) - min(found) > 1e-6 * (1 + abs(found[0])):
            raise ValueError
        return found[0]

    return value


def _quantifier(program: Program, term: Term) -> Thunk:
    name, body = program.opened(term)
    guard = body if term.op == "exists" else body.args[0] if body.op == "implies" else ONE
    f, ends = program.function(name, body), _range(program, name, conjuncts(guard))
    gaps = (gap for part in subterms(body) if not part.loose for gap in _switches(part))
    lines = (linear_in(gap, name) for gap in gaps if name in gap.variables and name.op != INTEGER)
    jumps = [program(-line[1] / line[0]) for line in dict.fromkeys(filter(None, lines))]
    worst = min if term.op == "forall" else max

    def margin() -> Any:
        (low, high), longest, margins = ends(), program.longest, []
        is_endless = high - low > longest and name.op == INTEGER
        program.longest = min(longest, 100) if is_endless else longest
        try:
            inside = [x for x in map(_value_or_nan, jumps) if low < x < high]
            near = [x + side * 1e-9 * abs(x) for x in inside for side in (-1, 0, 1)]
            for value in (*trial_values(low, high, name.op == INTEGER, longest), *near):
                with suppress(OverflowError):
                    found = f(value)
                    may_underflow = is_endless and found < -1 and abs(value - low) > 20
                    margins += [] if may_underflow else [found]
        finally:
            program.longest = longest
        if not margins:
            raise Unknown
        return worst(margins)

    return margin


def _value_or_nan(thunk: Thunk) -> Any:
    with suppress(OverflowError, *UNDEFINED):
        return thunk()
    return math.nan


def trial_values(low: float, high: float, is_whole: bool, most: int) -> list[float]:
    """At least one value, and all those of a short range of integers."""
    if not is_whole:
        simple = [x for x in (0.0, 1.0, -1.0, 0.5, 2.0, 1e-3, -1e-3, low, high) if low <= x <= high]
        return [*filter(math.isfinite, simple), *analysis.grid(low, high)] if low <= high else [low]
    low, high = (end if math.isinf(end) else float(round(end)) for end in (low, high))
    if high - low <= most:
        return [low + step for step in range(max(int(high - low), 0) + 1)]
    starts = [(end, side) for end, side in ((low, 1), (high, -1)) if math.isfinite(end)]
    return [end + side * step for end, side in starts or [(0.0, 1), (-1.0, -1)] for step in _STEPS]


_ANALYTIC: dict[Any, Callable[[Program, Term], Thunk]] = {
    "integral": _integral,
    definitions.mean: _integral,
    definitions.series: _series,
    definitions.supremum: _supremum,
    definitions.derivative_at: _derivative,
    **{definitions.limit(sort): _limit for sort in ("real", INTEGER)},
}
