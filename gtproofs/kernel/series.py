"""Functions of truncated Taylor series. Each raises Unsettled unless it is smooth on the balls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce

from flint import arb, arb_series, ctx

from gtproofs.kernel.balls import Unsettled


@contextmanager
def series_length(count: int) -> Iterator[None]:
    saved, ctx.cap = ctx.cap, count
    try:
        yield
    finally:
        ctx.cap = saved


def positive(series: arb_series) -> arb_series:
    if not series[0] > 0:
        raise Unsettled
    return series


def reciprocal(series: arb_series) -> arb_series:
    if not (series[0] > 0 or series[0] < 0):
        raise Unsettled
    return series.inv()


def power(base: arb_series, exponent: arb_series) -> arb_series:
    return (positive(base).log() * exponent).exp()


def whole_power(base: arb_series, count: int) -> arb_series:
    result, square = arb_series([1]), reciprocal(base) if count < 0 else base
    for bit in bin(abs(count))[:1:-1]:
        result, square = result * square if bit == "1" else result, square * square
    return result


def differentiated(function: Callable[..., arb_series], order: int, at: arb_series) -> arb_series:
    """The derivative of this order of a function, composed with a series."""
    if order > 65:
        raise Unsettled
    count = ctx.cap
    with series_length(count + order):
        outer = function(arb_series([at[0], 1]))
        for _ in range(order):
            outer = outer.derivative()
    step = arb_series([0, *[at[index] for index in range(1, count)]])
    return reduce(lambda total, j: total * step + outer[j], reversed(range(count)), arb_series([]))


def polygamma(order: arb_series, at: arb_series) -> arb_series:
    return differentiated(arb_series.lgamma, int(order[0].unique_fmpz()) + 1, positive(at))


def zeta(order: arb_series, at: arb_series) -> arb_series:
    reciprocal(at - 1)  # refuses a ball that holds the pole
    return differentiated(arb_series.zeta, int(order[0].unique_fmpz()), at)


def uppergamma(order: arb_series, at: arb_series) -> arb_series:
    if len(order) > 1:
        raise Unsettled
    return arb_series.gamma_upper(order[0], positive(at))


def absolute(series: arb_series) -> arb_series:
    return positive(-series if series[0] < 0 else series)


def gamma(series: arb_series) -> arb_series:
    return positive(series).lgamma().exp()


def lambertw(series: arb_series) -> arb_series:
    positive(series + arb(-1).exp())
    return series.lambertw()
