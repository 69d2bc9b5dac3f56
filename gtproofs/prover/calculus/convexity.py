"""Several variables: the second and third derivatives in one of them."""

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.calculus import slope_of
from gtproofs.kernel.terms import ZERO, Term, build, fresh, le, lt, opposite, substitute
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening, is_open, join_cases, split
from gtproofs.prover.algebra.variables import instance_of
from gtproofs.prover.calculus.descent import (
    candidates,
    descending,
    logs_are_better,
    seems_zero,
    zeros_of,
)
from gtproofs.prover.calculus.monotonicity import Scaling, bounds_on, by_slope, increase, rescaled
from gtproofs.prover.context import MOST_EFFORT, Context, Failed, attempt, first, need


def by_concavity(context: Context, goal: Term, effort: int) -> Theorem:
    """A concave function is least at an end."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 and not logs_are_better(context, polynomial))
    return first(
        attempt(_concave, context, goal, scaling, name, effort - 1)
        for name, scaling in candidates(context, polynomial, effort)
        if name.op == "real"
    )


def _tightest(context: Context, lines: list[tuple[Term, Term]], side: int) -> Term:
    """The greatest of the lower bounds if the side is 1, else the least of the upper bounds."""
    limits = [limit for slope, limit in lines if not context.counterexample(lt(0, side * slope))]
    return first(
        limit
        for limit in limits
        if not any(context.counterexample(le(side * other, side * limit)) for other in limits)
    )


def _concave(context: Context, goal: Term, scaling: Scaling, name: Term, effort: int) -> Theorem:
    """Where f'(x) >= 0, f rises from the lower end to x; elsewhere it falls from x to the upper."""
    function, point = scaling.function, fresh("u", *context.ordered, goal)
    lines = [need(forms.solved_for(f.conclusion.args[1], name)) for f in bounds_on(context, name)]
    ends = [_tightest(context, lines, side) for side in (1, -1)]
    wanted = [le(0, substitute(function, {name: end})) for end in ends]
    wanted.append(le(slope_of(scaling.slope, name), 0))
    need(not any(map(context.counterexample, wanted)))
    rising, proofs = le(0, slope_of(function, name)), []
    for side, case, end in ((1, rising, ends[0]), (-1, opposite(rising), ends[1])):
        known = deepening(context, le(0, substitute(function, {name: end})), effort)
        stretch, inner = ((end, name), (point, name)) if side > 0 else ((name, end), (name, point))
        within = context.assuming(lt(stretch[0], point), lt(point, stretch[1]))
        bend = increase(within, -rising.args[1], name, inner, goal.op, effort)
        moved = side * substitute(function, {name: point})
        sign = combination(build(goal.op, 0, slope_of(moved, point)), (bend.conclusion,), (case,))
        slope = within.close(sign, bend, assume(case))
        growth = context.close(by_slope(context, moved, point, stretch, slope), assume(case))
        proofs.append(rescaled(context, goal, scaling, growth, known))
    return join_cases(context, rising, *proofs)


def at_centre(context: Context, goal: Term, effort: int) -> Theorem:
    """Split where the third derivative vanishes, as it does at a centre of symmetry."""
    polynomial = goal.args[1]
    need(len(polynomial.variables) > 1 and not logs_are_better(context, polynomial))
    for name, scaling in candidates(context, polynomial, 2):
        if name.op == "real" and scaling.difficulty[0] <= 2:
            third = normalised(context, slope_of(slope_of(scaling.slope, name), name)).term
            for centre in zeros_of(context, third, name):
                if not seems_zero(context, scaling.slope, name, centre):
                    if theorem := attempt(_levelled, context, goal, scaling, name, centre, effort):
                        return theorem
                elif is_open(context, le(name, centre)):
                    return _by_halves(context, goal, name, centre, effort)
    raise Failed


def _by_halves(context: Context, goal: Term, name: Term, centre: Term, effort: int) -> Theorem:
    """If the function is symmetric, the upper half is the mirror image of the lower."""
    below, mirrored = le(name, centre), 2 * centre - name
    upper = context.assuming(opposite(below))
    if not seems_zero(
        context, substitute(goal.args[1], {name: mirrored}) - goal.args[1], name, name
    ):
        proofs = [descending(half, goal, effort, name) for half in (context.assuming(below), upper)]
        return join_cases(context, below, *proofs)
    bounds = [h for h in context.ordered if forms.is_linear(h)]
    lower = context.under([*[h for h in bounds if name not in h.variables], below])
    proof = descending(lower, goal, MOST_EFFORT, name)
    return join_cases(context, below, proof, instance_of(upper, goal, proof, name, mirrored))


def _levelled(
    context: Context, goal: Term, scaling: Scaling, name: Term, centre: Term, effort: int
) -> Theorem:
    """Take off as much of x^2 as makes the function level at a centre beyond 0."""
    need(seems_zero(context, scaling.slope, name, ZERO))
    beyond = lt(0, centre)
    if context.counterexample(beyond):
        need(context.counterexample(opposite(beyond)))
        return split(context, beyond, goal, effort)
    excess = normalised(context, substitute(scaling.slope, {name: centre}) / (2 * centre)).term
    spare = le(0, forms.collected(scaling.scale * excess))
    sharp = build(goal.op, 0, forms.collected(goal.args[1] - spare.args[1] * name**2))
    need(context.is_plausible(sharp) and excess is not ZERO)
    proofs = context.prove(spare, effort - 1), at_centre(context, sharp, effort)
    return context.close(combination(goal, (sharp,), (spare, name**2)), *proofs)
