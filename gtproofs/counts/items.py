"""Items and their counts to samples, provided that the numbers count each draw once."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise, product
from typing import Any, NamedTuple

import numpy as np

from gtproofs.counts import vocabulary
from gtproofs.counts.options import Options, ask
from gtproofs.counts.samples import Counts, Sample, listed, quoted, sample_of
from gtproofs.errors import InputError

INCIDENCE = (
    "this is incidence data (presence or absence in sampling units), which does not count "
    "independent draws: use the numbers of individuals, or an incidence method such as iNEXT's"
)
NESTED = "nested ranks count the same draws several times; keep one rank, such as species"
_MOST_SUMMARIES = 12


class Block(NamedTuple):
    """`values` has a row for each of the samples, and a column for each item."""

    samples: Sequence[str]
    items: Any  # None if they have no names
    values: Counts


def samples_of(blocks: Sequence[Block], notes: list[str]) -> list[Sample]:
    found: list[Sample] = []
    for names, items, values in blocks:
        if items is not None and len(items) > 1:
            totals = values.sum(axis=0)
            _refuse_lineages(items, totals)
            _refuse_subtotals(items, values, totals)
            items, values = without(_find_unassigned(items, totals, notes), items, values)
        found += [sample_of(name, row, items) for name, row in zip(names, values, strict=True)]
    if all(one.profile.counts in ((), (1,)) for one in found) and blocks[0].items is not None:
        # Independent draws that coincide between samples would coincide within them too.
        seen = Counter(x for _, items, rows in blocks for row in rows for x in compress(items, row))
        if sum(times * (times - 1) for times in seen.values()) >= 4 * max(1, len(found) - 1):
            raise InputError(f"the samples share items, yet no count is above 1, so {INCIDENCE}")
        if found[1:] or not blocks[0].values.all():
            notes.append("No count is above 1: presence or absence would void the guarantee.")
    return found


def without(skipped: list[int], items: Any, values: Counts) -> tuple[Any, Counts]:
    if not skipped:
        return items, values
    return np.delete(np.fromiter(items, object), skipped).tolist(), np.delete(values, skipped, 1)


def merged(names: list[str], values: Counts, notes: list[str]) -> tuple[list[str], Counts]:
    """Add up the columns of `values` that have one name."""
    if len({*names}) == len(names):
        return names, values
    places: dict[str, int] = {}
    index = [places.setdefault(name, len(places)) for name in names]
    notes.append("The counts of a name that is listed more than once were added up.")
    sums = np.zeros((len(places), len(values)), np.int64)
    np.add.at(sums, index, values.T)
    return [*places], sums.T


def find_totals(lines: Counts, names: Any, options: Options, notes: list[str]) -> list[int]:
    """The lines that sum up the others. They would double a sample and hide its rare items."""
    end = _end_of_data(lines, names)
    found = [*_find_total(lines[:end], names, options, notes), *range(end, len(lines))]
    notes += [f"Skipped {quoted(names[i])}, which sums up the others." for i in found]
    return found


def _end_of_data(lines: Counts, names: Any) -> int:
    """Where a closing block of summaries starts. Its first line must check out by arithmetic."""
    start, least = len(lines), max(2, len(lines) - _MOST_SUMMARIES)
    while start > least and vocabulary.names_summary(str(names[start - 1])):
        start -= 1
    for i in range(start, len(lines)):
        name, richness = str(names[i]), np.count_nonzero(lines[:i], axis=0)
        # One match may be chance if the name could be an item's, like "s" in a list of words.
        telling = len(richness) > 1 or not re.fullmatch(r".|[a-z]+", name)
        if telling and vocabulary.says_richness(name) and (lines[i] == richness).all():
            return i
        if vocabulary.names_total(name) and (lines[i] == lines[:i].sum(axis=0)).all():
            return i + 1  # the total itself is judged like any other
    return len(lines)


def _find_total(lines: Counts, names: Any, options: Options, notes: list[str]) -> list[int]:
    sums = lines.sum(axis=1)
    last, running = len(sums) - 1, sums.cumsum()
    if last < 1 or not running[-1]:
        return []
    for i in (2 * sums == running).nonzero()[0][-_MOST_SUMMARIES:].tolist():
        if 1 < i < last and 0 < running[i] < running[-1] and vocabulary.says_total(str(names[i])):
            raise InputError(f"{quoted(names[i])} adds up those before it, yet more follow")
    i = last - int(sums[::-1].argmax())
    name, rest, others = str(names[i]), int(running[-1] - sums[i]), np.count_nonzero(sums) - 1
    if sums[i] == rest and (2 * lines[i] == lines.sum(axis=0)).all():
        unnamed = [bool(re.match(r"(?:row|column) \d+$", str(names[at]))) for at in (i - 1, i)]
        certain = others >= 3 and np.count_nonzero(lines[i]) >= 3 and rest >= 50
        if certain or vocabulary.names_total(name) or (i == last and unnamed == [False, True]):
            return [i]
        doubt, doubtful = "is the sum of the others", i == last and others >= 4 and rest >= 20
    else:
        doubt, plain = "is called a total but is not the sum of the others", vocabulary.is_total
        if i in (0, last) and plain(name) and not name.islower():
            raise ask(f"{quoted(name)} {doubt}", options, {"ignore": [name]})
        # "Total Recall" is an item, unless its count is near the sum.
        near = vocabulary.says_total(name) and (not name.istitle() or 0.8 < rest / sums[i] < 1.25)
        if not (doubtful := i in (0, last) and (near or plain(name))):
            doubtful = (name := str(names[last])).istitle() and plain(name)
    if doubtful and not (options.layout or options.count):
        kept = ["counts"] if 1 in lines.shape else ["columns", "rows"]
        raise ask(f"{quoted(name)} {doubt}", options, {"ignore": [name]}, *kept)
    notes += [f"Note that {quoted(name)} {doubt}. It was kept as data."] * bool(doubtful)
    return []


def check_first(items: Any, values: Counts, options: Options, heading: str) -> None:
    """Rows about the samples stand above the items, as the number of units does for iNEXT."""
    first = str(items[0]) if len(items) > 2 else ""
    units = first in ("T", "nT", "N", "n") or vocabulary.heads_samples(first)
    if not (units or vocabulary.says_incidence(first) or vocabulary.says_measure(first)):
        return
    taxa = vocabulary.are_items([*map(str, items[1:30])], 2)
    leads = (values[:, 0] == values.max(axis=1)).all()
    if leads and (vocabulary.says_incidence(first) or (units and taxa)):
        raise InputError(f"going by the row {quoted(first)}, {INCIDENCE}")
    if not options.item and (taxa or (len(values) > 1 and " " in first and not units)):
        cause, kept = f"{quoted(first)} may be no item", {"layout": "columns", "item": heading}
        raise ask(cause, options, {"ignore": [first]}, kept)


def refuse_ranks(heading: str, cells: list[str], totals: Counts) -> None:
    """Refuse a column of ranks in which each row holds the lower rank that follows it."""
    depths = [vocabulary.depth_of_rank(cell, heading) for cell in cells]
    ranked = [(depth, total) for depth, total in zip(depths, totals, strict=False) if depth]
    steps = [(above[1], below[1]) for above, below in pairwise(ranked) if below[0] > above[0]]
    nested = len(steps) > 1 and all(above >= below for above, below in steps) and max(steps)[0] > 1
    if nested and 4 * len(ranked) > 3 * len(cells):
        raise InputError(f"{quoted(heading or cells[0])} shows ranks, and {NESTED}")


def _refuse_lineages(items: Any, totals: Counts) -> None:
    """Refuse names such as `a|b` beside `a`, where each holds at least what its branches hold."""
    if not re.search(r"\w[|;]", f"{items[1]} {items[len(items) // 2]} {items[-1]}"):
        return
    paths = [tuple(re.findall(r"[^|;\s][^|;]*", str(item))) for item in items]
    own, below = dict(zip(paths, totals.tolist(), strict=True)), Counter[tuple[str, ...]]()
    for path, total in own.items():
        below[path[:-1]] += total * (len(path) > 1 and path[:-1] in own)
    if (below := +below) and all(own[path] >= total for path, total in below.items()):
        raise InputError(f"{quoted(max(below, key=own.__getitem__)[-1])} holds others: {NESTED}")


def _refuse_subtotals(items: Any, values: Counts, totals: Counts) -> None:
    """Refuse a list that is a tree, in which each branch comes beside the sum of its parts."""
    whole = int(totals.sum())
    if not 5 < len(totals) < 10**5 or whole < 40 or (totals[1:] <= totals[:-1]).all():
        return
    for depth, step in product([d for d in range(2, 10) if whole % d == 0], (1, -1)):
        forks = _forks(totals[::step], depth)
        if not forks or not forks[1:] or any(_forks(row[::step], depth) is None for row in values):
            continue
        # In one short list sums match by chance, so a subtotal must also be named like one.
        places = range(len(totals))[::step]
        pairs = [(str(items[places[i]]), str(items[places[i + 1]])) for i in forks]
        named = all(a in b or vocabulary.style(a) != vocabulary.style(b) for a, b in pairs)
        if named or ((len(values) > 1 or depth > 2) and totals.max() >= 20):
            raise InputError(f"{listed([a for a, _ in pairs])} are subtotals, and {NESTED}")


def _forks(totals: Counts, depth: int) -> list[int] | None:
    """The nodes with several children, if the totals list a tree of this depth from the top."""
    forks, owed, newest = [], list[int](), None
    for i, total in enumerate(map(int, totals)):
        if owed and total:
            if newest == i - 1 and total < owed[-1]:
                forks.append(i - 1)
            owed[-1] -= total
            if owed[-1] < 0:
                return None
        if total and len(owed) < depth - 1:
            owed, newest = [*owed, total], i
        while owed and not owed[-1]:
            owed.pop()
    return None if owed else forks


def _find_unassigned(items: Any, totals: Counts, notes: list[str]) -> list[int]:
    """Bins of draws that were given to no item. They come at an end, or are the largest."""
    places = range(len(items))
    names = {i: str(items[i]) for i in sorted({*places[:2], *places[-5:], int(totals.argmax())})}
    if re.fullmatch(r"[a-z]+", "".join(names.values())):  # in a list of words it is one more
        return []
    if found := [i for i, name in names.items() if vocabulary.is_unassigned(name)]:
        notes.append(f"Left out, as they are no items: {listed([names[i] for i in found])}.")
        return found
    if pooled := [*filter(vocabulary.may_be_pooled, names.values())]:
        notes.append(f"Counted as one item, though it may pool many: {listed(pooled)}.")
    return []
