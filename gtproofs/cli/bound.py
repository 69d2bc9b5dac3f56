from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import gtproofs
from gtproofs.cli.options import (
    INTEGER,
    confidence_option,
    digits_option,
    estimator_option,
    json_option,
    k_option,
    n_option,
    threshold_option,
    with_switch,
)
from gtproofs.cli.output import ended_by_ctrl_c, print_json, print_table
from gtproofs.typeset.terminal import short_of_certain

if TYPE_CHECKING:
    from gtproofs.occupancy.bounds.comparison import Bound


@click.command()
@estimator_option("gt, ml or hybrid")
@n_option
@k_option
@click.option("-m", type=INTEGER, help="Consider only distributions on at most m symbols.")
@threshold_option
@confidence_option
@digits_option
@json_option
@ended_by_ctrl_c()
def command(k: str, as_json: bool, **options: Any) -> None:
    """Bound the worst-case risk: as published, and as it truly is.

    The risk is the mean squared error in estimating M_k, the total probability of the symbols
    seen k times in n draws. For several k the risks are added.

    \b
    Examples:
      gtproofs bound --estimator gt -n 1000 -k 1
      gtproofs bound -n 1000 -k all --threshold best
    """
    result = gtproofs.bound(k=k, **options)
    if as_json:
        print_json(result.to_json())
        return
    print_table(_summary(result, k))
    click.echo()
    print_table([("published", "value", "/ worst case", ""), *_published(result)])
    for claim, note in result.notes.items():
        click.echo(f"{claim}: {note}")


def _summary(result: "Bound", k: str) -> Iterator[tuple[str, object]]:
    several = len(result.ks) > 1
    yield "estimator", with_switch(result.estimator, result.threshold)
    yield "n", result.n
    yield "k", f"{k} (the risks are added)" if several else result.ks[0]
    yield (
        "over",
        f"distributions on at most {result.m} symbols" if result.m else "all distributions",
    )
    level = short_of_certain(result.confidence)
    yield "worst case", result.worst_case
    levels = " and ".join(f"{count} of probability {p}" for p, count in result.attained_by)
    yield "lower end at", f"symbols: {levels}" if result.attained_by[1:] else result.distribution
    yield (
        "radius (16)" if several else "error (15)",
        f"at most {result.radius.upper}, with probability at least {level}",
    )


def _published(result: "Bound") -> Iterator[tuple[object, ...]]:
    truth = float(result.worst_case.upper)
    for claim, value in result.published.items():
        ratio = f"{float(value) / truth:.4f}" if truth else ""
        remark = "omits o(1/n): not a guarantee" if claim in result.asymptotic else "guarantee"
        yield claim, value, ratio, remark
