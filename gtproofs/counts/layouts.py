"""A table to samples: which columns hold names, and which way the samples run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from gtproofs.counts import vocabulary
from gtproofs.counts.histograms import read_if_histogram, refuse_named_frequencies
from gtproofs.counts.profiles import Profile
from gtproofs.counts.samples import ONLY_SAMPLE, Reading, Sample, ambiguity, quoted
from gtproofs.counts.tables import Counts, Table
from gtproofs.counts.totals import find_summaries
from gtproofs.errors import InputError


def read_table(table: Table, layout: str | None) -> Reading:
    if reading := read_if_histogram(table, layout):
        return reading
    labels, data = _roles(table, layout)
    row_names = _row_names(table, labels)
    values = table.counts(data)
    if layout is None and not table.has_header and labels:
        _refuse_title(table, values)

    trusted = layout is not None
    rows = np.arange(table.height)
    if skipped := _find_other_rows(row_names or [], len(data), table.notes):
        values, rows, row_names = _without_rows(skipped, values, rows, row_names)
    if skipped := find_summaries(
        values.T, row_names, lambda i: f"row {table.row_number(int(rows[i]))}", table.notes, trusted
    ):
        values, rows, row_names = _without_rows(skipped, values, rows, row_names)
    headings = [table.header[j] for j in data] if table.has_header else None
    if skipped := find_summaries(
        values, headings, lambda j: f"column {data[j] + 1}", table.notes, trusted
    ):
        values, data = np.delete(values, skipped, axis=0), np.delete(data, skipped).tolist()
    column_names = [table.header[j] or f"column {j + 1}" for j in data]

    if layout is None and 1 in values.shape:
        refuse_named_frequencies(column_names if len(data) > 1 else row_names or [])
    layout = layout or _orientation(table, labels, column_names, row_names, values)
    if layout in ("counts", "uniq", "long") and len(data) > 1 and len(rows) > 1:
        raise ambiguity(f"there are {len(data)} columns of counts", "columns", "rows")
    if layout == "long":
        samples = _long_samples(table, labels, rows, values[0])
    elif layout == "rows" or (layout == "counts" and len(data) > 1):
        names = row_names or [f"row {table.row_number(i)}" for i in rows.tolist()]
        lone = len(rows) == 1 and not row_names
        samples = _samples([ONLY_SAMPLE] if lone else names, column_names, values.T, table.notes)
    else:
        heading = table.header[data[0]]
        lone = len(data) == 1 and (
            heading.lower() in ("", "0", "n", "x", "tokens") or vocabulary.heads_counts(heading)
        )
        samples = _samples([ONLY_SAMPLE] if lone else column_names, row_names, values, table.notes)
    return Reading(layout, samples, tuple(table.notes))


def _without_rows(
    skipped: list[int], values: Counts, rows: Counts, names: list[str] | None
) -> tuple[Counts, Counts, list[str] | None]:
    kept = names and [name for i, name in enumerate(names) if i not in skipped]
    return np.delete(values, skipped, axis=1), np.delete(rows, skipped), kept


def _refuse_title(table: Table, values: Counts) -> None:
    """With no header below it, a title such as `Survey 2020` has the form of a count."""
    first = int(values[:, 0].sum())
    set_apart = {at for at in table.skipped if 0 < at < table.height} == {1}
    dated = len(values) == 1 and 1900 <= first < 2100 and first > 2 * values[0, 1:].sum()
    if table.height > 3 and (set_apart or dated):
        cells = quoted(" ".join(str(column[0]) for column in table.columns))
        raise InputError(
            f"row {table.row_number(0)}, {cells}, may be a title; delete it, or give --layout to "
            "read it as data"
        )


def _find_other_rows(names: list[str], samples: int, notes: list[str]) -> list[int]:
    """Rows at either end that are no items: each sample's year or depth, and unassigned reads."""
    leading = takewhile(vocabulary.heads_conditions, names[:-1] if samples > 1 else [])
    ends = {*range(len(names))[:5], *range(len(names))[-5:]}
    found = sorted(
        {*range(len([*leading])), *(i for i in ends if vocabulary.is_unassigned(names[i]))}
    )
    if found:
        notes.append(f"Rows not read as counts: {', '.join(quoted(names[i]) for i in found)}.")
    return found


def _roles(table: Table, layout: str | None) -> tuple[list[int], list[int]]:
    """The columns of names, and the columns of counts."""
    header = table.header
    if layout == "uniq":
        return list(range(1, len(header))), [0]
    numbers = [j for j, numeric in enumerate(table.numeric) if numeric]
    if not numbers:
        raise ambiguity("no column of counts was found", "tokens", "lines")
    labels = [j for j, numeric in enumerate(table.numeric) if not numeric]
    first = numbers[0]
    # Items may be called "type" or "rank", so in a wide table only leading headings tell.
    described = {j: _description(header[j]) for j in numbers[:12]}
    if len(numbers) > 6:
        described = dict(takewhile(lambda column: column[1], described.items()))
    named = [j for j, kind in described.items() if kind == "names"]
    other = [j for j, kind in described.items() if kind == "other"]
    other += _trailing_descriptions(table, [j for j in numbers if not described.get(j)])
    data = [j for j in numbers if j not in named and j not in other]
    if not data:  # counts may be headed by what was counted, as in `word,tokens`
        data = [j for j in named if labels and j > labels[0] and vocabulary.heads_kind(header[j])]
        named = [j for j in named if j not in data]
    if layout is None and labels:
        _require_counts(table, labels[0], numbers, data)
    if not data:
        named, other, data = [], [], numbers
    if len(data) > 1 and data[0] == first == 0 and _starts_with_names(table, data, layout):
        named, data = [first, *named], data[1:]
    trailing = [j for j in labels[len(data) == 1 :] if j > data[0] and header[j]]
    if unread := other + [j for j in named if j] + trailing:
        listed = ", ".join(quoted(header[j]) for j in unread[:8])
        table.notes.append(f"Columns not read as counts: {listed}.")
    return sorted(labels + named), data


def _trailing_descriptions(table: Table, numbers: list[int]) -> list[int]:
    """Remarks in the last column, or the samples' metadata that QIIME 2 puts after the taxa."""
    header = table.header
    text = next((j for j in numbers if j + 1 < len(header) and not table.numeric[j + 1]), None)
    if text is not None:
        before, after = [j for j in numbers if j <= text], [j for j in numbers if j > text]
        taxa = [vocabulary.are_items([header[j] for j in part]) for part in (before, after)]
        if taxa == [True, False] and len(before) > 1:
            return after
    return [j for j in numbers[-1:] if vocabulary.heads_remarks(header[j])]


def _require_counts(table: Table, names: int, numbers: list[int], data: list[int]) -> None:
    """Refuse a list of records, whose only numbers are such as ids, years or percentages."""
    if len(data) == 1 and data[0] < names and table.height > 3 and _is_serial(table.names(data[0])):
        cause = "the only numbers count the rows"
    elif data:
        return
    else:
        cause = f"a column headed {quoted(table.header[numbers[-1]])} does not hold raw counts"
    raise InputError(
        f"{cause}; if each row is one draw, keep only the column of items, and if these are counts "
        "after all, give --layout counts"
    )


def _is_serial(cells: list[str]) -> bool:
    start = int(cells[0]) if cells[0].isdecimal() and len(cells[0]) < 19 else 0
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _description(heading: str) -> str | None:
    if vocabulary.heads_names(heading):
        return "names"
    return "other" if vocabulary.heads_other_numbers(heading) or "%" in heading else None


def _starts_with_names(table: Table, data: list[int], layout: str | None) -> bool:
    """Whether a first column of numbers, whose heading is no known word, holds names."""
    corner = table.header[0]
    if table.has_header and (not corner or corner.startswith("#")):
        return True
    if table.height == 1:
        return not all(table.numeric[:2])
    if layout in ("counts", "long"):
        return True
    if vocabulary.are_samples([corner]) or vocabulary.are_items([corner]):
        return False
    names = table.names(0)
    if len({*names}) < len(names):
        return False
    if not table.numeric[1]:  # a serial number in front of the names
        return not vocabulary.heads_counts(corner)
    if len(data) == 2 and layout is None and (all(table.numeric) or not _is_serial(names)):
        cause = "two columns of numbers can be read in several ways"
        raise ambiguity(cause, "histogram", "counts", "columns")
    if _is_serial(names) and (len(names) > 3 or len(names[0]) > 2):
        table.notes.append("The first column numbers the rows, so it was read as their names.")
        return True
    if len(names) >= 10 and all(len({*table.columns[j]}) < len(names) for j in data[1:]):
        raise InputError(
            "the first column, whose numbers all differ, may hold names or counts; "
            "head it 'id' if they are names, or put a column of names in front of it"
        )
    return False


def _row_names(table: Table, labels: list[int]) -> list[str] | None:
    """Each row's name: the first column of names if that tells rows apart, or else all."""
    if not labels:
        return None
    serial = len(labels) > 1 and table.numeric[0] and not table.header[0]
    parts = [table.names(j) for j in labels[serial:]]
    if len(parts) == 1 or len({*parts[0]}) == table.height:
        return parts[0]
    return ["/".join(filter(None, row)) for row in zip(*parts, strict=True)]


def _orientation(
    table: Table, labels: list[int], columns: list[str], rows: list[str] | None, values: Counts
) -> str:
    headings = [table.header[j] for j in labels]
    if len(columns) == 1:
        if len(labels) < 2:
            return "counts"
        if any(map(vocabulary.heads_samples, headings)):
            return "long"
        repeating = sum(len({*table.columns[j]}) < table.height for j in labels)
        if repeating == len(labels) and not all(map(vocabulary.heads_items, headings)):
            raise ambiguity("names repeat in each column of names", "long", "counts")
        return "counts"
    down = any(map(vocabulary.heads_items, headings)) or vocabulary.are_samples(columns)
    across = any(map(vocabulary.heads_samples, headings)) or vocabulary.are_items(columns)
    down = down or vocabulary.heads_samples(table.heading_of_columns)
    across = across or vocabulary.heads_items(table.heading_of_columns)
    if rows:
        down, across = down or vocabulary.are_items(rows), across or vocabulary.are_samples(rows)
    if down != across:
        return "columns" if down else "rows"
    if values.shape[1] == 1:
        return "rows" if rows else "counts"
    counted = ["uniq"] if len(table.header) == 2 and not table.has_header else []
    raise ambiguity("the names do not show which way the samples run", "columns", "rows", *counted)


def _long_samples(table: Table, labels: list[int], rows: Counts, counts: Counts) -> list[Sample]:
    labels = [j for j in labels if table.header[j] or not table.has_header]
    if len(labels) < 2:
        raise InputError("the long layout needs three columns: sample, item and count")
    keys = [j for j in labels if vocabulary.heads_samples(table.header[j])][: len(labels) - 1]
    keys = (
        keys or [j for j in labels if not vocabulary.heads_items(table.header[j])][:1] or labels[:1]
    )
    others = [j for j in labels if j not in keys]
    described = [j for j in others if vocabulary.heads_items(table.header[j])] or others
    names = list(map("/".join, zip(*(_filled_down(table, j, rows) for j in keys), strict=True)))
    items = list(zip(*map(table.names, described), strict=True))
    tallies: dict[str, Counter[tuple[str, ...]]] = {
        name: Counter() for name in {}.fromkeys(names[i] for i in rows.tolist())
    }
    for i, count in zip(rows.tolist(), counts.tolist(), strict=True):
        tallies[names[i]][items[i]] += count
    return [Sample(name, Profile.from_counts([*tally.values()])) for name, tally in tallies.items()]


def _filled_down(table: Table, j: int, rows: Counts) -> list[str]:
    """Merged cells leave a sample's name on its first row alone."""
    names = table.names(j)
    blank = next((i for i in rows.tolist() if not names[i]), None)
    if blank is None:
        return names
    given = [*filter(None, names)]
    if not names[0] or len({*given}) < len(given):
        raise InputError(f"row {table.row_number(blank)}, column {j + 1}: the sample has no name")
    table.notes.append("A row with no sample's name was taken to continue the one above.")
    for i in range(1, len(names)):
        names[i] = names[i] or names[i - 1]
    return names


def _samples(
    names: Iterable[str], items: Sequence[str] | None, values: Counts, notes: list[str]
) -> list[Sample]:
    """One sample from each row of `values`. The counts of items with one name are added."""
    if items and len({*items}) < len(items):
        places: dict[str | int, int] = {}
        index = [places.setdefault(item or i, len(places)) for i, item in enumerate(items)]
        if len(places) < len(items):
            repeated = next(item for i, item in enumerate(items) if index[i] != i)
            notes.append(f"Items listed more than once, such as {quoted(repeated)}, were added up.")
            merged = np.zeros((len(places), len(values)), np.int64)
            np.add.at(merged, index, values.T)
            values = merged.T
    return [Sample(name, Profile.from_counts(row)) for name, row in zip(names, values, strict=True)]
