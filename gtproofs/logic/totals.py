"""Sums, series, integrals and means, treated alike. Products and maxima share some of it."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from gtproofs.kernel import definitions
from gtproofs.kernel.algebra import combination
from gtproofs.kernel.facts import symbols
from gtproofs.kernel.terms import (
    FOLDS,
    FUNCTION,
    ONE,
    SEQUENCE,
    ZERO,
    Operand,
    Term,
    add,
    as_argument,
    build,
    eq,
    function_of,
    is_whole,
    le,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, resting_on, textbook

LINEAR = ("sum", "series", "integral", "mean")
_NAMED = {"series": definitions.series, "mean": definitions.mean}
_LIMITS = {
    **dict.fromkeys(FOLDS, (symbols.m, symbols.n)),
    "series": (symbols.m,),
    "integral": (symbols.A,),
    "mean": (),
}
DERIVED: dict[Theorem, str] = {}  # the general rules made so far, as a printed proof calls them
Summands = Sequence[tuple[Term, Term]]  # each a coefficient, and a term in the index


class Span(NamedTuple):
    """What a total does and where it runs: all of it but the term that is totalled."""

    kind: str
    limits: tuple[Term, ...]

    @property
    def is_discrete(self) -> bool:
        return self.kind not in ("integral", "mean")

    def total(self, index: Term, body: Operand) -> Term:
        arguments = (*self.limits, function_of(index, body))
        return (
            _NAMED[self.kind](*arguments) if self.kind in _NAMED else build(self.kind, *arguments)
        )

    def conditions(self, index: Term) -> list[Term]:
        """That the index lies in the span."""
        if self.kind == "integral":
            return [self.limits[0](index)]
        return [
            *[le(low, index) for low in self.limits[:1]],
            *[le(index, h) for h in self.limits[1:]],
        ]

    def fact(self, name: str, *functions: Term, **values: Operand) -> Theorem:
        """The textbook's "`kind` `name`" on this span, for its first and second function."""
        limits = zip("A" if self.kind == "integral" else "mn", self.limits, strict=False)
        bodies = zip("st" if self.is_discrete else "fg", functions, strict=False)
        return textbook(f"{self.kind} {name}", **dict(limits), **dict(bodies), **values)


def span_of(term: Term) -> Span | None:
    """None unless the term is a total of which the textbook facts speak."""
    is_named = term.op == "named" and _NAMED.get(term.data.name) == term.data
    kind = term.data.name if is_named else term.op
    if kind not in _LIMITS:
        return None
    span = Span(kind, term.args[:-1])
    return span if not span.is_discrete or all(map(is_whole, span.limits)) else None


def of_equal_terms(span: Span, index: Term, body: Term, other: Term) -> Theorem:
    """The totals of two terms are equal, if the first is defined and the terms are equal."""
    return span.fact("of equal terms", function_of(index, body), function_of(index, other))


def expansion(span: Span, index: Term, body: Term, summands: Summands) -> Theorem:
    """total(body) = a total(u) + b total(v) + ..., if body = a u + b v + ... and these exist."""
    theorem, values = _combined(span, "eq", len(summands)), _values(span, index, summands)
    return at(theorem, values | {_function(span, "body"): function_of(index, body)})


def comparison(span: Span, index: Term, summands: Summands, strictly: bool = False) -> Theorem:
    """0 <= a total(u) + b total(v) + ..., if these are defined and 0 <= a u + b v + ..."""
    theorem = _combined(span, "lt" if strictly else "le", len(summands))
    return at(theorem, _values(span, index, summands))


def _function(span: Span, name: str) -> Term:
    return variable_of(name, SEQUENCE if span.is_discrete else FUNCTION)


def _values(span: Span, index: Term, summands: Summands) -> dict[Term, Term]:
    values = dict(zip(_LIMITS[span.kind], span.limits, strict=True))
    for place, (coefficient, body) in enumerate(summands):
        values[variable(f"a{place}")] = coefficient
        values[_function(span, f"u{place}")] = function_of(index, body)
    return values


def _combined(span: Span, relation: str, count: int) -> Theorem:
    return _general(Span(span.kind, tuple(map(as_argument, _LIMITS[span.kind]))), relation, count)


@cache
def _general(span: Span, relation: str, count: int) -> Theorem:
    """Linearity for so many summands, proved once for arbitrary functions and coefficients."""
    index = symbols.i if span.is_discrete else symbols.x
    zero = span.fact("of zero")
    body, totals, steps = ZERO, ZERO, [zero]
    for place in range(count):
        scale, term = variable(f"a{place}"), _function(span, f"u{place}")(index)
        functions = function_of(index, body), function_of(index, term)
        steps.append(resting_on(span.fact("is linear", *functions, a=1, b=scale), steps[-1]))
        body, totals = body + scale * term, add(totals, scale * span.total(index, term))
    whole = function_of(index, body)
    parts: list[tuple[Term, ...]]
    if relation == "eq":
        given = _function(span, "body")
        last = span.fact("of equal terms", whole, as_argument(given))
        goal, parts = eq(span.total(index, given(index)), totals), [(last.conclusion, -ONE)]
    elif relation == "le":
        last = span.fact("keeps order", function_of(index, 0), whole)
        goal, parts = le(0, totals), [(last.conclusion,), (zero.conclusion, -ONE)]
    else:
        last = span.fact("of positive terms", whole)
        goal, parts = build("lt", 0, totals), [(last.conclusion,)]
    joined = combination(goal, *parts, *[(step.conclusion,) for step in steps])
    theorem = resting_on(joined, resting_on(last, zero, steps[-1]), *steps)
    DERIVED[theorem] = "by linearity" if relation == "eq" else "term by term"
    return theorem
