"""Python's containers, numpy arrays and pandas objects to samples."""

import io
import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, islice
from math import prod
from numbers import Number
from typing import Any, TextIO, cast

import numpy as np

from gtproofs.counts import vocabulary
from gtproofs.counts.cells import count_fault, first_fault, is_number
from gtproofs.counts.layouts import read_table
from gtproofs.counts.profiles import Profile
from gtproofs.counts.reading import read_bytes, read_file, read_text
from gtproofs.counts.samples import ONLY_SAMPLE, Reading, Sample, ambiguity, check_layout, quoted
from gtproofs.counts.tables import MAX_CELLS, Counts, Table
from gtproofs.counts.tokens import tallied
from gtproofs.errors import InputError


def read_data(data: Any, layout: str | None = None) -> Reading:
    """Whatever `estimate` takes. pandas is known by its attributes, so it need not be installed."""
    check_layout(layout)
    if isinstance(data, str | os.PathLike):
        return read_file(data, layout)
    if isinstance(data, io.TextIOBase):
        return read_text(cast(TextIO, data), layout)
    if isinstance(data, io.IOBase):
        return read_bytes(io.BytesIO(data.read()), layout)
    if isinstance(data, Profile):
        return Reading("histogram", [Sample(ONLY_SAMPLE, data)])
    if not hasattr(data, "__iter__") or isinstance(data, bytes) or getattr(data, "ndim", 1) == 0:
        raise InputError(f"expected counts, tokens or a path, not {type(data).__name__}")
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        return _read_frame(data, layout)
    if isinstance(data, Mapping):
        return _read_mapping(data, layout)
    if hasattr(data, "toarray"):  # scipy's sparse matrices
        if prod(data.shape) > MAX_CELLS:
            raise InputError(f"the limit is {MAX_CELLS:,} cells; pass fewer samples at a time")
        return read_data(data.toarray(), layout)
    if str(getattr(data, "dtype", "")) == "category":
        layout = layout or "tokens"
    elif hasattr(data, "iloc") and layout != "tokens" and data.infer_objects().dtype.kind in "iuf":
        return _read_series(data.infer_objects(), layout)
    if isinstance(data, Collection):
        first = list(islice(data, 1))
    else:
        first = list(islice(data := iter(data), 1))
        data = chain(first, data)
    if layout in ("tokens", "lines") or (first and isinstance(first[0], str | bytes)):
        return _read_tokens(data, layout)
    if first and isinstance(first[0], Iterable):
        return _read_matrix(data, layout)
    if layout not in (None, "counts"):
        raise InputError(f"a flat sequence holds counts or tokens, not the layout {layout}")
    return Reading("counts", [Sample(ONLY_SAMPLE, Profile.from_counts(_counts(data)))])


def _read_tokens(data: Iterable[Any], layout: str | None) -> Reading:
    if layout not in (None, "tokens", "lines"):
        raise InputError(f"the layout {layout} needs numbers, but this is text")
    try:
        tally = Counter(data.tolist() if hasattr(data, "tolist") else data)
    except TypeError as error:
        raise InputError(f"these cannot be counted as tokens: {error}") from None
    if any(type(token).__name__ in ("NoneType", "NAType") or token != token for token in tally):
        raise InputError("some tokens are missing values (None or NaN); drop them first")
    if layout is None and any(isinstance(token, Number) for token in tally):
        raise InputError("these mix text and numbers; pass the counts alone, or layout='tokens'")
    if layout is None and all(isinstance(token, str) and token.isdecimal() for token in tally):
        raise InputError("these are numbers as text; convert them, or give layout='tokens'")
    return tallied(tally, "tokens")


def _read_series(series: Any, layout: str | None) -> Reading:
    """A series is a table of one column. Turning its index into text is slow, and seldom needed."""
    index, name = series.index, "count" if series.name is None else str(series.name)
    if (
        layout not in (None, "counts")
        or index.nlevels > 1
        or not index.is_unique
        or vocabulary.heads_frequencies(name)
        or any(vocabulary.names_total(str(label)) for label in (*index[:1], *index[-3:]))
    ):
        return read_table(_indexed(_frame_table(series.to_frame(name)), index), layout)
    profile = Profile.from_counts(_counts(series.to_numpy(), index))
    return Reading("counts", [Sample(ONLY_SAMPLE if name == "count" else name, profile)])


def _read_mapping(data: Mapping[Any, Any], layout: str | None) -> Reading:
    if isinstance(next(iter(data.values()), 0), Collection) and not isinstance(
        next(iter(data.values())), str
    ):
        readings = {name: read_data(value, layout) for name, value in data.items()}
        if any(len(reading.samples) != 1 for reading in readings.values()):
            raise InputError("each value of a mapping of samples must be one sample")
        layouts = {one.layout for one in readings.values() if one.samples[0].profile.n}
        if "tokens" in layouts and len(layouts) > 1:
            raise InputError("some values are text and some counts; pass a table as a DataFrame")
        samples = [Sample(str(name), one.samples[0].profile) for name, one in readings.items()]
        return Reading(next(iter(readings.values())).layout, samples)
    values = _counts(data.values(), data)
    if layout == "histogram":
        ks = _counts(data).tolist()
        profile = Profile.from_histogram(dict(zip(ks, values.tolist(), strict=True)))
        return Reading(layout, [Sample(ONLY_SAMPLE, profile)])
    if layout not in (None, "counts"):
        raise InputError(f"a mapping holds counts or a histogram, not the layout {layout}")
    return Reading("counts", [Sample(ONLY_SAMPLE, Profile.from_counts(values))])


def _read_matrix(data: Iterable[Any], layout: str | None) -> Reading:
    rows: Any = data if isinstance(data, np.ndarray) else list(data)
    if all(map(_is_named_pair, rows)):
        if not all(isinstance(count, Number) for _, count in rows):
            raise ambiguity("these pairs hold no counts", "tokens")
        names, counts = zip(*rows, strict=True)  # as from Counter.most_common()
        table = Table(
            ["item", "count"], [[*map(str, names)], _counts(counts, names)], [False, True]
        )
        return read_table(table, layout)
    try:
        matrix = np.asanyarray(rows)
    except ValueError:
        raise InputError("the rows differ in length; pass a mapping of names to samples") from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "iuf":
        raise InputError("a table of counts must have two dimensions and hold only numbers")
    matrix = _counts(np.ravel(matrix)).reshape(matrix.shape)
    if layout in (None, "counts") and 1 in matrix.shape:
        return read_data(matrix.ravel())
    if layout == "histogram":
        width = matrix.shape[1]
        return read_table(Table([""] * width, [*matrix.T], [True] * width, False), layout)
    if layout not in ("rows", "columns"):
        raise ambiguity("an array does not show which way the samples run", "columns", "rows")
    lines = enumerate(matrix if layout == "rows" else matrix.T)
    return Reading(layout, [Sample(str(i), Profile.from_counts(x)) for i, x in lines])


def _is_named_pair(row: Any) -> bool:
    return isinstance(row, tuple | list) and len(row) == 2 and isinstance(row[0], str | tuple)


def _read_frame(frame: Any, layout: str | None) -> Reading:
    if frame.empty:
        raise InputError("the table is empty")
    frame = frame.infer_objects()
    if frame.shape[1] == 1 and (layout == "tokens" or frame.dtypes.iloc[0].kind not in "iuf"):
        return _read_tokens(frame.iloc[:, 0], layout)
    if layout in ("tokens", "lines", "mothur"):
        raise InputError(f"a table with several columns cannot be read in the layout {layout}")
    # A nameless index of integers is pandas' own, unless nothing else could be the names.
    table, index = _frame_table(frame), frame.index
    if (
        any(index.names)
        or index.dtype.kind != "i"
        or (all(table.numeric) and layout != "histogram")
    ):
        table = _indexed(table, index)
    return read_table(table, layout)


def _frame_table(frame: Any) -> Table:
    arrays = [column.to_numpy() for _, column in frame.items()]
    columns = [a if a.dtype.kind in "iuf" else list(map(str, a)) for a in arrays]
    numeric = [
        not isinstance(column, list) or 2 * sum(map(is_number, column[:60])) > len(column[:60])
        for column in columns
    ]
    header = ["/".join(map(str, name)) if type(name) is tuple else str(name) for name in frame]
    return Table(header, columns, numeric, heading_of_columns=str(frame.columns.names[-1] or ""))


def _indexed(table: Table, index: Any) -> Table:
    for level in reversed(range(index.nlevels)):
        table.header.insert(0, str(index.names[level] or ""))
        table.columns.insert(0, list(map(str, index.get_level_values(level))))
        table.numeric.insert(0, index.dtype.kind == "i")
    return table


def _counts(values: Iterable[Any], names: Iterable[Any] | None = None) -> Counts:
    if np.ma.is_masked(values):
        raise InputError("some values are masked; fill or drop them first")
    listed: Any = values if isinstance(values, np.ndarray | list | tuple) else list(values)
    try:
        array = np.asarray(listed)
    except ValueError:
        array = np.empty(0, object)
    if array.dtype.kind in "iuf" and array.ndim == 1:
        bad = first_fault(array)
    else:
        bad = next((i for i, value in enumerate(listed) if _fault(value)), None)
    if bad is not None:
        place = f"position {bad}" if names is None else quoted(next(islice(names, bad, None)))
        raise InputError(f"the value at {place}, {quoted(listed[bad])}, {_fault(listed[bad])}")
    return array.astype(np.int64, copy=False)


def _fault(value: Any) -> str | None:
    if not isinstance(value, Number) or isinstance(value, bool | complex):
        return "is not a count"
    return count_fault(value)  # type: ignore[arg-type]
