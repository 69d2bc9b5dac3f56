"""Python's containers, numpy arrays and pandas objects to samples."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from math import prod
from numbers import Number
from typing import Any

import numpy as np

from gtproofs.counts import vocabulary
from gtproofs.counts.cells import count_fault, first_fault
from gtproofs.counts.items import Block, check_first, find_totals, samples_of, without
from gtproofs.counts.layouts import read_table
from gtproofs.counts.options import Options, ask
from gtproofs.counts.profiles import Profile
from gtproofs.counts.samples import ONLY_SAMPLE, Counts, Reading, Sample, quoted, sample_of
from gtproofs.counts.tables import MAX_CELLS, Table
from gtproofs.counts.tokens import tallied
from gtproofs.errors import InputError


def read_object(data: Any, options: Options) -> Reading:
    """pandas is known by its attributes, so it need not be installed."""
    layout = options.layout
    if options.sheet is not None:
        raise InputError("only a workbook has sheets")
    if isinstance(data, Mapping):
        return _read_mapping(data, options)
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        return _read_frame(data, options)
    if str(getattr(data, "dtype", "")) == "category":
        layout = layout or "tokens"
    elif hasattr(data, "iloc") and layout != "tokens" and data.infer_objects().dtype.kind in "iuf":
        return _read_series(data.infer_objects(), options)
    if isinstance(data, Profile):
        return Reading("histogram", [Sample(ONLY_SAMPLE, data)])
    if not hasattr(data, "__iter__") or isinstance(data, bytes) or getattr(data, "ndim", 1) == 0:
        raise InputError(f"expected counts, tokens or a path, not {type(data).__name__}")
    if hasattr(data, "toarray"):  # scipy's sparse matrices
        if prod(data.shape) > MAX_CELLS:
            raise InputError(f"the limit is {MAX_CELLS:,} cells; pass fewer samples at a time")
        data = data.toarray()
    if isinstance(data, Collection):
        first = list(islice(data, 1))
    else:
        first = list(islice(data := iter(data), 1))
        data = chain(first, data)
    tokens = layout in ("tokens", "lines") or (first and isinstance(first[0], str | bytes))
    if first and isinstance(first[0], Iterable) and not tokens:
        return _read_matrix(data, options)
    if options.columns or options.ignore:
        raise InputError("a flat sequence has no rows or columns to choose from")
    if tokens:
        return _read_tokens(data, layout)
    if layout not in (None, "counts"):
        raise InputError(f"a flat sequence holds counts or tokens, not the layout {layout}")
    return Reading("counts", [sample_of(ONLY_SAMPLE, _counts(data))])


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


def _read_named(name: str, items: Sequence[Any], counts: Counts, options: Options) -> Reading:
    """The same as a table of two columns, without turning every name into text."""
    if len(items) and (options.layout not in (None, "counts") or options.columns or options.ignore):
        return read_table(Table(["item", name], [[*map(str, items)], counts]), options)
    notes: list[str] = []
    values = counts[np.newaxis]
    if len(items) and isinstance(items[-1], str):
        items, values = without(find_totals(values.T, items, options, notes), items, values)
        check_first(items, values, options, "item")
    samples = samples_of([Block([ONLY_SAMPLE if name == "count" else name], items, values)], notes)
    return Reading("counts", samples, tuple(notes))


def _read_series(series: Any, options: Options) -> Reading:
    index, name = series.index, "count" if series.name is None else str(series.name)
    if index.nlevels > 1 or not index.is_unique or vocabulary.heads_frequencies(name):
        return read_table(_frame_table(series.to_frame(name), indexed=True), options)
    return _read_named(name, index, _counts(series.to_numpy(), index), options)


def _read_mapping(data: Mapping[Any, Any], options: Options) -> Reading:
    first = next(iter(data.values()), 0)
    if isinstance(first, str) or not isinstance(first, Collection):
        if isinstance(data, Counter) and not options.layout:  # a tally has no totals by chance
            options = options.changed(layout="counts")
        return _read_named("count", [*data], _counts(data.values(), data), options)
    readings = {str(name): read_object(value, options) for name, value in data.items()}
    if any(len(reading.samples) != 1 for reading in readings.values()):
        raise InputError("each value of a mapping of samples must be one sample")
    layouts = {one.layout for one in readings.values() if one.samples[0].profile.n}
    if "tokens" in layouts and len(layouts) > 1:
        raise InputError("some values are text and some counts; pass a table as a DataFrame")
    samples = [replace(one.samples[0], name=name) for name, one in readings.items()]
    notes = {note: 0 for one in readings.values() for note in one.notes}
    return Reading(next(iter(readings.values())).layout, samples, tuple(notes))


def _read_matrix(data: Iterable[Any], options: Options) -> Reading:
    rows: Any = data if isinstance(data, np.ndarray) else list(data)
    pairs = all(isinstance(row, tuple | list) and len(row) == 2 for row in rows)
    if pairs and all(isinstance(name, str | tuple) for name, _ in rows):
        if not all(isinstance(count, Number) for _, count in rows):
            raise ask("these pairs hold no counts", options, "tokens")
        names, counts = zip(*rows, strict=True)  # as from Counter.most_common()
        columns = [[*map(str, names)], _counts(counts, names)]
        return read_table(Table(["item", "count"], columns, [False, True]), options)
    try:
        matrix = np.asanyarray(rows)
    except ValueError:
        raise InputError("the rows differ in length; pass a mapping of names to samples") from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "iuf":
        raise InputError("a table of counts must have two dimensions and hold only numbers")
    matrix, layout = _counts(np.ravel(matrix)).reshape(matrix.shape), options.layout
    if layout == "histogram" or options.columns or options.ignore:
        return read_table(Table([""] * matrix.shape[1], [*matrix.T]), options)
    if layout in (None, "counts") and 1 in matrix.shape:
        return read_object(matrix.ravel(), options)
    if layout not in ("rows", "columns"):
        raise ask("an array does not show which way the samples run", options, "columns", "rows")
    lines = enumerate(matrix if layout == "rows" else matrix.T)
    return Reading(layout, [sample_of(str(i), counts) for i, counts in lines])


def _read_frame(frame: Any, options: Options) -> Reading:
    if frame.empty:
        raise InputError("the table is empty")
    frame, layout, index = frame.infer_objects(), options.layout, frame.index
    numeric = [dtype.kind in "iuf" for dtype in frame.dtypes]
    if len(numeric) == 1 and (layout == "tokens" or not numeric[0]) and not options.columns:
        return read_object(frame.iloc[:, 0], options)
    if layout in ("tokens", "lines", "mothur"):
        raise InputError(f"a table with several columns cannot be read in the layout {layout}")
    # A nameless index of integers is pandas' own, which a file would not have.
    indexed = any(index.names) or index.dtype.kind != "i"
    own_names = all(numeric) and type(index).__name__ != "RangeIndex" and layout != "histogram"
    return read_table(_frame_table(frame, indexed or own_names), options)


def _frame_table(frame: Any, indexed: bool) -> Table:
    levels = range(frame.index.nlevels * indexed)
    header = [str(frame.index.names[level] or "") for level in levels]
    header += ["/".join(map(str, name)) if type(name) is tuple else str(name) for name in frame]
    columns: list[Any] = [[*map(str, frame.index.get_level_values(level))] for level in levels]
    for _, column in frame.items():
        array = column.to_numpy()
        columns.append(array if array.dtype.kind in "iuf" else [*map(str, array)])
    return Table(header, columns, axis=str(frame.columns.names[-1] or ""))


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
        bad = next((i for i, value in enumerate(listed) if count_fault(value)), None)
    if bad is not None:
        place = f"position {bad}" if names is None else quoted(next(islice(names, bad, None)))
        raise InputError(f"the value at {place}, {quoted(listed[bad])}, {count_fault(listed[bad])}")
    return array.astype(np.int64, copy=False)
