"""The proofs of earlier searches, as certificates in the user's cache folder.

Nothing here is believed: a hit is replayed through the kernel, and must establish the goal that was
asked for. An entry that is missing, damaged or cannot be written only costs a search.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gtproofs.checking.tables import Tables
from gtproofs.claims.runs import Search
from gtproofs.kernel.certificates import read_steps, read_terms
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import RULES, Theorem, premises
from gtproofs.prover.deriving import derive
from gtproofs.prover.lemmas import GENERAL
from gtproofs.prover.library import REPLAYED

MAX_BYTES = 200_000_000  # of the folder, and of one entry when unpacked
_SUFFIX = ".proof"


def cached_search() -> Search:
    """The search for a step's proof, behind the cache if there is one."""
    return found.prove if (found := user_cache()) else derive


def user_cache() -> Cache | None:
    """None if GTPROOFS_CACHE is `off`."""
    chosen = os.environ.get("GTPROOFS_CACHE")
    usual = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    folder = os.path.expanduser(chosen or os.path.join(usual, "gtproofs"))
    has_no_home = folder.startswith("~")
    return None if chosen == "off" or has_no_home else Cache(Path(folder).absolute())


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._made: dict[tuple[Any, ...], Theorem] = {}  # entries share nearly half their steps
        self._general: dict[str, Theorem | None] = {}  # the general lemmas met, by entry

    def prove(
        self,
        goal: Term,
        hypotheses: Sequence[Term],
        lemmas: Sequence[Theorem],
        indices: Sequence[Term],
    ) -> Theorem:
        file = self._file(_key(goal, hypotheses, lemmas, indices))
        if (theorem := self._replayed(file, lemmas)) and theorem.establishes(goal, hypotheses):
            return theorem
        theorem = derive(goal, hypotheses, lemmas, indices)
        with suppress(OSError, ValueError, RecursionError):  # or a number too long for JSON
            self._store(file, theorem, lemmas)
        return theorem

    def found(
        self,
        goal: Term,
        hypotheses: Sequence[Term],
        seconds: float,
        search: Callable[[], Theorem | None],
    ) -> Theorem | None:
        """For searches that often fail. An empty entry says that one of this length did."""
        key = _key(goal, hypotheses, (), ())
        file, failure = self._file(key), self._file(f"{key}-{seconds:.2f}")
        if (theorem := self._replayed(file, ())) and theorem.establishes(goal, hypotheses):
            return theorem
        if os.path.exists(failure):
            return None
        theorem = search()
        with suppress(OSError, ValueError, RecursionError):
            if theorem:
                self._store(file, theorem, ())
            else:
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                failure.touch()
        return theorem

    def _file(self, key: str) -> Path:
        return self.folder / f"{key}{_SUFFIX}"

    def _lemma(self, key: str) -> Theorem | None:
        if key not in self._general and re.fullmatch("[0-9a-f]{40}", key):
            self._general[key] = None  # in case it cites itself
            self._general[key] = self._replayed(self._file(key), ())
        return self._general.get(key)

    def _stored_lemma(self, theorem: Theorem) -> str:
        key = _key(theorem.conclusion, sorted(theorem.hypotheses, key=hash), (), ())
        if not self._general.get(key):
            self._store(self._file(key), theorem, ())
            self._general[key] = theorem
        return key

    def _replayed(self, file: Path, lemmas: Sequence[Theorem]) -> Theorem | None:
        def step(name: str, *inputs: Any) -> Any:
            if name == "cite":
                return cited[inputs[0]]
            if (theorem := self._made.get(key := (name, inputs))) is None:
                theorem = self._made[key] = RULES[name](*inputs)
            return theorem

        with suppress(Exception):  # a rule that is handed the wrong things may raise anything
            entry = json.loads(zlib.decompressobj().decompress(file.read_bytes(), MAX_BYTES))
            cited = [*lemmas, *map(self._lemma, entry["general"])]
            lines = [["cite", *line] for line in entry["steps"]]  # each goes through `step`
            theorem = read_steps(lines, read_terms(entry["terms"]), step)[entry["proof"]]
            if theorem.assumes <= frozenset().union(*[lemma.assumes for lemma in lemmas]):
                return theorem
        return None

    def _store(self, file: Path, theorem: Theorem, lemmas: Sequence[Theorem]) -> None:
        general = _general_lemmas(theorem, lemmas)
        tables, keys = (
            Tables([*lemmas, *general]),
            json.dumps(list(map(self._stored_lemma, general))),
        )
        document = tables.document(general=keys, proof=str(tables.step(theorem)))
        content = zlib.compress(document.encode(), 1)
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}{_SUFFIX}")
        draft.write_bytes(content)
        draft.replace(file)
        if file.name.startswith("00"):  # so once in 256 times
            self.prune()

    def prune(self) -> None:
        """Drop the oldest entries that do not fit in MAX_BYTES."""
        entries = [(path.stat(), path) for path in self.folder.glob(f"{'[0-9a-f]' * 40}*{_SUFFIX}")]
        total = 0
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            if (total := total + max(status.st_size, 4096)) > MAX_BYTES:
                path.unlink(missing_ok=True)


def _general_lemmas(theorem: Theorem, cited: Sequence[Theorem]) -> list[Theorem]:
    """The nearest ones that the proof rests on. Each has an entry of its own."""
    seen, pending, found = {*cited, theorem}, [theorem] * (theorem not in cited), []
    while pending:
        for premise in premises(pending.pop().inputs):
            if premise not in seen:
                seen.add(premise)
                (found if premise in GENERAL or premise in REPLAYED else pending).append(premise)
    return found


def _key(
    goal: Term, hypotheses: Sequence[Term], lemmas: Sequence[Theorem], indices: Sequence[Term]
) -> str:
    """Lemmas count by their statements, so a new proof of one leaves its users' entries good."""
    tables = Tables()
    rows = [[goal], hypotheses, indices]
    rows += [[lemma.conclusion, *sorted(lemma.hypotheses, key=hash)] for lemma in lemmas]
    places = [list(map(tables.term, row)) for row in rows]
    return hashlib.sha256(f"{_edition()}{places}{tables.terms}".encode()).hexdigest()[:40]


@cache
def _edition() -> str:
    """Another version of the search might find other proofs, or none, so it shares no entries."""
    package = Path(__file__).parents[1]
    parts = ("kernel", "logic", "prover")
    sources = sorted(path for part in parts for path in (package / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
