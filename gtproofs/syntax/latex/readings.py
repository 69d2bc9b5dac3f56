"""The ways in which a relation between two rows can be read, the usual one first."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations, islice

from gtproofs.kernel.terms import Term, build
from gtproofs.syntax.latex.items import Row, Unreadable
from gtproofs.syntax.latex.phrases import Choices, Question
from gtproofs.syntax.latex.quantities import Notation, Reader

_MOST_READINGS = 40
_OPS = {"=": "eq", "<": "lt", ">": "lt", r"\leq": "le", r"\geq": "le", r"\neq": "ne"}


@dataclass(frozen=True)
class Reading:
    left: Term
    relation: str
    right: Term
    reader: Reader  # with what it learnt and assumed

    @property
    def goal(self) -> Term:
        is_mirrored = self.relation in (">", r"\geq")
        goal = build(_OPS[self.relation], *(self.left, self.right)[:: -1 if is_mirrored else 1])
        self.reader.hints.mirrored[goal] = is_mirrored
        return goal


def read(
    sides: Sequence[Row], relation: str, notation: Notation, taken: Mapping[Question, int] = {}
) -> Reading:
    r"""Raises Unreadable.

    >>> from gtproofs.syntax.latex.rows import row_of
    >>> from gtproofs.syntax.latex.tokens import tokens
    >>> from gtproofs.typeset.text import text
    >>> sides = [row_of(tokens(side)) for side in (r"\ln 2x", r"x(1 + \frac12)")]
    >>> text(read(sides, r"\leq", Notation()).goal)
    'log(2*x) <= 3*x/2'
    """
    notation = deepcopy(notation)
    while True:
        before = len(notation.integers), len(notation.sequences), len(notation.averaged)
        reader = Reader(sides, notation, Choices(taken))
        left, right = map(reader.value, sides)
        if before == (len(notation.integers), len(notation.sequences), len(notation.averaged)):
            break
    if "" in notation.constant:
        raise Unreadable("a random variable stands both inside and outside a mean")
    for topic, piece in (each for each in reader.choices.asked if taken.get(each)):
        if topic != "the usual function":
            reader.remarks[f"the less usual reading of {topic}{' in ' * bool(piece)}{piece}"] = None
    return Reading(left, relation, right, reader)


def other_readings(usual: Reading, notation: Notation) -> Iterator[Reading]:
    """Those that differ in one choice, then in all of one kind, then in two."""
    asked = usual.reader.choices.asked
    singles = [{question: k} for question, count in asked.items() for k in range(1, count)]
    kinds = dict.fromkeys((topic, k) for each in singles for (topic, _), k in each.items())
    alike = [{question: k for question in asked if question[0] == topic} for topic, k in kinds]
    pairs = (first | second for first, second in combinations(singles + alike, 2))
    seen = {(usual.left, usual.right)}
    for taken in (*singles, *alike, *islice(pairs, _MOST_READINGS))[:_MOST_READINGS]:
        with suppress(Unreadable):
            other = read(usual.reader.sides, usual.relation, notation, taken)
            if (other.left, other.right) not in seen:
                seen.add((other.left, other.right))
                yield other
