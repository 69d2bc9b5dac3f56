"""Loading derivation files, built in or a user's, and listing what they declare."""

from __future__ import annotations

import os
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from gtproofs.claims.model import Entry, Location, declared_in
from gtproofs.claims.results import Passage
from gtproofs.errors import InputError

GROUPS = ("painsky", "od", "lemmas", "own")
_PACKAGE = "gtproofs.derivations"
_RUNNING: dict[Path, ModuleType] = {}
# What Python and sympy say of a newcomer's usual slips, and what to write instead.
_ADVICE = {
    "truth value of Relational": "write 0 < x < 1 as Lt(0, x, 1), and `a and b` as [a, b]",
    "for ^:": "write a power as x**2",
    "Cannot convert expression to float": "take exp, log and sqrt from sympy, not from math",
    "loop of ufunc": "take exp, log and sqrt from sympy, not from numpy",
}


@dataclass(frozen=True, eq=False)
class Item:
    """An entry and where it is filed. It travels to a fresh process as its file and its id."""

    entry: Entry
    path: Path | None = None  # None for an entry that was passed as an object
    group: str = ""
    paper: str = ""
    section: str = ""

    @property
    def is_built_in(self) -> bool:
        return self.path is not None and self.path.is_relative_to(built_in_folder())

    def passage(self) -> Passage:
        entry = self.entry
        return Passage(
            id=entry.id,
            title=entry.title,
            remark=entry.remark,
            group=self.group,
            paper=self.paper,
            section=self.section,
            location=shown(entry.location),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _found_again, (self.path, self.entry.id)


@cache
def built_in_folder() -> Path:
    return Path(import_module(_PACKAGE).__path__[0]).resolve()


def built_in_files() -> list[Path]:
    """In reading order: each group's `SECTIONS`, then its other modules."""
    files = []
    for group in GROUPS:
        found = {path.stem: path for path in sorted((built_in_folder() / group).glob("[!_]*.py"))}
        sections = getattr(import_module(f"{_PACKAGE}.{group}"), "SECTIONS", ())
        files += [found[name] for name in dict.fromkeys([*sections, *found]) if name in found]
    return files


def load(path: Path) -> list[Item]:
    """What running the file declares, in that order. Raises InputError if it cannot be run."""
    path = path.resolve()
    source = path.read_bytes()
    is_built_in = path.parent.parent == built_in_folder()
    try:
        with redirect_stdout(sys.stderr):  # a stray print must not spoil the JSON
            module = _imported(path) if is_built_in else _executed(path, source)
    except (Exception, SystemExit) as error:
        raise InputError(mistake(error, Location(str(path), 1))) from None
    title = _title(module)
    if is_built_in:
        group = path.parent.name
        filed = (group, _title(import_module(f"{_PACKAGE}.{group}")), title)
    else:
        filed = (path.name, title or path.name, "")
    return [Item(entry, path, *filed) for entry in declared_in(vars(module))]


def _imported(path: Path) -> ModuleType:
    return import_module(f"{_PACKAGE}.{path.parent.name}.{path.stem}")


def _executed(path: Path, source: bytes) -> ModuleType:
    """Run it afresh, so that an edit shows at once. It may import the files beside it."""
    if path in _RUNNING:  # it asks for its own check
        return _RUNNING[path]
    module = _RUNNING[path] = ModuleType(f"<derivation {path.stem}>")
    module.__file__, sys.modules[module.__name__] = str(path), module
    sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.path.remove(str(path.parent))
        del _RUNNING[path]
    return module


def _title(module: ModuleType) -> str:
    return (module.__doc__ or "").strip().partition("\n")[0].rstrip(".")


@cache
def _loaded_once(path: Path) -> dict[str, Item]:
    return {item.entry.id: item for item in load(path)}


def _found_again(path: Path, id: str) -> Item:
    return _loaded_once(path)[id]


def shown(location: Location) -> str:
    """`file:line`. A built-in file has the same name wherever the package is installed."""
    path = Path(os.path.abspath(location.file))
    if path.resolve().is_relative_to(built_in_folder()):
        path = "derivations" / path.resolve().relative_to(built_in_folder())
    elif path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return f"{path.as_posix()}:{location.line}"


def mistake(error: BaseException, entry: Location) -> str:
    """One line: the innermost place among the files beside the entry's, and what went wrong."""
    folder = Path(entry.file).resolve().parent
    places = [
        Location(frame.filename, frame.lineno or 1)
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.endswith(".py") or frame.filename == entry.file
        if folder == (parent := Path(frame.filename).resolve().parent)
        or parent.parent == built_in_folder()
    ]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append(Location(error.filename, error.lineno))
        cause = error.msg
    if not isinstance(error, InputError):
        cause = f"{type(error).__name__}: {cause}".rstrip(": ")
        cause += "".join(f"; {advice}" for sign, advice in _ADVICE.items() if sign in cause)
    return f"{shown([entry, *places][-1])}: {' '.join(cause.split())}"
