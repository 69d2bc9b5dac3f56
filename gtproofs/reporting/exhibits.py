"""The figures and tables that each paper's folder brings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gtproofs.checking.discovery import Loader
from gtproofs.errors import InputError
from gtproofs.exhibits import Exhibit, Plot, Setting, Table
from gtproofs.reporting.contents import Part

_FILE = "_exhibits.py"


@dataclass(frozen=True)
class Shown:
    part: Part
    item: Plot | Table
    name: str  # safe in a file's name, and unique in the report

    @property
    def is_plot(self) -> bool:
        return isinstance(self.item, Plot)


def exhibits(parts: Sequence[Part], out: Path, progress: Callable[[int], None]) -> list[Shown]:
    """`progress` is told how many have been made."""
    found: list[Shown] = []
    for part in parts:
        if not (folder := part.filing.folder) or not (folder / _FILE).is_file():
            continue
        setting = Setting(frozenset(entry.id for entry in part.entries), out)
        with Loader().running(folder / _FILE) as module:
            declared = [value for value in vars(module).values() if isinstance(value, Exhibit)]
            for each in (each for each in declared if not setting.ids.isdisjoint(each.claims)):
                for item in each.make(setting):
                    if not isinstance(item, Plot | Table):
                        raise InputError(f"an exhibit yields Plots and Tables, not {item!r}")
                    name = file_name(f"{part.filing.group} {item.title}", [s.name for s in found])
                    found.append(Shown(part, item, name))
                    progress(len(found))
    return found


def file_name(words: str, taken: Sequence[str]) -> str:
    """
    >>> file_name("My paper: Figure 1", ["my-paper-figure-1"])
    'my-paper-figure-1-2'
    """
    name = stem = re.sub(r"[^a-z0-9]+", "-", words.lower())[:64].strip("-") or "paper"
    for number in range(2, len(taken) + 3):
        if name not in taken:
            break
        name = f"{stem}-{number}"
    return name
