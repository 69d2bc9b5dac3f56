"""What a manuscript says around its links: conditions, and the kinds of its names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gtproofs.manuscripts.definitions import is_name
from gtproofs.manuscripts.formulas import Formula
from gtproofs.syntax.latex.arrays import arrays_in
from gtproofs.syntax.latex.chains import Chain, comparisons_in
from gtproofs.syntax.latex.items import (
    NAME,
    Row,
    mentioned,
    name_of,
    plain,
    source,
)
from gtproofs.syntax.latex.phrases import usage
from gtproofs.syntax.latex.quantities import Notation

_INEQUALITIES = ("<", ">", r"\leq", r"\geq")
_AT_MOST_ONE = re.compile(r"[01]|0?\.\d+|1/\d+|\\frac\{1\}\{\d+\}")
_COUNTS = tuple("ijkmndN")
_ARRAY = r"(matrix|matrices|vectors?)"
_IS_AN_ARRAY = re.compile(rf"(be|is|are|denotes?) (\S+ ){{0,4}}{_ARRAY}\b")
_IS_A_DISTRIBUTION = re.compile(r"(be|is|are) (\S+ ){0,3}distributions?\b")


class Condition(NamedTuple):
    left: Row
    relation: str
    right: Row
    formula: int
    is_bound: bool = True  # of a letter and said in passing, or a total of 1
    is_alone: bool = False  # no other relation is chained to it

    @property
    def letters(self) -> frozenset[str]:
        return mentioned(self.left) | mentioned(self.right)


def conditions_in(chains: Sequence[Chain], formula: int, is_prose: bool) -> Iterator[Condition]:
    """`is_prose` if the chains are said in passing, and are no rows of a derivation."""
    for left, relation, right, chain in comparisons_in(chains):
        is_passing = is_prose or chain.is_condition or chain.follows_comma
        is_simple = any(
            is_name(side) and (len(side) == 1 or not mentioned(other))
            for side, other in ((left, right), (right, left))
        )
        is_bound = is_passing and is_simple and relation in _INEQUALITIES
        is_total = relation == "=" and source(left).startswith(r"\sum") and source(right) == "1"
        is_alone = len(chain.relations) == 1
        yield Condition(left, relation, right, formula, is_bound or is_total, is_alone)


def quantified(chains: Sequence[Chain], says_real: bool) -> Iterator[tuple[str, bool]]:
    """The letters that these conditions give a range, each with whether it is whole."""
    listed: list[Row] = []
    for chain in chains:
        listed += [side for side in chain.sides if len(side) == 1 and side[0].kind == NAME]
        if chain.relations or (says_real and chain is chains[-1]):
            is_whole = any(re.match(r"\\mathbb\{[NZ]", source(side)) for side in chain.sides)
            is_set = any(each.text == r"\in" for each in chain.relations)
            is_known = is_whole or source(chain.sides[-1]).startswith((r"\mathbb{R}", "(", "["))
            if is_known or not chain.relations or not (is_set or all(map(mentioned, chain.sides))):
                may_count = all(each.text in (r"\leq", r"\geq") for each in chain.relations)
                may_count &= bool(chain.relations)
                for name in map(plain, listed):
                    yield name, is_whole or (may_count and name in _COUNTS)
            listed = []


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
    for left, relation, right, _ in (c for _, chains in formulas for c in comparisons_in(chains)):
        for name, value in ((source(left), source(right)), (source(right), source(left))):
            is_bounded_above = relation == "=" or (relation in ("<", r"\leq")) == (
                name == source(left)
            )
            if name in ("e", r"\pi") and is_bounded_above and _AT_MOST_ONE.fullmatch(value):
                notation.variables.add(name)
    notation.distributions |= {r"\mathbf{p}", r"\mathbf{q}"} & notation.functions
    notation.arrays |= {"I", "I_n"} if notation.arrays else set()
    return notation
