"""Lower bounds on a term over a box, from its Taylor expansions in ball arithmetic."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from operator import add, mul
from typing import TypeAlias

from flint import arb, arb_series, ctx, fmpq

from gtproofs.kernel.terms import Term
from gtproofs.kernel.values import Evaluator, Undefined, Unsettled, Value

Box: TypeAlias = Mapping[Term, tuple[fmpq, fmpq]]
"""The ends of each coordinate. A coordinate may be any term; it is treated as a variable."""


def ball(low: fmpq, high: fmpq) -> arb:
    return arb(low).union(arb(high))


class Range(Evaluator):
    """Encloses the values that a term takes at those points of a box where it is defined."""

    def __init__(self, box: Box) -> None:
        super().__init__({name: ball(*ends) for name, ends in box.items()})

    def _compute(self, term: Term) -> Value:
        exponent = term.args[1].data if term.op == "pow" and term.args[1].op == "num" else fmpq(0)
        if exponent > 0 and exponent.q != 1:
            base = arb(self.value(term.args[0]))
            if base.contains(0):
                return (base.abs_upper() ** arb(exponent)).union(arb(0))
        return super()._compute(term)


def taylor_range(term: Term, box: Box, degree: int) -> tuple[arb, list[arb]]:
    """An enclosure of the term over the box, and what each coordinate adds to its width.

    Go from the centre to any point, changing one coordinate at a time. Each change is a Taylor
    polynomial with Lagrange's remainder. Raises Unsettled unless the term is smooth along the way.
    """
    point: dict[Term, Value] = {name: (low + high) / 2 for name, (low, high) in box.items()}
    total, changes = arb(Evaluator(point).value(term)), []
    for name, (low, high) in box.items():
        centre = coefficients(term, point, name, degree) if degree > 1 else []
        point[name] = ball(low, high)
        remainder = coefficients(term, point, name, degree + 1)[degree]
        radius, change = arb((high - low) / 2), arb(0)
        for power, coefficient in enumerate([*centre[1:], remainder], start=1):
            reach = coefficient * radius**power
            change += reach.union(-reach if power % 2 else arb(0))
        changes.append(change)
    return sum(changes, total), changes


def coefficients(term: Term, point: Mapping[Term, Value], name: Term, count: int) -> list[arb]:
    """The first Taylor coefficients in one coordinate, valid at every point of the balls given."""
    constants = Evaluator(point)
    known: dict[Term, arb_series | None] = dict.fromkeys(point)

    def varying(part: Term) -> arb_series | None:
        """The series of a part, or None if it does not depend on the coordinate."""
        if part not in known:
            args = list(map(varying, part.args))
            if any(arg is not None for arg in args):
                pairs = zip(part.args, args, strict=True)
                known[part] = _applied(part, [fixed(a) if s is None else s for a, s in pairs])
            else:
                known[part] = None
        return known[part]

    def fixed(part: Term) -> arb_series:
        if part.op in ("lt", "le", "eq", "ne"):
            raise Unsettled
        return arb_series([arb(constants.value(part))])

    with _series_length(count):
        known[name] = arb_series([arb(point[name]), 1])
        series = varying(term)
        series = fixed(term) if series is None else series
    found = [series[index] for index in range(count)]
    if series.prec < count or not all(value.is_finite() for value in found):
        raise Unsettled
    return found


@contextmanager
def _series_length(count: int) -> Iterator[None]:
    saved, ctx.cap = ctx.cap, count
    try:
        yield
    finally:
        ctx.cap = saved


def _applied(term: Term, args: list[arb_series]) -> arb_series:
    if term.op == "pow":
        result = _power(args[0], args[1], term.args[1])
    elif term.op == "polygamma":
        result = _polygamma(int(term.args[0].data), _positive(args[1]))
    elif term.op in _SERIES:
        result = _SERIES[term.op](*args)
    else:
        raise Unsettled
    if not result[0].is_finite():
        raise Unsettled
    return result


def _positive(series: arb_series) -> arb_series:
    if not series[0] > 0:
        raise Unsettled
    return series


def _reciprocal(series: arb_series) -> arb_series:
    if not (series[0] > 0 or series[0] < 0):
        raise Unsettled
    return series.inv()


def _power(base: arb_series, exponent: arb_series, written: Term) -> arb_series:
    if written.op != "num" or written.data.q != 1 or abs(written.data) > 10**6:
        return (_positive(base).log() * exponent).exp()
    count = int(written.data)
    result, square = arb_series([1]), _reciprocal(base) if count < 0 else base
    for bit in bin(abs(count))[:1:-1]:
        result, square = result * square if bit == "1" else result, square * square
    return result


def _polygamma(order: int, argument: arb_series) -> arb_series:
    if order > 64:
        raise Unsettled
    count = ctx.cap
    with _series_length(count + order + 1):
        outer = arb_series([argument[0], 1]).lgamma()
        for _ in range(order + 1):
            outer = outer.derivative()
    step = arb_series([0, *[argument[index] for index in range(1, count)]])
    return reduce(lambda total, j: total * step + outer[j], reversed(range(count)), arb_series([]))


def _abs(series: arb_series) -> arb_series:
    return _positive(-series if series[0] < 0 else series)


def _gamma(series: arb_series) -> arb_series:
    return _positive(series).lgamma().exp()


_SERIES: dict[str, Callable[..., arb_series]] = {
    "add": lambda *parts: reduce(add, parts),
    "mul": lambda *parts: reduce(mul, parts),
    "exp": arb_series.exp,
    "log": lambda u: _positive(u).log(),
    "sin": arb_series.sin,
    "cos": arb_series.cos,
    "tan": lambda u: u.sin() * _reciprocal(u.cos()),
    "atan": arb_series.atan,
    "sinh": lambda u: (u.exp() - (-u).exp()) / 2,
    "cosh": lambda u: (u.exp() + (-u).exp()) / 2,
    "tanh": lambda u: 1 - 2 * _reciprocal((2 * u).exp() + 1),
    "abs": _abs,
    "gamma": _gamma,
    "factorial": lambda u: _gamma(u + 1),
    "loggamma": lambda u: _positive(u).lgamma(),
}


def is_positive(term: Term, box: Box, degree: int) -> bool:
    """Whether this shows the term positive wherever it is defined in the box. Degree 0 is plain."""
    try:
        return (taylor_range(term, box, degree)[0] if degree else Range(box).value(term)) > 0
    except (Undefined, Unsettled):
        return False
