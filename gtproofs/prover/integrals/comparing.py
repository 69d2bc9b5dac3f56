"""Bounding an integral by one that has a closed form."""

from collections.abc import Iterator
from itertools import chain, islice, product

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.definedness import branch
from gtproofs.kernel.terms import ONE, ZERO, Term, body_at, defined, le, lt, opposite, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import restated
from gtproofs.logic.totals import comparison, expansion
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals import majorants
from gtproofs.prover.integrals.antiderivatives import slope_of
from gtproofs.prover.integrals.bounding import (
    claimed_bounds,
    compared,
    directions,
    from_bounds,
    on_both_sides,
    ordered,
)
from gtproofs.prover.integrals.closed_forms import closed_form
from gtproofs.prover.integrals.intervals import Integral, completed, fundamental, value_of
from gtproofs.prover.integrals.products import is_explicit, seems
from gtproofs.prover.integrals.ranges import aligned, orientations
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.convexity import _by_second_derivative
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated

_MOST_CANDIDATES = 16  # in the first round


def by_comparison(scope: Scope, goal: Term, depth: int) -> Theorem:
    for choice in orientations(goal)[:1]:
        is_forward = bool(scope.find(choice.args[0], ARITHMETIC))
        need(is_forward or scope.find(opposite(choice.args[0]), ARITHMETIC))
        simpler = substitute(goal, {choice: choice.args[2 - is_forward]})
        theorem = by_comparison(scope, simpler, depth)
        return restated(goal, theorem, completed(scope, branch(choice, is_forward), theorem))
    return on_both_sides(scope, goal, lambda each: need(scope.once(_either, each, scope.run.round)))


def _either(scope: Scope, goal: Term, round: int) -> Theorem:
    integrals = [*filter(None, (attempt(Integral.of, scope, total) for total in atoms(goal)))]
    splits = (split for each in integrals for split in aligned(scope, each.term, []) if split)
    by_parts = (attempt(_by_new_part, scope, goal, split) for split in splits)
    return first(chain(by_parts, (attempt(_bounded, scope, goal, each) for each in integrals)))


def _bounded(scope: Scope, goal: Term, integral: Integral) -> Theorem:
    sides = directions(goal, integral.term)
    return first(attempt(_in_direction, scope, goal, integral, is_upper) for is_upper in sides)


def _by_new_part(scope: Scope, goal: Term, split: Theorem) -> Theorem:
    """Something is known of one part, as in a step of an induction, so bound the other."""
    whole, parts = split.conclusion.args
    stated = atoms(*[fact.conclusion for fact in scope.facts])
    new = need(next((part for part in parts.args if part not in stated), None))
    theorem = _bounded(scope, substitute(goal, {whole: parts}), Integral.of(scope, new))
    return restated(goal, theorem, split)


def _in_direction(scope: Scope, goal: Term, integral: Integral, is_upper: bool) -> Theorem:
    if not is_explicit(integral.body, integral.x):  # the goal's bound is spread over the range
        height = need(isolated(integral.term, *goal.args)).value / (
            need(integral.high) - need(integral.low)
        )
        known = closed_form(scope, integral.having(collected(height)))
        return _by_integrand(scope, goal, integral, known, is_upper)
    others = filter(None, _candidates(scope, goal, integral, is_upper))
    found = (attempt(_by_integrand, scope, goal, integral, known, is_upper) for known in others)
    ends = product((integral.low, ZERO, -ONE, None), (integral.high, ONE, None))
    wider = (attempt(_by_wider_range, scope, goal, integral, *pair) for pair in ends if is_upper)
    return first(chain(found, wider))


def _candidates(
    scope: Scope, goal: Term, integral: Integral, is_upper: bool
) -> Iterator[Theorem | None]:
    """The values of integrals over the same range, whose integrands seem to bound this one."""
    body, x, low, high = integral
    inner, total = integral.inside(scope), integral.term
    for end, side in ((high, ONE), (low, -ONE)):
        for bound in claimed_bounds(goal, total, end, x) if end else ():
            slope = attempt(slope_of, side * bound, x)
            slope = slope and collected(slope)
            if slope and seems(inner, ordered(body, slope, is_upper)):
                yield attempt(fundamental, scope, integral.having(slope), side * bound)
    others = [body_at(other, x) for other in atoms(goal) if other.args[:1] == total.args[:1]]
    others = [o for o in others if o is not body and seems(inner, ordered(body, o, is_upper))]
    proposals = majorants.bounds(inner, body, x, integral.ends, is_upper)
    for other in islice(chain(others, proposals), _MOST_CANDIDATES << scope.run.round):
        yield attempt(closed_form, scope, integral.having(other))


def _by_integrand(
    scope: Scope, goal: Term, integral: Integral, known: Theorem, is_upper: bool
) -> Theorem:
    total, other = integral.term, body_at(known.conclusion.args[0], integral.x)
    weak = ordered(total, value_of(known), is_upper)
    if theorem := attempt(from_bounds, scope, goal, total, weak):
        pointwise = _pointwise(integral.inside(scope), integral, other, is_upper)
        bound = compared(scope, integral.span, integral.x, pointwise, known)
        return completed(scope, theorem, bound)
    need(goal.op == "lt")
    theorem = from_bounds(scope, goal, total, lt(*weak.args))
    return completed(scope, theorem, _strictly(scope, integral, other, known, is_upper))


def _pointwise(inner: Scope, integral: Integral, other: Term, is_upper: bool) -> Theorem:
    body, x, low, high = integral
    wanted, side = ordered(body, other, is_upper), -1 if is_upper else 1
    if low and high and wanted.variables != {x} and (slope := attempt(slope_of, body, x)):
        middle = collected((low + high) / 2)
        line = substitute(body, {x: middle}) + substitute(slope, {x: middle}) * (x - middle)
        if is_close(inner.sample(other), inner.sample(line)):  # easier by convexity
            below = le(side * line, side * body)
            if found := attempt(_by_second_derivative, inner, below, side * body, x, middle):
                return inner.knowing(found).prove(wanted, ARITHMETIC)
    return attempt(_on_fixed_range, inner, integral, wanted) or inner.prove(wanted, ARITHMETIC)


def _on_fixed_range(inner: Scope, integral: Integral, wanted: Term) -> Theorem:
    """Where only the ends have parameters, their extreme values leave one variable."""
    need(wanted.free == {integral.x} and any(end.free for end in integral.ends))
    stated = [fact.conclusion for fact in inner.facts if fact.conclusion.op in ("lt", "le")]
    ends = []
    for end, is_upper in ((integral.low, False), (integral.high, True)):
        bounds = (attempt(isolated, end, *each.args) for each in stated) if end else ()
        fixed = (b.value for b in bounds if b and b.is_upper == is_upper and not b.value.free)
        ends.append(next(fixed, None) if end and end.free else end)
    widest = integral._replace(low=ends[0], high=ends[1]).inside(inner.only([]))
    return inner.close(widest.prove(wanted, ARITHMETIC))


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


def _by_wider_range(
    scope: Scope, goal: Term, integral: Integral, low: Term | None, high: Term | None
) -> Theorem:
    """The integrand is not negative, and its integral over more of the line is known."""
    whole = integral._replace(low=low, high=high)
    need(whole != integral)
    need(not low or (integral.low and scope.find(le(low, integral.low))))
    need(not high or (integral.high and scope.find(le(integral.high, high))))
    whole.inside(scope).prove(defined(whole.body))
    lemmas = [known := closed_form(scope, whole)]
    wanted, rows = le(integral.term, value_of(known)), [(known.conclusion, ONE)]
    theorem = from_bounds(scope, goal, integral.term, wanted)
    for place, cut in enumerate((integral.low, integral.high)):
        if cut and cut is not (low, high)[place]:
            split = completed(scope, whole.fact("in two parts", c=cut), *lemmas)
            spare, whole = whole.parts(cut)[:: 1 - 2 * place]
            sign = completed(scope, comparison(spare.span, spare.x, [(ONE, spare.body)]), split)
            lemmas += [split, sign]
            rows += [(split.conclusion, -ONE), (sign.conclusion, ONE)]
    return completed(scope, theorem, completed(scope, combination(wanted, *rows), *lemmas))
