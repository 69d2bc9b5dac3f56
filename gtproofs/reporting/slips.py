"""Findings as a reader meets them: one for each slip, however many claims repeat it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gtproofs.claims.model import Finding, Flaw
from gtproofs.claims.results import Result


@dataclass(frozen=True, eq=False)
class Slip:
    number: int  # within its paper
    claim: Result
    finding: Finding
    repeats: tuple[Result, ...] = ()

    @property
    def claims(self) -> tuple[Result, ...]:
        return self.claim, *self.repeats

    @property
    def kind(self) -> str:
        return kind(self.claim, self.finding)

    @property
    def weight(self) -> str:
        findings = [claim.finding for claim in self.repeats if claim.finding]
        if any(finding.headline for finding in (self.finding, *findings)):
            return "matters"
        return "pedantic" if self.finding.pedantic else "minor"

    @property
    def place(self) -> str:
        """In print if that is declared, and otherwise in the derivation file."""
        file, _, line = self.claim.location.rpartition("/")[2].rpartition(":")
        return self.finding.place or f"{file}, line {line}"

    @property
    def position(self) -> tuple[str | int, ...]:
        """Sorts page 9 before page 10."""
        runs = re.split(r"(\d{1,9})", re.sub(r"^pp\.", "p.", self.place))
        return tuple(int(run) if at % 2 else run for at, run in enumerate(runs))

    @property
    def caveat(self) -> str:
        sources = dict.fromkeys(c.finding.depends_on for c in self.claims if c.finding)
        return f"This depends on {words}." if (words := " and ".join(filter(None, sources))) else ""


def is_undefined(claim: Result) -> bool:
    return bool(claim.verdict == "refuted" and claim.witness and claim.witness.is_undefined)


def kind(claim: Result, finding: Finding) -> str:
    """Only what was shown to be false is called so."""
    if is_undefined(claim) and finding.flaw in (Flaw.FALSE, Flaw.EDGE):
        return f"undefined at {'an edge' if finding.flaw is Flaw.EDGE else 'a point'}"
    return "discrepancy" if finding.flaw is Flaw.FALSE and claim.words else finding.flaw.value


def slips(claims: Sequence[Result]) -> list[Slip]:
    """Most serious first. A finding whose check did not come out as declared is not among them."""
    findings = {claim.id: claim.finding for claim in claims if claim.finding and claim.ok}

    def original(id: str) -> str:
        path = [id]
        while (id := findings[id].same_as) in findings and id not in path:
            path.append(id)
        return min(path[path.index(id) :]) if id in path else path[-1]

    alike: dict[str, list[Result]] = {}
    for claim in (claim for claim in claims if claim.id in findings):
        group = alike.setdefault(first := original(claim.id), [])
        group.insert(0 if claim.id == first else len(group), claim)
    ranked = sorted(alike.values(), key=lambda group: min(findings[c.id].precedence for c in group))
    return [
        Slip(number, claim, findings[claim.id], tuple(repeats))
        for number, (claim, *repeats) in enumerate(ranked, 1)
    ]
