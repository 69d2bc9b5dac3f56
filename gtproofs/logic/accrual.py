"""How the mass of a distribution accrues from its rarest symbols, and some named distributions.

These only abbreviate. What follows from them is proved in derivations/od/.

F(x) is the sum of the probabilities that are at most x. The lower and upper rates are the liminf
and limsup of log F(x)/log x as x falls to 0, with log 0 = -inf. For x < 1 that ratio exceeds b just
where F(x) < x^b, so the lower rate is the supremum of the b for which this holds near 0. An
infinite rate is undefined.
"""

from gtproofs.kernel.connectives import all_of, forall, implies
from gtproofs.kernel.definitions import series
from gtproofs.kernel.operators import exp, floor
from gtproofs.kernel.terms import Term, as_argument, eq, function_of, le, lt, variable
from gtproofs.logic.extrema import first, greatest, least
from gtproofs.logic.sampling import Notion, notion, occurs, p, provided, symbol_sum, where

a, b, c, e, k, q, s, t, x, z = map(variable, "abcekqstxz")
i, j = (variable(name, integer=True) for name in "ij")
_p = as_argument(p)


def _accrued(level: Term) -> Term:
    return symbol_sum.definition(_p, function_of(z, where(le(z, level), 1)))


def _feature(name: str, parameters: list[Term], value: Term) -> Notion:
    return notion("feature", name, [p, *parameters], value)


def _until(comparison: Term) -> Term:
    """How far from 0 it holds, up to 1."""
    return greatest(t, le(0, t), le(t, 1), forall(x, comparison, lt(0, x), lt(x, t)))


below_until = _feature("below_until", [b], _until(lt(_accrued(x), x**b)))
above_until = _feature("above_until", [a], _until(lt(x**a, _accrued(x))))
_is_below, _is_above = lt(0, below_until.definition(_p, b)), lt(0, above_until.definition(_p, a))

LOWER_RATE = _feature("lower_rate", [], greatest(b, _is_below))()
UPPER_RATE = _feature("upper_rate", [], least(a, _is_above))()
capped_rate = _feature("capped_rate", [c], greatest(b, le(b, c), _is_below))
"""The smaller of c and the lower rate, even if that is infinite."""

negligible = _feature(
    "negligible", [e], greatest(t, lt(0, e), le(0, t), le(2 * t, 1), le(_accrued(2 * t), e))
)
"""Half the supremum of the y in [0, 1] with F(y) <= e."""

LEAST = _feature("least_probability", [], least(x, occurs.definition(_p, x)))()
"""It is 0 just where the support is infinite."""

_is_place = le(1, x), eq(floor(x), x)
ranked = _feature("ranked", [x], provided(p(x), *_is_place))
tail = _feature("tail", [x], provided(series(x, _p), *_is_place))
rank = _feature("rank", [x], first(i, lt(0, x), le(ranked.definition(_p, i), x)))


def _breaks(place: Term) -> Term:
    point = t / (1 + place)
    return lt(0, s * (_accrued(point) - c * point**b))


breach_place = _feature(
    "breach_place", [s, c, b, t], first(i, forall(j, implies(_breaks(j), _breaks(i)), le(1, j)))
)
breach = _feature("breach", [s, c, b, t], t / (1 + breach_place.definition(_p, s, c, b, t)))
"""The first x of t/2, t/3, ... with s (F(x) - c x^b) > 0, or t/2 if there is none.

F is monotone, so an envelope that holds there holds near 0 with another constant.
"""


def _law(name: str, parameter: Term, each: Term, *valid: Term) -> Notion:
    return notion("law", name, [p, parameter], all_of(*valid, forall(i, each, le(1, i))))


_at, _top, _from = ranked.definition(_p, i), ranked.definition(_p, 1), tail.definition(_p, i)
geometric = _law("geometric", q, eq(_at, q * (1 - q) ** (-1 + i)), lt(0, q), lt(q, 1))
power_law = _law("powerlaw", s, eq(_at, _top * i**-s), lt(1, s))
weibull = _law("weibull", k, eq(_from, exp(-((-1 + i) ** k))), lt(0, k))
