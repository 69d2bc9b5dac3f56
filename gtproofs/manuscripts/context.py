"""What a manuscript says around its links: definitions, conditions, and the kinds of its names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gtproofs.manuscripts.formulas import Formula
from gtproofs.syntax.latex.arrays import arrays_in
from gtproofs.syntax.latex.chains import Chain, comparisons_in
from gtproofs.syntax.latex.items import (
    FENCE,
    NAME,
    WORD,
    Item,
    Row,
    bracketed,
    mentioned,
    name_of,
    rewritten,
    source,
    split,
)
from gtproofs.syntax.latex.phrases import ELEMENTARY, MEANS, is_argument, usage
from gtproofs.syntax.latex.quantities import Notation, is_label
from gtproofs.syntax.latex.tokens import Place

_INEQUALITIES = ("<", ">", r"\leq", r"\geq")
_ARRAY = r"(matrix|matrices|vectors?)"
_IS_AN_ARRAY = re.compile(rf"(be|is|are|denotes?) (\S+ ){{0,4}}{_ARRAY}\b")
_IS_A_DISTRIBUTION = re.compile(r"(be|is|are) (\S+ ){0,3}distributions?\b")


class Condition(NamedTuple):
    left: Row
    relation: str
    right: Row
    formula: int
    is_bound: bool = True  # of a letter, and said in passing

    @property
    def letters(self) -> frozenset[str]:
        return mentioned(self.left) | mentioned(self.right)


class Definition(NamedTuple):
    """An equation that gives a name, or a function of some letters, a value."""

    head: Row
    body: Row
    place: Place
    formula: int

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
            is_call = at and item.kind == FENCE and source(row[at - 1 : at]) == source((name,))
            if bracket and is_call and (body := self._at(bracket[0], item)):
                found[-1] = bracketed(body, item.sup)
                continue
            is_named = item.text == name.text and source(
                (item if is_power else item.base,)
            ) == source(self.head)
            is_called = after is not None and is_argument(after)
            if is_named and not is_called and (is_power or not is_label(item.sup)):
                item = bracketed(self.body, () if is_power else item.sup)
            found.append(item)
        return tuple(found)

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
            return tuple(
                bracketed(changes[name_of(i)], i.sup)
                if i.kind == NAME and name_of(i) in changes
                else i
                for i in row
            )

        return rewritten(self.body, changed)


def is_name(side: Row) -> bool:
    """Whether it is a letter or a function's value, which an equation may well define."""
    if not side or side[0].kind not in (NAME, WORD) or side[0].text in (*ELEMENTARY, "e", r"\pi"):
        return False
    if len(side) == 1:
        return not side[0].sup or is_label(side[0].sup) or source(side[0].sup) == "2"
    is_call = len(side) == 2 and side[1].kind == FENCE and not side[1].sup and not side[0].sup
    return is_call and side[0].text != r"\Gamma" and (side[0].kind == WORD or is_argument(side[1]))


def definitions_in(chain: Chain, formula: int) -> Iterator[Definition]:
    """Each name in a run of equal sides, as the last of the others and as the first."""
    start = 0
    for end, relation in enumerate([*chain.relations, None]):
        if relation is not None and relation.text in ("=", ":=", "=:", r"\equiv"):
            continue
        sides, relations, start = chain.sides[start : end + 1], chain.relations[start:end], end + 1
        for head in filter(is_name, sides[:1] + sides[-1:] if relations else ()):
            bodies = [s for s in sides if s and s != head and not _has(s, head)]
            bodies = [s for s in bodies if not is_name(s)] or bodies
            for body in dict.fromkeys(bodies[-1:] + bodies[:1]):
                yield Definition(head, body, relations[0].place or Place("", 0), formula)


def _has(row: Row, head: Row) -> bool:
    return name_of(head[0]) in mentioned(row) if len(head) == 1 else source(head) in source(row)


def conditions_in(chains: Sequence[Chain], formula: int, is_display: bool) -> Iterator[Condition]:
    for left, relation, right, chain in comparisons_in(chains):
        is_passing = chain.is_condition or not is_display or len(chains) > 1
        is_bound = is_passing and relation in _INEQUALITIES and (is_name(left) or is_name(right))
        yield Condition(left, relation, right, formula, is_bound)


def notation_in(formulas: Sequence[tuple[Formula, list[Chain]]]) -> Notation:
    notation = Notation(random=set("XYZ"))
    for formula, chains in formulas:
        notation.arrays |= arrays_in(formula.row)
        notation.functions |= usage([formula.row])[1]
        subjects = [c.sides[0][0] for c in chains if len(c.sides[0]) == 1]
        names = {name_of(item) for item in subjects if item.kind == NAME}
        is_an_array = re.search(rf"{_ARRAY}$", formula.before) or _IS_AN_ARRAY.match(formula.after)
        if is_an_array and not formula.is_display:
            notation.arrays |= names
        if formula.before.endswith(("distribution", "distributions")) or _IS_A_DISTRIBUTION.match(
            formula.after
        ):
            notation.distributions |= {name for name in names if not name.isupper()}
        for chain in (c for c in chains if c.relations and len(c.sides[0]) == 1):
            (subject,), relation = chain.sides[0], chain.relations[0].text
            if relation == r"\sim" and len(subject.text) == 1:
                notation.random |= {subject.text, subject.text.lower()}
            elif relation == r"\in" and re.match(r"\\mathbb\{[RC]\}\^[^+]", source(chain.sides[1])):
                notation.arrays.add(name_of(subject))
    notation.distributions |= {r"\mathbf{p}", r"\mathbf{q}"} & notation.functions
    notation.arrays |= {"I", "I_n"} if notation.arrays else set()
    return notation
