"""The sentences that the page, the LaTeX and the letters share."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from textwrap import shorten

from gtproofs.claims.model import Verdict
from gtproofs.claims.proofs import AUTOMATIC
from gtproofs.claims.results import Counterexample, Link, Passage, Relation, Result
from gtproofs.reporting.contents import Contents, Part, Row, tally
from gtproofs.reporting.notation import equation
from gtproofs.reporting.prose import (
    Piece,
    Prose,
    Span,
    counted,
    joined_by,
    listed,
    prose,
    typeset,
)
from gtproofs.reporting.slips import is_undefined, kind
from gtproofs.typeset.formulas import Formula, joined

MEANINGS = {
    "proved": "Holds on its whole domain, and the kernel checked every step.",
    "certified": "Holds rigorously on a stated part of its domain.",
    "tested": "No counterexample in a stated number of cases. Not a proof.",
    "refuted": "Fails at a witness that was confirmed rigorously, or along a family of them.",
    "undefined": "Has no value somewhere in its stated range. That counts as refuted, but does not"
    " show it to be false anywhere.",
    "undecided": "None of these; the entry says what was tried.",
}
_LONGEST_REASON = 600
_ID = re.compile(r"(\w[\w-]*(?:\.[\w-]*\w)+)")


class Wording:
    def __init__(self, contents: Contents) -> None:
        self.contents, claims = contents, contents.results.claims
        self._titles = {i: t for c in claims for i, t in zip(c.cited, c.cited_titles, strict=False)}
        self._titles |= {entry.id: entry.title for entry in contents.results.entries}
        places = [claim.location for claim in claims]
        places += [step.location for claim in claims for step in claim.steps]
        folders = {place.rpartition("/")[0] + "/" for place in places if os.path.isabs(place)}
        self._folders = sorted(folders - {"/"}, key=len, reverse=True)

    def words(self, text: str, owner: Passage | Part | None = None) -> Prose:
        """Somebody's words. Each id becomes a link, and no folder of this machine is named."""
        for folder in self._folders:
            text = text.replace(folder, "")
        pieces: list[Piece] = []
        pending = ""
        for run in _ID.split(text):
            if run in self._titles and _ID.fullmatch(run):
                pieces, pending = [*pieces, self._marked_up(pending, owner), self.link(run)], ""
            else:
                pending += run
        return prose(*pieces, self._marked_up(pending, owner))

    def _marked_up(self, text: str, owner: Passage | Part | None) -> Prose:
        part = self.contents.part_of[owner.id] if isinstance(owner, Passage) else owner
        return typeset(text) if part and part.filing.paper.typeset else prose(text)

    def title(self, id: str) -> Prose:
        return self._marked_up(self._titles.get(id) or id, self.contents.part_of.get(id))

    def link(self, id: str) -> Prose:
        """By its title. A claim that is cited but not in the report has its id beside that."""
        if id in self.contents.part_of:
            return prose(Span("link", id, inside=self.title(id)))
        named = self._titles.get(id)
        return prose(f"{named} [", Span("code", id), "]") if named else prose(Span("code", id))

    def links(self, ids: Iterable[str]) -> Prose:
        return joined_by("; ", map(self.link, ids))

    def assuming(self, *claims: Result) -> Prose:
        """What must follow a verdict wherever it is shown."""
        ids = list(dict.fromkeys(id for claim in claims for id in claim.assumes))
        if ids == [claims[0].id]:
            return prose("and assumed")
        return prose("assuming ", listed([*map(self.link, ids)])) if ids else prose()

    def standing(self, claim: Result) -> Prose:
        return joined_by(", ", filter(None, [mark(claim), self.assuming(claim)]))

    def statement(self, claim: Result) -> Prose:
        integers = prose("integer ", joined_by(", ", claim.integers)) if claim.integers else ""
        domain = joined_by(" with ", filter(None, [integers, conditions(claim.where)]))
        return prose(
            self.words(claim.words, claim),
            *[Span("display", formula=formula) for formula in joined(claim.statement)],
            prose("for ", domain, ".") if domain else "",
            prose(" The proof covers ", conditions(claim.within), ".") if claim.within else "",
            self.words(f" Checked for {claim.scope}.", claim) if claim.scope else "",
        )

    def witness(self, found: Counterexample, owner: Result | None = None) -> Prose:
        """`owner` is the claim, if the witness is not that of a step."""
        outcomes: list[Piece] = [
            prose(f"the {name} side is ", side)
            for name, side in zip(("left", "right"), found.sides, strict=False)
        ]
        if found.is_undefined:  # the description quotes the part with the values put in
            sides = zip(("left", "right"), found.sides, strict=False)
            names = [name for name, side in sides if side.text.startswith("without")]
            subject = f"the {names[0]} side" if len(names) == 1 else "a part of the formula"
            outcomes = [f"{subject} has no value"]
        elif found.description:
            outcomes.append(self.words(found.description, owner))
        is_one_of_several = found.relation and owner and owner.statement[1:]
        return prose(
            prose("The part that fails is ", found.relation or "", ". ")
            if is_one_of_several
            else "",
            prose("At ", joined_by(", ", values), ": ") if (values := _values(found)) else "",
            listed(outcomes),
            ".",
        )

    def evidence(self, claim: Result, with_citations: bool = True) -> Prose:
        reason = self.words(f" {claim.reason}") if claim.ok and claim.reason else ""
        ids = claim.cited * with_citations
        cited = prose(" It rests on: ", self.links(ids), ".") if ids else ""
        return prose(self.words(claim.evidence, claim), reason, cited)

    def grounds(self, step: Link, claim: Result) -> Prose:
        """A step's conditions, reason and citations."""
        where = prose("for ", conditions(step.where)) if step.where and not step.continues else ""
        cited = prose("by ", self.links(step.cited)) if step.cited else ""
        is_repeated = any(self._titles.get(id, "").endswith(step.reason) for id in step.cited)
        reason = "" if is_repeated else self.words(step.reason, claim)
        return joined_by("; ", filter(None, [where, reason, cited]))

    def failure(self, step: Link) -> Prose:
        if step.witness:
            return prose(self.words(f"False ({step.location}). "), self.witness(step.witness))
        return self.words(f"Not proved ({step.location}): {shorten(step.failure, _LONGEST_REASON)}")

    def outcome(self, part: Part) -> Prose:
        """How its main results came out, in a sentence."""
        if not (rows := part.rows):
            return prose("There are only notes, which make no checkable claim.")
        is_declared = rows[0].main in part.filing.paper.main
        noun = "main result" if is_declared or len(part.claims) > len(rows) else "claim"
        counts = Counter(map(self._outcome, rows))
        if not rows[1:]:
            return prose(f"The {noun} that was checked is {self._outcome(rows[0])}.")
        ordered = sorted(counts.items(), key=lambda item: (item[0] != "proved", -item[1]))
        outcomes = [f"{n} {'is' if n == 1 else 'are'} {words}" for words, n in ordered]
        return prose(f"Of {counted(len(rows), noun)}, ", listed(outcomes), ".")

    def _outcome(self, row: Row) -> str:
        claim = row.weakest
        correction = self.contents.correction(claim) if claim.ok else None
        rest = [each for each in row.claims if not (each.ok and each.correction)]
        decisive = Row(row.main, (correction, *rest), ()).weakest if correction else claim
        assumed = " under an assumption" * any(c.assumes for c in (decisive, *row.claims))
        words = {Verdict.TESTED: "only tested"}.get(decisive.verdict, mark(decisive)) + assumed
        if not correction:
            return words
        source = claim.finding and claim.finding.depends_on
        return f"{words} once corrected" + f" (which depends on {source})" * bool(source)

    def erratum(self, claim: Result) -> Prose:
        slip = self.contents.slip_of[claim.id]
        return prose(Span("link", f"e:{slip.claim.id}", inside=prose(f"E{slip.number}")))

    def notes(self, row: Row) -> Prose:
        """What qualifies a main result's verdict."""
        by_kind: dict[str, list[Prose]] = {}
        for claim, finding in ((each, each.finding) for each in row.flawed if each.finding):
            source = f", by {finding.depends_on}" * bool(finding.depends_on and claim in row.claims)
            by_kind.setdefault(kind(claim, finding) + source, []).append(self.erratum(claim))
        notes = [prose(f"{k} (", joined_by(", ", links), ")") for k, links in by_kind.items()]
        if not (claim := row.weakest).ok:
            notes.append(prose(f"declared {claim.expected}"))
        elif correction := self.contents.correction(claim):
            notes.append(prose("correction ", self.standing(correction)))
        return joined_by("; ", notes)

    def count(self, part: Part) -> str:
        """What was checked, and how many findings came of it."""
        if not part.claims:
            return ""
        weights = Counter(slip.weight for slip in part.slips)
        matter = "matters" if weights["matters"] == 1 else "matter"
        labels = {"matters": f"that {matter}", "minor": "minor", "pedantic": "slight"}
        split = ", ".join(
            f"{weights[key]} {label}" for key, label in labels.items() if weights[key]
        )
        found = f" They give {counted(len(part.slips), 'finding')}: {split}." * bool(split)
        return (
            f"We encoded it in {counted(len(part.claims), 'claim')}: {tally(part.claims)}.{found}"
        )


def mark(claim: Passage) -> str:
    """The word on its badge."""
    if not isinstance(claim, Result):
        return "note"
    return "undefined" if is_undefined(claim) else claim.verdict.value


def conditions(relations: Iterable[Relation]) -> Prose:
    return joined_by(", ", joined(relations))


def steps(claim: Result) -> list[tuple[Link, Formula]]:
    """Each step with what to show of it. There are none if they would only repeat the claim."""
    if not any(step.failure for step in claim.steps) and all(
        step.reason == AUTOMATIC or (step.relation in claim.statement and not claim.steps[1:])
        for step in claim.steps
    ):
        return []
    return [(step, _unrepeated(step)) for step in claim.steps]


def _unrepeated(step: Link) -> Formula:
    whole = step.relation
    if step.continues and whole.sign and whole.right:
        return Formula(whole.text, Formula.made("", "#1 #2", whole.sign, whole.right).boxes)
    return whole


def _values(witness: Counterexample) -> list[Formula]:
    values = list(map(equation, witness.values))
    if p := witness.p:
        subject = "p = " if p.text.startswith("(") else r"p\ " * (not p.latex.startswith("p"))
        values.append(Formula.made("p = {}", f"{subject}#1", p))
    if witness.sample:
        counts = f"({', '.join(map(str, witness.sample))})"
        values.append(Formula.made(f"counts {counts}", rf"\text{{counts }} {counts}"))
    return values
