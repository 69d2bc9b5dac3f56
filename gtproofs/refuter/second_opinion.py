"""Terms as ordinary functions of mpmath numbers. No verdict rests on these."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from gtproofs.kernel.terms import COMPARISONS, Term, subterms

_Operations = Mapping[str, Callable[..., Any]]
_SAME_NAME = (
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "erf",
    "erfc",
    "lambertw",
    "floor",
)
_ARITHMETIC: _Operations = {
    "add": lambda *values: reduce(operator.add, values),
    "mul": lambda *values: reduce(operator.mul, values),
    "pow": operator.pow,
    "abs": abs,
    **{name: getattr(operator, name) for name in COMPARISONS},
}


def mpmath_function(term: Term, variables: Sequence[Term]) -> Callable[..., Any]:
    """The term as a function at mpmath's current precision; nan where it is undefined."""
    from mpmath import mp

    def real(function: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*values: Any) -> Any:
            try:
                value = mp.nan if any(map(mp.isnan, values)) else function(*values)
            except (ZeroDivisionError, ValueError):
                return mp.nan
            return value if not isinstance(value, mp.mpc) and mp.isfinite(value) else mp.nan

        return guarded

    names = (*_SAME_NAME, "gamma", "loggamma", "factorial", "binomial", "polygamma")
    strict = {**_ARITHMETIC, "min": min, "max": max, **{name: getattr(mp, name) for name in names}}
    operations = {name: real(function) for name, function in strict.items()} | {
        "num": lambda value: mp.mpf(int(value.p)) / int(value.q),
        "input": mp.mpmathify,
        "pi": lambda: +mp.pi,
        "euler_gamma": lambda: +mp.euler,
        "uppergamma": real(mp.gammainc),
        "zeta": real(lambda order, s: mp.zeta(s, 1, int(order))),
        "ite": lambda test, yes, no: mp.nan if mp.isnan(test) else yes if test else no,
    }
    return _function(term, variables, operations)


def _function(term: Term, variables: Sequence[Term], operations: _Operations) -> Callable[..., Any]:
    parts = [part for part in subterms(term) if part not in variables]
    place = {part: index for index, part in enumerate([*variables, *parts])}
    steps = [(operations[part.op], part.data, [place[arg] for arg in part.args]) for part in parts]

    def function(*point: Any) -> Any:
        values = [operations["input"](value) for value in point]
        for operation, literal, places in steps:
            inputs = [values[i] for i in places] if literal is None else [literal]
            values.append(operation(*inputs))
        return values[place[term]]

    return function
