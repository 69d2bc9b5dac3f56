"""A formula ready to be shown in any medium."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from gtproofs.typeset.boxes import SPACE, Row, separated, source
from gtproofs.typeset.forms import Form
from gtproofs.typeset.hints import Order
from gtproofs.typeset.layout import Tags, laid_out
from gtproofs.typeset.table import MIRRORED, SIGNS
from gtproofs.typeset.templates import composed
from gtproofs.typeset.text import written


@dataclass(frozen=True)
class Formula:
    text: str
    boxes: Row

    @staticmethod
    def of(form: Form, order: Order = Order.SEARCH, tags: Tags = ()) -> Formula:
        return Formula(written(form, order), laid_out(form, order, tags))

    @staticmethod
    def made(text: str, latex: str, *parts: Formula) -> Formula:
        r"""From our own words, with `{}` in the text and `#1` in the LaTeX for each part.

        >>> two = Formula.made("2", "2")
        >>> Formula.made("about {}", r"\approx #1", two).latex
        '\\approx 2'
        """
        return Formula(text.format(*parts), composed(latex, *[part.boxes for part in parts]))

    @property
    def latex(self) -> str:
        """In maths mode, without delimiters."""
        return source(self.boxes)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Relation(Formula):
    """A comparison, whole and in parts. A condition such as `Uniform(m)` has no parts."""

    left: Formula | None = None
    sign: Formula | None = None
    right: Formula | None = None


def joined(relations: Iterable[Relation]) -> list[Formula]:
    """As chains where they meet: q > 0 and q <= 1 become 0 < q <= 1."""
    chains: list[list[Formula]] = []
    for each in relations:
        link: list[Formula] = (
            [each.left, each.sign, each.right] if each.left and each.sign and each.right else [each]
        )
        for chain in chains:
            if longer := _chained(chain, link):
                chain[:] = longer
                break
        else:
            chains.append(link)
    return [
        Formula(" ".join(map(str, chain)), separated((part.boxes for part in chain), (SPACE,)))
        for chain in chains
    ]


def _chained(first: list[Formula], second: list[Formula]) -> list[Formula]:
    if not all(len(chain) > 1 and chain[1].text[0] in "<>" for chain in (first, second)):
        return []
    first, second = map(_ascending, (first, second))
    for low, high in ((first, second), (second, first)):
        if low[-1] == high[0] and not re.fullmatch(r"[-\d/]+", high[0].text):
            return low + high[1:]
    return []


def _ascending(chain: list[Formula]) -> list[Formula]:
    if chain[1].text[0] == "<":
        return chain
    sign = MIRRORED[chain[1].text]  # a longer chain ascends already
    return [chain[2], Formula.made(sign, SIGNS[sign]), chain[0]]
