"""The supremum or infimum of the numbers that meet some conditions, and the first such index."""

from gtproofs.kernel.connectives import all_of, define, exists, forall
from gtproofs.kernel.definitions import supremum
from gtproofs.kernel.operators import floor
from gtproofs.kernel.terms import (
    PARTIAL,
    Signature,
    Term,
    as_argument,
    eq,
    fresh,
    function_of,
    le,
    sort_of,
    variable,
    variable_of,
)
from gtproofs.logic.sampling import DRAWS, PROBABILITIES, SAMPLING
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


STANDING = (PROBABILITIES, DRAWS)
_loss, _c = variable_of("R", Signature(tuple(map(sort_of, STANDING)), PARTIAL)), variable("c")
worst_case = define(
    "worst_case",
    [_loss],
    least(_c, forall(STANDING, le(_loss(*map(as_argument, STANDING)), _c), SAMPLING)),
)
"""The least bound that holds for every distribution. There is none if the loss may be undefined."""


def in_each_case(worst: Term) -> Term:
    """What it is the worst case of, for the standing distribution."""
    return worst.args[0](*map(as_argument, STANDING))


def bounds_worst_case(relation: Term) -> bool:
    return relation.op == "le" and relation.args[0].data == worst_case
