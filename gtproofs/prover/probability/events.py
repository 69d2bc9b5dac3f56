"""Bounds on the probability of an event, from those of simpler events. The union bound."""

from collections.abc import Iterator

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.connectives import all_of, any_of, negation
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    function_of,
    le,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import (
    for_all,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import Span, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.probability import chernoff, independence, markov
from gtproofs.prover.probability.maxima import below_sum
from gtproofs.prover.probability.means import (
    at_outcome,
    averaged_bound,
    chance,
    follows,
    in_order,
    indicator,
    indicator_within,
    integrand,
    is_mean,
    leaves,
    pieces,
)
from gtproofs.prover.probability.moments import by_moments
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, shortest


def by_tail_bound(scope: Scope, goal: Term, depth: int) -> Theorem:
    """The goal is solved for one of its probabilities, which is then bounded."""
    found = [a for a in atoms(goal) if is_mean(a) and integrand(a).op == "indicator"]
    found.sort(key=lambda each: each not in atoms(goal.args[0]))
    return first(attempt(_solved_for, scope, goal, each) for each in found)


def _solved_for(scope: Scope, goal: Term, probability: Term) -> Theorem:
    value, is_upper = need(isolated(probability, *goal.args))
    event, value = integrand(probability).args[0], shortest(value)
    if is_upper:
        return follows(scope, goal, at_most(scope, event, value), depth=ARITHMETIC)
    other = at_most(scope, complement(event), shortest(1 - value))
    both = indicator(event) + indicator(complement(event))
    whole = averaged_bound(scope, ONE, both, at_outcome(scope).prove(le(1, both), ARITHMETIC))
    return follows(scope, goal, whole, other, depth=ARITHMETIC)


def complement(event: Term) -> Term:
    if event.op in COMPARISONS:
        return opposite(event)
    if event.op in ("and", "or"):
        return (any_of if event.op == "and" else all_of)(*map(complement, event.args))
    return event.args[0] if event.op == "implies" and event.args[1] is FALSE else negation(event)


def at_most(scope: Scope, event: Term, bound: Term) -> Theorem:
    """P[event] <= bound."""
    return need(scope.once(_at_most, event, bound))


def _at_most(scope: Scope, event: Term, bound: Term) -> Theorem:
    methods = [markov.by_moments, chernoff.by_generating, _by_union, _by_some_index]
    stated = (fact.conclusion for fact in scope.facts)
    if not {"exp", "log"}.isdisjoint(heads(all_of(event, le(0, bound), *stated))):
        methods = [*methods[1:], methods[0]]
    methods = [_by_parts_of_bound, _as_known, *methods, _by_one_part]
    return first(attempt(method, scope, event, bound) for method in methods)


def _as_known(scope: Scope, event: Term, bound: Term) -> Theorem:
    """It is impossible, or lies within an event whose probability is in sight."""
    goal, inner = le(chance(event), bound), at_outcome(scope)
    if bound is ZERO or scope.assuming(event, index=OUTCOME).find(FALSE):
        never = averaged_bound(
            scope, indicator(event), ZERO, inner.prove(le(indicator(event), 0), ARITHMETIC)
        )
        return follows(scope, goal, never, depth=ARITHMETIC)
    from gtproofs.prover.probability.moments import conditions_on_moments

    stated = [theorem.conclusion for theorem in conditions_on_moments(scope, goal)]
    others = [integrand(a) for a in atoms(bound, *stated) if is_mean(a)]
    for other in (other for other in others if other.op == "indicator"):
        for larger in (other, 1 - other):
            if within := inner.find(le(indicator(event), larger), ARITHMETIC):
                lemma = averaged_bound(scope, indicator(event), larger, within)
                if found := attempt(by_moments, scope, goal, ARITHMETIC, lemma):
                    return found
    raise Failed


def _by_parts_of_bound(scope: Scope, event: Term, bound: Term) -> Theorem:
    """A minimum needs both of its terms, and 1 is no bound at all."""
    goal = le(chance(event), bound)
    if bound is ONE:
        return averaged_bound(
            scope, indicator(event), ONE, indicator_within(le(indicator(event), 1), event)
        )
    need(bound.op == "min")
    return follows(
        scope, goal, *[at_most(scope, event, part) for part in bound.args], depth=ARITHMETIC
    )


def _choices(event: Term) -> Iterator[tuple[Term, list[Term]]]:
    """Outermost first, each random part that always equals one of some simpler terms."""
    for piece in pieces(gap(event))[1] if event.op in ("lt", "le") else ():
        if piece.op == "abs":
            yield piece, [piece.args[0], -piece.args[0]]
        elif piece.op in ("min", "max"):
            yield piece, list(piece.args)


def _by_union(scope: Scope, event: Term, bound: Term) -> Theorem:
    if event.op == "or":
        parts = list(event.args)
    else:
        piece, values = need(next(_choices(event), None))
        parts = [substitute(event, {piece: value}) for value in values]
    bounds = first(attempt(_each, scope, parts, shares) for shares in _shares(bound, len(parts)))
    total = add(*map(indicator, parts))
    each = at_outcome(scope).prove(le(indicator(event), total), ARITHMETIC)
    union = averaged_bound(scope, indicator(event), total, each)
    return follows(scope, le(chance(event), bound), union, *bounds, depth=ARITHMETIC)


def _each(scope: Scope, events: list[Term], bounds: list[Term]) -> list[Theorem]:
    return [at_most(scope, *pair) for pair in zip(events, bounds, strict=True)]


def _shares(bound: Term, count: int) -> Iterator[list[Term]]:
    if len(addends := list(forms.summands(bound))) == count:
        yield from (addends, addends[::-1])
    yield [shortest(bound / count)] * count
    if count == 2:
        yield from ([ZERO, bound], [bound, ZERO])


def _by_one_part(scope: Scope, event: Term, bound: Term) -> Theorem:
    """An event is no likelier than any that it implies."""
    parts = list(event.args) if event.op == "and" else []
    for piece, values in _choices(event):
        parts += [substitute(event, {piece: value}) for value in values]
    if event.op == "eq":
        parts += [le(*event.args), le(*event.args[::-1])]
    for part in parts:
        within = at_outcome(scope).find(le(indicator(event), indicator(part)), ARITHMETIC)
        if found := within and attempt(at_most, scope, part, bound):
            return in_order(
                averaged_bound(scope, indicator(event), indicator(part), need(within)), found
            )
    raise Failed


def _by_some_index(scope: Scope, event: Term, bound: Term) -> Theorem:
    """What is true of a maximum is true of one of its terms: the union bound over an index."""
    maximum = need(next((leaf for leaf in leaves(event) if leaf.op == "maximum"), None))
    span = Span("sum", need(span_of(maximum)).limits)
    inner, index = scope.inside(span, event, bound)
    part = substitute(event, {maximum: body_at(maximum, index)})
    share = _share(span, index, bound)
    each = for_all(index, at_most(inner, part, share), *span.conditions(index))
    pointwise = below_sum(scope, indicator(event), maximum)
    total = pointwise.conclusion.args[1]
    chances = function_of(index, chance(part)), function_of(index, share)
    union = in_order(
        averaged_bound(scope, indicator(event), total, pointwise),
        independence.averaged(scope, total),
        scope.close(span.fact("keeps order", *chances), each),
    )
    return in_order(union, scope.prove(le(union.conclusion.args[1], bound), ARITHMETIC))


def _share(span: Span, index: Term, bound: Term) -> Term:
    """A term whose sum is the bound."""
    for total in atoms(bound):
        if span_of(total) == span and (attempt(forms.solved_for, forms.fraction(bound)[0], total)):
            return shortest(bound / total) * body_at(total, index)
    return shortest(bound / (span.limits[1] - span.limits[0] + 1))
