"""From a case to the theorem that a verdict needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from gtproofs.kernel import connectives
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.connectives import exists, unfolded
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    COMPARISONS,
    Term,
    body_at,
    build,
    fresh,
    function_of,
    le,
    number,
    opposite,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    by_alternatives,
    clash,
    conjunction,
    for_all,
    restated,
    using,
    witnessed,
)
from gtproofs.logic.sampling import (
    DRAWS,
    OUTCOME,
    PROBABILITIES,
    SAMPLING,
    bounded,
    is_random,
    is_sampled,
    kind,
    notion_of,
    occurs,
    uniform,
)
from gtproofs.prover.context import need
from gtproofs.prover.forward import folded, hence
from gtproofs.prover.memory import OutOfTime, remembering
from gtproofs.prover.sampling.existence import draws_exist
from gtproofs.prover.sampling.levels import x
from gtproofs.prover.search import Stuck
from gtproofs.refuter.cases import Case
from gtproofs.refuter.examples import Example, Witness, confirmed
from gtproofs.refuter.sampling.averaging import MOST_SYMBOLS, in_a_sample
from gtproofs.refuter.sampling.calculating import Calculator, is_beyond_evaluation
from gtproofs.refuter.sampling.undefined import has_no_value, impossible
from gtproofs.refuter.sampling.worlds import Function
from gtproofs.refuter.verifying import Assumed, Verifier

_MOST_LEVELS, _SECONDS = 30, 20
_CEILING = 10**100  # a function that must be bounded is cut off here


class _Existence(NamedTuple):
    theorem: Callable[[], Theorem]

    def exists(self, verifier: Verifier, name: Term) -> Theorem:
        return self.theorem()


def confirmed_case(
    goals: Sequence[Term], hypotheses: Sequence[Term], case: Case, suspects: Sequence[Term] = ()
) -> Example | None:
    """A counterexample, or with no goals an example."""
    stated, world = (*goals, *hypotheses), case.world
    free = frozenset().union(*[relation.free for relation in stated])
    point = {name: value for name, value in case.values.items() if name in free}
    for name in sorted((name for name in free if name.op == "function"), key=hash):
        if function := world.functions.get(name.data[0]):
            point[name] = _as_term(function, bounded(name) in hypotheses)
    if len(world.levels) > _MOST_LEVELS:
        return None
    calculator = outer = Calculator(world)
    constructed: dict[Term, Any] = {}
    if is_sampled(*stated):
        constructed[PROBABILITIES] = _Existence(
            lambda: outer.closed(outer.lemma(outer.levels.exists))
        )
        constructed[DRAWS] = _Existence(draws_exist)
    if any(map(is_random, stated)):
        if outer.size > MOST_SYMBOLS:
            return None
        calculator = outer.in_sample(world.counts())
        constructed[OUTCOME] = _Existence(lambda: in_a_sample(outer, world.counts(), _some_outcome))
    witness = Witness(point, constructed, verifier=lambda: SampleVerifier(calculator))
    try:
        with remembering(_SECONDS):
            return confirmed(goals, hypotheses, witness, suspects)
    except (OutOfTime, Stuck, Undefined, Unsettled):
        return None


def _some_outcome(calculator: Calculator) -> Theorem:
    both = conjunction(*map(assume, calculator.given))
    return using(connectives.exhibit(exists(OUTCOME, both.conclusion), OUTCOME), both)


def _as_term(function: Function, is_bounded: bool) -> Term:
    places = [variable(name.data) for name in function.parameters]
    body = substitute(function.body, dict(zip(function.parameters, places, strict=True)))
    return function_of(places, _cut_off(body) if is_bounded and body.free else body)


def _cut_off(value: Term) -> Term:
    return build("max", -_CEILING, build("min", _CEILING, value))


@cache
def _within_ceiling() -> Theorem:
    return hence(le(absolute(_cut_off(x)), _CEILING))


class SampleVerifier(Verifier):
    def __init__(self, calculator: Calculator) -> None:
        super().__init__()
        self.calculator = calculator

    def _under(self, assumed: Assumed) -> Calculator:
        return self.calculator.assuming(*assumed) if assumed else self.calculator

    def prove(self, goal: Term, assumed: Assumed = ()) -> Theorem:
        calculator = self.calculator
        if goal is SAMPLING:
            return assume(goal)
        if kind(goal) == "standing":
            return self._bounded(goal)
        if notion_of(goal) is uniform:
            need(len(calculator.world.levels) == 1)
            return calculator.closed(
                calculator.lemma(calculator.levels.is_uniform, {x: goal.args[-1]})
            )
        if goal.op == "forall" and is_sampled(goal) and goal.args[0].data == (x.op,):
            body = body_at(goal, chance := fresh("x", goal, *assumed))
            if body.op == "implies" and body.args[0] is occurs(chance):
                return self._for_every_symbol(chance, body.args[1], assumed)
        if goal.op in (*COMPARISONS, "defined") and is_beyond_evaluation(goal):
            return self._under(assumed).prove(goal)
        return super().prove(goal, assumed)

    def _bounded(self, goal: Term) -> Theorem:
        (function,) = goal.args
        places = [variable(f"x{place}") for place in range(len(function.data))]
        body = function(*places)
        if body.free:
            ceiling, size = (
                number(_CEILING),
                self.close(at(_within_ceiling(), {x: body.args[1].args[1]})),
            )
        else:
            ceiling, size = absolute(body) + 1, self.prove(le(absolute(body), absolute(body) + 1))
        some = using(witnessed(unfolded(goal, ["bounded"]), ceiling), for_all(places, size))
        return folded(goal, self.close(some), "bounded")

    def _for_every_symbol(self, chance: Term, relation: Term, assumed: Assumed) -> Theorem:
        options = self.calculator.lemma(self.calculator.levels.occurring, {x: chance})
        proofs = [
            restated(
                relation, self.prove(substitute(relation, {chance: e.args[1]}), assumed), assume(e)
            )
            for e in options.conclusion.args
        ]
        theorem = for_all(chance, by_alternatives(options, proofs), occurs(chance))
        return self._under(assumed).closed(theorem)

    def absurdity(self, false: Theorem, assumed: Assumed) -> Theorem:
        stated, calculator = false.conclusion, self._under(assumed)
        if stated.op not in (*COMPARISONS, "defined") or not is_beyond_evaluation(stated):
            return super().absurdity(false, assumed)
        if any(has_no_value(calculator, side) for side in stated.args):
            return impossible(calculator, false)
        return clash(false, calculator.prove(opposite(need(stated.op != "defined" and stated))))
