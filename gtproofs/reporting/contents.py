"""What a report holds and in what order, for the page, the LaTeX, the letters and the terminal."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gtproofs.claims.model import Flaw, Verdict
from gtproofs.claims.papers import Filing, Main
from gtproofs.claims.results import Passage, Result, Results
from gtproofs.kernel.theorems import Fact
from gtproofs.reporting.slips import Slip, is_undefined, slips

_NUMBERED = re.compile(
    r"(the )?(main |first |second )?(theorem|proposition|corollary|lemma)( \S*\d\w*)?( ?[,:(].*)?",
    re.IGNORECASE,
)
_WEAKEST_FIRST = ("refuted", "undecided", "tested", "certified", "proved")
_MOST_UNNUMBERED = 16
_MOST_HEADLINES = 3


@dataclass(frozen=True, eq=False)
class Row:
    """A main result, as it came out."""

    main: Main
    claims: tuple[Result, ...]
    flawed: tuple[Result, ...]  # the claims with a finding about it, or about its proof

    @property
    def weakest(self) -> Result:
        return min(self.claims, key=lambda c: (_WEAKEST_FIRST.index(c.verdict), not c.assumes))


@dataclass(frozen=True, eq=False)
class Part:
    """The entries of one paper, or of one file that stands alone."""

    filing: Filing
    entries: tuple[Passage, ...]

    @property
    def title(self) -> str:
        return self.filing.title or "Claims"

    @property
    def name(self) -> str:
        return self.filing.paper.name or self.title

    @cached_property
    def claims(self) -> list[Result]:
        return [entry for entry in self.entries if isinstance(entry, Result)]

    @property
    def sections(self) -> dict[str, list[Passage]]:
        found: dict[str, list[Passage]] = {}
        for entry in self.entries:
            found.setdefault(entry.section, []).append(entry)
        return found

    @cached_property
    def slips(self) -> list[Slip]:
        return slips(self.claims)

    @cached_property
    def headlines(self) -> list[Slip]:
        """Those declared to matter. Failing that, the first few that are false."""
        false = [s for s in self.slips if s.kind == Flaw.FALSE and s.weight == "minor"]
        return [s for s in self.slips if s.weight == "matters"] or false[:_MOST_HEADLINES]

    @property
    def failures(self) -> list[Result]:
        failed = (claim for claim in self.claims if not claim.ok)
        return sorted(failed, key=lambda claim: claim.verdict is not Verdict.REFUTED)

    @cached_property
    def rows(self) -> list[Row]:
        """The declared main results that were checked in full, or else a guess at them."""
        by_id = {claim.id: claim for claim in self.claims}
        declared = [main for main in self.filing.paper.main if by_id.keys() >= set(main.claims)]
        return [
            Row(main, tuple(by_id[id] for id in main.claims), self._flawed(main))
            for main in declared or self._guessed()
        ]

    def _guessed(self) -> list[Main]:
        """Those with titles such as "Theorem 2". Failing that, those that nothing else cites."""
        corrections = {claim.correction for claim in self.claims}
        stated = [claim for claim in self.claims if claim.id not in corrections]
        chosen = [claim for claim in stated if _NUMBERED.fullmatch(claim.title)]
        if not chosen or len(stated) <= _MOST_UNNUMBERED:
            cited = {id for claim in self.claims for id in claim.cited}
            kept = sorted(stated, key=lambda claim: claim.id in cited)[:_MOST_UNNUMBERED]
            chosen = sorted(kept, key=stated.index)
        return [Main(claim.title or claim.id, claim.id) for claim in chosen]

    def _flawed(self, main: Main) -> tuple[Result, ...]:
        """Among its claims, and those whose ids go on from what theirs share."""
        shared = os.path.commonprefix([id.split(".") for id in main.claims])
        stems = [*main.claims, *[".".join(shared)] * (len(shared) > 1)]
        starts = tuple(f"{stem}." for stem in stems)
        return tuple(c for s in self.slips for c in s.claims if f"{c.id}.".startswith(starts))


class Contents:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.by_id = {claim.id: claim for claim in results}
        filings = {(filing.group, filing.title): filing for filing in results.filings}
        filed: dict[tuple[str, str], list[Passage]] = {}
        for entry in results.entries:
            filed.setdefault((entry.group, entry.paper), []).append(entry)
        parts = [Part(filings.get(key) or Filing(*key), tuple(own)) for key, own in filed.items()]
        # What the report is about: the papers, and not the results that support them.
        self.papers = [part for part in parts if not part.filing.paper.supporting] or parts
        self.supporting = [part for part in parts if part not in self.papers]
        self.parts = [*self.papers, *self.supporting]
        self.part_of = {entry.id: part for part in parts for entry in part.entries}
        self.slip_of = {c.id: slip for part in parts for slip in part.slips for c in slip.claims}
        self.row_of = {c.id: row for part in self.papers for row in part.rows for c in row.claims}

    def correction(self, claim: Result) -> Result | None:
        return self.by_id.get(claim.correction)

    @cached_property
    def facts(self) -> dict[Fact, int]:
        """The textbook facts by name, with how many claims rest on each."""
        tally = Counter(fact for claim in self.results for fact in claim.facts)
        return dict(sorted(tally.items(), key=lambda item: item[0].name.lower()))

    def facts_of(self, claim: Result) -> list[tuple[int, Fact]]:
        return [(number, fact) for number, fact in enumerate(self.facts, 1) if fact in claim.facts]


def tally(claims: Sequence[Result]) -> str:
    """Such as "3 proved (1 on an assumption), 2 refuted (1 only undefined at a point)"."""
    parts = []
    for verdict in Verdict:
        own = [claim for claim in claims if claim.verdict is verdict]
        notes = {
            "resting on an assumption": sum(bool(set(c.assumes) - {c.id}) for c in own),
            "assumed": sum(c.assumes == (c.id,) for c in own),
            "only undefined at a point": sum(map(is_undefined, own)),
        }
        aside = ", ".join(f"{count} {words}" for words, count in notes.items() if count)
        parts += [f"{len(own)} {verdict}{f' ({aside})' * bool(aside)}"] * bool(own)
    return ", ".join(parts)
