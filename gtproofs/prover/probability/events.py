"""Bounds on the probability of an event, from those of simpler events. The union bound."""

from collections.abc import Iterator

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.connectives import all_of
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    body_at,
    build,
    eq,
    function_of,
    is_natural,
    le,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    by_alternatives,
    for_all,
    restated,
)
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.totals import Span, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.probability import chernoff, independence, laws, markov
from gtproofs.prover.probability.indicators import (
    by_truth_values,
    complement,
    counted,
    is_chance,
    within,
    within_union,
)
from gtproofs.prover.probability.maxima import below_sum
from gtproofs.prover.probability.means import (
    at_most_one,
    at_outcome,
    averaged_bound,
    chance,
    follows,
    general,
    in_order,
    indicator,
    integrand,
    is_random,
    leaves,
    pieces,
    unchanged,
    x,
    y,
)
from gtproofs.prover.probability.moments import by_moments, by_values, conditions_on_moments
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, shortest


def by_tail_bound(scope: Scope, goal: Term, depth: int) -> Theorem:
    """The goal is solved for one of its probabilities, which is then bounded."""
    found = list(filter(is_chance, atoms(goal)))
    found.sort(key=lambda each: each not in atoms(goal.args[0]))
    return first(attempt(_solved_for, scope, goal, each) for each in found)


def _solved_for(scope: Scope, goal: Term, probability: Term) -> Theorem:
    value, is_upper = need(isolated(probability, *goal.args))
    event, value = integrand(probability).args[0], shortest(value)
    if is_upper:
        return follows(scope, goal, at_most(scope, event, value), depth=ARITHMETIC)
    other = at_most(scope, complement(event), shortest(1 - value))
    both = indicator(event) + indicator(complement(event))
    whole = averaged_bound(scope, ONE, both, by_truth_values(at_outcome(scope), le(1, both)))
    return follows(scope, goal, whole, other, depth=ARITHMETIC)


def at_most(scope: Scope, event: Term, bound: Term) -> Theorem:
    """P[event] <= bound."""
    return need(scope.once(_at_most, event, bound))


def _at_most(scope: Scope, event: Term, bound: Term) -> Theorem:
    methods = [markov.by_moments, chernoff.by_generating, _by_some_index, _by_union]
    stated = (fact.conclusion for fact in scope.facts)
    if not {"exp", "log"}.isdisjoint(heads(all_of(event, le(0, bound), *stated))):
        methods = [*methods[1:], _by_one_part, methods[0]]
    else:
        methods.append(_by_one_part)
    is_exact_first = laws.is_settled(scope, event, bound)
    methods = [_by_its_law, *methods] if is_exact_first else [*methods, _by_its_law]
    methods = [_by_parts_of_bound, _as_known, *methods]
    return first(attempt(method, scope, event, bound) for method in methods)


def _by_its_law(scope: Scope, event: Term, bound: Term) -> Theorem:
    need(laws.are_in(scope))
    return by_values(scope, le(chance(event), bound), 2)


def _as_known(scope: Scope, event: Term, bound: Term) -> Theorem:
    """It is impossible, or lies within an event whose probability is in sight."""
    goal, inside = le(chance(event), bound), scope.assuming(event, index=OUTCOME)
    if bound is ZERO:
        never = by_truth_values(at_outcome(scope), le(indicator(event), 0))
        return follows(scope, goal, averaged_bound(scope, indicator(event), ZERO, never))
    stated = [theorem.conclusion for theorem in conditions_on_moments(scope, goal)]
    for other in (integrand(a).args[0] for a in filter(is_chance, atoms(bound, *stated))):
        if other is event:
            lemma = scope.close(unchanged(chance(event)))
        elif implied := inside.find(other, ARITHMETIC):
            lemma = within(scope, event, implied)
        elif inside.find(complement(other), ARITHMETIC):
            sides = indicator(event), 1 - indicator(other)
            lemma = averaged_bound(scope, *sides, by_truth_values(at_outcome(scope), le(*sides)))
        else:
            continue
        if found := attempt(by_moments, scope, goal, ARITHMETIC, lemma):
            return found
    raise Failed


def _by_parts_of_bound(scope: Scope, event: Term, bound: Term) -> Theorem:
    """A minimum needs both of its terms, and 1 is no bound at all."""
    goal = le(chance(event), bound)
    if bound is ONE:
        return at_most_one(scope, event)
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
    piece, values = next(_choices(event), (None, []))
    need(piece or event.op == "or")
    parts = [substitute(event, {piece: value}) for value in values] if piece else list(event.args)
    bounds = first(attempt(_each, scope, parts, shares) for shares in _shares(bound, len(parts)))
    if piece:
        some = _by_choice(scope.assuming(event, index=OUTCOME), event, piece, parts)
    else:
        some = by_alternatives(assume(event), [counted(assume(part), parts) for part in parts])
    union = within_union(scope, event, parts, some)
    return follows(scope, le(chance(event), bound), union, *bounds, depth=ARITHMETIC)


def _by_choice(scope: Scope, event: Term, piece: Term, parts: list[Term]) -> Theorem:
    """The piece takes one of its two values, so the event is one of the parts."""
    shape = build(piece.op, *(x, y)[: len(piece.args)])
    test = {"abs": le(0, x), "max": le(y, x), "min": le(x, y)}[piece.op]
    values = dict(zip((x, y), piece.args, strict=False))

    def in_case(case: Scope) -> Theorem:
        is_first = substitute(test, values) in case.hypotheses
        value = x if is_first else -x if piece.op == "abs" else y
        same = at(general(eq(shape, value), test if is_first else opposite(test)), values)
        return counted(restated(parts[not is_first], assume(event), case.close(same)), parts)

    return scope.split(substitute(test, values), in_case)


def _each(scope: Scope, events: list[Term], bounds: list[Term]) -> list[Theorem]:
    pairs = sorted(zip(events, bounds, strict=True), key=lambda pair: pair[1] is not ZERO)
    return [at_most(scope, *pair) for pair in pairs]


def _shares(bound: Term, count: int) -> Iterator[list[Term]]:
    if len(addends := list(forms.summands(bound))) == count:
        yield from (addends, addends[::-1])
    yield [shortest(bound / count)] * count
    if count == 2:
        yield from ([ZERO, bound], [bound, ZERO])


def _unwrapped(event: Term) -> list[Term]:
    """An event about a power, log or exponential, as one about its argument."""
    random = pieces(gap(event))[1] if event.op in ("lt", "le") else {}
    if len(random) != 1 or (piece := next(iter(random))).op not in ("pow", "exp", "log"):
        return []
    inner, *power = piece.args
    if not (solution := isolated(inner, *event.args)) or is_random(solution.value):
        return []
    is_even = power and is_natural(power[0]) and power[0].data.p % 2 == 0
    sides = absolute(inner) if is_even else inner, shortest(solution.value)
    return [le(*sides[:: 1 if solution.is_upper else -1])]


def _by_one_part(scope: Scope, event: Term, bound: Term) -> Theorem:
    """An event is no likelier than any that it implies."""
    parts = list(event.args) if event.op == "and" else []
    for piece, values in _choices(event):
        parts += [substitute(event, {piece: value}) for value in values]
    if event.op == "eq":
        parts += [le(*event.args), le(*event.args[::-1])]
    parts += _unwrapped(event)
    for part in parts:
        implied = scope.assuming(event, index=OUTCOME).find(part, ARITHMETIC)
        if implied and (found := attempt(at_most, scope, part, bound)):
            return in_order(within(scope, event, implied), found)
    raise Failed


def _by_some_index(scope: Scope, event: Term, bound: Term) -> Theorem:
    """What is true of a maximum is true of one of its terms: the union bound over an index."""
    maximum = need(next((leaf for leaf in leaves(event) if leaf.op == "maximum"), None))
    need(event.op not in ("lt", "le") or not need(isolated(maximum, *event.args)).is_upper)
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
    if total := next((atom for atom in atoms(bound) if span_of(atom) == span), None):
        return shortest(bound / total) * body_at(total, index)
    return shortest(bound / (span.limits[1] - span.limits[0] + 1))
