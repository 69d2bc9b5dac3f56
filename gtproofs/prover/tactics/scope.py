"""What is assumed and known at one place in a proof of any proposition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from gtproofs.kernel.connectives import unfolded
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    INTEGER,
    REAL,
    Sort,
    Term,
    fresh,
    opposite,
    subterms,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import conjuncts, consequence, instance, using, written_out
from gtproofs.logic.totals import Span
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.memory import check_time
from gtproofs.prover.tactics.families import Family, families_for, heads, is_claimed
from gtproofs.prover.tactics.samples import Sample

SIDE, ARITHMETIC = 0, 1
"""Depths. A side goal gets a little arithmetic, and the next depth all that the round allows.
Most methods start at depth 2, and prove their own goals one level lower."""

_DEEPEST_SCOPE = 24
_Result = TypeVar("_Result")


class Run:
    """What all the scopes of one search share."""

    def __init__(self) -> None:
        self.round = 0  # later rounds allow more depth, and more work to each call of arithmetic
        self.lemmas: list[Theorem] = []  # cited, and to be matched with goals
        self.under_way: set[Term] = set()  # goals that must not be taken up again further in
        self.simple: set[Term] = set()  # totals that came of an expansion, and need no other
        self.theorems: dict[tuple[Any, ...], list[Theorem]] = {}  # that `Scope.once` has made
        self.proofs: dict[Term, list[Theorem]] = {}
        self.unknowns: dict[Term, Term] = {}  # the variable that stands for each atom
        self.failures: dict[tuple[Term, frozenset[Term]], tuple[int, float]] = {}  # of arithmetic


class Rule(NamedTuple):
    """A theorem that holds for all values of some variables that meet its conditions."""

    theorem: Theorem
    variables: tuple[Term, ...]
    conditions: frozenset[Term]


def abbreviations(proposition: Term) -> list[str]:
    """The names in it of definitions that no family claims."""
    if all(map(is_claimed, heads(proposition))):
        return []
    names = (part.data.name for part in subterms(proposition) if part.op == "named")
    return sorted({name for name in names if not is_claimed(name)})


def written_in_full(proposition: Term) -> Term:
    while names := abbreviations(proposition):
        proposition = unfolded(proposition, names)
    return proposition


class Scope:
    """Hypotheses and theorems that rest on them, sorted by their form."""

    def __init__(self, run: Run, parent: Scope | None = None) -> None:
        self.run, self.parent = run, parent
        self.level: int = parent.level + 1 if parent else 0
        self.nesting: int = parent.nesting if parent else 0  # of totals and quantifiers
        self.index: Term | None = None  # if set, all that it adds to its parent is about this
        self.hypotheses: frozenset[Term] = parent.hypotheses if parent else frozenset()
        self.known: dict[Term, Theorem] = dict(parent.known) if parent else {}
        self.cited: tuple[Theorem, ...] = parent.cited if parent else ()
        self.facts: list[Theorem] = list(parent.facts) if parent else []  # comparisons, `defined`
        self.rules: list[Rule] = list(parent.rules) if parent else []
        self.choices: list[Theorem] = list(parent.choices) if parent else []  # `or` and `exists`
        self.heads: frozenset[str] = parent.heads if parent else frozenset()
        self.has_invariants: bool = bool(parent and parent.has_invariants)  # of its recurrences
        self._failed: dict[Term, tuple[int, int]] = {}  # the round, and the depth
        self._cache: dict[Any, Any] = {}

    def assuming(self, *propositions: Term, index: Term | None = None) -> Scope:
        key = ("assuming", propositions, index)
        if key not in self._cache:
            child = self._cache[key] = type(self)(self.run, self)
            child.hypotheses, child.index = self.hypotheses.union(propositions), index
            child.nesting += index is not None
            for proposition in propositions:
                child._learn(assume(proposition))
        return self._cache[key]

    def knowing(self, *theorems: Theorem) -> Scope:
        """With these too. One with further hypotheses is used wherever they can be proved."""
        key = ("knowing", *[(t.conclusion, t.hypotheses) for t in theorems])
        if key not in self._cache:
            child = self._cache[key] = type(self)(self.run, self)
            child.cited += theorems
            for theorem in theorems:
                child._learn(theorem)
        return self._cache[key]

    def only(self, hypotheses: Iterable[Term]) -> Scope:
        """With some of the hypotheses. The rest become conditions of what was known."""
        kept = frozenset(hypotheses)
        if (key := ("only", kept)) not in self._cache:
            root = type(self)(self.run).assuming(*sorted(kept, key=rank))
            self._cache[key] = root.knowing(*self.cited)
            self._cache[key].has_invariants = self.has_invariants
        return self._cache[key]

    def _learn(self, theorem: Theorem, variables: tuple[Term, ...] = ()) -> None:
        stated = theorem.conclusion
        conditions = theorem.hypotheses - self.hypotheses
        if not conditions and not variables:
            if stated in self.known:
                return
            self.known[stated] = theorem
        self.heads |= heads(stated)
        if names := abbreviations(stated):
            self._learn(written_out(theorem, *names), variables)
        elif stated.op == "and":
            for part in conjuncts(theorem):
                self._learn(part, variables)
        elif stated.op == "forall":
            sort = stated.args[0].data[0]
            name = fresh(f"?{len(variables)}", stated, *theorem.hypotheses, sort=sort)
            self._learn(instance(theorem, name), (*variables, name))
        elif stated.op == "implies":
            denied = stated.args[0]
            if stated.args[1] is FALSE and denied.op in COMPARISONS:
                wanted = opposite(denied)
                impossible = using(absurd(wanted), consequence(theorem))
                self._learn(cases(denied, impossible, assume(wanted)), variables)
            else:
                self._learn(consequence(theorem), variables)
        elif conditions or variables:
            self.rules.append(Rule(theorem, variables, conditions))
        elif stated.op in (*COMPARISONS, "defined"):
            self.facts.append(theorem)
        elif stated.op in ("or", "exists"):
            self.choices.append(theorem)

    def fresh(self, stem: str, *terms: Term, sort: Sort = REAL) -> Term:
        """A variable that is new to the scope and to the terms."""
        return fresh(stem, *self._free, *terms, sort=sort)

    @cached_property
    def _free(self) -> frozenset[Term]:
        stated = (*self.known, *[rule.theorem.conclusion for rule in self.rules])
        own = frozenset([self.index] if self.index else [])
        return own.union(self.parent._free if self.parent else (), *[s.free for s in stated])

    def new_index(self, sort: Sort, *terms: Term) -> Term:
        """As `fresh`, with a name that reads well in a proof."""
        stems = "ijkl" if sort == INTEGER else ("x", "t", "u", "y") if sort == REAL else "fgh"
        found = (self.fresh(stem, *terms, sort=sort) for stem in stems)
        plain = (v for v, stem in zip(found, stems, strict=True) if v is variable_of(stem, sort))
        return next(plain, None) or self.fresh(stems[0], *terms, sort=sort)

    def inside(self, span: Span, *terms: Term) -> tuple[Scope, Term]:
        """The scope of a total's terms, and its index, which is new to the given terms."""
        index = self.new_index(INTEGER if span.is_discrete else REAL, *span.limits, *terms)
        return self.assuming(*span.conditions(index), index=index), index

    def home(self, *terms: Term) -> Scope:
        """The outermost scope that knows as much about these terms, and may have met them."""
        scope = self
        while scope.parent and scope.index and all(scope.index not in t.free for t in terms):
            scope = scope.parent
        return scope

    def families(self, *terms: Term) -> Sequence[Family]:
        return families_for(self.heads.union(*map(heads, terms)))

    @cached_property
    def sample(self) -> Sample:
        """Arbitrary values, but equal ones for integers that are known to be equal."""
        sample = Sample()
        for stated in (fact.conclusion for fact in self.facts if fact.conclusion.op == "eq"):
            for name, value in (stated.args, stated.args[::-1]):
                if name.op == INTEGER and name not in value.free and name not in sample.given:
                    sample = sample.having({name: sample(value)})
                    break
        return sample

    def once(self, function: Callable[..., _Result], *inputs: Any) -> _Result | None:
        """`function(scope, *inputs)`, or None if that fails or is already under way.

        A theorem is kept for good, and anything else for this round.
        """
        key = (function, *inputs)
        kept = self.run.theorems.setdefault(key, [])
        if found := next((t for t in kept if t.hypotheses <= self.hypotheses), None):
            return found  # type: ignore[return-value]
        round_, result = self._cache.get(key, (-1, None))
        if round_ < self.run.round and not isinstance(result, Theorem):
            self._cache[key] = self.run.round, None
            result = attempt(function, self, *inputs)
            self._cache[key] = self.run.round, result
            kept += [result] if isinstance(result, Theorem) else []
        return result

    def solve(self, goal: Term, depth: int) -> Theorem:
        raise NotImplementedError

    def prove(self, goal: Term, depth: int = SIDE) -> Theorem:
        """A theorem that concludes the goal from these hypotheses. Raises Failed."""
        if found := self.known.get(goal):
            return found
        proofs = self.run.proofs.setdefault(goal, [])
        if found := next((t for t in proofs if t.hypotheses <= self.hypotheses), None):
            return found
        depth = max(depth, SIDE)
        if self._failed.get(goal, (-1, -1)) >= (self.run.round, depth):
            raise Failed
        check_time(1)
        need(self.level <= _DEEPEST_SCOPE)
        self._failed[goal] = self.run.round, depth  # also stops a search that goes in a circle
        theorem = need(attempt(self.solve, goal, depth))
        if not theorem.establishes(goal, self.hypotheses):
            theorem = self.close(need(theorem.conclusion is goal and theorem))
        proofs.append(theorem)
        return theorem

    def find(self, goal: Term, depth: int = SIDE) -> Theorem | None:
        return attempt(self.prove, goal, depth)

    def close(self, theorem: Theorem, *lemmas: Theorem, depth: int = SIDE) -> Theorem:
        """Discharge the theorem's hypotheses, by the lemmas or else by search. Raises Failed.

        Comparisons come first, then universal statements, then definedness: the likeliest to fail.
        """
        theorem = using(theorem, *lemmas)
        wanted = sorted(theorem.hypotheses - self.hypotheses, key=_urgency)
        return using(theorem, *[self.prove(goal, depth) for goal in wanted])

    def split(self, comparison: Term, prove: Callable[[Scope], Theorem]) -> Theorem:
        """What `prove` concludes both where the comparison holds and where it fails."""
        for condition in needs(comparison):
            self.prove(condition)
        proofs = [prove(self.assuming(case)) for case in (comparison, opposite(comparison))]
        return self.close(cases(comparison, *proofs))


def _urgency(goal: Term) -> tuple[int, tuple[int, str, int]]:
    return {"forall": 1, "defined": 2}.get(goal.op, 0), rank(goal)
