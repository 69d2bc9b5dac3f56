"""Changes of variable."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import permutations, product

from flint import arb, ctx, fmpq

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import ONE, PI, Term, eq, lt, substitute
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.kernel.values import Evaluator
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening
from gtproofs.prover.context import Context, Failed, attempt, need

_MOST_VARIABLES = 4
_NUDGE = fmpq(1, 1009)


def changed(
    context: Context,
    goal: Term,
    x: Term,
    old: Term,
    new: Term,
    effort: int,
    conditions: Iterable[Term] | None = None,
) -> Theorem:
    """Prove the goal with `old` put for x, then put its inverse `new` for x.

    The conditions on the new variable are by default the hypotheses, changed likewise.
    """
    if conditions is None:
        conditions = [substitute(h, {x: old}) for h in context.hypotheses]
    proof = deepening(context.under(conditions), substitute(goal, {x: old}), effort)
    return instance_of(context, goal, proof, x, new)


def instance_of(context: Context, goal: Term, theorem: Theorem, x: Term, value: Term) -> Theorem:
    """The goal, whose normal form is that of the theorem with this value put for x."""
    proof = instantiate(theorem, ((x, value),))
    same = eq(gap(goal), gap(proof.conclusion))
    step = combination(goal, (same, -ONE), (proof.conclusion,))
    return context.close(step, context.close(proof))


def by_fewer_variables(context: Context, goal: Term, effort: int) -> Theorem:
    """Take a logarithm, ratio, product, sum or difference as the variable, if only that matters."""
    polynomial, count = goal.args[1], len(goal.variables)
    need(1 < count <= _MOST_VARIABLES and not forms.is_rational(polynomial))
    need(not any(map(forms.is_opaque, (goal, *context.ordered))))
    for x, y, old, new in _pairs(context, goal):
        if _seems_separable(context, substitute(polynomial, {x: old}), x, y, new):
            left = attempt(_variables_left, context, polynomial, x, old)
            if left is not None and left < count:
                return changed(context, goal, x, old, new, effort)
    for x in sorted(goal.variables, key=rank) if effort > 2 else ():
        if x.op == "real" and x not in substitute(polynomial, {log(x): PI}).variables:
            return changed(context, goal, x, exp(x), log(x), effort)
    raise Failed


def _pairs(context: Context, goal: Term) -> Iterator[tuple[Term, Term, Term, Term]]:
    """Two variables, what to put for the first, and the inverse of that."""
    for x, y in permutations(sorted(goal.variables, key=rank), 2):
        if x.op == "real":
            if context.find(lt(0, y)):
                yield from ((x, y, x * y, x / y), (x, y, x / y, x * y))
            yield from ((x, y, x + y, x - y), (x, y, x - y, x + y))


def _seems_separable(context: Context, function: Term, x: Term, y: Term, new: Term) -> bool:
    """Whether f(x, y) looks like g(x) h(y) near a probe, at which x has the value `new`."""
    for probe in filter(context.admits, context.probes):
        with ctx.workprec(128), suppress(Undefined, Unsettled):
            point = {name: probe.value(name) for name in function.variables | {y}}
            places = product(*[(at, at + _NUDGE) for at in (probe.value(new), point[y])])
            a, b, c, d = (arb(Evaluator(point | {x: s, y: t}).value(function)) for s, t in places)
            if not (a * b * c * d).contains(0):
                return bool((a * d - b * c).contains(0))
    return False


def _variables_left(context: Context, polynomial: Term, x: Term, old: Term) -> int:
    """After the change, in the factors whose sign is not plain."""
    signs = [lt(0, v) for v in polynomial.variables if context.find(lt(0, v))]
    moved = normalised(context.under(signs), substitute(polynomial, {x: old})).term
    cores = [base for base, _ in forms.factors(moved)[1] if base.args and base.op != "exp"]
    return len(frozenset().union(*[core.variables for core in cores]))
