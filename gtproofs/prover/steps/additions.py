"""Goals that are sums of multiples of known comparisons, as their form alone suggests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.terms import Term, add, build, le
from gtproofs.kernel.theorems import Refused, Theorem
from gtproofs.prover.forms import collected, is_rational
from gtproofs.prover.sampling.shapes import coefficient

_SUMMABLE = ("lt", "le", "eq")
_MOST_CHOSEN_FROM = 6
_Summands = Sequence[tuple[Term, ...]]


def additions(goal: Term, known: Sequence[Term]) -> Iterator[Theorem]:
    """Proofs of the goal from the known comparisons, with the signs that they need left open."""
    if goal.op in _SUMMABLE and (cited := [fact for fact in known if fact.op in _SUMMABLE]):
        for summands in _guesses(goal, cited):
            with suppress(Refused):
                yield combination(goal, *summands)


def _guesses(goal: Term, cited: list[Term]) -> Iterator[_Summands]:
    plain = [(fact,) for fact in cited]
    scaled = [summand for fact in cited if (summand := _scaled(fact, goal))]
    yield from [*zip(plain), plain, scaled, *zip(scaled)]
    # A few inequalities may cancel all but a rational remainder.
    hard = [fact for fact in cited if fact.op != "eq" and not is_rational(gap(fact))]
    for size in (1, 2, 3) if goal.op == "le" else ():
        for chosen in combinations(hard[-_MOST_CHOSEN_FROM:], size):
            if is_rational(rest := collected(gap(goal) - add(*map(gap, chosen)))):
                yield [(relation,) for relation in (*chosen, le(0, rest))]


def _scaled(fact: Term, goal: Term) -> tuple[Term, ...] | None:
    """The fact, and the multiplier that puts one of its sides where the goal has it."""
    for side, stated in enumerate(fact.args):
        if multiplier := coefficient(goal.args[side], stated):
            positive = build("lt" if goal.op == "lt" else "le", 0, multiplier)
            return multiplier if fact.op == "eq" else positive, fact
        if fact.op == "eq" and (multiplier := coefficient(goal.args[1 - side], stated)):
            return -multiplier, fact
    return None
