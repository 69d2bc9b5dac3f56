"""The trials of one link: in each reading, and with some of its names written out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, islice
from typing import NamedTuple

from gtproofs.kernel.terms import Term, name_of
from gtproofs.manuscripts import domains
from gtproofs.manuscripts.definitions import Definition, latest
from gtproofs.manuscripts.links import Link
from gtproofs.manuscripts.points import SIGNED
from gtproofs.manuscripts.trials import HOLDS, Trial
from gtproofs.syntax.latex.items import Row, Unreadable, mentioned, source
from gtproofs.syntax.latex.phrases import bound_letters
from gtproofs.syntax.latex.readings import Reading, other_readings, read

LONGEST_SIDE = 4000  # characters
_MOST_SINGLES, _MOST_VERSIONS = 8, 14
_MOST_WORK = 2_500_000  # of all the trials of one link


class TooCostly(Exception):
    """Not every reading could be tried, so nothing may be concluded."""


class Version(NamedTuple):
    trial: Trial
    used: Sequence[Definition] = ()  # those that are written out in it


class Examiner:
    def __init__(self, link: Link) -> None:
        self.link, self.sides, self._work = link, [link.left, link.right], 0

    def read(self, sides: Sequence[Row]) -> Reading:
        return read(sides, self.link.relation, self.link.notation)

    def widest(self, reading: Reading) -> list[Term]:
        return domains.simplest(
            [*domains.given(self.link.given, reading), *domains.natural(reading)]
        )

    def trial(self, reading: Reading, with_signed: bool = False) -> Trial:
        """On the narrowest domain that its author is likely to mean."""
        widest, said = self.widest(reading), self._bounds(reading)
        usual = domains.positivity(reading, with_signed, self.link.ranged)
        usual += domains.normalisations(reading)
        for more in () if self.link.is_claim else ([*said, *usual], usual, said):
            if self._work > _MOST_WORK:
                raise TooCostly
            trial = Trial(reading, domains.simplest([*widest, *more]))
            self._work += trial.space.program.work
            if trial.is_inhabited:
                return trial
        return Trial(reading, widest, SIGNED)

    def _bounds(self, reading: Reading) -> list[Term]:
        """For each quantity, what the nearest formula that bounds it says."""
        found: dict[Term, tuple[int, list[Term]]] = {}
        for condition in (each for each in self.link.nearby if each.is_bound):
            for term in domains.stated([condition], reading):
                subject = min(term.free, key=lambda v: (v not in term.args, name_of(v)))
                if name_of(subject) not in self.link.ranged or not self.link.given:
                    formula, terms = found.setdefault(subject, (condition.formula, []))
                    terms += [term] * (formula == condition.formula and term is not reading.goal)
        return [term for _, terms in found.values() for term in terms]

    def retried(self, trial: Trial, sides: list[Row]) -> Trial | None:
        """In the same reading, unless the new sides bring a new quantity."""
        link, names = self.link, set(map(name_of, trial.reading.goal.free))
        reading = read(sides, link.relation, link.notation, trial.reading.reader.choices.taken)
        self._work = 0  # the search for a mend has its own bound
        return self.trial(reading) if names.issuperset(map(name_of, reading.goal.free)) else None

    def useful(self) -> list[Definition]:
        """A side is not explained by itself.

        A name is given a number only where it drops out, unless that is marked as a definition.
        Even then 0 and 1 are not put in on both sides, where they would hide a slip.
        """
        found, bound = [], bound_letters(self.link.left + self.link.right)
        for each in (d for d in self.link.definitions if source(d.head) not in bound):
            changed = [each.applied(side) != side for side in self.sides]
            may_hide = source(each.body) in ("0", "1") and all(changed) and each.formula >= 0
            is_general = bool(mentioned(each.body)) or (each.is_firm and not may_hide)
            is_restated = each.head in self.sides and not self.link.shown.continues
            if any(changed) and (is_general or changed == [True, False]) and not is_restated:
                found.append(each)
        return sorted(found, key=lambda each: not each.is_in_force)

    def choices(self) -> list[list[Definition]]:
        """Which names to write out: one, then all, then two."""
        useful = self.useful()
        newest = latest(useful)
        sets = [[each] for each in useful[:_MOST_SINGLES]] + [newest] * (len(newest) > 1)
        sets += [list(pair) for pair in combinations(newest[:_MOST_SINGLES], 2)] * (len(newest) > 2)
        return sets[:_MOST_VERSIONS]

    def versions(self, choices: list[list[Definition]]) -> Iterator[Version]:
        for used in choices:
            with suppress(Unreadable):
                usual = self.read(self._written_out(used))
                others = islice(other_readings(usual, self.link.notation), 3)
                yield from (Version(self.trial(each), used) for each in chain([usual], others))

    def _written_out(self, used: Sequence[Definition]) -> list[Row]:
        sides = self.sides
        for each in (*used, *used[:-1]):
            sides = [each.applied(side) for side in sides]
            if max(len(source(side)) for side in sides) > LONGEST_SIDE:
                raise Unreadable("it is too long")
        return sides

    def with_fewest(self, version: Version) -> Version:
        """Without the definitions that it can hold without."""
        for spare in version.used[::-1] if len(version.used) > 1 else ():
            fewer = self.versions([[each for each in version.used if each is not spare]])
            version = next((each for each in fewer if each.trial.outcome == HOLDS), version)
        return version
