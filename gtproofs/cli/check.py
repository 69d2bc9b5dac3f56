"""`gtproofs check`."""

from __future__ import annotations

import shutil
import textwrap
from typing import TYPE_CHECKING

import click

import gtproofs
from gtproofs.cli.manuscripts import print_manuscripts
from gtproofs.cli.options import INTEGER, json_option
from gtproofs.cli.output import FAILED, UNDECIDED, print_json, print_table, printable, progress_bar

if TYPE_CHECKING:
    from gtproofs.claims.results import Result, Results
    from gtproofs.reporting.contents import Contents
    from gtproofs.reporting.slips import Slip

jobs_option = click.option(
    "--jobs", "-j", type=INTEGER, help="Worker processes; by default one for each core."
)
seed_option = click.option("--seed", type=INTEGER, default=0, help="Seed of the tested cases.")
timeout_option = click.option(
    "--timeout", default="120", metavar="SECONDS", show_default=True, help="Limit for one claim."
)
_LONGEST_REASON = 600
_MANY_ERRATA = 12
# These keep the ending to one screen.
_MOST_PAPERS, _MOST_HEADLINES, _LONGEST_HEADLINE = 3, 3, 200


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@jobs_option
@seed_option
@timeout_option
@click.option("--certificate", metavar="FILE", help="Save the proofs for `replay`.")
@click.option("--all", "everything", is_flag=True, help="List every claim, finding and link.")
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
            _print_summary(results, is_listed=everything or bool(targets))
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
    if finding := result.finding:
        paragraph(f"Amiss: {finding.amiss}", indent, 2)
        paragraph(finding.depends_on and f"This depends on {finding.depends_on}.", indent, 2)
        paragraph(finding.printed and f"Printed: {finding.printed}", indent, 2)
        paragraph(finding.printed and f"Should read: {finding.should_read}", indent, 2)
        paragraph(f"Survives: {finding.survives}", indent, 2)


def _print_summary(results: Results, is_listed: bool) -> None:
    from gtproofs.reporting.contents import Contents

    contents = Contents(results)
    if is_listed:
        _print_claims(contents)
        _print_details(contents)
    _print_failures(results)
    _print_ending(contents, is_listed)


def _print_claims(contents: Contents) -> None:
    for part in (part for part in contents.parts if part.claims):
        heading(part.title)
        print_table(([_marked(result), result.id, result.title] for result in part.claims), "  ")


def _marked(result: Result) -> str:
    return f"{result.standing}{'' if result.ok else ' (!)'}"


def _print_details(contents: Contents) -> None:
    """Each finding, in full if there are few."""
    if slips := [slip for part in contents.parts for slip in part.slips]:
        heading("Errata, most serious first")
    for slip in slips:
        claim = slip.claim
        click.echo()
        if len(slips) > _MANY_ERRATA:
            paragraph(_in_brief(slip), 2, 2)
            continue
        paragraph(
            f"{', '.join(each.id for each in slip.claims)} ({slip.kind}): {claim.title}", 2, 4
        )
        print_finding(claim, 4)
        paragraph(f"Witness: {claim.witness}." if claim.witness else "", 4, 2)
        if correction := contents.correction(claim):
            paragraph(f"Correction: {correction.id}, {correction.standing}.", 4)


def _in_brief(slip: Slip) -> str:
    return f"{slip.claim.id} ({slip.kind}): {slip.finding.amiss} {slip.caveat}"


def _print_failures(results: Results) -> None:
    if results.failures:
        heading(f"{len(results.failures)} not as declared")
    for result in results.failures:
        click.echo()
        for number, line in enumerate(result.shortfall()):
            paragraph(shortened(line), 4 if number else 2, 2)


def _print_ending(contents: Contents, is_listed: bool) -> None:
    """One screen: the tally, what matters, and how to see more."""
    from gtproofs.reporting.contents import tally
    from gtproofs.reporting.prose import counted

    results = contents.results
    heading(f"{counted(len(results), 'claim')}: {tally(results.claims) or 'only notes'}")
    if contents.parts[1:] and len(contents.papers) <= _MOST_PAPERS:
        others = [claim for part in contents.supporting for claim in part.claims]
        for name, claims in [
            *((p.name, p.claims) for p in contents.papers),
            ("Supporting", others),
        ]:
            paragraph(f"{name}: {tally(claims)}" * bool(claims), 2, 2)
    if failed := [result.id for result in results.failures]:
        paragraph(
            textwrap.shorten(f"Not as declared: {', '.join(failed)}", _LONGEST_HEADLINE), 2, 2
        )
    else:
        mended = " Each refuted claim has a correction that holds."
        paragraph("All are as declared." + mended * any(r.is_erratum for r in results))
    slips = [slip for part in contents.parts for slip in part.slips]
    gravest = [slip for part in contents.parts for slip in part.headlines]
    if gravest and (len(slips) > _MOST_HEADLINES or not is_listed):
        heading(f"What matters most, of {counted(len(slips), 'finding')}")
        for slip in gravest[:_MOST_HEADLINES]:
            words = textwrap.shorten(slip.finding.amiss, _LONGEST_HEADLINE)
            paragraph(f"{slip.claim.id} ({slip.kind}): {words} {slip.caveat}", 2, 2)
    click.echo()
    listing = "`check --all` lists every claim and finding, " * (not is_listed)
    paragraph(f"{listing}`show ID` explains a claim, and `report` writes it all up.", 0)
