"""Expansions of sums, series, products and integrals whose ends or terms move."""

from collections.abc import Callable
from functools import cache
from math import factorial

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.connectives import fold, forall, unfolded
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.facts.limits import tends
from gtproofs.kernel.facts.symbols import g, i, m, n, s, t
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute, gamma, log
from gtproofs.kernel.terms import (
    INTEGER,
    ONE,
    REAL,
    SEQUENCE,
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
    substitute,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    defined_by,
    for_all,
    linked,
    resting_on,
    textbook,
    using,
    witnessed,
)
from gtproofs.logic.shapes import ends_of
from gtproofs.logic.totals import Span, expansion, span_of
from gtproofs.prover import forms, library
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.expansions import (
    Expansion,
    between,
    by_equation,
    equal,
    near,
    sides_of,
)
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.monomials import weight
from gtproofs.prover.asymptotics.primitives import Primitive, step
from gtproofs.prover.asymptotics.thresholds import from_one_threshold, whole_threshold
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.forward import applied, by_induction, hence
from gtproofs.prover.integrals.antiderivatives import slope_of
from gtproofs.prover.integrals.bounding import compared
from gtproofs.prover.integrals.fractions import partial_fractions
from gtproofs.prover.integrals.intervals import Integral, completed, fundamental
from gtproofs.prover.integrals.products import coefficients, is_rational_in
from gtproofs.prover.sums import telescoping
from gtproofs.prover.tactics import summands
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.scope import ARITHMETIC
from gtproofs.prover.tactics.solving import tidied

h = variable_of("h", SEQUENCE)


def expanded(approach: Approach, total: Term, precision: int) -> Expansion:
    rules = _RULES.get(need(span_of(total)).kind, ())
    return first(attempt(rule, approach, total, precision) for rule in rules)


def _by(equation: Callable[[Approach, Term], Theorem]) -> Callable[..., Expansion]:
    def rule(approach: Approach, total: Term, precision: int) -> Expansion:
        return by_equation(approach, approach.once(equation, total), precision)

    return rule


def _closed_form(approach: Approach, total: Term) -> Theorem:
    return telescoping.closed_form(approach.far, total)


def _linear(approach: Approach, total: Term) -> Theorem:
    return need(summands.expanded(approach.far, total))


def _by_logs(approach: Approach, total: Term) -> Theorem:
    fact = need(span_of(total)).fact("by logs", total.args[-1])
    return approach.far.close(fact, depth=ARITHMETIC)


def _by_gamma(approach: Approach, total: Term) -> Theorem:
    """Logs and negative powers of linear terms are differences of log gamma and its derivatives."""
    span, inner, k, body = summands.opened(approach.far, total)
    if body.op == "log":
        _, slope = (row := need(coefficients(body.args[0], k)))[0], need(len(row) == 2 and row[1])
        rises = approach.sure_sign(slope) > 0
        base = forms.collected(body.args[0] / (slope if rises else -slope))
        primitive = log(gamma(base)) if rises else -log(gamma(base + 1))
        primitive += ZERO if slope in (ONE, -ONE) else k * log(slope if rises else -slope)
    else:
        whole, fractions = partial_fractions(need(is_rational_in(body, k) and body), k)
        need(len(whole) <= 1)
        primitive = add(*whole) * k
        for constant, _, line, count in fractions:
            row = need(coefficients(line, k))
            base = forms.collected(line / need(len(row) == 2 and row[1]))
            scale = constant / row[1] ** count / factorial(count - 1)
            if inner.find(lt(0, base)):
                primitive -= (-1) ** count * scale * build("polygamma", count - 1, base)
            else:
                primitive += scale * build("polygamma", count - 1, 1 - base)
    return telescoping.difference_of_ends(approach.far, span, k, body, primitive)


def _inner(approach: Approach, total: Term) -> tuple[Approach, Term]:
    """The approach of a total's own variable, and its term, which must not move otherwise."""
    need(approach.is_fixed(function := total.args[-1]))
    k = approach.scope.fresh("k", total, approach.t, sort=function.data[0])
    inner = type(approach)(approach.scope, k)
    inner.doubtful = approach.doubtful
    return inner, function(k)


def _primitive(approach: Approach, total: Term, count: int, coarse: bool) -> Primitive:
    inner, body = approach.once(_inner, total)
    return Primitive(inner, body, count, coarse)


def _from_start(
    approach: Approach, primitive: Primitive, low: Term, *theorems: Theorem
) -> tuple[Term, list[Theorem]]:
    """A whole number from which the theorems hold, and the theorems resting on that."""
    inner = primitive.inner
    at_start = []  # what will be wanted of the start itself, which may be too long for arithmetic
    if approach.is_fixed(low):
        domain = sorted(needs(primitive.main + primitive.proof[0]), key=rank)
        at_start = [assume(le(low, inner.t)), *map(inner.prove, [lt(0, inner.t), *domain])]
    start, whole = whole_threshold(inner, conjunction(*theorems, *at_start))
    found = conjuncts(whole)
    for theorem in found[len(theorems) :]:
        approach.keep(at(theorem, {inner.t: start}), combination(le(start, start)))
    return start, found[: len(theorems)]


def _onwards(primitive: Primitive, start: Term, low: Term, theorem: Theorem) -> Theorem:
    """What holds from the start holds for all from `low`, if that is no sooner."""
    k = primitive.inner.t
    reached = (
        linked(start, assume(le(start, low)), assume(le(low, k))) if low is not start else None
    )
    return for_all(k, using(theorem, *filter(None, [reached])), le(low, k))


@cache
def _block() -> Theorem:
    """Bounds on the terms by differences add up."""
    drop, rise = s(i) - (t(i + 1) - t(i)), h(i + 1) - h(i)
    given = assume(forall(i, le(absolute(drop), rise), le(m, i)))

    def claim(last: Term) -> Term:
        total = Span("sum", (m, last)).total(i, s(i))
        return le(absolute(total - (t(last + 1) - t(m))), h(last + 1) - h(m))

    def single(index: Term) -> list[Theorem]:
        term = applied(given, index)
        term = using(term, hence(le(m, index), le(m, n) if n in index.free else le(m, m)))
        return [term, resting_on(textbook("sum of one term", n=index), term)]

    def step(earlier: Theorem) -> Theorem:
        each = for_all(i, defined_by(applied(given, i), s(i)), le(m, i), le(i, n + 1))
        exists = using(textbook("sum is defined", n=n + 1), each)
        split = using(textbook("sum in two parts", n=n + 1, k=n), exists)
        split = using(split, hence(le(m, n + 1), le(m, n)), hence(le(n, n + 1)))
        return hence(claim(n + 1), earlier, split, *single(n + 1))

    base = hence(claim(m), *single(m))
    return by_induction(n, m, using(base, hence(le(m, m))), step, claim(n))


@cache
def _tail() -> Theorem:
    span, drop = Span("series", (m,)), t(i) - t(i + 1)
    rest = textbook(
        "series within a telescope", s=function_of(i, s(i) - drop), t=function_of(i, h(i))
    )
    given = assume(forall(i, le(absolute(s(i) - drop), h(i) - h(i + 1)), le(m, i)))
    each = applied(given, i)
    main = textbook("series telescopes", s=function_of(i, drop), y=0)
    main = using(main, for_all(i, resting_on(combination(eq(drop, drop)), each), le(m, i)))
    split = expansion(span, i, s(i), [(ONE, drop), (ONE, s(i) - drop)])
    same = resting_on(combination(eq(drop + (s(i) - drop), s(i))), each)
    split = resting_on(split, for_all(i, same, le(m, i)), main, rest)
    return hence(le(absolute(span.total(i, s(i)) - t(m)), h(m)), split, main, rest)


def _of_block(primitive: Primitive, start: Term, bound: Theorem, low: Term, high: Term) -> Theorem:
    k = primitive.inner.t
    functions = {s: primitive.body, t: primitive.main, h: primitive.proof[0]}
    values = {name: function_of(k, body) for name, body in functions.items()}
    return using(at(_block(), values | {m: low, n: high}), _onwards(primitive, start, low, bound))


def _of_sum(approach: Approach, total: Term, precision: int) -> Expansion:
    """Up to a constant, if the first index stays put."""
    low, high = total.args[:2]
    is_far = approach.moves(low)
    found = approach.once(_primitive, total, precision, not is_far)
    main, radius = found.at(found.main, high + 1), absolute(found.at(found.spare, high + 1))
    if is_far:
        main -= found.at(found.main, low)
        radius = found.at(found.spare, high + 1) - found.at(found.spare, low)

    def sides() -> tuple[Theorem, Theorem, Term]:
        start, (bound,) = _from_start(approach, found, low, found.proof[1])
        block = approach.close(_of_block(found, start, bound, low if is_far else start, high))
        if is_far:
            return sides_of(block)
        split = textbook("sum in two parts", s=total.args[2], m=low, n=high, k=start - 1)
        head = split.conclusion.args[1].args[0]
        return _with_head(approach, split, block, head - found.at(found.main, start), main)

    return near(total, approach.expand(main, precision), radius + (not is_far), precision, sides)


def _with_head(
    approach: Approach, split: Theorem, block: Theorem, constant: Term, main: Term
) -> tuple[Theorem, Theorem, Term]:
    """From total = head + block, and a bound on the block."""
    split, total = approach.known[approach.keep(split)], split.conclusion.args[0]
    approach.keep(block)
    radius = block.conclusion.args[1] + absolute(constant)
    found, wider = [], []
    if constant.free:  # as one weight, so that its long formula is not taken apart
        parts = forms.summands(radius)
        fixed = add(*filter(approach.is_fixed, parts))
        steps = lemma("below abs", fixed), lemma("also below a maximum", ONE, absolute(fixed))
        wider = [(approach.keep(each, split, block),) for each in steps]
        radius = add(*[part for part in parts if not approach.is_fixed(part)], weight(fixed))
    for way, side, name in zip(
        (1, -1), sides_of(block)[:2], ("below abs", "above -abs"), strict=False
    ):
        size = resting_on(lemma(name, constant), split, block)
        rows = (split.conclusion, way * ONE), (side.conclusion,), (size.conclusion,), *wider
        found.append(
            approach.close(combination(le(way * (total - main), radius), *rows), split, side, size)
        )
    return found[0], found[1], radius


def _vanishes(approach: Approach, k: Term, term: Term) -> Theorem:
    """The term tends to 0 as k grows through the reals."""
    goal = tends(function_of(x := approach.scope.fresh("x", term, k), substitute(term, {k: x})), 0)
    stated, width = unfolded(goal, ["tends"]), approach.scope.fresh("epsilon", term, x)
    inner, value = type(approach)(approach.scope.assuming(lt(0, width)), x), goal.args[0](x)
    start, theorem = from_one_threshold(inner, inner.prove(lt(absolute(value - 0), width)))
    theorem = for_all(x, theorem, le(start, x), defined(value))
    theorem = inner.scope.close(witnessed(body_at(stated, width).args[1], start), theorem, depth=2)
    return using(fold(goal, "tends"), for_all(width, theorem, lt(0, width)))


def _of_tail(approach: Approach, total: Term, precision: int) -> Expansion:
    low, found = total.args[0], approach.once(_primitive, total, precision, False)
    inner, k = found.inner, found.inner.t
    need(
        found.growth < 0
        and (found.main is ZERO or inner.growth(need(inner.resolved(found.main).scale)) < 0)
    )

    def sides() -> tuple[Theorem, Theorem, Term]:
        ceiling, bound = found.proof
        tail, room = -found.main, -ceiling
        values = {s: found.body, t: tail, h: room}
        values = {name: function_of(k, body) for name, body in values.items()}
        size = absolute(tail - 0)
        limit = _vanishes(approach, k, size)
        drop, rise = tail - found.at(tail, k + 1), room - found.at(room, k + 1)
        each = []
        for way, side in zip((1, -1), sides_of(bound)[:2], strict=False):
            each.append(
                inner.close(
                    combination(le(way * (found.body - drop), rise), (side.conclusion,)), side
                )
            )
        step = inner.close(law("bound on both signs", found.body - drop, rise), *each)
        start, known = _from_start(
            approach,
            found,
            low,
            step,
            inner.prove(le(0, room)),
            inner.close(combination(le(size, size))),
        )
        theorem = at(_tail(), values | {m: low, g: limit.conclusion.args[0]})
        return sides_of(
            approach.close(theorem, limit, *[_onwards(found, start, low, e) for e in known])
        )

    main = approach.expand(-found.at(found.main, low), precision)
    return near(total, main, found.at(found.spare, low), precision, sides)


def _less_its_tail(approach: Approach, total: Term, precision: int) -> Expansion:
    """A partial sum of a series that converges, or of that for zeta with its integral taken out."""
    low, high, function = total.args
    need(approach.is_fixed(low))
    found = approach.once(_primitive, total, 0, True)
    need(found.growth < 0)
    split = textbook("series in two parts", s=function, m=low, n=high + 1)
    whole, tail = split.conclusion.args[0], split.conclusion.args[1].args[1]

    def why() -> Theorem:
        parts = approach.close(split)
        return approach.close(combination(eq(total, whole - tail), (parts.conclusion, -ONE)), parts)

    return equal(approach, total, whole - tail, precision, why)


def _by_zeta(approach: Approach, total: Term) -> Theorem:
    """k^-a, less the differences of its integral, adds up to a value of zeta."""
    span, inner, k, body = summands.opened(approach.far, total)
    power = forms.collected(-k * slope_of(body, k) / body) if body.free else ZERO
    power = forms.collected(tidied(power))
    need(total.args[0] is ONE and approach.is_fixed(power) and k not in power.free)
    approach.scope.prove(lt(0, power), ARITHMETIC), approach.scope.prove(lt(power, 1), ARITHMETIC)
    known = approach.close(textbook("zeta less an area", a=power))
    series, primitive = known.conclusion.args[0], k ** (1 - power) / (1 - power)
    rest, rise = body_at(series, k), step(k, primitive)
    split = textbook("series in two parts", s=series.args[-1], m=ONE, n=total.args[1] + 1)
    split = approach.close(resting_on(split, known))
    rises = telescoping.difference_of_ends(approach.far, span, k, rise, primitive)
    parts = completed(
        approach.far, expansion(span, k, body, [(ONE, rest), (ONE, rise)]), split, rises
    )
    value = known.conclusion.args[1] - split.conclusion.args[1].args[1] + rises.conclusion.args[1]
    rows = (parts.conclusion,), (rises.conclusion,), (known.conclusion,), (split.conclusion, -ONE)
    return approach.close(combination(eq(total, value), *rows), parts, rises, known, split)


def _of_integral(approach: Approach, total: Term, precision: int) -> Expansion:
    lowest, high = need(ends_of(total.args[0]))
    is_far = approach.moves(low := need(lowest))
    found = approach.once(_primitive, total, precision, not is_far)
    x, ends = found.inner.t, [(-1, low)] * is_far + ([(1, high)] if high else [])
    main, radius = (
        add(*[way * found.at(f, end) for way, end in ends]) for f in (found.main, found.spare)
    )

    def sides() -> tuple[Theorem, Theorem, Term]:
        ceiling, bound = found.proof
        start, (bound,) = _from_start(approach, found, low, bound)
        part = Integral(found.body, x, low if is_far else start, high)
        given = [*[le(start, low)] * is_far, *([lt(need(part.low), high)] if high else [])]
        scope, each = approach.scope.assuming(*given), []
        inside = part.inside(scope)
        exists = scope.prove(defined(part.term), 2)
        for way, side in zip((1, -1), sides_of(bound)[:2], strict=False):
            primitive = found.main + way * ceiling
            slope = found.step(found.main) + way * found.step(ceiling)
            pointwise = inside.close(
                combination(le(*(found.body, slope)[::way]), (side.conclusion,)),
                side,
                depth=ARITHMETIC,
            )
            known = fundamental(scope, part.having(slope), primitive)
            each.append(approach.close(compared(scope, part.span, x, pointwise, known, exists)))
        centre = main if is_far else main - found.at(found.main, start)
        width = add(
            *[
                way * found.at(ceiling, end)
                for way, end in [(-1, need(part.low)), *([(1, high)] if high else [])]
            ]
        )
        both = [
            approach.close(combination(le(way * (part.term - centre), width), (e.conclusion,)), e)
            for way, e in zip((1, -1), each, strict=True)
        ]
        if is_far:
            return both[0], both[1], width
        block = approach.close(law("bound on both signs", part.term - centre, width), *both)
        split = Integral(found.body, x, low, high).fact("in two parts", c=start)
        head = split.conclusion.args[1].args[0]
        return _with_head(approach, split, block, head - found.at(found.main, start), main)

    return near(
        total, approach.expand(main, precision), absolute(radius) + (not is_far), precision, sides
    )


def _monotone(approach: Approach, total: Term) -> tuple[Theorem, Theorem]:
    """Monotone terms add up to their integral, plus something between the first and the last."""
    scope, (low, high, function) = approach.far, total.args
    x = scope.fresh("x", total, sort=REAL)
    body = substitute(function(k := scope.fresh("k", total, sort=INTEGER)), {k: x})
    area = need(rewritten(scope, Integral(body, x, low, high).term)).conclusion.args[1]
    ends = function(low), function(high)
    way = approach.sure_sign(need(approach.resolved(ends[0] - ends[1]).parts)[0][1])
    falling = function_of(x, way * body)
    cited = (
        library.lemma("lemma.sum_below_integral", f=falling, m=low + 1, n=high),
        library.lemma("lemma.sum_above_integral", f=falling, m=low, n=high - 1),
    )
    known = scope.knowing(*[scope.close(each, depth=ARITHMETIC) for each in cited])
    lower, upper = (area + end for end in ends[::-way])
    return known.prove(le(lower, total), 2), known.prove(le(total, upper), 2)


def _by_area(approach: Approach, total: Term, precision: int) -> Expansion:
    lower, upper = approach.once(_monotone, total)
    ends = lower.conclusion.args[0], upper.conclusion.args[1]
    return between(approach, total, ends, precision, lambda: (lower, upper))


_RULES: dict[str, tuple[Callable[..., Expansion], ...]] = {
    "sum": (
        *map(_by, (_closed_form, _by_gamma, _linear, _by_zeta)),
        _less_its_tail,
        _of_sum,
        _by_area,
    ),
    "series": (_of_tail, _by(_linear)),
    "prod": (_by(_by_logs),),
    "integral": (_of_integral, _by(_linear)),
}
