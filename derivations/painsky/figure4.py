"""Figures 4 and 5 (section 8)"""

from collections.abc import Iterator
from itertools import product

from flint import arb

from gtproofs.derive import Finding, Flaw, computation, note

_LAWS = {"Zipf": "zipf:m=10000,s=1.01", "uniform": "uniform:m=10000", "step": "step:m=10000"}
_NAMES = {"gt": "Good-Turing", "ml": "ML", "laplace": "Laplace"}
_SIZES = range(100, 1001, 100)
_SCOPE = "the plotted sizes n = 100, 200, ..., 1000, with m = 10,000"
_EXACT = "The exact risks are enclosed in ball arithmetic, where the paper simulates them."


def _moments(law: str, estimator: str, n: int, k: int) -> tuple[arb, arb]:
    """The risk and the bias."""
    from gtproofs.occupancy import distributions
    from gtproofs.occupancy.estimators import catalogue
    from gtproofs.occupancy.risk import exact

    p = distributions.parse_distribution(_LAWS[law])
    estimate = exact.linear_estimate(catalogue.parse_estimator(estimator), n, k, p.size)
    risk, bias = exact.enclosed_moments(p, estimate, digits=3)
    return arb(risk), arb(bias)


def _lowest(law: str, n: int, k: int, winner: str) -> tuple[str, bool]:
    risks = {estimator: _moments(law, estimator, n, k)[0] for estimator in _NAMES}
    least = risks.pop(winner)
    outcome = all(least < other for other in risks.values())
    return f"{law}, n = {n}, k = {k}: {_NAMES[winner]} has the lowest risk", outcome


def _zipf() -> Iterator[tuple[str, bool]]:
    for (k, winner), n in product({0: "gt", 1: "gt", 10: "ml"}.items(), _SIZES):
        yield _lowest("Zipf", n, k, winner)


zipf = computation(
    "painsky.fig4.zipf",
    "The ranking on the Zipf distribution",
    "Of Good-Turing, ML and Laplace, Good-Turing has the lowest risk at k = 0 and k = 1, and ML at"
    " k = 10.",
    scope=_SCOPE,
    cases=_zipf,
    rigorous=True,
    remark=_EXACT,
)


def _flat() -> Iterator[tuple[str, bool]]:
    for (law, first_for_gt), n in product({"uniform": 200, "step": 300}.items(), _SIZES):
        for k in (0, 1):
            yield _lowest(law, n, k, "gt" if n >= first_for_gt else "laplace")
        ml, *others = (_moments(law, name, n, 4)[0] for name in ("ml", "gt", "laplace"))
        yield f"{law}, n = {n}, k = 4: ML has the highest risk", all(x < ml for x in others)


flat = computation(
    "painsky.fig4.uniform",
    "The ranking on the uniform and step distributions",
    "Of Good-Turing, ML and Laplace, ML has the highest risk at k = 4. At k = 0 and k = 1,"
    " Good-Turing has the lowest from n = 200 (uniform) or n = 300 (step), and Laplace before.",
    scope=_SCOPE,
    cases=_flat,
    rigorous=True,
    remark=_EXACT,
    finding=Finding(
        Flaw.EDGE,
        "The text ranks Good-Turing ahead of Laplace at k = 0 and k = 1, with no condition on n."
        " At the smallest plotted sizes Laplace, which is told m, has the lower risk.",
        "The ranking at every other plotted size.",
    ),
)


def _missing_mass() -> Iterator[tuple[str, bool]]:
    for n in _SIZES:
        # ML estimates the missing mass by 0, so its bias is minus the mean of that mass.
        even, skewed = (-_moments(law, "ml", n, 0)[1] for law in ("uniform", "Zipf"))
        yield f"n = {n}: {float(even):.3f} against {float(skewed):.3f}", even > skewed


mass = computation(
    "painsky.fig4.mass",
    "The missing mass of the two distributions",
    "The expected missing mass is larger for the uniform distribution than for Zipf's.",
    scope=_SCOPE,
    cases=_missing_mass,
    rigorous=True,
)

rest = note(
    "painsky.fig4-5.rest",
    "The other curves of Figures 4 and 5",
    "The risks of smooth Good-Turing and PML have no closed form, and Figure 5 needs its data sets."
    " These comparisons are simulations, which 'gtproofs experiment' reruns. In the biota"
    " experiment, m = 1,221 counts the clones; the alphabet has 182 symbols.",
)
