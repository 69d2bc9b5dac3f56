"""A few points of a link's domain, with the values of its sides there. This is only a guide.

A sequence is a short table, a random variable has two values, and a function is a bell.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from random import Random

from gtproofs.kernel.computing import UNIFORM
from gtproofs.kernel.definitions import mean
from gtproofs.kernel.operators import exp
from gtproofs.kernel.terms import (
    INTEGER,
    SET,
    ZERO,
    Term,
    add,
    build,
    function_of,
    le,
    mapped,
    mul,
    name_of,
    number,
    signature,
    substitute,
    variable,
    variable_of,
)
from gtproofs.logic.vocabulary import covariance, interval, variance
from gtproofs.numerical.evaluation import Program
from gtproofs.numerical.functions import UNDEFINED
from gtproofs.refuter.examples import Witness
from gtproofs.syntax.statements import exact_text

Point = tuple[Fraction, ...]
Pool = Sequence[Fraction]
_LONGEST = 4  # the index from which a sequence is constant
_CHANCE = Fraction(1, 3)  # of a random variable's first value
_SMALL = [Fraction(k, 23) for k in range(2, 22)]
_LARGE = [Fraction(k, 7) for k in range(8, 34) if k % 7]
SIGNED = ([side * x for x in _SMALL + _LARGE for side in (1, -1)],)
USUAL = (_SMALL, _LARGE, _SMALL + _LARGE, *SIGNED)
EXTREME = (
    [Fraction(10) ** k * m for k in (-5, -3, -2, 1) for m in (1, 3)]
    + [Fraction(49, 50)]
    + _SMALL[::4],
)
SIMPLE = tuple(
    [Fraction(text) for text in pool.split()]
    for pool in ("1 2 3", "1 2 1/2", "1/2 1/4 3/4 1/3", "1 2 3 4 5 1/2 1/4 -1 -2")
)
_TRIES = 40  # for each point that is wanted
_MOST_WORK = 150_000  # for one value


class Space:
    """The values that some variables may take under some conditions."""

    def __init__(self, free: Iterable[Term], conditions: Sequence[Term], random: set[Term]) -> None:
        self.free = sorted({*free, *[v for c in conditions for v in c.free]}, key=name_of)
        self.random = random
        self.coordinates = [each for each in self.free if each.op != "function"]
        self.shapes = {each: self._shape(each) for each in self.free if each.op == "function"}
        self.program = Program(self.coordinates)
        self._ranges = {each: _range(each, conditions) for each in self.coordinates}
        positive = {each: f for each in conditions if (f := _positive_function(each))}
        for function in positive.values():
            self._ranges |= dict.fromkeys(self.shapes[function].variables, (Fraction(0), math.inf))
        others = sorted(
            (c for c in conditions if c not in positive), key=lambda c: c.op == "forall"
        )
        self._conditions = list(map(self.compiled, others))
        self._normalised = [
            (
                self.coordinates.index(variable(f"#{name_of(f)} 0 1")),
                self.compiled(c.args[0].args[1]),
            )
            for c in conditions
            if c.op == "eq" and c.args[0].op == "sum" and c.args[1].data == 1
            for f in c.args[0].args[-1].free - c.variables
            if signature(f).parameters == (INTEGER,)
        ]

    def _shape(self, function: Term) -> Term:
        if function.sort == SET:
            return interval(0, 1)
        sorts = signature(function).parameters
        places = [variable_of(f"x{at}", sort) for at, sort in enumerate(sorts)]

        def factor(at: int, label: str) -> Term:
            is_outcome = function in self.random and at == len(sorts) - 1
            count = _LONGEST + 1 if sorts[at] == INTEGER else 2
            values = [variable(f"#{name_of(function)} {label} {k}") for k in range(count)]
            self.coordinates += [each for each in values if each not in self.coordinates]
            if is_outcome:
                return build("ite", le(places[at], _CHANCE), *values)
            if sorts[at] != INTEGER:
                return values[0] * exp(-((places[at] - values[1]) ** 2))
            table = values[-1]
            for k in reversed(range(_LONGEST)):
                table = build("ite", le(places[at], k), values[k], table)
            return table

        body = mul(*[factor(at, str(at)) for at in range(len(sorts))])
        if len(sorts) > 1:  # so that it is no product of functions of one argument
            body += mul(*[factor(at, f"{at}'") for at in range(len(sorts))])
        return function_of(places, body)

    def compiled(self, term: Term) -> Callable[[], float]:
        """Its value at the point that was last drawn or visited; nan if it has none."""
        thunk = self.program(
            averaged(substitute(term, self.shapes)) if self.shapes else averaged(term)
        )

        def value() -> float:
            self.program.most_work = self.program.work + _MOST_WORK
            try:
                found = float(thunk())
            except (OverflowError, TypeError, *UNDEFINED):
                return math.nan
            return found if math.isfinite(found) else math.nan

        return value

    def visit(self, point: Point) -> None:
        self.program.move([float(value) for value in point])

    def points(self, pools: Sequence[Pool], count: int) -> Iterator[Point]:
        """Different points that meet the conditions, the same on every run."""
        random, seen = Random(0), set[Point]()
        for attempt in range(_TRIES * count if self.coordinates else 1):
            pool = pools[
                attempt % len(pools)
                if pools is not SIMPLE
                else attempt * len(pools) // (_TRIES * count)
            ]
            point = self._drawn(random, pool)
            self.visit(point)
            if point not in seen and all(condition() > 0 for condition in self._conditions):
                seen.add(point)
                yield point
            if len(seen) == count or self.program.work > 3 * _MOST_WORK:
                return

    def _drawn(self, random: Random, pool: Pool) -> Point:
        values = []
        for coordinate in self.coordinates:
            low, high = self._ranges[coordinate]
            if coordinate.op == INTEGER:
                value = Fraction(random.randint(2, _LONGEST if self.shapes else 7))
                value = value if low < value < high else _whole_within(random, low, high)
            elif not low < (value := random.choice(pool)) < high:
                share = abs(value) / (1 + abs(value))
                ends = [Fraction(end) for end in (low, high) if math.isfinite(end)]
                is_bounded = len(ends) == 2
                outwards = abs(value) if math.isfinite(low) else -abs(value)
                value = ends[0] + (share * (ends[1] - ends[0]) if is_bounded else outwards)
            values.append(value)
        for start, size in self._normalised:
            self.visit(tuple(values))
            if 1 <= size() <= _LONGEST:
                weights = [abs(value) for value in values[start : start + int(size())]]
                values[start : start + len(weights)] = [w / sum(weights) for w in weights]
        return tuple(values)

    def witness(self, point: Point) -> Witness:
        values = dict(zip(self.coordinates, map(number, point), strict=True))
        exact = {each: substitute(self.shapes.get(each, each), values) for each in self.free}
        described = {
            k: v for each in self.free for k, v in self._described(each, exact[each], point)
        }
        reduced = dict(exact)
        for each in self.random & {*exact}:
            *places, outcome = (variable_of(f"x{at}", s) for at, s in enumerate(exact[each].data))
            exact[each] = function_of([*places, outcome], exact[each](*places, UNIFORM(1, outcome)))
        return Witness(
            exact, described=described, reduction=lambda t: averaged(substitute(t, reduced))
        )

    def _described(self, name: Term, value: Term, point: Point) -> Iterator[tuple[str, str]]:
        label = name_of(name)
        if name.op != "function":
            yield label, exact_text(value)
        elif name.sort == SET:
            yield label, "the interval (0, 1)"
        elif value.data == (INTEGER,):
            self.visit(point)
            entries = [Program([])(value(k))() for k in range(_LONGEST + 1)]
            texts = [str(Fraction(entry).limit_denominator(10**6)) for entry in entries]
            yield f"{label}[0], ..., {label}[{_LONGEST}]", ", ".join(texts) + ", and so on"
        elif name in self.random and len(value.data) == 1:
            first, second = map(exact_text, value.args[0].args[1:])
            yield label, f"{first} with probability {_CHANCE}, and otherwise {second}"
        else:
            places = [
                variable("ijkl"[k % 4] if s == INTEGER else "uvwz"[k % 4], s == INTEGER)
                for k, s in enumerate(value.data)
            ]
            drawn = f", with {places[-1]} uniform on (0, 1)" * (name in self.random)
            yield f"{label}({', '.join(map(name_of, places))})", exact_text(value(*places)) + drawn


def averaged(term: Term) -> Term:
    """With each mean as the sum over the two outcomes."""

    def change(part: Term, depth: int) -> Term | None:
        if part.op != "named" or part.data not in (mean, variance, covariance):
            return None
        if part.data != mean:
            return averaged(part.data.meaning(*part.args))
        (function,) = part.args
        return add(_CHANCE * averaged(function(_CHANCE)), (1 - _CHANCE) * averaged(function(1)))

    return mapped(term, change)


def _positive_function(condition: Term) -> Term | None:
    """The function, if this says only that it is positive everywhere."""
    while condition.op in ("forall", "lambda"):
        condition = condition.args[-1]
    is_sign = condition.op == "lt" and condition.args[0] is ZERO and condition.args[1].op == "apply"
    return condition.args[1].args[0] if is_sign and condition.loose else None


def _range(name: Term, conditions: Sequence[Term]) -> tuple[Fraction | float, Fraction | float]:
    """The numbers between which the conditions put it."""
    bounds = [c.args for c in conditions if c.op in ("lt", "le")]
    lows = [Fraction(str(a.data)) for a, b in bounds if b is name and a.op == "num"]
    highs = [Fraction(str(b.data)) for a, b in bounds if a is name and b.op == "num"]
    return max(lows, default=-math.inf), min(highs, default=math.inf)


def _whole_within(random: Random, low: Fraction | float, high: Fraction | float) -> Fraction:
    if math.isfinite(low):
        return Fraction(math.ceil(low) + random.randint(0, int(max(0, min(4, high - low)))))
    return Fraction(math.floor(high) - random.randint(0, 4))
