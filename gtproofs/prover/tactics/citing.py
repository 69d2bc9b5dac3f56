"""Using the library's lemmas, and those that a step cites without saying at what values."""

from collections.abc import Iterator
from itertools import product

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    FOLDS,
    ONE,
    Term,
    body_at,
    is_whole,
    le,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import flipped, using, written_out
from gtproofs.logic.padding import always_defined, or_zero, padded_instance, plain, unpadded
from gtproofs.logic.totals import LINEAR, expansion, of_equal_terms, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.tactics.arithmetic import by_arithmetic
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import Family, Method, heads
from gtproofs.prover.tactics.lemmas import Match, matches
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope, abbreviations
from gtproofs.prover.tactics.summands import expanded, opened
from gtproofs.prover.tactics.termwise import linear_form, summed, totals

_TRIED = (4, 10, 30)  # by round


def by_fitting_lemma(scope: Scope, goal: Term, depth: int) -> Theorem:
    """One that speaks of all the goal's atoms, and of no others."""
    fitting = [match for match in scope.once(matches, goal, 0) or () if not match.cost[0]]
    return first(attempt(_applied, scope, goal, match) for match in _some(scope, fitting))


def by_any_lemma(scope: Scope, goal: Term, depth: int) -> Theorem:
    found = scope.once(matches, goal, 1) or []
    return first(attempt(_applied, scope, goal, match) for match in _some(scope, found))


def _some(scope: Scope, found: list[Match]) -> list[Match]:
    return found[: _TRIED[min(scope.run.round, len(_TRIED) - 1)]]


def by_likely_lemma(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Where several totals are not merely added, a lemma is a better bet than induction."""
    need(len(totals(goal)) > 2 and totals(*linear_form(gap(goal), totals(goal)).values()))
    return by_any_lemma(scope, goal, depth)


def _applied(scope: Scope, goal: Term, match: Match) -> Theorem:
    """The certificate is replayed last, when the lemma is known to apply and to be enough."""
    pattern, values = match.pattern, match.values
    conditions = [substitute(condition, values) for condition in pattern.conditions]
    for condition in sorted(conditions, key=lambda c: (bool(atoms(c)), rank(c))):
        if not scope.find(condition, ARITHMETIC if atoms(condition) else SIDE):
            need(_fails_at_one_value(scope, condition) and not match.cost[0])
            return scope.split(
                condition,
                lambda case, needed=condition: (  # type: ignore[misc]
                    _applied(case, goal, match)
                    if needed in case.hypotheses
                    else case.prove(goal, 2)
                ),
            )
    same = {a: like for a, like in match.likenesses.items() if a.args[:-1] == like[1].args[:-1]}
    equals = {atom: scale * target for atom, (scale, target) in same.items() if span_of(atom)}
    given = (substitute(substitute(pattern.conclusion, values), equals),)
    links = {link.conclusion: link for link in _links(scope, goal, given[0])}
    helped = attempt(by_arithmetic, scope, goal, ARITHMETIC, None, (*given, *links))
    helped = helped or by_arithmetic(scope, goal, ARITHMETIC, expanded, (*given, *links))
    helped = using(helped, *links.values())
    need(given[0] in helped.hypotheses)
    theorem = pattern.theorem()
    while names := abbreviations(theorem.conclusion):
        theorem = written_out(theorem, *names)
    theorem = padded_instance(theorem, {v: values[name] for v, name in pattern.names})
    theorem = scope.close(theorem, depth=ARITHMETIC)
    equations = [_likeness(scope, atom, *like) for atom, like in same.items()]
    known = {e.conclusion: e for e in (theorem, *filter(None, equations))}
    as_given = by_arithmetic(scope, given[0], ARITHMETIC, None, tuple(known))
    return using(helped, using(as_given, *known.values()))


def _fails_at_one_value(scope: Scope, condition: Term) -> bool:
    """As n >= 1 does, where n >= 0 is known."""
    is_simple = condition.op == "le" and forms.is_linear(condition) and is_whole(gap(condition))
    is_open = is_simple and opposite(condition) not in scope.hypotheses and bool(condition.free)
    return is_open and bool(scope.find(le(-1, gap(condition))))


def _links(scope: Scope, goal: Term, instance: Term) -> Iterator[Theorem]:
    """How a total that the lemma brings in compares with those that it leaves out."""
    own, theirs = totals(goal), totals(instance)
    for new, old in product(set(theirs) - set(own), [t for t in own if t not in theirs]):
        if (span := span_of(new)) and span == span_of(old):
            for signs in ((ONE, -ONE), (ONE, ONE), (-ONE, ONE)):
                form = dict(zip((new, old), signs, strict=True))
                yield from filter(None, [attempt(summed, scope, span, form, "le", SIDE)])


def _likeness(scope: Scope, atom: Term, scale: Term, target: Term) -> Theorem | None:
    span = span_of(atom)
    if atom is target or not span or span != span_of(target):
        return None
    _, index = scope.inside(span, atom, target)
    ours, theirs = body_at(atom, index), body_at(target, index)
    if scale is ONE:
        theorem = flipped(of_equal_terms(span, index, theirs, ours))
    else:
        theorem = expansion(span, index, ours, [(scale, theirs)])
    return attempt(scope.close, theorem, depth=ARITHMETIC)


def _without_padding(scope: Scope, total: Term) -> Theorem:
    need(or_zero.name in heads(total))
    span, _, index, body = opened(scope, total)
    return flipped(scope.close(of_equal_terms(span, index, plain(body), body), depth=ARITHMETIC))


FAMILY = Family(
    goals=[
        Method(by_fitting_lemma, 2, order=24),
        Method(by_likely_lemma, 2, order=41),
        Method(by_any_lemma, 2, order=60),
    ],
    definedness={"or_zero": lambda scope, atom, depth: always_defined(atom.args[0])},
    rewrites={
        "or_zero": lambda scope, atom: scope.close(unpadded(atom.args[0])),
        **dict.fromkeys((*LINEAR, *FOLDS), _without_padding),
    },
)
