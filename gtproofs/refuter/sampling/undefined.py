"""That a term has no value under a finite distribution: a way down to the part that has none."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, permutations

from flint import fmpq

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.connectives import negation
from gtproofs.kernel.definedness import branch_taken, evaluated_parts
from gtproofs.kernel.terms import Term, body_at, defined, number, opposite
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.values import settle
from gtproofs.logic.deduction import (
    at,
    consequence,
    defined_by,
    restated,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import OUTCOME, PROBABILITIES, is_random, kind
from gtproofs.prover.context import attempt, need
from gtproofs.prover.forward import characterised, with_values
from gtproofs.prover.sampling.distribution import AVERAGE, PAIRS
from gtproofs.prover.sampling.folds import below_sup, has_values
from gtproofs.prover.sampling.shapes import RANDOM
from gtproofs.prover.sampling.weighted import MEAN
from gtproofs.refuter.sampling.averaging import MOST_SAMPLES, MOST_SYMBOLS, in_a_sample
from gtproofs.refuter.sampling.calculating import Calculator, is_beyond_evaluation, outer_parts
from gtproofs.refuter.sampling.means import sample_size

_SHARES = [
    fmpq(0),
    fmpq(1),
    *[fmpq(odd, 2**depth) for depth in (1, 2, 3) for odd in range(1, 2**depth, 2)],
]


def has_no_value(calculator: Calculator, term: Term) -> bool:
    """As far as evaluation shows."""
    try:
        settle(lambda: calculator.evaluator().value(term), 384)
    except Undefined:
        return True
    except Unsettled:
        return False
    return False


def impossible(calculator: Calculator, theorem: Theorem) -> Theorem:
    """That 0 < 0, from a theorem that evaluates a term with no value."""
    stated = theorem.conclusion
    for part in outer_parts(stated):
        if has_no_value(calculator, part):
            return _inside(calculator, part, defined_by(theorem, part))
    equations = calculator.equations(stated)
    plain = with_values(stated, *equations)
    return consequence(evaluate(negation(plain)), restated(plain, theorem, *equations))


def _inside(calculator: Calculator, part: Term, exists: Theorem) -> Theorem:
    if kind(part) == "mean":
        return _in_some_sample(
            calculator, body_at(part, OUTCOME), using(MEAN.term(body_at(part, OUTCOME)), exists)
        )
    for implied in _consequences(calculator, part, exists):
        stated = implied.conclusion
        is_false = not is_beyond_evaluation(stated) and _is_false(stated)
        if is_false or any(has_no_value(calculator, side) for side in stated.args):
            wanted = sorted(implied.hypotheses - exists.hypotheses, key=hash)
            return impossible(calculator, using(implied, *map(calculator.prove, wanted)))
    return need(None)


def _is_false(relation: Term) -> bool:
    return attempt(partial(evaluate, negation(relation))) is not None


def _consequences(calculator: Calculator, part: Term, exists: Theorem) -> Iterator[Theorem]:
    """What must be so if the part has a value."""
    name = kind(part)
    if name == "ite":
        condition = part.args[0]
        yield from (defined_by(exists, side) for side in condition.args)
        case = attempt(calculator.prove, condition) or calculator.prove(opposite(condition))
        value = using(branch_taken(part, case.conclusion is condition), case, exists)
        yield defined_by(value, value.conclusion.args[1])
    elif name in RANDOM:
        written = written_out(exists, part.data.name)
        description = next(p for p in evaluated_parts(written.conclusion) if p.op == "the")
        yield from characterised(defined_by(written, description))[1:-1]
    elif name == "sum":
        low, high, terms = part.args
        for index in calculator.evaluator().indices(part):
            yield using(textbook("sum has defined terms", s=terms, m=low, n=high, i=index), exists)
    elif name == "sup":
        low, high, _ = part.args
        yield using(has_values(part), exists)
        for share in _SHARES:
            value = using(below_sup(part, low + share * (high - low)), exists)
            yield defined_by(value, value.conclusion.args[0])
    elif name in ("symbols", "pairs"):
        yield from _terms(calculator, part, written_out(exists, part.data.name))


def _terms(calculator: Calculator, total: Term, exists: Theorem) -> Iterator[Theorem]:
    """At the first and last symbol of each level, or at pairs of those."""
    span = AVERAGE if kind(total) == "symbols" else PAIRS
    each = using(span.term(body_at(total, *map(PROBABILITIES, span.variables))), exists)
    ends = [int(calculator.numbers[end].data) for end in calculator.levels.ends]
    symbols = map(number, sorted({1, *ends, *[end + 1 for end in ends[:-1]]}))
    for chosen in permutations(symbols, len(span.variables)):
        theorem = at(each, dict(zip(span.variables, chosen, strict=True)))
        chances = [calculator.value(PROBABILITIES(symbol)) for symbol in chosen]
        yield restated(
            defined(body_at(total, *[e.conclusion.args[1] for e in chances])), theorem, *chances
        )


def _in_some_sample(calculator: Calculator, body: Term, exists: Theorem) -> Theorem:
    calculator = calculator.without_sample()
    if not is_random(body):
        return impossible(calculator, exists)
    draws = max(sample_size(calculator.evaluator(), body), 0)
    for times in islice(_counts(draws, calculator.size), MOST_SAMPLES):
        if has_no_value(calculator.in_sample(times), body):
            return in_a_sample(calculator, times, lambda inner: impossible(inner, exists))
    return need(None)


def _counts(draws: int, symbols: int) -> Iterator[tuple[int, ...]]:
    need(symbols <= MOST_SYMBOLS)
    if symbols == 1:
        yield (draws,)
        return
    for own in range(draws, -1, -1):
        yield from ((own, *rest) for rest in _counts(draws - own, symbols - 1))
