"""What a search remembers: its contexts, the proofs it has found, and when it must stop."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem

_PROOFS_OF_A_GOAL = 12
_MOST_CONTEXTS = 2000
_INNER_SHARE = 0.85


class OutOfTime(Exception):
    pass


class Memory:
    """All the state of the search. Nothing outlives it, so runs do not affect one another."""

    def __init__(self) -> None:
        self.contexts: dict[frozenset[Term], Any] = {}  # the context of each set of hypotheses
        self.deadline = float("inf")  # in the processor time of this thread
        self.depth = 0  # of the nested analyses of a segment
        self.work = 0  # about the number of terms handled, and the same on every machine
        self.work_limit = float("inf")  # a limit that, unlike time, is the same on every machine
        self.waste = 0  # the part of it that went into methods that failed
        self.patience = self.waste_limit = float("inf")  # see `allowance`
        self.cut_short = False  # whether a method was passed over for lack of patience
        self._proofs: dict[Term, deque[Theorem]] = {}

    def recall(self, goal: Term, hypotheses: frozenset[Term]) -> Theorem | None:
        """A proof that was found in any context, and needs no more than these hypotheses."""
        return next((t for t in self._proofs.get(goal, ()) if t.hypotheses <= hypotheses), None)

    def keep(self, theorem: Theorem) -> None:
        self._proofs.setdefault(theorem.conclusion, deque(maxlen=_PROOFS_OF_A_GOAL)).append(theorem)

    @contextmanager
    def allowance(self) -> Iterator[None]:
        """Let a method waste only so much, and those inside it less, so that others get a turn."""
        patience, limit = self.patience, self.waste_limit
        self.waste_limit = min(limit, self.waste + patience)
        self.patience = _INNER_SHARE * patience
        try:
            yield
        finally:
            self.patience, self.waste_limit = patience, limit


_ACTIVE: ContextVar[Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(seconds: float = float("inf")) -> Iterator[Memory]:
    """Let all searches in the block share one memory, and this much processor time in all.

    A block inside another joins the outer one's memory, and ends no later.
    """
    memory = _ACTIVE.get() or Memory()
    if len(memory.contexts) > _MOST_CONTEXTS:
        memory.contexts.clear()
    token, outer = _ACTIVE.set(memory), memory.deadline
    memory.deadline = min(outer, time.thread_time() + seconds)
    try:
        yield memory
    finally:
        memory.deadline = outer
        _ACTIVE.reset(token)


def check_time(work: int = 10) -> None:
    """Count some work, and raise OutOfTime past either limit."""
    if memory := _ACTIVE.get():
        memory.work += work
        if memory.work > memory.work_limit or time.thread_time() > memory.deadline:
            raise OutOfTime


def active_memory() -> Memory:
    """That of the enclosing `remembering` block, or else a new one."""
    return _ACTIVE.get() or Memory()
