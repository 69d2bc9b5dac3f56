"""Frequencies of frequencies: how a table shows that it holds them, and reading it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from gtproofs.counts import vocabulary
from gtproofs.counts.cells import is_number
from gtproofs.counts.profiles import Profile
from gtproofs.counts.samples import ONLY_SAMPLE, Reading, Sample, ambiguity, quoted
from gtproofs.counts.tables import Table
from gtproofs.errors import InputError

KMER_NOTE = "If these are k-mers: they overlap, so they are not independent draws."
_SPECTRUM_ROWS = 2000


def read_if_histogram(table: Table, layout: str | None) -> Reading | None:
    """The reading, if the layout, the header or the numbers say that this is a histogram."""
    if layout not in (None, "histogram"):
        return None
    columns = _headed_columns(table, layout)
    if not columns and layout is None:
        if not _is_kmer_spectrum(table):
            return None
        table.notes.append(KMER_NOTE)
    start = int(table.has_header and not table.header[0] and len(table.header) > 2)
    return _read_columns(table, columns or range(start, len(table.header)))


def refuse_named_frequencies(names: Sequence[str]) -> None:
    """Ecologists write Phi_k as f1, f2, ..., but items may be called so too."""
    if len(names) > 1 and all(re.fullmatch(r"(?i)(?:f|phi)_?\d+", name) for name in names):
        raise InputError(
            f"{quoted(names[0])} may name an item or a number of items; give --layout counts, or "
            "list k and the number of items in two columns headed k,f_k"
        )


def _headed_columns(table: Table, layout: str | None) -> Sequence[int] | None:
    """The columns of k and of Phi_k, if the header shows that the table is a histogram."""
    header = table.header
    if not table.numeric[0]:
        return None
    several = layout is None and len(header) > 2 and all(table.numeric)
    if several and header[0] in ("k", "r") and not any(map(vocabulary.heads_frequencies, header)):
        raise ambiguity(f"{header[0]} may head the k of several histograms", "histogram", "columns")
    if len(header) > 6:
        return None
    numbers = [j for j, name in enumerate(header) if table.numeric[j] and name]
    ks = [j for j in numbers if vocabulary.heads_multiplicity(header[j])]
    items = [j for j in numbers if vocabulary.heads_frequencies(header[j])]
    if len(numbers) == 2 and not items and ks[:1] == numbers[:1]:
        second = header[numbers[1]]
        if vocabulary.heads_items(second) and layout is None:
            cause = f"{quoted(second)} may hold numbers of items or numbered names"
            raise ambiguity(cause, "histogram", "counts")
        plain = vocabulary.heads_counts(second) or second.lower() in ("n", "f", "phi", "number")
        return numbers if plain and all(table.numeric) else None
    others = [j for j in numbers if j not in items and not vocabulary.heads_names(header[j])]
    return [*(ks or others)[:1], *items] if len(items) == 1 and (ks or len(others) == 1) else None


def _is_kmer_spectrum(table: Table) -> bool:
    """Sequencing errors fall steeply from k = 1, and then coverage rises to a smooth peak.

    A mere fall tells nothing, since the counts of items numbered by abundance fall too.
    """
    if table.has_header or table.numeric != [True, True]:
        return False
    heights: list[int] = []
    for k, items in zip(*(column[:_SPECTRUM_ROWS] for column in table.columns), strict=True):
        if str(k) == str(len(heights) + 1) and re.fullmatch(r"\d{1,18}", str(items)):
            heights.append(int(items))
        elif str(k) != "0":
            break
    steps = "".join("-+"[after > before] for before, after in pairwise(heights))
    shape = re.match(r"(-{2,}[-+]{0,12}?)\+{6,}[-+]{0,12}?-{6}", steps)
    return shape is not None and heights[0] >= 10 * heights[shape.end(1)] >= 1000


def _read_columns(table: Table, columns: Sequence[int]) -> Reading:
    first, *data = columns
    if not data:
        raise InputError("a histogram needs two columns: k, and the number of items seen k times")
    last = str(table.columns[first][-1]).strip()
    if not is_number(last) and vocabulary.names_total(last):
        table.notes.append(f"Skipped row {table.row_number(table.height - 1)}, a total.")
        table.drop_last_row()
    ks = table.counts([first])[0].tolist()
    if len({*ks}) < len(ks):
        ((k, _),) = Counter(ks).most_common(1)
        raise ambiguity(f"k = {k} is listed twice, so this is no histogram", "counts", "columns")
    names = [table.header[j] or f"column {j + 1}" for j in data] if data[1:] else [ONLY_SAMPLE]
    samples = [
        Sample(name, Profile.from_histogram(dict(zip(ks, items, strict=True))))
        for name, items in zip(names, table.counts(data).tolist(), strict=True)
    ]
    return Reading("histogram", samples, tuple(table.notes))
