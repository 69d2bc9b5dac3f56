"""Boxes as MathML, which browsers set without scripts."""

import re
import unicodedata
from html import escape
from itertools import groupby
from typing import NamedTuple

from gtproofs.typeset.boxes import CASES, GROUP, TEXT, Box, Row
from gtproofs.typeset.breaking import Piece, as_continuation, pieces
from gtproofs.typeset.symbols import (
    ACCENTS,
    CHARACTERS,
    FONTS,
    FUNCTIONS,
    LARGE_OPERATORS,
    OPERATIONS,
    PUNCTUATION,
    RELATIONS,
    SPACES,
)

_SIZED = re.compile(r"\\([Bb])ig([lr])(.*)")
_THIN = '<mspace width=".17em"/>'
_WITH_LIMITS = {*LARGE_OPERATORS, r"\max", r"\min"} - {r"\int"}
_BEFORE_A_TERM = {*OPERATIONS, *RELATIONS, *PUNCTUATION, *LARGE_OPERATORS, TEXT, ""}


class _Setting(NamedTuple):
    font: str = ""
    is_script: bool = False


def mathml(row: Row) -> str:
    """Nested inline blocks, so that a narrow screen breaks the formula at its loosest joints.

    >>> from gtproofs.typeset.templates import composed
    >>> mathml(composed("x^2 < 1"))
    '<math><msup><mi>x</mi><mn>2</mn></msup><mo>&lt;</mo><mn>1</mn></math>'
    """
    return _blocks(pieces(row))


def _blocks(piece: Piece) -> str:
    if isinstance(piece, list):
        return f"<span class=g>{''.join(map(_blocks, piece))}</span>"
    return f"<math>{''.join(_elements(as_continuation(piece), _Setting()))}</math>"


def _row(row: Row, setting: _Setting) -> str:
    elements = _elements(row, setting)
    return elements[0] if len(elements) == 1 else f"<mrow>{''.join(elements)}</mrow>"


def _elements(row: Row, setting: _Setting) -> list[str]:
    clusters: list[tuple[Box, dict[str, str]]] = []  # each box with its scripts
    for box in _merged(row, setting):
        if not box.is_script:
            clusters.append((box, {}))
            continue
        if not clusters:
            clusters.append((box._replace(head=GROUP, inside=()), {}))
        clusters[-1][1][box.head] = _row(box.inside[0].inside, setting._replace(is_script=True))
    elements, before = [], ""
    for box, scripts in clusters:
        is_word = box.head in FUNCTIONS or box.head == r"\operatorname"
        is_apart = (is_word and before not in _BEFORE_A_TERM and before not in SPACES) or (
            before in FUNCTIONS and not (box.is_bracketed or box.head in _BEFORE_A_TERM)
        )
        *leading, element = _element(box, before, setting, bool(scripts))
        if scripts:
            kinds = ("under", "over") if box.head in _WITH_LIMITS else ("sub", "sup")
            tag = "m" + kinds[0] * ("_" in scripts) + kinds[1] * ("^" in scripts)
            element = f"<{tag}>{element}{scripts.get('_', '')}{scripts.get('^', '')}</{tag}>"
        elements += [_THIN] * is_apart + [*leading, element]
        before = "" if (sized := _SIZED.match(box.head)) and sized[2] == "l" else box.head
    return elements


def _merged(row: Row, setting: _Setting) -> list[Box]:
    """Without spaces, and with the figures of a number or the letters of a word as one."""

    def run_of(box: Box) -> str:
        is_letter = bool(setting.font) and box.head.isalpha() and box.head != CASES
        return "figures" if box.head.isdigit() else "letters" * is_letter

    found: list[Box] = []
    for run, members in groupby(row, key=run_of):
        parts = [box for box in members if box.head != " "]
        found += [parts[0]._replace(head="".join(box.head for box in parts))] if run else parts
    return found


def _element(box: Box, before: str, setting: _Setting, has_scripts: bool) -> list[str]:
    """Its elements. Scripts go on the last, which may be a closing bracket."""
    head = box.head
    if head == TEXT:
        return [f"<mtext>{escape(box.tail).replace(' ', chr(0xA0))}</mtext>"]
    if head == GROUP:
        return [_row(box.inside, setting) if box.inside else "<mi></mi>"]
    if head == CASES:
        cell = '<mtd style="text-align:left">{}</mtd>'.format
        lines = ("".join(cell(_row(c.inside, setting)) for c in line.inside) for line in box.inside)
        return [f"<mrow><mo>{{</mo><mtable><mtr>{'</mtr><mtr>'.join(lines)}</mtr></mtable></mrow>"]
    if box.is_bracketed:
        # A report has tens of thousands of brackets, and as identifiers they need no attribute.
        tag = "mo" if box.is_tall else "mi"
        opener, closer = (_bracket(end, tag) for end in (head, box.tail))
        elements = [opener, *_elements(box.inside, setting), closer]
        is_grouped = box.is_tall or not closer
        return [f"<mrow>{''.join(elements)}</mrow>"] if is_grouped else elements
    return [_command(box, setting) if box.inside else _symbol(head, before, setting, has_scripts)]


def _bracket(end: str, tag: str) -> str:
    flush = " lspace=0 rspace=0 stretchy=true" * (tag == "mo" and CHARACTERS[end] in "|‖")
    return f"<{tag}{flush}>{CHARACTERS[end]}</{tag}>" * (end != ".")


def _command(box: Box, setting: _Setting) -> str:
    head = box.head
    setting = setting._replace(font=head) if head in FONTS else setting
    arguments = "".join(_row(each.inside, setting) for each in box.inside)
    if head in FONTS:
        return arguments
    if head in ACCENTS:
        # Chromium sets a combining line beside its letter, so the style sheet draws those.
        fixed = " stretchy=false" * ("wide" not in head)
        mark = f"<mo{fixed}>{ACCENTS[head]}</mo>" if ACCENTS[head] else "<mo class=rule></mo>"
        tag = "munder" if head == r"\underline" else "mover"
        return f"<{tag} accent=true>{arguments}{mark}</{tag}>"
    if head == r"\binom":
        return f"<mrow><mo>(</mo><mfrac linethickness=0>{arguments}</mfrac><mo>)</mo></mrow>"
    return f"<msqrt>{arguments}</msqrt>" if head == r"\sqrt" else f"<mfrac>{arguments}</mfrac>"


def _symbol(head: str, before: str, setting: _Setting, has_scripts: bool) -> str:
    if head in SPACES:
        return f'<mspace width="{SPACES[head]}em"/>'
    if sized := _SIZED.match(head):
        size = "1.6em" if sized[1] == "B" else "1.2em"
        looks = f"stretchy=true symmetric=true minsize={size} maxsize={size} lspace=0 rspace=0"
        return f"<mrow><mo {looks}>{CHARACTERS[sized[3]]}</mo></mrow>"
    shown = escape(
        "".join(_styled(c, FONTS.get(setting.font, "")) for c in CHARACTERS.get(head, head))
    )
    if head[0].isdigit():
        return f"<mn>{shown}</mn>"
    if head in _WITH_LIMITS and has_scripts and shown.isalpha():
        return f"<mo movablelimits=true lspace=0 rspace=.17em>{shown}</mo>"
    is_infix = head in OPERATIONS and before not in _BEFORE_A_TERM
    is_spaced = (is_infix or head in RELATIONS) and not setting.is_script
    if is_spaced or head in (*PUNCTUATION, *LARGE_OPERATORS):
        return f"<mo>{shown}</mo>"
    is_upright = len(shown) == 1 and (setting.font or (shown.isupper() and not shown.isascii()))
    return f"<mi{' mathvariant=normal' * bool(is_upright)}>{shown}</mi>"


def _styled(character: str, style: str) -> str:
    """Unicode has a letter of its own for each style, and keeps a few in an older block."""
    if not style or not character.isalnum():
        return character
    plain = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character))
    for name in (f"MATHEMATICAL {style} {plain}", f"{style} {plain}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return character
