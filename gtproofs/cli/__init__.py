"""The command line. Each command is `command` in the module of its name."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from gtproofs.cli.output import BAD_INPUT, BROKEN_PIPE, INTERRUPTED, printable
from gtproofs.errors import InputError

COMMANDS = (
    "check",
    "show",
    "prove",
    "lemmas",
    "replay",
    "risk",
    "bound",
    "plan",
    "accrual",
    "estimate",
    "experiment",
    "report",
)


def _leave_quietly() -> NoReturn:
    """Python would complain as it flushes, and click's exit code 1 would mean refuted."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    raise SystemExit(BROKEN_PIPE)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"gtproofs.cli.{name}").command if name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)  # which prints --help
        except BrokenPipeError:
            _leave_quietly()

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack some of a name's letters
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            _leave_quietly()
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except click.UsageError as error:
            cause = error.format_message()
        except InputError as error:
            cause = error.for_command_line()
        except MemoryError:
            cause = "there is not enough memory for this input"
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        click.echo(f"error: {printable(cause)}", err=True)
        raise SystemExit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gtproofs")
def main() -> None:
    """Verify statistical bounds, and put guaranteed intervals on Good-Turing estimates.

    \b
    Examples:
      gtproofs check
      gtproofs prove "log(1+x) <= x" --where "x > -1"
      gtproofs estimate counts.csv
    """


def run() -> None:
    """`main` as a whole program. Collecting garbage would be much of a short command's time."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    main()
