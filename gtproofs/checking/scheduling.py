"""Which worker checks which claim. A worker proves whatever a claim cites, once, so claims that
share lemmas should go to the same worker."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

from gtproofs.claims.model import Claim, Entry, Instance


class Schedule:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._pending = dict.fromkeys(entries)
        self._needs: dict[Entry, dict[Entry, None]] = {}
        self._queues: dict[Hashable, deque[Entry]] = defaultdict(deque)
        self._known: dict[Hashable, set[Entry]] = defaultdict(set)

    def needs(self, entry: Entry) -> dict[Entry, None]:
        """The entry, after all that its proof seems to cite, each after its own citations."""
        if entry not in self._needs:
            self._needs[entry] = {}
            direct = _mentioned(entry.derive, set()) if isinstance(entry, Claim) else []
            below = {need: None for cited in direct for need in self.needs(cited)}
            self._needs[entry] = below | {entry: None}
        return self._needs[entry]

    def next_for(self, worker: Hashable) -> Entry | None:
        queue, known = self._queues[worker], self._known[worker]
        if not queue and self._pending:
            elsewhere = set().union(*self._known.values()) - known
            repeats = {e: len(elsewhere.intersection(self.needs(e))) for e in self._pending}
            # Near the end, another worker may be done before this one has proved its lemmas.
            worthwhile = [
                e for e in repeats if repeats[e] < len(repeats) or self._is_nearest(known, e)
            ]
            if not worthwhile:
                return None
            # Long chains go first, unless much of one is being proved elsewhere.
            best = min(worthwhile, key=lambda entry: 3 * repeats[entry] - len(self.needs(entry)))
            known.update(self.needs(best))
            queue.extend(entry for entry in self.needs(best) if entry in self._pending)
            for entry in queue:
                del self._pending[entry]
        return queue.popleft() if queue else None

    def _is_nearest(self, known: set[Entry], entry: Entry) -> bool:
        shares = (len(other.intersection(self.needs(entry))) for other in self._known.values())
        return len(known.intersection(self.needs(entry))) == max(shares)

    def lose(self, worker: Hashable, entry: Entry) -> list[Entry]:
        """The worker died on this entry. Returns those that cite it, which would fare no better."""
        self._pending |= dict.fromkeys(self._queues.pop(worker, ()))
        self._known.pop(worker, None)
        doomed = [other for other in self._pending if entry in self.needs(other)]
        for other in doomed:
            del self._pending[other]
        return doomed


def _mentioned(value: Any, seen: set[int], names: Sequence[str] = ()) -> Iterator[Claim]:
    """The claims that a proof function names. Only a guess, and no verdict rests on it."""
    if id(value) in seen:
        return
    inner: list[Any] = []
    if isinstance(value, Claim):
        yield value
    elif isinstance(value, Instance):
        inner = [value.source]
    elif isinstance(value, list | tuple | dict):
        inner = list(value.values() if isinstance(value, dict) else value)
    elif isinstance(value, partial):
        inner = [value.func, value.args, value.keywords]
    elif isinstance(value, ModuleType):
        inner = [v for v in map(vars(value).get, names) if not isinstance(v, ModuleType)]
    elif isinstance(value, FunctionType) and not _is_library(value):
        names = list(_names(value.__code__))
        inner = [*map(value.__globals__.get, names), value.__defaults__]
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                inner.append(cell.cell_contents)
    if inner and not isinstance(value, ModuleType):
        seen.add(id(value))
    for part in inner:
        yield from _mentioned(part, seen, names)


def _is_library(function: FunctionType) -> bool:
    package, *rest = (function.__module__ or "").split(".")
    is_derivation = rest[:1] == ["derivations"]
    return package in ("sympy", "mpmath", "numpy", "gtproofs") and not is_derivation


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
