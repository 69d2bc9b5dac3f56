"""Counterexamples to orders and limits, which no evaluation in floats can show.

The parameters get simple values, and the prover finds a family of points along which it fails.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from flint import fmpq

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    COMPARISONS,
    INTEGER,
    Term,
    body_at,
    build,
    fresh,
    function_of,
    is_whole,
    le,
    number,
    opposite,
    signature,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import clash, using, written_out
from gtproofs.logic.shapes import conjuncts
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover.asymptotics.denials import Denial, denial
from gtproofs.prover.memory import OutOfTime, remembering
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.engine import scope_of
from gtproofs.prover.tactics.scope import abbreviations
from gtproofs.refuter.examples import Example, Witness, confirmed
from gtproofs.refuter.verifying import Assumed, Verifier

_SIMPLE = [
    number(fmpq(text))
    for text in ["1", "2", "1/2", "0", "-1", "3", "1/4", "3/4", "-1/2", "3/2", "-2", "10", "1/10"]
]
_MOST_POINTS, _MOST_TRIED = 12, 3000


class _AlongFamily(Verifier):
    denial: Denial | None = None

    def absurdity(self, false: Theorem, assumed: Assumed) -> Theorem:
        while names := abbreviations(false.conclusion):
            false = written_out(false, *names)
        scope, stated = scope_of([]), false.conclusion
        if stated.op in COMPARISONS and all(rewritten(scope, atom) for atom in atoms(stated)):
            return clash(false, scope.prove(opposite(stated), 2))
        self.denial = denial(scope.assuming(stated), assume(stated))
        return using(self.denial.theorem, false)


def counterexample(
    goals: Sequence[Term], hypotheses: Sequence[Term], seconds: float
) -> Example | None:
    with suppress(OutOfTime, RecursionError), remembering(seconds):
        for witness in islice(_witnesses(goals, hypotheses), _MOST_POINTS):
            verifier = _AlongFamily()
            with suppress(OutOfTime, Stuck), remembering(seconds / 2 if witness.point else seconds):
                tried = replace(witness, verifier=lambda: verifier)  # noqa: B023
                if found := confirmed(goals, hypotheses, tried):
                    return replace(found, witness=witness, family=verifier.denial)
    return None


def _witnesses(goals: Sequence[Term], hypotheses: Sequence[Term]) -> Iterator[Witness]:
    names = sorted({name for each in (*goals, *hypotheses) for name in each.free}, key=rank)
    choices = [list(dict.fromkeys(_values(name, hypotheses))) for name in names]
    places = islice(product(*[range(len(each)) for each in choices]), _MOST_TRIED)
    for place in sorted(places, key=sum):
        point = {name: values[i] for name, values, i in zip(names, choices, place, strict=True)}
        if all(approximate(substitute(h, point), {}) > 0 for h in hypotheses):
            yield Witness(point)
    if hypotheses:
        from gtproofs.refuter.search import find_point

        yield from [found.witness] if (found := find_point(hypotheses, 0.2)) else []


def _values(name: Term, hypotheses: Sequence[Term]) -> Iterator[Term]:
    """Simple numbers and the ends of its range; for a sequence, its bounds."""
    if name.op == "function":
        k = fresh("k", *hypotheses, sort=INTEGER)
        for stated in (body_at(h, k) for h in hypotheses if h.op == "forall"):
            guard, body = stated.args if stated.op == "implies" else (le(k, k), stated)
            if signature(name)[0] == (INTEGER,) and guard.op in COMPARISONS:
                sides = [p.args for p in conjuncts(body) if p.op in COMPARISONS]
                ends = (end for pair in sides if name(k) in pair for end in pair if end.free <= {k})
                yield from (function_of(k, build("ite", guard, end, 0)) for end in ends)
    elif name in name.variables:
        pairs = [h.args for h in hypotheses if h.op in COMPARISONS and name in h.args]
        values = [*_SIMPLE[:3], *[end for pair in pairs for end in pair if not end.free], *_SIMPLE]
        yield from (value for value in values if name.op != INTEGER or is_whole(value))
