"""Points that meet a list of hypotheses. Untrusted.

Variables are fixed one after another. A hypothesis that is linear in its last variable gives an
end of that variable's span, so `k <= n` and `x + y = 1` are met by construction. A value that
breaks any other hypothesis is moved onto that hypothesis's boundary.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count, islice, product
from random import Random

from flint import arb, ctx, fmpq

from gtproofs.kernel import terms
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.terms import COMPARISONS, PI, E, Term, number, substitute
from gtproofs.kernel.values import Evaluator, settle
from gtproofs.logic.shapes import linear_in
from gtproofs.prover.rounding import folded, recognised, simplest_between, value_of
from gtproofs.refuter.coordinates import End, Span
from gtproofs.refuter.evaluation import ball_function, is_plain
from gtproofs.refuter.minimising import crossing, minimise

Condition = tuple[str, Term]  # ("lt", g) says 0 < g, and so on
ExactPoint = tuple[Term, ...]
PRECISION = 256
_MOST_CONDITIONS = 40
_SIMPLE = (
    *map(number, (0, 1, -1, 2, fmpq(1, 2), 3, -2, fmpq(-1, 2), fmpq(1, 3), 4, fmpq(1, 4))),
    *map(number, (fmpq(3, 4), 5, fmpq(3, 2), 10, fmpq(1, 10))),
)
_NOTABLE = (PI, PI / 2, E, 1 / E, PI / 4, -PI, -PI / 2, 2 * PI)


def sample_points(
    hypotheses: Iterable[Term], variables: Iterable[Term] = (), seed: int = 0, decades: float = 6
) -> Iterator[dict[Term, fmpq]]:
    """Distinct rational points at which the hypotheses certainly hold, simple ones first.

    Sizes, and distances from an end, range from 10^-decades to 10^decades. `variables` may add to
    those of the hypotheses. A hypothesis about a distribution is left to the caller. The points
    run out only when new ones are no longer found.

    >>> n, k = terms.variable("n", integer=True), terms.variable("k", integer=True)
    >>> points = sample_points([terms.le(1, k), terms.lt(2 * k, n)])
    >>> all(1 <= point[k] < point[n] / 2 for point in islice(points, 100))
    True
    """
    hypotheses = list(hypotheses)
    plain = [h for h in hypotheses if h.op in COMPARISONS and is_plain(h)]
    domain = Domain(plain, {*variables}.union(*[h.variables for h in hypotheses]))
    random, seen, misses = Random(seed), set(), 0
    simple = domain.simple_points()
    for turn in count():
        with ctx.workprec(PRECISION):
            exact = next(simple, None) if turn < 8 or (turn < 200 and turn % 3 == 0) else None
            if exact is None:
                position = domain.draw(random, decades)
                if misses % 20 == 19:
                    position = domain.pulled_inside(position)
                exact = domain.rounded(position, random.choice((1, 2, 3, 6)))
        misses += 1
        if exact is not None and exact not in seen and all(v.op == "num" for v in exact):
            seen.add(exact)
            point = {name: v.data for name, v in zip(domain.variables, exact, strict=True)}
            if _certainly_meets(point, plain):
                misses = 0
                yield point
        if misses > 300:
            return


def _certainly_meets(point: dict[Term, fmpq], hypotheses: Sequence[Term]) -> bool:
    with suppress(Undefined, Unsettled):
        return settle(lambda: all(map(Evaluator(point).holds, hypotheses)), PRECISION)
    return False


def may_hold(op: str, gap: arb) -> bool:
    """Whether `0 op gap` is true, giving only = and <= the benefit of the doubt."""
    if op in ("lt", "ne"):
        return gap > 0 or (op == "ne" and gap < 0)
    return gap.is_finite() and not (gap < 0 or (op == "eq" and gap > 0))


class Axis:
    """One variable, with the conditions in which it is the last."""

    def __init__(self, variables: Sequence[Term], conditions: Iterable[Condition]) -> None:
        *earlier, self.variable = variables
        self.index, self.whole = len(earlier), self.variable.op == "integer"
        self.limits: list[tuple[str, Term, Term]] = []  # 0 op slope * (variable - root)
        self.curved: list[Condition] = []
        for op, gap in conditions:
            if line := linear_in(gap, self.variable):
                self.limits.append((op, line[0], -line[1] / line[0]))
            else:
                self.curved.append((op, gap))
        self.is_solved_for = any(op == "eq" for op, _ in self.curved)
        self._lines = ball_function([t for _, *line in self.limits for t in line], earlier)
        self._gaps = [ball_function([gap], variables) for _, gap in self.curved]

    def span(self, earlier: Sequence[arb]) -> Span:
        span, values = Span(), self._lines(earlier)
        for (op, _, formula), slope, root in zip(
            self.limits, values[::2], values[1::2], strict=True
        ):
            if not root.is_finite():
                continue
            end = End(root, formula, op != "lt")
            if op == "eq":
                return Span(end, end)
            if slope > 0 and (
                not span.low or may_hold("le" if op == "lt" else "lt", root - span.low.value)
            ):
                span.low = end
            if slope < 0 and (
                not span.high or may_hold("le" if op == "lt" else "lt", span.high.value - root)
            ):
                span.high = end
        return span

    def meets_curved(self, point: Sequence[arb]) -> bool:
        pairs = zip(self.curved, self._gaps, strict=True)
        return all(may_hold(op, gap(point)[0]) for (op, _), gap in pairs)

    def repaired(self, earlier: Sequence[arb], span: Span, value: arb) -> arb:
        for (op, _), gap in zip(self.curved, self._gaps, strict=True):
            if not may_hold(op, gap([*earlier, value])[0]):
                start = span.coordinate_of(value)
                found = crossing(
                    lambda u, gap=gap: gap([*earlier, span.value_at(u)])[0],  # type: ignore[misc]
                    start if start.is_finite() else arb(0),
                )
                if found:
                    outside, inside = map(span.value_at, found)
                    value = inside.union(outside) if op == "eq" else inside
        return value

    def implied(self) -> Iterator[Condition]:
        """What the earlier variables must meet for the span to be nonempty."""
        known = [(op, value_of(slope), root) for op, slope, root in self.limits]
        lows = [(op, root) for op, slope, root in known if op == "eq" or slope > 0]
        highs = [(op, root) for op, slope, root in known if op == "eq" or slope < 0]
        for (low_op, low), (high_op, high) in product(lows, highs):
            if low is not high:
                yield "lt" if "lt" in (low_op, high_op) else "le", high - low


class Domain:
    """A position is a coordinate for each variable (see `spans`); a point is their values."""

    def __init__(self, hypotheses: Iterable[Term], variables: Iterable[Term]) -> None:
        self.conditions = [part for h in hypotheses for part in _conditions(h.op, *h.args)]
        self.variables = _ordered(variables, self.conditions)
        self.axes: list[Axis] = []
        pending = [(op, gap) for op, gap in self.conditions if op != "ne"]
        for size in range(len(self.variables), 0, -1):
            last = self.variables[size - 1]
            own = [condition for condition in pending if last in condition[1].variables]
            self.axes.insert(0, Axis(self.variables[:size], own[:_MOST_CONDITIONS]))
            pending = [condition for condition in pending if condition not in own]
            pending += islice(self.axes[0].implied(), _MOST_CONDITIONS)
        self._gaps = ball_function([gap for _, gap in self.conditions], self.variables)

    def admits(self, point: Sequence[arb]) -> bool:
        gaps = zip(self.conditions, self._gaps(point), strict=True)
        return all(may_hold(op, gap) for (op, _), gap in gaps)

    def _place(self, choose: Callable[[Axis, Span, list[arb]], arb], whole: bool) -> list[arb]:
        point: list[arb] = []
        for axis in self.axes:
            span = axis.span(point)
            value = axis.repaired(point, span, choose(axis, span, point))
            point.append(span.nearest_whole(value) if whole and axis.whole else value)
        return point

    def point_at(
        self, position: Sequence[arb], whole: bool = True, pinned: Mapping[int, arb] | None = None
    ) -> list[arb]:
        """With `whole` off, integers range over the reals. `pinned` gives values outright."""

        def choose(axis: Axis, span: Span, _: list[arb]) -> arb:
            if pinned and axis.index in pinned:
                return pinned[axis.index]
            return span.value_at(position[axis.index])

        return self._place(choose, whole)

    def position_of(self, point: Sequence[arb]) -> list[arb]:
        return [axis.span(point[:i]).coordinate_of(point[i]) for i, axis in enumerate(self.axes)]

    def draw(self, random: Random, decades: float) -> list[arb]:
        """A random position, most likely of a point that is admitted."""
        point = self._place(lambda _, span, earlier: span.draw(random, decades, earlier), True)
        return self.position_of(point)

    def pulled_inside(self, position: Sequence[arb]) -> list[arb]:
        """Descend on how badly the conditions fail, for domains that draws do not hit."""

        def shortfall(trial: Sequence[arb]) -> arb | None:
            gaps = zip(self.conditions, self._gaps(self.point_at(trial, whole=False)), strict=True)
            total = sum((gap * gap for (op, _), gap in gaps if not may_hold(op, gap)), arb(0))
            return total if total.is_finite() else None

        start = [u if u.is_finite() else arb(0) for u in position]
        for shrunk in ([u / 8**power for u in start] for power in (1, 2, 4)):
            if self.admits(self.point_at(shrunk)):
                return shrunk
        return minimise(shortfall, start, range(len(start)), steps=25)

    def rounded(self, position: Sequence[arb], digits: int) -> ExactPoint | None:
        """An exact point near the position, rational unless an equation forbids it."""
        exact: list[Term] = []
        point: list[arb] = []
        for axis, coordinate in zip(self.axes, position, strict=True):
            span = axis.span(point)
            value = axis.repaired(point, span, span.value_at(coordinate))
            chosen = self._short_value(axis, span, value, exact, digits)
            if chosen is None:
                return None
            exact.append(chosen)
            point.append(value_of(chosen))
        return tuple(exact) if self.admits(point) else None

    def _short_value(
        self, axis: Axis, span: Span, value: arb, earlier: Sequence[Term], digits: int
    ) -> Term | None:
        if axis.is_solved_for:
            return recognised(value, ctx.prec // 2)
        if axis.whole:
            value = span.nearest_whole(value)
        distances = [abs(value - end.value) for end in span.ends]
        for end, distance in zip(span.ends, distances, strict=True):
            if not distance > 0:
                exact = self.exactly(end.formula, earlier)
                if exact.op == "num" or span.low is span.high or digits > ctx.prec // 4:
                    return exact
                inwards = arb(10) ** -digits * (1 if end is span.low else -1)
                return simplest_between(*sorted((value + inwards / 10, value + inwards)))
        slack = min(d.mid() for d in (*distances, abs(value))) * arb(10) ** -digits / 2
        low, high = value - slack, value + slack
        if axis.curved:  # stay on the right side of a boundary
            point = list(map(value_of, earlier))
            low, high = (end if axis.meets_curved([*point, end]) else value for end in (low, high))
        return simplest_between(low, high, axis.whole)

    def exactly(self, formula: Term, earlier: Sequence[Term]) -> Term:
        return folded(substitute(formula, dict(zip(self.variables, earlier, strict=False))))

    def simple_points(self, effort: int = 1000) -> Iterator[ExactPoint]:
        """Admitted points made of ends, small fractions and the like, the simplest first."""
        choices = cache(self.simple_values)
        visits = 0

        def extensions(start: ExactPoint, rank: int) -> Iterator[ExactPoint]:
            nonlocal visits
            if len(start) == len(self.axes):
                yield from [start] * (rank == 0)
                return
            values, is_last = choices(start), len(start) == len(self.axes) - 1
            visits += 1
            for own in range(rank if is_last else 0, min(rank + 1, len(values))):
                if visits < effort:
                    yield from extensions((*start, values[own]), rank - own)

        for rank in range(3 * len(_SIMPLE)):
            for exact in extensions((), rank):
                if self.admits(list(map(value_of, exact))):
                    yield exact

    def simple_values(self, earlier: ExactPoint) -> list[Term]:
        axis, point = self.axes[len(earlier)], list(map(value_of, earlier))
        span = axis.span(point)
        ends = [self.exactly(end.formula, earlier) for end in span.ends]
        if axis.is_solved_for:
            roots = [axis.repaired(point, span, span.value_at(arb(u))) for u in (0.3, -0.7, 2.1)]
            values = [*_SIMPLE[:3], *(recognised(root, ctx.prec // 2) for root in roots)]
        elif axis.whole:
            steps = [span.nearest_whole(end.value) for end in span.ends]
            near = [
                (n + d).unique_fmpz() for d in (0, 1, -1, 2, -2) for n in steps if abs(n) < 1e60
            ]
            wholes = [number(n) for n in near if n is not None]
            values = [*wholes[:2], *_SIMPLE[:4], *wholes, *earlier, *map(number, range(3, 21))]
        else:
            rational = [end for end in ends if end.op == "num"]
            inner = [terms.add(*rational) / 2] if rational[1:] else []
            inner += [end + step for end in rational for step in (1, -1)]
            values = [*_SIMPLE[:2], *rational, *_SIMPLE[2:5], *earlier, *inner, *ends]
            values += [*_SIMPLE[5:], *_NOTABLE]
        kept = (v for v in dict.fromkeys(values) if v and (terms.is_whole(v) or not axis.whole))
        return [value for value in kept if span.admits(value_of(value))]


def _conditions(op: str, left: Term, right: Term) -> Iterator[Condition]:
    if op in ("lt", "le") and left.op in ("abs", "max"):
        for part in left.args if left.op == "max" else (left.args[0], -left.args[0]):
            yield from _conditions(op, part, right)
    elif op in ("lt", "le") and right.op == "min":
        for part in right.args:
            yield from _conditions(op, left, part)
    elif op == "lt" and terms.is_whole(right - left):
        yield "le", right - left - 1
    else:
        yield op, right - left


def _ordered(variables: Iterable[Term], conditions: Sequence[Condition]) -> list[Term]:
    """Integers first, and last a variable for each equation, best one that it is linear in."""
    order = sorted(variables, key=lambda v: (v.op != "integer", v.data))
    gaps = [gap for op, gap in conditions if op == "eq"]
    solved: list[Term] = []
    while options := [
        (sum(v in other.variables for other in gaps) == 1, bool(linear_in(gap, v)), place, gap)
        for gap in gaps
        for place, v in enumerate(order)
        if v in gap.variables and (v.op == "real" or (terms.is_whole(gap) and linear_in(gap, v)))
    ]:
        *_, place, gap = max(options, key=lambda option: option[:3])
        solved.insert(0, order.pop(place))
        gaps.remove(gap)
    return order + solved
