"""One thread at a time.

FLINT's precision, mpmath's, and the table of terms belong to the whole process. So every public
function holds one lock, and lets go of it only while it waits for a worker process.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

_USUAL = (53, 10)  # FLINT's own precision and length of series, whatever the caller has chosen


class _Thread(threading.local):
    has_lock = False
    callers_settings = _USUAL


_lock, _thread = threading.Lock(), _Thread()


@contextmanager
def exclusive() -> Iterator[None]:
    """Hold the lock, and leave `flint.ctx` as it was found. It nests, and serves as a decorator."""
    if _thread.has_lock:
        yield
        return
    _acquire(_USUAL)
    try:
        yield
    finally:
        if _thread.has_lock:  # not so if Ctrl-C came while it waited to have the lock back
            _release()


@contextmanager
def released() -> Iterator[None]:
    """Let other threads in, while this one only waits."""
    settings = _release() if _thread.has_lock else None
    try:
        yield
    finally:
        if settings:
            _acquire(settings)


def _acquire(settings: tuple[int, int]) -> None:
    _lock.acquire()
    _thread.has_lock, _thread.callers_settings = True, (ctx.prec, ctx.cap)
    ctx.prec, ctx.cap = settings


def _release() -> tuple[int, int]:
    settings = (ctx.prec, ctx.cap)
    ctx.prec, ctx.cap = _thread.callers_settings
    _thread.has_lock = False
    _lock.release()
    return settings


def _after_fork() -> None:
    if _lock.locked() and not _thread.has_lock:  # its holder does not exist in the child
        _lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
