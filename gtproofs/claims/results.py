"""What a check found, as plain data: no sympy, no timing, and the same on every run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from gtproofs.claims.links import LinkResult, Manuscript
from gtproofs.claims.model import Finding, Verdict
from gtproofs.claims.papers import Filing
from gtproofs.kernel.theorems import Fact
from gtproofs.typeset.formulas import Formula, Relation


@dataclass(frozen=True)
class Binding:
    """A `define`d name with its formula, or a variable with its value."""

    name: Formula
    value: Formula

    def __str__(self) -> str:
        return f"{self.name} = {self.value}"


@dataclass(frozen=True)
class Counterexample:
    """Where a relation fails, as the kernel confirmed. A computation's has only `description`."""

    values: tuple[Binding, ...] = ()  # of variables and function symbols
    p: Formula | None = None  # the distribution, if it matters
    sample: tuple[int, ...] = ()  # the symbols' counts, for a statement about every sample
    relation: Relation | None = None  # the one that fails
    sides: tuple[Formula, ...] = ()  # its left and right values; none for a family
    description: str = ""  # what is undefined there, the range of a family, or the failed case
    is_undefined: bool = False  # a side has no value there, so nothing is shown to be false

    def __str__(self) -> str:
        place = [*map(str, self.values)]
        place += [f"p = {self.p}"] if self.p else []
        place += [f"counts = {self.sample}"] if self.sample else []
        sides = [
            f"the {s} side is {v}" for s, v in zip(("left", "right"), self.sides, strict=False)
        ]
        outcome = "; ".join(filter(None, [" and ".join(sides), self.description]))
        return f"at {', '.join(place)}: {outcome}" if place else outcome

    def to_json(self) -> dict[str, str]:
        """Each name with its exact value."""
        named = {binding.name.text: binding.value.text for binding in self.values}
        named |= {"p": self.p.text} if self.p else {}
        named |= {"counts": str(self.sample)} if self.sample else {}
        return named or {"case": str(self)}


@dataclass(frozen=True)
class Link:
    """One step of a proof."""

    relation: Relation
    where: tuple[Relation, ...]
    continues: bool  # its left side is the right side of the link before
    reason: str
    cited: tuple[str, ...]
    location: str  # file:line, relative to the project for built-in claims
    failure: str = ""
    witness: Counterexample | None = None  # if the link is false, not merely unproved

    @property
    def status(self) -> Verdict:
        if self.witness:
            return Verdict.REFUTED
        return Verdict.UNDECIDED if self.failure else Verdict.PROVED

    def to_json(self) -> dict[str, Any]:
        return {
            "relation": self.relation.text,
            "where": [condition.text for condition in self.where],
            "status": self.status.value,
            "reason": self.reason,
            "cited": list(self.cited),
            "location": self.location,
            "failure": self.failure,
            "witness": self.witness and self.witness.to_json(),
        }


@dataclass(frozen=True, kw_only=True)
class Passage:
    """An entry of a derivation. A note is no more than this; its text is `remark`."""

    id: str
    title: str
    remark: str
    group: str  # the name of its paper's folder, or of its file if that stands alone
    paper: str  # the group's title
    section: str  # the module's title
    location: str


@dataclass(frozen=True, kw_only=True)
class Result(Passage):
    """The verdict on one claim, and the evidence for it."""

    verdict: Verdict
    expected: Verdict
    ok: bool  # as strong as declared; for an erratum, refuted and with a correction that holds
    evidence: str  # one sentence on what the verdict rests on
    reason: str = ""  # why it is not stronger, or not `ok`
    statement: tuple[Relation, ...] = ()
    where: tuple[Relation, ...] = ()
    integers: tuple[Formula, ...] = ()  # the variables that take only whole values
    within: tuple[Relation, ...] = ()  # the part of the domain that a certified claim covers
    words: str = ""  # a computation's statement, which has no formula
    scope: str = ""  # the cases that a computation covers
    definitions: tuple[Binding, ...] = ()  # the names that statement, domain and steps use
    steps: tuple[Link, ...] = ()
    cases: int = 0  # how many met the hypotheses and held
    witness: Counterexample | None = None
    cited: tuple[str, ...] = ()  # the claims that its proof cites directly
    cited_titles: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()  # the textbook facts under it, through its citations too
    assumptions: tuple[tuple[str, str], ...] = ()  # likewise: each one's id and statement
    finding: Finding | None = None
    correction: str = ""  # the id of an erratum's corrected form

    @property
    def rests_on(self) -> tuple[str, ...]:
        return (*self.cited, *[fact.name for fact in self.facts])

    @property
    def assumes(self) -> tuple[str, ...]:
        return tuple(id for id, _ in self.assumptions)

    @property
    def standing(self) -> str:
        """The verdict as it must be shown: never without what it assumes."""
        if self.assumes == (self.id,):
            return f"{self.verdict}, and assumed"
        return f"{self.verdict}{', assuming ' * bool(self.assumes)}{', '.join(self.assumes)}"

    @property
    def is_erratum(self) -> bool:
        return self.expected is Verdict.REFUTED

    @property
    def text(self) -> str:
        """The statement on one line, without its domain."""
        return self.words or " and ".join(relation.text for relation in self.statement)

    def shortfall(self) -> list[str]:
        """Sentences on why this is not `ok`."""
        declared = f", where {self.expected} is declared" * (self.verdict is not self.expected)
        lines = [f"{self.id} ({self.location}) is {self.standing}{declared}.", self.reason]
        if self.verdict is Verdict.REFUTED:
            lines.append(f"Counterexample: {self.witness}.")
        return list(filter(None, [*lines, self.evidence * (self.verdict is Verdict.TESTED)]))

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "verdict": self.verdict.value,
            "expected": self.expected.value,
            "ok": self.ok,
            "statement": self.text,
            "latex": [relation.latex for relation in self.statement],
            "where": [condition.text for condition in self.where],
            "within": [condition.text for condition in self.within],
            "scope": self.scope,
            "definitions": {named.name.text: named.value.text for named in self.definitions},
            "steps": [link.to_json() for link in self.steps],
            "evidence": self.evidence,
            "reason": self.reason,
            "cases": self.cases,
            "witness": self.witness and self.witness.to_json(),
            "sides": [side.text for side in self.witness.sides] if self.witness else [],
            "rests_on": list(self.rests_on),
            "assumes": list(self.assumes),
            "facts": list(map(asdict, self.facts)),
            "finding": self.finding and asdict(self.finding),
            "correction": self.correction or None,
            "remark": self.remark,
            "group": self.group,
            "section": self.section,
            "location": self.location,
        }

    def _repr_markdown_(self) -> str:
        from gtproofs.claims.notebooks import result_markdown

        return result_markdown(self)

    def __repr__(self) -> str:
        return f"<Result {self.id}: {self.standing}>"


@dataclass(frozen=True)
class Results:
    """Everything that was checked, in reading order. Iterate for the claims, or index by id."""

    entries: tuple[Passage, ...]  # results and notes
    seed: int
    filings: tuple[Filing, ...] = field(default=(), kw_only=True, compare=False)
    manuscripts: tuple[Manuscript, ...] = ()

    @property
    def links(self) -> tuple[LinkResult, ...]:
        """Of all the manuscripts."""
        return tuple(link for manuscript in self.manuscripts for link in manuscript.links)

    @property
    def claims(self) -> tuple[Result, ...]:
        return tuple(entry for entry in self.entries if isinstance(entry, Result))

    @property
    def notes(self) -> tuple[Passage, ...]:
        return tuple(entry for entry in self.entries if not isinstance(entry, Result))

    @property
    def errata(self) -> tuple[Result, ...]:
        """The claims that carry a finding, most serious first."""
        ranked = [(claim.finding.precedence, claim) for claim in self.claims if claim.finding]
        return tuple(claim for _, claim in sorted(ranked, key=lambda pair: pair[0]))

    @property
    def failures(self) -> tuple[Result, ...]:
        return tuple(claim for claim in self.claims if not claim.ok)

    @property
    def ok(self) -> bool:
        return not self.failures and all(link.ok for link in self.links)

    @property
    def counts(self) -> dict[Verdict, int]:
        """How many claims have each verdict, strongest first."""
        tally = Counter(claim.verdict for claim in self.claims)
        return {verdict: tally[verdict] for verdict in Verdict}

    def __iter__(self) -> Iterator[Result]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __getitem__(self, id: str) -> Result:
        return {claim.id: claim for claim in self.claims}[id]

    def __contains__(self, id: object) -> bool:
        return any(claim.id == id for claim in self.claims)

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "seed": self.seed,
            "counts": self._tally(),
            "claims": [each.to_json() for kind in (self.claims, self.links) for each in kind],
            "errata": [claim.id for claim in self.errata],
            "notes": list(map(asdict, self.notes)),
            "problems": [asdict(p) for each in self.manuscripts for p in each.problems],
        }

    def _tally(self) -> dict[str, int]:
        """Of claims and links together."""
        tally = Counter({verdict.value: count for verdict, count in self.counts.items()})
        for manuscript in self.manuscripts:
            tally.update(manuscript.counts)
        return dict(tally)

    def _repr_markdown_(self) -> str | None:
        return "\n\n".join(claim._repr_markdown_() for claim in self.claims) or None

    def __repr__(self) -> str:
        tally = ", ".join(f"{count} {verdict}" for verdict, count in self._tally().items() if count)
        return f"<Results: {tally or 'no claims'}>"


class Explanation(Results):
    """One claim or note, followed by its correction if it is an erratum."""

    @property
    def entry(self) -> Passage:
        return self.entries[0]

    def to_json(self) -> dict[str, Any]:
        """What `check` would give, and the entry's own fields."""
        own = self.entry.to_json() if isinstance(self.entry, Result) else asdict(self.entry)
        return super().to_json() | own
