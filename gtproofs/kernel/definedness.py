"""Where terms are defined, as rules."""

from functools import lru_cache

from gtproofs.kernel.operators import OPERATORS
from gtproofs.kernel.terms import (
    COMPARISONS,
    INTEGER,
    REAL,
    TOTAL,
    Term,
    defined,
    eq,
    is_natural,
    is_proposition,
    is_whole,
    le,
    lt,
    ne,
    opposite,
    signature,
)
from gtproofs.kernel.theorems import Sequent, require, rule

_STRICT = {*OPERATORS, *COMPARISONS, "defined"}  # undefined, or false, if an argument is
_TOTAL = {op for op in _STRICT if op not in OPERATORS or OPERATORS[op].domain is None}


@lru_cache(maxsize=100_000)
def needs(term: Term) -> frozenset[Term]:
    """`defined(t)` for the outermost parts that may not be; together they say that `term` is."""
    op, args = term.op, term.args
    if op in _TOTAL or (op == "pow" and is_natural(args[1])):
        return frozenset().union(*map(needs, args))
    if op == "apply" and (function := signature(args[0])).result == TOTAL:
        pairs = zip(function.parameters, args[1:], strict=True)
        if all(sort == REAL or is_whole(arg) for sort, arg in pairs):
            return frozenset().union(*map(needs, args[1:]))
    if op in ("num", REAL, INTEGER, "indicator") or is_proposition(term):
        return frozenset()
    return frozenset([defined(term)])


def sufficient_conditions(term: Term) -> list[list[Term]]:
    """Alternative sets of conditions. With defined arguments, any one makes the term defined."""
    domain = OPERATORS[term.op].domain if term.op in OPERATORS else None
    return domain(*term.args) if domain else []


def necessary_conditions(term: Term) -> list[Term]:
    """What must hold wherever the term is defined."""
    op, args = term.op, term.args
    if op in OPERATORS and OPERATORS[op].is_domain_exact:
        return sufficient_conditions(term)[0]
    if op != "pow" or args[1].op != "num":
        return []
    if args[1].data.q != 1:
        return [lt(0, args[0]) if args[1].data < 0 else le(0, args[0])]
    return [ne(args[0], 0)] if args[1].data < 0 else []


@lru_cache(maxsize=20_000)
def evaluated_parts(term: Term) -> frozenset[Term]:
    """The term and those of its parts that are defined whenever it is."""
    args = term.args if term.op in _STRICT else term.args[:1] if term.op == "ite" else ()
    return frozenset([term]).union(*map(evaluated_parts, args))


@rule()
def defined_by_parts(term: Term) -> Sequent:
    """Every part is defined."""
    return needs(term), defined(term)


@rule()
def in_domain(term: Term, alternative: int) -> Sequent:
    """The arguments lie in the function's domain."""
    alternatives = sufficient_conditions(term)
    require(0 <= alternative < len(alternatives), "no such condition is known")
    return frozenset(alternatives[alternative]).union(*map(needs, term.args)), defined(term)


@rule()
def presupposed(relation: Term, part: Term, conclusion: Term) -> Sequent:
    """A true statement has defined parts."""
    require(part in evaluated_parts(relation), "the relation does not evaluate this part")
    follows = conclusion.op == "defined" and conclusion.args[0] is part
    require(follows or conclusion in necessary_conditions(part), "this does not follow")
    return [relation], conclusion


@rule()
def branch(choice: Term, taken: bool) -> Sequent:
    """The condition selects this branch."""
    require(choice.op == "ite", "not a choice")
    condition, value = choice.args[0], choice.args[1 if taken else 2]
    return [condition if taken else opposite(condition), *needs(value)], eq(choice, value)


@rule()
def branch_taken(choice: Term, taken: bool) -> Sequent:
    """The choice has a value, which is that of the branch that the condition selects."""
    require(choice.op == "ite", "not a choice")
    condition, value = choice.args[0], choice.args[1 if taken else 2]
    return [condition if taken else opposite(condition), defined(choice)], eq(choice, value)
