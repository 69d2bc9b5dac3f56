"""The search among comparisons of plain formulas, in balls. Untrusted.

It tries simple points, then the places where a part of the formula vanishes, and then rounds of
random points over ever more orders of magnitude, each followed by descents at high precision.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from random import Random

from flint import arb, ctx, fmpq

from gtproofs.kernel.terms import FALSE, Term, build, eq, subterms
from gtproofs.prover.rounding import recognised, simplest_between, value_of
from gtproofs.refuter.candidates import Sides, Trial, margin
from gtproofs.refuter.domains import PRECISION, Domain, ExactPoint
from gtproofs.refuter.minimising import minimise
from gtproofs.refuter.shortening import Position

# Bits of precision, decades of magnitude, draws and descents. The last two rounds repeat.
_ROUNDS = (
    (PRECISION, 12, 60, 2),
    (PRECISION, 30, 200, 6),
    (512, 1e4, 300, 6),
    (1024, 100, 200, 4),
    (384, 1e11, 500, 10),
    (4096, 1000, 40, 1),
    (384, 20, 1500, 20),
    (768, 200, 300, 8),
)


def _landmarks(goals: Iterable[Term]) -> Iterator[Term]:
    """Terms at whose zeros a goal may have a pole, a corner or a narrow peak."""
    for part in subterms(*goals):
        if part.op in ("min", "max", "lt", "ne"):
            yield part.args[1] - part.args[0]
        elif part.op in ("gamma", "factorial"):
            yield from (part.args[0] + shift for shift in range(3))
        elif part.op == "tan":
            yield build("cos", *part.args)
        elif part.op in ("pow", "abs", "log", "loggamma", "atan", "tanh", "cosh"):
            base = part.args[0]
            yield from base.args if base.op == "mul" else [base]


def candidates(trial: Trial, hypotheses: Sequence[Term], random: Random) -> Iterator[ExactPoint]:
    """Exact points at which a goal seems to fail. Each round sets its own precision."""
    yield from _among(trial, islice(trial.domain.simple_points(), 120))
    if not trial.domain.variables:
        yield ()
        return
    for turn in count():
        ctx.prec, decades, draws, descents = _ROUNDS[min(turn, len(_ROUNDS) - 2 + turn % 2)]
        yield from _round(trial, random, decades, draws, descents)
        if turn == 0:
            yield from _among(trial, _at_landmarks(trial, hypotheses, random))
        if turn == 1 and trial.domain.axes[0].whole:
            yield from _along_integers(trial, random)


def _among(trial: Trial, points: Iterable[ExactPoint]) -> Iterator[ExactPoint]:
    for exact in filter(trial.is_suspect, points):
        point = list(map(value_of, exact))
        if any(value.op != "num" for value in exact) and trial.fails_at(point):
            yield from trial.short_witnesses(trial.domain.position_of(point))
        yield exact


def _at_landmarks(trial: Trial, hypotheses: Sequence[Term], random: Random) -> Iterator[ExactPoint]:
    marks = [mark for mark in dict.fromkeys(_landmarks(trial.goals)) if mark.variables]
    for mark in marks[:30]:
        trial.check_time()
        part = Domain([eq(mark, 0), *hypotheses], trial.domain.variables)
        order = [part.variables.index(name) for name in trial.domain.variables]
        drawn = (part.rounded(part.draw(random, 2), 1) for _ in range(3))
        points = chain(islice(part.simple_points(effort=100), 4), filter(None, drawn))
        yield from (tuple(exact[i] for i in order) for exact in points)


def _along_integers(trial: Trial, random: Random) -> Iterator[ExactPoint]:
    """Each of the first values of an integer, as a formula may jump about between them."""
    domain = trial.domain
    span = domain.axes[0].span([])
    start = span.nearest_whole(span.ends[0].value) if span.ends else arb(0)
    for value in filter(span.admits, (start + side * i for i in range(1500) for side in (1, -1))):
        position = [arb(random.gauss(0, 2)) for _ in domain.axes]
        if trial.fails_at(point := domain.point_at(position, pinned={0: value})):
            yield from trial.short_witnesses(domain.position_of(point))


def _round(
    trial: Trial, random: Random, decades: float, draws: int, descents: int
) -> Iterator[ExactPoint]:
    domain, samples = trial.domain, list[tuple[Position, Sides]]()
    for drawn in range(draws):
        position = domain.draw(random, decades)
        if drawn % 20 == 19 and len(samples) < drawn / 10:
            position = domain.pulled_inside(position)
        if sides := trial.sides(domain.point_at(position)):
            samples.append((position, sides))
            if trial.violated(sides) or trial.goals[0] is FALSE:
                yield from trial.short_witnesses(position)
    for index, target in enumerate(trial.targets):
        is_goal = index < len(trial.goals)
        for relative in (False, True) if is_goal else (False,):
            scores = [(margin(target, *sides[index], relative), at) for at, sides in samples]
            starts = _valleys([(score, at) for score, at in scores if score is not None])
            for turn, start in enumerate(islice(starts, descents if is_goal else descents // 3)):
                # Holding a coordinate keeps a descent from sliding to where the sides only touch.
                held = random.randrange(len(start)) if turn % 3 == 2 and start[1:] else None
                yield from _descent(trial, index, relative, start, held)


def _descent(
    trial: Trial, index: int, relative: bool, start: Position, held: int | None
) -> Iterator[ExactPoint]:
    """Minimise a target's margin over the reals, then fix the variables one by one."""
    domain, pinned = trial.domain, dict[int, arb]()
    objective = trial.objective(index, relative, pinned)

    def settled(position: Position) -> Position:
        free = [i for i, u in enumerate(start) if u.is_finite() and i != held and i not in pinned]
        return minimise(objective, position, free, steps=ctx.prec // 10)

    position = settled(start)
    for i in (axis.index for axis in domain.axes if axis.whole):
        pinned[i] = domain.point_at(position, pinned=pinned)[i]
        position = settled(position)
    sides = trial.sides(point := domain.point_at(position, pinned=pinned))
    if trial.violated(sides):
        yield from trial.short_witnesses(domain.position_of(point))
    elif sides and trial.targets[index].op in ("lt", "ne") and _is_close(*sides[index]):
        exact: list[Term] = []
        for i in range(len(point)):
            value = domain.point_at(position, pinned=pinned)[i]
            guess = recognised(value, 40) or recognised(value, ctx.prec // 3)
            if guess is None and i < len(point) - 1:  # the sides may touch along a curve
                guess = simplest_between(value - abs(value) / 16, value + abs(value) / 16)
            if guess is None:
                return
            exact.append(guess)
            pinned[i] = value_of(guess)
            position = settled(position)
        yield from _among(trial, [tuple(exact)])


def _is_close(left: arb, right: arb) -> bool:
    return not abs(right - left) > fmpq(1, 10**15) * (1 + abs(left))


def _valleys(scores: Sequence[tuple[arb, Position]]) -> Iterator[Position]:
    """Samples that beat their neighbours, the lowest first and those of ordinary size favoured."""
    ranked = sorted((pair for pair in scores if not pair[0].contains(0)), key=lambda p: p[0].mid())
    places = [[max(-30.0, min(30.0, math.asinh(float(u)))) for u in at] for _, at in ranked]
    ordinary, extreme, seen = list[Position](), list[Position](), set()
    for rank, place in enumerate(places[:300]):
        if tuple(place) not in seen:
            seen.add(tuple(place))
            distances = [math.dist(place, other) for other in places]
            reach = sorted(filter(None, distances))[: len(place) + 2][-1:] or [0.0]
            if min(distances[:rank], default=math.inf) > reach[0]:
                is_extreme = any(3 < abs(u) < 30 for u in place)
                (extreme if is_extreme else ordinary).append(ranked[rank][1])
    while ordinary or extreme:
        yield from (group.pop(0) for group in (ordinary, extreme, ordinary) if group)
