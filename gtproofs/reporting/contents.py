"""What a report says and in what order, for the HTML and the LaTeX alike."""

import os
import platform
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from itertools import groupby

from gtproofs.checking.discovery import GROUPS
from gtproofs.claims.model import Flaw, Verdict
from gtproofs.claims.proofs import AUTOMATIC
from gtproofs.claims.results import (
    Binding,
    Counterexample,
    Link,
    Passage,
    Result,
    Results,
)
from gtproofs.kernel.theorems import Fact
from gtproofs.typeset.formulas import Formula

MEANINGS = {
    Verdict.PROVED: "Holds on its whole domain, and the kernel checked every step.",
    Verdict.CERTIFIED: "Holds rigorously on a stated part of its domain.",
    Verdict.TESTED: "No counterexample in a stated number of cases. Not a proof.",
    Verdict.REFUTED: "Fails at a witness that was confirmed rigorously, or along a family of them.",
    Verdict.UNDECIDED: "None of these; the entry says what was tried.",
}
NOTATION_CAPTION = (
    "A claim about a distribution p holds for every distribution on a countable alphabet, unless"
    " its conditions name one. Of n draws, Phi_k counts the symbols seen exactly k times and M_k"
    " is their total probability; a superscript in round brackets gives another number of draws. A"
    " subscript on square brackets replaces a parameter that the name does not show; in a"
    " summand, such a probability is p_u or p_v."
)
_NUMBERED = re.compile(
    r"(the )?(main |first |second )?(theorem|proposition|corollary|lemma)( \S*\d\w*)?( ?[,:(].*)?",
    re.IGNORECASE,
)
_LIBRARIES = ("gtproofs", "sympy", "mpmath", "python-flint", "numpy")
_SLIGHT = (Flaw.EDGE, Flaw.MISPRINT)
_SUPPORT = ("lemmas", "own")
_MOST_UNNUMBERED = 16
_MOST_HEADLINES = 3


@dataclass(frozen=True)
class Paper:
    group: str
    title: str
    entries: tuple[Passage, ...]

    @property
    def claims(self) -> list[Result]:
        return [entry for entry in self.entries if isinstance(entry, Result)]

    @property
    def sections(self) -> list[tuple[str, list[Passage]]]:
        return [(title, list(run)) for title, run in groupby(self.entries, lambda e: e.section)]

    @property
    def short_title(self) -> str:
        return re.split("[,:]", self.title)[0] if self.group in GROUPS else self.title


@dataclass(frozen=True)
class Term:
    """An entry of the glossary."""

    number: int
    binding: Binding

    @property
    def name(self) -> str:
        return self.binding.name.text.partition("(")[0]


class Contents:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.by_id = {claim.id: claim for claim in results}
        self.papers = [
            Paper(group, title or "Claims", tuple(run))
            for (group, title), run in groupby(results.entries, lambda e: (e.group, e.paper))
        ]
        # A finding whose check did not come out as declared is a failure, and no erratum.
        self.errata = [claim for claim in results.errata if claim.ok]
        self.failures = sorted(results.failures, key=lambda c: c.verdict is not Verdict.REFUTED)
        self.corrections = {claim.correction for claim in results if claim.correction}

    @property
    def subjects(self) -> list[Paper]:
        """What the report is about: the papers, and not the lemmas that support them."""
        return [paper for paper in self.papers if paper.group not in _SUPPORT] or self.papers

    def origin(self, claim: Result) -> str:
        """The kind of a finding, after the paper that it is in if there are several."""
        paper = next(paper for paper in self.papers if paper.group == claim.group)
        return f"{paper.short_title}; " * bool(self.subjects[1:]) + _flaws([claim])

    @cached_property
    def main(self) -> list[tuple[Paper, list[Result]]]:
        """The results that the papers number. Failing that, those that nothing else cites."""
        cited = {id for claim in self.results for id in claim.cited}
        chosen = [claim for claim in self.results if self.is_numbered(claim)]
        if not chosen or len(self.results) <= _MOST_UNNUMBERED:
            stated = [claim for claim in self.results if claim.id not in self.corrections]
            chosen = sorted(stated, key=lambda claim: claim.id in cited)[:_MOST_UNNUMBERED]
        ids = {claim.id for claim in chosen}
        tables = [(paper, [c for c in paper.claims if c.id in ids]) for paper in self.papers]
        return [(paper, sorted(rows, key=_precedence)) for paper, rows in tables if rows]

    def is_numbered(self, claim: Result) -> bool:
        return bool(_NUMBERED.fullmatch(claim.title)) and claim.id not in self.corrections

    @cached_property
    def headlines(self) -> list[Result]:
        marked = [claim for claim in self.errata if claim.finding and claim.finding.headline]
        return marked or self.errata[:_MOST_HEADLINES]

    @cached_property
    def other_false(self) -> list[Result]:
        false = (c for c in self.errata if c.finding and c.finding.flaw is Flaw.FALSE)
        return [claim for claim in false if claim not in self.headlines]

    def anonymous(self, text: str) -> str:
        """Without the folders of the user's machine."""
        for folder in self._folders:
            text = text.replace(folder, "")
        return text

    @cached_property
    def _folders(self) -> list[str]:
        places = [claim.location for claim in self.results]
        places += [step.location for claim in self.results for step in claim.steps]
        folders = {place.rpartition("/")[0] + "/" for place in places if os.path.isabs(place)}
        return sorted(folders - {"/"}, key=len, reverse=True)

    def correction(self, claim: Result) -> Result | None:
        return self.by_id.get(claim.correction)

    def caveat(self, claim: Result) -> tuple[str, str]:
        """A few words that qualify a main result's verdict, and the claim that they are about."""
        if not claim.ok:
            return f"declared {claim.expected}", claim.id
        if correction := self.correction(claim):
            return f"{_flaws([claim])}; correction {correction.verdict}", claim.id
        about = [c for c in self.errata if f"{c.id}.".startswith(f"{claim.id}.")]
        return (_flaws(about), about[0].id) if about else ("", claim.id)

    @property
    def lead(self) -> str:
        """The outcome in a few sentences."""
        main = [claim for _, rows in self.main for claim in rows]
        if not main:
            return "The selection holds only notes, which make no checkable claim."
        kind = "numbered result" if all(map(self.is_numbered, main)) else "main claim"
        kind = "claim" if len(main) == len(self.results) else kind
        tally = Counter(claim.verdict for claim in main)
        outcomes = [
            f"{tally[v]} {'is' if tally[v] == 1 else 'are'} {v}" for v in Verdict if tally[v]
        ]
        sentences = [f"Of {counted(len(main), kind)}, {listed(outcomes)}."]
        if len(main) == 1:
            sentences = [f"The {kind} is {main[0].verdict}."]
        theorems = [claim.verdict for claim in main if claim.title.startswith("Theorem")]
        if 1 < len(theorems) < len(main) and set(theorems) == {Verdict.PROVED}:
            sentences.insert(0, "Every theorem that was checked is proved.")
        refuted = [claim for claim in self.errata if claim.verdict is Verdict.REFUTED]
        if mended := {self.by_id[claim.correction].verdict for claim in refuted}:
            strength = " or ".join(verdict for verdict in Verdict if verdict in mended)
            slight = sum(c.finding.flaw in _SLIGHT for c in refuted if c.finding)
            share = f", {slight} of them by a misprint or at an edge case" * bool(slight)
            several = f"In all, {len(refuted)} statements fail as printed{share}; each"
            subject = several if refuted[1:] else "The statement that fails as printed"
            sentences.append(f"{subject} has a correction that is {strength}.")
        if self.failures:
            count = counted(len(self.failures), "claim")
            sentences.append(f"{count} did not come out as declared.")
        return " ".join(sentences)

    @property
    def errata_tally(self) -> str:
        return _flaws(self.errata, always_count=True)

    @cached_property
    def glossary(self) -> dict[tuple[str, str], Term]:
        """Each definition once, under the fullest form that its name takes."""
        fullest: dict[tuple[str, str], Binding] = {}
        for binding in (binding for claim in self.results for binding in claim.definitions):
            key = binding.name.text, binding.value.text
            fullest[key] = max(fullest.get(key, binding), binding, key=_length)
        return {key: Term(number, b) for number, (key, b) in enumerate(fullest.items(), 1)}

    def terms(self, claim: Result) -> list[tuple[Formula, Term]]:
        """The names as this claim writes them, each with its entry in the glossary."""
        return [(b.name, self.glossary[b.name.text, b.value.text]) for b in claim.definitions]

    def terms_in_sight(self, claim: Result) -> list[tuple[Formula, Term]]:
        """Without those that occur only inside other definitions."""
        shown = [*claim.statement, *claim.where, *(step.relation for step in claim.steps)]
        words = set(re.findall(r"\w+", " ".join(map(str, shown))))
        return [(name, term) for name, term in self.terms(claim) if term.name in words]

    @cached_property
    def facts(self) -> dict[Fact, int]:
        """The assumed facts by name, with how many claims rest on each."""
        tally = Counter(fact for claim in self.results for fact in claim.facts)
        return dict(sorted(tally.items(), key=lambda item: item[0].name.lower()))

    def fact_numbers(self, claim: Result) -> list[int]:
        return [number for number, fact in enumerate(self.facts, 1) if fact in claim.facts]

    @property
    def versions(self) -> str:
        python = ".".join(platform.python_version_tuple()[:2])
        return ", ".join([*(f"{name} {version(name)}" for name in _LIBRARIES), f"Python {python}"])


def steps(claim: Result) -> list[tuple[Link, Formula]]:
    """Each step with what to show of it. There are none if the prover did it all at once."""
    if all(step.reason == AUTOMATIC and not step.failure for step in claim.steps):
        return []
    return [(step, _unrepeated(step)) for step in claim.steps]


def _unrepeated(step: Link) -> Formula:
    whole = step.relation
    if step.continues and whole.sign and whole.right:
        return Formula(whole.text, Formula.made("", "#1 #2", whole.sign, whole.right).boxes)
    return whole


def place(witness: Counterexample) -> list[Formula]:
    """The values at which it fails."""
    values = [equation(binding.name, binding.value) for binding in witness.values]
    if p := witness.p:
        subject = "p = " if p.text.startswith("(") else r"p\ " * (not p.latex.startswith("p"))
        values.append(Formula.made("p = {}", f"{subject}#1", p))
    if witness.sample:
        counts = f"({', '.join(map(str, witness.sample))})"
        values.append(Formula.made(f"counts {counts}", rf"\text{{counts }} {counts}"))
    return values


def equation(left: Formula, right: Formula) -> Formula:
    return Formula.made("{} = {}", "#1 = #2", left, right)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _flaws(claims: Sequence[Result], always_count: bool = False) -> str:
    plurals = {Flaw.FALSE: "false", Flaw.GAP: "gaps in proofs"}
    tally = Counter(claim.finding.flaw for claim in claims if claim.finding)
    words = [
        f"{tally[flaw]} {plurals.get(flaw, f'{flaw}s')}"
        if tally[flaw] > 1
        else "1 " * always_count + flaw
        for flaw in Flaw
        if tally[flaw]
    ]
    return ", ".join(words)


def _precedence(claim: Result) -> tuple[bool, int]:
    """Theorems first, and then by the paper's number."""
    number = re.match(r"\w+ (\d{1,4})\b", claim.title)
    return not claim.title.lower().startswith("theorem"), int(number[1]) if number else 0


def _length(binding: Binding) -> int:
    return len(binding.name.latex) + len(binding.value.latex)
