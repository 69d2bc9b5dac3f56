"""A table: its columns, found by name and read as counts."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from typing import Any

import numpy as np

from gtproofs.counts.cells import MAX_COUNT, BadCount, CountParser, first_fault, is_number
from gtproofs.counts.samples import Counts, listed, quoted
from gtproofs.errors import InputError

MAX_CELLS = 120_000_000


@dataclass
class Table:
    """A column is a list of cells or an array of numbers. `header` is blank if there was none."""

    header: list[str]
    columns: list[Any]
    numeric: list[bool] = field(default_factory=list)
    rows: Any = None  # the number that each row has in the file
    commas_group: bool = False
    axis: str = ""  # what the header lists, as pandas records it
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.height = len(self.columns[0])
        self.titles = [name or f"column {j + 1}" for j, name in enumerate(self.header)]
        self.numeric = self.numeric or numeric_columns(self.columns)
        if self.rows is None:
            self.rows = np.arange(1, self.height + 1)

    def names(self, j: int, most: int | None = None) -> list[str]:
        column = self.columns[j][:most]
        return list(map(str.strip, column) if isinstance(column, list) else map(str, column))

    def row(self, i: int) -> list[str]:
        return [str(column[i]).strip() for column in self.columns]

    def joined(self, chosen: list[int], most: int | None = None) -> list[str]:
        """Each row's name, from these columns. An unnamed row is called like `row 7`."""
        names, *more = [self.names(j, most) for j in chosen] or [[""] * self.height]
        if more:
            names = ["/".join(filter(None, row)) for row in zip(names, *more, strict=True)]
        rows = zip(names, self.rows, strict=False)
        return names if all(names) else [name or f"row {row}" for name, row in rows]

    def is_unique(self, j: int) -> bool:
        return len({*self.columns[j]}) == self.height

    def is_serial(self, j: int) -> bool:
        cells = self.names(j, 2000)
        start = int(cells[0]) if re.fullmatch(r"\d{1,18}", cells[0]) else 0
        return all(cell == str(number) for number, cell in enumerate(cells, start))

    def is_blank(self, j: int) -> bool:
        return not self.numeric[j] and not any(map(str.strip, self.columns[j]))

    def _find(self, name: str) -> int:
        """The column with this heading or, failing that, this number."""
        found = [j for j, title in enumerate(self.titles) if title == name]
        found = found or [j for j, title in enumerate(self.titles) if _key(title) == _key(name)]
        if not found and name.isdecimal() and 0 < int(name[:9]) <= len(self.titles):
            return int(name[:9]) - 1
        if len(found) != 1:
            number = "several columns are" if found else "no column is"
            raise InputError(f"{number} called {quoted(name)} among {listed(self.titles, 20)}")
        return found[0]

    def find_all(self, *names: str | None) -> list[int]:
        """`first..last` stands for a run of columns."""
        found: list[int] = []
        for name in filter(None, names):
            run = name not in self.titles and re.fullmatch(r"(.+?)\.\.([^.].*)", name)
            first, last = sorted(map(self._find, run.groups() if run else (name, name)))
            found += range(first, last + 1)
        return found

    def without(self, rows: Collection[int]) -> "Table":
        if not rows:
            return self
        kept = np.ones(self.height, bool)
        kept[[*rows]] = False
        flags = kept.tolist()
        columns = [[*compress(c, flags)] if isinstance(c, list) else c[kept] for c in self.columns]
        return replace(self, columns=columns, rows=self.rows[kept])

    def headed(self) -> "Table":
        return replace(self.without([0]), header=self.row(0), numeric=[])

    def ignoring(self, names: Sequence[str]) -> "Table":
        """Without the columns and rows of these names."""
        if not names:
            return self
        left = {*map(_key, names)}
        kept = [j for j, title in enumerate(self.titles) if _key(title) not in left]
        # A heading names only its column, though a cell elsewhere may say the same.
        left -= {*map(_key, self.titles)}
        named = [[], *([j] for j in kept if j == 0 or not self.numeric[j])]
        labels = map(self.joined, named if left else [])
        rows = {i: key for cells in labels for i, key in enumerate(map(_key, cells)) if key in left}
        if unknown := [name for name in names if _key(name) in left - {*rows.values()}]:
            raise InputError(f"no row or column is called {listed(unknown)}")
        if not kept or len(rows) == self.height:
            raise InputError("nothing is left once those are ignored")
        header, columns = [self.header[j] for j in kept], [self.columns[j] for j in kept]
        return replace(replace(self, header=header, columns=columns).without(rows), numeric=[])

    def counts(self, chosen: Sequence[int], notes: list[str]) -> Counts:
        """The chosen columns, each as one row of the result. A bad cell is named."""
        parser = CountParser(self.commas_group, blank_is_zero=len(chosen) > 1)
        result = np.empty((len(chosen), self.height), np.int64)
        try:
            for place, j in enumerate(chosen):
                column = self.columns[j]
                if not isinstance(column, list) and first_fault(column) is None:
                    result[place] = column
                else:
                    cells = column if isinstance(column, list) else self.names(j)
                    result[place] = np.fromiter(map(parser.__getitem__, cells), np.int64)
            parser.check_thousands()
        except BadCount as error:
            cell, fault = error.args[0].strip(), error.args[1]
            j = next(j for j in chosen if cell in self.names(j))
            i = self.names(j).index(cell)
            row = f"row {self.rows[i]}" + f" ({quoted(self.columns[0][i])})" * (not self.numeric[0])
            column = f"column {j + 1}" + f" ({quoted(self.header[j])})" * bool(self.header[j])
            raise InputError(f"{row}, {column}: {quoted(cell)} {fault}") from None
        if result.sum(dtype=float) > MAX_COUNT:
            raise InputError("the counts add up to more than the limit of 1e18")
        if any(not cell.strip() for cell in parser):
            notes.append("Empty cells were read as 0.")
        return result

    def is_mostly_whole(self, j: int) -> bool:
        some = [*filter(None, self.names(j, 60))]
        return 2 * sum(bool(re.fullmatch(r"\d+(?:\.0*)?", cell)) for cell in some) >= len(some)


def _key(name: str) -> str:
    return name.lstrip("#").strip().casefold()


def numeric_columns(columns: Sequence[Any]) -> list[bool]:
    numeric: list[bool] = []
    labelled = False
    for column in columns:
        if isinstance(column, np.ndarray):
            numeric.append(True)
            continue
        cells = [*islice(filter(str.strip, column), 12 if len(columns) > 500 else 60)]
        if labelled:  # a dash in place of a count does not make its column text
            cells = [cell for cell in cells if cell.isalnum() or re.search(r"\w", cell)]
        numbers = sum(map(is_number, cells))
        words = len(cells) - numbers
        # After the names few numbers are enough, so that a spoilt sample is not passed over.
        numeric.append(numbers > 0 and (4 * numbers >= words if labelled else numbers > words))
        labelled = labelled or (words > 0 and not numeric[-1])
    return numeric
