"""`lemmas`: the library, listed and searched by name or subject."""

import unicodedata
from dataclasses import asdict, dataclass
from importlib import import_module
from typing import Any

from gtproofs.checking.discovery import Item, Loader, built_in_folder
from gtproofs.claims.describing import relations
from gtproofs.claims.model import Claim
from gtproofs.errors import InputError
from gtproofs.prover import library


@dataclass(frozen=True)
class Lemma:
    id: str
    title: str
    subject: str
    statement: tuple[str, ...]
    where: tuple[str, ...]
    source: str  # the line that imports it into a derivation file
    automatic: bool  # whether the prover uses it unasked

    def __str__(self) -> str:
        where = [f"where {'; '.join(self.where)}"] * bool(self.where)
        return "\n    ".join([f"{self.id}: {self.title}", *self.statement, *where, self.source])


class Lemmas(tuple[Lemma, ...]):
    def to_json(self) -> dict[str, Any]:
        return {"lemmas": [asdict(lemma) for lemma in self]}


def lemmas(*words: str) -> Lemmas:
    """The library's lemmas that have all these words in their id, title or subject.

    >>> [lemma.id for lemma in lemmas("pinsker")]
    ['lemma.pinsker']
    """
    if not all(isinstance(word, str) for word in words):
        raise InputError("lemmas takes words to look for, such as 'Cauchy'")
    wanted, loader = _folded(" ".join(words)).split(), Loader()
    items = (
        item for file in loader.files_in(built_in_folder() / "lemmas") for item in loader.load(file)
    )
    return Lemmas(
        _described(item, item.entry)
        for item in items
        if isinstance(item.entry, Claim) and all(word in _searched(item) for word in wanted)
    )


def _folded(text: str) -> str:
    """So that Hölder, Holder and Hoelder are one word, and Cauchy-Schwarz two."""
    letters = unicodedata.normalize("NFKD", text.casefold()).replace("oe", "o")
    return "".join(c if c.isalnum() else " " for c in letters if not unicodedata.combining(c))


def _searched(item: Item) -> str:
    stem = item.path.stem if item.path else ""
    return _folded(f"{item.entry.id} {item.entry.title} {item.section} {stem}")


def _described(item: Item, claim: Claim) -> Lemma:
    module = f"gtproofs.derivations.lemmas.{item.path.stem if item.path else ''}"
    names = [name for name, value in vars(import_module(module)).items() if value is claim]
    statement, where = (
        tuple(r.text for r in relations(part)) for part in (claim.statement, claim.where)
    )
    source = f"from {module} import {names[0]}" if names else f"in {module}"
    automatic = any(claim.id in subject.heads for subject in library.subjects())
    return Lemma(claim.id, claim.title, item.section, statement, where, source, automatic)
