"""The methods that the search tries, in order."""

from collections.abc import Callable
from typing import NamedTuple

from gtproofs.kernel.terms import COMPARISONS, Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover import forms
from gtproofs.prover.algebra import (
    conditions,
    congruence,
    equations,
    floors,
    inverses,
    linear,
    multiples,
    signs,
    special_functions,
    splitting,
    trigonometry,
    variables,
)
from gtproofs.prover.calculus import (
    convexity,
    descent,
    envelopes,
    factorials,
    induction,
    known_bounds,
    one_variable,
    powers,
    unknowns,
)
from gtproofs.prover.context import (
    Context,
    need,
)
from gtproofs.prover.polynomials import algebraic, corners, squares
from gtproofs.prover.subdivision import branch_and_bound, interval_arithmetic, isolated_zeros

_LARGEST_CORNER = 80
_ORDER, ANY = ("lt", "le"), (*COMPARISONS, "defined")


class Method(NamedTuple):
    """A function of (context, goal, effort) that returns a theorem or raises Failed."""

    prove: Callable[[Context, Term, int], Theorem]
    least_effort: int
    relations: tuple[str, ...] = _ORDER


def _corner(context: Context, goal: Term, effort: int) -> Theorem:
    """It takes functions for free variables, so spend little on it where calculus is at hand."""
    is_calculus = len(goal.variables) == 1 and not forms.is_rational(goal.args[1])
    is_calculus = is_calculus and not forms.is_opaque(goal)
    need(not is_calculus or forms.size(goal) < _LARGEST_CORNER)
    return corners.corner(context, goal, 0 if is_calculus else effort)


FIRST_METHODS = [
    Method(interval_arithmetic.as_written, 1),
    Method(floors.by_defining_bounds, 1, COMPARISONS),
    Method(special_functions.inverting_lambertw, 1, COMPARISONS),
    Method(congruence.congruence, 1),
    Method(induction.by_each_value, 2, COMPARISONS),
    Method(splitting.by_branches, 1, ANY),
    Method(interval_arithmetic.by_extremes, 2),
    Method(algebraic.by_squares, 2),
    Method(branch_and_bound.subdividing, 1),
    Method(isolated_zeros.around_zeros, 2),
    Method(powers.from_zero_base, 2),
    Method(known_bounds.by_simpler_bounds, 2),
]
"""Methods for a goal as it is written, tried in order before it is put in normal form."""

LAST_METHODS = [
    Method(congruence.through_hypothesis, 2),
    Method(congruence.without_slack, 2),
    Method(equations.by_substitution, 1, ANY),
    Method(splitting.by_assumed_branches, 1, ANY),
    Method(splitting.by_unequal, 1, ANY),
    Method(induction.between_integers, 2, COMPARISONS),
    Method(conditions.by_gap_in_domain, 1),
    Method(splitting.by_contradiction, 1, ANY),
    Method(interval_arithmetic.within_implied_bounds, 2),
]
"""Methods for a goal as it is written, tried in order if its normal form was not proved."""

POLYNOMIAL_METHODS = [
    Method(signs.atom_sign, 0),
    Method(linear.linear, 0),
    Method(_corner, 0),
    Method(signs.either_way, 0, ("ne",)),
    Method(linear.by_denial, 1),
    Method(trigonometry.common_angles, 1, (*_ORDER, "eq")),
    Method(multiples.multiple_of_fact, 1, (*_ORDER, "eq")),
    Method(multiples.common_powers, 1, (*_ORDER, "eq")),
    Method(inverses.completing_square, 1),
    Method(inverses.exponentiating, 1),
    Method(inverses.common_exponent, 1),
    Method(induction.by_stirling_limit, 1),
    Method(unknowns.by_symmetry, 2),
    Method(splitting.by_edges, 1, COMPARISONS),
    Method(induction.by_ratio_of_terms, 2),
    Method(inverses.taking_logs, 1),
    Method(inverses.squaring, 1),
    Method(one_variable.on_interval, 1),
    Method(signs.both_ways, 0, ("eq",)),
    Method(known_bounds.by_monotone_function, 1),
    Method(multiples.multiple_of_tail_bound, 2),
    Method(variables.by_fewer_variables, 2),
    Method(unknowns.as_unknowns, 2),
    Method(inverses.isolating_log, 2),
    Method(factorials.counting_from_zero, 2),
    Method(factorials.by_stirlings_formula, 2),
    Method(descent.descending, 2),
    Method(induction.by_induction, 2),
    Method(descent.by_critical_point, 2),
    Method(multiples.multiple_of_bound, 2),
    Method(multiples.multiple_of_constraint, 2),
    Method(linear.products_of_facts, 2),
    Method(splitting.by_factor_sign, 2),
    Method(splitting.by_boundary, 2),
    Method(envelopes.by_stirling_series, 2),
    Method(known_bounds.by_simpler_bounds, 2),
    Method(branch_and_bound.after_factoring, 2),
    Method(convexity.by_concavity, 3),
    Method(convexity.at_centre, 3),
    Method(squares.sum_of_squares, 3),
    Method(algebraic.by_cones, 3),
]
"""Methods for 0 compared with an expanded polynomial in normal atoms, tried in order."""
