"""What is said of a maximum, as a sum or a product over its terms."""

from gtproofs.kernel.connectives import indicated, negation
from gtproofs.kernel.terms import Term, body_at, eq, le, substitute
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import by_truth, conjuncts, for_all, restated, taking, textbook, using
from gtproofs.logic.totals import Span, of_equal_terms, span_of
from gtproofs.prover.context import need
from gtproofs.prover.probability.means import at_outcome, by_algebra, indicator, leaves
from gtproofs.prover.sums.ranges import around
from gtproofs.prover.sums.terms import term_within_sum
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


def below_sum(scope: Scope, term: Term, maximum: Term) -> Theorem:
    """A term that is not negative is at most its sum with each of the maximum's terms put in."""
    outer, own = at_outcome(scope), need(span_of(maximum))
    index = outer.inside(own, term)[1]
    total = Span("sum", own.limits).total(
        index, substitute(term, {maximum: body_at(maximum, index)})
    )
    attained = outer.close(own.fact("is attained", maximum.args[-1]))
    *within, same = conjuncts(assume(body_at(attained.conclusion, index)))
    counted = term_within_sum(outer.assuming(*[each.conclusion for each in within]), total, index)
    return taking(index, attained, restated(le(term, total), counted, same))


def as_product(scope: Scope, event: Term) -> Theorem:
    """[event of the maximum] = the product of [event of each term]."""
    (maximum,) = need(len(found := leaves(event)) == 1 and found[0].op == "maximum" and found)
    outer, own = at_outcome(scope), need(span_of(maximum))
    span, index = Span("prod", own.limits), outer.inside(own, event)[1]
    part = substitute(event, {maximum: body_at(maximum, index)})
    product, inside = span.total(index, indicator(part)), span.conditions(index)
    goal = eq(indicator(event), product)

    each = outer.assuming(event).assuming(*inside, index=index)
    above = each.close(own.fact("is a bound", maximum.args[-1], k=index))
    one = using(indicated(part, True), each.knowing(above).prove(part, ARITHMETIC))
    ones = outer.assuming(event).close(
        of_equal_terms(span, index, *one.conclusion.args), for_all(index, one, *inside)
    )
    power = outer.close(span.fact("of a constant", a=1))
    unit = outer.prove(eq(power.conclusion.args[1], 1))
    holds = by_algebra(goal, indicated(event, True), ones, power, unit)

    attained = outer.close(own.fact("is attained", maximum.args[-1]))
    *_, same = conjuncts(assume(body_at(attained.conclusion, index)))
    zero = using(indicated(part, False), restated(negation(part), assume(negation(event)), same))
    there = outer.assuming(*inside)
    factors = (
        around(there, product, index),
        there.close(textbook("prod of one term", s=product.args[-1], n=index)),
    )
    fails = there.assuming(negation(event), same.conclusion).close(
        by_algebra(goal, indicated(event, False), zero, *factors)
    )
    return outer.close(by_truth(event, holds, taking(index, attained, fails)))
