"""From a witness to the theorem that a verdict needs."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gtproofs.kernel import connectives
from gtproofs.kernel.computing import UNIFORM
from gtproofs.kernel.connectives import all_of, negation
from gtproofs.kernel.definitions import uniform_draws
from gtproofs.kernel.terms import REAL, Term, name_of, sort_of, substitute
from gtproofs.kernel.theorems import Fact, Theorem, assume, conditions_for, require
from gtproofs.kernel.verdicts import example
from gtproofs.logic.deduction import at, taking, using
from gtproofs.prover.context import FAILURES, Failed, attempt
from gtproofs.refuter.verifying import Verifier
from gtproofs.syntax.statements import exact_text

if TYPE_CHECKING:
    from gtproofs.prover.asymptotics.denials import Denial
    from gtproofs.refuter.existence import Construction


@dataclass(frozen=True)
class Witness:
    """Values for a statement's variables. Nothing about them is known yet."""

    point: Mapping[Term, Term]
    constructed: "Mapping[Term, Construction]" = field(default_factory=dict)  # in order of use
    hidden: Mapping[Term, Term] = field(default_factory=dict)
    """Random variables whose named laws say all that matters. The point leaves them open."""
    described: Mapping[str, str] | None = None
    reduction: Callable[[Term], Term] | None = None
    verifier: Callable[[], Verifier] = Verifier
    accuracy: float = 0  # of the values that `reduced` puts in
    recurrences: Mapping[Term, tuple[int, Term]] = field(default_factory=dict)  # for `numerical`

    @property
    def values(self) -> dict[str, str]:
        """As the user sees them."""
        if self.described is not None:
            return dict(self.described)
        return dict(sorted((name_of(name), exact_text(v)) for name, v in self.point.items()))

    def reduced(self, term: Term) -> Term:
        """A part of the statement, as `numerical` can evaluate it."""
        return self.reduction(term) if self.reduction else substitute(term, self.point)


@dataclass(frozen=True)
class Example:
    """`theorem` says that the hypotheses hold at the witness, and that `failed`, if any, does not.

    It is what `kernel.verdicts` asks for, with `witness.point`.
    """

    goals: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    witness: Witness
    theorem: Theorem
    failed: Term | None = None  # one of the goals
    ties: Mapping[Term, Term] = field(default_factory=dict)  # rational values of closed terms
    family: "Denial | None" = None  # the points along which an order or a limit fails

    @property
    def point(self) -> Mapping[Term, Term]:
        return self.witness.point

    @property
    def facts(self) -> frozenset[Fact]:
        return self.theorem.facts


def confirmed(
    goals: Sequence[Term],
    hypotheses: Sequence[Term],
    witness: Witness,
    suspects: Sequence[Term] | None = None,
) -> Example | None:
    """A counterexample, or with no goals an example. `suspects` are the goals that may fail.

    >>> from gtproofs.kernel.terms import ONE, lt, variable
    >>> x = variable("x")
    >>> confirmed([lt(x, x * x)], [lt(0, x)], Witness({x: ONE})).failed
    x < x*x
    """
    with suppress(*FAILURES):
        return _Confirmation(witness).of(tuple(goals), tuple(hypotheses), suspects or goals)
    return None


class _Confirmation:
    def __init__(self, witness: Witness) -> None:
        self.witness, self.verifier = witness, witness.verifier()
        if witness.hidden:
            self.verifier.reduced = witness.reduced
        self.existence: list[tuple[Term, Theorem]] = []
        if any(
            REAL in v.data
            for v in (*witness.point.values(), *witness.hidden.values())
            if v.op == "lambda"
        ):
            from gtproofs.refuter.existence import uniform_exists

            self.verifier.learn(*map(assume, uniform_draws(UNIFORM)))
            self.existence.append((UNIFORM, uniform_exists()))
        for name, construction in witness.constructed.items():
            self.existence.append((name, construction.exists(self.verifier, name)))

    def of(self, goals: tuple[Term, ...], hypotheses: tuple[Term, ...], suspects: Any) -> Example:
        verifier, point, hidden = self.verifier, self.witness.point, self.witness.hidden
        instances = [*conditions_for(point), *[substitute(h, point) for h in hypotheses]]
        laws = tuple(filter(None, (_as_law(h) for h in instances if not h.free.isdisjoint(hidden))))
        parts = [verifier.prove(instance, laws) for instance in instances]
        failed, conditions = None, list(hypotheses)
        if goals:
            failed, denial = self._denial(goals, suspects, laws)
            parts.append(denial)
            conditions.append(negation(all_of(*goals)))
        stated = all_of(*[part.conclusion for part in parts])
        whole = using(connectives.conjoin(stated), *parts) if parts[1:] or not parts else parts[0]
        theorem = for_some_values(whole)
        require(theorem.conclusion is example(conditions, point), "it is another statement")
        if hidden:
            theorem = at(theorem, hidden)
            wanted = [*conditions_for(hidden), *[substitute(law, hidden) for law in laws]]
            theorem = using(theorem, *map(verifier.prove, wanted))
        for name, existence in reversed(self.existence):
            if any(name in hypothesis.free for hypothesis in theorem.hypotheses):
                theorem = taking(name, existence, theorem)
        require(not theorem.hypotheses, "something about the witness is only assumed")
        ties = {tie.conclusion.args[0]: tie.conclusion.args[1] for tie in verifier.ties}
        return Example(goals, hypotheses, self.witness, theorem, failed, ties)

    def _denial(self, goals: Any, suspects: Any, laws: Any) -> tuple[Term, Theorem]:
        claim = substitute(all_of(*goals), self.witness.point)
        for goal in suspects:
            instance = substitute(goal, self.witness.point)
            false = assume(claim) if claim is instance else connectives.conjunct(claim, instance)
            if absurdity := attempt(self.verifier.absurdity, false, laws):
                return goal, connectives.discharge(claim, absurdity)
        raise Failed


def for_some_values(theorem: Theorem) -> Theorem:
    """With "for some" put before each variable that is still open."""
    names = sorted(theorem.conclusion.free, key=lambda v: (name_of(v), str(sort_of(v))))
    for name in reversed(names):
        some = connectives.exists(name, theorem.conclusion)
        theorem = using(connectives.exhibit(some, name), theorem)
    return theorem


def _as_law(hypothesis: Term) -> Term | None:
    """A named law or independence, for each index only if the index is in it."""
    core = hypothesis
    while core.op in ("forall", "implies", "lambda"):
        core = core.args[-1]
    return None if core.op != "named" else hypothesis if core.loose else core
