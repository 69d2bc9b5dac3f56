"""Forgetting what the functions in a goal are, and keeping only their signs, ranges and order."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from gtproofs.kernel.fractions import is_root, rank
from gtproofs.kernel.terms import ONE, ZERO, Term, eq, fresh, le, opposite, substitute
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.algebra.splitting import is_open, join_cases
from gtproofs.prover.context import Context, Failed, need
from gtproofs.prover.polynomials import algebraic
from gtproofs.prover.segments import range_of, rational_near

_MOST_FUNCTIONS = 6
_SMALL, _LARGE = 0.001, 20  # beyond these, a function may well tend to 0 or to infinity
_LEVELS = (-ONE, ZERO, ONE)


def as_unknowns(context: Context, goal: Term, effort: int) -> Theorem:
    """Prove the goal as a polynomial in new variables, which stand for its functions."""
    need(len(goal.variables) > 1 and not forms.is_opaque(goal))
    functions = [a for a in forms.atoms(goal.args[1]) if a.args and a.variables and not is_root(a)]
    need(0 < len(functions) <= _MOST_FUNCTIONS)
    names = {a: fresh(f"w{i}", goal, *context.ordered) for i, a in enumerate(functions, 1)}
    likely = [bound for bound in _bounds(context, functions) if not context.counterexample(bound)]
    target = substitute(goal, names)

    def abstracted(bounds: Sequence[Term]) -> Context:
        related = [h for h in context.base.ordered if h.variables & target.variables]
        return context.under(_essential([*related, *[substitute(b, names) for b in bounds]]))

    need(abstracted(likely).is_plausible(target))
    lemmas = list(filter(None, [context.find(bound, 1) for bound in likely]))
    inner = abstracted([lemma.conclusion for lemma in lemmas])
    proof = algebraic.outright(inner, target, 1) or inner.prove(target, effort)
    return context.close(instantiate(proof, tuple((v, a) for a, v in names.items())), *lemmas)


def _essential(orders: Sequence[Term]) -> list[Term]:
    """Those that do not follow from two others, or from one and the order of two numbers."""
    kept = list(orders)
    for order in (order for order in orders if order.op == "le"):
        (low, high), others = order.args, [other for other in kept if other is not order]
        rest = [other.args for other in others if other.op in ("lt", "le")]
        above = {b for a, b in rest if a is low} | {a for a, _ in rest if _precedes(low, a)}
        below = {a for a, b in rest if b is high} | {b for _, b in rest if _precedes(b, high)}
        kept = kept if above.isdisjoint(below) else others
    return kept


def _precedes(low: Term, high: Term) -> bool:
    return low.op == high.op == "num" and low.data < high.data


def _bounds(context: Context, functions: Sequence[Term]) -> Iterator[Term]:
    for function in functions:
        for level in _LEVELS:
            yield from (le(level, function), le(function, level))
        if len(function.variables) == 1:
            yield from _range(context, function)
    yield from (le(a, b) for a, b in permutations(functions, 2) if a.op == b.op)


def _range(context: Context, function: Term) -> Iterator[Term]:
    """Rough bounds on a function of one variable, from a grid."""
    values = [
        v.mid() for v in range_of(context, *function.variables).values(function) if v is not None
    ]
    for upward, extreme in ((False, min), (True, max)) if values else ():
        if _SMALL < abs(value := extreme(values)) < _LARGE:
            end = rational_near(value + abs(value) * (upward - 0.5) / 256, 6, upward)
            yield le(function, end) if upward else le(end, function)


def by_symmetry(context: Context, goal: Term, effort: int) -> Theorem:
    """Where three variables may be rotated, take each order of them: it orders their functions."""
    polynomial = goal.args[1]
    need(3 <= len(goal.variables) <= 5 and not forms.is_rational(polynomial))
    for x, y, z in combinations(sorted(goal.variables, key=rank), 3):
        rotated = substitute(polynomial, {x: y, y: z, z: x})
        if not context.counterexample(eq(rotated, polynomial)):
            return _in_each_order(context, goal, [le(x, y), le(y, z), le(x, z)], effort)
    raise Failed


def _in_each_order(context: Context, goal: Term, orders: Sequence[Term], effort: int) -> Theorem:
    order = next((order for order in orders if is_open(context, order)), None)
    if order is None:
        return as_unknowns(context, goal, effort)
    sides = (context.assuming(side) for side in (order, opposite(order)))
    return join_cases(context, order, *[_in_each_order(s, goal, orders, effort) for s in sides])
