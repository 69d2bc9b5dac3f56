"""The functions that a typed formula may use, and the limits on its size."""

from collections.abc import Callable
from functools import partial, reduce

from flint import arb, fmpq, fmpz

from gtproofs.errors import InputError
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.operators import UNARY
from gtproofs.kernel.terms import HALF, PI, E, Term, build, is_natural, number, power
from gtproofs.kernel.values import Evaluator
from gtproofs.logic.vocabulary import ceil, lowergamma

MAX_DIGITS = 4000  # of a number that is written out, or of its numerator or denominator
MAX_MAGNITUDE = 10**6  # a constant lies between 10^-MAX_MAGNITUDE and 10^MAX_MAGNITUDE
_MAX_ORDER = 100

_log, _exp, _sin, _cos, _sinh, _cosh, _atan, _gamma = (
    partial(build, op) for op in ("log", "exp", "sin", "cos", "sinh", "cosh", "atan", "gamma")
)


def _asin(x: Term) -> Term:
    return 2 * _atan(x / (1 + (1 - x**2) ** HALF))


def raised(base: Term, exponent: Term) -> Term:
    return _exp(exponent) if base is E else power(base, exponent)


def _of_order(op: str, order: Term, x: Term) -> Term:
    if not is_natural(order) or order.data > _MAX_ORDER:
        raise InputError(f"the order of {op} must be a whole number up to {_MAX_ORDER}")
    return build(op, order, x)


_OF_ONE: dict[str, Callable[[Term], Term]] = {
    **{op: partial(build, op) for op in UNARY},
    "ceil": ceil,
    "zeta": lambda s: build("zeta", 0, s),
    "positive_part": lambda x: build("max", x, 0),
    "sqrt": lambda x: x**HALF,
    "log2": lambda x: _log(x) / _log(2),
    "log10": lambda x: _log(x) / _log(10),
    "log1p": lambda x: _log(1 + x),
    "expm1": lambda x: _exp(x) - 1,
    "cot": lambda x: _cos(x) / _sin(x),
    "sec": lambda x: 1 / _cos(x),
    "csc": lambda x: 1 / _sin(x),
    "coth": lambda x: _cosh(x) / _sinh(x),
    "sech": lambda x: 1 / _cosh(x),
    "csch": lambda x: 1 / _sinh(x),
    "asin": _asin,
    "acos": lambda x: PI / 2 - _asin(x),
    "asinh": lambda x: _log(x + (x**2 + 1) ** HALF),
    "acosh": lambda x: _log(x + (x**2 - 1) ** HALF),
    "atanh": lambda x: _log((1 + x) / (1 - x)) / 2,
    "digamma": lambda x: build("polygamma", 0, x),
    "trigamma": lambda x: build("polygamma", 1, x),
}
_OF_TWO: dict[str, Callable[[Term, Term], Term]] = {
    "log": lambda x, base: _log(x) / _log(base),
    "pow": raised,
    "binomial": partial(build, "binomial"),
    "beta": lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b),
    "polygamma": partial(_of_order, "polygamma"),
    "zeta_derivative": partial(_of_order, "zeta"),
    "uppergamma": partial(build, "uppergamma"),
    "lowergamma": lowergamma,
}
FOLDS = ("sum", "prod", "maximum", "minimum")
BINDERS = (*FOLDS, "supremum", "infimum", "integral", "limit", "diff", "derivative_at")
"""The second argument of each is a variable."""
FUNCTION_NAMES = frozenset((*_OF_ONE, *_OF_TWO, "min", "max", *BINDERS))
_SYNONYMS = {
    **{f"arc{name[1:]}": name for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    **{f"ar{name[1:]}": name for name in ("asinh", "acosh", "atanh")},
    **dict.fromkeys(("binom", "choose", "comb"), "binomial"),
    **dict.fromkeys(("lgamma", "gammaln", "lngamma"), "loggamma"),
    "ln": "log",
    "log_2": "log2",
    "log_10": "log10",
    "fabs": "abs",
    "Γ": "gamma",
    "ζ": "zeta",
    "ceiling": "ceil",
    "summation": "sum",
    "product": "prod",
    "integrate": "integral",
    "derivative": "diff",
    "lim": "limit",
    "sup": "supremum",
    "lambert_w": "lambertw",
}


def function_named(name: str) -> str | None:
    """The usual name of a function, however it was spelt."""
    usual = _SYNONYMS.get(name) or _SYNONYMS.get(name.lower(), name.lower())
    return usual if usual in FUNCTION_NAMES else None


def applied(function: str, arguments: list[Term]) -> Term:
    if function in ("min", "max") and len(arguments) > 1:
        return reduce(partial(build, function), arguments)
    if len(arguments) == 1 and function in _OF_ONE:
        return _OF_ONE[function](*arguments)
    if len(arguments) == 2 and function in _OF_TWO:
        return _OF_TWO[function](*arguments)
    wanted = "one argument" if function in _OF_ONE else "two arguments"
    raise InputError(f"{function} takes {wanted}, not {len(arguments)}")


def decimal(text: str) -> Term:
    figures, _, exponent = text.replace("_", "").lower().partition("e")
    whole, _, fraction = figures.partition(".")
    if len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise InputError(f"a number may have at most {MAX_DIGITS} digits")
    return number(fmpz(whole + fraction) * fmpq(10) ** (int(exponent or 0) - len(fraction)))


def refuse_if_huge(term: Term, constants: Evaluator) -> None:
    """Judge by the logarithm, as computing 9^9^9^9 is what must not be tried."""
    if term.op == "num" and term.data.height_bits() > MAX_DIGITS * 10 // 3:
        raise InputError(f"a number may have at most {MAX_DIGITS} digits")
    if term.variables or term.op not in ("pow", "exp", "sinh", "cosh", "gamma", "factorial"):
        return
    try:
        *bases, size = (abs(arb(constants.value(arg))) for arg in term.args)
    except (Undefined, Unsettled):
        return
    if bases:
        size *= abs(bases[0].log())
    elif term.op in ("gamma", "factorial"):
        size *= (size + 1).log()
    if size > MAX_MAGNITUDE * arb(10).log():
        raise InputError(f"a constant is too large or too small: the limit is 10^{MAX_MAGNITUDE}")
