"""What reading produces, and the names of the layouts that it knows."""

from dataclasses import dataclass

from gtproofs.counts.profiles import Profile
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
ONLY_SAMPLE = "all"


@dataclass(frozen=True)
class Sample:
    name: str
    profile: Profile


@dataclass(frozen=True)
class Reading:
    """The samples, the layout they were read in, and whatever was skipped or merged."""

    layout: str
    samples: list[Sample]
    notes: tuple[str, ...] = ()


def check_layout(layout: str | None) -> None:
    if layout is not None and layout not in tuple(LAYOUTS):
        raise InputError(f"unknown layout {layout!r}; use one of {', '.join(LAYOUTS)}")


def ambiguity(cause: str, *layouts: str) -> InputError:
    """The error that asks which of some layouts is meant."""
    choices = " or ".join(f"--layout {name} ({LAYOUTS[name]})" for name in layouts)
    return InputError(f"{cause}; give {choices}")


def quoted(text: object) -> str:
    """Users' text, short enough for a message."""
    text = str(text).strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")
