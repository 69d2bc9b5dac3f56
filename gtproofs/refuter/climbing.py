"""Random search with hill climbing, in floats, for any problem about numbers. Untrusted."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count, product
from random import Random

from flint import arb, ctx

from gtproofs.kernel.terms import COMPARISONS, Term, name_of, number
from gtproofs.numerical.evaluation import NO_VALUE, TIE, Program, approximate
from gtproofs.numerical.functions import UNDEFINED
from gtproofs.refuter.domains import PRECISION, Domain, ExactPoint
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.examples import Witness
from gtproofs.refuter.float_domains import FloatDomain, Position
from gtproofs.refuter.problems import Problem
from gtproofs.refuter.shortening import Shortening

OUTSIDE = 10.0  # and more, by how badly the hypotheses fail
UNKNOWN = math.inf
_NOISE = 1e-11
_DIGITS = 12
_LENGTHS = (30, 300, 30, 3000, 300, 30, 300, 90_000)  # of sums, in successive climbs
_LARGEST_INDEX = 10**6  # beyond which a condition on every index is hardly tested
_FAR_OUT = (100, 1000, 6000, 25_000, 80_000)
_SIMPLE_POINTS, _WORK_PER_POINT, _MOST_WORK = 40, 60, 2_000_000


class Climber:
    """A point's score is the least margin of a goal, so it is negative at a counterexample."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.random = problem, Random(seed)
        plain = [h for h in problem.hypotheses if h.op in COMPARISONS and is_plain(h)]
        self.domain = Domain(plain, problem.variables)
        self.space = FloatDomain(self.domain)
        self.program = program = Program(self.domain.variables, recurrences=problem.recurrences)
        self._hypotheses = list(
            map(program, sorted(problem.hypotheses, key=lambda h: h not in plain))
        )
        self._goals = list(map(program, problem.goals))
        self.false_alarms = 0
        own = [axis for axis in self.domain.axes if axis.whole and axis.variable in problem.stated]
        self._counts = [(name_of(axis.variable), axis.index) for axis in own]
        self.reach: dict[str, float] = {}  # the largest value that each integer was tested at
        endless = [h for h in problem.hypotheses if h.op == "forall"]
        self._largest = _LARGEST_INDEX if endless else math.inf
        self.tightest: tuple[float, list[float]] = (1.0, [])
        self.allowance, self.is_done = 0.0, False  # of work
        self._noise, self._seen = 0.0, set[int]()
        self._candidates, self._tried = self._search(), set[ExactPoint]()

    @property
    def tested(self) -> int:
        """How many points met the hypotheses, and were not seen to fail."""
        return len(self._seen)

    def step(self) -> ExactPoint | None:
        """Try one more point. Returns a new likely counterexample, if that gave one."""
        exact = next(self._candidates, None)
        if exact is None or exact in self._tried:
            self.false_alarms += exact is not None
            return None
        self._tried.add(exact)
        return exact

    def witness(self, exact: ExactPoint) -> Witness:
        return self.problem.witness(dict(zip(self.domain.variables, exact, strict=True)))

    def roughly(self) -> dict[str, str]:
        """The tightest point so far."""
        rounded = (
            x if axis.whole else Fraction(f"{x:.3g}")
            for axis, x in zip(self.domain.axes, self.tightest[1], strict=True)
        )
        values = self.witness(tuple(number(Fraction(x)) for x in rounded)).values
        in_decimals = partial(
            re.sub, r"\d+/\d\d+|\d{3,}/\d", lambda m: f"{float(Fraction(m[0])):.3g}"
        )
        return {name: in_decimals(value) for name, value in values.items()}

    def score(self, point: Sequence[float], is_exact: bool = False) -> float:
        """Sides that floats cannot tell apart fail to be `<` only at an exact point."""
        self.program.move(point)
        self.program.work += _WORK_PER_POINT
        if any(
            a.whole and abs(x) > self._largest for a, x in zip(self.domain.axes, point, strict=True)
        ):
            return UNKNOWN
        self.program.most_work, self.program.noise = self.program.work + _MOST_WORK, 0
        try:
            for place, hypothesis in enumerate(self._hypotheses):
                if not (margin := hypothesis()) > 0:
                    return OUTSIDE + 4 * (len(self._hypotheses) - place) - margin
        except OverflowError:
            return UNKNOWN
        margins, self.program.noise = [], self._noise
        for goal in self._goals:
            with suppress(OverflowError):
                margins.append(goal())
        score = min(margins, default=UNKNOWN if self._goals else -1)
        is_doubtful = score == -TIE or (score == -NO_VALUE and self.false_alarms > 2)
        if 0 < score < OUTSIDE or score == -TIE or not self._goals:
            self._seen.add(hash(tuple(point)))
            for name, place in self._counts:
                self.reach[name] = max(self.reach.get(name, 0), point[place])
        return TIE if is_doubtful and not is_exact else score

    def margins(self, exact: ExactPoint) -> list[float]:
        self.program.move(list(map(approximate, exact)))
        self.program.most_work = math.inf
        found = []
        for goal in self._goals:
            try:
                found.append(goal())
            except OverflowError:
                found.append(UNKNOWN)
        return found

    def _fails_at(self, exact: ExactPoint) -> bool:
        point = [int(v.data.p) / int(v.data.q) if _is_short(v) else approximate(v) for v in exact]
        return all(map(math.isfinite, point)) and self.score(point, is_exact=True) < 0

    def _search(self) -> Iterator[ExactPoint | None]:
        simple = self.domain.simple_points(effort=300)
        for turn in count():
            self.program.longest = _LENGTHS[turn % len(_LENGTHS)] if turn else 3000
            self._noise = 0
            for exact in self._some(simple, _SIMPLE_POINTS // 4 if turn else _SIMPLE_POINTS):
                self.program.work += 100 * len(exact)
                yield exact if self._fails_at(exact) else None
            if not self.domain.variables:
                self.program.longest = _LENGTHS[-1]
                self.is_done = True
                yield () if self._fails_at(()) else None
            yield from self._far_out() if turn == 0 else ()
            self._noise = 0 if turn % 4 == 3 and self.false_alarms < 2 else _NOISE
            for position in self._climb(turn):
                yield self._exact_near(position) if position else None

    def _far_out(self) -> Iterator[ExactPoint | None]:
        """One integer grows while the margin shrinks, as it does where only a constant is wrong."""
        longest, self.program.longest, self._noise = self.program.longest, _LENGTHS[-1], _NOISE
        for others, axis in product((2.0, 0.0, -math.inf), self.domain.axes):
            position, last = [others] * len(self.domain.axes), 1.0
            for size in _FAR_OUT if axis.whole else ():
                position[axis.index] = math.log(size)
                score, placed = self._scored(position)
                yield self._exact_near(placed) if score < 0 else None
                if not 1e-6 < score < 0.9 * last:
                    break
                last = score
        self.program.longest = longest

    def _some(self, points: Iterator[ExactPoint], most: int) -> Iterator[ExactPoint]:
        for _ in range(most):
            with ctx.workprec(PRECISION):
                exact = next(points, None)
            if exact is None:
                return
            yield exact

    def _scored(self, position: Position) -> tuple[float, Position]:
        try:
            point, position = self.space.placed(position)
        except (OverflowError, *UNDEFINED):
            self.program.work += _WORK_PER_POINT
            return UNKNOWN, position
        score = self.score(point)
        if 0 < score < self.tightest[0] and not any(5 < abs(u) < math.inf for u in position):
            self.tightest = score, point
        return score, position

    def _climb(self, turn: int) -> Iterator[Position | None]:
        """From the best of some draws, by random steps of any size, repeating those that help."""
        random, size = self.random, len(self.domain.variables)
        best, here, others = UNKNOWN, list[float](), list[Position]()
        limit = self.program.work + _MOST_WORK // 4 * (1 + turn // 8)
        for _ in range(20 + 8 * min(turn, 10)):
            score, position = self._scored(self.space.draw(random, self.program.longest))
            if score < best:
                best, here = score, position
            yield position if score < 0 else None
            if score < 0:
                return
            if self.program.work > limit:
                break
        stalled, patience = 0, (15 + 8 * size) * (1 + turn // 4)
        for _ in range(12 * patience if here else 0):
            score, position = self._scored(self.space.step(random, here, others))
            stalled = 0 if score < best - 0.003 * min(best, 1) else stalled + 1
            if score <= best:
                others = [*others[-7:], here] if score < best else others
                best, here = score, position
            yield here if best < 0 else None
            if best < (1e-9 if turn % 3 == 2 else 1e-5) or stalled > patience:
                return
            if self.program.work > limit + _MOST_WORK // 2:
                return

    def _exact_near(self, position: Position) -> ExactPoint | None:
        limit = self.program.work + 3 * _MOST_WORK

        def fails_near(place: Sequence[arb]) -> bool:
            is_due = self.program.work > limit - 2 * _MOST_WORK
            return not is_due and self._scored(list(map(float, place)))[0] < 0

        def fails_at(exact: ExactPoint) -> bool:
            return self.program.work < limit and self._fails_at(exact)

        shortening = Shortening(self.domain, fails_near, fails_at, self._deepened, _DIGITS)
        with ctx.workprec(PRECISION):
            found = next(iter(shortening.witnesses(list(map(arb, position)))), None)
        self.false_alarms += found is None
        return found

    def _deepened(self, start: Sequence[arb]) -> list[arb]:
        here, limit = list(map(float, start)), self.program.work + 300_000
        best = self._scored(here)[0]
        for _ in range(200):
            score, position = self._scored(self.space.step(self.random, here, []))
            if self.program.work >= limit:
                break
            if score < best:
                best, here = score, position
        return list(map(arb, here))


def _is_short(value: Term) -> bool:
    return value.op == "num" and value.data.height_bits() < 1000
