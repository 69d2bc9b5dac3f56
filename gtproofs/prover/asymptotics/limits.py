"""The value of a limit."""

from gtproofs.kernel import definitions
from gtproofs.kernel.algebra import combination
from gtproofs.kernel.connectives import fold, unfolded, unique
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import HALF, ONE, Term, body_at, defined, eq, lt, ne
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, for_all, taking, using, witnessed
from gtproofs.prover import forms
from gtproofs.prover.asymptotics import citing
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.elementary import destination
from gtproofs.prover.asymptotics.expander import Expander
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.orders import negligible
from gtproofs.prover.asymptotics.paths import counter, paths, somewhere
from gtproofs.prover.asymptotics.sides import Sides, by_signs_of, region_of
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.forward import applied
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import Scope


def is_limit(term: Term) -> bool:
    is_named = term.op == "named" and term.data.name == "limit" and term.args[0].op == "lambda"
    return is_named and term.data == definitions.limit(term.args[0].data[0])


def _sides(scope: Scope, limit: Term) -> Sides:
    region = region_of(scope, need(is_limit(limit) and limit))
    return Sides(scope, region, defined(limit.args[2](*region.names)))


def _destination(approach: Approach, term: Term) -> Term:
    """By the term's expansion, or else by that of a bound on it."""
    bounds = (step.conclusion.args[1] for step in citing.majorants(approach, term))
    value = attempt(destination, approach, term) or first(
        attempt(destination, approach, b) for b in bounds
    )
    need(isinstance(value, Term) and approach.is_fixed(value))
    return value  # type: ignore[return-value]


def value_of_limit(scope: Scope, limit: Term) -> Theorem:
    """limit = its value."""
    sides = need(scope.once(_sides, limit))
    region, description = sides.region, unfolded(limit, ["limit"])
    term = limit.args[2](*region.names)
    value = _destination(sides.live[0], term)
    need(all(s.is_zero(forms.collected(_destination(s, term) - value)) for s in sides.live[1:]))
    other = scope.fresh("y", limit, value, *region.names)
    converges = _converges(sides, body_at(description, value), term, value)
    only = for_all(other, _is_only(scope, limit, other, value), body_at(description, other))
    theorem = using(at(unique(description, other), {other: value}), only)
    named = fold(eq(limit, other), "limit")  # the value may have limits of its own
    return scope.close(using(at(named, {other: value}), theorem), converges, depth=2)


def _converges(sides: Sides, goal: Term, term: Term, value: Term) -> Theorem:
    width = sides.scope.fresh("epsilon", goal, *sides.region.names, sides.all[0].t)
    inner = Sides(sides.scope.assuming(lt(0, width)), sides.region, *sides.more)
    error, proofs = absolute(term - value), []
    for side in inner.live:
        small = negligible(side, error, ONE, width / 2)
        proofs.append(
            side.close(
                combination(lt(error, width), (small.conclusion,), (HALF, lt(0, width))), small
            )
        )
    start, theorem = inner.everywhere(proofs)
    theorem = inner.scope.close(witnessed(body_at(goal, width).args[1], start), theorem, depth=2)
    return for_all(width, theorem, lt(0, width))


def _is_only(scope: Scope, limit: Term, other: Term, value: Term) -> Theorem:
    """Two numbers to which the function is assumed to converge are equal."""
    region, apart = region_of(scope, limit), ne(other, value)
    inner = scope.assuming(apart)
    j, width = counter(inner, limit, *region.names), absolute(other - value) / 2
    starts = [inner.fresh(stem, limit, *region.names) for stem in ("z", "w")]
    approach, description = Expander(inner, j), unfolded(limit, ["limit"])
    given = [assume(body_at(description, end)) for end in (value, other)]
    existing = [applied(theorem, width) for theorem in given]
    beyond = [assume(body_at(e.conclusion, z)) for e, z in zip(existing, starts, strict=True)]
    approach.kept |= {theorem.conclusion for theorem in (*given, *beyond)}

    def along(point: Term) -> Theorem:
        absurdity = lemma("two limits", limit.args[2](point), value, other)
        return somewhere(approach, approach.close(absurdity, *[applied(b, point) for b in beyond]))

    found = paths(region, j, limit.args[2](*region.names))
    absurdity = first(attempt(along, *path.values()) for path in found)
    for existential, start in zip(existing, starts, strict=True):
        absurdity = taking(start, approach.close(existential), absurdity)
    return cases(apart, using(absurd(eq(other, value)), absurdity), assume(eq(other, value)))


def by_cases(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A limit that depends on the sign of a parameter."""
    found = (scope.once(_sides, atom) for atom in atoms(goal) if is_limit(atom))
    doubts = [doubt for sides in found if sides for doubt in sides.doubts()]
    return by_signs_of(scope, doubts, lambda case: case.prove(goal, depth - 1))
