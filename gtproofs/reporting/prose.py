"""Running text with formulas and links in it, ready for HTML or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from gtproofs.typeset.formulas import Formula
from gtproofs.typeset.names import GREEK
from gtproofs.typeset.templates import template

_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "sqrt ": "√", "sqrt": "√", "...": "…"}
_NAME = "|".join(GREEK)
# A Greek letter by its name, a sign, a hyphen that is a minus, or a quotation mark.
_SYMBOL = re.compile(
    rf"(?<![A-Za-z.`])(?:sqrt ?|(?:{_NAME})(?![A-Za-z]| (?:density|function|have)))"
    r"|[<>!]=|->|\.\.\."
    r"|(?<=[ (])-(?=[ \d(]|[a-z]\b|sqrt)"
    r"|(?<=\b[a-z\d])-(?=[\d(]|[a-z]\b)|(?<=\b\d[a-z])-(?=\d)|'|\"|`"
)
_SCRIPT = re.compile(
    r"(?:\^|(?<=\b[^\W_])_|(?<=max)_)(?:\(((?:[^()]|\([^()]*\))*)\)|([^\W_]+|\*))(?![^\W_])"
)
# A letter on its own that is no word, initial, exponent mark or name of a section.
_VARIABLE = re.compile(
    r"((?<![^\W\d]|[’.-])(?<!ppendix )(?:[b-zB-HJ-Z]|(?<=\d)[a-z]{2}(?<!st|nd|rd|th))"
    r"(?![^\W\d]|’|\.\w|(?<=\de)[-−\d]|(?<=[A-Z])\. [A-Z][a-z]+[,:]))"
)
_LATE_PRIME = re.compile(r"((?:\^|'_)(?:\w|\\\w+|\{[^{}]*\}))'")  # TeX refuses a second superscript
_DOLLARS = re.compile(r"(\$\$?)([^$]+)\1")


class Span(NamedTuple):
    kind: Literal["text", "variable", "code", "inline", "display", "link", "^", "_"]
    text: str = ""  # for a link, the id that it leads to
    formula: Formula | None = None
    inside: tuple[Span, ...] = ()  # of a link or a script


class Prose(tuple[Span, ...]):
    """Text is never markup here: only the other kinds of span are."""


Piece = str | Formula | Span | Prose


def prose(*pieces: Piece) -> Prose:
    spans: list[Span] = []
    for piece in filter(None, pieces):
        if isinstance(piece, str):
            spans.append(Span("text", visible(piece)))
        elif isinstance(piece, Formula):
            spans.append(Span("inline", formula=piece))
        else:
            spans += piece if isinstance(piece, Prose) else [piece]
    return Prose(spans)


def joined_by(separator: str, pieces: Iterable[Piece]) -> Prose:
    return prose(*[part for piece in pieces for part in (separator, piece)][1:])


def listed(pieces: Sequence[Piece]) -> Prose:
    """With commas, and "and" before the last."""
    return prose(joined_by(", ", pieces[:-1]), " and " * bool(pieces[1:]), *pieces[-1:])


def maths(latex: str, kind: Literal["inline", "display"] = "inline") -> Span:
    """Somebody's LaTeX. It is shown as its source if it has more than plain mathematics."""
    latex = _LATE_PRIME.sub(r"\1{}'", latex)
    boxes = template(latex) if "#" not in latex else None
    return Span(kind, formula=Formula(latex, boxes)) if boxes else Span("code", visible(latex))


def with_latex(text: str) -> Prose:
    """What is between dollars is LaTeX, and double ones display it."""
    pieces: list[Piece] = []
    start = 0
    for found in _DOLLARS.finditer(text):
        kind: Literal["inline", "display"] = "display" if found[1] == "$$" else "inline"
        pieces += [text[start : found.start()], maths(found[2], kind)]
        start = found.end()
    return prose(*pieces, text[start:])


def typeset(words: str) -> Prose:
    """Plain text, with its formulas marked up.

    >>> [(span.kind, span.text) for span in typeset("Phi_1 >= n")]
    [('text', 'Φ'), ('_', ''), ('text', ' ≥ '), ('variable', 'n')]
    """
    words, start = _SYMBOL.sub(_symbol, re.sub(r"sqrt\((\w)\)(?!/)", r"sqrt \1", words)), 0
    spans: list[Span] = []
    for script in _SCRIPT.finditer(words):
        inside = tuple(_letters((script[1] or script[2] or "").replace("-", "−")))
        spans += _letters(words[start : script.start()])
        spans.append(Span("^" if script[0][0] == "^" else "_", inside=inside))
        start = script.end()
    return Prose([*spans, *_letters(words[start:])])


def _letters(words: str) -> Iterator[Span]:
    for place, run in enumerate(_VARIABLE.split(words)):
        if run:
            yield Span("variable" if place % 2 else "text", visible(run))


def _symbol(found: re.Match[str]) -> str:
    if found[0] == "'" and found.string[: found.start()][-1:] in " (":
        return "‘"
    if found[0] == "'" and found.string.startswith("(", found.end()):
        return "′"
    if found[0] == '"':
        return "”" if found.string[: found.start()].count('"') % 2 else "“"
    return {**_SIGNS, **GREEK, "-": "−", "'": "’", "`": ""}[found[0]]


def plain(words: Iterable[Span]) -> str:
    """Where there can be no markup."""
    return "".join(
        span.kind * (span.kind in "^_") + (plain(span.inside) or str(span.formula or span.text))
        for span in words
    )


def visible(words: str) -> str:
    """On one line, and without control characters, which neither HTML nor TeX can show."""
    return "".join(c if c.isprintable() else "?" for c in re.sub(r"\s+", " ", words))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
