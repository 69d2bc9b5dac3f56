"""Which lemmas may bear on a goal, and at what values of their variables."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from gtproofs.kernel.algebra import gap
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    COMPARISONS,
    FOLDS,
    ONE,
    Term,
    as_argument,
    fresh,
    name_of,
    sort_of,
    substitute,
    subterms,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.matching import Values
from gtproofs.logic.totals import span_of
from gtproofs.prover import library
from gtproofs.prover.context import need
from gtproofs.prover.memory import check_time
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import head, heads
from gtproofs.prover.tactics.patterns import Matcher
from gtproofs.prover.tactics.scope import Scope, written_in_full
from gtproofs.prover.tactics.termwise import linear_form, measures, spans

_MOST_MATCHES, _MOST_TARGETS = 24, 7  # the first is of one lemma
_RIGID = frozenset(("log", "binomial", "factorial", "sin", "cos", "indicator", "prod", "maximum"))


class Pattern(NamedTuple):
    """A lemma, with its variables renamed so that no goal has them."""

    conclusion: Term
    conditions: tuple[Term, ...]
    names: tuple[tuple[Term, Term], ...]  # each variable, and the unknown that stands for it
    source: Theorem | tuple[str, int]

    def theorem(self) -> Theorem:
        source = self.source
        return source if isinstance(source, Theorem) else library.theorems(source[0])[source[1]]


Likenesses = dict[Term, tuple[Term, Term]]


class Match(NamedTuple):
    cost: tuple[int, int, int]
    pattern: Pattern
    values: Values
    likenesses: Likenesses  # for an atom of the instance: a factor, a target


@lru_cache(maxsize=2000)
def _pattern(
    goal: Term, hypotheses: tuple[Term, ...], source: Theorem | tuple[str, int]
) -> Pattern:
    free = sorted(goal.free.union(*[h.free for h in hypotheses]), key=name_of)
    names = {v: fresh(f"?{name_of(v)}", sort=sort_of(v)) for v in free}
    values = {v: as_argument(name) for v, name in names.items()}
    stated, *conditions = (substitute(written_in_full(t), values) for t in (goal, *hypotheses))
    return Pattern(stated, tuple(conditions), tuple(names.items()), source)


def _patterns(scope: Scope, present: frozenset[str]) -> Iterator[Pattern]:
    for theorem in scope.run.lemmas:
        yield _pattern(theorem.conclusion, tuple(sorted(theorem.hypotheses, key=rank)), theorem)
    for lemma in library.about(present):
        for place, goal in enumerate(lemma.goals):
            yield _pattern(goal, lemma.hypotheses, (lemma.id, place))


@lru_cache(maxsize=2000)
def _traits(relation: Term) -> frozenset[str]:
    """What no choice of its variables can take from a lemma, and so a goal must have too."""
    own = atoms(relation)
    found = {*map(head, own), *_RIGID.intersection(frozenset().union(*map(heads, own)))}
    if any(
        part.op in FOLDS for atom in own for part in subterms(*atom.args[-1:]) if atom.op in FOLDS
    ):
        found.add("nested")
    form = linear_form(gap(relation), own)
    if any(map(span_of, atoms(*form.values()))):
        found.add("nonlinear")
    return frozenset(found)


def matches(scope: Scope, goal: Term, spare: int) -> list[Match]:
    """The best first. So many totals of a lemma may be new."""
    own = need(atoms(goal))
    stated = [fact.conclusion for fact in scope.facts if fact.conclusion.op in COMPARISONS]
    units = [total for span in spans(goal) for total in measures(scope, span)]
    targets = [*dict.fromkeys([*own, *units, *atoms(*stated)])][:_MOST_TARGETS]
    traits = _traits(goal).union(*map(_traits, stated), ["nonlinear"] * spare)
    found: dict[Term, Match] = {}
    for pattern in _patterns(scope, frozenset(map(head, own))):
        if pattern.conclusion.op in COMPARISONS and _traits(pattern.conclusion) <= traits:
            matcher = Matcher(frozenset(name for _, name in pattern.names), scope.sample)
            shapes = sorted(atoms(pattern.conclusion), key=lambda a: (not span_of(a), len(a.free)))
            ways = _ways(matcher, shapes, targets, {}, {}, spare)
            useful = (way for way in ways if _is_useful(way[1], shapes, own))
            for values, likenesses in islice(useful, _MOST_MATCHES):
                met = {target for _, target in likenesses.values()}
                new = len(shapes) - len(likenesses)
                for whole in _completed(pattern, values, goal):
                    instance = substitute(pattern.conclusion, whole)
                    missed = set(own) - met - {*atoms(instance), *units}
                    guessed = len(whole) - len(values)
                    cost = len(missed), new + guessed, sum(map(_weight, values.values()))
                    found.setdefault(instance, Match(cost, pattern, whole, likenesses))
    return sorted(found.values(), key=lambda match: match.cost)


def _is_useful(likenesses: Likenesses, shapes: Sequence[Term], own: Sequence[Term]) -> bool:
    met = {target for _, target in likenesses.values()}
    return not met.isdisjoint(own) and len(met) >= min(2, len(shapes))


def _ways(
    matcher: Matcher,
    shapes: Sequence[Term],
    targets: Sequence[Term],
    values: Values,
    likenesses: Likenesses,
    spare: int,
) -> Iterator[tuple[Values, Likenesses]]:
    """Each shape gets a target of its own. One whose variables are all fixed is looked at first."""
    check_time(2)
    if not shapes:
        yield values, likenesses
        return
    shape = next((s for s in shapes if s.free <= values.keys()), shapes[0])
    rest = [other for other in shapes if other is not shape]
    pattern = substitute(shape, values)
    is_found = False
    for target in targets:
        others = [other for other in targets if other is not target]
        for found, instance, scale in matcher.atom(pattern, target, values):
            is_found = True
            yield from _ways(
                matcher, rest, others, found, likenesses | {instance: (scale, target)}, spare
            )
    if spare and rest and matcher.is_open(pattern):  # the others may fix its variables
        ways = _ways(matcher, rest, targets, values, likenesses, spare - 1)
        yield from (way for way in ways if shape.free <= way[0].keys())
    elif spare and not is_found and not matcher.is_open(pattern):
        yield from _ways(matcher, rest, targets, values, likenesses, spare - 1)


def _completed(pattern: Pattern, values: Values, goal: Term) -> Iterator[Values]:
    """Real variables that no atom fixes are tried at what else the goal has."""
    missing = [name for _, name in pattern.names if name not in values]
    if len(missing) <= 2 and all(name.op == "real" for name in missing):
        reals = sorted((v for v in goal.variables if v.op == "real"), key=rank)
        maxima = [side * atom for atom in atoms(goal) if atom.op == "maximum" for side in (1, -1)]
        for choice in product([*maxima, *reals, ONE], repeat=len(missing)):
            yield values | dict(zip(missing, choice, strict=True))


def _weight(term: Term) -> int:
    return 1 + sum(map(_weight, term.args))
