"""The derivative of a term.

If a term is defined on an open interval, it is differentiable wherever this derivative is defined.
No factor is dropped for being zero, since it may be what marks a corner or a cusp.
"""

from collections.abc import Callable
from functools import lru_cache

from gtproofs.kernel.terms import ONE, ZERO, Term, add, build, mul


class NotDifferentiable(Exception):
    """The variable occurs under an operator that has no entry in the table."""


_OUTER: dict[str, Callable[[Term], Term]] = {
    "exp": lambda u: build("exp", u),
    "log": lambda u: 1 / u,
    "sin": lambda u: build("cos", u),
    "cos": lambda u: -build("sin", u),
    "tan": lambda u: 1 + build("tan", u) ** 2,
    "atan": lambda u: 1 / (1 + u**2),
    "sinh": lambda u: build("cosh", u),
    "cosh": lambda u: build("sinh", u),
    "tanh": lambda u: 1 - build("tanh", u) ** 2,
    "abs": lambda u: u / build("abs", u),
    "gamma": lambda u: build("gamma", u) * build("polygamma", 0, u),
    "factorial": lambda u: build("factorial", u) * build("polygamma", 0, u + 1),
    "loggamma": lambda u: build("polygamma", 0, u),
}


@lru_cache(maxsize=20_000)
def derivative(term: Term, variable: Term) -> Term:
    """
    >>> from gtproofs.kernel.terms import variable
    >>> x = variable("x")
    >>> derivative(x * build("log", x), x)
    log(x) + x/x
    """
    op, args = term.op, term.args
    if variable not in term.variables:
        return ZERO
    if term is variable:
        return ONE
    if op == "add":
        return add(*[derivative(arg, variable) for arg in args])
    if op == "mul":
        varying = [i for i, arg in enumerate(args) if variable in arg.variables]
        return add(
            *[mul(*args[:i], derivative(args[i], variable), *args[i + 1 :]) for i in varying]
        )
    if op == "pow":
        base, exponent = args
        if variable in exponent.variables:
            return term * derivative(exponent * build("log", base), variable)
        return exponent * base ** (exponent - 1) * derivative(base, variable)
    if op == "polygamma":
        return build(op, args[0] + 1, args[1]) * derivative(args[1], variable)
    if op not in _OUTER:
        raise NotDifferentiable(f"{op} has no derivative here")
    return _OUTER[op](args[0]) * derivative(args[0], variable)
