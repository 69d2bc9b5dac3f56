"""The `Verifier`'s methods for quantifiers."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import ceil, floor, inf, isfinite
from typing import TYPE_CHECKING

from gtproofs.kernel import connectives
from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.computing import UNIFORM
from gtproofs.kernel.connectives import negation
from gtproofs.kernel.definedness import presupposed
from gtproofs.kernel.facts.symbols import i, m, n
from gtproofs.kernel.logic import cases
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    COMPARISONS,
    INTEGER,
    ONE,
    PROPOSITION,
    Signature,
    Term,
    body_at,
    build,
    eq,
    function_of,
    is_whole,
    le,
    lt,
    ne,
    number,
    opposite,
    substitute,
    subterms,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic import deduction
from gtproofs.logic.deduction import bound_by, consequence, restated, supposing, textbook, using
from gtproofs.logic.shapes import conjuncts, linear_in
from gtproofs.numerical.binders import trial_values
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.rounding import folded
from gtproofs.refuter.verifying import is_quantified

if TYPE_CHECKING:
    from gtproofs.refuter.verifying import Assumed, Verifier

_MOST_CASES = 70
_PROPERTY = variable_of("P", Signature((INTEGER,), PROPOSITION))


def _root(comparison: Term, name: Term) -> tuple[float, float] | None:
    """The slope and zero of a comparison that is linear in the variable, and has no other."""
    if comparison.op in COMPARISONS and comparison.free == {name} and not comparison.loose:
        line = linear_in(comparison.args[1] - comparison.args[0], name)
        slope, offset = map(approximate, line) if line else (0, 0)
        if slope and isfinite(offset / slope):
            return slope, -offset / slope
    return None


def bounds(name: Term, body: Term) -> tuple[float, float]:
    """The range that a universal statement's conditions leave to its variable."""
    low, high = -inf, inf
    while body.op == "forall" and body.args[0].data == (INTEGER,):
        body = body_at(body, bound_by(body, name))
    for condition in conjuncts(body.args[0]) if body.op == "implies" else ():
        if condition.op != "ne" and (line := _root(condition, name)):
            slope, root = line
            if name.op == INTEGER and condition.op != "eq":
                side = 1 if slope > 0 else -1
                root = side * (
                    floor(side * root) + 1 if condition.op == "lt" else ceil(side * root)
                )
            low = max(low, root) if slope > 0 or condition.op == "eq" else low
            high = min(high, root) if slope < 0 or condition.op == "eq" else high
    return low, high


def universal(verifier: Verifier, goal: Term, assumed: Assumed) -> Theorem:
    name = bound_by(goal, *assumed, *verifier.known)
    body = body_at(goal, name)
    window = _window(name, body) if name.op == INTEGER else None
    if not window:
        return connectives.generalise(name, verifier.prove(body, assumed))
    low, high = window
    inside = attempt(_by_evaluation, verifier, name, body, low, high)
    theorem = inside or _one_by_one(verifier, name, body, range(low, high + 1), assumed)
    guard = conjuncts(body.args[0]) if body.op == "implies" else []
    ends = le(low, name), le(name, high)
    if all(end in guard for end in ends):
        return connectives.generalise(name, supposing(body.args[0], consequence(theorem)))
    for end in ends:
        theorem = cases(end, theorem, verifier.prove(body, (*assumed, opposite(end))))
    return connectives.generalise(name, theorem)


def _window(name: Term, body: Term) -> tuple[int, int] | None:
    """The integers that must be tried. Beyond them, every choice is settled."""
    claimed = body.args[1] if body.op == "implies" else body
    drawn = {p.args[1] for p in subterms(claimed) if p.op == "apply" and p.args[0] is UNIFORM}
    if body.op == "defined" or (drawn <= {name} and _only_draws(name, claimed)):
        return None
    low, high = bounds(name, body)
    if high - low == inf:
        signed = [substitute(claimed, {absolute(name): side}) for side in (name, -name)]
        roots = [line[1] for part in subterms(*signed) if (line := _root(part, name))]
        if not roots:
            return None
        low, high = max(low, floor(min(roots))), min(high, ceil(max(roots)))
    return (int(low), int(high)) if low <= high else None


def _only_draws(name: Term, term: Term) -> bool:
    """Whether the variable does nothing but name a draw, so that all its values are alike."""
    if name not in term.free or (term.op == "apply" and term.args[:2] == (UNIFORM, name)):
        return True
    return term is not name and all(_only_draws(name, part) for part in term.args)


@cache
def _holds_throughout() -> Theorem:
    """A property holds on a range if the sum of 1/indicator there is defined."""
    flag = build("indicator", _PROPERTY(i))
    each = textbook("sum has defined terms", s=function_of(i, 1 / flag))
    nonzero = using(presupposed(each.conclusion, 1 / flag, ne(flag, 0)), each)
    never = restated(ne(0, 0), nonzero, connectives.indicated(_PROPERTY(i), False))
    absurdity = consequence(evaluate(negation(ne(0, 0))), never)
    denied = connectives.discharge(negation(_PROPERTY(i)), absurdity)
    return using(connectives.by_contradiction(_PROPERTY(i)), denied)


def _by_evaluation(verifier: Verifier, name: Term, body: Term, low: int, high: int) -> Theorem:
    need(not is_quantified(body))
    values = {_PROPERTY: function_of(name, body), m: number(low), n: number(high), i: name}
    theorem = deduction.at(_holds_throughout(), values)
    (total,) = (h for h in theorem.hypotheses if h.op == "defined")
    return using(theorem, verifier.evaluated(total))


def _one_by_one(
    verifier: Verifier, name: Term, body: Term, places: range, assumed: Assumed
) -> Theorem:
    """The body, for a variable that is assumed to lie in the range."""
    need(len(places) <= _MOST_CASES)
    theorem = None
    for place in reversed(places):
        above = le(place, name) if place == places[0] else lt(place - 1, name)
        equation = need(verifier.by_linear(eq(name, place), (above, le(name, place))))
        instance = verifier.prove(substitute(body, {name: number(place)}), assumed)
        here = restated(body, instance, equation)
        theorem = cases(le(name, place), here, theorem) if theorem else here
    return need(theorem)


def existential(verifier: Verifier, goal: Term, assumed: Assumed) -> Theorem:
    name = bound_by(goal)
    for value in _equals(name, body_at(goal, name)):
        if theorem := attempt(verifier.close, deduction.witnessed(goal, value), assumed):
            return theorem
    return verifier.searched(goal, assumed)


def _equals(name: Term, body: Term) -> Iterator[Term]:
    for part in conjuncts(body):
        if part.op == "eq" and name in part.args:
            value = folded(part.args[part.args[0] is name])
            yield from [value] * (
                name not in value.free and (name.op != INTEGER or is_whole(value))
            )


def absurdity(verifier: Verifier, false: Theorem, assumed: Assumed) -> Theorem:
    """That 0 < 0, from an instance of a universal statement."""
    name = bound_by(false.conclusion, *assumed)
    body = body_at(false.conclusion, name)
    if UNIFORM in body.free and name.op != INTEGER and not is_quantified(body):
        return _on_average(verifier, false, name, body)
    need(name.op != "function")
    tried = trial_values(*bounds(name, body), name.op == INTEGER, 5000)
    values = [number(Fraction(x).limit_denominator(1000)) for x in tried]
    suspects = (v for v in values if not approximate(substitute(body, {name: v})) > 0)
    instances = (deduction.instance(false, value) for value in suspects)
    return first(attempt(verifier.absurdity, instance, assumed) for instance in instances)


def _on_average(verifier: Verifier, false: Theorem, omega: Term, body: Term) -> Theorem:
    """What holds surely has probability 1."""
    flag = build("indicator", body)
    surely = using(connectives.indicated(body, True), deduction.instance(false, omega))
    at_least = deduction.for_all(omega, restated(le(1, flag), evaluate(le(1, 1)), surely))
    order = textbook("mean keeps order", f=function_of(omega, ONE), g=function_of(omega, flag))
    return verifier.absurdity(verifier.close(order, (), at_least), ())
