"""Figures 4 to 7, redrawn on logarithmic axes so that no estimator has to be left out."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from gtproofs.occupancy.experiment import paper
from gtproofs.occupancy.experiment.findings import NAMES, Finding, caption
from gtproofs.occupancy.experiment.tables import PML_DROPPED, Row, Study
from gtproofs.typeset import plotting

_LINES: dict[str, dict[str, Any]] = {
    "hybrid": {"color": plotting.SKY, "linewidth": 5, "alpha": 0.45},
    "gt": {"color": plotting.BLUE},
    "ml": {"color": plotting.BLACK, "marker": "+"},
    "laplace": {"color": plotting.ORANGE, "marker": "s", "markersize": 2.5},
    "smooth-gt": {"color": plotting.GREEN, "marker": "x"},
    "pml": {"color": plotting.VERMILION, "linestyle": "--"},
    PML_DROPPED: {"color": plotting.PURPLE, "linestyle": ":"},
}
_PLOTTED: dict[str, Any] = {
    "linestyle": "none",
    "marker": "o",
    "markersize": 8,
    "markerfacecolor": "none",
    "zorder": 3,
}
_DECADES = 10


class Figure(NamedTuple):
    """One of the paper's figures, redrawn. The caption says whether it reproduces."""

    number: int
    name: str
    title: str
    caption: str
    svg: bytes
    pdf: bytes


def figures(
    studies: Sequence[Study], rows: Sequence[Row], findings: Sequence[Finding]
) -> Iterator[Figure]:
    for (group, metric), number in paper.FIGURE_NUMBERS.items():
        if shown := [study for study in studies if study.group == group]:
            title = f"{metric.upper()} of the estimates of M_k, after Painsky's Figure {number}"
            images = _drawn(title.replace("M_k", "$M_k$"), shown, metric, rows)
            name = f"figure{number}-{group}-{metric}"
            yield Figure(number, name, title, caption(number, findings), *images)


def _drawn(
    heading: str, studies: Sequence[Study], metric: str, rows: Sequence[Row]
) -> tuple[bytes, bytes]:
    """One figure, with a row of panels for each study, as SVG and as PDF."""
    columns = max(len(study.ks) for study in studies)
    with plotting.figure(max(3.3 * columns, 8), 2.4 * len(studies) + 1) as figure:
        grid = figure.subplots(len(studies), columns, squeeze=False)
        for study, panels in zip(studies, grid, strict=True):
            for k, axes in zip(study.ks, panels, strict=False):
                own = [row for row in rows if (row.population, row.k) == (study.title, k)]
                _draw_panel(axes, study, k, metric, own)
            for unused in panels[len(study.ks) :]:
                unused.set_visible(False)
            panels[0].set_ylabel(metric.upper())
        keys = [Line2D([], [], label=name, **_LINES[key]) for key, name in NAMES.items()]
        if any(study.setting for study in studies):
            keys.append(Line2D([], [], color="grey", label="plotted in the paper", **_PLOTTED))
        figure.legend(handles=keys, loc="outside lower center", ncols=4)
        method = (
            "GT, ML, hybrid and Laplace are exact; elsewhere bars" if metric == "mse" else "Bars"
        )
        figure.suptitle(f"{heading}\n{method} show two standard errors", fontsize=10)
        svg = plotting.rendered(figure, "svg")
        figure.set_layout_engine("none")  # the layout is found, and is half of the work
        return svg, plotting.rendered(figure, "pdf")


def _draw_panel(axes: Axes, study: Study, k: int, metric: str, rows: Sequence[Row]) -> None:
    theirs = paper.plotted(study.setting, k, metric) if study.setting else {}
    if study.setting:
        rows = [row for row in rows if row.n in paper.plotted_sizes(study.setting, k, metric)]
    for (estimator, n), value in theirs.items():
        axes.plot(n, value, color=_LINES[estimator]["color"], **_PLOTTED)
    shown = [*theirs.values(), *filter(None, (row.best(metric).value for row in rows))]
    top = max(shown, default=1.0)
    axes.set_yscale("log")
    axes.set_ylim(max(min(shown, default=top), top / 10**_DECADES) / 2, top * 2)
    for estimator, look in _LINES.items():
        points = [(row.n, *row.best(metric)) for row in rows if row.estimator == estimator]
        if not points:
            continue
        sizes, values, errors = np.array(points).T
        values[values == 0] = np.nan  # no place on a logarithmic axis
        axes.plot(sizes, values, **look)
        if errors.any() and estimator != "hybrid":
            axes.vlines(sizes, values - 2 * errors, values + 2 * errors, look["color"], lw=0.7)
    axes.yaxis.set_minor_locator(NullLocator())
    title = textwrap.fill(f"{study.title}, k\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{k}", 38)
    axes.set_title(
        "\n".join(plotting.literal(" ".join(line.split())) for line in title.split("\n"))
    )
    axes.set_xlabel("n", labelpad=0)
