"""How a total stands to one of its terms, and products and maxima by way of sums and terms."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    body_at,
    build,
    eq,
    function_of,
    is_whole,
    le,
    lt,
    ne,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import for_all, linked, restated, resting_on, taking, using
from gtproofs.logic.totals import span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, need
from gtproofs.prover.sums.ranges import around, folds
from gtproofs.prover.tactics.arithmetic import by_arithmetic, by_lemma, rewritten, survey
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope
from gtproofs.prover.tactics.solving import isolated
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


def _term_within_sum(scope: Scope, total: Term, index: Term) -> Theorem:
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
    none, term = le(total, 0), _term_within_sum(inner, total, index)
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
    rules = {"sum": _term_within_sum, "maximum": _above_term}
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
