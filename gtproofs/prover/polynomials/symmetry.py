"""Without loss of generality: one proof serves all the orders of the variables that are alike."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise, permutations, starmap

from gtproofs.kernel.algebra import combination, gap
from gtproofs.kernel.logic import cases
from gtproofs.kernel.terms import Term, opposite, substitute
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover.context import joined
from gtproofs.prover.polynomials.rings import Claim, Plan, Polynomial, present, signed_content
from gtproofs.prover.polynomials.systems import System

_MOST_VARIABLES = 5
_Order = tuple[int, ...]  # of generators, from the least
_Renaming = dict[int, int]


def by_symmetry(system: System, goal: Term, work: Callable[[list[Claim]], Plan]) -> Plan:
    """`work` proves the goal, given some linear constraints more."""
    ring, sides = system.ring, system.ring.field.quotient(gap(goal))
    indices = sorted(system.dependencies(present(*sides)) - {ring.unit, *system.roots})[::-1]
    group = list(_symmetries(system, indices, sides)) if len(indices) <= _MOST_VARIABLES else []
    if len(group) < 2:
        return work([])
    moved = [i for i in indices if any(renaming[i] != i for renaming in group)]

    sources: dict[_Order, tuple[_Order, _Renaming, Plan]] = {}

    def rise(low: int, high: int) -> Polynomial:
        return ring.generators[high] - ring.generators[low]

    @cache
    def below(low: int, high: int) -> Term:
        return ring.relation("le", rise(low, high))

    def given(order: _Order) -> Plan:
        """A proof that assumes the first few variables to be in this order."""
        if order in sources:
            return partial(renamed, order)
        if len(order) == len(moved):
            plan = work([Claim(ring, "le", rise(*pair)) for pair in pairwise(order)])
        else:
            new = moved[len(order)]
            plans = [given((*order[:i], new, *order[i:])) for i in range(len(order), -1, -1)]
            plan = partial(inserting, order, new, plans[::-1])
        plan = cache(plan)
        sources.update({tuple(each[i] for i in order): (order, each, plan) for each in group})
        return plan

    def inserting(order: _Order, new: int, plans: list[Plan]) -> Theorem:
        proof = plans[0]()
        for old, plan in zip(order, plans[1:], strict=True):
            weak = combination(below(new, old), (opposite(below(old, new)),))
            proof = cases(below(old, new), plan(), joined(proof, weak))
        return proof

    def renamed(order: _Order) -> Theorem:
        source, renaming, plan = sources[order]
        names = {ring.terms[i]: ring.terms[j] for i, j in renaming.items() if i != j}
        proof = instantiate(plan(), tuple(names.items()))
        if proof.conclusion is not goal:
            proof = joined(combination(goal, (proof.conclusion,)), proof)
        used = [substitute(below(*pair), names) for pair in pairwise(source)]
        links = zip(used, starmap(below, pairwise(order)), strict=True)
        return joined(proof, *[combination(a, (b,)) for a, b in links if a is not b])

    return given((moved[0],))


def _symmetries(
    system: System, indices: Sequence[int], sides: Sequence[Polynomial]
) -> Iterator[_Renaming]:
    """The permutations that fix the goal and the hypotheses, with those of the radicals."""
    ring = system.ring
    if any(root.order == 1 for index, root in system.roots.items() if index != ring.unit):
        return  # a variable that was solved for is no longer like the others

    def image(polynomial: Polynomial, renaming: _Renaming) -> Polynomial:
        places = range(len(ring.generators))
        return polynomial.compose(*[ring.generators[renaming.get(i, i)] for i in places])

    def key(op: str, polynomial: Polynomial) -> tuple[str, str]:
        scale = signed_content(polynomial)
        return op, str(polynomial / (scale if op == "eq" else abs(scale)))

    facts = {key(fact.op, fact.polynomial) for fact in system.facts}
    radicals = [root for index, root in reversed(system.roots.items()) if index != ring.unit]
    for images in permutations(indices):
        renaming = dict(zip(indices, images, strict=True))
        if any(ring.terms[i].op != ring.terms[j].op for i, j in renaming.items()):
            continue
        for root in radicals:
            above, below = image(root.radicand, renaming), image(root.coefficient, renaming)
            for other in radicals:
                is_free = other.order == root.order and other.index not in renaming.values()
                if is_free and above * other.coefficient == below * other.radicand:
                    renaming[root.index] = other.index
                    break
        if len(renaming) < len(indices) + len(radicals):
            continue
        if image(sides[0], renaming) * sides[1] == image(sides[1], renaming) * sides[0] and all(
            key(fact.op, image(fact.polynomial, renaming)) in facts for fact in system.facts
        ):
            yield renaming
