"""How the mass of a distribution accrues from its rarest symbols, and some named distributions.

F(x) is the sum of the probabilities that are at most x. The lower and upper rates are the liminf
and limsup of log F(x)/log x as x falls to 0, with log 0 = -inf. An infinite rate is undefined.
"""

from gtproofs.kernel.connectives import all_of, any_of, exists, forall, negation
from gtproofs.kernel.definitions import series, supremum, the
from gtproofs.kernel.operators import exp, floor
from gtproofs.kernel.terms import HALF, Term, as_argument, eq, function_of, le, lt, power, variable
from gtproofs.logic.sampling import Notion, notion, p, provided, symbol_sum, where
from gtproofs.logic.vocabulary import infimum

a, b, c, e, k, q, s, t, x, y, z = map(variable, "abcekqstxyz")
i, j = (variable(name, integer=True) for name in "ij")
_itself = function_of(y, y)


def _accrued(level: Term) -> Term:
    return symbol_sum.definition(as_argument(p), function_of(z, where(le(z, level), 1)))


def _greatest(value: Term, *conditions: Term) -> Term:
    return supremum(function_of(value, all_of(*conditions)), _itself)


def _least(value: Term, *conditions: Term) -> Term:
    return infimum(function_of(value, all_of(*conditions)), _itself)


def _feature(name: str, parameters: list[Term], value: Term) -> Notion:
    return notion("feature", name, [p, *parameters], value)


def _law(name: str, parameter: Term, valid: Term, each: Term) -> Notion:
    return notion("law", name, [p, parameter], all_of(valid, forall(i, each, le(1, i))))


_below = forall(x, lt(_accrued(x), x**b), lt(0, x), lt(x, t))
_above = forall(x, lt(x**a, _accrued(x)), lt(0, x), lt(x, t))

LOWER_RATE = _feature("lower_rate", [], _greatest(b, exists(t, lt(0, t), _below)))()
UPPER_RATE = _feature("upper_rate", [], _least(a, exists(t, lt(0, t), _above)))()
capped_rate = _feature("capped_rate", [c], _greatest(b, le(b, c), exists(t, lt(0, t), _below)))
"""The smaller of c and the lower rate, even if that is infinite."""

below_until = _feature("below_until", [b], _greatest(t, le(0, t), le(t, 1), _below))
above_until = _feature("above_until", [a], _greatest(t, le(0, t), le(t, 1), _above))
negligible = _feature(
    "negligible", [e], provided(_greatest(t, le(0, t), le(t, 1), le(_accrued(t), e)) / 2, lt(0, e))
)
LEAST = _feature("least_probability", [], _least(x, lt(0, x), exists(i, le(1, i), eq(p(i), x))))()
"""It is 0 just where the support is infinite."""

ranked = _feature("ranked", [x], the(y, exists(i, eq(x, i), le(1, i), eq(y, p(i)))))
tail = _feature("tail", [x], provided(series(x, as_argument(p)), le(1, x)))
rank = _feature(
    "rank", [x], provided(_least(t, exists(i, eq(t, i), le(1, i), le(p(i), x))), lt(0, x))
)


def _trial(place: Term) -> Term:
    """These points are dense in (0, t)."""
    multiple = place * power(2, HALF)
    return t * (multiple - floor(multiple))


def _breaks(place: Term) -> Term:
    excess = s * (_accrued(_trial(place)) - c * _trial(place) ** b)
    return all_of(lt(0, t), le(1, place), lt(0, excess))


_first = exists(i, eq(y, _trial(i)), _breaks(i), forall(j, le(i, j), _breaks(j)))
_none = all_of(eq(y, t / 2), forall(i, negation(_breaks(i))))
breach = _feature("breach", [s, c, b, t], the(y, any_of(_first, _none)))
"""Some x in (0, t) with s (F(x) - c x^b) > 0 if there is one, and otherwise t/2.

F is continuous from the right, so one of any dense set of points serves if any point does.
"""

geometric = _law("geometric", q, all_of(lt(0, q), lt(q, 1)), eq(p(i), (1 - q) ** (i - 1) * q))
power_law = _law("powerlaw", s, lt(1, s), eq(p(i), p(1) * i**-s))
weibull = _law("weibull", k, lt(0, k), eq(series(i, as_argument(p)), exp(-((i - 1) ** k))))
