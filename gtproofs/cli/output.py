"""What every command prints, and the codes it exits with."""

import json
import signal
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import click

from gtproofs.typeset.terminal import aligned
from gtproofs.typeset.terminal import printable as printable

FAILED = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERRUPTED = 130
BROKEN_PIPE = 141  # as a shell reports SIGPIPE
_BAR = 30  # characters


class Progress(Protocol):
    def __call__(self, done: int, total: int, /) -> None: ...


def print_json(document: dict[str, Any]) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def print_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    """Print rows in left-aligned columns."""
    click.echo("\n".join(indent + line for line in aligned(rows)))


@contextmanager
def ended_by_ctrl_c() -> Iterator[None]:
    """For work with nothing to tidy up: Python's handler would wait for a long call into FLINT."""
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on stderr, moved by calling the result with (done, total)."""
    start, line = time.monotonic(), ""
    is_terminal = sys.stderr.isatty()

    def move(done: int, total: int) -> None:
        nonlocal line
        if done or is_terminal:  # in a log, bad input should be one line and no more
            bar = "#" * (_BAR * done // max(total, 1))
            line = f"{label} [{bar:{_BAR}}] {done}/{total}, {time.monotonic() - start:.0f} s"
            click.echo(f"\r{line}" * is_terminal, nl=False, err=True)

    try:
        yield move
    finally:
        if line:
            click.echo("" if is_terminal else line, err=True)
