from typing import Any

import click

import gtproofs
from gtproofs.cli.options import (
    digits_option,
    distribution_options,
    estimator_option,
    json_option,
    k_option,
    n_option,
    threshold_option,
    with_switch,
)
from gtproofs.cli.output import ended_by_ctrl_c, print_json, print_table

_LONGEST_FRACTION = 80


@click.command()
@estimator_option("gt, ml, hybrid, laplace, add:c=1/2, or linear:a=A,b=B for A*Phi_k + B*Phi_(k+1)")
@n_option
@k_option
@distribution_options
@threshold_option
@digits_option
@json_option
@ended_by_ctrl_c()
def command(as_json: bool, **options: Any) -> None:
    """Enclose an estimator's mean squared error on one distribution.

    The estimate is of M_k, the total probability of the symbols seen k times in n draws. For
    several k the risks are added.

    \b
    Example:
      gtproofs risk --estimator gt -n 1000 -k 1 --dist zipf:m=10000,s=1.01
    """
    result = gtproofs.risk(**options)
    if as_json:
        print_json(result.to_json())
        return
    rows = [
        ("estimator", with_switch(result.estimator, result.threshold)),
        ("distribution", result.distribution),
        ("n", result.n),
    ]
    if result.bias is None:
        table = [(part.k, part.risk, part.bias, part.variance) for part in result.parts]
        print_table([("k", "risk", "bias", "variance"), *table])
        click.echo()
        rows += [("total risk", result.risk)]
    else:
        rows += [("k", result.parts[0].k), ("risk", result.risk)]
        rows += [("bias", result.bias), ("variance", result.variance)]
    if result.exact is not None:
        short = len(str(result.exact)) <= _LONGEST_FRACTION
        rows.append(("exact risk", result.exact if short else "a long fraction, given by --json"))
    rows += [("note", note) for note in result.notes]
    print_table(rows)
