"""The figures and tables of the report: Figures 1 to 7, and how tight the bounds are."""

import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

from flint import arb
from matplotlib.figure import Figure

from gtproofs.exhibits import Plot, Setting, Table, exhibit, figure
from gtproofs.occupancy import formulas
from gtproofs.occupancy.bounds.comparison import bound
from gtproofs.occupancy.bounds.published import (
    ASYMPTOTIC,
    joint_bound,
    marginal_bound,
    published_value,
)
from gtproofs.occupancy.bounds.risk_terms import split
from gtproofs.occupancy.bounds.threshold import best_threshold
from gtproofs.occupancy.bounds.worst_case import worst_case_upper
from gtproofs.occupancy.experiment.running import experiment, output
from gtproofs.syntax.notation import value_at
from gtproofs.typeset.plotting import BLUE, COLOURS, VERMILION

_DIGITS = 4
_READING = 0.1  # how far a value read from a printed figure may be off


def _reproduction(points: dict[str, tuple[float, float]]) -> str:
    """From values that a model read in the printed figure, each with ours."""
    differing = [
        f"{name} is plotted as {theirs:g} and is {ours:.2g} here"
        for name, (theirs, ours) in points.items()
        if abs(ours - theirs) > _READING * theirs
    ]
    agreeing = len(points) - len(differing)
    verdict = "partly reproduces" if 2 * agreeing >= len(points) else "does not reproduce"
    return (
        f"It {verdict if differing else 'reproduces'}: {agreeing} of {len(points)} values that a"
        f" model read from the printed figure agree to within {_READING:.0%}"
        f"{''.join(f'; {each}' for each in differing)}."
    )


@figure("painsky.fig1.shape", "Figure 1")
def bounded_alphabet(drawing: Figure) -> str:
    panels, curves = drawing.subplots(1, 2, sharey=True), {}
    for axes, n in zip(panels, (1000, 10**6), strict=True):
        for k, colour in zip(range(1, 8), COLOURS, strict=True):
            knee = n // k  # the curve is level from about here
            sizes = sorted({*(knee * step // 10 for step in range(1, 13)), n // 200, 3 * n // 2})
            values = {m: published_value("painsky.sec42.bound", n, k, m, 3) for m in sizes}
            curves[n, k] = curve = {m / n: n * float(value) for m, value in values.items()}
            axes.plot(list(curve), list(curve.values()), color=colour)
            axes.axhline(float(arb(value_at(formulas.g(k), {}))), color=colour, ls=":", lw=1)
            if axes is panels[1]:
                axes.text(1.52, curve[1.5], f"$k = {k}$", va="center")
        axes.set(title=f"$n = {n}$", xlabel="$m/n$", xlim=(0, 1.5), ylim=(0, 2.5))
    panels[0].set_ylabel(r"$n \times$ bound on the MSE")
    read = {(1, 0.4): 0.87, (1, 1.5): 1.2, (4, 1.5): 1.85, (7, 1.5): 2.31}
    points = {f"k = {k} at m/n = {x}": (y, curves[10**6, k][x]) for (k, x), y in read.items()}
    return (
        f"{_reproduction(points)} The bound of section 4.2 for an alphabet of m symbols, without"
        " its o(1/n). The paper gives no n, so two are drawn. The printed curves level off at g(k),"
        " which is dotted. At n = 1000 ours may cross it; for large n they stay a little below"
        " (painsky.fig1.limit)."
    )


@figure("painsky.fig2", "Figure 2")
def crossover(drawing: Figure) -> str:
    axes, ratio = drawing.subplots(), 200
    ks = range(5, 41)
    sizes, bounds = [ratio * k for k in ks], []
    for name, claim, colour in (("gt", "painsky.thm6", BLUE), ("ml", "painsky.thm8", VERMILION)):
        bounds.append([float(published_value(claim, ratio * k, k, digits=_DIGITS)) for k in ks])
        label = f"{name.upper()}, Theorem {claim[-1]}"
        axes.plot(sizes, bounds[-1], color=colour, label=label, ls="-" if name == "gt" else "--")
        truth = [float(worst_case_upper(name, ratio * k, k)) for k in ks[::5]]
        axes.plot(sizes[::5], truth, "o", color=colour, label=f"{name.upper()}, true worst case")
    axes.set(xlabel="$n$", ylabel="bound on the MSE", ylim=(0, None))
    axes.legend()
    first = next(n for n, gt, ml in zip(sizes, *bounds, strict=True) if ml < gt)
    points = {
        "GT at n = 1000": (0.00205, bounds[0][0]),
        "GT at n = 8000": (0.00065, bounds[0][-1]),
        "ML at n = 1000": (0.0054, bounds[1][0]),
        "the crossing": (1750, first),
    }
    return (
        f"{_reproduction(points)}"
        f" Theorems 6 and 8 at k = n/{ratio}. Of the n for which k is whole, the bound for maximum"
        f" likelihood is first the lower at n = {first}. The dots are not in the paper: they are"
        " the upper ends of the brackets on the true worst case."
    )


@figure("painsky.fig3.gain", "Figure 3")
def simultaneous(drawing: Figure) -> str:
    left, right = drawing.subplots(1, 2)
    sizes = [500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 15_000, 20_000]
    thresholds = [best_threshold(n, range(n + 1)) for n in sizes]
    parts = [split(n, range(n + 1), k) for n, k in zip(sizes, thresholds, strict=True)]
    joint = [float(joint_bound(each, 3)) for each in parts]
    marginal = [float(marginal_bound(each, 3)) for each in parts]
    left.plot(sizes, joint, "o-", label="simultaneous (54)")
    left.plot(sizes, marginal, "o--", label="marginal (55)")
    left.set(xlabel="$n$", ylabel="bound on the summed MSE", ylim=(0, None))
    left.legend()
    right.plot(sizes, thresholds, "o-")
    right.set(xlabel="$n$", ylabel="best threshold $k^*$", ylim=(0, None))
    right.yaxis.get_major_locator().set_params(integer=True)
    points = {
        "(54) at n = 500": (0.021, joint[0]),
        "(54) at n = 20000": (0.0022, joint[-1]),
        "(55) at n = 500": (0.055, marginal[0]),
        "(55) at n = 20000": (0.0097, marginal[-1]),
        "k^* at n = 500": (5, thresholds[0]),
        "k^* at n = 20000": (17, thresholds[-1]),
    }
    return (
        f"{_reproduction(points)}"
        " The bounds (54) and (55), both as corrected, summed over every k from 0 to n (left), and"
        f" the threshold that makes (54) least (right). At n = {sizes[-1]} it is {thresholds[-1]},"
        f" and (55) is {marginal[-1] / joint[-1]:.1f} times (54)."
    )


_GT_CASES = ((100, 1), (100, 5), (1000, 1), (1000, 7), (10**4, 1), (10**4, 30), (10**6, 1))
_ML_CASES = ((100, 2), (100, 10), (1000, 5), (1000, 30), (10**4, 100), (10**6, 1000))
_ALPHABET_CASES = ((1000, 1, 100), (1000, 1, 500), (1000, 1, 1000), (1000, 5, 100))
_TABLES: tuple[tuple[str, str, Sequence[Sequence[Any]], dict[str, str]], ...] = (
    (
        "Good-Turing",
        "gt",
        _GT_CASES,
        {
            "thm4": "Thm 4",
            "eq24": "(24)",
            "thm5": "Thm 5",
            "eq29": "(29)",
            "eq33": "(33)",
            "thm6": "Thm 6",
        },
    ),
    ("Good-Turing on at most m symbols", "gt", _ALPHABET_CASES, {"sec42.bound": "Section 4.2"}),
    ("Maximum likelihood", "ml", _ML_CASES, {"thm8": "Thm 8"}),
    ("Summed over k", "hybrid", ((100, "all"), (1000, "all")), {"eq54": "(54)", "eq55": "(55)"}),
)
_GAPS_CAPTION = (
    "The true worst case is the supremum of the mean squared error over all distributions, enclosed"
    " rigorously. Each percentage is how far the published bound lies above it; a range reflects"
    " the width of the enclosure. A starred bound omits a term of order o(1/n), and so guarantees"
    " nothing at a given n. Where a formula is singular in print, its corrected form is used."
    " The paper itself says that the analysis behind Theorem 6 is looser for fixed k."
)


@exhibit(*[f"painsky.{id}" for *_, bounds in _TABLES for id in bounds])
def tightness(report: Setting) -> Iterator[Table]:
    yield Table("How far the bounds are from the true worst case", _GAPS_CAPTION)
    for title, estimator, cases, bounds in _TABLES:
        names = {f"painsky.{id}": n for id, n in bounds.items() if f"painsky.{id}" in report.ids}
        if names:
            starred = [name + "*" * (claim in ASYMPTOTIC) for claim, name in names.items()]
            headings = [*"nkm"[: len(cases[0])], "n × true worst case", *starred]
            yield Table(title, "", headings, [_row(estimator, case, names) for case in cases])


def _row(estimator: str, case: Sequence[Any], claims: Iterable[str]) -> list[str]:
    n, k, *m = case
    threshold = "best" if estimator == "hybrid" else None
    found = bound(estimator, n, k, m[0] if m else None, digits=7, threshold=threshold)
    lower, upper = Decimal(found.worst_case.lower), Decimal(found.worst_case.upper)
    step = Decimal(1).scaleb((n * upper).adjusted() - 3)
    ends = (n * lower).quantize(step, ROUND_FLOOR), (n * upper).quantize(step, ROUND_CEILING)
    cells = [*map(str, case), "[{:f}, {:f}]".format(*ends)]
    for claim in claims:
        excesses = [100 * (Decimal(found.published[claim].upper) / e - 1) for e in (upper, lower)]
        places = 1 if abs(excesses[0]) < 1 else 0
        percentages = dict.fromkeys(f"{excess:.{places}f}" for excess in excesses)
        cells.append(" to ".join(percentages).replace("-", "−") + "%")
    return cells


@exhibit("painsky.fig4.zipf")
def experiments(report: Setting) -> Iterator[Plot | Table]:
    """The run in the report's `experiment` folder, or else the synthetic ones, run now."""
    saved = report.folder / "experiment"
    if (saved / "summary.json").is_file():
        files = {path.name: path.read_bytes() for path in saved.iterdir() if path.is_file()}
    else:
        files = output(experiment())
    run = json.loads(files["summary.json"])
    absent = (
        "Figures 5 and 7 need data that are not part of gtproofs. To add them, run gtproofs"
        " experiment on your own copy, into the folder experiment beside this report."
    )
    has_data = any("populations" in plot["name"] for plot in run["figures"])
    yield Table(
        "The experiments of section 8",
        f"They are rerun with {run['trials']} trials and seed {run['seed']}, and compared with the"
        f" paper only at the sizes that it plots. {run['agreement']}"
        f" {' '.join(run['credits']) if has_data else absent}",
    )
    for plot in run["figures"]:
        images = (files[f"{plot['name']}.{kind}"] for kind in ("svg", "pdf"))
        yield Plot(plot["title"], plot["caption"], *images)
    yield Table(
        "Panel by panel",
        "The values are those read from the printed figure, and the rankings those that the text"
        " states. The paper leaves details of smooth GT and PML open, so a difference there may"
        " come from our reading.",
        ["figure", "panel", "verdict", "values agree", "rankings hold", "differs"],
        run["panels"],
    )
    yield Table(
        "What they show about the hybrid",
        'Section 8 calls it "a preferable choice". At k = 0 and 1 it is Good-Turing. At larger k a'
        " factor above 1 means that it chose the worse of its two estimators, by their exact risks"
        f" at the plotted sizes. {' '.join(run['hybrid'])}",
    )
