"""Unknowns that an equation D x^k = R defines, and the steps that rid a claim of them.

These are the radicals, the variables that an equation can be solved for, and the unit itself
where a condition such as abc = 1 fixes the scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import gcd
from typing import NamedTuple

from flint import arb, ctx, fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import FALSE, Term, build, lt, number, opposite
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.prover import forms
from gtproofs.prover.context import joined, need
from gtproofs.prover.polynomials.rings import Claim, Plan, Polynomial, Ring, present

BITS = 100


class Step(NamedTuple):
    """A claim follows from these premises, wherever they hold."""

    premises: list[Claim]
    rule: Plan


@dataclass(eq=False)
class Root:
    """The coefficient is positive. So is the root, or zero, unless its order is 1."""

    ring: Ring
    index: int
    order: int
    coefficient: Polynomial
    radicand: Polynomial

    @cached_property
    def equation(self) -> Claim:
        power = self.ring.generators[self.index] ** self.order
        return Claim(self.ring, "eq", self.coefficient * power - self.radicand)

    @cached_property
    def inputs(self) -> set[int]:
        return present(self.coefficient, self.radicand)

    def value(self, point: Sequence[fmpq]) -> fmpq | None:
        """To about 30 digits."""
        below = self.coefficient(*point)
        if below <= 0:
            return None
        raised = self.radicand(*point) / below
        if self.order == 1 or raised <= 0:
            return raised if self.order == 1 or raised == 0 else None
        with ctx.workprec(BITS):
            return dyadic(arb(raised).root(self.order))

    def remainder(self, polynomial: Polynomial) -> tuple[Polynomial, int]:
        """(r, n) such that r is D^n times the polynomial, and of low degree in the root."""
        parts, unknown = forms.by_degree(polynomial, self.index), self.ring.generators[self.index]
        count, total = max(len(parts) - 1, 0) // self.order, 0 * unknown
        for level in range(count, -1, -1):
            own = parts[level * self.order : (level + 1) * self.order]
            block = sum(part * unknown**i for i, part in enumerate(own))
            total = total * self.radicand + block * self.coefficient ** (count - level)
        return total, count

    def multiple(self, vanishing: Polynomial) -> tuple[Term, Term]:
        """A polynomial that the equation divides, as a summand for `combination`."""
        return self.equation.relation, self.ring.written(vanishing / self.equation.polynomial)

    def scaling(self, count: int) -> tuple[Term, ...]:
        """D^n, as factors for `combination`."""
        term = self.ring.written(self.coefficient)
        return (lt(0, term) if term.variables else term,) * count

    def reduction(self, claim: Claim, polynomial: Polynomial) -> Step:
        """Lower the degree in the root. The polynomial is the claim's, homogeneous if need be."""
        rest, count = self.remainder(polynomial)
        simpler = Claim(self.ring, claim.op, rest)

        def rule() -> Theorem:
            inverse = self.ring.written(self.coefficient) ** (-2 * count)
            zero = self.multiple(polynomial * self.coefficient**count - rest)
            rows = [(simpler.relation,), zero]
            return combination(claim.relation, *[(*r, inverse, *self.scaling(count)) for r in rows])

        return Step([simpler], cache(rule))

    def conjugate_parts(self, polynomial: Polynomial) -> list[Polynomial]:
        """The parts that the conjugates of the root multiply by different roots of unity."""
        parts, unknown = forms.by_degree(polynomial, self.index), self.ring.generators[self.index]
        stride = gcd(self.order, *[i for i, part in enumerate(parts) if part])
        prime = next(p for p in range(2, self.order + 1) if self.order // stride % p == 0)
        found = [0 * unknown for _ in range(prime)]
        for i, part in enumerate(parts):
            found[i // stride % prime] += part * unknown**i
        return found

    def norm_step(self, claim: Claim, parts: list[Polynomial], lead: int) -> Step:
        """If one part is nonnegative, the claim has the sign of the product of its conjugates."""
        leading = Claim(self.ring, "le", parts[lead])
        others = [part for i, part in enumerate(parts) if i != lead]
        exact = _product_of_conjugates(parts[lead], *others)
        rest, count = self.remainder(exact)
        norm = Claim(self.ring, claim.op, rest)

        def rule() -> Theorem:
            denial = opposite(claim.relation)
            # Where the claim fails this is positive, and so is the product of the other conjugates.
            excess = build(denial.op, 0, len(parts) * leading.term - claim.term)
            sign = combination(excess, (leading.relation, number(len(parts))), (denial,))
            cofactor: list[tuple[Term, ...]] = [(excess,)]
            if len(parts) == 3:
                spread = self.ring.written(others[0] - others[1]) ** 2
                cofactor = [(excess,) * 2 + (number(fmpq(1, 4)),), (spread * fmpq(3, 4),)]
            rows = [(denial, *factors, *self.scaling(count)) for factors in cofactor]
            zero = self.multiple(exact * self.coefficient**count - rest)
            return by_contradiction(claim, [(norm.relation,), zero, *rows], sign)

        return Step([leading, norm], cache(rule))


def dyadic(value: arb) -> fmpq:
    mantissa, exponent = value.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def by_contradiction(claim: Claim, rows: Sequence[tuple[Term, ...]], lemma: Theorem) -> Theorem:
    """Where the claim fails the lemma holds, and the rows are positive but add up to zero."""
    failing = joined(absurd(claim.relation), joined(combination(FALSE, *rows), lemma))
    return cases(claim.relation, assume(claim.relation), failing)


def _product_of_conjugates(u: Polynomial, v: Polynomial, w: Polynomial | None = None) -> Polynomial:
    return u**2 - v**2 if w is None else u**3 + v**3 + w**3 - 3 * u * v * w


def termwise(claim: Claim, parts: Sequence[Polynomial], strict: int) -> Step:
    premises = [
        Claim(claim.ring, claim.op if i == strict else "le", part)
        for i, part in enumerate(parts)
        if part
    ]
    need(len(premises) > 1)
    return Step(
        premises, cache(lambda: combination(claim.relation, *[(p.relation,) for p in premises]))
    )
