"""Bounds E[exp(Z)] <= exp(psi), from those on each independent part of Z.

A part is bounded by a condition on its generating function, by its named law, or by its range and
moments. The library has the lemmas; this module only chooses among them. Z is a multiple of a
positive `rate`, which is chosen later, so a bound may put conditions on that.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import absolute, exp, log
from gtproofs.kernel.terms import (
    COMPARISONS,
    HALF,
    INTEGER,
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    name_of,
    opposite,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, flipped, for_all, resting_on, using
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import Span, expansion, span_of
from gtproofs.prover import forms, library
from gtproofs.prover.context import attempt, need
from gtproofs.prover.probability import independence, laws, moments
from gtproofs.prover.probability.finiteness import dominated
from gtproofs.prover.probability.knowledge import law_of, range_of, side_of
from gtproofs.prover.probability.maxima import below_sum
from gtproofs.prover.probability.means import (
    Pieces,
    a,
    at_outcome,
    averaged_bound,
    b,
    by_algebra,
    cited,
    combined,
    follows,
    general,
    in_order,
    integrand,
    is_mean,
    is_zero,
    leaves,
    linear,
    mean_of,
    pieces,
    x,
    y,
)
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope
from gtproofs.prover.tactics.solving import shortest
from gtproofs.prover.tactics.summands import separated

_MOST_PAIRS = 3


class Bound(NamedTuple):
    exponent: Term
    conditions: tuple[Term, ...]  # on the rate
    prove: Callable[[Scope], Theorem]  # in a scope that has the conditions


def bounds(scope: Scope, power: Term, rate: Term) -> Iterator[Bound]:
    """Bounds on E[exp(power)], the simplest first."""
    constant, random = pieces(power)
    equations: tuple[Theorem, ...] = ()
    if not random:
        return
    if all(piece.op == "sum" for piece in random):
        if not (found := attempt(moments.as_one_sum, scope, combined(random))):
            return
        equations = () if found[0] is combined(random) else (flipped(found[1]),)
        sources = [_of_sum(scope, found[0], rate)]
    else:
        sources = [_as_assumed(scope, random, rate), *_sources(scope, random, rate)]
    for source in sources:
        while bound := attempt(next, source, None):
            prove = partial(_shifted, power, constant, equations, bound.prove)
            yield Bound(constant + bound.exponent, bound.conditions, prove)


def _sources(scope: Scope, random: Pieces, rate: Term) -> Iterator[Iterator[Bound]]:
    if len(random) > 1:
        yield _of_independent(scope, random, rate)
        yield _of_dependent(scope, random, rate)
        random = {
            combined({piece: shortest(scale / rate) for piece, scale in random.items()}): rate
        }
    ((piece, scale),) = random.items()
    yield _by_law(scope, piece, scale, rate)
    if piece.op == "maximum":
        yield _of_maximum(scope, piece, scale, rate)
    elif piece.op in ("abs", "max"):
        yield _of_larger(scope, piece, scale, rate)
    yield _by_range(scope, piece, scale, rate)


def _shifted(
    power: Term,
    constant: Term,
    own: tuple[Theorem, ...],
    prove: Callable[[Scope], Theorem],
    scope: Scope,
) -> Theorem:
    """`own` says what the power less the constant is equal to."""
    known = prove(scope)
    mean, ceiling = known.conclusion.args
    rest = integrand(mean).args[0]
    if rest is power:
        return known
    split = at(general(eq(exp(x), exp(a) * exp(y)), eq(x, a + y)), {x: power, a: constant, y: rest})
    split = using(split, by_algebra(eq(power, constant + rest), *own))
    equation = linear(scope.knowing(known), exp(power), [(exp(constant), exp(rest))], split)
    step = general(le(exp(a) * x, exp(a + b)), le(x, exp(b)))
    return in_order(
        equation,
        scope.close(resting_on(at(step, {a: constant, x: mean, b: ceiling.args[0]}), known)),
    )


def _of_maximum(scope: Scope, maximum: Term, scale: Term, rate: Term) -> Iterator[Bound]:
    span = Span("sum", maximum.args[:2])
    inner, index = scope.inside(span, maximum, scale)
    count, within = shortest(span.limits[1] - span.limits[0] + 1), span.conditions(index)

    def prove(bound: Bound, scope: Scope) -> Theorem:
        each = bound.prove(scope.assuming(*within, index=index))
        scope = scope.knowing(for_all(index, each, *within))
        pointwise = below_sum(scope, exp(scale * maximum), maximum)
        apart = independence.averaged(scope, pointwise.conclusion.args[1])
        sides = (function_of(index, side) for side in each.conclusion.args)
        total = scope.close(span.fact("of a constant", a=each.conclusion.args[1]))
        counted = at(
            general(eq(x * exp(b), exp(log(y) + b)), eq(x, y), lt(0, y)),
            {x: span.limits[1] - span.limits[0] + 1, y: count, b: bound.exponent},
        )
        return in_order(
            _above(scope.knowing(apart), pointwise),
            apart,
            scope.close(span.fact("keeps order", *sides)),
            total,
            scope.close(resting_on(counted, total)),
        )

    for bound in bounds(inner, scale * body_at(maximum, index), rate):
        if all(index not in part.free for part in (bound.exponent, *bound.conditions)):
            yield Bound(log(count) + bound.exponent, bound.conditions, partial(prove, bound))


def _of_larger(scope: Scope, piece: Term, scale: Term, rate: Term) -> Iterator[Bound]:
    """The larger of two terms that have the same bound."""
    first, second = (piece.args[0], -piece.args[0]) if piece.op == "abs" else piece.args
    shape, other = (absolute(x), -x) if piece.op == "abs" else (build("max", x, y), y)

    def prove(pair: tuple[Bound, Bound], scope: Scope) -> Theorem:
        each = [bound.prove(scope) for bound in pair]
        pointwise = at(
            general(le(exp(a * shape), exp(a * x) + exp(a * other))),
            {a: scale, x: first, y: second},
        )
        both = _above(scope.knowing(*each), at_outcome(scope).close(pointwise))
        step = general(le(x + y, exp(log(2) + a)), le(x, exp(a)), le(y, exp(b)), eq(a, b))
        values = dict(
            zip(
                (x, y, a, b),
                (*both.conclusion.args[1].args, *[bound.exponent for bound in pair]),
                strict=True,
            )
        )
        return in_order(both, scope.close(resting_on(at(step, values), *each)))

    for pair in _alike(scope, scale * first, scale * second, rate):
        yield Bound(log(2) + pair[0].exponent, _conditions(pair), partial(prove, pair))


def _above(scope: Scope, pointwise: Theorem) -> Theorem:
    """The means of the sides of an inequality for an exponential, whose mean is thereby finite."""
    low, high = pointwise.conclusion.args
    size = at(general(eq(absolute(exp(x)), exp(x))), {x: low.args[0]})
    finite = dominated(scope, low, in_order(resting_on(size, pointwise), pointwise))
    return averaged_bound(scope.knowing(finite), low, high, pointwise)


def _of_sum(scope: Scope, total: Term, rate: Term) -> Iterator[Bound]:
    span = need(span_of(total))
    independence.as_function(scope, total)
    inner, index = scope.inside(span, total)
    for bound in bounds(inner, body_at(total, index), rate):
        if all(index not in condition.free for condition in bound.conditions):
            exponent = span.total(index, bound.exponent)
            yield Bound(
                _totalled(scope.assuming(*bound.conditions), exponent).conclusion.args[1],
                bound.conditions,
                partial(_multiplied, total, index, bound),
            )


def _totalled(scope: Scope, total: Term) -> Theorem:
    """A sum of exponents, with all that does not depend on the index taken out of it."""
    span = need(span_of(total))
    inner, index = scope.inside(span, total)
    body = body_at(total, index)
    if index not in body.free:
        return scope.close(span.fact("of a constant", a=body))
    summands = separated(inner, index, body)
    equation = scope.close(expansion(span, index, body, summands))
    if ONE not in (term for _, term in summands):
        return equation
    return scope.close(moments.then(equation, span.fact("of a constant", a=1)))


def _multiplied(total: Term, index: Term, bound: Bound, scope: Scope) -> Theorem:
    span, inner = (
        Span("prod", total.args[:2]),
        scope.assuming(*need(span_of(total)).conditions(index), index=index),
    )
    each = bound.prove(inner)
    within = span.conditions(index)
    known = scope.knowing(for_all(index, each, *within))
    factors = independence.exp_of_sum(at_outcome(scope), total)
    product = factors.conclusion.args[1]
    apart = independence.for_totals(known, independence.mean_of_product(), [product])
    sides = (function_of(index, side) for side in each.conclusion.args)
    ordered = known.close(span.fact("keeps order", *sides))
    exponent = need(span_of(total)).total(index, bound.exponent)
    simpler = _totalled(scope, exponent)
    return in_order(
        linear(scope.knowing(apart), exp(total), [(ONE, product)], factors),
        apart,
        ordered,
        flipped(independence.exp_of_sum(known, exponent)),
        known.close(resting_on(rewrite(exp(exponent), simpler.conclusion), simpler)),
    )


def _of_independent(scope: Scope, random: dict[Term, Term], rate: Term) -> Iterator[Bound]:
    need(next(independence.sequences(scope), None))
    factors = [exp(scale * piece) for piece, scale in random.items()]
    if not (found := attempt(independence.blocks, scope, factors)):
        return
    known, cut, *blocks = found
    powers = [add(*[factor.args[0] for factor in block]) for block in blocks]
    for pair in zip(*[bounds(scope, power, rate) for power in powers], strict=False):
        prove = partial(_both, known, cut, powers, pair)
        yield Bound(pair[0].exponent + pair[1].exponent, _conditions(pair), prove)


def _both(
    known: independence.Sequenced,
    cut: Term,
    powers: list[Term],
    pair: tuple[Bound, ...],
    scope: Scope,
) -> Theorem:
    each = [bound.prove(scope) for bound in pair]
    scope, (past, future) = scope.knowing(*each), map(exp, powers)
    apart = independence.apart(scope, known, past, future, cut)
    split = at(general(eq(exp(x + y), exp(x) * exp(y))), dict(zip((x, y), powers, strict=True)))
    step = general(le(x * y, exp(a + b)), le(0, x), le(0, y), le(x, exp(a)), le(y, exp(b)))
    values = {x: mean_of(past), y: mean_of(future), a: pair[0].exponent, b: pair[1].exponent}
    whole = linear(scope.knowing(apart), exp(add(*powers)), [(ONE, past * future)], split)
    return in_order(whole, apart, scope.close(at(step, values)))


def _of_dependent(scope: Scope, random: Pieces, rate: Term) -> Iterator[Bound]:
    """By convexity, the sum of any two terms has a bound that their doubles share."""
    first, second = need(len(random) == 2 and [scale * piece for piece, scale in random.items()])

    def prove(pair: tuple[Bound, Bound], scope: Scope) -> Theorem:
        each = [bound.prove(scope) for bound in pair]
        convex = general(le(exp(x + y), HALF * exp(2 * x) + HALF * exp(2 * y)))
        both = _above(
            scope.knowing(*each), at_outcome(scope).close(at(convex, {x: first, y: second}))
        )
        goal = le(both.conclusion.args[0], exp(pair[0].exponent))
        return follows(scope.knowing(both, *each), goal, both, *each, depth=ARITHMETIC)

    for pair in _alike(scope, 2 * first, 2 * second, rate):
        yield Bound(pair[0].exponent, _conditions(pair), partial(prove, pair))


def _alike(scope: Scope, first: Term, second: Term, rate: Term) -> Iterator[tuple[Bound, Bound]]:
    """Bounds for two powers, with the same exponent."""
    others = list(islice(bounds(scope, second, rate), _MOST_PAIRS))
    for bound in islice(bounds(scope, first, rate), _MOST_PAIRS):
        yield from ((bound, other) for other in others if is_zero(other.exponent - bound.exponent))


def _conditions(pair: tuple[Bound, ...]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(condition for bound in pair for condition in bound.conditions))


def _as_assumed(scope: Scope, random: dict[Term, Term], rate: Term) -> Iterator[Bound]:
    """From a condition E[exp(s Y)] <= B(s) for all s, or for those in a range."""
    indices = [
        leaf.args[1]
        for leaf in leaves(combined(random))
        if leaf.op == "apply" and len(leaf.args) == 3
    ]
    for rule in scope.rules:
        stated, reals = rule.theorem.conclusion, [v for v in rule.variables if v.op != INTEGER]
        if stated.op in ("le", "eq") and len(reals) == 1 and is_mean(stated.args[0]):
            values = {v: index for v in rule.variables for index in indices[:1] if v.op == INTEGER}
            body = substitute(integrand(stated.args[0]), values)
            if body.op == "exp" and (found := attempt(_argument, body.args[0], reals[0], random)):
                theorem = at(rule.theorem, values | {reals[0]: found})
                yield from _from_condition(scope, theorem, combined(random), rate)


def _argument(power: Term, name: Term, random: dict[Term, Term]) -> Term:
    """The value of the variable at which the power has this random part."""
    own = pieces(power)[1]
    need(own.keys() == random.keys())
    value, *others = (shortest(random[piece] * name / own[piece]) for piece in own)
    return need(
        name not in value.free and all(is_zero(value - other) for other in others) and value
    )


def _from_condition(scope: Scope, theorem: Theorem, wanted: Term, rate: Term) -> Iterator[Bound]:
    mean, ceiling = theorem.conclusion.args
    offset = shortest(-pieces(integrand(mean).args[0])[0])
    exponent = ceiling.args[0] if ceiling.op == "exp" else log(ceiling)

    def prove(inner: Scope) -> Theorem:
        known = inner.close(theorem, depth=ARITHMETIC)
        if ceiling.op != "exp" or known.conclusion.op == "eq":
            known = in_order(
                known, inner.knowing(known).prove(le(ceiling, exp(exponent)), ARITHMETIC)
            )
        return _shifted(wanted, offset, (), lambda _: known, inner)

    if (conditions := _open(scope, theorem.hypotheses - scope.hypotheses, rate)) is not None:
        yield Bound(offset + exponent, conditions, prove)


def _open(
    scope: Scope, hypotheses: frozenset[Term] | list[Term], rate: Term
) -> tuple[Term, ...] | None:
    """The conditions that are left for the rate to meet. None if one cannot be met."""
    left = []
    for condition in sorted((h for h in hypotheses if h.op in COMPARISONS), key=rank):
        if not moments.moments(condition) and not scope.find(condition):
            if rate not in condition.free or scope.find(opposite(condition)):
                return None
            left.append(condition)
    return tuple(left)


def _by_lemma(scope: Scope, id: str, rate: Term, **values: Term) -> Iterator[Bound]:
    if lemma := library.find(id):
        free = frozenset().union(*[part.free for part in (*lemma.goals, *lemma.hypotheses)])
        chosen = {name: values[name_of(name)] for name in free if name_of(name) in values}
        goal, *hypotheses = (
            substitute(part, chosen) for part in (lemma.goals[0], *lemma.hypotheses)
        )

        def prove(inner: Scope) -> Theorem:
            theorem = cited(id, **values)
            stated = (h for h in theorem.hypotheses if h.op in COMPARISONS and moments.moments(h))
            known = [moments.by_moments(inner, h, ARITHMETIC) for h in sorted(stated, key=rank)]
            return inner.close(theorem, *known, depth=ARITHMETIC)

        if (conditions := _open(scope, hypotheses, rate)) is not None:
            yield Bound(goal.args[1].args[0], conditions, prove)


_BY_LAW = {
    "Normal": ["normal"],
    "Poisson": ["poisson_upper", "poisson_lower", "poisson"],
    "Binomial": [
        "binomial_hoeffding",
        "binomial_upper",
        "binomial_lower",
        "binomial_bernstein_upper",
        "binomial_bernstein_lower",
        "binomial_poisson",
        "binomial",
    ],
    "Exponential": ["exponential_upper", "exponential_lower", "exponential"],
    "ChiSquare": ["chi_square_upper", "chi_square_lower", "chi_square"],
    "Uniform": ["uniform"],
}


def _by_law(scope: Scope, piece: Term, scale: Term, rate: Term) -> Iterator[Bound]:
    for leaf in leaves(piece)[:1]:
        if law := law_of(scope, leaf):
            name, (_, *parameters) = law.conclusion.data.name, law.conclusion.args
            ids = _BY_LAW.get(name, []) if piece is leaf else []
            if (
                name == "Normal"
                and piece.op == "pow"
                and is_zero(piece - (leaf - parameters[0]) ** 2)
            ):
                ids = ["normal_square_upper", "normal_square_lower", "normal_square"]
            for id in ids:
                yield from _by_lemma(
                    scope, f"lemma.generating.{id}", rate, s=scale, **laws.arguments(law.conclusion)
                )


def _by_range(scope: Scope, piece: Term, scale: Term, rate: Term) -> Iterator[Bound]:
    (low, high), side = range_of(scope, piece), side_of(scope, scale)
    mean = mean_of(piece)
    if not (low or high) or not attempt(scope.prove, defined(mean)):
        return
    exact, is_spread_stated = moments.simplest(scope, mean), _speaks_of_spread(scope)
    means = list(islice(moments.estimates(scope, mean, side), 1)) if side else []
    has_spread = side and (is_spread_stated or laws.are_in(scope))
    for m in dict.fromkeys([*means, exact]):
        lemma = partial(_by_lemma, scope, rate=rate, X=function_of(OUTCOME, piece), s=scale, m=m)
        spread = partial(_by_variance, scope, side * piece, shortest(side * scale), rate, side * m)
        if low and high:
            yield from lemma(id="lemma.generating.hoeffding", a=low, b=high)
        if has_spread and is_spread_stated:
            yield from spread("bernstein")
        if low and high and scope.find(le(0, low)):
            for id in ("relative_upper", "relative_lower", "relative_poisson", "relative"):
                yield from lemma(id=f"lemma.generating.{id}", b=high)
        if has_spread:
            for id in ("bernstein", "bennett")[is_spread_stated:]:
                yield from spread(id)


def _by_variance(
    scope: Scope, term: Term, scale: Term, rate: Term, mean: Term, id: str
) -> Iterator[Bound]:
    """From a ceiling, and the second moment about the mean or about 0."""
    low, high = range_of(scope, term)
    if not high:
        return
    for centre in dict.fromkeys((moments.simplest(scope, mean_of(term)), ZERO)):
        second = mean_of((term - centre) ** 2)
        spans = dict.fromkeys(shortest(high - end) for end in (low, ZERO, centre) if end)
        heights = sorted((h for h in spans if not moments.moments(h)), key=forms.size)
        heights = [
            h for h in heights if attempt(moments.by_moments, scope, le(high - centre, h), SIDE)
        ]
        for v in (
            islice(moments.estimates(scope, second), 2)
            if heights and scope.find(defined(second))
            else ()
        ):
            for height in heights:
                values = {"s": scale, "m": mean, "c": centre, "v": v, "b": height, "a": high}
                yield from _by_lemma(
                    scope, f"lemma.generating.{id}", rate, X=function_of(OUTCOME, term), **values
                )


def _speaks_of_spread(scope: Scope) -> bool:
    stated = [*scope.known, *[rule.theorem.conclusion for rule in scope.rules]]
    return any(is_mean(p) and "pow" in heads(p) for p in subterms(*stated))
