"""That an order is false, or that a limit does not exist, by a family of points."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.connectives import described
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import FALSE, ONE, Term, body_at, lt, number, substitute
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import at, conjuncts, defined_by, taking, using, written_out
from gtproofs.prover import forms
from gtproofs.prover.asymptotics import citing
from gtproofs.prover.asymptotics.approach import Approach, value_of
from gtproofs.prover.asymptotics.elementary import destination
from gtproofs.prover.asymptotics.expander import Expander
from gtproofs.prover.asymptotics.expansions import by_leading_term, sides_of
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.limits import is_limit
from gtproofs.prover.asymptotics.orders import is_order
from gtproofs.prover.asymptotics.paths import Path, counter, paths, somewhere
from gtproofs.prover.asymptotics.sides import Region, impossible, region_of
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.forward import applied
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.scope import Scope


class Denial(NamedTuple):
    theorem: Theorem  # 0 < 0
    counter: Term
    paths: Sequence[Path]  # one, or two along which a function has different limits
    subject: Term  # the order, or the limit


def denial(scope: Scope, theorem: Theorem) -> Denial:
    """From an order, or a comparison with a limit in it. Raises Failed."""
    if is_order(theorem.conclusion):
        return _of_order(scope, theorem)
    limits = [atom for atom in atoms(theorem.conclusion) if is_limit(atom)]
    return first(
        attempt(lambda limit: _of_limit(scope, defined_by(theorem, limit)), x) for x in limits
    )


def by_denial(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(goal is FALSE)
    return first(scope.once(denial, theorem) for theorem in scope.known.values()).theorem


class _Opened:
    """A statement with names for the numbers that it says exist."""

    def __init__(self, scope: Scope, theorem: Theorem, *taken: Term) -> None:
        self.steps: list[tuple[Term, Theorem]] = []
        signs = []
        while theorem.conclusion.op == "exists":
            name = scope.fresh("C", theorem.conclusion, *taken, *[n for n, _ in self.steps])
            self.steps.append((name, theorem))
            *more, theorem = conjuncts(assume(body_at(theorem.conclusion, name)))
            signs += [each.conclusion for each in more]
        self.scope, self.universal = scope.assuming(*signs), theorem

    def approach(self, j: Term) -> Approach:
        approach = Expander(self.scope, j)
        approach.kept |= self.universal.hypotheses
        return approach

    def closed(self, approach: Approach, absurdity: Theorem) -> Theorem:
        absurdity = somewhere(approach, approach.close(absurdity))
        for name, existential in reversed(self.steps):
            absurdity = taking(name, existential, absurdity)
        return absurdity


def _of_order(scope: Scope, order: Theorem) -> Denial:
    stated, name = order.conclusion, order.conclusion.data.name
    region = region_of(scope, stated)
    error, scale = (function(*region.names) for function in stated.args[2:])
    j, meaning = counter(scope, stated, *region.names), written_out(assume(stated), name)
    bare = scope.only(scope.hypotheses - {stated})  # or each side goal would try to deny it again
    plain = Expander(bare, j)
    opened = None if name == "o" else _Opened(bare, meaning, j)
    shared = opened and opened.approach(j)

    def along(path: Path) -> Denial:
        if opened and shared:
            here, approach = opened, shared
        else:
            share = _least_share(plain, substitute(error / absolute(scale), path))
            here = _Opened(bare, applied(meaning, share), j)
            approach = here.approach(j)
        bounds = conjuncts(applied(here.universal, *path.values()))
        absurdity = first(attempt(_too_tight, approach, bound) for bound in bounds)
        return Denial(
            scope.close(here.closed(approach, absurdity), order, depth=2), j, [path], stated
        )

    found = list(paths(region, j, error, scale))
    if region.names[1:] and not atoms(error, scale):
        found.sort(key=lambda path: not _seems_to_fail(name, substitute(error / scale, path), j))
    return first(attempt(along, path) for path in found)


def _seems_to_fail(name: str, ratio: Term, j: Term) -> bool:
    near, far = (value_of(absolute(substitute(ratio, {j: number(size)}))) for size in (6, 40))
    if near is None or far is None:
        return True
    return bool(
        far > near / 2 if name == "o" else far > 1.5 * near or (name != "O" and far < near / 2)
    )


def _least_share(approach: Approach, ratio: Term) -> Term:
    """A positive number that the ratio stays above, if there is one."""
    inner = [-step.conclusion.args[1] for step in citing.majorants(approach, -ratio)]
    for term in (ratio, *inner):
        value = attempt(destination, approach, term)
        if isinstance(value, Term) and approach.is_fixed(value) and approach.sign(value) > 0:
            return value / 2
    return ONE / 1000


def _too_tight(approach: Approach, bound: Theorem) -> Theorem:
    if found := attempt(impossible, approach, bound):
        return found
    need(atoms(bound.conclusion))
    for side in sides_of(bound)[:2] if bound.conclusion.args[0].op == "abs" else [bound]:
        left, right = side.conclusion.args
        for step in citing.majorants(approach, right - left):
            if negative := attempt(by_leading_term, approach, lt(step.conclusion.args[1], 0)):
                parts = side, step, approach.close(negative)
                return using(combination(FALSE, *[(p.conclusion,) for p in parts]), *parts)
    raise Failed


def _of_limit(scope: Scope, exists: Theorem) -> Denial:
    (limit,) = exists.conclusion.args
    region, written = region_of(scope, limit), written_out(exists, "limit")
    (description,) = written.conclusion.args
    j, value = counter(scope, limit, *region.names), scope.fresh("y", limit, *region.names)
    converges = assume(body_at(description, value))
    for found, width in _apart(Expander(scope, j), region, limit.args[2]):
        opened = _Opened(scope, applied(converges, width), j)
        approach = opened.approach(j)
        nears = [applied(opened.universal, *path.values()) for path in found]
        if nears[1:]:
            values = [limit.args[2](*path.values()) for path in found]
            nears = [using(lemma("close together", *values, value, width), *nears)]
        absurdity = attempt(impossible, approach, nears[0])
        if absurdity := absurdity and attempt(opened.closed, approach, absurdity):
            has_it = conjuncts(using(described(description), written))[0]
            theorem = using(at(absurdity, {value: description}), has_it, written)
            return Denial(scope.close(theorem, depth=2), j, found, limit)
    raise Failed


def _apart(approach: Approach, region: Region, function: Term) -> Iterator[tuple[list[Path], Term]]:
    """A path on which the function is unbounded, or two with different limits; and half the gap."""
    seen: list[tuple[Path, Term]] = []
    for path in paths(region, approach.t, function(*region.names)):
        value = attempt(destination, approach, function(*path.values()))
        if isinstance(value, int):
            yield [path], ONE
        elif value and approach.is_fixed(value):
            for other, earlier in seen:
                if sign := approach.sign(gap := forms.collected(value - earlier)):
                    yield [other, path], sign * gap / 4
            seen.append((path, value))
