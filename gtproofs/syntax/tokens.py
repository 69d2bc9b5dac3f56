"""Typed text as a list of numbers, names and signs, with Unicode spellings made plain."""

import re
import unicodedata
from typing import NamedTuple

from gtproofs.errors import InputError
from gtproofs.typeset.names import CONSTANTS

MAX_LENGTH = 20_000

_SPELLINGS = {
    **dict.fromkeys(("≤", "⩽", "≦", "=<"), "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys(("≠", "<>"), "!="),
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("×·⋅∙∗", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys(("&", "&&", "∧", "AND"), "and"),
    **dict.fromkeys(("∨", "OR"), "or"),
    **dict.fromkeys(("→", "⟶"), "->"),
    **dict.fromkeys(("∀", "forall"), "for all"),
    **{spelling: usual for spelling, usual in CONSTANTS.items() if spelling != "E"},
    "∞": "inf",
    "∼": "~",
    "...": "..",
    "**": "^",
    "==": "=",
    "∈": "in",
    "∣": "|",
    "Θ": "Theta",
}
_WORDS = ("and", "or", "in", "for", "for all", "as", "with", "surely", "uniformly")
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+(?:_[0-9]+)*(?:\.(?!\.))?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
      | (?P<name>[π𝔼ℙ]|[^\W\d_](?:[^\Wπ𝔼ℙ]|[\u0300-\u036f])*'*)
      | (?P<sign>\*\*|[<>=]=|!=(?!=)|=[<>]|<>|->|&&|\.\.\.?|\S)""",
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
    found, last_end = [], -1
    for match in _TOKEN.finditer(_on_the_line(text)):
        spelling = _SPELLINGS.get(match[0], match[0]).replace("−", "-")
        kind = "name" if spelling == "inf" else str(match.lastgroup)
        kind = "sign" if spelling in _WORDS else kind
        found.append(Token(kind, spelling, match.start() == last_end))
        last_end = match.end()
    return [*found, Token("end", "", False)]


def _on_the_line(text: str) -> str:
    """NFKC alone would turn x² into x2, xᵢ into xi, and 𝔼 into the number E."""

    def written(position: str) -> str:
        return "".join(c for c in set(text) if position in unicodedata.decomposition(c))

    if raised := written("<super>"):
        if odd := re.search(f"[ᵀᴴᶜºª⁽]|[{raised}][!^]", text):
            raise InputError(
                f"{odd[0]} is ambiguous: write a power with ^ and brackets;"
                " transposes, complements and higher derivatives are not read"
            )
        text = re.sub(f"[{raised}]+", r"^(\g<0>)", text)
    if letters := "".join(filter(str.isalpha, written("<sub>"))):
        text = re.sub(f"[{letters}]+", r"_\g<0>", text)
    text = re.sub(r"[¼-¾⅐-⅞]", r"(\g<0>)", text).replace("′", "'").replace("’", "'")
    pieces = re.split("([𝔼ℙ])", text)
    return "".join(p if p in ("𝔼", "ℙ") else unicodedata.normalize("NFKC", p) for p in pieces)
