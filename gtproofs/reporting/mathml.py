"""Formulas as MathML, which browsers set without scripts, and the font that they need for it."""

import io
import re
from base64 import b64encode
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from gtproofs.claims.results import Formula
from gtproofs.reporting.breaking import Piece, as_continuation, leaves, pieces

_CONVERTER = LatexToMathML(fancy_error=False)
_FONT = Path(__file__).with_name("fonts") / "STIXTwoMath-Regular.ttf"
# Browsers draw a one-letter variable with its mathematical italic twin.
_ITALICS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E]
_ROOT_AND_ACCENTS = [0x221A, *range(0x300, 0x306)]


@lru_cache(maxsize=50_000)
def _converted(latex: str) -> str:
    markup = _CONVERTER.convert_with_local_state(latex, displaystyle=True)
    markup = markup.replace(' display="block"', "")  # the style sheet decides that
    # A report has tens of thousands of brackets, and as identifiers they need no attribute.
    markup = re.sub(r'<mo stretchy="false">([()\[\]])</mo>', r"<mi>\1</mi>", markup)
    # Chromium sets a combining line beside its letter, so the style sheet draws these.
    markup = re.sub('<mo stretchy="[a-z]+">[\u0332\xaf]</mo>', "<mo class=rule></mo>", markup)
    return re.sub(r"<mrow><mspace/>(<mi[^<]*</mi>)</mrow>", r"\1", markup)


def is_readable(latex: str) -> bool:
    """False if a definition's own LaTeX is broken, or has a command that is not mathematics."""
    if re.search(r"(?<!\\)[%$]|\\(re)?newcommand|\\def(?![a-z])|\^\^", latex):
        return False
    try:
        for leaf, _ in leaves(pieces(latex)):
            _converted(as_continuation(leaf))
    except LatexError:
        return False
    return True


def mathml(formula: Formula) -> Markup:
    """Nested inline blocks, so that a narrow screen breaks the formula at its loosest joints."""
    if not is_readable(formula.latex):
        return Markup("<code>{}</code>").format(formula.text)
    return Markup(_blocks(pieces(formula.latex), first=True))


def _blocks(piece: Piece, first: bool) -> str:
    if isinstance(piece, str):
        return _converted(piece if first and piece.startswith("-") else as_continuation(piece))
    inner = (_blocks(part, first and not place) for place, part in enumerate(piece))
    return f"<span class=g>{''.join(inner)}</span>"


def maths_font(page: str) -> str:
    """The font as base64 WOFF, cut down to the characters of this page's formulas."""
    from fontTools import subset, ttLib

    used = set("".join(re.findall("<math>.*?</math>", page)))
    font = ttLib.TTFont(
        _FONT,
        recalcTimestamp=False,
        recalcBBoxes=False,
        lazy=True,
    )
    options = subset.Options(hinting=False, layout_features=["ssty"], name_IDs=[0, 13, 14])
    options.drop_tables += ["GPOS", "GDEF"]  # text kerning, which is slow to cut down
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[*map(ord, used), *_ITALICS, *_ROOT_AND_ACCENTS])
    subsetter.subset(font)
    font.flavor, stream = "woff", io.BytesIO()
    font.save(stream)
    return b64encode(stream.getvalue()).decode()
