"""How often a symbol is drawn: the multinomial law, from the independence of the draws."""

from collections.abc import Sequence
from itertools import combinations

from gtproofs.kernel.algebra import combination, identity
from gtproofs.kernel.connectives import define, forall, unfolded
from gtproofs.kernel.logic import absurd, cases, rewrite
from gtproofs.kernel.terms import (
    FALSE,
    ONE,
    SEQUENCE,
    Operand,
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
    mul,
    ne,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    flipped,
    for_all,
    linked,
    restated,
    resting_on,
    textbook,
    using,
)
from gtproofs.logic.sampling import DRAWS, OUTCOME, count, indicator, where
from gtproofs.logic.totals import Span
from gtproofs.prover.forward import (
    applied,
    by_algebra,
    by_induction,
    either_way,
    folded,
    hence,
    is_defined,
    meeting,
    obtained,
    selected,
    shown,
    with_values,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.distribution import AVERAGE, P, meaning, point_mass, u, w
from gtproofs.prover.sampling.folds import empty_sum, with_term
from gtproofs.prover.sampling.weighted import MEAN, Basic, combined

i, k, m, n = (variable(name, integer=True) for name in "ikmn")
x, y, z = map(variable, "xyz")
REST = variable("rest", integer=True)
_NEXT = DRAWS(n + 1, OUTCOME)


def factorial(number: Operand) -> Term:
    return build("factorial", number)


power_term = define("power_term", [y, x], where(le(0, y), x**y / factorial(y)))
"""x^m/m!, and 0 for m < 0."""


def counted(draws: Operand, symbol: Term) -> Term:
    return count(as_argument(DRAWS), draws, symbol, OUTCOME)


def seen(draws: Operand, symbol: Term, times: Operand) -> Term:
    return indicator(eq(counted(draws, symbol), times))


@proved_once
def _as_sum() -> Theorem:
    total = unfolded(counted(n, u), ["count"])
    exists = meeting(textbook("sum is defined", s=total.args[-1], m=1), (i,))
    return folded(eq(counted(n, u), total), using(identity(total, total), exists), "count")


@proved_once
def count_sign() -> Theorem:
    """0 <= the count of u in n draws."""
    draws = Basic(Span("sum", (ONE, n)), i)
    sign = draws.not_negative(body_at(_as_sum().conclusion.args[1], i))
    return hence(le(0, counted(n, u)), resting_on(sign, _as_sum()), _as_sum())


@proved_once
def with_no_draws() -> Theorem:
    """The count of u is 0."""
    total = at(_as_sum(), {n: 0})
    return linked(counted(0, u), total, shown(empty_sum(total.conclusion.args[1])))


@proved_once
def with_next_draw() -> Theorem:
    """The count of u in n + 1 draws, from that in n >= 0."""
    sums = _as_sum(), at(_as_sum(), {n: n + 1})
    longer = shown(with_term(sums[0].conclusion.args[1]), le(0, n))
    longer = using(resting_on(longer, *sums), is_defined(indicator(eq(_NEXT, u))))
    step = eq(counted(n + 1, u), counted(n, u) + indicator(eq(_NEXT, u)))
    return restated(step, longer, *sums)


@proved_once
def count_at_most() -> Theorem:
    """The count of u is at most n >= 0."""
    first, step = hence(le(counted(0, u), 0), with_no_draws()), with_next_draw()
    hit = hence(le(indicator(eq(_NEXT, u)), 1))
    return by_induction(
        n,
        0,
        first,
        lambda before: hence(le(counted(n + 1, u), n + 1), before, step, hit),
        le(counted(n, u), n),
    )


@proved_once
def counts_add_up() -> Theorem:
    """The counts of all the symbols add up to n >= 0."""
    share, drawn = 1 / P(u), indicator(eq(_NEXT, u))

    def claim(draws: Operand) -> Term:
        return eq(AVERAGE.of(counted(draws, u) * share), draws)

    def one_symbol(is_w: Theorem, *supported: Theorem) -> Theorem:
        alone = using(point_mass(w, 1 / P(w)), hence(defined(1 / P(w)), supported[1]))
        here = restated(eq(P(u), P(w)), identity(P(w), P(w)), assume(eq(u, w)))
        each = either_way(
            eq(u, w),
            lambda case: hence(
                eq(where(eq(u, w), 1 / P(w)), drawn * share),
                *(case, is_w, supported[1], lt(0, P(u))),
                *[here] * (case.op == "eq"),
            ),
        )
        same = resting_on(AVERAGE.same(drawn * share, where(eq(u, w), 1 / P(w)), each), alone)
        return hence(eq(AVERAGE.of(drawn * share), 1), same, alone, supported[1])

    def step(before: Theorem) -> Theorem:
        once = obtained(w, applied(meaning().in_support, n + 1, OUTCOME), one_symbol)
        parts = [(ONE, counted(n, u) * share), (ONE, drawn * share)]
        linear = AVERAGE.expand(counted(n + 1, u) * share, parts, with_next_draw())
        return hence(claim(n + 1), resting_on(linear, before, once), before, once)

    return by_induction(
        n, 0, AVERAGE.expand(counted(0, u) * share, [], with_no_draws()), step, claim(n)
    )


@proved_once
def power_terms() -> dict[str, Theorem]:
    """For an integer m."""
    term, names = power_term(m, x), ["power_term"]
    statements = {
        "vanishes": [eq(term, 0), lt(m, 0)],
        "starts": [eq(term, 1), eq(m, 0)],
        "value": [eq(term, x**m / factorial(m)), le(0, m)],
        "recurs": [eq(m * term, x * power_term(m - 1, x))],
    }
    return {
        name: folded(goal, hence(unfolded(goal, names), *conditions), *names)
        for name, (goal, *conditions) in statements.items()
    }


def _term(name: str, times: Term, chance: Term) -> Theorem:
    return at(power_terms()[name], {m: times, x: chance})


@proved_once
def _one_more() -> Theorem:
    hit = indicator(eq(z, u))
    either = hit * indicator(eq(x, k - 1)) + (1 - hit) * indicator(eq(x, k))
    goal, step = eq(indicator(eq(y, k)), either), assume(eq(y, x + hit))
    return either_way(eq(z, u), lambda case: hence(goal, case, step, selected(hit, assume(case))))


def _next_is_independent(past: Term, future: Term, symbols: Sequence[Term]) -> Theorem:
    """E[past future] = E[past] E[future], for terms in these counts and in the next draw."""
    s = variable_of("s", SEQUENCE)
    sums = {counted(n, a): bind("sum", (i,), indicator(eq(s(i), a)), 1, n) for a in symbols}
    blocks = {"F": substitute(past, sums), "G": substitute(future, {_NEXT: s(n + 1)})}
    fact = textbook(
        "independent blocks", X=DRAWS, **{F: function_of(s, t) for F, t in blocks.items()}
    )
    early, late = where(le(i, n), DRAWS(i, OUTCOME)), where(lt(n, n + 1), _NEXT)
    equations = [hence(eq(_NEXT, late), hence(lt(n, n + 1)))]
    for symbol in symbols:
        whole, plain = at(_as_sum(), {u: symbol}), indicator(eq(DRAWS(i, OUTCOME), symbol))
        each = using(
            rewrite(plain, eq(DRAWS(i, OUTCOME), early)),
            hence(eq(DRAWS(i, OUTCOME), early), le(i, n)),
        )
        same = Basic(Span("sum", (ONE, n)), i).same(each.conclusion.args[1], plain, each)
        equations.append(linked(counted(n, symbol), whole, resting_on(same, whole)))
    rewritten = [
        using(rewrite(t, *[e.conclusion for e in equations]), *equations)
        for t in (past, future, past * future)
    ]
    means = [MEAN.same(*e.conclusion.args[::-1], e) for e in rewritten[:2]]
    product = mul(*[e.conclusion.args[0] for e in means])
    fact = using(fact, meaning().independent, is_defined(product, *means))
    both = resting_on(MEAN.same(*rewritten[2].conclusion.args, flipped(rewritten[2])), fact)
    return restated(
        eq(MEAN.of(past * future), MEAN.of(past) * MEAN.of(future)),
        linked(MEAN.of(past * future), both, fact),
        *[flipped(e) for e in means],
    )


def _seen_next(symbol: Term, times: Term) -> Theorem:
    """Whether the symbol is seen so often in n + 1 draws, by the first n and the next."""
    counts = {x: counted(n, symbol), y: counted(n + 1, symbol)}
    factor = at(_one_more(), {**counts, z: _NEXT, u: symbol, k: times})
    return using(resting_on(factor, at(with_next_draw(), {u: symbol})), is_defined(_NEXT))


def _chance_to_miss(symbols: Sequence[Term]) -> list[Theorem]:
    """The chance that the next draw is each of these distinct symbols, then that it is none."""
    hits = [indicator(eq(_NEXT, symbol)) for symbol in symbols]
    chances = [applied(meaning().law, n + 1, symbol) for symbol in symbols]
    unit, missed = textbook("mean of a constant", a=1), 1 - add(*hits)
    parts = [(ONE, ONE), *[(-ONE, hit) for hit in hits]]
    linear = MEAN.expand(missed, parts, identity(combined(parts), missed))
    goal = eq(MEAN.of(missed), 1 - add(*map(P, symbols)))
    return [*chances, hence(goal, resting_on(linear, unit, *chances), unit, *chances)]


def after_one_more(symbols: Sequence[Term], first: Term, later: Term) -> Theorem:
    """The chance that the first symbol has one count now, and the last another after one more draw.

    It is given by two chances for the first n draws, which are assumed to be defined.
    """
    past, symbol, summands, values = seen(n, symbols[0], first), symbols[-1], [], []
    for times, chance in zip((later - 1, later), _chance_to_miss([symbol]), strict=True):
        event, (draw, share) = past * seen(n, symbol, times), chance.conclusion.args
        draw = body_at(draw, OUTCOME)
        product = resting_on(_next_is_independent(event, draw, symbols), chance)
        values.append(restated(eq(MEAN.of(event * draw), MEAN.of(event) * share), product, chance))
        summands.append((ONE, event * draw))
    event = past * seen(n + 1, symbol, later)
    each = by_algebra(eq(combined(summands), event), _seen_next(symbol, later))
    linear = resting_on(MEAN.expand(event, summands, each), *values)
    total = add(*[value.conclusion.args[1] for value in values])
    return restated(eq(MEAN.of(event), total), linear, *values)


class Multinomial:
    """The law of the counts of so many distinct symbols, each at least 1, in n >= 0 draws."""

    def __init__(self, size: int) -> None:
        self.symbols, self.times = (
            [variable(f"{stem}{place}", integer=True) for place in range(size)] for stem in "sk"
        )
        self._all_times = [*self.times, REST]
        self._chances = [*map(P, self.symbols), 1 - add(*map(P, self.symbols))]

    def _event(self, draws: Operand, times: Sequence[Term]) -> Term:
        return mul(*[seen(draws, *pair) for pair in zip(self.symbols, times, strict=False)])

    def _terms(self, times: Sequence[Term]) -> list[Term]:
        return list(map(power_term, times, self._chances))

    def _equation(self, draws: Operand) -> Term:
        chance = MEAN.of(self._event(draws, self.times))
        return eq(chance, factorial(draws) * mul(*self._terms(self._all_times)))

    def _adds_up(self, draws: Operand) -> Term:
        return eq(add(*self._all_times), draws)

    def law(self) -> Theorem:
        """The chance of these counts, where REST is the number of the other draws."""
        claim = forall(self._all_times, self._equation(n), self._adds_up(n))
        base = for_all(self._all_times, self._with_no_draws(), self._adds_up(0))
        return applied(by_induction(n, 0, base, self._step, claim), *self._all_times)

    def _with_no_draws(self) -> Theorem:
        event, value = self._event(0, self.times), self._equation(0).args[1]
        goal, pairs = eq(value, event), list(zip(self._all_times, self._chances, strict=True))
        firsts = [at(with_no_draws(), {u: symbol}) for symbol in self.symbols]

        def factor(place: int, case: Term) -> Theorem:
            is_seen = seen(0, self.symbols[place], self.times[place])
            stated = build(case.op, *is_seen.args[0].args)
            return selected(is_seen, hence(stated, case, firsts[place]))

        def vanishing(place: int, zero: Theorem, *known: Term) -> Theorem:
            """The numbers add up to 0 and are not all 0, so one of them is negative."""
            if place == len(pairs):
                return using(absurd(goal), hence(FALSE, self._adds_up(0), *known))
            times, chance = pairs[place]
            nought = by_algebra(goal, zero, _term("vanishes", times, chance))
            return cases(lt(times, 0), nought, vanishing(place + 1, zero, *known, le(0, times)))

        zeros = [eq(times, 0) for times in self.times]
        starts = [shown(_term("starts", *pair), self._adds_up(0), *zeros) for pair in pairs]
        ones = [factor(place, zero) for place, zero in enumerate(zeros)]
        theorem = by_algebra(goal, *ones, *starts, hence(eq(factorial(0), 1)))
        for place, times in enumerate(self.times):
            other = vanishing(0, factor(place, ne(times, 0)), ne(times, 0))
            theorem = cases(zeros[place], theorem, other)
        exists = [_term("recurs", *pair) for pair in pairs]
        theorem = using(resting_on(theorem, *exists), hence(defined(factorial(0))))
        unit = textbook("mean of a constant", a=1)
        scaled = resting_on(MEAN.expand(event, [(value, ONE)], theorem), unit)
        scaled = using(scaled, is_defined(value, *exists))
        return linked(
            MEAN.of(event),
            scaled,
            resting_on(by_algebra(eq(value * MEAN.of(1), value), unit), scaled),
        )

    def _step(self, before: Theorem) -> Theorem:
        hits = [indicator(eq(_NEXT, symbol)) for symbol in self.symbols]
        chances, missed = _chance_to_miss(self.symbols), 1 - add(*hits)
        summands, values = [], []
        for place, (hit, chance) in enumerate(zip([*hits, missed], chances, strict=True)):
            fewer = [t - 1 if other == place else t for other, t in enumerate(self._all_times)]
            earlier = applied(before, *fewer)
            (adds_up,) = earlier.hypotheses - before.hypotheses
            earlier = using(earlier, hence(adds_up, self._adds_up(n + 1)))
            event = self._event(n, fewer)
            product = resting_on(_next_is_independent(event, hit, self.symbols), earlier, chance)
            stated = eq(MEAN.of(event * hit), earlier.conclusion.args[1] * self._chances[place])
            values.append(restated(stated, product, earlier, chance))
            summands.append((ONE, event * hit))
        event = self._event(n + 1, self.times)
        each = self._by_next_draw(eq(combined(summands), event), hits)
        linear = resting_on(MEAN.expand(event, summands, each), *values)
        total = add(*[value.conclusion.args[1] for value in values])
        chance = restated(eq(MEAN.of(event), total), linear, *values)
        theorem = linked(MEAN.of(event), chance, resting_on(self._recurrence(total), chance))
        return for_all(self._all_times, theorem, self._adds_up(n + 1))

    def _by_next_draw(self, goal: Term, hits: Sequence[Term]) -> Theorem:
        factors = list(map(_seen_next, self.symbols, self.times))
        opened = with_values(goal, *factors)
        theorem = by_algebra(opened, *[selected(h, assume(ne(*h.args[0].args))) for h in hits])
        for symbol in self.symbols:
            known = [eq(_NEXT, symbol), *self.distinct()]
            signs = [
                hence((eq if other is symbol else ne)(_NEXT, other), *known)
                for other in self.symbols
            ]
            theorem = cases(known[0], by_algebra(opened, *map(selected, hits, signs)), theorem)
        return restated(goal, theorem, *factors)

    def distinct(self) -> list[Term]:
        return [ne(*pair) for pair in combinations(self.symbols, 2)]

    def _recurrence(self, total: Term) -> Theorem:
        terms, grows = self._terms(self._all_times), eq(factorial(n + 1), (n + 1) * factorial(n))
        lemmas = [
            _term("recurs", *pair) for pair in zip(self._all_times, self._chances, strict=True)
        ]
        summands = [(grows, -ONE, *terms), (self._adds_up(n + 1), factorial(n), *terms)]
        for place, lemma in enumerate(lemmas):
            summands.append((lemma.conclusion, -factorial(n), *terms[:place], *terms[place + 1 :]))
        goal = eq(total, self._equation(n + 1).args[1])
        return resting_on(combination(goal, *summands), hence(grows, le(0, n)), *lemmas)


@proved_once
def _multinomial(size: int) -> Theorem:
    return Multinomial(size).law()


def chance_of_counts(draws: Term, symbols: Sequence[Term], times: Sequence[Term]) -> Theorem:
    """The chance of these counts: draws! times a `power_term` for each, and for the rest."""
    names, rest = Multinomial(len(symbols)), draws - add(*times)
    values = dict(zip([*names.symbols, *names.times], [*symbols, *times], strict=True))
    theorem = at(_multinomial(len(symbols)), {**values, n: draws, REST: rest})
    return using(theorem, identity(add(*times, rest), draws))
