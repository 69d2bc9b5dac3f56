"""Many evaluations of the same terms in balls, for searches. No verdict rests on these."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from flint import arb, ctx

from gtproofs.kernel.balls import polygamma
from gtproofs.kernel.operators import OPERATORS, UNARY
from gtproofs.kernel.terms import Term, subterms

BallFunction = Callable[[Sequence[arb]], list[arb]]


def _power(base: arb, exponent: arb) -> arb:
    value = base**exponent if base.is_finite() else base  # Arb says nan^0 = 1
    if value.is_finite() or not (exponent.is_integer() and exponent > 0):
        return value
    return base.abs_upper() ** exponent * arb(0, 1)  # Arb refuses a base around zero


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(arb, name) for name in (*UNARY, "min", "max") if hasattr(arb, name)},
    **{name: getattr(operator, name) for name in ("add", "mul", "abs", "lt", "le", "eq", "ne")},
    "pow": _power,
    "loggamma": arb.lgamma,
    "factorial": lambda x: (x + 1).gamma(),
    "binomial": lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    "polygamma": lambda m, x: polygamma(m.fmpq(), x) if x > 0 else arb.nan(),
    "ite": lambda test, yes, no: yes if test else no,
    "pi": arb.pi,
    "euler_gamma": arb.const_euler,
    "uppergamma": lambda a, x: x.gamma_upper(a),
    "zeta": lambda m, s: arb.nan() if s.contains(1) else OPERATORS["zeta"].value(m.fmpq(), s),
}


def is_plain(term: Term) -> bool:
    """Whether a point is all that it takes to evaluate this."""
    return all(
        part.op in _OPERATIONS or part.op in ("num", "real", "integer") for part in subterms(term)
    )


def ball_function(terms: Sequence[Term], variables: Sequence[Term]) -> BallFunction:
    """The terms as one function of a point. A value is not finite where it may be undefined."""
    parts = [part for part in subterms(*terms) if part not in variables]
    constants = [part for part in parts if not part.variables]
    varying = [part for part in parts if part.variables]
    place = {part: index for index, part in enumerate([*constants, *variables, *varying])}
    steps = [(_OPERATIONS[part.op], [place[arg] for arg in part.args]) for part in varying]
    outputs = [place[term] for term in terms]
    at_precision: dict[int, list[arb]] = {}

    def apply(operation: Callable[..., Any], inputs: list[arb]) -> arb:
        chained = operation in (operator.add, operator.mul)
        return reduce(operation, inputs) if chained else operation(*inputs)

    def function(point: Sequence[arb]) -> list[arb]:
        if (known := at_precision.get(ctx.prec)) is None:
            known = at_precision[ctx.prec] = []
            for part in constants:
                inputs = [known[place[arg]] for arg in part.args]
                known.append(
                    arb(part.data) if part.op == "num" else apply(_OPERATIONS[part.op], inputs)
                )
        values = [*known, *point]
        for operation, places in steps:
            if len(places) == 2:
                values.append(operation(values[places[0]], values[places[1]]))
            else:
                values.append(apply(operation, [values[i] for i in places]))
        return [values[i] for i in outputs]

    return function
