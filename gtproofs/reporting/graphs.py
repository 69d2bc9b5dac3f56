"""Which results rest on which, laid out in columns so that every arrow points to the right."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from statistics import fmean
from textwrap import wrap

from gtproofs.claims.results import Result
from gtproofs.reporting.contents import Contents, Part

HEIGHT, CAP, GAP, LETTER = 28, 15, 22, 5.8  # in points; a cap marks an erratum's correction
_WIDEST = 680
CAPTION = (
    "The main results, in heavy frames, and the claims most used on the way to them. An arrow leads"
    " from a claim to one that rests on it, directly or through claims that are not drawn. A"
    " refuted claim is capped with the verdict on its correction, from which its arrows leave. A"
    " star marks one that rests on an assumption."
)
_MOST_NODES = 30
_LONGEST_LINE = 22
_SWEEPS = 12
_Slot = tuple[str, int]  # a claim in a column: its box, or a lane for its arrows further right
Point = tuple[float, float]


@dataclass(frozen=True)
class Node:
    claim: Result
    lines: list[str]
    is_main: bool
    has_parents: bool
    x: float  # the left edge
    y: float  # the middle, measured downwards
    width: float


@dataclass(frozen=True)
class Graph:
    paper: Part
    nodes: list[Node]
    curves: list[tuple[Point, Point]]  # level at both ends
    width: float
    height: float


def graphs(contents: Contents) -> list[Graph]:
    """One for each paper whose claims cite one another. An arrow that others imply is left out."""
    drawn = []
    for paper in contents.papers:
        below = _below(paper)
        main = {claim.id for row in paper.rows for claim in row.claims} & below.keys()
        parents = _reduced(below, _chosen(paper, contents.by_id, below, main))
        if linked := {id for high, lows in parents.items() for low in lows for id in (high, low)}:
            parents = {id: lows for id, lows in parents.items() if id in linked | main}
            drawn.append(_laid_out(paper, contents.by_id, main, parents))
    return drawn


def _below(paper: Part) -> dict[str, set[str]]:
    """All that each claim rests on within the paper. A correction is merged with its erratum."""
    merged = {claim.correction: claim.id for claim in paper.claims if claim.correction}
    below: dict[str, set[str]] = {c.id: set() for c in paper.claims if c.id not in merged}
    for claim in paper.claims:
        for cited in claim.cited:
            high, low = merged.get(claim.id, claim.id), merged.get(cited, cited)
            if low in below and low != high and high not in below[low]:  # merging makes no cycle
                for id in [id for id in below if id == high or high in below[id]]:
                    below[id] |= {low, *below[low]}
    return below


def _chosen(
    paper: Part, claims: dict[str, Result], below: dict[str, set[str]], main: set[str]
) -> set[str]:
    """The claims that matter most, for as long as the graph stays legible on a page."""
    notable = main | {slip.claim.id for slip in paper.headlines} | {c.id for c in paper.failures}
    uses = Counter(low for high in notable & below.keys() for low in below[high])

    def priority(id: str) -> tuple[bool, bool, bool, int]:
        is_used_erratum = bool(uses[id] and claims[id].finding)
        return id not in notable, "…" in _label(claims[id])[-1], not is_used_erratum, -uses[id]

    kept: set[str] = set()
    worthy = (id for id in below if id in notable or uses[id] or len(below) <= _MOST_NODES)
    for id in sorted(worthy, key=priority):
        if len(kept) < _MOST_NODES:
            widths = _widths(_columns(_reduced(below, kept | {id})), claims)
            kept |= {id} if sum(widths) + GAP * len(widths) <= _WIDEST else set()
    return kept


def _reduced(below: dict[str, set[str]], kept: set[str]) -> dict[str, list[str]]:
    reached = {id: lows & kept for id, lows in below.items() if id in kept}
    return {
        id: sorted(lows.difference(*map(reached.__getitem__, lows))) for id, lows in reached.items()
    }


def _widths(column_of: dict[str, int], claims: dict[str, Result]) -> list[int]:
    widths = [0] * (max(column_of.values()) + 1)
    for id, column in column_of.items():
        needed = (
            round(LETTER * max(map(len, _label(claims[id]))))
            + 24
            + CAP * bool(claims[id].correction)
        )
        widths[column] = max(widths[column], needed)
    return widths


def _laid_out(
    paper: Part, claims: dict[str, Result], main: set[str], parents: dict[str, list[str]]
) -> Graph:
    column_of = _columns(parents)
    columns: list[list[_Slot]] = [[] for _ in range(max(column_of.values()) + 1)]
    links: dict[tuple[_Slot, _Slot], None] = {}
    for id, lows in parents.items():
        columns[column_of[id]].append((id, column_of[id]))
        for low in lows:
            lane = [(low, column) for column in range(column_of[low], column_of[id])]
            links |= dict.fromkeys(pairwise([*lane, (id, column_of[id])]))
            for slot in lane[1:]:
                columns[slot[1]] += [slot] * (slot not in columns[slot[1]])
    room = {s: HEIGHT + 7 if column_of[s[0]] == s[1] else 8 for slots in columns for s in slots}
    y = _heights(columns, list(links), room)
    widths = _widths(column_of, claims)
    x = [2 + sum(widths[:column]) + GAP * column for column in range(len(columns))]
    nodes = [
        Node(
            claims[id],
            _label(claims[id]),
            id in main,
            bool(parents[id]),
            x[column],
            y[id, column],
            widths[column],
        )
        for id, column in column_of.items()
    ]
    curves: list[tuple[Point, Point]] = [
        ((x[a[1]] + widths[a[1]], y[a]), (x[b[1]], y[b])) for a, b in links
    ]
    lanes = [(y[id, c], c) for id, c in room if column_of[id] != c]
    curves += [((x[c], height), (x[c] + widths[c], height)) for height, c in lanes]
    return Graph(paper, nodes, curves, x[-1] + widths[-1] + 2, max(y.values()) + HEIGHT)


def _columns(parents: dict[str, list[str]]) -> dict[str, int]:
    @cache
    def depth(id: str) -> int:
        return max((depth(low) + 1 for low in parents[id]), default=0)

    column = {id: depth(id) for id in parents}
    for id in sorted(parents, key=depth, reverse=True):  # as near as can be to where it is used
        users = [column[high] for high, lows in parents.items() if id in lows]
        column[id] = min(users) - 1 if users else column[id]
    return column


def _heights(
    columns: list[list[_Slot]], links: list[tuple[_Slot, _Slot]], room: dict[_Slot, int]
) -> dict[_Slot, float]:
    """Move each slot towards its neighbours, to and fro, and keep the try with fewest crossings."""
    y = {slot: 25.0 * place for slots in columns for place, slot in enumerate(slots)}
    tries = []
    for sweep in range(2 * _SWEEPS):
        sides = [links, [(b, a) for a, b in links]]
        pulls = sides[sweep % 2] if sweep % 4 < 2 and sweep < _SWEEPS else sides[0] + sides[1]
        for slots in columns[:: -1 if sweep % 2 else 1]:
            wish = {s: fmean([y[a] for a, b in pulls if b == s] or [y[s]]) for s in slots}
            slots.sort(key=wish.__getitem__)
            offsets = [sum(room[s] for s in slots[:i]) + room[s] / 2 for i, s in enumerate(slots)]
            tops = _ascending([wish[s] - o for s, o in zip(slots, offsets, strict=True)])
            y |= {s: top + o for s, top, o in zip(slots, tops, offsets, strict=True)}
        crossings = sum(
            a[1] == c[1] and (y[a] - y[c]) * (y[b] - y[d]) < 0
            for (a, b), (c, d) in combinations(links, 2)
        )
        tries.append((crossings + sum(abs(y[a] - y[b]) for a, b in links) / 200, dict(y)))
    y = min(tries, key=lambda attempt: attempt[0])[1]
    return {slot: round(height - min(y.values())) + HEIGHT for slot, height in y.items()}


def _ascending(wishes: list[float]) -> list[float]:
    """The nearest ascending sequence: neighbours that are out of order share their mean."""
    pools: list[list[float]] = []
    for wish in wishes:
        pools.append([wish])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [fmean(pool) for pool in pools for _ in pool]


def _label(claim: Result) -> list[str]:
    """Its title, on one line or two."""
    title = re.sub(r"^Equations? (?=\()", "", claim.title.strip() or claim.id)
    return wrap(title, _LONGEST_LINE, max_lines=2, placeholder="…")
