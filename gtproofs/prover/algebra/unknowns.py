"""Forgetting what the functions in a goal are, and keeping only their signs, ranges and order."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from gtproofs.kernel.fractions import is_root, rank, vanishes
from gtproofs.kernel.terms import ONE, ZERO, Term, fresh, le, opposite, substitute
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening, is_open, join_cases
from gtproofs.prover.context import Context, Failed, need

_MOST_FUNCTIONS = 6
_LEVELS = (-ONE, ZERO, ONE)


def as_unknowns(context: Context, goal: Term, effort: int) -> Theorem:
    """Prove the goal as a polynomial in new variables, which stand for its functions."""
    need(len(goal.variables) > 1 and not forms.is_opaque(goal))
    functions = [a for a in forms.outer_atoms(goal.args[1]) if a.args and a.variables]
    need(0 < len(functions) <= _MOST_FUNCTIONS and not any(map(is_root, functions)))
    names = {a: fresh(f"w{i}", goal, *context.ordered) for i, a in enumerate(functions, 1)}
    likely = [bound for bound in _bounds(functions) if not context.counterexample(bound)]
    target = substitute(goal, names)

    def abstracted(bounds: Sequence[Term]) -> Context:
        return context.base.assuming(*_essential([substitute(bound, names) for bound in bounds]))

    need(abstracted(likely).is_plausible(target))
    lemmas = list(filter(None, [context.find(bound, 1) for bound in likely]))
    proof = deepening(abstracted([lemma.conclusion for lemma in lemmas]), target, effort - 1)
    return context.close(instantiate(proof, tuple((v, a) for a, v in names.items())), *lemmas)


def _essential(orders: Sequence[Term]) -> list[Term]:
    """Those that do not follow from two others, or from one and the order of two numbers."""
    kept = [order.args for order in orders]
    for low, high in list(kept):
        rest = [pair for pair in kept if pair != (low, high)]
        above = {b for a, b in rest if a is low} | {n for n in _LEVELS if _precedes(low, n)}
        below = {a for a, b in rest if b is high} | {n for n in _LEVELS if _precedes(n, high)}
        kept = kept if above.isdisjoint(below) else rest
    return [le(*pair) for pair in kept]


def _precedes(low: Term, high: Term) -> bool:
    return low.op == high.op == "num" and low.data < high.data


def _bounds(functions: Sequence[Term]) -> Iterator[Term]:
    for function in functions:
        for level in _LEVELS:
            yield from (le(level, function), le(function, level))
    yield from (le(a, b) for a, b in permutations(functions, 2) if a.op == b.op)


def by_symmetry(context: Context, goal: Term, effort: int) -> Theorem:
    """Where three variables may be rotated, take each order of them: it orders their functions."""
    polynomial = goal.args[1]
    need(3 <= len(goal.variables) <= 5 and not forms.is_rational(polynomial))
    for x, y, z in combinations(sorted(goal.variables, key=rank), 3):
        rotated = normalised(context, substitute(polynomial, {x: y, y: z, z: x})).term
        if vanishes(rotated - polynomial):
            return _in_each_order(context, goal, [le(x, y), le(y, z), le(x, z)], effort)
    raise Failed


def _in_each_order(context: Context, goal: Term, orders: Sequence[Term], effort: int) -> Theorem:
    order = next((order for order in orders if is_open(context, order)), None)
    if order is None:
        return as_unknowns(context, goal, effort)
    sides = (context.assuming(side) for side in (order, opposite(order)))
    return join_cases(context, order, *[_in_each_order(s, goal, orders, effort) for s in sides])
