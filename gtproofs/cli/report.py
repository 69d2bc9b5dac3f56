"""`gtproofs report`."""

from typing import Any

import click

import gtproofs
from gtproofs.cli.check import exit_code, jobs_option, seed_option, timeout_option
from gtproofs.cli.manuscripts import print_manuscripts
from gtproofs.cli.options import json_option
from gtproofs.cli.output import print_json, printable, progress_bar


@click.command("report")
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option(
    "--out", default="gtproofs-report", show_default=True, metavar="DIR", help="Where to write."
)
@jobs_option
@seed_option
@timeout_option
@json_option
@click.pass_context
def command(
    context: click.Context, targets: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Check claims, and write the results as a page, a report and letters.

    Takes the targets of `check`, and exits as it does. The report is written whatever the verdicts.

    \b
    Examples:
      gtproofs report --out reports
      gtproofs report mine.py --out review
      gtproofs report paper.tex --out review
    """
    with progress_bar("Reporting") as progress:
        written = gtproofs.report(*targets, progress=progress, **options)
    results = written.results
    if as_json:
        print_json(written.to_json())
    else:
        from gtproofs.reporting.contents import tally

        if results.entries or not results.manuscripts:
            click.echo(f"Verdicts: {tally(results.claims) or 'none, only notes'}.")
        if results.manuscripts:
            print_manuscripts(results.manuscripts, everything=False)
        if results.failures:
            click.echo(f"Not as declared: {', '.join(claim.id for claim in results.failures)}.")
        click.echo(printable("Wrote {} and {}".format(*written.files)))
        for letter in (path for path in written.files if path.name.startswith("letter")):
            click.echo(printable(f"Wrote {letter}"))
    context.exit(exit_code(results))
