"""Values for a pattern's variables that make it a given term, as it is written."""

from collections.abc import Collection

from gtproofs.kernel.terms import (
    Term,
    as_argument,
    fits,
    fresh,
    function_of,
    is_whole,
    sort_of,
    substitute,
)

Values = dict[Term, Term]


def match(
    pattern: Term, term: Term, unknowns: Collection[Term], values: Values | None = None
) -> Values | None:
    """`values`, extended so that the pattern becomes the term. None if there is no such extension.

    A function variable is found where it is applied to distinct bound variables.

    >>> from gtproofs.kernel.terms import SEQUENCE, bind, variable, variable_of
    >>> i, n, s = variable("i", True), variable("n", True), variable_of("s", SEQUENCE)
    >>> found = match(bind("sum", (i,), s(i), 1, n), bind("sum", (i,), i**2, 1, 9), [s, n])
    >>> found[n], found[s](n)
    (9, n^2)
    """
    found = dict(values or {})

    def visit(shape: Term, part: Term, bound: tuple[Term, ...]) -> bool:
        head = shape.args[0] if shape.op == "apply" else shape
        if shape.free.isdisjoint(unknowns):
            return shape is part
        if head in unknowns:
            places = shape.args[1:]
            if head in found or len(set(places) & set(bound)) < len(places):
                return True  # checked at the end
            if tuple(map(sort_of, places)) != getattr(sort_of(head), "parameters", ()):
                return True
            value = found[head] = part if head is shape else function_of(places, part)
            is_right_sort = fits(value, sort_of(head)) and (head.op != "integer" or is_whole(value))
            return is_right_sort and value.free.isdisjoint(bound)
        if (shape.op, shape.data) != (part.op, part.data):
            return False
        if shape.op == "lambda":
            others = (pattern, term, *bound, *found.values())
            names = tuple(fresh(f"_{i}", *others, sort=sort) for i, sort in enumerate(shape.data))
            places = tuple(map(as_argument, names))
            return visit(shape(*places), part(*places), bound + names)
        pairs = zip(shape.args, part.args, strict=False)
        return len(shape.args) == len(part.args) and all(visit(a, b, bound) for a, b in pairs)

    return found if visit(pattern, term, ()) and substitute(pattern, found) is term else None
