"""Terms as quotients of polynomials in their non-arithmetic parts.

Wherever the term is defined, the denominator is not zero and the quotient is its value.
"""

from functools import lru_cache
from math import lcm
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from gtproofs.kernel.terms import Term, is_variable
from gtproofs.kernel.theorems import require

Quotient: TypeAlias = tuple[fmpq_mpoly, fmpq_mpoly]

LARGEST_EXPONENT = 128  # a power with a larger numerator or denominator is left whole
_LARGEST_DEGREE = 1000
_LARGEST_PRODUCT = 2_000_000
_LARGEST_BITS = 200_000


def is_small(exponent: fmpq) -> bool:
    return abs(exponent.p) <= LARGEST_EXPONENT and exponent.q <= LARGEST_EXPONENT


def is_arithmetic(term: Term) -> bool:
    """Whether this is a literal, sum, product or small whole power."""
    return term.op in ("num", "add", "mul") or _root_order(term) == 1


def is_root(term: Term) -> bool:
    return _root_order(term) > 1


def _root_order(term: Term) -> int:
    small = term.op == "pow" and term.args[1].op == "num" and is_small(term.args[1].data)
    return int(term.args[1].data.q) if small else 0


@lru_cache(maxsize=100_000)
def leaves(term: Term) -> frozenset[Term]:
    """The outermost non-arithmetic parts, and those inside the roots among them."""
    if is_arithmetic(term):
        return frozenset().union(*map(leaves, term.args))
    return leaves(term.args[0]) | {term} if is_root(term) else frozenset([term])


@lru_cache(maxsize=100_000)
def rank(term: Term) -> tuple[int, str, int]:
    """A fixed order in which a term comes after its parts."""
    depth = 1 + max((rank(arg)[0] for arg in term.args), default=0)
    return depth, term.data if is_variable(term) else "", hash(term)


class Field:
    """Generator i stands for bases[i]^(1/orders[i]). Outer parts come first."""

    def __init__(self, *terms: Term) -> None:
        orders: dict[Term, int] = {}
        for leaf in frozenset().union(*map(leaves, terms)):
            base, order = (leaf.args[0], _root_order(leaf)) if is_root(leaf) else (leaf, 1)
            orders[base] = lcm(orders.get(base, 1), order)
        self.bases = sorted(orders, key=rank, reverse=True)
        self.orders = [orders[base] for base in self.bases]
        require(max(self.orders, default=1) <= _LARGEST_DEGREE, "the roots are too high")
        self.ring = fmpq_mpoly_ctx.get(("x", max(len(orders), 1)), "lex")
        self.one = self.ring.constant(1)
        self._roots = dict(zip(self.bases, zip(self.ring.gens(), self.orders), strict=False))  # noqa: B905
        self._known: dict[Term, Quotient] = {}
        self._vanishing: list[fmpq_mpoly] = []
        for base in reversed(self.bases):
            generator, order = self._roots[base]
            if is_arithmetic(base) or is_root(base):
                above, below = self.quotient(base)
                self._vanishing.insert(0, generator**order * below - above)
            else:
                self._known[base] = generator**order, self.one

    def quotient(self, term: Term) -> Quotient:
        if (known := self._known.get(term)) is None:
            above, below = self._expanded(term)
            for zero in self._vanishing:
                above, below = above % zero, below % zero
            require(not below.is_zero(), "division by zero")
            if not below.is_one():
                common = above.gcd(below)
                common *= below.leading_coefficient()
                above, below = above / common, below / common
            known = self._known[term] = above, below
        return known

    def _expanded(self, term: Term) -> Quotient:
        if term.op == "num":
            return self.ring.constant(term.data), self.one
        if term.op == "pow":
            base, exponent = term.args[0], term.args[1].data
            if exponent.q == 1:
                above, below = self.quotient(base)
            else:
                above, order = self._roots[base]
                below, exponent = self.one, exponent * order
            if exponent < 0:
                above, below = below, above
            return self._power(above, abs(int(exponent))), self._power(below, abs(int(exponent)))
        above, below = self.quotient(term.args[0])
        for top, bottom in map(self.quotient, term.args[1:]):
            if term.op == "mul":
                above, below = _times(above, top), _times(below, bottom)
            elif below == bottom:
                above = above + top
            else:
                common = below.gcd(bottom)
                above = _times(above, bottom / common) + _times(top, below / common)
                below = _times(below, bottom / common)
        return above, below

    def _power(self, base: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
        if base.is_one():
            return base
        bits = max((c.height_bits() for c in base.coeffs()), default=0)
        require(bits * exponent <= _LARGEST_BITS, "the coefficients are too large")
        result = self.one
        for _ in range(exponent):
            result = _times(result, base)
        return result


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    if left.is_one() or right.is_one():
        return right if left.is_one() else left
    require(len(left) * len(right) <= _LARGEST_PRODUCT, "the polynomials are too long")
    require(left.total_degree() + right.total_degree() <= _LARGEST_DEGREE, "the degree is too high")
    return left * right


@lru_cache(maxsize=20_000)
def vanishes(term: Term) -> bool:
    """Whether arithmetic alone makes the term zero wherever it is defined."""
    return Field(term).quotient(term)[0].is_zero()
