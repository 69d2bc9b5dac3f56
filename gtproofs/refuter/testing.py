"""Testing a statement on concrete cases. Only the kernel turns a failed case into a refutation."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import chain, count, islice

from flint import arb

from gtproofs.kernel import terms
from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.terms import FALSE, Term
from gtproofs.kernel.values import settle
from gtproofs.logic.sampling import (
    is_sampled,
    kind,
)
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.refuter.cases import MIXED_SIZES, SMALL_FIRST, Case, Cases
from gtproofs.refuter.describing import failure_of
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.examples import Example, Witness, confirmed
from gtproofs.refuter.functionals import functionals, with_zeros
from gtproofs.refuter.sampling.named_laws import example_by_law, is_beyond_cases
from gtproofs.refuter.sampling.verifying import confirmed_case
from gtproofs.refuter.sampling.worlds import Allowance, World, WorldEvaluator
from gtproofs.refuter.search import Search, find_counterexample, find_point


@dataclass(frozen=True)
class Effort:
    """Work is counted in operations, so that the number of cases is the same on any machine."""

    cases: int
    work: int
    work_per_case: int
    seconds: float = 0  # for the prover's own search, if only numbers are involved
    sizes: tuple[int, ...] = MIXED_SIZES


SAFETY_NET = Effort(cases=8, work=10_000, work_per_case=4_000, sizes=SMALL_FIRST)
BRIEF = Effort(cases=60, work=100_000, work_per_case=20_000, seconds=0.3)
THOROUGH = Effort(cases=300, work=500_000, work_per_case=40_000, seconds=1.5)
_WORK_TO_CONFIRM = 3_000_000
_MOST_CONFIRMATIONS = 5
_PRECISION = 384
_MOST_MISSES, _MOST_REPEATS = 500, 150
_SHRINKING_TRIES = 400
_DRAWN, _CLIMBED = 20, 15  # cases in each round: drawn afresh, then near the tightest so far


class Outcome(Enum):
    HOLDS = auto()
    FALSE = auto()
    UNDEFINED = auto()
    UNSETTLED = auto()  # the hypotheses hold, and the goals could not be decided
    UNKNOWN = auto()  # no hypothesis fails, and some could not be decided
    OUTSIDE = auto()


FAILURES = (Outcome.FALSE, Outcome.UNDEFINED)


@dataclass(frozen=True)
class Failure:
    """How a goal fails in a case. The kernel has confirmed that only if there is an `example`."""

    case: Case
    goal: Term
    sides: tuple[Value | None, ...] = ()  # None for a side without a value
    undefined: Term | None = None  # the part of it that has none
    example: Example | None = None

    @classmethod
    def of(cls, example: Example) -> Failure:
        found = failure_of(example)
        return cls(Case(example.point, World()), found.goal, found.values, found.undefined, example)


@dataclass(frozen=True)
class Trial:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    failure: Failure | None = None
    unconfirmed: Failure | None = None

    @property
    def passed(self) -> int:
        return self.outcomes[Outcome.HOLDS]


class Tester:
    __test__ = False  # for pytest

    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term], seed: int = 0) -> None:
        self.goals, self.hypotheses, self.seed = goals, hypotheses, seed
        self.cases = Cases(goals, hypotheses, seed)
        self._is_plain = all(map(is_plain, [*goals, *hypotheses]))
        self._suits_cases = _suits_cases(*goals, *hypotheses)
        self._spent = 0.0
        self.confirmed_case = confirmed_case  # a caller may put a cache in front of it

    def run(self, effort: Effort) -> Trial:
        if not self._suits_cases:
            search = Search(self.goals, self.hypotheses, self.seed)
            found = search.run(effort.seconds) if effort.seconds else None
            failure = Failure.of(found) if found else None
            trial = Trial(Counter({Outcome.HOLDS: search.tested}), failure)
            if doubt := None if found else search.doubt():
                return replace(trial, unconfirmed=Failure(Case(doubt[0].point, World()), doubt[1]))
            return trial
        outcomes, doubts = Counter[Outcome](), list[Failure]()
        self._spent = 0
        for case, outcome in self._judged_cases(effort):
            if outcome in FAILURES:
                small = self._shrunk(case, outcome, effort)
                if failure := self.confirm(small):
                    return Trial(outcomes, failure)
                doubts += filter(None, [self._failure(small)])
                if len(doubts) >= _MOST_CONFIRMATIONS:
                    break
                outcome = Outcome.UNSETTLED
            outcomes[outcome] += 1
            misses = outcomes[Outcome.OUTSIDE]
            tried = outcomes.total() - misses
            is_spent = self._spent > effort.work * (1 if tried else 10)
            is_opaque = tried == outcomes[Outcome.UNKNOWN] >= effort.cases / 4
            if tried >= effort.cases or misses >= _MOST_MISSES or is_spent or is_opaque:
                break
        is_searched = self._is_plain and effort.seconds
        if is_searched and (
            found := find_counterexample(self.goals, self.hypotheses, effort.seconds, self.seed)
        ):
            return Trial(outcomes, Failure.of(found))
        return Trial(outcomes, unconfirmed=next(iter(doubts), None))

    def _judged_cases(self, effort: Effort) -> Iterator[tuple[Case, Outcome]]:
        drawn, seen, repeats = self.cases.with_jumps(effort.sizes), set(), 0
        tightest: tuple[float, Case] | None = None
        for turn in count():
            place = turn % (_DRAWN + _CLIMBED)
            tightest = tightest if place else None
            case = (
                self.cases.near(tightest[1]) if tightest and place >= _DRAWN else next(drawn, None)
            )
            if case is None or repeats > min(_MOST_REPEATS, 3 * effort.cases):
                return
            case = self.cases.fitted(case)
            world = case.world
            key = (*case.values.values(), world.levels, world.sample, *world.functions.values())
            repeats = repeats + 1 if key in seen else 0
            if not repeats:
                seen.add(key)
                outcome, slack = self.judge(case, effort.work_per_case)
                if outcome is Outcome.HOLDS and 0 < slack < (tightest[0] if tightest else math.inf):
                    tightest = slack, case
                yield case, outcome

    def judge(self, case: Case, work: int) -> tuple[Outcome, float]:
        """What happens in one case, and by what relative margin the inequalities hold."""
        allowance, reached = Allowance(work), Outcome.UNKNOWN

        def attempt() -> tuple[Outcome, float]:
            nonlocal reached
            evaluator = case.evaluator(allowance)
            if _first_failure(evaluator, self.hypotheses):
                return Outcome.OUTSIDE, 0
            reached = Outcome.UNSETTLED
            if failure := _first_failure(evaluator, self.goals):
                return failure, 0
            return Outcome.HOLDS, _slack(evaluator, self.goals)

        try:
            return settle(attempt, _PRECISION)
        except Undefined:
            return Outcome.OUTSIDE, 0
        except Unsettled:
            return reached, 0
        finally:
            self._spent += work - allowance.left

    def _shrunk(self, case: Case, outcome: Outcome, effort: Effort) -> Case:
        tries, limit = _SHRINKING_TRIES, self._spent + THOROUGH.work
        while True:
            for candidate in map(self.cases.fitted, self.cases.simpler(case)):
                if candidate.size < case.size:
                    tries -= 1
                    if tries < 0 or self._spent > limit:
                        return case
                    if self.judge(candidate, effort.work_per_case)[0] is outcome:
                        case = candidate
                        break
            else:
                return case

    def confirm(self, case: Case) -> Failure | None:
        if self._is_plain:
            example = confirmed(self.goals, self.hypotheses, Witness(case.values))
            return Failure.of(example) if example else None
        if failure := self._failure(case):
            example = self.confirmed_case(self.goals, self.hypotheses, case, [failure.goal])
            return replace(failure, example=example) if example else None
        return None

    def _failure(self, case: Case) -> Failure | None:
        """The first goal that evaluation shows to fail."""
        for goal in self.goals:

            def attempt(goal: Term = goal) -> Failure | None:
                evaluator, undefined = case.evaluator(Allowance(_WORK_TO_CONFIRM)), None
                try:
                    if evaluator.holds(goal):
                        return None
                except Undefined as error:
                    undefined = terms.substitute(error.args[0] if error.args else goal, case.values)
                sides = goal.args if goal.op in terms.COMPARISONS else ()
                return Failure(case, goal, tuple(_value(evaluator, s) for s in sides), undefined)

            with suppress(Unsettled):
                if failure := settle(attempt):
                    return failure
        return None

    def follow(self, hint: Case, has_distribution: bool) -> Failure | None:
        """Try a hint, with whatever it leaves open filled in from seeded cases."""
        values = {name: hint.values[name] for name in self.cases.variables if name in hint.values}
        pinned = [terms.eq(name, value) for name, value in values.items() if value.op == "num"]
        is_whole = len(values) == len(self.cases.variables)
        others = Cases(self.goals, [*self.hypotheses, *pinned], self.seed)
        for other in islice(chain([hint] * is_whole, others.drawn()), BRIEF.cases):
            world = (
                replace(other.world, levels=hint.world.levels) if has_distribution else other.world
            )
            case = Case({**other.values, **values}, world).calling(hint.world.functions)
            case = self.cases.fitted(case)
            worth_confirming = other is hint or self.judge(case, BRIEF.work_per_case)[0] in FAILURES
            if worth_confirming and (failure := self.confirm(case)):
                return failure
        return None

    def example(self, hint: Case | None = None) -> Example | None:
        """A confirmed case that meets the hypotheses."""
        if functionals(*self.hypotheses):
            return with_zeros(self.hypotheses, _point_of)
        if is_beyond_cases(self.hypotheses):
            return example_by_law(self.hypotheses, hint.values if hint else {})
        if not _suits_cases(*self.hypotheses):
            return _point_of(self.hypotheses)
        domain, tried = Tester([], self.hypotheses, self.seed), 0
        plain = [h for h in self.hypotheses if is_plain(h)]
        is_easy = all(h in plain or kind(h) == "standing" for h in self.hypotheses)
        for case, outcome in islice(
            domain._judged_cases(SAFETY_NET), 20 if is_easy else _MOST_MISSES
        ):
            if outcome is not Outcome.OUTSIDE:
                case = (
                    domain.cases.simplest(case)
                    if is_easy
                    else domain._shrunk(case, outcome, SAFETY_NET)
                )
                if example := confirmed_case([], self.hypotheses, case):
                    return example
                if (tried := tried + 1) >= _MOST_CONFIRMATIONS:
                    break
        if any(h.op == "forall" and is_sampled(h) for h in self.hypotheses):
            return example_by_law(self.hypotheses, hint.values if hint else {})
        found = _point_of(plain) if is_easy else None
        if found and len(plain) < len(self.hypotheses):
            return confirmed_case(
                [], self.hypotheses, domain.cases.simplest(Case(found.point, World()))
            )
        return found


def _suits_cases(*stated: Term) -> bool:
    """Whether numbers, a finite distribution and a few functions are all that it takes."""
    if is_sampled(*stated) or any(kind(relation) == "standing" for relation in stated):
        return True
    parts = atoms(*stated)
    return all(kind(part) in ("sum", "sup") and part.free == part.variables for part in parts)


def _value(evaluator: WorldEvaluator, term: Term) -> Value | None:
    with suppress(Undefined, Unsettled):
        return evaluator.value(term)
    return None


def _point_of(conditions: Sequence[Term]) -> Example | None:
    """A long search is made only if the conditions are not seen to contradict one another."""
    if found := find_point(conditions, seconds=0.3):
        return found
    with suppress(Stuck):
        engine.prove(FALSE, conditions, seconds=2)
        return None
    return find_point(conditions, seconds=10)


def _first_failure(evaluator: WorldEvaluator, relations: Sequence[Term]) -> Outcome | None:
    """None if all hold. Raises Unsettled if none fails and some could not be decided."""
    unsettled = False
    for relation in relations:
        try:
            if not evaluator.holds(relation):
                return Outcome.FALSE
        except Undefined:
            return Outcome.UNDEFINED
        except Unsettled:
            unsettled = True
    if unsettled:
        raise Unsettled
    return None


def _slack(evaluator: WorldEvaluator, goals: Sequence[Term]) -> float:
    """The least relative gap of an inequality. Exact ties are left out: they lead nowhere."""
    sides = [[arb(evaluator.value(s)) for s in g.args] for g in goals if g.op in ("le", "lt")]
    gaps = [float((right - left) / (abs(left) + abs(right))) for left, right in sides]
    return min((gap for gap in gaps if gap > 0), default=0)
