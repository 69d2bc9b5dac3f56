"""The verdict on one link.

A link that fails as it stands may define a name, be an equation to solve, or use something said
elsewhere. So it is refuted only if it fails in every reading, with every definition in sight, and
there is a sign of a slip.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from gtproofs.kernel.terms import name_of
from gtproofs.manuscripts import doubts, slips
from gtproofs.manuscripts.concluding import Concluder, Judged
from gtproofs.manuscripts.definitions import Definition, has, is_name, latest
from gtproofs.manuscripts.examining import LONGEST_SIDE, Examiner, TooCostly, Version
from gtproofs.manuscripts.links import CONDITION, ELSEWHERE, NO_IDENTITY, Link
from gtproofs.manuscripts.mending import Found, mends, reversal
from gtproofs.manuscripts.settling import Settler
from gtproofs.manuscripts.trials import FAILS, HOLDS, UNKNOWN, VARIES, Trial
from gtproofs.syntax.latex.functions import is_known_call
from gtproofs.syntax.latex.items import NAME, WORD, Row, Unreadable, items_in, mentioned, source
from gtproofs.syntax.latex.phrases import MEANS
from gtproofs.syntax.latex.readings import other_readings
from gtproofs.syntax.latex.symbols import DEFINING, ROUGH

_MOST_MENDS = 3  # of which the likeliest is shown
_MOST_READINGS = 3  # in which a mend is looked for
_MOST_APART = 3  # quantities that stand on one side only, in a link that one edit may mend
_GROSS = 20  # units of the last decimal place, which no rounding on the way explains
_SMALLEST_RESTATEMENT = 12  # items. A shorter formula for a name may well be another case
_OF_A_NAME = (CONDITION, "a definition, or a value from elsewhere")
_NO_VALUES = "its sides could not be evaluated"


def excuse(link: Link) -> str:
    """Why it is plainly no claim to check, if it is not."""
    if link.excuse or link.relation in (*DEFINING, *ROUGH):
        return link.excuse or (_OF_A_NAME[1] if link.relation in DEFINING else "an approximation")
    if not (link.left and link.right):
        return "notation that could not be read: a side is missing"
    if max(len(link.shown.left), len(link.shown.right)) > LONGEST_SIDE:
        return "notation that could not be read: it is too long"
    is_exclusion = link.relation == r"\neq" and mentioned(link.left + link.right)
    if _is_of_a_sign(link) or _bounds_a_label(link) or (is_exclusion and not link.is_claim):
        return CONDITION
    if _gives_a_value(link) and not _restated(link):
        return _OF_A_NAME[link.relation == "="]
    return ""


def _is_of_a_sign(link: Link) -> bool:
    """Such as `ab > 0`, which would follow from no more than the usual positivity."""
    zero, other = sorted((link.left, link.right), key=lambda side: source(side) != "0")
    if link.relation == "=" or source(zero) != "0" or link.is_claim or is_name(other):
        return False
    letters = [item for item in other if not item.is_sign("+", r"\cdot")]
    is_product = len(letters) > 1 and not any(item.is_sign("+") for item in other)
    is_claim = any(item.sup for item in letters) and not is_product  # as x^2 + x >= 0 is
    return not is_claim and all(item.kind in (NAME, WORD) for item in letters)


def _bounds_a_label(link: Link) -> bool:
    """Such as `p_0^M <= 1`, where the superscript may be no exponent."""
    name, bound = sorted((link.left, link.right), key=lambda side: not mentioned(side))
    is_label = len(name) == 1 and name[0].kind == NAME and name[0].sub and mentioned(name[0].sup)
    return bool(is_label) and not mentioned(bound) and not link.is_claim


def _gives_a_value(link: Link) -> Row:
    """The side that is a name which the other side does not have, if any."""
    for side, other in ((link.left, link.right), (link.right, link.left)):
        is_alone = is_name(side) and not _recurs(side, other) and side[0].text not in MEANS
        is_alone = is_alone and (side[0].kind == NAME or source(side[:1]) not in source(other))
        if is_alone and not link.is_claim and (side is link.left or not link.shown.continues):
            return () if is_known_call(side) else side
    return ()


def _recurs(name: Row, other: Row) -> bool:
    """A plain letter is not its indexed namesakes, as in q = q_1 + q_2."""
    same = [item for item in items_in(other) if item.text == name[0].text]
    is_their_total = not name[0].sub and bool(same) and all(item.sub for item in same)
    return has(other, (name[0].base,)) and not is_their_total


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
        judge = _Judge(link, settler)
        return judge.of_a_name(name) if (name := _gives_a_value(link)) else judge.verdict()
    except Unreadable as error:
        return Judged(replace(link.shown, reason=f"notation that could not be read: {error}"))
    except TooCostly:
        verdict = "unchecked" if _gives_a_value(link) else "undecided"
        return Judged(replace(link.shown, verdict=verdict, reason=_NO_VALUES))
    except RecursionError:
        return Judged(replace(link.shown, reason="notation that could not be read: it is too deep"))


class _Judge:
    def __init__(self, link: Link, settler: Settler) -> None:
        self.link, self.settler, self.examiner = link, settler, Examiner(link)
        self.conclude = Concluder(self.examiner, settler)

    def verdict(self) -> Judged:
        examiner, conclude = self.examiner, self.conclude
        usual = examiner.trial(examiner.read(examiner.sides))
        if usual.outcome == HOLDS:
            return conclude.holding(Version(usual))
        if doubts.is_rounded(self.link, usual):
            return conclude.open("unchecked", "a rounded decimal", Version(usual))
        readings = () if usual.is_costly else other_readings(usual.reading, self.link.notation)
        trials = [usual]
        for trial in map(examiner.trial, readings):
            if trial.outcome == HOLDS:
                return conclude.holding(Version(trial))
            trials.append(trial)
        if usual.outcome == UNKNOWN:
            return self._without_values(usual)
        versions = []
        for version in examiner.versions(examiner.choices()):
            if version.trial.outcome == HOLDS and all(each.is_in_force for each in version.used):
                return conclude.holding(examiner.with_fewest(version))
            versions.append(version)
        if any(version.trial.outcome == HOLDS for version in versions):
            return conclude.open("unchecked", ELSEWHERE, Version(usual))
        return self._failing(trials, versions)

    def of_a_name(self, name: Row) -> Judged:
        """A value or a bound for a name that was defined before."""
        link, examiner, own = self.link, self.examiner, _restated(self.link)
        others = [d for d in examiner.useful() if d.is_in_force and d.head != own[0].head]
        choices, versions = (
            [[each] for each in own] + [[own[0], *latest(others)]] * bool(others),
            [],
        )
        for version in examiner.versions(choices):
            if version.trial.outcome != HOLDS:
                versions.append(version)
            elif version.used[0].is_firm or version.used[0].head != name or link.relation != "=":
                return self.conclude.holding(examiner.with_fewest(version))
            else:
                return self.conclude.open("unchecked", "a restatement of an earlier line", version)
        is_sizable = len(list(items_in(own[0].body))) >= _SMALLEST_RESTATEMENT
        is_comparable = own[0].head != name or is_sizable or own[0].formula < 0
        found = self._against_definitions(versions) if is_comparable else None
        return found or Judged(replace(link.shown, reason=_OF_A_NAME[link.relation == "="]))

    def _without_values(self, trial: Trial) -> Judged:
        if slips.may_give_a_value(trial.reading):
            return self.conclude.open("unchecked", ELSEWHERE, Version(trial))
        if trial.is_inhabited and (settled := self.settler.proved(trial, 0.5)):
            return self.conclude.proved(settled, Version(trial))
        return self.conclude.open("undecided", _NO_VALUES, Version(trial))

    def _failing(self, trials: list[Trial], versions: list[Version]) -> Judged:
        link, conclude, usual = self.link, self.conclude, Version(trials[0])
        is_whole = link.is_claim or self._is_said_in_full(usual.trial)
        failing = [t for t in trials if t.failures and slips.may_be_mended(t.reading)]
        if not is_whole and any(trial.outcome == VARIES for trial in trials):
            return conclude.open("undecided", "it holds at some points only", usual)
        if not is_whole and (doubt := doubts.doubt(self.examiner, [*failing, usual.trial][0])):
            return self._against_definitions(versions) or conclude.open("unchecked", doubt, usual)
        reading, odd = usual.trial.reading, self._side_out_of_line()
        is_alike = reading.left.free == reading.right.free
        for trial in (
            failing[:_MOST_READINGS] if is_alike or odd is not None or not link.cites else ()
        ):
            if mend := self._mend(trial, (1, 0) if odd is None else (odd,)):
                return conclude.failing(Version(trial), mend)
        is_step = is_alike and link.shown.continues and not (link.is_tied or link.cites)
        is_algebra = is_step and link.relation == "=" and slips.is_plain(reading)
        is_closed = not reading.goal.free and not doubts.is_rounded(link, usual.trial, _GROSS)
        if (
            is_whole
            or is_algebra
            or is_closed
            or (odd is not None and slips.is_lacking(reading, odd))
        ):
            return conclude.failing(usual)
        if found := self._against_definitions(versions):
            return found
        if is_alike and link.shown.continues:
            return conclude.open(
                "undecided", "it fails, but may use something said elsewhere", usual
            )
        return conclude.open("unchecked", ELSEWHERE if link.shown.continues else NO_IDENTITY, usual)

    def _is_said_in_full(self, trial: Trial) -> bool:
        """Whether its author gives the range of every letter in it."""
        link, reading = self.link, trial.reading
        names = set(map(name_of, reading.goal.free))
        if not (names and names <= link.ranged and link.is_asserted and slips.is_plain(reading)):
            return False
        if link.relation == "=" and reading.left.free != reading.right.free:
            return False
        if link.cites or link.is_tied or any(each.is_in_force for each in self.examiner.useful()):
            return False
        return bool(link.given) or not doubts.is_bounded(self.examiner, trial)

    def _side_out_of_line(self) -> int | None:
        """The side whose two neighbours are equal, so that it alone is wrong."""
        link, examiner = self.link, self.examiner
        for odd, sides in enumerate(([link.earlier, link.right], [link.left, link.later])):
            with suppress(Unreadable):
                is_chain = all(sides) and link.relation == "=" and not any(map(is_name, sides))
                if is_chain and examiner.trial(examiner.read(sides)).outcome == HOLDS:
                    return odd
        return None

    def _mend(self, trial: Trial, suspects: Sequence[int]) -> Found | None:
        """Any mend will do for a side that is known to be the wrong one."""
        link, reading, is_known = self.link, trial.reading, len(suspects) == 1
        if len(reading.left.free ^ reading.right.free) > _MOST_APART and not is_known:
            return None
        stands_alone = not (link.shown.continues or link.later or doubts.is_never_met(trial))
        retried = partial(self.examiner.retried, trial)
        found = mends(trial, suspects, [link.earlier, link.later], retried)
        telling = (
            each for each in found if is_known or slips.is_telling(each, reading, stands_alone)
        )
        candidates = [*reversal(trial), *islice(telling, _MOST_MENDS)]
        return min(candidates, key=lambda each: each.cost, default=None)

    def _against_definitions(self, versions: list[Version]) -> Judged | None:
        """Its refutation, if with its names written out a sign or a number of its own is wrong."""
        if self.link.relation != "=" or self.link.cites or not self.link.is_asserted:
            return None
        for trial, used in versions:
            reading = trial.reading
            is_alike = reading.left.free == reading.right.free
            if is_alike and trial.outcome == FAILS and all(map(self._is_sure, used)):
                own = [k for k in (1, 0) if reading.reader.sides[k] == self.examiner.sides[k]]
                is_declared = all(each.formula < 0 for each in used)
                found = mends(trial, own, [], partial(self.examiner.retried, trial))
                mend = next((m for m in found if is_declared or slips.is_of_constants(m)), None)
                is_wrong = mend or (is_declared and slips.is_plain(reading))
                return self.conclude.failing(Version(trial, used), mend) if is_wrong else None
        return None

    def _is_sure(self, definition: Definition) -> bool:
        """Whether it is the last word on its name, and no equation being solved for a letter."""
        (newest,) = (
            d for d in latest(self.link.definitions) if source(d.head) == source(definition.head)
        )
        is_last = definition.formula == newest.formula < self.link.shown.formula
        return (
            is_last and definition.is_in_force and (definition.is_firm or len(definition.head) > 1)
        )
