"""From where on a monomial is small."""

from functools import reduce

from flint import arb, fmpq, fmpz

from gtproofs.kernel.algebra import by_signs, combination, evaluate
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import ONE, Term, build, le, lt, number
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import linked, using
from gtproofs.prover.asymptotics.approach import Approach, value_of
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.monomials import is_weight, of_powers, over, parted, powers, times
from gtproofs.prover.context import need

_LARGEST_LITERAL = 10**30


def rounded_up(value: fmpq | arb, digits: int = 2) -> fmpq:
    """A decimal of so many digits that is at least the value's size."""
    if not isinstance(value, fmpq):
        mantissa, exponent = value.abs_upper().man_exp()
        need(abs(exponent) < 10_000)
        value = fmpq(mantissa) * fmpq(2) ** int(exponent)
    if not value:
        return value
    size = abs(value)
    unit = fmpq(10) ** (int((size.p.bit_length() - size.q.bit_length()) * 0.30103) - digits - 1)
    while size > 10**digits * unit:
        unit *= 10
    return (size / unit).ceil() * unit


def positive(approach: Approach, monomial: Term) -> Theorem:
    if monomial in powers(monomial) and monomial.op != "exp":
        one = _at_least_one(approach, monomial)
        return using(combination(lt(0, monomial), (one.conclusion,), (ONE,)), one)
    return by_signs(
        lt(0, monomial), monomial, *[lt(0, g) for g in powers(monomial) if g.op != "exp"]
    )


def _at_least_one(approach: Approach, generator: Term) -> Theorem:
    if is_weight(generator):
        return approach.close(lemma("below a maximum", *generator.args))
    return approach.once(_beyond, ONE, generator)


def _beyond(approach: Approach, constant: Term, level: Term) -> Theorem:
    """constant <= level, from a threshold."""
    value = value_of(constant)
    if value is not None and constant.op != "num" and value < _LARGEST_LITERAL:
        whole = number(rounded_up(fmpq(fmpz(rounded_up(value, 6).ceil()))))
        return linked(
            constant, approach.prove(le(constant, whole)), _beyond(approach, whole, level)
        )
    if level is approach.t:
        return assume(le(constant, level))
    inner = _beyond(approach, exp(constant), level.args[0])
    return approach.close(lemma("large log", level.args[0], constant), inner)


def at_most_one(approach: Approach, monomial: Term) -> Term:
    """`monomial <= 1`, now known, for one that does not grow and has no weight above the line."""
    goal, exponents = le(monomial, 1), powers(monomial)
    if goal in approach.known or monomial is ONE:
        return goal
    plain = [g for g, q in exponents.items() if q < 0 and g.op != "exp"]
    if len(plain) < len(exponents) and not (plain := list(filter(is_weight, plain))):
        return vanishing(approach, fmpq(1), monomial)
    last = plain[-1] ** exponents[plain[-1]]
    step = lemma("negative power", plain[-1], exponents[plain[-1]])
    small, rest = approach.keep(step, _at_least_one(approach, plain[-1])), over(monomial, last)
    if rest is ONE:
        return small
    return approach.keep(combination(goal, (at_most_one(approach, rest),), (lt(0, rest), small)))


def vanishing(approach: Approach, constant: fmpq, monomial: Term) -> Term:
    """`constant * monomial <= 1`, now known, for a monomial that tends to 0."""
    scale, weights = parted(monomial)
    goal, exponents = le(constant * monomial, 1), powers(scale)
    if goal in approach.known:
        return goal
    if not approach.exponentials.isdisjoint(exponents):
        return approach.keep(law("compare logs", *goal.args), approach.prove(_logs(goal)))
    first, *others = sorted(exponents, key=rank)
    need(exponents[first] < 0)
    if not others:
        factor, order = constant * weights, -exponents[first]
        reached = approach.once(_beyond, factor ** (1 / order), first)
        large = approach.keep(lemma("large power", first, order, factor), reached)
        return approach.keep(combination(goal, (large, lt(0, scale))))
    last, count = others[-1], exponents[others[-1]]
    rest = over(monomial, last**count)
    if count < 0:
        small = at_most_one(approach, last**count)
        summands = (vanishing(approach, constant, rest),), (number(constant), lt(0, rest), small)
        return approach.keep(combination(goal, *summands))
    inner = last.args[0]
    share = -exponents[first] / 4 if inner is first else count
    step = lemma("log below a power", inner, count, share)
    loose, power = approach.keep(step, _at_least_one(approach, inner)), inner**share
    exact = number(count / share) ** count
    factor = rounded_up(need(value_of(exact)) * fmpq(101, 100))
    later = vanishing(approach, constant * factor, times(rest, of_powers({inner: share})))
    each = number(constant), lt(0, rest)
    rows = (later,), (*each, loose), (*each, lt(0, power), le(exact, factor))
    return approach.keep(combination(goal, *rows))


def _logs(comparison: Term) -> Term:
    return le(*map(log, comparison.args))


def _literal_value(constant: Term) -> arb | None:
    value = value_of(constant)
    return value if value is not None and value < _LARGEST_LITERAL else None


def whole_threshold(approach: Approach, theorem: Theorem) -> tuple[Term, Theorem]:
    """As `from_one_threshold`, with a whole number."""
    start, theorem = from_one_threshold(approach, theorem)
    if start.op == "num":
        past = evaluate(le(start, number(start.data.ceil())))
    else:
        past = approach.close(lemma("past the floor", start))
    whole = past.conclusion.args[1]
    return whole, using(theorem, linked(start, past, assume(le(whole, approach.t))))


def from_one_threshold(approach: Approach, theorem: Theorem) -> tuple[Term, Theorem]:
    """An N, and the theorem with `N <= t` for its only threshold."""
    wanted = theorem.hypotheses - approach.scope.hypotheses
    starts = sorted((h.args[0] for h in wanted if approach.is_threshold(h)), key=rank)
    values = {start: value for start in starts if (value := _literal_value(start)) is not None}
    open_ended = [start for start in starts if start not in values]
    last = max(values, key=lambda start: values[start].mid(), default=ONE)
    whole = reduce(lambda a, b: build("max", a, b), open_ended, last)
    reached, node = [assume(le(whole, approach.t))], whole
    while node is not last:
        above, node = reached[-1], node.args[0]
        for name in ("also below a maximum", "below a maximum"):
            step = approach.close(lemma(name, *above.conclusion.args[0].args))
            reached.append(linked(step.conclusion.args[0], step, above))
    base = reached[-1]
    reached += [linked(n, approach.prove(le(n, last)), base) for n in values if n is not last]
    return whole, using(theorem, *reached)
