from typing import Any

import click

import gtproofs
from gtproofs.cli.options import (
    INTEGER,
    confidence_option,
    estimator_option,
    json_option,
    k_option,
    threshold_option,
    with_switch,
)
from gtproofs.cli.output import print_json
from gtproofs.typeset.terminal import short_of_certain


@click.command()
@click.option("--error", required=True, help="The largest acceptable error, such as 0.01.")
@confidence_option
@k_option
@estimator_option("gt, ml or hybrid")
@click.option("-m", type=INTEGER, help="The number of possible items, if it is known.")
@threshold_option
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Find how many draws guarantee an error, on any distribution.

    The estimate is of M_k, the total probability of the items seen k times. M_0 is the missing
    mass.

    \b
    Example:
      gtproofs plan --error 0.01 --confidence 0.95
    """
    result = gtproofs.plan(**options)
    if as_json:
        print_json(result.to_json())
        return
    what = "every estimate asked for" if result.ks[1:] else f"the estimate of M_{result.ks[0]}"
    scope = f"distribution on at most {result.m} items" if result.m else "distribution"
    click.echo(f"n = {result.n}")
    click.echo(
        f"With that many independent draws from any {scope}, {what}\n"
        f"is within {float(result.error)} of the truth with probability at least "
        f"{short_of_certain(result.confidence)}.\n"
        f"Estimator: {with_switch(result.estimator, result.threshold)}."
    )
