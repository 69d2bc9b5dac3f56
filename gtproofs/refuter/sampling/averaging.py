"""The mean under a finite distribution, as a theorem: from the moments, or sample by sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import comb

from gtproofs.kernel.algebra import combination, evaluate, identity
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import absurd, cases, next_integer, rewrite
from gtproofs.kernel.terms import (
    FALSE,
    ONE,
    Term,
    add,
    body_at,
    eq,
    is_natural,
    le,
    lt,
    mul,
    ne,
    number,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, linked, restated, resting_on, textbook, using
from gtproofs.logic.sampling import OUTCOME, is_random, kind
from gtproofs.logic.totals import Summands
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.forward import by_algebra, hence, selected
from gtproofs.prover.sampling import counts
from gtproofs.prover.sampling.counts import chance_of_counts, counted, seen
from gtproofs.prover.sampling.distribution import u
from gtproofs.prover.sampling.existence import at_an_outcome
from gtproofs.prover.sampling.moments import first_moment, second_moment
from gtproofs.prover.sampling.shapes import RANDOM, quadratic_form
from gtproofs.prover.sampling.weighted import MEAN, combined
from gtproofs.refuter.sampling.calculating import Calculator
from gtproofs.refuter.sampling.means import sample_size

FEW_SAMPLES, MOST_SAMPLES, MOST_SYMBOLS = 6, 600, 12


def mean_value(calculator: Calculator, mean: Term) -> Theorem:
    need(not is_random(mean))
    calculator, body = calculator.without_sample(), body_at(mean, OUTCOME)
    if not is_random(body):
        return _from_summands(
            calculator, body, [(body, ONE)], calculator.closed(identity(body, body))
        )
    draws = max(sample_size(calculator.evaluator(), body), 0)
    samples = comb(draws + calculator.size - 1, draws) if calculator.size <= MOST_SYMBOLS else None
    is_few = samples is not None and samples <= FEW_SAMPLES
    if is_few and (theorem := attempt(_by_samples, calculator, body, draws)):
        return theorem
    if _is_polynomial(body) and (theorem := attempt(_by_moments, calculator, body)):
        return theorem
    need(samples is not None and FEW_SAMPLES < samples <= MOST_SAMPLES)
    return _by_samples(calculator, body, draws)


def _is_polynomial(term: Term) -> bool:
    if not is_random(term) or kind(term) in RANDOM:
        return True
    is_power = term.op == "pow" and is_natural(term.args[1])
    is_choice = term.op == "ite" and not is_random(term.args[0])
    is_plain = is_power or is_choice or term.op in ("add", "mul", "sum", "lambda")
    return is_plain and all(map(_is_polynomial, term.args))


def _from_summands(
    calculator: Calculator, body: Term, summands: Summands, each: Theorem, *laws: Theorem
) -> Theorem:
    """`each` says that the body is the combination, and `laws` give the means of its terms."""
    known = [*map(calculator.finished, laws), textbook("mean of a constant", a=1)]
    linear = resting_on(MEAN.expand(body, summands, each), *known)
    means = [MEAN.of(term) for _, term in summands]
    used = [theorem for theorem in known if theorem.conclusion.args[0] in means]
    values = rewrite(linear.conclusion.args[1], *[theorem.conclusion for theorem in used])
    return calculator.finished(linked(MEAN.of(body), linear, resting_on(values, *used)))


def _by_moments(calculator: Calculator, body: Term) -> Theorem:
    def undecided(_: Term) -> Term:
        raise Failed

    value = calculator.value(body)
    form = need(quadratic_form(plain := value.conclusion.args[1], undecided))
    summands = [(scale, mul(*factors)) for factors, scale in form.items()]
    each = linked(body, value, calculator.closed(identity(plain, combined(summands))))
    laws = [second_moment(*f) if f[1:] else first_moment(*f) for f in form if f]
    return _from_summands(calculator, body, summands, each, *laws)


def _symbols(calculator: Calculator) -> list[Term]:
    return [number(symbol) for symbol in range(1, calculator.size + 1)]


def _event(draws: int, times: Sequence[int]) -> Term:
    return mul(*[seen(draws, number(symbol), count) for symbol, count in enumerate(times, 1)])


def _chance(calculator: Calculator, times: Sequence[int]) -> Theorem:
    return chance_of_counts(number(sum(times)), _symbols(calculator), list(map(number, times)))


def _by_samples(calculator: Calculator, body: Term, draws: int) -> Theorem:
    tree = _Samples(calculator, body, draws)
    each = tree.below(())
    found = [(times, value) for times, value in tree.values.items() if value is not number(0)]
    summands = [(value, _event(draws, times)) for times, value in found]
    each = linked(
        body, each, calculator.closed(identity(each.conclusion.args[1], combined(summands)))
    )
    laws = [_chance(calculator, times) for times, _ in found]
    return _from_summands(calculator, body, summands, each, *laws)


class _Samples:
    """The cases of each symbol's count in turn."""

    def __init__(self, calculator: Calculator, body: Term, draws: int) -> None:
        self.calculator, self.body, self.draws = calculator, body, draws
        self.values: dict[tuple[int, ...], Term] = {}
        self.counts = [counted(draws, symbol) for symbol in _symbols(calculator)]
        self.signs = [
            at(counts.count_sign(), {counts.n: draws, u: s}) for s in _symbols(calculator)
        ]
        self.total = calculator.by_symbols(at(counts.counts_add_up(), {counts.n: draws}))

    def below(self, times: tuple[int, ...]) -> Theorem:
        """Given these first counts, the body is a sum of its values, each times an indicator."""
        given = list(map(eq, self.counts, times))
        if len(times) == len(self.counts):
            value = self.calculator.in_sample(times).value(self.body)
            self.values[times] = value.conclusion.args[1]
            return value
        count, left = self.counts[len(times)], self.draws - sum(times)
        is_last = len(times) + 1 == len(self.counts)
        inner = {k: self.below((*times, k)) for k in ([left] if is_last else range(left + 1))}
        flags = {k: seen(self.draws, number(len(times) + 1), k) for k in inner}
        whole = add(*[flags[k] * theorem.conclusion.args[1] for k, theorem in inner.items()])

        def where(k: int) -> Theorem:
            case = assume(eq(count, k))
            others = [restated(ne(count, j), evaluate(ne(k, j)), case) for j in inner if j != k]
            values = [selected(flags[int(t.conclusion.args[1].data)], t) for t in (case, *others)]
            same = by_algebra(eq(inner[k].conclusion.args[1], whole), *values)
            return linked(
                self.body, inner[k], self.calculator.assuming(*given, case.conclusion).closed(same)
            )

        later = self.signs[len(times) + 1 :]
        summands = [(-ONE, h) for h in (self.total.conclusion, *given)] + [
            (t.conclusion,) for t in later
        ]
        at_most = combination((eq if is_last else le)(count, left), *summands)
        theorem = where(left) if is_last else None
        for k in reversed(range(0 if is_last else left + 1)):
            here = using(where(k), law("antisymmetry", count, number(k)))
            rest = theorem and using(theorem, next_integer(number(k), count))
            theorem = cases(le(count, k), here, rest) if rest else using(here, at_most)
        theorem = using(need(theorem), *[at_most] * is_last)
        return resting_on(theorem, self.total, *self.signs)


def in_a_sample(
    calculator: Calculator, times: Sequence[int], prove: Callable[[Calculator], Theorem]
) -> Theorem:
    """What `prove` concludes at an outcome with these counts, which must not mention it."""
    need(calculator.size <= MOST_SYMBOLS)
    event = _event(sum(times), times)
    flags = [seen(sum(times), number(symbol), k) for symbol, k in enumerate(times, 1)]

    def there(happens: Theorem) -> Theorem:
        theorem = prove(calculator.in_sample(times))
        for flag, symbol in zip(flags, _symbols(calculator), strict=True):
            case = flag.args[0]
            zero = by_algebra(eq(event, 0), selected(flag, assume(ne(*case.args))))
            never = restated(ne(0, 0), happens, zero)
            sign = at(counts.count_sign(), {counts.n: sum(times), u: symbol})
            holds = cases(case, assume(case), using(absurd(case), hence(FALSE, never)))
            theorem = using(theorem, resting_on(holds, sign))
        return theorem

    chance = calculator.finished(_chance(calculator, times))
    positive = restated(
        lt(0, MEAN.of(event)), calculator.prove(lt(0, chance.conclusion.args[1])), chance
    )
    return using(at_an_outcome(event, there), positive)
