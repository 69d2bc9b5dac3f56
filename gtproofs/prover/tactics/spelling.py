"""Atoms that differ only in how they are written, such as x[2*(n+1)] and x[2*n+2]."""

from collections.abc import Sequence

from gtproofs.kernel.terms import REAL, Term, body_at, build, fresh
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import flipped, linked, textbook, with_arguments
from gtproofs.logic.shapes import ends_of
from gtproofs.logic.totals import of_equal_terms, span_of
from gtproofs.prover.context import need
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


def respelled(scope: Scope, atom: Term, others: Sequence[Term]) -> Theorem | None:
    """That the atom equals one of the others, if it does so argument by argument."""
    alike = (other for other in others if may_be_same(scope, atom, other))
    return next(filter(None, (scope.home(atom, a).once(_same, atom, a) for a in alike)), None)


def may_be_same(scope: Scope, atom: Term, other: Term) -> bool:
    if atom is other or (atom.op, atom.data) != (other.op, other.data):
        return False
    pairs = zip(atom.args, other.args, strict=False)
    is_total = span_of(atom) is not None
    return len(atom.args) == len(other.args) and all(
        a is b
        or (a.sort == REAL and is_close(scope.sample(a), scope.sample(b)))
        or (atom.op == "integral" and a is atom.args[0] and _have_same_ends(scope, a, b))
        or (is_total and a is atom.args[-1] and _agree(scope, a, b))
        for a, b in pairs
    )


def _have_same_ends(scope: Scope, first: Term, second: Term) -> bool:
    ours, theirs = ends_of(first), ends_of(second)
    pairs = zip(ours or (), theirs or (), strict=False)
    same = (a is b or (a and b and is_close(scope.sample(a), scope.sample(b))) for a, b in pairs)
    return bool(ours and theirs and all(same))


def _agree(scope: Scope, first: Term, second: Term) -> bool:
    at = fresh("#", first, second, sort=first.data[0])
    samples = (scope.sample.having({at: x}) for x in ((2, 3) if at.op == "integer" else (0.3, 0.6)))
    return all(is_close(sample(first(at)), sample(second(at))) for sample in samples)


def _with_limits(atom: Term, moved: Term) -> Theorem:
    if atom.op != "integral":
        return with_arguments(atom, moved.args)
    sets = {"A": moved.args[0], "B": atom.args[0]}
    return flipped(textbook("integral over the same set", f=atom.args[1], **sets))


def _same(scope: Scope, atom: Term, other: Term) -> Theorem:
    span = span_of(other)
    moved = build(atom.op, *other.args[:-1], atom.args[-1], data=atom.data) if span else other
    links = [scope.close(_with_limits(atom, moved))] if moved is not atom else []
    if moved is not other:
        _, index = scope.inside(span := need(span), atom, other)
        bodies = body_at(moved, index), body_at(other, index)
        links.append(scope.close(of_equal_terms(span, index, *bodies), depth=ARITHMETIC))
    return links[0] if len(links) == 1 else linked(atom, *links)
