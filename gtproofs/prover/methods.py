"""The methods that the search tries, in order."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from gtproofs.kernel.terms import COMPARISONS, Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.context import Context, attempt, need
from gtproofs.prover.polynomials import corners

_LARGEST_CORNER = 50
_ORDER, ANY = ("lt", "le"), (*COMPARISONS, "defined")


class Method(NamedTuple):
    """A function of (context, goal, effort) that returns a theorem or raises Failed.

    It is named by its place in this package, and imported when a search first gets as far.
    """

    name: str
    least_effort: int
    relations: tuple[str, ...] = _ORDER

    @property
    def prove(self) -> Callable[[Context, Term, int], Theorem]:
        return _imported(self.name)


@cache
def _imported(name: str) -> Callable[[Context, Term, int], Theorem]:
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), function)


def _corner(context: Context, goal: Term, effort: int) -> Theorem:
    """It takes functions for free variables, so spend little on it where calculus is at hand."""
    polynomial = goal.args[1]
    if len(goal.variables) > 1 or forms.is_rational(polynomial) or forms.is_opaque(goal):
        return corners.corner(context, goal, effort)
    need(forms.size(goal) < _LARGEST_CORNER)
    theorem = attempt(corners.corner, context, goal, 0)
    if not theorem:
        context.exhausted.add(("corner", goal))
    return need(theorem)


SOLVING_EQUATION = Method("algebra.equations.by_defined_variable", 1, ANY)

FIRST_METHODS = [
    Method("subdivision.interval_arithmetic.as_written", 1),
    Method("algebra.floors.by_defining_bounds", 1, COMPARISONS),
    Method("algebra.special_functions.inverting_lambertw", 1, COMPARISONS),
    Method("algebra.exponents.over_one_denominator", 1, ("eq",)),
    Method("algebra.congruence.congruence", 1),
    Method("calculus.induction.by_each_value", 2, COMPARISONS),
    Method("algebra.splitting.by_branches", 1, ANY),
    Method("subdivision.interval_arithmetic.by_extremes", 2),
    Method("polynomials.algebraic.by_squares", 2),
    Method("subdivision.branch_and_bound.subdividing", 1),
    Method("subdivision.isolated_zeros.around_zeros", 2),
    Method("calculus.powers.from_zero_base", 2),
    Method("calculus.known_bounds.by_simpler_bounds", 2),
]
"""Methods for a goal as it is written, tried in order before it is put in normal form."""

LAST_METHODS = [
    Method("algebra.congruence.through_hypothesis", 2),
    Method("algebra.congruence.without_slack", 2),
    Method("algebra.equations.by_substitution", 1, ANY),
    Method("algebra.splitting.by_assumed_branches", 1, ANY),
    Method("algebra.splitting.by_unequal", 1, ANY),
    Method("calculus.induction.between_integers", 2, COMPARISONS),
    Method("algebra.conditions.by_gap_in_domain", 1),
    Method("algebra.splitting.by_contradiction", 1, ANY),
    Method("subdivision.interval_arithmetic.within_implied_bounds", 2),
]
"""Methods for a goal as it is written, tried in order if its normal form was not proved."""

POLYNOMIAL_METHODS = [
    Method("algebra.signs.atom_sign", 0),
    Method("algebra.linear.linear", 0),
    Method("methods._corner", 0),
    Method("algebra.signs.either_way", 0, ("ne",)),
    Method("algebra.linear.by_denial", 1),
    Method("algebra.trigonometry.common_angles", 1, (*_ORDER, "eq")),
    Method("algebra.multiples.multiple_of_fact", 1, (*_ORDER, "eq")),
    Method("algebra.multiples.common_powers", 1, (*_ORDER, "eq")),
    Method("algebra.inverses.completing_square", 1),
    Method("algebra.inverses.exponentiating", 1),
    Method("algebra.inverses.common_exponent", 1),
    Method("calculus.induction.by_stirling_limit", 1),
    Method("calculus.unknowns.by_symmetry", 2),
    Method("algebra.splitting.by_common_zero", 2),
    Method("algebra.splitting.by_edges", 1, COMPARISONS),
    Method("calculus.induction.by_ratio_of_terms", 2),
    Method("algebra.inverses.taking_logs", 1),
    Method("algebra.inverses.squaring", 1),
    Method("calculus.one_variable.on_interval", 1),
    Method("algebra.signs.both_ways", 0, ("eq",)),
    Method("calculus.known_bounds.by_monotone_function", 1),
    Method("algebra.multiples.multiple_of_tail_bound", 2),
    Method("algebra.variables.by_fewer_variables", 2),
    Method("calculus.unknowns.as_unknowns", 2),
    Method("algebra.inverses.isolating_log", 2),
    Method("calculus.factorials.counting_from_zero", 2),
    Method("calculus.factorials.by_stirlings_formula", 2),
    Method("calculus.descent.descending", 2),
    Method("calculus.induction.by_induction", 2),
    Method("calculus.descent.by_critical_point", 2),
    Method("algebra.multiples.multiple_of_bound", 2),
    Method("algebra.multiples.multiple_of_constraint", 2),
    Method("algebra.linear.products_of_facts", 2),
    Method("algebra.splitting.by_factor_sign", 2),
    Method("algebra.splitting.by_boundary", 2),
    Method("calculus.envelopes.by_stirling_series", 2),
    Method("calculus.known_bounds.by_simpler_bounds", 2),
    Method("subdivision.branch_and_bound.after_factoring", 2),
    Method("calculus.convexity.by_concavity", 3),
    Method("calculus.convexity.at_centre", 3),
    Method("polynomials.squares.sum_of_squares", 3),
    Method("polynomials.algebraic.by_cones", 3),
]
"""Methods for 0 compared with an expanded polynomial in normal atoms, tried in order."""
