"""A bounded function of all the counts: what one more draw does to its mean, and thinning."""

from collections.abc import Callable

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    PARTIAL,
    SEQUENCE,
    ZERO,
    Operand,
    Signature,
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
from gtproofs.logic.deduction import at, for_all, textbook
from gtproofs.logic.sampling import DRAWS, OUTCOME, SAMPLING, indicator, where
from gtproofs.logic.totals import Summands
from gtproofs.prover.concentration.sums import (
    EVERYWHERE,
    Sequence,
    power_law,
    power_signs,
    powers_exist,
    total,
)
from gtproofs.prover.forward import applied, obtained
from gtproofs.prover.givens import Given, Reason
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import (
    count_sign,
    counted,
    power_term,
    seen,
    with_next_draw,
    with_no_draws,
)
from gtproofs.prover.sampling.distribution import (
    AVERAGE,
    P,
    at_most_whole,
    meaning,
    point_mass,
    u,
    v,
    w,
    whole_mass,
)
from gtproofs.prover.sampling.weighted import MEAN, combined
from gtproofs.prover.shipped import shipped

a, i, j, n = (variable(name, integer=True) for name in "aijn")
y, ceiling = variable("y"), variable("ceiling")
c, s, t = (variable_of(name, EVERYWHERE) for name in "cst")
F = variable_of("F", Signature((SEQUENCE,), PARTIAL))
Functional = Callable[[Sequence], Term]


@proved_once
def _standing() -> list[Theorem]:
    g = Given(SAMPLING, le(1, u))
    chances = g.either(le(P(u), 1), lt(0, P(u)), lambda _: at_most_whole(1), lambda _: ())
    return [
        powers_exist(),
        power_signs(),
        for_all([n, u, OUTCOME], count_sign()),
        meaning().not_negative,
        for_all(u, chances, le(1, u)),
    ]


def sampled(*facts: Term) -> Given:
    """`SAMPLING` and these facts, with the signs of counts, probabilities and power terms."""
    return Given(SAMPLING, *facts).also(whole_mass()).always(*_standing())


def finite_mean(g: Given, body: Term, bound: Term, reason: Reason | None = None) -> Theorem:
    """The mean is defined, as the body is at most this bound in absolute value."""
    functions = function_of(OUTCOME, body), function_of(OUTCOME, bound)
    g = g.also(textbook("mean of a constant", a=bound))
    within = g.every(forall(OUTCOME, le(absolute(body), bound)), (OUTCOME,), reason)
    return g.also(within).close(MEAN.span.fact("is dominated", *functions))


def finite_average(g: Given, body: Term, bound: Term, reason: Reason | None = None) -> Theorem:
    """Likewise the average over the symbols, which is then within the bound too."""
    constant = g.close(AVERAGE.expand(bound, [(bound, ONE)]))
    each = g.also(*AVERAGE.conditions).because(le(absolute(body), bound), reason)
    cited = AVERAGE.dominate(body, bound, each), constant, whole_mass()
    return g.also(constant).prove(le(absolute(AVERAGE.of(body)), bound), *cited)


def by_symbol(g: Given, relation: str, parts: Summands, reason: Reason | None = None) -> Theorem:
    """0 <= or = a combination of averages, as that of their terms is at the symbol u."""
    goal = build(relation, 0, combined([(scale, AVERAGE.of(body)) for scale, body in parts]))
    inside = g.also(*AVERAGE.conditions).also(*[AVERAGE.term(body) for _, body in parts])
    whole = combined(parts)
    each = inside.because(build(relation, 0, whole), reason)
    if relation == "eq":
        sign = AVERAGE.expand(whole, [], each)
    else:
        sign = AVERAGE.dominate(ZERO, whole, inside.prove(le(absolute(ZERO), whole), each))
    linear = g.close(AVERAGE.expand(whole, parts, each))
    return g.also(linear).prove(goal, linear, sign)


def _of(sequence: Sequence) -> Term:
    return F(function_of(v, sequence(v)))


def reads_only(F: Functional, *conditions: Term) -> Term:
    """F depends on nothing but the terms of a sequence at those v that meet the conditions."""
    return forall([s, t], eq(F(s), F(t)), forall(v, eq(s(v), t(v)), *conditions))


def is_bounded(F: Functional, bound: Term) -> Term:
    return forall(s, le(absolute(F(s)), bound))


def _agree(g: Given, stated: Term, first: Sequence, second: Sequence, reason: Reason) -> Theorem:
    both = applied(assume(stated), *[function_of(v, each(v)) for each in (first, second)])
    return g.meeting(both, (v,), reason)


def counts_in(draws: Operand, *earlier: Sequence) -> Sequence:
    return lambda v: sum((each(v) for each in earlier), ZERO) + counted(draws, v)


def drawn(v: Term) -> Term:
    """The counts in a sample of the one symbol u."""
    return indicator(eq(v, u))


def is_positive(F: Functional) -> Term:
    return forall(s, le(0, F(s)))


@shipped
def _one_more_draw() -> Theorem:
    same = reads_only(_of)
    g = sampled(le(0, n), same).always(is_bounded(_of, ceiling), is_positive(_of))
    last, after, before = DRAWS(n + 1, OUTCOME), _of(counts_in(n + 1)), _of(counts_in(n, drawn))
    hit = indicator(eq(last, u))
    spread = before * hit / P(u)
    g = g.also(finite_mean(g, after, ceiling), finite_mean(g, before, ceiling))

    def by_last_draw(*facts: Theorem) -> Theorem:
        h, spot = g.also(*[fact.conclusion for fact in facts]), where(eq(u, w), after / P(w))

        def there(h: Given) -> list[Theorem]:
            step = at(with_next_draw(), {u: v})
            moved = _agree(h, same, counts_in(n + 1), counts_in(n, drawn), lambda _: step)
            return [moved, rewrite(P(u), eq(u, w))]

        each = h.also(*AVERAGE.conditions).either(eq(spot, spread), eq(u, w), there)
        alone = h.close(point_mass(w, after / P(w)))
        return h.also(alone).prove(
            eq(after, AVERAGE.of(spread)), alone, AVERAGE.same(spread, spot, each)
        )

    def independently(h: Given) -> Theorem:
        def tally(draw: Sequence) -> Sequence:
            return lambda v: drawn(v) + total(i, 1, n, indicator(eq(draw(i), v)))

        any_draws = variable_of("s", SEQUENCE)
        blocks = {"F": _of(tally(any_draws)), "G": indicator(eq(any_draws(n + 1), u))}
        functions = {name: function_of(any_draws, body) for name, body in blocks.items()}
        past = tally(lambda i: where(le(i, n), DRAWS(i, OUTCOME)))
        early, late = _of(past), indicator(eq(where(lt(n, n + 1), last), u))

        def recounted(h: Given) -> list[Theorem]:
            written = h.meaning(counted(n, v))
            return [written, h.termwise(eq(written.conclusion.args[1], past(v).args[1]), i)]

        earlier = _agree(h, same, counts_in(n, drawn), past, recounted)
        h = h.also(finite_mean(h, early, ceiling), finite_mean(h, late, ONE), meaning().independent)
        chance = h.close(applied(meaning().law, n + 1, u))
        product = h.close(textbook("independent blocks", X=DRAWS, n=n, **functions))
        h = h.also(chance, product)
        h = h.also(finite_mean(h, spread, ceiling / P(u)))
        equations = [
            h.termwise(eq(MEAN.of(late), MEAN.of(hit)), OUTCOME),
            h.termwise(eq(MEAN.of(early), MEAN.of(before)), OUTCOME, lambda _: earlier),
            h.termwise(
                eq(MEAN.of(early * late), P(u) * MEAN.of(spread)), OUTCOME, lambda _: earlier
            ),
        ]
        factors = h.prove(eq(MEAN.of(late), P(u)), chance, equations[0])
        cited = product, h.times(factors, MEAN.of(early)), h.times(equations[1], P(u)), equations[2]
        return h.divided(eq(MEAN.of(spread), MEAN.of(before)), P(u), *cited)

    each = obtained(w, applied(meaning().in_support, n + 1, OUTCOME), by_last_draw)
    g = g.also(g.close(MEAN.same(AVERAGE.of(spread), after, each)))
    inside = g.also(*AVERAGE.conditions)
    g = g.also(AVERAGE.averaged(spread, inside.prove(le(0, spread))))
    last_step = AVERAGE.same(MEAN.of(before), MEAN.of(spread), independently(inside))
    return g.prove(eq(MEAN.of(after), AVERAGE.of(MEAN.of(before))), *g.latest(2), last_step)


def one_more_draw(functional: Functional, bound: Term, draws: Operand) -> Theorem:
    """Its mean after one more draw is the average over u of its mean with one more u."""
    any_counts = variable_of("[counts]", SEQUENCE)
    values = {F: function_of(any_counts, functional(any_counts)), ceiling: bound, n: draws}
    return at(_one_more_draw(), values)


@shipped
def _thinning() -> Theorem:
    same = reads_only(_of, ne(v, a))
    g = sampled(le(0, y), le(1, a), lt(0, P(a)), same)
    g = g.always(is_bounded(_of, ceiling), is_positive(_of))

    def joint(draws: Term, times: Term, *earlier: Sequence) -> Term:
        return MEAN.of(seen(draws, a, times) * _of(counts_in(draws, *earlier)))

    def plain(draws: Term, *earlier: Sequence) -> Term:
        return MEAN.of(_of(counts_in(draws, *earlier)))

    def split(draws: Term, times: Term, *earlier: Sequence) -> Term:
        return (
            power_term(times, y * P(a))
            * power_term(draws - times, y)
            * plain(draws - times, *earlier)
        )

    def claim(draws: Term, *earlier: Sequence) -> Term:
        return le(power_term(draws, y) * joint(draws, j, *earlier), split(draws, j, *earlier))

    def sized(g: Given, *means: Term) -> Given:
        for mean in means:
            g = g.also(finite_mean(g, body_at(mean, OUTCOME), ceiling))
            g = g.also(g.termwise(le(0, mean), OUTCOME), g.termwise(le(mean, ceiling), OUTCOME))
        return g

    def stepped(g: Given, functional: Functional, draws: Term) -> Theorem:
        def equal(g: Given) -> list[Theorem]:
            agree = assume(forall(v, eq(s(v), t(v))))
            ours, theirs = (function_of(v, c(v) + each(v)) for each in (s, t))
            return [applied(agree, a), _agree(g, same, ours, theirs, lambda _: applied(agree, v))]

        g = g.also(g.every(reads_only(functional), (s, t), equal))
        return g.close(one_more_draw(functional, ceiling, draws))

    def shifted(s: Sequence) -> Term:
        return _of(lambda v: c(v) + s(v))

    def base(g: Given) -> Theorem:
        g = sized(g, joint(ZERO, j, c), plain(0 - j, c))
        starts = power_law("starts", 0, y), power_law("starts", j, y * P(a))

        def none(g: Given) -> list[Theorem]:
            less = g.termwise(le(joint(ZERO, j, c), plain(ZERO, c)), OUTCOME)
            equal = [rewrite(plain(0 - j, c), eq(j, 0)), power_law("starts", 0 - j, y)]
            return [less, *starts, *equal]

        def some(g: Given) -> list[Theorem]:
            first = at(with_no_draws(), {u: a})
            return [g.termwise(eq(joint(ZERO, j, c), 0), OUTCOME, lambda _: first)]

        return g.either(claim(ZERO, c), eq(j, 0), lambda g: none(sized(g, plain(ZERO, c))), some)

    def step(g: Given, before: Theorem) -> Theorem:
        g = sized(g, joint(n + 1, j, c), joint(n, j - 1, c), plain(n + 1 - j, c))
        parts = g.close(stepped(g, lambda s: indicator(eq(s(a), j)) * shifted(s), n))
        added = MEAN.of(indicator(eq(drawn(a) + counted(n, a), j)) * _of(counts_in(n, c, drawn)))
        other, again = plain(n - j, c, drawn), joint(n, j - 1, c)
        scale, front = power_term(n, y), power_term(j, y * P(a)) * power_term(n - j, y)
        g = sized(g.also(parts, point_mass(a, again)), added, other, joint(n, j, c, drawn))
        g = g.also(finite_average(g, other, ceiling))

        def at_a(g: Given) -> list[Theorem]:
            ignored = _agree(g, same, counts_in(n, c, drawn), counts_in(n, c), lambda _: ())
            return [g.termwise(eq(added, again), OUTCOME, lambda _: ignored)]

        def elsewhere(g: Given) -> list[Theorem]:
            earlier = applied(before, j, function_of(v, c(v) + drawn(v)))
            return [earlier, g.termwise(eq(added, joint(n, j, c, drawn)), OUTCOME)]

        spot = where(eq(u, a), again)
        terms = [(scale, spot), (front, other), (-scale, added)]
        bound = by_symbol(
            g, "le", terms, lambda g: g.either(le(0, combined(terms)), eq(u, a), at_a, elsewhere)
        )
        later = plain(n + 1 - j, c)
        rest = g.either(
            eq(front * AVERAGE.of(other), front * later),
            le(j, n),
            lambda g: g.times(stepped(g, shifted, n - j), front),
            lambda _: power_law("vanishes", n - j, y),
        )
        middle = scale * P(a) * again + front * later
        total_bound = g.prove(
            le(scale * joint(n + 1, j, c), middle),
            bound,
            rest,
            g.times(parts, scale),
            g.times(point_mass(a, again), scale),
        )
        cited = [
            g.times(total_bound, y),
            g.times(applied(before, j - 1, as_argument(c)), y * P(a)),
            g.times(power_law("recurs", n + 1, y), joint(n + 1, j, c)),
            g.times(power_law("recurs", j, y * P(a)), power_term(n + 1 - j, y) * later),
            g.times(power_law("recurs", n + 1 - j, y), power_term(j, y * P(a)) * later),
        ]
        goal = claim(n + 1, c)
        return g.divided(goal, n + 1, *cited)

    def every(draws: Term, reason: Reason) -> Reason:
        return lambda g: g.every(forall([j, c], claim(draws, c)), (j, c), reason)

    inducted = g.induction(
        forall([j, c], claim(n, c)),
        n,
        0,
        every(ZERO, base),
        lambda g, before: every(n + 1, lambda g: step(g, before))(g),
    )
    return sized(g, joint(n, j), plain(n - j)).either(
        claim(n),
        le(0, n),
        lambda _: applied(inducted, j, function_of(v, 0)),
        lambda _: power_law("vanishes", n, y),
    )


def thinning(functional: Functional, bound: Term, **values: Term) -> Theorem:
    """For a function that ignores the count of `a`, split off the `j` draws of `n` that fall on it.

    Each mean comes with the `power_term` of `y` for its number of draws.
    """
    any_counts = variable_of("[counts]", SEQUENCE)
    named = {name: values[name.data] for name in (a, j, n, y)}
    return at(
        _thinning(), {F: function_of(any_counts, functional(any_counts)), ceiling: bound, **named}
    )
