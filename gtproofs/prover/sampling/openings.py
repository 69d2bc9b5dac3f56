"""Equations that write a step's totals in more elementary ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gtproofs.kernel.definedness import branch, evaluated_parts
from gtproofs.kernel.logic import chain, rewrite
from gtproofs.kernel.terms import ONE, ZERO, Term, add, body_at, eq, is_whole, le, mul, number
from gtproofs.kernel.theorems import Theorem, cut
from gtproofs.logic.deduction import (
    for_all,
    linked,
    rearranged,
    restated,
    resting_on,
    using,
)
from gtproofs.logic.sampling import (
    OUTCOME,
    expectation,
    is_random,
    is_sampled,
    kind,
    notion_of,
    operands,
    uniform,
    with_body,
)
from gtproofs.logic.shapes import conjuncts, linear_in
from gtproofs.prover.forms import collected, multiplicands
from gtproofs.prover.forward import with_values
from gtproofs.prover.sampling import sums
from gtproofs.prover.sampling.folds import clipped, lone
from gtproofs.prover.sampling.methods import Method, inside, proportions, summed, term_by_term
from gtproofs.prover.sampling.moments import first_moment, second_moment
from gtproofs.prover.sampling.pairs import product_of_sums
from gtproofs.prover.sampling.profiles import adding_up
from gtproofs.prover.sampling.ranges import range_of
from gtproofs.prover.sampling.shapes import (
    RANDOM,
    has_mean,
    linear_form,
    places_for,
    quadratic_form,
    totals,
)
from gtproofs.prover.sampling.summands import mean_of_sum
from gtproofs.prover.sampling.weighted import MEAN, combined
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.delegating import by_tactics
from gtproofs.prover.steps.situations import Situation
from gtproofs.prover.tactics.atoms import atoms

if TYPE_CHECKING:
    from gtproofs.prover.steps.citations import Step

_GENERAL = {"sum", "prod", "maximum", "integral", "named"}


def by_value(step: Step, goal: Term) -> Iterator[Method]:
    """On a named uniform distribution, a closed sum is just a number."""
    kinds = set(map(kind, linear_form(goal)))
    if _uniform_sizes(step) and not goal.variables and kinds & {"symbols", "pairs"}:
        yield lambda goal: _with(step, goal, _values(step, goal))


def _uniform_sizes(step: Step) -> list[Term]:
    return [h.args[-1] for h in step.situation.hypotheses if notion_of(h) is uniform]


def by_rewriting(step: Step, goal: Term) -> Iterator[Method]:
    """Means give way to sums over symbols, and finite sums move out of those, or else into them."""
    outer_sums = [total for total in totals(goal) if total.op == "sum"]
    holders = [t for t in totals(goal) if kind(t) not in ("sum", "sup") and _is_of_sum(t)]
    if holders and not all(map(has_mean, outer_sums)) and not _uniform_sizes(step):
        yield lambda goal: _with(step, goal, map(sums.exchange_sums, holders))
    found = (find(step, goal) for find in (_values, _all_moved_inside, proportions, _products))
    if equations := next(filter(None, found), []):
        yield lambda goal: _with(step, goal, equations)
    elif step.delegates and not is_random(goal) and {*map(kind, atoms(goal))} & _GENERAL:
        yield partial(by_tactics, step.situation, step.lemmas)


def _with(step: Step, goal: Term, equations: Iterable[Theorem]) -> Theorem:
    known = list(map(step.situation.discharged, equations))
    situation = step.situation.knowing(*[each for e in known for each in sums.convergence(e)])
    return replace(step, situation=situation).rewritten(goal, known)


def _values(step: Step, goal: Term) -> list[Theorem]:
    sizes, found = _uniform_sizes(step), list[Theorem | None]()
    for total in totals(goal):
        if kind(total) in ("symbols", "pairs") and sizes:
            found.append(sums.on_uniform(total, sizes[0]))
        elif kind(total) == "mean":
            found.append(_by_moments(step, total))
        elif total.op == "sum":
            found.append(_over_all_counts(step, total) or _without_zeros(step, total))
    return list(filter(None, found))


def _all_moved_inside(step: Step, goal: Term) -> list[Theorem]:
    """If one stayed outside, the others would be moved out again."""
    outer_sums = [total for total in totals(goal) if total.op == "sum"]
    if not all(is_sampled(total) and not is_random(total) for total in outer_sums):
        return []
    moved = [equation for total in outer_sums if (equation := _moved_inside(step, total))]
    return moved if len(moved) == len(outer_sums) else []


def _is_of_sum(total: Term) -> bool:
    return total.args[-1].args[0].op == "sum"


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


def _without_zeros(step: Step, total: Term) -> Theorem | None:
    """A finite sum whose terms have a factor that is 0 unless j <= k, or unless j = k."""
    (index,), (low, high, _) = places_for(total, *step.situation.relations), total.args
    if not any(_guards(body := body_at(total, index), index)):
        return None
    if choice := _decided_choice(inside(step.bare(), total, (index,), total), body):
        plain = with_body(total, [index], with_values(body, choice))
        return term_by_term(step.bare(), eq(total, plain), "")
    for condition, slope, offset in _guards(body, index):
        end, is_lone = collected(-slope * offset), condition.op == "eq"
        if not is_whole(end) or not (is_lone or slope is ONE):
            continue
        if all(map(step.situation.decide, (le(low, end if is_lone else end + 1), le(end, high)))):
            theorem = (lone if is_lone else clipped)(total, end)
            for stated in sorted((h for h in theorem.hypotheses if h.op == "forall"), key=hash):
                between, zero = body_at(stated, index).args
                each = Situation((*step.situation.hypotheses, *conjuncts(between))).prove(zero)
                theorem = using(theorem, for_all(index, each, *conjuncts(between)))
            return theorem
    return None


def _guards(body: Term, index: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each condition without which the body is 0, with its slope, 1 or -1, and its offset."""
    for factor in multiplicands(body):
        if factor.op == "ite" and factor.args[2] is ZERO and factor.args[0].op in ("le", "eq"):
            left, right = factor.args[0].args
            if (line := linear_in(left - right, index)) and line[0] in (ONE, -ONE):
                yield factor.args[0], *line


def _products(step: Step, goal: Term) -> list[Theorem]:
    """Beside sums over pairs, a product of two sums over symbols is one, with its diagonal."""
    found = []
    for part in sorted(evaluated_parts(goal), key=hash):
        is_square = part.op == "pow" and part.args[1] is number(2)
        factors = part.args[:1] * 2 if is_square else multiplicands(part)
        both = [factor for factor in factors if kind(factor) == "symbols"]
        if len(both) == 2 and "pairs" in map(kind, totals(goal)):
            product = step.situation.discharged(product_of_sums(*both))
            scale = mul(*[factor for factor in factors if factor not in both])
            stated = eq(part, scale * product.conclusion.args[1])
            found.append(step.situation.discharged(rearranged(stated, product, scale)))
    return found


def _moved_inside(step: Step, total: Term) -> Theorem | None:
    """A finite sum of means, or of sums over symbols or pairs, as sums over symbols and pairs."""
    (index,) = places_for(total, *step.situation.relations)
    within, body = inside(step.bare(), total, (index,), total), body_at(total, index)
    links: list[Theorem] = []
    while any(kind(part) in ("mean", "sum") and is_sampled(part) for part in totals(body)):
        equations = [
            _opened(within, part) for part in totals(body) if kind(part) in ("mean", "sum")
        ]
        if not (known := [within.situation.discharged(e) for e in equations if e]):
            return None
        links.append(using(rewrite(body, *[e.conclusion for e in known]), *known))
        body = with_values(body, *known)
    form = linear_form(le(0, body))
    if form.pop(ONE) is not ZERO or any(map(totals, form.values())):
        return None
    exchanges = []
    for name in sorted(set(map(kind, form))):
        if name not in ("symbols", "pairs"):
            return None
        parts = [(scale, part) for part, scale in form.items() if kind(part) == name]
        places = places_for(parts[0][1], body, total)
        terms = combined([(scale, body_at(part, *places)) for scale, part in parts])
        while (choice := _decided_choice(within, terms)) is not None:
            terms = with_values(terms, choice)
        moved = with_body(parts[0][1], places, with_body(total, [index], terms))
        exchanges.append(step.situation.discharged(sums.exchange_sums(moved)))
    outside = [(ONE, exchange.conclusion.args[1]) for exchange in exchanges]
    pointwise = combined([(ONE, body_at(part, index)) for _, part in outside])
    links.append(term_by_term(within, eq(body, pointwise), ""))
    each = within.situation.discharged(linked(body_at(total, index), *links))
    each = rearranged(eq(0, combined([(-ONE, each.conclusion.args[0]), (ONE, pointwise)])), each)
    same = sums.term_by_term("eq", ZERO, [(-ONE, total), *outside])
    same = using(same, for_all(index, each, *range_of(total, [index])))
    same = rearranged(eq(total, combined(outside)), step.situation.discharged(same))
    value = add(*[exchange.conclusion.args[0] for exchange in exchanges])
    return restated(eq(total, value), same, *exchanges)


def _decided_choice(step: Step, term: Term) -> Theorem | None:
    for part in sorted(evaluated_parts(term), key=hash):
        if part.op == "ite" and (taken := step.situation.decide(part.args[0])) is not None:
            return branch(part, taken)
    return None


def _opened(step: Step, total: Term) -> Theorem | None:
    if kind(total) == "mean":
        return _by_moments(step, total)
    return _moved_inside(step, total) if is_sampled(total) else None


def _by_moments(step: Step, mean: Term) -> Theorem | None:
    """A mean of a quadratic, by linearity and the multinomial law."""
    body = body_at(mean, OUTCOME)
    form = quadratic_form(body, lambda choice: step.branch_of(choice).conclusion.args[1])
    if form is None:
        return None
    # In a variance the coefficients hold means, whose products must come to light.
    form = {each: collected(scale) if totals(scale) else scale for each, scale in form.items()}
    parts = [(scale, expectation(_product(each))) for each, scale in form.items() if each]
    is_simple = [part for _, part in parts] == [mean]
    # Means of finite sums are costly to open, and the step may well say what they are.
    products = [each for each in form if each and (is_simple or "sum" not in map(kind, each))]
    moments = [step.situation.discharged(_moment(step, each)) for each in products]
    if is_simple:
        return moments[0]
    constant = form.get((), ZERO)
    expansion = constant + combined(parts)
    linear = summed(step.bare(), eq(mean, expansion), "eq", constant, [(-ONE, mean), *parts])
    linear = rearranged(eq(mean, expansion), linear)
    opened = rewrite(expansion, *[moment.conclusion for moment in moments])
    joined = chain(mean, linear.conclusion, opened.conclusion)
    return step.situation.knowing(linear, *moments).discharged(cut(joined, opened))


def _product(factors: tuple[Term, ...]) -> Term:
    is_square = factors[0].op == "sum" and factors[1:] == factors[:1]
    return factors[0] ** 2 if is_square else mul(*factors)


def _moment(step: Step, factors: tuple[Term, ...]) -> Theorem:
    """The mean of their product. If one is a finite sum, that is a finite sum of means."""
    if "counted" in map(kind, factors):
        if factors[1:]:
            raise Stuck("only the first moment of a sum with Count is known")
        return mean_of_sum(factors[0], step.situation.under, step.situation.relations)
    if not (total := next((factor for factor in factors if factor.op == "sum"), None)):
        return second_moment(*factors) if factors[1:] else first_moment(*factors)
    mean, others = expectation(_product(factors)), list(factors)
    others.remove(total)
    (index,) = places_for(total, mean, *step.situation.relations)
    spread = with_body(total, [index], mul(*others, body_at(total, index)))
    exchange = sums.exchange_sums(expectation(spread))
    if not others:
        return exchange
    parts = [(ONE, spread), (-others[0], total)]
    within = inside(step.bare(), mean, (OUTCOME,), mean)
    each = rearranged(eq(spread, _product(factors)), summed(within, mean, "eq", ZERO, parts), -1)
    same = MEAN.same(_product(factors), spread, within.situation.discharged(each))
    return linked(mean, resting_on(same, exchange), exchange)
