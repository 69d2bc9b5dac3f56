"""`gtproofs risk` does not evaluate the proved formulas, so it is compared with them."""

from fractions import Fraction

import pytest
from hypothesis import given

import gtproofs
from gtproofs.derivations.painsky.gt_risk import gt_sums
from gtproofs.derivations.painsky.ml_risk import ml_sums
from gtproofs.occupancy.formulas import k, n
from gtproofs.refuter.sampling.worlds import World, WorldEvaluator, levels_of
from gtproofs.syntax.notation import point, to_term
from gtproofs.testing import distributions, sizes


@pytest.mark.parametrize(
    ("estimator", "formula"), [("gt", gt_sums), ("ml", ml_sums)], ids=["gt", "ml"]
)
@given(distributions(max_symbols=8), sizes(max_n=60))
def test_risk_encloses_the_proved_formula(estimator, formula, p, size):
    world = World(levels_of((weight, 1) for weight in p))
    value = WorldEvaluator(point({n: size[0], k: size[1]}), world).value(to_term(formula))
    found = gtproofs.risk(estimator, *size, "weights:" + ",".join(map(str, p)), digits=25).risk
    assert Fraction(found.lower) <= Fraction(int(value.p), int(value.q)) <= Fraction(found.upper)
