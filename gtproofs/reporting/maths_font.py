"""The font that browsers need for the report's formulas."""

import io
import re
from base64 import b64encode
from pathlib import Path

_FONT = Path(__file__).with_name("fonts") / "STIXTwoMath-Regular.ttf"
# Browsers draw a one-letter variable with its mathematical italic twin.
_ITALICS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E]
_ROOT_AND_ACCENTS = [0x221A, *range(0x300, 0x306)]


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
