"""Loading derivation files, built in or a user's, and listing what they declare."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from gtproofs.checking.workspaces import Workspace
from gtproofs.claims.model import Entry, Location, declared_in
from gtproofs.claims.papers import Filing, Paper
from gtproofs.claims.results import Passage
from gtproofs.errors import InputError

_PACKAGE = "gtproofs.derivations"
# What Python and sympy say of a newcomer's usual slips, and what to write instead.
_ADVICE = {
    "truth value of Relational": "write 0 < x < 1 as Lt(0, x, 1), and `a and b` as [a, b]",
    "for ^:": "write a power as x**2",
    "Cannot convert expression to float": "take exp, log and sqrt from sympy, not from math",
    "loop of ufunc": "take exp, log and sqrt from sympy, not from numpy",
}


@dataclass(frozen=True, eq=False)
class Item:
    """An entry and where it is filed."""

    entry: Entry
    path: Path | None = None  # None for an entry that was passed as an object
    filing: Filing = Filing()
    section: str = ""
    workspace: Workspace | None = None  # of a user's file

    @property
    def group(self) -> str:
        return self.filing.group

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
            paper=self.filing.title,
            section=self.section,
            location=shown(entry.location),
        )


@cache
def built_in_folder() -> Path:
    return Path(import_module(_PACKAGE).__path__[0]).resolve()


def built_in_files() -> list[Path]:
    return Loader().files_in(built_in_folder())


class Loader:
    """Runs derivation files, each once. Whatever cannot be run raises InputError.

    A folder is a paper if its `__init__.py` has a docstring, which is the title, or `SECTIONS`,
    which names its files and subfolders in reading order, or a `PAPER`.
    """

    def __init__(self) -> None:
        self._workspaces: dict[Path, Workspace] = {}
        self._items: dict[Path, list[Item]] = {}

    def files_in(self, folder: Path) -> list[Path]:
        """In reading order: those of `SECTIONS`, then the others, with those of inner packages."""
        paths = sorted(folder.resolve().glob("[!_.]*"))
        found = {p.stem: p for p in paths if p.suffix == ".py" or (p / "__init__.py").is_file()}
        sections = getattr(self.paper_in(folder), "SECTIONS", ())
        if not isinstance(sections, list | tuple) or not all(s in list(found) for s in sections):
            raise InputError(f"{folder / '__init__.py'}: SECTIONS must list names of its files")
        ordered = [found[name] for name in dict.fromkeys([*sections, *found])]
        return [file for p in ordered for file in (self.files_in(p) if p.is_dir() else [p])]

    def paper_in(self, folder: Path) -> ModuleType | None:
        """The folder's `__init__.py`, if it makes the folder a paper."""
        if not (file := folder.resolve() / "__init__.py").is_file():
            return None
        module = self._module(file)
        return module if _title(module) or hasattr(module, "SECTIONS") or _paper(module) else None

    def load(self, path: Path) -> list[Item]:
        """What running the file declares, in that order."""
        if (path := path.resolve()) not in self._items:
            module, folder = self._module(path), path.parent
            if paper := self.paper_in(folder):
                title, section = _title(paper) or folder.name, _title(module)
                filing = Filing(folder.name, title, _paper(paper) or Paper(), folder)
                filing = filing.of_file(path.stem)
            else:
                title, section = _title(module) or path.name, ""
                filing = Filing(path.name, title, _paper(module) or Paper())
            workspace, entries = self._workspaces.get(folder), declared_in(vars(module))
            self._items[path] = [Item(entry, path, filing, section, workspace) for entry in entries]
        return self._items[path]

    @contextmanager
    def running(self, file: Path) -> Iterator[ModuleType]:
        """A file's module, to call its functions. Whatever they raise is a mistake in it."""
        module, workspace = self._module(file), self._workspaces.get(file.parent)
        try:
            with redirect_stdout(sys.stderr), workspace.open() if workspace else nullcontext():
                yield module
        except (Exception, SystemExit) as error:
            raise InputError(mistake(error, Location(str(file), 1))) from None

    def _module(self, file: Path) -> ModuleType:
        try:
            with redirect_stdout(sys.stderr):  # a stray print must not spoil the JSON
                if file.is_relative_to(built_in_folder()):
                    parts = file.relative_to(built_in_folder()).with_suffix("").parts
                    return import_module(".".join([_PACKAGE, *parts]).removesuffix(".__init__"))
                if file.parent not in self._workspaces:
                    self._workspaces[file.parent] = Workspace.of(file.parent)
                return self._workspaces[file.parent].module(file)
        except (Exception, SystemExit) as error:
            raise InputError(mistake(error, Location(str(file), 1))) from None


def _title(module: ModuleType) -> str:
    return (module.__doc__ or "").strip().partition("\n")[0].rstrip(".")


def _paper(module: ModuleType) -> Paper | None:
    return found if isinstance(found := getattr(module, "PAPER", None), Paper) else None


class Reloaded:
    """Items that travel to another process as files and ids, and are loaded there when needed."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._names = [(item.path, item.entry.id) for item in items]
        self._loader = Loader()

    def __getitem__(self, place: int) -> Item:
        path, id = self._names[place]
        for item in self._loader.load(path) if path else ():
            if item.entry.id == id:
                return item
        raise InputError(f"{path} declared {id} on one run and not on the next")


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
        or parent.is_relative_to(built_in_folder())
    ]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append(Location(error.filename, error.lineno))
        cause = error.msg
    if not isinstance(error, InputError):
        cause = f"{type(error).__name__}: {cause}".rstrip(": ")
        cause += "".join(f"; {advice}" for sign, advice in _ADVICE.items() if sign in cause)
    return f"{shown([entry, *places][-1])}: {' '.join(cause.split())}"
