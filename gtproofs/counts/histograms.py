"""Frequencies of frequencies: how a table shows that it holds them, and reading it."""

import re
from itertools import pairwise

from gtproofs.counts import vocabulary
from gtproofs.counts.options import Options, ask
from gtproofs.counts.profiles import Profile
from gtproofs.counts.samples import ONLY_SAMPLE, Reading, Sample
from gtproofs.counts.tables import Table
from gtproofs.errors import InputError

KMER_NOTE = "If these are k-mers: they overlap, so they are not independent draws."
_DOUBT = "this may be a table of frequencies: each k, and the number of items seen k times"


def read_if_histogram(table: Table, options: Options, notes: list[str]) -> Reading | None:
    """The reading, if the layout, the header or the numbers say that this is a histogram."""
    asked = options.layout == "histogram"
    if not asked and (options.layout or options.item or options.sample or not table.numeric[0]):
        named = _headed_columns(table)[1:]
        if named and vocabulary.heads_frequencies(table.header[named[0]]):
            raise ask("the header shows a histogram", Options(options.sheet), "histogram")
        return None
    if not any(table.header) and 1 in (table.height, len(table.header)):
        # SpadeR lists k and Phi_k in turn, in one row or column.
        cells = table.row(0) if table.height == 1 else table.names(0, 4000)
        ks = _whole(cells[::2])
        if ks[1:] and len(cells) % 2 == 0 and all(a < b for a, b in pairwise(ks)):
            if not asked and ks[:2] == [1, 2] and ks[3:]:
                raise ask(_DOUBT, options, "histogram", "counts")
            table = Table(["", ""], [cells[::2], cells[1::2]]) if asked else table
    header = table.header
    columns = [*range(any(header) and not header[0] and len(header) > 2, len(header))]
    extra = [j for j in columns[2:] if vocabulary.describes(header[j])]  # such as percentages
    columns = [j for j in columns if j not in extra]
    headed = _headed_columns(table)
    if not (asked or headed or _has_the_shape(table, columns, options, notes)):
        return None
    first, *data = headed or columns
    first, data = [*table.find_all(options.item), first][0], table.find_all(*options.count) or data
    if not data:
        raise InputError("a histogram needs two columns: k, and the number of items seen k times")
    if vocabulary.names_total(str(table.columns[first][-1])) and table.height > 1:
        notes.append(f"Skipped row {table.rows[-1]}, a total.")
        table = table.without([table.height - 1])
    ks, heights = table.counts([first], notes)[0].tolist(), table.counts(data, notes).tolist()
    if len({*ks}) < len(ks):
        raise InputError("a value of k is listed twice, so this is no histogram")
    if len(ks) > 3 and ks[-1] == max(ks) and any(h[-1] > 3 * h[-2] + 5 for h in heights):
        notes.append(
            f"The last row may be a catch-all bin for k >= {ks[-1]}. If so, n is too small."
        )
    names = [table.titles[j] for j in data] if data[1:] else [ONLY_SAMPLE]
    profiles = (Profile.from_histogram(dict(zip(ks, items, strict=True))) for items in heights)
    return Reading("histogram", [*map(Sample, names, profiles)], tuple(notes))


def _whole(cells: list[str]) -> list[int]:
    return [*map(int, cells)] if all(re.fullmatch(r"\d{1,18}", cell) for cell in cells) else []


def _headed_columns(table: Table) -> list[int]:
    """The columns of k and of Phi_k, if the header shows that the table is a histogram."""
    header = table.header if table.numeric[0] and len(table.header) <= 6 else []
    numbers = [j for j, name in enumerate(header) if table.numeric[j] and name]
    ks = [j for j in numbers if vocabulary.heads_multiplicity(header[j])]
    items = [j for j in numbers if vocabulary.heads_frequencies(header[j])]
    if len(numbers) == 2 and not items and ks[:1] == numbers[:1]:
        second = header[numbers[1]]
        plain = vocabulary.heads_counts(second) or second.lower() in ("n", "f", "phi", "number")
        return numbers if plain and all(table.numeric) else []
    others = [j for j in numbers if j not in items and not vocabulary.heads_names(header[j])]
    return [*(ks or others)[:1], *items] if len(items) == 1 and (ks or len(others) == 1) else []


def _has_the_shape(table: Table, columns: list[int], options: Options, notes: list[str]) -> bool:
    """A k-mer spectrum is certain. Whatever else might be Phi_k beside k is asked about."""
    header = [table.header[j] for j in columns]
    if len(columns) < 2 or not all(table.numeric[j] for j in columns) or options.count:
        return False
    ks, items = (_whole(table.names(j, 2000)) for j in columns[:2])
    if 1 not in ks or not items[1:] or len({*ks}) < len(ks):
        return False
    if header == ["", ""] and ks[: ks.index(1) + 14] == [*range(ks[0], 15)]:
        # Sequencing errors fall steeply from k = 1, and then coverage rises to a smooth peak.
        heights = items[ks.index(1) :]
        steps = "".join("-+"[after > before] for before, after in pairwise(heights))
        shape = re.match(r"(-{2,}[-+]{0,12}?)\+{6,}[-+]{0,12}?-{6}", steps)
        if shape and heights[0] >= 10 * heights[shape.end(1)] >= 1000:
            notes.append(KMER_NOTE)
            return True
    named = vocabulary.heads_items(header[0]) or vocabulary.heads_samples(header[0])
    serial, rising = table.is_serial(columns[0]), all(a < b for a, b in pairwise(ks))
    numbered = serial and any(header) and (not header[0] or not ks[0])  # as by R and pandas
    falling = items[ks.index(1)] == max(items)
    numbered = numbered or (header[0].lower() in ("id", "rank") and (serial or not falling))
    if named or numbered or (header[2:] and vocabulary.are_items(header, 2)):
        return False
    if vocabulary.heads_multiplicity(header[0]) or falling + (rising and not serial) > bool(
        header[2:]
    ):
        raise ask(
            _DOUBT,
            options,
            "histogram",
            *["counts", "columns"][: 2 - any(header[:2]) + len(header[2:])],
        )
    return False
