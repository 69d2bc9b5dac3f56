"""The ways in which a variable nears its target, and what holds on all of them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import any_of
from gtproofs.kernel.definedness import evaluated_parts, necessary_conditions, presupposed
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.logic import absurd
from gtproofs.kernel.terms import COMPARISONS, Term, eq, le, lt, opposite
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic import shapes
from gtproofs.logic.deduction import (
    at,
    by_alternatives,
    clash,
    for_all,
    resting_on,
    textbook,
    using,
)
from gtproofs.prover.asymptotics.approach import Approach
from gtproofs.prover.asymptotics.expander import Expander
from gtproofs.prover.asymptotics.expansions import by_leading_term
from gtproofs.prover.asymptotics.lemmas import lemma
from gtproofs.prover.asymptotics.thresholds import from_one_threshold
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


class Region(NamedTuple):
    """Where a limit or an order is taken. The first variable moves, and the rest are uniform."""

    names: tuple[Term, ...]
    within: Term  # a proposition
    size: Term
    target: Term | int

    @property
    def conditions(self) -> list[Term]:
        return shapes.conjuncts(self.within)


def region_of(scope: Scope, statement: Term) -> Region:
    """That of a term whose first arguments are a set and a size."""
    within, size = statement.args[:2]
    names: list[Term] = []
    for place, sort in enumerate(within.data):
        stem = ("x", "y", "n", "k")[2 * (sort == "integer") + bool(place)]
        names.append(scope.fresh(stem, statement, *names, sort=sort))
    target = shapes.target_of(size)
    need(target is not None)
    return Region(tuple(names), within(*names), size(names[0]), target)  # type: ignore[arg-type]


class Sides:
    """An approach for each side of the target that the conditions do not rule out."""

    def __init__(self, scope: Scope, region: Region, *more: Term) -> None:
        self.scope, self.region, self.more = scope, region, more
        x, *uniform = region.names
        inner = scope.assuming(*region.conditions, *more)
        t = x if region.target == 1 else inner.fresh("t", *region.names, region.size)
        if isinstance(region.target, Term):
            self.ties = [eq(x, region.target + side / t) for side in (1, -1)]
        else:
            self.ties = [eq(x, -t)] * (region.target < 0)
        scopes = [inner.assuming(tie) for tie in self.ties] or [inner]
        self.all = [Expander(each, t, [x], uniform) for each in scopes]
        given = [assume(c) for c in (*region.conditions, *more) if c.variables.isdisjoint(uniform)]
        self.absurd = {
            side: found
            for side in self.all
            if self.ties
            and (found := attempt(first, (attempt(impossible, side, g) for g in given)))
        }
        self.live = need([side for side in self.all if side not in self.absurd])

    def doubts(self) -> list[Term]:
        return [c for side in self.live for c in side.doubtful if side.is_fixed(c)]

    def everywhere(self, proofs: Sequence[Theorem]) -> tuple[Term, Theorem]:
        """A threshold, and that what the live sides conclude holds in the region beyond it."""
        region, t, goal = self.region, self.all[0].t, proofs[0].conclusion
        found = dict(zip(self.live, proofs, strict=True))
        each = [found.get(side) or using(absurd(goal), self.absurd[side]) for side in self.all]
        theorem = by_alternatives(assume(any_of(*self.ties)), each) if each[1:] else each[0]
        start, theorem = from_one_threshold(Expander(self.scope, t), theorem)
        reached = assume(le(start, region.size))
        if self.ties:
            x = region.names[0]
            tie = lemma("either side", x, region.target, start) if each[1:] else identity(x, x)
            theorem = resting_on(at(theorem, {t: region.size}), tie, reached)
        theorem = self.scope.assuming(*region.conditions, *self.more, reached.conclusion).close(
            theorem, depth=2
        )
        return start, for_all(region.names, theorem, *self.premises(reached.conclusion))

    def premises(self, reached: Term) -> list[Term]:
        return [self.region.within, reached, *self.more]


def impossible(approach: Approach, theorem: Theorem) -> Theorem:
    """0 < 0 eventually, as the conclusion is then false or has an undefined part."""
    for each in _consequences(approach, theorem):
        stated = each.conclusion
        is_open = stated.op in COMPARISONS and approach.moves(stated)
        if is_open and (contrary := attempt(by_leading_term, approach, opposite(stated))):
            return clash(each, approach.close(contrary))
    raise Failed


def _consequences(approach: Approach, theorem: Theorem) -> Iterator[Theorem]:
    stated = theorem.conclusion
    yield theorem
    for part in sorted(filter(approach.moves, evaluated_parts(stated)), key=rank):
        for condition in necessary_conditions(part):
            yield using(presupposed(stated, part, condition), theorem)
        is_power = part.op == "pow" and part.args[1].op != "num"
        if is_power and (negative := attempt(by_leading_term, approach, lt(part.args[0], 0))):
            whole = textbook("power of a negative number", a=part.args[0], b=part.args[1])
            yield resting_on(whole, approach.close(negative), theorem)


def by_signs_of(scope: Scope, doubts: Sequence[Term], prove: Callable[[Scope], Theorem]) -> Theorem:
    """What `prove` concludes for each sign of the first coefficient whose sign was wanted."""
    c = need([doubt for doubt in doubts if doubt.free])[0]

    def within(case: Scope, remaining: Sequence[Term]) -> Theorem:
        if not remaining:
            zero = case.prove(eq(c, 0), ARITHMETIC)
            return using(prove(case.assuming(zero.conclusion)), zero)
        sign, *later = remaining
        if excluded := case.find(opposite(sign), ARITHMETIC):
            return using(within(case.assuming(opposite(sign)), later), excluded)
        return case.split(sign, lambda s: prove(s) if sign in s.hypotheses else within(s, later))

    return within(scope, [lt(0, c), lt(c, 0)])
