"""The range of one variable once those before it are fixed, and a coordinate along it.

The coordinate runs over all reals and is logarithmic near each end and towards infinity, so that
every order of magnitude is within easy reach. An infinite coordinate stands for the end itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from flint import arb

from gtproofs.kernel.terms import Term

_ANCHORS = ((0, 1), (1, 1), (1, 2), (-1, 1), (2, 1), (1, 3), (1, 4))


class End(NamedTuple):
    value: arb
    formula: Term  # in the earlier variables
    closed: bool


@dataclass(slots=True)
class Span:
    low: End | None = None
    high: End | None = None

    @property
    def ends(self) -> list[End]:
        return [end for end in (self.low, self.high) if end]

    def admits(self, value: arb) -> bool:
        """Whether the value is inside, or cannot be told from a closed end."""
        low, high = self.low, self.high
        above = not low or (not value < low.value if low.closed else value > low.value)
        below = not high or (not value > high.value if high.closed else value < high.value)
        return above and below and value.is_finite()

    def value_at(self, coordinate: arb) -> arb:
        low, high = self.low, self.high
        if not coordinate.is_finite():
            end = high if coordinate > 0 else low
            return end.value if end else arb.nan()
        if low and high:
            offset = (high.value - low.value) / (1 + abs(coordinate).exp())
            return high.value - offset if coordinate > 0 else low.value + offset
        if low:
            return low.value + coordinate.exp()
        return high.value - (-coordinate).exp() if high else coordinate.sinh()

    def coordinate_of(self, value: arb) -> arb:
        above = value - self.low.value if self.low else arb(1)
        below = self.high.value - value if self.high else arb(1)
        if not (above > 0 and below > 0):
            return arb.pos_inf() if above > 0 else arb.neg_inf()
        return ((above / below).log() if self.low or self.high else value.asinh()).mid()

    def nearest_whole(self, value: arb) -> arb:
        whole = (value + 0.5).mid().floor()
        return next((n for n in (whole, whole + 1, whole - 1) if self.admits(n)), whole)

    def draw(self, random: Random, decades: float, earlier: Sequence[arb]) -> arb:
        """A value of ordinary size, or at an end, or at any distance from a notable number."""
        kind, side = random.random(), random.choice((1, -1))
        reach = decades ** random.random() * 2.303
        if kind < 0.4:
            share = random.uniform(0.002, 0.998)
            return self.value_at(arb(share / (1 - share)).log().mid())
        if kind < 0.65:
            return self.value_at(arb(side * reach))
        anchors = [end.value for end in self.ends] * 3 + [*earlier] * 2
        value = random.choice(anchors + [arb(p) / q for p, q in _ANCHORS])
        if kind < 0.88:
            value = value + random.choice((1, -1)) * arb(reach if kind < 0.7 else -reach).exp()
        return value if self.admits(value) else self.value_at(arb(random.gauss(0, 2)))
