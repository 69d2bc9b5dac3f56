"""Sums over pairs of distinct symbols: as products, as double sums, and in mirror image."""

from gtproofs.kernel import connectives
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    Term,
    build,
    defined,
    eq,
    function_of,
    ne,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import (
    at,
    linked,
    resting_on,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import (
    kind,
    over_pairs,
    over_symbols,
    where,
)
from gtproofs.prover.forward import (
    abbreviated,
    either_way,
    folded,
    hence,
    is_defined,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.distribution import (
    AVERAGE,
    PAIRS,
    PARTNERS,
    P,
    average,
    point_mass,
    u,
    v,
)
from gtproofs.prover.sampling.ranges import NAMES, body_variable, x, y
from gtproofs.prover.sampling.weighted import (
    Nested,
    arbitrary,
    put_for,
    series_over,
)


@proved_once
def _without_one() -> Theorem:
    """The average over the partners of u is that over all symbols, less the term of u."""
    body, rest = arbitrary("f", (v,)), average(v)
    own = substitute(body, {v: u})
    alone, exists = using(point_mass(u, own), at(rest.term(body), {v: u})), rest.term(body)
    same = using(rewrite(body, eq(v, u)), exists)
    goal = eq(body - where(eq(v, u), own), PARTNERS.weighed(body))
    each = either_way(
        eq(v, u), lambda case: hence(goal, case, hence(build(case.op, u, v), case), exists, same)
    )
    parts = [(ONE, body), (-ONE, where(eq(v, u), own))]
    row = resting_on(rest.expand(PARTNERS.weighed(body), parts, each), alone)
    return hence(eq(PARTNERS.of(body), rest.of(body) - P(u) * own), row, alone)


@proved_once
def _product() -> Theorem:
    s, t = (arbitrary(name, (u,)) for name in "fg")
    other, whole = substitute(t, {u: v}), AVERAGE.of(t)
    scaled = using(
        average(v).expand(s * other, [(s, other)], average(v).term(other), AVERAGE.term(s)),
        AVERAGE.term(s),
    )
    row = resting_on(at(_without_one(), put_for({arbitrary("f", (v,)): s * other})), scaled)
    summed = AVERAGE.expand(PARTNERS.of(s * other), [(whole, s), (-ONE, P(u) * s * t)], row, scaled)
    return hence(eq(AVERAGE.of(s) * whole, PAIRS.of(s * other) + AVERAGE.of(P(u) * s * t)), summed)


def product_of_averages(left: Term, right: Term) -> Theorem:
    """For two terms in u: the product is the total over pairs plus the diagonal, if defined."""
    s, t = (arbitrary(name, (u,)) for name in "fg")
    return at(_product(), put_for({s: left, t: right}))


@proved_once
def _product_of_sums() -> Theorem:
    f, g = (arbitrary(name, (x,)).args[0] for name in "fg")
    left, right, diagonal = (over_symbols(x, body) for body in (f(x), g(x), x * f(x) * g(x)))
    goal = eq(left * right, over_pairs((x, y), f(x) * g(y)) + diagonal)
    theorem = product_of_averages(f(P(u)), g(P(u)))
    return abbreviated(theorem, NAMES, goal, *map(defined, (left, right, diagonal)))


def product_of_sums(left: Term, right: Term) -> Theorem:
    """A product of sums over symbols is a sum over pairs plus its diagonal."""
    require(kind(left) == kind(right) == "symbols", "both must be sums over symbols")
    return at(
        _product_of_sums(),
        {body_variable(n, left): t.args[-1] for n, t in (("f", left), ("g", right))},
    )


@proved_once
def _by_symbols() -> Theorem:
    g = arbitrary("f", (x, y)).args[0]
    row = over_symbols(y, g(x, y)) - x * g(x, x)
    written = substitute(connectives.unfolded(row, NAMES), {x: P(u)})
    body, exists = g(P(u), P(v)), AVERAGE.term(written)
    each = resting_on(at(_without_one(), put_for({arbitrary("f", (v,)): body})), exists)
    goal = eq(over_pairs((x, y), g(x, y)), over_symbols(x, row))
    theorem = AVERAGE.same(PARTNERS.of(body), written, each)
    exists = written_out(assume(defined(goal.args[1])), *NAMES)
    return using(
        folded(goal, theorem, "symbol_sum", "pair_sum", "symbol_sum"), written_out(exists, *NAMES)
    )


def pairs_by_symbols(pairs: Term) -> Theorem:
    """A sum over pairs is the double sum less its diagonal, if that is defined."""
    return at(_by_symbols(), {body_variable("f", pairs): pairs.args[-1]})


@proved_once
def _mirrored() -> Theorem:
    g, second = arbitrary("f", (x, y)).args[0], average(v)
    rows, columns, body = series_over(u), series_over(v), g(P(u), P(v))

    def flattened(term: Term) -> Theorem:
        """From the pairs to a double series."""
        inner = second.weighed(PARTNERS.weighed(term))
        row = AVERAGE.pushed_in(columns, inner, AVERAGE.term(PARTNERS.of(term)))
        return rows.same(
            columns.of(AVERAGE.weighed(inner)), AVERAGE.weighed(PARTNERS.of(term)), row
        )

    def cell(term: Term) -> Term:
        return AVERAGE.weighed(second.weighed(PARTNERS.weighed(term)))

    size = PAIRS.term(absolute(body))
    each = is_defined(body, size)
    exists = PAIRS.dominate(body, absolute(body), each)
    sizes = Nested(rows, columns).same(absolute(cell(body)), cell(absolute(body)), each)
    sizes = resting_on(sizes, flattened(absolute(body)))
    double = textbook("double series", m=1, n=1, w=function_of((u, v), cell(body)))
    double = resting_on(double, sizes)
    column = AVERAGE.weighed(where(ne(v, u), body))
    goal = eq(cell(body), second.weighed(column))
    swapped = either_way(
        ne(u, v), lambda case: hence(goal, case, hence(build(case.op, v, u), case), each)
    )
    swapped = Nested(columns, rows).same(second.weighed(column), cell(body), swapped)
    swapped = resting_on(swapped, double)
    pulled = using(second.pulled_out(rows, column), columns.term(rows.of(second.weighed(column))))
    last = columns.same(second.weighed(rows.of(column)), rows.of(second.weighed(column)), pulled)
    links = resting_on(flattened(body), exists), double, swapped, resting_on(last, swapped)
    whole, turned_over, bound = (
        over_pairs((x, y), t) for t in (g(x, y), g(y, x), absolute(g(x, y)))
    )
    theorem = linked(PAIRS.of(body), *links)
    return abbreviated(theorem, NAMES, eq(whole, turned_over), defined(bound))


def mirror_pairs(pairs: Term) -> Theorem:
    """Exchange u and v, in a sum that converges absolutely."""
    require(kind(pairs) == "pairs", "not a sum over pairs")
    return at(_mirrored(), {body_variable("f", pairs): pairs.args[-1]})
