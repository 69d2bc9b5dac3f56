"""Lines of text to rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from statistics import mode
from typing import Literal

from gtproofs.counts import vocabulary
from gtproofs.counts.cells import is_number

SPACES = " "
_SEPARATORS = ("\t", ";", ",", "|", SPACES)
_R_POSITION = r"(?:^ *\[\d+\])"
_typed_line = re.compile(r"([^\W\d].{0,99}?)(?: ?[:=] ?| x| \()(\d+)\)?\s*").fullmatch
is_comment = re.compile(r"\s*#\s+[^\d\s]").match


def telling_lines(head: str) -> list[str]:
    """The first lines with content, from which a file's form is judged."""
    return [line for line in head.split("\n", 400)[:400] if line.strip() and not is_comment(line)]


def find_separator(lines: list[str]) -> str | None:
    """The separator that sets numbers apart on most lines; None if the text is not a table."""
    if len(lines) == 1 and _is_prose(re.split(r"[\s,;|]+", lines[0], maxsplit=99), most_words=3):
        return None
    scores = {mark: sum(_has_number(line, mark) for line in lines) for mark in _SEPARATORS}
    best = max(scores.values())
    headed = any(
        map(vocabulary.heads_counts, re.findall(r"[,;\t](\w+)$", "\n".join(lines[:30]), re.M))
    )
    if not best or (4 * best < len(lines) and not headed):
        return None
    return next(mark for mark in _SEPARATORS if 2 * scores[mark] > best)


def text_separator(lines: list[str], names: list[str]) -> str | None:
    """The separator of a table without numbers: it sets `names` apart, or cuts all lines alike."""
    for mark in _SEPARATORS[:-1]:
        listing = lines[0].count(mark) >= lines[0].count(" ")
        rows = [next(csv.reader([line[:50_000]], delimiter=mark)) for line in lines[:60]]
        headed = any(row[1:] and {*names} & {*map(str.strip, row)} for row in rows)
        if headed or (len({*map(len, rows)}) == 1 < len(rows[0]) and (rows[1:] or listing)):
            return mark
    return None


def _is_prose(parts: list[str], most_words: int = 8) -> bool:
    """Whether there are too many words for a name, and too few numbers for a row."""
    words = sum(not is_number(part.strip('"')) for part in parts if part)
    return words > most_words and 2 * words > len(parts)


def _has_number(line: str, mark: str) -> bool:
    if mark == SPACES:
        if _is_prose(line.split(None, 40)):
            return False
        cells = line.split(None, 1)[:1] + line.rsplit(None, 1)[-1:]
    else:
        cells = re.findall(rf'(?:"[^"]*"|[^{mark}])+', line[:5000] if mark in line else "")
        if len(cells) == 1 and cells[0] == line:
            return False
    return any(is_number(cell.strip('" ')) for cell in cells)


def is_uniq_output(lines: list[str]) -> bool:
    """Whether each line is a count and then an item, which may hold anything."""
    if all(re.match(r"(?=[ \d]{7}(?: |$)) *\d+(?: (?! +\d+$)|$)", line) for line in lines):
        return lines[-1].startswith(" ") or lines[0].startswith(" ")
    rows = [line.split(None, 9) for line in lines if re.match(r" *\d+ [^\t]*$", line)]
    named = sum(1 < len(row) < 9 and not any(map(is_number, (row[1], row[-1]))) for row in rows)
    return 2 * named > len(lines) and not all(re.search(r"[,;|]\d", line) for line in lines[1:])


def uniq_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        count, _, item = line.lstrip().rstrip("\n").partition(" ")
        yield [count, item]


def is_typed_list(lines: list[str]) -> bool:
    """Whether the lines are like `oak:12`, `oak=12`, `oak (12)` or `oak x12`, each name once."""
    names = [found[1] for found in map(_typed_line, lines) if found]
    return len({*names}) == len(names) >= max(2, len(lines) - 1)


def typed_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    return ([*found.groups()] if (found := _typed_line(line)) else [line] for line in lines)


def is_wrapped_list(lines: list[str]) -> bool:
    """Whether one list of numbers runs over the lines, as it is typed or as R prints it."""
    if not all(re.fullmatch(rf"{_R_POSITION}?[\d,; ]+", line) for line in lines):
        return False
    *full, last = (len(re.findall(r"\d+", line)) for line in lines)
    grouped = any(is_number(line) and not line.strip().isdecimal() for line in lines)
    return "[" in lines[0] or (min(full, default=0) > max(2, last) and not grouped)


def wrapped_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        yield from ([cell] for cell in re.findall(r"[^,;\s]+", re.sub(_R_POSITION, "", line)))


def split_rows(lines: Iterable[str], separator: str, head: list[str]) -> Iterator[list[str]]:
    quoted = sum(line.count('"') > 1 for line in head)
    if separator == SPACES:
        if 2 * quoted <= len(head):
            return _spaced_rows(lines, head)
        lines = map(str.strip, lines)
    # Tools that write tabs seldom quote, and a quotation mark may be one of their items.
    literal = separator == "\t" and not any(re.search(r'(?:^|\t)"[^\t]+"', line) for line in head)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    return csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )


def _spaced_rows(lines: Iterable[str], head: list[str]) -> Iterator[list[str]]:
    shapes = ["".join("n" if is_number(word) else "w" for word in line.split()) for line in head]
    labelled = [shape for shape in shapes if re.fullmatch("w[wn]*n", shape)]
    numbers = mode(len(shape) - len(shape.rstrip("n")) for shape in labelled or [""])
    if any(shape.count("w") > 1 for shape in labelled[1:]):  # names with spaces in them
        return (
            [line] if is_comment(line) else line.strip().rsplit(None, numbers) for line in lines
        )
    return (
        re.sub(r"^#\s+(?=\D)", "#", line).split() if "#" in line else line.split() for line in lines
    )
