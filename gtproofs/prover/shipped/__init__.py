"""Long lemmas that are written as Python functions, replayed from the certificates in this folder.

Nothing here is believed: a certificate goes through the kernel when it is first needed.
`python -m gtproofs.checking.shipping` writes them.
"""

import gzip
import json
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path

from gtproofs.errors import InputError
from gtproofs.kernel.certificates import read_steps, read_terms
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.lemmas import proved_once

FOLDER = Path(__file__).parent
LEMMAS: dict[str, Callable[[], Theorem]] = {}
NAMES: dict[Theorem, str] = {}  # of those made so far


def file_of(name: str) -> Path:
    return FOLDER / f"{name}.json.gz"


def shipped(prove: Callable[[], Theorem]) -> Callable[[], Theorem]:
    """The function is run only if its certificate is missing."""
    name = f"{prove.__module__.rpartition('.')[2]}.{prove.__name__.lstrip('_')}"

    @proved_once
    @wraps(prove)
    def lemma() -> Theorem:
        theorem = _replayed(file_of(name)) if file_of(name).is_file() else prove()
        NAMES[theorem] = name
        return theorem

    LEMMAS[name] = lemma
    return lemma


def shipped_lemma(name: str) -> Theorem:
    """The one of this name, which is that of its module and its function, to cite in a step."""
    if file_of(name) not in FOLDER.glob("*.json.gz"):
        raise InputError(f"there is no shipped lemma {name!r}")
    return _lemma(name)


def _lemma(name: str) -> Theorem:
    import_module(f"gtproofs.prover.concentration.{name.partition('.')[0]}")
    return LEMMAS[name]()


def _replayed(file: Path) -> Theorem:
    table = json.loads(gzip.decompress(file.read_bytes()))
    steps = read_steps(
        table["steps"], read_terms(table["terms"]), lambda i: _lemma(table["cites"][i])
    )
    return steps[table["theorem"]]
