"""The small edits of a row: those that would undo a slip of the pen."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

from gtproofs.syntax.latex.items import (
    COMMAND,
    FENCE,
    NAME,
    NUMBER,
    SIGN,
    WORD,
    Item,
    Row,
    bracketed,
    numeral,
    sign,
    source,
)
from gtproofs.syntax.latex.phrases import differential
from gtproofs.syntax.latex.quantities import Reader

_SWAPS = {"min": "max", "max": "min", "sin": "cos", "cos": "sin", "exp": "log"}
_SWAPS |= {"+": "-", "-": "+", r"\sum": r"\prod", r"\prod": r"\sum"}
_PLUS, _MINUS, _DOT, _ONE, _TWO = sign("+"), sign("-"), sign(r"\cdot"), numeral(1), numeral(2)
_HALF = Item(COMMAND, r"\frac", ((_ONE,), (_TWO,)))
Change = tuple[int, int, int, Row]  # how unlikely it is, the items that go, and those that come


class Edit(NamedTuple):
    rank: int  # lower is likelier
    row: Row  # the whole side after the edit
    old: Row
    new: Row
    path: tuple[tuple[Row, Row], ...]  # the rows that hold the edit, before and after, outwards
    is_copied: bool = False  # it is in a piece that the other side has too


class Editor:
    def __init__(self, reader: Reader, others: Sequence[Row]) -> None:
        """What is put in is taken from the sides that the reader has read, or from `others`."""
        self.phrasing = reader.phrasing
        self.unknowns = {source(row) for row in reader.unknowns.values()}
        factors = [f for side in (*reader.sides, *others) for f in self._factors(side)]
        own = [f for side in reader.sides for f in self._factors(side)]
        self.letters = list(dict.fromkeys((*f[:-1], f[-1].base) for f in own if self._is_letter(f)))
        self.pieces = list(dict.fromkeys(f for f in factors if not self._is_letter(f)))

    def _factors(self, row: Row) -> Iterator[Row]:
        for factor in self.phrasing.factors(row):
            if self._is_letter(factor):
                yield factor
                yield from self._factors(factor[-1].sup)
                continue
            if factor[0].kind != SIGN and len(source(factor)) < 60:
                yield factor
            if len(factor) > 1:
                yield from self._factors(factor[1:])
            for inner in (
                *factor[0].parts,
                factor[0].sup,
                factor[0].sub * (factor[0].kind == SIGN),
            ):
                yield from self._factors(inner)

    def _is_letter(self, factor: Row) -> bool:
        is_unknown = source((*factor[:-1], factor[-1].base)) in self.unknowns
        return is_unknown or (len(factor) == 1 and factor[0].kind == NAME)

    def edits(self, row: Row, other_side: str) -> Iterator[Edit]:
        """A piece that the other side has too was probably copied rightly."""
        for rank, start, end, new in self._changes(row):
            edited = (*row[:start], *new, *row[end:])
            if edited:
                grown = len(new) - (end - start)
                ends = [(max(start - reach, 0), end + reach) for reach in (1, 2)]
                near = [(row[a:b], edited[a : b + grown]) for a, b in ends]
                yield Edit(rank, edited, row[start:end], new, (*near, (row, edited)))
        skipped = self._inside_unknowns(row)
        for at, item in enumerate(row):
            is_copied = len(text := source((item,))) > 8 and text in other_side
            for field, place, inner in self._inner_rows(item, at in skipped):
                for edit in self.edits(inner, other_side):
                    parts = (*item.parts[:place], edit.row, *item.parts[place + 1 :])
                    change: dict[str, Any] = {field: parts if field == "parts" else edit.row}
                    new_item = item._replace(**change)
                    edited = (*row[:at], new_item, *row[at + 1 :])
                    path = (*edit.path, ((item,), (new_item,)), (row, edited))
                    yield edit._replace(
                        row=edited, path=path, is_copied=edit.is_copied or is_copied
                    )

    def _inside_unknowns(self, row: Row) -> set[int]:
        return {
            end - 1
            for end in range(1, len(row) + 1)
            for start in range(max(end - 2, 0), end)
            if source((*row[start : end - 1], row[end - 1].base)) in self.unknowns
        }

    def _inner_rows(self, item: Item, is_unknown: bool) -> Iterator[tuple[str, int, Row]]:
        yield from (("parts", at, part) for at, part in enumerate(item.parts) if not is_unknown)
        yield from [("sup", 0, item.sup)] * bool(item.sup)
        yield from [("sub", 0, item.sub)] * bool(item.sub and item.kind in (SIGN, FENCE))

    def _changes(self, row: Row) -> Iterator[Change]:
        start = 0
        for term in self.phrasing.terms(row):
            end, has_sign = start + len(term), term[0].is_sign("+", "-")
            yield 1, start, end, ()
            if not has_sign:
                yield 0, start, start, (_MINUS,)
            yield from self._of_factors(row, start, end)
            yield from ((2, start + has_sign, start + has_sign, (f,)) for f in (_TWO, _HALF))
            start = end
        for joint in (_PLUS, _MINUS):
            yield 2, start, start, (joint, _ONE)
            yield from ((3, start, start, (joint, *letter)) for letter in self.letters)
            for first, second in combinations(self.letters[:4], 2):  # the cross term of a square
                yield 4, start, start, (joint, _TWO, *first, *second)

    def _of_factors(self, row: Row, start: int, end: int) -> Iterator[Change]:
        at = start
        for factor in self.phrasing.factors(row[start:end]):
            stop = at + len(factor)
            if not (factor[0].text in ("d", "=") or (at and differential(row, at - 1))):
                yield from self._of_factor(factor, at, row)
            if len(factor) > 1 and factor[1].kind != FENCE or factor[0].kind == SIGN and factor[1:]:
                changes = self._changes(
                    factor[1:-2] if differential(factor, len(factor) - 2) else factor[1:]
                )
                yield from ((rank, at + 1 + a, at + 1 + b, new) for rank, a, b, new in changes)
            at = stop
        if not row[end - 1].is_sign("=") and not differential(row, max(end - 2, 0)):
            first = start + row[start].is_sign("+", "-")
            yield from ((2, first, first, (*letter, _DOT)) for letter in self.letters)
            yield from ((5, first, first, (*piece, _DOT)) for piece in self.pieces)

    def _of_factor(self, factor: Row, at: int, row: Row) -> Iterator[Change]:
        head, last, end = factor[0], factor[-1], at + len(factor)
        if head.text in _SWAPS and head.kind in (SIGN, WORD):
            yield (
                0,
                at,
                at + 1,
                (head._replace(text=_SWAPS[head.text]),) * (at > 0 or head.text != "-"),
            )
        if head.is_sign("+", r"\cdot") and at:
            yield 2, at, end, (_DOT if head.text == "+" else _PLUS,)
        if head.is_sign(r"\infty"):
            yield from ((1, at, end, letter) for letter in self.letters)
        if head.kind == SIGN:
            return
        follows_dot = at > 0 and row[at - 1].is_sign(r"\cdot")
        yield (
            1,
            at - follows_dot,
            end + (not follows_dot and source(row[end : end + 1]) == r"\cdot"),
            (),
        )
        if self._is_letter(factor) or head.kind == NUMBER:
            for other in (*self.letters, (_ONE,), (_TWO,)):
                yield 1, at, end, (*other[:-1], other[-1]._replace(sup=last.sup))
            yield from ((4, at, end, piece) for piece in self.pieces)
            yield from (
                (4, at, end, (p[0]._replace(sup=last.sup),))
                for p in self.pieces
                if len(p) == 1 and last.sup
            )
        if head.kind == NUMBER and head.text.isdigit() and len(head.text) < 9:
            k = int(head.text)
            for other_value in {k + 1, abs(k - 1), k + 2, abs(k - 2), 2 * k, k // 2, k * k} - {k}:
                yield 1, at, at + 1, (head._replace(text=str(other_value)),)
        if last.sup:
            yield 1, end - 1, end, (last.base,)
        elif last.kind != SIGN and not (head.kind == WORD and last.kind != FENCE):
            powered = last if last.kind != COMMAND else bracketed((last,))
            yield 1, end - 1, end, (powered._replace(sup=(_TWO,)),)
            for exponent in ((_MINUS, _ONE), *self.letters):
                yield 3, end - 1, end, (powered._replace(sup=exponent),)
            yield 3, at, end, (Item(COMMAND, r"\sqrt", (factor,)),)
        yield from self._of_shape(factor, at)

    def _of_shape(self, factor: Row, at: int) -> Iterator[Change]:
        head, last, end = factor[0], factor[-1], at + len(factor)
        if head.text == r"\frac":
            yield 1, at, at + 1, (head._replace(parts=head.parts[::-1]),)
            yield 2, at, at + 1, head.parts[0]
        if head.text == r"\sqrt":
            yield 1, at, at + 1, (bracketed(head.parts[0], head.sup),)
        if len(factor) > 1 and head.kind == WORD:
            yield 3, at, at + 1, ()
        if last.is_sign("!"):
            yield 2, end - 1, end, ()
        elif len(factor) == 1 and head.kind in (NAME, FENCE):
            yield 3, end, end, (sign("!"),)
        if last.is_fence("(", "[") and last.parts[0]:
            inside = last.parts[0]
            if len(factor) == 1 and not last.sup:
                yield 2, at, end, inside
                yield 2, at, end, (last._replace(parts=(inside[:-1],)), inside[-1])
            if len(inside) == 3 and inside[1].kind == SIGN:
                yield 1, end - 1, end, (last._replace(parts=(inside[::-1],)),)
        if len(factor) == 1 and head.kind == NAME:
            others = [(_ONE,), *self.letters * bool(head.sup)]
            for joint, other in product((_PLUS, _MINUS), others):
                yield 3, at, end, (bracketed((head.base, joint, *other), head.sup),)
