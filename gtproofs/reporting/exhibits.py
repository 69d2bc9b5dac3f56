"""Which figures and tables go with a set of claims. Their libraries load only if there are any."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

_FIGURES = {
    "painsky.fig1.shape": "bounded-alphabet",
    "painsky.fig2": "gt-against-ml",
    "painsky.fig3.gain": "simultaneous",
    "od.ex.power": "accrual",
    "od.thm1": "missing-mass",
}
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
GAPS_CAPTION = (
    "The true worst case is the supremum of the mean squared error over all distributions, enclosed"
    " rigorously. Each percentage is how far the published bound lies above it; a range reflects"
    " the width of the enclosure. A starred bound omits a term of order o(1/n), and so guarantees"
    " nothing at a given n. Where a formula is singular in print, its corrected form is used."
)


@dataclass(frozen=True)
class Plot:
    name: str
    claim: str
    title: str
    caption: str
    svg: bytes
    pdf: bytes


@dataclass(frozen=True)
class Gaps:
    """How far the published bounds for one estimator are from the true worst case."""

    title: str
    headings: list[str]
    rows: list[list[str]]


def plots(ids: Container[str], progress: Callable[[int, int], None] | None = None) -> list[Plot]:
    wanted = [claim for claim in _FIGURES if claim in ids]
    found: list[Plot] = []
    for claim in wanted:
        from gtproofs.reporting.figures import drawn

        if progress:
            progress(len(found), len(wanted))
        found.append(Plot(_FIGURES[claim], claim, *drawn(_FIGURES[claim])))
    if progress and wanted:
        progress(len(found), len(wanted))
    return found


def gaps(ids: Container[str]) -> list[Gaps]:
    tables = []
    for title, estimator, cases, bounds in _TABLES:
        if names := {f"painsky.{id}": n for id, n in bounds.items() if f"painsky.{id}" in ids}:
            from gtproofs.occupancy.bounds.published import ASYMPTOTIC

            starred = [name + "*" * (claim in ASYMPTOTIC) for claim, name in names.items()]
            headings = [*"nkm"[: len(cases[0])], "n × true worst case", *starred]
            tables.append(Gaps(title, headings, [_row(estimator, case, names) for case in cases]))
    return tables


def _row(estimator: str, case: Sequence[Any], claims: Iterable[str]) -> list[str]:
    from gtproofs.occupancy.bounds.comparison import bound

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
