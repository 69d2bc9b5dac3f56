"""Splitting, shortening and shifting the range of a sum, product or maximum."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce

from flint import fmpq

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.terms import FOLDS, Operand, Term, as_term, body_at, eq, le
from gtproofs.kernel.theorems import Theorem
from gtproofs.kernel.values import enclose
from gtproofs.logic.deduction import linked, resting_on, textbook, with_arguments
from gtproofs.logic.totals import span_of
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, need
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import Scope

_MOST_TERMS = 24


def folds(*terms: Term) -> list[Term]:
    return [atom for atom in atoms(*terms) if atom.op in FOLDS and span_of(atom)]


def offset(first: Term, second: Term) -> int | None:
    """How much the first exceeds the second by, if that is a fixed whole number."""
    if first.op == "lambda":  # the argument of a function of sequences
        return None
    difference = forms.collected(first - second)
    return int(difference.data.p) if difference.op == "num" and difference.data.q == 1 else None


def split_after(scope: Scope, total: Term, last: Operand) -> Theorem:
    """The total, as that up to `last` joined with the rest."""
    return scope.close(need(span_of(total)).fact("in two parts", total.args[-1], k=last))


def shifted(scope: Scope, total: Term, step: Operand) -> Theorem:
    """The total, over indices that are so much lower."""
    return scope.close(need(span_of(total)).fact("shifted", total.args[-1], k=step))


def then(first: Theorem, *equations: Theorem) -> Theorem:
    """An equation, with further equations applied to its right side."""
    left, right = first.conclusion.args
    step = resting_on(rewrite(right, *[e.conclusion for e in equations]), *equations, first)
    return linked(left, first, step)


def written_out(scope: Scope, total: Term) -> Theorem:
    """A total of no terms, of a few, or of numbers alone."""
    span = need(span_of(total))
    low, high = span.limits
    excess = offset(high, low)
    if not total.free and excess is not None and excess >= _MOST_TERMS:
        return evaluate(eq(total, _exact(total)))
    if excess == 0:
        single = textbook(f"{total.op} of one term", s=total.args[-1], n=low)
        if high is not low:
            single = linked(total, with_arguments(total, (low, low, total.args[-1])), single)
        return scope.close(single)
    if excess is not None and 0 < excess < _MOST_TERMS:
        return split_after(scope, total, low + excess // 2)
    need(total.op != "maximum")
    return scope.close(textbook(f"empty {total.op}", s=total.args[-1], m=low, n=high))


def _exact(total: Term) -> Term:
    with suppress(Undefined, Unsettled):
        if isinstance(value := enclose(total, {}), fmpq):
            return as_term(value)
    raise Failed


def around(scope: Scope, total: Term, index: Term) -> Theorem:
    """A sum or product, as its terms before an index, at it, and after it."""
    first = split_after(scope, total, index)
    head = first.conclusion.args[1].args[0]
    return scope.close(then(first, split_after(scope, head, index - 1)))


def aligned(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    """The total in terms of each other one that has some of its terms."""
    stated = (fact.conclusion for fact in scope.facts)
    for other in folds(*sight, *stated):
        if other.op == total.op and other is not total:
            yield scope.home(total, other).once(_aligned, total, other)


def _aligned(scope: Scope, total: Term, other: Term) -> Theorem:
    """Each end that reaches beyond the other's is cut off. The other does likewise in its turn."""
    (low, high, _), (start, end, _) = total.args, other.args
    steps = dict.fromkeys([0, 1, -1, offset(low, start), offset(high, end)])
    step = next((s for s in steps if s is not None and _agree(scope, total, other, 1, s)), None)
    if step is None:
        need(hash(total) > hash(other) and _agree(scope, total, other, -1, high + start))
        return scope.close(need(span_of(total)).fact("reversed", total.args[-1], k=high + start))
    links, part = [], total
    if offset(high, end + step) != 0 and scope.find(le(end + step, high)):
        links.append(split_after(scope, part, forms.collected(end + step)))
        part = links[-1].conclusion.args[1].args[0]
    if offset(low, start + step) != 0 and scope.find(le(low, start + step)):
        links.append(split_after(scope, part, forms.collected(start + step - 1)))
        part = links[-1].conclusion.args[1].args[1]
    if step > 0:
        links.append(shifted(scope, part, step))
    return scope.close(reduce(then, need(links)))


def _agree(scope: Scope, total: Term, other: Term, slope: int, step: Operand) -> bool:
    """Whether the term of `total` at slope * i + step seems to be that of `other` at i."""
    pairs = ((body_at(total, slope * at + step), body_at(other, at)) for at in map(as_term, (2, 3)))
    return all(is_close(*map(scope.sample, pair)) for pair in pairs)
