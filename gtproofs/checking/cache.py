"""The proofs of earlier searches, as certificates in the user's cache folder.

Nothing here is believed: a hit is replayed through the kernel, and must establish the goal that was
asked for. An entry that is missing, damaged or cannot be written only costs a search.
"""

from __future__ import annotations

import hashlib
import json
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gtproofs.checking.tables import Tables
from gtproofs.claims.runs import Search
from gtproofs.kernel.certificates import read_steps, read_terms
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import RULES, Theorem
from gtproofs.prover.deriving import derive

MAX_BYTES = 200_000_000  # of the folder, and of one entry when unpacked
_SUFFIX = ".proof"


def cached_search() -> Search:
    """The search for a step's proof, behind the cache unless GTPROOFS_CACHE is `off`."""
    chosen = os.environ.get("GTPROOFS_CACHE")
    usual = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    folder = os.path.expanduser(chosen or os.path.join(usual, "gtproofs"))
    has_no_home = folder.startswith("~")
    return derive if chosen == "off" or has_no_home else Cache(Path(folder).absolute()).prove


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._made: dict[tuple[Any, ...], Theorem] = {}  # entries share nearly half their steps

    def prove(
        self,
        goal: Term,
        hypotheses: Sequence[Term],
        lemmas: Sequence[Theorem],
        indices: Sequence[Term],
    ) -> Theorem:
        file = self.folder / f"{_key(goal, hypotheses, lemmas, indices)}{_SUFFIX}"
        if (theorem := self._replayed(file, lemmas)) and theorem.establishes(goal, hypotheses):
            return theorem
        theorem = derive(goal, hypotheses, lemmas, indices)
        with suppress(OSError, ValueError, RecursionError):  # or a number too long for JSON
            self._store(file, theorem, lemmas)
        return theorem

    def _replayed(self, file: Path, lemmas: Sequence[Theorem]) -> Theorem | None:
        def step(name: str, *inputs: Any) -> Theorem:
            if name == "cite":
                return lemmas[inputs[0]]
            if (theorem := self._made.get(key := (name, inputs))) is None:
                theorem = self._made[key] = RULES[name](*inputs)
            return theorem

        with suppress(Exception):  # a rule that is handed the wrong things may raise anything
            entry = json.loads(zlib.decompressobj().decompress(file.read_bytes(), MAX_BYTES))
            lines = [["cite", *line] for line in entry["steps"]]  # each goes through `step`
            theorem = read_steps(lines, read_terms(entry["terms"]), step)[entry["proof"]]
            if theorem.assumes <= frozenset().union(*[lemma.assumes for lemma in lemmas]):
                return theorem
        return None

    def _store(self, file: Path, theorem: Theorem, lemmas: Sequence[Theorem]) -> None:
        tables = Tables(lemmas)
        content = zlib.compress(tables.document(proof=str(tables.step(theorem))).encode(), 1)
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
