"""Typed text as a list of numbers, names and signs, with Unicode spellings made plain."""

import re
import unicodedata
from typing import NamedTuple

from gtproofs.errors import InputError

MAX_LENGTH = 20_000

_SPELLINGS = {
    **dict.fromkeys(("≤", "⩽", "≦", "=<"), "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys(("≠", "<>"), "!="),
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("×·⋅∙∗", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys(("&", "&&", "∧", ";"), "and"),
    **dict.fromkeys(("∞", "oo", "infinity", "Infinity", "Inf"), "inf"),
    "**": "^",
    "==": "=",
    "∈": "in",
    "∣": "|",
    "π": "pi",
    "Pi": "pi",
    "PI": "pi",
    "E": "e",
}
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
      | (?P<name>π|[^\W\d_π][^\Wπ]*'*)
      | (?P<sign>\*\*|[<>=]=|!=(?!=)|=[<>]|<>|->|&&|\S)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str  # number, name, sign or end
    text: str
    attached: bool  # whether it follows the previous one without a space


def tokens(text: str) -> list[Token]:
    """
    >>> " ".join(token.text for token in tokens("2πx² ≤ 1e-3"))
    '2 pi x ^ ( 2 ) <= 1e-3 '
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula may have at most {MAX_LENGTH:,} characters")
    if mixed := re.search(r"\d\s*[¼-¾⅐-⅞]", text):
        raise InputError(f"{mixed[0]} is ambiguous: write a sum or a product")
    if lowered := re.search("[₊-₎]", text):
        raise InputError(f"cannot read {lowered[0]}: a subscript may hold only letters and digits")
    # NFKC alone would turn x² into x2.
    if raised := "".join(c for c in set(text) if "<super>" in unicodedata.decomposition(c)):
        text = re.sub(f"[{raised}]+", r"^(\g<0>)", text)
    text = unicodedata.normalize("NFKC", re.sub(r"[¼-¾⅐-⅞]", r"(\g<0>)", text))
    found, last_end = [], -1
    for match in _TOKEN.finditer(text):
        spelling = _SPELLINGS.get(match[0], match[0]).replace("−", "-")
        kind = "name" if spelling == "inf" else str(match.lastgroup)
        found.append(
            Token(
                "sign" if spelling in ("and", "in") else kind, spelling, match.start() == last_end
            )
        )
        last_end = match.end()
    return [*found, Token("end", "", False)]
