"""A quick hunt, in floating point, for numbers that meet the hypotheses and break the goal.

Arithmetic on unknown atoms mostly fails because too little is known of them, and then such numbers
abound. A mistake here costs a proof, never soundness.
"""

import math
import operator
from collections.abc import Callable, Collection, Iterator
from copy import copy
from functools import lru_cache, reduce
from itertools import tee
from random import Random

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import Term, is_variable
from gtproofs.numerical.functions import FAST
from gtproofs.prover.context import attempt
from gtproofs.prover.tactics.solving import isolated, linear_part

_Point = dict[Term, float]
_POINTS, _TRIES = 36, 6
_SLACK, _MARGIN = 1e-13, 1e-6  # beside the size of a comparison's summands
_NOISE_FLOOR = 0.05  # a goal between tiny sides, such as sin(pi), may fail by rounding alone


@lru_cache(maxsize=50_000)
def _compiled(term: Term) -> Callable[[_Point], float]:
    if is_variable(term):
        return operator.itemgetter(term)
    if term.op in ("num", "pi"):
        value = term.data if term.op == "num" else math.pi
        return lambda point: float(value)
    parts = list(map(_compiled, term.args))
    if term.op in ("add", "mul"):
        join = getattr(operator, term.op)
        return reduce(lambda f, g: lambda point: join(f(point), g(point)), parts)
    function = FAST.get(term.op, lambda *_: math.nan)
    return lambda point: function(*[part(point) for part in parts])


def _value(term: Term, point: _Point) -> float:
    try:
        return _compiled(term)(point)
    except (ArithmeticError, ValueError):
        return math.nan


def _margin(relation: Term, point: _Point, least_size: float = 0) -> float:
    """Positive where an inequality holds, and not a number where that cannot be told."""
    if relation.op == "defined":
        return 1 + 0 * _value(relation.args[0], point)
    low, high = ([_value(p, point) for p in _summands(side)] for side in relation.args)
    margin = (sum(high) - sum(low)) / (sum(map(abs, low + high), least_size) or 1)
    return {"eq": -abs(margin), "ne": abs(margin)}.get(relation.op, margin)


def _summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def _holds(relation: Term, point: _Point) -> bool:
    return _margin(relation, point) > (_SLACK if relation.op in ("lt", "ne") else -_SLACK)


@lru_cache(maxsize=20_000)
def _edge(name: Term, relation: Term) -> Term | None:
    """The value of the variable at which the relation just holds."""
    if relation.op == "defined":
        return None
    if line := linear_part(relation.args[1] - relation.args[0], name):
        return -line[1] / line[0]
    bound = attempt(isolated, name, *relation.args)
    return bound.value if bound else None


def is_plausible(goal: Term, hypotheses: Collection[Term], ties: bool = False) -> bool:
    """With `ties`, equal sides break a strict goal, although rounding may have made them so."""
    least = _SLACK if ties and goal.op in ("lt", "ne") else -_MARGIN
    stated = frozenset(hypotheses)
    points = _points(goal.variables.union(*[h.variables for h in stated]), stated, ties)
    margins = (_margin(goal, point, _NOISE_FLOOR) for point in copy(points) if point is not None)
    return not any(margin < least for margin in margins)


@lru_cache(maxsize=2000)
def _points(
    variables: frozenset[Term], hypotheses: frozenset[Term], ties: bool
) -> Iterator[_Point | None]:
    """They are drawn as they are needed, and a copy starts again from the first."""
    random, stated, names = Random(0), sorted(hypotheses, key=rank), sorted(variables, key=rank)
    alone = {name: sum(h.variables == {name} for h in stated) for name in names}

    def drawn(trial: int) -> _Point | None:
        order = sorted(names, key=lambda v: 2.5 * random.random() - alone[v] - (v.op == "integer"))
        return some_point(order, stated, random, twins=0.8 if ties and trial < 6 else 0.1)

    found = map(drawn, range(_POINTS if names else 1))
    return tee(found, 1)[0]


def some_point(
    order: list[Term], relations: list[Term], random: Random, scale: float = 1, twins: float = 0
) -> _Point | None:
    """Values chosen one by one to meet the relations. `twins` is the chance of a repeated one."""
    point: _Point = {}
    if not all(_holds(r, point) for r in relations if not r.variables):
        return None
    for name in order:
        alike = [value for other, value in point.items() if other.op == name.op]
        alike += [0] * (twins > 0.5)
        point[name] = 0
        due = [r for r in relations if name in r.variables and r.variables <= point.keys()]
        binding = [r for r in due if r.op == "eq"] or due
        edges = [_value(edge, point) for r in binding if (edge := _edge(name, r))]
        edges = [edge for edge in edges if math.isfinite(edge)]
        if edges and binding is not due:
            point[name] = round(edges[0]) if name.op == "integer" else edges[0]
            if all(_holds(relation, point) for relation in due):
                continue
            return None
        for _ in range(_TRIES):
            is_twin = alike and random.random() < twins
            value = random.choice(alike) if is_twin else _near(edges, random, scale)
            point[name] = round(value) if name.op == "integer" else value
            if all(_holds(relation, point) for relation in due):
                break
        else:
            return None
    return point


def _near(edges: list[float], random: Random, scale: float) -> float:
    """At an edge, between two, or some way off."""
    chance = random.random()
    start = random.choice(edges) if edges else 0
    if chance < (0.3 if edges else 0.1):
        return start
    if len(edges) > 1 and chance < 0.75:
        low, high = random.sample(edges, 2)
        return low + (high - low) * random.random()
    return start + scale * random.choice((-1, 1, 1)) * math.exp(random.gauss(0, 1))
