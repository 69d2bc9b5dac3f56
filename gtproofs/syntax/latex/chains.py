"""A formula as chains of relations: its rows joined, and its separate statements parted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gtproofs.syntax.latex.items import (
    FENCE,
    PROSE,
    SIGN,
    Item,
    Row,
    Unreadable,
    numeral,
    source,
    split,
)
from gtproofs.syntax.latex.symbols import COMPARISONS, SEPARATORS

_GAPS = ("&", r"\quad")
_OPERATIONS = ("+", "-", r"\cdot", "/", r"\pm")
_BEGINS_A_CONDITION = re.compile(r"\b(for|if|when|whenever|where|with|provided|given|s\.t|such)\b")
_CONNECTS = re.compile(r"^[(\[,.;]|\b(and|or|so|then|thus|hence|since|as|by|iff|i\.e)\b")
_RANGES = {
    r"\mathbb{N}": (r"\geq", 1),
    r"\mathbb{N}_0": (r"\geq", 0),
    r"\mathbb{R}^+": (">", 0),
    r"\mathbb{R}_+": (">", 0),
    r"\mathbb{R}_{> 0}": (">", 0),
    r"\mathbb{R}_{\geq 0}": (r"\geq", 0),
}


@dataclass
class Chain:
    """Sides, with a relation between each and the next."""

    sides: list[Row] = field(default_factory=lambda: [()])
    relations: list[Item] = field(default_factory=list)
    is_condition: bool = False  # it follows a word such as "for"
    follows_comma: bool = False


def chains_in(row: Row) -> list[Chain]:
    r"""
    >>> from gtproofs.syntax.latex.rows import row_of
    >>> from gtproofs.syntax.latex.tokens import tokens
    >>> formula = row_of(tokens(r"a &= b \\ &\quad + c \\ &< d \text{ for } d > 0"))
    >>> [(len(chain.relations), chain.is_condition) for chain in chains_in(formula)]
    [(2, False), (1, True)]
    """
    found: list[Chain] = []
    main: Chain | None = None
    for line in _lines(row):
        first, *rest = chains = list(_statements(line))
        if main and not first.sides[0] and first.relations:
            main.sides += first.sides[1:]
            main.relations += first.relations
            found += rest
        else:
            found += chains
            main = [first, *[c for c in rest if c.relations and not c.is_condition]][-1]
    return [chain for chain in found if any(chain.sides)]


def _solid(line: Row) -> Row:
    return tuple(item for item in line if not item.is_sign(*_GAPS))


def _lines(row: Row) -> list[Row]:
    """A row that has no statement of its own goes on with the one before."""
    lines: list[Row] = []
    for line in filter(_solid, split(row, r"\\")):
        if lines and _continues(lines[-1], line):
            lines[-1] = (*_trimmed(lines[-1]), *_trimmed(line[::-1])[::-1])
        else:
            lines.append(line)
    return lines


def _trimmed(line: Row) -> Row:
    return line[: max(at for at, item in enumerate(line) if not item.is_sign(*_GAPS)) + 1]


def _continues(before: Row, line: Row) -> bool:
    last, first = _solid(before)[-1], _solid(line)[0]
    if first.place or first.kind == PROSE or first.is_sign(*SEPARATORS):
        return False
    if last.is_sign(*_OPERATIONS) or last.place or first.is_sign("+", r"\cdot"):
        return True
    is_indented, has_relation = line[0].is_sign(*_GAPS), any(item.place for item in line)
    if first.is_sign("-"):
        return is_indented or not has_relation or not any(item.place for item in before)
    return is_indented and not has_relation


def _statements(line: Row) -> Iterator[Chain]:
    chain, gap, solid = Chain(), False, _solid(line)
    for item in line:
        if item.is_sign(*_GAPS):
            gap = True
            continue
        side = chain.sides[-1]
        is_complete = bool(side) and not side[-1].is_sign(*_OPERATIONS)
        words = item.text.lower() if item.kind == PROSE else ""
        is_condition = bool(_BEGINS_A_CONDITION.search(words)) or item.is_sign(r"\forall")
        is_remark = words and (gap or is_condition or item is solid[0] or _CONNECTS.search(words))
        if item.is_sign(*SEPARATORS) or (is_remark and (is_complete or not chain.relations)):
            yield chain
            chain = Chain([()], [], is_condition or chain.is_condition, item.is_sign(","))
        elif item.place:
            chain.relations.append(item)
            chain.sides.append(())
        elif gap and is_complete and chain.relations and not item.is_sign(*_OPERATIONS):
            yield chain
            chain = Chain([(_unbroken(item),)], is_condition=chain.is_condition)
        else:
            chain.sides[-1] += (_unbroken(item),)
        gap = False
    yield chain


def _unbroken(item: Item) -> Item:
    """A bracket without the breaks and gaps that were made inside it."""
    if item.kind != FENCE:
        return item
    inside = (i for i in item.parts[0] if not (i.kind == SIGN and i.text in (*_GAPS, r"\\")))
    return item._replace(parts=(tuple(map(_unbroken, inside)),))


def comparisons_in(
    chains: Sequence[Chain], strictly: bool = False
) -> Iterator[tuple[Row, str, Row, Chain]]:
    r"""`x \in (0, 1)` gives two, and in `a, b > 0` there is one for each letter.

    With `strictly`, a part that says something else raises Unreadable.
    """
    listed: list[Row] = []
    for chain in chains:
        if strictly and listed and not chain.follows_comma:
            break
        listed = listed if chain.follows_comma else []
        if not chain.relations:
            listed += chain.sides
            continue
        for at, (relation, right) in enumerate(zip(chain.relations, chain.sides[1:], strict=True)):
            found = list(_ends(right)) if relation.text == r"\in" else []
            found += [(relation.text, right)] * (relation.text in COMPARISONS)
            is_whole = source(right).startswith(r"\mathbb{N}")
            if strictly and (is_whole or not (found or source(right) == r"\mathbb{R}")):
                raise Unreadable(f"it has the set {source(right)}; declare integers with --integer")
            for left in (*(listed if at == 0 else ()), chain.sides[at]):
                yield from (
                    (left, sign, end, chain)
                    for sign, end in found
                    if source(end).lstrip("+- ") != r"\infty"
                )
        listed = []
    if strictly and listed:
        raise Unreadable(f"{source(listed[0])} stands in no relation")


def _ends(interval: Row) -> Iterator[tuple[str, Row]]:
    if source(interval) in _RANGES:
        relation, end = _RANGES[source(interval)]
        yield relation, (numeral(end),)
    elif len(interval) == 1 and interval[0].is_fence("(", "[") and not interval[0].sup:
        opener, closer = interval[0].text.split()
        relations = (">" if opener == "(" else r"\geq", "<" if closer == ")" else r"\leq")
        if len(ends := split(interval[0].parts[0], ",")) == 2:
            yield from zip(relations, ends, strict=True)
