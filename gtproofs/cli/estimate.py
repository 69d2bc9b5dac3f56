"""gtproofs estimate"""

import csv
import io
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from math import ceil, log10
from typing import TYPE_CHECKING, Any

import click

import gtproofs
from gtproofs.cli.options import INTEGER, confidence_option, estimator_option, json_option, k_option
from gtproofs.cli.output import print_json, print_table, printable, short_of_certain

if TYPE_CHECKING:
    from gtproofs.occupancy.estimating import Estimation, Occupancy, SampleEstimates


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

    M_k is the total probability of the items seen exactly k times; M_0 is the missing mass.
    FILE holds counts, a histogram, a table of samples or raw tokens; - is standard input.

    \b
    Examples:
      gtproofs estimate counts.csv
      gtproofs estimate otu_table.tsv -k 0-2 --confidence 0.99 --csv
      sort words.txt | uniq -c | gtproofs estimate - --estimator sgt -k 0-5
    """
    if as_csv and as_json:
        raise click.UsageError("give --csv or --json, not both")
    result = gtproofs.estimate(file, **options)
    if as_json:
        print_json(result.to_json())
        return
    if as_csv:
        _print_csv(result)
    else:
        header = ("sample", "n", "distinct", "k", "items", "estimate", "lower", "upper")
        print_table([header, *(row for sample in result.samples for row in _rows(sample))])
        click.echo()
    click.echo("\n".join(map(printable, _explanation(result))), err=as_csv)


def _rows(sample: "SampleEstimates") -> Iterator[tuple[object, ...]]:
    start = (sample.name, sample.n, sample.distinct)
    if not sample.n:
        yield (*start, "", "", "empty", "", "")
    # A run of consecutive k that are all known to be 0 takes one line.
    runs = groupby(enumerate(sample.occupancy), lambda at: at[1].known_zero and at[1].k - at[0] + 1)
    for zeros, run in runs:
        rows = [row for _, row in run]
        if zeros:
            span = f"{rows[0].k}-{rows[-1].k}" if rows[1:] else rows[0].k
            yield (*start, span, 0, 0, 0, 0)
        else:
            yield from ((*start, row.k, row.items or "unseen", *_figures(row)) for row in rows)


def _figures(row: "Occupancy") -> tuple[str, str, str]:
    """Enough digits to show the interval's width, with its ends rounded outwards."""
    from gtproofs.typeset.enclosures import Enclosure

    digits = 2 + max(2, ceil(log10(row.upper / (row.upper - row.lower))))
    ends = Enclosure.between(Fraction(row.lower), Fraction(row.upper), digits)
    return f"{row.estimate:.{digits}g}", ends.lower, ends.upper


def _explanation(result: "Estimation") -> Iterator[str]:
    from gtproofs.counts.samples import LAYOUTS

    meaning = LAYOUTS.get(result.layout, "by sheet")
    yield f"Layout: {result.layout} ({meaning}). Estimator: {result.estimator}."
    yield "An estimate is the total probability of all the items seen k times, not of one item."
    claim = "A sample's intervals hold together" if result.simultaneous else "Each interval holds"
    level = f"{short_of_certain(result.confidence) * 100:.14g}%"
    yield f"{claim} with probability at least {level} ({result.interval})."
    yield result.assumption
    yield from result.notes
    affected: dict[str, list[str]] = {}
    for sample in result.samples:
        for note in sample.notes:
            affected.setdefault(note, []).append(sample.name)
    for note, names in affected.items():
        listed = ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
        yield note if len(result.samples) == 1 else f"{listed}: {note}"


def _print_csv(result: "Estimation") -> None:
    from gtproofs.counts.cells import spreadsheet_text

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["name", "n", "distinct", "k", "items", "estimate", "lower", "upper"])
    for sample in result.samples:
        start = (spreadsheet_text(printable(sample.name)), sample.n, sample.distinct)
        rows = [(*start, r.k, r.items, r.estimate, r.lower, r.upper) for r in sample.occupancy]
        writer.writerows(rows if sample.n else [start + ("",) * 5])
    click.echo(text.getvalue(), nl=False)
