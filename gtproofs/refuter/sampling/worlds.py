"""The value of a term under one finite distribution, with one sample and one choice of the
arbitrary functions. It guides the search, and no verdict of proved or refuted rests on it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache

from flint import arb, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import ONE, ZERO, Term, add, body_at, build, fresh, number
from gtproofs.kernel.theorems import require
from gtproofs.kernel.values import Evaluator
from gtproofs.logic.sampling import (
    is_random,
    kind,
    notion_of,
    occurs,
    operands,
    uniform,
)
from gtproofs.prover.sampling.shapes import RANDOM, places_for
from gtproofs.refuter.sampling.means import Level, Sample, mean
from gtproofs.refuter.sampling.suprema import peak


@dataclass(frozen=True)
class Function:
    """What an arbitrary function stands for. Only its values where it is called matter."""

    parameters: tuple[Term, ...]
    body: Term


@dataclass(frozen=True)
class World:
    levels: tuple[Level, ...] = ((fmpq(1), 1),)  # (probability, how many symbols have it)
    functions: Mapping[str, Function] = field(default_factory=dict)
    sample: Sample = ()  # (probability, count) for each symbol that was seen

    def __post_init__(self) -> None:
        sizes = dict(self.levels)
        require(len(sizes) == len(self.levels), "a probability is listed twice")
        require(all(type(size) is int for _, size in self.levels), "a size must be whole")
        require(all(p > 0 and size > 0 for p, size in self.levels), "a level is empty")
        require(sum(p * size for p, size in self.levels) == 1, "probabilities must sum to 1")
        seen = Counter(p for p, _ in self.sample)
        require(all(size <= sizes.get(p, 0) for p, size in seen.items()), "no such sample")
        require(all(count > 0 for _, count in self.sample), "a count must be positive")

    def counts(self) -> list[int]:
        """Of every symbol in turn. On each level the unseen come last."""
        found: list[int] = []
        for level, size in self.levels:
            seen = [times for p, times in self.sample if p == level]
            found += seen + [0] * (size - len(seen))
        return found


def levels_of(weights: Iterable[tuple[int | Fraction | fmpq, int]]) -> tuple[Level, ...]:
    """Normalise (weight, how many) pairs. Symbols of weight 0 affect no term, and are dropped.

    >>> levels_of([(1, 1), (2, 1), (0, 5), (1, 1)])
    ((1/2, 1), (1/4, 2))
    """
    sizes: Counter[fmpq] = Counter()
    for weight, size in weights:
        sizes[number(weight).data] += size
    total = sum(weight * size for weight, size in sizes.items())
    require(total > 0 and min(sizes) >= 0, "weights must be nonnegative and not all 0")
    return tuple((w / total, size) for w, size in sorted(sizes.items())[::-1] if w and size)


class Allowance:
    """A cap on work that, unlike a clock, runs out at the same place in every run."""

    def __init__(self, units: float = math.inf) -> None:
        self.left = units

    def spend(self, units: float) -> None:
        if units > self.left:
            raise Unsettled
        self.left -= units


class WorldEvaluator(Evaluator):
    """
    >>> from gtproofs.kernel.terms import variable
    >>> from gtproofs.logic.sampling import expectation, mass
    >>> n, coin = variable("n", integer=True), World(levels_of([(1, 2)]))
    >>> WorldEvaluator({n: 3}, coin).value(expectation(mass(n, 0)))
    1/8
    """

    def __init__(
        self, point: Mapping[Term, Value | int], world: World, allowance: Allowance | None = None
    ) -> None:
        super().__init__(point)
        self.world, self.sample = world, world.sample
        self.allowance = allowance or Allowance()
        self._outer: WorldEvaluator | None = None

    def inside(self, point: Mapping[Term, Value], sample: Sample | None = None) -> WorldEvaluator:
        """The evaluator for a body: some variables or the sample change, and the rest stays."""
        self.allowance.spend(3)
        inner = WorldEvaluator(point, self.world, self.allowance)
        inner._outer, inner.sample = self, self.sample if sample is None else sample
        return inner

    def holds(self, relation: Term) -> bool:
        if relation.op == "defined":
            self.value(relation.args[0])
            return True
        if kind(relation) == "standing":  # only finitely many values of a function are read
            return True
        if notion_of(relation) is uniform:
            (size,) = operands(relation)
            levels = self.world.levels
            return self.holds(build("eq", size, levels[0][1])) and len(levels) == 1
        if relation.op == "forall" and relation.args[0].data == ("real",):
            body = body_at(relation, chance := fresh("x", relation))
            if body.op == "implies" and body.args[0] is occurs(chance):
                return all(
                    self.inside({chance: p}).holds(body.args[1]) for p, _ in self.world.levels
                )
        if relation.op in ("and", "or", "implies"):
            return self.is_true(relation)
        return super().holds(relation)

    def whole(self, term: Term, holder: Term) -> int:
        """The value of an argument that must be an integer for `holder` to be defined."""
        value = self.value(term)
        if isinstance(value, arb):
            raise Unsettled
        if value.q != 1:
            raise Undefined(holder)
        return int(value.p)

    def indices(self, total: Term) -> range:
        low, high = (self.whole(limit, total) for limit in total.args[:2])
        self.allowance.spend(max(high - low, 0))
        return range(low, high + 1)

    def draws_and_count(self, atom: Term) -> tuple[int, int]:
        draws, count = (self.whole(arg, atom) for arg in operands(atom))
        if draws < 0 or count < 0:
            raise Undefined(atom)
        return draws, count

    def unrolled(self, term: Term, variables: frozenset[Term], over_samples: bool) -> Term:
        """An equal term, with the sums, choices and numbers that do not move worked out."""

        def moves(part: Term) -> bool:
            return (over_samples and is_random(part)) or not part.variables.isdisjoint(variables)

        @cache
        def visit(part: Term) -> Term:
            self.allowance.spend(2)
            if not moves(part):
                value = self.value(part)
                return part if isinstance(value, arb) else number(value)
            if part.op == "ite" and not moves(part.args[0]):
                return visit(part.args[1 if self.holds(part.args[0]) else 2])
            if part.op == "sum" and not any(map(moves, part.args[:2])):
                return add(*[visit(body_at(part, number(j))) for j in self.indices(part)])
            if kind(part) in (*RANDOM, "call"):
                shown = {arg: visit(arg) for arg in operands(part)}
                return build(part.op, *[shown.get(arg, arg) for arg in part.args], data=part.data)
            if part.op not in OPERATORS:
                return part
            args = tuple(map(visit, part.args))
            if part.op == "pow" and args[1] is ZERO:
                return 1 + 0 * args[0] if needs(args[0]) else ONE
            return build(part.op, *args, data=part.data)

        return visit(term)

    def _compute(self, term: Term) -> Value:
        outer = self._outer
        if (
            outer is not None
            and term.variables.isdisjoint(self.point)
            and (self.sample is outer.sample or not is_random(term))
        ):
            return outer.value(term)
        value = super()._compute(term)
        self.allowance.spend(1 if isinstance(value, arb) else 1 + value.height_bits() // 400)
        return value

    def other(self, term: Term) -> Value:
        op, levels = kind(term), self.world.levels
        if op == "symbols":
            return self._total(term, [(size * p, (p,)) for p, size in levels])
        if op == "pairs":
            self.allowance.spend(len(levels) ** 2)
            pairs = [(m * (n - (p == q)) * p * q, (p, q)) for p, m in levels for q, n in levels]
            return self._total(term, pairs)
        if op == "sum":
            return self._total(term, ((1, (fmpq(j),)) for j in self.indices(term)))
        if op in RANDOM:
            return self._observed(term)
        if op == "counted":
            return self._with_counts(term)
        if op == "call":
            return self._called(term)
        if op == "mean":
            return mean(self, _opened(term)[1])
        if op == "sup":
            return peak(self, term)[0]
        raise Unsettled

    def _total(self, binder: Term, weighted: Iterable[tuple[fmpq, tuple[fmpq, ...]]]) -> Value:
        variables, body = _opened(binder)
        terms = (
            weight * self.inside(dict(zip(variables, place, strict=True))).value(body)
            for weight, place in weighted
            if weight != 0
        )
        return sum(terms, fmpq(0))

    def _observed(self, atom: Term) -> Value:
        draws, count = self.draws_and_count(atom)
        self.allowance.spend(len(self.sample) // 8)
        if draws != sum(seen for _, seen in self.sample):
            raise Unsettled  # the atom speaks of another sample
        if count == 0 and kind(atom) == "phi":
            return fmpq(sum(size for _, size in self.world.levels) - len(self.sample))
        if count == 0:
            return 1 - sum((p for p, _ in self.sample), fmpq(0))
        chosen = [p for p, seen in self.sample if seen == count]
        return fmpq(len(chosen)) if kind(atom) == "phi" else sum(chosen, fmpq(0))

    def _with_counts(self, total: Term) -> Value:
        draws, summand = operands(total)
        if self.whole(draws, total) != sum(seen for _, seen in self.sample):
            raise Unsettled
        sizes = Counter({(p, 0): size for p, size in self.world.levels})
        sizes.update(self.sample)
        sizes.subtract((p, 0) for p, _ in self.sample)
        terms = (size * p * self.value(summand(p, k)) for (p, k), size in sizes.items() if size)
        return sum(terms, fmpq(0))

    def _called(self, call: Term) -> Value:
        values = [self.value(arg) for arg in operands(call)]
        function = self.world.functions.get(call.args[0].data[0])
        if function is None or len(function.parameters) != len(values):
            raise Unsettled
        self.allowance.spend(5)
        try:
            point = dict(zip(function.parameters, values, strict=True))
            return Evaluator(point).value(function.body)
        except Undefined:
            raise Unsettled from None  # the fault is the example's, since a call is always defined


@lru_cache(maxsize=2000)
def _opened(binder: Term) -> tuple[tuple[Term, ...], Term]:
    variables = places_for(binder)
    if not binder.variables.isdisjoint(variables):
        raise Unsettled  # a mean with this outcome's value inside it
    return variables, body_at(binder, *variables)
