"""The mean of g(X) is the total of g, weighted by the mass or the density of X."""

from functools import cache

from gtproofs.kernel.connectives import exists, forall, indicated
from gtproofs.kernel.facts.symbols import F, g, j, k, m, n, s
from gtproofs.kernel.terms import ONE, Term, body_at, defined, eq, function_of, le, lt
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    conjuncts,
    flipped,
    for_all,
    instance,
    linked,
    restated,
    resting_on,
    taking,
    textbook,
    using,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import Span, expansion, of_equal_terms
from gtproofs.prover.probability import independence
from gtproofs.prover.probability.means import (
    by_algebra,
    called,
    chance,
    indicator,
    integrand,
    linear,
    mean_of,
    with_values,
)
from gtproofs.prover.tactics.engine import scope_of
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.summands import opened

_X = F(OUTCOME)


def weighted(kind: str, **values: Term) -> Theorem:
    """For X = F with mass s from m to n, or density f on A. Outside a sum, g is not negative."""
    if kind == "integral":
        return textbook("mean from a density", **values)
    return with_values(_by_mass(Span(kind, (m, n) if kind == "sum" else (m,))), **values)


def _sifted(scope: Scope, span: Span) -> Theorem:
    """The total of g(k) [j = k] is g(j)."""
    term = g(k) * indicator(eq(j, k))
    terms, later = function_of(k, term), Span(span.kind, (j + 1, *span.limits[1:]))
    before, after = (
        scope.close(expansion(part, k, term, []), depth=ARITHMETIC)
        for part in (Span("sum", (m, j - 1)), later)
    )
    steps = [
        Span("sum", (m, j)).fact("in two parts", terms, k=j - 1),
        textbook("sum of one term", s=terms, n=j),
        indicated(eq(j, j), True),
    ]
    if span.kind == "sum":
        steps.append(span.fact("in two parts", terms, k=j))
    else:
        steps.append(resting_on(span.fact("from two parts", terms, n=j + 1), after))
    known = scope.knowing(after)
    return known.close(
        by_algebra(eq(span.total(k, term), g(j)), before, after, *map(known.close, steps))
    )


@cache
def _by_mass(span: Span) -> Theorem:
    within, whole = span.conditions(k), span.total(k, g(k) * s(k))
    support = forall(OUTCOME, exists(k, eq(_X, k), lt(0, s(k))))
    masses = forall(k, eq(chance(eq(_X, k)), s(k)))
    ends = [forall(OUTCOME, end) for end in span.conditions(_X)]
    signs = [forall(k, le(0, g(k)), *within)] * (span.kind == "series")
    terms = span.fact("has defined terms", whole.args[-1], i=k)
    values = for_all(k, resting_on(assume(defined(g(k))), terms), *within)
    scope = scope_of([*ends, *signs, *span.conditions(m)[1:], defined(whole)]).knowing(values)

    taken = instance(assume(support), OUTCOME)
    same = conjuncts(assume(body_at(taken.conclusion, j)))[0]
    inside = [
        restated(end, instance(assume(each), OUTCOME), same)
        for end, each in zip(span.conditions(j), ends, strict=True)
    ]
    sifted = using(_sifted(scope.assuming(*span.conditions(j)), span), *inside)
    term = g(k) * indicator(eq(_X, k))
    spread = taking(j, taken, restated(eq(g(_X), span.total(k, term)), flipped(sifted), same))

    mass, inner = instance(assume(masses), k), scope.assuming(*within, index=k)
    inner = inner.assuming(mass.conclusion)
    each = linear(inner, term, [(g(k), indicator(eq(_X, k)))])
    each = using(
        inner.close(by_algebra(eq(g(k) * s(k), mean_of(term)), each, assume(mass.conclusion))), mass
    )
    means = using(of_equal_terms(span, k, *each.conclusion.args), for_all(k, each, *within))
    scope = scope.assuming(support, masses).knowing(
        for_all(k, each, *within), for_all(OUTCOME, spread), means
    )
    if span.kind == "sum":
        apart = independence.averaged(scope, spread.conclusion.args[1])
    else:
        apart = scope.close(
            textbook("mean from a series", X=function_of([k, OUTCOME], term)), depth=ARITHMETIC
        )
    equal = linear(scope.knowing(apart), g(_X), [(ONE, spread.conclusion.args[1])], spread)
    return called("by its masses", linked(mean_of(g(_X)), equal, apart, flipped(means)))


def difference(scope: Scope, body: Term, total: Term, upper: Theorem, lower: Theorem) -> Theorem:
    """E[body] = total, from that for body + h and for h, if the totals for body and h exist."""
    span, _, index, term = opened(scope, total)
    (raised, both), (cover, added) = upper.conclusion.args, lower.conclusion.args
    summands = [(ONE, term), (ONE, body_at(added, index))]
    totals = scope.close(expansion(span, index, body_at(both, index), summands), depth=ARITHMETIC)
    known = [scope.close(resting_on(each, totals), depth=ARITHMETIC) for each in (upper, lower)]
    means = linear(
        scope.knowing(*known), body, [(ONE, integrand(raised)), (-ONE, integrand(cover))]
    )
    return scope.close(by_algebra(eq(mean_of(body), total), means, *known, totals))
