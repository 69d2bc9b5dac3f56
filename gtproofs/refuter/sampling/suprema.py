"""Enclosures of a supremum, by branch and bound on the unit box with the mean value form."""

from __future__ import annotations

import heapq
from contextlib import suppress
from functools import reduce
from itertools import count, product
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.derivatives import NotDifferentiable, derivative
from gtproofs.kernel.terms import Term, body_at, fresh, le
from gtproofs.logic.sampling import (
    is_random,
    kind,
)

if TYPE_CHECKING:
    from gtproofs.refuter.sampling.worlds import WorldEvaluator

_Box = tuple[tuple[fmpq, fmpq], ...]


def peak(evaluator: WorldEvaluator, term: Term) -> tuple[Value, tuple[fmpq, ...]]:
    """The supremum, and the best point found, as its share of each nested range.

    It is exact if no other point can beat that one. More precision buys more splitting.
    """
    search = _Search(evaluator, term)
    boxes: list[tuple[arb, int, _Box]] = []
    ticket = count()

    def add(box: _Box) -> None:
        ceiling, box = search.bounded(box)
        if any(low < high for low, high in box):
            heapq.heappush(boxes, (-ceiling, next(ticket), box))

    add(((fmpq(0), fmpq(1)),) * len(search.axes))
    for _ in range(ctx.prec**2 // 600):
        if not boxes or -boxes[0][0] <= search.best:
            break
        box = heapq.heappop(boxes)[2]
        axis = max(range(len(box)), key=lambda i: box[i][1] - box[i][0])
        low, high = box[axis]
        for half in ((low, (low + high) / 2), ((low + high) / 2, high)):
            add((*box[:axis], half, *box[axis + 1 :]))
    if not all(depth.is_finite() for depth, _, _ in boxes):
        raise Unsettled
    rivals = [-depth for depth, _, _ in boxes if not -depth <= search.best]
    ceiling = reduce(_greatest, rivals, search.best)
    return arb(search.best).union(arb(ceiling)) if rivals else search.best, search.place


def _greatest(left: Value, right: Value) -> Value:
    if left >= right:
        return left
    return right if right >= left else arb(left).max(arb(right))


class _Search:
    """A supremum, and those directly inside it, as one function of variables in [0, 1]."""

    def __init__(self, evaluator: WorldEvaluator, term: Term) -> None:
        self.evaluator, self.axes = evaluator, list[Term]()
        body, orders = term, []
        while kind(body) == "sup":
            low, high = body.args[:2]
            if is_random(low) or is_random(high):
                raise Unsettled  # a mean in the body would capture them
            self.axes.append(fresh("t", term, *self.axes))
            orders.append(le(low, high))
            body = body_at(body, low + self.axes[-1] * (high - low))
        corners = list(product((fmpq(0), fmpq(1)), repeat=len(self.axes)))
        if not all(self.at(corner).holds(order) for order in orders for corner in corners):
            raise Undefined(term)
        self.body = evaluator.unrolled(body, frozenset(self.axes), over_samples=False)
        self.place, self.best = corners[0], self.at(corners[0]).value(self.body)
        for corner in corners[1:]:
            self._visit(corner)
        self.slopes: list[Term] = []
        with suppress(NotDifferentiable):
            self.slopes = [derivative(self.body, axis) for axis in self.axes]

    def at(self, place: tuple[Value, ...]) -> WorldEvaluator:
        return self.evaluator.inside(dict(zip(self.axes, place, strict=True)))

    def _visit(self, place: tuple[fmpq, ...]) -> Value:
        value = self.at(place).value(self.body)
        if arb(value).mid() > arb(self.best).mid():
            self.place = place
        self.best = _greatest(self.best, value)
        return value

    def bounded(self, box: _Box) -> tuple[arb, _Box]:
        """An exact upper bound on the box, and a face of it that has the same supremum."""
        centre = self._visit(tuple((low + high) / 2 for low, high in box))
        whole = self.at(tuple(arb(a).union(arb(b)) if a < b else a for a, b in box))
        ceiling, sides = arb.pos_inf(), []
        with suppress(Undefined, Unsettled):
            ceiling = arb(whole.value(self.body)).upper()
            sides = [
                (whole.value(slope), *ends) for slope, ends in zip(self.slopes, box, strict=False)
            ]
        if not sides:
            return ceiling, box
        face = tuple((b, b) if s >= 0 else (a, a) if s <= 0 else (a, b) for s, a, b in sides)
        if face != box:
            return self.bounded(face)
        # f(x) <= f(centre) + the sum over the axes of |slope| times half the width.
        reach = arb(centre + sum(abs(slope) * (b - a) / 2 for slope, a, b in sides)).upper()
        return reach if reach < ceiling else ceiling, box
