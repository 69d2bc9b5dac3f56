"""Bounds on a series from how its terms fall, which also show that it converges."""

from functools import cache

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.facts.symbols import a, b, c
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import ONE, Term, eq, le, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at
from gtproofs.logic.totals import expansion
from gtproofs.prover.context import need
from gtproofs.prover.forward import hence
from gtproofs.prover.integrals.bounding import Bounds, sides_of, size_from, throughout
from gtproofs.prover.integrals.intervals import completed, value_of
from gtproofs.prover.integrals.products import grouped, of_powers, sign_of
from gtproofs.prover.series.closed_forms import Series, telescoping
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


def below_tail(scope: Scope, series: Series, tail: Term, *sizes: Theorem) -> Bounds:
    """No term is larger than the drop in `tail` at its index. `sizes` may show that."""
    i, inner = series.index, series.inside(scope)
    drop = tail - substitute(tail, {i: i + 1})
    if not sizes and (positive := inner.find(le(0, series.body))):
        sizes = (size_from(positive, inner.prove(le(series.body, drop), ARITHMETIC)),)
    fact = series.fact("series within a telescope", t=series.function(tail))
    return sides_of(completed(scope, fact, *[throughout(series.span, i, s) for s in sizes]))


def alternating(scope: Scope, series: Series) -> Bounds:
    """Leibniz's bounds, 0 and the first term, where the signs alternate and the sizes fall to 0.

    Half the difference of neighbours telescopes, and half their sum is within a telescope.
    """
    body, i, _ = series
    inner = series.inside(scope)
    (scale, powers), *others = need(grouped(inner, body, i))
    need(not others and -ONE in powers)
    sign, rest = (-ONE) ** powers.pop(-ONE), scale * of_powers(powers)
    side = need(sign_of(inner, rest, strictly=False))
    half, following = side * rest / 2, series.at(i + 1)
    steps, sums = series.having((body - following) / 2), series.having((body + following) / 2)

    def at_most(term: Term, size: Term) -> Theorem:
        return completed(inner, at(_signed(), {a: term, b: size, c: side * sign}))

    bounds = below_tail(scope, sums, half, at_most(sums.body, half - substitute(half, {i: i + 1})))
    known = telescoping(scope, steps, body / 2, at_most(body / 2 - 0, half))
    parts = [(ONE, steps.body), (ONE, sums.body)]
    split = completed(scope, expansion(series.span, i, body, parts), known, *bounds)
    found = []
    for way, bound in zip((-1, 1), bounds, strict=True):
        goal = le(*(series.term, value_of(known) + bound.conclusion.args[way > 0])[::way])
        rows = (split.conclusion, way * ONE), (known.conclusion, way * ONE), (bound.conclusion,)
        found.append(completed(scope, combination(goal, *rows), split, known, bound))
    return found[0], found[1]


@cache
def _signed() -> Theorem:
    return hence(le(absolute(a), b), eq(a, c * b), le(0, b), le(c, 1), le(-1, c))
