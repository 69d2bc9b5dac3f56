"""The LaTeX of the display table and of authors' definitions, read into boxes with slots."""

import re
from collections.abc import Callable
from functools import lru_cache

from gtproofs.typeset.boxes import GROUP, TEXT, Box, Row, command, fenced, group, symbol, words
from gtproofs.typeset.symbols import (
    ACCENTS,
    CHARACTERS,
    CLOSERS,
    FONTS,
    OPENERS,
    PUNCTUATION,
    SPACES,
    STACKS,
)

_TOKEN = re.compile(
    r"#\d|#\(\d\)|\\(?:text(?:rm|it)?|mbox)\{[^{}\\]*\}|\\(?:left|right)(?![a-z])\s*(?:\\[a-zA-Z]+|\\?.)"
    r"|\\[a-zA-Z]+|\\.|\s+|.",
    re.DOTALL,
)
_ARGUMENTS = dict.fromkeys(("^", "_", r"\sqrt", *FONTS, *ACCENTS), 1) | dict.fromkeys(STACKS, 2)
_IGNORED = re.compile(r"\\([Bb]igg?[lr]?|displaystyle|textstyle|limits)")
_BARS = ("|", r"\|", ".")


@lru_cache(maxsize=2000)
def template(latex: str) -> Row | None:
    """None if it is broken, or has a command that is not mathematics."""
    pending = [token for token in _TOKEN.findall(latex) if not _IGNORED.fullmatch(token)][::-1]
    try:
        row = _row(pending)
    except (ValueError, IndexError, RecursionError):
        return None
    return None if pending else row


def _row(pending: list[str]) -> Row:
    row: list[Box] = []
    while pending and not (pending[-1] in ("}", *CLOSERS) or _is_sized(pending[-1], "right")):
        row.append(_box(pending))
        marks = [box.head for box in row[-3:] if box.is_script]
        if row[-1].is_script and row[-2:-1] and row[-2].is_script and len(set(marks)) < len(marks):
            raise ValueError("a double script")
    return tuple(row)


def _is_sized(token: str, side: str) -> bool:
    return bool(re.match(rf"\\{side}(?![a-z])", token))


def _box(pending: list[str]) -> Box:
    token = pending.pop()
    if token == "{" or token in OPENERS or _is_sized(token, "left"):
        inside, closer = _row(pending), pending.pop().removeprefix(r"\right").strip()
        opener = token.removeprefix(r"\left").strip()
        if (opener, closer) == ("{", "}"):
            return group(inside)
        if not {opener, closer} <= {*OPENERS, *CLOSERS, *_BARS}:
            raise ValueError("the brackets do not match")
        return fenced(inside, opener, closer)
    if token in _ARGUMENTS:
        return command(token, *[_argument(pending) for _ in range(_ARGUMENTS[token])])
    if token.endswith("}") and "{" in token:
        return words(token[token.index("{") + 1 : -1])
    is_known = token in CHARACTERS or token in SPACES or token in PUNCTUATION
    if is_known or (token.isascii() and token.isalnum()) or (token[0] == "#" and token[1:]):
        return symbol(token)
    if token.isspace() or token.isalpha():
        return symbol(" ") if token.isspace() else words(token)
    raise ValueError(f"{token} is not known")


def _argument(pending: list[str]) -> Row:
    while pending[-1].isspace():
        pending.pop()
    box = _box(pending)
    if box.is_bracketed or box.is_script:
        raise ValueError("an argument needs braces")
    return box.inside if box.head == GROUP else (box,)


Filler = Callable[[str, Box | None, Box | None, bool], Row]
"""Takes a slot, its neighbours and whether it is in a script, and gives what stands there."""


def filled(row: Row, fill: Filler, is_script: bool = False) -> Row:
    solid = [place for place, box in enumerate(row) if box.head != " "]
    found: list[Box] = []
    for place, box in enumerate(row):
        if box.head[0] == "#":
            before = next((row[p] for p in reversed(solid) if p < place), None)
            found += fill(
                box.head, before, next((row[p] for p in solid if p > place), None), is_script
            )
        elif box.head == GROUP or box.is_bracketed:
            inside = filled(box.inside, fill, is_script)
            found.append(fenced(inside, box.head, box.tail) if box.tail else group(inside))
        elif box.inside and box.head != TEXT:
            arguments = (filled(a.inside, fill, is_script or box.is_script) for a in box.inside)
            found.append(command(box.head, *arguments))
        else:
            found.append(box)
    return tuple(found)


def composed(latex: str, *parts: Row) -> Row:
    r"""One of our own templates, with these rows in its slots as they are.

    >>> from gtproofs.typeset.boxes import name, source
    >>> print(source(composed(r"#1 \in [0, 1]", name("beta"))))
    \beta \in [0, 1]
    """
    if (row := template(latex)) is None:
        raise ValueError(f"cannot typeset {latex}")
    return filled(row, lambda slot, *_: parts[int(slot.strip("#()")) - 1])
