"""Asymptotic expansions with explicit remainders, and their sums and products.

An expansion is worked out with no proof, so that trying one is cheap. The bound on its remainder
is proved when it is first asked for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.operators import log
from gtproofs.kernel.terms import HALF, ONE, ZERO, Term, add, is_natural, lt, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import linked, resting_on
from gtproofs.logic.totals import DERIVED
from gtproofs.prover import forms
from gtproofs.prover.asymptotics import bounds, thresholds
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.bounds import Bound
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.monomials import over, powers, times
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.memory import check_time

Part = tuple[Term, Term]  # a monomial and its coefficient
Sides = Callable[[], tuple[Theorem, Theorem, Term]]
_MOST_EXACT_PARTS, _MOST_LARGE_PARTS = 24, 8


class Expansion:
    """term = the sum of `parts`, largest first, + O(`error`). With no error it is exact.

    The term less the given parts must be the sum of the terms that `rest` bounds, and these of the
    order of the `errors`. Parts beyond the precision join the error.
    """

    def __init__(
        self,
        approach: Approach,
        term: Term,
        parts: Iterable[Part],
        precision: int = _MOST_EXACT_PARTS,
        errors: Iterable[Term | None] = (),
        rest: Callable[[], Iterable[Bound]] = tuple,
    ) -> None:
        check_time(5)
        self.approach, self.term, self._rest = approach, term, rest
        scales = approach.descending(dict.fromkeys(filter(None, errors)))
        self.error: Term | None = scales[0] if scales else None
        self.parts: list[Part] = []
        self._dropped: list[Part] = []
        gathered: dict[Term, list[Term]] = {}
        for monomial, coefficient in parts:
            gathered.setdefault(monomial, []).append(coefficient)
        totals = {m: c for m, cs in gathered.items() if (c := _collected(add(*cs))) is not ZERO}
        most = precision if self.error else _MOST_EXACT_PARTS
        lost = [m for m in totals if self.error and approach.compare(m, self.error) <= 0]
        self._dropped += [(monomial, totals.pop(monomial)) for monomial in lost]
        for monomial in approach.descending(totals):
            part = monomial, totals[monomial]
            if (self.error and approach.compare(monomial, self.error) <= 0) or approach.is_zero(
                part[1]
            ):
                self._dropped.append(part)
            elif len(self.parts) < most or self._is_large(monomial):
                self.parts.append(part)
            else:
                self._dropped.append(part)
                self.error = monomial

    def _is_large(self, monomial: Term) -> bool:
        """Such terms cancel in the exponent of a ratio, so dropping one only costs another try."""
        is_plain = self.approach.exponentials.isdisjoint(powers(monomial))
        return (
            len(self.parts) < _MOST_LARGE_PARTS and is_plain and self.approach.growth(monomial) >= 0
        )

    @property
    def scale(self) -> Term | None:
        """The term's order, or None if it is 0."""
        return self.parts[0][0] if self.parts else self.error

    @property
    def is_constant(self) -> bool:
        return not self.error and all(monomial is ONE for monomial, _ in self.parts)

    @property
    def constant(self) -> Term:
        return dict(self.parts).get(ONE, ZERO)

    @property
    def polynomial(self) -> Term:
        return polynomial(self.parts)

    @cached_property
    def remainder(self) -> Bound:
        rest = [*self._rest(), *self._of_parts(self._dropped)]
        return bounds.total(self.approach, self.term - self.polynomial, self.error, rest)

    def _of_parts(self, parts: Sequence[Part]) -> list[Bound]:
        return [bounds.of_part(self.approach, c, monomial) for monomial, c in parts]

    def beyond(self, count: int) -> Bound:
        """On the term less its first parts."""
        later = self.parts[count:]
        term, scale = (
            self.term - polynomial(self.parts[:count]),
            later[0][0] if later else self.error,
        )
        if not later:
            return self.remainder._replace(term=term)
        return bounds.total(self.approach, term, scale, [*self._of_parts(later), self.remainder])

    @cached_property
    def whole(self) -> Bound:
        return self.beyond(0)

    @cached_property
    def main(self) -> Bound:
        """On the sum of the parts."""
        if len(parts := self._of_parts(self.parts)) == 1:
            return parts[0]
        return bounds.total(self.approach, self.polynomial, self.scale, parts)


def _collected(term: Term) -> Term:
    return term if term.op == "num" else forms.collected(term)


def polynomial(parts: Iterable[Part]) -> Term:
    return add(*[coefficient * monomial for monomial, coefficient in parts])


def added(
    approach: Approach, term: Term, summands: Sequence[Expansion], precision: int
) -> Expansion:
    parts = [part for each in summands for part in each.parts]
    errors = [each.error for each in summands]

    def rest() -> list[Bound]:
        return [each.remainder for each in summands]

    if found := attempt(Expansion, approach, term, parts, precision, errors, rest):
        return found
    # Which of two lesser terms is larger may turn on a parameter. Both are below the first.
    scales = {*filter(None, errors), *[monomial for monomial, _ in parts]}
    for top in (each.parts[0][0] for each in summands if each.parts):
        error = over(top, log(approach.t))
        if all((attempt(approach.compare, error, other) or 0) > 0 for other in scales - {top}):
            return Expansion(approach, term, parts, precision, [error], rest)
    raise Failed


def multiplied(term: Term, left: Expansion, right: Expansion, precision: int) -> Expansion:
    errors = [times(left.error, right.scale)] if left.error and right.scale else []
    errors += [times(left.parts[0][0], right.error)] if left.parts and right.error else []

    def rest() -> Iterable[Bound]:
        """ab - PQ = (a - P) b + P (b - Q)."""
        first, second = left.remainder, right.remainder
        yield bounds.product(first, right.whole if first.constant else _unbounded(right.term))
        yield bounds.product(second, left.main if second.constant else _unbounded(left.polynomial))

    parts = [(times(m, k), c * d) for m, c in left.parts for k, d in right.parts]
    return Expansion(left.approach, term, parts, precision, errors, rest)


def _unbounded(term: Term) -> Bound:
    """A factor that is to be multiplied by 0."""
    return Bound(term, ONE.data)


def equal(
    approach: Approach, term: Term, other: Term, precision: int, why: Callable[[], Theorem] | None
) -> Expansion:
    """The expansion of another term. `why` proves that they are equal, unless algebra does."""
    return renamed(term, approach.expand(other, precision), why)


def renamed(term: Term, found: Expansion, why: Callable[[], Theorem] | None) -> Expansion:
    approach = found.approach

    def rest() -> Iterable[Bound]:
        yield found.remainder
        if why:
            yield bounds.of_equation(approach.keep(why()))

    return Expansion(approach, term, found.parts, len(found.parts), [found.error], rest)


def by_equation(approach: Approach, equation: Theorem, precision: int) -> Expansion:
    term, other = equation.conclusion.args
    return equal(approach, term, other, precision, lambda: equation)


def near(term: Term, found: Expansion, radius: Term, precision: int, why: Sides) -> Expansion:
    """`why` gives term - main <= r, main - term <= r and r, which has the order of the radius.

    The comparisons may be rearranged.
    """
    approach, main = found.approach, found.term
    scale = order_of(approach, radius)

    def rest() -> Iterable[Bound]:
        upper, lower, exact = why()
        width = size_of(approach, exact)
        need(width.constant)
        above, below = (((approach.keep(side),), *width.above) for side in (upper, lower))
        return [found.remainder, width._replace(term=term - main, above=above, below=below)]

    return Expansion(approach, term, found.parts, precision, [found.error, need(scale)], rest)


def sides_of(bound: Theorem) -> tuple[Theorem, Theorem, Term]:
    """u <= r, -u <= r and r, from |u| <= r."""
    size, radius = bound.conclusion.args
    upper, lower = (
        resting_on(lemma(name, *size.args), bound) for name in ("below abs", "above -abs")
    )
    return linked(size.args[0], upper, bound), linked(-size.args[0], lower, bound), radius


def within(approach: Approach, term: Term, bound: Theorem, precision: int) -> Expansion:
    """From |term - main| <= r."""
    size, radius = bound.conclusion.args
    main = forms.collected(term - size.args[0])
    return near(term, approach.expand(main, precision), radius, precision, lambda: sides_of(bound))


def between(
    approach: Approach,
    term: Term,
    ends: tuple[Term, Term],
    precision: int,
    why: Callable[[], Sequence[Theorem]],
) -> Expansion:
    """`why` gives low <= term and term <= high."""
    low, high = ends
    radius = forms.collected((high - low) / 2)

    def sides() -> tuple[Theorem, Theorem, Term]:
        lower, upper = why()
        return upper, lower, radius

    return near(term, approach.expand((low + high) / 2, precision), radius, precision, sides)


def _factors(term: Term) -> Sequence[Term]:
    is_power = term.op == "pow" and is_natural(term.args[1]) and 0 < term.args[1].data < 30
    return term.args[:1] * int(term.args[1].data.p) if is_power else term.args * (term.op == "mul")


def order_of(approach: Approach, term: Term) -> Term | None:
    """The monomial of `size_of`, less its weights."""
    if term.op == "abs":
        return order_of(approach, term.args[0])
    if term in approach.steps or not (factors := _factors(term)):
        return _roughly(approach, term).scale
    scales = [order_of(approach, factor) for factor in factors]
    return reduce(times, scales) if all(scales) else None


def size_of(approach: Approach, term: Term) -> Bound:
    if term.op == "abs":
        return bounds.of_absolute(approach, approach.once(size_of, term.args[0]))
    if term in approach.steps or not (factors := _factors(term)):
        return _roughly(approach, term).whole
    each = [approach.once(size_of, factor) for factor in factors]
    whole = reduce(lambda a, b: bounds.sealed(approach, bounds.product(a, b)), each)
    return whole._replace(term=term)


def _roughly(approach: Approach, term: Term) -> Expansion:
    """With a leading term, unless more precision brings no smaller error."""
    if term in approach.steps:
        return approach.steps[term]
    last: list[Term | None] = []

    def is_enough(found: Expansion) -> bool:
        last.append(found.error)
        return bool(found.parts) or last[-3:] == [found.error] * 3

    return approach.resolved(term, is_enough)


def by_leading_term(approach: Approach, goal: Term) -> Theorem:
    """A comparison holds eventually, as the leading term of its gap outweighs the rest."""
    left, right = goal.args
    found = approach.resolved(right - left)
    if not found.parts:
        return combination(goal, *found.remainder.below)
    monomial, coefficient = found.parts[0]
    if (sign := approach.sure_sign(coefficient)) < 0 and goal.op == "ne":
        strict = approach.prove(lt(right, left))
        return approach.close(combination(goal, (-ONE, strict.conclusion)), strict)
    need(sign > 0 and goal.op != "eq")
    lead, rest = (lt(0, coefficient), lt(0, monomial)), found.beyond(1)
    if not rest.constant:
        return combination(goal, lead, *rest.below)
    inverse = bounds.of_coefficient(approach, 1 / coefficient)
    factor = 2 * rest.constant * inverse.constant
    ratio = over(times(rest.monomial, inverse.monomial), monomial)
    rounded = thresholds.rounded_up(factor, 1)
    small = thresholds.vanishing(approach, rounded, ratio)
    DERIVED[approach.known[small]] = "beyond the threshold"
    spare = bounds.scaled(inverse.above, number(rest.constant), lead[0], lt(0, rest.monomial))
    slack = (HALF, *lead, number(rounded - factor), lt(0, ratio))
    return combination(goal, (HALF, *lead), (HALF, *lead, small), slack, *spare, *rest.below)
