"""What is assumed at one place in a proof, and what has been found out there."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Literal, ParamSpec, TypeVar

from flint import fmpq

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import Term, le, lt
from gtproofs.kernel.theorems import Refused, Theorem, assume, cut
from gtproofs.prover.forms import is_linear, is_opaque, opaque_parts, size
from gtproofs.prover.memory import Memory, active_memory
from gtproofs.prover.memory import check_time as check_time
from gtproofs.prover.probes import Probe, probes, repaired
from gtproofs.prover.scanning import Scan

_Inputs = ParamSpec("_Inputs")
_Result = TypeVar("_Result")

_ENOUGH_PROBES, _SPARE_PROBES = 6, 40
MOST_EFFORT = 4
SIDE_EFFORT = 2  # for definedness
SIGN_EFFORT = 1  # for the signs that normal forms depend on


class Failed(Exception):
    """This way of proving the goal did not work."""


class Superseded(Failed):
    """A method failed on a better form of the goal, so the later ones need not try this form."""


FAILURES = (Failed, Refused, ArithmeticError)


def attempt(
    function: Callable[_Inputs, _Result], *inputs: _Inputs.args, **named: _Inputs.kwargs
) -> _Result | None:
    try:
        return function(*inputs, **named)
    except FAILURES:
        return None


def need(found: _Result | Literal[False] | None) -> _Result:
    if not found:
        raise Failed
    return found


def first(attempts: Iterable[_Result | None]) -> _Result:
    """The first success among attempts that are made one at a time."""
    return need(next(filter(None, attempts), None))


class under_way:  # noqa: N801
    """Mark a task as failed while it runs, which stops circles. An interruption lifts the mark."""

    def __init__(self, marks: dict[Any, Any], task: Hashable, mark: object = None) -> None:
        self._marks, self._task = marks, task
        marks[task] = mark

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type | None, *details: object) -> None:
        if kind and not issubclass(kind, FAILURES):
            self._marks.pop(self._task, None)


class Context:
    """A set of hypotheses, with everything that was proved or tried under them.

    Effort bounds the depth of a search, so that work, and not time, decides what is found. A fact
    is a theorem that compares 0 with an expanded polynomial in normal atoms.
    """

    normal_rules: ClassVar[Mapping[str, Callable[[Any], None]]]
    """For each function, what rewrites it in normal form; see `algebra.normal_forms`."""

    def __init__(self, hypotheses: frozenset[Term], memory: Memory) -> None:
        self.hypotheses, self.memory = hypotheses, memory
        self.ordered = sorted(hypotheses, key=rank)
        linear = frozenset(filter(is_linear, hypotheses))
        self.base = self if linear == hypotheses else self.under(linear)
        """The context of the linear hypotheses, which many goals share."""
        self._facts: list[Theorem] = []
        self.contradiction: Theorem | None = None
        self.solution: Theorem | None = None  # an equation that removes a variable
        self.normal_atoms: dict[Term, Theorem | None] = {}
        self.proved: dict[Term, Theorem] = {}
        self.failed: dict[Term, int] = {}
        self.segments: dict[Term, None] = {}  # the goals that `on_segment` has taken up
        self.exhausted: set[tuple[str, Term]] = set()  # (method, goal) where effort is no help

    @classmethod
    def of(cls, hypotheses: frozenset[Term], memory: Memory | None = None) -> "Context":
        """The one context of these hypotheses in a memory, by default the active one."""
        memory = memory or active_memory()
        if hypotheses not in memory.contexts:
            memory.contexts[hypotheses] = cls(hypotheses, memory)
        context: Context = memory.contexts[hypotheses]
        return context

    def under(self, hypotheses: Iterable[Term]) -> "Context":
        """The context of other hypotheses, in the same search."""
        return self.of(frozenset(hypotheses), self.memory)

    @property
    def facts(self) -> list[Theorem]:
        self.prepare()
        return self._facts

    def assuming(self, *more: Term) -> "Context":
        return self.under(self.hypotheses.union(more))

    def solve(self, goal: Term, effort: int) -> Theorem:
        raise NotImplementedError

    def prepare(self) -> None:
        """Work out the facts."""
        raise NotImplementedError

    def prove(self, goal: Term, effort: int) -> Theorem:
        """A theorem that concludes the goal from these hypotheses. Raises Failed."""
        if goal in self.hypotheses:
            return assume(goal)
        if goal in self.proved:
            return self.proved[goal]
        if found := self.memory.recall(goal, self.hypotheses):
            return found
        effort = max(effort, 0)
        if self.failed.get(goal, -1) >= effort:
            raise Failed
        if effort > 1 + self.failed.get(goal, -1) and (found := self.find(goal, effort - 1)):
            return found
        check_time(size(goal))
        self.prepare()
        with under_way(self.failed, goal, effort):
            theorem = self.proved[goal] = need(attempt(self.solve, goal, effort))
        self.memory.keep(theorem)
        return theorem

    def forget_hard_failures(self) -> None:
        """They may have been cut short."""
        self.failed = {goal: min(effort, 1) for goal, effort in self.failed.items()}

    def find(self, goal: Term, effort: int = 0) -> Theorem | None:
        return attempt(self.prove, goal, effort)

    def sign(self, term: Term, effort: int = 0) -> Theorem | None:
        """The strongest of 0 < t, 0 <= t, t < 0 and t <= 0 that can be proved."""
        if positive := self.find(lt(0, term), effort) or self.find(le(0, term), effort):
            return positive
        weak = self.find(le(term, 0), effort)
        return weak and (self.find(lt(term, 0), effort) or weak)

    def close(self, theorem: Theorem, *lemmas: Theorem, effort: int = SIDE_EFFORT) -> Theorem:
        """Discharge the theorem's hypotheses, by the lemmas or else by search."""
        given = {lemma.conclusion: lemma for lemma in lemmas}
        wanted = sorted(theorem.hypotheses - self.hypotheses, key=rank)
        found = [given.get(goal) or self.prove(goal, effort) for goal in wanted]
        return joined(theorem, *found)

    @cached_property
    def probes(self) -> list[Probe]:
        """Points that meet the linear hypotheses, moved to meet the others where that is easy."""
        relations = [fact.conclusion for fact in self.facts if fact.conclusion.op != "ne"]
        if self.base is self:
            return probes(relations)
        found = [repaired(probe, relations) for probe in self.base.probes]
        if sum(map(self.admits, found)) < _ENOUGH_PROBES and not any(map(is_opaque, relations)):
            spare = (repaired(probe, relations) for probe in self.base.spare_probes)
            found += islice(filter(self.admits, spare), _ENOUGH_PROBES)
        return found

    @cached_property
    def spare_probes(self) -> list[Probe]:
        """Further points, for contexts whose curved conditions reject most of the first ones."""
        relations = [fact.conclusion for fact in self.facts if fact.conclusion.op != "ne"]
        return probes(relations, _SPARE_PROBES, seed=100)

    def notice(self, point: Mapping[Term, fmpq]) -> None:
        """Keep a point at which some goal failed, so that other methods need not find it again."""
        if all(name.op == "real" or value.q == 1 for name, value in point.items()):
            self.probes.append(Probe(point, len(self.probes)))

    def admits(self, probe: Probe) -> bool:
        return all(probe.truth(h) is not False for h in self.ordered if not is_opaque(h))

    def counterexample(self, goal: Term) -> Probe | None:
        """A point of the domain where the goal fails, if one of the probes is such."""
        check_time(0)
        unknowns = opaque_parts(goal)
        if any(self.normal_atoms.get(atom, True) for atom in unknowns if atom.args):
            return None  # it may be another name for an atom of the facts
        failing = (p for p in self.probes if p.truth(goal) is False and self.admits(p))
        if not unknowns and goal.variables.isdisjoint(self._tied_to_opaque):
            return next(failing, None)
        linked = self._facts_about(unknowns | (goal.variables & self._tied_to_opaque))
        return next((p for p in failing if all(map(p.truth, linked))), None)

    @cached_property
    def scan(self) -> Scan:
        if self.base is not self:
            return self.base.scan
        return Scan([fact.conclusion for fact in self.facts if fact.conclusion.op in ("lt", "le")])

    def is_plausible(self, goal: Term) -> bool:
        """Whether it holds at the probes, and in a scan of many more points."""
        if self.counterexample(goal):
            return False
        plain = [h for h in self.ordered if not is_opaque(h)]
        for point in () if is_opaque(goal) else self.scan.suspects(goal, plain):
            if Probe(point, 0).truth(goal) is False:
                self.notice(point)
                return not self.counterexample(goal)
        return True

    def _facts_about(self, unknowns: frozenset[Term]) -> list[Term]:
        """The facts that opaque atoms link with these."""
        relations = [fact.conclusion for fact in self.facts if is_opaque(fact.conclusion)]
        parts = {r: opaque_parts(r) | (r.variables & self._tied_to_opaque) for r in relations}
        for _ in relations:
            unknowns = unknowns.union(*[each for each in parts.values() if each & unknowns])
        return [relation for relation, each in parts.items() if each & unknowns]

    @cached_property
    def _tied_to_opaque(self) -> frozenset[Term]:
        """Variables that are compared with opaque atoms, and are no parameters of any."""
        opaque = list(filter(is_opaque, self.ordered))
        return _variables(opaque) - _variables(part for h in opaque for part in opaque_parts(h))


def _variables(terms: Iterable[Term]) -> frozenset[Term]:
    return frozenset().union(*[term.variables for term in terms])


def joined(theorem: Theorem, *lemmas: Theorem) -> Theorem:
    """`cut`, leaving out the lemmas that it would not use."""
    used = [x for x in lemmas if x.conclusion in theorem.hypotheses and x.rule != "assume"]
    return cut(theorem, *used) if used else theorem
