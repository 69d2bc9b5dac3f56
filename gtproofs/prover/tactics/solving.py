"""Solving for a part that occurs once, as a proposal: signs and domains are not checked."""

from typing import NamedTuple

from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import Term, add, mul
from gtproofs.prover import forms
from gtproofs.prover.tactics.atoms import is_atom


class Bound(NamedTuple):
    value: Term
    is_upper: bool


def holds(term: Term, part: Term) -> bool:
    """Whether the part occurs in the term, outside its atoms."""
    return term is part or (not is_atom(term) and any(holds(arg, part) for arg in term.args))


def isolated(part: Term, low: Term, high: Term) -> Bound | None:
    """What `low <= high` says of the part, if all the letters stand for positive numbers."""
    is_upper = holds(low, part)
    side, value = (low, high) if is_upper else (high, low)
    if holds(value, part):
        return None
    while side is not part:
        holders = [arg for arg in side.args if holds(arg, part)]
        if len(holders) != 1:
            return None
        (inner,) = holders
        others = [arg for arg in side.args if arg is not inner]
        if side.op == "add":
            value -= add(*others)
        elif side.op == "mul":
            value, is_upper = value / mul(*others), is_upper != _is_negative(mul(*others))
        elif side.op == "pow" and inner is side.args[0]:
            value, is_upper = root(value, others[0]), is_upper != _is_negative(others[0])
        elif side.op == "pow":
            value = log(value) / log(others[0])
        elif side.op in ("exp", "log"):
            inverse = "log" if side.op == "exp" else "exp"
            value = (
                value.args[0] if value.op == side.op else {"log": log, "exp": exp}[inverse](value)
            )
        elif side.op != "abs":
            return None
        side = inner
    return Bound(value, is_upper)


def root(term: Term, exponent: Term) -> Term:
    """A term whose power this is, as simply as its form allows."""
    inverse = forms.collected(1 / exponent)
    if term.op == "mul" and not _is_negative(term):
        return mul(*[root(factor, exponent) for factor in term.args])
    if term.op == "pow":
        return term.args[0] ** forms.collected(term.args[1] * inverse)
    if term.op == "exp":
        return exp(forms.collected(term.args[0] * inverse))
    return term if term.op == "num" and term.data == 1 else term**inverse


def _is_negative(term: Term) -> bool:
    return bool(forms.split_literal(term)[0] < 0)
