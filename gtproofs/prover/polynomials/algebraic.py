"""Inequalities between algebraic functions: the way in to the methods of this folder."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from functools import partial
from math import prod

from gtproofs.kernel.algebra import by_signs, combination, gap, possible_signs
from gtproofs.kernel.definedness import (
    defined_by_parts,
    evaluated_parts,
    in_domain,
    needs,
    presupposed,
    sufficient_conditions,
)
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.laws import law
from gtproofs.kernel.terms import ONE, ZERO, Term, add, eq, fresh, le, lt, mul, ne, subterms
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover import forms
from gtproofs.prover.context import SIDE_EFFORT, Context, Failed, attempt, first, joined, need
from gtproofs.prover.polynomials.eliminating import Eliminator
from gtproofs.prover.polynomials.radicals import Radicals, is_algebraic
from gtproofs.prover.polynomials.rings import (
    Budget,
    Claim,
    Exhausted,
    Plan,
    Polynomial,
    Ring,
    present,
)
from gtproofs.prover.polynomials.squares import as_squares
from gtproofs.prover.polynomials.symmetry import by_symmetry
from gtproofs.prover.polynomials.systems import System

_BUDGETS = (6_000, 30_000, 300_000, 300_000, 3_000_000)  # by effort
_MOST_UNKNOWNS = 12
_MOST_OUTRIGHT = 5  # variables
_SIDE_BUDGET = 20_000
_ALLOWED = {"lt": {1}, "le": {0, 1}, "eq": {0}, "ne": {-1, 1}}


def outright(context: Context, goal: Term, effort: int) -> Theorem | None:
    """For the whole goal of a search, ahead of all other methods at each effort."""
    if forms.has_branches(goal):  # a proof by cases reads better, so that is tried first
        effort -= 2
    if effort == 0 and forms.is_linear(goal):
        return None  # linear programming is quicker
    is_real = all(name.op == "real" for name in goal.variables)
    if effort > 0 and not (is_real and 2 <= len(goal.variables) <= _MOST_OUTRIGHT):
        return None  # subdivision and induction are the better bets
    schedule = {
        0: [(by_cones, 0)],
        1: [(by_cones, 1), (by_squares, 1), (by_cones, 2)],
        3: [(by_cones, 4)],
    }
    found = (attempt(method, context, goal, level) for method, level in schedule.get(effort, []))
    return next(filter(None, found), None)


def by_squares(context: Context, goal: Term, effort: int) -> Theorem:
    """For zeros that no ray reaches: at irrational points, or along curves."""
    need(all(name.op == "real" for name in goal.variables))
    prover = _Prover(context, goal, _related(goal, context.ordered), True, Budget(_SIDE_BUDGET))
    with suppress(Exhausted):
        return prover.by_squares(goal, effort)
    raise Failed


def by_cones(context: Context, goal: Term, effort: int) -> Theorem:
    """Clear denominators, remove roots, and subdivide."""
    need(("cones", goal) not in context.exhausted)
    hypotheses = _related(goal, context.ordered)
    prover = partial(_Prover, context, goal, hypotheses)
    ways = [lambda budget: prover(True, budget).main(goal)]
    if any(h.op == "eq" for h in hypotheses):
        ways.append(lambda budget: prover(False, budget).by_solving(goal))
        ways.append(lambda budget: prover(True, budget).by_ratios(goal, 1))
        ways.append(lambda budget: prover(True, budget).by_ratios(goal, -1))
    elif not all(map(forms.is_linear, hypotheses)):
        ways.insert(0, lambda budget: prover(True, budget).with_slack(goal))
    is_hopeless = True
    for way in ways:
        try:
            if theorem := attempt(way, Budget(_BUDGETS[effort])):
                return theorem
        except Exhausted:
            is_hopeless = False
    if is_hopeless:
        context.exhausted.add(("cones", goal))
    raise Failed


def _related(goal: Term, hypotheses: Sequence[Term]) -> list[Term]:
    """The hypotheses that bear on an algebraic inequality. Fails for any other goal."""
    need(goal.op in ("lt", "le") and goal.variables and is_algebraic(goal))
    usable = [h for h in hypotheses if h.op in ("lt", "le", "eq") and is_algebraic(h)]
    names = goal.variables
    for _ in usable:
        names = names.union(*[h.variables for h in usable if h.variables & names])
    related = [h for h in usable if h.variables & names]
    need(not all(map(forms.is_linear, (goal, *related))))
    return related


class _Prover:
    """Proves a goal in rational form, and then each side condition that its proof has left."""

    def __init__(
        self, context: Context, goal: Term, hypotheses: list[Term], by_scale: bool, budget: Budget
    ) -> None:
        self.context, self.hypotheses = context, hypotheses
        self.radicals = Radicals([goal, *hypotheses])
        rational = list(map(self.radicals.rational, hypotheses))
        given = [*rational, *self.radicals.definitions]
        names = self.radicals.rational(goal).variables.union(*[h.variables for h in given])
        need(len(names) <= _MOST_UNKNOWNS)
        self.system = System(Ring(names), given, self.radicals.powers, by_scale, budget)
        self.eliminator = Eliminator(self.system)
        self.origins = dict(zip(map(self.radicals.original, rational), hypotheses, strict=True))
        self.signs = [h for h in hypotheses if ZERO in h.args]
        self.proofs: dict[Term, Theorem | None] = {}

    def main(self, goal: Term) -> Theorem:
        plan = self._plan(self.radicals.rational(goal))
        self.system.budget.left += _SIDE_BUDGET
        return self._closed(self.radicals.restored(plan(), goal))

    def by_solving(self, goal: Term) -> Theorem:
        need(any(root.order == 1 for root in self.system.roots.values()))
        return self.main(goal)

    def by_ratios(self, goal: Term, direction: int) -> Theorem:
        """Where abc = 1, put a = x/y, b = y/z and c = z/x, going round one way or the other."""
        ring, scale = self.system.ring, need(self.system.roots.get(self.system.ring.unit))
        names = [ring.terms[i] for i in sorted(scale.inputs)][::direction]
        is_product = scale.radicand == prod(ring.generators[i] for i in scale.inputs)
        need(len(names) > 2 and is_product and scale.coefficient.is_one())
        need(not self.radicals.values)
        new = [fresh(f"x{i + 1}", goal, *self.context.hypotheses) for i in range(len(names))]
        ratios = zip(names, new, [*new[1:], new[0]], strict=True)
        given = [*[lt(0, x) for x in new], *[eq(name * y, x) for name, x, y in ratios]]
        inner = _Prover(self.context.assuming(*given), goal, given, False, self.system.budget)
        values = tuple((x, mul(*names[i:])) for i, x in enumerate(new))
        return self._closed(instantiate(inner.main(goal), values))

    def with_slack(self, goal: Term) -> Theorem:
        """Make an equation of a condition such as abc >= 1, by one more nonnegative variable."""
        system, ring = self.system, self.system.ring
        condition = first(c for c in system.curved if ring.unit in present(c.polynomial))
        terms = condition.polynomial.terms()
        small = ring.field.ring.from_dict({e: -c for e, c in terms if c < 0})
        parts = forms.by_degree(condition.polynomial, ring.unit)
        big = condition.polynomial + small
        need(condition.term.variables.isdisjoint(self.radicals.values))
        need(all(system.evident_sign("le", part) for part in parts))
        size = add(*sorted(condition.term.variables, key=rank))
        slack = fresh("s", goal, *self.context.hypotheses)
        more = [le(0, slack), eq(ring.written(big) * size, ring.written(small) * (size + slack))]
        inner = _Prover(
            self.context.assuming(*more), goal, [*self.hypotheses, *more], True, system.budget
        )
        need(inner.system.ring.unit in inner.system.roots)
        value = size * condition.term / ring.written(small)
        return self._closed(instantiate(inner.main(goal), ((slack, value),)))

    def by_squares(self, goal: Term, effort: int) -> Theorem:
        need(not self.radicals.powers)
        claim, concluded = self._cleared(self.radicals.rational(goal))
        system = self.system
        facts = [
            f
            for f in system.facts
            if f.op == "eq"
            or len(f.polynomial) == 1
            or not system.orthant.is_plain(f.op, f.polynomial)
        ]
        step = as_squares(claim.relation, [f.relation for f in facts if f.polynomial], effort)
        return self._closed(self.radicals.restored(concluded(lambda: step), goal))

    def _cleared(self, goal: Term) -> tuple[Claim, Callable[[Plan], Theorem]]:
        """The goal times its denominator, and the way back."""
        polynomial, factors = self.system.cleared(goal, self._sign)
        denominator = mul(*[factor.args[1] for factor in factors])
        claim = Claim(self.system.ring, goal.op, polynomial, denominator * gap(goal))

        def concluded(plan: Plan) -> Theorem:
            if claim.relation is goal:
                return plan()
            inverses = [factor.args[1] ** -2 for factor in factors]
            return joined(combination(goal, (claim.relation, *factors, *inverses)), plan())

        return claim, concluded

    def _plan(self, goal: Term) -> Plan:
        system, (claim, concluded) = self.system, self._cleared(goal)
        polynomial = claim.polynomial
        if system.orthant.is_plain(claim.op, polynomial):
            return partial(concluded, partial(system.orthant.proof, claim, polynomial))

        def in_order(order: list[Claim]) -> Plan:
            plan = self._on_domain(claim, order)
            if self.radicals.values or not order:
                return partial(concluded, plan)
            # Side conditions are fewer if they are proved before the variables are permuted.
            kept = {system.ring.relation(c.op, c.polynomial) for c in order}
            return lambda: self._closed(concluded(plan), kept)

        return by_symmetry(system, goal, in_order)

    def _on_domain(self, claim: Claim, more: Sequence[Claim] = ()) -> Plan:
        work = partial(self.eliminator.plan, claim)
        return self.system.orthant.within([*more, *self.system.linear], claim, work)

    def _sign(self, factor: Polynomial) -> int:
        """Of a factor of a denominator. That it is not zero is left as a side condition."""
        if sign := self.system.evident_sign("le", factor):
            return sign
        claims = {sign: Claim(self.system.ring, "le", sign * factor) for sign in (1, -1)}
        return next((sign for sign in claims if attempt(self._on_domain, claims[sign])), 0)

    def _closed(self, theorem: Theorem, kept: Set[Term] = frozenset()) -> Theorem:
        wanted = sorted(theorem.hypotheses - self.context.hypotheses - kept, key=rank)
        return joined(theorem, *map(self._side_condition, wanted))

    def _side_condition(self, goal: Term) -> Theorem:
        if goal not in self.proofs:
            self.proofs[goal] = None  # stops a proof that goes in a circle
            found = attempt(first, (attempt(self._closed, s) for s in self._steps(goal) if s))
            self.proofs[goal] = found or self.context.find(goal, SIDE_EFFORT)
        return need(self.proofs[goal])

    def _steps(self, goal: Term) -> Iterator[Theorem | None]:
        """Ways to reduce a side condition to simpler ones."""
        if goal.op == "defined":
            yield from self._domain_steps(goal)
            return
        if ZERO in goal.args:
            signs = [h for h in self.signs if h.variables <= goal.variables]
            if possible_signs(gap(goal), *signs) <= _ALLOWED[goal.op]:
                yield by_signs(goal, gap(goal), *signs)
        if goal in self.origins:
            yield attempt(combination, goal, (self.origins[goal],))
        if goal.op == "lt" and gap(goal).op == "pow":
            yield attempt(by_signs, goal, gap(goal), ne(gap(goal).args[0], 0))
        if goal.op == "ne":
            for given in [h for h in self.context.ordered if h.op == "ne"]:
                ratio = forms.collected(gap(goal) / gap(given))
                yield (
                    combination(goal, (given, ratio)) if ratio.op == "num" and ratio.data else None
                )
            for sides in (goal.args[::-1], goal.args):
                yield combination(goal, (lt(*sides), ONE if sides == goal.args else -ONE))
            return
        if goal.op == "eq":
            yield attempt(combination, goal)
            for part in [part for part in subterms(goal) if part.op == "abs"]:
                square = law("even power", part.args[0], ONE)
                if step := attempt(combination, goal, (square.conclusion, -ONE)):
                    yield joined(step, square)
        rational = attempt(self.radicals.rational, goal)
        if rational and (theorem := self.system.recalled(rational)):
            yield self.radicals.restored(theorem, goal)
        if rational and goal.op != "eq" and (plan := attempt(self._plan, rational)):
            yield self.radicals.restored(plan(), goal)

    def _domain_steps(self, goal: Term) -> Iterator[Theorem]:
        (term,) = goal.args
        if needs(term) != {goal}:
            yield defined_by_parts(term)
            return
        for hypothesis in self.context.ordered:
            if term in evaluated_parts(hypothesis):
                yield presupposed(hypothesis, term, goal)
        for index in reversed(range(len(sufficient_conditions(term)))):
            if term.args[1].data > 0 or index == (term.args[1].data.q == 1):
                yield in_domain(term, index)
