"""Families of points that run off through a region as an integer grows."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from gtproofs.kernel.connectives import fold, unfolded
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import (
    HALF,
    INTEGER,
    ONE,
    PI,
    ZERO,
    Term,
    body_at,
    is_whole,
    number,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, for_all, using, witnessed
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.expander import Expander
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.sides import Region, region_of
from gtproofs.prover.asymptotics.thresholds import from_one_threshold
from gtproofs.prover.context import attempt, first
from gtproofs.prover.tactics.scope import Scope
from gtproofs.prover.tactics.solving import isolated, tidied

Path = dict[Term, Term]
_MOST_PATHS, _TESTED_AT = 80, (60, 1001)


def counter(scope: Scope, *terms: Term) -> Term:
    return scope.fresh("j", *terms, sort=INTEGER)


def paths(region: Region, j: Term, *terms: Term) -> Iterator[Path]:
    """Those that seem to stay in the region, simplest first. The terms suggest some."""
    x, *uniform = region.names
    found: Iterator[Path] = ({x: point} for point in _points(region, j, terms))
    for name in uniform:
        found = _extended(found, name, region, j)
    usable = (p for p in islice(found, 10 * _MOST_PATHS) if _seems_inside(region, p, j))
    return islice(usable, _MOST_PATHS)


def _points(region: Region, j: Term, terms: Sequence[Term]) -> Iterator[Term]:
    x, target = region.names[0], region.target
    parts = [p for p in subterms(region.within, *terms) if x in p.variables and not p.loose]
    sizes = [j, *[j**2, j**3, 2 * j] * bool(region.names[1:])]
    if any(
        p.op in ("floor", "named", "sin", "cos") or p.args[:1] == (-ONE,) and p.op == "pow"
        for p in parts
    ):
        sizes += [2 * j, 2 * j + 1, 4 * j + 1, j**2, j**2 + j, j + HALF]
    if isinstance(target, Term):
        points = [target + side / size for size in sizes for side in (1, -1)]
    else:
        points = [target * size for size in sizes]
    for wave in (p for p in parts if p.op in ("sin", "cos")):
        for side, phase in product((1, -1), range(4)):
            solved = isolated(x, wave.args[0], side * (2 * j + phase * HALF) * PI)
            points += [forms.collected(solved.value)] if solved else []
    fitting = (p for p in dict.fromkeys(points) if x.op != INTEGER or is_whole(p))
    return (p for p in fitting if p.variables.isdisjoint(region.names) and _runs_off(region, p, j))


def _runs_off(region: Region, point: Term, j: Term) -> bool:
    size = substitute(region.size, {region.names[0]: point})
    return not approximate(size, dict.fromkeys(size.variables, 1) | {j: 1e12}) < 20


def _extended(found: Iterator[Path], name: Term, region: Region, j: Term) -> Iterator[Path]:
    """With a uniform variable at an end of its range, near one, in the middle, or constant."""
    for path in found:
        stated = [substitute(c, path) for c in region.conditions if c.op in ("lt", "le", "eq")]
        solved = (isolated(name, *c.args) for c in stated if name in c.variables)
        ends = [forms.collected(tidied(end.value)) for end in solved if end]
        ends = [end for end in ends if end.variables.isdisjoint(region.names)]
        steps = (ONE,) if name.op == INTEGER else (1 / j, 1 / j**2)
        values = [*ends, *[end + side * step for end in ends for step in steps for side in (1, -1)]]
        values += [(a + b) / 2 for a, b in zip(ends, ends[1:], strict=False)]
        values += [*[end / 2 for end in ends], ONE, number(2), HALF, ZERO, j, j**2, -j, 1 / j]
        for value in dict.fromkeys(map(forms.collected, values)):
            if name.op != INTEGER or is_whole(value):
                yield path | {name: value}
            elif value in ends and value.free:
                yield path | {name: floor(value)}


def _seems_inside(region: Region, path: Path, j: Term) -> bool:
    closed = [c for each in region.conditions if (c := substitute(each, path)).free <= {j}]
    return all(
        approximate(c, {j: _TESTED_AT[1] * 1000}) > 0 or approximate(c, {j: _TESTED_AT[0]}) > 0
        for c in closed
    )


def somewhere(approach: Approach, theorem: Theorem) -> Theorem:
    """A conclusion that does not mention the counter needs no threshold."""
    start, theorem = from_one_threshold(approach, theorem)
    reached = lemma("past the floor", start)
    theorem = at(theorem, {approach.t: reached.conclusion.args[1]})
    return approach.close(theorem, reached)


def accumulation(scope: Scope, goal: Term, depth: int) -> Theorem:
    """The region has points of any size."""
    region, stated = region_of(scope, goal), unfolded(goal, ["accumulates"])
    least = scope.fresh("t", goal, *region.names)
    wanted, j = body_at(stated, least), counter(scope, goal, least, *region.names)
    approach = Expander(scope, j)

    def along(path: Path) -> Theorem:
        return somewhere(approach, approach.close(witnessed(wanted, *path.values())))

    theorem = first(attempt(along, path) for path in paths(region, j))
    return using(fold(goal, "accumulates"), for_all(least, theorem))
