"""That there are roots, solutions of recurrences, and random variables with given laws.

Each construction teaches the verifier what holds of a new variable, and returns the existential
theorem that later discharges it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from gtproofs.kernel.calculus import continuous, has_zero
from gtproofs.kernel.computing import UNIFORM, evaluate_given
from gtproofs.kernel.connectives import all_of, exists, forall, unfolded
from gtproofs.kernel.definedness import branch, branch_taken, defined_by_parts
from gtproofs.kernel.definitions import RANDOM_SEQUENCE, independent, uniform_draws
from gtproofs.kernel.facts import fact
from gtproofs.kernel.logic import cases, rewrite
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    SEQUENCE,
    ZERO,
    Definition,
    Operand,
    Term,
    as_argument,
    body_at,
    build,
    defined,
    eq,
    fresh,
    function_of,
    le,
    lt,
    mapped,
    number,
    substitute,
    subterms,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic import deduction
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    defined_by,
    flipped,
    for_all,
    instance,
    linked,
    restated,
    resting_on,
    textbook,
    using,
    written_out,
)
from gtproofs.logic.totals import Span, of_equal_terms
from gtproofs.logic.vocabulary import has_mass, probability
from gtproofs.prover.context import attempt, need
from gtproofs.prover.forward import applied, by_induction, folded, hence

if TYPE_CHECKING:
    from gtproofs.refuter.verifying import Assumed, Verifier

_SECONDS_PER_STEP = 0.3


class Root(NamedTuple):
    """A zero of `right - left` between two numbers."""

    equation: Term
    low: Term
    high: Term

    def exists(self, verifier: Verifier, name: Term) -> Theorem:
        gap = self.equation.args[1] - self.equation.args[0]
        between = le(self.low, name), le(name, self.high)
        enclosure = deduction.conjunction(*map(assume, between))
        lemmas = [*verifier.given, enclosure]
        unbroken = evaluate_given(continuous(gap, name), *[t.conclusion for t in lemmas])
        crossing = has_zero(gap, name, self.low, self.high)
        theorem = verifier.close(crossing, (), for_all(name, using(unbroken, *lemmas), *between))
        verifier.given.append(enclosure)
        verifier.learn(*map(assume, between), hence(self.equation, eq(gap, 0)))
        return theorem


class Recurrence(NamedTuple):
    """The sequence with these first terms, whose later term k is `step(k)`."""

    start: int
    first: tuple[Term, ...]
    step: Term

    @property
    def last(self) -> int:
        return self.start + len(self.first) - 1

    @property
    def terms(self) -> Term:
        k = fresh("k", self.step, *self.first, integer=True)
        listed = stepwise(k, range(self.start, self.last), self.first)
        return function_of(k, build("ite", le(k, self.last), listed, self.step(k)))

    def exists(self, verifier: Verifier, name: Term) -> Theorem:
        k, argument = fresh("k", self.terms, integer=True), as_argument(name)
        earlier = variable_of("#earlier", SEQUENCE)
        body, last = self.terms(k), self.last
        rule = function_of([k, earlier], substitute(body, {name: as_argument(earlier)}))
        recursion = textbook("recursion", F=rule, m=self.start)
        theorem = using(recursion, self._looks_back(verifier, name, k))
        if_defined = applied(assume(body_at(theorem.conclusion, argument)), k)
        for place, value in enumerate(self.first, self.start):
            term = at(if_defined, {k: place})
            known = verifier.prove(eq(term.conclusion.args[1], value))
            verifier.learn(linked(name(place), resting_on(term, known), known))
        later = using(branch(self.terms(k + 1), False), hence(lt(last, k + 1), le(last, k)))
        following = linked(name(k + 1), resting_on(at(if_defined, {k: k + 1}), later), later)
        onwards = for_all(k, self._always(verifier, name, k, following), le(last, k))
        verifier.learn(onwards)
        reached = using(applied(onwards, k - 1), hence(le(last, k - 1), lt(last, k)))
        is_defined = cases(
            le(k, last),
            verifier.prove(defined(body), (le(k, last),)),
            defined_by(resting_on(branch(body, False), reached), body),
        )
        verifier.given.append(for_all(k, using(if_defined, is_defined)))
        verifier.starts[name] = self.start
        return theorem

    def _looks_back(self, verifier: Verifier, name: Term, k: Term) -> Theorem:
        """Two sequences that agree before k give it the same term."""
        other, j = fresh("#other", sort=name.sort), fresh("j", self.terms, k, integer=True)
        agree = forall(j, eq(name(j), other(j)), le(self.start, j), lt(j, k))
        own = self.terms(k)
        theirs = substitute(own, {name: as_argument(other)})
        taken = branch_taken(own, True)
        early = linked(own, taken, resting_on(branch(theirs, True), taken))
        used = [p for p in subterms(self.step(k)) if p.op == "apply" and p.args[0] is name]
        is_late = (lt(self.last, k), agree)
        if any(part.loose for part in used):  # as in a sum of the earlier terms
            taken = branch_taken(own, False)
            has_value = defined_by(taken, own.args[2])
            equal = eq(own.args[2], theirs.args[2])
            same_step = using(verifier.searched(equal, (*is_late, has_value.conclusion)), has_value)
            late = linked(own, taken, same_step, resting_on(branch(theirs, False), same_step))
        else:
            same = [verifier.close(applied(assume(agree), p.args[1]), is_late) for p in used]
            late = using(rewrite(own, *[each.conclusion for each in same]), *same)
        return for_all([name, other, k], cases(le(k, self.last), early, late), agree, defined(own))

    def _always(self, verifier: Verifier, name: Term, k: Term, following: Theorem) -> Theorem:
        """That the next term is defined: at once, or because the terms stay within some bounds."""
        reached, value = le(self.last, k), following.conclusion.args[1]
        x = variable("x")
        bounds = [(lt(0, x),), (le(0, x),), (le(1, x),), (lt(0, x), lt(x, 1)), (lt(x, 0),)]
        for each in bounds:
            invariant = function_of(x, all_of(*each))
            if theorem := attempt(self._keeping, verifier, name, k, following, invariant):
                return theorem
        return resting_on(following, verifier.searched(defined(value), (reached,)))

    def _keeping(
        self, verifier: Verifier, name: Term, k: Term, following: Theorem, invariant: Term
    ) -> Theorem:
        """By induction, the terms have the property. The verifier learns that too."""
        need(all(verifier.truth(invariant(value)) for value in self.first))
        reached, value = le(self.last, k), following.conclusion.args[1]
        claim = all_of(*[invariant(name(k - back)) for back in range(len(self.first))])
        recent = conjuncts(assume(claim))
        assumed = (reached, *[part.conclusion for part in recent])
        kept = using(verifier.searched(invariant(value), assumed, _SECONDS_PER_STEP), *recent)
        equation = resting_on(following, *conjuncts(kept))
        new = restated(invariant(name(k + 1)), kept, equation)
        step = using(deduction.witnessed(substitute(claim, {k: k + 1})), *conjuncts(new), *recent)
        base = verifier.searched(substitute(claim, {k: number(self.last)}), ())
        always = by_induction(k, self.last, base, lambda _: step, claim)
        newest = conjuncts(always)[: len(conjuncts(kept))]
        verifier.learn(*[for_all(k, part, reached) for part in newest])
        return using(equation, always)


class Quantile(NamedTuple):
    """The function that turns a uniform draw into a variable with a named law."""

    law: Definition
    parameters: tuple[Term, ...]

    def exists(self, verifier: Verifier, name: Term) -> Theorem:
        i, omega = variable("i", integer=True), variable("omega")
        drawn = UNIFORM(i, omega)
        stated = self.law(function_of(omega, name(drawn)), *self.parameters)
        described = unfolded(stated, [self.law.name])
        *valid, core = described.args if described.op == "and" else [described]
        if core.data == has_mass:
            general = textbook("mass is a law", U=UNIFORM, s=core.args[1], m=0)
            if self.law.name == "Binomial":
                verifier.learn(_adds_up(verifier, core.args[1], self.parameters[0]))
        else:
            general = textbook("density is a law", U=UNIFORM, A=core.args[1], f=core.args[2])
        theorem = verifier.close(general)
        support, chances = conjuncts(assume(body_at(theorem.conclusion, as_argument(name))))
        parts = conjunction(for_all(omega, instance(support, drawn)), instance(chances, i))
        shown = folded(core, parts, core.data.name, probability.name)
        whole = conjunction(*map(verifier.prove, valid), shown)
        verifier.learn(for_all(i, folded(stated, whole, self.law.name)))
        return theorem


def _adds_up(verifier: Verifier, mass: Term, last: Term) -> Theorem:
    """The series of masses that vanish beyond `last` is 1."""
    zeros = {"s": mass, "m": last + 1, "t": function_of(_PLACES[0], ZERO)}
    tail = verifier.close(textbook("series within a telescope", **zeros))
    whole = textbook("series from two parts", s=mass, m=0, n=last + 1)
    head = verifier.evaluated(eq(build("sum", ZERO, last + 1 - 1, mass), 1))
    equation = verifier.close(resting_on(whole, tail, head))
    known = (tail, head, equation)
    goal = eq(equation.conclusion.args[0], 1)
    return using(verifier.searched(goal, tuple(each.conclusion for each in known)), *known)


Construction = Root | Recurrence | Quantile


def stepwise(x: Term, cuts: Iterable[Operand], values: Sequence[Term]) -> Term:
    """The first value up to the first cut, and so on, and the last value beyond the last cut."""
    if len(set(values)) == 1:
        return values[0]
    ends, half = list(islice(cuts, len(values) - 1)), len(values) // 2
    below, above = stepwise(x, ends[:half], values[:half]), stepwise(x, ends[half:], values[half:])
    return build("ite", le(x, ends[half - 1]), below, above)


@cache
def uniform_exists() -> Theorem:
    """That there is such a sequence as `UNIFORM`, which unlike that of the fact is total."""
    partial, name = fact("uniform draws exist"), variable_of("X", RANDOM_SEQUENCE)
    places = variable("i", integer=True), variable("omega")
    is_total = for_all(
        places, defined_by(instance(assume(uniform_draws(name)[1]), *places), name(*places))
    )
    theorem = deduction.witnessed(exists(UNIFORM, *uniform_draws(UNIFORM)), as_argument(name))
    return deduction.taking(name, partial, using(theorem, is_total))


def independence(verifier: Verifier, goal: Term, assumed: Assumed) -> Theorem:
    """Of a sequence whose term i is a function of draw i."""
    i, omega, x = _PLACES
    member = goal.args[0](i, omega)
    of_draw = mapped(member, lambda p, _: x if p.op == "apply" and p.args[0] is UNIFORM else None)
    values = {_MEMBER: goal.args[0], _OF_DRAW: function_of([i, x], of_draw)}
    return verifier.close(at(_functions_of_draws(), values), assumed)


_PLACES = variable("#i", integer=True), variable("#w"), variable("#x")
_MEMBER, _OF_DRAW, _TEST = (variable_of(f"#{name}", UNIFORM.sort) for name in "Ygh")


@cache
def _functions_of_draws() -> Theorem:
    """If Y(i) = g(i, U(i)) for every i, then Y is independent: test U with h(i, g(i, .))."""
    (i, omega, x), (m, n) = _PLACES, (variable(name, integer=True) for name in "mn")
    drawn, member = _OF_DRAW(i, UNIFORM(i, omega)), _MEMBER(i, omega)
    equation = flipped(instance(assume(forall([i, omega], eq(member, drawn))), i, omega))
    bounded = forall([i, x], le(absolute(_TEST(i, x)), 1))
    _, product_rule = conjuncts(written_out(assume(uniform_draws(UNIFORM)[0]), "independent"))
    known = using(
        applied(product_rule, function_of([i, x], _TEST(i, _OF_DRAW(i, x))), m, n),
        for_all([i, x], defined_by_parts(_TEST(i, _OF_DRAW(i, x)))),
        for_all([i, x], instance(assume(bounded), i, _OF_DRAW(i, x))),
    )
    old = _TEST(i, drawn)
    factor = using(rewrite(old, equation.conclusion), equation)
    product, mean = Span("prod", (m, n)), Span("mean", ())

    def totalled(span: Span, index: Term, each: Theorem, is_defined: Theorem) -> Theorem:
        general = for_all(index, each, *span.conditions(index))
        return resting_on(of_equal_terms(span, index, *each.conclusion.args), general, is_defined)

    has_factors = for_all(i, defined_by_parts(old), *product.conditions(i))
    has_product = using(product.fact("is defined", function_of(i, old)), has_factors)
    left = totalled(mean, omega, totalled(product, i, factor, has_product), known)
    has_mean = resting_on(
        product.fact("has defined terms", known.conclusion.args[1].args[2], i=i), known
    )
    right = totalled(product, i, totalled(mean, omega, factor, has_mean), known)
    rule = for_all([_TEST, m, n], linked(left.conclusion.args[1], left, known, right), bounded)
    whole = conjunction(for_all([i, omega], defined_by_parts(member)), rule)
    return folded(independent(as_argument(_MEMBER)), whole, "independent")
