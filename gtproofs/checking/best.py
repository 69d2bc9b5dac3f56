"""The best constant: found numerically, proved at one end, and refuted beyond the other."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice, product
from math import inf
from typing import NamedTuple, TypeVar

from flint import arb, ctx, fmpq

from gtproofs.checking.certifying import certificate_of
from gtproofs.checking.decisions import Decision
from gtproofs.checking.evidence import Evidence
from gtproofs.errors import InputError
from gtproofs.kernel.algebra import combination
from gtproofs.kernel.connectives import all_of, exists, forall, negation
from gtproofs.kernel.logic import cases
from gtproofs.kernel.terms import (
    FALSE,
    INTEGER,
    ONE,
    REAL,
    Term,
    eq,
    fresh,
    le,
    lt,
    name_of,
    number,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.kernel.verdicts import require_proved
from gtproofs.logic.deduction import clash, restated, resting_on, supposing, using, witnessed
from gtproofs.logic.shapes import linear_in
from gtproofs.prover import forms
from gtproofs.prover.asymptotics.elementary import destination
from gtproofs.prover.asymptotics.expander import Expander
from gtproofs.prover.asymptotics.paths import somewhere
from gtproofs.prover.asymptotics.sides import impossible
from gtproofs.prover.asymptotics.thresholds import from_one_threshold
from gtproofs.prover.context import FAILURES, Failed, attempt, need
from gtproofs.prover.explaining import explain
from gtproofs.prover.forward import applied, hence
from gtproofs.prover.memory import OutOfTime, remembering
from gtproofs.prover.rounding import folded, recognised, value_of
from gtproofs.prover.search import Stuck
from gtproofs.prover.tactics import engine
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.solving import tidied
from gtproofs.refuter.demands import Demand, Point
from gtproofs.refuter.describing import listed
from gtproofs.refuter.domains import PRECISION, Domain
from gtproofs.refuter.evaluation import is_plain
from gtproofs.refuter.search import find_counterexample, find_point
from gtproofs.refuter.verifying import Verifier
from gtproofs.syntax.statements import Statement, exact_text
from gtproofs.typeset.enclosures import Enclosure
from gtproofs.typeset.text import text

_Result = TypeVar("_Result")
_DIGITS = 7  # so that six are right


def constant_of(statement: Statement, name: object) -> Term:
    """The variable of that name, if a best value can be asked of it."""
    named = [v for v in statement.variables if isinstance(name, str) and v.data == name.strip()]
    if not named:
        raise InputError(f"the best {name} is asked for, but that is no variable of the statement")
    if named[0].op != REAL:
        raise InputError(f"{name} is declared an integer, but a best constant is real")
    if not any(r.op in ("lt", "le") for r in _holders(statement, named[0])):
        raise InputError(f"{name} has a best value only if it stands in an inequality of the claim")
    return named[0]


def _holders(statement: Statement, constant: Term) -> list[Term]:
    """The goals that have the constant, or else the conditions that tie it to other variables."""
    ties = [h for h in statement.hypotheses if constant in h.free and h.free != {constant}]
    return [goal for goal in statement.goals if constant in goal.free] or ties


def deciding(
    statement: Statement, seconds: float, certify: bool
) -> Iterator[tuple[Decision, str | None] | str]:
    search = _Search(statement, need(statement.sought), time.process_time() + 0.93 * seconds - 0.1)
    try:
        decision, claims = search.decided()
    except Stuck as stuck:
        yield str(stuck)
        return
    facts = {fact.name for claim in claims for theorem in claim.theorems for fact in theorem.facts}
    decision = replace(decision, rests_on=tuple(sorted(facts)))
    yield decision, certificate_of(claims) if certify else None


class _Failure(NamedTuple):
    """That the claim fails for each constant in a range, with the point or path that shows it."""

    evidence: Evidence
    path: Point
    is_positive: bool  # whether it speaks only of positive constants


class _Search:
    demand: Demand
    _path: Point  # where the demand is greatest
    broken: Term  # the goal that fails when the demand is not met

    def __init__(self, statement: Statement, constant: Term, deadline: float) -> None:
        self.statement, self.constant, self.deadline = statement, constant, deadline
        self.limits = [h for h in statement.hypotheses if h.free == {constant}]
        self.conditions = [h for h in statement.hypotheses if h not in self.limits]
        self.names = [name for name in statement.free if name is not constant]
        self.j = fresh("j", *statement.free, sort=INTEGER)

    def _within(self, share: float, work: Callable[[], _Result]) -> _Result | None:
        """With this share of the time that is left."""
        seconds = share * (self.deadline - time.process_time())
        with suppress(OutOfTime, Stuck, RecursionError, *FAILURES), remembering(seconds):
            return work()
        return None

    def decided(self) -> tuple[Decision, list[Evidence]]:
        name = name_of(self.constant)
        if any(each.op == "function" for each in self.names):
            raise Stuck("a best constant is sought only where all the variables are numbers")
        with ctx.workprec(PRECISION):
            if not self._within(0.5, self._estimate):
                raise Stuck(f"no value was found that the claim demands of {name}")
            side, value = self.demand.side, self.demand.value
            exact, path = self._within(0.3, self._closed_form) or (None, {})
            self._path = path
            if isinstance(exact, int):
                return self._hopeless(path)
            value = side * value_of(exact) if exact else value
            safe, beyond = (side * end for end in _decimals(value))
        sharp = exact and self._within(0.25, lambda: self._fails(exact, [path] * bool(path)))
        proof = exact and self._within(0.45, lambda: self._holds(exact))
        failure = sharp or self._within(0.4, lambda: self._fails(beyond, [path] * bool(path)))
        at = exact if proof else safe
        proof = proof or (failure and self._within(1, lambda: self._holds(safe)))
        if not (proof and failure):
            missing = "no proof that it serves" if failure else "no proof that none is better"
            guess = exact_text(exact) if exact else (side * value).str(_DIGITS, radius=False)
            raise Stuck(f"the best {name} seems to be {guess}, but {missing} was found")
        return self._proved(need(at), proof, need(exact) if sharp else beyond, failure)

    def _estimate(self) -> bool:
        """A search for a counterexample to the estimate may find a peak that was missed."""
        found = []
        scope = engine.scope_of(self.conditions)
        for holder in _holders(self.statement, self.constant):
            plain = [h for h in self.conditions if self.constant not in h.free and is_plain(h)]
            goal = holder
            if holder in self.conditions:  # it must fail wherever the goal does
                goal = self.statement.goals[0]
                need(goal.op in ("lt", "le") and is_plain(goal))
                plain, holder = [*plain, opposite(goal)], opposite(holder)  # noqa: PLW2901
            domain = Domain([h for h in plain if h.op in ("lt", "le", "eq", "ne")], self.names)
            equations = filter(None, (rewritten(scope, atom) for atom in atoms(holder)))
            simpler = with_atoms(holder, dict(e.conclusion.args for e in equations))  # type: ignore[misc]
            if holder.op in ("lt", "le") and (d := attempt(Demand, simpler, self.constant, domain)):
                found.append((d, goal))
        self.demand, self.broken = max(need(found), key=lambda f: (f[0].side, f[0].value))
        demand = self.demand
        for _ in range(3 * (is_plain(demand.comparison) and demand.value < 1e9)):
            stated = self._at(demand.side * _decimals(demand.value)[0])
            if not (example := find_counterexample(stated.goals, stated.hypotheses, 0.04)):
                break
            point = [value_of(example.point.get(x, ONE)) for x in demand.domain.variables]
            demand.climb(demand.domain.position_of(point))
        return True

    def _closed_form(self) -> tuple[Term | int, Point]:
        """The greatest demand exactly, or 1 if it has no bound; and where it is made."""
        demand, approach = self.demand, Expander(engine.scope_of([]), self.j)
        least = demand.value - (abs(demand.value) + 1e-3) * (1e-30 if demand.is_smooth else 1e-7)
        for path in demand.paths(self.j) if demand.formula else ():
            term = substitute(need(demand.formula), path)
            if not all(attempt(approach.prove, substitute(h, path)) for h in self._plain):
                continue
            limit = attempt(destination, approach, term)
            if limit == demand.side:
                return 1, path
            if isinstance(limit, Term) and demand.side * value_of(limit) > least:
                return _shortest(limit), path
        guess = need(recognised(demand.side * demand.value, 36))
        return need(len(exact_text(guess)) < 14 and guess), {}

    @property
    def _plain(self) -> list[Term]:
        return [h for h in self.conditions if self.constant not in h.free]

    def _at(self, value: Term) -> Statement:
        goals, conditions = (
            tuple(substitute(each, {self.constant: value}) for each in relations)
            for relations in (self.statement.goals, self.conditions)
        )
        return Statement(goals, conditions)

    def _holds(self, value: Term) -> Evidence:
        for limit in self.limits:
            Verifier().prove(substitute(limit, {self.constant: value}))
        stated = self._at(value)
        proofs = [self._served(goal, stated.hypotheses) for goal in stated.goals]
        return _evidence(stated, proofs, "holds")

    def _served(self, goal: Term, hypotheses: Sequence[Term]) -> Theorem:
        """Between two integers the demand may be greater still, so each side is taken apart."""
        for name, peak in self.demand.whole_peaks()[:1]:
            with suppress(Stuck):
                at_peak = engine.prove(substitute(goal, {name: peak}), [], inf)
                below, above = le(name, peak - 1), le(peak + 1, name)
                sides = [engine.prove(goal, [*hypotheses, side], inf) for side in (below, above)]
                there = restated(
                    goal, at_peak, hence(eq(name, peak), *map(opposite, (below, above)))
                )
                return cases(below, sides[0], cases(above, sides[1], there))
        is_far = any(value is self.j for value in self._path.values()) and len(self.names) == 1
        if (
            is_far
            and atoms(goal)
            and (found := self._within(0.7, lambda: _in_two_ranges(goal, hypotheses)))
        ):
            return found
        return engine.prove(goal, hypotheses, inf)

    def _fails(self, end: Term | None, paths: Sequence[Point]) -> _Failure:
        """For every constant beyond the end."""
        side, constant = self.demand.side, self.constant
        beyond = [lt(*(constant, end)[::side])] if end else []
        ranges = [(*self.limits, *beyond)]
        is_linear = linear_in(self.broken.args[1] - self.broken.args[0], constant)
        with ctx.workprec(PRECISION):
            points = [*islice(self.demand.witnesses(side * value_of(end)), 1)] if end else []
            if not is_linear and (not end or (side > 0 and value_of(end) > 0)):
                ranges.append((*ranges[0], lt(0, constant)))  # it may be a divisor, or squared
        for path, given in product([*paths, *points], ranges):
            share = 1 if (path, given) == ([*paths, *points][-1], ranges[-1]) else 0.7
            if theorem := self._within(share, partial(self._along, path, given, end)):
                stated = Statement((self._failing,), given)
                return _Failure(
                    _evidence(stated, [theorem], "is_sharp"), path, given is not ranges[0]
                )
        raise Failed

    @property
    def _failing(self) -> Term:
        """That some point meets the conditions and not the claim."""
        return exists(self.names, *self.conditions, negation(all_of(*self.statement.goals)))

    def _along(self, path: Point, given: Sequence[Term], end: Term | None) -> Theorem:
        claim, scope = all_of(*self.statement.goals), engine.scope_of(given)
        theorem = witnessed(self._failing, *[path[name] for name in self.names])
        false, claim = substitute(self.broken, path), substitute(claim, path)
        if any(value.free for value in path.values()):
            scope.run.round = 2  # the sign of C less a closed form takes some arithmetic
            approach = Expander(scope, self.j)
            approach.kept |= {false}
            absurdity = approach.close(impossible(approach, assume(false)))
            return somewhere(approach, approach.close(theorem, supposing(claim, absurdity)))
        gap = false.args[1] - false.args[0]
        if end and self.constant in gap.free and (line := linear_in(gap, self.constant)):
            at_end = substitute(le(*false.args[::-1]), {self.constant: end})
            rows = (false,), (at_end,), (given[-1], lt(0, self.demand.side * line[0]))
            absurdity = resting_on(combination(FALSE, *rows), assume(false))
        else:
            absurdity = clash(assume(false), scope.prove(opposite(false), 2))
        theorem = using(theorem, supposing(claim, absurdity))
        closed = [h for h in sorted(theorem.hypotheses, key=hash) if not h.free]
        return scope.close(theorem, *map(Verifier().prove, closed), depth=2)

    def _place(self, path: Point) -> tuple[dict[str, str], str]:
        values = {name_of(name): exact_text(path[name]) for name in self.names}
        if any(value.free for value in path.values()):
            return values, f" along {listed(values)} as the integer {self.j} grows"
        return values, f" at {listed(values)}" * bool(values)

    def _hopeless(self, path: Point) -> tuple[Decision, list[Evidence]]:
        name = name_of(self.constant)
        if not (failure := self._within(1, lambda: self._fails(None, [path]))):
            raise Stuck(f"it seems that no {name} serves, but that could not be proved")
        witness, place = self._place(path)
        if failure.is_positive:
            raise Stuck(
                f"no positive {name} serves, but another may; add {name} > 0 if it is meant"
            )
        reason = f"no {name} serves: each fails{place}"
        return Decision("refuted", self.statement, reason, witness), [failure.evidence]

    def _proved(
        self, at: Term, proof: Evidence, end: Term, failure: _Failure
    ) -> tuple[Decision, list[Evidence]]:
        name, side = name_of(self.constant), self.demand.side
        with ctx.workprec(PRECISION):
            low, high = [e.data if e.op == "num" else value_of(e) for e in (end, at)[::side]]
        best = Enclosure.between(low, high, _DIGITS)
        shown, edge = (_shown(value) for value in (at, end))
        found = f"is {shown}" if at is end else f"lies in {best}"
        found += f", in {best}" * (at is end and at.op != "num")
        positive = "positive " * failure.is_positive
        word, sign = ("least", "<") if side > 0 else ("greatest", ">")
        reason = (
            f"the {word} {positive}{name} {found}: the claim holds for "
            f"{name} = {shown}, and for every {positive}{name} {sign} {edge} "
            f"it fails{self._place(failure.path)[1]}"
        )
        decision = Decision(
            "proved",
            self.statement,
            reason,
            proof=tuple(explain(*proof.theorems[: len(self.statement.goals)])),
            best=best,
            closed_form=exact_text(at) if at is end else None,
        )
        return decision, [proof, failure.evidence]


def _in_two_ranges(goal: Term, hypotheses: Sequence[Term]) -> Theorem:
    """By its expansion from some point on, and directly before that."""
    (n,) = goal.free
    approach = Expander(engine.scope_of(hypotheses), n)
    start, far = from_one_threshold(approach, approach.prove(goal))
    conditions = (*hypotheses, lt(n, start))
    near = applied(Verifier().prove(forall(n, goal, *conditions)), n)
    return approach.scope.close(cases(le(start, n), far, near))


def _evidence(stated: Statement, proofs: Sequence[Theorem], id: str) -> Evidence:
    example = need(find_point(stated.hypotheses, 0.5)) if stated.hypotheses else None
    point, theorems = (example.point, (*proofs, example.theorem)) if example else ({}, (*proofs,))
    require_proved(stated.goals, stated.hypotheses, point, theorems)
    return Evidence("proved", stated, point, theorems, id)


def _decimals(value: arb) -> tuple[Term, Term]:
    """Just above and just below, with room for a proof."""
    margin = abs(value) * 2e-8 if abs(value) > 1e-12 else arb(1e-7)
    ends = Enclosure.between(value - margin, value + margin, _DIGITS)
    return _literal(ends.upper), _literal(ends.lower)


def _literal(decimal: str) -> Term:
    return number(fmpq(*Fraction(decimal).as_integer_ratio()))


def _shown(value: Term) -> str:
    """A decimal as it is, and anything else as a formula."""
    ends = Enclosure.of(value.data, _DIGITS) if value.op == "num" else None
    is_decimal = ends and ends.lower == ends.upper and value.data.q > 100
    return str(ends) if is_decimal else text(value)


def _shortest(constant: Term) -> Term:
    found = [
        recognised(value_of(constant), 150),
        folded(constant),
        forms.collected(tidied(constant)),
        tidied(constant),
    ]
    return min(filter(None, found), key=lambda term: len(text(term)))
