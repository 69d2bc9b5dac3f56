"""The sign of a product or power from those of its parts, which needs no normal form."""

from gtproofs.kernel.algebra import by_signs, possible_signs
from gtproofs.kernel.terms import ZERO, Term, le, lt, ne
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import attempt, need
from gtproofs.prover.tactics.scope import SIDE, Scope

_BY_PARTS = ("mul", "pow", "abs", "exp")


def by_form(scope: Scope, goal: Term, depth: int) -> Theorem:
    low, high = goal.args
    term = high if low is ZERO else low
    need(ZERO in goal.args and term.op in _BY_PARTS)
    found = _signs(scope, term, goal.op != "le")
    form = term if low is ZERO else -term
    return scope.close(by_signs(goal, form, *dict.fromkeys(s.conclusion for s in found)), *found)


def plainly(scope: Scope, goal: Term) -> Theorem | None:
    """A sign that is not worth a search: of a product or power, only that which its parts give."""
    is_compound = any(side.op in _BY_PARTS for side in goal.args)
    return attempt(by_form, scope, goal, SIDE) if is_compound else scope.find(goal)


def _signs(scope: Scope, term: Term, strictly: bool) -> list[Theorem]:
    plain = possible_signs(term)
    if len(plain) == 1 or (not strictly and len(plain) == 2 and 0 in plain):
        return []
    if term.op in _BY_PARTS:
        parts = term.args if term.op == "mul" else term.args[:1]
        return [sign for part in parts for sign in _signs(scope, part, strictly)]
    wanted = [lt(0, term), lt(term, 0), ne(term, 0)] if strictly else [le(0, term), le(term, 0)]
    return [need(next(filter(None, (scope.find(goal, SIDE) for goal in wanted)), None))]
