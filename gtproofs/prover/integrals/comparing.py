"""Bounding an integral by one that has a closed form."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.definedness import branch, evaluated_parts
from gtproofs.kernel.facts import symbols
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    Term,
    body_at,
    function_of,
    le,
    lt,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import (
    at,
    for_all,
    linked,
    restated,
    resting_on,
)
from gtproofs.logic.totals import Span, expansion
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.forward import hence
from gtproofs.prover.integrals import majorants
from gtproofs.prover.integrals.antiderivatives import slope_of, solved
from gtproofs.prover.integrals.closed_forms import closed_form
from gtproofs.prover.integrals.intervals import Integral, completed, fundamental, value_of
from gtproofs.prover.integrals.majorants import ordered, seems
from gtproofs.prover.integrals.products import is_explicit
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.convexity import _by_second_derivative
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated

_MOST_CANDIDATES = 16


def by_comparison(scope: Scope, goal: Term, depth: int) -> Theorem:
    for part in evaluated_parts(goal):
        if part.op == "ite" and part.args[1].op == "integral":  # the ends are in order, or not
            is_forward = bool(scope.find(part.args[0], ARITHMETIC))
            need(is_forward or scope.find(opposite(part.args[0]), ARITHMETIC))
            simpler = substitute(goal, {part: part.args[2 - is_forward]})
            theorem = by_comparison(scope, simpler, depth)
            return restated(goal, theorem, completed(scope, branch(part, is_forward), theorem))
    return need(scope.once(_by_comparison, goal, scope.run.round))


def _by_comparison(scope: Scope, goal: Term, round: int) -> Theorem:
    return first(
        attempt(_bounded, scope, goal, integral, known, is_upper)
        for total in atoms(goal)
        if total.op == "integral" and (integral := attempt(Integral.of, scope, total))
        if is_explicit(integral.body, integral.x)
        for is_upper in directions(scope, goal, total)
        for known in _candidates(scope, goal, integral, is_upper)
    )


def directions(scope: Scope, goal: Term, total: Term) -> list[bool]:
    """Whether the goal calls for an upper bound on the total, as far as its form tells."""
    bound = isolated(total, *goal.args)
    return [bound.is_upper] if bound else [True, False]


def _candidates(scope: Scope, goal: Term, integral: Integral, is_upper: bool) -> Iterator[Theorem]:
    """The values of integrals over the same range, whose integrands seem to bound this one."""
    body, x, low, high = integral
    inner, total = integral.inside(scope), integral.term
    bound = isolated(total, *goal.args)
    for end, side in ((high, ONE), (low, -ONE)):
        for name in sorted(end.variables, key=hash) if bound and end else ():
            if primitive := attempt(_moved, scope, side * need(bound).value, need(end), name, x):
                slope = attempt(slope_of, primitive, x)
                if slope and seems(inner, ordered(body, slope, is_upper)):
                    yield from filter(
                        None, [attempt(fundamental, scope, integral.having(slope), primitive)]
                    )
    others = [body_at(other, x) for other in atoms(goal) if other.args[:1] == total.args[:1]]
    others = [o for o in others if o is not body and seems(inner, ordered(body, o, is_upper))]
    ends = [end for end in (low, high) if end]
    proposals = chain(others, majorants.bounds(inner, body, x, ends, is_upper))
    for other in islice(proposals, _MOST_CANDIDATES << scope.run.round):
        yield from filter(None, [attempt(closed_form, scope, integral.having(other))])


def _moved(scope: Scope, bound: Term, end: Term, name: Term, x: Term) -> Term:
    """The bound, as a function of the end."""
    need(name in bound.variables and not atoms(bound))
    return substitute(bound, {name: solved(scope, end, name, x)})


def from_bound(scope: Scope, goal: Term, total: Term, bound: Term) -> Theorem:
    """The goal, by arithmetic from a bound on the total, which stays as a hypothesis."""
    z = scope.fresh("z", goal, bound)
    value = next(side for side in bound.args if side is not total)
    at_worst = with_atoms(goal, {total: value})
    need(atoms(at_worst) or seems(scope, at_worst))
    supposed = scope.assuming(with_atoms(bound, {total: z}))
    if bound.op == "le" and isolated(total, *goal.args):
        supposed = supposed.knowing(scope.prove(at_worst, 2 if atoms(at_worst) else ARITHMETIC))
    return at(supposed.prove(with_atoms(goal, {total: z}), ARITHMETIC), {z: total})


def _bounded(
    scope: Scope, goal: Term, integral: Integral, known: Theorem, is_upper: bool
) -> Theorem:
    total, other = integral.term, body_at(known.conclusion.args[0], integral.x)
    weak = ordered(total, value_of(known), is_upper)
    if theorem := attempt(from_bound, scope, goal, total, weak):
        pointwise = _pointwise(integral.inside(scope), integral, other, is_upper)
        return completed(
            scope, theorem, compared(scope, integral.span, integral.x, pointwise, known, is_upper)
        )
    need(goal.op == "lt")
    theorem = from_bound(scope, goal, total, lt(*weak.args))
    return completed(scope, theorem, _strictly(scope, integral, other, known, is_upper))


def _pointwise(inner: Scope, integral: Integral, other: Term, is_upper: bool) -> Theorem:
    body, x, low, high = integral
    wanted, side = ordered(body, other, is_upper), -1 if is_upper else 1
    if low and high and (wanted.variables - {x}):  # with parameters, a tangent is easier so
        middle = collected((low + high) / 2)
        value, slope = (substitute(term, {x: middle}) for term in (body, slope_of(body, x)))
        if is_close(inner.sample(other), inner.sample(line := value + slope * (x - middle))):
            below = le(side * line, side * body)
            if found := attempt(_by_second_derivative, inner, below, side * body, x, middle):
                return inner.knowing(found).prove(wanted, ARITHMETIC)
    return inner.prove(wanted, ARITHMETIC)


@cache
def within_bound() -> Theorem:
    return hence(le(absolute(symbols.a), symbols.b), le(0, symbols.a), le(symbols.a, symbols.b))


def throughout(span: Span, index: Term, theorem: Theorem) -> Theorem:
    return for_all(index, theorem, *span.conditions(index))


def dominated(scope: Scope, span: Span, index: Term, pointwise: Theorem, known: Theorem) -> Theorem:
    """The total of u is defined, from |u| <= v and an equation for the total of v."""
    size, bound = pointwise.conclusion.args
    fact = span.fact("is dominated", function_of(index, size.args[0]), function_of(index, bound))
    return completed(scope, fact, throughout(span, index, pointwise), known)


def compared(
    scope: Scope,
    span: Span,
    index: Term,
    pointwise: Theorem,
    known: Theorem,
    is_upper: bool,
    *lemmas: Theorem,
) -> Theorem:
    """A bound on a total, from one on its terms and the value of the total of that."""
    sides = pointwise.conclusion.args
    body, other = sides if is_upper else sides[::-1]
    inner = scope.assuming(*span.conditions(index), index=index)
    if is_upper and not lemmas and (positive := inner.find(le(0, body))):
        size = resting_on(
            at(within_bound(), {symbols.a: body, symbols.b: other}), positive, pointwise
        )
        lemmas = (dominated(scope, span, index, size, known),)
    fact = span.fact("keeps order", *[function_of(index, side) for side in sides])
    step = completed(scope, fact, throughout(span, index, pointwise), known, *lemmas)
    total = span.total(index, body)
    return linked(total, step, known) if is_upper else linked(value_of(known), known, step)


def _strictly(
    scope: Scope, integral: Integral, other: Term, known: Theorem, is_upper: bool
) -> Theorem:
    side = ONE if is_upper else -ONE
    excess = integral.having(side * (other - integral.body))
    summands = [(side, other), (-side, integral.body)]
    parts = completed(scope, expansion(integral.span, integral.x, excess.body, summands), known)
    positive = completed(scope, excess.fact("of positive terms"), parts)
    wanted = lt(*ordered(integral.term, value_of(known), is_upper).args)
    rows = (positive.conclusion,), (parts.conclusion,), (known.conclusion, side)
    return completed(scope, combination(wanted, *rows), positive, parts, known)
