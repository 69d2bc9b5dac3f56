"""Finite distributions, given by how many symbols have each probability."""

from collections.abc import Callable
from functools import cache, cached_property
from operator import mul, sub

from gtproofs.kernel import connectives
from gtproofs.kernel.connectives import all_of, exists, forall, unfolded
from gtproofs.kernel.logic import absurd, cases, next_integer
from gtproofs.kernel.terms import (
    FALSE,
    ZERO,
    Term,
    add,
    as_argument,
    bind,
    body_at,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    opposite,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjunction,
    for_all,
    linked,
    restated,
    resting_on,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import distribution, indicator, occurs, over_symbols, uniform
from gtproofs.logic.totals import Span
from gtproofs.prover.forward import (
    applied,
    by_algebra,
    folded,
    hence,
    meeting,
    obtained,
    selected,
    shown,
)
from gtproofs.prover.sampling.distribution import AVERAGE, P, u
from gtproofs.prover.sampling.weighted import Basic, arbitrary, series_over

x = variable("x")
BODY = arbitrary("f", (x,)).args[0]


class Levels:
    """The symbols up to `ends[0]` have probability `chances[0]`, and so on. Each is a variable.

    The theorems assume `description`, and comparisons among the variables: `valid`.
    """

    def __init__(self, count: int) -> None:
        self.chances = [variable(f"q{level}") for level in range(count)]
        self.ends = [variable(f"m{level}", integer=True) for level in range(count)]
        self._starts = [ZERO, *self.ends[:-1]]
        self._steps = [indicator(le(u, end)) for end in self.ends]
        drops = map(sub, self.chances, [*self.chances[1:], ZERO])
        self._formula = add(*map(mul, drops, self._steps))
        self.description = forall(u, eq(P(u), self._formula))
        self._rising = list(map(lt, self._starts, self.ends))
        self._falling = list(map(lt, [*self.chances[1:], ZERO], self.chances))

    def _weighted(self, values: list[Term]) -> Term:
        parts = zip(self._starts, self.ends, self.chances, values, strict=True)
        return add(*[(end - start) * chance * value for start, end, chance, value in parts])

    def probability(self, symbol: Term) -> Theorem:
        """As a choice between the chances."""
        return applied(assume(self.description), symbol)

    def _inside(self, level: int) -> list[Term]:
        return [le([ZERO, *self.ends][level] + 1, u), *[le(u, e) for e in self.ends[level:][:1]]]

    def _on(self, level: int) -> Theorem:
        """The probability of u on one level, or beyond the last."""
        known, values = [*self._inside(level), *self._rising], []
        for place, (end, step) in enumerate(zip(self.ends, self._steps, strict=True)):
            values.append(
                selected(step, hence(lt(end, u) if place < level else le(u, end), *known))
            )
        value = by_algebra(eq(self._formula, [*self.chances, ZERO][level]), *values)
        return linked(P(u), self.probability(u), value)

    def _by_level(self, prove: Callable[[int, Theorem], Theorem]) -> Theorem:
        """What `prove` concludes from the probability of u >= 1, whichever level that is on."""
        theorem = prove(len(self.ends), self._on(len(self.ends)))
        for level, end in reversed(list(enumerate(self.ends))):
            beyond = using(theorem, next_integer(end, u))
            theorem = cases(le(u, end), prove(level, self._on(level)), beyond)
        return theorem

    def _beyond(self, body: Term) -> Theorem:
        return series_over(u, self.ends[-1] + 1).expand(
            AVERAGE.weighed(body), [], hence(le(P(u), 0), self._on(len(self.ends)))
        )

    def _in_two_parts(self, body: Term, start: Term, end: Term, *parts: Theorem) -> Theorem:
        terms = function_of(u, AVERAGE.weighed(body))
        split = textbook("series from two parts", s=terms, m=start + 1, n=end + 1)
        return resting_on(shown(split, *self._rising), *parts)

    @cached_property
    def symbol_sum(self) -> Theorem:
        """The sum over symbols of `BODY`, level by level."""
        body = BODY(P(u))
        rest = self._beyond(body)
        for level in reversed(range(len(self.ends))):
            start, end, chance = self._starts[level], self.ends[level], self.chances[level]
            value, span = chance * BODY(chance), Span("sum", (start + 1, end))
            goal = eq(value, AVERAGE.weighed(body))
            each = hence(substitute(goal, {P(u): chance}), hence(lt(0, chance), *self._falling))
            constant = shown(span.fact("of a constant", a=value), *self._rising)
            same = Basic(span, u).same(goal.args[1], value, restated(goal, each, self._on(level)))
            same = resting_on(same, constant)
            split = self._in_two_parts(body, start, end, same, rest)
            total = (end - start) * value + rest.conclusion.args[1]
            rest = hence(eq(split.conclusion.args[0], total), split, same, constant, rest)
        goal = eq(over_symbols(x, BODY(x)), self._weighted(list(map(BODY, self.chances))))
        return folded(goal, hence(unfolded(goal, ["symbol_sum"]), rest), "symbol_sum")

    @cached_property
    def finite_average(self) -> Theorem:
        """The average of the sequence f is a finite sum."""
        body = arbitrary("f", (u,))
        total = bind("sum", (u,), AVERAGE.weighed(body), 1, self.ends[-1])
        rest = self._beyond(body)
        split = self._in_two_parts(body, ZERO, self.ends[-1], assume(defined(total)), rest)
        return hence(eq(AVERAGE.of(body), total), split, rest)

    @cached_property
    def is_distribution(self) -> Theorem:
        def is_above_next(level: int, here: Theorem) -> Theorem:
            goal, known = le(P(u + 1), P(u)), [*self._inside(level), *self._rising]
            proofs = []
            for own in range(level, min(level + 1, len(self.ends)) + 1):
                following = at(self._on(own), {u: u + 1})
                end = [le(u + 1, self.ends[level])] if level < len(self.ends) else []
                case = end if own == level else [opposite(end[0])]
                ranges = [
                    hence(substitute(h, {u: u + 1}), *known, *case) for h in self._inside(own)
                ]
                proofs.append(hence(goal, here, using(following, *ranges), *self._falling))
            return cases(end[0], *proofs) if end else proofs[0]

        sign = self._by_level(lambda _, here: hence(le(0, P(u)), here, *self._falling))
        falls = self._by_level(is_above_next)
        whole = written_out(at(self.symbol_sum, {BODY: function_of(x, 1)}), "symbol_sum")
        whole = linked(AVERAGE.of(1), whole, assume(eq(whole.conclusion.args[1], 1)))
        same = resting_on(AVERAGE.base.same(P(u), AVERAGE.weighed(1), sign), whole)
        parts = [for_all(u, part, le(1, u)) for part in (sign, falls)]
        theorem = conjunction(*parts, linked(same.conclusion.args[0], same, whole))
        return folded(distribution(as_argument(P)), theorem, "distribution")

    @cached_property
    def exists(self) -> Theorem:
        """Some distribution has this description."""
        stated = exists(P, distribution(as_argument(P)), self.description)
        both = using(
            connectives.conjoin(all_of(distribution(as_argument(P)), self.description)),
            self.is_distribution,
        )
        theorem = at(
            using(connectives.exhibit(stated, P), both), {P: function_of(u, self._formula)}
        )
        return meeting(theorem, (u,))

    @cached_property
    def occurring(self) -> Theorem:
        """A probability x that occurs is one of the chances."""
        goal = build("or", *[eq(x, chance) for chance in self.chances])

        def at_symbol(_: Theorem, positive: Theorem, is_x: Theorem) -> Theorem:
            def on_level(level: int, here: Theorem) -> Theorem:
                if level == len(self.ends):
                    return using(absurd(goal), hence(FALSE, positive, here))
                same = linked(x, is_x, here)
                return using(connectives.disjoin(goal, same.conclusion), same)

            return self._by_level(on_level)

        return obtained(u, written_out(assume(occurs(x)), "occurs"), at_symbol)

    @cached_property
    def is_uniform(self) -> Theorem:
        """If there is one level, and the variable x is its size."""
        known = [eq(x, self.ends[0]), eq(self.chances[0], 1 / x), *self._rising]
        stated = unfolded(uniform(x), ["uniform"])
        goal = body_at(stated.args[1], u).args[1]
        each = self._by_level(lambda level, here: hence(goal, here, *self._inside(level), *known))
        law = for_all(u, each, le(1, u))
        return folded(uniform(x), conjunction(hence(le(1, x), *known), law), "uniform")


levels = cache(Levels)
