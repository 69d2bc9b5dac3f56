"""The table of methods for infinite series, and for comparing sums with integrals."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.terms import FALSE, Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import defined_by
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.integrals.methods import by_enclosures, known_totals
from gtproofs.prover.series import comparing, convergence
from gtproofs.prover.series.closed_forms import Series, closed_form
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.families import Family, Method
from gtproofs.prover.tactics.scope import Scope


def _value(scope: Scope, total: Term) -> Theorem:
    scope = scope.home(total)
    return closed_form(scope, Series.of(scope, total))


def _is_defined(scope: Scope, total: Term, depth: int) -> Theorem:
    if equation := rewritten(scope, total):
        return defined_by(equation, total)
    series = Series.of(scope, total)
    need(not atoms(series.body))
    return need(scope.once(convergence.converges, series))


def _bounds(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    series = Series.of(scope, total)
    if series.start.variables and not atoms(series.body):
        yield from scope.once(convergence.as_tail, series) or ()


def _by_enclosures(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(not any(atom.op == "integral" for atom in atoms(goal)))
    return by_enclosures(scope, goal, depth)


def _by_divergence(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(goal is FALSE)
    found = (attempt(Series.of, scope, total) for total in known_totals(scope))
    return first(attempt(convergence.diverges, scope, s) for s in found if s and not atoms(s.body))


FAMILY = Family(
    goals=[
        Method(_by_enclosures, 2, ("lt", "le", "ne"), order=21),
        Method(comparing.by_comparison, 2, ("lt", "le"), order=41, as_written=True),
        Method(comparing.by_other_total, 2, ("lt", "le"), order=61),
        Method(_by_divergence, 2, ("lt",), order=-1),
    ],
    definedness={"series": _is_defined},
    rewrites={"series": _value},
    bounds={"series": _bounds},
)
