"""The limits that a worker process sets on itself.

Time is processor time, so that a busy machine changes no verdict. The operating system ends a
worker that runs out of it, since no Python handler can interrupt a long call into FLINT.
"""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

MAX_MEMORY = 2 * 2**30
HAS_TIMERS = hasattr(signal, "setitimer")  # not on Windows, where the parent keeps the time
OUT_OF_TIME = -signal.SIGPROF if HAS_TIMERS else None  # the exit code
_TICK = 0.25
_IDLE = 0.001  # a tick with less work than this was spent asleep


@contextmanager
def allowance(seconds: float) -> Iterator[None]:
    """End this process if the block computes for so long, or sleeps for so long.

    An allowance inside another one is not charged to it.
    """
    if not HAS_TIMERS:
        yield
        return
    parent, worked, slept = os.getppid(), time.process_time(), 0.0

    def tick(*_: object) -> None:
        nonlocal worked, slept
        slept += _TICK * (time.process_time() - worked < _IDLE)
        worked = time.process_time()
        if slept >= seconds or os.getppid() != parent:
            signal.raise_signal(signal.SIGPROF)

    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    handler = signal.signal(signal.SIGALRM, tick)
    ticking = signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
    left = signal.setitimer(signal.ITIMER_PROF, max(seconds, 0.001))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *left)
        signal.setitimer(signal.ITIMER_REAL, *ticking)
        signal.signal(signal.SIGALRM, handler)


def patience(seconds: float) -> float:
    """How long by the clock a parent waits for a worker that is allowed these seconds."""
    return 60 + 20 * seconds if HAS_TIMERS else 5 + seconds


def cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as sizes:
            inherited = int(sizes.read().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (inherited + MAX_MEMORY, hard))
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread would reserve much of that memory


def end_with_parent() -> None:
    """Have Linux kill this process when its parent ends, however that comes about."""
    import ctypes

    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, ctypes.c_ulong(signal.SIGKILL))
