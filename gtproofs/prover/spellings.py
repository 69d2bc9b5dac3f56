"""Terms that differ only in the arithmetic of their parts, such as s(2 (n + 1)) and s(2 n + 2)."""

from functools import lru_cache

from gtproofs.kernel.fractions import is_arithmetic
from gtproofs.kernel.terms import (
    REAL,
    Term,
    body_at,
    build,
    fresh,
    function_of,
    mapped,
    substitute,
)
from gtproofs.logic.totals import span_of
from gtproofs.prover import forms


def leaves(term: Term) -> list[Term]:
    return [leaf for arg in term.args for leaf in leaves(arg)] if is_arithmetic(term) else [term]


@lru_cache(maxsize=20_000)
def spelling(term: Term, depth: int = 0) -> Term:
    """One term for all those that differ only in the arithmetic of their parts."""
    if is_arithmetic(term):
        above, below = forms.fraction(
            substitute(term, {x: spelling(x, depth) for x in leaves(term)})
        )
        return above / below
    if not term.args:
        return term
    if term.op == "lambda":
        return mapped(term, lambda x, _: None if x.loose or x.sort != REAL else spelling(x, depth))
    parts = [spelling(arg, depth) for arg in term.args]
    if span := span_of(term):
        index = fresh(f"[index {depth}]", term, integer=span.is_discrete)
        parts[-1] = function_of(index, spelling(body_at(term, index), depth + 1))
    return build(term.op, *parts, data=term.data)


def apart(left: Term, right: Term, values: dict[Term, Term], *others: Term) -> tuple[Term, Term]:
    """The two with variables for the arguments in which they differ, noted in `values`."""
    pairs = []
    for ours, theirs in zip(left.args, right.args, strict=True):
        if ours is theirs:
            pairs.append((ours, theirs))
        elif ours.sort != REAL or ours.loose:
            pairs.append(apart(ours, theirs, values, *others))
        else:
            for part in (ours, theirs):
                values[fresh("v", *others, *values)] = part
            *_, old, new = values
            pairs.append((old, new))
    first, second = (build(left.op, *side, data=left.data) for side in zip(*pairs, strict=True))
    return first, second
