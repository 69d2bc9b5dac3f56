"""Taking apart what `vocabulary` builds."""

from gtproofs.kernel.terms import ONE, REAL, ZERO, Term, add, fresh, mul
from gtproofs.logic.vocabulary import interval, size_towards


def conjuncts(proposition: Term) -> list[Term]:
    if proposition.op != "and":
        return [proposition]
    return [part for arg in proposition.args for part in conjuncts(arg)]


def ends_of(within: Term) -> tuple[Term | None, Term | None] | None:
    """The ends of an `interval`, or None for any other set."""
    at = fresh("x", within, sort=REAL)
    bounds = [part.args for part in conjuncts(within(at)) if part.op == "lt"]
    low = next((left for left, right in bounds if right is at and not left.loose), None)
    high = next((right for left, right in bounds if left is at and not right.loose), None)
    return (low, high) if interval(low, high) is within else None


def target_of(size: Term) -> Term | int | None:
    """What `size_towards` was given, or None for any other function."""
    at = fresh("x", size, sort=size.data[0])
    value = size(at)
    targets: list[Term | int] = [1, -1]
    if value.op == "pow" and value.args[0].op == "abs":
        gap = value.args[0].args[0]
        targets = [
            -add(*[part for part in (gap.args if gap.op == "add" else ()) if part is not at])
        ]
    return next((target for target in targets if size_towards(at, target) is size), None)


def linear_in(term: Term, variable: Term) -> tuple[Term, Term] | None:
    """(a, b), free of the variable, with term = a*variable + b."""
    if variable not in term.variables:
        return ZERO, term
    if term is variable:
        return ONE, ZERO
    holders = [arg for arg in term.args if variable in arg.variables]
    if term.op == "add" or (term.op == "mul" and len(holders) == 1):
        lines = [line for arg in holders if (line := linear_in(arg, variable))]
        if len(lines) == len(holders):
            rest = [arg for arg in term.args if variable not in arg.variables]
            slope, offset = (add(*parts) for parts in zip(*lines, strict=True))
            if term.op == "add":
                return slope, add(offset, *rest)
            return mul(slope, *rest), offset if offset is ZERO else mul(offset, *rest)
    return None
