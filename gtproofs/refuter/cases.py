"""Concrete cases of a statement: seeded ones, nearby ones and simpler ones. Untrusted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, cycle, islice
from math import isqrt
from random import Random

from flint import arb, fmpq

from gtproofs.kernel import terms
from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.terms import Term, is_variable, number, subterms
from gtproofs.kernel.values import Evaluator
from gtproofs.logic.sampling import (
    OUTCOME,
    is_random,
    is_sampled,
    kind,
    notion_of,
    uniform,
)
from gtproofs.refuter.domains import sample_points
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.sampling.jumps import beside_jump, thresholds
from gtproofs.refuter.sampling.means import Level, Sample, sample_size
from gtproofs.refuter.sampling.named_laws import valid
from gtproofs.refuter.sampling.worlds import Allowance, Function, World, WorldEvaluator, levels_of

Weights = list[tuple[int | Fraction | fmpq, int]]  # (weight, how many symbols have it)
# The orders of magnitude that successive points span. Small ones give exact values.
MIXED_SIZES = (1, 1, 2, 1, 4, 1, 2, 8)
SMALL_FIRST = (*[2] * 30, 8)
_LARGEST_SAMPLE = 2000
_FITTING_WORK, _JUMPING_WORK = 4000, 10_000
_SMALL_WORLDS: list[Weights] = [[(1, 2)], [(1, 2)], [(1, 3)], [(2, 1), (1, 1)], [(9, 1), (1, 1)]]
_LONGEST_BITS = 1000


@dataclass(frozen=True)
class Case:
    values: Mapping[Term, Term]
    world: World

    def evaluator(self, allowance: Allowance) -> WorldEvaluator:
        constants = Evaluator({})
        point = {name: constants.value(value) for name, value in self.values.items()}
        return WorldEvaluator(point, self.world, allowance)

    @property
    def integers(self) -> dict[Term, int]:
        literal = {n: v for n, v in self.values.items() if n.op == "integer" and v.op == "num"}
        return {name: int(value.data.p) for name, value in literal.items()}

    @property
    def size(self) -> tuple[int, int]:
        """Smaller is simpler to read."""
        numbers = [value.data for value in self.values.values() if value.op == "num"]
        height = sum(abs(x.p) + 2 * x.q + (x < 0) for x in numbers)
        spread = sum(p.q + symbols for p, symbols in self.world.levels)
        bodies = [function.body for function in self.world.functions.values()]
        return int(height + spread), sum(len(repr(body)) for body in bodies)

    def having(self, values: Mapping[Term, int | fmpq]) -> Case:
        return replace(self, values={**self.values, **{n: number(v) for n, v in values.items()}})

    def under(self, weights: Weights) -> Case:
        return replace(self, world=World(levels_of(weights), self.world.functions))

    def calling(self, functions: Mapping[str, Function]) -> Case:
        world = replace(self.world, functions={**self.world.functions, **functions})
        return replace(self, world=world)


class Cases:
    """Makes cases that are likely to meet the hypotheses. Whoever uses one must check that."""

    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term], seed: int) -> None:
        self.hypotheses, self.seed, self.random = hypotheses, seed, Random(seed)
        parts = list(subterms(*goals, *hypotheses))
        self.variables = sorted(
            filter(is_variable, set(parts) - {OUTCOME}), key=lambda name: name.data
        )
        self.arities = {p.args[0].data[0]: len(p.args) - 1 for p in parts if kind(p) == "call"}
        self.has_distribution = is_sampled(*goals, *hypotheses)
        self.thresholds = thresholds(goals)
        self._random_part = next((r for r in (*hypotheses, *goals) if is_random(r)), None)

    def drawn(self, sizes: Sequence[int] = MIXED_SIZES) -> Iterator[Case]:
        for turn, point in enumerate(self._points(sizes)):
            case = Case({name: number(point[name]) for name in self.variables}, World())
            yield self._with_world(self._on_edge(case) if turn % 3 == 2 else case)

    def with_jumps(self, sizes: Sequence[int]) -> Iterator[Case]:
        for case in self.drawn(sizes):
            yield from (case, *(self._at_jumps(case) if self.thresholds else ()))

    def _points(self, sizes: Sequence[int]) -> Iterator[dict[Term, fmpq]]:
        laws = [h for h in self.hypotheses if kind(h) == "law"]
        conditions = [*self.hypotheses, *[each for law in laws for each in valid(law)]]
        streams = {d: sample_points(conditions, self.variables, self.seed + d, d) for d in sizes}
        found: list[dict[Term, fmpq]] = []
        for decades in cycle(sizes) if self.variables else ():
            if (point := next(streams[decades], None)) is not None:
                found.append(point)
                yield point
            elif decades == max(sizes):
                break  # the domain has no more points, or none that draws can hit
        yield from cycle(found if self.variables else [{}])

    def _on_edge(self, case: Case) -> Case:
        """Tie two integers as n is tied to k at the edges: n = k, k+1, 2k, 2k+1, 2k+2, k^2."""
        if len(integers := case.integers) < 2:
            return case
        small, large = sorted(self.random.sample(list(integers), 2), key=integers.__getitem__)
        k, n = integers[small], integers[large]
        ties = [{large: size} for size in (k, k + 1, 2 * k, 2 * k + 1, 2 * k + 2, k * k)]
        ties += [{small: index} for index in (0, 1, 2, isqrt(abs(n)))]
        ties += [{small: self.random.randrange(4), large: 10 ** self.random.randint(2, 9)}] * 4
        return case.having(self.random.choice(ties))

    def _with_world(self, case: Case) -> Case:
        if self.has_distribution:
            case = case.under(self._weights([abs(value) for value in case.integers.values()]))
        return case.calling(
            {name: self.random.choice(_functions(arity)) for name, arity in self.arities.items()}
        )

    def _weights(self, integers: list[int]) -> Weights:
        random, n = self.random, max([1, *integers])
        if random.random() < (0.8 if n < 12 else 0.25):
            m = random.choice([1, 2, 2, 2, 3, 3, 4, 5, 6, *filter(None, integers)])
        else:  # a risk peaks where the expected count of a symbol is about k
            k = random.choice([0, *[value for value in integers if value < n]][-2:])
            k = min(k, 10**30)
            expected = max(k + random.gauss(0.6, 0.7) * (k + 1) ** 0.5, random.uniform(0.1, 1))
            m = max(1, round(n / Fraction(expected)))
        some = 1 + m * random.randrange(8) // 10
        shapes: list[Weights] = [
            [(100, some), (101, m - some)],
            [(random.randint(2, 20), some), (1, m - some)],
            [(m * 10 ** random.randrange(4), 1), (1, m - 1)],
            [(Fraction(1, 2**i), 1 + (m << i) // 16) for i in range(min(m, 4))],
            [(random.randint(1, 9), 1 + m // 5) for _ in range(min(m, 4))],
        ]
        return [(1, m)] if random.random() < 0.4 else random.choice(shapes)

    def fitted(self, case: Case) -> Case:
        """Meet by construction the hypotheses that draws would miss, and draw the sample."""
        with suppress(Undefined, Unsettled):
            for law in (h for h in self.hypotheses if notion_of(h) is uniform):
                size = case.evaluator(Allowance(_FITTING_WORK)).whole(law.args[-1], law)
                case = case.under([(1, max(size, 1))])
            case = self.sampled(case)
            for hypothesis in self.hypotheses:
                if hypothesis.op in ("eq", "le", "lt") and not is_plain(hypothesis):
                    case = _solved(case, hypothesis)
        return case

    def sampled(self, case: Case) -> Case:
        """With a sample of the right size, if the statement speaks of one outside a mean."""
        if self._random_part is not None:
            with suppress(Undefined, Unsettled):
                draws = sample_size(case.evaluator(Allowance(_FITTING_WORK)), self._random_part)
                if draws != sum(seen for _, seen in case.world.sample):
                    sample = self._sample(case.world.levels, draws)
                    return replace(case, world=replace(case.world, sample=sample))
        return case

    def _sample(self, levels: tuple[Level, ...], draws: int) -> Sample:
        if draws > _LARGEST_SAMPLE:
            raise Unsettled
        # The statement is about every sample, so unlikely ones get their turn.
        odds = [float(arb(p * size)) + self.random.choice((0, 1)) for p, size in levels]
        chosen = self.random.choices(levels, odds, k=max(draws, 0))
        reach = self.random.choice((2, 5, draws + 1, *[size for _, size in levels]))
        seen = Counter((p, self.random.randrange(min(size, reach))) for p, size in chosen)
        return tuple(sorted(((p, times) for (p, _), times in seen.items()), reverse=True))

    def _at_jumps(self, case: Case) -> Iterator[Case]:
        """Small cases where some probability jumps, which is where a bound on it is tightest."""
        event, name = self.random.choice(self.thresholds)
        largest = sorted(case.integers, key=case.integers.__getitem__)[-1:]
        case = case.having(dict.fromkeys(largest, self.random.randint(2, 8)))
        case = self.fitted(case.under(self.random.choice(_SMALL_WORLDS)))
        levels, start = case.world.levels, case.values[name]
        with suppress(Undefined, Unsettled):
            draws = max(sample_size(case.evaluator(Allowance(_FITTING_WORK)), event), 0)
            samples = [
                self._sample(levels, draws),
                ((levels[-1][0], draws),),
                _spread(levels, draws),
            ]
            for sample in dict.fromkeys(samples) if start.op == "num" and draws > 0 else ():
                seen = replace(case, world=replace(case.world, sample=sample))
                values = beside_jump(
                    seen.evaluator(Allowance(_JUMPING_WORK)), event, name, start.data
                )
                yield from (case.having({name: value}) for value in values)

    def near(self, case: Case) -> Case:
        """A small random change, for climbing towards the tightest case."""
        random = self.random
        factor = 1 + fmpq(random.choice((1, -1)), random.choice((2, 4, 10, 30)))
        weights: Weights = list(case.world.levels)
        move = random.randrange(4) if self.has_distribution else 0
        literal = [name for name in self.variables if case.values[name].op == "num"]
        if move == 0 and literal:
            name = random.choice(literal)
            value = case.values[name].data
            whole = name.op == "integer"
            return case.having({name: _stretched(value, factor) if whole else value * factor})
        if move == 1 and case.integers:
            return _rescaled(case, fmpq(random.choice((2, 10))))
        index = random.randrange(len(weights))
        p, size = case.world.levels[index]
        if move == 2 and len(weights) > 1:
            weights[index] = (p * factor, size)
        else:
            weights[index] = (p, max(1, _stretched(fmpq(size), factor)))
        return case.under(weights)

    def simplest(self, case: Case) -> Case:
        """With one symbol, and constant functions."""
        functions = {name: _functions(arity)[0] for name, arity in self.arities.items()}
        return Case(case.values, World(functions=functions))

    def simpler(self, case: Case) -> Iterator[Case]:
        """Candidates for a smaller witness, the boldest first."""
        levels = case.world.levels
        if self.has_distribution:
            symbols = sum(size for _, size in levels)
            for m in (1, 2, 3, *_towards_zero(symbols), symbols):
                yield case.under([(1, max(m, 1))])
            yield from (case.under([(w, 1), (1, m)]) for w in (2, 3, 9) for m in (1, 2))
            if len(levels) > 1:
                yield from (case.under([*levels[:i], *levels[i + 1 :]]) for i in range(len(levels)))
            for share in ((1, 100), (1, 10), (1, 2), (3, 4), (9, 10)):
                yield _rescaled(case, fmpq(*share))
        for divisor in (10, 2):
            yield case.having({name: value // divisor for name, value in case.integers.items()})
        for small, large in combinations(sorted(case.integers, key=case.integers.__getitem__), 2):
            k, n = case.integers[small], case.integers[large]
            yield from (case.having({small: k - 1, large: n - step}) for step in (1, 2))
        for name, value in case.values.items():
            choices: list[int | fmpq] = [0, 1, 2, -1]
            if name in case.integers:
                choices += _towards_zero(case.integers[name])
            elif value.op == "num":
                choices += [fmpq((value.data * q).round(), q) for q in (1, 2, 3, 4, 10, 100, 1000)]
                choices += [value.data / 2, value.data * 2]
            yield from (case.having({name: choice}) for choice in choices)
        for name, arity in self.arities.items():
            yield from (case.calling({name: function}) for function in _functions(arity))


def _spread(levels: tuple[Level, ...], draws: int) -> Sample:
    """The sample that sees as many symbols as it can."""
    chances = list(islice((p for p, size in levels for _ in range(size)), draws))
    return tuple((p, len(range(i, draws, len(chances)))) for i, p in enumerate(chances))


def _functions(arity: int) -> list[Function]:
    names = tuple(terms.variable(f"x_{i + 1}" if arity > 1 else "x") for i in range(arity))
    total, product = terms.add(*names), terms.mul(*names)
    first = names[0] if names else terms.HALF
    bodies = [-terms.ONE, terms.ONE, total, -total, product, first, 1 - total]
    bodies += [total * (1 - total), 1 / (1 + total**2), (2 * first - 1) ** 2, 3 * product - 1]
    return [Function(names, body) for body in bodies]


def _solved(case: Case, hypothesis: Term) -> Case:
    """Give a variable that stands alone on one side the nearest value that the other allows."""
    for direction, (name, other) in ((-1, hypothesis.args), (1, hypothesis.args[::-1])):
        if is_variable(name) and name not in other.variables:
            evaluator = case.evaluator(Allowance(_FITTING_WORK))
            with suppress(Unsettled):
                if evaluator.holds(hypothesis):
                    return case
            value: Value = evaluator.value(other)
            if not abs(value) < 2**_LONGEST_BITS:
                raise Unsettled
            is_long = isinstance(value, arb) or value.height_bits() > _LONGEST_BITS
            if is_long or hypothesis.op == "lt" or name.op == "integer":
                scale = 1 if name.op == "integer" else 1000
                beyond = arb(direction * value * scale).upper()
                if hypothesis.op == "lt" or not beyond.is_integer():
                    beyond = beyond.floor() + 1
                if (whole := beyond.unique_fmpz()) is None:
                    raise Unsettled
                value = fmpq(direction * whole, scale)
            return case.having({name: value})
    return case


def _stretched(value: fmpq, factor: fmpq) -> int:
    scaled = value * factor
    return int(max(scaled.ceil(), value.p + 1) if factor > 1 else min(scaled.floor(), value.p - 1))


def _rescaled(case: Case, factor: fmpq) -> Case:
    """Scale the largest integer and the alphabet together, which keeps the expected counts."""
    integers = case.integers
    largest = sorted(integers, key=integers.__getitem__)[-1:]
    weights: Weights = [(p, int((size * factor).ceil())) for p, size in case.world.levels]
    return case.having({n: (integers[n] * factor).ceil() for n in largest}).under(weights)


def _towards_zero(value: int) -> list[int]:
    side, size = (1 if value > 0 else -1), abs(value)
    return [
        side * s
        for s in (isqrt(size), size // 2, size * 3 // 4, size * 9 // 10, size - 2, size - 1)
    ]
