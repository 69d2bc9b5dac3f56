"""Reasons why a link that fails may be no claim about all the values of its letters."""

from dataclasses import replace
from fractions import Fraction

from gtproofs.kernel.definitions import mean
from gtproofs.kernel.terms import (
    INTEGER,
    Term,
    function_of,
    le,
    lt,
    name_of,
    signature,
    substitute,
    variable,
    variable_of,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.manuscripts import domains
from gtproofs.manuscripts.definitions import has, is_name
from gtproofs.manuscripts.examining import Examiner
from gtproofs.manuscripts.links import CONDITION, ELSEWHERE, NO_IDENTITY, Link
from gtproofs.manuscripts.trials import HOLDS, Trial, holds
from gtproofs.syntax.latex.functions import is_known_call
from gtproofs.syntax.latex.items import NUMBER, Row, items_in, mentioned
from gtproofs.syntax.latex.phrases import MEANS

_LARGE, _SMALL = 60, Fraction(1, 200)
_USUALLY_LARGE = ("n", "N", "m", "d", "k", "T")
_USUALLY_SMALL = ("epsilon", "varepsilon", "delta", "eta", "h")
_PROBABILITIES = ("p", "q")  # which are seldom meant to be small without a word
_MOST_CONDITIONS = 6


def doubt(examiner: Examiner, trial: Trial) -> str:
    link, reading = examiner.link, trial.reading
    arrays = {v for v, row in reading.reader.unknowns.items() if row in reading.reader.arrays}
    if arrays & (reading.left.free ^ reading.right.free):
        return "vectors or matrices"
    if link.relation == r"\neq" or not link.is_asserted:
        return CONDITION
    if variable("i") in reading.goal.free:
        return "notation that could not be read: it may have complex numbers"
    if _has_a_bare_side(link) and not link.shown.continues and reading.goal.free:
        return "" if link.relation == "=" and is_never_met(trial) else NO_IDENTITY
    if link.relation != "=" and _may_want_a_condition(examiner, trial):
        return CONDITION
    return ELSEWHERE if link.has_zero_means and _holds_if_centred(trial) else ""


def holds_idly(link: Link, trial: Trial) -> bool:
    """Whether it holds only because it was assumed, or because f(t) was read as a product."""
    goal, sides = trial.reading.goal, (link.left, link.right)
    if not {goal, lt(*goal.args) if goal.op == "le" else goal}.isdisjoint(trial.conditions):
        return True
    taken = trial.reading.reader.choices.taken.items()
    is_product = any(topic == "a function or a factor" and choice for (topic, _), choice in taken)
    return is_product and any(len(side) == 2 and is_name(side) for side in sides)


def _is_number(side: Row) -> bool:
    return len(side) == 1 and side[0].kind == NUMBER


def _has_a_bare_side(link: Link) -> bool:
    sides = link.left, link.right
    has_means = all(any(item.text in MEANS for item in items_in(side)) for side in sides)
    return any(
        not mentioned(side)
        or (is_name(side) and not (has_means or is_known_call(side) or has(other, side[:1])))
        for side, other in (sides, sides[::-1])
    )


def is_never_met(trial: Trial) -> bool:
    """Whether its sides differ by a constant, so that it is no equation to solve."""
    gaps = [sample.left - sample.right for sample in trial.samples]
    return len(gaps) > 2 and all(holds(gap, "=", gaps[0]) for gap in gaps)


def _may_want_a_condition(examiner: Examiner, trial: Trial) -> bool:
    reading = trial.reading
    if reading.left.free ^ reading.right.free and not examiner.link.shown.continues:
        return True
    is_mostly_true = 2 * len(trial.failures) < len(trial.samples)
    for letter in sorted(reading.goal.variables, key=name_of):
        regimes = [le(_LARGE, letter)] * (is_mostly_true or name_of(letter) in _USUALLY_LARGE)
        may_be_small = is_mostly_true and name_of(letter) not in _PROBABILITIES
        if letter.op != INTEGER and (may_be_small or name_of(letter) in _USUALLY_SMALL):
            regimes.append(le(letter, _SMALL))
        if name_of(letter) not in examiner.link.ranged and _holds_under_one(trial, regimes):
            return True
    return is_bounded(examiner, trial) or examiner.trial(reading, with_signed=True).outcome == HOLDS


def _holds_under_one(trial: Trial, conditions: list[Term]) -> bool:
    trials = (Trial(trial.reading, [*trial.conditions, each]) for each in conditions)
    return any(each.outcome == HOLDS for each in trials)


def is_bounded(examiner: Examiner, trial: Trial) -> bool:
    """Whether it holds under one more of the conditions that stand near it."""
    said = domains.stated(examiner.link.nearby, trial.reading)
    return _holds_under_one(
        trial, [t for t in said if t not in trial.conditions][:_MOST_CONDITIONS]
    )


def _holds_if_centred(trial: Trial) -> bool:
    reading = trial.reading
    variables = [v for v in reading.reader.hints.random if v in reading.goal.free]
    centred = {v: _centred(v) for v in variables}
    left, right = (substitute(side, centred) for side in (reading.left, reading.right))
    changed = replace(reading, left=left, right=right)
    return bool(variables) and Trial(changed, trial.conditions).outcome == HOLDS


def _centred(random: Term) -> Term:
    *sorts, _ = signature(random).parameters
    places = [*[variable_of(f"#{at}", sort) for at, sort in enumerate(sorts)], OUTCOME]
    return function_of(places, random(*places) - mean(function_of([OUTCOME], random(*places))))


def is_rounded(link: Link, trial: Trial, units: int = 1) -> bool:
    """Whether it holds to within so many units of its shortest decimal."""
    sides = link.left, link.right
    numbers = [item.text for side in sides for item in items_in(side) if item.kind == NUMBER]
    places = [len(text.partition(".")[2]) for text in numbers if "." in text]
    if not places and any(_is_number(side) and len(side[0].text) > 1 for side in sides):
        places = [0] * any(s.left % 1 or s.right % 1 for s in trial.samples)
    if not (places and trial.samples):
        return False
    unit, is_relative = units * 10.0 ** -min(places), min(places) > 0
    return all(
        abs(s.left - s.right) <= unit * max(1, abs(s.left) * is_relative) for s in trial.samples
    )
