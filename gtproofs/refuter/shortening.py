"""From a place where a claim fails to a witness of few digits. Untrusted."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from flint import arb, ctx

from gtproofs.kernel.terms import Term
from gtproofs.prover.rounding import simplest_between, value_of
from gtproofs.refuter.domains import Domain, ExactPoint

Position = Sequence[arb]
_DIGITS = (0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 48, 64, 100, 150, 250, 500, 1000)
_SHORT = 6  # characters for each variable


class Shortening(NamedTuple):
    """What a search knows of a claim, whether it computes in balls or in floats."""

    domain: Domain
    fails_near: Callable[[Position], bool]
    fails_at: Callable[[ExactPoint], bool]
    deepened: Callable[[Position], Position]  # to where it fails by more
    digits: int  # that the search can tell apart

    def witnesses(self, position: Position) -> list[ExactPoint]:
        """Exact points near the position at which it still seems to fail, the shortest first."""
        found = list(islice(self._roundings(self._tamed(position)), 2))
        if not found or _length(found[0]) > _SHORT * len(position):
            found += islice(self._roundings(self._tamed(self.deepened(position))), 1)
        simplified = map(self._simplified, dict.fromkeys(found))
        return sorted(dict.fromkeys([*simplified, *found]), key=_length)

    def _tamed(self, position: Position) -> Position:
        """Move the coordinates towards ordinary sizes, together and alone, while it fails."""
        everything = range(len(position))
        for group in [everything, *([i] for i in everything)]:
            for _ in range(60):
                large = [i for i in group if position[i].is_finite() and abs(position[i]) > 1]
                room = min((abs(position[i]) for i in large), default=arb(0))
                moves = (
                    [
                        (u - u.sgn() * share * room).mid() if i in large else u
                        for i, u in enumerate(position)
                    ]
                    for share in ((1, 1 / 2, 1 / 8, 1 / 32) if large else ())
                )
                if (moved := next(filter(self.fails_near, moves), None)) is None:
                    break
                position = moved
        return position

    def _roundings(self, position: Position) -> Iterator[ExactPoint]:
        most = min(self.digits, ctx.prec // 3)
        choices = (self.domain.rounded(position, digits) for digits in _DIGITS if digits < most)
        return (exact for exact in choices if exact is not None and self.fails_at(exact))

    def _simplified(self, exact: ExactPoint) -> ExactPoint:
        for place in [*range(len(exact))] * 2:
            for value in self._simpler(exact, place):
                changed = (*exact[:place], value, *exact[place + 1 :])
                if _length(changed) < _length(exact) and self.fails_at(changed):
                    exact = changed
        return exact

    def _simpler(self, exact: ExactPoint, place: int) -> Iterator[Term]:
        yield from self.domain.simple_values(exact[:place])
        value, is_whole = value_of(exact[place]), self.domain.axes[place].whole
        for share in (0.5, 0.1, 0.01, 0.001):
            for ends in ((value * (1 - share), value), (value, value * (1 + share))):
                low, high = sorted(ends)
                yield from filter(None, [simplest_between(low, high, is_whole)])


def _length(exact: ExactPoint) -> float:
    """In characters, with a little for the leading digit, since sums cost by their length."""
    texts = (str(value.data) if value.op == "num" else "9" * 1000 for value in exact)
    return sum(len(text) + int(text.lstrip("-")[0]) / 100 * (len(text) > 3) for text in texts)
