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
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from gtproofs.checking.tables import Tables
from gtproofs.claims.model import Claim
from gtproofs.claims.runs import Kept, Run
from gtproofs.kernel.certificates import picked, read_steps, read_terms
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import RULES, Theorem, premises
from gtproofs.prover.deriving import derive
from gtproofs.prover.lemmas import GENERAL
from gtproofs.prover.library import REPLAYED

MAX_BYTES = 200_000_000  # of the folder, and of one entry when unpacked
_SUFFIX = ".proof"


def cached_run(citing: Callable[[Claim], AbstractContextManager[object]] = nullcontext) -> Run:
    """A run whose searches are behind the cache, if there is one."""
    found = user_cache()
    return Run(found.prove if found else derive, citing, found)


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
        """For searches that often fail. A note says that one of this length did."""
        key = _key(goal, hypotheses, (), ())
        kept, failure = self._read(self._file(key), ()), f"{key} {seconds:.2f}"
        if kept and kept.theorem and kept.theorem.establishes(goal, hypotheses):
            return kept.theorem
        if self.note(failure):
            return None
        if not (theorem := search()):
            self.keep_note(failure, "not found")
            return None
        with suppress(OSError, ValueError, RecursionError):
            self._store(self._file(key), theorem, ())
        return theorem

    def recall(self, label: str, *question: Sequence[Term]) -> Kept | None:
        return self._read(self._file(_digest(label, question)), ())

    def keep(self, kept: Kept, label: str, *question: Sequence[Term]) -> None:
        with suppress(OSError, ValueError, RecursionError):
            self._write(self._file(_digest(label, question)), kept, ())

    def note(self, label: str) -> str:
        """Text that was kept under this label, or none. It is about no theorem."""
        with suppress(OSError, ValueError):
            return self._file(_digest(label, ())).read_text(encoding="utf-8")
        return ""

    def keep_note(self, label: str, text: str) -> None:
        with suppress(OSError):
            self._put(self._file(_digest(label, ())), text.encode())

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
        return kept.theorem if (kept := self._read(file, lemmas)) else None

    def _read(self, file: Path, lemmas: Sequence[Theorem]) -> Kept | None:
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
            terms = read_terms(entry["terms"])
            proofs = picked(read_steps(lines, terms, step), entry["proofs"])
            point = dict(picked(terms, pair) for pair in entry["point"])
            allowed = frozenset().union(*[lemma.assumes for lemma in lemmas])
            if entry["key"] == file.stem and all(theorem.assumes <= allowed for theorem in proofs):
                return Kept(next(iter(proofs), None), point, int(entry["cases"]))
        return None

    def _store(self, file: Path, theorem: Theorem, lemmas: Sequence[Theorem]) -> None:
        self._write(file, Kept(theorem), lemmas)

    def _write(self, file: Path, kept: Kept, lemmas: Sequence[Theorem]) -> None:
        proofs = [kept.theorem] if kept.theorem else []
        general = [each for theorem in proofs for each in _general_lemmas(theorem, lemmas)]
        tables = Tables([*lemmas, *general])
        fields = {
            "key": file.stem,  # the count of cases has no proof, so an entry must be in its place
            "general": list(map(self._stored_lemma, general)),
            "proofs": list(map(tables.step, proofs)),
            "point": [list(map(tables.term, pair)) for pair in kept.point.items()],
            "cases": kept.cases,
        }
        document = tables.document(**{name: json.dumps(each) for name, each in fields.items()})
        self._put(file, zlib.compress(document.encode(), 1))

    def _put(self, file: Path, content: bytes) -> None:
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
    seen, pending, found = {*cited, theorem}, [theorem] * (theorem not in cited), list[Theorem]()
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
    cited = [[lemma.conclusion, *sorted(lemma.hypotheses, key=hash)] for lemma in lemmas]
    return _digest("", [[goal], hypotheses, indices, *cited])


def _digest(label: str, rows: Sequence[Sequence[Term]]) -> str:
    parts = [[_fingerprint(term) for term in row] for row in rows]
    return hashlib.sha256(f"{_edition()}{label}{parts}".encode()).hexdigest()[:40]


@lru_cache(maxsize=100_000)
def _fingerprint(term: Term) -> bytes:
    label = (term.data.name, _fingerprint(term.data.meaning)) if term.op == "named" else term.data
    parts = b"".join(map(_fingerprint, term.args))
    return hashlib.blake2b(f"{term.op} {label} ".encode() + parts, digest_size=16).digest()


@cache
def _edition() -> str:
    """Another version of the search might find other proofs, or none, so it shares no entries."""
    package = Path(__file__).parents[1]
    parts = ("kernel", "logic", "prover", "refuter")
    sources = sorted(path for part in parts for path in (package / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
