"""The estimators (4) and (41) and the risk (11), as formulas about the sample."""

from sympy import Piecewise

from gtproofs.syntax.notation import define, integers
from gtproofs.syntax.sampling import Mass, Mean, Phi

n, k = integers("n k")

GT = define("GT", [n, k], (k + 1) * Phi(n, k + 1) / n, r"\hat{M}^{GT}_{#2}")
# Phi_0 may be infinite, and has weight 0.
ML = define("ML", [n, k], Piecewise((k * Phi(n, k) / n, k >= 1), (0, True)), r"\hat{M}^{ML}_{#2}")
Hybrid = define(
    "Hybrid", [n, k], Piecewise((GT(n, k), k**5 <= n**2), (ML(n, k), True)), r"\hat{M}^{hyb}_{#2}"
)


def _risk(name: str, estimator: type) -> type:
    error = estimator(n, k) - Mass(n, k)
    return define(f"R_{name}", [n, k], Mean(error**2), rf"R_{{#1}}(\hat{{M}}^{{{name}}}_{{#2}}, p)")


R_GT, R_ML, R_hyb = _risk("GT", GT), _risk("ML", ML), _risk("hyb", Hybrid)
