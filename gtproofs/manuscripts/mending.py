"""The one small edit that makes a failing link hold. It is the surest sign of a slip."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from gtproofs.kernel.terms import Term, name_of
from gtproofs.manuscripts.edits import Edit, Editor
from gtproofs.manuscripts.points import EXTREME, USUAL
from gtproofs.manuscripts.trials import HOLDS, Trial, holds
from gtproofs.syntax.latex.items import Row, Unreadable, sign, source
from gtproofs.syntax.latex.readings import Reading

_MOST_EDITS, _MOST_RETRIALS, _MOST_WORK = 3000, 40, 1_500_000
_SHORTEST_QUOTE, _LONGEST_QUOTE = 8, 70
_OF_A_BOUND = 2  # the rank of the least likely edit of an inequality, which is easily made true
_REVERSED = {"<": ">", ">": "<", r"\leq": r"\geq", r"\geq": r"\leq"}
_TIGHT = 0.03  # the gap, as a share of the sides, that a mended inequality must come within


class Found(NamedTuple):
    edit: Edit
    side: int
    trial: Trial  # of the mended link

    @property
    def cost(self) -> int:
        return 2 * self.edit.rank + self.edit.is_copied + 2 * (self.side == 0)

    def quotes(self) -> tuple[str, str]:
        """The piece before and after, with enough around it to be found."""
        pairs = [(source(old), source(new)) for old, new in self.edit.path]
        whole = pairs[-1][0]
        for old, new in pairs:
            if len(old) >= _SHORTEST_QUOTE and whole.count(old) == 1:
                return (old, new) if len(old) <= _LONGEST_QUOTE or not pairs[0][0] else pairs[0]
        return pairs[-1]


def mends(
    trial: Trial,
    suspects: Sequence[int],
    others: list[Row],
    retried: Callable[[list[Row]], Trial | None],
) -> Iterator[Found]:
    """Edits of the sides in `suspects`, likelier first. `retried` tries a link of other sides."""
    reading = trial.reading
    sides, editor = list(reading.reader.sides), Editor(reading.reader, others)
    edits = [(e, k) for k in suspects for e in editor.edits(sides[k], source(sides[1 - k]))]
    edits = [each for each in edits if reading.relation == "=" or each[0].rank <= _OF_A_BOUND]
    edits.sort(key=lambda each: each[0].rank + 3 * each[0].is_copied + 2 * suspects.index(each[1]))
    seen = {(0, reading.left), (1, reading.right)}
    trial.space.visit(trial.failures[0].point)
    reader = reading.reader.for_edits()
    names, retrials = set(map(name_of, reading.goal.free)), 0
    for edit, side in edits[:_MOST_EDITS]:
        if trial.space.program.work > _MOST_WORK or retrials > _MOST_RETRIALS:
            return
        with suppress(Unreadable):
            term = reader.value(edit.row)
            if (side, term) in seen:
                continue
            seen.add((side, term))
            has_other_sorts = not term.free <= reading.goal.free
            if has_other_sorts and not names.issuperset(map(name_of, term.free)):
                continue
            if has_other_sorts or _agrees(trial, term, side):
                retrials += 1
                edited = [edit.row if k == side else row for k, row in enumerate(sides)]
                if (mended := retried(edited)) and _is_convincing(mended):
                    seen.remove((side, term))  # another edit may say the same more simply
                    yield Found(edit, side, mended)


def reversal(trial: Trial) -> Iterator[Found]:
    """An inequality with its sign turned round, if that holds wherever it was tried."""
    reading = trial.reading
    if reading.relation in _REVERSED and reading.left.free == reading.right.free:
        turned = replace(reading, relation=_REVERSED[reading.relation])
        trials = [Trial(turned, trial.conditions, pools) for pools in (USUAL, EXTREME)]
        if trials[0].outcome == HOLDS and not trials[1].failures:
            old, new = ((sign(each.relation),) for each in (reading, turned))
            rank = 0 if _is_convincing(trials[0]) else _OF_A_BOUND + 1
            yield Found(Edit(rank, reading.reader.sides[1], old, new, ((old, new),)), 1, trials[0])


def _agrees(trial: Trial, term: Term, side: int) -> bool:
    sample, found = trial.failures[0], trial.space.compiled(term)()
    left, right = (sample.left, found) if side else (found, sample.right)
    return not math.isnan(found) and holds(left, trial.reading.relation, right)


def _is_convincing(mended: Trial) -> bool:
    """Many edits make an inequality true, and few make it sharp."""
    reading: Reading = mended.reading
    if mended.outcome != HOLDS or not any(abs(s.left) > 1e-9 for s in mended.samples):
        return False
    gaps = [abs(s.left - s.right) / (abs(s.left) + abs(s.right) + 1e-300) for s in mended.samples]
    if reading.relation == "=":
        return True
    is_sharp = min(gaps) < _TIGHT and max(gaps) > 1e-6
    return is_sharp and not Trial(reading, mended.conditions, EXTREME).failures
