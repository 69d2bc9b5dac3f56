"""gtproofs estimate"""

import csv
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

import click

import gtproofs
from gtproofs.cli.options import (
    INTEGER,
    confidence_option,
    estimator_option,
    json_option,
    k_option,
    threshold_option,
)
from gtproofs.typeset.terminal import printable, spreadsheet_text

if TYPE_CHECKING:
    from gtproofs.occupancy.estimation import Estimation


@click.command("estimate")
@click.argument("file")
@k_option
@confidence_option
@estimator_option("gt, ml, hybrid, laplace, add:c=1/2, smooth-gt, sgt or pml")
@click.option(
    "--layout",
    metavar="L",
    help="counts, histogram, columns, rows, long, mothur, uniq, tokens or lines. "
    "Needed only where the file does not show it.",
)
@click.option("--item", metavar="COL", help="The column of items. Alone, each row is one draw.")
@click.option(
    "--count",
    metavar="COL",
    multiple=True,
    help="The column of counts. Repeat it, or give FIRST..LAST, for several.",
)
@click.option("--sample", metavar="COL", help="The column that names the samples.")
@click.option("--ignore", metavar="NAME", multiple=True, help="A row or column to leave out.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--header/--no-header", default=None, help="Whether the first row holds headings.")
@threshold_option
@click.option(
    "--interval",
    type=click.Choice(["adaptive", "chebyshev"]),
    default="adaptive",
    help="adaptive (the default), or chebyshev: Painsky's (15) and (16).",
)
@click.option(
    "--simultaneous/--marginal",
    default=True,
    help="With several k, the confidence is for all at once (the default) or for each alone.",
)
@click.option("-m", type=INTEGER, help="The number of possible items, for laplace, add-c and pml.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV; notes go to stderr.")
@json_option
def command(file: str, as_csv: bool, as_json: bool, **options: Any) -> None:
    """Estimate how much a sample has not seen, with a guaranteed interval.

    M_k is the total probability of the items seen exactly k times; M_0 is the chance that the
    next draw is new.
    FILE holds counts, a histogram, a table of samples or raw tokens; - is standard input.

    \b
    Examples:
      gtproofs estimate counts.csv
      gtproofs estimate otu_table.tsv -k 0-2 --confidence 0.99 --csv
      gtproofs estimate records.tsv --item species --sample site
      sort words.txt | uniq -c | gtproofs estimate - --estimator sgt -k 0-5
    """
    if as_csv and as_json:
        raise click.UsageError("give --csv or --json, not both")
    result = gtproofs.estimate(file, **options)
    if as_json:
        sys.stdout.writelines(result.json_text())
    elif as_csv:
        _print_csv(result)
        click.echo("\n".join(result.explanation()), err=True)
    else:
        click.echo(result)
    sys.stdout.flush()


def _print_csv(result: "Estimation") -> None:
    from gtproofs.occupancy.estimation import COLUMNS

    as_text = cache(lambda name: spreadsheet_text(printable(name)))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows((as_text(name), *figures) for name, *figures in result.records())
