"""The unseen symbols"""

from gtproofs.derivations.field._shared import FINITE, n
from gtproofs.derive import (
    Le,
    Mean,
    Phi,
    Proof,
    SymbolSum,
    at_most,
    claim,
    equals,
    pu,
)

chao = claim(
    "field.chao",
    "A lower bound on the unseen symbols (Chao, 1984)",
    Le((n - 1) * Mean(Phi(n, 1)) ** 2, 2 * n * Mean(Phi(n, 0)) * Mean(Phi(n, 2))),
    [n >= 2, FINITE],
)


@chao.proof
def _(proof: Proof) -> None:
    none, once, twice = (SymbolSum(pu**k * (1 - pu) ** (n - k)) for k in range(3))
    schwarz = proof.have(Le(once**2, none * twice), "Cauchy-Schwarz")
    proof.chain(
        (n - 1) * Mean(Phi(n, 1)) ** 2,
        equals((n - 1) * n**2 * once**2, "the binomial law"),
        at_most((n - 1) * n**2 * none * twice, by=schwarz),
        equals(2 * n * Mean(Phi(n, 0)) * Mean(Phi(n, 2)), "the binomial law"),
    )
