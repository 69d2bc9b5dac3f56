"""Using the library's lemmas, and those that a step cites without saying at what values."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    COMPARISONS,
    FOLDS,
    ONE,
    Term,
    as_argument,
    body_at,
    fresh,
    name_of,
    sort_of,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import flipped, using, written_out
from gtproofs.logic.matching import Values
from gtproofs.logic.padding import always_defined, or_zero, padded_instance, plain, unpadded
from gtproofs.logic.totals import LINEAR, expansion, of_equal_terms, span_of
from gtproofs.prover import forms, library
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.memory import check_time
from gtproofs.prover.tactics.arithmetic import by_arithmetic
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import Family, Method, head, heads
from gtproofs.prover.tactics.patterns import Matcher
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope, abbreviations, written_in_full
from gtproofs.prover.tactics.summands import expanded, opened
from gtproofs.prover.tactics.termwise import measures, spans, summed, totals

_MOST_MATCHES, _MOST_TARGETS = 40, 8  # of one lemma
_TRIED = (5, 12, 30)  # by round


class _Pattern(NamedTuple):
    """A lemma, with its variables renamed so that no goal has them."""

    conclusion: Term
    conditions: tuple[Term, ...]
    names: tuple[tuple[Term, Term], ...]  # each variable, and the unknown that stands for it
    source: Theorem | tuple[str, int]

    def theorem(self) -> Theorem:
        source = self.source
        return source if isinstance(source, Theorem) else library.theorems(source[0])[source[1]]


class _Match(NamedTuple):
    cost: tuple[int, int, int]
    pattern: _Pattern
    values: Values
    likenesses: dict[Term, tuple[Term, Term]]  # for an atom of the instance: a factor, a target


@lru_cache(maxsize=2000)
def _pattern(
    goal: Term, hypotheses: tuple[Term, ...], source: Theorem | tuple[str, int]
) -> _Pattern:
    free = sorted(goal.free.union(*[h.free for h in hypotheses]), key=name_of)
    names = {v: fresh(f"?{name_of(v)}", sort=sort_of(v)) for v in free}
    values = {v: as_argument(name) for v, name in names.items()}
    stated, *conditions = (substitute(written_in_full(t), values) for t in (goal, *hypotheses))
    return _Pattern(stated, tuple(conditions), tuple(names.items()), source)


def _patterns(scope: Scope, present: frozenset[str]) -> Iterator[_Pattern]:
    for theorem in scope.run.lemmas:
        yield _pattern(theorem.conclusion, tuple(sorted(theorem.hypotheses, key=rank)), theorem)
    for lemma in library.about(present):
        for place, goal in enumerate(lemma.goals):
            yield _pattern(goal, lemma.hypotheses, (lemma.id, place))


def by_known_lemma(scope: Scope, goal: Term, depth: int) -> Theorem:
    matches = scope.once(_ranked, goal) or []
    tried = matches[: _TRIED[min(scope.run.round, len(_TRIED) - 1)]]
    return first(attempt(_applied, scope, goal, match, depth) for match in tried)


def _ranked(scope: Scope, goal: Term) -> list[_Match]:
    own = need(atoms(goal))
    stated = [fact.conclusion for fact in scope.facts if fact.conclusion.op != "defined"]
    units = [total for span in spans(goal) for total in measures(scope, span)]
    targets = [*dict.fromkeys([*own, *units, *atoms(*stated)])][:_MOST_TARGETS]
    found: dict[Term, _Match] = {}
    for pattern in _patterns(scope, frozenset(map(head, own))):
        if pattern.conclusion.op in COMPARISONS:
            matcher = Matcher(frozenset(name for _, name in pattern.names), scope.sample)
            shapes = sorted(atoms(pattern.conclusion), key=lambda a: (not span_of(a), len(a.free)))
            for values in islice(_matches(matcher, shapes, targets, {}), _MOST_MATCHES):
                for whole in _completed(pattern, values, goal):
                    instance = substitute(pattern.conclusion, whole)
                    if instance not in found:
                        match = attempt(_judged, scope, matcher, pattern, whole, own, targets)
                        found |= {instance: match} if match else {}
    return sorted(found.values(), key=lambda match: match.cost)


def _matches(
    matcher: Matcher,
    shapes: Sequence[Term],
    targets: Sequence[Term],
    values: Values,
    spare: int = 1,
) -> Iterator[Values]:
    """Each shape that is still open is matched with a target of its own, but for a `spare` one."""
    check_time(1)
    shapes = [shape for shape in shapes if matcher.is_open(substitute(shape, values))]
    if not shapes:
        yield values
        return
    for target in targets:
        others = (
            [other for other in targets if other is not target or not other.args[-1].args[0].loose]
            if span_of(target)
            else targets
        )
        for found in matcher.atom(shapes[0], target, values):
            yield from _matches(matcher, shapes[1:], others, found, spare)
    if spare and len(shapes) > 1:
        yield from _matches(matcher, shapes[1:], targets, values, spare - 1)


def _completed(pattern: _Pattern, values: Values, goal: Term) -> Iterator[Values]:
    """Real variables that no atom fixes are tried at what else the goal has."""
    missing = [name for _, name in pattern.names if name not in values]
    if len(missing) <= 2 and all(name.op == "real" for name in missing):
        reals = sorted((v for v in goal.variables if v.op == "real"), key=rank)
        maxima = [side * atom for atom in atoms(goal) if atom.op == "maximum" for side in (1, -1)]
        for choice in product([*maxima, *reals, ONE], repeat=len(missing)):
            yield values | dict(zip(missing, choice, strict=True))


def _judged(
    scope: Scope,
    matcher: Matcher,
    pattern: _Pattern,
    values: Values,
    own: Sequence[Term],
    targets: Sequence[Term],
) -> _Match:
    """A match is better the more of the goal's atoms it speaks of, and the fewer new ones."""
    instance = substitute(pattern.conclusion, values)
    likenesses, new = {}, 0
    for atom in atoms(instance):
        scales = ((matcher.scale(atom, target), target) for target in targets)
        if likeness := next(((scale, t) for scale, t in scales if scale), None):
            likenesses[atom] = likeness
        else:
            new += span_of(atom) is not None and bool(atom.args[-1].args[0].loose)
    met = {target for _, target in likenesses.values()}
    need(new <= 1 and not met.isdisjoint(own) and (len(met) > 1 or len(atoms(instance)) == 1))
    need(
        len(met) == len(likenesses) or any(not t.args[-1].args[0].loose for t in met if span_of(t))
    )
    cost = len(set(own) - met), new, forms.size(instance) + sum(map(_weight, values.values()))
    return _Match(cost, pattern, values, likenesses)


def _weight(term: Term) -> int:
    return 1 + sum(map(_weight, term.args))


def _applied(scope: Scope, goal: Term, match: _Match, depth: int) -> Theorem:
    """The certificate is replayed last, when the lemma is known to apply and to be enough."""
    pattern, values = match.pattern, match.values
    conditions = [substitute(condition, values) for condition in pattern.conditions]
    for condition in sorted(conditions, key=lambda c: (bool(atoms(c)), rank(c))):
        scope.prove(condition, ARITHMETIC if atoms(condition) else SIDE)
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
    goals=[Method(by_known_lemma, 2, order=35)],
    definedness={"or_zero": lambda scope, atom, depth: always_defined(atom.args[0])},
    rewrites={
        "or_zero": lambda scope, atom: scope.close(unpadded(atom.args[0])),
        **dict.fromkeys((*LINEAR, *FOLDS), _without_padding),
    },
)
