"""New variables for radicals and absolute values, which make a statement rational."""

from collections.abc import Sequence
from functools import lru_cache
from math import lcm

from flint import fmpq

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.fractions import is_arithmetic, is_root, rank
from gtproofs.kernel.terms import (
    COMPARISONS,
    Term,
    build,
    eq,
    fresh,
    is_variable,
    le,
    power,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem, instantiate
from gtproofs.prover.context import joined, need


@lru_cache(maxsize=50_000)
def is_algebraic(term: Term) -> bool:
    """Whether it is made from variables by arithmetic, radicals and absolute values."""
    is_known = is_arithmetic(term) or is_root(term) or term.op in ("abs", *COMPARISONS)
    return is_variable(term) or (is_known and all(map(is_algebraic, term.args)))


class Radicals:
    """The root of a variable replaces that variable. Other roots are defined by equations."""

    def __init__(self, relations: Sequence[Term]) -> None:
        self.values: dict[Term, Term] = {}
        self.powers: dict[Term, tuple[int, Term]] = {}  # each name's order, and that power of it
        self.definitions: list[Term] = []
        self._names: dict[Term, tuple[Term, int]] = {}  # by the base or absolute value
        orders: dict[Term, int] = {}
        for part in subterms(*relations):
            if is_root(part):
                orders[part.args[0]] = lcm(orders.get(part.args[0], 1), int(part.args[1].data.q))
            elif part.op == "abs":
                orders[part] = 1
        for base in sorted(orders, key=rank):
            order = orders[base]
            name = fresh(f"r{len(self.values) + 1}", *relations)
            if base.op == "abs":
                self.powers[name] = 2 * order, self.rational(base.args[0]) ** 2
            elif not is_variable(base):
                self.powers[name] = order, self.rational(base)
            self._names[base], self.values[name] = (name, order), power(base, fmpq(1, order))
            self.definitions.append(le(0, name))
        self.definitions += [eq(name**k, value) for name, (k, value) in self.powers.items()]

    def rational(self, term: Term) -> Term:
        if not self._names:
            return term
        if is_root(term):
            name, order = need(self._names.get(term.args[0]))
            return name ** (term.args[1].data * order)
        if term in self._names and (is_variable(term) or term.op == "abs"):
            name, order = self._names[term]
            return name**order
        return build(term.op, *map(self.rational, term.args)) if term.args else term

    def original(self, term: Term) -> Term:
        return substitute(term, self.values) if self.values else term

    def restored(self, theorem: Theorem, goal: Term) -> Theorem:
        """The goal, from a proof of its rational form."""
        names = theorem.conclusion.variables.union(*[h.variables for h in theorem.hypotheses])
        if pairs := tuple(pair for pair in self.values.items() if pair[0] in names):
            theorem = instantiate(theorem, pairs)
        if theorem.conclusion is goal:
            return theorem
        return joined(combination(goal, (theorem.conclusion,)), theorem)
