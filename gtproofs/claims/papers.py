"""What a derivation says of the paper as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from gtproofs.errors import InputError


def require_types(record: object, **kinds: type) -> None:
    """Each named field of a dataclass is of its kind, and each other one is text."""
    for name in (each.name for each in fields(record)):  # type: ignore[arg-type]
        if not isinstance(getattr(record, name), kind := kinds.get(name, str)):
            wanted = "a list" if kind is tuple else f"of type {kind.__name__}"
            raise InputError(f"`{name}` of a {type(record).__name__} must be {wanted}")


def _ids(given: object) -> object:
    return (given,) if isinstance(given, str) else tuple(given) if type(given) is list else given


@dataclass(frozen=True)
class Main:
    """One of a paper's numbered results, and the claims that together encode it.

    `says` gives it in the paper's own notation, with LaTeX between dollars.
    """

    title: str
    claims: Sequence[str]
    place: str = ""
    says: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "claims", _ids(self.claims))
        require_types(self, claims=tuple)
        if not self.claims or not all(isinstance(id, str) for id in self.claims):
            raise InputError(f"the main result {self.title} needs the ids of its claims")


@dataclass(frozen=True)
class Paper:
    """Assigned to `PAPER` in a paper's `__init__.py`, or in a derivation file that stands alone."""

    name: str = ""  # a short one, such as the authors'
    main: Sequence[Main] = ()
    read_from: str = ""  # what the checker had in hand, if that was not the published text
    noteworthy: Sequence[str] = ()  # ids of claims that are no findings, but belong in the letter
    groundwork: Sequence[str] = ()  # names of its files that prove what the paper takes for granted
    supporting: bool = False  # it comes after the papers, and stays out of their counts
    typeset: bool = False  # formulas in its titles and remarks, such as n^(-2/5), are set as such

    def __post_init__(self) -> None:
        for name in ("main", "noteworthy", "groundwork"):
            object.__setattr__(self, name, _ids(getattr(self, name)))
        lists = dict.fromkeys(("main", "noteworthy", "groundwork"), tuple)
        require_types(self, **lists, supporting=bool, typeset=bool)
        if not all(isinstance(each, Main) for each in self.main):
            raise InputError("`main` of a Paper must list Main results")


@dataclass(frozen=True)
class Filing:
    """Where entries are filed: under a paper's folder, or a file that stands alone."""

    group: str = ""
    title: str = ""
    paper: Paper = field(default_factory=Paper)
    folder: Path | None = None

    def of_file(self, name: str) -> "Filing":
        """A paper's groundwork is filed apart, so that it stays out of the paper's counts."""
        if name not in self.paper.groundwork:
            return self
        title = f"Groundwork for {self.paper.name or self.title}"
        return Filing(self.group, title, Paper(supporting=True, typeset=self.paper.typeset))
