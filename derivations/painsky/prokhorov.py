"""Prokhorov's bound (section 4.1)"""

from sympy import Abs

from gtproofs.derivations.lemmas.poisson import peak_bound
from gtproofs.derivations.lemmas.poisson_limit import two_sided
from gtproofs.derive import Eq, Le, Proof, claim
from gtproofs.occupancy.formulas import Bin, Pois, k, n, q, x

_close = Le(Abs(Bin(k, n, q) - Pois(k, n * q)), 5 * q)


prokhorov = claim(
    "painsky.prokhorov",
    "Prokhorov's bound",
    _close,
    [n >= 1, Le(0, k, n), Le(0, q, 1)],
    remark="Cited from Prokhorov (1953) with an unnamed constant c, and proved here with c = 5,"
    " which is not the best.",
)


@prokhorov.proof
def _(proof: Proof) -> None:
    proof.have(_close, by=two_sided, where=[q > 0, q < 1])
    proof.have(_close, "both are 1 for k = 0, and otherwise 0", where=Eq(q, 0))
    proof.have(_close, "both lie between 0 and 1", by=peak_bound.at({x: n}), where=Eq(q, 1))
