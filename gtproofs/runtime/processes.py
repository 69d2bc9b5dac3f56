"""Tasks under a time limit that is always kept, in workers that are kept for the next call."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from typing import Any

from gtproofs.arguments import exact_number
from gtproofs.errors import InputError
from gtproofs.runtime.locking import exclusive
from gtproofs.runtime.workers import MAX_IDLE, Channel, Done, Worker, wait

Task = Callable[[], Iterator[Any]]  # must pickle, as must all that it yields
MAX_SECONDS = 10**6
_MOST_IDLE = 4
_GRACE = 0.05
_RETIREMENT = 5  # seconds of work, after which a worker may be holding much memory
_idle: list[tuple[Worker, float]] = []  # each with the time when it was last at work


def time_limit(timeout: object) -> float:
    seconds = exact_number(timeout, "timeout")
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"timeout must be above 0 and at most {MAX_SECONDS:,} s, not {timeout}")
    return float(seconds)


@contextmanager
def side_by_side(
    tasks: Sequence[Task], seconds: float, head_start: float = 0
) -> Iterator[Iterator[Any]]:
    """What the tasks yield, as it arrives, until all have ended.

    Each has a process of its own and `seconds` of processor time, and none goes on after the `with`
    block. One that raises or crashes yields a RuntimeError, and one that runs out of time yields a
    TimeoutError. A task begins when those before it have ended, or have had their `head_start`.

    A worker may be older than the call, so a task must bring all that it needs to know.
    """
    with exclusive(), closing(_messages(tasks, seconds, head_start)) as messages:
        yield messages


def _messages(
    tasks: Sequence[Task], seconds: float, head_start: float
) -> Generator[Any, None, None]:
    waiting, busy, next_start = deque(tasks), list[Worker](), 0.0
    try:
        while waiting or busy:
            while waiting and (not busy or time.monotonic() >= next_start):
                busy.append(_hired(task := waiting.popleft()))
                busy[-1].give(task, seconds)
                next_start = time.monotonic() + head_start
            for worker in wait(busy, next_start - time.monotonic() if waiting else MAX_SECONDS):
                message = worker.receive()
                if isinstance(message, Done):
                    busy.remove(worker)
                    _keep(worker, message)
                    continue
                if not worker.is_alive:
                    busy.remove(worker)
                is_crash = isinstance(message, ChildProcessError)
                yield RuntimeError(str(message)) if is_crash else message
    except GeneratorExit:
        # The message that satisfied the caller is usually its task's last.
        if worker in busy and wait([worker], _GRACE):
            news = worker.receive()
            busy.remove(worker)
            _keep(worker, news)
    finally:
        for worker in busy:
            worker.stop()


def _hired(task: Task) -> Worker:
    while _idle:
        worker, since = _idle.pop()
        if time.monotonic() - since < MAX_IDLE / 2 and worker.is_alive and not worker.has_news:
            return worker
        worker.stop()  # it has ended, or is about to
    return Worker(_Runner(getattr(task, "func", task).__module__))


def _keep(worker: Worker, news: object) -> None:
    if isinstance(news, Done) and news.seconds < _RETIREMENT and len(_idle) < _MOST_IDLE:
        _idle.append((worker, time.monotonic()))
    else:
        worker.stop()


class _Runner:
    """Unpickling it imports the module of the tasks, which a fork server then does only once."""

    def __init__(self, module: str) -> None:
        self.module = import_module(module).__name__

    def __reduce__(self) -> tuple[Any, ...]:
        return _Runner, (self.module,)

    def __call__(self, task: Task, channel: Channel) -> None:
        try:
            for message in task():
                channel.send(message)
        except Exception as error:
            channel.send(RuntimeError(f"{type(error).__name__}: {error}"[:200]))
