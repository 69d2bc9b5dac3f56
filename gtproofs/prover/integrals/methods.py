"""The table of methods for integrals and derivatives."""

from gtproofs.kernel.definedness import evaluated_parts
from gtproofs.kernel.fractions import rank
from gtproofs.kernel.terms import (
    FALSE,
    FOLDS,
    ONE,
    ZERO,
    Term,
    eq,
    le,
    lt,
    ne,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, defined_by, restated
from gtproofs.logic.shapes import ends_of
from gtproofs.logic.totals import span_of
from gtproofs.prover.context import Failed, attempt, first, need
from gtproofs.prover.integrals import comparing, convergence, derivatives, enclosing, ranges
from gtproofs.prover.integrals.bounding import Bounds
from gtproofs.prover.integrals.intervals import Integral, completed
from gtproofs.prover.integrals.products import is_explicit
from gtproofs.prover.tactics.arithmetic import rewritten
from gtproofs.prover.tactics.atoms import atoms, with_atoms
from gtproofs.prover.tactics.families import Family, Method
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

_TOLERANCES = (1e-3, 1e-7, 1e-13, 1e-24)


def _value(scope: Scope, total: Term) -> Theorem:
    scope = scope.home(total)
    if ends_of(total.args[0]):
        return ranges.value(scope, Integral.of(scope, total))
    return ranges.over_an_interval(scope, total)


def _is_defined(scope: Scope, total: Term, depth: int) -> Theorem:
    if equation := rewritten(scope, total):
        return defined_by(equation, total)
    integral = Integral.of(scope, total)
    is_written_out = is_explicit(integral.body, integral.x)
    methods = (
        ranges.as_mentioned,
        convergence.converges if is_written_out else ranges.between_its_ends,
    )
    return first(scope.once(method, integral) for method in methods)


def bounds_on(scope: Scope, total: Term, tolerance: float) -> Bounds:
    """Closed terms below and above an integral or series that has no parameters."""
    if total.op == "integral":
        return enclosing.enclosed(scope, Integral.of(scope, total), tolerance)
    from gtproofs.prover.series import closed_forms, convergence  # it builds on this package

    return convergence.enclosed(scope, closed_forms.Series.of(scope, total), tolerance)


def by_enclosures(scope: Scope, goal: Term, depth: int) -> Theorem:
    closed = [a for a in atoms(goal) if a in evaluated_parts(goal) and not a.free and span_of(a)]
    names = {a: scope.fresh(f"z{k}", goal) for k, a in enumerate(closed) if a.op not in FOLDS}
    wanted = with_atoms(goal, need(names))
    for tolerance in _TOLERANCES:
        known = [
            bound for total in names for bound in need(scope.once(bounds_on, total, tolerance))
        ]
        inner = scope.assuming(*[with_atoms(bound.conclusion, names) for bound in known])
        if theorem := inner.find(wanted, ARITHMETIC):
            return completed(scope, at(theorem, {z: total for total, z in names.items()}), *known)
        need(not inner.find(opposite(wanted), ARITHMETIC))
    raise Failed


def by_parameter_cases(scope: Scope, goal: Term, depth: int) -> Theorem:
    """A closed form may hold only where a parameter is beyond some value."""
    for total in (
        a for a in atoms(goal) if span_of(a) and a.op not in FOLDS and a.free == a.variables
    ):
        names = sorted(total.args[-1].variables, key=rank)[:3]
        for place, name in enumerate(names):
            for value in (ZERO, ONE, -ONE, *names[place + 1 :]):
                if scope.find(ne(name, value)) or name.op != "real" and value in names:
                    continue
                sides = [
                    lt(*pair)
                    for pair in ((value, name), (name, value))
                    if not scope.find(le(*pair[::-1]))
                ]
                if sides and all(rewritten(scope.assuming(side), total) for side in sides):
                    return _by_trichotomy(scope, goal, name, value, depth)
    raise Failed


def _by_trichotomy(scope: Scope, goal: Term, name: Term, value: Term, depth: int) -> Theorem:
    for side in (lt(value, name), lt(name, value)):
        if side in scope.hypotheses:
            return scope.prove(goal, depth)
        if not scope.find(opposite(side)):
            return scope.split(side, lambda case: _by_trichotomy(case, goal, name, value, depth))
    at_value = scope.prove(substitute(goal, {name: value}), depth)
    return restated(goal, at_value, scope.prove(eq(name, value)))


def known_totals(scope: Scope) -> list[Term]:
    """Those that are known to be defined, and have no closed form."""
    stated = [fact.conclusion for fact in scope.facts]
    found = [a for each in stated for a in atoms(each) if a in evaluated_parts(each) and span_of(a)]
    return [total for total in found if not rewritten(scope, total)]


def _by_divergence(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(goal is FALSE)
    scope = scope.knowing(*ranges.oriented(scope))
    found = (attempt(Integral.of, scope, total) for total in known_totals(scope))
    return first(attempt(convergence.diverges, scope, i) for i in found if i and not atoms(i.body))


FAMILY = Family(
    goals=[
        Method(by_enclosures, 2, ("lt", "le", "ne"), order=21),
        Method(comparing.by_comparison, 2, ("lt", "le"), order=41, as_written=True),
        Method(by_parameter_cases, 2, order=23),
        Method(_by_divergence, 2, ("lt",), order=-1),
    ],
    definedness={"integral": _is_defined},
    bounds={"integral": ranges.aligned},
    rewrites={"integral": _value, "derivative": derivatives.value},
)
