"""A variable that grows, and what holds from some point on.

Every theorem made here rests on the scope's hypotheses and on thresholds, which are hypotheses
`N <= t` with an N that does not move.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, cmp_to_key
from typing import TYPE_CHECKING, Any, TypeVar

from flint import arb, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.operators import log
from gtproofs.kernel.terms import COMPARISONS, ONE, ZERO, Term, add, eq, le, lt, mul
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.values import enclose
from gtproofs.logic.deduction import resting_on, using
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.monomials import is_weight, level, over, powers
from gtproofs.prover.context import Context, Failed, need
from gtproofs.prover.search import Search
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope

if TYPE_CHECKING:
    from gtproofs.prover.asymptotics.expansions import Expansion

_Result = TypeVar("_Result")
PRECISIONS = (1, 2, 3, 4, 6, 9, 13)  # how many terms an expansion keeps
_FAR = 16  # where the general search takes t to begin: log(log(t)) has passed 1


def value_of(constant: Term) -> arb | None:
    """A ball around a term with no variables."""
    with suppress(Undefined, Unsettled):
        return None if constant.free else arb(enclose(constant, {}))
    return None


class Approach:
    """`moving` has t, and any variable that an equation of the scope ties to it. Bounds and
    thresholds may not depend on the `uniform` variables."""

    def __init__(
        self, scope: Scope, t: Term, moving: Iterable[Term] = (), uniform: Iterable[Term] = ()
    ) -> None:
        self.scope, self.t = scope, t
        self.moving, self.uniform = frozenset([t, *moving]), frozenset(uniform)
        self.exponentials: set[Term] = set()  # the generators that are not levels or weights
        self.oscillating: set[Term] = set()  # bounded terms such as sin(t), which are coefficients
        self.doubtful: list[Term] = []  # coefficients whose sign was wanted, and not found
        self.kept = scope.hypotheses  # what a theorem may assume
        self.steps: dict[Term, Expansion] = {}  # small terms, with the expansions that show it
        self.known: dict[Term, Theorem] = {}
        self._cache: dict[Any, Any] = {}

    def expand(self, term: Term, precision: int) -> Expansion:
        raise NotImplementedError

    def prove(self, goal: Term) -> Theorem:
        """That the goal holds eventually. Raises Failed."""
        raise NotImplementedError

    def resolved(
        self, term: Term, is_enough: Callable[[Expansion], Any] | None = None, least: int = 1
    ) -> Expansion:
        """The first expansion that is exact or enough; by default, that has a leading term."""
        errors: list[Term] = []
        for precision in (least, *[p for p in PRECISIONS if p > least]):
            found = self.expand(term, precision)
            if not found.error or (is_enough(found) if is_enough else found.parts):
                return found
            errors.append(found.error)
            need(errors[-3:] != [found.error] * 3)  # more terms have stopped helping
        raise Failed

    def close(self, theorem: Theorem, *lemmas: Theorem) -> Theorem:
        """Discharge all hypotheses but those of the scope and the thresholds."""
        theorem = resting_on(theorem, *lemmas)
        wanted = [h for h in theorem.hypotheses - self.kept if not self.is_threshold(h)]
        return using(theorem, *map(self.prove, sorted(wanted, key=rank)))

    def keep(self, theorem: Theorem, *lemmas: Theorem) -> Term:
        """The conclusion, which `prove` knows from now on."""
        if theorem.conclusion not in self.known:
            self.known[theorem.conclusion] = self.close(theorem, *lemmas)
        return theorem.conclusion

    def once(self, function: Callable[..., _Result], *inputs: Any) -> _Result:
        """`function(self, *inputs)`, with its result or failure remembered."""
        key = (function, *inputs)
        if key not in self._cache:
            self._cache[key] = None
            self._cache[key] = (function(self, *inputs),)
        if self._cache[key] is None:
            raise Failed
        return self._cache[key][0]

    @cached_property
    def far(self) -> Scope:
        return self.scope.assuming(le(_FAR, self.t))

    @cached_property
    def context(self) -> Context:
        """What arithmetic knows of the parameters."""
        stated = (fact.conclusion for fact in self.scope.facts)
        plain = (r for r in stated if r.op in COMPARISONS and not forms.is_opaque(r))
        return Search.of(frozenset(r for r in plain if not self.moves(r)))

    def moves(self, term: Term) -> bool:
        return not self.moving.isdisjoint(term.variables)

    def is_fixed(self, term: Term) -> bool:
        return not self.moves(term) and self.uniform.isdisjoint(term.variables)

    def is_threshold(self, relation: Term) -> bool:
        return (
            relation.op == "le" and relation.args[1] is self.t and self.is_fixed(relation.args[0])
        )

    def is_coefficient(self, term: Term) -> bool:
        if not self.moves(term) or term in self.oscillating:
            return True
        is_open = bool(self.oscillating and term.args) and term.op not in forms.OPAQUE
        return is_open and all(map(self.is_coefficient, term.args))

    def is_generator(self, term: Term) -> bool:
        return level(term, self.t) is not None or term in self.exponentials

    def is_monomial(self, term: Term) -> bool:
        bases = (f.args[0] if _is_rational_power(f) else f for f in forms.multiplicands(term))
        return all(self.is_generator(base) or is_weight(base) for base in bases)

    def sign(self, coefficient: Term) -> int:
        """1 or -1, or 0 if neither can be shown."""
        if coefficient.op == "num":
            return (coefficient.data > 0) - (coefficient.data < 0)
        return self.once(_sign, coefficient)

    def sure_sign(self, coefficient: Term) -> int:
        if not (sign := self.sign(coefficient)):
            self.doubtful.append(coefficient)
            raise Failed
        return sign

    def is_zero(self, coefficient: Term) -> bool:
        return coefficient is ZERO or (coefficient.op != "num" and self.once(_is_zero, coefficient))

    def growth(self, monomial: Term) -> int:
        """1 if it grows, -1 if it vanishes, and 0 if it is constant."""
        return self.once(_growth, monomial)

    def compare(self, left: Term, right: Term) -> int:
        return 0 if left is right else self.growth(over(left, right))

    def descending(self, monomials: Iterable[Term]) -> list[Term]:
        return sorted(monomials, key=cmp_to_key(self.compare), reverse=True)


def _is_rational_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num"


def _sign(approach: Approach, coefficient: Term) -> int:
    if (value := value_of(coefficient)) is not None:
        return (value > 0) - (value < 0)
    scope = approach.scope if approach.is_fixed(coefficient) else approach.far
    goals = {1: lt(0, coefficient), -1: lt(coefficient, 0)}
    for depth in (SIDE, ARITHMETIC):
        for sign, goal in goals.items():
            if theorem := scope.find(goal, depth):
                approach.known[goal] = theorem
                return sign
    return 0


def _is_zero(approach: Approach, coefficient: Term) -> bool:
    """Normal forms make most zeros plain. The rest show in floats, or follow from an equation."""
    equations = (h for h in approach.context.hypotheses if h.op == "eq")
    if not any(h.variables & coefficient.variables for h in equations):
        names = sorted(coefficient.variables, key=rank)
        point = {v: 3 + i if v.op == "integer" else 0.371 + 0.093 * i for i, v in enumerate(names)}
        sizes = [
            approximate(part, point) for part in forms.summands(forms.fraction(coefficient)[0])
        ]
        if not abs(sum(sizes)) <= 1e-11 * (sum(map(abs, sizes)) if sizes[1:] else 1):
            return False
    return bool(approach.scope.find(eq(coefficient, 0), ARITHMETIC))


def _growth(approach: Approach, monomial: Term) -> int:
    exponents, t = {g: q for g, q in powers(monomial).items() if not is_weight(g)}, approach.t
    if approach.exponentials.isdisjoint(exponents):
        first = exponents[min(exponents, key=rank)] if exponents else fmpq(0)
        return (first > 0) - (first < 0)
    logarithm: dict[Term, Term] = {}
    for generator, exponent in exponents.items():
        factors = forms.multiplicands(
            generator.args[0] if generator.op == "exp" else log(generator)
        )
        scale = mul(*[f for f in factors if t in f.variables])
        share = mul(exponent * ONE, *[f for f in factors if t not in f.variables])
        logarithm[scale] = forms.collected(add(logarithm.get(scale, ZERO), share))
    for scale in approach.descending(logarithm):
        if not approach.is_zero(logarithm[scale]):
            return approach.sure_sign(logarithm[scale])
    return 0
