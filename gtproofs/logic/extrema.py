"""The supremum or infimum of the numbers that meet some conditions, and the first such index."""

from gtproofs.kernel.connectives import all_of, exists
from gtproofs.kernel.definitions import supremum
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import Term, eq, fresh, function_of, le, variable
from gtproofs.logic.vocabulary import infimum

ITSELF = function_of(variable("y"), variable("y"))


def greatest(value: Term, *conditions: Term) -> Term:
    return supremum(function_of(value, all_of(*conditions)), ITSELF)


def least(value: Term, *conditions: Term) -> Term:
    return infimum(function_of(value, all_of(*conditions)), ITSELF)


def first(index: Term, *conditions: Term) -> Term:
    """Of 1, 2, ... It is whole anyway; the floor lets its form say so."""
    value = fresh("y", index, *conditions)
    return floor(least(value, exists(index, eq(value, index), le(1, index), all_of(*conditions))))
