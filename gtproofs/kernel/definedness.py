"""Where terms are defined: the table in `numerics.terms`, as rules."""

from functools import lru_cache

from gtproofs.kernel.terms import (
    COMPARISONS,
    Term,
    build,
    defined,
    eq,
    is_natural,
    is_whole,
    le,
    lt,
    ne,
    opposite,
)
from gtproofs.kernel.theorems import Sequent, require, rule

_TOTAL = frozenset(
    ("num", "real", "integer", "pi", "add", "mul", "abs", "min", "max", "call", *COMPARISONS)
) | {"exp", "sin", "cos", "atan", "sinh", "cosh", "tanh", "defined"}
_STRICT = _TOTAL | {"pow", "log", "loggamma", "polygamma", "tan", "gamma", "factorial", "binomial"}


@lru_cache(maxsize=100_000)
def needs(term: Term) -> frozenset[Term]:
    """`defined(t)` for the outermost parts that may not be; together they say that `term` is."""
    if term.op in _TOTAL or (term.op == "pow" and is_natural(term.args[1])):
        return frozenset().union(*map(needs, term.args))
    return frozenset([defined(term)])


def sufficient_conditions(term: Term) -> list[list[Term]]:
    """Alternative sets of conditions. With defined arguments, any one makes the term defined."""
    op, args = term.op, term.args
    if op == "pow":
        base, exponent = args
        if is_whole(exponent):
            return [[le(0, exponent)], [ne(base, 0)]]
        return [[lt(0, base)], [le(0, base), le(0, exponent)]]
    if op in ("log", "loggamma", "polygamma"):
        return [[lt(0, args[-1])]]
    if op in ("gamma", "factorial", "binomial"):
        shifted = args[0] if op == "gamma" else args[0] + 1
        return [[lt(0, shifted)], [ne(build("sin", build("pi") * shifted), 0)]]
    return [[ne(build("cos", *args), 0)]] if op == "tan" else []


def necessary_conditions(term: Term) -> list[Term]:
    """What must hold wherever the term is defined."""
    op, args = term.op, term.args
    if op in ("log", "loggamma", "polygamma", "tan"):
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
