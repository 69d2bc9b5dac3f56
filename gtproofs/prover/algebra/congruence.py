"""Comparing two sides of the same shape, part by part, as they are written."""

from collections.abc import Iterator

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import chain
from gtproofs.kernel.terms import Term, add, build, is_variable, le, lt, mul, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import Context, attempt, first, need


def congruence(context: Context, goal: Term, effort: int) -> Theorem:
    """Cancel what the sides share, and go through increasing functions."""
    left, right = goal.args
    need(not forms.is_rational(left - right) or context.base is not context)
    return first(
        attempt(context.close, step, effort=effort)
        for step in _reductions(goal)
        if not any(map(context.counterexample, step.hypotheses - context.hypotheses))
    )


def _reductions(goal: Term) -> Iterator[Theorem]:
    """Theorems that conclude the goal from smaller comparisons."""
    left, right = goal.args
    strictly = " strictly" * (goal.op == "lt")
    if left.op == "abs":
        yield law("strict " * bool(strictly) + "bound on both signs", *left.args, right)
    elif left.op == right.op and left.op in ("exp", "log"):
        yield law(f"{left.op} increases{strictly}", *left.args, *right.args)
    elif left.op == right.op == "pow":
        (low, exponent), (high, other) = left.args, right.args
        if exponent is other and forms.split_literal(exponent)[0] < 0:
            reciprocals = build(goal.op, high**-exponent, low**-exponent)
            yield from _valid(goal, (reciprocals, lt(0, left * right)))
        elif exponent is other:
            yield law(f"powers increase{strictly}", low, high, exponent)
        elif low is high and not strictly:
            yield law("powers of a fraction", low, exponent, other)
    if "add" in (left.op, right.op):
        for a, b, rest_a, rest_b in _pairings(forms.summands(left), forms.summands(right)):
            rests = build(goal.op, add(*rest_a), add(*rest_b))
            if add(*a) is add(*b):
                yield from _valid(goal, (rests,))
            else:
                yield from _valid(goal, (le(add(*a), add(*b)),), (rests,))
    if "mul" in (left.op, right.op):
        for a, b, rest_a, rest_b in _pairings(*map(forms.multiplicands, goal.args)):
            low, high, rest_low, rest_high = mul(*a), mul(*b), mul(*rest_a), mul(*rest_b)
            scaled = (build(goal.op, rest_low, rest_high), build(goal.op, 0, low))
            if low is high:
                yield from _valid(goal, scaled)
                yield from _valid(
                    goal, (build(goal.op, rest_high, rest_low), build(goal.op, low, 0))
                )
            else:
                yield from _valid(goal, scaled, (le(low, high), le(0, rest_high)))


def _valid(goal: Term, *summands: tuple[Term, ...]) -> Iterator[Theorem]:
    yield from filter(None, [attempt(combination, goal, *summands)])


def _pairings(left: tuple[Term, ...], right: tuple[Term, ...]) -> Iterator[list[list[Term]]]:
    """A part of each side to compare, and the two scaled: the shared parts, else the most alike."""
    shared = [part for part in dict.fromkeys(left) if part in right]
    if shared:
        yield [shared, shared, _without(left, shared), _without(right, shared)]
    elif len(left) > 1 and len(right) > 1:
        pairs = sorted(((a, b) for a in left for b in right), key=lambda pair: -_likeness(*pair))
        for a, b in pairs[:2]:
            if _likeness(a, b) > 0:
                yield [[a], [b], _without(left, [a]), _without(right, [b])]


def _without(parts: tuple[Term, ...], removed: list[Term]) -> list[Term]:
    rest = list(parts)
    for part in removed:
        rest.remove(part)
    return rest


def _likeness(left: Term, right: Term) -> int:
    if left.op != right.op or not left.args:
        return 0
    shared = len(set(left.args) & set(right.args))
    return 2 * shared + (left.op not in ("add", "mul")) + (left.variables == right.variables)


def without_slack(context: Context, goal: Term, effort: int) -> Theorem:
    """Leave out a positive constant. The sharp form is often the easier, as its sides meet."""
    need(len(goal.variables) > 1)
    parts = forms.summands(gap(goal))
    slack = need([part for part in parts if part.op == "num" and part.data > 0])[0]
    sharp = le(0, add(*[part for part in parts if part is not slack]))
    return context.close(combination(goal, (sharp,), (slack,)), context.prove(sharp, effort))


def through_hypothesis(context: Context, goal: Term, effort: int) -> Theorem:
    """Put one side of a given inequality for the other, and go on from there."""
    return first(
        attempt(_through, context, goal, side, {old: new}, given.op, effort - 1)
        for given in context.ordered
        if given.op in ("lt", "le") and given not in context.base.hypotheses
        for old, new in (given.args, given.args[::-1])
        if old.op != "num" and not (is_variable(old) and forms.occurs(old, new))
        for side in (0, 1)
        if forms.occurs(old, goal.args[side])
        and (goal.args[side], old) != (given.args[1 - side],) * 2
    )


def _through(
    context: Context, goal: Term, side: int, values: dict[Term, Term], kind: str, effort: int
) -> Theorem:
    """Go by way of the term that one side of the goal becomes."""
    left, right = goal.args
    middle = substitute(goal.args[side], values)
    kinds = ("lt", "le") if goal.op == kind == "lt" else ("le", goal.op)
    links = build(kinds[side], left, middle), build(kinds[1 - side], middle, right)
    need(not any(map(context.counterexample, links)))
    step = context.find(links[side]) or congruence(context, links[side], effort)
    return context.close(chain(left, *links), step, context.prove(links[1 - side], effort))
