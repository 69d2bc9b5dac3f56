"""The verdict on one link.

A link that fails as it stands may define a name, be an equation to solve, or use something said
elsewhere. So it is refuted only if it fails in every reading, with every definition in sight, and
there is a sign of a slip.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, islice
from typing import NamedTuple

from gtproofs.claims.links import LinkResult, Mend
from gtproofs.kernel.terms import Term, name_of
from gtproofs.manuscripts import domains, slips
from gtproofs.manuscripts.definitions import Definition, has, is_name
from gtproofs.manuscripts.links import CONDITION, Link
from gtproofs.manuscripts.mending import Found, mends
from gtproofs.manuscripts.points import SIGNED, USUAL
from gtproofs.manuscripts.settling import Settled, Settler
from gtproofs.manuscripts.trials import FAILS, HOLDS, UNKNOWN, VARIES, Trial, holds
from gtproofs.refuter.describing import failure_of
from gtproofs.refuter.examples import Example
from gtproofs.syntax.latex.functions import is_known_call
from gtproofs.syntax.latex.items import (
    NAME,
    NUMBER,
    Row,
    Unreadable,
    items_in,
    mentioned,
    plain,
    source,
)
from gtproofs.syntax.latex.phrases import MEANS
from gtproofs.syntax.latex.readings import Reading, other_readings, read
from gtproofs.syntax.latex.symbols import DEFINING, ROUGH
from gtproofs.syntax.statements import Statement

_MOST_VERSIONS, _MOST_MENDS = 14, 3
_GROSS = 20  # units of the last decimal place, which no rounding on the way explains
_LONGEST_SIDE = 4000  # characters
_SMALLEST_RESTATEMENT = 12  # items. A shorter formula for a name may well be another case
_OF_A_NAME = (CONDITION, "a definition, or a value from elsewhere")
_ELSEWHERE = "it uses something said elsewhere"
_NO_IDENTITY = "an equation to solve, or a result from elsewhere"
_NO_VALUES = "its sides could not be evaluated"
_MOST_WORK = 2_500_000  # of all the trials of one link
Version = tuple[list[Definition], Trial]  # the link with some names written out


class _TooCostly(Exception):
    pass


class Judged(NamedTuple):
    result: LinkResult
    settled: Settled | None = None


def excuse(link: Link) -> str:
    """Why it is plainly no claim to check, if it is not."""
    if link.excuse or link.relation in (*DEFINING, *ROUGH):
        return link.excuse or (_OF_A_NAME[1] if link.relation in DEFINING else "an approximation")
    if not (link.left and link.right):
        return "notation that could not be read: a side is missing"
    if max(len(link.shown.left), len(link.shown.right)) > _LONGEST_SIDE:
        return "notation that could not be read: it is too long"
    if _gives_a_value(link) and not _restated(link):
        return _OF_A_NAME[link.relation == "="]
    return ""


def _gives_a_value(link: Link) -> Row:
    """The side that is a name which the other side does not have, if any."""
    for side, other in ((link.left, link.right), (link.right, link.left)):
        is_alone = is_name(side) and not has(other, (side[0].base,)) and side[0].text not in MEANS
        is_alone = is_alone and (side[0].kind == NAME or source(side[:1]) not in source(other))
        if is_alone and not link.is_claim and (side is link.left or not link.shown.continues):
            return () if is_known_call(side) else side
    return ()


def _restated(link: Link) -> list[Definition]:
    """The earlier definitions of the name to which it gives a value or a bound."""
    name = _gives_a_value(link)
    if link.is_defining or (len(name) == 1 and link.relation != "="):
        return []
    earlier = (d for d in link.definitions if d.is_in_force and d.formula < link.shown.formula)
    return [each for each in earlier if each.applied(name) != name][:2]


def judged(link: Link, settler: Settler) -> Judged:
    try:
        if reason := excuse(link):
            return Judged(replace(link.shown, reason=reason))
        return _Judge(link, settler).verdict()
    except Unreadable as error:
        return Judged(replace(link.shown, reason=f"notation that could not be read: {error}"))
    except _TooCostly:
        verdict = "unchecked" if _gives_a_value(link) else "undecided"
        return Judged(replace(link.shown, verdict=verdict, reason=_NO_VALUES))
    except RecursionError:
        return Judged(replace(link.shown, reason="notation that could not be read: it is too deep"))


class _Judge:
    def __init__(self, link: Link, settler: Settler) -> None:
        self.link, self.settler, self.sides = link, settler, [link.left, link.right]
        given = (side for each in link.given for side in (each.left, each.right) if len(side) == 1)
        self._work = 0
        self._ranged = link.ranged | set(map(plain, given))

    def verdict(self) -> Judged:
        if name := _gives_a_value(self.link):
            return self._of_a_name(name)
        usual = self._trial(self._read(self.sides))
        if usual.outcome == HOLDS:
            return self._holding(usual)
        if self._is_rounded(usual):
            return self._open("unchecked", "a rounded decimal", usual)
        if usual.is_costly:
            return self._without_values(usual)
        others = [self._trial(each) for each in other_readings(usual.reading, self.link.notation)]
        for trial in (trial for trial in others if trial.outcome == HOLDS):
            return self._holding(trial)
        if usual.outcome == UNKNOWN:
            return self._without_values(usual)
        versions, is_excused = [], False
        for used, trial in self._versions(self._choices()):
            if trial.outcome == HOLDS and all(each.is_in_force for each in used):
                return self._holding(*self._with_fewest(trial, used))
            is_excused |= trial.outcome == HOLDS
            versions.append((used, trial))
        if is_excused:
            return self._open("unchecked", _ELSEWHERE, usual)
        return self._failing([usual, *others], versions)

    def _without_values(self, trial: Trial) -> Judged:
        if slips.may_give_a_value(trial.reading):
            return self._open("unchecked", _ELSEWHERE, trial)
        if settled := trial.is_inhabited and self.settler.proved(trial, 0.5):
            return self._settled("proved", settled, trial)
        return self._open("undecided", _NO_VALUES, trial)

    def _of_a_name(self, name: Row) -> Judged:
        """A value or a bound for a name that was defined before."""
        link, own = self.link, _restated(self.link)
        others = [each for each in self._useful() if each.is_in_force and each.head != own[0].head]
        sets = [[each] for each in own] + [[own[0], *_latest(others)]] * bool(others)
        versions = list(self._versions(sets))
        for used, trial in (each for each in versions if each[1].outcome == HOLDS):
            if not (used[0].is_firm or used[0].head != name or link.relation != "="):
                return self._open("unchecked", "a restatement of an earlier formula", trial, used)
            return self._holding(*self._with_fewest(trial, used))
        is_sizable = len(list(items_in(own[0].body))) >= _SMALLEST_RESTATEMENT
        if own[0].head != name or is_sizable or own[0].formula < 0:
            return self._against_definitions(versions) or Judged(self._excused())
        return Judged(self._excused())

    def _excused(self) -> LinkResult:
        return replace(self.link.shown, reason=_OF_A_NAME[self.link.relation == "="])

    def _read(self, sides: Sequence[Row]) -> Reading:
        return read(sides, self.link.relation, self.link.notation)

    def _widest(self, reading: Reading) -> list[Term]:
        return [*domains.stated(self.link.given, reading), *domains.natural(reading)]

    def _trial(self, reading: Reading, with_signed: bool = False) -> Trial:
        """On the narrowest domain that its author is likely to mean."""
        widest, said = self._widest(reading), self._bounds(reading)
        ranged = self._ranged & {name_of(each) for each in reading.goal.free}
        usual = [
            *domains.positivity(reading, with_signed, ranged),
            *domains.normalisations(reading),
        ]
        for more in () if self.link.is_claim else ([*said, *usual], usual, said):
            if self._work > _MOST_WORK:
                raise _TooCostly
            trial = Trial(reading, domains.simplest([*widest, *more]), USUAL)
            self._work += trial.space.program.work
            if trial.is_inhabited:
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

    def _is_rounded(self, trial: Trial, units: int = 1) -> bool:
        numbers = [i.text for side in self.sides for i in items_in(side) if i.kind == NUMBER]
        places = [len(text.partition(".")[2]) for text in numbers if "." in text]
        if any(
            len(side) == 1 and side[0].kind == NUMBER and len(side[0].text) > 1
            for side in self.sides
        ):
            is_exact = all(s.left % 1 == 0 == s.right % 1 for s in trial.samples)
            places += [0] * (not is_exact and not places)
        return bool(places and trial.samples) and all(
            abs(s.left - s.right)
            <= units * 10.0 ** -min(places) * max(1, abs(s.left) * bool(min(places)))
            for s in trial.samples
        )

    def _useful(self) -> list[Definition]:
        """A name is given a number only where it drops out. A side is not explained by itself."""
        found = []
        for each in self.link.definitions:
            changed = [each.applied(side) != side for side in self.sides]
            is_general = bool(mentioned(each.body)) or each.is_firm
            is_restated = each.head in self.sides and not self.link.shown.continues
            if any(changed) and (is_general or changed == [True, False]) and not is_restated:
                found.append(each)
        return sorted(found, key=lambda each: not each.is_in_force)

    def _choices(self) -> list[list[Definition]]:
        """Which names to write out: one, then all, then two."""
        useful = self._useful()
        latest = _latest(useful)
        sets = [[each] for each in useful[:8]] + [latest] * (len(latest) > 1)
        sets += [list(pair) for pair in combinations(latest, 2)] * (len(latest) > 2)
        return sets[:_MOST_VERSIONS]

    def _written_out(self, used: Sequence[Definition]) -> list[Row]:
        sides = self.sides
        for each in (*used, *used[:-1]):
            sides = [each.applied(side) for side in sides]
            if max(len(source(side)) for side in sides) > _LONGEST_SIDE:
                raise Unreadable("it is too long")
        return sides

    def _versions(self, sets: list[list[Definition]]) -> Iterator[Version]:
        for used in sets:
            with suppress(Unreadable):
                reading = self._read(self._written_out(used))
                for each in chain(
                    [reading], islice(other_readings(reading, self.link.notation), 3)
                ):
                    yield used, self._trial(each)

    def _with_fewest(self, trial: Trial, used: list[Definition]) -> tuple[Trial, list[Definition]]:
        for spare in used[::-1] if len(used) > 1 else ():
            rest = [each for each in used if each is not spare]
            if fewer := next((v for v in self._versions([rest]) if v[1].outcome == HOLDS), None):
                used, trial = fewer
        return trial, used

    def _failing(self, trials: list[Trial], versions: list[Version]) -> Judged:
        link, usual = self.link, trials[0]
        is_alike = usual.reading.left.free == usual.reading.right.free
        is_whole = link.is_claim or self._is_said_in_full(usual.reading)
        if not is_whole and any(trial.outcome == VARIES for trial in trials):
            return self._open("undecided", "it holds at some points only", usual)
        failing = [t for t in trials if t.failures and slips.may_be_mended(t.reading)]
        if not is_whole and (doubt := self._doubt([*failing, usual][0])):
            return self._against_definitions(versions) or self._open("unchecked", doubt, usual)
        odd = self._side_out_of_line()
        for trial in failing[:3] if is_alike or odd is not None or not link.cites else ():
            found = islice(self._mends(trial, (1, 0) if odd is None else (odd,)), _MOST_MENDS)
            if mend := min(found, key=lambda each: each.cost, default=None):
                return self._refutation(trial, mend)
        is_bare = is_alike and link.relation == "=" and slips.is_plain(usual.reading)
        is_step = is_bare and link.shown.continues and not (link.is_tied or link.cites)
        is_closed = not usual.reading.goal.free and not self._is_rounded(usual, _GROSS)
        if is_whole or is_step or is_closed or (odd is not None and self._is_lacking(usual, odd)):
            return self._refutation(usual, None)
        if found := self._against_definitions(versions):
            return found
        if not link.shown.continues:
            return self._open("unchecked", _NO_IDENTITY, usual)
        if not is_alike:
            return self._open("unchecked", _ELSEWHERE, usual)
        return self._open(
            "undecided", "it fails alone, but may use something said elsewhere", usual
        )

    def _is_said_in_full(self, reading: Reading) -> bool:
        """Whether its author gives the range of every letter in it."""
        names = {name_of(each) for each in reading.goal.free}
        is_ranged = bool(names) and names <= self._ranged and slips.is_plain(reading)
        is_bound = self.link.relation != "=" or reading.left.free == reading.right.free
        is_defined = self.link.is_tied or any(each.is_in_force for each in self._useful())
        has_words = self.link.is_asserted and not self.link.cites
        return (
            is_ranged
            and is_bound
            and has_words
            and not is_defined
            and not self._is_bounded(reading)
        )

    def _is_bounded(self, reading: Reading) -> bool:
        """Whether it holds under one more of the conditions that stand near it."""
        conditions = self._trial(reading).conditions
        said = [t for t in domains.stated(self.link.nearby, reading) if t not in conditions]
        return any(Trial(reading, [*conditions, each]).outcome == HOLDS for each in said[:6])

    def _is_lacking(self, trial: Trial, odd: int) -> bool:
        """Whether the side that is out of line has no unknown of its own."""
        own, other = (trial.reading.left, trial.reading.right)[:: 1 - 2 * odd]
        return slips.opaque(trial.reading).isdisjoint(own.free - other.free)

    def _against_definitions(self, versions: list[Version]) -> Judged | None:
        """Its refutation, if with its names written out a sign or a number of its own is wrong."""
        if self.link.relation != "=" or not self.link.is_asserted:
            return None
        newest = _latest(self.link.definitions)
        for used, trial in versions:
            reading = trial.reading
            is_sure = all(
                d.is_in_force and (d.formula < 0 or d.formula < self.link.shown.formula)
                for d in used
            )
            is_sure &= all(
                any(d.formula == n.formula for n in newest if n.head == d.head) for d in used
            )
            is_sure &= all(each.is_firm or len(each.head) > 1 for each in used)
            if not is_sure or trial.outcome != FAILS or reading.left.free != reading.right.free:
                continue
            own = [k for k in (1, 0) if reading.reader.sides[k] == self.sides[k]]
            for mend in mends(trial, own, [], partial(self._retried, trial)):
                if slips.is_of_constants(mend) or all(each.formula < 0 for each in used):
                    return self._refutation(trial, mend, used)
            return None
        return None

    def _doubt(self, trial: Trial) -> str:
        link, reading = self.link, trial.reading
        arrays = {v for v, row in reading.reader.unknowns.items() if row in reading.reader.arrays}
        if arrays & (reading.left.free ^ reading.right.free):
            return "vectors or matrices"
        if link.relation == r"\neq" or not link.is_asserted:
            return CONDITION
        has_means = all(any(i.text in MEANS for i in items_in(side)) for side in self.sides)
        names = [s for s in self.sides if is_name(s) and not (has_means or is_known_call(s))]
        has_number = any(len(side) == 1 and side[0].kind == NUMBER for side in self.sides)
        is_named = any(
            not has(other, s[:1]) for s in names for other in self.sides if other is not s
        )
        if (has_number or is_named) and not link.shown.continues and reading.goal.free:
            return "" if link.relation == "=" and _is_never_met(trial) else _NO_IDENTITY
        if link.relation != "=" and self._may_want_a_condition(trial):
            return CONDITION
        return ""

    def _may_want_a_condition(self, trial: Trial) -> bool:
        reading = trial.reading
        if reading.left.free ^ reading.right.free and not self.link.shown.continues:
            return True
        return self._is_bounded(reading) or self._trial(reading, with_signed=True).outcome == HOLDS

    def _side_out_of_line(self) -> int | None:
        """The side whose two neighbours are equal, so that it alone is wrong."""
        link = self.link
        for odd, sides in enumerate(([link.earlier, link.right], [link.left, link.later])):
            with suppress(Unreadable):
                is_chain = all(sides) and link.relation == "=" and not any(map(is_name, sides))
                if is_chain and self._trial(self._read(sides)).outcome == HOLDS:
                    return odd
        return None

    def _retried(self, trial: Trial, sides: list[Row]) -> Trial | None:
        reading = read(
            sides, self.link.relation, self.link.notation, trial.reading.reader.choices.taken
        )
        names, self._work = set(map(name_of, trial.reading.goal.free)), 0  # `mends` has its bound
        return self._trial(reading) if names.issuperset(map(name_of, reading.goal.free)) else None

    def _mends(self, trial: Trial, suspects: Sequence[int]) -> Iterator[Found]:
        link, reading = self.link, trial.reading
        if len(reading.left.free ^ reading.right.free) > 3 and len(suspects) > 1:
            return
        stands_alone = not (link.shown.continues or link.later or _is_never_met(trial))
        for found in mends(
            trial, suspects, [link.earlier, link.later], partial(self._retried, trial)
        ):
            if len(suspects) == 1 or slips.is_telling(found, reading, stands_alone):
                yield found

    def _refutation(
        self, trial: Trial, found: Found | None, used: Sequence[Definition] = ()
    ) -> Judged:
        if settled := self.settler.refuted(trial):
            return self._refuted(settled, trial, found, used)
        reason = "it seems false, but no witness was confirmed"
        result = self._open("undecided", reason, trial, used).result
        return Judged(replace(result, mend=found and self._mend(found)))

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
            assumes=tuple(map(str, used)),
        )

    def _refuted(
        self, settled: Settled, trial: Trial, found: Found | None, used: Sequence[Definition]
    ) -> Judged:
        (goal,), statement = settled.statement.goals, settled.statement
        example = Example((goal,), statement.hypotheses, settled.witness, settled.theorems[0], goal)
        result = replace(
            self._settled("refuted", settled, trial, used).result,
            reason="it fails at a witness, which the kernel confirmed",
            witness=settled.witness.values,
            sides=failure_of(example).texts[:: 1 if goal.args[0] is trial.reading.left else -1],
            mend=found and self._mend(found),
        )
        return Judged(result, settled)

    def _mend(self, found: Found) -> Mend:
        sides = [found.edit.row if k == found.side else row for k, row in enumerate(self.sides)]
        return Mend(
            *found.quotes(),
            side=("left", "right")[found.side],
            line=(self.link.left_line, self.link.shown.line)[found.side],
            statement=f" {self.link.relation} ".join(map(source, sides)),
            verdict="proved" if self.settler.proved(found.trial) else "tested",
        )


def _latest(definitions: Sequence[Definition]) -> list[Definition]:
    """The first that is listed for each name."""
    return list({source(each.head): each for each in reversed(definitions)}.values())[::-1]


def _is_never_met(trial: Trial) -> bool:
    """Whether its sides differ by a constant, so that it is no equation to solve."""
    gaps = [sample.left - sample.right for sample in trial.samples]
    return len(gaps) > 2 and all(holds(gap, "=", gaps[0]) for gap in gaps)
