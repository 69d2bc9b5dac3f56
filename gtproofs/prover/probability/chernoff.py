"""Chernoff's method: P[G >= 0] <= E[exp(rate G)] <= exp(psi(rate)), at a well chosen rate.

Where psi is sub-gamma, what is left to prove is a polynomial inequality in the log of the bound.
Otherwise the rate is that at which psi is least.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.calculus import slope_of
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    add,
    build,
    eq,
    function_of,
    le,
    lt,
    opposite,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, for_all, restated, resting_on, using
from gtproofs.logic.sampling import OUTCOME
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forward import applied
from gtproofs.prover.probability import generating
from gtproofs.prover.probability.generating import Bound
from gtproofs.prover.probability.means import (
    a,
    at_most_one,
    at_outcome,
    b,
    by_algebra,
    cited,
    covered,
    follows,
    general,
    in_order,
    integrand,
    is_mean,
    is_zero,
    leaves,
    linear,
    mean_of,
    pieces,
    x,
    y,
)
from gtproofs.prover.probability.moments import by_moments, estimates, moments
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, shortest, tidied

_MOST_BOUNDS = 16


class SubGamma(NamedTuple):
    """psi(rate) = start + mean rate + variance rate^2 / (2 (1 - scale rate))."""

    start: Term
    mean: Term
    variance: Term
    scale: Term


def sub_gamma(exponent: Term, rate: Term) -> SubGamma:
    need(all(rate not in atom.free for atom in forms.atoms(exponent) if atom is not rate))
    above, below = (forms.powers_of(side, rate) for side in forms.fraction(exponent))
    need(len(above) <= 3 and len(below) <= 2 and below[0] is not ZERO)
    c0, c1, c2 = (part / below[0] for part in (*above, ZERO, ZERO)[:3])
    scale = shortest(-add(*below[1:]) / below[0])
    mean = shortest(c1 + scale * c0)
    return SubGamma(shortest(c0), mean, shortest(2 * (c2 + scale * mean)), scale)


def listed(scope: Scope, power: Term, rate: Term) -> Iterator[Bound]:
    found = generating.bounds(scope.assuming(lt(0, rate)), power, rate)
    seen: set[tuple[Term, Term]] = set()
    while (bound := attempt(next, found, None)) and len(seen) < _MOST_BOUNDS:
        if (key := forms.fraction(bound.exponent)) not in seen:
            seen.add(key)
            yield bound


def by_generating(scope: Scope, event: Term, bound: Term) -> Theorem:
    need(event.op in ("lt", "le") and bound is not ZERO)
    need(not any(piece.op in ("abs", "max", "maximum") for piece in pieces(gap(event))[1]))
    level = _level(scope, event, bound)
    last = scope.prove(le(exp(-level), bound), ARITHMETIC)

    def in_case(case: Scope) -> Theorem:
        if le(level, 0) in case.hypotheses:
            whole = at_most_one(case, event)
            return in_order(whole, case.close(at(general(le(1, exp(-x)), le(x, 0)), {x: level})))
        rate = case.fresh("s", event, bound)
        found = listed(case, rate * gap(event), rate)
        return first(attempt(_tail, case, event, level, rate, each) for each in found)

    if positive := scope.find(lt(0, level), ARITHMETIC):
        return in_order(in_case(scope.knowing(positive)), last)
    return in_order(scope.split(lt(0, level), in_case), last)


def _level(scope: Scope, event: Term, bound: Term) -> Term:
    """-log(bound), spelt as the statement spells it if it does."""
    level = shortest(-tidied(log(bound)))
    stated = (fact.conclusion for fact in scope.facts)
    logs = (p for p in subterms(event, *stated) if p.op == "log" and not p.loose)
    return next((p for p in logs if is_close(scope.sample(p), scope.sample(level))), level)


def _tail(scope: Scope, event: Term, level: Term, rate: Term, bound: Bound) -> Theorem:
    """P[event] <= exp(-level)."""
    if attempt(sub_gamma, bound.exponent, rate):
        value, known = _for_sub_gamma(scope, bound, rate, level)
    else:
        bound = attempt(_relaxed, scope, bound, rate) or bound
        value, known = _at_least_value(scope, bound, rate, level)
    inner = scope.assuming(lt(0, rate), *bound.conditions)
    generated = bound.prove(inner)
    power = integrand(generated.conclusion.args[0])
    reached = general(le(1, exp(a * (y - x))), lt(0, a), build(event.op, x, y))
    reached = at(reached, {x: event.args[0], y: event.args[1], a: rate})
    inside = inner.assuming(event, index=OUTCOME).close(reached)
    sign = at_outcome(inner).close(at(general(le(0, exp(x))), {x: power.args[0]}))
    markov = covered(inner.knowing(generated), event, power, inside, sign)
    theorem = inner.close(in_order(markov, generated))
    # Stated for every rate, so that a printed proof does not spell out the chosen one in each line.
    theorem = applied(for_all(rate, theorem, lt(0, rate), *bound.conditions), value)
    small = law("exp increases", theorem.conclusion.args[1].args[0], -level)
    return scope.close(resting_on(in_order(theorem, small), *known))


def _relaxed(scope: Scope, bound: Bound, rate: Term) -> Bound:
    """With each total of moments in the exponent exchanged for its stated bound."""
    inner, exponent, steps = scope.assuming(lt(0, rate), *bound.conditions), bound.exponent, []
    for total in (total for total in moments(exponent) if total.op == "sum"):
        values = (v for side in (1, -1) for v in estimates(scope, total, side) if not moments(v))
        weaker = (le(exponent, substitute(exponent, {total: value})) for value in values)
        steps.append(first(attempt(by_moments, inner, goal, ARITHMETIC) for goal in weaker))
        exponent = steps[-1].conclusion.args[1]
    larger = using(law("exp increases", bound.exponent, exponent), in_order(*need(steps)))
    return bound._replace(
        exponent=exponent, prove=lambda case: in_order(bound.prove(case), case.close(larger))
    )


def _for_sub_gamma(
    scope: Scope, bound: Bound, rate: Term, level: Term
) -> tuple[Term, list[Theorem]]:
    """A rate, with what is asked of it and that the exponent there is at most -level."""
    start, mean, variance, scale = sub_gamma(bound.exponent, rate)
    total, distance = level + start, shortest(-mean)
    lemma = cited("lemma.best_rate", 2, x=total, t=distance, v=variance, c=scale)
    stated = [h for h in lemma.hypotheses if h.op != "defined"]
    known = [by_moments(scope, h, ARITHMETIC) for h in sorted(stated, key=forms.size, reverse=True)]
    positive, within, small = (
        scope.close(
            cited("lemma.best_rate", place, x=total, t=distance, v=variance, c=scale), *known
        )
        for place in range(3)
    )
    value = positive.conclusion.args[1]
    abstract = scope.assuming(lt(0, rate), lt(scale * rate, 1))
    found = [positive]
    for condition in bound.conditions:
        if implied := abstract.find(condition):
            found.append(resting_on(at(implied, {rate: value}), positive, within))
        else:
            found.append(by_moments(scope, substitute(condition, {rate: value}), ARITHMETIC))
    shape = variance * rate**2 / (2 * (1 - scale * rate)) - distance * rate
    spelt = abstract.assuming(*bound.conditions).close(
        by_algebra(eq(bound.exponent, start + shape))
    )
    spelt = resting_on(at(spelt, {rate: value}), *found, within)
    names = {
        y: spelt.conclusion.args[0],
        a: start,
        x: small.conclusion.args[0],
        b: level,
    }
    step = general(le(y, -b), eq(y, a + x), le(x, -(b + a)))
    return value, [*found, scope.close(resting_on(at(step, names), spelt, small))]


def _at_least_value(
    scope: Scope, bound: Bound, rate: Term, level: Term
) -> tuple[Term, list[Theorem]]:
    value = _stationary(bound.exponent, rate)
    wanted = [lt(0, rate), *bound.conditions, le(bound.exponent, -level)]
    return value, [
        by_moments(scope, substitute(each, {rate: value}), ARITHMETIC) for each in wanted
    ]


def _stationary(exponent: Term, rate: Term) -> Term:
    slope = forms.fraction(slope_of(exponent, rate))[0]
    unknowns = [atom for atom in forms.atoms(slope) if rate in atom.free and atom is not rate] or [
        rate
    ]
    root = need(forms.solved_for(slope, unknowns[0]))[1]
    need(rate not in root.free)
    if unknowns[0] is rate:
        return shortest(root)
    need(unknowns[0].op == "exp")
    return shortest(rate / unknowns[0].args[0]) * log(shortest(root))


def by_bound_on_exponential(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A goal about E[exp(Z)]: the rate is 1."""
    means = [m for m in atoms(goal.args[0]) if is_mean(m) and integrand(m).op == "exp"]
    return first(attempt(_exponential, scope, goal, mean) for mean in means)


def _exponential(scope: Scope, goal: Term, mean: Term) -> Theorem:
    power, rate = integrand(mean).args[0], scope.fresh("s", goal)
    for bound in listed(scope, rate * power, rate):
        exponent = substitute(bound.exponent, {rate: ONE})
        conditions = [scope.find(substitute(c, {rate: ONE}), ARITHMETIC) for c in bound.conditions]
        if all(conditions):
            ceiling = need(isolated(mean, *goal.args)).value
            level = shortest(tidied(log(ceiling)))
            if small := attempt(by_moments, scope, le(exponent, level), ARITHMETIC):
                known = at(bound.prove(scope.assuming(lt(0, rate), *bound.conditions)), {rate: ONE})
                known = in_order(
                    scope.close(known), scope.close(law("exp increases", exponent, level), small)
                )
                if goal.args[0] is log(mean):
                    logs = law("log increases", mean, exp(level)), law("log of exp", level)
                    known = scope.knowing(known).close(in_order(*logs))
                return follows(scope, goal, known, depth=ARITHMETIC)
    raise Failed


def by_second_moment(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A condition that makes a variable sub-Gaussian bounds its second moment."""
    need(any("exp" in heads(rule.theorem.conclusion) for rule in scope.rules))
    bodies = [integrand(atom) for atom in atoms(goal) if is_mean(atom)]
    (leaf,) = need(len(found := leaves(add(*bodies))) == 1 and "pow" in heads(goal) and found)
    rate = scope.fresh("s", goal)
    shape = sub_gamma(first(listed(scope, rate * leaf, rate)).exponent, rate)
    centred = function_of(OUTCOME, leaf if is_zero(shape.mean) else leaf - shape.mean)
    lemma = cited("lemma.sub_gaussian_moment", Y=centred, v=shape.variance)
    return by_moments(scope, goal, ARITHMETIC, scope.close(lemma, depth=ARITHMETIC))


def by_bound_on_mean(scope: Scope, goal: Term, depth: int) -> Theorem:
    """rate E[Y] <= psi(rate) by Jensen's inequality, which is of use where Y is a maximum."""
    means = [m for m in atoms(goal) if is_mean(m) and not {"maximum", "max"}.isdisjoint(heads(m))]
    need("indicator" not in heads(goal))
    return first(attempt(_mean, scope, goal, mean) for mean in means)


def _mean(scope: Scope, goal: Term, mean: Term) -> Theorem:
    value, is_upper = need(isolated(mean, *goal.args))
    side, rate = (1 if is_upper else -1), scope.fresh("s", goal)
    found = listed(scope, side * rate * integrand(mean), rate)
    known = first(
        attempt(_mean_at_most, scope, side * mean, side * value, rate, bound) for bound in found
    )
    return follows(scope, goal, known, depth=ARITHMETIC)


def _mean_at_most(scope: Scope, mean: Term, ceiling: Term, rate: Term, bound: Bound) -> Theorem:
    """A larger mean would give a rate at which Jensen's inequality fails."""
    start, centre, variance, scale = sub_gamma(bound.exponent, rate)
    excess, allowed = mean - centre, shortest(ceiling - centre)
    values = {"x": start, "v": variance, "c": scale, "t": allowed, "y": excess}
    lemmas = [cited("lemma.rate_for_mean", place, **values) for place in range(3)]
    goal = le(excess, allowed)
    stated = {h for each in lemmas for h in each.hypotheses if h.op != "defined"} - {opposite(goal)}
    known = [by_moments(scope, h, ARITHMETIC) for h in sorted(stated, key=forms.size, reverse=True)]
    positive, within, strictly = (using(lemma, *known) for lemma in lemmas)
    shape = start + variance * rate**2 / (2 * (1 - scale * rate))
    inner = scope.assuming(lt(0, rate), lt(scale * rate, 1))
    line = _by_jensen(inner, le(excess * rate, shape), mean, rate, bound)
    line = resting_on(at(line, {rate: positive.conclusion.args[1]}), positive, within, strictly)
    sides = dict(zip((x, y), line.conclusion.args, strict=True))
    clash = resting_on(at(general(FALSE, le(x, y), lt(y, x)), sides), line, strictly)
    return scope.close(cases(goal, assume(goal), using(absurd(goal), clash)))


@cache
def _logs() -> Theorem:
    """x <= y, if exp(x) <= exp(y)."""
    order = at(general(le(log(a), log(b)), lt(0, a), le(a, b)), {a: exp(x), b: exp(y)})
    inverses = [at(general(eq(log(exp(x)), x)), {x: each}) for each in (x, y)]
    return using(restated(le(x, y), order, *inverses), general(lt(0, exp(x))))


def _by_jensen(scope: Scope, goal: Term, mean: Term, rate: Term, bound: Bound) -> Theorem:
    """The goal, which spells out that rate * mean is at most the bound's exponent."""
    implied = [scope.prove(condition) for condition in bound.conditions]
    generated = using(bound.prove(scope.assuming(*bound.conditions)), *implied)
    power, (own,) = integrand(generated.conclusion.args[0]).args[0], atoms(mean)
    scaled = linear(scope, power, [(shortest(rate * mean / own), integrand(own))])
    scope = scope.knowing(generated, scaled)
    jensen = scope.close(cited("lemma.jensen_exponential", X=function_of(OUTCOME, power)))
    logs = at(_logs(), {x: mean_of(power), y: bound.exponent})
    below = resting_on(logs, in_order(jensen, generated))
    step = combination(goal, (below.conclusion,), (scaled.conclusion, -ONE))
    return scope.close(resting_on(step, below, scaled))
