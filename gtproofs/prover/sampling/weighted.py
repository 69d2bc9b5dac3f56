"""Totals that are built from a textbook one by weighting and nesting, and what carries over.

Each property is proved once for arbitrary terms. A premise is about the total's `variables`, and
may assume its `conditions` and nothing else of them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.definedness import branch_taken
from gtproofs.kernel.logic import cases
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    ONE,
    PARTIAL,
    ZERO,
    Operand,
    Signature,
    Term,
    add,
    defined,
    eq,
    function_of,
    le,
    opposite,
    sort_of,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, linked, resting_on, textbook, using
from gtproofs.logic.sampling import OUTCOME, where
from gtproofs.logic.totals import Span, Summands, comparison, expansion
from gtproofs.prover.forward import applied, hence, is_defined, meeting
from gtproofs.prover.lemmas import proved_once


def combined(summands: Summands) -> Term:
    return add(*[coefficient * term for coefficient, term in summands])


def arbitrary(name: str, places: tuple[Term, ...]) -> Term:
    """A function variable, applied to these variables."""
    return variable_of(name, Signature(tuple(map(sort_of, places)), PARTIAL))(*places)


def put_for(pairs: dict[Term, Operand]) -> dict[Term, Operand]:
    """The values that turn these variables, and terms made by `arbitrary`, into the given ones."""
    functions = {a.args[0]: function_of(a.args[1:], b) for a, b in pairs.items() if a.args}
    return {**functions, **{a: b for a, b in pairs.items() if not a.args}}


class Total(ABC):
    @property
    @abstractmethod
    def variables(self) -> tuple[Term, ...]: ...

    @property
    @abstractmethod
    def conditions(self) -> tuple[Term, ...]: ...

    @abstractmethod
    def of(self, body: Operand) -> Term: ...

    @abstractmethod
    def term(self, body: Term) -> Theorem:
        """The body is defined at any place in the range, if its total is."""

    @abstractmethod
    def _expand(self, body: Term, summands: Summands, each: Theorem) -> Theorem: ...

    @abstractmethod
    def _dominate(self, body: Term, bound: Term, each: Theorem) -> Theorem: ...

    @abstractmethod
    def _averaged(self, body: Term, each: Theorem) -> Theorem: ...

    def expand(self, body: Term, summands: Summands, *premises: Theorem | Term) -> Theorem:
        """The total of the body is the combination of totals, as the body is that of the terms."""
        theorem, whole, parts = _linear(self, len(summands))
        pairs = (
            pair for both in zip(parts, summands, strict=True) for pair in zip(*both, strict=True)
        )
        return meeting(
            at(theorem, put_for({whole: body, **dict(pairs)})), self.variables, *premises
        )

    def dominate(self, body: Term, bound: Term, *premises: Theorem | Term) -> Theorem:
        """|total of the body| <= total of the bound, as |body| <= bound."""
        theorem, small, large = _dominated(self)
        return meeting(at(theorem, put_for({small: body, large: bound})), self.variables, *premises)

    def averaged(self, body: Term, *premises: Theorem | Term) -> Theorem:
        """The mean of the total, if it is defined, is the total of the means, as 0 <= body."""
        theorem, each = _exchanged(self)
        return meeting(at(theorem, put_for({each: body})), (*self.variables, OUTCOME), *premises)

    def same(self, body: Term, known: Term, *premises: Theorem | Term) -> Theorem:
        """The totals are equal, if that of `known` is defined."""
        return self.expand(body, [(ONE, known)], *premises)

    def not_negative(self, body: Term, *premises: Theorem | Term) -> Theorem:
        """If the total is defined."""
        return hence(le(0, self.of(body)), self.dominate(ZERO, body, *premises))

    def ordered(self, low: Term, high: Term, *premises: Theorem | Term) -> Theorem:
        """If both totals are defined."""
        gap = self.expand(high - low, [(ONE, high), (-ONE, low)], self.term(low), self.term(high))
        sign = resting_on(self.not_negative(high - low, *premises), gap)
        return hence(le(self.of(low), self.of(high)), gap, sign)


def _everywhere(total: Total, relation: Term, *others: Term) -> Theorem:
    places = (*total.variables, *others)
    return applied(assume(forall(places, relation, *total.conditions)), *places)


@proved_once
def _linear(total: Total, count: int) -> tuple[Theorem, Term, Summands]:
    whole = arbitrary("f", total.variables)
    parts = [(variable(f"a{i}"), arbitrary(f"f{i}", total.variables)) for i in range(count)]
    return total._expand(whole, parts, _everywhere(total, eq(combined(parts), whole))), whole, parts


@proved_once
def _dominated(total: Total) -> tuple[Theorem, Term, Term]:
    small, large = (arbitrary(name, total.variables) for name in "fg")
    return (
        total._dominate(small, large, _everywhere(total, le(absolute(small), large))),
        small,
        large,
    )


@proved_once
def _exchanged(total: Total) -> tuple[Theorem, Term]:
    body = arbitrary("f", (*total.variables, OUTCOME))
    return total._averaged(body, _everywhere(total, le(0, body), OUTCOME)), body


@dataclass(frozen=True)
class Basic(Total):
    span: Span
    index: Term

    @property
    def variables(self) -> tuple[Term, ...]:
        return (self.index,)

    @property
    def conditions(self) -> tuple[Term, ...]:
        return tuple(self.span.conditions(self.index))

    def of(self, body: Operand) -> Term:
        return self.span.total(self.index, body)

    def term(self, body: Term) -> Theorem:
        place = {"i" if self.span.is_discrete else "x": self.index}
        return self.span.fact("has defined terms", function_of(self.index, body), **place)

    def _expand(self, body: Term, summands: Summands, each: Theorem) -> Theorem:
        return meeting(expansion(self.span, self.index, body, summands), self.variables, each)

    def _dominate(self, body: Term, bound: Term, each: Theorem) -> Theorem:
        functions = (function_of(self.index, term) for term in (body, bound))
        exists = meeting(self.span.fact("is dominated", *functions), self.variables, each)
        sides = [comparison(self.span, self.index, [(ONE, bound), (s, body)]) for s in (ONE, -ONE)]
        bounds = [using(meeting(side, self.variables, each), exists) for side in sides]
        return hence(le(absolute(self.of(body)), self.of(bound)), *bounds)

    def _averaged(self, body: Term, each: Theorem) -> Theorem:
        places = (self.index, OUTCOME)
        fact = textbook("mean of a series", m=self.span.limits[0], X=function_of(places, body))
        return meeting(fact, places, each)


MEAN = Basic(Span("mean", ()), OUTCOME)


def series_over(index: Term, start: Term = ONE) -> Basic:
    return Basic(Span("series", (start,)), index)


@dataclass(frozen=True)
class Weighted(Total):
    """Only where a comparison holds, and with a weight that the comparison makes positive."""

    base: Total
    condition: Term
    weight: Term = ONE

    @property
    def variables(self) -> tuple[Term, ...]:
        return self.base.variables

    @property
    def conditions(self) -> tuple[Term, ...]:
        return (*self.base.conditions, self.condition)

    def weighed(self, body: Operand) -> Term:
        return where(self.condition, self.weight * body)

    def of(self, body: Operand) -> Term:
        return self.base.of(self.weighed(body))

    def term(self, body: Term) -> Theorem:
        choice = self.weighed(body)
        return is_defined(body, using(branch_taken(choice, True), self.base.term(choice)))

    def _expand(self, body: Term, summands: Summands, each: Theorem) -> Theorem:
        parts = [(coefficient, self.weighed(term)) for coefficient, term in summands]
        return self.base.expand(self.weighed(body), parts, each)

    def _dominate(self, body: Term, bound: Term, each: Theorem) -> Theorem:
        return self.base.dominate(self.weighed(body), self.weighed(bound), each)

    def _averaged(self, body: Term, each: Theorem) -> Theorem:
        inner, outer = self.weighed(body), self.weighed(MEAN.of(body))
        moved = self.base.averaged(inner, each)
        pulled = using(self.pulled_out(MEAN, body), self.base.term(MEAN.of(inner)))
        tidied = resting_on(self.base.same(outer, MEAN.of(inner), pulled), moved)
        return linked(MEAN.of(self.of(body)), moved, tidied)

    def pulled_out(self, other: Total, body: Term) -> Theorem:
        """Another total of the weighed body, if it is defined, is the weighed total."""
        any_body, scale = arbitrary("f", other.variables), 1 / self.weight
        inner = self.weighed(any_body)
        exists = is_defined(any_body, using(branch_taken(inner, True), other.term(inner)))
        inside = other.expand(any_body, [(scale, inner)], self.condition, exists)
        inside = using(inside, hence(defined(scale), self.condition))
        return self._joined(other, any_body, inside, body)

    def pushed_in(self, other: Total, body: Term, total_exists: Theorem) -> Theorem:
        """The same, given that the total of the body is defined where the comparison holds."""
        any_body = arbitrary("f", other.variables)
        parts, exists = [(self.weight, any_body)], other.term(any_body)
        inside = other.expand(self.weighed(any_body), parts, self.condition, exists)
        return self._joined(other, any_body, inside, body, total_exists)

    def _joined(
        self, other: Total, any_body: Term, inside: Theorem, body: Term, *lemmas: Theorem
    ) -> Theorem:
        goal = eq(other.of(self.weighed(any_body)), self.weighed(other.of(any_body)))
        outside = other.expand(self.weighed(any_body), [], opposite(self.condition))
        proofs = hence(goal, self.condition, inside), hence(goal, opposite(self.condition), outside)
        values = put_for({any_body: body})
        return cases(self.condition, *[using(at(proof, values), *lemmas) for proof in proofs])


@dataclass(frozen=True)
class Nested(Total):
    outer: Total
    inner: Total

    @property
    def variables(self) -> tuple[Term, ...]:
        return (*self.outer.variables, *self.inner.variables)

    @property
    def conditions(self) -> tuple[Term, ...]:
        return (*self.outer.conditions, *self.inner.conditions)

    def of(self, body: Operand) -> Term:
        return self.outer.of(self.inner.of(body))

    def term(self, body: Term) -> Theorem:
        return using(self.inner.term(body), self.outer.term(self.inner.of(body)))

    def _expand(self, body: Term, summands: Summands, each: Theorem) -> Theorem:
        parts = [(coefficient, self.inner.of(term)) for coefficient, term in summands]
        row = self.inner.expand(body, summands, each)
        row = using(row, *[self.outer.term(part) for _, part in parts])
        return self.outer.expand(self.inner.of(body), parts, row)

    def _dominate(self, body: Term, bound: Term, each: Theorem) -> Theorem:
        large = self.inner.of(bound)
        row = using(self.inner.dominate(body, bound, each), self.outer.term(large))
        return self.outer.dominate(self.inner.of(body), large, row)

    def _averaged(self, body: Term, each: Theorem) -> Theorem:
        row = self.inner.of(body)
        exists = using(self.outer.term(row), MEAN.term(self.of(body)))
        first = self.outer.averaged(row, using(self.inner.not_negative(body, each), exists))
        moved = using(self.inner.averaged(body, each), self.outer.term(MEAN.of(row)))
        second = self.outer.same(self.inner.of(MEAN.of(body)), MEAN.of(row), moved)
        return linked(MEAN.of(self.of(body)), first, resting_on(second, first))
