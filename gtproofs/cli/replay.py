"""`gtproofs replay`."""

import click

import gtproofs
from gtproofs.cli.options import json_option
from gtproofs.cli.output import FAILED, UNDECIDED, print_json, printable


@click.command()
@click.argument("file")
@click.option(
    "--timeout", default="30", metavar="S", show_default=True, help="Seconds of processor time."
)
@json_option
@click.pass_context
def command(ctx: click.Context, file: str, timeout: str, as_json: bool) -> None:
    """Recheck a certificate with the kernel alone.

    Exits with 0 if it checks, be it a proof or a refutation, with 1 if it does not, and with 3
    if a proof checks but nothing is shown to meet its conditions.

    \b
    Example:
      gtproofs prove "1 + x <= exp(x)" --certificate proof.json
      gtproofs replay proof.json
    """
    result = gtproofs.replay(file, timeout)
    if as_json:
        print_json(result.to_json())
    else:
        click.echo("\n".join(map(printable, str(result).splitlines())))
    ctx.exit({"rejected": FAILED, "undecided": UNDECIDED}.get(result.verdict, 0))
