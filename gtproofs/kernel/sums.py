"""From statements at each symbol, pair, index or sample to statements about their totals."""

from gtproofs.kernel.bounded import bound_variables, opened, outside, pair_variables, range_of
from gtproofs.kernel.terms import (
    ZERO,
    Term,
    add,
    bind,
    body_at,
    build,
    defined,
    eq,
    is_whole,
    le,
    lt,
)
from gtproofs.kernel.theorems import Fact, Sequent, Theorem, require, rule
from gtproofs.logic.sampling import SAMPLING, kind, over_pairs, over_symbols, with_body

AVERAGES = Fact(
    "Linearity and monotonicity of averages",
    "Probabilities are nonnegative and sum to 1, so averages of bounded functions are linear and"
    " keep order, and may be summed in any order.",
    "Billingsley, Probability and Measure, Theorems 16.1 and 18.3",
)
Parts = tuple[tuple[Term, Term], ...]  # (coefficient, total)


def combination(constant: Term, parts: Parts) -> Term:
    return add(constant, *[coefficient * value for coefficient, value in parts])


@rule(AVERAGES)
def lift(constant: Term, parts: Parts, variables: tuple[Term, ...], pointwise: Theorem) -> Sequent:
    """Term by term.

    From 0 R c + a f + b g + ... on the whole range, conclude 0 R c + a [f] + b [g] + ...,
    where [.] is one and the same kind of total.
    """
    require(len(parts) > 0, "nothing to lift")
    first, relation = parts[0][1], pointwise.conclusion.op
    require(kind(first) in ("symbols", "pairs", "sum", "mean"), "not a sum or a mean")
    alike = all(
        kind(total) == kind(first) and total.args[:-1] == first.args[:-1] for _, total in parts
    )
    require(alike, "the totals run over different ranges")
    require(relation in ("eq", "le", "lt"), "only =, <= and < can be summed")
    bodies = tuple((coefficient, opened(total, variables)) for coefficient, total in parts)
    expected = build(relation, 0, combination(constant, bodies))
    require(pointwise.conclusion is expected, "the premise is about other terms")
    needed = [defined(term) for term in (constant, *[term for part in parts for term in part])]
    span = range_of(first, variables, support_only=True)
    conditions = outside(first, variables, [*pointwise.hypotheses.difference(span), *needed])
    if kind(first) in ("pairs", "sum"):
        # These weights do not sum to 1: there may be none, and over pairs they sum to at most 1.
        require(relation != "lt", "an empty sum is not positive")
        if constant is not ZERO:
            require(kind(first) == "pairs" and relation == "le", "a constant cannot be summed here")
            conditions.append(le(0, constant))
    return conditions, build(relation, 0, combination(constant, parts))


@rule(AVERAGES)
def product_of_sums(left: Term, right: Term) -> Sequent:
    """A product of sums over symbols is a sum over pairs plus its diagonal."""
    require(kind(left) == kind(right) == "symbols", "both must be sums over symbols")
    u, v = pair_variables(left, right)
    pairs = over_pairs((u, v), body_at(left, u) * body_at(right, v))
    diagonal = over_symbols(u, u * body_at(left, u) * body_at(right, u))
    return [SAMPLING, *map(defined, (left, right, diagonal))], eq(left * right, pairs + diagonal)


@rule(AVERAGES)
def mirror_pairs(pairs: Term) -> Sequent:
    """Exchange u and v."""
    require(kind(pairs) == "pairs", "not a sum over pairs")
    u, v = bound_variables(pairs)
    size = over_pairs((u, v), build("abs", body_at(pairs, u, v)))
    return [SAMPLING, defined(size)], eq(pairs, over_pairs((u, v), body_at(pairs, v, u)))


@rule(AVERAGES)
def exchange_sums(total: Term) -> Sequent:
    """Move a finite sum out of a sum over symbols or a mean."""
    require(kind(total) in ("symbols", "pairs", "mean"), "not a sum over symbols or a mean")
    variables = bound_variables(total)
    inner = opened(total, variables)
    require(inner.op == "sum", "the body is not a finite sum")
    limits = inner.args[:2]
    outside(total, variables, limits)
    index = bound_variables(inner, *variables)
    term = opened(inner, index)
    each = with_body(total, variables, term)
    exchanged = bind("sum", index, each, *limits)
    return outside(total, (), [defined(exchanged)]), eq(total, exchanged)


@rule()
def split_sum(total: Term, middle: Term) -> Sequent:
    """Split a finite sum after one index."""
    require(kind(total) == "sum" and is_whole(middle), "needs a finite sum and a whole index")
    low, high, body = total.args
    halves = build("sum", low, middle, body) + build("sum", 1 + middle, high, body)
    return [defined(total), le(low - 1, middle), le(middle, high)], eq(total, halves)


@rule()
def last_term(total: Term) -> Sequent:
    """Take the last term out of a finite sum."""
    require(kind(total) == "sum", "not a finite sum")
    low, high, body = total.args
    shorter = build("sum", low, high - 1, body)
    return [defined(total), le(low, high)], eq(total, shorter + body_at(total, high))


@rule()
def empty_sum(total: Term) -> Sequent:
    """An empty sum is 0."""
    require(kind(total) == "sum", "not a finite sum")
    return [defined(total), lt(total.args[1], total.args[0])], eq(total, 0)


@rule()
def below_sup(supremum: Term, place: Term) -> Sequent:
    """A value is at most the supremum."""
    require(kind(supremum) == "sup", "not a supremum")
    conditions = [defined(supremum), *range_of(supremum, (place,))]
    return conditions, le(body_at(supremum, place), supremum)


@rule()
def least_bound(supremum: Term, variable: Term, pointwise: Theorem) -> Sequent:
    """The supremum is the least upper bound."""
    require(
        kind(supremum) == "sup" and pointwise.conclusion.op == "le", "needs a supremum and a bound"
    )
    body, ceiling = pointwise.conclusion.args
    require(body is opened(supremum, (variable,)), "the premise is about another term")
    rest = pointwise.hypotheses.difference(range_of(supremum, (variable,)))
    conditions = outside(supremum, (variable,), [*rest, defined(supremum), defined(ceiling)])
    return conditions, le(supremum, ceiling)
