"""Where a probability jumps: just before a threshold passes the value that some sample gives."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import arb, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.terms import Term, body_at, number, subterms
from gtproofs.logic.sampling import OUTCOME, is_random, kind
from gtproofs.refuter.sampling.worlds import WorldEvaluator

_DOUBLINGS, _HALVINGS = 10, 14


def thresholds(goals: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Each comparison of the sample inside a mean, with each real variable that it has."""
    means = (part for part in subterms(*goals) if kind(part) == "mean" and not part.loose)
    parts = subterms(*[body_at(mean, OUTCOME) for mean in means])
    events = (p.args[0] for p in parts if p.op == "ite" and not p.loose and is_random(p.args[0]))
    return [
        (event, name)
        for event in events
        for name in sorted(event.variables - {OUTCOME}, key=hash)
        if name.op == "real"
    ]


def beside_jump(evaluator: WorldEvaluator, event: Term, name: Term, start: fmpq) -> list[fmpq]:
    """Short values on both sides of where the event changes for this sample. Raises Unsettled."""
    gap = evaluator.unrolled(event.args[1] - event.args[0], frozenset([name]), over_samples=False)

    def is_above(value: fmpq) -> bool | None:
        try:
            return bool(evaluator.inside({name: value}).value(gap) > 0)
        except (Undefined, Unsettled):
            return None

    own = is_above(start)
    other = next((v for v in _around(start) if is_above(v) not in (own, None)), None)
    if own is None or other is None:
        raise Unsettled
    for _ in range(_HALVINGS):
        middle = (start + other) / 2
        start, other = (middle, other) if is_above(middle) == own else (start, middle)
    rounded = (arb(start * (1 + fmpq(side, 100))).str(3, radius=False) for side in (-1, 1))
    return [number(Fraction(decimal)).data for decimal in rounded]


def _around(value: fmpq) -> Iterator[fmpq]:
    for count in range(1, _DOUBLINGS):
        yield from (value / 2**count, (value or fmpq(1, 64)) * 2**count, 1 - (1 - value) / 2**count)
