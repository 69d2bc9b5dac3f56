"""The table of methods for finite sums, products, maxima and sequences."""

from collections.abc import Iterator, Sequence

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.terms import FOLDS, Term
from gtproofs.kernel.theorems import Theorem
from gtproofs.prover.context import need
from gtproofs.prover.sums import (
    accumulation,
    induction,
    products,
    ranges,
    recurrences,
    reflection,
    telescoping,
    terms,
)
from gtproofs.prover.tactics.families import Family, Method
from gtproofs.prover.tactics.scope import ARITHMETIC, SIDE, Scope


def by_evaluation(scope: Scope, goal: Term, depth: int) -> Theorem:
    need(not goal.free and ranges.folds(goal))
    return evaluate(goal)


def _bounds(scope: Scope, total: Term, sight: Sequence[Term]) -> Iterator[Theorem | None]:
    yield from ranges.aligned(scope, total, sight)
    if total.op == "sum":
        yield from terms.bounds_of_sum(scope, total, sight)
    if total.op == "prod":
        yield from products.bounds_of_product(scope, total, sight)
    if total.op == "maximum":
        yield from terms.bounds_of_maximum(scope, total, sight)


FAMILY = Family(
    goals=[
        Method(by_evaluation, SIDE, order=-5),
        Method(telescoping.by_closed_forms, ARITHMETIC, order=18),
        Method(terms.by_single_terms, ARITHMETIC, order=22),
        Method(terms.by_attained_maximum, ARITHMETIC, order=45),
        Method(products.factor_by_factor, 2, ("le", "eq"), order=25),
        Method(reflection.by_reflection, 2, ("le", "eq"), order=28),
        Method(products.by_exponentials, 2, ("lt", "le"), order=38),
        Method(products.by_gammas, 2, order=39),
        Method(induction.by_induction, 2, order=42),
        Method(products.by_logarithms, ARITHMETIC, order=48),
        Method(products.with_logarithms, 2, order=49),
        Method(accumulation.by_area, 2, ("lt", "le"), order=50),
        Method(recurrences.with_invariants, 2, order=52),
    ],
    rewrites=dict.fromkeys(FOLDS, ranges.written_out),
    bounds=dict.fromkeys(FOLDS, _bounds),
)
