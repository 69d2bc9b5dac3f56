"""mothur's shared files: a row for each sample at each clustering level."""

from collections.abc import Iterable

from gtproofs.counts import vocabulary
from gtproofs.counts.cells import BadCount, CountParser, is_number
from gtproofs.counts.profiles import Profile
from gtproofs.counts.samples import Reading, Sample, quoted
from gtproofs.counts.tables import Row, filled
from gtproofs.errors import InputError


def is_mothur_header(row: Row) -> bool:
    return len(row) > 2 and vocabulary.heads_otu_total(row[2])


def read_mothur(rows: Iterable[Row]) -> Reading:
    samples: list[Sample] = []
    notes = []
    parser = CountParser()
    for number, row in enumerate(map(filled, rows), start=1):
        if not row or is_mothur_header(row):
            continue
        title = not samples and not any(map(is_number, row[2:]))
        if title or row[0].startswith("#") or vocabulary.says_total(row[0]):
            notes.append(f"Skipped row {number}: {quoted(' '.join(row[:9]))}.")
            continue
        if len(row) < 3:
            raise InputError(f"row {number} does not start with label, Group and numOtus")
        try:
            declared, *counts = map(parser.__getitem__, row[2:])
        except BadCount as error:
            cell, fault = error.args
            column = row.index(cell, 2) + 1
            raise InputError(f"row {number}, column {column}: {quoted(cell)} {fault}") from None
        if declared != len(counts):
            raise InputError(f"row {number} has {len(counts)} counts, which is not its numOtus")
        samples.append(Sample(f"{row[0].strip()}/{row[1].strip()}", Profile.from_counts(counts)))
    return Reading("mothur", samples, tuple(notes))
