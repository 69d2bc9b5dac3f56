"""Terms that have no expansion of their own, but bounds that are cited or assumed."""

from collections.abc import Iterator
from typing import NamedTuple

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.terms import ONE, Term, fresh, le, lt
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, defined_by, linked
from gtproofs.logic.matching import match
from gtproofs.prover.asymptotics import regimes
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.expansions import Expansion, between, by_equation, sides_of
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.families import head
from gtproofs.prover.tactics.scope import ARITHMETIC
from gtproofs.prover.tactics.solving import linear_part

_LONGEST_CHAIN = 4


class Ends(NamedTuple):
    """Theorems `value <= atom`, `atom <= value` and `atom = value`."""

    lower: list[Theorem]
    upper: list[Theorem]
    equal: list[Theorem]


def _instances(approach: Approach, atom: Term) -> Iterator[Theorem]:
    """What is known of the atom, under conditions that hold eventually."""
    scope = approach.scope
    if head(atom) == "supremum":
        for family in scope.families(atom):
            if bounds := family.bounds.get("supremum"):
                yield from filter(None, bounds(approach.far, atom, ()))
    yield from attempt(regimes.bounds, approach, atom) or ()
    fixed = frozenset().union(*[hypothesis.free for hypothesis in scope.hypotheses])
    for theorem in (*scope.facts, *[rule.theorem for rule in scope.rules]):
        stated = theorem.conclusion
        for pattern in atoms(stated) if stated.op in ("lt", "le", "eq") else ():
            values = match(pattern, atom, pattern.free - fixed)
            if values is not None and (found := attempt(approach.close, at(theorem, values))):
                left = found.conclusion.args[0]
                yield from (
                    sides_of(found)[:2] if left.op == "abs" and stated.op != "eq" else [found]
                )


def _slope(approach: Approach, term: Term, atom: Term) -> tuple[Term, Term, int]:
    """For a term that is linear in the atom: the slope, the rest, and the slope's sign."""
    name = fresh("[atom]", term)
    slope, rest = need(linear_part(with_atoms(term, {atom: name}), name))
    sign = approach.sure_sign(need(approach.resolved(slope).parts)[0][1])
    return slope, rest, sign


def _ends(approach: Approach, atom: Term) -> Ends:
    found = Ends([], [], [])
    for theorem in _instances(approach, atom):
        stated = theorem.conclusion
        if atom in evaluated_parts(stated):  # it may be defined only past the bound's threshold
            approach.keep(defined_by(theorem, atom))
        if stated.op == "eq" and stated.args[0] is atom:
            found.equal.append(theorem)
        elif line := attempt(_slope, approach, stated.args[1] - stated.args[0], atom):
            slope, rest, sign = line
            value, scale = -rest / slope, lt(0, sign / slope)
            for side in (sign, -sign) if stated.op == "eq" else (sign,):
                goal = le(value, atom) if side > 0 else le(atom, value)
                step = combination(goal, (side * sign * ONE, scale, stated))
                found[side < 0].append(approach.close(step, theorem))
    if positive := approach.far.find(le(0, atom)):
        found.lower.append(positive)
    return found


def expanded(approach: Approach, atom: Term, precision: int) -> Expansion:
    """From an equation, or from bounds on both sides that agree in their leading term."""
    lower, upper, equal = approach.once(_ends, atom)
    if found := next(
        filter(None, (attempt(by_equation, approach, e, precision) for e in equal)), None
    ):
        return found

    def squeezed(low: Theorem, high: Theorem) -> Expansion:
        ends = low.conclusion.args[0], high.conclusion.args[1]
        found = between(approach, atom, ends, precision, lambda: (low, high))
        return need(bool(found.parts) and found)

    return first(attempt(squeezed, low, high) for low in lower for high in upper)


def majorants(approach: Approach, term: Term, depth: int = _LONGEST_CHAIN) -> Iterator[Theorem]:
    """Theorems `term <= other`, where the other has bounds in place of some of its atoms."""
    for atom in filter(approach.moves, atoms(term)) if depth else ():
        lower, upper, _ = approach.once(_ends, atom)
        line = attempt(_slope, approach, term, atom)
        for bound in (upper if line[2] > 0 else lower) if line else (*upper, *lower):
            value = next(side for side in bound.conclusion.args if side is not atom)
            goal = le(term, other := with_atoms(term, {atom: value}))
            if line:
                step = attempt(
                    approach.close,
                    combination(goal, (lt(0, line[2] * line[0]), bound.conclusion)),
                    bound,
                )
            else:
                step = approach.far.assuming(bound.conclusion).find(goal, ARITHMETIC)
                step = step and approach.close(step, bound)
            if step:
                yield step
                yield from (
                    linked(term, step, more) for more in majorants(approach, other, depth - 1)
                )
