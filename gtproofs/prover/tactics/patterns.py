"""Second-order matching of a lemma's atoms with those in sight, up to scaling and spelling.

It only proposes values for the lemma's variables. A sample weeds out the wrong ones.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from gtproofs.kernel.terms import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Term,
    add,
    as_argument,
    body_at,
    fresh,
    function_of,
    is_whole,
    mul,
    sort_of,
    substitute,
    variable_of,
)
from gtproofs.logic.matching import Values
from gtproofs.logic.totals import LINEAR, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt
from gtproofs.prover.tactics.samples import Sample, is_close
from gtproofs.prover.tactics.solving import root, shortest, tidied

_MOST_FACTORS, _SLIP = 6, 2  # limits may differ by so much
_PLACES = {sort: variable_of("#", sort) for sort in (INTEGER, REAL)}


@lru_cache(maxsize=5000)
def _body(total: Term) -> Term:
    return body_at(total, _PLACES[total.args[-1].data[0]])


class Matcher:
    def __init__(self, unknowns: frozenset[Term], sample: Sample) -> None:
        self.unknowns, self.sample = unknowns, sample
        self._samples = [sample.having(dict.fromkeys(_PLACES.values(), at)) for at in (2, 3)]

    def is_open(self, term: Term) -> bool:
        return not term.free.isdisjoint(self.unknowns)

    def atom(
        self, pattern: Term, atom: Term, values: Values
    ) -> Iterator[tuple[Values, Term, Term]]:
        """Each extension of `values` under which the pattern seems a multiple of the atom, with
        what the pattern becomes, and the factor."""
        if (pattern.op, pattern.data) == (atom.op, atom.data):
            for found in self._arguments(pattern.args, atom.args, values, ()):
                instance = substitute(pattern, found) if self.is_open(pattern) else pattern
                if not self.is_open(instance) and (scale := self._scale(instance, atom)):
                    yield found, instance, scale

    def _scale(self, total: Term, other: Term) -> Term | None:
        if total is other or not (span := span_of(total)):
            return (
                ONE if total is other or is_close(self.sample(total), self.sample(other)) else None
            )
        ends = [(a, b) for a, b in zip(total.args[:-1], other.args[:-1], strict=True) if a is not b]
        if any(not span.is_discrete or not abs(self.sample(a - b)) <= _SLIP for a, b in ends):
            return None
        ours, theirs = _body(total), _body(other)
        ratios = [each(ours) / each(theirs) for each in self._samples if each(theirs)]
        if len(ratios) < 2 or not is_close(*ratios):
            return None
        if is_close(ratios[0], 1):
            return ONE
        scale = shortest(tidied(ours / theirs))
        return scale if span.kind in LINEAR and scale.free.isdisjoint(_PLACES.values()) else None

    def _arguments(
        self,
        patterns: Sequence[Term],
        terms: Sequence[Term],
        values: Values,
        bound: tuple[Term, ...],
    ) -> Iterator[Values]:
        if not patterns:
            yield values
        elif len(patterns) == len(terms):
            pattern = patterns[0]
            pattern = pattern if pattern.free.isdisjoint(values) else substitute(pattern, values)
            for found in self._term(pattern, terms[0], values, bound):
                yield from self._arguments(patterns[1:], terms[1:], found, bound)

    def _term(
        self, pattern: Term, term: Term, values: Values, bound: tuple[Term, ...]
    ) -> Iterator[Values]:
        op, args = pattern.op, pattern.args
        if not self.is_open(pattern):
            yield values
        elif pattern in self.unknowns:
            is_right = sort_of(term) == sort_of(pattern) if op == "function" else True
            if is_right and term.free.isdisjoint(bound) and (op != "integer" or is_whole(term)):
                yield values | {pattern: as_argument(term)}
        elif op == "apply" and args[0] in self.unknowns and set(args[1:]) <= set(bound):
            if term.free.isdisjoint(set(bound) - set(args[1:])):
                yield values | {args[0]: function_of(args[1:], term)}
        elif op == "lambda":
            if term.sort == pattern.sort and len(pattern.data) == 1:
                index = fresh(f"#{len(bound)}", pattern, term, sort=pattern.data[0])
                yield from self._term(pattern(index), term(index), values, (*bound, index))
        elif op in ("add", "mul"):
            yield from self._shared_out(pattern, term, values, bound)
        elif op == "pow":
            yield from self._power(pattern, term, values, bound)
        elif op == "abs" and term.op != "abs":
            yield from self._term(args[0], term, values, bound)
        elif (op, pattern.data) == (term.op, term.data):
            yield from self._arguments(args, term.args, values, bound)

    def _power(
        self, pattern: Term, term: Term, values: Values, bound: tuple[Term, ...]
    ) -> Iterator[Values]:
        base, exponent = pattern.args
        if not self.is_open(exponent):
            if value := attempt(root, term, exponent):
                yield from self._term(base, value, values, bound)
            return
        readings = [term.args] if term.op == "pow" else []
        for reading in [*readings, (term, ONE)]:
            yield from self._arguments((base, exponent), reading, values, bound)

    def _shared_out(
        self, pattern: Term, term: Term, values: Values, bound: tuple[Term, ...]
    ) -> Iterator[Values]:
        """Take away the parts that are known, and deal the rest among those that are not."""
        is_product = pattern.op == "mul"
        join, split = (mul, forms.multiplicands) if is_product else (add, forms.summands)
        known = join(*[part for part in pattern.args if not self.is_open(part)])
        parts = [part for part in pattern.args if self.is_open(part)]
        if known is not (ONE if is_product else ZERO):
            term = tidied(term / known) if is_product else shortest(term - known)
        pieces = list(split(term))
        if is_product and len(parts) > 1 and bound:  # a constant factor is a matter of scale
            pieces = [piece for piece in pieces if not piece.free.isdisjoint(bound)]
            parts = [part for part in parts if not part.free.isdisjoint(bound)] or parts
        if len(parts) == 1:
            yield from self._term(parts[0], term, values, bound)
        elif len(pieces) <= _MOST_FACTORS:
            for deal in product(range(len(parts)), repeat=len(pieces)):
                if is_product or len(set(deal)) == len(parts):
                    dealt = list(zip(pieces, deal, strict=True))
                    shares = [join(*[p for p, to in dealt if to == i]) for i in range(len(parts))]
                    yield from self._arguments(parts, shares, values, bound)
