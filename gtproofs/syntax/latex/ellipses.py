r"""Sums written with dots, such as 1 + 2 + \dots + n. Only an index that rises by 1 is read."""

from collections.abc import Callable

from gtproofs.kernel.terms import Term
from gtproofs.syntax.latex.items import (
    NAME,
    SIGN,
    Item,
    Row,
    Unreadable,
    mentioned,
    numeral,
    sign,
)

_DOTS = (sign("+"), sign(r"\ldots"))
_UNCLEAR = "it has dots whose pattern is not clear"


def without_dots(terms: list[Row], value: Callable[[Row], Term]) -> list[Row]:
    """The terms of a sum, each with its sign."""
    while _DOTS in terms[1:-1]:
        at = terms.index(_DOTS, 1)
        first, last = (_unsigned(terms[at + step]) for step in (-1, 1))
        used = mentioned(first + last)
        index = Item(NAME, next((c for c in "ijklmr" if c not in used), "index"))
        ends: set[tuple[int, Row]] = set()
        pattern = _general(first, last, index, ends)
        if len(ends) != 1:
            raise Unreadable(_UNCLEAR)
        ((low, high),), start = ends, at - 1
        while start and low and terms[start - 1][0].text != "-":
            if value(terms[start - 1]) is not value(_general(first, last, numeral(low - 1), set())):
                break
            start, low = start - 1, low - 1
        is_step_shown = start < at - 1 or (low <= 1 and high[0].kind == NAME)
        if not is_step_shown or any(item.sup or item.parts for item in high):
            raise Unreadable(_UNCLEAR)
        total = Item(SIGN, r"\sum", sub=(index, sign("="), numeral(low)), sup=high)
        terms = [*terms[:start], (total, *pattern), *terms[at + 2 :]]
    return terms


def _unsigned(term: Row) -> Row:
    if term[0].is_sign("-"):
        raise Unreadable(_UNCLEAR)
    return term[term[0].is_sign("+") :]


def _is_count(item: Item) -> bool:
    return item == numeral(item.text) and item.text.isdigit() and len(item.text) < 4


def _general(first: Row, last: Row, index: Item, ends: set[tuple[int, Row]]) -> Row:
    """The two terms with `index` where they differ. `ends` collects what stood there."""
    if first == last:
        return first
    if len(first) == 1 and _is_count(first[0]):
        is_bracketed = len(last) == 1 and last[0].is_fence("(") and not last[0].sup
        if high := last[0].parts[0] if is_bracketed else last:
            ends.add((int(first[0].text), high))
            return (index,)
    if len(first) != len(last):
        raise Unreadable(_UNCLEAR)
    return tuple(_general_item(a, b, index, ends) for a, b in zip(first, last, strict=True))


def _general_item(first: Item, last: Item, index: Item, ends: set[tuple[int, Row]]) -> Item:
    sup = _general(first.sup, last.sup, index, ends)
    if _is_count(first.base):
        return _general((first.base,), (last.base,), index, ends)[0]._replace(sup=sup)
    if (first.kind, first.text, len(first.parts)) != (last.kind, last.text, len(last.parts)):
        raise Unreadable(_UNCLEAR)
    parts = (_general(a, b, index, ends) for a, b in zip(first.parts, last.parts, strict=True))
    return first._replace(
        parts=tuple(parts), sub=_general(first.sub, last.sub, index, ends), sup=sup
    )
