"""What a comparison demands of a constant at each point, and where it demands most. Untrusted."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from math import isfinite
from random import Random

from flint import arb, ctx

from gtproofs.kernel.terms import Term, number, substitute, variable
from gtproofs.logic.shapes import linear_in
from gtproofs.numerical.evaluation import Program
from gtproofs.numerical.functions import UNDEFINED
from gtproofs.prover.context import need
from gtproofs.prover.memory import check_time
from gtproofs.prover.rounding import recognised, value_of
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.solving import isolated
from gtproofs.refuter.domains import PRECISION, Domain
from gtproofs.refuter.evaluation import BallFunction, ball_function, is_plain
from gtproofs.refuter.minimising import crossing, minimise

Position = list[arb]  # in the coordinates of a `Domain`
Point = dict[Term, Term]
_EDGE, _NEAR_EDGE = 45, 11  # coordinates: the farthest that is tried, and one that suggests an end
_NOISE, _MOST_STEPS = 1e-12, 400


def _in_floats(terms: Sequence[Term], variables: Sequence[Term]) -> BallFunction:
    program = Program(variables)
    program.longest = 300
    thunks = list(map(program, terms))

    def function(point: Sequence[arb]) -> list[arb]:
        program.move(list(map(float, point)))
        try:
            values = [float(thunk()) for thunk in thunks]
        except (OverflowError, *UNDEFINED):
            values = [float("nan")] * len(thunks)
        return [arb(v, abs(v) * _NOISE + 1e-290) if isfinite(v) else arb.nan() for v in values]

    return function


def _function(term: Term, variables: Sequence[Term]) -> Callable[[Sequence[arb]], arb]:
    """Sums and integrals are taken in floats, and the rest in balls, which show what cancels."""
    names = {atom: variable(f"#{place}") for place, atom in enumerate(atoms(term))}
    outer = with_atoms(term, names)
    inner = _in_floats(list(names), variables)
    whole = ball_function([need(is_plain(outer) and outer)], [*variables, *names.values()])
    return lambda point: whole([*point, *(inner(point) if names else ())])[0]


class Demand:
    """With `side` 1 the constant must be at least some number, and with -1 at most.

    A value is that number times the side, so the worst point has the greatest value.
    """

    def __init__(self, comparison: Term, constant: Term, domain: Domain) -> None:
        self.comparison, self.domain = comparison, domain
        gap = comparison.args[1] - comparison.args[0]
        line, solved = linear_in(gap, constant), isolated(constant, *comparison.args)
        self.formula = -line[1] / line[0] if line else solved.value if solved else None
        self._gap = _function(gap, [*domain.variables, constant])
        self._formula = self.formula and _function(self.formula, domain.variables)
        self.is_smooth = bool(self.formula) and is_plain(gap)
        random, count = Random(0), (60 if is_plain(gap) else 25) * len(domain.variables)
        simple = [list(map(value_of, point)) for point in islice(domain.simple_points(), 20)]
        starts = [*map(domain.position_of, simple), *[domain.draw(random, 4) for _ in range(count)]]
        self.side = need(sum(map(self._side, starts[:30]))) > 0 or -1
        self.value, self.position = arb.neg_inf(), starts[0]
        rated = [(v, start) for start in map(_clamped, starts) if (v := self.at(start)) is not None]
        rated.sort(key=lambda pair: pair[0], reverse=True)
        for _, start in need(rated[: 3 if self.is_smooth else 1]):
            self.climb(start)

    def _root(self, point: Sequence[arb]) -> arb:
        check_time()
        if not self.domain.admits(point):
            return arb.nan()
        if self._formula:
            return self._formula(point)

        def gap(logarithm: arb) -> arb:
            with ctx.workprec(PRECISION):
                return self._gap([*point, logarithm.exp()]).mid()

        with ctx.workprec(64):
            found = crossing(gap, arb(0))
        return found[0].exp() if found else arb.nan()

    def _side(self, position: Position) -> int:
        root = self._root(point := self.domain.point_at(position))
        low, high = (self._gap([*point, root + way * (abs(root) + 1e-3) / 999]) for way in (-1, 1))
        return (high > 0 > low) - (low > 0 > high)

    def at_point(self, point: Sequence[arb]) -> arb | None:
        value = self.side * self._root(point)
        if not value.is_finite() or self._gap([*point, self.side * (value + abs(value) + 1)]) < 0:
            return None
        return value.lower()

    def at(self, position: Sequence[arb]) -> arb | None:
        return self.at_point(self.domain.point_at(position))

    def climb(self, start: Position) -> None:
        """By a pattern search, and then by Newton's method, which gives enough digits to name."""
        position, step = _clamped(start), 1.0
        if (best := self.at(position)) is None:
            return
        size = len(position)
        ways = [w for w in product((0, 1, -1), repeat=min(size, 5)) if 0 < sum(map(abs, w)) <= 2]
        for _ in range(_MOST_STEPS):
            for way in ways if step > 1e-7 else ():
                trial = _clamped([u + step * d for u, d in zip(position, [*way, *[0] * size])])  # noqa: B905
                if (value := self.at(trial)) is not None and value > best:
                    position, best, step = trial, value, min(2 * step, 16)
                    ways.sort(key=lambda other, way=way: other is not way)  # type: ignore[misc]
                    break
            else:
                step /= 3
        if self.is_smooth:
            axes = zip(self.domain.axes, position, strict=True)
            free = [axis.index for axis, u in axes if not axis.whole and abs(u) < _NEAR_EDGE]
            position = minimise(self._negated, position, free, steps=6)
            best = self.at(position)
        if best > self.value:
            self.value, self.position = best, position

    def _negated(self, position: Sequence[arb]) -> arb | None:
        value = self.at(position) if all(abs(u) <= _EDGE for u in position) else None
        return None if value is None else -value

    def whole_peaks(self) -> list[tuple[Term, Term]]:
        """The only variable and its worst value, if that is an integer inside its range."""
        axes, values = self.domain.axes, self.domain.point_at(self.position)
        if len(axes) != 1 or not axes[0].whole or not abs(self.position[0]) < _NEAR_EDGE:
            return []
        is_inside = all(self.domain.admits([values[0] + step]) for step in (-1, 1))
        return [(axes[0].variable, number(values[0].unique_fmpz()))] * is_inside

    def witnesses(self, least: arb) -> Iterator[Point]:
        """Short exact points at which the value is above this."""
        for reach, digits in product((3, 7, 11, 15, 19, 25, _EDGE), (1, 2, 4, 6, 9)):
            exact = self.domain.rounded(_clamped(self.position, reach), digits)
            value = self.at_point(list(map(value_of, exact))) if exact is not None else None
            if value is not None and value > least:
                yield dict(zip(self.domain.variables, exact or (), strict=True))

    def paths(self, j: Term) -> Iterator[Point]:
        """The worst point in closed form, and ways to come near it as j grows."""
        values = self.domain.point_at(self.position)

        def extended(path: Point) -> Iterator[Point]:
            if len(path) == len(values):
                yield path
                return
            for value in self._near(len(path), values, j):
                yield from extended(
                    path | {self.domain.variables[len(path)]: substitute(value, path)}
                )

        return islice(extended({}), 12)

    def _near(self, index: int, values: Sequence[arb], j: Term) -> list[Term]:
        axis, u = self.domain.axes[index], self.position[index]
        span, way = axis.span(values[:index]), 1 if u > 0 else -1
        end = span.high if u > 0 else span.low
        if abs(u) > _NEAR_EDGE and not end:
            return [way * j, way * j**2]
        if abs(u) > _NEAR_EDGE and end and not axis.whole:
            return [*[end.formula] * end.closed, end.formula - way / j, end.formula - way / j**2]
        exact = recognised(values[index], 70) or recognised(values[index], 12)
        return [exact, *[exact + 1 / j, exact - 1 / j] * (not axis.whole)] if exact else []


def _clamped(position: Sequence[arb], reach: int = _EDGE) -> Position:
    return [u.mid() if abs(u) < reach else arb(reach if u > 0 else -reach) for u in position]
