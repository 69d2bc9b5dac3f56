"""That a mean is finite: by a bound on its variable, or from the means that are known to be."""

from functools import cache

from gtproofs.kernel import connectives
from gtproofs.kernel.connectives import unfolded
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.facts import symbols
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import (
    COMPARISONS,
    ONE,
    Term,
    add,
    body_at,
    build,
    defined,
    eq,
    function_of,
    is_natural,
    le,
    mul,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjunction,
    defined_by,
    for_all,
    instance,
    linked,
    resting_on,
    supposing,
    using,
    with_arguments,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import of_equal_terms, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forward import characterised, hence
from gtproofs.prover.probability.knowledge import range_of, statements
from gtproofs.prover.probability.maxima import below_sum
from gtproofs.prover.probability.means import (
    MEAN,
    a,
    at_outcome,
    b,
    general,
    indicator_within,
    integrand,
    is_mean,
    is_random,
    is_zero,
    leaves,
    linear,
    mean_of,
    pieces,
    same,
    surely,
    unchanged,
    x,
    y,
)
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.summands import separated

_ROOM = 8  # by which a variable may exceed those that are to dominate it
_BOTH = le(absolute(x), a), le(absolute(y), b)
_JOINED = {"add": a + b, "mul": a * b, "min": a + b, "max": a + b}


def is_finite(scope: Scope, body: Term) -> Theorem:
    return scope.prove(defined(mean_of(body)))


def dominated(scope: Scope, body: Term, bound: Theorem) -> Theorem:
    """E[body] is finite, from |body| <= a term whose mean is."""
    functions = (function_of(OUTCOME, term) for term in (body, bound.conclusion.args[1]))
    return surely(scope, MEAN.fact("is dominated", *functions), bound)


def by_bound(scope: Scope, body: Term) -> Theorem:
    """It is bounded, or is a bounded multiple of something simpler."""
    if bound := ceiling(scope, body):
        return dominated(scope, body, bound)
    if body.op == "abs":
        return using(
            at(_absolutely(), {symbols.f: function_of(OUTCOME, body.args[0])}),
            is_finite(scope, body.args[0]),
        )
    if body.op in ("min", "max"):
        sizes = dict(zip((x, y), body.args, strict=True))
        bound = general(le(absolute(build(body.op, x, y)), absolute(x) + absolute(y)))
        return dominated(scope, body, at(bound, sizes))
    if body.op == "maximum":
        return dominated(scope, body, below_sum(scope, absolute(body), body))
    factors = need(body.op == "mul" and all(map(is_random, body.args)) and body.args)
    small = mul(*need([factor for factor in factors if ceiling(scope, factor)]))
    rest = mul(*[factor for factor in factors if not ceiling(scope, factor)])
    size = need(ceiling(scope, small))
    step = at(
        general(le(absolute(x * y), a * absolute(y)), _BOTH[0]),
        {x: small, y: rest, a: size.conclusion.args[1]},
    )
    spelt = _respelled(absolute(body), step.conclusion.args[0])
    return dominated(scope, body, linked(absolute(body), spelt, using(step, size)))


def _respelled(term: Term, other: Term) -> Theorem:
    """f(u) = f(v), where u = v is an identity."""
    return using(with_arguments(term, other.args), same(other.args[0], term.args[0]))


def ceiling(scope: Scope, term: Term) -> Theorem | None:
    """|term| <= something that is not random."""
    return scope.once(_ceiling, term)


def _ceiling(scope: Scope, term: Term) -> Theorem:
    op, args, size = term.op, term.args, absolute(term)
    if not is_random(term):
        return unchanged(size)
    if op == "indicator":
        return indicator_within(le(size, 1), args[0])
    if op in ("sin", "cos", "tanh"):
        return at(general(le(absolute(build(op, x)), 1)), {x: args[0]})
    if op in _JOINED:
        parts = args[0], build(op, *args[1:]) if len(args) > 2 else args[1]
        if found := attempt(_from_parts, scope, build(op, x, y), _JOINED[op], *parts):
            return found
    elif op in ("abs", "exp") or (op == "pow" and is_natural(args[1])):
        shape = build(op, x, *args[1:])
        bound = {"abs": a, "exp": exp(a)}.get(op) or a ** args[1]
        if found := attempt(_from_parts, scope, shape, bound, args[0]):
            return found
    inner, (low, high) = at_outcome(scope), range_of(scope, term)
    ends = [inner.prove(end, ARITHMETIC) for end in (le(need(low), term), le(term, need(high)))]
    between = general(le(absolute(x), absolute(a) + absolute(b)), le(a, x), le(x, b))
    return resting_on(at(between, {x: term, a: need(low), b: need(high)}), *ends)


def _from_parts(scope: Scope, shape: Term, bound: Term, *parts: Term) -> Theorem:
    sizes = [need(ceiling(scope, part)) for part in parts]
    values = dict(zip((x, y), parts, strict=False))
    values |= dict(zip((a, b), (size.conclusion.args[1] for size in sizes), strict=False))
    lemma = general(le(absolute(shape), bound), *_BOTH[: len(parts)])
    return resting_on(at(lemma, values), *sizes)


@cache
def _absolutely() -> Theorem:
    """E|f| is finite if E[f] is, by the definition of the mean."""
    f, size = symbols.f(OUTCOME), absolute(symbols.f(OUTCOME))
    total, converges = characterised(assume(defined(mean_of(f))), "mean")[:2]
    integral = converges.conclusion.args[0]
    value = instance(total, OUTCOME)
    span = need(span_of(integral))
    twice = using(at(general(eq(absolute(x), absolute(absolute(x)))), {x: f}), value)
    same = of_equal_terms(span, OUTCOME, size, absolute(size))
    same = using(same, converges, for_all(OUTCOME, twice, *span.conditions(OUTCOME)))
    description = unfolded(mean_of(size), ["mean"])
    only = hence(eq(y, integral), eq(y, integral))
    only = for_all(y, supposing(body_at(description, y), only))
    parts = for_all(OUTCOME, defined_by(twice, size)), defined_by(same, same.conclusion.args[1])
    holds = conjunction(*parts, hence(eq(integral, integral), same))
    theorem = using(at(connectives.unique(description, a), {a: integral}), only, holds, converges)
    return using(connectives.fold(defined(mean_of(size)), "mean"), defined_by(theorem, description))


def known_means(scope: Scope, body: Term) -> list[Term]:
    """The variables whose means the scope says are finite, among those related to this one."""
    stated = (theorem.conclusion for theorem in statements(scope, body))
    parts = (p for r in stated if r.op in (*COMPARISONS, "defined") for p in evaluated_parts(r))
    found = sorted({integrand(part) for part in parts if is_mean(part)}, key=hash)
    return [each for each in found if not each.free.isdisjoint(body.free - body.variables)]


def as_stated(scope: Scope, body: Term) -> Theorem:
    mean = mean_of(body)
    stating = (t for t in statements(scope, body) if mean in evaluated_parts(t.conclusion))
    return defined_by(first(stating), mean)


def by_terms(scope: Scope, body: Term) -> Theorem:
    """Its terms are finite as they are written. Multiplied out, they might not be known to be."""
    constant, random = pieces(body)
    need(body not in random)
    summands = [(constant, ONE), *[(scale, piece) for piece, scale in random.items()]]
    return defined_by(linear(scope, body, summands), mean_of(body))


def by_known_means(scope: Scope, body: Term) -> Theorem:
    known = known_means(scope, body)
    methods = (_inside, _lower_power, _by_elimination)
    found = (attempt(method, scope, body, other) for method in methods for other in known)
    return first(found)


def _inside(scope: Scope, body: Term, other: Term) -> Theorem:
    """The mean occurs in a variable whose own mean is finite."""
    need(mean_of(body) in evaluated_parts(other))
    whole = MEAN.fact("has defined terms", function_of(OUTCOME, other), x=0)
    return scope.close(defined_by(whole, mean_of(body)))


def _as_power(term: Term) -> tuple[Term, Term]:
    base, exponent = term.args if term.op == "pow" else (term, ONE)
    return base.args[0] if base.op == "abs" else base, exponent


def _lower_power(scope: Scope, body: Term, other: Term) -> Theorem:
    (base, low), (same, high) = _as_power(body), _as_power(other)
    need(
        base is same and body is not other and scope.find(le(0, low)) and scope.find(le(low, high))
    )
    bound = le(absolute(body), 1 + absolute(other))
    shapes = [x if term is base else _with_base(term, base) for term in (body, other)]
    if low.op == high.op == "num" and is_natural(low) and is_natural(high):
        return dominated(
            scope, body, at(general(le(absolute(shapes[0]), 1 + absolute(shapes[1]))), {x: base})
        )
    return dominated(scope, body, _by_size(at_outcome(scope), bound, base))


def _with_base(term: Term, base: Term) -> Term:
    return x if term is base else build(term.op, _with_base(term.args[0], base), *term.args[1:])


def _by_size(scope: Scope, bound: Term, base: Term) -> Theorem:
    return scope.split(le(absolute(base), 1), lambda case: case.prove(bound, ARITHMETIC))


def _by_elimination(scope: Scope, body: Term, other: Term) -> Theorem:
    """It is a term of a finite variable, or of a lower power of one, and the others are finite."""
    base, exponent = _as_power(other)
    powers = range(1, int(exponent.data.p) + 1) if is_natural(exponent) else ()
    for whole in (base**power for power in powers if base.op in ("add", "mul")):
        parts = separated(at_outcome(scope), OUTCOME, whole)
        own = [scale for scale, part in parts if is_zero(part - body)]
        rest = [(scale, part) for scale, part in parts if not is_zero(part - body)]
        if own and all(_degree(part) <= _degree(body) for _, part in rest):
            summands = [(1 / own[0], whole), *[(-scale / own[0], part) for scale, part in rest]]
            return defined_by(linear(scope, body, summands), mean_of(body))
    raise Failed


def _degree(term: Term) -> float:
    if not is_random(term):
        return 0
    if term.op == "pow" and term.args[1].op == "num":
        return _degree(term.args[0]) * float(term.args[1].data)
    return sum(map(_degree, term.args)) if term.op == "mul" else max([1, *map(_degree, term.args)])


def by_squares(scope: Scope, body: Term) -> Theorem:
    """|u v| <= u^2 + v^2, and more generally a monomial is within its variables' powers."""
    factors = forms.multiplicands(body)
    powers = [_as_power(factor) for factor in factors]
    need(len(factors) > 1 and all(is_natural(exponent) for _, exponent in powers))
    first, rest = factors[0], mul(*factors[1:])
    bound = at(general(le(absolute(x * y), x**2 + y**2)), {x: first, y: rest})
    if found := attempt(dominated, scope, body, bound):
        return found
    degree = add(*[exponent for _, exponent in powers])
    wanted = le(absolute(body), add(*[absolute(base) ** degree for base, _ in powers]))
    for base, _ in powers:
        is_finite(scope, absolute(base) ** degree)
    return dominated(scope, body, at_outcome(scope).prove(wanted, ARITHMETIC))


def by_comparison(scope: Scope, body: Term) -> Theorem:
    """Arithmetic shows that it grows no faster than the variables with finite means."""
    need(all(leaf.op == "apply" for leaf in leaves(body)))
    others = [v for v in known_means(scope, body) if set(leaves(v)) <= set(leaves(body))]
    bound = _ROOM * add(1, *map(absolute, need([v for v in others if v is not body])))
    return dominated(scope, body, at_outcome(scope).prove(le(absolute(body), bound), ARITHMETIC))
