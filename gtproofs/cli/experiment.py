from typing import Any

import click

import gtproofs
from gtproofs.cli.options import INTEGER, json_option
from gtproofs.cli.output import FAILED, print_json, print_table, printable, progress_bar


@click.command()
@click.option("--out", required=True, metavar="DIR", help="The folder for plots and tables.")
@click.option(
    "--population",
    "populations",
    multiple=True,
    metavar="FILE",
    help="A counts file to draw samples from. May be repeated.",
)
@click.option(
    "--stand-in",
    "stand_ins",
    type=(click.Choice(["hamilton", "biota", "census"]), str),
    multiple=True,
    metavar="ROW FILE",
    help="A counts file to compare with the hamilton, biota or census row of Figure 5.",
)
@click.option("--seed", type=INTEGER, default=0, show_default=True, help="Fixes every sample.")
@click.option("--trials", type=INTEGER, default=1000, show_default=True, help="Samples at each n.")
@click.option("--synthetic/--no-synthetic", default=True, help="Run Zipf, uniform and step too.")
@click.option("-n", metavar="N,N,...", help="Sample sizes for each --population.")
@click.option("-k", metavar="K,K,...", help="The k's for each --population.  [default: 0,1,8]")
@click.option("--layout", help="The counts files' layout, as in `estimate`.")
@click.option("--credit", "credits", multiple=True, help="A line on where the data come from.")
@json_option
def command(
    out: str, stand_ins: tuple[tuple[str, str], ...], as_json: bool, **options: Any
) -> None:
    """Rerun the experiments behind Painsky's Figures 4 to 7.

    Writes plots of the MSE and MAE of six estimators, the tables behind them, and what does and
    does not reproduce. Exits with 1 if simulation and exact risk disagree.

    \b
    Example:
      gtproofs experiment --population counts.csv --out results
    """
    from gtproofs.occupancy.experiment.findings import SUMMARY_HEADINGS

    if len(dict(stand_ins)) < len(stand_ins):
        raise gtproofs.InputError("each row of Figure 5 takes one stand-in")
    with progress_bar("Simulating") as progress:
        result = gtproofs.experiment(out, stand_ins=dict(stand_ins), progress=progress, **options)
    if as_json:
        print_json(result.to_json())
    else:
        if result.findings:
            print_table([SUMMARY_HEADINGS, *((*f.summary(), f.caveat) for f in result.findings)])
            click.echo("\nThe hybrid, by its exact risk:\n  " + "\n  ".join(result.hybrid))
            click.echo()
        click.echo(result.agreement)
        click.echo(printable(f"Wrote {len(result.files)} files; start with {result.files[-1]}"))
    if result.disagreements:
        raise SystemExit(FAILED)
