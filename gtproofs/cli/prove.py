"""`gtproofs prove`."""

import re

import click

import gtproofs
from gtproofs.cli.options import json_option
from gtproofs.cli.output import FAILED, UNDECIDED, print_json, printable

_EXIT_CODES = {"proved": 0, "refuted": FAILED, "undecided": UNDECIDED}


class _TakesFormulas(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A leading space keeps a claim such as `-x <= 1` from being taken for an option."""
        is_formula = re.compile(r"(?!--\w[\w-]+=)-.*[<>=≤≥≠⩽⩾~→]", re.DOTALL).match
        return super().parse_args(ctx, [f" {arg}" if is_formula(arg) else arg for arg in args])


@click.command(cls=_TakesFormulas)
@click.argument("claim")
@click.option("--where", multiple=True, metavar="COND", help="A condition; may be repeated.")
@click.option("--integer", multiple=True, metavar="NAME", help="An integer variable; likewise.")
@click.option("--random", multiple=True, metavar="NAME", help="A random variable; likewise.")
@click.option("--best", metavar="NAME", help="Find the best value of this constant.")
@click.option("--timeout", default="10", metavar="S", show_default=True, help="Seconds allowed.")
@click.option("--certificate", metavar="FILE", help="Save the proof or refutation for `replay`.")
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    claim: str,
    where: tuple[str, ...],
    integer: tuple[str, ...],
    random: tuple[str, ...],
    best: str | None,
    timeout: str,
    certificate: str | None,
    as_json: bool,
) -> None:
    """Prove or refute an identity or inequality.

    Exits with 0 if it is proved, 1 if it is refuted and 3 if it stays undecided.

    \b
    Examples:
      gtproofs prove "log(1+x) <= x" --where "x > -1"
      gtproofs prove 'n! >= (n/e)^n' --where "n >= 1" --integer n
      gtproofs prove "P[X >= a] <= E[X]/a" --where "X >= 0, a > 0" --random X
      gtproofs prove "log(1+x) <= C*sqrt(x)" --where "x > 0" --best C
    """
    decision = gtproofs.prove(claim, where, integer, timeout, certificate, random=random, best=best)
    if as_json:
        print_json(decision.to_json())
    else:
        click.echo("\n".join(map(printable, str(decision).splitlines())))
    if certificate is not None and decision.verdict == "undecided":
        click.echo("No certificate was written.", err=True)
    ctx.exit(_EXIT_CODES[decision.verdict])
