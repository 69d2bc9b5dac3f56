"""From what the user asked to check to the entries meant, loading no more files than it takes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from gtproofs.checking.discovery import Item, Loader, built_in_files, shown
from gtproofs.claims.model import Claim, Entry, Verdict
from gtproofs.errors import InputError
from gtproofs.manuscripts.sources import SUFFIXES, manuscripts_in
from gtproofs.runtime.locking import exclusive

Target = str | os.PathLike[str] | Entry


@dataclass
class Selection:
    items: list[Item]  # in reading order
    broken: dict[Path, str] = field(default_factory=dict)  # built-in files that do not load
    manuscripts: list[Path] = field(default_factory=list)

    def only(self, id: str) -> Selection:
        """That entry, followed by its correction if it is an erratum."""
        items = {item.entry.id: item for item in self.items}
        wanted = [id, _correction_of(items[id].entry)]
        return Selection([items[name] for name in wanted if name in items])


def _correction_of(entry: Entry) -> str:
    is_erratum = isinstance(entry, Claim) and entry.expect is Verdict.REFUTED
    return f"{entry.id}.corrected" if is_erratum else ""


@exclusive()
def select(targets: Sequence[Target]) -> Selection:
    """An exact id means that claim alone, and an erratum brings its correction along."""
    shelf, is_default = _Shelf(), not targets
    documents = [_manuscripts(target) for target in targets]
    targets = [target for target, found in zip(targets, documents, strict=True) if not found]
    files = [Path(t) for t in targets if not isinstance(t, Entry) and _is_file(t)]
    names = [t for t in targets if isinstance(t, str) and not _is_file(t)]
    chosen = [Item(entry) for entry in dict.fromkeys(t for t in targets if isinstance(t, Entry))]
    in_files = [item for path in files for item in shelf.add_file(path)]
    if is_default:
        chosen += shelf.everything()
    picked = [item for name in names for item in shelf.matching(name)]
    # Ids pick from the files that are named with them; a file that none picks from is taken whole.
    narrowed = {item.path for item in picked if not item.is_built_in}
    chosen += picked + [item for item in in_files if item.path not in narrowed]
    ids = {item.entry.id for item in chosen}
    for item in list(chosen):
        if (wanted := _correction_of(item.entry)) and wanted not in ids:
            chosen += shelf.named(wanted)
    _refuse_duplicates(dict.fromkeys([*chosen, *in_files]))
    order = {item: place for place, item in enumerate(shelf.in_order())}
    items = sorted(dict.fromkeys(chosen), key=lambda item: order.get(item, len(order)))
    manuscripts = list(dict.fromkeys(path for found in documents for path in found))
    return Selection(items, shelf.broken if is_default else shelf.missed, manuscripts)


def _manuscripts(target: Target) -> list[Path]:
    """A folder stands for its manuscripts if it has no derivation files."""
    if isinstance(target, Entry):
        return []
    is_path, path = _is_file(target), Path(target)
    if os.path.isdir(path) and (
        is_path or not any(target == f.parent.name for f in built_in_files())
    ):
        return [] if any(path.glob("*.py")) else manuscripts_in(path)
    return [path] * (path.suffix.lower() in SUFFIXES)


def _is_file(target: str | os.PathLike[str]) -> bool:
    if not isinstance(target, str | os.PathLike) or not str(target).strip():
        raise InputError(f"{target!r} is not an id, a file or a claim")
    return (
        not isinstance(target, str) or target.endswith(".py") or "/" in target or os.sep in target
    )


def _refuse_duplicates(items: Iterable[Item]) -> None:
    seen: dict[str, Entry] = {}
    for entry in (item.entry for item in items):
        if (first := seen.setdefault(entry.id, entry)) is not entry:
            earlier = shown(first.location)
            raise InputError(f"{shown(entry.location)}: the id {entry.id} is taken, at {earlier}")


class _Shelf:
    """The files loaded so far."""

    def __init__(self) -> None:
        self.loader, self.built_in = Loader(), built_in_files()
        self.loaded: dict[Path, list[Item]] = {}
        self.broken: dict[Path, str] = {}
        self.missed: dict[Path, str] = {}  # those of the broken that may hold what was asked for

    def add_file(self, path: Path) -> list[Item]:
        if path.is_dir():
            files = self.loader.files_in(path)
            items = [item for file in files for item in self._load(file.resolve())]
        elif not path.is_file():
            raise InputError(f"{path}: no such file")
        elif path.suffix != ".py":  # it would be run, and may be someone's data
            raise InputError(f"{path} is not a derivation file (.py) or a manuscript (.tex, .md)")
        else:
            items = self._load(path.resolve())
        if not items:
            raise InputError(f"{path} declares no claims")
        return items

    def _load(self, path: Path) -> list[Item]:
        if path not in self.loaded:
            self.loaded[path] = self.loader.load(path)
        return self.loaded[path]

    def _load_built_in(self, paths: Iterable[Path]) -> None:
        for path in (path for path in paths if path not in self.broken):
            try:
                self._load(path)
            except InputError as error:
                self.broken[path] = str(error)

    def in_order(self) -> list[Item]:
        paths = dict.fromkeys([*self.built_in, *self.loaded])
        return [item for path in paths for item in self.loaded.get(path, [])]

    def everything(self) -> list[Item]:
        self._load_built_in(self.built_in)
        return self.in_order()

    def _mentioning(self, text: str) -> list[Path]:
        return [path for path in self.built_in if f'"{text}'.encode() in path.read_bytes()]

    def named(self, id: str) -> list[Item]:
        """An id is nearly always written out in its file, so a search of the text comes first."""
        for paths in ([], self._mentioning(f'{id}"'), self.built_in):
            self._load_built_in(paths)
            if found := [item for item in self.in_order() if item.entry.id == id]:
                return found
        return []

    def matching(self, name: str) -> list[Item]:
        """The name of a built-in folder needs no other paper loaded."""
        if paper := [path for path in self.built_in if path.parent.name == name]:
            self._load_built_in([*paper, *self._mentioning(f"{name}.")])
            items = self.in_order()
            if found := [item for item in items if item.entry.id == name]:
                return found
        elif found := self.named(name):
            return found
        else:
            items = self.everything()
        suspects = {p: self.broken[p] for p in self._mentioning(name) if p in self.broken}
        for start in (f"{name}.", name):
            if found := [i for i in items if i.entry.id.startswith(start) or i.group == name]:
                self.missed |= suspects
                return found
        if suspects:
            raise InputError(next(iter(suspects.values())))
        if os.path.exists(name):
            return self.add_file(Path(name))
        raise InputError(f"no claim is called {name!r}{_suggestion(name, items)}")


def _suggestion(name: str, items: Sequence[Item]) -> str:
    ids = [item.entry.id for item in items]
    near = [f"{name}.py"] * os.path.isfile(f"{name}.py")
    near += [id for id in ids if id.lower().endswith(f".{name.lower()}")]
    near = list(dict.fromkeys([*near, *get_close_matches(name.lower(), ids, n=3, cutoff=0.55)]))
    return f"; did you mean {', '.join(near[:4])}?" if near else ""
