"""Methods for integer variables: Stirling's limit, induction, and single values."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from gtproofs.kernel.algebra import combination, evaluate, gap
from gtproofs.kernel.definedness import branch, needs, presupposed
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import cases, induct, next_integer, restate
from gtproofs.kernel.operators import gamma, log
from gtproofs.kernel.stirling import decreasing_to_zero, stirling_error
from gtproofs.kernel.terms import (
    ONE,
    Term,
    build,
    defined,
    eq,
    is_whole,
    le,
    lt,
    number,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.prover import forms
from gtproofs.prover.algebra.normal_forms import normalised
from gtproofs.prover.algebra.splitting import deepening, split
from gtproofs.prover.context import Context, Failed, attempt, check_time, first, joined, need
from gtproofs.prover.probes import Probe
from gtproofs.prover.segments import outward, range_of, value_at


def _sole_integer(goal: Term) -> Term:
    need(len(goal.variables) == 1 and not forms.is_opaque(goal))
    (name,) = goal.variables
    return need(name.op == "integer" and name)


def by_stirling_limit(context: Context, goal: Term, effort: int) -> Theorem:
    """A bound on log n! whose gap decreases, towards the 0 that Stirling's limit gives."""
    n, polynomial = _sole_integer(goal), goal.args[1]
    atom = log(gamma(n + 1))
    need(atom in forms.atoms(polynomial) and len(parts := forms.powers_of(polynomial, atom)) == 2)
    side = 1 if context.find(lt(0, parts[1])) else -1
    scale, start = side * parts[1], need(range_of(context, n).low).value
    correction = forms.collected(
        normalised(context, polynomial / scale - side * stirling_error(n)).term
    )
    need(forms.is_rational(correction))
    sequence = side * stirling_error(n) + correction
    decrease = build(goal.op, substitute(sequence, {n: n + 1}), sequence)
    far = value_at(correction, n, number(10**30))
    need(far is not None and abs(far) < 1e-15)
    step = deepening(context.under([le(start, n)]), decrease, 1)
    bound = context.close(decreasing_to_zero(n, start, side, correction, step))
    same = eq(polynomial, scale * sequence)
    return context.close(combination(goal, (same, -ONE), (lt(0, scale), bound.conclusion)), bound)


def by_induction(context: Context, goal: Term, effort: int) -> Theorem:
    """Induct on an integer that occurs in an exponent or a factorial."""
    return first(
        attempt(_inducted, context, goal, n, start, effort - 1)
        for n, start in _starts(context, goal.args[1])
    )


def by_ratio_of_terms(context: Context, goal: Term, effort: int) -> Theorem:
    """With factorials of several integers, induct: the factorials cancel in the step."""
    polynomial = goal.args[1]
    need(len(goal.variables) > 1 and any(a.op == "gamma" for a in forms.atoms(polynomial)))
    need(len(kinds := forms.kinds(polynomial)) == 2)
    ratios = {n: [_ratio(context, kind, n) for kind in kinds] for n in goal.variables}
    sizes = {n: sum(map(forms.size, each)) for n, each in ratios.items()}
    return first(
        attempt(_inducted, context, goal, n, start, effort)
        for n, start in sorted(_starts(context, polynomial), key=lambda pair: sizes[pair[0]])
        if not any(atom.op == "gamma" for atom in forms.atoms(*ratios[n]))
    )


def _starts(context: Context, polynomial: Term) -> Iterator[tuple[Term, Term]]:
    """Each integer that makes an atom grow, with each whole lower bound of it."""
    growing = [a for a in forms.atoms(polynomial) if _grows(a)]
    names = {name for atom in growing for name in atom.args[-1].variables if name.op == "integer"}
    for n in sorted(names, key=rank):
        for fact in context.base.facts:
            if fact.conclusion.op == "le" and n in fact.conclusion.variables:
                line = forms.solved_for(fact.conclusion.args[1], n)
                if line and line[0] is ONE and is_whole(line[1]):
                    yield n, line[1]


def _grows(atom: Term) -> bool:
    stirling = atom.op == "log" and atom.args[0].op == "gamma"
    return (
        stirling or atom.op in ("exp", "gamma") or (atom.op == "pow" and atom.args[1].op != "num")
    )


def _inducted(context: Context, goal: Term, n: Term, start: Term, effort: int) -> Theorem:
    """The claim is the goal wherever n is within its upper bounds, which it need not have."""
    others = context.under(h for h in context.hypotheses if n not in h.variables)
    limits = [
        fact.conclusion
        for fact in context.base.facts
        if fact.conclusion.op == "le" and forms.coefficients(fact.conclusion.args[1]).get(n, 0) < 0
    ]
    need(not others.assuming(le(start, n), *limits).counterexample(goal))
    following, *within = (substitute(relation, {n: n + 1}) for relation in (goal, *limits))
    onward, claim = others.assuming(le(start, n), *within), _guarded(goal, limits)
    for ratio in _ratios(onward, goal.args[1], n):
        gain = le(ratio * goal.args[1], following.args[1])
        if not onward.is_plausible(gain) or not (
            weight := onward.find(build(goal.op, 0, ratio), 1)
        ):
            continue
        begun = [substitute(limit, {n: start}) for limit in limits]
        base = deepening(others.assuming(*begun), substitute(goal, {n: start}), effort)
        if proof := attempt(deepening, onward, gain, effort):
            step = combination(following, (gain,), (weight.conclusion, goal))
            step = onward.close(step, proof, weight, _unguarded(onward, assume(claim), limits))
            base, step = _guarding(base, begun), _guarding(step, within)
            return context.close(_unguarded(context, induct(n, start, base, step), limits))
    raise Failed


def _guarded(goal: Term, limits: Sequence[Term]) -> Term:
    """A comparison with 0 that says the same as the goal within the limits, and holds outside."""
    value = goal.args[1]
    for limit in reversed(limits):
        value = build("ite", limit, value, 1)
    return build(goal.op, 0, value)


def _guarding(theorem: Theorem, limits: Sequence[Term]) -> Theorem:
    """The guarded conclusion, without the limits as hypotheses."""
    for limit in reversed(limits):
        claim, sides = _guarded(theorem.conclusion, [limit]), []
        for taken, known in ((True, theorem), (False, evaluate(build(claim.op, 0, 1)))):
            value = branch(claim.args[1], taken)
            parts = [presupposed(known.conclusion, d.args[0], d) for d in needs(known.conclusion)]
            step = combination(claim, (known.conclusion,), (value.conclusion, -ONE))
            step = joined(
                step, presupposed(value.conclusion, claim.args[1], defined(claim.args[1]))
            )
            sides.append(joined(joined(joined(step, value), *parts), known))
        theorem = cases(limit, *sides)
    return theorem


def _unguarded(context: Context, theorem: Theorem, limits: Sequence[Term]) -> Theorem:
    for _ in limits:
        claim = theorem.conclusion
        value = context.close(branch(claim.args[1], True))
        inner = build(claim.op, 0, value.conclusion.args[1])
        theorem = joined(restate(inner, claim, value.conclusion), theorem, value)
    return theorem


def _ratio(context: Context, part: Term, n: Term) -> Term:
    return forms.collected(normalised(context, substitute(part, {n: n + 1}) / part).term)


def _ratios(context: Context, polynomial: Term, n: Term) -> list[Term]:
    """Multiples of the claim that cancel one kind of term in the next claim."""
    found = []
    for atom in filter(_grows, forms.atoms(polynomial)):
        top = forms.powers_of(polynomial, atom)
        part = (
            top[-1] * forms.unit_of(polynomial, atom) ** (len(top) - 1)
            if atom.op != "log"
            else top[-1]
        )
        found.append(_ratio(context, part, n))
    return list(dict.fromkeys(found))


def by_each_value(context: Context, goal: Term, effort: int) -> Theorem:
    """Take one by one the values of an integer with a short range."""
    need(not forms.is_opaque(goal))
    for name in sorted((v for v in goal.variables if v.op == "integer"), key=rank):
        segment = range_of(context, name)
        if segment.low and segment.high:
            low = outward(segment.low.value, False).ceil()
            high = outward(segment.high.value, True).floor()
            most = 30 * 10 ** (effort - 1) if len(goal.variables) == 1 else 3 ** (effort - 1)
            if low < high <= low + most:
                return context.close(_each_value(context, goal, name, int(low), int(high), effort))
    raise Failed


def _each_value(context: Context, goal: Term, n: Term, low: int, high: int, effort: int) -> Theorem:
    """The goal, from low <= n and n <= high."""
    if low == high:
        check_time()
        value, instance = law("antisymmetry", n, number(low)), substitute(goal, {n: number(low)})
        if known := attempt(evaluate, instance):
            return joined(restate(goal, instance, value.conclusion), known, value)
        if Probe({n: low}, 0).truth(goal) is False:
            context.notice({n: fmpq(low)})
        return joined(deepening(context.assuming(value.conclusion), goal, effort), value)
    middle = (low + high) // 2
    lower = _each_value(context, goal, n, low, middle, effort)
    upper = _each_value(context, goal, n, middle + 1, high, effort)
    return cases(le(n, middle), lower, joined(upper, next_integer(number(middle), n)))


def between_integers(context: Context, goal: Term, effort: int) -> Theorem:
    """Cut out a stretch between two integers on which the goal fails for real values."""
    name = _sole_integer(goal)
    segment = range_of(context, name)
    values = zip(segment.grid, segment.values(gap(goal)), strict=True)
    failing = need([x.data for x, value in values if value is not None and value < 0])
    need(max(map(abs, failing)) < 10**6)
    return split(context, le(name, failing[len(failing) // 2].floor()), goal, effort)
