"""From a trial to the kernel's theorems: a proof on a domain with a point in it, or a witness."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from gtproofs.kernel.connectives import all_of, negation
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.verdicts import example, require_proved, require_refuted
from gtproofs.manuscripts import domains
from gtproofs.manuscripts.points import SIMPLE, Point
from gtproofs.manuscripts.trials import Trial
from gtproofs.prover.memory import OutOfTime, remembering
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.refuter.examples import Witness, confirmed
from gtproofs.syntax.statements import Statement

Search = Callable[[], Theorem | None]
Cached = Callable[[Term, Sequence[Term], float, Search], Theorem | None]
"""Takes a goal, its hypotheses, the seconds allowed, and the search to make if it must."""
_MOST_WITNESSES = 3


def uncached(
    goal: Term, hypotheses: Sequence[Term], seconds: float, search: Search
) -> Theorem | None:
    return search()


class Settled(NamedTuple):
    """What the kernel accepted."""

    statement: Statement
    witness: Witness  # a point of the domain; for a refutation, one where the claim fails
    theorems: tuple[Theorem, ...]


def _awkwardness(point: Point) -> int:
    """A witness is easier to follow if its values are small, and differ."""
    return 3 * (len(point) - len(set(point))) + sum(abs(x.numerator) + x.denominator for x in point)


class Settler:
    def __init__(self, cached: Cached, seconds: float) -> None:
        self.cached, self.seconds = cached, seconds

    def proved(self, trial: Trial, share: float = 1) -> Settled | None:
        """The statement keeps only the conditions that the proof used."""
        reading, seconds = trial.reading, share * self.seconds
        goal, offered = reading.goal, [*trial.conditions, *domains.convergence(reading)]

        def search() -> Theorem | None:
            with suppress(Stuck):
                return engine.prove(goal, offered, seconds)
            return None

        if not (proof := self.cached(goal, offered, seconds, search)):
            return None
        used = tuple(each for each in offered if each in proof.hypotheses)
        statement = Statement((goal,), used, reading.reader.hints)
        if not used:
            require_proved([goal], used, {}, [proof])
            return Settled(statement, Witness({}), (proof,))
        for point in self._points(trial, is_failure=False):
            witness = trial.space.witness(point)
            if theorem := self._confirmed((), used, witness):
                require_proved([goal], used, witness.point, [proof, theorem])
                return Settled(statement, witness, (proof, theorem))
        return None

    def refuted(self, trial: Trial) -> Settled | None:
        reading, conditions = trial.reading, tuple(trial.conditions)
        for point in self._points(trial, is_failure=True):
            witness = trial.space.witness(point)
            if theorem := self._confirmed((reading.goal,), conditions, witness):
                require_refuted([reading.goal], conditions, witness.point, theorem)
                statement = Statement((reading.goal,), conditions, reading.reader.hints)
                return Settled(statement, witness, (theorem,))
        return None

    def _points(self, trial: Trial, is_failure: bool) -> list[Point]:
        """Simple ones first, where both sides were found to have values."""
        count = 30 if is_failure else 2
        simple = Trial(trial.reading, trial.conditions, SIMPLE, count)
        simple.failures.sort(key=lambda sample: _awkwardness(sample.point))
        found = [simple.failures, trial.failures] if is_failure else [simple.samples, trial.samples]
        points = [
            *[s.point for s in found[0][: _MOST_WITNESSES - 1]],
            *[s.point for s in found[1][:1]],
        ]
        return points or ([] if is_failure else list(trial.space.points(SIMPLE, 2)))

    def _confirmed(
        self, goals: Sequence[Term], conditions: Sequence[Term], witness: Witness
    ) -> Theorem | None:
        def search() -> Theorem | None:
            with suppress(OutOfTime, RecursionError), remembering(self.seconds):
                found = confirmed(goals, conditions, witness)
                return found.theorem if found else None
            return None

        wanted = example([*conditions, *[negation(all_of(*goals))] * bool(goals)], witness.point)
        return self.cached(wanted, (), self.seconds, search)
