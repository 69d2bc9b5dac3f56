"""The report as one HTML file that needs nothing else."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from gtproofs.checking.discovery import GROUPS
from gtproofs.reporting.maths_font import maths_font
from gtproofs.reporting.prose import spans, visible
from gtproofs.typeset.mathml import mathml

_TAGS = {"": "{}", "^": "<sup>{}</sup>", "_": "<sub>{}</sub>"}


def html_page(context: dict[str, Any]) -> str:
    environment = Environment(
        loader=PackageLoader("gtproofs.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {
        "math": lambda formula: Markup(mathml(formula.boxes)),
        "words": _words,
        "base64": lambda content: b64encode(content).decode(),
    }
    body = environment.get_template("report.html").render(context)
    font = maths_font(body) if "<math>" in body else ""
    return environment.get_template("page.html").render(context, body=Markup(body), font=font)


def _words(text: str, group: str = "") -> Markup:
    """Only the built-in papers' words are searched for formulas; a user's stay as typed."""
    if group not in GROUPS:
        return escape(visible(text))
    return Markup().join(Markup(_TAGS[kind]).format(run) for kind, run in spans(text))
