"""Proofs of O, o and Theta statements, with their constants and thresholds."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import chain, islice
from math import isfinite

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.connectives import fold, unfolded
from gtproofs.kernel.laws import law
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import ONE, Term, body_at, build, le, lt, number, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import conjunction, for_all, linked, restated, using, witnessed
from gtproofs.logic.vocabulary import order
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover import forms
from gtproofs.prover.asymptotics import bounds, citing
from gtproofs.prover.asymptotics.approach import Approach, value_of
from gtproofs.prover.asymptotics.expansions import by_leading_term
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.paths import counter, paths
from gtproofs.prover.asymptotics.sides import Region, Sides, by_signs_of, region_of
from gtproofs.prover.asymptotics.thresholds import rounded_up
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

NAMES = ("O", "o", "Theta")


def is_order(term: Term) -> bool:
    is_named = term.op == "named" and term.data.name in NAMES and term.args[0].op == "lambda"
    return is_named and term.data == order(term.data.name, term.args[0].data)


def by_expansion(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(is_order(goal))
    sides = Sides(scope, region_of(scope, goal))
    if theorem := attempt(_on_sides, sides, goal):
        return theorem
    need(depth > ARITHMETIC)
    return by_signs_of(scope, sides.doubts(), lambda case: by_expansion(case, goal, depth - 1))


def _on_sides(sides: Sides, goal: Term) -> Theorem:
    scope, name, names = sides.scope, goal.data.name, sides.region.names
    error, scale = goal.args[2](*names), absolute(goal.args[3](*names))
    stated = unfolded(goal, [name])
    if name == "o":
        share = scope.fresh("b", goal, *names, sides.all[0].t)
        sides = Sides(scope.assuming(lt(0, share)), sides.region)
        start, theorem = sides.everywhere([negligible(s, error, scale, share) for s in sides.live])
        theorem = sides.scope.close(
            witnessed(body_at(stated, share).args[1], start), theorem, depth=2
        )
        return using(fold(goal, name), for_all(share, theorem, lt(0, share)))
    upper = [_above(side, error, scale, _bounded) for side in sides.live]
    ceiling = _extreme("max", [constant for constant, _ in upper])
    proofs = [
        _loosened(s, t, c, ceiling, scale) for s, (c, t) in zip(sides.live, upper, strict=True)
    ]
    constants = [ceiling]
    if name == "Theta":
        lower = [_below(side, error, scale) for side in sides.live]
        constants.insert(0, floor := _extreme("min", [constant for constant, _ in lower]))
        for place, (side, (c, theorem)) in enumerate(zip(sides.live, lower, strict=True)):
            step = combination(
                le(floor * scale, error), (theorem.conclusion,), (le(floor, c), scale)
            )
            proofs[place] = conjunction(proofs[place], side.close(step, theorem))
    start, theorem = sides.everywhere(proofs)
    return _with_constants(scope, goal, constants, start, theorem)


def _with_constants(
    scope: Scope, goal: Term, constants: list[Term], start: Term, theorem: Theorem
) -> Theorem:
    stated = unfolded(goal, [goal.data.name])
    whole = witnessed(stated, *constants, *[start] * (goal.data.name == "O"))
    if goal.data.name == "Theta":
        whole = using(
            whole, witnessed(body_at(body_at(stated, constants[0]), constants[1]).args[1], start)
        )
    return using(fold(goal, goal.data.name), scope.close(whole, theorem, depth=2))


def _extreme(op: str, constants: list[Term]) -> Term:
    if all(constant.op == "num" for constant in constants):
        return (max if op == "max" else min)(constants, key=lambda constant: constant.data)
    return reduce(lambda a, b: build(op, a, b), dict.fromkeys(constants))


def _loosened(
    approach: Approach, theorem: Theorem, given: Term, wanted: Term, scale: Term
) -> Theorem:
    goal = le(theorem.conclusion.args[0], wanted * scale)
    if goal is theorem.conclusion:
        return theorem
    return approach.close(
        combination(goal, (theorem.conclusion,), (le(given, wanted), scale)), theorem
    )


Bounded = tuple[Term, Theorem]  # C, and f <= C |h|
Bounding = Callable[[Approach, Term, Term], Bounded]


def _above(approach: Approach, error: Term, scale: Term, bounding: Bounding) -> Bounded:
    """For the error as it is, or else for each of its signs, with cited bounds on its atoms."""
    if found := attempt(bounding, approach, error, scale):
        return found
    need(atoms(error))
    if error.op != "abs":
        for step in citing.majorants(approach, error):
            if found := attempt(bounding, approach, step.conclusion.args[1], scale):
                return found[0], linked(error, step, found[1])
        raise Failed
    each = [_above(approach, side * error.args[0], scale, bounding) for side in (1, -1)]
    ceiling = _extreme("max", [constant for constant, _ in each])
    both = [_loosened(approach, theorem, constant, ceiling, scale) for constant, theorem in each]
    return ceiling, approach.close(law("bound on both signs", *error.args, ceiling * scale), *both)


def negligible(approach: Approach, error: Term, scale: Term, share: Term) -> Theorem:
    """error <= share * scale, for any positive share."""

    def bounding(approach: Approach, error: Term, scale: Term) -> Bounded:
        found = approach.resolved(
            error / scale, lambda e: e.parts or approach.growth(need(e.error)) < 0
        )
        is_small = not found.scale or approach.growth(found.scale) < 0
        need(is_small or approach.sure_sign(found.parts[0][1]) < 0)
        return share, approach.close(by_leading_term(approach, le(error, share * scale)))

    return _above(approach, error, scale, bounding)[1]


def _bounded(approach: Approach, error: Term, scale: Term) -> Bounded:
    """A constant a little above the ratio's limit if it has one, or else that of its expansion."""
    ratio, constant = error / scale, None
    found = approach.resolved(ratio, lambda e: e.parts or approach.growth(need(e.error)) <= 0)
    if not found.parts and found.error is ONE:
        finer = attempt(approach.expand, ratio, 3)
        found = finer if finer and finer.error is not ONE else found
    if (
        not found.scale
        or approach.growth(found.scale) < 0
        or found.parts
        and approach.sign(leading := found.parts[0][1]) < 0
    ):
        constant = ONE
    elif found.parts and found.scale is ONE and approach.is_fixed(leading):
        value = value_of(leading)
        constant = absolute(leading) + 1 if value is None else number(rounded_up(value * 1.25, 1))
        constant = leading + 1 if value is None and approach.sign(leading) else constant
    if constant and (theorem := attempt(by_leading_term, approach, le(error, constant * scale))):
        return constant, approach.close(theorem)
    need(found.scale and approach.growth(found.scale) <= 0)
    bound = bounds.total(approach, ratio, ONE, [found.whole])
    goal = le(error, bound.size * scale)
    return bound.size, approach.close(combination(goal, *bounds.scaled(bound.above, scale)))


def _below(approach: Approach, error: Term, scale: Term) -> Bounded:
    """c, and c |h| <= f."""
    inner = error.args[0] if error.op == "abs" else error
    steps = chain([None], *[citing.majorants(approach, side * inner) for side in (-1, 1)])
    for step in steps:
        size = -step.conclusion.args[1] if step else error
        if found := attempt(_from_below, approach, size, scale):
            constant, theorem = found
            if step:
                name = "below abs" if step.conclusion.args[0] is -inner else "above -abs"
                parts = theorem, step, approach.close(lemma(name, inner))
                goal = le(constant * scale, error)
                theorem = approach.close(
                    combination(goal, *[(p.conclusion,) for p in parts]), *parts
                )
            return constant, theorem
    raise Failed


def _from_below(approach: Approach, error: Term, scale: Term) -> Bounded:
    monomial, leading = need(approach.resolved(error / scale).parts)[0]
    need(approach.growth(monomial) >= 0 and approach.sure_sign(leading) > 0)
    if (value := value_of(leading)) is not None:
        constant = number(1 / rounded_up(1.25 / value, 1))
    elif approach.is_fixed(leading):
        constant = leading / 2
    else:
        constant = 1 / (2 * bounds.of_coefficient(approach, 1 / leading).size)
    return constant, approach.close(by_leading_term(approach, le(constant * scale, error)))


def by_guessing(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Guess the constants from values along some paths, and prove the inequality by any method."""
    need(is_order(goal) and goal.data.name != "o")
    region = region_of(scope, goal)
    error, scale = goal.args[2](*region.names), absolute(goal.args[3](*region.names))
    ratios = list(_ratios(region, counter(scope, goal, *region.names), error / scale)) or [fmpq(1)]
    need(max(ratios) < 1000)
    ceiling = number(rounded_up(max(2 * max(ratios), fmpq(1)), 1))
    constants, claims = [ceiling], [le(error, ceiling * scale)]
    if goal.data.name == "Theta":
        need(min(ratios) > fmpq(1, 1000))
        constants.insert(0, number(1 / rounded_up(3 / min(ratios), 1)))
        claims.append(le(constants[0] * scale, error))

    def beyond(start: int) -> Theorem:
        reached = le(start, region.size)
        inner = scope.assuming(*region.conditions, reached)
        theorem = conjunction(*[_without_abs(inner, claim, depth) for claim in claims])
        theorem = for_all(region.names, theorem, region.within, reached)
        return _with_constants(scope, goal, constants, number(start), theorem)

    return first(attempt(beyond, start) for start in (4, 1, 100)[: scope.run.round + 1])


def _without_abs(scope: Scope, claim: Term, depth: int) -> Theorem:
    """The claim, with the absolute values of its sides settled where their signs are plain."""
    equations: list[Theorem] = []
    for part in (f for side in claim.args for f in forms.multiplicands(side) if f.op == "abs"):
        laws = (law(f"abs of a {sign}", *part.args) for sign in ("nonnegative", "nonpositive"))
        equations += islice(filter(None, (attempt(scope.close, each) for each in laws)), 1)
    simpler = substitute(claim, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    if simpler.args[0].op == "abs":
        theorem = scope.close(
            law("bound on both signs", *simpler.args[0].args, simpler.args[1]), depth=depth
        )
    else:
        theorem = scope.prove(simpler, depth)
    return restated(claim, theorem, *equations)


def _ratios(region: Region, j: Term, ratio: Term) -> Iterator[fmpq]:
    for path in islice(paths(region, j, ratio), 30) if ratio.free <= {*region.names} else ():
        for count in (2, 4, 10, 30, 120):
            point = {name: approximate(value, {j: count}) for name, value in path.items()}
            if approximate(region.within, point) > 0 and isfinite(
                value := approximate(ratio, point)
            ):
                yield fmpq(round(value * 10**6), 10**6)
