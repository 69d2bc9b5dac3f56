"""The page of a manuscript: its author's formulas in order, with each link marked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gtproofs.claims.links import VERDICTS, LinkResult, Manuscript
from gtproofs.reporting.maths_font import maths_font
from gtproofs.typeset.mathml import mathml
from gtproofs.typeset.templates import template
from gtproofs.typeset.terminal import printable

_MEANINGS = {
    "refuted": "fails at a witness that the kernel confirmed",
    "proved": "holds under the conditions shown, and the kernel checked every step",
    "tested": "holds at the points tried, which is no proof",
    "undecided": "was read, but neither proved nor refuted",
    "unchecked": "is no claim, or could not be read",
}


def manuscript_page(manuscripts: Sequence[Manuscript]) -> str:
    environment = Environment(
        loader=PackageLoader("gtproofs.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"math": _typeset, "chains": _chains}
    links = [link for manuscript in manuscripts for link in manuscript.links]
    page = environment.get_template("manuscript.html").render(
        manuscripts=manuscripts,
        total=len(links),
        refuted=[link for link in links if not link.ok],
        counts={verdict: sum(each.counts[verdict] for each in manuscripts) for verdict in VERDICTS},
        meanings=_MEANINGS,
    )
    return page.replace("FONT_DATA", maths_font(page), 1)


def _typeset(latex: str) -> Markup:
    """Its source, if it has a command that is not plain mathematics."""
    boxes = template(latex) if "#" not in latex else None
    return Markup(mathml(boxes)) if boxes else Markup("<code>{}</code>").format(printable(latex))


def _chains(links: Sequence[LinkResult]) -> Iterator[list[LinkResult]]:
    for _, formula in groupby(links, key=lambda link: link.formula):
        chain: list[LinkResult] = []
        for link in formula:
            if chain and not link.continues:
                yield chain
                chain = []
            chain.append(link)
        yield chain
