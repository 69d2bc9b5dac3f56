"""Sums over symbols and pairs, finite sums and means: term by term, bounded, and rearranged."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import forall, implies
from gtproofs.kernel.logic import cases, rewrite
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    bind,
    body_at,
    build,
    defined,
    eq,
    fresh,
    function_of,
    le,
    lt,
    ne,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import (
    at,
    conjuncts,
    consequence,
    linked,
    restated,
    resting_on,
    supposing,
    textbook,
    using,
    witnessed,
    written_out,
)
from gtproofs.logic.sampling import (
    OUTCOME,
    expectation,
    kind,
    occurs,
    over_pairs,
    over_symbols,
    uniform,
    where,
)
from gtproofs.logic.totals import Span, Summands
from gtproofs.prover.forward import (
    abbreviated,
    applied,
    by_induction,
    either_way,
    hence,
    is_defined,
    meeting,
    shown,
)
from gtproofs.prover.sampling.distribution import (
    AVERAGE,
    PAIRS,
    PARTNERS,
    P,
    at_most_whole,
    average,
    c,
    point_mass,
    positive_average,
    u,
    v,
    whole_mass,
)
from gtproofs.prover.sampling.folds import last_term, with_term
from gtproofs.prover.sampling.weighted import (
    MEAN,
    Basic,
    Nested,
    Total,
    arbitrary,
    combined,
    put_for,
    series_over,
)

x, y, b = map(variable, "xyb")
j, m, n, low, high = (variable(name, integer=True) for name in ("j", "m", "n", "low", "high"))
_NAMES = ("symbol_sum", "pair_sum")


class _Range(NamedTuple):
    """A kind of total as formulas write it, over `places`, and as it is defined."""

    total: Total
    places: tuple[Term, ...]
    values: tuple[Term, ...]  # of the places, in the variables of `total`
    written: Callable[[Term], Term]

    def at_values(self, term: Term) -> Term:
        return substitute(term, dict(zip(self.places, self.values, strict=True)))


_FINITE = Basic(Span("sum", (low, high)), j)
_RANGES = {
    "symbols": _Range(AVERAGE, (x,), (P(u),), lambda body: over_symbols(x, body)),
    "pairs": _Range(PAIRS, (x, y), (P(u), P(v)), lambda body: over_pairs((x, y), body)),
    "mean": _Range(MEAN, (OUTCOME,), (OUTCOME,), expectation),
    "sum": _Range(_FINITE, (j,), (j,), _FINITE.of),
}


def range_of(binder: Term, places: Sequence[Term]) -> list[Term]:
    """What is known of the places where a total or a supremum reads its body."""
    if kind(binder) in ("sum", "sup"):
        return [le(binder.args[0], places[0]), le(places[0], binder.args[1])]
    if kind(binder) == "mean":
        return []
    return [*[lt(0, each) for each in places], le(add(*places), 1), *map(occurs, places)]


@cache
def _occurs() -> Theorem:
    stated = occurs(P(u))
    exists = witnessed(connectives.unfolded(stated, ["occurs"]), u)
    return using(connectives.fold(stated, "occurs"), using(exists, identity(P(u), P(u))))


def _throughout(name: str, relation: Term) -> Theorem:
    """The relation in the total's own variables, assuming it on the whole range."""
    _, places, values, written = _RANGES[name]
    theorem = applied(assume(forall(places, relation, *range_of(written(ZERO), places))), *values)
    if name not in ("symbols", "pairs"):
        return theorem
    return using(theorem, at_most_whole(len(places)), _occurs(), at(_occurs(), {u: v}))


@cache
def _unit(name: str) -> Theorem:
    """The total of 1."""
    if name != "pairs":
        return whole_mass() if name == "symbols" else textbook("mean of a constant", a=1)
    whole, diagonal = (
        whole_mass(),
        resting_on(AVERAGE.dominate(P(u), ONE, at_most_whole(1)), whole_mass()),
    )
    square = resting_on(product_of_averages(ONE, ONE), whole, diagonal)
    return hence(eq(PAIRS.of(1), 1 - AVERAGE.of(P(u))), square, whole)


@cache
def _unit_at_most_one(name: str) -> Theorem:
    signs = [resting_on(AVERAGE.not_negative(P(u)), _unit(name))] if name == "pairs" else []
    return hence(le(_RANGES[name].total.of(1), 1), _unit(name), *signs)


@cache
def _termwise(name: str, relation: str, count: int, has_constant: bool) -> Theorem:
    span = _RANGES[name]
    total, constant = span.total, c if has_constant else ZERO
    parts = [(variable(f"a{i}"), arbitrary(f"f{i}", span.places)) for i in range(count)]
    each = _throughout(name, build(relation, 0, constant + combined(parts)))
    body = each.conclusion.args[1]
    summands = [*[(c, ONE)] * has_constant, *[(a, span.at_values(f)) for a, f in parts]]
    linear = total.expand(body, summands, each)
    units: list[Theorem | Term] = []
    if has_constant:
        linear = resting_on(linear, _unit(name))
        units = [_unit_at_most_one(name), le(0, c)] if name == "pairs" else [_unit(name)]
    if relation == "eq":
        sign = total.expand(body, [], each)
    elif relation == "le":
        sign = total.not_negative(body, each)
    elif name == "symbols":
        sign = positive_average(body, each)
    else:
        fact = textbook("mean of positive terms", f=function_of(OUTCOME, body))
        sign = meeting(fact, (OUTCOME,), each)
    totals = [(a, span.written(f)) for a, f in parts]
    goal = build(relation, 0, constant + combined(totals))
    theorem = hence(connectives.unfolded(goal, _NAMES), linear, resting_on(sign, linear), *units)
    return abbreviated(theorem, _NAMES, goal, *[defined(whole) for _, whole in totals])


def _limits(total: Term) -> dict[Term, Term]:
    return dict(zip((low, high), total.args, strict=False)) if total.op == "sum" else {}


def _function(name: str, total: Term) -> Term:
    return arbitrary(name, _RANGES[kind(total)].places).args[0]


def term_by_term(relation: str, constant: Term, parts: Summands) -> Theorem:
    """0 R c + a [f] + b [g] + ..., assuming that 0 R c + a f + b g + ... on the whole range.

    Each part is a coefficient and a total; all the totals have one kind and one range.
    """
    first = parts[0][1]
    if kind(first) in ("pairs", "sum"):
        # These weights do not sum to 1: there may be none, and over pairs they sum to at most 1.
        require(relation != "lt", "an empty sum is not positive")
        may_take = kind(first) == "pairs" and relation == "le"
        require(constant is ZERO or may_take, "a constant cannot be summed here")
    values = {c: constant, **_limits(first)}
    for place, (coefficient, total) in enumerate(parts):
        values |= {
            variable(f"a{place}"): coefficient,
            _function(f"f{place}", first): total.args[-1],
        }
    return at(_termwise(kind(first), relation, len(parts), constant is not ZERO), values)


@cache
def _bounded(name: str) -> Theorem:
    span = _RANGES[name]
    total, body = span.total, arbitrary("f", span.places)
    each, ceiling = _throughout(name, le(absolute(body), b)), absolute(b)
    scaled = total.expand(ceiling, [(ceiling, ONE)])
    if name == "sum":
        exists = meeting(total.span.fact("is defined", function_of(j, ceiling)), (j,))
        return using(total.dominate(span.at_values(body), ceiling, each), exists)
    scaled = resting_on(scaled, _unit(name))
    theorem = resting_on(total.dominate(span.at_values(body), ceiling, each), scaled)
    goal = le(absolute(span.written(body)), ceiling)
    less = hence(le(scaled.conclusion.args[1], ceiling), _unit_at_most_one(name))
    theorem = linked(theorem.conclusion.args[0], theorem, scaled, less)
    return abbreviated(theorem, _NAMES, goal)


def bounded_total(total: Term, ceiling: Term) -> Theorem:
    """A bound on |total|, assuming that |body| <= ceiling on the whole range."""
    values = {b: ceiling, _function("f", total): total.args[-1], **_limits(total)}
    return at(_bounded(kind(total)), values)


@cache
def _product() -> Theorem:
    s, t = (arbitrary(name, (u,)) for name in "fg")
    other, whole, rest = substitute(t, {u: v}), AVERAGE.of(t), average(v)
    terms = AVERAGE.term(s), AVERAGE.term(t), rest.term(other)
    own = using(point_mass(u, t), terms[1])
    alone, body = where(eq(v, u), t), PARTNERS.weighed(s * other)
    same = using(rewrite(other, eq(v, u)), terms[2])
    goal = eq(s * other - s * alone, body)
    each = either_way(
        eq(v, u),
        lambda case: hence(
            goal,
            case,
            hence(build(case.op, u, v), case),
            *terms,
            same,
        ),
    )
    row = resting_on(rest.expand(body, [(s, other), (-s, alone)], each), own, terms[0])
    row = using(row, is_defined(-s, terms[0]))
    parts = [(whole, s), (-ONE, P(u) * s * t)]
    summed = AVERAGE.expand(PARTNERS.of(s * other), parts, row, own)
    return hence(eq(AVERAGE.of(s) * whole, PAIRS.of(s * other) + AVERAGE.of(P(u) * s * t)), summed)


def product_of_averages(left: Term, right: Term) -> Theorem:
    """For two terms in u: the product is the total over pairs plus the diagonal, if defined."""
    s, t = (arbitrary(name, (u,)) for name in "fg")
    return at(_product(), put_for({s: left, t: right}))


@cache
def _product_of_sums() -> Theorem:
    f, g = (arbitrary(name, (x,)).args[0] for name in "fg")
    left, right, diagonal = (over_symbols(x, body) for body in (f(x), g(x), x * f(x) * g(x)))
    goal = eq(left * right, over_pairs((x, y), f(x) * g(y)) + diagonal)
    theorem = product_of_averages(f(P(u)), g(P(u)))
    return abbreviated(theorem, _NAMES, goal, *map(defined, (left, right, diagonal)))


def product_of_sums(left: Term, right: Term) -> Theorem:
    """A product of sums over symbols is a sum over pairs plus its diagonal."""
    require(kind(left) == kind(right) == "symbols", "both must be sums over symbols")
    return at(
        _product_of_sums(), {_function(n, left): t.args[-1] for n, t in (("f", left), ("g", right))}
    )


@cache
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
    return abbreviated(theorem, _NAMES, eq(whole, turned_over), defined(bound))


def mirror_pairs(pairs: Term) -> Theorem:
    """Exchange u and v, in a sum that converges absolutely."""
    require(kind(pairs) == "pairs", "not a sum over pairs")
    return at(_mirrored(), {_function("f", pairs): pairs.args[-1]})


@cache
def _exchanged(name: str) -> Theorem:
    span = _RANGES[name]
    total, term = span.total, arbitrary("f", (*span.places, j))
    each = span.at_values(term)

    def upto(end: Term, body: Term) -> Term:
        return bind("sum", (j,), body, low, end)

    def equation(end: Term) -> Term:
        return eq(total.of(upto(end, each)), upto(end, total.of(each)))

    def claim(end: Term) -> Term:
        return implies(defined(equation(end).args[1]), equation(end))

    def empty(end: Term) -> Theorem:
        inner, outer = (
            textbook("empty sum", s=function_of(j, t), m=low, n=end) for t in (each, total.of(each))
        )
        return hence(equation(end), total.expand(upto(end, each), [], inner), outer)

    def step(before: Theorem) -> Theorem:
        last, reached = substitute(each, {j: high + 1}), le(low - 1, high)
        outer = shown(last_term(upto(high + 1, total.of(each))), reached)
        earlier = resting_on(consequence(before), outer)
        terms = [resting_on(total.term(t), earlier, outer) for t in (upto(high, each), last)]
        inner = shown(with_term(upto(high, each)), reached, *terms)
        parts = [(ONE, upto(high, each)), (ONE, last)]
        linear = resting_on(total.expand(upto(high + 1, each), parts, inner), earlier, outer)
        return supposing(claim(high + 1).args[0], hence(equation(high + 1), linear, earlier, outer))

    base = supposing(claim(low - 1).args[0], shown(empty(low - 1)))
    inducted = consequence(by_induction(high, low - 1, base, step, claim(high)))
    theorem = cases(le(low - 1, high), inducted, shown(empty(high), lt(high, low - 1)))
    whole = upto(high, span.written(term))
    return abbreviated(theorem, _NAMES, eq(span.written(upto(high, term)), whole), defined(whole))


def exchange_sums(total: Term) -> Theorem:
    """Move a finite sum out of a sum over symbols or pairs, or a mean."""
    require(kind(total) in ("symbols", "pairs", "mean"), "not a sum over symbols or a mean")
    places = [fresh(f"x{i}", total) for i in range(len(total.args[-1].data))]
    inner, index = body_at(total, *places), fresh("j", total, integer=True)
    require(inner.op == "sum", "the body is not a finite sum")
    require(all(end.variables.isdisjoint(places) for end in inner.args[:2]), "its limits move")
    function = arbitrary("f", (*places, index)).args[0]
    values = {function: function_of((*places, index), body_at(inner, index)), **_limits(inner)}
    return at(_exchanged(kind(total)), values)


@cache
def _on_uniform(name: str) -> Theorem:
    span, size = _RANGES[name], variable("size")
    law = conjuncts(written_out(assume(uniform(size)), "uniform"))
    level = hence(eq(P(u), 1 / size), applied(law[1], u), law[0], lt(0, P(u)))
    body = arbitrary("f", span.places)
    value = body.args[0](*[1 / size] * len(span.places))
    levels = [at(level, {u: symbol}) for symbol in span.total.variables]
    each = restated(eq(span.at_values(body), value), identity(value, value), *levels)
    scaled = resting_on(span.total.expand(span.at_values(body), [(value, ONE)], each), _unit(name))
    known = [scaled, _unit(name), law[0]]
    if name == "pairs":
        diagonal = resting_on(AVERAGE.expand(P(u), [(1 / size, ONE)], level), whole_mass())
        known += [resting_on(diagonal, hence(defined(1 / size), law[0])), whole_mass()]
    goal = eq(span.written(body), value * (1 - 1 / size if name == "pairs" else 1))
    return abbreviated(hence(connectives.unfolded(goal, _NAMES), *known), _NAMES, goal)


def on_uniform(total: Term, size: Term) -> Theorem:
    """All m symbols have probability 1/m."""
    require(kind(total) in ("symbols", "pairs"), "not a sum over symbols or pairs")
    return at(
        _on_uniform(kind(total)), {_function("f", total): total.args[-1], variable("size"): size}
    )
