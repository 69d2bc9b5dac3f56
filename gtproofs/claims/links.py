"""What the check of a manuscript found, as plain data."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

VERDICTS = ("refuted", "proved", "tested", "undecided", "unchecked")


@dataclass(frozen=True)
class Problem:
    """Something that could not be read. The rest of the manuscript is checked all the same."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Mend:
    """One small edit after which a refuted link holds. The formulas are LaTeX."""

    printed: str  # the piece as it stands, with enough around it to be found
    should_read: str
    side: str  # left or right; empty for the relation sign
    line: int  # where that side begins
    statement: str  # the whole link after the edit
    verdict: str  # on that: proved or tested

    def __str__(self) -> str:
        note = f"{self.side} side; " * bool(self.side) + f"then {self.verdict}"
        return f"{self.printed}  should read  {self.should_read}  ({note})"


@dataclass(frozen=True, kw_only=True)
class LinkResult:
    """The verdict on two adjacent sides of a formula and the relation between them."""

    file: str
    line: int  # of the relation sign
    nth: int  # among the links of that line, from 1
    left: str  # the author's LaTeX, with the macros expanded
    relation: str
    right: str
    formula: int  # the number of its formula in the manuscript
    is_display: bool
    continues: bool  # its left side is the right side of the link before
    verdict: str = "unchecked"
    reason: str = ""
    read_as: str = ""  # the claim that the verdict is about, in the notation of `prove`
    scope: str = ""  # such as "all real x and integer n"
    where: tuple[str, ...] = ()  # the conditions that were assumed
    using: tuple[str, ...] = ()  # the definitions and conventions that were used
    assumes: tuple[str, ...] = ()  # the definitions alone
    witness: dict[str, str] | None = field(default=None, hash=False)
    sides: tuple[str, ...] = ()  # the left and right values at the witness
    mend: Mend | None = None
    rests_on: tuple[str, ...] = ()  # textbook facts

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def id(self) -> str:
        return f"{self.location}#{self.nth}"

    @property
    def statement(self) -> str:
        return f"{self.left} {self.relation} {self.right}".strip()

    @property
    def ok(self) -> bool:
        return self.verdict != "refuted"

    def details(self) -> list[tuple[str, str]]:
        """What a reader needs beside the verdict, each with its label."""
        mend = self.mend
        values = "; ".join(f"{name} = {value}" for name, value in (self.witness or {}).items())
        found = {
            "mend": mend and str(mend),
            "at": values,
            "sides": "left {}, right {}".format(*self.sides) if self.sides else "",
            "why": self.reason * (self.verdict not in ("proved", "refuted")),
            "read as": self.read_as,
            "for": ", where ".join(filter(None, [self.scope, " and ".join(self.where)]))
            * (self.verdict not in ("unchecked", "refuted")),
            "using": "; ".join(self.using),
        }
        return [(label, text) for label, text in found.items() if text]

    def to_json(self) -> dict[str, Any]:
        named = {name: getattr(self, name) for name in ("id", "location", "statement", "ok")}
        listed = {
            name: list(getattr(self, name))
            for name in ("where", "using", "assumes", "sides", "rests_on")
        }
        return named | asdict(self) | listed


@dataclass(frozen=True)
class Manuscript:
    path: str
    links: tuple[LinkResult, ...]  # in reading order
    problems: tuple[Problem, ...] = ()

    @property
    def refuted(self) -> tuple[LinkResult, ...]:
        return tuple(link for link in self.links if link.verdict == "refuted")

    @property
    def counts(self) -> dict[str, int]:
        tally = Counter(link.verdict for link in self.links)
        return {verdict: tally[verdict] for verdict in VERDICTS}
