"""The table of methods for random variables."""

from gtproofs.kernel.connectives import indicated
from gtproofs.kernel.terms import COMPARISONS, Term, defined, le
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import defined_by, for_all
from gtproofs.logic.sampling import OUTCOME
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.probability import chernoff, events, finiteness, indicators, laws, moments
from gtproofs.prover.probability.knowledge import range_of, signs
from gtproofs.prover.probability.means import (
    at_outcome,
    integrand,
    is_mean,
    is_random,
    leaves,
    mean_of,
)
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.convexity import by_convexity
from gtproofs.prover.tactics.families import Family, Method, heads
from gtproofs.prover.tactics.propositions import by_rule
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope


def _by_its_value(scope: Scope, body: Term) -> Theorem:
    equation = need(moments.reduced(scope, mean := mean_of(body)))
    return defined_by(equation, mean)


def _by_its_law(scope: Scope, body: Term) -> Theorem:
    return defined_by(need(scope.once(laws.by_law, body)), mean_of(body))


_FINITENESS = (
    finiteness.as_stated,
    finiteness.by_bound,
    finiteness.by_known_means,
    finiteness.by_terms,
    _by_its_value,
    finiteness.by_squares,
    finiteness.by_comparison,
    _by_its_law,
)


def _is_finite(scope: Scope, mean: Term, depth: int) -> Theorem:
    body, under_way = integrand(mean), scope.run.under_way
    need(is_random(body) and scope.home(mean) is scope and mean not in under_way)
    under_way.add(mean)
    try:
        return first(attempt(method, scope, body) for method in _FINITENESS)
    finally:
        under_way.remove(mean)


def with_supports(scope: Scope, goal: Term, depth: int) -> Theorem:
    """The goal, once it is known what the conditions imply of parameters and values."""
    implied = (*laws.consequences(scope), *signs(scope))
    new = [theorem for theorem in implied if theorem.conclusion not in scope.known]
    return scope.knowing(*need(new)).prove(goal, depth)


def _by_rule(scope: Scope, atom: Term, depth: int) -> Theorem:
    return by_rule(scope, defined(atom), ARITHMETIC)


def by_laws(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(laws.are_in(scope))
    return moments.by_values(scope, goal, depth)


def by_tangent(scope: Scope, goal: Term, depth: int) -> Theorem:
    """Jensen's inequality, with a law's mean or a variable's two bounds put in sight."""
    bodies = [integrand(atom) for atom in atoms(goal) if is_mean(atom)]
    (body,) = need(len(bodies) == 1 and bodies)
    (leaf,) = need(len(leaves(body)) == 1 and "indicator" not in heads(body) and leaves(body))
    need(not moments.reduced(scope, mean_of(body)))
    if laws.are_in(scope):
        known = [need(moments.reduced(scope, mean_of(leaf)))]
    else:
        low, high = map(need, range_of(scope, leaf))
        ends = [at_outcome(scope).prove(end) for end in (le(low, leaf), le(leaf, high))]
        known = [for_all(OUTCOME, end) for end in ends]
    need(any(theorem.conclusion not in scope.known for theorem in known))
    return by_convexity(scope.knowing(*known), goal, depth)


def by_sums_of_moments(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(any("sum" in heads(mean) for mean in atoms(goal) if is_mean(mean)))
    return moments.by_values(scope, goal, depth)


def by_truth_values(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(is_random(goal) and sum(atom.op == "indicator" for atom in atoms(goal)) > 1)
    return indicators.by_truth_values(scope, goal)


def _decided(scope: Scope, atom: Term) -> Theorem:
    need(not atoms(*atom.args[0].args) and atom.args[0].op in COMPARISONS)
    return first(attempt(scope.close, indicated(atom.args[0], holds)) for holds in (True, False))


def by_moments(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(not is_random(goal))
    need(
        moments.moments(goal) or (depth > ARITHMETIC and moments.conditions_on_moments(scope, goal))
    )
    return moments.by_moments(scope, goal, depth)


FAMILY = Family(
    goals=[
        Method(with_supports, 2, (), order=-10),
        Method(by_truth_values, SIDE, ("eq",), order=4),
        Method(indicators.by_outcomes, 2, ("le",), order=1),
        Method(events.by_tail_bound, 2, ("le",), order=2),
        Method(by_moments, ARITHMETIC, order=3),
        Method(chernoff.by_bound_on_exponential, 2, ("le",), order=4),
        Method(chernoff.by_bound_on_mean, 2, ("le",), order=5),
        Method(chernoff.by_second_moment, 2, ("le",), order=6),
        Method(by_tangent, 2, ("le",), order=7),
        Method(by_laws, 2, order=8),
        Method(by_sums_of_moments, 2, order=23),
        Method(moments.by_covariances, 2, ("lt", "le"), order=6),
    ],
    definedness={"mean": _is_finite, "apply": _by_rule},
    rewrites={"indicator": _decided},
    bounds={"sum": moments.bounds_of_sum, "mean": moments.bounds_of_mean},
)
