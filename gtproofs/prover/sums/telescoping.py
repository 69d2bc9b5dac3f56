"""Sums that telescope: closed forms, and recurrences in a parameter."""

from gtproofs.kernel.terms import Term, add, body_at, eq, function_of, le, substitute
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import linked, using
from gtproofs.logic.totals import Span, expansion, span_of
from gtproofs.prover import forms, library
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.sums.hypergeometric import telescoper
from gtproofs.prover.sums.ranges import folds
from gtproofs.prover.tactics.arithmetic import by_arithmetic
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope
from gtproofs.prover.tactics.summands import expanded, opened


def telescoped(scope: Scope, span: Span, index: Term, body: Term, primitive: Term) -> Theorem:
    """The sum of `body` is primitive(high + 1) - primitive(low), if that is its difference."""
    low, high = span.limits
    values = {
        "m": low,
        "n": high,
        "x": function_of(index, body),
        "y": function_of(index, primitive),
    }
    return scope.close(library.lemma("lemma.telescoping", **values), depth=ARITHMETIC)


def _primitive(scope: Scope, total: Term) -> tuple[Term, Term]:
    """An index, and a term in it whose differences are the total's terms."""
    _, _, index, body = opened(scope, total)
    if not any(index in atom.free for atom in atoms(body)) and (
        found := attempt(telescoper, body, index)
    ):
        return index, found[1]
    for part in forms.summands(body) if body.op == "add" else ():  # as in f(k + 1) - f(k)
        for guess in (-part, substitute(part, {index: index - 1})):
            difference = substitute(guess, {index: index + 1}) - guess
            if is_close(*map(scope.sample.having({index: 3}), (difference, body))):
                return index, guess
    raise Failed


def closed_form(scope: Scope, total: Term) -> Theorem:
    """total = something without a sum, or with fewer."""
    span = need(total.op == "sum" and span_of(total))
    index, primitive = _primitive(scope, total)
    return difference_of_ends(scope, span, index, body_at(total, index), primitive)


def difference_of_ends(
    scope: Scope, span: Span, index: Term, body: Term, primitive: Term
) -> Theorem:
    low, high = span.limits
    scope.prove(le(low, high + 1), ARITHMETIC)
    ends = [substitute(primitive, {index: end}) for end in (high + 1, low)]
    theorem = telescoped(scope, span, index, body, primitive)
    wanted = eq(span.total(index, body), ends[0] - ends[1])
    if theorem.conclusion is wanted:
        return theorem
    return using(by_arithmetic(scope, wanted, 0, None, (theorem.conclusion,)), theorem)


def _closed_or_expanded(scope: Scope, total: Term) -> Theorem | None:
    return scope.home(total).once(closed_form, total) or expanded(scope, total)


def by_closed_forms(scope: Scope, goal: Term, depth: int) -> Theorem:
    def has_one(total: Term) -> bool:
        equation = _closed_or_expanded(scope, total)
        parts = folds(equation.conclusion.args[1]) if equation else [total]
        return not parts or any(scope.home(part).once(closed_form, part) for part in parts)

    need(any(total.op == "sum" and _is_explicit(total) and has_one(total) for total in folds(goal)))
    return by_arithmetic(scope, goal, depth, _closed_or_expanded)


def _is_explicit(total: Term) -> bool:
    return total.free == total.variables or total.args[-1].args[0].op == "add"


def by_recurrence(scope: Scope, goal: Term, n: Term, depth: int) -> Theorem:
    """A step of an induction, from how each sum at n + 1 follows from that at n."""
    varying = [t for t in folds(goal) if t.op == "sum" and n in t.args[-1].free]
    earlier = {total: e for total in varying for e in _earlier(scope, total, n)}
    found = [scope.once(_recurrence, total, earlier[total], n) for total in need(earlier)]
    known = {theorem.conclusion: theorem for theorem in map(need, found)}
    theorem = by_arithmetic(scope, goal, max(depth, ARITHMETIC), None, tuple(known))
    return using(theorem, *known.values())


def _earlier(scope: Scope, total: Term, n: Term) -> list[Term]:
    stated = folds(*[fact.conclusion for fact in scope.facts])
    return [other for other in stated if substitute(other, {n: n + 1}) is total]


def _recurrence(scope: Scope, later: Term, total: Term, n: Term) -> Theorem:
    """The last terms are left out, since the certificate may have poles there."""
    _, _, index, body = opened(scope, total)
    need(not atoms(body))
    weights, primitive = telescoper(body, index, n)
    low, high = total.args[:2]
    span = Span("sum", (low, high - 1))
    summands = list(zip(weights, (body, body_at(later, index)), strict=True))
    whole = add(*[weight * term for weight, term in summands])
    inner = difference_of_ends(scope, span, index, whole, primitive)
    apart = scope.close(expansion(span, index, whole, summands))
    return linked(apart.conclusion.args[1], apart, inner)
