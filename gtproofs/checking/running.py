"""Checking claims in worker processes, so that one that hangs or crashes costs only itself."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Generator, Sequence
from contextlib import redirect_stdout
from functools import partial

from gtproofs.checking.discovery import Item, mistake
from gtproofs.checking.scheduling import Schedule
from gtproofs.checking.verdicts import undecided, verdict_on
from gtproofs.claims.results import Result
from gtproofs.errors import InputError
from gtproofs.kernel.theorems import Refused
from gtproofs.runtime.workers import Channel, Done, Worker, wait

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
    schedule, workers = Schedule(list(places)), dict[Worker, Item | None]()
    try:
        while places:
            while len(workers) < min(jobs, len(places)):
                workers[Worker(partial(_answer, items, seed), quiet=False)] = None
            for worker in workers:
                if workers[worker] is None and (entry := schedule.next_for(worker)):
                    worker.give(places[entry], timeout)
                    workers[worker] = items[places[entry]]
            for worker in wait(worker for worker, item in workers.items() if item):
                item, news = workers[worker], worker.receive()
                assert item is not None
                workers[worker] = None
                del places[item.entry]
                if isinstance(news, Done):
                    if isinstance(news.answer, InputError):
                        raise news.answer
                    yield news.answer
                    continue
                del workers[worker]
                cause = f"after {timeout:g} s" if isinstance(news, TimeoutError) else f"as {news}"
                yield undecided(item, f"The check was stopped {cause}.")
                for entry in schedule.lose(worker, item.entry):
                    reason = f"It cites {item.entry.id}, whose check did not finish."
                    yield undecided(items[places.pop(entry)], reason)
    finally:
        for worker in workers:
            worker.stop()


def _answer(items: Sequence[Item], seed: int, place: int, channel: Channel) -> Result | InputError:
    try:
        return checked(items[place], seed)
    except InputError as error:
        return error
