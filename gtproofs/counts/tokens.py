"""Raw draws, counted as they stream past."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import numpy as np

from gtproofs.counts import vocabulary
from gtproofs.counts.options import Options, ask
from gtproofs.counts.samples import ONLY_SAMPLE, Reading, quoted, sample_of
from gtproofs.errors import InputError

CHUNK = 1 << 18
MAX_TOKEN = 1 << 24


def token_layout(lines: list[str], options: Options) -> str:
    """`tokens`, unless splitting at spaces might cut up names."""
    words = [len(line.split()) for line in lines]
    short = 10 * sum(count <= 3 for count in words) >= 8 * len(words)
    name_like = len({*lines}) < len(lines) or all(line[0].isupper() for line in lines)
    if len(lines) > 1 and max(words) > 1 and short and name_like:
        example = quoted(next(line for line in lines if len(line.split()) > 1))
        raise ask(f"the line {example} may be one item or several", options, "lines", "tokens")
    return "tokens"


def read_tokens(head: str, rest: TextIO, layout: str) -> Reading:
    tally: Counter[str] = Counter()
    for tokens in _batches(head, rest, layout):
        tally.update(tokens)
    del tally[""]
    first, _, after = head.lstrip().partition("\n")
    listed = layout == "lines" or all(len(line.split()) < 2 for line in after.split("\n", 99)[:99])
    first = first.strip()
    if listed and after and tally[first] == 1 and (vocabulary.heads_names(first) or first == '"x"'):
        del tally[first]
        return tallied(tally, layout, f"Skipped the heading {quoted(first)}.")
    return tallied(tally, layout)


def _batches(chunk: str, rest: TextIO, layout: str) -> Iterator[Iterable[str]]:
    unfinished = ""
    while chunk:
        chunk = chunk.replace("\ufeff", "\n")  # files joined by cat keep their byte-order marks
        if layout == "lines":
            *lines, unfinished = (unfinished + chunk).split("\n")
            yield map(str.strip, lines)
        else:
            words = (unfinished + chunk).split()
            unfinished = "" if chunk[-1].isspace() else words.pop()
            yield words
        if len(unfinished) > MAX_TOKEN:
            raise InputError(f"an item is longer than the limit of {MAX_TOKEN:,} characters")
        chunk = rest.read(CHUNK)
    yield [unfinished.strip()]


def tallied(tally: Counter[Any], layout: str, *notes: str) -> Reading:
    counts = np.fromiter(tally.values(), np.int64, len(tally))
    return Reading(layout, [sample_of(ONLY_SAMPLE, counts, [*tally])], notes)
