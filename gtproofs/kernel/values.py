"""The rigorous value of a term at a point: an exact rational where that is cheap, else a ball."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import add, mul
from typing import TypeAlias, TypeVar

from flint import arb, ctx, fmpq, fmpz

from gtproofs.kernel.terms import COMPARISONS, Term, build

Value: TypeAlias = fmpq | arb
_Answer = TypeVar("_Answer")

EXACT_BITS = 100_000  # a rational larger than this becomes a ball
_EXACT_FACTORIAL = 3000
_FIRST_PRECISION = 96
LAST_PRECISION = 6144


class Undefined(Exception):
    """The term is certainly undefined at this point. `args[0]` is the subterm at fault."""


class Unsettled(Exception):
    """Neither a value nor undefinedness was established at this precision."""


def sign(value: Value) -> int:
    """-1, 0 or 1. Overlapping balls compare False both ways, so each case is tested positively."""
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise Unsettled


def settle(attempt: Callable[[], _Answer], last_precision: int = LAST_PRECISION) -> _Answer:
    """Repeat at rising precision while the attempt raises Unsettled, up to a cap."""
    precision = _FIRST_PRECISION
    while True:
        try:
            with ctx.workprec(precision):
                return attempt()
        except Unsettled:
            if precision >= last_precision:
                raise
            precision *= 4


def enclose(term: Term, point: Mapping[Term, Value | int], digits: int = 15) -> Value:
    """The value, good to `digits` significant digits. Raises Undefined or Unsettled."""
    bits = digits * 10 // 3 + 8

    def attempt() -> Value:
        value = Evaluator(point).value(term)
        if isinstance(value, arb) and value.rel_accuracy_bits() < bits:
            raise Unsettled
        return value

    return settle(attempt, max(LAST_PRECISION, 4 * bits))


class Evaluator:
    """Values at one point and the current precision. A ball in the point stands for all of it."""

    def __init__(self, point: Mapping[Term, Value | int]) -> None:
        self.point = point
        self._known: dict[Term, Value] = {
            name: value if isinstance(value, arb) else fmpq(value) for name, value in point.items()
        }

    def value(self, term: Term) -> Value:
        if (value := self._known.get(term)) is None:
            value = self._known[term] = _tidied(self._compute(term))
        return value

    def holds(self, relation: Term) -> bool:
        """Whether a comparison is true. Raises Undefined if either side is."""
        if relation.op not in COMPARISONS:
            raise Unsettled
        left, right = relation.args
        low, high = self.value(left), self.value(right)
        if relation.op == "le" and isinstance(gap := high - low, arb) and gap >= 0:
            return True
        order = 0 if left is right else sign(high - low)
        return {"lt": order > 0, "le": order >= 0, "eq": order == 0, "ne": order != 0}[relation.op]

    def other(self, term: Term) -> Value:
        """Terms that need more than a point, such as sums over a distribution."""
        raise Unsettled

    def _compute(self, term: Term) -> Value:
        op = term.op
        if op == "num":
            return term.data
        if op == "ite":
            return self.value(term.args[1 if self.holds(term.args[0]) else 2])
        if op not in _OPERATIONS:
            return self.other(term)
        if op == "tan" and self._known.get(build("cos", *term.args)) == 0:
            raise Undefined(term)  # balls cannot see a pole, but the point may state the cosine
        values = [self.value(arg) for arg in term.args]
        try:
            return _OPERATIONS[op](*values)
        except Undefined:
            raise Undefined(term) from None


def _tidied(value: Value) -> Value:
    if not isinstance(value, arb):
        return value if value.height_bits() <= EXACT_BITS else arb(value)
    if not value.is_finite():
        raise Unsettled
    if value.is_exact():
        mantissa, exponent = value.man_exp()
        if abs(exponent) <= 1000:
            return mantissa * fmpq(2) ** int(exponent)
    return value


def _integer(value: Value) -> fmpz | None:
    """The integer that this certainly is, or None if it certainly is none."""
    if not isinstance(value, arb):
        return value.p if value.q == 1 else None
    if value.contains_integer():
        raise Unsettled
    return None


def _power(base: Value, exponent: Value) -> Value:
    if not isinstance(exponent, arb) and exponent.q == 1 and exponent >= 0:
        return _natural_power(base, exponent.p)
    side = sign(base)
    if side == 0:
        if (exponent_side := sign(exponent)) < 0:
            raise Undefined
        return fmpq(exponent_side == 0)
    if side < 0 and _integer(exponent) is None:
        raise Undefined
    if not isinstance(exponent, arb):
        if exponent.q == 1:
            return _natural_power(1 / base, -exponent.p)
        if not isinstance(base, arb) and exponent.q <= 64:
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree == base:
                return _power(root, fmpq(exponent.p))
    return arb(base) ** arb(exponent)


def _natural_power(base: Value, exponent: fmpz) -> Value:
    if exponent == 0:
        return fmpq(1)
    if not isinstance(base, arb):
        if base.q == 1 and abs(base) <= 1:
            return base if exponent % 2 else abs(base)
        if base.height_bits() * exponent <= EXACT_BITS:
            return base ** int(exponent)
    ball = arb(base)
    if ball > 0:
        return ball**exponent
    if ball < 0:
        return (-ball) ** exponent * (-1 if exponent % 2 else 1)
    # Arb's power of a ball around zero is not a number.
    top = ball.abs_upper() ** exponent
    return top.union(-top if exponent % 2 else arb(0))


def _positive(value: Value) -> arb:
    if sign(value) <= 0:
        raise Undefined
    return arb(value)


def _is_pole(value: Value) -> bool:
    return not value > 0 and _integer(value) is not None


def _gamma(value: Value) -> Value:
    if _is_pole(value):
        raise Undefined
    if not isinstance(value, arb) and value.q == 1 and value <= _EXACT_FACTORIAL:
        return fmpq(fmpz.fac_ui(int(value.p) - 1))
    return arb(value).gamma()


def _binomial(top: Value, bottom: Value) -> Value:
    if _is_pole(top + 1):
        raise Unsettled  # conventions differ here, so no verdict may rest on it
    if _is_pole(bottom + 1) or _is_pole(top - bottom + 1):
        return fmpq(0)
    for count in (bottom, top - bottom):
        if not isinstance(count, arb) and count.q == 1 and count <= 64:
            return reduce(mul, [(top - i) / (i + 1) for i in range(int(count.p))], fmpq(1))
    return _gamma(top + 1) / _gamma(bottom + 1) / _gamma(top - bottom + 1)


def _polygamma(order: fmpq, value: Value) -> Value:
    m, ball = int(order.p), _positive(value)
    return (-1) ** (m + 1) * arb.fac_ui(m) * arb(m + 1).zeta(ball) if m else ball.digamma()


def _least(left: Value, right: Value) -> Value:
    if left <= right:
        return left
    return right if right <= left else arb(left).min(arb(right))


def _on_balls(name: str) -> Callable[[Value], Value]:
    return lambda value: getattr(arb(value), name)()


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "pi": arb.pi,
    "add": lambda *values: reduce(add, values),
    "mul": lambda *values: reduce(mul, values),
    "pow": _power,
    "log": lambda value: _positive(value).log(),
    "loggamma": lambda value: _positive(value).lgamma(),
    "abs": abs,
    "min": _least,
    "max": lambda left, right: -_least(-left, -right),
    "gamma": _gamma,
    "factorial": lambda value: _gamma(value + 1),
    "binomial": _binomial,
    "polygamma": _polygamma,
    **{f: _on_balls(f) for f in ("exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")},
}
