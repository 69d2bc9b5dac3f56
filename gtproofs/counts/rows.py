"""Rows of cells to a table: its header and body are found."""

import re
import sys
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice
from statistics import multimode

import numpy as np

from gtproofs.counts import vocabulary
from gtproofs.counts.cells import is_number
from gtproofs.counts.options import Options
from gtproofs.counts.samples import listed, quoted
from gtproofs.counts.separators import is_comment
from gtproofs.counts.tables import MAX_CELLS, Table, numeric_columns
from gtproofs.errors import InputError

MAX_ROWS = 20_000_000
HEAD_ROWS = 100
_MOST_MISFITS = 60
_is_footnote = re.compile(r"\s*(?:(?i:sources?|notes?):\s|\(\d+ rows\)|Name:$|dtype:$)").match

Row = list[str]


def filled(row: Row) -> Row:
    """The row without the blank cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def build_table(head: list[Row], rest: Iterator[Row], options: Options, commas: bool) -> Table:
    content = [row for row in head if filled(row) and not is_comment(row[0])]
    typical = [row for row in content if any(map(is_number, row))] or content
    if not typical:
        raise InputError("it is empty")
    width = min(multimode(map(len, typical[len(typical) > 2 :])))
    numeric = numeric_columns(
        [*zip(*(row for row in typical[:60] if len(row) == width), strict=True)]
    )
    header, start = _find_header(head, numeric, options)
    if header and len(header) > width:  # rows may leave out a last column of text
        padded = [(row + [""] * len(header))[: len(header)] for row in head[start:] if row]
        numeric = numeric_columns([*zip(*padded, strict=True)])
    above = [" ".join(filled(row)) for row in head[: start - bool(header)] if filled(row)]
    titles = [title for title in above if not title.startswith("#")]
    notes = [f"Skipped above the table: {listed(titles, 5)}."] * bool(titles)
    header = [cell.strip() for cell in header or [""] * width]
    body = enumerate(chain(islice(head, start, None), rest), start + 1)
    cells, rows = _body(body, len(header), min(len(header), _needed(numeric)), notes)
    columns = [cells[j :: len(header)] for j in range(len(header))]
    used = [j for j, name in enumerate(header) if name or any(map(str.strip, columns[j]))]
    header, columns = [header[j] for j in used], [columns[j] for j in used]
    return Table(header, columns, [], np.asarray(rows), commas, notes=notes)


def _find_header(head: list[Row], numeric: list[bool], options: Options) -> tuple[Row | None, int]:
    """The header if there is one, and the index of the body's first row."""
    width = len(numeric)
    content = [i for i, row in enumerate(head) if filled(row)]
    first = next((i for i in content if _is_data(head[i], numeric)), len(head))
    if options.header is False:
        return None, next((i for i in content if len(head[i]) == width), 0)
    wanted = {name for name in options.columns if not is_number(name)}
    named = [i for i in content if wanted and wanted <= {*map(str.strip, head[i])}]
    fitting = [i for i in content if i < first and _fits_as_header(head[i], numeric)]
    known = [i for i in fitting if _is_known_header(head[i]) and not is_comment(head[i][0])]
    # Lines such as "Year,2024" may stand above a header, and look like data.
    wordy = [i for i in content[:12] if i > first and not any(map(is_number, head[i]))]
    late = [i for i in wordy if _fits_as_header(head[i], numeric) and _is_known_header(head[i])]
    late = [
        i for i in late if not filled(head[i - 1]) or any(map(vocabulary.heads_counts, head[i]))
    ]
    # Of several rows as full as one another, the first is the header and the next a bad row.
    run = [i for i in fitting if all(map(filled, head[i : fitting[-1]]))]
    fullest = sorted(run, key=lambda i: -sum(map(bool, head[i][1:])))
    numbered = [i for i in content if i == first and _is_numbered_header(head[i])]
    at = next(iter(named or known[-1:] or late or numbered or fullest), None)
    start = first if at is None else at + 1
    if at is None and content[0] < first and is_number((filled(head[first - 1]) or [""])[-1]):
        start -= not head[first - 1][0].startswith("#")  # a damaged first row rather than a title
    header = None if at is None else head[at]
    if header and len(header) < width:
        # R's write.table leaves out the corner; other tools leave out trailing blanks.
        blanks = [""] * (width - len(header))
        cornerless = any(filled(row[len(header) :]) for row in head[first : first + 1])
        header = blanks + header if cornerless else header + blanks
    if header and len(header) > width:
        header = filled(header) + [""] * (width - len(filled(header)))
    return header, start


def _is_data(row: Row, numeric: list[bool]) -> bool:
    if is_comment(row[0]) or len(filled(row)) > len(numeric) or len(row) < _needed(numeric):
        return False
    if not any(numeric):
        return len(filled(row)) > (len(numeric) > 1)
    cells = [*filter(str.strip, compress(row, numeric))]
    ends_in_number = any(map(is_number, cells[-1:])) and not _is_known_header(row)
    return ends_in_number or 2 * sum(map(is_number, cells)) > len(cells)


def _needed(numeric: list[bool]) -> int:
    """The number of cells up to the last column of numbers."""
    return max((j + 1 for j, wanted in enumerate(numeric) if wanted), default=0)


def _fits_as_header(row: Row, numeric: list[bool]) -> bool:
    width, named = len(numeric), sum(bool(cell.strip()) for cell in row)
    if len(row) < width:
        return len(row) == width - 1 and (named > 1 or _is_known_header(row))
    if len(filled(row)) > width:
        remark = row[0].startswith("#") and not vocabulary.heads_names(row[0])
        return width > 1 and not remark and _is_known_header(row)
    return named > 1 or any(map(str.strip, compress(row, numeric)))


def _is_known_header(row: Row) -> bool:
    tests = (vocabulary.heads_names, vocabulary.heads_counts, vocabulary.heads_frequencies)
    return any(test(cell) for cell in row[:4] for test in tests)


def _is_numbered_header(row: Row) -> bool:
    """Whether a row that looks like data names its columns with numbers, such as years."""
    corner, names = row[0].strip(), [cell.strip() for cell in filled(row[1:])]
    if not names or is_number(corner) or len({*names}) < len(names) or not all(names):
        return False
    if not names[1:]:
        return row == ["", "0"]
    in_order = names == sorted(names, key=lambda name: (len(name), name))
    return not corner or (vocabulary.heads_names(corner) and (in_order or not corner.islower()))


def _body(
    rows: Iterator[tuple[int, Row]], width: int, needed: int, notes: list[str]
) -> tuple[Row, Sequence[int]]:
    """The cells, row after row, and the number of each row."""
    cells: Row = []
    numbers = array("q")
    misfits: list[tuple[int, int]] = []
    most = min(MAX_ROWS, MAX_CELLS // width)
    for number, row in rows:
        if number > most:
            raise InputError(f"the limit is {MAX_ROWS:,} rows and {MAX_CELLS:,} cells")
        if len(row) != width or not row[-1] or not row[0] or row[0][0] in "# ":
            content = filled(row)
            if not re.search(r"\w", "".join(content)) or _is_remark(content, width):
                continue
            if len(content) > width or len(row) < needed:
                misfits.append((number, len(row)))
            row = (row + [""] * width)[:width]
            if len(misfits) > _MOST_MISFITS:
                numbers.append(number)
                break
        cells += map(sys.intern, row) if width > 4 else row  # a wide table repeats few texts
        numbers.append(number)
    while needed and numbers[1:] and len(misfits) <= _MOST_MISFITS:
        if not _is_footer(cells[-width:], numbers[-1] > numbers[-2] + 1):
            break
        notes.append(f"Skipped below the table: {quoted(' '.join(cells[-width:]))}.")
        del cells[-width:], numbers[-1]
    if not numbers:
        raise InputError("the table has a header and no counts")
    if misfits and misfits[0][0] <= numbers[-1]:
        raise InputError("row {} has a width of {}, not {}".format(*misfits[0], width))
    return cells, numbers


def _is_remark(content: Row, width: int) -> bool:
    """A comment line, as opposed to the counts of an item such as `#hashtag`."""
    if not content[0].lstrip().startswith("#") or is_number(content[0]):
        return False
    return len(content) != width or bool(is_comment(content[0])) or not any(map(is_number, content))


def _is_footer(row: Row, after_gap: bool) -> bool:
    words = [cell for cell in row if cell.strip()]
    if words and _is_footnote(words[0]):
        return True
    if len(row) > 1 and words == row[:1] and vocabulary.says_total(row[0]):  # left unfilled
        return True
    prose = len(" ".join(words).split()) > 2 and len(words) == 1
    return not any(map(is_number, words)) and (prose or (after_gap and len(row) > 1))


def is_mothur_header(row: Row) -> bool:
    start = " ".join(map(vocabulary.words, row[:3]))
    return bool(re.fullmatch(r"label group num.*|.* .* num ?(?:otu|asv)s", start))


def mothur_rows(rows: Iterator[Row]) -> Iterator[Row]:
    """A shared file as an ordinary table. The first clustering level has the most OTUs."""
    header: Row = []
    for row in map(filled, rows):
        if not header and (is_mothur_header(row) or any(map(is_number, row[2:]))):
            numbered = (f"Otu{j}" for j in range(1, len(row) - 2))
            yield (header := ["sample", *(row[3:] if is_mothur_header(row) else numbered)])
        blank = not re.search(r"\w", "".join(row[:9]))
        skipped = blank or row[0][:1] == "#" or vocabulary.says_total(row[0])
        if header and not skipped and not is_mothur_header(row):
            if len(row) < 3 or row[2].strip().removesuffix(".0") != str(len(row) - 3):
                raise InputError(f"{quoted(' '.join(row[:9]))} lacks numOtus and as many counts")
            name = f"{row[0].strip()}/{row[1].strip()}"
            yield [name, *row[3:]] + ["0"] * (len(header) + 2 - len(row))
