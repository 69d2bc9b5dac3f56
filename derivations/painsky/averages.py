"""Propositions 2 and 3 (Appendix B)"""

from sympy import Lambda, Max

from gtproofs.derive import (
    Finding,
    Flaw,
    IsDefined,
    Le,
    PairSum,
    Proof,
    Sup,
    SymbolSum,
    Witness,
    at_most,
    claim,
    equals,
    erratum,
    pu,
    pv,
    real_functions,
)
from gtproofs.occupancy.formulas import q, q1, q2

psi, phi = real_functions("psi phi")
_pairs = PairSum(pu * pv * psi(pu, pv))
_top = Sup(Sup(psi(q1, q2), q2, 0, 1 - q1), q1, 0, 1)

prop2 = erratum(
    "painsky.prop2",
    "Proposition 2",
    Le(_pairs, _top),
    [IsDefined(_pairs), IsDefined(_top)],
    finding=Finding(
        Flaw.FALSE,
        "The weights p(u)p(v) over u != v sum to less than 1, so the bound fails when psi is"
        " negative everywhere. Appendix B overlooks that its variable T is 0 on the diagonal.",
        "It holds with max(0, max psi). Every use in the paper has max psi >= 0, except (29) at"
        " n = 1, k = 0.",
        place="p. 9",
        printed=r"$\max \psi(q_1, q_2)$",
        should_read=r"$\max(0, \max \psi(q_1, q_2))$",
    ),
    witness=Witness({psi: Lambda((q1, q2), -1)}, p=[1, 1]),
)


prop2_corrected = claim(
    "painsky.prop2.corrected",
    "Proposition 2, corrected",
    Le(_pairs, Max(0, _top, evaluate=False)),
    [IsDefined(_pairs), IsDefined(_top)],
    remark="For any psi whose sum converges. If it is unbounded above, nothing is claimed.",
)


@prop2_corrected.proof
def _(proof: Proof) -> None:
    proof.have(
        Le(_pairs, Max(0, _top, evaluate=False)), "the weights are nonnegative and sum to at most 1"
    )


_singles, _highest = SymbolSum(pu * phi(pu)), Sup(phi(q), q, 0, 1)

prop3 = claim(
    "painsky.prop3",
    "Proposition 3",
    Le(_singles, _highest),
    [IsDefined(_singles), IsDefined(_highest)],
    remark="For any phi whose sum converges, with a supremum where no maximum exists.",
)


@prop3.proof
def _(proof: Proof) -> None:
    proof.chain(
        _singles,
        at_most(SymbolSum(pu * _highest), "each value is at most the supremum"),
        equals(_highest, "the weights sum to 1"),
    )
