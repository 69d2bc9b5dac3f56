"""A referee's letter on a paper or a derivation file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import shorten

from gtproofs.claims.model import Finding, Flaw, Verdict
from gtproofs.claims.results import Result
from gtproofs.reporting import notation
from gtproofs.reporting.contents import Part, tally
from gtproofs.reporting.prose import (
    Piece,
    Prose,
    Span,
    counted,
    joined_by,
    listed,
    prose,
    with_latex,
)
from gtproofs.reporting.slips import Slip
from gtproofs.reporting.wording import Wording
from gtproofs.typeset.boxes import width

# These keep any one item to a fraction of a page. LaTeX then leaves out those that do not fit.
_LONGEST_TEXT, _LONGEST_TITLE, _LONGEST_FOOTNOTE = 700, 120, 2600
_WIDEST_FORMULA = 120  # ems
_MOST_NAMED = 20
_TOO_LONG = "(too long to repeat here)"


@dataclass(frozen=True)
class Point:
    """A finding that is given in full."""

    title: Prose
    place: str
    fields: list[tuple[str, Prose]]


@dataclass(frozen=True)
class Entry:
    """A row of the table. With nothing printed to quote, the note is all that it has."""

    place: str
    title: Prose
    printed: Prose
    should_read: Prose
    note: Prose


@dataclass(frozen=True)
class Letter:
    subject: str  # for the file's name
    title: Prose
    opening: Prose
    points: list[Point]
    table: list[Entry]
    closing: list[Prose]
    supplement: str
    footnote: list[Prose] = field(default_factory=list)


def short(text: str, most: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= most else shorten(text, most, placeholder=" [...]")


def _length(words: Sequence[Span]) -> float:
    """In letters. One that the fonts lack is written as its code point."""
    return sum(
        2 * width(span.formula.boxes)
        if span.formula
        else _length(span.inside) or sum(1 if c < "\u0400" or c in "≤≥−" else 8 for c in span.text)
        for span in words
    )


def fitted(words: Prose) -> Prose:
    return words if _length(words) <= 4 * _WIDEST_FORMULA else prose(_TOO_LONG)


def _named(pieces: Sequence[Piece]) -> Prose:
    kept = [p for at, p in enumerate(pieces) if _length(prose(*pieces[: at + 1])) < _LONGEST_TEXT]
    kept = kept[:_MOST_NAMED]
    return listed([*kept, *[counted(len(pieces) - len(kept), "other")] * (kept != list(pieces))])


def on_paper(part: Part, say: Wording) -> Letter | None:
    """None if there is nothing amiss."""
    false = Finding(Flaw.FALSE, "As we encoded it, it fails at the witness below.", "")
    undeclared = [Slip(0, c, false) for c in part.failures if c.verdict is Verdict.REFUTED]
    if not (undeclared or part.slips):
        return None
    gravest, paper = [*part.headlines, *undeclared], part.filing.paper
    slight = [slip for slip in part.slips if slip.weight == "pedantic"]
    tabled = sorted((s for s in part.slips if s not in slight), key=lambda slip: slip.position)
    minor = [slip for slip in tabled if slip not in gravest]
    counts = {"main point": gravest, "smaller correction": minor, "slight remark": slight}
    opening = prose(
        "Thank you for this work. We checked it with gtproofs, a program that proves a statement"
        " step by step or refutes it at a witness. ",
        say.outcome(part),
        " We have ",
        listed([counted(len(own), noun) for noun, own in counts.items() if own]),
        ". Each verdict is about our encoding of your text, and we would be glad to hear where we"
        " have misread it.",
        f" We had only {short(paper.read_from, _LONGEST_TITLE)}, so a finding that hangs on one of"
        " its symbols may be no slip of yours; each of those says so." * bool(paper.read_from),
    )
    return Letter(
        part.filing.group.removesuffix(".py"),
        say.words(short(part.title, 2 * _LONGEST_TITLE), part),
        opening,
        [_point(slip, say) for slip in gravest],
        [_entry(s, say, gravest) for s in tabled if s.finding.printed or s not in gravest],
        _closing(part, say),
        "report.tex",
        _footnote(sorted(slight, key=lambda slip: slip.position), say),
    )


def _title(claim: Result, say: Wording) -> Prose:
    return say.words(short(claim.title or claim.id, _LONGEST_TITLE), claim)


def _amiss(slip: Slip, say: Wording) -> Prose:
    return say.words(f"{short(slip.finding.amiss)} {short(slip.caveat)}".strip(), slip.claim)


def _point(slip: Slip, say: Wording) -> Point:
    claim, correction = slip.claim, say.contents.correction(slip.claim)
    fields = [(slip.kind.capitalize(), _amiss(slip, say))]
    names = map(notation.equation, notation.in_sight(claim))
    where = fitted(joined_by("; ", names))
    encoded = prose(fitted(say.statement(claim)), prose(" Here ", where, ".") if where else "")
    if claim.witness:
        fields += [
            ("Our encoding", encoded),
            ("Witness", fitted(say.witness(claim.witness, claim))),
        ]
    else:
        fields.append(("What holds", prose(encoded, " This is ", say.standing(claim), ".")))
    if correction and correction.ok:
        verdict = prose(" This is ", say.standing(correction), ".")
        says_more = not correction.title.startswith(claim.title)
        title = prose(_title(correction, say), ":") if says_more else ""
        fields.append(("Correction", prose(title, fitted(say.statement(correction)), verdict)))
    survives = [short(slip.finding.survives)]
    for repeat, finding in ((each, each.finding) for each in slip.repeats[:2] if each.finding):
        amiss = say.words(short(finding.amiss), repeat)
        fields.append(("It also affects", prose(_title(repeat, say), ". ", amiss)))
        survives.append(short(finding.survives))
    fields += [("What survives", say.words(" ".join(survives), claim))] * any(survives)
    return Point(_title(claim, say), short(slip.place, _LONGEST_TITLE), fields)


def _entry(slip: Slip, say: Wording, gravest: list[Slip]) -> Entry:
    claim, finding = slip.claim, slip.finding
    quotes = with_latex(finding.printed), with_latex(finding.should_read)
    note = prose(f"{slip.kind.capitalize()}. ", _amiss(slip, say))
    if slip in gravest:
        note = prose(f"See point {gravest.index(slip) + 1}. ", say.words(short(slip.caveat), claim))
    elif correction := say.contents.correction(claim):
        if not finding.printed:
            quotes = prose("As we encoded it: ", say.statement(claim)), say.statement(correction)
        if correction.standing != "proved":
            note = prose(note, " The correction is ", say.standing(correction), ".")
    place = short(slip.place, _LONGEST_TITLE)
    return Entry(place, _title(claim, say), fitted(quotes[0]), fitted(quotes[1]), note)


def _footnote(slight: list[Slip], say: Wording) -> list[Prose]:
    notes: list[Prose] = []
    for slip in slight:
        note = prose(_title(slip.claim, say), f" ({slip.place}): ", _amiss(slip, say))
        if _length(prose(*notes, note)) > _LONGEST_FOOTNOTE:
            return [*notes, prose(f"The supplement has {len(slight) - len(notes)} more.")]
        notes.append(note)
    return notes


def _closing(part: Part, say: Wording) -> list[Prose]:
    by_standing: dict[Prose, list[Piece]] = {prose("Proved"): []}
    for row in part.rows:
        claim = row.weakest
        correction = say.contents.correction(claim) if claim.ok else None
        shown = correction or claim
        if shown.verdict in (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED):
            assuming = say.assuming(shown, *row.claims)
            words: list[Piece] = [
                shown.verdict.capitalize() + " once corrected" * bool(correction),
                assuming,
            ]
            title = say.words(short(row.main.title, _LONGEST_TITLE), part)
            by_standing.setdefault(fitted(joined_by(", ", filter(None, words))), []).append(title)
    if open_ := [claim for claim in part.failures if claim.verdict is not Verdict.REFUTED]:
        by_standing[prose("We could not settle")] = [_title(claim, say) for claim in open_]
    held = [
        prose(label, ": ", _named(titles), ".") for label, titles in by_standing.items() if titles
    ]
    asides = [
        prose("One more observation, which is ", say.standing(claim), ". ", say.statement(claim))
        for claim in part.claims
        if claim.id in part.filing.paper.noteworthy and claim.ok
    ]
    return [
        prose(
            "With intermediate steps and corrections, we encoded"
            f" {counted(len(part.claims), 'claim')}: {tally(part.claims)}. Proved means that a"
            " small kernel checked every step of a proof, which need not be the printed one."
            " Certified means shown rigorously for the stated cases only, and tested is no proof."
            " We say nothing of what we did not encode."
        ),
        *held,
        *map(fitted, asides),
    ]
