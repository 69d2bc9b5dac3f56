"""Telling a slip from a step that uses something said elsewhere.

An edit that mends a link is a sign of a slip, unless the edit may be the very step that the author
takes: giving an unknown its value, putting one quantity for another, or dropping a sum that is 0.
"""

from collections.abc import Hashable

from gtproofs.kernel.definitions import mean
from gtproofs.kernel.terms import INTEGER, Signature, Term, is_natural, name_of, signature, subterms
from gtproofs.logic.vocabulary import variance
from gtproofs.manuscripts.mending import Found
from gtproofs.syntax.latex.items import NAME, Row, items_in, mentioned, source
from gtproofs.syntax.latex.phrases import INTEGRALS, MEANS, is_large
from gtproofs.syntax.latex.readings import Reading

_SMALLEST_IDENTITY = 8  # items. A smaller equation that stands alone may be mended by chance


def opaque(reading: Reading) -> set[Term]:
    """Its unknowns, other than a starred letter or a sequence such as p(x) in a sum."""
    reader = reading.reader
    return {
        unknown
        for unknown, row in reader.unknowns.items()
        if row in reader.arrays or row[0].kind != NAME or (row[1:] and not _is_sequence(unknown))
    }


def _is_sequence(unknown: Term) -> bool:
    return unknown.op == "function" and set(signature(unknown).parameters) == {INTEGER}


def may_give_a_value(reading: Reading) -> bool:
    """Whether an unknown stands on one side only, so that the link may be saying what it is."""
    means = (part for part in subterms(reading.goal) if part.data in (mean, variance))
    if any(part.args[0].free.isdisjoint(reading.reader.hints.random) for part in means):
        return True  # Var(p), of a number, is a function of the author's
    return not opaque(reading).isdisjoint(reading.left.free ^ reading.right.free)


def is_plain(reading: Reading) -> bool:
    """Whether it is about plain letters alone."""
    is_known = not (opaque(reading) or may_give_a_value(reading))
    return is_known and reading.goal.free == reading.goal.variables


def is_telling(found: Found, printed: Reading, stands_alone: bool) -> bool:
    mended, edit = found.trial.reading, found.edit
    left, right = mended.reader.sides
    if source(left) == source(right) or _changes_a_reach(found):
        return False
    if _totals(edit.old) != _totals(edit.new) or not _keeps_randomness(printed, mended):
        return False
    is_idle = _shape(mended.left) == _shape(mended.right)  # the edit is all that the link does
    size = sum(1 for side in (left, right) for _ in items_in(side))
    if stands_alone and printed.relation == "=" and (is_idle or size < _SMALLEST_IDENTITY):
        return False
    before, after = (_kinds((each.left, each.right)[found.side]) for each in (printed, mended))
    lost, gained = before.keys() - after, after.keys() - before
    if not lost:
        return not (gained and is_idle)
    # A quantity has gone, as it does in a substitution.
    is_renaming = all(row and row[0].kind == NAME and len(row) <= 2 for row in (edit.old, edit.new))
    if functions := {before[name] for name in lost} - {None}:
        is_alike = is_renaming and _is_indexed(edit.old) == _is_indexed(edit.new)
        return is_alike and functions <= {*after.values()} and not is_idle
    if is_idle:
        return is_renaming and not gained and (found.side == 1 or _has_usual_function(printed))
    return is_renaming or not gained


def _has_usual_function(reading: Reading) -> bool:
    return any(topic == "the usual function" for topic, _ in reading.reader.choices.taken)


def _kinds(side: Term) -> dict[str, Signature | None]:
    return {name_of(v): signature(v) if v.op == "function" else None for v in side.free}


def _is_indexed(letter: Row) -> bool:
    return bool(letter[1:] or letter[0].sub)


def _keeps_randomness(printed: Reading, mended: Reading) -> bool:
    """Putting a constant for a random variable is giving its mean."""
    return bool(printed.reader.hints.random) == bool(mended.goal.free & mended.reader.hints.random)


def _totals(row: Row) -> int:
    """Its sums, integrals and means. One that comes or goes may be known to be 0 or 1."""
    signs = (*INTEGRALS, *MEANS, r"\langle \rangle")
    return sum(is_large(item) or item.text in signs for item in items_in(row))


def _changes_a_reach(found: Found) -> bool:
    """Whether an index was put in beyond its sum, which then reaches further."""
    edit, terms = found.edit, found.trial.reading.reader.phrasing.terms
    if not edit.new or any(item.is_sign("+", "-") for item in (*edit.old, *edit.new)):
        return False
    return any(len([*terms(new)]) < len([*terms(old)]) for old, new in edit.path[2:])


def _shape(term: Term) -> Hashable:
    """The same for terms that differ only in the order of their sums and products."""
    if term.op == "pow" and is_natural(term.args[1]) and term.args[1].data == 2:
        return "mul", (hash(_shape(term.args[0])),) * 2
    parts = [hash(_shape(part)) for part in term.args]
    if term.op in ("add", "mul"):
        return term.op, tuple(sorted(parts))
    return (term.op, tuple(parts), str(term.data)) if parts else term


def is_of_constants(found: Found) -> bool:
    """Whether the edit changes a sign or a number, and no letter."""
    old, new = found.edit.old, found.edit.new
    return mentioned(old) == mentioned(new) and _totals(old) == _totals(new)


def may_be_mended(reading: Reading) -> bool:
    """Not in a less usual reading in which some edit would fit by chance."""
    topics = {topic for topic, _ in reading.reader.choices.taken}
    is_loose = "the reach of a sum" in topics
    is_loose |= "the base of log" in topics and reading.relation != "="
    return not (is_loose or may_give_a_value(reading))


def is_lacking(reading: Reading, side: int) -> bool:
    """Whether that side has no unknown of its own."""
    own, other = (reading.left, reading.right)[:: 1 - 2 * side]
    return opaque(reading).isdisjoint(own.free - other.free)
