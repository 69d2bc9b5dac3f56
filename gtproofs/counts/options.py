"""How users say what a table holds, and the error that asks them to."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from gtproofs.counts.samples import Reading
from gtproofs.errors import InputError

LAYOUTS = {
    "counts": "one count for each item",
    "histogram": "k, then the number of items seen k times",
    "columns": "a sample in each column",
    "rows": "a sample in each row",
    "long": "sample, item and count on each line",
    "mothur": "a mothur shared file",
    "uniq": "the count, then the item, as from uniq -c",
    "tokens": "each word is one draw",
    "lines": "each line is one draw",
}
RECORDS = "records"  # the layout that `item` selects when no column holds counts
_MOST_TRIALS = 16


@dataclass(frozen=True)
class Options:
    sheet: str | None = None
    layout: str | None = None
    header: bool | None = None
    sample: str | None = None
    item: str | None = None
    count: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise InputError(f"unknown layout {self.layout!r}; use one of {', '.join(LAYOUTS)}")

    @property
    def columns(self) -> list[str]:
        """The columns that were given a role."""
        return [name for name in (self.sample, self.item, *self.count) if name is not None]

    def changed(self, **changes: Any) -> "Options":
        changes["ignore"] = (*self.ignore, *changes.get("ignore", ()))
        return replace(self, **changes)

    def spelled(self, as_flags: bool) -> str:
        words = []
        for key, value in vars(self).items():
            if value is None or value == ():
                continue
            values = list(value) if isinstance(value, tuple) else [value]
            if not as_flags:
                words.append(f"{key}={values if values[1:] else values[0]!r}")
            elif key == "header":
                words.append("--header" if value else "--no-header")
            else:
                words += [f"--{key} {shlex.quote(one)}" for one in values]
        return (" " if as_flags else ", ").join(words)


class Unclear(InputError):
    """The input is not read as it stands. `choices` are options that would read it, and how."""

    def __init__(self, cause: str, choices: Iterable[tuple[Options, str]] = ()) -> None:
        self.cause, self.choices = cause, list(choices)
        super().__init__(cause, self.choices)

    def __str__(self, as_flags: bool = False) -> str:
        ways = [f"{one.spelled(as_flags) or 'no option'} ({gives})" for one, gives in self.choices]
        return self.cause + ("; give " + " or ".join(ways)) * bool(ways)

    def for_command_line(self) -> str:
        return self.__str__(as_flags=True)


def ask(cause: str, options: Options, *choices: str | dict[str, Any]) -> Unclear:
    """Each choice is a layout, or the options to change."""
    changes = [{"layout": choice} if isinstance(choice, str) else choice for choice in choices]
    ways = [
        (options.changed(**one), LAYOUTS.get(one.get("layout", ""), "as a table"))
        for one in changes
    ]
    return Unclear(cause, ways)


def prefixed(place: str, error: InputError) -> Unclear:
    known = error if isinstance(error, Unclear) else Unclear(str(error))
    return Unclear(f"{place}: {known.cause}", known.choices)


def with_tested_advice(read: Callable[[Options], Reading], options: Options, seen: str) -> Reading:
    """If `read` is in doubt, try its choices, and offer only those that work, with their result."""
    try:
        return read(options)
    except Unclear as doubt:
        cause, trials = doubt.cause, [choice for choice, _ in doubt.choices]
    working = []
    for _, trial in zip(range(_MOST_TRIALS), trials, strict=False):
        try:
            working.append((trial, _outcome(read(trial))))
        except Unclear as further:
            trials += [one for one, _ in further.choices if one not in (options, *trials)]
        except InputError:
            continue
    raise Unclear(cause + seen * bool(trials), working[:5])


def _outcome(reading: Reading) -> str:
    first, several = reading.samples[0].profile, len(reading.samples) > 1
    size = f"{first.n} draws of {first.distinct} items"
    return f"{len(reading.samples)} samples, the first with {size}" if several else size
