"""How users say what a table holds, and the error that asks them to."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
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
        given = {key: value for key, value in vars(self).items() if value not in (None, ())}
        words = []
        for key, value in given.items():
            values = [*value] if isinstance(value, tuple) else [value]
            if not as_flags:
                words.append(f"{key}={values if values[1:] else values[0]!r}")
            elif key == "header":
                words.append("--header" if value else "--no-header")
            else:
                words += [f"--{key}{'=' if v[:1] == '-' else ' '}{shlex.quote(v)}" for v in values]
        return (" " if as_flags else ", ").join(words) or "no option"


class Unclear(InputError):
    """The input is not read as it stands. `choices` are options that would read it, and how."""

    def __init__(self, cause: str, choices: dict[Options, str] | None = None) -> None:
        self.cause, self.choices = cause, choices or {}

    def __str__(self) -> str:
        return self._message(as_flags=False)

    def for_command_line(self) -> str:
        return self._message(as_flags=True)

    def _message(self, as_flags: bool) -> str:
        ways = [f"{one.spelled(as_flags)} ({gives})" for one, gives in self.choices.items()]
        return self.cause + ("; give " + " or ".join(ways)) * bool(ways)


def ask(cause: str, options: Options, *choices: Any) -> Unclear:
    """Each choice is a layout, or a dictionary of the options to change."""
    ways = [options.changed(**{"layout": c} if isinstance(c, str) else c) for c in choices]
    return Unclear(cause, {way: LAYOUTS.get(way.layout or "", "as a table") for way in ways})


def prefixed(place: str, error: InputError) -> Unclear:
    return Unclear(f"{place}: {error.args[0]}", getattr(error, "choices", None))


def with_tested_advice(read: Callable[[Options], Reading], options: Options, seen: str) -> Reading:
    """If `read` is in doubt, try its choices, and offer only those that work, with their result."""
    try:
        return read(options)
    except Unclear as doubt:
        cause, trials, working = doubt.cause, [*doubt.choices], dict[Options, str]()
    for trial in islice(trials, _MOST_TRIALS):  # a trial may raise further doubts, and add more
        try:
            first, *more = read(trial).samples
            several = f"{len(more) + 1} samples, the first with " * bool(more)
            working[trial] = f"{several}{first.profile.n} draws of {first.profile.distinct} items"
        except InputError as error:
            trials += [one for one in getattr(error, "choices", ()) if one not in trials]
    raise Unclear(cause + seen * bool(trials), dict(islice(working.items(), 5)))
