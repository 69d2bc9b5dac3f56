"""A declared `Witness`, as a case that can be evaluated."""

import sympy

from gtproofs.claims.model import Witness
from gtproofs.errors import InputError
from gtproofs.kernel.terms import is_variable, is_whole
from gtproofs.kernel.theorems import Refused
from gtproofs.refuter.cases import Case
from gtproofs.refuter.sampling.worlds import Function, World, levels_of
from gtproofs.syntax.notation import to_term


def case_of(hint: Witness) -> Case:
    values, functions = {}, {}
    for name, value in hint.values.items():
        if isinstance(value, sympy.Lambda):
            parameters = tuple(map(to_term, value.variables))
            functions[str(name)] = Function(parameters, to_term(value.expr))
            continue
        variable, exact = to_term(name), to_term(value)
        if not is_variable(variable) or exact.variables:
            raise InputError(f"a witness gives numbers to variables, not {value} to {name}")
        if variable.op == "integer" and not is_whole(exact):
            raise InputError(f"{name} is an integer, and cannot be {value}")
        values[variable] = exact
    weights = [to_term(weight) for weight in hint.p] or [to_term(1)]
    if any(weight.op != "num" for weight in weights):
        raise InputError("the weights of a distribution must be rational")
    try:
        return Case(values, World(levels_of([(w.data, 1) for w in weights]), functions))
    except Refused as error:
        raise InputError(str(error)) from None
