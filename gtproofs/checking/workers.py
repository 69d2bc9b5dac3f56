"""Checking claims in worker processes, so that one that hangs or crashes costs only itself."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Generator, Sequence
from contextlib import redirect_stdout, suppress
from multiprocessing.connection import Connection, wait
from threading import Thread

from gtproofs.checking.discovery import Item, mistake
from gtproofs.checking.scheduling import Schedule
from gtproofs.checking.verdicts import undecided, verdict_on
from gtproofs.claims.results import Result
from gtproofs.errors import InputError
from gtproofs.kernel.theorems import Refused
from gtproofs.runtime.processes import cap_memory

_SECONDS_TO_START = 300
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_MACHINERY = tuple(os.path.join(_PACKAGE, folder, "") for folder in ("kernel", "prover"))


def checked(item: Item, seed: int) -> Result:
    """Check in this process. A mistake in a user's proof is bad input, and raises InputError."""
    try:
        with redirect_stdout(sys.stderr):
            return verdict_on(item, seed)
    except (MemoryError, RecursionError) as error:
        return undecided(item, f"The check ran out of room: {mistake(error, item.entry.location)}.")
    except (Exception, SystemExit) as error:
        message = mistake(error, item.entry.location)
        if not isinstance(error, InputError | Refused) and (place := _inside_prover(error)):
            return undecided(item, f"A fault in gtproofs ({place}) stopped the check: {message}.")
        if item.is_built_in:
            return undecided(item, f"A mistake stopped the check: {message}.")
        raise InputError(message) from None


def _inside_prover(error: BaseException) -> str:
    """The innermost place in the prover or kernel that the error passed through, if any."""
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(_MACHINERY)
    ]
    return f"{os.path.relpath(frames[-1].filename, _PACKAGE)}:{frames[-1].lineno}" if frames else ""


def in_workers(
    items: Sequence[Item], seed: int, jobs: int, timeout: float
) -> Generator[Result, None, None]:
    """Each item's result, as it arrives. Closing the iterator ends every worker."""
    places = {item.entry: place for place, item in enumerate(items)}
    schedule, workers = Schedule(list(places)), list[_Worker]()
    try:
        while places:
            while len(workers) < min(jobs, len(places)):
                workers.append(_Worker(items, seed))
            for worker in workers:
                if worker.item is None and (entry := schedule.next_for(worker)):
                    worker.give(places[entry], timeout)
                    worker.item = items[places[entry]]
            busy = {worker.connection: worker for worker in workers if worker.item}
            patience = min(worker.deadline for worker in busy.values()) - time.monotonic()
            wait(list(busy), min(max(patience, 0), 1))
            for worker in busy.values():
                item = worker.item
                assert item is not None
                news = worker.news(timeout)
                if isinstance(news, InputError):
                    raise news
                if isinstance(news, Result):
                    worker.item = None
                    del places[item.entry]
                    yield news
                elif news:
                    worker.stop()
                    workers.remove(worker)
                    del places[item.entry]
                    yield undecided(item, news)
                    for entry in schedule.lose(worker, item.entry):
                        reason = f"It cites {item.entry.id}, whose check did not finish."
                        yield undecided(items[places.pop(entry)], reason)
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self, items: Sequence[Item], seed: int) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(theirs, items, seed))
        self.process.start()
        theirs.close()
        self.item: Item | None = None
        self.is_ready, self.deadline = False, 0.0

    def give(self, place: int, timeout: float) -> None:
        self.deadline = time.monotonic() + (timeout if self.is_ready else _SECONDS_TO_START)
        with suppress(OSError):  # if it has died, `news` will say so
            self.connection.send(place)

    def news(self, timeout: float) -> Result | InputError | str:
        """A result, a user's mistake, why the worker is lost, or "" while it is at work."""
        try:
            if not self.connection.poll():
                is_late = time.monotonic() > self.deadline
                return f"The check was stopped after {timeout:g} s." if is_late else ""
            message = self.connection.recv()
        except (EOFError, OSError):
            self.process.join(1)
            if not self.is_ready:
                return InputError(
                    "a worker could not start; a script must call check"
                    ' under `if __name__ == "__main__":`, or with jobs=0'
                )
            return f"The check crashed its worker (exit code {self.process.exitcode})."
        if message is None:
            self.is_ready, self.deadline = True, time.monotonic() + timeout
        return message or ""

    def stop(self) -> None:
        self.process.kill()  # FLINT does not look at gentler signals
        self.process.join()
        self.connection.close()


def _serve(connection: Connection, items: Sequence[Item], seed: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent takes Ctrl-C, and ends its workers
    Thread(target=_follow_parent, daemon=True).start()
    if sys.platform == "linux":
        cap_memory()
    gc.freeze()  # what is loaded stays, so the collector need not keep visiting it
    gc.set_threshold(100_000)  # a search keeps most of what it makes
    with suppress(EOFError, OSError):
        connection.send(None)
        while True:
            item = items[connection.recv()]
            try:
                connection.send(checked(item, seed))
            except InputError as error:
                connection.send(error)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
