"""Marking up the plain-text formulas, such as n^(-2/5), in the built-in papers' remarks."""

import re
from collections.abc import Iterator

from gtproofs.typeset.names import GREEK

_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "->": "→", "sqrt ": "√", "sqrt": "√", "...": "…"}
_NAME = "|".join(GREEK)
# A Greek letter by its name, a sign, a hyphen that is a minus, or a quotation mark.
_SYMBOL = re.compile(
    rf"(?<![A-Za-z.`])(?:sqrt ?|(?:{_NAME})(?![A-Za-z]| (?:density|function|have)))"
    r"|[<>!]=|->|\.\.\."
    r"|(?<=[ (])-(?=[ \d])|(?<=\b[a-z\d])-(?=[\d(]|[a-z]\b)|(?<=\b\d[a-z])-(?=\d)|'|\"|`"
)
_SCRIPT = re.compile(
    r"(?:\^|(?<=\b[^\W_])_|(?<=max)_)(?:\(((?:[^()]|\([^()]*\))*)\)|([^\W_]+|\*))(?![^\W_])"
)


def spans(words: str) -> Iterator[tuple[str, str]]:
    """Runs of text, each with "^" or "_" if it is a superscript or a subscript.

    >>> list(spans("the rate n^(-2/sqrt 5), for Phi_1 >= 1"))
    [('', 'the rate n'), ('^', '−2/√5'), ('', ', for Φ'), ('_', '1'), ('', ' ≥ 1')]
    """
    words, start = _SYMBOL.sub(_symbol, re.sub(r"sqrt\((\w)\)(?!/)", r"sqrt \1", words)), 0
    for script in _SCRIPT.finditer(words):
        yield "", words[start : script.start()]
        yield script[0][0], (script[1] or script[2] or "").replace("-", "−")
        start = script.end()
    yield "", words[start:]


def _symbol(found: re.Match[str]) -> str:
    if found[0] == "'" and found.string[: found.start()][-1:] in " (":
        return "‘"
    if found[0] == "'" and found.string.startswith("(", found.end()):
        return "′"
    if found[0] == '"':
        return "”" if found.string[: found.start()].count('"') % 2 else "“"
    return {**_SIGNS, **GREEK, "-": "−", "'": "’", "`": ""}[found[0]]


def visible(words: str) -> str:
    """On one line, and without control characters, which neither HTML nor TeX can show."""
    return "".join(c if c.isprintable() else "?" for c in " ".join(words.split()))
