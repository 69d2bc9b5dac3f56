"""The functions of numbers. This table alone says what each one is."""

from collections.abc import Callable
from functools import partial, reduce
from operator import add, mul
from typing import Any, NamedTuple, NoReturn

from flint import arb, arb_series, fmpq

from gtproofs.kernel import balls, series
from gtproofs.kernel.balls import Undefined, Unsettled, Value
from gtproofs.kernel.terms import (
    ARGUMENTS,
    PI,
    REAL,
    Term,
    build,
    is_whole,
    le,
    lt,
    ne,
)

exp, log, sin, cos, atan, gamma, absolute, floor = (
    partial(build, op) for op in ("exp", "log", "sin", "cos", "atan", "gamma", "abs", "floor")
)


def _not_smooth(*arguments: arb_series) -> NoReturn:
    raise Unsettled


class Operator(NamedTuple):
    arity: int | None  # None for any number of arguments
    value: Callable[..., Value]  # raises Undefined outside the domain
    series: Callable[..., arb_series] = _not_smooth
    slope: Callable[..., Term] | None = None
    """The derivative in the last argument. An operator that has one is continuous in that
    argument on its domain, and differentiable wherever the slope is defined."""
    domain: Callable[..., list[list[Term]]] | None = None
    """Sets of conditions, any one of which makes the value defined. None if it always is."""
    is_domain_exact: bool = False  # whether the one set of conditions is also necessary


def _entire(name: str, slope: Callable[[Term], Term], expansion: Any = None) -> Operator:
    return Operator(
        1, lambda x: getattr(arb(x), name)(), expansion or getattr(arb_series, name), slope
    )


def _positive(*arguments: Term) -> list[list[Term]]:
    return [[lt(0, arguments[-1])]]


def _off_the_poles(x: Term) -> list[list[Term]]:
    return [[lt(0, x)], [ne(sin(PI * x), 0)]]


def _power_domain(base: Term, exponent: Term) -> list[list[Term]]:
    """0^0 is 1, and a negative number has only whole powers."""
    if is_whole(exponent):
        return [[le(0, exponent)], [ne(base, 0)]]
    return [[lt(0, base)], [le(0, base), le(0, exponent)]]


def _zeta(order: fmpq, s: Value) -> Value:
    if s == 1:
        raise Undefined
    with series.series_length(1):
        return series.zeta(arb_series([order]), arb_series([arb(s)]))[0] if order else arb(s).zeta()


OPERATORS: dict[str, Operator] = {
    "pi": Operator(0, arb.pi),
    "euler_gamma": Operator(0, arb.const_euler),
    "add": Operator(None, lambda *xs: reduce(add, xs), lambda *xs: reduce(add, xs)),
    "mul": Operator(None, lambda *xs: reduce(mul, xs), lambda *xs: reduce(mul, xs)),
    "pow": Operator(2, balls.power, series.power, domain=_power_domain),
    "abs": Operator(1, abs, series.absolute, lambda x: x / absolute(x)),
    "min": Operator(2, balls.least),
    "max": Operator(2, lambda x, y: -balls.least(-x, -y)),
    "floor": Operator(1, balls.floor),
    "exp": _entire("exp", exp),
    "sin": _entire("sin", cos),
    "cos": _entire("cos", lambda x: -sin(x)),
    "atan": _entire("atan", lambda x: 1 / (1 + x**2)),
    "sinh": _entire("sinh", partial(build, "cosh"), lambda x: (x.exp() - (-x).exp()) / 2),
    "cosh": _entire("cosh", partial(build, "sinh"), lambda x: (x.exp() + (-x).exp()) / 2),
    "tanh": _entire(
        "tanh",
        lambda x: 1 - build("tanh", x) ** 2,
        lambda x: 1 - 2 * series.reciprocal((2 * x).exp() + 1),
    ),
    "erf": _entire("erf", lambda x: 2 * exp(-(x**2)) / PI ** fmpq(1, 2)),
    "erfc": _entire("erfc", lambda x: -2 * exp(-(x**2)) / PI ** fmpq(1, 2)),
    "log": Operator(
        1,
        lambda x: balls.positive(x).log(),
        lambda x: series.positive(x).log(),
        slope=lambda x: 1 / x,
        domain=_positive,
        is_domain_exact=True,
    ),
    "tan": Operator(
        1,
        lambda x: arb(x).tan(),
        lambda x: x.sin() * series.reciprocal(x.cos()),
        slope=lambda x: 1 + build("tan", x) ** 2,
        domain=lambda x: [[ne(cos(x), 0)]],
        is_domain_exact=True,
    ),
    "lambertw": Operator(  # the principal branch
        1,
        balls.lambertw,
        series.lambertw,
        slope=lambda x: exp(-build("lambertw", x)) / (1 + build("lambertw", x)),
        domain=lambda x: [[le(-exp(-1), x)]],
        is_domain_exact=True,
    ),
    "gamma": Operator(
        1,
        balls.gamma,
        series.gamma,
        slope=lambda x: gamma(x) * build("polygamma", 0, x),
        domain=_off_the_poles,
    ),
    "factorial": Operator(
        1,
        lambda x: balls.gamma(x + 1),
        lambda x: series.gamma(x + 1),
        slope=lambda x: build("factorial", x) * build("polygamma", 0, x + 1),
        domain=lambda x: _off_the_poles(x + 1),
    ),
    # n!/(k!(n-k)!), and 0 at a pole below the line
    "binomial": Operator(2, balls.binomial, domain=lambda n, k: _off_the_poles(n + 1)),
    "loggamma": Operator(
        1,
        lambda x: balls.positive(x).lgamma(),
        lambda x: series.positive(x).lgamma(),
        slope=lambda x: build("polygamma", 0, x),
        domain=_positive,
        is_domain_exact=True,
    ),
    "polygamma": Operator(  # the m-th derivative of digamma, for a literal m
        2,
        balls.polygamma,
        series.polygamma,
        slope=lambda m, x: build("polygamma", m + 1, x),
        domain=_positive,
        is_domain_exact=True,
    ),
    "uppergamma": Operator(
        2,
        balls.uppergamma,
        series.uppergamma,
        slope=lambda a, x: -(x ** (a - 1)) * exp(-x),
        domain=lambda a, x: [[lt(0, x)], [le(0, x), lt(0, a)]],
    ),
    "zeta": Operator(  # the m-th derivative of Riemann's function, for a literal m
        2,
        _zeta,
        series.zeta,
        slope=lambda m, s: build("zeta", m + 1, s),
        domain=lambda m, s: [[ne(s, 1)]],
        is_domain_exact=True,
    ),
}
ARGUMENTS.update({op: (REAL,) * (record.arity or 0) for op, record in OPERATORS.items()})
UNARY = tuple(op for op, record in OPERATORS.items() if record.arity == 1)
