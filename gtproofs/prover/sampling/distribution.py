"""What `SAMPLING` says, and the first lemmas on averages over the symbols."""

from typing import NamedTuple

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.logic import cases, restate, rewrite
from gtproofs.kernel.terms import (
    ONE,
    Operand,
    Term,
    add,
    eq,
    function_of,
    le,
    lt,
    ne,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, conjuncts, linked, resting_on, textbook, using, written_out
from gtproofs.logic.sampling import PROBABILITIES, SAMPLING, where
from gtproofs.logic.totals import Span
from gtproofs.prover.forward import applied, hence, is_defined, obtained, shown
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.weighted import Basic, Nested, Weighted, combined, series_over

P = PROBABILITIES
u, v, w = (variable(f"#{name}", integer=True) for name in "uvw")  # symbols
c = variable("c")


class Meaning(NamedTuple):
    not_negative: Theorem
    decreasing: Theorem
    whole: Theorem
    independent: Theorem
    in_support: Theorem
    law: Theorem


@proved_once
def meaning() -> Meaning:
    """The parts of `SAMPLING`, in the order of its definition."""
    halves = written_out(assume(SAMPLING), "sampling")
    return Meaning(*conjuncts(written_out(halves, "distribution", "drawn_from")))


def average(symbol: Term) -> Weighted:
    """Over the symbols of positive probability, each with that weight."""
    return Weighted(series_over(symbol), lt(0, P(symbol)), P(symbol))


def in_support(symbol: Term) -> list[Term]:
    return [le(1, symbol), lt(0, P(symbol))]


AVERAGE = average(u)
PARTNERS = Weighted(average(v), ne(u, v))
PAIRS = Nested(AVERAGE, PARTNERS)


@proved_once
def whole_mass() -> Theorem:
    """The average of 1 is 1."""
    facts = meaning()
    same = AVERAGE.base.same(AVERAGE.weighed(1), P(u), applied(facts.not_negative, u))
    return linked(AVERAGE.of(1), resting_on(same, facts.whole), facts.whole)


@proved_once
def lone_term() -> Theorem:
    """A series whose only term is c, at w >= 1."""
    body = where(eq(u, w), c)
    terms = function_of(u, body)
    after = series_over(u, w + 1).expand(body, [])
    before = Basic(Span("sum", (ONE, w - 1)), u).expand(body, [])
    only = shown(textbook("sum of one term", s=terms, n=w))
    only = using(only, *[hence(h) for h in only.hypotheses])
    rest = shown(textbook("series from two parts", s=terms, m=w, n=w + 1))
    rest = using(rest, *[hence(h, only, after) for h in rest.hypotheses])
    whole = textbook("series from two parts", s=terms, m=1, n=w)
    whole = using(whole, *[hence(h, before, rest) for h in whole.hypotheses if h.op == "defined"])
    return hence(eq(series_over(u).of(body), c), whole, rest, only, after, before)


@proved_once
def _point_mass() -> Theorem:
    body, alone = where(eq(u, w), c), at(lone_term(), {c: P(w) * c})
    here = restate(eq(P(u), P(w)), eq(P(w), P(w)), eq(u, w))
    here = using(here, identity(P(w), P(w)))
    goal = eq(where(eq(u, w), P(w) * c), AVERAGE.weighed(body))
    each = cases(eq(u, w), hence(goal, eq(u, w), here, lt(0, P(w))), hence(goal, ne(u, w)))
    same = AVERAGE.base.same(AVERAGE.weighed(body), where(eq(u, w), P(w) * c), each)
    return linked(AVERAGE.of(body), resting_on(same, alone), alone)


def point_mass(symbol: Term, value: Operand) -> Theorem:
    """The average of what is `value` at one symbol of the support, and 0 elsewhere."""
    return at(_point_mass(), {w: symbol, c: value})


@proved_once
def at_most_whole(count: int) -> Theorem:
    """The probability of u, or those of the distinct symbols u and v, add up to at most 1."""
    symbols = [variable(f"s{place}", integer=True) for place in range(count)]
    masses = [point_mass(symbol, 1) for symbol in symbols]
    parts = [(ONE, ONE), *[(-ONE, where(eq(u, symbol), 1)) for symbol in symbols]]
    body, distinct = combined(parts), [assume(ne(*symbols))] if count > 1 else []
    rest = resting_on(AVERAGE.expand(body, parts), whole_mass(), *masses)
    sign = resting_on(AVERAGE.not_negative(body, *distinct), rest)
    theorem = hence(le(add(*map(P, symbols)), 1), rest, sign, whole_mass(), *masses)
    return at(theorem, dict(zip(symbols, (u, v), strict=False)))


def positive_average(body: Term, positive: Theorem) -> Theorem:
    """The average, if defined, is positive, as `positive` shows each term to be."""

    def at_a_draw(_: Theorem, *supported: Theorem) -> Theorem:
        there = using(at(positive, {u: w}), *supported)
        value = substitute(body, {u: w})
        alone = using(resting_on(point_mass(w, value), there), *supported)
        alone = using(alone, is_defined(value, there))
        goal = le(where(eq(u, w), value), body)
        same = using(
            rewrite(body, eq(u, w)), *[is_defined(h.args[0], positive) for h in needs(body)]
        )
        each = cases(eq(u, w), hence(goal, eq(u, w), same), hence(goal, ne(u, w), positive))
        above = resting_on(AVERAGE.ordered(where(eq(u, w), value), body, each), alone)
        return hence(lt(0, AVERAGE.of(body)), above, alone, there, supported[1])

    return obtained(w, applied(meaning().in_support, 1, 0), at_a_draw)
