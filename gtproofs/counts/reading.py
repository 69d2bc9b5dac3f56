"""Users' files to samples."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from gtproofs.counts import formats, separators, vocabulary
from gtproofs.counts.cells import is_number
from gtproofs.counts.histograms import KMER_NOTE
from gtproofs.counts.layouts import read_table
from gtproofs.counts.objects import read_object
from gtproofs.counts.options import Options, Unclear, ask, prefixed, with_tested_advice
from gtproofs.counts.rows import HEAD_ROWS, Row, build_table, is_mothur_header, mothur_rows
from gtproofs.counts.samples import ONLY_SAMPLE, Reading, Sample, listed, quoted
from gtproofs.counts.tokens import CHUNK, read_tokens, token_layout
from gtproofs.errors import InputError

MAX_LINE = 1 << 26
MAX_JSON = 1 << 28
_OPENERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
_DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read_data(data: Any, options: Options) -> Reading:
    """Whatever `estimate` takes: a path, `-` for standard input, an open file or an object."""
    if isinstance(data, io.TextIOBase):
        return _read_text(data, options)  # type: ignore[arg-type]
    if isinstance(data, io.IOBase):
        return _read_bytes(io.BytesIO(data.read()), options)
    if not isinstance(data, str | os.PathLike):
        return read_object(data, options)
    piped = os.fspath(data) == "-"
    name = "standard input" if piped else os.fspath(data)
    if "\0" in name or (piped and sys.stdin is None):
        raise InputError(f"{name!r} cannot be opened")
    kmers = not options.layout and {".histo", ".hist"} & {*Path(name.lower()).suffixes}
    try:
        with nullcontext(sys.stdin.buffer) if piped else open(data, "rb") as stream:
            reading = _read_bytes(stream, options.changed(layout="histogram") if kmers else options)
    except InputError as error:
        raise prefixed(name, error) from None
    except _DAMAGED as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None
    return replace(reading, notes=(*reading.notes, KMER_NOTE)) if kmers else reading


def read_file(path: str | os.PathLike[str], layout: str | None = None) -> Reading:
    """For the commands whose only option about a counts file is its layout."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a counts file, not a {type(path).__name__}")
    try:
        return read_data(path, Options(layout=layout))
    except Unclear as doubt:
        usable = {o: gives for o, gives in doubt.choices.items() if o == Options(layout=o.layout)}
        remedy = "; keep only the items and their counts" * bool(doubt.choices and not usable)
        raise Unclear(doubt.cause + remedy, usable) from None


def _read_bytes(source: Any, options: Options, packed: bool = False) -> Reading:
    stream: Any = io.BufferedReader(source)
    start = stream.peek(512)[:512]
    for signature, module in _OPENERS.items():
        if re.match(signature, start) and not packed:
            return _read_bytes(module.open(stream), options, packed=True)
    if start[:4] in formats.SIGNATURES:
        content = stream.read()
        if not packed and (member := formats.only_member(content)):
            return _read_bytes(member, options, packed=True)
        return with_tested_advice(partial(_read_sheets, formats.read_sheets(content)), options, "")
    formats.refuse_other_formats(start.decode("latin-1"))
    # Bytes that do not decode stay distinct, so no count depends on the encoding.
    with io.TextIOWrapper(stream, json.detect_encoding(start[:4]), "backslashreplace") as text:
        return _read_text(text, options)


def _read_text(text: TextIO, options: Options) -> Reading:
    head, layout = text.read(CHUNK), options.layout
    if "\0" in head:
        raise InputError("it is not text or a workbook; export the counts as CSV")
    if options.sheet is not None:
        raise InputError("it is not a workbook, so it has no sheets")
    formats.refuse_other_formats(head.lstrip())
    if re.match(r'\s*(?:(?://|/\*|```).*\n\s*){0,9}\{\s*"', head) and layout != "lines":
        return _read_json(head + text.read(MAX_JSON), options)
    for _ in range(4):  # a wide table's header alone may fill the head
        head += text.readline(MAX_LINE // 16)
    lines = separators.telling_lines(head)
    if not lines:
        raise InputError("it is empty")
    between_words = separators.text_separator(lines, options.columns)
    if layout in ("tokens", "lines"):
        headings = re.split(r"[,;\t|]", lines[0], maxsplit=30) if lines.count(lines[0]) < 2 else []
        if options != Options(layout=layout):
            raise InputError(f"the layout {layout} has no rows or columns to choose from")
        if between_words and any(map(vocabulary.heads_names, headings)):
            cause = f"the {layout} of a table headed {listed(headings)} are not draws"
            items = [one.strip('" ') for one in headings if vocabulary.heads_finest(one)]
            counted = any(map(vocabulary.says_count, headings))
            ways = [{"layout": None, "item": None if counted else one} for one in items or [None]]
            raise ask(cause, options, *ways)
        return read_tokens(head, text, layout)
    body = chain.from_iterable(_line_batches(head, text))
    if layout == "uniq" or (not layout and separators.is_uniq_output(lines)):
        pairs = [line.split() for line in lines]
        numbers = all(len(pair) == 2 and "".join(pair).isdecimal() for pair in pairs)
        if not layout and numbers and max(pairs, key=lambda pair: float(pair[0]))[1] == "1":
            turned = {"layout": "histogram", "item": "2", "count": ("1",)}
            raise ask("uniq -c may have counted draws, or counts", options, "uniq", turned)
        return _read_rows(separators.uniq_rows(body), options.changed(layout="uniq"))
    separator = separators.find_separator(lines)
    if separator is None or (options.columns and between_words):
        separator = between_words
    if separator is None and separators.is_typed_list(lines):
        return _read_rows(separators.typed_rows(body), options)
    if separator is None and options == Options():
        return read_tokens(head, text, token_layout(lines, options))
    if layout in (None, "counts") and separators.is_wrapped_list(lines):
        if layout is None and not lines[0].lstrip().startswith("[1]"):
            cause = "the lines differ in length, so they may be one list of numbers"
            raise ask(cause, options, "counts", "tokens")
        return _read_rows(separators.wrapped_rows(body), options.changed(layout="counts"))
    try:
        rows = separators.split_rows(body, separator or "\t", lines)
        return _read_rows(rows, options, commas_group=separator == ",")
    except csv.Error as error:
        raise InputError(f"a quotation mark is open or misplaced ({error})") from None


def _read_json(text: str, options: Options) -> Reading:
    try:
        document = json.loads(text, object_pairs_hook=_once_each)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not one JSON object of at most 256 MB ({error})") from None
    if not options.layout and "1" in document and all(map(str.isdecimal, document)):
        raise ask("the keys may be items, or the k of a histogram", options, "counts", "histogram")
    return read_object(document, options)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is listed more than once")
    return found


def _line_batches(chunk: str, text: TextIO) -> Iterator[list[str]]:
    while chunk:
        rest_of_line = text.readline(MAX_LINE)
        if len(rest_of_line) == MAX_LINE:
            raise InputError(f"a row is longer than the limit of {MAX_LINE:,} characters")
        yield (chunk + rest_of_line).removesuffix("\n").split("\n")
        chunk = text.read(CHUNK)


def _read_rows(rows: Iterator[Row], options: Options, commas_group: bool = False) -> Reading:
    head = [*islice(rows, HEAD_ROWS)]
    shared = options.layout in (None, "rows") and not options.columns
    if options.layout == "mothur" or (shared and any(map(is_mothur_header, head))):
        reading = _read_rows(mothur_rows(chain(head, rows)), options.changed(layout="rows"))
        return replace(reading, layout="mothur")
    return read_table(build_table(head, rows, options, commas_group), options)


def _read_sheets(sheets: dict[str, list[Row]], options: Options) -> Reading:
    """Several sheets are read together only if they are tables of one kind."""
    if options.sheet not in (None, *sheets):
        raise InputError(f"no sheet is called {quoted(options.sheet)} among {listed([*sheets])}")
    names = [name for name in sheets if options.sheet in (None, name)]
    names = [name for name in names if not vocabulary.names_metadata(name)] or names
    counted = [name for name in names if any(map(is_number, chain.from_iterable(sheets[name])))]
    if options.layout in ("tokens", "lines") or not (counted or options.columns):
        text = "\n".join(map("\t".join, chain(*map(sheets.__getitem__, names))))
        return _read_text(io.StringIO(text), options.changed(sheet=None))
    names, readings = counted or names, []
    each = [{"sheet": name} for name in names]
    for name in names:
        try:
            readings.append(_read_rows(iter(sheets[name]), options, commas_group=True))
        except InputError as error:
            doubt = prefixed(f"sheet {quoted(name)}", error)
            doubt.choices |= ask("", options, *each * (len(names) > 1)).choices
            raise doubt from None
    kinds = {(one.layout, any(s.profile.phi(1) for s in one.samples)) for one in readings}
    shared = set.intersection(
        *({cell for row in sheets[name][:3] for cell in row[1:]} for name in names)
    )
    alike = len([cell for cell in shared if cell and not is_number(cell)]) > 0
    if len(names) > 1 and not alike and (len(kinds) > 1 or readings[0].layout == "rows"):
        raise ask(f"the sheets {listed(names)} may not all hold counts", options, *each)
    notes = [f"Skipped the sheet {quoted(name)}." for name in sheets if name not in names]
    samples: list[Sample] = []
    for name, reading in zip(names, readings, strict=True):
        for sample in reading.samples:
            in_full = f"{name}/{sample.name}".removesuffix(f"/{ONLY_SAMPLE}")
            samples.append(replace(sample, name=in_full) if names[1:] else sample)
        notes += reading.notes
    return Reading(", ".join({one.layout: 0 for one in readings}), samples, tuple(notes))
