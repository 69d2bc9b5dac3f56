"""The methods of a derivation's step that compare sums, means and suprema by their terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.terms import HALF, ONE, ZERO, Term, add, body_at, build, defined, eq, le, mul
from gtproofs.kernel.theorems import Refused, Theorem, cut
from gtproofs.logic.deduction import for_all, rearranged, using
from gtproofs.logic.sampling import (
    is_sampled,
    kind,
)
from gtproofs.logic.totals import Summands
from gtproofs.prover.forms import collected, size
from gtproofs.prover.sampling import sums
from gtproofs.prover.sampling.folds import below_sup, least_bound
from gtproofs.prover.sampling.pairs import mirror_pairs
from gtproofs.prover.sampling.ranges import range_of
from gtproofs.prover.sampling.schwarz import schwarz
from gtproofs.prover.sampling.shapes import has_mean, linear_form, totals
from gtproofs.prover.sampling.weighted import combined
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.situations import OUTLINE_SECONDS, MayDiverge, Situation

if TYPE_CHECKING:
    from gtproofs.prover.steps.citations import Step

Method = Callable[[Term], Theorem]
_SHARING_ROUNDS = 6


def by_comparing(step: Step, goal: Term) -> Iterator[Method]:
    """The methods that look inside the goal's totals."""
    form = linear_form(goal)
    kinds = set(map(kind, form)) - {ONE.op}
    if kind(goal.args[0]) == "sup" and goal.op == "le":
        yield partial(_under_supremum, step)
    if goal.op == "eq" and "sup" in kinds:
        yield partial(both_ways, step)
    is_shareable = kinds == {"pairs", "symbols"} and form[ONE] is not ZERO
    if goal.op == "le" and is_shareable and not step.lemmas and not is_sampled(form[ONE]):
        yield partial(_shared_out, step)
    averages = kinds - {"sup"}
    is_alike = averages in ({"mean"}, {"sum"}) or not any(map(has_mean, form))
    if goal.op != "ne" and averages and is_alike:
        holders = [each for each in ("mean", "symbols", "pairs") if each in kinds]
        yield lambda goal: _with_constant_in(step, goal, *holders[: 1 if form[ONE] is ZERO else 2])
    if outer := _schwarz_totals(goal):
        yield partial(_by_schwarz, step, *outer)


def _schwarz_totals(goal: Term) -> tuple[Term, ...]:
    """A, B and C, if the goal is B^2 <= A C for totals of one kind."""
    left, right = goal.args
    if not left.args or len(right.args) != 2:
        return ()
    found = right.args[0], left.args[0], right.args[1]
    is_alike = {*map(kind, found)} in ({"symbols"}, {"pairs"}, {"mean"})
    return found if is_alike and goal is le(found[1] ** 2, found[0] * found[2]) else ()


def _by_schwarz(step: Step, first: Term, middle: Term, last: Term, goal: Term) -> Theorem:
    places = step.places(first, goal)
    a, b, c = (body_at(total, *places) for total in (first, middle, last))
    each = map(inside(step, first, places, goal).prove, (le(0, a), le(0, c), le(b**2, a * c)))
    universals = [for_all(places, theorem, *range_of(first, places)) for theorem in each]
    return step.situation.discharged(using(schwarz(first, middle, last), *universals))


def inside(step: Step, binder: Term, places: tuple[Term, ...], goal: Term) -> Step:
    """The step within a total. Any supremum in sight is at least its value at this place."""
    situation = step.situation.for_every(places, range_of(binder, places))
    suprema = _suprema(goal, *situation.relations)
    for place in places if kind(binder) not in ("sum", "mean") else ():
        found = [below_sup(supremum, place) for supremum in suprema]
        found = [t for t in found if all(map(situation.suggests, t.hypotheses))]
        situation = situation.knowing(*found)
        suprema = [t for each in found for t in _suprema(each.conclusion.args[0])]
    return replace(step, situation=situation)


def _suprema(*terms: Term) -> list[Term]:
    return [total for total in totals(*terms) if kind(total) == "sup"]


def _under_supremum(step: Step, goal: Term) -> Theorem:
    supremum, ceiling = goal.args
    places = step.places(supremum, goal)
    each = inside(step, supremum, places, ceiling).prove(le(body_at(supremum, *places), ceiling))
    universal = for_all(places, each, *range_of(supremum, places))
    return step.situation.discharged(using(least_bound(supremum, ceiling), universal))


def both_ways(step: Step, goal: Term) -> Theorem:
    left, right = goal.args
    halves = [le(left, right), le(right, left)]
    proofs = [
        _under_supremum(step, h) if kind(h.args[0]) == "sup" else step.prove(h) for h in halves
    ]
    return step.situation.knowing(*proofs).prove(goal)


def term_by_term(step: Step, goal: Term, holder: str, symmetrise: bool = True) -> Theorem:
    """Compare the terms of each kind of total. The constant goes inside the `holder` kind."""
    form = linear_form(goal)
    groups: dict[tuple[str | Term, ...], list[tuple[Term, Term]]] = {}
    constant = form.pop(ONE)
    for total, coefficient in form.items():
        if kind(total) == "sup":
            constant += coefficient * total
        else:
            groups.setdefault((kind(total), *total.args[:-1]), []).append((coefficient, total))
    weak = "eq" if goal.op == "eq" else "le"
    last = (goal.op, constant)  # the relation and constant that one summand must take
    summands: list[tuple[Term, Theorem]] = []
    for (name, *_), parts in groups.items():
        holds = name == holder and (name != "pairs" or goal.op == "le")
        (relation, share), last = (last, (weak, ZERO)) if holds else ((weak, ZERO), last)
        try:
            summands.append((ONE, summed(step, goal, relation, share, parts)))
        except Stuck as stuck:
            if name != "pairs" or not symmetrise or isinstance(stuck, MayDiverge):
                raise
            try:
                summands += _symmetrised(step, goal, relation, share, parts)
            except Stuck:
                raise stuck from None
    if last != (weak, ZERO):
        summands.append((ONE, step.situation.prove(build(last[0], 0, last[1]))))
    added = combination(goal, *[(weight, found.conclusion) for weight, found in summands])
    return step.situation.knowing(*[found for _, found in summands]).discharged(added)


def _with_constant_in(step: Step, goal: Term, first: str = "", second: str = "") -> Theorem:
    try:
        return term_by_term(step, goal, first)
    except Stuck as stuck:
        with suppress(Stuck):
            if second:
                return term_by_term(step, goal, second)
        raise Stuck(f"term by term, {stuck}") from None


def _shared_out(step: Step, goal: Term) -> Theorem:
    """Find by bisection how much of the constant the sums over pairs need."""
    form = linear_form(goal)
    constant = form.pop(ONE)
    pairs, singles = (
        add(*[weight * total for total, weight in form.items() if kind(total) == name])
        for name in ("pairs", "symbols")
    )
    quick = replace(step, situation=replace(step.situation, patience=OUTLINE_SECONDS))
    share = ZERO
    for round_ in range(1, _SHARING_ROUNDS + 1):
        found: list[Theorem] = []
        try:
            found.append(term_by_term(quick, le(0, (1 - share) * constant + singles), "symbols"))
            found.append(term_by_term(quick, le(0, share * constant + pairs), "pairs"))
        except Stuck as stuck:
            if share is ZERO and not found:
                raise
            share, failure = share + (1 if found else -1) * HALF**round_, stuck
        else:
            added = combination(goal, *[(theorem.conclusion,) for theorem in found])
            return step.situation.knowing(*found).discharged(added)
    raise failure


def _symmetrised(
    step: Step, goal: Term, relation: str, constant: Term, parts: Summands
) -> list[tuple[Term, Theorem]]:
    """Sums over pairs, compared after averaging each with its mirror image."""
    mirrors = [(coefficient, mirror_pairs(total)) for coefficient, total in parts]
    both = (*parts, *[(c, mirror.conclusion.args[1]) for c, mirror in mirrors])
    doubled = summed(step, goal, relation, 2 * constant if constant is not ZERO else ZERO, both)
    return [(HALF, doubled), *[(-HALF * c, mirror) for c, mirror in mirrors]]


def summed(step: Step, goal: Term, relation: str, constant: Term, parts: Summands) -> Theorem:
    """0 R constant + the parts, which are multiples of totals over one range."""
    binder, theorem = parts[0][1], sums.term_by_term(relation, constant, parts)
    places = step.places(binder, goal)
    if not theorem.conclusion.variables.isdisjoint(places):
        raise Stuck("what lies outside a mean depends on the sample")
    bodies = [(coefficient, body_at(total, *places)) for coefficient, total in parts]
    pointwise = build(relation, 0, constant + combined(bodies))
    each = inside(step, binder, places, pointwise).prove(pointwise)
    theorem = using(theorem, for_all(places, each, *range_of(binder, places)))
    if le(0, constant) in theorem.hypotheses:
        theorem = cut(theorem, _with_corners(step.situation, constant).prove(le(0, constant)))
    try:
        return step.situation.discharged(theorem)
    except Stuck:
        doubts = [part for part in parts if not step.situation.suggests(defined(part[1]))]
        if relation != "eq" or constant is not ZERO or len(doubts) != 1:
            raise
    # A total converges if its terms are a combination of those of others that do.
    turned = [*doubts, *[part for part in parts if part not in doubts]]
    terms = combined([(coefficient, body_at(total, *places)) for coefficient, total in turned])
    each = for_all(places, rearranged(eq(0, terms), each), *range_of(binder, places))
    return step.situation.discharged(using(theorem, using(sums.defined_by_others(turned), each)))


def _with_corners(situation: Situation, term: Term) -> Situation:
    """Each supremum in the term is at least its value at its lower end."""
    suprema = _suprema(term)
    for supremum in suprema:
        corner = below_sup(supremum, supremum.args[0])
        situation = situation.knowing(corner)
        suprema += _suprema(corner.conclusion.args[0])
    return situation


def proportions(step: Step, goal: Term) -> list[Theorem]:
    """Totals that are multiples of simpler or known ones, where the terms alone cannot be compared.

    That is so in a goal that multiplies totals, and for a finite sum of which something is known.
    """
    multiplies = any(map(is_sampled, totals(*linear_form(goal).values())))
    peers, found = totals(*step.situation.relations), []
    for total in sorted((t for t in totals(goal) if t not in peers), key=size):
        if kind(total) == "sup" or not (multiplies or total.op == "sum"):
            continue
        alike = (p for p in peers if (kind(p), p.args[:-1]) == (kind(total), total.args[:-1]))
        if equation := next(filter(None, (_multiple(step.bare(), total, p) for p in alike)), None):
            found.append(equation)
        else:
            peers.append(total)
    return found


def _multiple(step: Step, total: Term, other: Term) -> Theorem | None:
    """The scale is guessed: it is what does not move in the ratio of the terms."""
    places, exponents = step.places(total, total + other), dict[Term, Term]()
    for each, sign in ((total, ONE), (other, -ONE)):
        for base, exponent in _powers(body_at(each, *places)):
            exponents[base] = collected(exponents.get(base, ZERO) + sign * exponent)
    ratio = (base**exponent for base, exponent in exponents.items() if exponent is not ZERO)
    scale = mul(*[factor for factor in ratio if factor.variables.isdisjoint(places)])
    try:
        return term_by_term(step, eq(total, scale * other), kind(total), symmetrise=False)
    except (Stuck, Refused):
        return None


def _powers(term: Term) -> list[tuple[Term, Term]]:
    if term.op == "mul" or (term.op == "ite" and term.args[2] is ZERO):
        factors = term.args if term.op == "mul" else term.args[1:2]
        return [power for factor in factors for power in _powers(factor)]
    base, exponent = term.args if term.op == "pow" else (term, ONE)
    return [(collected(base) if base.op == "add" else base, exponent)]
