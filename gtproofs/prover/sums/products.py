"""Products, by way of their factors, their logarithms and the gamma function."""

from collections.abc import Iterator, Sequence
from functools import partial

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.operators import exp, gamma
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    body_at,
    build,
    eq,
    function_of,
    le,
    lt,
    mul,
    ne,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import for_all, linked, restated, resting_on, using
from gtproofs.logic.totals import span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.sums.induction import inducted
from gtproofs.prover.sums.ranges import around, folds
from gtproofs.prover.tactics.arithmetic import by_lemma, rewritten
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, linear_part, shortest
from gtproofs.prover.tactics.summands import opened


def _compared_with_constant(scope: Scope, total: Term, value: Term, is_above: bool) -> Theorem:
    span, inner, index, body = opened(scope, total)
    bodies = (value, body) if is_above else (body, value)
    inner.prove(le(*bodies))
    return scope.close(span.fact("keeps order", *[function_of(index, each) for each in bodies]))


def _sign_of_product(scope: Scope, total: Term) -> Theorem:
    span, inner, _, body = opened(scope, total)
    if inner.find(lt(0, body)):
        known, wanted = scope.close(span.fact("by logs", total.args[-1])), lt(0, total)
    else:
        known, wanted = _compared_with_constant(scope, total, ZERO, True), le(0, total)
    return by_lemma(scope, wanted, known.conclusion, lambda: known)


def bounds_of_product(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    home = scope.home(total)
    if sign := home.once(_sign_of_product, total):
        yield sign
        yield from (home.once(_compared_with_constant, total, ONE, side) for side in (True, False))


def by_logarithms(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A product of positive terms is the exponential of a sum. One with a zero is taken apart."""
    products = need([total for total in folds(goal) if total.op == "prod"])
    equations = []
    for total in products:
        span, inner, _, body = opened(scope, total)
        if not inner.find(lt(0, body)):
            need(depth > ARITHMETIC and inner.find(le(0, body)))
            need(le(total, 0) not in scope.hypotheses and lt(0, total) not in scope.hypotheses)
            return scope.split(lt(0, total), lambda case, t=total: _by_sign(case, goal, t, depth))  # type: ignore[misc]
        equations.append(scope.close(span.fact("by logs", total.args[-1])))
    simpler = substitute(goal, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    return restated(goal, scope.prove(simpler, depth), *equations)


def with_logarithms(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Likewise for a product in the hypotheses."""
    stated = [fact for fact in scope.facts if fact.conclusion.op != "defined"]
    found = []
    for fact in stated:
        for total in (t for t in folds(fact.conclusion) if t.op == "prod"):
            equation = scope.close(need(span_of(total)).fact("by logs", total.args[-1]))
            relation = substitute(fact.conclusion, {total: equation.conclusion.args[1]})
            if relation not in scope.known:
                found.append(restated(relation, fact, equation))
                found += filter(None, [attempt(_solved, scope, found[-1], *folds(relation)[:1])])
    need(found and not any(total.op == "prod" for total in folds(goal)))
    return scope.knowing(*found).prove(goal, depth)


def _solved(scope: Scope, fact: Theorem, total: Term) -> Theorem:
    """The same comparison, with the total alone on one side."""
    stated = fact.conclusion
    value, is_upper = need(isolated(total, *stated.args))
    wanted = build(stated.op, *((total, value) if is_upper else (value, total)))
    return by_lemma(scope, wanted, stated, lambda: fact)


def _by_sign(scope: Scope, goal: Term, total: Term, depth: int) -> Theorem:
    if le(total, 0) in scope.hypotheses:
        return scope.prove(goal, depth)
    span, inner, index, body = opened(scope, total)
    equation = around(inner, total, index)
    whole, term = equation.conclusion.args[1], equation.conclusion.args[1].args[1]
    known = restated(lt(0, whole), assume(lt(0, total)), equation)
    single = need(rewritten(inner, term))
    zero = restated(eq(term, 0), assume(eq(body, 0)), single)
    vanishes = combination(
        eq(whole, 0), (zero.conclusion, *[a for a in whole.args if a is not term])
    )
    false = linked(ZERO, known, resting_on(vanishes, zero, known))
    nonzero = inner.close(
        cases(eq(body, 0), using(absurd(ne(body, 0)), false), assume(ne(body, 0)))
    )
    positive = inner.knowing(nonzero).prove(lt(0, body))
    return scope.knowing(for_all(index, positive, *span.conditions(index))).prove(goal, depth)


def factor_by_factor(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Two products over one range, whose terms are equal or in order."""
    low, high = goal.args
    span = need(low.op == high.op == "prod" and span_of(low) == span_of(high) and span_of(low))
    name = "of equal terms" if goal.op == "eq" else "keeps order"
    return scope.close(span.fact(name, low.args[-1], high.args[-1]), depth=depth - 1)


def by_exponentials(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Bound each factor by the exponential of a term of some sum in the goal. Zeros do no harm."""
    own = folds(goal)
    return first(
        attempt(by_lemma, scope, goal, le(p, exp(c * s)), partial(_below, scope, p, s, c, depth))
        for p in own
        for s in own
        if (p.op, s.op) == ("prod", "sum") and p.args[:2] == s.args[:2]
        for c in (ONE, -ONE)
    )


def _below(scope: Scope, product: Term, total: Term, side: Term, depth: int) -> Theorem:
    span, _, index, body = opened(scope, product)
    larger = function_of(index, exp(side * body_at(total, index)))
    ordered = scope.close(span.fact("keeps order", product.args[-1], larger), depth=depth - 1)
    logs = scope.close(span.fact("by logs", larger))
    (exponent,) = logs.conclusion.args[1].args
    linear = scope.prove(eq(exponent, side * total), 2)
    return linked(
        product, ordered, restated(eq(logs.conclusion.args[0], exp(side * total)), logs, linear)
    )


def by_gammas(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A product of linear factors and their reciprocals is a quotient of gammas."""
    found = [scope.once(_as_gammas, total) for total in folds(goal) if total.op == "prod"]
    equations = need([equation for equation in found if equation])
    simpler = substitute(goal, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    return restated(goal, scope.prove(simpler, depth), *equations)


def _as_gammas(scope: Scope, total: Term) -> Theorem:
    span, _, index, body = opened(scope, total)
    (low, high), (constant, parts) = span.limits, forms.factors(body)
    need(not atoms(body) and high.op == "integer" and high not in body.free | low.free)
    scale, gammas = constant * ONE, []
    for base, count in parts:
        slope, rest = need(linear_part(base, index))
        scale *= (base if slope is ZERO else slope) ** count
        if slope is not ZERO:
            ends = (gamma(shortest(end + rest / slope)) for end in (high + 1, low))
            gammas.append((next(ends) / next(ends)) ** count)
    value = mul(*gammas) if scale is ONE else mul(scale ** (high + 1 - low), *gammas)
    return inducted(scope, eq(total, value), high, low - 1, ARITHMETIC)
