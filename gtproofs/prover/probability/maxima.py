"""A maximum is one of its terms, so what is not negative of it is at most the sum over them."""

from gtproofs.kernel.terms import Term, body_at, le, substitute
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import conjuncts, restated, taking
from gtproofs.logic.totals import Span, span_of
from gtproofs.prover.context import need
from gtproofs.prover.probability.means import at_outcome
from gtproofs.prover.sums.terms import term_within_sum
from gtproofs.prover.tactics.scope import Scope


def below_sum(scope: Scope, term: Term, maximum: Term) -> Theorem:
    """term <= the sum of the term with each of the maximum's terms in its place."""
    outer, own = at_outcome(scope), need(span_of(maximum))
    index = outer.inside(own, term)[1]
    total = Span("sum", own.limits).total(
        index, substitute(term, {maximum: body_at(maximum, index)})
    )
    attained = outer.close(own.fact("is attained", maximum.args[-1]))
    *within, same = conjuncts(assume(body_at(attained.conclusion, index)))
    counted = term_within_sum(outer.assuming(*[each.conclusion for each in within]), total, index)
    return taking(index, attained, restated(le(term, total), counted, same))
