"""The methods of a derivation's step for sums, means and suprema."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.logic import chain, rewrite
from gtproofs.kernel.terms import HALF, ONE, ZERO, Term, add, body_at, build, eq, le, mul
from gtproofs.kernel.theorems import Theorem, cut
from gtproofs.logic.deduction import for_all, restated, using
from gtproofs.logic.sampling import OUTCOME, expectation, kind, notion_of, operands, uniform
from gtproofs.logic.totals import Summands
from gtproofs.prover.forms import collected
from gtproofs.prover.sampling import sums
from gtproofs.prover.sampling.folds import below_sup, least_bound
from gtproofs.prover.sampling.moments import first_moment, second_moment
from gtproofs.prover.sampling.pairs import mirror_pairs
from gtproofs.prover.sampling.profiles import adding_up
from gtproofs.prover.sampling.ranges import range_of
from gtproofs.prover.sampling.shapes import RANDOM, linear_form, places_for, quadratic_form, totals
from gtproofs.prover.sampling.weighted import combined
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.situations import OUTLINE_SECONDS, Situation
from gtproofs.prover.tactics.atoms import atoms

if TYPE_CHECKING:
    from gtproofs.prover.steps.citations import Step

Method = Callable[[Term], Theorem]
_SHARING_ROUNDS = 6


def by_value(step: Step, goal: Term) -> Iterator[Method]:
    """On a named uniform distribution, a closed sum is just a number."""
    kinds = set(map(kind, linear_form(goal)))
    if _uniform_sizes(step) and not goal.variables and kinds & {"symbols", "pairs"}:
        yield lambda goal: step.rewritten(goal, _openings(step, goal))


def by_opening(step: Step, goal: Term) -> Iterator[Method]:
    """The methods that look inside the goal's totals."""
    form = linear_form(goal)
    kinds = set(map(kind, form)) - {ONE.op}
    if kind(goal.args[0]) == "sup" and goal.op == "le":
        yield partial(_under_supremum, step)
    if goal.op == "eq" and "sup" in kinds:
        yield partial(both_ways, step)
    is_shareable = kinds == {"pairs", "symbols"} and form[ONE] is not ZERO
    if goal.op == "le" and is_shareable and not step.lemmas:
        yield partial(_shared_out, step)
    averages = kinds - {"sup"}
    if goal.op != "ne" and averages and (averages == {"mean"} or "mean" not in averages):
        holders = [each for each in ("mean", "symbols", "pairs") if each in kinds]
        yield lambda goal: _with_constant_in(step, goal, *holders[: 1 if form[ONE] is ZERO else 2])
    if openings := _openings(step, goal):
        yield lambda goal: step.rewritten(goal, openings)


def _inside(step: Step, binder: Term, places: tuple[Term, ...], goal: Term) -> Step:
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
    each = _inside(step, supremum, places, ceiling).prove(le(body_at(supremum, *places), ceiling))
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
            summands.append((ONE, _summed(step, goal, relation, share, parts)))
        except Stuck as stuck:
            if name != "pairs" or not symmetrise:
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
    doubled = _summed(step, goal, relation, 2 * constant if constant is not ZERO else ZERO, both)
    return [(HALF, doubled), *[(-HALF * c, mirror) for c, mirror in mirrors]]


def _summed(step: Step, goal: Term, relation: str, constant: Term, parts: Summands) -> Theorem:
    binder, theorem = parts[0][1], sums.term_by_term(relation, constant, parts)
    places = step.places(binder, goal)
    if not theorem.conclusion.variables.isdisjoint(places):
        raise Stuck("what lies outside a mean depends on the sample")
    bodies = [(coefficient, body_at(total, *places)) for coefficient, total in parts]
    pointwise = build(relation, 0, constant + combined(bodies))
    each = _inside(step, binder, places, pointwise).prove(pointwise)
    theorem = using(theorem, for_all(places, each, *range_of(binder, places)))
    if le(0, constant) in theorem.hypotheses:
        theorem = cut(theorem, _with_corners(step.situation, constant).prove(le(0, constant)))
    return step.situation.discharged(theorem)


def _with_corners(situation: Situation, term: Term) -> Situation:
    """Each supremum in the term is at least its value at its lower end."""
    suprema = _suprema(term)
    for supremum in suprema:
        corner = below_sup(supremum, supremum.args[0])
        situation = situation.knowing(corner)
        suprema += _suprema(corner.conclusion.args[0])
    return situation


def _uniform_sizes(step: Step) -> list[Term]:
    return [h.args[-1] for h in step.situation.hypotheses if notion_of(h) is uniform]


def _openings(step: Step, goal: Term) -> list[Theorem]:
    """Equations that write the goal's totals in more elementary ones."""
    sizes = _uniform_sizes(step)
    beside_sums = any(total.op == "sum" for total in totals(goal))
    found: list[Theorem | None] = []
    for total in totals(goal):
        is_of_sum = total.args[-1].args[0].op == "sum"
        if kind(total) in ("symbols", "pairs") and sizes:
            found.append(sums.on_uniform(total, sizes[0]))
        elif kind(total) not in ("sum", "sup") and is_of_sum and beside_sums:
            found.append(sums.exchange_sums(total))
        elif kind(total) == "mean":
            found.append(_by_moments(step, total))
        elif total.op == "sum":
            found.append(_over_all_counts(step, total))
    return [step.situation.discharged(equation) for equation in found if equation]


def _over_all_counts(step: Step, total: Term) -> Theorem | None:
    """The value of a multiple of the sum of j Phi_j, or of M_j."""
    (index,) = places_for(total)
    body = body_at(total, index)
    atom, *others = atoms(body) or [body]
    if others or kind(atom) not in RANDOM or operands(atom) != (total.args[1], index):
        return None
    whole = adding_up(atom)
    unit, value = whole.conclusion.args
    scale = collected(body / body_at(unit, index))
    if index in scale.variables or atoms(scale) or total.args[0] is not unit.args[0]:
        return None
    scaled = (
        term_by_term(step.bare(), eq(total, scale * unit), "sum") if total is not unit else whole
    )
    return restated(eq(total, scale * value), scaled, whole)


def _by_moments(step: Step, mean: Term) -> Theorem | None:
    """A mean of a quadratic, by linearity and the multinomial law."""
    body = body_at(mean, OUTCOME)
    form = quadratic_form(body, lambda choice: step.branch_of(choice).conclusion.args[1])
    if form is None:
        return None
    products = [factors for factors in form if factors]
    laws = [second_moment(*each) if each[1:] else first_moment(*each) for each in products]
    moments = list(map(step.situation.discharged, laws))
    if len(moments) == 1 and moments[0].conclusion.args[0] is mean:
        return moments[0]
    expansion = sum([form[each] * expectation(mul(*each)) for each in products], form.get((), ZERO))
    linear = term_by_term(step.bare(), eq(mean, expansion), "mean")
    opened = rewrite(expansion, *[moment.conclusion for moment in moments])
    joined = chain(mean, linear.conclusion, opened.conclusion)
    return step.situation.knowing(linear, *moments).discharged(cut(joined, opened))
