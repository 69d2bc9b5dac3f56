"""The sign of a polynomial in variables and roots, on a cone.

Roots are removed one at a time, by steps that need the signs of simpler polynomials. Sample points
show which step can serve on the whole cone, and where none can the cone is cut in two.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import permutations
from math import prod
from random import Random

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.terms import Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import attempt, need
from gtproofs.prover.polynomials.cones import Cone
from gtproofs.prover.polynomials.rings import Claim, Plan, Polynomial, following, present
from gtproofs.prover.polynomials.roots import Root, Step, termwise
from gtproofs.prover.polynomials.subdividing import by_subdividing, longest_edge
from gtproofs.prover.polynomials.systems import System

_DEEPEST = 7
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

    def plan(self, claim: Claim, cone: Cone, depth: int = 0) -> Plan:
        polynomial, system = claim.polynomial, self.system
        if system.orthant.is_plain(claim.op, polynomial):
            return lambda: system.orthant.proof(claim, polynomial)
        if step := self._simplified(claim):
            return self._by(step, cone, depth)
        form = self._form(claim)
        if not (roots := system.outermost(form.polynomial)):
            return by_subdividing(form, cone, system.curved, self.budget)
        if plan := cone.excluded(system.curved, claim):
            return plan
        self.budget.spend(len(polynomial))
        deeper = partial(self.plan, claim, depth=depth + 1)
        involved = self._involved(form.polynomial, cone)
        if free := [i for i in involved if cone.signs[i] is None]:
            return cone.by_sign(free[0], partial(self.plan, claim, depth=depth))
        for make in self._steps(claim, roots, self._points(cone)):
            if plan := attempt(lambda: self._by(make(), cone, depth)):  # noqa: B023
                return plan
        need(depth < _DEEPEST)
        return cone.halves(*longest_edge(cone, involved), deeper)

    def _by(self, step: Step, cone: Cone, depth: int) -> Plan:
        return following(step.rule, [self.plan(each, cone, depth) for each in step.premises])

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
        for factor, count in polynomial.factor()[1]:
            if sign := self.system.evident_sign(claim.op, factor):
                known.append((Claim(self.ring, claim.op, sign * factor), int(count)))
            elif claim.op == "le" and count > 1:
                squares.append((factor, int(count) // 2 * 2))
        if not known and not squares:
            return None
        removed = [*squares, *[(each.polynomial, count) for each, count in known]]
        rest = Claim(self.ring, claim.op, polynomial / prod(p**count for p, count in removed))

        def rule() -> Theorem:
            factors: list[Term] = [self.ring.written(p) ** count for p, count in squares]
            factors += [each.relation for each, count in known for _ in range(count)]
            return combination(claim.relation, (rest.relation, *factors))

        return Step([rest], cache(rule))

    def _steps(
        self, claim: Claim, roots: Sequence[Root], points: Sequence[list[fmpq]]
    ) -> Iterator[Callable[[], Step]]:
        """Those whose premises hold at the points, the cheaper ones first."""
        later = []
        for root in roots:
            parts = self._parts(claim, root)
            self.budget.spend(sum(map(len, parts)))
            table = [[part(*point) for part in parts] for point in points]
            slacks = [sum(map(abs, row)) * _TOLERANCE for row in table]
            rows = list(zip(table, slacks, strict=True))
            need(all(sum(row) >= -slack for row, slack in rows))
            plain = [i for i, p in enumerate(parts) if p and all(r[i] >= -s for r, s in rows)]
            if len(plain) == sum(map(bool, parts)):
                for strict in plain if claim.op == "lt" else plain[:1]:
                    yield partial(termwise, claim, parts, strict)
            for i in plain if len(parts) <= 3 else []:
                if len(parts) == 3 or all(2 * row[i] - sum(row) >= -slack for row, slack in rows):
                    later.append(partial(self._norm, claim, root, i))
        yield from later[:2]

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
