"""One look for every figure, and files that are the same from run to run."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK = COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
    "#000000",
)

_STYLE: dict[str, Any] = {
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "gtproofs",  # element ids are random otherwise
}
_UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


@contextmanager
def figure(width: float, height: float) -> Iterator[Figure]:
    """A figure of this size in inches. Draw it and call `rendered` inside the block.

    The user's own matplotlib settings neither apply nor change.
    """
    with style.context(["default", _STYLE]):
        yield Figure(figsize=(width, height), layout="constrained")


def rendered(drawing: Figure, kind: Literal["svg", "pdf"]) -> bytes:
    """
    >>> with figure(3, 2) as drawing:
    ...     _ = drawing.subplots().plot([0, 1, 4])
    ...     rendered(drawing, "pdf")[:5]
    b'%PDF-'
    """
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        drawing.savefig(stream, format=kind, metadata=_UNDATED[kind])
    return stream.getvalue()


def literal(text: str) -> str:
    """Text as a label, where a dollar would start a formula and a control character break SVG."""
    return "".join(c if c.isprintable() else "?" for c in text).replace("$", r"\$")
