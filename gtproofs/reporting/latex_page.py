"""The report and the letters as LaTeX for pdflatex and its recommended packages."""

import re
import unicodedata
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gtproofs.reporting.prose import Prose, Span, prose
from gtproofs.typeset.boxes import source, width
from gtproofs.typeset.breaking import NARROW, as_continuation, leaves, pieces
from gtproofs.typeset.formulas import Formula
from gtproofs.typeset.names import GREEK
from gtproofs.typeset.symbols import ESCAPES

_MATHS = (
    r"≤ \leq ≥ \geq ≠ \neq ≈ \approx → \to ← \leftarrow × \times · \cdot ± \pm − - √ \surd "
    r"∞ \infty ∈ \in ∑ \sum ∂ \partial ° {}^\circ ¹ {}^1 ² {}^2 ³ {}^3 ℝ \mathbb{R} ℕ \mathbb{N} "
    r"′ {}' < < > > | |"
)
_TEXT = (
    r"– -- — --- ‘ ` ’ ' “ `` ” '' … \ldots ß \ss æ \ae Æ \AE œ \oe Œ \OE ø \o Ø \O ł \l Ł \L "
    r"ı \i ` \asciigrave"
)
_CHARACTERS = (
    ESCAPES
    | {sign: rf"\ensuremath{{{code}}}" for sign, code in re.findall(r"(\S) (\S+)", _MATHS)}
    | {letter: rf"\ensuremath{{\{name}}}" for name, letter in GREEK.items()}
    | {sign: f"{{{code}}}" for sign, code in re.findall(r"(\S) (\S+)", _TEXT)}
    | {'"': r"{\asciiquote}", "[": "{[}", "]": "{]}"}
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_MARKUP = {
    "text": "%(text)s",
    "variable": "$%(text)s$",
    "code": r"\texttt{%(text)s}",
    "inline": "$%(inside)s$",
    "display": "\\par\\formula{%(inside)s}\n",
    "link": r"\claim{%(text)s}{%(inside)s}",
    "^": r"\textsuperscript{%(inside)s}",
    "_": r"\textsubscript{%(inside)s}",
}
_LONGEST_WORD = 20


class _Latex(str):
    """LaTeX of our own. Anything else that a template prints is escaped."""


def latex_page(context: dict[str, Any], template: str = "report.tex") -> str:
    environment = Environment(
        loader=PackageLoader("gtproofs.reporting"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        finalize=_finished,
    )
    environment.filters |= {"math": _maths, "latex": _Latex}
    return environment.get_template(template).render(context) + "\n"


def _escaped(text: str) -> str:
    """
    >>> print(_escaped(r"50% of \\input, Erdős"))
    50\\% of \\textbackslash{}input, Erd\\H{o}s
    """
    written: list[str] = []
    run = 0
    for character in unicodedata.normalize("NFC", text):
        run = 0 if character == " " else run + 1
        may_break = run > _LONGEST_WORD
        ligature = character == "-" and written[-1:] == ["-"]
        written += [r"\allowbreak{}"] * may_break + ["{}"] * ligature + [_character(character)]
    return "".join(written)


def _character(character: str) -> str:
    """What the fonts lack is shown by its code point."""
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if character.isascii():
        return character if character.isprintable() else "?"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
        return letter
    return rf"{{[}}U+{ord(character):04X}{{]}}\allowbreak{{}}"


def _finished(value: object) -> str:
    if isinstance(value, _Latex):
        return value
    return "".join(map(_span, prose(value if isinstance(value, Formula | Prose) else str(value))))


def _span(span: Span) -> str:
    inside = _maths(span.formula) if span.formula else "".join(map(_span, span.inside))
    text = span.text if span.kind == "link" else _escaped(span.text)  # an id needs no escaping
    return _MARKUP[span.kind] % {"text": text, "inside": inside}


def _maths(formula: Formula) -> _Latex:
    """Without dollars. The deeper a break, the higher its penalty."""
    written: list[str] = []
    for leaf, depth in leaves(pieces(formula.boxes)):
        piece = (
            rf"\fit{{{source(as_continuation(leaf))}}}" if width(leaf) > NARROW else source(leaf)
        )
        written += [rf"\brk{{{depth}}}"] * bool(written) + [piece]
    plain = re.sub(r"\\text\{(\\.|\{\}|[^{}])*\}", _in_text_fonts, "\n".join(written))
    return _Latex(re.sub(r"[^\n -~]", lambda c: rf"\text{{{_character(c[0])}}}", plain))


def _in_text_fonts(text: re.Match[str]) -> str:
    return re.sub(r'(?<!\\)[<>|"`]', lambda c: _character(c[0]), text[0])
