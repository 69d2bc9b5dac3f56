"""Functions of exact rationals and balls, which tell undefined from not yet known."""

from functools import reduce
from operator import mul
from typing import TypeAlias

from flint import arb, fmpq, fmpz

Value: TypeAlias = fmpq | arb
EXACT_BITS = 100_000  # a rational larger than this becomes a ball
_EXACT_FACTORIAL = 3000
_LARGEST_ORDER = 10**7  # of uppergamma; Arb takes seconds for much larger ones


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


def as_integer(value: Value) -> fmpz | None:
    """The integer that this certainly is, or None if it certainly is none."""
    if not isinstance(value, arb):
        return value.p if value.q == 1 else None
    if value.contains_integer():
        raise Unsettled
    return None


def power(base: Value, exponent: Value) -> Value:
    if not isinstance(exponent, arb) and exponent.q == 1 and exponent >= 0:
        return _natural_power(base, exponent.p)
    side = sign(base)
    if side == 0:
        if (exponent_side := sign(exponent)) < 0:
            raise Undefined
        return fmpq(exponent_side == 0)
    if side < 0 and as_integer(exponent) is None:
        raise Undefined
    if not isinstance(exponent, arb):
        if exponent.q == 1:
            return _natural_power(1 / base, -exponent.p)
        if not isinstance(base, arb) and exponent.q <= 64:
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree == base:
                return power(root, fmpq(exponent.p))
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


def positive(value: Value) -> arb:
    if sign(value) <= 0:
        raise Undefined
    return arb(value)


def _is_pole(value: Value) -> bool:
    return not value > 0 and as_integer(value) is not None


def gamma(value: Value) -> Value:
    if _is_pole(value):
        raise Undefined
    if not isinstance(value, arb) and value.q == 1 and value <= _EXACT_FACTORIAL:
        return fmpq(fmpz.fac_ui(int(value.p) - 1))
    return arb(value).gamma()


def binomial(top: Value, bottom: Value) -> Value:
    if _is_pole(top + 1):
        raise Unsettled  # conventions differ here, so no verdict may rest on it
    if _is_pole(bottom + 1) or _is_pole(top - bottom + 1):
        return fmpq(0)
    for count in (bottom, top - bottom):
        if not isinstance(count, arb) and count.q == 1 and count <= 64:
            return reduce(mul, [(top - i) / (i + 1) for i in range(int(count.p))], fmpq(1))
    return gamma(top + 1) / gamma(bottom + 1) / gamma(top - bottom + 1)


def polygamma(order: fmpq, value: Value) -> Value:
    m, ball = int(order.p), positive(value)
    return (-1) ** (m + 1) * arb.fac_ui(m) * arb(m + 1).zeta(ball) if m else ball.digamma()


def least(left: Value, right: Value) -> Value:
    if left <= right:
        return left
    return right if right <= left else arb(left).min(arb(right))


def floor(value: Value) -> Value:
    return value.floor() if isinstance(value, arb) else fmpq(value.floor())


def lambertw(value: Value) -> Value:
    if sign(value + arb(-1).exp()) < 0:
        raise Undefined
    return arb(value).lambertw()


def uppergamma(order: Value, value: Value) -> Value:
    if sign(value) < 0:
        raise Unsettled  # some orders have a real value here, so no verdict rests on it
    if not abs(order) < _LARGEST_ORDER:
        raise Unsettled
    return gamma(order) if value == 0 and sign(order) > 0 else positive(value).gamma_upper(order)
