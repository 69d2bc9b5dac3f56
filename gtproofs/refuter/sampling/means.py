"""Expectations under a finite distribution: over every sample, or from the moments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, reduce
from math import comb, factorial, perm, prod
from typing import TYPE_CHECKING

from flint import fmpq

from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.terms import Term, body_at, is_natural, variable
from gtproofs.logic.sampling import (
    is_random,
    kind,
    mass,
    operands,
    phi,
)
from gtproofs.prover.sampling.moments import moment_formula
from gtproofs.prover.sampling.shapes import RANDOM, TOTALS, places_for

if TYPE_CHECKING:
    from gtproofs.refuter.sampling.worlds import WorldEvaluator

Level = tuple[fmpq, int]
Sample = tuple[tuple[fmpq, int], ...]
_Atom = tuple[str, int, int]  # phi or mass, draws, count
_Polynomial = dict[tuple[_Atom, ...], Value]

FEW_SAMPLES = 40  # up to here every sample is visited, which does not rely on the moment rules
_MOST_DRAWS, _MOST_LEVELS, _MOST_SYMBOLS_SEEN = 5000, 30, 100
_N, _I, _J = (variable(name, integer=True) for name in "nij")


class _NotQuadratic(Exception):
    """The body is no polynomial of degree at most 2 in the counts and masses of one sample.

    One more draw is allowed.
    """


def mean(evaluator: WorldEvaluator, body: Term) -> Value:
    body = evaluator.unrolled(body, frozenset(), over_samples=True)
    if not is_random(body):
        return evaluator.value(body)
    draws = max(sample_size(evaluator, body), 0)  # the atom itself objects to fewer
    symbols = sum(size for _, size in evaluator.world.levels)
    if min(draws, symbols) <= FEW_SAMPLES and comb(draws + symbols - 1, draws) <= FEW_SAMPLES:
        with suppress(Unsettled):
            return mean_by_samples(evaluator, body, draws)
    with suppress(_NotQuadratic):
        return mean_by_moments(evaluator, body)
    return mean_by_samples(evaluator, body, draws)


def sample_size(evaluator: WorldEvaluator, term: Term) -> int:
    """The number of draws in the first count or mass of a random term."""
    while kind(term) not in (*RANDOM, "counted"):
        if kind(term) in TOTALS and is_random(term.args[-1]):
            term = body_at(term, *places_for(term, *evaluator.point))
        elif not term.args:
            raise Unsettled  # it reads the outcome in some other way
        else:
            term = next(arg for arg in term.args if is_random(arg))
    try:
        return evaluator.whole(operands(term)[0], term)
    except Undefined:
        raise Unsettled from None  # it may lie in a branch that no sample takes


def mean_by_samples(evaluator: WorldEvaluator, body: Term, draws: int) -> Value:
    levels = evaluator.world.levels
    symbols = sum(size for _, size in levels)
    if (
        draws > _MOST_DRAWS
        or len(levels) > _MOST_LEVELS
        or min(draws, symbols) > _MOST_SYMBOLS_SEEN
    ):
        raise Unsettled
    # There are at least this many samples, so a hopeless count is refused before it starts.
    evaluator.allowance.spend(10 * comb(draws + len(levels) - 1, draws))
    total = fmpq(0)
    for chance, sample in samples(levels, draws):
        evaluator.allowance.spend(4 + len(sample) + chance.height_bits() // 100)
        total += chance * evaluator.inside({}, sample).value(body)
    return total


def samples(levels: tuple[Level, ...], draws: int) -> Iterator[tuple[fmpq, Sample]]:
    """Every outcome with its probability, up to exchanging symbols that are equally likely."""
    (p, size), rest = levels[0], levels[1:]
    for share in range(draws + 1) if rest else [draws]:
        for counts in _partitions(share, size, share):
            # Ways to name the symbols, times ways to place their draws among all the draws.
            names = perm(size, len(counts)) // prod(map(factorial, Counter(counts).values()))
            places = perm(draws, share) // prod(map(factorial, counts))
            chance, seen = names * places * p**share, tuple((p, count) for count in counts)
            for other_chance, others in samples(rest, draws - share) if rest else [(1, ())]:
                yield chance * other_chance, seen + others


def _partitions(total: int, parts: int, largest: int) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
        return
    for first in range(min(total, largest), -(-total // parts) - 1, -1):
        for rest in _partitions(total - first, parts - 1, first):
            yield first, *rest


def mean_by_moments(evaluator: WorldEvaluator, body: Term) -> Value:
    total = fmpq(0)
    for atoms, coefficient in _polynomial(evaluator, body).items():
        if atoms:
            point = {_N: atoms[0][1], _I: atoms[0][2], _J: atoms[-1][2]}
            moment = _moment(*[(name, draws - atoms[0][1]) for name, draws, _ in atoms])
            coefficient *= evaluator.inside(point).value(moment)
        total += coefficient
    return total


@cache
def _moment(*kinds: tuple[str, int]) -> Term:
    """Each is phi or mass, with how many more draws it has than the first."""
    pairs = zip(kinds, (_I, _J), strict=False)
    return moment_formula(*[(phi if k == "phi" else mass)(_N + more, c) for (k, more), c in pairs])


def _polynomial(evaluator: WorldEvaluator, term: Term) -> _Polynomial:
    if not is_random(term):
        return {(): evaluator.value(term)}
    if kind(term) in RANDOM and not any(map(is_random, operands(term))):
        atom = (kind(term), *evaluator.draws_and_count(term))
        if atom[::2] == ("phi", 0):
            raise _NotQuadratic
        return {(atom,): fmpq(1)}
    is_square = term.op == "pow" and is_natural(term.args[1]) and term.args[1].data == 2
    if term.op not in ("add", "mul") and not is_square:
        raise _NotQuadratic
    parts = [_polynomial(evaluator, arg) for arg in (term.args[:1] * 2 if is_square else term.args)]

    def product(left: _Polynomial, right: _Polynomial) -> _Polynomial:
        evaluator.allowance.spend(len(left) * len(right))
        return _collected([(a + b, x * y) for a, x in left.items() for b, y in right.items()])

    if term.op == "add":
        return _collected([item for part in parts for item in part.items()])
    return reduce(product, parts)


def _collected(terms: list[tuple[tuple[_Atom, ...], Value]]) -> _Polynomial:
    polynomial: _Polynomial = {}
    for atoms, coefficient in terms:
        if len(atoms) > 2 or (atoms and abs(atoms[0][1] - atoms[-1][1]) > 1):
            raise _NotQuadratic
        key = tuple(sorted(atoms))
        polynomial[key] = polynomial.get(key, 0) + coefficient
    return polynomial
