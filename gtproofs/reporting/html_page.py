"""The report as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gtproofs.reporting.maths_font import maths_font
from gtproofs.reporting.prose import Prose, Span, prose
from gtproofs.typeset.formulas import Formula
from gtproofs.typeset.mathml import mathml

_MARKUP = {
    "text": "{text}",
    "variable": "<i>{text}</i>",
    "code": "<code>{text}</code>",
    "inline": "{inside}",
    "display": "<span class=f>{inside}</span>",
    "link": '<a href="#{text}">{inside}</a>',
    "^": "<sup>{inside}</sup>",
    "_": "<sub>{inside}</sub>",
}


def html_page(context: dict[str, Any]) -> str:
    environment = Environment(
        loader=PackageLoader("gtproofs.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        finalize=_finished,
    )
    environment.filters["base64"] = lambda content: Markup(b64encode(content).decode())
    environment.globals["size_of"] = _size_of
    body = environment.get_template("report.html").render(context)
    font = Markup(maths_font(body) if "<math>" in body else "")
    return environment.get_template("page.html").render(context, body=Markup(body), font=font)


def _size_of(svg: bytes) -> str:
    """The style that keeps a drawing's place before it loads, and its 9-point text at 11 pixels."""
    box = re.search(rb'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)
    width, height = map(float, box.groups()) if box else (0, 0)
    return f"aspect-ratio: {width:.0f} / {height:.0f}; min-width: {width * 11 / 9:.0f}px" * bool(
        box
    )


def _finished(value: object) -> object:
    is_ours = isinstance(value, Markup) or not isinstance(value, str | Formula | Prose)
    return value if is_ours else Markup().join(map(_span, prose(value)))  # type: ignore[arg-type]


def _span(span: Span) -> Markup:
    inside = (
        Markup(mathml(span.formula.boxes))
        if span.formula
        else Markup().join(map(_span, span.inside))
    )
    return Markup(_MARKUP[span.kind]).format(text=span.text, inside=inside)
