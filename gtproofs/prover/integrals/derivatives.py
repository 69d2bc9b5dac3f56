"""The value of a derivative."""

from collections.abc import Iterator

from gtproofs.kernel.definitions import derivative_at
from gtproofs.kernel.integration import differentiate
from gtproofs.kernel.terms import REAL, Term, body_at, function_of, lt
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, linked, resting_on, textbook
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.integrals import corners
from gtproofs.prover.integrals.closed_forms import tidied, unnested
from gtproofs.prover.integrals.products import is_explicit, simplified
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated


def value(scope: Scope, atom: Term) -> Theorem:
    """By the rules, if need be for a simpler term that is the same near the point."""
    need(atom.data == derivative_at)
    point, x = atom.args[0], scope.new_index(REAL, atom)
    body = body_at(atom, x)
    need(is_explicit(body, x))
    if found := attempt(_by_rules, scope, body, x, point):
        return tidied(scope, found)
    ends = _neighbourhoods(scope, point)
    return tidied(scope, first(attempt(_locally, scope, body, x, point, *pair) for pair in ends))


def _by_rules(scope: Scope, body: Term, x: Term, point: Term) -> Theorem:
    return scope.close(at(differentiate(body, x), {x: point}), depth=ARITHMETIC)


def _neighbourhoods(scope: Scope, point: Term) -> Iterator[tuple[Term, Term]]:
    """Within the strict conditions on the point, and then within all of them made wider."""
    stated = [fact.conclusion for fact in scope.facts if fact.conclusion.op in ("lt", "le")]
    bounds = [bound for r in stated if (bound := attempt(isolated, point, *r.args))]
    lows, highs = ([b.value for b in bounds if b.is_upper == side] for side in (False, True))
    lows = [low for low in (*lows, point / 2, point - 1) if scope.find(lt(low, point))]
    highs = [high for high in (*highs, point + 1) if scope.find(lt(point, high))]
    return ((low, high) for low in lows[:2] for high in highs[:2])


def _locally(scope: Scope, body: Term, x: Term, point: Term, low: Term, high: Term) -> Theorem:
    near = scope.assuming(lt(low, x), lt(x, high), index=x)
    plain = corners.settled(near, unnested(near, body, x), x)[0]
    known = _by_rules(scope, simplified(near, plain, x), x, point)
    functions = {"F": known.conclusion.args[0].args[-1], "G": function_of(x, body)}
    same = textbook("derivative of equal terms", a=low, b=high, x=point, **functions)
    same = scope.close(resting_on(same, known), depth=ARITHMETIC)
    return linked(same.conclusion.args[0], same, known)
