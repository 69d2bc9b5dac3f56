"""The shipped lemmas of derivations/, replayed from the certificates in this folder.

Nothing here is believed: a certificate goes through the kernel when it is first needed. Each
subject has a folder, whose index holds the statements. `python -m gtproofs.checking.shipping`
writes them.
"""

import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gtproofs.kernel.certificates import read_steps, read_terms
from gtproofs.kernel.terms import Operand, Term, as_argument, as_term, defined, name_of
from gtproofs.kernel.theorems import Refused, Theorem, in_order, require
from gtproofs.logic.deduction import at, mentioned
from gtproofs.logic.matching import match
from gtproofs.logic.padding import padded_instance

FOLDER = Path(__file__).parent
REPLAYED: dict[Theorem, "Lemma"] = {}
_CITED_BY_METHODS = ("concentration_inequalities", "generating_functions", "named_laws", "tails")
_BEING_PROVED: ContextVar[str | None] = ContextVar("lemma", default=None)


class Lemma(NamedTuple):
    id: str
    title: str
    goals: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    file: Path


class Subject:
    def __init__(self, index: Path) -> None:
        self.folder, self._index = index.parent, json.loads(index.read_bytes())
        self.heads = {entry["id"]: frozenset(entry["heads"]) for entry in self._index["lemmas"]}

    @cached_property
    def lemmas(self) -> dict[str, Lemma]:
        terms = read_terms(self._index["terms"])

        def read(entry: dict[str, Any]) -> Lemma:
            goals, hypotheses = (tuple(terms[i] for i in entry[k]) for k in ("goals", "hypotheses"))
            file = self.folder / f"{entry['id']}.json.gz"
            return Lemma(entry["id"], entry["title"], goals, hypotheses, file)

        return {entry["id"]: read(entry) for entry in self._index["lemmas"]}


@cache
def subjects() -> list[Subject]:
    return [Subject(index) for index in sorted(FOLDER.glob("*/index.json"))]


def find(id: str) -> Lemma | None:
    return next((subject.lemmas[id] for subject in subjects() if id in subject.heads), None)


def about(heads: frozenset[str]) -> list[Lemma]:
    """The lemmas with an atom of one of these heads, for the prover to use unasked."""
    if _BEING_PROVED.get():
        return []
    matched = (s for s in subjects() if s.folder.name not in _CITED_BY_METHODS)
    chosen = ((s, id) for s in matched for id, own in s.heads.items() if own & heads)
    return [subject.lemmas[id] for subject, id in chosen]


def mentioning(name: str) -> list[Lemma]:
    """The lemmas about a notion of this name, but for the one that is being proved."""
    chosen = ((s, id) for s in subjects() for id, own in s.heads.items() if name in own)
    return [subject.lemmas[id] for subject, id in chosen if id != _BEING_PROVED.get()]


def showing_defined(term: Term) -> Theorem:
    """That a named number has a value, under the conditions of the library's lemma for it."""
    for stated in mentioning(term.data.name):
        for place, goal in enumerate(stated.goals):
            if (values := match(goal, defined(term), goal.variables)) is not None:
                return at(replayed(stated)[place], values)
    raise Refused("no lemma says where it is")


@contextmanager
def proving(id: str) -> Iterator[None]:
    """While a lemma of the library is proved, the others must be cited, and it is not at hand."""
    token = _BEING_PROVED.set(id if any(id in subject.heads for subject in subjects()) else None)
    try:
        yield
    finally:
        _BEING_PROVED.reset(token)


def steps(id: str) -> dict[Term, list[Theorem]]:
    """All that a lemma's certificate proves on its way, by conclusion. Empty if it has none."""
    found: dict[Term, list[Theorem]] = {}
    with suppress(Refused):
        for theorem in in_order(*replayed(stated)) if (stated := find(id)) else ():
            found.setdefault(theorem.conclusion, []).append(theorem)
    return found


def theorems(id: str) -> tuple[Theorem, ...]:
    """One for each relation that the lemma states. Raises Refused if there is no such lemma."""
    if id == _BEING_PROVED.get() or not (found := find(id)) or not found.file.is_file():
        raise Refused(f"the library has no lemma {id}")
    return replayed(found)


def lemma(id: str, place: int = 0, /, **values: Operand) -> Theorem:
    """A lemma, with values for its variables by name, as `textbook` gives a fact."""
    theorem = theorems(id)[place]
    named = {name_of(free): free for part in mentioned(theorem) for free in part.free}
    chosen = {named[key]: as_argument(as_term(v)) for key, v in values.items() if key in named}
    return padded_instance(theorem, chosen)


@cache
def replayed(stated: Lemma) -> tuple[Theorem, ...]:
    require(stated.file.is_file(), f"{stated.id} has no certificate")
    table = json.loads(gzip.decompress(stated.file.read_bytes()))

    def cited(place: int) -> Theorem:
        id, part = table["cites"][place]
        if not (other := find(id)):
            raise Refused(f"the library has no lemma {id}")
        return replayed(other)[part]

    steps = read_steps(table["steps"], read_terms(table["terms"]), cited)
    found = tuple(steps[place] for place in table["theorems"])
    for theorem, goal in zip(found, stated.goals, strict=True):
        if theorem.assumes or not theorem.establishes(goal, stated.hypotheses):
            raise Refused(f"the certificate of {stated.id} proves something else")
        REPLAYED[theorem] = stated
    return found
