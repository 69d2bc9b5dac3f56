"""The scale that a condition such as a^2 + b^2 + c^2 + abc = 4 fixes.

Made homogeneous by the unit t, its coefficients change sign once, so by Descartes' rule it has one
positive root. A linear form in t then has the sign of the equation at the form's own zero, and
Euclid's algorithm makes a quadratic linear.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from flint import ctx, fmpq, fmpq_poly

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.terms import Term, build, opposite
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.polynomials.rings import Claim, Polynomial, divided, present
from gtproofs.prover.polynomials.roots import BITS, Root, Step, by_contradiction, dyadic


class ImplicitRoot(Root):
    """Here the radicand has lower powers of the root in it."""

    @cached_property
    def _coefficients(self) -> list[Polynomial]:
        return forms.by_degree(self.equation.polynomial, self.index)

    @cached_property
    def inputs(self) -> set[int]:
        return present(*self._coefficients)

    def value(self, point: Sequence[fmpq]) -> fmpq | None:
        equation = fmpq_poly([coefficient(*point) for coefficient in self._coefficients])
        with ctx.workprec(BITS):
            found = [z.real for z, _ in equation.complex_roots() if z.imag == 0 and z.real > 0]
        return dyadic(found[0]) if found else None

    def remainder(self, polynomial: Polynomial) -> tuple[Polynomial, int]:
        count = 0
        while polynomial.degrees()[self.index] >= self.order:
            polynomial, more = super().remainder(polynomial)
            count += more
        return polynomial, count

    def conjugate_parts(self, polynomial: Polynomial) -> list[Polynomial]:
        """Here simply its terms in the root."""
        unknown = self.ring.generators[self.index]
        return [part * unknown**i for i, part in enumerate(forms.by_degree(polynomial, self.index))]

    def norm_step(self, claim: Claim, parts: list[Polynomial], lead: int) -> Step:
        """For a claim u + v that is linear in the root, where u is not negative.

        Where it fails, t lies on a known side of the zero of u + v. The equation at that zero is
        the difference of the two times a sum of the equation's tails, which are all positive.
        """
        ring, n = self.ring, self.order
        u, v, terms = parts[lead], parts[1 - lead], self.conjugate_parts(self.equation.polynomial)
        leading = Claim(ring, "le" if lead else "lt", u)
        x, y = (-v, u) if lead else (u, -v)
        exact = sum(term * x**i * y ** (n - i) for i, term in enumerate(terms))
        norm = Claim(ring, claim.op, -exact if lead else exact)

        def rule() -> Theorem:
            denial = opposite(claim.relation)
            excess = build(denial.op if lead else "lt", 0, leading.term - claim.term)
            sign = combination(excess, (leading.relation,), (denial,))
            high, low = (excess, leading.relation)[:: 1 if lead else -1]
            rows: list[tuple[Term, ...]] = [(norm.relation,)]
            total = norm.polynomial
            for k, tail in enumerate(self._tails(terms)):
                rows.append((denial, tail.relation, *(high,) * k, *(low,) * (n - 1 - k)))
                total -= (u + v) * tail.polynomial * x**k * y ** (n - 1 - k)
            return by_contradiction(claim, [*rows, self.multiple(-total)], sign)

        return Step([leading, norm], cache(rule))

    def _tails(self, terms: list[Polynomial]) -> Iterator[Claim]:
        """The sum of the terms above each degree, or, which is the same, minus those up to it."""
        for k in range(1, len(terms)):
            above, below = sum(terms[k + 1 :], terms[k]), -sum(terms[1:k], terms[0])
            is_plain = all(c > 0 for c in above.coeffs())
            yield Claim(self.ring, "lt" if k == self.order else "le", above if is_plain else below)

    def multipliers(self, polynomial: Polynomial) -> list[tuple[Polynomial, Polynomial]]:
        """For a quadratic and a cubic equation: each m, with the linear form that m makes of it."""
        (a, b, c), (g0, g1, g2, g3) = forms.by_degree(polynomial, self.index), self._coefficients
        t = self.ring.generators[self.index]
        pairs = (g3 * c * t + g2 * c - g3 * b, c**2), (g0 * a + (g1 * a - g0 * b) * t, a**2)
        return [(m, m * polynomial - n * self.equation.polynomial) for m, n in pairs if n]

    def euclid_step(self, claim: Claim, multiplier: Polynomial, linear: Polynomial) -> Step:
        ring = self.ring
        factor, rest = Claim(ring, "lt", multiplier), Claim(ring, claim.op, linear)

        def rule() -> Theorem:
            zero = self.multiple(multiplier * claim.polynomial - linear)
            return divided(claim.relation, [(rest.relation,), zero], [factor.relation])

        return Step([factor, rest], cache(rule))
