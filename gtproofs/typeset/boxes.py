"""A typeset formula as a tree of boxes with rough sizes. LaTeX and MathML are made from it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gtproofs.typeset.names import GREEK
from gtproofs.typeset.symbols import (
    ACCENTS,
    ESCAPES,
    FONTS,
    FUNCTIONS,
    LARGE_OPERATORS,
    RELATIONS,
    SPACES,
    STACKS,
)

Row = tuple["Box", ...]
TEXT, CASES, GROUP = r"\text", "cases", "{"


class Box(NamedTuple):
    """A symbol, a command with its arguments, or what the brackets `head` and `tail` enclose.

    A script belongs to the box before it. Text has its words as `tail`, and cases hold groups of
    groups: their lines and cells.
    """

    head: str
    inside: Row
    tail: str
    width: float  # in ems, to within about a fifth
    is_tall: bool

    @property
    def is_bracketed(self) -> bool:
        return bool(self.tail) and self.head != TEXT

    @property
    def is_script(self) -> bool:
        return self.head in ("^", "_")


@lru_cache(maxsize=2000)
def symbol(head: str) -> Box:
    if head in RELATIONS or head in ("+", "-", r"\sum"):
        size = 1.3
    elif head in FUNCTIONS or LARGE_OPERATORS.get(head, "").isalpha():
        size = 0.48 * len(head)
    else:
        size = SPACES.get(
            head, 0.2 if head == "!" else 0.56 * (1 if head[0] == "\\" else len(head))
        )
    return Box(head, (), "", size, head in LARGE_OPERATORS)


def words(text: str) -> Box:
    visible = "".join("?" if unicodedata.category(c)[0] == "C" else c for c in text)
    return Box(TEXT, (), visible, 0.48 * (len(text) + 2), False)


def group(row: Iterable[Box]) -> Box:
    inside = tuple(row)
    return Box(GROUP, inside, "", width(inside), is_tall(inside))


def fenced(row: Row, opener: str = "(", closer: str = ")") -> Box:
    return Box(opener, row, closer, width(row) + (1.3 if is_tall(row) else 0.8), is_tall(row))


def command(head: str, *arguments: Row) -> Box:
    """A script, fraction, root, font or accent."""
    inside = tuple(map(group, arguments))
    size = max(argument.width for argument in inside)
    if head in ("^", "_"):
        return Box(head, inside, "", 0.68 * size, False)
    margin = (
        0 if head in FONTS or head in ACCENTS else {r"\binom": 1.4, r"\sqrt": 0.8}.get(head, 0.4)
    )
    return Box(head, inside, "", size + margin, head in STACKS or is_tall(inside))


def cases(lines: Iterable[Iterable[Row]]) -> Box:
    inside = tuple(group(map(group, cells)) for cells in lines)
    columns = zip(*(line.inside for line in inside), strict=False)
    return Box(CASES, inside, "", 2 + sum(max(c.width for c in cells) for cells in columns), True)


def spaced(sign: str) -> Row:
    return SPACE, symbol(sign), SPACE


def separated(rows: Iterable[Row], separator: Row) -> Row:
    return tuple(box for place, row in enumerate(rows) for box in (*separator * bool(place), *row))


def is_tall(row: Row) -> bool:
    return any(box.is_tall for box in row)


def width(row: Row) -> float:
    total = script = 0.0
    for box in row:
        total += max(0.0, box.width - script) if box.is_script else box.width
        script = box.width if box.is_script else 1.4 * (box.head in LARGE_OPERATORS)
    return total


def name(spelling: str) -> Row:
    r"""A user's name is text, and never becomes a command of the user's choice.

    >>> print(*(source(name(each)) for each in ("q_1", "theta2", "n_max", "p_hat", r"\input")))
    q_{1} \theta_{2} n_{\mathrm{max}} \hat{p} \text{\textbackslash{}input}
    """
    parts = re.fullmatch(r"([^\W\d_]+)([\u0302-\u0304]?)(?:_([^\W_]+)|(\d+))?('*|\^?\*)", spelling)
    if not parts:
        return (words(spelling),)
    row, index, mark = _word(parts[1]), parts[3] or parts[4], parts[5]
    if parts[2]:
        row = (command(_MARKS[parts[2]], row),)
    if index in ("hat", "bar", "tilde"):
        row = (command(f"\\{index}", row),)
    elif index:
        row += (command("_", _word(index)),)
    return row + ((command("^", (symbol("*"),)),) if mark.strip("'") else tuple(map(symbol, mark)))


_MARKS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}
_COMMANDS = {spelling: f"\\{word}" for word in GREEK for spelling in (word, GREEK[word])}


def _word(word: str) -> Row:
    if word in _COMMANDS or (word.isascii() and (len(word) == 1 or word.isdigit())):
        return (symbol(_COMMANDS.get(word, word)),)
    return (command(r"\mathrm", tuple(map(symbol, word))) if word.isascii() else words(word),)


def source(row: Row) -> str:
    """As LaTeX. Brackets grow with what they hold."""
    pieces: list[str] = []
    for piece in map(_source, row):
        is_glued = pieces and piece[0].isalpha() and re.search(r"\\[a-zA-Z]+$", pieces[-1][-20:])
        pieces += [" ", piece] if is_glued else [piece]
    return "".join(pieces)


def _source(box: Box) -> str:
    if box.head == TEXT:
        return rf"\text{{{''.join(ESCAPES.get(c, c) for c in box.tail)}}}"
    if box.head == CASES:
        lines = (" & ".join(source(cell.inside) for cell in line.inside) for line in box.inside)
        return r"\begin{cases}" + r" \\ ".join(lines) + r"\end{cases}"
    if box.is_bracketed:
        grows = box.is_tall or {box.head, box.tail} & {".", "|", r"\|"}
        head, tail = (rf"\left{box.head}", rf"\right{box.tail}") if grows else (box.head, box.tail)
        return source((symbol(head), *box.inside, symbol(tail)))
    return f"{{{source(box.inside)}}}" if box.head == GROUP else box.head + source(box.inside)


SPACE, COMMA = symbol(" "), (symbol(","), symbol(" "))
