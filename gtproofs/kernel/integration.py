"""What is read off the form of a term: its derivative, its limits, and bounds on its integral."""

from itertools import pairwise

from flint import arb, ctx, fmpq

from gtproofs.kernel import terms
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.calculus import MEAN_VALUE, continuous, slope_of
from gtproofs.kernel.connectives import all_of, forall
from gtproofs.kernel.definitions import derivative_at
from gtproofs.kernel.facts.integrals import integral
from gtproofs.kernel.facts.limits import LIMITS, tends
from gtproofs.kernel.subdivision import MOST_PIECES, TAYLOR
from gtproofs.kernel.taylor import Range, ball, coefficients
from gtproofs.kernel.terms import Term, defined, eq, function_of, le, lt, substitute, subterms
from gtproofs.kernel.theorems import Refused, Sequent, require, rule

PRECISION, _DEGREE = 128, 12


@rule(MEAN_VALUE)
def differentiate(term: Term, x: Term) -> Sequent:
    """By the rules of differentiation."""
    slope, parts = slope_of(term, x), list(subterms(term))
    # Only these may have a slope at the end of their domain, where there is no derivative.
    edges = [p.args[0] for p in parts if p.op == "pow" and not terms.is_whole(p.args[1])]
    edges += [p.args[1] for p in parts if p.op == "uppergamma"]
    inside = [defined(term), defined(slope), *[lt(0, e) for e in edges if x in e.variables]]
    return inside, eq(derivative_at(x, function_of(x, term)), slope)


@rule(LIMITS)
def pass_to_limit(term: Term, x: Term, *limits: tuple[Term, Term, Term]) -> Sequent:
    """By continuity. Each limit is a variable, a term in x, and what that tends to as x grows."""
    require(x not in term.variables, "the term itself moves")
    paths, values = ({limit[0]: limit[place] for limit in limits} for place in (1, 2))
    conditions = [tends(function_of(x, path), value) for _, path, value in limits]
    for name, value in values.items():
        slope_of(term, name)  # refuses the operators that may jump
        conditions += [defined(value), substitute(continuous(term, name), values)]
    moved, reached = substitute(term, paths), substitute(term, values)
    return [*conditions, defined(reached)], tends(function_of(x, moved), reached)


def piece(term: Term, x: Term, low: fmpq, high: fmpq) -> arb:
    """The integral of a term that is defined between the ends. Raises Unsettled or Undefined."""
    try:  # the remainder has an even degree, so its power of x less the centre keeps one sign
        last = coefficients(term, {x: ball(low, high)}, x, _DEGREE + 1)[-1]
        even = [*coefficients(term, {x: (low + high) / 2}, x, _DEGREE)[::2], last]
    except Unsettled:
        even = [arb(Range({x: (low, high)}).value(term))]
    odd, radius = range(1, 2 * len(even), 2), arb((high - low) / 2)
    return sum((2 * c * radius**k / k for k, c in zip(odd, even, strict=True)), arb(0))


@rule(TAYLOR)
def quadrature(term: Term, x: Term, low: Term, high: Term, *numbers: Term) -> Sequent:
    """By Taylor's theorem. The numbers are two bounds, then the cuts as shares of the range."""
    require(x.op == "real" and x not in low.variables | high.variables, "no such integral")
    require(2 <= len(numbers) <= MOST_PIECES and all(n.op == "num" for n in numbers), "no cuts")
    cuts = list(pairwise([fmpq(0), *[cut.data for cut in numbers[2:]], fmpq(1)]))
    require(all(left < right for left, right in cuts), "the cuts are out of order")
    scaled = (high - low) * substitute(term, {x: low + (high - low) * x})
    try:
        with ctx.workprec(PRECISION):
            total = sum((piece(scaled, x, *ends) for ends in cuts), arb(0))
            require(total >= numbers[0].data and total <= numbers[1].data, "it is not so bounded")
    except (Undefined, Unsettled):
        raise Refused("the term is not seen to be bounded") from None
    value, within = integral(x, term, low, high), forall(x, defined(term), lt(low, x), lt(x, high))
    return [lt(low, high), within], all_of(le(numbers[0], value), le(value, numbers[1]))
