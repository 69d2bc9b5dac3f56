"""Options that several commands share."""

from collections.abc import Callable

import click

from gtproofs.arguments import whole_number


class _WholeNumber(click.ParamType):
    name = "integer"

    def convert(
        self, value: str | int, param: click.Parameter | None, ctx: click.Context | None
    ) -> int:
        return whole_number(value, param.opts[0] if param else "the value")


INTEGER = _WholeNumber()

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

n_option = click.option("-n", type=INTEGER, required=True, help="The number of draws.")

k_option = click.option(
    "-k",
    metavar="K",
    multiple=True,  # or a repeated -k would silently replace the first
    callback=lambda context, option, values: ",".join(values or ["0"]),
    help="Times seen: 0 (unseen items, the default), or several: 0,1,5 or 0-7 or, given n, all.",
)

confidence_option = click.option(
    "--confidence", default="0.95", metavar="C", show_default=True, help="How surely it must hold."
)

threshold_option = click.option(
    "--threshold",
    metavar="NUMBER|best",
    help="The last k at which the hybrid uses Good-Turing; best is the paper's k* for the k's "
    "asked.  [default: n^(2/5)]",
)

digits_option = click.option(
    "--digits", type=INTEGER, default=12, show_default=True, help="Significant digits."
)


def estimator_option(choices: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--estimator", default="hybrid", metavar="E", show_default=True, help=f"{choices}."
    )


def with_switch(estimator: str, threshold: int | None) -> str:
    """The estimator's name, and for the hybrid where it switches."""
    if estimator != "hybrid":
        return estimator
    return f"hybrid: gt for k <= {threshold}, ml above"


def distribution_options(command: Callable[..., None]) -> Callable[..., None]:
    """--dist, with the two options that say how to read it from a file."""
    command = click.option("--layout", help="The counts file's layout, as in `estimate`.")(command)
    command = click.option("--sample", help="Which sample, if the file has several.")(command)
    return click.option(
        "--dist",
        required=True,
        help="uniform:m=100, zipf:m=10000,s=1.01, step:m=10000, geometric:q=1/10, powerlaw:s=2, "
        "weights:3,2,1, or a counts file.",
    )(command)
