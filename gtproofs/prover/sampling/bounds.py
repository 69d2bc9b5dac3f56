"""A total or a supremum is defined, because its body is bounded on its range."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from gtproofs.kernel.compactness import extreme_value, is_continuous
from gtproofs.kernel.definedness import branch, needs
from gtproofs.kernel.logic import cases
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    body_at,
    defined,
    is_natural,
    le,
    opposite,
    variable,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    defined_by,
    for_all,
    restated,
    resting_on,
    taking,
    using,
    written_out,
)
from gtproofs.logic.sampling import OUTCOME, bounded, kind, operands
from gtproofs.prover.forward import applied
from gtproofs.prover.sampling import sizes
from gtproofs.prover.sampling.folds import bounded_supremum
from gtproofs.prover.sampling.moments import bounded_atom
from gtproofs.prover.sampling.ranges import range_of
from gtproofs.prover.sampling.shapes import RANDOM, TOTALS, places_for
from gtproofs.prover.sampling.summands import Prove, bounded_sum
from gtproofs.prover.sampling.sums import bounded_total
from gtproofs.prover.search import Stuck


class _Place(NamedTuple):
    """Somewhere inside the total."""

    given: tuple[Term, ...] = ()  # what holds there
    region: tuple[tuple[Term, ...], ...] = ()  # a closed bounded set around it
    variables: frozenset[Term] = frozenset()  # those that are bound around it

    @property
    def reals(self) -> frozenset[Term]:
        return frozenset(name for name in self.variables if name.op == "real")

    def within(self, binder: Term, names: tuple[Term, ...]) -> _Place:
        if kind(binder) in ("sum", "sup"):
            region = [(names[0], *binder.args[:2])]
        else:
            ends = () if kind(binder) == "mean" else (ONE, 1 - names[0])
            region = [(name, ZERO, end) for name, end in zip(names, ends, strict=False)]
        given = (*self.given, *range_of(binder, names))
        return _Place(given, (*self.region, *region), self.variables.union(names))

    def where(self, condition: Term) -> _Place:
        """A condition on a real variable need not leave a closed set, so the region ignores it."""
        guard = [(condition,)] * self.reals.isdisjoint(condition.variables)
        return _Place((*self.given, condition), (*self.region, *guard), self.variables)


def defined_total(total: Term, prove: Prove, taken: Sequence[Term]) -> Theorem:
    """Raises Stuck. `taken` has all the variables that `prove` knows anything of."""
    search = _Search(prove, (total, *taken))
    theorem = defined_by(search.of_total(total, _Place()), total)
    for name, existential in reversed(search.ceilings):
        theorem = taking(name, existential, theorem)
    return theorem


class _Search:
    """Each method concludes |term| <= a ceiling that is the same all over the place."""

    def __init__(self, prove: Prove, taken: Sequence[Term]) -> None:
        self._prove, self._taken = prove, taken
        self.ceilings: list[tuple[Term, Theorem]] = []  # each with the proof that there is one
        self._assumed: set[Term] = set()

    def _closed(self, theorem: Theorem, given: Sequence[Term], *lemmas: Theorem) -> Theorem:
        theorem = resting_on(theorem, *lemmas)
        wanted = sorted(theorem.hypotheses - self._assumed - set(given), key=hash)
        return using(theorem, *[self._prove(goal, given) for goal in wanted])

    def _within(self, place: _Place) -> Prove:
        return lambda goal, given: self._prove(goal, (*place.given, *given))

    def _at(self, existential: Theorem, values: Sequence[Term], place: _Place) -> Theorem:
        name = variable(f"#ceiling {len(self.ceilings)}")
        self.ceilings.append((name, existential))
        self._assumed.add(stated := body_at(existential.conclusion, name))
        return self._closed(applied(assume(stated), *values), place.given)

    def size(self, term: Term, place: _Place) -> Theorem:
        op, args = kind(term), operands(term)
        if term.variables.isdisjoint(place.variables) and not needs(term):
            return sizes.of_itself(term)
        if term.variables.isdisjoint(place.reals):  # it takes only finitely many values
            whole = [part for part in place.region if part[0].op == "integer"]
            return self._on_region(term, place, [*whole, (defined(term),)])
        is_compound = op in (*sizes.KEEP_BOUNDED, "ite", "sum") or _is_natural_power(term)
        if OUTCOME not in term.variables and is_continuous(term, place.reals):
            with suppress(*[Stuck] * is_compound):
                return self._on_region(term, place, place.region)
        if op == "call":
            return self._at(written_out(assume(bounded(term.args[0])), "bounded"), args, place)
        if op in (*RANDOM, *TOTALS):
            inner = bounded_atom(term) if op in RANDOM else None
            size = self._closed(inner, place.given) if inner else self.of_total(term, place)
            return sizes.through(size, self.size(size.conclusion.args[1], place))
        if op == "counted":
            size = self._closed(bounded_sum(term, self._within(place), self._taken), place.given)
            return sizes.through(size, self.size(size.conclusion.args[1], place))
        if op == "ite":
            return self._of_choice(term, place)
        if op in sizes.KEEP_BOUNDED:
            return sizes.of_operator(op, *[self.size(arg, place) for arg in args])
        if is_compound:
            return sizes.of_power(self.size(args[0], place), args[1])
        raise Stuck(f"{term} may be unbounded")

    def _on_region(self, term: Term, place: _Place, region: Sequence[tuple[Term, ...]]) -> Theorem:
        theorem, lemmas = extreme_value(term, *region), []
        names, inside = list[Term](), list[Term]()
        for first, *ends in (*region, (None, term)):
            for end in ends:
                lemmas.append(for_all(names, self._prove(defined(end), inside), *inside))
            if first is not None:
                names += [first] * bool(ends)
                inside += [le(ends[0], first), le(first, ends[1])] if ends else [first]
        return self._at(using(theorem, *lemmas), names, place)

    def _of_choice(self, choice: Term, place: _Place) -> Theorem:
        condition = choice.args[0]
        places = [place.where(case) for case in (condition, opposite(condition))]
        both = sizes.under_one_ceiling(*map(self.size, choice.args[1:], places))
        proofs = []
        for size, inner, taken in zip(both, places, (True, False), strict=True):
            value = self._closed(branch(choice, taken), inner.given, size)
            proofs.append(restated(le(absolute(choice), size.conclusion.args[1]), size, value))
        return self._closed(cases(condition, *proofs), place.given)

    def of_total(self, total: Term, place: _Place) -> Theorem:
        """Here alone the ceiling may depend on the place."""
        if kind(total) == "sum" and any(
            not place.reals.isdisjoint(e.variables) for e in total.args[:2]
        ):
            raise Stuck(f"{total} may be unbounded")
        names = places_for(total, *self._taken, *place.variables)
        if not place.variables.isdisjoint(names):
            raise Stuck(f"{total} may be unbounded")
        each = self.size(body_at(total, *names), place.within(total, names))
        lemma = bounded_supremum if kind(total) == "sup" else bounded_total
        universal = for_all(names, each, *range_of(total, names))
        return self._closed(lemma(total, each.conclusion.args[1]), place.given, universal)


def _is_natural_power(term: Term) -> bool:
    return term.op == "pow" and is_natural(term.args[1])
