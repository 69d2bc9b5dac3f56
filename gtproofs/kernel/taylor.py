"""Lower bounds on a term over a box, from its Taylor expansions in ball arithmetic."""

from collections.abc import Mapping
from typing import TypeAlias

from flint import arb, arb_series, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.series import series_length, whole_power
from gtproofs.kernel.terms import Term
from gtproofs.kernel.values import Evaluator

Box: TypeAlias = Mapping[Term, tuple[fmpq, fmpq]]
"""The ends of each coordinate. A coordinate may be any term; it is treated as a variable."""


def ball(low: fmpq, high: fmpq) -> arb:
    return arb(low).union(arb(high))


class Range(Evaluator):
    """Encloses the values that a term takes at those points of a box where it is defined."""

    def __init__(self, box: Box) -> None:
        super().__init__({name: ball(*ends) for name, ends in box.items()})
        self._exact = Evaluator(self.point)  # to a proposition, the undefined points matter
        self.root = self._exact

    def is_true(self, proposition: Term) -> bool:
        return self._exact.is_true(proposition)

    def binding(self, point: Mapping[Term, Value | int]) -> Evaluator:
        return self._exact.binding(point)  # the body of a sum may hold one

    def _compute(self, term: Term) -> Value:
        exponent = term.args[1].data if term.op == "pow" and term.args[1].op == "num" else fmpq(0)
        if exponent > 0 and exponent.q != 1:
            base = arb(self.value(term.args[0]))
            if base.contains(0):
                return (base.abs_upper() ** arb(exponent)).union(arb(0))
        try:
            return super()._compute(term)
        except Unsettled:
            if term.op not in ("sin", "cos"):
                raise
            return arb(0, 1)  # whatever the angle is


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
            if part.op == "named":  # its definition may hide a coordinate
                raise Unsettled
            args = list(map(varying, part.args))
            if any(arg is not None for arg in args):
                if part.op not in OPERATORS:
                    raise Unsettled
                pairs = zip(part.args, args, strict=True)
                known[part] = _applied(part, [fixed(a) if s is None else s for a, s in pairs])
            else:
                known[part] = None
        return known[part]

    def fixed(part: Term) -> arb_series:
        return arb_series([arb(constants.value(part))])

    with series_length(count):
        known[name] = arb_series([arb(point[name]), 1])
        series = varying(term)
        series = fixed(term) if series is None else series
    found = [series[index] for index in range(count)]
    if series.prec < count or not all(value.is_finite() for value in found):
        raise Unsettled
    return found


def _applied(term: Term, args: list[arb_series]) -> arb_series:
    exponent = term.args[1].data if term.op == "pow" and term.args[1].op == "num" else None
    if exponent is not None and exponent.q == 1 and abs(exponent) <= 10**6:
        result = whole_power(args[0], int(exponent))
    else:
        result = OPERATORS[term.op].series(*args)
    if not result[0].is_finite():
        raise Unsettled
    return result


def is_positive(term: Term, box: Box, degree: int) -> bool:
    """Whether this shows the term positive wherever it is defined in the box. Degree 0 is plain."""
    try:
        return (taylor_range(term, box, degree)[0] if degree else Range(box).value(term)) > 0
    except (Undefined, Unsettled):
        return False
