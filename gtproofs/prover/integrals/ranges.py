"""What holds of the integral of any function, whether or not it is written out."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from gtproofs.kernel.definedness import branch_taken, evaluated_parts
from gtproofs.kernel.facts.integrals import between
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import REAL, ZERO, Term, body_at, le, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import defined_by, linked, textbook
from gtproofs.logic.shapes import conjuncts, ends_of
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.integrals.bounding import dominated
from gtproofs.prover.integrals.closed_forms import closed_form
from gtproofs.prover.integrals.intervals import Integral, by_cases, completed, over_nothing
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


def orientations(*terms: Term) -> list[Term]:
    """The choices that say which way an integral runs."""
    parts = frozenset().union(*map(evaluated_parts, terms))
    return sorted((p for p in parts if p.op == "ite" and p.args[1].op == "integral"), key=hash)


def oriented(scope: Scope) -> list[Theorem]:
    """Equations for the integrals in what is known, where the order of their ends is known."""
    choices = orientations(*[fact.conclusion for fact in scope.facts])
    found = (attempt(scope.close, branch_taken(c, side)) for c in choices for side in (True, False))
    return list(filter(None, found))


def as_mentioned(scope: Scope, integral: Integral) -> Theorem:
    """It is defined, as a part of one that is known to be."""
    known = oriented(scope)
    for theorem in known:
        if integral.term in evaluated_parts(theorem.conclusion):
            return defined_by(theorem, integral.term)
    for theorem in [*known, *scope.facts]:
        for other in _alike(
            integral,
            [a for a in atoms(theorem.conclusion) if a in evaluated_parts(theorem.conclusion)],
        ):
            if found := attempt(_within, scope, integral, other, theorem):
                return found
    raise Failed


def _within(scope: Scope, part: Integral, whole: Integral, known: Theorem) -> Theorem:
    for place, cut in enumerate((part.low, part.high)):
        if cut and cut is not whole[2 + place]:
            known = completed(scope, whole.fact("in two parts", c=cut), known)
            whole = whole.parts(cut)[1 - place]
    return defined_by(known, need(whole == part and part.term))


def _alike(integral: Integral, others: Sequence[Term]) -> Iterator[Integral]:
    """Those with the same integrand."""
    for other in others:
        is_alike = other.op == "integral" and other.args[1] is integral.term.args[1]
        ends = is_alike and integral.x not in other.free and ends_of(other.args[0])
        if ends and other is not integral.term:
            yield integral._replace(low=ends[0], high=ends[1])


def between_its_ends(scope: Scope, integral: Integral) -> Theorem:
    """It is defined if the integrand is no larger than at the ends, as when that is monotone."""
    body, x, low, high = integral
    ceiling = sum((absolute(substitute(body, {x: need(end)})) for end in (low, high)), ZERO)
    size = integral.inside(scope).prove(le(absolute(body), ceiling), ARITHMETIC)
    return dominated(scope, integral.span, x, size, closed_form(scope, integral.having(ceiling)))


def aligned(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    """The integral in two parts, one of which is in sight."""
    integral = Integral.of(scope, total)
    for other in _alike(integral, atoms(*sight, *[fact.conclusion for fact in scope.facts])):
        if other.low is integral.low or other.high is integral.high:
            cut = other.high if other.low is integral.low else other.low
            yield scope.once(_in_two_parts, integral, cut) if cut else None


def _in_two_parts(scope: Scope, integral: Integral, cut: Term) -> Theorem:
    need(all(scope.find(le(*side.args)) for side in between(cut, integral.low, integral.high)))
    facts = (integral.fact(f"{way} two parts", c=cut) for way in ("in", "from"))
    return first(attempt(completed, scope, fact) for fact in facts)


def over_an_interval(scope: Scope, total: Term) -> Theorem:
    """The value of an integral over a set that several strict bounds describe."""
    x = scope.new_index(REAL, total)
    sides = [
        need(part.op == "lt" and x in part.args and part.args)
        for part in conjuncts(total.args[0](x))
    ]
    lows, highs = ([pair[place] for pair in sides if pair[1 - place] is x] for place in (0, 1))
    need(all(x not in end.free for end in (*lows, *highs)))
    for ends in (lows, highs):
        for one, other in combinations(ends, 2):
            if not (scope.find(le(one, other)) or scope.find(le(other, one))):
                return by_cases(scope, le(one, other), lambda case: over_an_interval(case, total))
    low = next((end for end in lows if all(scope.find(le(other, end)) for other in lows)), None)
    high = next((end for end in highs if all(scope.find(le(end, other)) for other in highs)), None)
    if low and high and not (scope.find(le(low, high)) or scope.find(le(high, low))):
        return by_cases(scope, le(low, high), lambda case: over_an_interval(case, total))
    known = value(scope, Integral(body_at(total, x), x, low, high))
    same = textbook(
        "integral over the same set",
        f=total.args[1],
        A=total.args[0],
        B=known.conclusion.args[0].args[0],
    )
    return linked(total, completed(scope, same, known), known)


def value(scope: Scope, integral: Integral) -> Theorem:
    """A closed form, with ends that may be out of order."""
    _, _, low, high = integral
    if low and high and scope.find(le(high, low)):
        return over_nothing(scope, integral)
    need(not (low and high) or scope.find(le(low, high), ARITHMETIC))
    return closed_form(scope, integral)
