"""A count with a Poisson part takes no value more often than that part takes its likeliest.

Let F be the distribution function of a sum of independent counts, each of which rises with a
Poisson variable U_u, and let U be the sum of those, with mean x. Then for every real t,

    t F(r) - x F(r - 1) <= E max(t - U, 0).

Adding one more count keeps this true, and at t = x the right side is x times the largest
probability of U. Chances are written here without their factor exp(-x).
"""

from collections.abc import Callable
from typing import NamedTuple

from gtproofs.kernel.connectives import all_of, exists, forall
from gtproofs.kernel.terms import (
    INTEGER,
    ONE,
    SEQUENCE,
    TOTAL,
    ZERO,
    Operand,
    Signature,
    Term,
    build,
    eq,
    function_of,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, witnessed
from gtproofs.logic.sampling import indicator
from gtproofs.prover.concentration.sums import (
    EVERYWHERE,
    Sequence,
    binomial_powers,
    convolution,
    power_law,
    power_signs,
    powers_exist,
    regrouped,
    single,
    total,
)
from gtproofs.prover.forward import applied, obtained
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import power_term
from gtproofs.prover.sampling.folds import empty_sum, last_term
from gtproofs.prover.shipped import shipped

i, j, k, n, q, r, v = (variable(name, integer=True) for name in "ijknqrv")
t, x, y, gate, peak = map(variable, ("t", "x", "y", "gate", "peak"))
F, f, h = (variable_of(name, EVERYWHERE) for name in "Ffh")
V, w = (variable_of(name, SEQUENCE) for name in "Vw")
G = variable_of("G", Signature((INTEGER, INTEGER), TOTAL))


def _given(*facts: Term) -> Given:
    return Given(le(0, n), *facts).always(powers_exist(), power_signs())


def _shortfall(mean: Term, level: Term) -> Term:
    return total(i, 0, n, power_term(i, mean) * build("max", level - i, 0))


class _Spread(NamedTuple):
    """What is carried from one count to the next."""

    sign: Term
    start: Term
    order: Term
    bound: Term

    @classmethod
    def of(cls, F: Sequence, mean: Term, *more: Term) -> "_Spread":
        bound = le(t * F(r) - mean * F(r - 1), _shortfall(mean, t))
        return cls(
            forall([*more, r], le(0, F(r))),
            forall([*more, r], eq(F(r), 0), lt(r, 0)),
            forall([*more, q, r], le(F(q), F(r)), le(q, r)),
            forall([*more, r, t], bound, le(t, n + 1)),
        )


def _use(stated: Term, *values: Operand) -> Theorem:
    return applied(assume(stated), *values)


def below(chances: Sequence, F: Sequence) -> Term:
    return forall(r, le(chances(r), F(r) - F(r - 1)), le(r, n))


def spread_out(chances: Sequence, mean: Term) -> Term:
    """Up to n, these are at most the chances of a count whose Poisson part has this mean."""
    return exists(F, *_Spread.of(F, mean), below(chances, F))


def _sum_of_terms(g: Given, goal: Term, index: Term, *cited: Theorem) -> Theorem:
    return g.termwise(goal, index, lambda _: cited)


@proved_once
def _shortfall_at_zero() -> Theorem:
    g, whole = _given(eq(x, 0)), _shortfall(x, t)
    alone = g.meeting(single(whole, 0), (i,), lambda _: power_law("recurs", i, x))
    return g.prove(eq(whole, build("max", t, 0)), alone, power_law("starts", 0, x))


@shipped
def nothing_is_spread() -> Theorem:
    """The count that is always 0."""
    g, chances = _given(), lambda r: indicator(eq(r, 0))
    step = function_of(r, indicator(le(0, r)))
    bound = g.every(
        _Spread.of(step, ZERO).bound, (r, t), lambda _: at(_shortfall_at_zero(), {x: 0})
    )
    return g.also(bound).close(witnessed(spread_out(chances, ZERO), step))


@proved_once
def _shortfalls_add() -> Theorem:
    g = _given(le(t, n + 1))
    first, second = (function_of(j, power_term(j, mean)) for mean in (x, y))
    double = g.close(regrouped(first, second, lambda m: build("max", t - m, 0), n))
    binomial = at(binomial_powers(), {n: j})
    joined = _sum_of_terms(g, eq(double.conclusion.args[0], _shortfall(x + y, t)), j, binomial)
    mixed = total(k, 0, n, power_term(k, y) * _shortfall(x, t - k))
    return g.prove(eq(mixed, _shortfall(x + y, t)), double, joined)


@shipped
def _poisson_added() -> Theorem:
    """Add a Poisson variable with mean y. Where it is k, the rest has the function G(k, .)."""
    each = _Spread.of(lambda r: G(k, r), x, k)
    falling = forall([k, r], le(G(k + 1, r), G(k, r)), le(0, k))
    g = _given(le(0, y), *each, falling).always(each.sign)

    def added(r: Term) -> Term:
        return total(k, 0, n, power_term(k, y) * G(k, r - k))

    def excess(end: Term) -> Term:
        return total(k, 0, end, power_term(k, y) * (k * G(k, r - k) - y * G(k, r - 1 - k)))

    def telescoped(end: Term) -> Term:
        return le(excess(end), -y * power_term(end, y) * G(end + 1, r - 1 - end))

    def bound(g: Given) -> list[Theorem]:
        ends = g.induction(
            telescoped(j),
            j,
            -1,
            lambda _: [empty_sum(excess(-ONE)), power_law("vanishes", -1, y)],
            lambda g, before: [
                before,
                last_term(excess(j + 1)),
                g.times(power_law("recurs", j + 1, y), G(j + 1, r - 1 - j)),
                g.times(_use(falling, j + 1, r - 2 - j), y * power_term(j + 1, y)),
            ],
        )
        shortfalls = _shortfalls_add().conclusion.args[0]
        terms = g.termwise(
            le(t * added(r) - (x + y) * added(r - 1), shortfalls + excess(n)),
            k,
            lambda g: g.times(_use(each.bound, k, r - k, t - k), power_term(k, y)),
        )
        return [terms, _shortfalls_add(), g.prove(le(excess(n), 0), at(ends, {j: n}))]

    return _all_parts(g, added, x + y, k, lambda stated, *at: _use(stated, k, *at), each, bound)


def _all_parts(
    g: Given,
    mixed: Sequence,
    mean: Term,
    index: Term,
    use: Callable[..., Theorem],
    each: _Spread,
    bound: Callable[[Given], list[Theorem]],
) -> Theorem:
    """The `_Spread` of a mixture of functions that are shifted by the index."""
    wanted = _Spread.of(mixed, mean)
    parts = [
        g.every(wanted.sign, (r,), lambda g: g.termwise(le(0, mixed(r)), index)),
        g.every(
            wanted.start,
            (r,),
            lambda g: _sum_of_terms(g, eq(mixed(r), 0), index, use(each.start, r - index)),
        ),
        g.every(
            wanted.order,
            (q, r),
            lambda g: _sum_of_terms(
                g, le(mixed(q), mixed(r)), index, use(each.order, q - index, r - index)
            ),
        ),
        g.every(wanted.bound, (r, t), bound),
    ]
    return g.prove(all_of(*wanted), *parts)


def is_law(V: Sequence) -> list[Term]:
    """The chances of 0, ..., n, which may add up to less than 1."""
    return [forall(j, le(0, V(j)), le(0, j), le(j, n)), le(total(j, 0, n, V(j)), 1)]


def _mixed(r: Term) -> Term:
    return total(v, 0, n, V(v) * F(r - v))


@shipped
def _count_added() -> Theorem:
    """Add a count with the law V, which has no Poisson part."""
    own, (signs, whole) = _Spread.of(F, x), is_law(V)
    g = _given(le(0, x), *own, whole).always(own.sign, signs)

    def bound(g: Given) -> list[Theorem]:
        top = _shortfall(x, t)
        terms = g.termwise(
            le(t * _mixed(r) - x * _mixed(r - 1), top * whole.args[0]),
            v,
            lambda g: g.times(_use(own.bound, r - v, t), V(v)),
            among=[_mixed(r), _mixed(r - 1), whole.args[0]],
        )
        return [terms, g.also(g.termwise(le(0, top), i)).times(assume(whole), top)]

    return _all_parts(g, _mixed, x, v, _use, own, bound)


def joint_law(V: Sequence, mean: Term, gate: Operand, place: Term) -> Term:
    """That of a count with the law V plus a Poisson one. A gate of 1 drops V where that is 0."""
    both = convolution(V, lambda m: power_term(m, mean), place)
    return both + gate * (indicator(eq(place, 0)) - V(place))


@shipped
def one_more_count() -> Theorem:
    """h is spread out, if f is and h is at most its convolution with w, which is below a law."""
    (signs, whole), own = is_law(V), _Spread.of(F, x)
    weights = forall(j, le(0, w(j)), le(0, j), le(j, n))
    under = forall(j, le(w(j), joint_law(V, y, gate, j)), le(0, j), le(j, n))
    recurs = forall(r, le(h(r), total(j, 0, n, w(j) * f(r - j))), le(r, n))
    g = _given(le(0, x), le(0, y), le(0, gate), le(gate, 1), whole, under, recurs)
    g = g.also(*own, below(f, F)).always(signs, weights, own.sign).also(_count_added())
    later = _Spread.of(_mixed, x)
    facts = dict(zip(later, (g.prove(part) for part in later), strict=True))

    def gated(k: Term, r: Term) -> Term:
        return _mixed(r) + gate * indicator(eq(k, 0)) * (F(r) - _mixed(r))

    def added(r: Term) -> Term:
        return total(k, 0, n, power_term(k, y) * gated(k, r - k))

    def rise(F: Sequence, r: Term) -> Term:
        return F(r) - F(r - 1)

    def both(part: int, *places: Term) -> Callable[[Given], list[Theorem]]:
        return lambda g: [
            g.times(_use(own[part], *places), gate),
            g.times(applied(facts[later[part]], *places), 1 - gate),
            applied(facts[later[part]], *places),
        ]

    def less(g: Given) -> Theorem:
        terms = _sum_of_terms(g, le(_mixed(r), F(r) * whole.args[0]), v, _use(own.order, r - v, r))
        return g.prove(le(_mixed(r), F(r)), terms, g.times(assume(whole), F(r)))

    def chances(g: Given) -> list[Theorem]:
        def vanishing(j: Term) -> list[Theorem]:
            return [_use(own.start, r - j), _use(own.start, r - j - 1)]

        double = regrouped(V, lambda m: power_term(m, y), lambda j: rise(F, r - j), n)
        beyond = forall(j, eq(rise(F, r - j), 0), lt(n, j))
        double = g.also(g.every(beyond, (j,), lambda _: vanishing(j))).close(double)
        first = total(j, 0, n, indicator(eq(j, 0)) * rise(F, r - j))
        by_sums = g.termwise(
            le(
                total(j, 0, n, w(j) * f(r - j)),
                double.conclusion.args[0] + gate * (first - rise(_mixed, r)),
            ),
            j,
            lambda g: [
                g.times(_use(below(f, F), r - j), w(j)),
                g.also(_use(own.order, r - j - 1, r - j)).times(_use(under, j), rise(F, r - j)),
            ],
        )
        kept = rise(F, r) - rise(_mixed, r)
        own_part = total(
            k, 0, n, indicator(eq(k, 0)) * power_term(k, y) * (rise(F, r - k) - rise(_mixed, r - k))
        )
        row = total(v, 0, n, V(v) * rise(F, r - (k + v)))
        by_rows = g.termwise(
            eq(double.conclusion.args[1] + gate * own_part, rise(added, r)),
            k,
            lambda g: g.termwise(eq(row, rise(_mixed, r - k)), v),
        )
        alone = g.prove(eq(own_part, kept), single(own_part, 0), power_law("starts", 0, y))
        start = g.prove(eq(first, rise(F, r)), single(first, 0))
        scaled = [g.times(alone, gate), g.times(start, gate)]
        return [_use(recurs, r), by_sums, double, by_rows, *scaled]

    family = _Spread.of(lambda r: gated(k, r), x, k)
    falling = forall([k, r], le(gated(k + 1, r), gated(k, r)), le(0, k))
    names = (r,), (r,), (q, r), (r, t)
    g = g.also(
        *[g.every(family[part], (k, *at), both(part, *at)) for part, at in enumerate(names)],
        g.every(falling, (k, r), lambda g: g.times(less(g), gate)),
    )
    g = g.also(at(_poisson_added(), {G: function_of((k, r), gated(k, r))}))
    g = g.also(g.every(below(h, added), (r,), chances))
    found = g.close(witnessed(spread_out(h, x + y), function_of(r, added(r))))
    return obtained(F, assume(spread_out(f, x)), lambda *_: found)


@shipped
def below_the_peak() -> Theorem:
    """What is spread out is at most the largest chance of its Poisson part."""
    own, highest = _Spread.of(F, x), forall(j, le(power_term(j, x), peak), le(0, j))
    g = _given(le(0, x), le(x, n), *own, below(f, F), highest).always(own.sign)
    g = g.also(g.prove(le(1, peak), _use(highest, 0), power_law("starts", 0, x)))

    def upto(end: Term) -> Term:
        return total(i, 0, end, power_term(i, x) * build("max", x - i, 0))

    def claim(end: Term) -> Term:
        return le(upto(end), x * build("ite", le(end, x), power_term(end, x), peak))

    def step(g: Given, before: Theorem) -> list[Theorem]:
        known = [before, last_term(upto(j + 1))]
        return [
            g.either(
                claim(j + 1),
                le(j + 1, x),
                lambda _: [*known, power_law("recurs", j + 1, x)],
                lambda g: [*known, g.times(_use(highest, j), x)],
            )
        ]

    def positive(g: Given) -> list[Theorem]:
        first = [last_term(upto(ZERO)), empty_sum(upto(-ONE))]
        whole = at(g.induction(claim(j), j, 0, lambda _: first, step), {j: n})
        top = g.prove(le(upto(n), x * peak), whole, g.times(_use(highest, n), x))
        rise = g.prove(le(x * (F(n) - F(n - 1)), x * peak), _use(own.bound, n, x), top)
        return [g.prove(le(F(n) - F(n - 1), peak), rise), _use(below(f, F), n)]

    def nothing(g: Given) -> list[Theorem]:
        bound = _use(own.bound, n, 1), at(_shortfall_at_zero(), {t: 1})
        return [g.prove(le(F(n), 1), *bound), _use(below(f, F), n)]

    found = g.either(le(f(n), peak), lt(0, x), positive, nothing)
    return obtained(F, assume(spread_out(f, x)), lambda *_: found)
