"""Figures and tables that a paper's folder brings to its report, in `_exhibits.py`.

See docs/report.md.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gtproofs.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    svg: bytes
    pdf: bytes


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    headings: Sequence[object] = ()
    rows: Sequence[Sequence[object]] = ()

    def __post_init__(self) -> None:
        if any(len(row) != len(self.headings) for row in self.rows):
            raise InputError(f"each row of the table {self.title} needs a cell for each heading")


@dataclass(frozen=True)
class Setting:
    """The report that an exhibit is made for."""

    ids: frozenset[str]  # of its claims
    folder: Path  # where it will be written


Maker = Callable[[Setting], Iterable[Plot | Table]]


@dataclass(frozen=True)
class Exhibit:
    claims: tuple[str, ...]
    make: Maker


def exhibit(*claims: str) -> Callable[[Maker], Exhibit]:
    """A decorator for a function that yields plots and tables, if any of the claims is reported."""
    if not claims or not all(isinstance(id, str) for id in claims):
        raise InputError("an exhibit needs the id of a claim that it goes with")
    return lambda make: Exhibit(claims, make)


def figure(claim: str, title: str) -> Callable[[Callable[[Figure], str]], Exhibit]:
    """A decorator for a function that draws on a matplotlib figure and returns the caption."""

    def plots(draw: Callable[[Figure], str]) -> Iterable[Plot]:
        from gtproofs.typeset import plotting

        with plotting.figure(6.4, 2.9) as drawing:
            if not isinstance(caption := draw(drawing), str):
                raise InputError(f"the function that draws {title} must return its caption")
            images = plotting.rendered(drawing, "svg"), plotting.rendered(drawing, "pdf")
        return [Plot(title, caption, *images)]

    return lambda draw: exhibit(claim)(lambda _: plots(draw))
