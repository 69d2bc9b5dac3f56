"""Rational hypotheses, sorted by their use: signs, linear and curved constraints, and roots."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from operator import mul

from flint import fmpq

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.terms import ONE, Term, lt, number
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, joined, need
from gtproofs.prover.polynomials.cones import Cone
from gtproofs.prover.polynomials.implicit import ImplicitRoot
from gtproofs.prover.polynomials.rings import Budget, Claim, Plan, Polynomial, Ring, present
from gtproofs.prover.polynomials.roots import Root


class System:
    """Radicals are variables here: each has an order, and the rational term that is its power.

    With `by_scale`, an equation between two homogeneous parts is used to remove the unit, which
    keeps any symmetry. Other equations remove a variable in which they are linear.
    """

    def __init__(
        self,
        ring: Ring,
        hypotheses: Sequence[Term],
        radicals: Mapping[Term, tuple[int, Term]],
        by_scale: bool,
        budget: Budget,
    ) -> None:
        self.ring, self.budget = ring, budget
        self.orthant = Cone(ring)
        self.roots: dict[int, Root] = {}  # each before those that it depends on
        self.linear: list[Claim] = []
        self.curved: list[Claim] = []
        self.known: dict[Term, Plan] = {}  # by `Ring.relation`
        self.facts: list[Claim] = []
        for hypothesis in sorted(hypotheses, key=lambda h: (not forms.is_linear(h), h.op == "lt")):
            attempt(self._learn, hypothesis)
        for name, (order, power) in radicals.items():
            above, below = ring.field.quotient(power)
            sign = self.evident_sign("le", below) or self.evident_sign("le", above) or 1
            self._define(Root(ring, ring.terms.index(name), order, sign * below, sign * above))
        equations = [f for f in self.facts if f.op == "eq" and not self._is_definition(f)]
        unused = [
            fact
            for fact in map(self._without_surds, equations)
            if not (by_scale and self._fixes_scale(fact)) and not self._fixes_variable(fact)
        ]
        for fact in [fact for fact in self.facts if fact.op != "eq"]:
            self._constrain(fact)
        for fact in unused:
            self._constrain(self._weakened(fact, 1))
            self._constrain(self._weakened(fact, -1))
        self.linear.sort(key=lambda constraint: (len(constraint.polynomial), constraint.op == "le"))

    def _learn(self, hypothesis: Term) -> None:
        polynomial, factors = self.cleared(hypothesis, partial(self.evident_sign, "le"))
        need(not polynomial.is_constant())
        fact = self._derived(hypothesis.op, polynomial, lambda: [(hypothesis, *factors)])
        self.facts.append(fact)
        if fact.op != "eq" and len(polynomial) == polynomial.total_degree() == 1:
            (index,) = present(polynomial)
            if polynomial.leading_coefficient() > 0 and self.orthant.signs[index] != "lt":
                self.orthant = self.orthant.signed(index, fact.op)

    def cleared(
        self, relation: Term, sign_of: Callable[[Polynomial], int]
    ) -> tuple[Polynomial, list[Term]]:
        """The gap times its denominator, and that as a product of positive factors."""
        above, below = self.ring.field.quotient(gap(relation))
        parts = below.factor()[1]
        positive, factors = self.ring.one, []
        for factor, count in parts:
            if sign := (sign_of if count % 2 else partial(self.evident_sign, "lt"))(factor):
                positive *= (sign * factor) ** count
                factors += [lt(0, self.ring.written(sign * factor))] * int(count)
            else:
                positive *= factor ** (count + count % 2)
                factors.append(lt(0, self.ring.written(factor) ** int(count + count % 2)))
        return above * (positive / below), factors

    def _derived(
        self, op: str, polynomial: Polynomial, rows: Callable[[], Sequence[tuple[Term, ...]]]
    ) -> Claim:
        """Note a fact, with the summands that make it up."""
        fact, usual = Claim(self.ring, op, polynomial), self.ring.relation(op, polynomial)

        def proof() -> Theorem:
            scale = number(1 / forms.content(self.ring.affine(polynomial)))
            return combination(usual, *[(*row, scale) for row in rows()])

        if usual.variables:
            self.known.setdefault(usual, proof)
        return fact

    def _weakened(self, equation: Claim, side: int) -> Claim:
        rows = [(equation.relation, number(side))]
        return self._derived("le", side * equation.polynomial, lambda: rows)

    def recalled(self, relation: Term) -> Theorem | None:
        """A proof of a relation that is a multiple of a known one."""
        above, below = self.ring.field.quotient(gap(relation))
        if not below.is_one() or above.is_zero():
            return None
        kinds = {"lt": [("lt", 1)], "le": [("le", 1), ("lt", 1)], "eq": [("eq", 1), ("eq", -1)]}
        for op, side in kinds[relation.op]:
            if (usual := self.ring.relation(op, side * above)) in self.known:
                if usual is relation:
                    return self.known[usual]()
                step = combination(relation, (usual, number(side * forms.content(above))))
                return joined(step, self.known[usual]())
        return None

    def evident_sign(self, op: str, polynomial: Polynomial) -> int:
        """1 or -1 if the terms or a hypothesis show the sign, and otherwise 0."""
        for sign in (1, -1):
            if self.orthant.is_plain(op, sign * polynomial):
                return sign
        for fact in self.facts:
            if fact.op in (op, "lt") and len(fact.polynomial) == len(polynomial):
                ratio = fact.polynomial.leading_coefficient() / polynomial.leading_coefficient()
                if fact.polynomial == ratio * polynomial:
                    return 1 if ratio > 0 else -1
        return 0

    def _without_surds(self, equation: Claim) -> Claim:
        """Multiplied by its conjugates, if it has square roots of numbers."""
        for root in self.roots.values():
            if root.order == 2 and not root.inputs and root.index in present(equation.polynomial):
                even, odd = root.conjugate_parts(equation.polynomial)
                if even:
                    rows = [(equation.relation, self.ring.written(even - odd))]
                    product = self._derived("eq", even**2 - odd**2, partial(list, rows))
                    equation = self._reduced(product, product.polynomial, root)
        return equation

    def _is_definition(self, fact: Claim) -> bool:
        equations = (root.equation.polynomial for root in self.roots.values())
        return any((fact.polynomial % equation).is_zero() for equation in equations)

    def _define(self, root: Root) -> None:
        roots = {root.index: root, **self.roots}
        self.roots = roots
        self.roots = dict(sorted(roots.items(), key=lambda r: -len(self._below(r[0]))))

    def _below(self, index: int) -> set[int]:
        """The roots that must outlast this one."""
        inner = self.dependencies({index}) & self.roots.keys()
        return inner if index == self.ring.unit else inner | {self.ring.unit}

    def _fixes_scale(self, fact: Claim) -> bool:
        ring, unit = self.ring, self.ring.unit
        parts = forms.by_degree(ring.homogeneous(fact.polynomial), unit)
        if unit in self.roots or len(parts) < 2 or present(fact.polynomial) & self.roots.keys():
            return False
        if not (sign := self.evident_sign("lt", parts[-1])):
            return False
        order, leading = len(parts) - 1, sign * parts[-1]
        lower = leading * ring.generators[unit] ** order - sign * ring.homogeneous(fact.polynomial)
        signs = [sign * self.evident_sign("le", part) for part in parts if part]
        if any(parts[1:-1]) and (order > 3 or 0 in signs or signs != sorted(signs)):
            return False
        root = (ImplicitRoot if any(parts[1:-1]) else Root)(ring, unit, order, leading, lower)
        self._define(root)
        rows = [root.scaling(1), (root.equation.relation, -ONE)]
        self.facts.append(self._derived("lt", root.radicand, lambda: rows))
        return True

    def _fixes_variable(self, fact: Claim) -> bool:
        taken = self.roots.keys() | self.dependencies(present(fact.polynomial) & self.roots.keys())
        if self.ring.unit in self.roots:
            taken |= self.roots[self.ring.unit].inputs
        choices = []
        for index in sorted(present(fact.polynomial) - taken):
            rest, slope, *higher = forms.by_degree(fact.polynomial, index)
            if not higher and (sign := self.evident_sign("lt", slope)):
                choices.append(Root(self.ring, index, 1, sign * slope, -sign * rest))
        if choices:  # best is one that has no sign to keep
            self._define(min(choices, key=lambda root: bool(self.orthant.signs[root.index])))
        return bool(choices)

    def _constrain(self, fact: Claim) -> None:
        """Keep an inequality, if the equations rid it of roots."""
        for root in self.roots.values():
            form = fact.polynomial
            if root.index == self.ring.unit:
                form = self.ring.homogeneous(form)
            if form.degrees()[root.index] >= root.order:
                fact = self._reduced(fact, form, root)
        form = self.ring.homogeneous(fact.polynomial)
        if present(form) & self.roots.keys() or self.ring.affine(form).is_constant():
            return
        if form.total_degree() == 1:
            self.linear.append(fact.as_polynomial(form))
        elif not self.orthant.is_plain(fact.op, form):
            self.curved.append(fact.as_polynomial(form))

    def _reduced(self, fact: Claim, form: Polynomial, root: Root) -> Claim:
        rest, count = root.remainder(form)
        zero = rest - form * root.coefficient**count
        return self._derived(
            fact.op, rest, lambda: [(fact.relation, *root.scaling(count)), root.multiple(zero)]
        )

    def dependencies(self, indices: Iterable[int]) -> set[int]:
        """These generators, and those that the roots among them are made from."""
        found = set(indices)
        return found.union(
            *[self.dependencies(self.roots[i].inputs) for i in found & {*self.roots}]
        )

    def outermost(self, polynomial: Polynomial) -> list[Root]:
        """The roots in it that no other depends on. Constants, which tend to cancel, come last."""
        roots = [self.roots[i] for i in sorted(present(polynomial) & self.roots.keys())]
        inner = self.dependencies(i for root in roots for i in root.inputs)
        return sorted((r for r in roots if r.index not in inner), key=lambda root: not root.inputs)

    def is_homogeneous(self, polynomial: Polynomial) -> bool:
        """With each root given the degree that its equation implies."""
        weights = [fmpq(1)] * len(self.ring.generators)

        def degrees(each: Polynomial) -> set[fmpq]:
            return {sum(map(mul, weights, exponents)) for exponents in each.monoms()}

        used = [r for i, r in self.roots.items() if i in self.dependencies(present(polynomial))]
        for root in reversed(used):
            above, below = degrees(root.radicand), degrees(root.coefficient)
            if len(above) != 1 or len(below) != 1:
                return False
            weights[root.index] = (above.pop() - below.pop()) / root.order
        return len(degrees(polynomial)) == 1

    def completed(self, point: list[fmpq]) -> list[fmpq] | None:
        """The point of the domain on this ray, with the values of the roots, if there is one."""
        unit = self.ring.unit
        if any(constraint.polynomial(*point) < 0 for constraint in self.curved):
            return None
        scale = self.roots[unit].value(point) if unit in self.roots else point[unit]
        if not scale or scale < 0:
            return None
        point = [fmpq(1) if i == unit else x / scale for i, x in enumerate(point)]
        for index, root in reversed(self.roots.items()):
            if (value := root.value(point) if index != unit else fmpq(1)) is None:
                return None
            point[index] = value
        return point
