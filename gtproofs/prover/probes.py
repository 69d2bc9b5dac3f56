"""A few points of a domain, at which false subgoals are noticed before any work is spent."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from random import Random

from flint import ctx, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled, Value, sign
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import ONE, Term, is_variable, is_whole
from gtproofs.kernel.values import Evaluator
from gtproofs.prover.forms import OPAQUE, atoms, coefficients, solved_for

_POINTS, _TRIES, _REPAIRS, _PRECISION = 10, 80, 6, 128
_STEPS = [fmpq(*step) for step in ((1, 97), (2, 7), (5, 7), (9, 7), (16, 7), (37, 7), (430, 7))]
_SHARES = [fmpq(share, 211) for share in (1, 13, 47, 83, 109, 139, 181, 210)]


class Probe(Evaluator):
    """A point. Opaque atoms and variables that it does not mention get arbitrary values."""

    def __init__(self, point: Mapping[Term, Value | int], seed: int) -> None:
        super().__init__(point)
        self.seed = seed
        self._truths: dict[Term, bool | None] = {}

    def other(self, term: Term) -> Value:
        return _chosen(term, [], [], Random(hash(term) + self.seed))

    def truth(self, relation: Term) -> bool | None:
        """None if it cannot be told."""
        if relation not in self._truths:
            try:
                with ctx.workprec(_PRECISION):
                    if relation.op == "defined":
                        self.value(relation.args[0])
                    self._truths[relation] = relation.op == "defined" or self.holds(relation)
            except Undefined:
                self._truths[relation] = False
            except Unsettled:
                self._truths[relation] = None
        return self._truths[relation]


def probes(constraints: Sequence[Term], count: int = _POINTS, seed: int = 0) -> list[Probe]:
    """Points, on the boundary and inside, where linear constraints 0 <, <= or = p all hold."""
    random = Random(seed)
    names = sorted({name for c in constraints for name in c.variables}, key=rank)
    about = {name: [c for c in constraints if name in c.variables] for name in names}
    points = (_point(about, random, None) for _ in range(_TRIES))
    chosen = list(islice((point for point in points if point is not None), count))
    chosen += filter(None, [_point(about, random, corner) for corner in (min, max)])
    return [Probe(point, index) for index, point in enumerate(chosen, seed)]


def _point(
    about: Mapping[Term, list[Term]], random: Random, corner: Callable[..., fmpq] | None
) -> dict[Term, fmpq] | None:
    """Choose the variables one by one. `corner` picks among the ends that a range includes."""
    point: dict[Term, fmpq] = {}
    # Variables with bounds of their own tend to come first.
    alone = {v: sum(len(c.variables) == 1 for c in about[v]) + 1.3 * random.random() for v in about}
    for name in sorted(about, key=alone.__getitem__, reverse=True):
        lows, highs = _limits(name, about[name], point)
        value = point[name] = _chosen(name, lows, highs, random, corner)
        margins = [(value - low, strict) for low, strict in lows]
        margins += [(high - value, strict) for high, strict in highs]
        if any(margin < 0 or (strict and margin == 0) for margin, strict in margins):
            return None
    return point


def repaired(probe: Probe, relations: Sequence[Term]) -> Probe:
    """The point moved so that it meets the relations, if changing one unknown for each will do."""
    moved, fixed = probe, set[Term]()
    uses = Counter(unknown for relation in relations for unknown in _unknowns(relation))
    while broken := next((r for r in relations if moved.truth(r) is False), None):
        polynomial = broken.args[1]
        free = sorted(set(_unknowns(broken)) - fixed, key=lambda u: (is_whole(u), uses[u], rank(u)))
        line = next(((u, found) for u in free if (found := solved_for(polynomial, u))), None)
        if not line or len(fixed) == _REPAIRS:
            return probe
        unknown, (slope, limit) = line
        try:
            with ctx.workprec(_PRECISION):
                value = moved.value(limit)
                if broken.op == "lt" or (broken.op == "le" and moved.seed % 3):
                    step = Random(moved.seed + len(fixed)).choice(_SHARES) * (
                        abs(value) if value != 0 else 1
                    )
                    value += step * sign(moved.value(slope))
        except (Undefined, Unsettled):
            return probe
        if is_whole(unknown) and not (isinstance(value, fmpq) and value.q == 1):
            return probe
        fixed.add(unknown)
        moved = Probe({**moved.point, unknown: value}, probe.seed)
    return moved


def _unknowns(relation: Term) -> list[Term]:
    return [atom for atom in atoms(relation.args[1]) if is_variable(atom) or atom.op in OPAQUE]


_Limits = list[tuple[fmpq, bool]]  # each a value, and whether it is excluded


def _limits(name: Term, constraints: Sequence[Term], point: dict[Term, fmpq]) -> list[_Limits]:
    sides: list[_Limits] = [[], []]
    values = point | {ONE: fmpq(1), name: fmpq(0)}
    for constraint in constraints:
        if constraint.variables <= values.keys():
            row = coefficients(constraint.args[1])
            rest = sum(c * values[v] for v, c in row.items())
            for side in sides if constraint.op == "eq" else [sides[row[name] < 0]]:
                side.append((-rest / row[name], constraint.op == "lt"))
    return sides


def _chosen(
    name: Term,
    lows: _Limits,
    highs: _Limits,
    random: Random,
    corner: Callable[..., fmpq] | None = None,
) -> fmpq:
    ends = [max(lows)] if lows else []
    ends += [min(highs, key=lambda limit: (limit[0], not limit[1]))] if highs else []
    closed = [value for value, excluded in ends if not excluded]
    if closed and corner:
        value = corner(closed)
    elif closed and random.random() < 0.3:
        value = random.choice(closed)
    elif len(ends) == 2:
        value = ends[0][0] + (ends[1][0] - ends[0][0]) * random.choice(_SHARES)
    elif ends:
        value = ends[0][0] + random.choice(_STEPS) * (1 if lows else -1)
    else:
        value = random.choice([fmpq(0), *_STEPS]) * random.choice((1, 1, -1))
    if is_whole(name):
        return fmpq(value.floor() if highs and value.ceil() > ends[-1][0] else value.ceil())
    return value
