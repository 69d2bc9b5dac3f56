"""The experiment's page of findings in Markdown, and its tables in CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gtproofs.counts.cells import spreadsheet_text
from gtproofs.occupancy.experiment import findings, paper
from gtproofs.occupancy.experiment.tables import Row, Study

if TYPE_CHECKING:
    from gtproofs.occupancy.experiment.running import Experiment


def as_csv(rows: Sequence[Row]) -> bytes:
    records = [row.to_json() | {"population": spreadsheet_text(row.population)} for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode(errors="backslashreplace")


def as_markdown(result: "Experiment", figures: Sequence[str], credits: Sequence[str]) -> bytes:
    return "\n".join(_page(result, figures, credits)).encode(errors="backslashreplace")


def _plain(text: str) -> str:
    """Users' text, kept from being read as Markdown or HTML."""
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", " ".join(text.split()))


def _page(result: "Experiment", figures: Sequence[str], credits: Sequence[str]) -> Iterator[str]:
    yield "# Painsky's experiments, rerun\n"
    yield (
        "Section 8 of A. Painsky, *Convergence Guarantees for the Good-Turing Estimator*, JMLR 23 "
        f"(2022). Written by `gtproofs experiment`, with {result.trials} trials and seed "
        f"{result.seed}. {result.agreement}\n"
    )
    if result.findings:
        yield "## What reproduces\n"
        yield (
            "A plotted value, which a model read from the published figure, agrees if it is within "
            f"a factor {findings.FACTOR:g} of ours ({findings.STAND_IN_FACTOR:g} on a stand-in; "
            "their square roots for the MAE), "
            f"give or take {findings.STANDARD_ERRORS} standard errors. A ranking stated in the "
            "paper's text holds unless it is reversed, by more than that many standard errors, at "
            "half of the sample sizes. A panel reproduces if every check agrees, and partly if at "
            "least half do. The paper leaves details of smooth GT and PML open, and its code was "
            "not available, so a difference there may come from our reading of them.\n"
        )
        rule = ["---"] * len(findings.SUMMARY_HEADINGS)
        summaries = (map(_plain, finding.summary()) for finding in result.findings)
        for cells in (findings.SUMMARY_HEADINGS, rule, *summaries):
            yield f"| {' | '.join(cells)} |"
        yield ""
    yield "## Data\n"
    yield from (f"- {_described(study)}" for study in result.studies)
    yield from (f"- {_plain(credit)}" for credit in credits)
    yield "\n## Figures\n"
    yield from (f"![{name}]({name})\n" for name in figures)
    if result.findings:
        yield "## Panel by panel\n"
    for finding in result.findings:
        figure, panel, verdict, *_ = finding.summary()
        yield f"### Figure {figure}, {_plain(panel)}: {verdict}\n"
        for check in (*finding.rankings, *finding.values):
            mark = "Agrees" if check.agrees else "**Differs**"
            yield f"- {mark}: {'; '.join(filter(None, (check.text, check.explanation)))}."
        yield ""


def _described(study: Study) -> str:
    law = study.distribution
    text = f"**{_plain(study.title)}**: {_plain(law.name)}, {law.size:,} symbols."
    if study.stand_in and study.setting:
        draws, items = paper.TOTALS[study.setting]
        text += f" These are not the paper's data, which have {items:,} symbols in {draws:,} draws."
    return " ".join([text, *map(_plain, law.notes)])
