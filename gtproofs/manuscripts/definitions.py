"""The equations of a manuscript that give a name a value, and how a link is written out by one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gtproofs.syntax.latex.chains import Chain
from gtproofs.syntax.latex.items import (
    BESIDE,
    COMMAND,
    FENCE,
    NAME,
    WORD,
    Item,
    Row,
    bracketed,
    mentioned,
    name_of,
    numeral,
    rewritten,
    sign,
    source,
    split,
)
from gtproofs.syntax.latex.phrases import ELEMENTARY, MEANS, is_argument, is_large
from gtproofs.syntax.latex.quantities import is_label
from gtproofs.syntax.latex.symbols import DEFINING
from gtproofs.syntax.latex.tokens import Place


class Definition(NamedTuple):
    """An equation that gives a name, or a function of some letters, a value."""

    head: Row
    body: Row
    place: Place
    formula: int  # -1 in a comment
    equation: Sequence[Row]  # its sides
    is_firm: bool = False  # it is marked as a definition, by its sign or by the words before it
    is_in_force: bool = False  # at some link. One that is not can excuse a failure, and no more

    def __str__(self) -> str:
        return f"{source(self.head)} = {source(self.body)} (line {self.place.line})"

    def applied(self, row: Row) -> Row:
        return rewritten(row, self._replaced)

    def _replaced(self, row: Row) -> Row:
        found: list[Item] = []
        name, *bracket = self.head
        is_power = bool(name.sup)  # a square, or a starred name, is replaced as a whole
        for at, item in enumerate(row):
            after = row[at + 1] if at + 1 < len(row) else None
            is_call = bracket and at and item.kind == FENCE
            if is_call and (body := self._called(row[at - 1], item)):
                found[-1:] = [*_times(found[:-1]), bracketed(body, item.sup)]
                continue
            is_named = item.text == name.text and source(
                (item if is_power else item.base,)
            ) == source(self.head)
            is_called = after is not None and is_argument(after)
            if is_named and not is_called and (is_power or not is_label(item.sup)):
                item = bracketed(self.body, () if is_power else item.sup)
                found += _times(found)
            found.append(item)
        return tuple(found)

    def _called(self, function: Item, arguments: Item) -> Row | None:
        """Its value, or with primes that of a derivative at a letter."""
        name, parameters = self.head
        order = len(function.text) - len(name.text)
        if function.text != name.text + "'" * order or function._replace(text=name.text) != name:
            return None
        body, letter = self._at(parameters, arguments), arguments.parts[0]
        if not (order and body):
            return body
        if len(letter) != 1 or letter[0].kind != NAME or letter[0].sup:
            return None
        d, times = Item(WORD, "d"), (numeral(order),) * (order > 1)
        parts = (d._replace(sup=times), bracketed(body)), (d, letter[0]._replace(sup=times))
        return (Item(COMMAND, r"\frac", parts),)

    def _at(self, parameters: Item, arguments: Item) -> Row | None:
        if source(parameters.parts[0]) == source(arguments.parts[0]):
            return self.body
        letters, values = (split(item.parts[0], ",", ";", "|") for item in (parameters, arguments))
        is_function = all(len(row) == 1 and row[0].kind == NAME for row in letters)
        if (
            len(letters) != len(values)
            or not is_function
            or self.head[0].text in (*MEANS, "p", "P")
        ):
            return None
        changes = {source(a): b for a, b in zip(letters, values, strict=True) if a != b}
        if not all(changes.values()) or not mentioned(self.body) >= changes.keys():
            return None

        def changed(row: Row) -> Row:
            found: list[Item] = []
            for item in row:
                value = changes.get(name_of(item)) if item.kind == NAME else None
                found += [*_times(found), bracketed(value, item.sup)] if value else [item]
            return tuple(found)

        return rewritten(self.body, changed)


def _times(before: list[Item]) -> list[Item]:
    """The sign that keeps a new bracket from being read as the argument of the letter before it."""
    is_letter = bool(before) and before[-1].kind == NAME and before[-1].text != "d"
    return [BESIDE] * is_letter


def is_name(side: Row) -> bool:
    """Whether it is a letter or a function's value, which an equation may well define."""
    if not side or side[0].kind not in (NAME, WORD) or side[0].text in (*ELEMENTARY, "e", r"\pi"):
        return False
    if is_large(side[0]):
        return False
    if len(side) == 1:
        return not side[0].sup or is_label(side[0].sup) or source(side[0].sup) == "2"
    is_call = len(side) == 2 and side[1].kind == FENCE and not side[1].sup and not side[0].sup
    return is_call and side[0].text != r"\Gamma" and (side[0].kind == WORD or is_argument(side[1]))


def definitions_in(chain: Chain, formula: int, is_firm: bool) -> Iterator[Definition]:
    """Each name in a run of equal sides, as the last of the others and as the first."""
    start = 0
    for end, relation in enumerate([*chain.relations, None]):
        if relation is not None and relation.text in ("=", *DEFINING):
            continue
        sides, relations, start = chain.sides[start : end + 1], chain.relations[start:end], end + 1
        if not relations or not (place := relations[0].place):
            continue
        is_marked = relations[0].text in DEFINING
        for head in filter(is_name, (sides[0], sides[-1])):
            bodies = [s for s in sides if s and s != head and not has(s, head)]
            bodies = [s for s in bodies if not is_name(s)] or bodies * (head is sides[0])
            for body in dict.fromkeys(bodies[-1:] + bodies[:1]):
                is_meant = is_marked or (is_firm and head is sides[0])
                yield Definition(head, body, place, formula, sides, is_meant)
        if len(sides) == 2 and (solved := _solved(*sides)):
            yield Definition(*solved, place, formula, sides)


def _solved(left: Row, right: Row) -> tuple[Row, Row] | None:
    """p + q = 1 gives q."""
    *rest, last = split(left, "+")
    if not (rest and right and len(last) == 1 and is_name(last)) or has(left[:-1] + right, last):
        return None
    return last, (*right, sign("-"), bracketed(left[:-2]))


def has(row: Row, head: Row) -> bool:
    return name_of(head[0]) in mentioned(row) if len(head) == 1 else source(head) in source(row)


def latest(definitions: Sequence[Definition]) -> list[Definition]:
    """The first that is listed for each name."""
    return list({source(each.head): each for each in reversed(definitions)}.values())[::-1]
