"""What every command prints, and the codes it exits with."""

import json
import signal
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
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn(label),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        auto_refresh=False,  # with a second thread, workers are slower to start
    )
    task = bar.add_task(label, total=None)

    def move(done: int, total: int) -> None:
        if done or bar.console.is_terminal:  # in a log, bad input should be one line and no more
            bar.start()
            bar.update(task, completed=done, total=total, refresh=True)

    try:
        yield move
    finally:
        if bar.live.is_started:
            bar.stop()
