"""`gtproofs check`."""

from __future__ import annotations

import shutil
import textwrap
from itertools import groupby
from typing import TYPE_CHECKING

import click

import gtproofs
from gtproofs.cli.manuscripts import print_manuscripts
from gtproofs.cli.options import INTEGER, json_option
from gtproofs.cli.output import FAILED, UNDECIDED, print_json, print_table, printable, progress_bar

if TYPE_CHECKING:
    from gtproofs.claims.results import Result, Results

jobs_option = click.option(
    "--jobs", "-j", type=INTEGER, help="Worker processes; by default one for each core."
)
seed_option = click.option("--seed", type=INTEGER, default=0, help="Seed of the tested cases.")
timeout_option = click.option(
    "--timeout", default="120", metavar="SECONDS", show_default=True, help="Limit for one claim."
)
_LONGEST_REASON = 600
_MANY_ERRATA = 12


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@jobs_option
@seed_option
@timeout_option
@click.option("--certificate", metavar="FILE", help="Save the proofs for `replay`.")
@click.option("--all", "everything", is_flag=True, help="List every link of a manuscript.")
@json_option
@click.pass_context
def command(
    context: click.Context,
    targets: tuple[str, ...],
    jobs: int | None,
    seed: int,
    timeout: str,
    certificate: str | None,
    everything: bool,
    as_json: bool,
) -> None:
    """Check a manuscript, a derivation file, or the built-in papers.

    A TARGET is a LaTeX, Markdown or Python file, a folder, a claim's id or the start of some.

    \b
    Examples:
      gtproofs check paper.tex
      gtproofs check
      gtproofs check painsky.thm6 od
      gtproofs check mine.py --json
      gtproofs check painsky --certificate painsky.json
    """
    with progress_bar("Checking") as progress:
        results = gtproofs.check(
            *targets,
            seed=seed,
            jobs=jobs,
            timeout=timeout,
            progress=progress,
            certificate=certificate,
        )
    if as_json:
        print_json(results.to_json())
    else:
        if results.entries or not results.manuscripts:
            _print_summary(results)
        if results.manuscripts:
            print_manuscripts(results.manuscripts, everything)
    context.exit(exit_code(results))


def exit_code(results: Results) -> int:
    if results.ok:
        return 0
    is_open = all(r.verdict == "undecided" and not r.witness for r in results.failures)
    return UNDECIDED if is_open and all(link.ok for link in results.links) else FAILED


def paragraph(text: str, indent: int = 2, hanging: int = 0) -> None:
    """Print wrapped text. Nothing is printed for none."""
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    lines = textwrap.wrap(
        printable(" ".join(text.split())),
        width,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_long_words=False,
        break_on_hyphens=False,
    )
    for line in lines:
        click.echo(line)


def heading(text: str) -> None:
    click.secho(f"\n{printable(text)}", bold=True)


def shortened(reason: str) -> str:
    return textwrap.shorten(reason, _LONGEST_REASON, placeholder=" [...]")


def print_finding(result: Result, indent: int) -> None:
    if result.finding:
        paragraph(f"Amiss: {result.finding.amiss}", indent, 2)
        paragraph(f"Survives: {result.finding.survives}", indent, 2)


def _print_summary(results: Results) -> None:
    for paper, claims in groupby(results, key=lambda result: result.paper):
        heading(paper)
        print_table(([_marked(result), result.id, result.title] for result in claims), "  ")
    tally = ", ".join(f"{count} {verdict}" for verdict, count in results.counts.items() if count)
    heading(f"{len(results)} claim{'s' * (len(results) != 1)}: {tally or 'only notes'}")
    if trusting := sum(bool(set(result.assumes) - {result.id}) for result in results):
        paragraph(f"Assumptions stand under {trusting} of them.")
    if not results.failures:
        refuted = any(result.is_erratum for result in results)
        errata = " Each refuted claim is a declared erratum whose correction holds."
        paragraph("All are as their derivations declare." + errata * refuted)
    if errata_found := [result for result in results.errata if result.ok]:
        heading("Errata, most serious first")
        is_long = len(errata_found) > _MANY_ERRATA
        if is_long:
            paragraph("`gtproofs show ID` gives the witness, the correction and what survives.")
        for result in errata_found:
            _print_erratum(result, results, briefly=is_long)
    if results.failures:
        heading(f"{len(results.failures)} not as declared")
        for result in results.failures:
            _print_failure(result)


def _marked(result: Result) -> str:
    return f"{result.standing}{'' if result.ok else ' (!)'}"


def _print_erratum(result: Result, results: Results, briefly: bool) -> None:
    finding = result.finding
    assert finding is not None
    click.echo()
    if briefly and not finding.headline:
        paragraph(f"{result.id} ({finding.flaw}): {finding.amiss}", 2, 2)
        return
    paragraph(f"{result.id} ({finding.flaw}): {result.title}", 2, 4)
    print_finding(result, 4)
    if result.witness:
        paragraph(f"Witness: {result.witness}.", 4, 2)
    if result.correction:
        paragraph(f"Correction: {result.correction}, {results[result.correction].standing}.", 4)


def _print_failure(result: Result) -> None:
    click.echo()
    for number, line in enumerate(result.shortfall()):
        paragraph(shortened(line), 4 if number else 2, 2)
