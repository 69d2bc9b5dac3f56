"""Work under a time limit that is always kept.

A signal cannot interrupt a long call into FLINT, so the work runs in processes that can be killed.
`multiprocessing` does not fit a library call: it refuses to start from a pool's worker, and under
spawn it runs the caller's script again.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from gtproofs.arguments import exact_number
from gtproofs.errors import InputError

Task = Callable[[], Iterator[Any]]  # must pickle, as must all that it yields
MAX_SECONDS = 10**6
MAX_MEMORY = 2 * 2**30
_FINISHED = object()


def time_limit(timeout: object) -> float:
    seconds = exact_number(timeout, "timeout")
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"timeout must be above 0 and at most {MAX_SECONDS:,} s, not {timeout}")
    return float(seconds)


@contextmanager
def side_by_side(tasks: Sequence[Task], seconds: float) -> Iterator[Iterator[Any]]:
    """What the tasks yield, as it arrives, until all have ended or the time is up.

    Each runs in a process of its own, and none outlives the `with` block. A task that raises or
    crashes yields a RuntimeError, and running out of time yields a TimeoutError.
    """
    deadline = time.monotonic() + seconds
    inbox: SimpleQueue[Any] = SimpleQueue()
    start = _forked if _may_fork() else _spawned

    def messages() -> Iterator[Any]:
        running = len(tasks)
        while running:
            try:
                message = inbox.get(timeout=max(0, deadline - time.monotonic()))
            except Empty:
                yield TimeoutError()
                return
            if message is _FINISHED:
                running -= 1
            else:
                yield message

    with ExitStack() as readers, ExitStack() as processes:  # kill first, so that reading ends
        for stream in [start(task, seconds, processes) for task in tasks]:
            reader = threading.Thread(target=_relay, args=(stream, inbox), daemon=True)
            reader.start()
            readers.callback(reader.join)
        yield messages()


def _may_fork() -> bool:
    chosen = "multiprocessing" in sys.modules and sys.modules["multiprocessing"].get_start_method(
        True
    )
    return sys.platform == "linux" and threading.active_count() == 1 and chosen != "spawn"


def _forked(task: Task, seconds: float, processes: ExitStack) -> IO[bytes]:
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            _serve(task, seconds, os.fdopen(writing, "wb"))
        finally:
            os._exit(0)
    processes.callback(_kill, child)
    os.close(writing)
    return os.fdopen(reading, "rb")


def _kill(child: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # if the caller ignores SIGCHLD
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _spawned(task: Task, seconds: float, processes: ExitStack) -> IO[bytes]:
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    processes.callback(child.wait)
    processes.callback(child.kill)
    assert child.stdin and child.stdout
    with suppress(BrokenPipeError), child.stdin:
        pickle.dump((task, seconds), child.stdin)
    return child.stdout


def _relay(stream: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    with stream:
        try:
            while (message := pickle.load(stream)) is not None:
                inbox.put(message)
        except (EOFError, pickle.UnpicklingError):
            inbox.put(RuntimeError("the worker crashed"))
        finally:
            inbox.put(_FINISHED)


def _serve(task: Task, seconds: float, stream: IO[bytes]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and kills
    if hasattr(signal, "alarm"):  # ends the worker even if its parent was killed
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds) + 2)
    for descriptor in (1, 2):  # FLINT prints as it aborts
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    if sys.platform == "linux":
        cap_memory()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread would reserve much of that memory
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
    with stream:
        try:
            for message in task():
                pickle.dump(message, stream)
                stream.flush()
        except Exception as error:
            pickle.dump(RuntimeError(f"{type(error).__name__}: {error}"[:200]), stream)
        pickle.dump(None, stream)


def cap_memory() -> None:
    import resource

    inherited = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (inherited + MAX_MEMORY, hard))


if __name__ == "__main__":
    job, limit = pickle.load(sys.stdin.buffer)
    _serve(job, limit, os.fdopen(os.dup(1), "wb"))
