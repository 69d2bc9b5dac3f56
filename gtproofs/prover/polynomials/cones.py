"""Simplicial cones: regions in which as many linear forms as there are variables have signs.

The forms are a cone's coordinates. Comparing two of them cuts it into two such cones, and since
each new ray is the sum of two old ones, every simple rational direction is soon a ray.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import gcd, lcm

from flint import fmpq

from gtproofs.kernel.algebra import by_signs
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import FALSE, Term, add, mul, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import check_time, joined
from gtproofs.prover.polynomials.rings import Claim, Plan, Polynomial, Ring, present, signed_content

Work = Callable[["Cone"], Plan]
Square = tuple[Polynomial, Polynomial]  # (w, s) stands for w * s^2; w has positive coefficients


class Cone:
    """Each coordinate is positive ("lt"), nonnegative ("le"), zero ("eq") or free (None)."""

    def __init__(self, ring: Ring) -> None:
        size = len(ring.generators)
        self.ring = ring
        self.signs: list[str | None] = ["lt" if i == ring.unit else None for i in range(size)]
        self.coordinates = list(ring.generators)
        self.rays = [[fmpq(int(i == j)) for j in range(size)] for i in range(size)]
        self._parent: Cone | None = None
        self._change: list[Polynomial] | None = None
        self._expanded: dict[int, tuple[Polynomial, Polynomial]] = {}

    def signed(self, index: int, sign: str) -> "Cone":
        child = object.__new__(Cone)
        child.ring, child.coordinates, child.rays = self.ring, self.coordinates, self.rays
        child.signs = [sign if i == index else old for i, old in enumerate(self.signs)]
        child._parent, child._change, child._expanded = self, None, {}
        return child

    def replacing(self, index: int, form: Polynomial, sign: str) -> "Cone":
        """The cone with a linear form in these coordinates in place of one of them."""
        child, units = self.signed(index, sign), self.ring.generators
        if form == units[index]:
            return child
        slopes = linear_coefficients(form)
        ray = [entry / slopes[index] for entry in self.rays[index]]
        child.rays, child.coordinates = list(self.rays), list(self.coordinates)
        child.coordinates[index], change = form.compose(*self.coordinates), list(units)
        for i in slopes:
            pairs = zip(self.rays[i], ray, strict=True)
            moved = ray if i == index else [old - slopes[i] * step for old, step in pairs]
            size = fmpq(gcd(*[int(x.p) for x in moved]), lcm(*[int(x.q) for x in moved]))
            child.rays[i] = [entry / size for entry in moved]
            child.coordinates[i] *= size
            change[i] = units[i] / size
        others = sum(slope * change[i] for i, slope in slopes.items() if i != index)
        change[index] = (change[index] - others) / slopes[index]
        child._change = change
        return child

    def expanded(self, polynomial: Polynomial) -> Polynomial:
        """In the coordinates."""
        if self._parent is None:
            return polynomial
        if id(polynomial) not in self._expanded:
            above = self._parent.expanded(polynomial)
            own = above.compose(*self._change) if self._change else above
            self._expanded[id(polynomial)] = polynomial, own  # keeping it keeps its id in use
        return self._expanded[id(polynomial)][1]

    def restricted(self, polynomial: Polynomial) -> Polynomial:
        """In the coordinates, without the terms that are zero here."""
        zeros = {i: 0 for i, sign in enumerate(self.signs) if sign == "eq"}
        return self.expanded(polynomial).subs(zeros) if zeros else self.expanded(polynomial)

    def is_plain(self, op: str, expansion: Polynomial) -> bool:
        """Whether `0 op expansion` holds term by term."""
        if not all(c > 0 for c in expansion.coeffs()):
            return False
        free = [i for i in present(expansion) if self.signs[i] is None]
        if free and any(exponents[i] % 2 for exponents in expansion.monoms() for i in free):
            return False
        weak = {i: 0 for i, sign in enumerate(self.signs) if sign != "lt"}
        return op == "le" or not expansion.subs(weak).is_zero()

    def halves(self, i: int, j: int, work: Work, slopes: dict[int, fmpq] | None = None) -> Plan:
        """By cases, as coordinate i or j is the greater."""
        if self.signs[i] == "lt" and self.signs[j] != "lt":
            i, j = j, i  # so that each half keeps a positive coordinate
        left, right = (self.ring.generators[k] * (abs(slopes[k]) if slopes else 1) for k in (i, j))
        sides = self.replacing(i, left - right, "le"), self.replacing(j, right - left, "lt")
        return self._cases(i, *sides, work)

    def by_sign(self, index: int, work: Work) -> Plan:
        """By cases, as a free coordinate is negative or not, or a nonnegative one zero or not."""
        if self.signs[index] == "le":
            return self._cases(index, self.signed(index, "lt"), self.signed(index, "eq"), work)
        negative = self.replacing(index, -self.ring.generators[index], "lt")
        return self._cases(index, self.signed(index, "le"), negative, work)

    def _cases(self, index: int, inside: "Cone", outside: "Cone", work: Work) -> Plan:
        plans = work(inside), work(outside)
        return lambda: cases(inside._facts(index)[0], *[plan() for plan in plans])

    def within(self, constraints: Sequence[Claim], goal: Claim | Term, work: Work) -> Plan:
        """Do the work on cones that cover the part of this one where linear constraints hold."""
        if not constraints:
            return work(self)
        constraint, form = constraints[0], self.restricted(constraints[0].polynomial)
        slopes = linear_coefficients(self.expanded(constraint.polynomial))
        free = [i for i in slopes if self.signs[i] is None]
        rising = [i for i in present(form) if slopes[i] > 0]
        falling = [i for i in present(form) if slopes[i] < 0]

        def again(cone: Cone) -> Plan:
            return cone.within(constraints, goal, work)

        if free or (len(rising) == 1 and (falling or not self.is_plain(constraint.op, form))):
            whole = self.expanded(constraint.polynomial)
            inner = self.replacing((free or rising)[0], whole, constraint.op)
            return inner.within(constraints[1:], goal, work)
        if plan := self.excluded([constraint], goal):
            return plan
        if not falling:
            return self.within(constraints[1:], goal, work)
        if rising:
            return self.halves(rising[0], falling[0], again, slopes)
        return self.by_sign(falling[0], again)

    def excluded(self, constraints: Sequence[Claim], goal: Claim | Term) -> Plan | None:
        """Anything follows if a constraint plainly fails here."""
        for constraint in constraints:
            denial = "le" if constraint.op == "lt" else "lt"
            if self.is_plain(denial, -self.restricted(constraint.polynomial)):
                return lambda: self._contradiction(constraint, goal)  # noqa: B023
        return None

    def _contradiction(self, constraint: Claim, goal: Claim | Term) -> Theorem:
        given = self.ring.relation(constraint.op, constraint.polynomial)
        stated = self.ring.affine(constraint.polynomial)
        size = signed_content(stated) if stated else fmpq(1)
        form, facts = self._signed_sum(-self.expanded(constraint.polynomial) / abs(size), [])
        # Doubled, or the sum would absorb the constraint's own terms.
        whole = add(mul(2, form), mul(2 if size > 0 else -2, given.args[int(size > 0)]))
        clash = by_signs(FALSE, whole, given, *facts)
        return joined(absurd(goal.relation if isinstance(goal, Claim) else goal), clash)

    def proof(self, claim: Claim, expansion: Polynomial, squares: Sequence[Square] = ()) -> Theorem:
        """The claim's polynomial is the squares, and an expansion that is plainly not negative."""
        check_time()
        form, facts = self._signed_sum(expansion, squares)
        return by_signs(claim.relation, form, *facts)

    def _signed_sum(
        self, expansion: Polynomial, squares: Sequence[Square]
    ) -> tuple[Term, list[Term]]:
        summands = [mul(self._written(w), self._written(s) ** 2) for w, s in squares]
        used = present(expansion, *[weight for weight, _ in squares])
        facts = [fact for i in sorted(used) for fact in self._facts(i) if fact.variables]
        return add(*summands, self._written(expansion)), facts

    def _facts(self, index: int) -> list[Term]:
        sign, form = self.signs[index], self.coordinates[index]
        if sign == "eq":
            return [self.ring.relation("le", form), self.ring.relation("le", -form)]
        return [self.ring.relation(sign, form)] if sign else []

    @cached_property
    def _terms(self) -> list[Term]:
        stated = list(map(self.ring.affine, self.coordinates))
        return [mul(signed_content(p), self.ring.written(p / signed_content(p))) for p in stated]

    def _written(self, expansion: Polynomial) -> Term:
        """In Horner's form, which the kernel expands far more quickly than a sum of products."""
        order = sorted(present(expansion), key=lambda i: -len(self.coordinates[i]))
        terms = [([int(exponents[i]) for i in order], c) for exponents, c in expansion.terms()]
        return _nested(terms, [self._terms[i] for i in order]) if terms else number(0)


def _nested(terms: list[tuple[list[int], fmpq]], bases: list[Term], level: int = 0) -> Term:
    if level == len(bases):
        return number(terms[0][1])
    groups: dict[int, list[tuple[list[int], fmpq]]] = {}
    for term in terms:
        groups.setdefault(term[0][level], []).append(term)
    degrees = sorted(groups, reverse=True)
    total = None
    for degree, lower in zip(degrees, [*degrees[1:], 0], strict=True):
        inner = _nested(groups[degree], bases, level + 1)
        total = inner if total is None else add(total, inner)
        if degree > lower:
            total = _kept_whole(total, bases[level] ** (degree - lower))
    return total or number(0)


def _kept_whole(coefficient: Term, factor: Term) -> Term:
    """The product, such that no sum around it takes apart a coordinate whose sign is known."""
    product = mul(coefficient, factor)
    return add(product / 2, product / 2) if product.op == "add" else product


def linear_coefficients(form: Polynomial) -> dict[int, fmpq]:
    return {exponents.index(1): c for exponents, c in form.terms()}
