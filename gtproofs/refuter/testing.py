"""Testing a statement on concrete cases. Only the kernel turns a failed case into a refutation."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from itertools import chain, count, islice
from types import SimpleNamespace
from typing import cast

from flint import arb

from gtproofs.kernel import terms
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.refutation import Refutation, refute
from gtproofs.kernel.terms import FALSE, Term
from gtproofs.kernel.theorems import Refused
from gtproofs.kernel.values import settle
from gtproofs.kernel.worlds import Allowance, World, WorldEvaluator
from gtproofs.logic.sampling import (
    kind,
)
from gtproofs.prover.search import Stuck, find_proof
from gtproofs.refuter.cases import MIXED_SIZES, SMALL_FIRST, Case, Cases, law_conditions
from gtproofs.refuter.describing import failure_of
from gtproofs.refuter.domains import sample_points
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.examples import Example, Witness, confirmed
from gtproofs.refuter.search import find_counterexample, find_point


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
    refutation: Refutation
    world: World
    example: Example | None = None

    @classmethod
    def of(cls, example: Example) -> Failure:
        goal, undefined, sides, _ = failure_of(example)
        witness = tuple(sorted(example.point.items(), key=lambda pair: terms.name_of(pair[0])))
        fields = {"failed": goal, "undefined": undefined, "sides": sides, "facts": example.facts}
        view = SimpleNamespace(**vars(example) | fields | {"witness": witness})
        return cls(cast(Refutation, view), World(), example)


@dataclass(frozen=True)
class Trial:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    failure: Failure | None = None

    @property
    def passed(self) -> int:
        return self.outcomes[Outcome.HOLDS]


class Tester:
    __test__ = False  # for pytest

    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term], seed: int = 0) -> None:
        self.goals, self.hypotheses, self.seed = goals, hypotheses, seed
        self.cases = Cases(goals, hypotheses, seed)
        self._is_plain = all(map(is_plain, [*goals, *hypotheses]))
        self._spent = 0.0

    def run(self, effort: Effort) -> Trial:
        outcomes: Counter[Outcome] = Counter()
        self._spent = 0
        for case, outcome in self._judged_cases(effort):
            if outcome in FAILURES:
                if failure := self.confirm(self._shrunk(case, outcome, effort)):
                    return Trial(outcomes, failure)
                outcome = Outcome.UNSETTLED
            outcomes[outcome] += 1
            misses = outcomes[Outcome.OUTSIDE]
            tried = outcomes.total() - misses
            is_spent = self._spent > effort.work * (1 if tried else 10)
            is_opaque = tried == outcomes[Outcome.UNKNOWN] >= effort.cases / 4
            if tried >= effort.cases or misses >= _MOST_MISSES or is_spent or is_opaque:
                break
        if self._is_plain and effort.seconds:
            found = find_counterexample(self.goals, self.hypotheses, effort.seconds, self.seed)
            return Trial(outcomes, Failure.of(found) if found else None)
        return Trial(outcomes)

    def _judged_cases(self, effort: Effort) -> Iterator[tuple[Case, Outcome]]:
        drawn, seen, repeats = self.cases.drawn(effort.sizes), set(), 0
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
        at = partial(WorldEvaluator, world=case.world, allowance=Allowance(_WORK_TO_CONFIRM))
        with suppress(Refused):
            return Failure(refute(self.goals, self.hypotheses, case.values, at), case.world)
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

    def domain_is_inhabited(self, trial: Trial) -> bool:
        """Whether some case met the hypotheses.

        Where they speak of what no finite case can show, such as a rate, it is enough that they
        can be met with each such quantity taken as a free number.
        """
        if trial.passed or trial.outcomes[Outcome.UNSETTLED]:
            return True
        if not trial.outcomes[Outcome.UNKNOWN] and not all(
            is_plain(h) or kind(h) == "standing" for h in self.hypotheses
        ):
            return False
        relations = [h for h in self.hypotheses if h.op in terms.COMPARISONS]
        opaque = [p for p in terms.subterms(*relations) if p.op in _OPAQUE and not p.loose]
        names = {part: terms.variable(f"#{index}") for index, part in enumerate(opaque)}
        outline = [
            terms.substitute(r, names) for r in (*relations, *law_conditions(self.hypotheses))
        ]
        laws = {h.data for h in self.hypotheses if kind(h) == "law"}
        is_drawn = bool(trial.outcomes[Outcome.UNKNOWN]) and _can_be_drawn(outline)
        return len(laws) < 2 and (is_drawn or _can_be_met(outline))


_OPAQUE = ("named", "sum", "apply")


def _can_be_drawn(conditions: Sequence[Term]) -> bool:
    return next(sample_points(conditions, decades=2), None) is not None


def _can_be_met(conditions: Sequence[Term]) -> bool:
    if find_point(conditions, seconds=0.3) is not None:
        return True
    with suppress(Stuck):
        find_proof(FALSE, conditions, seconds=2)
        return False
    return find_point(conditions, seconds=10) is not None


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
