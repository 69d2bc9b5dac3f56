"""Narrow the bracket for one k, by branch and bound over the sorted probabilities.

`worst_case` lets the number of symbols at each probability be a fraction, which is loose where
few symbols matter. Here a node confines each symbol to a run of cells. For every multiplier z,

    sum f(p_u)  <=  z + sum over symbols of the largest f(p) - z p in that symbol's run.

This bounds what all the others add in pairs with one symbol, and then the risk itself. A branch
asks whether the probability of a given rank lies above a given point.
"""

from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from gtproofs.occupancy.bounds.cells import Cells, cells
from gtproofs.occupancy.bounds.least_favourable import Candidate, Levels, candidate
from gtproofs.occupancy.bounds.risk_terms import Part
from gtproofs.occupancy.maxima.branch_and_bound import maximum
from gtproofs.occupancy.maxima.bumps import HALF
from gtproofs.occupancy.maxima.peaks import Floats
from gtproofs.occupancy.maxima.screening import MARGIN

# Cells to a standard deviation, the ratio of the ends at which to stop, and a budget of nodes.
_ATTEMPTS = ((40, 1.08, 150), (120, 1.09, 1000))
_WORTH_NARROWING = 1.09
_MAX_GROUPS = 60
_PEAK_BITS = 12
_MAX_TANGENTS = 25
# Multipliers for the pairs, in units of their largest value per mass and per standard deviation.
_PER_MASS = (0, 0.5, 0.8, 1)
_PER_DEVIATION = (-1, -0.4, -0.1, 0.1, 0.25, 0.5, 1, 1.6)


class Group(NamedTuple):
    """So many symbols of consecutive ranks lie in the cells from `start` up to `stop`."""

    symbols: int
    start: int
    stop: int


Node = tuple[Group, ...]  # from the rarest symbols to the likeliest


class _Tangent(NamedTuple):
    """The bound at one multiplier z, its slope in z, and the cell of each group's best value."""

    bound: float
    slope: float
    z: float
    places: tuple[int, ...]


def narrowed(part: Part, m: int | None, best: Candidate, upper: arb) -> tuple[Candidate, arb]:
    """A distribution at least as bad as `best`, and a bound on the risk no larger than `upper`."""
    if 2 * part.k <= part.n < 3 * part.k and (m is None or m > 2):
        # Two symbols may be worst when they leave a mass of about 1/n, which no cell resolves.
        q = maximum(part.pair(), _PEAK_BITS, stop=HALF, scale=upper).place
        for levels in _normalised(((q, 2),), m):
            best = max(best, candidate([part], levels), key=attrgetter("lower"))
    for fineness, ratio, budget in _ATTEMPTS:
        if upper <= best.lower * _WORTH_NARROWING:
            break
        grid = cells(part, m, float(upper) / 2000, fineness)
        if grid.symbols is None:
            break
        search = Search(part, m, grid, best)
        upper = upper.min(arb(search.upper_bound(grid.symbols, ratio, budget)))
        best = search.best
    return best, upper


class Search:
    """Splits the node with the largest bound. `best` is the worst distribution met so far."""

    def __init__(self, part: Part, m: int | None, grid: Cells, best: Candidate) -> None:
        self.part, self.m, self.grid, self.best = part, m, grid, best
        per_mass = (grid.pair / grid.right).max(axis=1).clip(min=0)
        per_deviation = abs(grid.pair).max(axis=1) / grid.deviation
        self.multipliers = np.vstack(
            [np.outer(_PER_MASS, per_mass), np.outer(_PER_DEVIATION, per_deviation)]
        )
        # For a symbol in each cell, at least z (1 - p): the multiplier times the others' mass.
        z = self.multipliers
        self.others = _raised(z) - np.minimum(z * grid.left, z * grid.right)
        self.partner = cache(self._partner)
        self.tried: set[Levels] = set()

    def upper_bound(self, symbols: int, ratio: float, budget: int) -> float:
        root = (Group(symbols, 0, len(self.grid.single)),)
        heap = [self._entry(root, np.inf)]
        for _ in range(budget):
            key, node, places, chosen = heap[0]
            self._try(node, places)
            if -key <= ratio * float(self.best.lower) or chosen < 0 or len(node) > _MAX_GROUPS:
                break
            heappop(heap)
            for child in filter(self._has_room, _children(node, chosen)):
                heappush(heap, self._entry(child, -key))
        return -heap[0][0]

    def _has_room(self, node: Node) -> bool:
        least = sum(g.symbols * self.grid.left[g.start] for g in node)
        return least <= 1 <= sum(g.symbols * self.grid.right[g.stop - 1] for g in node)

    def _partner(self, start: int, stop: int) -> Floats:
        """For each multiplier and cell, the most that a partner from this run adds, net."""
        run = slice(start, stop)
        left, right, pair = self.grid.left[run], self.grid.right[run], self.grid.pair[run]
        return np.array(
            [
                (pair - np.outer(right if z.min() < 0 else left, z)).max(axis=0)
                for z in self.multipliers
            ]
        )

    def _entry(self, node: Node, ceiling: float) -> tuple[float, Node, tuple[int, ...], int]:
        """Minus the node's bound, the cells at which it is attained, and the group to split."""
        grid = self.grid
        counts = np.array([group.symbols for group in node], dtype=float)
        partners = np.array([self.partner(group.start, group.stop) for group in node])
        values = np.full((len(node), len(grid.single)), -np.inf)
        for row, (others, group) in enumerate(zip(counts - np.eye(len(node)), node, strict=True)):
            run = slice(group.start, group.stop)
            pairs = np.einsum("g,gzc->zc", others, partners[:, :, run]) + self.others[:, run]
            values[row, run] = grid.single[run] + pairs.min(axis=0)
        bound, _, _, places = self._relaxed(values, counts)
        spreads = [
            g.symbols * np.ptp(row[g.start : g.stop]) * (g.stop - g.start) ** 0.5
            for g, row in zip(node, values, strict=True)
        ]
        chosen = int(np.argmax(spreads)) if max(spreads) > 0 else -1
        return -min(ceiling, _raised(bound + grid.slack)), node, places, chosen

    def _relaxed(self, values: Floats, counts: Floats) -> _Tangent:
        """The least bound over z. It is convex in z, so tangents from both sides close in on it."""
        grid, rows = self.grid, np.arange(len(counts))

        def at(z: float, weights: Floats) -> _Tangent:
            net = values - z * weights
            places = net.argmax(axis=1)
            bound = _raised(z) + (counts * net[rows, places]).sum()
            return _Tangent(bound, 1 - (counts * weights[places]).sum(), z, tuple(places.tolist()))

        steep = 100 * abs(values[np.isfinite(values)]).max() / grid.deviation
        best = at(0, grid.left)
        if best.slope < 0:  # the symbols weigh too much, so z is positive
            weights, low, high = grid.left, best, at(steep, grid.left)
        else:
            weights, low, high = grid.right, at(-steep, grid.right), at(0, grid.right)
        for _ in range(_MAX_TANGENTS):
            if not low.slope < 0 < high.slope:
                break
            rise = low.bound - high.bound + high.slope * high.z - low.slope * low.z
            found = at(min(max(rise / (high.slope - low.slope), low.z), high.z), weights)
            floor = low.bound + low.slope * (found.z - low.z)
            low, high = (found, high) if found.slope < 0 else (low, found)
            best = min(best, found)
            if found.bound - floor <= 1e-3 * abs(floor):
                break
        return min(best, low, high)

    def _try(self, node: Node, places: tuple[int, ...]) -> None:
        """Raise the lower end with distributions near the one that attains a node's bound."""
        ends, last = self.grid.ends, len(self.grid.single) - 1
        counts: dict[fmpq, int] = {}
        for group, place in zip(node, places, strict=True):
            if 0 < place < last:
                counts[ends[place]] = counts.get(ends[place], 0) + group.symbols
        for levels in _normalised(tuple(counts.items()), self.m):
            if levels not in self.tried:
                self.tried.add(levels)
                self.best = max(self.best, candidate([self.part], levels), key=attrgetter("lower"))


def _raised(value: Any) -> Any:
    return value + abs(value) * MARGIN


def _children(node: Node, chosen: int) -> tuple[Node, Node]:
    """The group's middle symbol lies below the middle of its run, or above it."""
    count, start, stop = node[chosen]
    cut, rarer = (start + stop) // 2, (count - 1) // 2
    before, after = node[:chosen], node[chosen + 1 :]
    below = [g._replace(stop=min(g.stop, cut)) for g in (*before, Group(rarer + 1, start, stop))]
    above = [
        g._replace(start=max(g.start, cut)) for g in (Group(count - rarer, start, stop), *after)
    ]
    return (
        _merged([*below, Group(count - rarer - 1, start, stop), *after]),
        _merged([*before, Group(rarer, start, stop), *above]),
    )


def _merged(groups: list[Group]) -> Node:
    counts: dict[tuple[int, int], int] = {}
    for symbols, start, stop in groups:
        counts[start, stop] = counts.get((start, stop), 0) + symbols
    return tuple(Group(symbols, *run) for run, symbols in counts.items() if symbols)


def _normalised(levels: Levels, m: int | None) -> Iterator[Levels]:
    """The same symbols with one more for the remainder, or all moved to make up for it."""
    symbols, rest = sum(count for _, count in levels), 1 - sum(p * count for p, count in levels)
    if levels and rest > 0 and symbols != m:
        yield (*levels, (rest, 1))
    if levels and all(p * symbols + rest > 0 for p, _ in levels):
        yield tuple((p + rest / symbols, count) for p, count in levels)
