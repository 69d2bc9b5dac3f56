"""Short sequences that meet a scope's hypotheses, at which false goals are noticed at once.

All is in floating point, and a universal hypothesis is met only at small indices. A mistake here
costs a proof, never soundness.
"""

import math
from collections.abc import Iterator, Mapping
from functools import partial, reduce
from random import Random

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    COMPARISONS,
    FOLDS,
    INTEGER,
    Term,
    add,
    body_at,
    build,
    is_variable,
    mul,
    number,
    substitute,
    variable,
)
from gtproofs.logic.shapes import conjuncts
from gtproofs.prover import forms
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.tactics.atoms import atoms, is_atom
from gtproofs.prover.tactics.families import heads
from gtproofs.prover.tactics.probing import some_point
from gtproofs.prover.tactics.samples import FUNCTIONS, NOWHERE, Sample
from gtproofs.prover.tactics.scope import Scope

_BEYOND = frozenset(("integral", "the", "series", "mean", "exists", "limit", "derivative"))
_LENGTHS, _TRIES, _EACH, _ENOUGH, _MOST = 3, 14, 4, 3, 16
_LONGEST, _MARGIN = 6, 1e-6


class Model(Sample):
    def __init__(
        self, values: dict[Term, complex], terms: dict[Term, float], known: frozenset[Term]
    ) -> None:
        super().__init__(len(terms), values)
        self.terms, self.constrained = terms, known

    def having(self, values: Mapping[Term, complex]) -> "Model":
        return Model({**self.given, **values}, self.terms, self.constrained)

    def _computed(self, term: Term) -> complex:
        if term.op == "apply" and term.args[0] in self.constrained:
            places = [round(self(place).real) for place in term.args[1:]]
            return self.terms.get(term.args[0](*places), NOWHERE)
        if term.op in FOLDS and not (self(term.args[1]) - self(term.args[0])).real < 2 * _LONGEST:
            return NOWHERE
        is_exact = term.op in (*FOLDS, *FUNCTIONS, "apply", "num", "ite") or is_variable(term)
        return super()._computed(term) if is_exact else NOWHERE

    def margin(self, relation: Term) -> float:
        """Positive where it holds with room to spare. Not a number if that cannot be told."""
        if relation.op not in COMPARISONS:
            return math.nan
        low, high = ([self(p) for p in forms.summands(side)] for side in relation.args)
        if any(abs(value.imag) > 1e-12 for value in low + high):
            return math.nan
        margin = (sum(high) - sum(low)).real / (sum(map(abs, low + high)) + 0.05)
        return {"eq": -abs(margin), "ne": abs(margin)}.get(relation.op, margin)


def is_false(scope: Scope, goal: Term) -> bool:
    if not atoms(goal) or not _BEYOND.isdisjoint(scope.heads | heads(goal)):
        return False
    return any(model.margin(goal) < -_MARGIN for model in scope.once(_models) or ())


def _models(scope: Scope) -> list[Model]:
    parent = scope.parent
    if not parent or not parent.hypotheses:
        return _fresh(scope.hypotheses)
    found, added = parent.once(_models) or [], scope.hypotheses - parent.hypotheses
    if scope.index and scope.index.op == INTEGER:
        found = [model.having({scope.index: i}) for i in (1, 2, 0, 3, 4) for model in found]
    known = frozenset().union(*[model.given for model in found[:1]])
    if all(h.op in COMPARISONS and h.variables <= known for h in added):
        found = [model for model in found if all(_meets(model, h) for h in added)]
        if len(found) >= _ENOUGH or scope.index:
            return found[:: len(found) // _MOST + 1]
    return _fresh(scope.hypotheses)


def _meets(model: Model, relation: Term) -> bool:
    return model.margin(relation) > (1e-12 if relation.op in ("lt", "ne") else -1e-12)


def _fresh(hypotheses: frozenset[Term]) -> list[Model]:
    random, found = Random(0), []
    free = frozenset().union(*[h.free for h in hypotheses])
    integers = sorted((v for v in free if v.op == INTEGER), key=rank)
    stated = sorted((part for h in hypotheses for part in conjuncts(h)), key=rank)
    whole = [h for h in stated if forms.is_linear(h) and h.variables <= {*integers}]
    points = (
        some_point(random.sample(integers, len(integers)), whole, random, 1.5)
        for _ in range(_TRIES)
    )
    small = (p for p in points if p is not None and all(abs(x) < _LONGEST for x in p.values()))
    distinct = {tuple(point[name] for name in integers) for point in small}
    for values in sorted(distinct, key=lambda each: abs(max(each, default=0) - 2.6))[:_LENGTHS]:
        found += attempt(_at_lengths, stated, dict(zip(integers, values, strict=True)), free) or []
    return found


def _at_lengths(
    stated: list[Term], lengths: dict[Term, float], free: frozenset[Term]
) -> list[Model]:
    numbers = {name: number(int(value)) for name, value in lengths.items()}
    window = range(-1, int(max(lengths.values(), default=1)) + 3)
    names: dict[Term, Term] = {}
    relations = [r for h in stated for r in _instances(substitute(h, numbers), window)]
    relations = [_unrolled(relation, names) for relation in relations]
    terms = sorted(names, key=lambda term: (term.args[-1].data, rank(term)))
    reals = sorted((v for v in free if v.op == "real"), key=rank)
    functions = frozenset(v for v in free if v.op == "function")
    random, found = Random(1), list[Model]()
    for attempt_ in range(_TRIES):
        order = [*random.sample(reals, len(reals)), *map(names.__getitem__, terms)]
        point = some_point(order, relations, random, (0.25, 1)[attempt_ % 2])
        if point is not None:
            scalars = {name: point[name] for name in reals} | lengths
            found.append(Model({**scalars}, {t: point[names[t]] for t in terms}, functions))
            if len(found) == _EACH:
                break
    return found


def _instances(proposition: Term, window: range) -> Iterator[Term]:
    op, args = proposition.op, proposition.args
    if op in COMPARISONS:
        yield proposition
    elif op == "and":
        yield from (each for part in args for each in _instances(part, window))
    elif op == "forall" and args[0].data == (INTEGER,):
        yield from (r for i in window for r in _instances(body_at(proposition, number(i)), window))
    elif op == "implies" and not any(atoms(part) or part.free for part in conjuncts(args[0])):
        if all(_meets(Model({}, {}, frozenset()), part) for part in conjuncts(args[0])):
            yield from _instances(args[1], window)
    else:
        raise Failed


def _unrolled(term: Term, names: dict[Term, Term]) -> Term:
    """With totals written out, and a variable for each term of a sequence."""
    op, args = term.op, term.args
    if op == "apply":
        need(all(place.op == "num" for place in args[1:]) and len(args) > 1)
        return names.setdefault(term, variable(f"[{len(names)}]"))
    if op in FOLDS:
        need(args[0].op == args[1].op == "num" and args[1].data - args[0].data < 2 * _LONGEST)
        places = range(int(args[0].data.p), int(args[1].data.p) + 1)
        parts = [_unrolled(body_at(term, number(i)), names) for i in places]
        if op == "maximum":
            return reduce(partial(build, "max"), need(parts))
        return add(*parts) if op == "sum" else mul(*parts)
    need(not is_atom(term))
    return build(op, *[_unrolled(arg, names) for arg in args], data=term.data) if args else term
