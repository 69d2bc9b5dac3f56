"""Sums over symbols and pairs, finite sums and means: term by term, bounded, and rearranged."""

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import implies
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.logic import cases
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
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
    defined_by,
    linked,
    restated,
    resting_on,
    supposing,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.sampling import (
    OUTCOME,
    kind,
    uniform,
)
from gtproofs.logic.totals import Summands
from gtproofs.prover.forward import (
    abbreviated,
    applied,
    by_induction,
    hence,
    meeting,
    shown,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.distribution import (
    AVERAGE,
    PAIRS,
    P,
    at_most_whole,
    c,
    positive_average,
    u,
    whole_mass,
)
from gtproofs.prover.sampling.folds import last_term, with_term
from gtproofs.prover.sampling.pairs import product_of_averages
from gtproofs.prover.sampling.ranges import (
    FINITE,
    NAMES,
    RANGES,
    b,
    body_variable,
    high,
    j,
    limits_of,
    low,
    throughout,
)
from gtproofs.prover.sampling.weighted import (
    arbitrary,
    combined,
)


@proved_once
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


@proved_once
def _unit_at_most_one(name: str) -> Theorem:
    signs = [resting_on(AVERAGE.not_negative(P(u)), _unit(name))] if name == "pairs" else []
    return hence(le(RANGES[name].total.of(1), 1), _unit(name), *signs)


@proved_once
def _termwise(name: str, relation: str, count: int, has_constant: bool) -> Theorem:
    span = RANGES[name]
    total, constant = span.total, c if has_constant else ZERO
    parts = [(variable(f"a{i}"), arbitrary(f"f{i}", span.places)) for i in range(count)]
    each = throughout(name, build(relation, 0, constant + combined(parts)))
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
    theorem = hence(connectives.unfolded(goal, NAMES), linear, resting_on(sign, linear), *units)
    return abbreviated(theorem, NAMES, goal, *[defined(whole) for _, whole in totals])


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
    theorem = _termwise(kind(first), relation, len(parts), constant is not ZERO)
    return at(theorem, {c: constant, **_values(parts)})


def _values(parts: Summands) -> dict[Term, Term]:
    values = limits_of(parts[0][1])
    for place, (coefficient, total) in enumerate(parts):
        values[variable(f"a{place}")] = coefficient
        values[body_variable(f"f{place}", total)] = total.args[-1]
    return values


@proved_once
def _solved(name: str, count: int) -> Theorem:
    span, scale = RANGES[name], variable("a0")
    parts = [(variable(f"a{i}"), arbitrary(f"f{i}", span.places)) for i in range(count)]
    each = throughout(name, eq(0, combined(parts)))
    others = [(-a / scale, span.at_values(f)) for a, f in parts[1:]]
    equal = span.total.expand(span.at_values(parts[0][1]), others, each, ne(scale, 0))
    theorem = shown(defined_by(equal, equal.conclusion.args[0]), ne(scale, 0))
    return abbreviated(theorem, NAMES, *[defined(span.written(f)) for _, f in parts])


def defined_by_others(parts: Summands) -> Theorem:
    """The first total is defined, if the others are, and the terms add up to 0 throughout."""
    return at(_solved(kind(parts[0][1]), len(parts)), _values(parts))


def convergence(theorem: Theorem) -> list[Theorem]:
    """That the sums over symbols and pairs which it compares are defined."""
    parts = sorted(evaluated_parts(theorem.conclusion), key=hash)
    return [defined_by(theorem, part) for part in parts if kind(part) in ("symbols", "pairs")]


@proved_once
def _bounded(name: str) -> Theorem:
    span = RANGES[name]
    total, body = span.total, arbitrary("f", span.places)
    each, ceiling = throughout(name, le(absolute(body), b)), absolute(b)
    scaled = total.expand(ceiling, [(ceiling, ONE)])
    if name == "sum":
        exists = meeting(FINITE.span.fact("is defined", function_of(j, ceiling)), (j,))
        return using(total.dominate(span.at_values(body), ceiling, each), exists)
    scaled = resting_on(scaled, _unit(name))
    theorem = resting_on(total.dominate(span.at_values(body), ceiling, each), scaled)
    goal = le(absolute(span.written(body)), ceiling)
    less = hence(le(scaled.conclusion.args[1], ceiling), _unit_at_most_one(name))
    theorem = linked(theorem.conclusion.args[0], theorem, scaled, less)
    return abbreviated(theorem, NAMES, goal)


def bounded_total(total: Term, ceiling: Term) -> Theorem:
    """A bound on |total|, assuming that |body| <= ceiling on the whole range."""
    values = {b: ceiling, body_variable("f", total): total.args[-1], **limits_of(total)}
    return at(_bounded(kind(total)), values)


@proved_once
def _exchanged(name: str) -> Theorem:
    span = RANGES[name]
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
    return abbreviated(theorem, NAMES, eq(span.written(upto(high, term)), whole), defined(whole))


def exchange_sums(total: Term) -> Theorem:
    """Move a finite sum out of a sum over symbols or pairs, or a mean."""
    require(kind(total) in ("symbols", "pairs", "mean"), "not a sum over symbols or a mean")
    places = [fresh(f"x{i}", total) for i in range(len(total.args[-1].data))]
    inner, index = body_at(total, *places), fresh("j", total, integer=True)
    require(inner.op == "sum", "the body is not a finite sum")
    require(all(end.variables.isdisjoint(places) for end in inner.args[:2]), "its limits move")
    function = arbitrary("f", (*places, index)).args[0]
    values = {function: function_of((*places, index), body_at(inner, index)), **limits_of(inner)}
    return at(_exchanged(kind(total)), values)


@proved_once
def _on_uniform(name: str) -> Theorem:
    span, size = RANGES[name], variable("size")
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
    return abbreviated(hence(connectives.unfolded(goal, NAMES), *known), NAMES, goal)


def on_uniform(total: Term, size: Term) -> Theorem:
    """All m symbols have probability 1/m."""
    require(kind(total) in ("symbols", "pairs"), "not a sum over symbols or pairs")
    return at(
        _on_uniform(kind(total)),
        {body_variable("f", total): total.args[-1], variable("size"): size},
    )
