"""The generating function of the missing mass is at most what independent symbols would give.

This is the negative association of the events that the symbols are unseen, by induction on the
draws. Kearns and Saul's inequality then bounds each factor.
"""

from gtproofs.kernel.connectives import define, forall, unfolded
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import absolute, exp, log
from gtproofs.kernel.terms import (
    ONE,
    SEQUENCE,
    ZERO,
    Term,
    as_argument,
    body_at,
    build,
    eq,
    function_of,
    le,
    lt,
    ne,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, for_all, restated, written_out
from gtproofs.logic.sampling import OUTCOME, indicator, mass, over_symbols, where
from gtproofs.prover.concentration.draws import (
    by_symbol,
    counts_in,
    drawn,
    finite_average,
    finite_mean,
    is_bounded,
    one_more_draw,
    reads_only,
    s,
    sampled,
    t,
)
from gtproofs.prover.concentration.sums import Sequence, total
from gtproofs.prover.concentration.truncation import confined, first, is_moderate, truncated, whole
from gtproofs.prover.forward import applied, folded, hence
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import counted, seen, with_no_draws
from gtproofs.prover.sampling.distribution import AVERAGE, P, point_mass, u, v, whole_mass
from gtproofs.prover.sampling.folds import empty_sum, last_term
from gtproofs.prover.sampling.moments import as_average, first_moment
from gtproofs.prover.sampling.weighted import MEAN, combined
from gtproofs.prover.shipped import shipped

m, n = (variable(name, integer=True) for name in "mn")
h, q, x, y, z, rate, sign = map(variable, (*"hqxyz", "rate", "sign"))
c = variable_of("c", SEQUENCE)
coin = define("coin", [q, h], log(1 - q + q * exp(h)))
"""The logarithm of the mean of exp(h B), where B is 1 with probability q and otherwise 0."""


def _of_coin(goal: Term, *conditions: Term) -> Theorem:
    plain = unfolded(goal, ["coin"])
    return folded(goal, hence(plain, le(0, q), le(q, 1), *conditions), "coin")


def _by_exp(g: Given, low: Term, high: Term, *cited: Theorem) -> Theorem:
    """low <= high, from what the cited say of their exponentials."""
    below = g.prove(le(exp(low), exp(high)), *cited)
    rising = law("exp increases strictly", high, low)
    return g.either(le(low, high), lt(high, low), lambda _: [below, rising])


@proved_once
def _coin_laws() -> dict[str, Theorem]:
    value = _of_coin(eq(exp(coin(q, h)), 1 - q + q * exp(h)))
    g = Given(le(0, q), le(q, 1)).also(value)
    up, down = (
        [_by_exp(g.also(case), *ends, value) for ends in pairs]
        for case, pairs in (
            (le(0, h), [(ZERO, coin(q, h)), (coin(q, h), h)]),
            (lt(h, 0), [(h, coin(q, h)), (coin(q, h), ZERO)]),
        )
    )
    size = g.either(le(absolute(coin(q, h)), absolute(h)), le(0, h), lambda _: up, lambda _: down)
    kept = g.also(le(0, sign * h)).either(
        le(0, sign * coin(q, h)), le(0, h), lambda _: up, lambda _: down
    )
    g = g.also(le(0, y), le(y, 1))
    outer, joint = at(value, {q: y, h: coin(q, h)}), at(value, {q: z})
    g = g.also(eq(z, q * y)).also(outer, joint)
    twice = coin(y, coin(q, h)), coin(z, h)
    same = g.prove(
        eq(*map(exp, twice)),
        outer,
        joint,
        g.times(value, y),
        g.times(assume(eq(z, q * y)), exp(h) - 1),
    )
    return {
        "value": value,
        "size": for_all([q, h], size, le(0, q), le(q, 1)),
        "sign": kept,
        "twice": g.prove(eq(*twice), _by_exp(g, *twice, same), _by_exp(g, *twice[::-1], same)),
        "none": _of_coin(eq(coin(q, h), 0), eq(h, 0)),
        "sure": _of_coin(eq(coin(q, h), h), eq(q, 1)),
    }


def _coin(name: str, chance: Term, size: Term, *more: tuple[Term, Term]) -> Theorem:
    return at(_coin_laws()[name], {q: chance, h: size, **dict(more)})


def _of_one_sign(c: Sequence) -> Term:
    return forall(v, le(0, sign * c(v)), le(1, v))


def _given(*facts: Term) -> Given:
    return sampled(ne(sign, 0), *facts).always(_coin_laws()["size"])


def _chosen(symbols: Term, c: Sequence, choice: Sequence) -> Term:
    return total(v, 1, symbols, c(v) * choice(v))


def _bounded_by(g: Given, symbols: Term, c: Sequence, choice: Sequence) -> Theorem:
    """For a choice of zeros and ones."""
    sizes = _chosen(symbols, c, choice), total(v, 1, symbols, absolute(c(v)))
    return g.prove(le(*map(exp, sizes)), g.termwise(le(*sizes), v))


def _others(v: Term) -> Term:
    return indicator(ne(v, u))


def _with_average(g: Given, symbols: Term, c: Sequence) -> Given:
    top = exp(total(v, 1, symbols, absolute(c(v))))
    body = exp(_chosen(symbols, c, _others))
    return g.also(finite_average(g, body, top, lambda g: _bounded_by(g, symbols, c, _others)))


@proved_once
def _same_sign() -> Theorem:
    pairs = (ONE, exp(h)), (exp(y), exp(x))
    return Given(ne(sign, 0), le(0, sign * h), le(sign * y, sign * x)).either(
        le(0, (exp(h) - 1) * (exp(x) - exp(y))),
        lt(0, sign),
        lambda g: [g.prove(le(low, high)) for low, high in pairs],
        lambda g: [g.prove(le(high, low)) for low, high in pairs],
    )


@shipped
def _one_draw() -> Theorem:
    g = _given().always(_of_one_sign(c))

    def rest(symbols: Term) -> Term:
        return exp(_chosen(symbols, c, _others))

    def bound(symbols: Term) -> Term:
        return total(v, 1, symbols, coin(1 - P(v), c(v)))

    def base(g: Given) -> list[Theorem]:
        nothing = empty_sum(rest(ZERO).args[0])
        terms = by_symbol(
            _with_average(g, ZERO, c), "le", [(ONE, ONE), (-ONE, rest(ZERO))], lambda _: nothing
        )
        return [terms, whole_mass(), empty_sum(bound(ZERO))]

    def step(g: Given, before: Theorem) -> list[Theorem]:
        g, last, full = _with_average(g, m + 1, c), m + 1, total(v, 1, m, c(v))
        rise, factor, spot = exp(c(last)) - 1, coin(1 - P(last), c(last)), where(eq(u, last), 1)
        alone = g.either(
            eq(AVERAGE.of(spot), P(last)),
            lt(0, P(last)),
            lambda _: point_mass(last, 1),
            lambda g: AVERAGE.expand(
                spot,
                [],
                g.also(*AVERAGE.conditions).either(
                    eq(0, spot), eq(u, last), lambda _: rewrite(P(u), eq(u, last))
                ),
            ),
        )
        kept = 1 - (1 - P(last)) + (1 - P(last)) * exp(c(last))
        parts = [
            (kept, rest(m)),
            (rise * exp(full) * P(last), ONE),
            (-rise * exp(full), spot),
            (-ONE, rest(m + 1)),
        ]
        partial, longer = rest(m).args[0], last_term(rest(m + 1).args[0])

        def there(g: Given) -> list[Theorem]:
            same = g.termwise(eq(partial, full), v)
            whole = g.prove(eq(rest(m + 1), exp(full)), longer, same)
            return [whole, g.times(g.prove(eq(rest(m), exp(full)), same), kept)]

        def elsewhere(g: Given) -> list[Theorem]:
            own = applied(assume(_of_one_sign(c)), v)
            ordered = g.termwise(le(sign * partial, sign * full), v, lambda _: own)
            alike = at(_same_sign(), {h: c(last), x: full, y: partial})
            alike = g.also(ordered, at(own, {v: last})).close(alike)
            return [
                g.prove(eq(rest(m + 1), exp(c(last)) * rest(m)), longer),
                g.times(alike, P(last)),
            ]

        terms = by_symbol(
            g.also(alone),
            "le",
            parts,
            lambda g: g.either(le(0, combined(parts)), eq(u, last), there, elsewhere),
        )
        value = g.close(_coin("value", 1 - P(last), c(last)))
        product = g.prove(
            eq(exp(bound(m + 1)), exp(bound(m)) * exp(factor)), last_term(bound(m + 1))
        )
        return [
            terms,
            g.times(alone, rise * exp(full)),
            g.times(whole_mass(), rise * exp(full) * P(last)),
            g.times(before, kept),
            g.times(value, exp(bound(m))),
            product,
        ]

    return g.induction(le(AVERAGE.of(rest(m)), exp(bound(m))), m, 0, base, step)


def _missed(chance: Term, draws: Term) -> Term:
    return (1 - chance) ** draws


def _unseen(counts: Sequence) -> Sequence:
    return lambda v: indicator(eq(counts(v), 0))


@shipped
def _associated() -> Theorem:
    g = _given(le(0, m))

    def mean(draws: Term, c: Sequence, *earlier: Sequence) -> Term:
        return MEAN.of(exp(_chosen(m, c, _unseen(counts_in(draws, *earlier)))))

    def factor(draws: Term, c: Sequence) -> Sequence:
        return lambda v: coin(_missed(P(v), draws), c(v))

    def bound(draws: Term, c: Sequence) -> Term:
        return total(v, 1, m, factor(draws, c)(v))

    def claim(draws: Term) -> Term:
        return forall(c, le(mean(draws, c), exp(bound(draws, c))), _of_one_sign(c))

    top = exp(total(v, 1, m, absolute(c(v))))

    def base(g: Given) -> Theorem:
        g = g.always(_of_one_sign(c))
        choice = _unseen(counts_in(0))
        cited = at(with_no_draws(), {u: v}), _coin("sure", _missed(P(v), ZERO), c(v))
        same = g.termwise(eq(_chosen(m, c, choice), bound(ZERO, c)), v, lambda _: cited)
        g = g.also(
            finite_mean(g, exp(_chosen(m, c, choice)), top, lambda g: _bounded_by(g, m, c, choice))
        )
        return g.termwise(le(mean(ZERO, c), exp(bound(ZERO, c))), OUTCOME, lambda _: same)

    def step(g: Given, before: Theorem) -> list[Theorem]:
        def functional(counts: Sequence) -> Term:
            return exp(_chosen(m, c, _unseen(counts)))

        def equal(g: Given) -> Theorem:
            agree = applied(assume(forall(v, eq(s(v), t(v)))), v)
            return g.termwise(eq(functional(s).args[0], functional(t).args[0]), v, lambda _: agree)

        g = g.always(_of_one_sign(c))
        g = g.also(
            g.every(reads_only(functional), (s, t), equal),
            g.every(is_bounded(functional, top), (s,), lambda g: _bounded_by(g, m, c, _unseen(s))),
        )
        parts, earlier = g.close(one_more_draw(functional, top, n)), factor(n, c)
        rest = _chosen(m, earlier, _others)

        def fewer(v: Term) -> Term:
            return c(v) * _others(v)

        def each(g: Given) -> list[Theorem]:
            own = applied(assume(_of_one_sign(c)), v)
            g = g.also(g.every(_of_one_sign(fewer), (v,), lambda _: own))
            had = g.close(applied(before, function_of(v, fewer(v))))
            sums = [body_at(each, OUTCOME).args[0] for each in (mean(n, c, drawn), mean(n, fewer))]
            same = g.termwise(eq(*sums), v)
            means = g.also(had).termwise(
                eq(mean(n, c, drawn), mean(n, fewer)), OUTCOME, lambda _: same
            )
            size = applied(_coin_laws()["size"], _missed(P(v), n), fewer(v))
            bounds = g.termwise(eq(bound(n, fewer), rest), v, lambda _: size)
            return [had, means, g.prove(eq(exp(bound(n, fewer)), exp(rest)), bounds)]

        g = _with_average(g.also(parts), m, earlier)
        terms = by_symbol(g, "le", [(ONE, exp(rest)), (-ONE, mean(n, c, drawn))], each)
        signs = _coin("sign", _missed(P(v), n), c(v))
        g = g.also(
            g.every(
                _of_one_sign(earlier),
                (v,),
                lambda g: g.close(signs, applied(assume(_of_one_sign(c)), v)),
            )
        )
        once = g.close(at(_one_draw(), {c: function_of(v, earlier(v))}))
        twice = _coin("twice", _missed(P(v), n), c(v), (y, 1 - P(v)), (z, _missed(P(v), n + 1)))
        same = g.termwise(eq(once.conclusion.args[1].args[0], bound(n + 1, c)), v, lambda _: twice)
        return [
            parts,
            terms,
            once,
            g.prove(eq(once.conclusion.args[1], exp(bound(n + 1, c))), same),
        ]

    inducted = g.induction(
        claim(n),
        n,
        0,
        lambda g: g.every(claim(ZERO), (c,), base),
        lambda g, before: g.every(claim(n + 1), (c,), lambda g: step(g, before)),
    )
    return applied(inducted, as_argument(c))


def _factor(chance: Term) -> Term:
    return coin(_missed(chance, n), rate * chance)


_MISSING, _FACTORS = mass(n, 0), AVERAGE.of(_factor(P(u)) / P(u))


@shipped
def _generating() -> Theorem:
    g, size = sampled(le(0, n)).always(_coin_laws()["size"]), 2 * absolute(rate)

    def gain(chance: Term, times: Term) -> Term:
        return rate * chance * indicator(eq(times, 0)) - _factor(chance)

    def head(g: Given) -> list[Theorem]:
        scale = function_of(v, rate * P(v))
        known = g.close(at(_associated(), {c: scale, sign: build("ite", le(0, rate), 1, -1)}))
        mean, top = known.conclusion.args
        own, inner = body_at(mean, OUTCOME).args[0], confined(m, n, gain, counts_in(n))
        same = g.termwise(
            eq(first(m, gain, counts_in(n)), own - top.args[0]),
            u,
            lambda _: _coin("none", _missed(P(u), n), rate * P(u)),
            where=le(P(u), 0),
        )
        each = g.prove(le(absolute(inner), exp(own) / top), same)
        scaled = g.also(known).close(
            MEAN.expand(exp(own) / top, [(1 / top, exp(own))], g.prove(eq(own, own)))
        )
        less = g.also(scaled).close(MEAN.dominate(inner, exp(own) / top, each))
        return [less, scaled, g.times(known, 1 / top)]

    heads = forall(m, le(MEAN.of(confined(m, n, gain, counts_in(n))), 1), le(0, m))
    g = g.also(g.every(heads, (m,), head), g.prove(is_moderate(gain, size)))
    bound, own = g.close(truncated(gain, size, ONE)), as_average(_MISSING)
    g = g.also(bound, own, finite_average(g, _factor(P(u)) / P(u), absolute(rate)))
    parts = [(rate, seen(n, u, 0)), (-ONE, _factor(P(u)) / P(u))]
    body = gain(P(u), counted(n, u)) / P(u)
    linear = g.close(
        AVERAGE.expand(body, parts, g.also(*AVERAGE.conditions).prove(eq(combined(parts), body)))
    )
    exponent = g.prove(eq(rate * _MISSING, _FACTORS + whole(gain, n)), linear, g.times(own, rate))
    each = g.prove(eq(exp(_FACTORS) * exp(whole(gain, n)), exp(rate * _MISSING)), exponent)
    scaled = g.close(
        MEAN.expand(exp(rate * _MISSING), [(exp(_FACTORS), exp(whole(gain, n)))], each)
    )
    return g.prove(
        le(MEAN.of(exp(rate * _MISSING)), exp(_FACTORS)), scaled, g.times(bound, exp(_FACTORS))
    )


@shipped
def product_bound() -> Theorem:
    """`_generating`, in the notions that a statement can use."""
    g = sampled(le(0, n)).always(_coin_laws()["size"]).also(_generating())
    plain = unfolded(_factor(x), ["coin"])
    named = over_symbols(x, plain / x)
    inside = g.also(*AVERAGE.conditions)
    each = inside.meaning(_factor(P(u)))
    body = each.conclusion.args[1] / P(u)
    same = g.close(AVERAGE.same(body, _factor(P(u)) / P(u), inside.times(each, 1 / P(u))))
    goal = le(MEAN.of(exp(rate * _MISSING)), exp(named))
    return folded(goal, restated(unfolded(goal, ["symbol_sum"]), _generating(), same), "symbol_sum")


@shipped
def _kearns_saul() -> Theorem:
    """Where q is at most exp(-y), the coin is sub-Gaussian with variance 1/(2 y)."""
    g, value = Given(le(0, q), lt(0, y), le(q, exp(-y))), _coin_laws()["value"]
    g = g.also(g.prove(lt(q, 1))).also(value)
    goal = le(coin(q, h), q * h + h**2 / (4 * y))

    def above(g: Given) -> list[Theorem]:
        exponent = q * h + h**2 / (4 * log(1 / q))
        sharp = hence(le(1 - q + q * exp(h), exp(exponent)), lt(0, q), lt(q, 1), le(0, h))
        smaller = g.prove(le(1 / log(1 / q), 1 / y), g.prove(le(y, log(1 / q))))
        return [_by_exp(g, coin(q, h), exponent, value, sharp), g.times(smaller, h**2 / 4)]

    def below(g: Given) -> list[Theorem]:
        tangent = g.prove(le(1 + coin(q, h), exp(coin(q, h))))
        rare = g.prove(le(q, 1 / (2 * y)), hence(le(exp(-y), 1 / (2 * y)), lt(0, y)))
        return [
            value,
            tangent,
            g.times(hence(le(exp(h), 1 + h + h**2 / 2), lt(h, 0)), q),
            g.times(rare, h**2 / 2),
        ]

    def never(g: Given) -> Theorem:
        return _by_exp(g, coin(q, h), ZERO, value)

    return g.either(goal, le(0, h), lambda g: g.either(goal, lt(0, q), above, never), below)


@shipped
def sub_gaussian() -> Theorem:
    """The missing mass is sub-Gaussian with variance 1/(2 n)."""
    moment = written_out(first_moment(_MISSING), "symbol_sum")
    g = sampled(le(1, n)).always(_coin_laws()["size"]).also(_generating(), moment)
    chance = body_at(first_moment(_MISSING).conclusion.args[1], P(u))

    def each(g: Given) -> list[Theorem]:
        rare = hence(le(_missed(x, n), exp(-(n * x))), lt(0, x), le(x, 1), le(1, n))
        bound = at(_kearns_saul(), {q: _missed(P(u), n), h: rate * P(u), y: n * P(u)})
        bound = g.also(at(rare, {x: P(u)})).close(bound)
        return [g.times(bound, 1 / P(u)), g.times(g.prove(eq(chance, _missed(P(u), n))), rate)]

    square = rate**2 / (4 * n)
    terms = by_symbol(g, "le", [(rate, chance), (square, ONE), (-ONE, _factor(P(u)) / P(u))], each)
    exponent = rate * MEAN.of(_MISSING) + square
    less = g.prove(
        le(_FACTORS, exponent), terms, g.times(moment, rate), g.times(whole_mass(), square)
    )
    return g.prove(
        le(MEAN.of(exp(rate * _MISSING)), exp(exponent)),
        _generating(),
        g.prove(le(exp(_FACTORS), exp(exponent)), less),
    )
