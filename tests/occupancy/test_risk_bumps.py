"""The fast path has the values of the formulas that the proofs are about."""

from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from gtproofs.kernel.values import Evaluator
from gtproofs.occupancy import formulas as paper
from gtproofs.occupancy.bounds import formulas as own
from gtproofs.occupancy.bounds.risk_terms import Part, precision
from gtproofs.occupancy.formulas import k, n, q
from gtproofs.occupancy.maxima.branch_and_bound import total
from gtproofs.occupancy.strategies import sizes
from gtproofs.syntax.notation import to_term

parts = st.builds(
    lambda name, size: Part(name, *size), st.sampled_from(["gt", "ml"]), sizes() | sizes(10**6)
)
places = st.sampled_from([0, 30, 60]).map(lambda i: fmpq(i, 60)) | st.builds(
    fmpq, st.integers(0, 60), st.just(60)
)


def agree(bumps, formula, part, place, **more):
    values = {n: part.n, k: part.k, q: place} | {getattr(own, s): v for s, v in more.items()}
    point = {to_term(symbol): value for symbol, value in values.items()}
    expected = arb(Evaluator(point).value(to_term(formula)))
    found = total(bumps, place)
    tiny = abs(found) < 1e-30 and abs(expected) < 1e-30
    return found.overlaps(expected) and (tiny or found.rel_accuracy_bits() > 40)


@settings(max_examples=200)
@given(parts, places)
def test_kernels_and_summands(part, place):
    def formula(name, *more):
        return getattr(paper, f"{part.estimator}_{name}")(n, k, q, *more)

    with precision(part.n, 80):
        assert agree(part.diagonal(), formula("diagonal"), part, place)
        assert agree(part.diagonal(robbins=True), formula("diagonal_summand"), part, place)
        assert agree(part.pair(), formula("pair_kernel", q), part, place / 2)
        if part.is_separable:
            assert agree(part.pair(True, True), formula("pair_summand"), part, place / 2)


@settings(max_examples=200)
@given(parts.filter(lambda part: part.is_separable), places, places, st.sampled_from([1, 2]))
def test_majorants_and_minorants(part, place, touch, exponent):
    first, second = part.tangency(touch)
    with precision(part.n, 80):
        majorant = part.majorant(touch, exponent)
        if part.estimator == "gt":
            formula = own.gt_majorant(n, k, own.c, own.s, q) ** exponent
            assert 0 <= 2 * first < 1 and second > 0
            assert agree(majorant, formula, part, place, c=first, s=second)
            assert agree(part.minorant(exponent), own.gt_minorant(n, k, q) ** exponent, part, place)
        else:
            formula = own.ml_majorant(n, k, own.c1, own.c2, q) ** exponent
            assert 0 <= 2 * first < 1 and 0 <= 2 * second < 1
            assert agree(majorant, formula, part, place, c1=first, c2=second)
