"""Proving any proposition, by iterative deepening. Every step is made by a kernel rule."""

from collections.abc import Iterable, Sequence

from gtproofs.kernel.algebra import by_signs
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import COMPARISONS, ZERO, Term, substitute, subterms
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import for_all, restated
from gtproofs.logic.totals import span_of
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.memory import OutOfTime, remembering
from gtproofs.prover.search import Stuck, find_proof
from gtproofs.prover.tactics import propositions
from gtproofs.prover.tactics.arithmetic import by_arithmetic, rewritten
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.definedness import is_defined
from gtproofs.prover.tactics.families import Method, head
from gtproofs.prover.tactics.models import is_false
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Run, Scope, abbreviations
from gtproofs.prover.tactics.signs import by_form

_DEPTHS = (2, 3, 4, 4)  # by round
_BY_FORM = {
    "and": propositions.each_part,
    "implies": propositions.from_condition,
    "forall": propositions.for_arbitrary,
}
_ANY: tuple[str, ...] = ()
_COMPOUND = ("or", "exists", "apply")
_METHODS = [
    Method(is_defined, SIDE, ("defined",), order=0),
    Method(by_form, SIDE, ("lt", "le", "ne"), order=-1),
    Method(by_arithmetic, SIDE, COMPARISONS, order=0),
    Method(propositions.some_part, SIDE, ("or",), order=0),
    Method(propositions.by_witness, SIDE, ("exists",), order=0),
    Method(propositions.by_branches, SIDE, COMPARISONS, order=5),
    Method(propositions.by_rule, ARITHMETIC, _ANY, order=10),
    Method(propositions.by_alternatives, ARITHMETIC, _ANY, order=15),
    Method(propositions.by_conditions, 2, _ANY, order=16),
    Method(propositions.by_sign_of_parameter, 2, order=46),
    Method(propositions.by_contradiction, 2, _COMPOUND, order=90),
]


def prove(
    goal: Term, hypotheses: Sequence[Term], seconds: float, cited: Iterable[Theorem] = ()
) -> Theorem:
    """A theorem that concludes the goal from some of the hypotheses. Raises Stuck.

    A cited theorem is used wherever its own hypotheses can be proved.

    >>> from gtproofs.kernel.terms import bind, le, variable
    >>> i, n = variable("i", integer=True), variable("n", integer=True)
    >>> prove(le(0, bind("sum", (i,), i**2, 1, n)), [], seconds=60).hypotheses
    frozenset()
    """
    cited = tuple(cited)
    if not cited and not atoms(goal, *hypotheses):
        return find_proof(goal, hypotheses, seconds)
    with remembering(seconds) as memory:
        try:
            scope = scope_of(hypotheses, cited, goal)
            for scope.run.round, depth in enumerate(_DEPTHS):
                if theorem := scope.find(goal, depth):
                    return theorem
        except (OutOfTime, RecursionError) as interruption:
            memory.contexts.clear()
            limit = (
                f"{seconds:.1f} s" if isinstance(interruption, OutOfTime) else "the depth allowed"
            )
            raise Stuck(f"no proof was found within {limit}") from None
    raise Stuck("no proof was found by any of the methods that apply")


def scope_of(hypotheses: Sequence[Term], cited: Iterable[Theorem] = (), goal: Term = ZERO) -> Scope:
    """The scope in which a search starts. Use it inside `remembering`."""
    run, cited = Run(), tuple(cited)
    fixed = frozenset().union(*[h.free for h in hypotheses])
    run.lemmas = [t for t in cited if any(map(span_of, atoms(t.conclusion)))]
    known = [form for theorem in cited for form in _forms(theorem, fixed, goal)]
    return _Search(run).assuming(*hypotheses).knowing(*known)


def _forms(theorem: Theorem, fixed: frozenset[Term], goal: Term) -> list[Theorem]:
    """What was shown of an index or argument of which nothing is assumed holds of them all."""
    terms = (part for part in subterms(theorem.conclusion) if part.op == "apply")
    places = {name for term in terms for argument in term.args[1:] for name in argument.variables}
    if not atoms(theorem.conclusion):
        places = {name for name in theorem.conclusion.variables if name.op == "integer"}
    names = sorted(places - fixed, key=rank)
    conditions = sorted((h for h in theorem.hypotheses if not h.free.isdisjoint(names)), key=rank)
    general = [for_all(names, theorem, *conditions)] if names else []
    return [theorem, *general] if goal.free.issuperset(names) else general


class _Search(Scope):
    def solve(self, goal: Term, depth: int) -> Theorem:
        if names := abbreviations(goal):
            return propositions.by_definitions(self, goal, depth, names)
        if goal.op in _BY_FORM:
            return _BY_FORM[goal.op](self, goal, depth)
        if existential := next((c for c in self.choices if c.conclusion.op == "exists"), None):
            return propositions.with_witness(self, existential, goal, depth)
        methods = [*_METHODS, *[m for family in self.families(goal) for m in family.goals]]
        if goal.op in COMPARISONS:
            if cited := propositions.as_cited(self, goal):
                return cited
            equations = [e for atom in atoms(goal) if (e := rewritten(self, atom))]
            simpler = substitute(goal, dict(e.conclusion.args for e in equations))  # type: ignore[misc]
            if simpler is not goal:
                if found := self.find(simpler, depth):
                    return restated(goal, found, *equations)
                return self._by([m for m in methods if m.as_written], goal, depth)
        if goal.op in ("le", "eq") and goal.args[0] is goal.args[1]:
            return self.close(by_signs(goal, ZERO), depth=min(depth, ARITHMETIC))
        need(depth == SIDE or goal.op not in COMPARISONS or not is_false(self, goal))
        return self._by(methods, goal, depth)

    def _by(self, methods: list[Method], goal: Term, depth: int) -> Theorem:
        usable = [m for m in methods if depth >= m.least_depth and _takes(m, goal)]
        usable.sort(key=lambda method: method.order)
        return first(attempt(method.prove, self, goal, depth) for method in usable)


def _takes(method: Method, goal: Term) -> bool:
    return not method.heads or head(goal) in method.heads
