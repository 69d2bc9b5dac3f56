"""False variants of the field's results. They were made for testing, and are nobody's errata."""

import pytest
from sympy import Rational, exp, sqrt

from gtproofs.checking.discovery import Item
from gtproofs.checking.verdicts import verdict_on
from gtproofs.claims.runs import Run
from gtproofs.derivations.field._shared import AT_MOST_M, FINITE, M0, G, H, m, n
from gtproofs.derivations.field.plug_in import H_hat, distance
from gtproofs.derive import Le, Lt, Mean, Phi, Probability, claim, reals
from gtproofs.prover.search import Stuck

t = reals("t")
ABOVE, BELOW = Probability(Lt(Mean(M0) + t, M0)), Probability(Lt(M0, Mean(M0) - t))
FALSE = {
    "all-n": (Le(Mean(M0), exp(-n / m)), [n >= 1, AT_MOST_M]),
    "risk-060": (Le(Mean((G - M0) ** 2), Rational(6, 10) / n + 2 / n**2), [n >= 2]),
    "upper-3": (Le(ABOVE, exp(-3 * n * t**2)), [n >= 1, t > 0]),
    "lower-768": (Le(BELOW, exp(-Rational(768, 100) * n * t**2)), [n >= 1, t > 0]),
    "chao-bare": (
        Le(Mean(Phi(n, 1)) ** 2, 2 * Mean(Phi(n, 0)) * Mean(Phi(n, 2))),
        [n >= 2, FINITE],
    ),
    "miller": (Le(H() - Mean(H_hat(n)), (m - 1) / (2 * n)), [n >= 1, AT_MOST_M]),
    "l1-half": (Le(Mean(distance(n)), sqrt(m / n) / 2), [n >= 1, AT_MOST_M]),
    "robbins-half": (Le(Mean((Phi(n + 1, 1) / (n + 1) - M0) ** 2), 1 / (2 * n + 2)), [n >= 1]),
}


def no_proof(*_):
    raise Stuck


@pytest.mark.parametrize("name", FALSE)
def test_a_false_variant_is_refuted_with_no_witness_given(name):
    statement, where = FALSE[name]
    # Each would otherwise wait for the search for a proof to give up.
    result = verdict_on(Item(claim("mine", "", statement, where)), Run(no_proof), 0)
    assert result.verdict == "refuted", result.reason
