"""The value of a term under a finite distribution, as a theorem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from gtproofs.kernel.algebra import evaluate, identity
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.connectives import unfolded
from gtproofs.kernel.definedness import branch, defined_by_parts, needs
from gtproofs.kernel.terms import (
    COMPARISONS,
    Term,
    body_at,
    build,
    eq,
    function_of,
    number,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Refused, Theorem, assume
from gtproofs.kernel.values import Evaluator, settle
from gtproofs.logic.deduction import at, linked, restated, using
from gtproofs.logic.sampling import (
    OUTCOME,
    PROBABILITIES,
    SAMPLING,
    is_random,
    is_sampled,
    kind,
    operands,
)
from gtproofs.prover.context import Failed, attempt, need
from gtproofs.prover.forward import folded, with_values
from gtproofs.prover.memory import check_time
from gtproofs.prover.sampling.counts import counted
from gtproofs.prover.sampling.distribution import u
from gtproofs.prover.sampling.folds import empty_sum, with_term
from gtproofs.prover.sampling.levels import BODY, levels
from gtproofs.prover.sampling.moments import as_average
from gtproofs.prover.sampling.pairs import pairs_by_symbols
from gtproofs.prover.sampling.shapes import RANDOM
from gtproofs.prover.sampling.weighted import arbitrary
from gtproofs.prover.search import Stuck
from gtproofs.prover.steps.situations import Situation
from gtproofs.prover.tactics.families import head
from gtproofs.refuter.sampling.worlds import Allowance, World, WorldEvaluator

_MOST_TERMS = 1000
_WORK = 3_000_000
_SECONDS = 3.0  # for each question that goes to the prover


@lru_cache(maxsize=50_000)
def is_beyond_evaluation(term: Term) -> bool:
    """Whether it has a part that neither the kernel's evaluator nor the prover's algebra takes."""
    is_open = term.op in ("sum", "ite") and bool(term.variables)
    is_hard = is_open or is_sampled(term) or kind(term) in ("sup", "mean")
    return is_hard or any(map(is_beyond_evaluation, term.args))


def outer_parts(term: Term) -> list[Term]:
    """Those that cannot be computed, and that no arithmetic operator heads."""
    if not is_beyond_evaluation(term):
        return []
    if term.op in ("named", "apply", "ite") or term.args[-1].op == "lambda":
        return [term]
    return list(dict.fromkeys(part for arg in term.args for part in outer_parts(arg)))


class Calculator:
    """Its theorems assume `SAMPLING`, the `description` of the distribution, and what is `given`.

    Among the given may be the count of each symbol. Until then a count or a mass stays as it is,
    and a supremum always does. Any method raises one of the prover's FAILURES if it cannot go on.
    """

    def __init__(
        self, world: World, given: tuple[Term, ...] = (), outer: Calculator | None = None
    ) -> None:
        self.world, self.given, self._outer = world, given, outer
        self.levels, self.numbers, self.size = levels(len(world.levels)), dict[Term, Term](), 0
        for (p, size), chance, end in zip(
            world.levels, self.levels.chances, self.levels.ends, strict=True
        ):
            self.size += size
            self.numbers |= {chance: number(p), end: number(self.size)}
        self.description = substitute(self.levels.description, self.numbers)
        self.situation = Situation((SAMPLING, self.description, *given), patience=_SECONDS)
        self._counts = {h.args[0]: assume(h) for h in given if h.op == "eq" and is_random(h)}
        self._values: dict[Term, Theorem] = {}
        self._tallies: dict[Term, Theorem] = {}

    def assuming(self, *relations: Term) -> Calculator:
        return Calculator(self.world, (*self.given, *relations), self)

    def in_sample(self, times: Sequence[int]) -> Calculator:
        """Where the symbols have these counts."""
        counts = (counted(sum(times), number(symbol)) for symbol in range(1, len(times) + 1))
        return self.assuming(*map(eq, counts, times))

    def evaluator(self) -> WorldEvaluator:
        """For guidance: nothing that it says is a theorem."""
        chances = (p for p, size in self.world.levels for _ in range(size))
        times = (int(count.conclusion.args[1].data) for count in self._counts.values())
        sample = tuple((p, k) for k, p in zip(times, chances, strict=False) if k)
        return WorldEvaluator({}, World(self.world.levels, sample=sample), Allowance(_WORK))

    def without_sample(self) -> Calculator:
        return self._outer.without_sample() if self._outer and self._counts else self

    def lemma(self, theorem: Theorem, values: Mapping[Term, Term] | None = None) -> Theorem:
        """One of the `levels`, for this distribution."""
        return at(theorem, {**self.numbers, **(values or {})})

    def closed(self, theorem: Theorem) -> Theorem:
        wanted = sorted(theorem.hypotheses.difference(self.situation.hypotheses), key=hash)
        return using(theorem, *map(self.prove, wanted))

    def prove(self, goal: Term) -> Theorem:
        """A comparison, or that a term is defined."""
        if goal in self.situation.hypotheses:
            return assume(goal)
        need(goal.op in (*COMPARISONS, "defined"))
        if goal.op == "defined" and not needs(goal):
            return defined_by_parts(goal.args[0])
        equations = self.equations(goal)
        plain = with_values(goal, *equations)
        return restated(goal, self._plain(plain), *equations)

    def _plain(self, goal: Term) -> Theorem:
        from gtproofs.refuter.sampling import enclosing

        if not goal.free and not is_beyond_evaluation(goal):
            with suppress(Refused):
                return evaluate(goal)
            need(goal.op in ("le", "eq") and not attempt(evaluate, opposite(goal)))  # a tie
        if goal.op != "defined" and any(kind(part) == "sup" for part in outer_parts(goal)):
            return enclosing.by_enclosures(self, goal)
        return self.searched(goal)

    def searched(self, goal: Term, *known: Theorem) -> Theorem:
        try:
            return self.situation.knowing(*known).prove(goal)
        except Stuck:
            raise Failed from None

    def equations(self, term: Term) -> list[Theorem]:
        parts = (part for part in outer_parts(term) if not self._stays(part))
        return list(map(self.value, parts))

    def _stays(self, part: Term) -> bool:
        if part.op == "named" and part.data.name == "count":
            return part not in self._counts
        if part.op == "sum":
            return any(end.variables - {OUTCOME} for end in part.args[:2])
        if part.op == "ite":
            return bool(part.args[0].variables) and not (self._counts and is_random(part.args[0]))
        return kind(part) == "sup" or (kind(part) in (*RANDOM, "counted") and not self._counts)

    def value(self, term: Term) -> Theorem:
        """That the term equals one that is simpler: a literal, if it is rational."""
        check_time()
        if self._outer and not term.variables:
            return self._outer.value(term)
        if term not in self._values:
            is_part = outer_parts(term) == [term] and not self._stays(term)
            theorem = self._of_part(term) if is_part else self._from_parts(term)
            self._values[term] = _tidied(theorem)
        return self._values[term]

    def _from_parts(self, term: Term) -> Theorem:
        equations = self.equations(term)
        plain = with_values(term, *equations)
        return restated(eq(term, plain), self.closed(identity(plain, plain)), *equations)

    def finished(self, equation: Theorem) -> Theorem:
        """With its hypotheses proved and its right side worked out."""
        left, right = equation.conclusion.args
        return linked(left, self.closed(equation), self.value(right))

    def _of_part(self, part: Term) -> Theorem:
        from gtproofs.refuter.sampling.averaging import mean_value

        name = kind(part)
        if part in self._counts:
            return self._counts[part]
        if name == "ite":
            condition = part.args[0]
            case = attempt(self.prove, condition) or self.prove(opposite(condition))
            return self.finished(using(branch(part, case.conclusion is condition), case))
        if name == "symbols":
            return self.finished(self.lemma(self.levels.symbol_sum, {BODY: part.args[-1]}))
        if name == "pairs":
            return self.finished(pairs_by_symbols(part))
        if name == "mean":
            return mean_value(self, part)
        numbers = (arg for arg in operands(part) if arg.op not in ("lambda", "num"))
        if literals := [e for e in map(self.value, numbers) if e.conclusion.args[1].op == "num"]:
            plain = with_values(part, *literals)
            return self.finished(restated(eq(part, plain), identity(plain, plain), *literals))
        if name in RANDOM:
            return self.finished(self.without_sample()._tally(part))
        if name == "counted":
            value = self._finite(unfolded(part, ["count_sum"]))
            return folded(eq(part, value.conclusion.args[1]), value, "count_sum")
        if name == "sum":
            return self._unrolled(part)
        need(part.op == "apply" and part.args[0] is PROBABILITIES)
        return self.finished(self.lemma(self.levels.probability(part.args[1])))

    def _tally(self, atom: Term) -> Theorem:
        """Phi or Mass, in the counts of the symbols."""
        if atom not in self._tallies:
            self._tallies[atom] = self.by_symbols(as_average(atom))
        return self._tallies[atom]

    def by_symbols(self, equation: Theorem) -> Theorem:
        """An equation with an `AVERAGE` on one side, and with that written out on the right."""
        average, other = sorted(equation.conclusion.args, key=lambda side: head(side) != "series")
        return linked(other, self.closed(equation), self._finite(average))

    def _finite(self, average: Term) -> Theorem:
        _, *body = body_at(average, u).args[1].args
        values = {arbitrary("f", (u,)).args[0]: function_of(u, build("mul", *body))}
        return self.finished(self.lemma(self.levels.finite_average, values))

    def _unrolled(self, total: Term) -> Theorem:
        low, high, terms = total.args
        need(low.op == high.op == "num" and high.data - low.data < _MOST_TERMS)
        if high.data < low.data:
            return self.closed(empty_sum(total))
        for end in range(int(low.data) - 1, int(high.data)):  # from below, to keep the stack short
            self.value(shorter := build("sum", low, end, terms))
        return self.finished(with_term(shorter))


def _tidied(equation: Theorem) -> Theorem:
    left, right = equation.conclusion.args
    if right.free or right.op == "num" or is_beyond_evaluation(right):
        return equation
    with suppress(Undefined, Unsettled):
        if isinstance(value := settle(lambda: Evaluator({}).value(right), 96), fmpq):
            return linked(left, equation, evaluate(eq(right, value)))
    return equation
