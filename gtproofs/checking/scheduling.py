"""Which worker checks which claim.

A worker proves, or replays from the cache, all that its claims cite. Claims mostly cite their
neighbours, so each worker keeps to its own file and paper for as long as it can.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from gtproofs.checking.discovery import Item


class Schedule:
    """Claims are known by their places among the items."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._pending: dict[Hashable, dict[int, None]] = defaultdict(dict)  # by file
        self._proved: dict[Hashable, list[int]] = defaultdict(list)  # by worker
        self._latest: dict[Hashable, Item] = {}  # by worker
        for place in range(len(items)):
            self.add(place)

    def add(self, place: int) -> None:
        self._pending[self._items[place].path][place] = None

    def take(self, place: int) -> bool:
        """Strike the claim off. False if it was not waiting."""
        waiting = self._pending[self._items[place].path]
        return waiting.pop(place, True) is None

    def record(self, worker: Hashable, place: int) -> None:
        """The worker has met a citation of this claim, and so has its proof at hand."""
        self._proved[worker].append(place)

    def next_for(self, worker: Hashable) -> int | None:
        while self._proved[worker]:
            if self.take(place := self._proved[worker].pop()):
                return place
        own = self._latest.pop(worker, None)
        files = {item.path for item in self._latest.values()}
        papers = {item.group for item in self._latest.values()}

        def distance(place: int) -> tuple[bool, ...]:
            item = self._items[place]
            is_own_file = own is not None and item.path == own.path
            return not is_own_file, item.group in papers, item.path in files

        firsts = [next(iter(waiting)) for waiting in self._pending.values() if waiting]
        if not firsts:
            return None
        self.take(place := min(firsts, key=distance))
        self._latest[worker] = self._items[place]
        return place

    def forget(self, worker: Hashable) -> None:
        self._latest.pop(worker, None)
