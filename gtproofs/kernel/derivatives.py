"""The derivative of a term.

If a term is defined on an open interval, it is differentiable wherever this derivative is defined.
No factor is dropped for being zero, since it may be what marks a corner or a cusp.
"""

from functools import lru_cache

from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import ONE, ZERO, Term, add, build, mul


class NotDifferentiable(Exception):
    """The variable occurs under an operator that has no entry in the table."""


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
    slope = OPERATORS[op].slope if op in OPERATORS else None
    if slope is None or any(variable in arg.variables for arg in args[:-1]):
        raise NotDifferentiable(f"{op} has no derivative here")
    return slope(*args) * derivative(args[-1], variable)
