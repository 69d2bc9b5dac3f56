"""Using the library's lemmas, and those that a step cites without saying at what values."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    FOLDS,
    INTEGER,
    ONE,
    Term,
    body_at,
    eq,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import flipped, restated, using, written_out
from gtproofs.logic.padding import always_defined, or_zero, padded_instance, plain, unpadded
from gtproofs.logic.totals import LINEAR, expansion, of_equal_terms, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.tactics.arithmetic import by_arithmetic
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import Family, Method, heads
from gtproofs.prover.tactics.lemmas import Match, matches
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope, abbreviations
from gtproofs.prover.tactics.solving import linear_part, shortest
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
        if not scope.find(
            condition, ARITHMETIC if atoms(condition) or not forms.is_linear(condition) else SIDE
        ):
            edge = need(not match.cost[0] and _only_failure(scope, condition))
            return scope.split(condition, partial(_in_case, goal, match, edge))
    same = {a: like for a, like in match.likenesses.items() if a.args[:-1] == like[1].args[:-1]}
    equals = {atom: scale * target for atom, (scale, target) in same.items() if span_of(atom)}
    given = (substitute(substitute(pattern.conclusion, values), equals),)
    helped = attempt(_helped, scope, goal, *given) or _by_identity(scope, goal, *given)
    theorem = pattern.theorem()
    while names := abbreviations(theorem.conclusion):
        theorem = written_out(theorem, *names)
    theorem = padded_instance(theorem, {v: values[name] for v, name in pattern.names})
    theorem = scope.close(theorem, depth=ARITHMETIC)
    equations = [_likeness(scope, atom, *like) for atom, like in same.items()]
    known = {e.conclusion: e for e in (theorem, *filter(None, equations))}
    as_given = by_arithmetic(scope, given[0], ARITHMETIC, None, tuple(known))
    return using(helped, using(as_given, *known.values()))


def _helped(scope: Scope, goal: Term, instance: Term) -> Theorem:
    """The goal by arithmetic, assuming the instance."""
    links = {link.conclusion: link for link in _links(scope, goal, instance)}
    helped = attempt(by_arithmetic, scope, goal, ARITHMETIC, None, (instance, *links))
    helped = helped or by_arithmetic(scope, goal, ARITHMETIC, expanded, (instance, *links))
    need(instance in helped.hypotheses)
    return using(helped, *links.values())


def _by_identity(scope: Scope, goal: Term, instance: Term) -> Theorem:
    """An identity that removes a double sum leaves a goal for all the methods."""
    total, value = instance.args
    need(instance.op == "eq" and total in totals(goal) and total.op == "sum")
    need(totals(body_at(total, scope.fresh("i", total, sort=INTEGER))))
    simpler = scope.prove(substitute(goal, {total: value}), 2)
    return restated(goal, simpler, assume(instance))


def _only_failure(scope: Scope, condition: Term) -> Term | None:
    """The equation that holds wherever a condition fails: n = 0 for n >= 1, if n >= 0 is known."""
    if condition.op not in ("lt", "le") or not forms.is_linear(condition) or not condition.free:
        return None
    if scope.find(opposite(condition)):
        return None
    name = min(condition.variables, key=rank)
    slope, rest = need(linear_part(gap(condition) + int(condition.op == "le"), name))
    edge = eq(name, shortest(-rest / slope))
    return edge if scope.assuming(opposite(condition)).find(edge) else None


def _in_case(goal: Term, match: Match, edge: Term, case: Scope) -> Theorem:
    if not (equation := case.find(edge)):
        return _applied(case, goal, match)
    simpler = substitute(goal, {edge.args[0]: edge.args[1]})
    return restated(goal, case.knowing(equation).prove(simpler, 2), equation)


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
