"""Checking claims in worker processes, so that one that hangs or crashes costs only itself."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING, Any, NamedTuple

from gtproofs.checking.cache import cached_run
from gtproofs.checking.discovery import Item, Reloaded, mistake
from gtproofs.checking.scheduling import Schedule
from gtproofs.checking.verdicts import undecided, verdict_on
from gtproofs.claims.model import Claim, Entry
from gtproofs.claims.results import Result
from gtproofs.claims.runs import Run
from gtproofs.errors import InputError
from gtproofs.kernel.theorems import Refused
from gtproofs.runtime.limits import allowance
from gtproofs.runtime.workers import Channel, Done, Worker, wait

if TYPE_CHECKING:
    from gtproofs.checking.recording import Piece

_Name = tuple[str, str]  # an id and a location, by which processes know a claim
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_MACHINERY = tuple(os.path.join(_PACKAGE, folder, "") for folder in ("kernel", "prover"))


class _Unfinished(Exception):
    """A proof cites a claim that has cost a worker its life."""


def checked(item: Item, run: Run, seed: int) -> Result:
    """Check in this process. A mistake in a user's proof is bad input, and raises InputError."""
    try:
        with (
            redirect_stdout(sys.stderr),
            item.workspace.open() if item.workspace else nullcontext(),
        ):
            return verdict_on(item, run, seed)
    except _Unfinished as cited:
        return undecided(item, f"It cites {cited}, whose check did not finish.")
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


class Settings(NamedTuple):
    seed: int
    timeout: float
    certify: bool


Outcome = tuple[Result, "Piece | None"]  # with its part of the certificate, if one is wanted


def in_this_process(items: Sequence[Item], settings: Settings, run: Run) -> Iterator[Outcome]:
    return map(_checker(run, settings), items)


def _checker(run: Run, settings: Settings) -> Callable[[Item], Outcome]:
    if not settings.certify:
        return lambda item: (checked(item, run, settings.seed), None)
    from gtproofs.checking.recording import Recorder

    recorder = Recorder(run)

    def outcome(item: Item) -> Outcome:
        result = checked(item, run, settings.seed)
        return result, recorder.piece(item.entry, result)

    return outcome


def in_workers(
    items: Sequence[Item], settings: Settings, jobs: int
) -> Generator[Outcome, None, None]:
    """Each item's result, as it arrives. Closing the iterator ends every worker."""
    places = {_name(item.entry): place for place, item in enumerate(items)}
    schedule, lost, left, timeout = Schedule(items), set[_Name](), len(items), settings.timeout
    workers: dict[Worker, list[_Name]] = {}  # each one's claim, then what it is proving for that
    try:
        while left:
            while len(workers) < min(jobs, left):
                workers[Worker(_Checker(items, settings), quiet=False)] = []
            for worker, under_way in workers.items():
                if not under_way and (place := schedule.next_for(worker)) is not None:
                    worker.give((place, lost), timeout)
                    under_way.append(_name(items[place].entry))
            for worker in wait(worker for worker in workers if workers[worker]):
                news, under_way, result = worker.receive(), workers[worker], None
                if isinstance(news, Done):
                    result = news.answer
                    under_way.clear()
                elif worker.is_alive:
                    worker.allow(timeout)
                    under_way[1:] = news
                    for name in places.keys() & news[-1:]:
                        schedule.record(worker, places[name])
                else:
                    del workers[worker]
                    schedule.forget(worker)
                    lost.add(culprit := under_way[-1])
                    schedule.add(places[under_way[0]])
                    if culprit in places and schedule.take(places[culprit]):
                        result = undecided(items[places[culprit]], _stopped(news, timeout)), None
                if isinstance(result, InputError):
                    raise result
                if result:
                    left -= 1
                    yield result
    finally:
        for worker in workers:
            worker.stop()


def _name(entry: Entry) -> _Name:
    return entry.id, str(entry.location)


def _stopped(cause: Exception, timeout: float) -> str:
    why = f"after {timeout:g} s" if isinstance(cause, TimeoutError) else f"as {cause}"
    return f"The check was stopped {why}."


class _Checker:
    """A worker's side. Its news is the chain of citations that it is following."""

    def __init__(self, items: Sequence[Item] | Reloaded, settings: Settings) -> None:
        self._items, self._settings, self._chain = items, settings, list[_Name]()
        self._check = _checker(cached_run(self._citing), settings)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker that is not forked from the caller loads the files for itself."""
        assert not isinstance(self._items, Reloaded)
        return _Checker, (Reloaded(self._items), self._settings)

    def __call__(self, request: tuple[int, set[_Name]], channel: Channel) -> Outcome | InputError:
        (place, self._lost), self._channel = request, channel
        try:
            return self._check(self._items[place])
        except InputError as error:
            return error

    @contextmanager
    def _citing(self, claim: Claim) -> Iterator[None]:
        """A cited claim has its own time, so a verdict does not depend on the order of work."""
        if _name(claim) in self._lost:
            raise _Unfinished(claim.id)
        self._chain.append(_name(claim))
        self._channel.send(self._chain)
        try:
            with allowance(self._settings.timeout):
                yield
        finally:
            self._chain.pop()
            self._channel.send(self._chain)
