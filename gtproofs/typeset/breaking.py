"""Where a long formula may break across lines. The HTML and the LaTeX take the same breaks."""

from collections.abc import Iterator
from itertools import pairwise

from gtproofs.typeset import boxes
from gtproofs.typeset.boxes import SPACE, Box, Row, command, fenced, group, symbol, width
from gtproofs.typeset.symbols import LARGE_OPERATORS, PUNCTUATION, RELATIONS
from gtproofs.typeset.templates import composed

Piece = Row | list["Piece"]
"""A row that stays on one line, or pieces between which it is better to break than within."""

NARROW = 16  # ems: a phone has room for this much
WIDE = 30  # and a page for this much; a wider fraction, root or case list is rewritten
_MOST_LINES = 16
_SIGNS = {"+", "-", *RELATIONS}


def pieces(row: Row) -> Piece:
    """
    >>> list(map(boxes.source, pieces(composed("a + b + c + d + e + f + g + h + i = -j"))))
    ['a + b + c + d + e + f + g + h + i', '= -j']
    """
    if width(row) <= NARROW:
        return _trimmed(row)
    for cuts in (_before_words, _after_commas, _before_relations, _before_terms, _before_factors):
        if places := list(cuts(row)):
            runs = [row[a:b] for a, b in pairwise([0, *places, len(row)])]
            return [pieces(run) for run in _packed(runs)]
    place = max(range(len(row)), key=lambda index: width(row[index : index + 1]))
    return _opened(row[:place], row[place], row[place + 1 :])


def leaves(piece: Piece, depth: int = 0) -> Iterator[tuple[Row, int]]:
    """Each unbreakable piece, with the depth of the break before it."""
    if not isinstance(piece, list):
        yield piece, depth
        return
    for part in piece:
        for count, (leaf, within) in enumerate(leaves(part, depth + 1)):
            yield leaf, within if count else depth


def as_continuation(leaf: Row) -> Row:
    """Set on its own, a piece that starts with a sign must still be spaced as if a term led it."""
    return (group(()), *leaf) if leaf[1:2] == (SPACE,) and leaf[0].head in _SIGNS else leaf


def _trimmed(row: Row) -> Row:
    solid = [place for place, box in enumerate(row) if box.head != " "]
    return row[solid[0] : solid[-1] + 1] if solid else ()


def _packed(runs: list[Row]) -> list[Row]:
    packed = [runs[0]]
    for run in runs[1:]:
        if width(packed[-1] + run) <= NARROW / 2:
            packed[-1] += run
        else:
            packed.append(run)
    return packed


def _neighbours(row: Row) -> Iterator[tuple[int, str, str]]:
    """Each place with what came before and what starts there, spaces and scripts aside."""
    solid = [(i, box.head) for i, box in enumerate(row) if box.head != " " and not box.is_script]
    for (_, before), (place, head) in pairwise(solid):
        yield place, before, head


def _before_words(row: Row) -> Iterator[int]:
    return (i for i, _, head in _neighbours(row) if head == boxes.TEXT and row[i].tail[:1] == " ")


def _after_commas(row: Row) -> Iterator[int]:
    return (place for place, before, _ in _neighbours(row) if before in PUNCTUATION)


def _before_relations(row: Row) -> Iterator[int]:
    return (place for place, _, head in _neighbours(row) if head in RELATIONS)


def _before_terms(row: Row) -> Iterator[int]:
    loose = {*_SIGNS, *LARGE_OPERATORS}
    return (i for i, before, head in _neighbours(row) if head in ("+", "-") and before not in loose)


def _before_factors(row: Row) -> Iterator[int]:
    clinging = {*_SIGNS, r"\log", r"\,", r"\cdot"}
    start = 0
    for place, before, head in _neighbours(row):
        is_joint = before not in clinging and (row[place - 1] == SPACE or head == r"\,")
        if is_joint and width(row[start:place]) > NARROW / 3:  # a coefficient stays with the rest
            yield (start := place)


def _opened(before: Row, box: Box, after: Row) -> Piece:
    """Break inside the one wide box of a factor."""
    if box.is_bracketed and "." not in (box.head, box.tail):
        return _surrounded(before, box, after)
    if box.width > WIDE and box.head == r"\frac":
        top, bottom = (fenced(part.inside) for part in box.inside)
        if bottom.width <= NARROW:
            return _surrounded(
                (*before, command(r"\frac", (symbol("1"),), bottom.inside)), top, after
            )
        return [_surrounded(before, top, ()), _surrounded((), bottom, composed("^{-1} #1", after))]
    if box.width > WIDE and box.head == r"\sqrt":
        return _surrounded(before, fenced(box.inside[0].inside), composed("^{1/2} #1", after))
    if box.width > WIDE and box.head == boxes.CASES:
        return _tall_cases(before, box, after)
    return _trimmed((*before, box, *after))


def _tall_cases(before: Row, cases: Box, after: Row) -> Piece:
    """Each case on as many lines as it needs. Past what a page holds, they become a list."""
    lines: list[Row] = []
    for case in cases.inside:
        lines.append(())
        for column, cell in enumerate(case.inside):
            for count, (leaf, _) in enumerate(leaves(pieces(cell.inside))):
                if lines[-1] and width(lines[-1] + leaf) > WIDE - 4:
                    lines.append((symbol(r"\qquad"), group(())))
                lines[-1] += (symbol(r"\quad") if column and not count else SPACE, *leaf)
    if len(lines) <= _MOST_LINES:
        return (*before, boxes.cases([line] for line in lines), *after)
    gap = composed(r"\; ")
    joined = (boxes.separated((cell.inside for cell in case.inside), gap) for case in cases.inside)
    listed = boxes.separated(joined, (symbol(";"), *gap))
    return _surrounded(before, fenced(listed, r"\{", r"\}"), after)


def _surrounded(before: Row, box: Box, after: Row) -> Piece:
    """Brackets that are on different lines cannot stretch, so they get a fixed size."""
    size = r"\Big" if box.is_tall else r"\big"
    inner = _prefixed(_trimmed((*before, symbol(f"{size}l{box.head}"))), pieces(box.inside))
    return _suffixed(inner, _trimmed((symbol(f"{size}r{box.tail}"), *after)))


def _prefixed(prefix: Row, piece: Piece) -> Piece:
    return [_prefixed(prefix, piece[0]), *piece[1:]] if isinstance(piece, list) else prefix + piece


def _suffixed(piece: Piece, suffix: Row) -> Piece:
    return (
        [*piece[:-1], _suffixed(piece[-1], suffix)] if isinstance(piece, list) else piece + suffix
    )
