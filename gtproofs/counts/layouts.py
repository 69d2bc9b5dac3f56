"""A table to samples. It is read unasked only if it has one plausible reading."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from gtproofs.counts import items, vocabulary
from gtproofs.counts.cells import is_number
from gtproofs.counts.columns import Roles
from gtproofs.counts.histograms import read_if_histogram
from gtproofs.counts.items import Block
from gtproofs.counts.options import RECORDS, Options, ask, with_tested_advice
from gtproofs.counts.samples import ONLY_SAMPLE, Counts, Reading, listed, quoted
from gtproofs.counts.tables import Table
from gtproofs.errors import InputError

_MISSING = {"", "NA", "N/A", "nan", "None", "<NA>", "NULL"}


def read_table(table: Table, options: Options) -> Reading:
    top = f"headed {listed(table.header)}" if any(table.header) else f"from {listed(table.row(0))}"
    return with_tested_advice(partial(_read, table), options, f" [{table.height} rows, {top}]")


def _read(table: Table, options: Options) -> Reading:
    notes = [*table.notes]
    if not any(table.header) and table.height > 1 and _starts_with_header(table, options):
        table = table.headed()
    table = table.ignoring(options.ignore)
    if any(map(vocabulary.says_incidence, options.ignore)):
        notes.append("If these are incidence frequencies, the guarantee is void.")
    if reading := read_if_histogram(table, options, notes):
        return reading
    roles = Roles(table, options, notes)
    values = _counts(roles, notes) if roles.data else np.ones((1, table.height), np.int64)
    layout = _orientation(roles) if roles.data else RECORDS
    if layout == "rows" or (layout == "counts" and roles.data[1:]):
        blocks = [_samples_in_rows(roles, values, notes)]
    else:
        blocks = [*_items_in_rows(roles, values, layout, notes)]
    return Reading(layout, items.samples_of(blocks, notes), tuple(dict.fromkeys(notes)))


def _starts_with_header(table: Table, options: Options) -> bool:
    """Whether a first row that has the form of the others is a heading, such as `Beetle,11,12`."""
    corner, *rest = first = table.row(0)
    if options.header is not None or options.layout == "uniq":
        return bool(options.header)
    if any(name in first and not is_number(name) for name in options.columns):
        return True
    if table.numeric[0] or not rest or not all(re.fullmatch(r"\d{1,9}", cell) for cell in rest):
        return not any(table.numeric) and any(map(vocabulary.heads_names, first))
    numbers, names = [*map(int, rest)], table.names(0, 30)
    digits = max(len(cell) for j in range(len(rest)) for cell in table.names(j + 1, 30)[1:])
    years = all(1900 <= number < 2100 for number in numbers) and len({*numbers}) == len(numbers)
    heading = vocabulary.heads_names(corner)
    unlike = vocabulary.are_items(names[1:], 3) and 0 in vocabulary.strays(names)
    if vocabulary.heads_multiplicity(corner) and numbers[:2] == [1, 2]:
        raise InputError(
            "this is a histogram on its side; put k and the numbers of items in columns"
        )
    dated = years and (digits < 4 if rest[1:] else vocabulary.heads_finest(corner) and digits < 3)
    if vocabulary.says_incidence(corner) and not heading:
        return False
    if dated or (heading and unlike and (years or rest[1:])):
        return True
    rising = rest[1:] and all(0 < before < after for before, after in pairwise(numbers))
    set_apart = table.height > 3 and table.rows[0] + 1 < table.rows[1] == table.rows[2] - 1
    title = set_apart or (years and (heading or digits < 4))
    if unlike or rising or (rest[1:] and (heading or years)) or (title and not options.layout):
        cause = f"row {table.rows[0]}, {quoted(' '.join(first))}, may be a title or heading"
        raise ask(cause, options, {"header": True}, {"header": False})
    return False


def _counts(roles: Roles, notes: list[str]) -> Counts:
    """A row for each column of counts. Totals and sampling conditions are taken off the table."""
    table, options, names = roles.table, roles.options, _row_names(roles)
    if skipped := [*takewhile(vocabulary.heads_conditions, names[:-1] if roles.data[1:] else [])]:
        notes.append(f"Rows not read as counts: {listed(skipped)}.")
        table, names = table.without(range(len(skipped))), names[len(skipped) :]
    try:
        values = table.counts(roles.data, notes)
    except InputError as error:
        counted: Any = [{"count": (t,)} for t in filter(vocabulary.says_count, roles.titles())]
        others = tuple(table.titles[j] for j in roles.data if not table.is_mostly_whole(j))
        raise ask(str(error), options, *counted or [{"ignore": others}] * bool(others)) from None
    for j in sorted({*range(len(table.header))} - {*roles.data[3:]}):
        rest = values[[at != j for at in roles.data], :200].max(axis=0, initial=0)
        items.refuse_ranks(table.header[j], table.names(j, 200), rest)
    rows = items.find_totals(values.T, names, options, notes)
    roles.table, values = table.without(rows), np.delete(values, rows, 1) if rows else values
    columns = items.find_totals(values, roles.titles(), options, notes)
    roles.data = np.delete(roles.data, columns).tolist()
    return np.delete(values, columns, 0) if columns else values


def _row_names(roles: Roles) -> list[str]:
    """The first column of names if that tells rows apart, or else all of them."""
    table, labels = roles.table, roles.sample or roles.labels
    labels = labels[bool(labels[1:]) and table.numeric[0] and not table.header[0] :]
    return table.joined(labels[:1] if labels[1:] and table.is_unique(labels[0]) else labels)


def _orientation(roles: Roles) -> str:
    table, options, layout = roles.table, roles.options, roles.options.layout
    titles, headings = roles.titles(), [table.header[j] for j in roles.labels]
    names, several = table.joined(roles.labels[:1], 1000), len(titles) > 1
    if layout in ("counts", "uniq", "long") and several and table.height > 1:
        raise ask(f"there are {len(titles)} columns of counts", options, "columns", "rows")
    implied = "columns" if several else "counts"
    if roles.sample:
        implied = "rows" if several and not roles.item else "long"
    items_down = roles.item or len(titles) == 1 < table.height
    if (roles.sample and layout not in (None, implied)) or (layout == "rows" and items_down):
        raise ask(f"the layout {layout} does not fit these columns", options, {"layout": None})
    if layout or roles.item or roles.sample:
        return layout or implied
    if all(re.fullmatch(r"(?i)(?:f|phi)_?\d+", name) for name in (titles if several else names)):
        cause = "f1, f2, ... may each be a number of items: list them in columns headed k,f_k"
        raise ask(f"{cause}, or if they are items", options, "counts")
    if not several:
        return "long" if headings[1:] and any(map(vocabulary.heads_samples, headings)) else implied
    down = any(map(vocabulary.heads_items, headings)) or vocabulary.heads_samples(table.axis)
    down = down or vocabulary.are_samples(titles) or vocabulary.are_items(names)
    across = any(map(vocabulary.heads_samples, headings)) or vocabulary.heads_items(table.axis)
    across = across or vocabulary.are_items(titles) or vocabulary.are_samples(names)
    if down != across:
        return "columns" if down else "rows"
    if table.height == 1:
        return "rows" if headings else "counts"
    if len(options.count) > 1:
        return "columns"
    raise ask("the names do not show which way the samples run", options, "columns", "rows")


def _samples_in_rows(roles: Roles, values: Counts, notes: list[str]) -> Block:
    """Columns are items only if their headings are written alike."""
    titles, options = roles.titles(), roles.options
    kept = {"layout": "rows", "count": (f"{titles[0]}..{titles[-1]}",)}
    counted = tuple(t for t in titles[:12] if vocabulary.heads_counts(t) and t.lower() != "total")
    if counted and not titles[12:] and not options.count:
        choices: list[Any] = [{"layout": None, "count": counted}] + [kept] * (len(roles.labels) < 2)
        raise ask("the columns may not all be items", options, *choices)
    if not options.count and (odd := [titles[at] for at in vocabulary.strays(titles)]):
        choices = [{"layout": "rows", "ignore": odd}]
        choices += [kept] * (not any(map(vocabulary.says_measure, odd)))
        raise ask(f"{listed(odd)} may describe the samples and be no item", options, *choices)
    names = _row_names(roles) if roles.labels or roles.table.height > 1 else [ONLY_SAMPLE]
    if roles.sample:
        names, values = items.merged(names, values, notes)
    return Block(names, *items.merged(titles, values.T, notes))


def _items_in_rows(roles: Roles, values: Counts, layout: str, notes: list[str]) -> Iterator[Block]:
    """A block for each sample that a column names, or one for the whole table."""
    table, options, titles = roles.table, roles.options, roles.titles() or [""]
    if roles.data:
        roles.check_samples(values)
    keys = roles.sample or (_sample_columns(roles) if layout == "long" else [])
    chosen = roles.item_columns([j for j in roles.labels if j not in keys], bool(keys))
    names = table.joined(chosen)
    groups: dict[str, Any] = {"": slice(None)}
    if keys or roles.item:
        groups = defaultdict(list)
        samples = map("/".join, zip(*(_filled_down(table, j, notes) for j in keys), strict=True))
        for i, item in enumerate(table.names(roles.item[0]) if roles.item else names):
            groups[next(samples, "")] += [i] * (not roles.item or item not in _MISSING)
        if nameless := table.height - sum(map(len, groups.values())):
            notes.append(f"Left out {nameless} row(s) in which the item has no name.")
    lone = re.fullmatch(r"(?i)|0|n|x|tokens|column \d+", titles[0])
    if len(titles) == 1 and (keys or lone or vocabulary.heads_counts(titles[0])):
        titles = [""]
    repeats = 0
    for sample, rows in groups.items():
        own = names[rows] if isinstance(rows, slice) else [names[i] for i in rows]
        distinct, sums = items.merged(own, values[:, rows], notes if roles.data else [])
        repeats += len(own) - len(distinct)
        if keys and roles.data:
            totals = items.find_totals(sums.T, distinct, options.changed(layout="long"), notes)
            distinct, sums = items.without(totals, distinct, sums)
        full = ["/".join(filter(None, (sample, title))) or ONLY_SAMPLE for title in titles]
        yield Block(full, distinct if chosen else None, sums)
    if chosen:
        _check_rows(roles, names, repeats, values)


def _check_rows(roles: Roles, names: list[str], repeats: int, values: Counts) -> None:
    """Whether the rows are what they were taken for: single draws, or items with their counts."""
    table, options, titles = roles.table, roles.options, roles.titles()
    if not roles.data:
        numbers = [table.titles[j] for j in roles.numbers]
        counted = tuple(filter(vocabulary.says_count, numbers))
        if not repeats and not all(map(vocabulary.describes, numbers)):
            cause = "each item is on one row, so the rows are not single draws"
            raise ask(cause, options, {"count": counted} if counted else "columns")
        return
    items.check_first(names, values, options, table.titles[(roles.item or roles.labels)[0]])
    if options.count or options.layout == "uniq" or vocabulary.says_count(titles[0]):
        return
    if repeats and (values.min() > 1 or (len(titles) == 1 and 4 * repeats > len(names))):
        cause = f"names repeat, and {listed(titles)} may not hold counts"
        raise roles.ask_for_items(cause, roles.data)
    if roles.data == [0] and table.height > 3 and table.is_serial(0) and not options.layout:
        raise roles.ask_for_items("the only numbers count the rows", roles.data)


def _sample_columns(roles: Roles) -> list[int]:
    header = roles.table.header
    labels = [j for j in roles.labels if header[j] or not any(header)]
    if len(labels) < 2:
        raise InputError("the long layout needs three columns: sample, item and count")
    keys = [j for j in labels if vocabulary.heads_samples(header[j])][: len(labels) - 1]
    others = [j for j in labels if j not in roles.item and not vocabulary.heads_items(header[j])]
    return keys or (others or labels)[:1]


def _filled_down(table: Table, j: int, notes: list[str]) -> list[str]:
    """Merged cells leave a sample's name on its first row alone."""
    names = table.names(j)
    if len(given := [*filter(None, names)]) < len(names):
        if not names[0] or len({*given}) < len(given):
            raise InputError(f"row {table.rows[names.index('')]}: the sample has no name")
        notes.append("A row with no sample's name was taken to continue the one above.")
    for i in range(1, len(names)):
        names[i] = names[i] or names[i - 1]
    return names
