"""How a sum or maximum stands to one of its terms."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import (
    ZERO,
    Term,
    body_at,
    eq,
    function_of,
    is_whole,
    le,
    lt,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import for_all, linked, resting_on, taking, using
from gtproofs.logic.totals import span_of
from gtproofs.prover import forms
from gtproofs.prover.context import need
from gtproofs.prover.sums.ranges import around, folds
from gtproofs.prover.tactics.arithmetic import by_arithmetic, survey
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope
from gtproofs.prover.tactics.summands import opened


def _indices(total: Term, sight: Sequence[Term]) -> list[Term]:
    """The indices at which the total's sequences are in sight."""
    terms = (a for a in sight if a.op == "apply" and a.args[0] in total.free)
    return list(dict.fromkeys(i for term in terms for i in term.args[1:] if is_whole(i)))


def _above_term(scope: Scope, maximum: Term, index: Term) -> Theorem:
    return scope.close(need(span_of(maximum)).fact("is a bound", maximum.args[-1], k=index))


def _sign_of_maximum(scope: Scope, total: Term) -> Theorem:
    first = _above_term(scope, total, total.args[0])
    term = first.conclusion.args[0]
    if sign := scope.find(lt(0, term)) or scope.find(le(0, term)):
        return linked(ZERO, sign, first)
    span, inner, index, body = opened(scope, total)
    sign = inner.find(lt(body, 0)) or inner.prove(le(body, 0))
    attained = scope.close(span.fact("is attained", total.args[-1]))
    return taking(index, attained, linked(total, assume(eq(total, body)), sign))


def bounds_of_maximum(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    yield scope.home(total).once(_sign_of_maximum, total)
    own = [scope.index] if scope.index and scope.index.op == "integer" else []
    for index in dict.fromkeys([*_indices(total, sight), *own] or total.args[:2]):
        yield scope.home(total, index).once(_above_term, total, index)


def term_within_sum(scope: Scope, total: Term, index: Term) -> Theorem:
    """A sum of terms that are not negative is at least each of them."""
    _, inner, _, body = opened(scope.home(total), total)
    inner.prove(le(0, body))
    equation = around(scope, total, index)
    wanted = le(body_at(total, index), total)
    return using(by_arithmetic(scope, wanted, SIDE, None, (equation.conclusion,)), equation)


def bounds_of_sum(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    """A sum is positive if its terms vanish only with those of a positive one."""
    for fact in scope.facts:
        stated = fact.conclusion
        for weights in folds(stated) if stated.op in ("lt", "eq") else ():
            if (
                weights in stated.args
                and weights is not total
                and span_of(weights) == span_of(total)
            ):
                yield scope.home(total, weights).once(_positive, total, weights)


def _positive(scope: Scope, total: Term, weights: Term) -> Theorem:
    span, inner, index, body = opened(scope, total)
    need(body_at(weights, index) in forms.multiplicands(body) and scope.find(lt(0, weights)))
    need(inner.find(le(0, body)) and not inner.find(lt(0, body)))
    vanishing = inner.assuming(le(body, 0)).prove(le(body_at(weights, index), 0))
    none, term = le(total, 0), term_within_sum(inner, total, index)
    each = using(vanishing, linked(body, term, assume(none)))
    ordered = span.fact("keeps order", weights.args[-1], function_of(index, 0))
    ordered = resting_on(
        ordered, for_all(index, each, *span.conditions(index)), span.fact("of zero")
    )
    false = linked(ZERO, scope.prove(lt(0, weights)), ordered, span.fact("of zero"))
    wanted = lt(0, total)
    return scope.close(cases(wanted, assume(wanted), using(absurd(wanted), false)))


def by_single_terms(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Arithmetic, knowing that the terms in sight are at most their sums and maxima."""
    stated = (fact.conclusion for fact in scope.facts if fact.conclusion.op != "defined")
    need(goal.op != "eq" or ZERO in goal.args or depth > ARITHMETIC)
    rules = {"sum": term_within_sum, "maximum": _above_term}
    own = survey(scope, goal)
    found = [
        scope.once(rules[total.op], total, index)
        for total in folds(goal, *own.sight, *stated)
        for index in (_indices(total, own.sight) if total.op in rules else ())
    ]
    known = {t.conclusion: t for t in found if t and t.conclusion not in own.facts}
    return using(by_arithmetic(scope, goal, depth, None, need(tuple(known))), *known.values())


def by_attained_maximum(scope: Scope, goal: Term, depth: int) -> Theorem:
    maxima = [total for total in folds(goal) if total.op == "maximum"]
    facts = [need(span_of(total)).fact("is attained", total.args[-1]) for total in maxima]
    new = [scope.close(fact) for fact in facts if fact.conclusion not in scope.known]
    return scope.knowing(*need(new)).prove(goal, depth)
