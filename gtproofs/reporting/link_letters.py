"""A referee's letter on a manuscript."""

from dataclasses import replace
from pathlib import PurePath

from gtproofs.claims.links import LinkResult, Manuscript, Mend
from gtproofs.reporting.letters import Entry, Letter, Point, fitted, short
from gtproofs.reporting.prose import Prose, Span, counted, maths, prose, typeset

_MOST_LINKS_IN_FULL = 3


def on_manuscript(manuscript: Manuscript, supplement: str) -> Letter | None:
    """None if no link is refuted."""
    if not (slips := _slips(manuscript)):
        return None
    # Where no small edit helps, the argument itself may be at stake.
    gravest = sorted(slips, key=lambda s: (bool(s[0].mend), not s[0].is_display))
    gravest = gravest[:_MOST_LINKS_IN_FULL]
    counts, name = manuscript.counts, PurePath(manuscript.path).name
    opening = prose(
        "Thank you for this work. We checked its formulas with gtproofs, link by link: a link is"
        " two adjacent sides with the relation between them. We found"
        f" {counted(len(slips), 'place')} where a link fails at a witness. Each verdict is about"
        " the link as the program read it, under the conditions stated with it. If your text"
        " assumes more, the link may well be right, and we would be glad to hear of it."
    )
    tested, skipped = counts["tested"], counts["undecided"] + counts["unchecked"]
    closing = prose(
        f"Of {counted(len(manuscript.links), 'link')} we proved {counts['proved']}",
        ", with every step checked by a small kernel" * bool(counts["proved"]),
        f". Another {tested} held at every point tried, which is no proof" * bool(tested),
        ". We say nothing of the prose",
        f", nor of {counted(skipped, 'link')} that we took for definitions, or could not read or"
        " settle" * bool(skipped),
        ".",
    )
    unread = f"{counted(len(manuscript.problems), 'part')} of the source could not be read at all."
    return Letter(
        PurePath(manuscript.path).stem,
        prose(short(name)),
        opening,
        [_link_point(links, manuscript) for links in gravest],
        [_link_entry(links, manuscript, gravest) for links in slips],
        [closing, *[prose(unread)] * bool(manuscript.problems)],
        supplement,
    )


def _slips(manuscript: Manuscript) -> list[list[LinkResult]]:
    """A slip in the middle of a chain fails the links on both sides, and is one finding."""
    found: list[list[LinkResult]] = []
    for before, link in zip((None, *manuscript.links), manuscript.links, strict=False):
        if link.ok:
            continue
        if not (before and found and found[-1] == [before] and link.continues):
            found.append([link])
        elif link.mend and link.mend.side == "left":
            found[-1].insert(0, link)  # the one whose edit is of the shared side comes first
        elif before.mend.side == "right" if before.mend else not link.mend:
            found[-1].append(link)
        else:
            found.append([link])
    return found


def line(link: LinkResult, manuscript: Manuscript) -> str:
    file = f"{PurePath(link.file).name}, " * (link.file != manuscript.path)
    return f"{file}line {link.mend.line if link.mend else link.line}"


def _typed(text: str) -> Prose:
    """The notation of `prove`, with Greek letters, scripts and dots for products."""
    return typeset(text.replace("*", "·"))


def _link_witness(link: LinkResult) -> Prose:
    values = ", ".join(f"{name} = {value}" for name, value in (link.witness or {}).items())
    sides = (f"the {s} side is {v}" for s, v in zip(("left", "right"), link.sides, strict=False))
    place = f"At {values}" if values else "As it stands"
    return _typed(f"{place}: {' and '.join(sides) or 'it fails'}.")


def _link_reading(link: LinkResult) -> Prose:
    details = dict(link.details())
    assumed = [f", {label} {details[label]}" for label in ("for", "using") if label in details]
    return prose(Span("code", link.read_as), *map(_typed, assumed), ".")


def _once_mended(mend: Mend) -> str:
    return f"With that edit it {'is proved' if mend.verdict == 'proved' else 'passes our tests'}."


def link_fields(link: LinkResult) -> list[tuple[str, Prose]]:
    correction = prose("We found no small edit that makes it hold.")
    if mend := link.mend:
        old, new = maths(mend.printed), maths(mend.should_read)
        correction = prose("Perhaps ", old, " should read ", new, f". {_once_mended(mend)}")
    return [
        ("Printed", prose(maths(link.statement, "display"))),
        ("Our reading", _link_reading(link)),
        ("Witness", _link_witness(link)),
        ("Correction", correction),
    ]


def _link_point(links: list[LinkResult], manuscript: Manuscript) -> Point:
    link = links[0]
    others = [e for e in manuscript.links if e.formula == link.formula and e not in links]
    proved = sum(each.verdict == "proved" for each in others)
    survives = f"Of the formula’s other links, we proved {proved} of {len(others)}. " * bool(others)
    fields = [(label, fitted(words)) for label, words in link_fields(link)]
    fields.append(("What survives", prose(f"{survives}We did not trace what rests on this link.")))
    title = "A side that fails the links before and after it" if links[1:] else "A link that fails"
    return Point(prose(title), line(link, manuscript), fields)


def _link_entry(
    links: list[LinkResult], manuscript: Manuscript, gravest: list[list[LinkResult]]
) -> Entry:
    link, mend = links[0], links[0].mend
    entry = Entry(
        line(link, manuscript),
        prose(),
        fitted(prose(maths(mend.printed if mend else link.statement))),
        fitted(prose(maths(mend.should_read) if mend else "no small edit was found")),
        prose(
            fitted(prose("We read it as ", _link_reading(link), " ", _link_witness(link))),
            f" {_once_mended(mend)}" if mend else "",
            " The link beside it fails too." * bool(links[1:]),
        ),
    )
    if links in gravest:
        return replace(entry, note=prose(f"See point {gravest.index(links) + 1}."))
    return entry
