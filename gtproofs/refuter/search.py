"""The search for a counterexample, or for a point of a domain. The kernel confirms what it finds.

Comparisons of plain formulas are searched in balls, at any precision. Any other statement is
searched in floats, in several shapes of witness that take turns.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from random import Random
from typing import TYPE_CHECKING

from flint import ctx

from gtproofs.kernel.terms import COMPARISONS, FALSE, Term
from gtproofs.prover.memory import OutOfTime, check_time, remembering
from gtproofs.prover.tactics.families import heads
from gtproofs.refuter import descending
from gtproofs.refuter.candidates import Trial
from gtproofs.refuter.domains import PRECISION
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.examples import Example, Witness, confirmed

if TYPE_CHECKING:
    from gtproofs.refuter.climbing import Climber

Candidate = tuple[Witness, Sequence[Term]]  # with the goals that seem to fail
_FIRST_TURN, _GROWTH, _NEW_SHAPES = 8_000, 1.4, 3  # a turn's work is about 0.1 microsecond a unit
_SECONDS_BEFORE_ROOTS, _SECONDS_FOR_TIGHTEST = 0.03, 0.05


def find_counterexample(
    goals: Sequence[Term], hypotheses: Sequence[Term], seconds: float, seed: int = 0
) -> Example | None:
    """A confirmed point where the hypotheses hold and a goal is false or undefined.

    >>> from gtproofs.syntax.parsing import parse_relations
    >>> goals = parse_relations("log(x) < x/e")
    >>> find_counterexample(goals, parse_relations("x > 0"), seconds=60).point
    {x: e}
    """
    return Search(goals, hypotheses, seed).run(seconds)


def find_point(hypotheses: Sequence[Term], seconds: float) -> Example | None:
    """A confirmed point where the hypotheses hold."""
    return Search((), hypotheses).run(seconds)


class Search:
    def __init__(self, goals: Sequence[Term], hypotheses: Sequence[Term], seed: int = 0) -> None:
        self.goals, self.hypotheses, self.seed = goals, hypotheses, seed
        self.is_plain = all(r.op in COMPARISONS and is_plain(r) for r in (*goals, *hypotheses))
        self._unconfirmed: list[tuple[Witness, Term]] = []  # with the goal that seemed to fail
        self._deadline = 0.0  # of the looking, which does not count the confirming
        self._trial: Trial | None = None
        self._climbers: list[Climber] = []

    def run(self, seconds: float, seconds_in_all: float | None = None) -> Example | None:
        """Look for so long. Confirming a witness may go on until `seconds_in_all`."""
        present = frozenset().union(*map(heads, self.goals))
        if not present.isdisjoint(("O", "o", "Theta", "limit")):
            from gtproofs.refuter.asymptotics import counterexample

            share = 0.6 if "limit" in present else 1  # trials can refute a limit, but not an order
            limit = share * (seconds_in_all or 2 * seconds)
            if (found := counterexample(self.goals, self.hypotheses, limit)) or share == 1:
                return found
            seconds_in_all = seconds_in_all and seconds_in_all - limit
        self._deadline = time.process_time() + seconds
        candidates = self._plain(seconds) if self.is_plain else self._general()
        with (
            ctx.workprec(PRECISION),
            remembering(seconds_in_all or 2 * seconds + 2),
            suppress(TimeoutError, OutOfTime),
        ):
            for witness, suspects in candidates:
                start = time.process_time()
                if example := confirmed(self.goals, self.hypotheses, witness, suspects):
                    return example
                self._deadline += time.process_time() - start
                self._unconfirmed += [(witness, goal) for goal in suspects[:1] if not self.is_plain]
        return None

    @property
    def tested(self) -> int:
        """How many points met the hypotheses."""
        return self._trial.tested if self._trial else sum(c.tested for c in self._climbers)

    def doubt(self) -> tuple[Witness, Term] | None:
        """A witness and a goal that fails there by mpmath too, which the kernel did not confirm."""
        from gtproofs.refuter.second_opinion import agrees

        for witness, goal in self._unconfirmed[:3]:
            if agrees(witness, self.hypotheses, goal, may_abstain=False):
                return witness, goal
        return None

    def findings(self) -> Iterator[str]:
        """What a search that found no counterexample has to say."""
        from gtproofs.refuter.describing import listed

        if doubt := self.doubt():
            place = f" at {listed(values)}" if (values := doubt[0].values) else ""
            yield f"it seems false{place}, but the kernel could not confirm that"
        elif self.tested > 1:
            tested, tightest = self.tested, self._tightest()
            reach = sorted(pair for climber in self._climbers for pair in climber.reach.items())
            sizes = " and ".join(f"{name} up to {size:,.6g}" for name, size in dict(reach).items())
            sizes = f", with {sizes}" * (bool(sizes) and not self.is_plain)
            yield f"no failure was seen in {tested:,} trials that met the conditions{sizes}"
            if tightest:
                place, gap = listed(tightest.roughly()), tightest.tightest[0]
                yield f"it is tightest around {place}, where the relative gap is {gap:.1g}"

    def _tightest(self) -> "Climber | None":
        """The one that found the sides of an inequality closest for their size."""
        if self.is_plain and self.goals:  # the search in balls keeps no such record
            self._deadline = time.process_time() + _SECONDS_FOR_TIGHTEST
            with suppress(TimeoutError):
                next(self._general(), None)
        climbers = (climber for climber in self._climbers if climber.tightest[1])
        return min(climbers, key=lambda climber: climber.tightest[0], default=None)

    def _plain(self, seconds: float) -> Iterator[Candidate]:
        goals, tried = self.goals or [FALSE], set()
        trial = self._trial = Trial(goals, self.hypotheses, seconds)
        has_roots = any(axis.is_solved_for for axis in trial.domain.axes)
        end = trial.deadline
        for deadline in (min(end, time.process_time() + _SECONDS_BEFORE_ROOTS), end)[
            not has_roots :
        ]:
            trial.deadline = deadline
            with suppress(TimeoutError):
                for exact in descending.candidates(trial, self.hypotheses, Random(self.seed)):
                    if exact not in tried:
                        tried.add(exact)
                        yield (
                            Witness(dict(zip(trial.domain.variables, exact, strict=True))),
                            self.goals,
                        )
            if deadline != end or has_roots:
                from gtproofs.refuter.roots import at_roots

                trial.deadline = end + _SECONDS_BEFORE_ROOTS
                yield from ((w, self.goals) for w in islice(at_roots(trial, self.hypotheses), 4))

    def _general(self) -> Iterator[Candidate]:
        from gtproofs.refuter.climbing import Climber
        from gtproofs.refuter.shapes import problems

        waiting, running = problems(self.goals, self.hypotheses), list[Climber]()
        for turn in count():
            for place in count():
                if place >= len(running):
                    is_full = len(self._climbers) >= _NEW_SHAPES * (turn + 2)
                    if is_full or (problem := next(waiting, None)) is None:
                        break
                    self._climbers.append(climber := Climber(problem, self.seed))
                    running.append(climber)
                yield from self._turn(running[place], _FIRST_TURN * _GROWTH ** min(turn, 9))
            if not (running := [climber for climber in running if not climber.is_done]):
                if (problem := next(waiting, None)) is None:
                    return
                self._climbers.append(climber := Climber(problem, self.seed))
                running.append(climber)

    def _turn(self, climber: "Climber", work: float) -> Iterator[Candidate]:
        """A shape that seems to miss the domain, or that raises false alarms, gets less."""
        is_promising = climber.tested or not climber.allowance
        share = 1 if is_promising else 0.04 if self.tested else 0.3
        share *= 3 if climber in self._climbers[:2] else 1  # these are of any length
        climber.allowance += work * share / (1 + climber.false_alarms)
        while climber.program.work < climber.allowance and not climber.is_done:
            check_time(0)
            if time.process_time() > self._deadline:
                raise TimeoutError
            if (exact := climber.step()) is not None:
                margins = sorted(zip(climber.margins(exact), count()))
                yield climber.witness(exact), [self.goals[i] for margin, i in margins if margin < 0]
                climber.false_alarms += 1
                return
