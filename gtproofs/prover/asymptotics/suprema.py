"""Suprema over an interval. An infimum is written out as one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import ceil, inf
from typing import NamedTuple

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.calculus import continuous, monotone
from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.definitions import supremum
from gtproofs.kernel.facts.symbols import A, a, c, f
from gtproofs.kernel.laws import law
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import (
    FALSE,
    HALF,
    ONE,
    ZERO,
    Term,
    add,
    as_argument,
    build,
    defined,
    le,
    lt,
    number,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, defined_by, for_all, linked, resting_on, textbook, using
from gtproofs.logic.shapes import conjuncts, ends_of
from gtproofs.numerical.analysis import peaks
from gtproofs.numerical.evaluation import Program, approximate
from gtproofs.numerical.functions import UNDEFINED
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.elementary import destination
from gtproofs.prover.asymptotics.expander import Expander
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.paths import counter, somewhere
from gtproofs.prover.asymptotics.sides import impossible
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forward import applied, characterised, folded
from gtproofs.prover.integrals.antiderivatives import slope_of
from gtproofs.prover.integrals.products import coefficients, seems
from gtproofs.prover.tactics.arithmetic import by_arithmetic, rewritten
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.solving import isolated, tidied


def is_supremum(term: Term) -> bool:
    return term.op == "named" and term.data == supremum


@cache
def _properties() -> tuple[Theorem, Theorem]:
    """f(a) <= sup, if that is defined and a is in the set; and sup <= c, if c bounds f there."""
    whole = supremum(as_argument(A), as_argument(f))
    bound, least, _ = characterised(assume(defined(whole)), "supremum")
    below = folded(le(f(a), whole), applied(bound, a), "supremum")
    above = folded(le(whole, c), applied(least, c), "supremum")
    return below, using(above, textbook("supremum exists"))


class _Supremum(NamedTuple):
    term: Term
    x: Term
    body: Term
    low: Term | None
    high: Term | None

    @staticmethod
    def of(scope: Scope, term: Term) -> _Supremum:
        ends = need(is_supremum(term) and ends_of(term.args[0]))
        return _Supremum(term, x := scope.new_index("real", term), term.args[1](x), *ends)

    def value_at(self, point: Term) -> Term:
        return self.term.args[1](point)

    def inside(self, scope: Scope) -> Scope:
        return scope.assuming(*conjuncts(self.term.args[0](self.x)), index=self.x)

    @property
    def middle(self) -> Term:
        if self.low and self.high:
            return (self.low + self.high) / 2
        return self.low + 1 if self.low else self.high - 1 if self.high else ZERO

    def above_value(self, point: Term) -> Theorem:
        return at(_properties()[0], {A: self.term.args[0], f: self.term.args[1], a: point})

    def below(self, scope: Scope, pointwise: Theorem) -> Theorem:
        """sup <= c, from body <= c inside."""
        within, function = self.term.args
        values = {A: within, f: function, a: self.middle, c: pointwise.conclusion.args[1]}
        each = for_all(self.x, pointwise, within(self.x))
        return scope.close(at(_properties()[1], values), each, depth=ARITHMETIC)

    def paths(self, j: Term) -> list[Term]:
        return [self.low + 1 / j if self.low else -j, self.high - 1 / j if self.high else j]


def _apart_from(scope: Scope, term: Term) -> Scope:
    """Without what is assumed of the supremum, as each side goal would ask for its value again."""
    kept = [h for h in scope.hypotheses if term not in atoms(h)]
    return scope.only(kept) if len(kept) < len(scope.hypotheses) else scope


def _zeros(term: Term, x: Term) -> Iterator[Term]:
    """As a proposal."""
    for factor, count in forms.factors(term)[1]:
        if count < 0 or x not in factor.free:
            continue
        row = attempt(coefficients, factor, x)
        if row and len(row) == 2:
            yield forms.collected(-row[0] / row[1])
        elif row and len(row) == 3:
            root = forms.collected(row[1] ** 2 - 4 * row[0] * row[2]) ** HALF
            yield from (forms.collected((side * root - row[1]) / (2 * row[2])) for side in (1, -1))
        else:
            parts = forms.summands(factor)
            for place, part in enumerate(parts):
                others = add(*parts[:place], *parts[place + 1 :])
                if solved := x in part.free and isolated(
                    x, tidied(forms.collected(-part / others)), ONE
                ):
                    yield tidied(solved.value)


def _relative_slope(term: Term, x: Term) -> Term:
    if x not in term.free:
        return ZERO
    if term.op == "mul":
        return add(*[_relative_slope(factor, x) for factor in term.args])
    if term.op == "pow" and x not in term.args[1].free:
        return term.args[1] * _relative_slope(term.args[0], x)
    return slope_of(term.args[0], x) if term.op == "exp" else slope_of(term, x) / term


def _turning_points(scope: Scope, whole: _Supremum) -> list[Term]:
    slope = attempt(_relative_slope, whole.body, whole.x)
    found = dict.fromkeys([*(_zeros(slope, whole.x) if slope else ()), whole.middle])
    ends = {p: conjuncts(whole.term.args[0](p)) for p in found if whole.x not in p.free}
    return [p for p, conditions in ends.items() if all(seems(scope, c) for c in conditions)]


def _by_slopes(scope: Scope, whole: _Supremum, peak: Term) -> Theorem:
    """The body rises up to the peak, and falls from there."""
    x, y = whole.x, scope.fresh("y", whole.term, whole.x)
    inner, goal = whole.inside(scope), le(whole.body, whole.value_at(peak))
    proofs = []
    for way, ends in ((1, (x, peak)), (-1, (peak, x))):
        function = way * whole.value_at(y)
        within = scope.assuming(*conjuncts(whole.term.args[0](y)), le(*(y, peak)[::way]))
        here = inner.assuming(le(*ends))
        between = here.assuming(le(ends[0], y), le(y, ends[1]))
        wanted = continuous(function, y), le(0, slope_of(function, y))
        parts = [between.close(within.prove(each, ARITHMETIC), depth=ARITHMETIC) for each in wanted]
        step = monotone(function, y, *ends, *parts)
        proofs.append(here.close(combination(goal, (step.conclusion,)), step, depth=ARITHMETIC))
    beyond = inner.assuming(lt(peak, x)).close(proofs[1])
    return inner.close(cases(le(x, peak), proofs[0], beyond), depth=ARITHMETIC)


def _attained(scope: Scope, whole: _Supremum, peak: Term) -> Theorem:
    inner, goal = whole.inside(scope), le(whole.body, whole.value_at(peak))
    need(seems(inner, goal))
    pointwise = attempt(_by_slopes, scope, whole, peak) or inner.prove(goal, ARITHMETIC)
    upper = whole.below(scope, pointwise)
    lower = scope.close(resting_on(whole.above_value(peak), upper), depth=ARITHMETIC)
    return resting_on(law("antisymmetry", *upper.conclusion.args), upper, lower)


def _exceeded(scope: Scope, whole: _Supremum, j: Term, path: Term, ceiling: Theorem) -> Theorem:
    """0 < 0, as the body passes a bound on its supremum along the path."""
    approach = Expander(scope, j)
    approach.kept |= {ceiling.conclusion}
    bound = linked(whole.value_at(path), whole.above_value(path), ceiling)
    return somewhere(approach, impossible(approach, approach.close(resting_on(bound, ceiling))))


def _approached(scope: Scope, whole: _Supremum, j: Term, path: Term) -> Theorem:
    limit = destination(Expander(scope, j), whole.value_at(path))
    if not isinstance(limit, Term) or not seems(whole.inside(scope), le(whole.body, limit)):
        raise Failed
    upper = whole.below(scope, whole.inside(scope).prove(le(whole.body, limit), ARITHMETIC))
    z, goal = scope.fresh("z", whole.term, j), le(limit, whole.term)
    inner = scope.assuming(lt(z, limit))
    absurdity = at(_exceeded(inner, whole, j, path, assume(le(whole.term, z))), {z: whole.term})
    short = using(
        absurd(goal), absurdity, resting_on(combination(le(whole.term, whole.term)), upper)
    )
    lower = scope.close(resting_on(cases(goal, assume(goal), short), upper))
    return resting_on(law("antisymmetry", whole.term, limit), upper, lower)


def value(scope: Scope, term: Term) -> Theorem:
    """The supremum is the value at a turning point, or the limit at an end."""
    whole, j = _Supremum.of(scope, term), counter(scope, term)
    need(not atoms(whole.body))
    scope = _apart_from(scope, term)
    for peak in _turning_points(scope, whole):
        if found := attempt(_attained, scope, whole, peak):
            return found
    return first(attempt(_approached, scope, whole, j, path) for path in whole.paths(j))


def _balanced(scope: Scope, whole: _Supremum) -> tuple[Term, Theorem]:
    """For a trade-off of two costs, where they are equal: on each side one of them is greater."""
    x, z = whole.x, scope.fresh("z", whole.term, whole.x)
    scope = _apart_from(scope, whole.term)
    costs = [tidied(-part) for part in forms.summands(_negated_sum(whole.body))]
    need(len(costs) == 2)
    point = tidied(need(isolated(x, tidied(costs[0] / costs[1]), ONE)).value)
    inner = whole.inside(scope.assuming(*conjuncts(whole.term.args[0](z))))
    least = build("min", *[substitute(cost, {x: z}) for cost in costs])
    goal = le(whole.body, -least)

    def in_case(case: Scope) -> Theorem:
        for place, name in enumerate(("min below the first", "min below the second")):
            grown = le(least.args[place], costs[place])
            if seems(case, grown):
                below = lemma(name, *least.args)
                step = combination(goal, (below.conclusion,), (grown,), (le(0, costs[1 - place]),))
                return case.close(step, below, depth=ARITHMETIC)
        raise Failed

    pointwise = inner.close(inner.split(le(x, z), in_case))
    general = whole.below(scope.assuming(*conjuncts(whole.term.args[0](z))), pointwise)
    return point, scope.close(at(general, {z: point}), depth=ARITHMETIC)


def _negated_sum(body: Term) -> Term:
    """-(u + v) as -u - v."""
    scale, rest = forms.split_literal(body)
    return add(*[scale * part for part in forms.summands(rest)])


def _highest(whole: _Supremum) -> list[tuple[float, float]]:
    """Values and places, found in floats."""
    program = Program([])
    function = program.function(name := program.bound("real"), whole.value_at(name))
    ends = [
        approximate(end) if end else way * inf for end, way in ((whole.low, -1), (whole.high, 1))
    ]
    with suppress(OverflowError, *UNDEFINED):
        return sorted(peaks(function, *ends), reverse=True)
    return []


def is_defined(scope: Scope, term: Term, depth: int) -> Theorem:
    whole = _Supremum.of(scope, term)
    if known := rewritten(scope, term):
        return defined_by(known, term)
    if balanced := scope.once(_balanced, whole):
        return defined_by(balanced[1], term)
    guesses = (
        [number(ceil(2 * abs(height) + 1)) for height, _ in _highest(whole)[:1]]
        if not term.free
        else [ZERO, ONE]
    )
    inner = whole.inside(scope)
    pointwise = first(
        inner.find(le(whole.body, guess), max(depth, ARITHMETIC)) for guess in guesses
    )
    return defined_by(whole.below(scope, pointwise), term)


def bounds(scope: Scope, term: Term, sight: Sequence[Term] = ()) -> Iterator[Theorem | None]:
    """Its values at likely points, and what a trade-off allows."""
    whole = _Supremum.of(scope, term)
    points = _turning_points(scope, whole)[:3]
    if balanced := scope.once(_balanced, whole):
        points = [balanced[0]]
        yield balanced[1]
    for _, place in _highest(whole)[:1] if not term.free else ():
        points += [number(fmpq(round(place * 10**digits), 10**digits)) for digits in (2, 7)]
    for point in points:
        yield attempt(scope.close, whole.above_value(point), depth=ARITHMETIC)


def by_each_value(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A bound that the goal needs on a supremum holds of each value."""
    term = first(atom for atom in atoms(goal) if is_supremum(atom))
    whole, wanted = _Supremum.of(scope, term), need(isolated(term, *goal.args))
    need(wanted.is_upper)
    ceiling = wanted.value
    if goal.op == "lt" and not goal.free:  # each value may be below it, and yet not the supremum
        height = need(_highest(whole))[0][0]
        ceiling = number(fmpq(round((height + approximate(ceiling)) * 5e11), 10**12))
    upper = whole.below(scope, whole.inside(scope).prove(le(whole.body, ceiling), depth - 1))
    if upper.conclusion is goal:
        return upper
    return using(by_arithmetic(scope, goal, ARITHMETIC, None, (upper.conclusion,)), upper)


def by_growth(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A supremum is known to be defined, but its function is unbounded at an end."""
    need(goal is FALSE)
    for fact in scope.facts:
        for term in filter(is_supremum, evaluated_parts(fact.conclusion)):
            whole, j, z = _Supremum.of(scope, term), counter(scope, term), scope.fresh("z", term)
            inner, same = _apart_from(scope, term), resting_on(combination(le(term, term)), fact)
            for path in whole.paths(j):
                if found := attempt(_exceeded, inner, whole, j, path, assume(le(term, z))):
                    return using(at(found, {z: term}), same, defined_by(fact, term))
    raise Failed
