"""Worker processes: how one starts, is spoken to and ends.

`multiprocessing` does not fit a library call: it refuses to start from a pool's worker, and unless
it forks it runs the caller's script again. On Linux a worker is forked, from the caller if that
has one thread and otherwise from a fork server. Elsewhere it is a fresh interpreter.
"""

from __future__ import annotations

import atexit
import gc
import os
import pickle
import selectors
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, NamedTuple, NoReturn

from gtproofs.runtime import limits
from gtproofs.runtime.locking import released

Handler = Callable[[Any, "Channel"], Any]  # answers a request; may send news on the way
MAX_IDLE = 30  # seconds, after which a quiet worker ends and frees what it shares with the caller
_HEADER = 8  # bytes for the length of a message


class Done(NamedTuple):
    """The worker has answered, and can take another request."""

    answer: Any
    seconds: float  # of processor time, in its whole life


class Channel:
    """One end of a connection that carries pickled objects."""

    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(True)  # whatever default timeout the caller has set
        self.socket = connection

    def send(self, message: Any) -> None:
        content = pickle.dumps(message)
        self.socket.sendall(len(content).to_bytes(_HEADER) + content)

    def receive(self) -> Any:
        return pickle.loads(self._read(int.from_bytes(self._read(_HEADER))))

    def _read(self, size: int) -> bytearray:
        content = bytearray()
        while len(content) < size:
            if not (piece := self.socket.recv(min(size - len(content), 2**20))):
                raise EOFError
            content += piece
        return content


class Worker:
    """A process that answers requests with `handler`, one at a time, until it is stopped.

    What a `quiet` one prints is dropped, and it holds none of the caller's files open.
    """

    def __init__(self, handler: Handler, quiet: bool = True, fresh: bool = False) -> None:
        ours, theirs = socket.socketpair()
        self.channel, self.deadline = Channel(ours), float("inf")
        self._end: Callable[[], int | None] = lambda: None
        _living.add(self)
        start = _spawn if fresh or sys.platform != "linux" else _fork if _may_fork() else _order
        with theirs:
            self.pid, self._end = start(theirs, handler, quiet)

    def give(self, request: Any, seconds: float | None) -> None:
        """Set it to work, with this much processor time."""
        self.allow(seconds)
        with suppress(OSError):  # if it has died, `receive` will say so
            self.channel.send((request, seconds))

    def allow(self, seconds: float | None) -> None:
        """Start the clock that catches a worker whose own timer has failed."""
        self.deadline = time.monotonic() + (limits.patience(seconds) if seconds else float("inf"))

    def receive(self) -> Any:
        """News, `Done`, or the TimeoutError or ChildProcessError that has ended the worker."""
        if time.monotonic() >= self.deadline and not self.has_news:
            self.stop()
            return TimeoutError()
        try:
            return self.channel.receive()
        except (EOFError, OSError):
            code = self.stop()
        crash = ChildProcessError(f"the worker crashed (exit code {code})")
        return TimeoutError() if code and code == limits.OUT_OF_TIME else crash

    @property
    def has_news(self) -> bool:
        return bool(_has_input([self.channel], 0))

    def stop(self) -> int | None:
        """Kill it, since FLINT does not look at gentler signals. Returns its exit code."""
        if self not in _living:
            return None
        _living.remove(self)
        with self.channel.socket:
            return self._end()

    @property
    def is_alive(self) -> bool:
        return self in _living


_living: set[Worker] = set()


def wait(workers: Iterable[Worker], seconds: float = float("inf")) -> list[Worker]:
    """Those whose `receive` will not block. Other threads may use the library meanwhile."""
    workers = list(workers)
    until = min(time.monotonic() + seconds, *[worker.deadline for worker in workers])
    with released():
        ready = _has_input([w.channel for w in workers], min(until - time.monotonic(), 3600))
    return [w for w in workers if w.channel in ready or time.monotonic() >= w.deadline]


def _has_input(channels: list[Channel], seconds: float | None) -> list[Channel]:
    with selectors.DefaultSelector() as selector:
        for channel in channels:
            selector.register(channel.socket, selectors.EVENT_READ, channel)
        return [key.data for key, _ in selector.select(seconds)]


@atexit.register
def stop_all() -> None:
    for worker in sorted(_living, key=lambda worker: worker in _server):  # it buries the others
        worker.stop()


def _disown() -> None:
    """In a forked child, whoever forked it: these workers answer to its parent."""
    while _living:
        _living.pop().channel.socket.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)

_Started = tuple[int, Callable[[], int | None]]  # a process id, and the way to end it


def _may_fork() -> bool:
    multiprocessing = sys.modules.get("multiprocessing")
    chosen = multiprocessing and multiprocessing.get_start_method(allow_none=True)
    return threading.active_count() == 1 and chosen in (None, "fork")


def _fork(connection: socket.socket, handler: Handler, quiet: bool) -> _Started:
    if (child := os.fork()) == 0:
        try:
            limits.end_with_parent()
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, ())
            if quiet:  # a pipe of the caller's would not see its end while this process lives
                _silence(set(map(int, os.listdir("/proc/self/fd"))) - {connection.fileno()})
            _serve(Channel(connection), handler, quiet)
        finally:
            os._exit(1)
    return child, partial(_kill, child)


def _kill(child: int) -> int | None:
    with suppress(ProcessLookupError, ChildProcessError):  # if the caller ignores SIGCHLD
        os.kill(child, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return None


def _spawn(connection: socket.socket, handler: Handler, quiet: bool) -> _Started:
    import subprocess

    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _begin; _begin()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        pass_fds=() if sys.platform == "win32" else (connection.fileno(),),
    )
    handle: int | bytes = connection.fileno()
    if sys.platform == "win32":
        handle = connection.share(child.pid)
    assert child.stdin
    with suppress(BrokenPipeError), child.stdin:
        pickle.dump((handle, handler, quiet), child.stdin)

    def end() -> int:
        child.kill()
        return child.wait()

    return child.pid, end


def _begin() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    handle, handler, quiet = pickle.load(sys.stdin.buffer)
    if sys.platform == "win32":
        shared = socket.fromshare(handle)
    else:
        shared = socket.socket(fileno=handle)
    _serve(Channel(shared), handler, quiet)


_server: list[Worker] = []  # the fork server, once there is one


def _order(connection: socket.socket, handler: Handler, quiet: bool) -> _Started:
    """Have the fork server fork it. The server keeps what it has imported for earlier orders."""
    if not (_server and _server[0].is_alive and not _server[0].has_news):
        _server[:] = [Worker(_obey, quiet=False, fresh=True)]
    (server,) = _server

    def ask(order: Callable[[Channel], Any], *descriptors: int) -> Any:
        if not server.is_alive:
            return None
        try:
            server.give(order, None)
            if descriptors:
                with suppress(OSError):
                    socket.send_fds(server.channel.socket, [b"."], descriptors)
            return getattr(server.receive(), "answer", None)
        except BaseException:  # its answer would be taken for that of the next order
            server.stop()
            raise

    setting = (os.getcwd(), dict(os.environ), sys.path)
    child = ask(partial(_fork_here, setting, pickle.dumps(handler), quiet), connection.fileno())
    return child, partial(ask, partial(_kill_here, child))


def _obey(order: Callable[[Channel], Any], channel: Channel) -> Any:
    return order(channel)


def _fork_here(setting: tuple[Any, ...], handler: bytes, quiet: bool, channel: Channel) -> int:
    folder, environment, sys.path[:] = setting
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    _, (descriptor,), *_ = socket.recv_fds(channel.socket, 1, 1)
    with socket.socket(fileno=descriptor) as connection:
        return _fork(connection, pickle.loads(handler), quiet)[0]


def _kill_here(child: int, channel: Channel) -> int | None:
    return _kill(child)


def _silence(descriptors: Iterable[int]) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nothing, descriptor)


def _serve(channel: Channel, handler: Handler, quiet: bool) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and kills
    if quiet:
        _silence([1, 2])  # FLINT prints as it aborts
    else:
        with suppress(OSError):
            os.dup2(2, 1)  # a stray print must not spoil the caller's output
        sys.stdout = sys.stderr
    if handler is not _obey:  # the fork server's children set their own
        limits.cap_memory()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
    gc.freeze()  # what is loaded stays, so the collector need not keep visiting it
    gc.set_threshold(100_000)  # a search keeps most of what it makes
    with suppress(EOFError, ConnectionError):
        while _has_input([channel], MAX_IDLE if quiet else None):
            request, seconds = channel.receive()
            with limits.allowance(seconds) if seconds else nullcontext():
                answer = handler(request, channel)
            channel.send(Done(answer, time.process_time()))
    os._exit(0)
