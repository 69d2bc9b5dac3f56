"""Section 8: statements about the experiments"""

from sympy import Abs, Piecewise, sqrt

from gtproofs.derivations.painsky.confidence import error, worst
from gtproofs.derivations.painsky.hybrid_threshold import SWITCH
from gtproofs.derive import (
    Claim,
    Eq,
    Finding,
    Flaw,
    Le,
    Mean,
    Proof,
    Witness,
    at_most,
    claim,
    erratum,
)
from gtproofs.occupancy.definitions import GT, ML, Hybrid
from gtproofs.occupancy.formulas import k, n


def _switch(id: str, title: str, index: int, first_for_gt: int) -> Claim:
    choice = Piecewise((ML(n, index), n < first_for_gt), (GT(n, index), True))
    return claim(id, title, Eq(Hybrid(n, index), choice), n >= index)


k10 = _switch("painsky.s8.k10", "The hybrid at k = 10", 10, 317)
k4 = _switch("painsky.s8.k4", "The hybrid at k = 4", 4, 32)

hamilton = erratum(
    "painsky.s8.hamilton",
    "The switch at k = 8 in the Hamilton experiment",
    Le(8, n**SWITCH),
    n >= 181,
    finding=Finding(
        Flaw.MISPRINT,
        "The text has the hybrid use ML for n < 181, and Good-Turing otherwise. As 181^2 < 8^5, it"
        " still uses ML at n = 181.",
        "The figure. The census paragraph has the right threshold, 182.",
        place="p. 23",
        printed="$n < 181$",
        should_read="$n < 182$",
        pedantic=True,
    ),
    witness=Witness({n: 181}),
    remark="This is the condition under which (41) chooses Good-Turing.",
)
hamilton_corrected = _switch("painsky.s8.hamilton.corrected", "The hybrid at k = 8", 8, 182)

census = claim(
    "painsky.s8.census",
    "The hybrid in the census experiment",
    [
        Eq(Hybrid(n, 0), GT(n, 0)),
        Eq(Hybrid(n, 1), GT(n, 1)),
        Eq(Hybrid(n, 8), Piecewise((GT(n, 8), n >= 182), (ML(n, 8), True))),
    ],
    n >= 1,
)
biota = claim(
    "painsky.s8.biota",
    "The hybrid in the biota experiment",
    Eq(Hybrid(n, 8), ML(n, 8)),
    Le(1, n, 100),
)


mae = claim(
    "painsky.s8.mae",
    "The mean absolute error",
    Le(Mean(Abs(error)), sqrt(worst)),
    [n >= 0, k >= 0, worst > 0, Le(Mean(error**2), worst)],
    remark="The estimator and W are as in (15). The text says 'in high probability', but the mean"
    " absolute error is not random, and the bound always holds.",
)


@mae.proof
def _(proof: Proof) -> None:
    root = sqrt(worst)
    proof.chain(
        Mean(Abs(error)),
        at_most(root / 2 + Mean(error**2) / (2 * root), "the means' inequality, sample by sample"),
        at_most(root, "the risk is at most W"),
    )
