"""The sign of a polynomial in variables and roots, on a cone.

Roots are removed one at a time, by steps that need the signs of simpler polynomials. Sample points
show which step can serve on the whole cone, and where none can the cone is cut in two.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, islice, permutations
from math import gcd, prod
from random import Random

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import attempt, need
from gtproofs.prover.polynomials.cones import Cone
from gtproofs.prover.polynomials.implicit import ImplicitRoot
from gtproofs.prover.polynomials.rings import Claim, Plan, Polynomial, following, present
from gtproofs.prover.polynomials.roots import Root, Step, termwise
from gtproofs.prover.polynomials.subdividing import by_subdividing, longest_edge
from gtproofs.prover.polynomials.systems import System
from gtproofs.prover.polynomials.tangents import interpolant, tangent_step, tangent_terms

_MOST_CUTS = 9
_MOST_STEPS = 2  # tried for one claim on one cone
_HIGHEST_DEGREE = 100
_LONGEST_FACTORED = 3000
_TOLERANCE = fmpq(1, 10**20)


class Eliminator:
    """Steps do not depend on the cone, so each is worked out once."""

    def __init__(self, system: System) -> None:
        self.system, self.ring, self.budget = system, system.ring, system.budget
        self._simplified = cache(self._simplification)
        self._form = cache(self._homogeneous)
        self._points = cache(self._samples)
        self._parts = cache(lambda claim, root: root.conjugate_parts(self._form(claim).polynomial))
        self._norm = cache(self._norm_step)

    def plan(self, claim: Claim, cone: Cone, cuts: int = _MOST_CUTS) -> Plan:
        polynomial, system = claim.polynomial, self.system
        if system.orthant.is_plain(claim.op, polynomial):
            return lambda: system.orthant.proof(claim, polynomial)
        if step := self._simplified(claim):
            return self._by(lambda: step, cone, cuts)
        form = self._form(claim)
        if not system.outermost(form.polynomial):
            return by_subdividing(form, cone, system.curved, self.budget)
        if plan := cone.excluded(system.curved, claim):
            return plan
        self.budget.spend(len(polynomial))
        involved = self._involved(form.polynomial, cone)
        if free := [i for i in involved if cone.signs[i] is None]:
            return cone.by_sign(free[0], partial(self.plan, claim, cuts=cuts))
        for step_maker in islice(self._steps(claim, cone, involved), _MOST_STEPS):
            if plan := attempt(self._by, step_maker, cone, 0):
                return plan
        need(cuts > 0)
        if involved and all(cone.signs[i] == "le" for i in involved):  # set the apex aside
            return cone.by_sign(involved[0], partial(self.plan, claim, cuts=cuts))
        return cone.halves(*longest_edge(cone, involved), partial(self.plan, claim, cuts=cuts - 1))

    def _by(self, step_maker: Callable[[], Step], cone: Cone, cuts: int) -> Plan:
        premises, rule = step_maker()
        return following(rule, [self.plan(premise, cone, cuts) for premise in premises])

    def _homogeneous(self, claim: Claim) -> Claim:
        """The unit comes in once the other roots are gone."""
        if present(claim.polynomial) & (self.system.roots.keys() - {self.ring.unit}):
            return claim
        return claim.as_polynomial(self.ring.homogeneous(claim.polynomial))

    def _simplification(self, claim: Claim) -> Step | None:
        polynomial = self._form(claim).polynomial
        need(polynomial.total_degree() <= _HIGHEST_DEGREE)
        self.budget.spend(len(polynomial))
        for root in self.system.roots.values():
            if polynomial.degrees()[root.index] >= root.order:
                return root.reduction(claim, polynomial)
        return self._without_plain_factors(claim)

    def _without_plain_factors(self, claim: Claim) -> Step | None:
        polynomial = self.ring.affine(claim.polynomial)
        if polynomial.is_constant() or len(polynomial) > _LONGEST_FACTORED:
            return None
        known: list[tuple[Claim, int]] = []
        squares: list[tuple[Polynomial, int]] = []
        for factor, count in self._factors(polynomial):
            if sign := self.system.evident_sign(claim.op, factor):
                known.append((Claim(self.ring, claim.op, sign * factor), count))
            elif claim.op == "le" and count > 1:
                squares.append((factor, count // 2 * 2))
        if not known and not squares:
            return None
        removed = [*squares, *[(each.polynomial, count) for each, count in known]]
        rest = Claim(self.ring, claim.op, polynomial / prod(p**count for p, count in removed))

        def rule() -> Theorem:
            factors: list[Term] = [self.ring.written(p) ** count for p, count in squares]
            factors += [each.relation for each, count in known for _ in range(count)]
            return combination(claim.relation, (rest.relation, *factors))

        return Step([rest], cache(rule))

    def _factors(self, polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
        """In the powers of the roots that occur, so that no product of conjugates is undone."""
        strides = [1] * len(self.ring.generators)
        for i in self.system.roots.keys() & present(polynomial):
            strides[i] = gcd(*[int(exponents[i]) for exponents in polynomial.monoms()])
        found = polynomial.deflate(strides).factor()[1]
        return [(factor.inflate(strides), int(count)) for factor, count in found]

    def _steps(self, claim: Claim, cone: Cone, involved: list[int]) -> Iterator[Callable[[], Step]]:
        """Those whose premises hold at the sample points, the more promising ones first."""
        roots, points = self.system.outermost(self._form(claim).polynomial), self._points(cone)
        norms, tangents = [], []
        for root in roots:
            parts = self._parts(claim, root)
            self.budget.spend(sum(map(len, parts)))
            table = [[part(*point) for part in parts] for point in points]
            need(all(_holds(*row) for row in table))
            plain = [i for i, p in enumerate(parts) if p and all(row[i] >= 0 for row in table)]
            if len(plain) == sum(map(bool, parts)) > 1:
                for strict in plain if claim.op == "lt" else plain[:1]:
                    yield partial(termwise, claim, parts, strict)
            if isinstance(root, ImplicitRoot):
                yield from self._implicit_steps(claim, root, plain, points)
                continue
            for i in plain:
                is_greater = len(parts) == 2 and all(_holds(row[i], -row[1 - i]) for row in table)
                if is_greater or len(parts) == 3:
                    norms.append(partial(self._norm, claim, root, i))
                tangents.append(self._tangent_steps(claim, root, i, table, cone, involved))
        # Each cube root triples the degree of a product of conjugates.
        if sum(root.order > 2 and bool(root.inputs) for root in roots) > 1:
            yield from islice(chain(*tangents), 1)
        yield from chain(norms, *tangents)

    def _tangent_steps(
        self,
        claim: Claim,
        root: Root,
        lead: int,
        table: list[list[fmpq]],
        cone: Cone,
        involved: list[int],
    ) -> Iterator[Callable[[], Step]]:
        """The table has the values of the claim's parts at the sample points."""
        parts, order = self._parts(claim, root), root.order
        others = [i for i, part in enumerate(parts) if part and i != lead]
        if len(parts) != order or len(others) != 1 or not root.inputs:
            return
        (other,) = others
        if not (direction := {order - 1: -1, 1: 1}.get((other - lead) % order)):
            return
        roots = self.system.outermost(self._form(claim).polynomial)
        partners = [each for each in roots if each is not root and each.order == order]
        for partner in [None, *partners[-1:]]:
            if sides := attempt(interpolant, self.system, root, partner, cone, involved):
                x, y = sides[::direction]
                if all(
                    _holds(*tangent_terms(row[lead], row[other], x(*point), y(*point), order))
                    for row, point in zip(table, self._points(cone), strict=True)
                ):
                    yield partial(tangent_step, claim, parts[lead], parts[other], x, y, order)
                    return

    def _implicit_steps(
        self, claim: Claim, root: ImplicitRoot, plain: list[int], points: list[list[fmpq]]
    ) -> Iterator[Callable[[], Step]]:
        form = self._form(claim)
        if len(self._parts(claim, root)) == 2:
            yield from (partial(self._norm, claim, root, lead) for lead in plain[::-1])
            return
        for multiplier, linear in root.multipliers(form.polynomial):
            for sign in (1, -1):
                if all(sign * multiplier(*point) > 0 for point in points):
                    yield partial(root.euclid_step, form, sign * multiplier, sign * linear)

    def _norm_step(self, claim: Claim, root: Root, lead: int) -> Step:
        parts = self._parts(claim, root)
        self.budget.spend(sum(map(len, parts)) ** len(parts) // 200 ** (len(parts) - 1))
        return root.norm_step(claim, parts, lead)

    def _involved(self, polynomial: Polynomial, cone: Cone) -> list[int]:
        """The coordinates that the sign may depend on."""
        system = self.system
        unknowns = system.dependencies(present(polynomial))
        if not system.is_homogeneous(polynomial):
            unknowns.add(self.ring.unit)
        generators = [self.ring.generators[i] for i in unknowns - system.roots.keys()]
        return sorted(present(*map(cone.restricted, generators)))

    def _samples(self, cone: Cone) -> list[list[fmpq]]:
        """Points near the cone's middle, rays and edges, with the values of the roots."""
        random, size = Random(0), len(cone.signs)
        live = [i for i in range(size) if i not in self.system.roots and cone.signs[i] != "eq"]
        patterns = [{}, *[{i: 3000} for i in live]]
        patterns += [{i: 3000, j: 3000 if i < j else 100} for i, j in permutations(live, 2)]
        patterns += [{i: 3000, j: 100} for i, j in permutations(live, 2) if i < j]
        points = []
        for pattern in patterns:
            weights = {i: pattern.get(i, 1) * random.randint(20, 40) for i in live}
            point = [sum(w * cone.rays[i][k] for i, w in weights.items()) for k in range(size)]
            if completed := self.system.completed([fmpq(x) for x in point]):
                points.append(completed)
        return points


def _holds(*summands: fmpq) -> bool:
    """Whether the sum is nonnegative, but for the error in the roots."""
    return bool(sum(summands) >= -_TOLERANCE * sum(map(abs, summands)))
