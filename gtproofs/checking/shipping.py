"""Writing the certificates from which the prover replays the library's lemmas.

    python -m gtproofs.checking.shipping [SUBJECT ...] [--afresh]

A file of derivations/lemmas/ takes part by setting `FOR_THE_PROVER = True`. A paper lists as
`SHIPPED` the sections that prove what its definitions imply. The subject `concentration` is the
lemmas of prover/concentration/. A certificate that still replays is kept, unless `--afresh` is
given.
"""

import argparse
import gzip
import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

from gtproofs.checking.discovery import built_in_folder
from gtproofs.checking.tables import Tables, listed
from gtproofs.claims.model import Claim, declared_in
from gtproofs.claims.runs import Attempt, Run
from gtproofs.kernel.terms import subterms
from gtproofs.kernel.theorems import Theorem, in_order
from gtproofs.logic.sampling import NOTIONS, SAMPLING
from gtproofs.prover import concentration, library, shipped
from gtproofs.prover.deriving import derive
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import head
from gtproofs.prover.tactics.scope import written_in_full


def shipped_claims(wanted: Sequence[str] = ()) -> dict[str, list[Claim]]:
    """By subject."""
    found = {}
    for file in sorted((built_in_folder() / "lemmas").glob("[!_]*.py")):
        if not wanted or file.stem in wanted:
            module = import_module(f"gtproofs.derivations.lemmas.{file.stem}")
            if getattr(module, "FOR_THE_PROVER", False):
                found[file.stem] = _claims_in(module.__name__)
    for file in sorted(built_in_folder().glob("*/__init__.py")):
        paper = import_module(f"gtproofs.derivations.{file.parent.name}")
        if hasattr(paper, "SHIPPED") and (not wanted or file.parent.name in wanted):
            sections = (f"{paper.__name__}.{section}" for section in paper.SHIPPED)
            found[file.parent.name] = [claim for name in sections for claim in _claims_in(name)]
    return found


def _claims_in(module: str) -> list[Claim]:
    return [e for e in declared_in(vars(import_module(module))) if isinstance(e, Claim)]


def _heads(claim: Claim) -> set[str]:
    """What the lemma is looked up by. One about a distribution goes by its features and laws."""
    parts = list(subterms(*claim.goals, *claim.hypotheses))
    if any(part.data == SAMPLING.data for part in parts):
        notions = (NOTIONS.get(part.data) for part in parts if part.op == "named")
        return {n.definition.name for n in notions if n and n.kind in ("feature", "law")}
    return {head(atom) for atom in atoms(*map(written_in_full, claim.goals))}


def index_text(claims: Sequence[Claim]) -> str:
    tables = Tables()
    entries = [
        {
            "id": claim.id,
            "title": claim.title,
            "heads": sorted(_heads(claim)),
            "goals": list(map(tables.term, claim.goals)),
            "hypotheses": list(map(tables.term, claim.hypotheses)),
        }
        for claim in claims
    ]
    lemmas = listed(list(map(json.dumps, entries)))
    return f'{{\n"lemmas": {lemmas},\n"terms": {listed(tables.terms)}\n}}\n'


def replays(id: str) -> bool:
    with suppress(Exception):  # a rule that is handed the wrong things may raise anything
        return bool(library.theorems(id))
    return False


def _written_lemmas() -> dict[str, Callable[[], Theorem]]:
    for module in iter_modules(concentration.__path__):
        import_module(f"{concentration.__name__}.{module.name}")
    return shipped.LEMMAS


def _is_current(name: str) -> bool:
    with suppress(Exception):
        return shipped.file_of(name).is_file() and bool(shipped.LEMMAS[name]())
    return False


def stale() -> Iterator[str]:
    """What is wrong with the shipped files."""
    subjects = shipped_claims()
    wanted = {library.FOLDER / subject / "index.json" for subject in subjects}
    for subject, claims in subjects.items():
        index = library.FOLDER / subject / "index.json"
        wanted |= {index.with_name(f"{claim.id}.json.gz") for claim in claims}
        if not index.is_file() or index.read_text(encoding="utf-8") != index_text(claims):
            yield f"the statements of {subject} have changed"
        yield from (f"{claim.id} does not replay" for claim in claims if not replays(claim.id))
    yield from (f"{name} does not replay" for name in _written_lemmas() if not _is_current(name))
    found = {*library.FOLDER.glob("*/*.json*"), *shipped.FOLDER.glob("*.json.gz")}
    wanted |= {*map(shipped.file_of, _written_lemmas())}
    yield from (f"{file.name} is left over" for file in found - wanted)


class _Shipping(Run):
    """A run in which each shipped lemma is written as soon as it is proved, and then replayed."""

    def __init__(self) -> None:
        super().__init__(derive)
        self.failed: set[str] = set()

    def attempt(self, claim: Claim) -> Attempt:
        if claim.id in self.failed or not (lemma := library.find(claim.id)):
            return super().attempt(claim)
        if not replays(claim.id):
            start, found = time.process_time(), super().attempt(claim)
            if not found.complete or found.assumes:
                self.failed.add(claim.id)
                for step in (step for step in found.steps if step.failure and not step.is_blocked):
                    print(f"{claim.id}, line {step.location.line}: {step.failure}")
                return found
            lemma.file.write_bytes(gzip.compress(_certificate(found.theorems).encode(), mtime=0))
            size, seconds = lemma.file.stat().st_size, time.process_time() - start
            print(f"{claim.id}: {size} bytes, {seconds:.1f} s")
        return Attempt(True, frozenset(), (), (), library.theorems(claim.id))


def _certificate(theorems: Sequence[Theorem]) -> str:
    cited = [theorem for theorem in in_order(*theorems) if theorem in library.REPLAYED]
    lemmas = [library.REPLAYED[theorem] for theorem in cited]
    cites = [[x.id, library.replayed(x).index(t)] for x, t in zip(lemmas, cited, strict=True)]
    tables = Tables(cited)
    places = list(map(tables.step, theorems))
    return tables.document(cites=json.dumps(cites), theorems=json.dumps(places))


def _ship_written(afresh: bool) -> None:
    lemmas = _written_lemmas()
    kept = set() if afresh else {*map(shipped.file_of, filter(_is_current, lemmas))}
    for file in {*shipped.FOLDER.glob("*.json.gz")} - kept:
        file.unlink()
    for name in (name for name in lemmas if shipped.file_of(name) not in kept):
        theorem = lemmas[name]()
        cited = [part for part in in_order(theorem)[:-1] if part in shipped.NAMES]
        tables, cites = Tables(cited), json.dumps([shipped.NAMES[part] for part in cited])
        document = tables.document(theorem=str(tables.step(theorem)), cites=cites)
        shipped.file_of(name).write_bytes(gzip.compress(document.encode(), mtime=0))
        print(f"{name}: {len(tables.steps)} steps")


def ship(wanted: Sequence[str] = (), afresh: bool = False) -> set[str]:
    """Bring these subjects up to date, or all of them. Returns the lemmas that were not proved."""
    if not wanted or "concentration" in wanted:
        _ship_written(afresh)
    subjects = shipped_claims(wanted)
    for subject, claims in subjects.items():
        folder = library.FOLDER / subject
        folder.mkdir(exist_ok=True)
        (folder / "index.json").write_text(index_text(claims), encoding="utf-8")
        kept = set() if afresh else {f"{claim.id}.json.gz" for claim in claims}
        for file in folder.glob("*.json.gz"):
            if file.name not in kept:
                file.unlink()
    library.subjects.cache_clear()
    run = _Shipping()
    for claim in (claim for claims in subjects.values() for claim in claims):
        run.attempt(claim)
    return run.failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("subjects", nargs="*")
    parser.add_argument("--afresh", action="store_true", help="search for every proof again")
    options = parser.parse_args()
    sys.exit(bool(ship(options.subjects, options.afresh)))
