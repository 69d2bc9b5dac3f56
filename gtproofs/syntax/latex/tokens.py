"""LaTeX as TeX reads it: commands and single characters, each with its place."""

import re
from typing import NamedTuple

SPACE, PARAGRAPH = " ", r"\par"
# A comment ends with its line, or at a NUL, which stands for the end of one in Markdown.
_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\[^\n]|%[^\n\0]*[\n\0]?|\s+|.", re.DOTALL)
DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
_LAYOUT = re.compile(
    rf"\\(?:begin|end)\{{(?:{DISPLAYS}|split|aligned|alignedat|gathered|multlined)\*?\}}"
    r"(?:(?<=at\})\{\d+\}|(?<=at\*\})\{\d+\}|\{[rclCL]{3,}\}|\[[tbc]\])?"
    r"|(?<=\\\\)\[[-\d. ]+[a-z]{2}\]"
)


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Token(NamedTuple):
    text: str  # a comment is one token, with its percent sign
    place: Place


def tokens(source: str, file: str = "", line: int = 1) -> list[Token]:
    r"""
    >>> [token.text for token in tokens(r"\frac12 x")]
    ['\\frac', '1', '2', ' ', 'x']
    """
    found, place, follows_comment = [], Place(file, line), False
    for text in _TOKEN.findall(source):
        if text.isspace():
            breaks = text.count("\n")
            found.append(Token(PARAGRAPH if breaks + follows_comment > 1 else SPACE, place))
        else:
            breaks = text[-1] == "\n"
            found.append(Token(text.rstrip("\n\0"), place))
        if breaks:
            place = Place(file, place.line + breaks)
        follows_comment = text[0] == "%" and bool(breaks)
    return found


def spelled(run: list[Token]) -> str:
    return "".join(token.text for token in run)


def without_layout(run: list[Token]) -> list[Token]:
    """Without comments, and without the environments that only arrange the rows."""
    run = [token for token in run if token.text[0] != "%"]
    kept, offset = [], 0
    spans = [found.span() for found in _LAYOUT.finditer(spelled(run))][::-1]
    for token in run:
        while spans and spans[-1][1] <= offset:
            spans.pop()
        if not (spans and spans[-1][0] <= offset):
            kept.append(token)
        offset += len(token.text)
    return kept
