"""The user's own modules, imported afresh for each check.

Python keeps a module for the life of the process, and trusts compiled files to the second. Either
would let a verdict outlive an edit, so a derivation's imports go through a workspace instead.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

import sympy


class Workspace:
    """The modules of one folder's derivations. While it is `open` it is also their finder."""

    def __init__(self, folder: Path) -> None:
        importlib.invalidate_caches()
        self.folder, self._modules = folder, dict[str, ModuleType]()
        top = folder
        while (top / "__init__.py").is_file() and top.name.isidentifier():
            top = top.parent
        self._top, self._package = top, folder.relative_to(top).parts

    @classmethod
    def of(cls, folder: Path) -> Workspace:
        """The one that is open, if a file asks for its own check, or else a new one."""
        opened = (each for each in sys.meta_path if isinstance(each, cls))
        return next((each for each in opened if each.folder == folder), None) or cls(folder)

    @contextmanager
    def open(self) -> Iterator[None]:
        if self in sys.meta_path:
            yield
            return
        outer, finders = _withdrawn(), sys.meta_path[:]
        sys.modules.update(self._modules)
        place = finders.index(PathFinder)
        sys.meta_path[:] = [
            finder
            for finder in (*finders[:place], self, *finders[place:])
            if finder is self or not isinstance(finder, Workspace)
        ]
        sys.path.append(str(self.folder))
        try:
            yield
        finally:
            sys.path.remove(str(self.folder))
            sys.meta_path.remove(self)
            for finder in finders:
                if finder not in sys.meta_path:
                    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
            self._modules = _withdrawn()
            sys.modules.update(outer)

    def module(self, file: Path) -> ModuleType:
        """The file as a module. It runs once, whether it is checked or imported or both."""
        with self.open():
            for module in list(sys.modules.values()):
                if _file_of(module) == str(file):
                    return module
            parts = self._package if file.stem == "__init__" else (*self._package, file.stem)
            if parts and all(map(str.isidentifier, parts)) and self._is_ours(parts[0]):
                return importlib.import_module(".".join(parts))
            module = ModuleType(f"<derivation {file.stem}>")  # such as my-file.py or random.py
            module.__file__, sys.modules[module.__name__] = str(file), module
            exec(_FromSource("", str(file)).get_code(""), vars(module))
            return module

    def _is_ours(self, name: str) -> bool:
        if name in sys.modules:
            return _is_users(_file_of(sys.modules[name]))
        spec = None if name in sys.stdlib_module_names else self.find_spec(name)
        return spec is not None and Path(spec.origin or "").is_relative_to(self._top)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        """A library comes first, then the folder, and then the user's other modules."""
        spec = PathFinder.find_spec(name, path)
        if path is None and not (spec and spec.origin and not _is_users(spec.origin)):
            place = self._top if (name,) == self._package[:1] else self.folder
            near = PathFinder.find_spec(name, [str(place)])
            spec = near if near and near.origin else spec
        if spec is None or spec.origin is None or not _is_users(spec.origin):
            return None
        spec.loader = _FromSource(name, spec.origin)
        return spec


class _FromSource(SourceFileLoader):
    def get_code(self, name: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def _withdrawn() -> dict[str, ModuleType]:
    """Take the user's modules out of `sys.modules`, with the bare folders that hold them."""
    loaded = dict(sys.modules)
    names = {name for name, module in loaded.items() if _is_users(_file_of(module))}
    names -= {"__main__", "__mp_main__"}
    for name in list(names):
        while (name := name.rpartition(".")[0]) in loaded and not _file_of(loaded[name]):
            names.add(name)
    return {name: sys.modules.pop(name) for name in names}


def _file_of(module: object) -> str:
    """Asking a lazy module for an attribute would load it."""
    is_module = issubclass(type(module), ModuleType)
    return is_module and object.__getattribute__(module, "__dict__").get("__file__") or ""


@cache
def _is_users(file: str) -> bool:
    path = Path(file)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return path.suffix == ".py" and not is_installed and not file.startswith(_libraries())


@cache
def _libraries() -> tuple[str, ...]:
    ours = importlib.import_module("gtproofs.derivations").__path__[0], Path(__file__).parents[1]
    folders = (Path(os.__file__).parent, Path(sympy.__file__).parents[1], *ours)
    return tuple(os.path.join(folder, "") for folder in folders)
