"""The experiment's page of findings in Markdown, its summary in JSON, and its tables in CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from gtproofs.occupancy.experiment import findings, paper
from gtproofs.occupancy.experiment.results import Experiment
from gtproofs.occupancy.experiment.tables import Row, Study
from gtproofs.typeset.terminal import printable, spreadsheet_text

if TYPE_CHECKING:
    from gtproofs.occupancy.experiment.figures import Figure


def as_csv(rows: Sequence[Row]) -> bytes:
    records = [
        row.to_json() | {"population": spreadsheet_text(printable(row.population))} for row in rows
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode(errors="backslashreplace")


def as_markdown(result: Experiment, captions: Mapping[str, str], credits: Sequence[str]) -> bytes:
    return "\n".join(_page(result, captions, credits)).encode(errors="backslashreplace")


def as_json(result: Experiment, figures: Sequence["Figure"], credits: Sequence[str]) -> bytes:
    """What a report needs, so that it can show a run whose data it does not have."""
    summary = {
        "seed": result.seed,
        "trials": result.trials,
        "agreement": result.agreement,
        "figures": [{"name": f.name, "title": f.title, "caption": f.caption} for f in figures],
        "panels": [[*finding.summary()[:-1], finding.caveat] for finding in result.findings],
        "hybrid": result.hybrid,
        "credits": list(credits),
    }
    return json.dumps(summary, indent=1).encode() + b"\n"


def _plain(text: str) -> str:
    """Users' text, kept from being read as Markdown or HTML."""
    return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", printable(" ".join(text.split())))


def _page(result: Experiment, captions: Mapping[str, str], credits: Sequence[str]) -> Iterator[str]:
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
            "half of the sizes that the paper plots. A panel reproduces if every check agrees, and "
            "partly if at least half do. The paper leaves details of smooth GT and PML open, and "
            "its code was not available, so the last column says where a difference may come from "
            "our reading of them.\n"
        )
        rule = ["---"] * len(findings.SUMMARY_HEADINGS)
        summaries = (map(_plain, (*f.summary(), f.caveat)) for f in result.findings)
        for cells in (findings.SUMMARY_HEADINGS, rule, *summaries):
            yield f"| {' | '.join(cells)} |"
        yield ""
    if result.hybrid:
        yield "## The hybrid\n"
        yield (
            'The text calls the hybrid "a preferable choice". At k = 0 and 1 it is GT. At the '
            "largest k of each row, by the exact risks at the plotted sizes:\n"
        )
        yield from (f"- {_plain(line)}" for line in result.hybrid)
        yield ""
    yield "## Data\n"
    yield from (f"- {_described(study)}" for study in result.studies)
    yield from (f"- {_plain(credit)}" for credit in credits)
    yield "\n## Figures\n"
    yield from (f"![{name}]({name})\n\n{caption}\n" for name, caption in captions.items())
    if result.findings:
        yield "## Panel by panel\n"
    for finding in result.findings:
        figure, panel, verdict, *_ = finding.summary()
        yield f"### Figure {figure}, {_plain(panel)}: {verdict}\n"
        for check in (*finding.rankings, *finding.values):
            mark = "Agrees" if check.agrees else "**Differs**"
            reading = check.reading and f"this depends on our reading of {check.reading}"
            yield f"- {mark}: {'; '.join(filter(None, (check.text, check.explanation, reading)))}."
        yield ""


def _described(study: Study) -> str:
    law = study.distribution
    text = f"**{_plain(study.title)}**: {_plain(law.name)}, {law.size:,} symbols."
    if study.stand_in and study.setting:
        draws, items = paper.TOTALS[study.setting]
        text += f" These are not the paper's data, which have {items:,} symbols in {draws:,} draws."
    return " ".join([text, *map(_plain, law.notes)])
