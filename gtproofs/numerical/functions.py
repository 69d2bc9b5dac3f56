"""The operators on floats and on mpmath's numbers. Each raises ValueError where undefined."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.operators import OPERATORS

UNDEFINED = (ValueError, ZeroDivisionError)
_ELEMENTARY = ("exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "erf", "erfc")


class Unknown(OverflowError):
    """No value was found, though there may be one. Floats that overflow mean the same."""


class Numbers(NamedTuple):
    literal: Callable[[fmpq], Any]
    functions: Mapping[str, Callable[..., Any]]
    rounding: Callable[[], Any]  # the relative error that a few operations may bring


def _by_balls(name: str) -> Callable[..., float]:
    def function(*values: float) -> float:
        exact = [fmpq(*value.as_integer_ratio()) for value in values]
        try:
            with ctx.workprec(64):
                return float(arb(OPERATORS[name].value(*exact)))
        except Undefined:
            raise ValueError from None
        except Unsettled:
            raise Unknown from None

    return function


def _floor(x: float) -> float:
    """Rounding may have put a whole number just below itself."""
    return float(math.floor(x + 1e-14 * min(abs(x), 1e10)))


def _loggamma(x: float) -> float:
    if x <= 0:
        raise ValueError
    return math.lgamma(x)


def _binomial(n: float, k: float) -> float:
    if n < 0 and n % 1 == 0:
        raise Unknown
    if any(x < 0 and x % 1 == 0 for x in (k, n - k)):
        return 0.0
    if n % 1 == k % 1 == 0 and (n < 70 or min(k, n - k) < 20):
        return float(math.comb(int(n), int(k)))
    if min(n, k, n - k) > -1:
        return math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1))
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


FAST: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in (*_ELEMENTARY, "gamma", "pow")},
    "pi": lambda: math.pi,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": _floor,
    "loggamma": _loggamma,
    "factorial": lambda x: math.gamma(x + 1),
    "binomial": _binomial,
}
FLOATS = Numbers(
    lambda value: int(value.p) / int(value.q),
    {name: _by_balls(name) for name in OPERATORS} | FAST,
    lambda: 1e-12,
)


@cache
def mpmath_numbers() -> Numbers:
    """At mpmath's current precision. They owe nothing to FLINT, and so give a second opinion."""
    from mpmath import mp

    def real(function: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*values: Any) -> Any:
            value = function(*map(mp.mpmathify, values))
            if isinstance(value, mp.mpc) or not mp.isfinite(value):
                raise ValueError
            return value

        return guarded

    names = (*_ELEMENTARY, "lambertw", "gamma", "loggamma", "factorial", "binomial", "polygamma")
    functions: dict[str, Any] = {name: getattr(mp, name) for name in names} | {
        "pi": lambda: +mp.pi,
        "euler_gamma": lambda: +mp.euler,
        "pow": pow,
        "abs": abs,
        "min": min,
        "max": max,
        "floor": lambda x: mp.floor(x + mp.ldexp(min(abs(x), 1), -mp.prec * 3 // 4)),
        "uppergamma": mp.gammainc,
        "zeta": lambda order, s: mp.zeta(s, 1, int(order)),
    }
    return Numbers(
        lambda value: mp.mpf(int(value.p)) / int(value.q),
        {name: real(function) for name, function in functions.items()},
        lambda: mp.ldexp(1, -mp.prec // 2),
    )
