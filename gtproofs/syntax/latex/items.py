"""A formula as it looks on the page: a row of items, each with its scripts."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from gtproofs.syntax.latex.symbols import FUNCTIONS
from gtproofs.syntax.latex.tokens import Place

Row = tuple["Item", ...]
NAME, WORD, NUMBER, SIGN, FENCE = "name", "word", "number", "sign", "fence"
COMMAND, PROSE, BLOCK = "command", "prose", "block"


class Unreadable(Exception):
    """The message says what could not be read."""


class Item(NamedTuple):
    r"""A letter, upright word, number, sign, bracket, command such as \frac, prose or array."""

    kind: str
    text: str  # of a fence: its two brackets, with a space between
    parts: tuple[Row, ...] = ()
    sub: Row = ()
    sup: Row = ()
    place: Place | None = None  # of a relation between two sides

    @property
    def base(self) -> "Item":
        """Without its superscript."""
        return self._replace(sup=()) if self.sup else self

    def is_sign(self, *texts: str) -> bool:
        return self.kind == SIGN and self.text in texts

    def is_fence(self, *openers: str) -> bool:
        return self.kind == FENCE and self.text.split()[0] in openers


BESIDE = Item(SIGN, r"\,")  # between two factors, so that the second is no argument of the first


def bracketed(row: Row, sup: Row = ()) -> Item:
    return Item(FENCE, "( )", (row,), sup=sup)


def sign(text: str) -> Item:
    return Item(SIGN, text)


def numeral(value: object) -> Item:
    return Item(NUMBER, str(value))


def rows_in(row: Row, with_subscripts: bool = True) -> Iterator[Row]:
    """The row and every row inside it."""
    yield row
    for item in row:
        for inner in (*item.parts, item.sup, item.sub if with_subscripts else ()):
            yield from rows_in(inner, with_subscripts) if inner else ()


def items_in(row: Row) -> Iterator[Item]:
    return (item for inner in rows_in(row) for item in inner)


def rewritten(row: Row, change: Callable[[Row], Row]) -> Row:
    """With `change` applied to every row, innermost first."""

    def inside(item: Item) -> Item:
        if not (item.parts or item.sub or item.sup):
            return item
        parts = tuple(rewritten(part, change) for part in item.parts)
        sub, sup = (script and rewritten(script, change) for script in (item.sub, item.sup))
        return item._replace(parts=parts, sub=sub, sup=sup)

    return change(tuple(map(inside, row)))


def split(row: Row, *signs: str) -> list[Row]:
    cuts = [-1, *[at for at, item in enumerate(row) if item.is_sign(*signs)], len(row)]
    return [row[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False)]


@lru_cache(maxsize=20_000)
def mentioned(row: Row) -> frozenset[str]:
    """The letters in it, each with and without its subscript."""
    names = [item for item in items_in(row) if item.kind == NAME]
    return frozenset(text for item in names for text in (item.text, name_of(item)))


def name_of(item: Item) -> str:
    return source((item.base,))


@lru_cache(maxsize=20_000)
def source(row: Row) -> str:
    """As LaTeX, in one spelling."""
    text = ""
    for item in row:
        piece = _source(item)
        is_spaced = item.kind == SIGN and item.text not in ",;!/" and not (item.sub or item.sup)
        is_spaced &= item.text not in (r"\infty", r"\ldots")
        text += f" {piece} " if is_spaced and text else _joined(text, piece)
    return " ".join(text.split())


def _joined(before: str, piece: str) -> str:
    is_run_on = piece[:1].isalnum() and re.search(r"(\\[a-zA-Z]+|[_^].|[\d,;])$", before[-20:])
    return f" {piece}" if is_run_on else piece


def _source(item: Item) -> str:
    text, parts = item.text, list(map(source, item.parts))
    if item.kind == FENCE:
        opener, closer = text.split()
        text = opener + _joined(opener, parts[0]) + closer
    elif item.kind == WORD:
        text = f"\\{text}" if f"\\{text}" in FUNCTIONS else rf"\mathrm{{{text}}}"
    elif item.kind == PROSE:
        text = rf"\text{{ {text} }}"
    elif item.kind == BLOCK:
        text = rf"\begin{{{text}}}{parts[0]}\end{{{text}}}"
    elif text == r"\sqrt" and len(parts) == 2:
        text = rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    else:
        text += "".join(f"{{{part}}}" for part in parts)
    for mark, script in (("_", source(item.sub)), ("^", source(item.sup))):
        text += f"{mark}{script}" if len(script) == 1 else f"{mark}{{{script}}}" * bool(script)
    return text


@lru_cache(maxsize=20_000)
def plain(row: Row) -> str:
    r"""A name for a quantity: `mu_hat_1` for \hat{\mu}_1."""
    text = re.sub(r"(?<=[\w}])(?=\\)", " ", source(row).replace(r"\mid", "|"))
    text = re.sub(r"\\mathrm\{(\w+)\}", r"\1", text)
    for _ in range(2):
        text = re.sub(r"\\(?:math)?(hat|bar|tilde|bf|cal)\{\\?(\w+)\}", r"\2_\1", text)
    text = re.sub(r"_\{\\?(\w+)\}", r"_\1", text).replace("^*", "*")
    return re.sub(r" ?([|+=-]) ?", r"\1", re.sub(r"\\(?=[a-zA-Z])", "", text))
