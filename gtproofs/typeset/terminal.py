"""Plain text that is safe to print, or to open in a spreadsheet."""

from collections.abc import Iterable, Sequence
from typing import SupportsFloat


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def spreadsheet_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + text


def short_of_certain(confidence: SupportsFloat) -> float:
    """A confidence to print: one that a float would round up to 1 is rounded down."""
    return min(float(confidence), 1 - 1e-14)


def aligned(rows: Iterable[Sequence[object]]) -> list[str]:
    """The lines of a table with left-aligned columns."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
