"""The verdict on one link.

A link that fails as it stands may define a name, be an equation to solve, or use something said
elsewhere. So it is refuted only if it fails in every reading, with every definition in sight, and
there is a sign of a slip.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from gtproofs.claims.links import LinkResult, Mend
from gtproofs.kernel.terms import Term
from gtproofs.manuscripts import domains
from gtproofs.manuscripts.context import Definition, is_name
from gtproofs.manuscripts.links import Link
from gtproofs.manuscripts.mending import Found, mends
from gtproofs.manuscripts.points import SIGNED
from gtproofs.manuscripts.settling import Settled, Settler
from gtproofs.manuscripts.trials import FAILS, HOLDS, UNKNOWN, Trial
from gtproofs.refuter.describing import failure_of
from gtproofs.refuter.examples import Example
from gtproofs.syntax.latex.items import NUMBER, Row, Unreadable, items_in, mentioned, source
from gtproofs.syntax.latex.phrases import MEANS
from gtproofs.syntax.latex.readings import Reading, other_readings, read
from gtproofs.syntax.latex.symbols import DEFINING, ROUGH
from gtproofs.syntax.statements import Statement

_MOST_VERSIONS = 14
_LONGEST_SIDE = 4000  # characters


class Judged(NamedTuple):
    result: LinkResult
    settled: Settled | None = None


def excuse(link: Link) -> str:
    """Why it is plainly no claim to check, if it is not."""
    if link.excuse or link.relation in (*DEFINING, *ROUGH):
        return link.excuse or ("a definition" if link.relation in DEFINING else "an approximation")
    if not (link.left and link.right):
        return "notation that could not be read: a side is missing"
    if max(len(link.shown.left), len(link.shown.right)) > _LONGEST_SIDE:
        return "notation that could not be read: it is too long"
    if link.is_claim or link.given:
        return ""
    for side, other in ((link.left, link.right), (link.right, link.left)):
        is_alone = is_name(side) and source((side[0].base,)) not in source(other)
        if (
            is_alone
            and side[0].text not in MEANS
            and (side is link.left or not link.shown.continues)
        ):
            return (
                "a definition, or a value from elsewhere"
                if link.relation == "="
                else "a condition, or a bound from elsewhere"
            )
    return ""


def judged(link: Link, settler: Settler) -> Judged:
    try:
        if reason := excuse(link):
            return Judged(replace(link.shown, reason=reason))
        return _Judge(link, settler).verdict()
    except Unreadable as error:
        return Judged(replace(link.shown, reason=f"notation that could not be read: {error}"))
    except RecursionError:
        return Judged(replace(link.shown, reason="notation that could not be read: it is too deep"))


class _Judge:
    def __init__(self, link: Link, settler: Settler) -> None:
        self.link, self.settler, self.sides = link, settler, [link.left, link.right]

    def verdict(self) -> Judged:
        usual = self._trial(self._read(self.sides))
        if usual.outcome == HOLDS:
            return self._holding(usual)
        if self._is_rounded(usual):
            return self._open("unchecked", "a rounded decimal", usual)
        others = [self._trial(each) for each in other_readings(usual.reading, self.link.notation)]
        for trial in (trial for trial in others if trial.outcome == HOLDS):
            return self._holding(trial)
        if usual.outcome == UNKNOWN:
            if settled := usual.is_inhabited and self.settler.proved(usual, 0.3):
                return self._settled("proved", settled, usual)
            return self._open("undecided", "no point was found where both sides have values", usual)
        versions = []
        for used, reading in self._with_definitions(usual.reading):
            for each in (reading, *islice(other_readings(reading, self.link.notation), 3)):
                versions.append((used, trial := self._trial(each)))
                if trial.outcome == HOLDS:
                    return self._holding(trial, used)
        if any(trial.outcome not in (FAILS, UNKNOWN) for trial in (usual, *others)):
            return self._open(
                "undecided", "it holds at some points only, so it needs a condition", usual
            )
        return self._failing(usual, others)

    def _read(self, sides: Sequence[Row]) -> Reading:
        return read(sides, self.link.relation, self.link.notation)

    def _widest(self, reading: Reading) -> list[Term]:
        return [*domains.stated(self.link.given, reading), *domains.natural(reading)]

    def _trial(self, reading: Reading, with_signed: bool = False) -> Trial:
        """On the narrowest domain that its author is likely to mean."""
        widest, said = self._widest(reading), self._bounds(reading)
        usual = [*domains.positivity(reading, with_signed), *domains.normalisations(reading)]
        for more in () if self.link.is_claim else ([*said, *usual], usual, said):
            if (trial := Trial(reading, domains.simplest([*widest, *more]))).is_inhabited:
                return trial
        return Trial(reading, domains.simplest(widest), SIGNED)

    def _bounds(self, reading: Reading) -> list[Term]:
        """For each quantity, what the nearest formula that bounds it says."""
        found: dict[Term, tuple[int, list[Term]]] = {}
        for condition in (each for each in self.link.nearby if each.is_bound):
            for term in domains.stated([condition], reading):
                subject = min(term.free, key=lambda v: (v not in term.args, str(v.data)))
                formula, terms = found.setdefault(subject, (condition.formula, []))
                terms += [term] * (formula == condition.formula and term is not reading.goal)
        return [term for _, terms in found.values() for term in terms]

    def _holding(self, trial: Trial, used: Sequence[Definition] = ()) -> Judged:
        """Proved with no more conditions than it needs for a value, if that can be done."""
        wide = Trial(trial.reading, domains.simplest(self._widest(trial.reading)), SIGNED, 16)
        is_general = wide.outcome == HOLDS and not domains.convergence(trial.reading)
        settled = (
            is_general and wide.conditions != trial.conditions and self.settler.proved(wide, 0.15)
        )
        if settled := settled or self.settler.proved(trial):
            return self._settled("proved", settled, trial, used)
        reason = f"it holds at {len(trial.samples)} points, but no proof was found"
        return self._open("tested", reason, trial, used)

    def _is_rounded(self, trial: Trial) -> bool:
        numbers = [i.text for side in self.sides for i in items_in(side) if i.kind == NUMBER]
        places = [len(text.partition(".")[2]) for text in numbers if "." in text]
        if any(
            len(side) == 1 and side[0].kind == NUMBER and len(side[0].text) > 1
            for side in self.sides
        ):
            is_exact = all(s.left % 1 == 0 == s.right % 1 for s in trial.samples)
            places += [0] * (not is_exact and not places)
        return bool(places and trial.samples) and all(
            abs(s.left - s.right) <= 10.0 ** -min(places) * max(1, abs(s.left) * bool(min(places)))
            for s in trial.samples
        )

    def _with_definitions(self, usual: Reading) -> Iterator[tuple[list[Definition], Reading]]:
        """The link with some of its names written out: one, then all, then two."""
        useful = [each for each in self.link.definitions if self._is_useful(each)]
        latest = list({source(each.head): each for each in reversed(useful)}.values())
        sets = [[each] for each in useful[:8]] + [latest] * (len(latest) > 1)
        sets += [list(pair) for pair in combinations(latest[::-1], 2)] * (len(latest) > 2)
        for used in sets[:_MOST_VERSIONS]:
            sides = self.sides
            for each in (*used, *used[:-1]):
                sides = [each.applied(side) for side in sides]
            with suppress(Unreadable):
                yield used, self._read(sides)

    def _is_useful(self, definition: Definition) -> bool:
        """A name is given a number only where it drops out. A side is not explained by itself."""
        changed = [definition.applied(side) != side for side in self.sides]
        is_general = bool(mentioned(definition.body)) or definition.formula < 0
        is_restated = definition.head in self.sides and not self.link.shown.continues
        return any(changed) and (is_general or changed == [True, False]) and not is_restated

    def _failing(self, usual: Trial, others: list[Trial]) -> Judged:
        link, reading = self.link, usual.reading
        is_alike = reading.left.free == reading.right.free
        mend = None
        if doubt := self._doubt(usual):
            return self._open("unchecked", doubt, usual)
        is_out_of_line = self._is_out_of_line()
        if len(reading.left.free ^ reading.right.free) <= 3 or is_out_of_line:
            for trial in (usual, *[other for other in others if other.outcome == FAILS][:2]):
                if mend := next(filter(self._is_telling, self._mends(trial)), None):
                    usual = trial
                    break
        is_closed = not reading.goal.free and not re.search(r"\d\.\d", link.shown.statement)
        is_slip = (
            mend
            and not (link.cites and not is_alike)
            or is_out_of_line
            or is_closed
            or link.is_claim
        )
        if is_slip and (settled := self.settler.refuted(usual)):
            return self._refuted(settled, usual, mend)
        if is_slip:
            return self._open("undecided", "it seems false, but no witness was confirmed", usual)
        if not link.shown.continues:
            return self._open(
                "unchecked", "an equation or a result from elsewhere, not an identity", usual
            )
        if not is_alike:
            return self._open("unchecked", "it uses something said elsewhere", usual)
        return self._open(
            "undecided", "it fails as it stands, but may use something said elsewhere", usual
        )

    def _doubt(self, trial: Trial) -> str:
        link, reading = self.link, trial.reading
        if link.is_claim:
            return ""
        arrays = {v for v, row in reading.reader.unknowns.items() if row in reading.reader.arrays}
        if arrays & (reading.left.free ^ reading.right.free):
            return "vectors or matrices"
        if link.relation == r"\neq":
            return "a condition"
        is_bare = [
            len(side) == 1 and side[0].kind == NUMBER or is_name(side) for side in self.sides
        ]
        if not link.shown.continues and any(is_bare) and reading.goal.free:
            return "an equation or a result from elsewhere, not an identity"
        if link.relation != "=" and self._may_want_a_condition(trial):
            return "a bound that holds under a condition from elsewhere"
        return ""

    def _may_want_a_condition(self, trial: Trial) -> bool:
        reading = trial.reading
        if reading.left.free ^ reading.right.free and not self.link.shown.continues:
            return True
        said = [t for t in domains.stated(self.link.nearby, reading) if t is not reading.goal]
        for more in ([each] for each in said[:6]):
            if Trial(reading, [*trial.conditions, *more]).outcome == HOLDS:
                return True
        return self._trial(reading, with_signed=True).outcome == HOLDS

    def _is_out_of_line(self) -> bool:
        """Whether the neighbours of one of its sides are equal, so that it alone is wrong."""
        link = self.link
        for sides in ([link.left, link.later], [link.earlier, link.right]):
            with suppress(Unreadable):
                is_chain = all(sides) and link.relation == "=" and not any(map(is_name, sides))
                if is_chain and self._trial(self._read(sides)).outcome == HOLDS:
                    return True
        return False

    def _mends(self, trial: Trial) -> Iterator[Found]:
        def retried(sides: list[Row]) -> Trial | None:
            taken = trial.reading.reader.choices.taken
            reading = read(sides, self.link.relation, self.link.notation, taken)
            return self._trial(reading) if reading.goal.free <= trial.reading.goal.free else None

        return mends(trial, [self.link.earlier, self.link.later], retried)

    def _is_telling(self, found: Found) -> bool:
        """An edit that makes the sides the same text says nothing."""
        left, right = found.trial.reading.reader.sides
        return source(left) != source(right)

    def _open(
        self, verdict: str, reason: str, trial: Trial, used: Sequence[Definition] = ()
    ) -> Judged:
        conditions = tuple(trial.conditions) if verdict != "unchecked" else ()
        statement = Statement((trial.reading.goal,), conditions, trial.reading.reader.hints)
        return Judged(self._result(verdict, reason, statement, trial, used))

    def _settled(
        self, verdict: str, settled: Settled, trial: Trial, used: Sequence[Definition] = ()
    ) -> Judged:
        result = self._result(
            verdict, "the kernel checked every step", settled.statement, trial, used
        )
        facts = sorted({fact.name for fact in settled.theorems[0].facts})
        return Judged(replace(result, rests_on=tuple(facts)), settled)

    def _result(
        self,
        verdict: str,
        reason: str,
        statement: Statement,
        trial: Trial,
        used: Sequence[Definition],
    ) -> LinkResult:
        return replace(
            self.link.shown,
            verdict=verdict,
            reason=reason,
            read_as=statement.claim,
            scope=statement.scope,
            where=tuple(statement.where),
            using=(*map(str, used), *trial.reading.reader.remarks),
        )

    def _refuted(self, settled: Settled, trial: Trial, found: Found | None) -> Judged:
        (goal,), statement = settled.statement.goals, settled.statement
        example = Example((goal,), statement.hypotheses, settled.witness, settled.theorems[0], goal)
        values = failure_of(example).texts[:: 1 if goal.args[0] is trial.reading.left else -1]
        mend = None
        if found:
            left, right = map(source, found.trial.reading.reader.sides)
            mend = Mend(
                *found.quotes(),
                side=("left", "right")[found.side],
                line=(self.link.left_line, self.link.shown.line)[found.side],
                statement=f"{left} {self.link.relation} {right}",
                verdict="proved" if self.settler.proved(found.trial) else "tested",
            )
        result = self._settled("refuted", settled, trial).result
        reason = "it fails at a witness, which the kernel confirmed"
        return Judged(
            replace(result, reason=reason, witness=settled.witness.values, sides=values, mend=mend),
            settled,
        )
