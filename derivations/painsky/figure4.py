"""Figures 4 to 7 (section 8 and Appendix I)"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from flint import arb

from gtproofs.derive import Finding, Flaw, computation, note

_LAWS = {"Zipf": "zipf:m=10000,s=1.01", "uniform": "uniform:m=10000", "step": "step:m=10000"}
_NAMES = {"gt": "Good-Turing", "ml": "ML", "laplace": "Laplace"}
_SIZES = range(100, 1001, 100)
_SCOPE = "the plotted sizes, among n = 100, 200, ..., 1000, with m = 10,000"
_EXACT = "The exact risks are enclosed in ball arithmetic, where the paper simulates them."
_READ = "This rests on values that a model read from the published figure."


@cache
def _moments(law: str | tuple[int, ...], estimator: str, n: int, k: int) -> tuple[arb, arb]:
    """The risk and the bias, on one of `_LAWS` or on these weights."""
    from gtproofs import risk

    found = risk(estimator, n, k, _LAWS[law] if isinstance(law, str) else law, digits=3)
    return _ball(found.risk), _ball(found.bias)


def _ball(enclosure: Any) -> arb:
    return arb(enclosure.lower).union(arb(enclosure.upper))


def _plotted(law: str, estimator: str, k: int, metric: str = "mse") -> dict[int, arb]:
    """The values in the figure, by n, give or take 5% for reading them."""
    from gtproofs.occupancy.experiment.paper import plotted

    values = plotted(law.lower(), k, metric).items()
    return {n: value * arb(1, 0.05) for (name, n), value in values if name == estimator}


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
        if n >= min(_plotted(law, "ml", 4)):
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
        place="p. 23",
        pedantic=True,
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


def _averaging() -> Iterator[tuple[str, bool]]:
    for n, plotted in _plotted("uniform", "ml", 4).items():
        risk, bias = _moments("uniform", "ml", n, 4)
        yield f"n = {n}: plotted {float(plotted):.3g}, risk {float(risk):.2g}", plotted > 20 * risk
        # The error is Phi_4 (4/n - 1/m), and P(Phi_4 > 0) >= bias^2/risk by Cauchy-Schwarz.
        least, most = (arb(4) / n - arb(1) / 10_000) ** 2, (risk / bias) ** 2
        yield (
            f"n = {n}: given Phi_4 > 0, it is between {float(least):.3g} and {float(most):.3g}",
            least > plotted * 0.85 and most < plotted * 1.15,
        )


averaging = computation(
    "painsky.fig4.averaging",
    "The curves at large k are not averages over all trials",
    "On the uniform distribution at k = 4, the plotted MSE of ML is over 20 times its risk, and is"
    " within 15% of its mean squared error given that some symbol is seen 4 times.",
    scope="the two ends of the curve, n = 400 and 1000",
    cases=_averaging,
    rigorous=True,
    remark=f"{_READ} That the other trials were left out is our inference. It does not explain"
    " Good-Turing's curves at large k.",
    finding=Finding(
        Flaw.FALSE,
        "The text averages the squared error over all 1000 trials. As we read Figure 4, it shows"
        " 9.8e-5 for ML on the uniform distribution at k = 4 and n = 400, where the risk is 9.9e-8."
        " The plotted value is what one gets by averaging only over the trials with Phi_k > 0.",
        "The ranking of Good-Turing, ML and Laplace in that panel, and every theorem.",
        place="p. 22",
        printed="an average over 1000 trials",
        should_read=r"say if only the trials with $\Phi_k > 0$ were kept",
        depends_on="our reading of Figure 4",
    ),
)


def _step_ratio() -> Iterator[tuple[str, bool]]:
    for n, plotted in _plotted("step", "laplace", 1).items():
        stated = _moments("step", "laplace", n, 1)[0]
        fitted = _moments((3, 1) * 5000, "laplace", n, 1)[0]
        yield (
            f"n = {n}: plotted {float(plotted):.2g}; {float(stated):.2g} at a ratio of 4, and"
            f" {float(fitted):.2g} at a ratio of 3",
            stated < plotted * 0.8 and abs(fitted / plotted - 1) < 0.1,
        )


step = computation(
    "painsky.fig4.step",
    "The step distribution of Figure 4",
    "The plotted MSE of Laplace at k = 1 is within 10% of its risk when the two steps are in the"
    " ratio 3 to 1. At the stated ratio of 4 to 1 the risk is over 20% lower than plotted.",
    scope="n = 500 and 1000",
    cases=_step_ratio,
    rigorous=True,
    remark=_READ,
    finding=Finding(
        Flaw.MISPRINT,
        "The text gives the lower step a weight of 1/4 against 1. As we read Figure 4, the curves"
        " fit weights of 1/4 against 3/4: for Laplace at k = 1 and n = 1000 it shows 0.0027, which"
        " is the risk with those weights, and the stated ones give 0.0018.",
        "What the text concludes from that row.",
        place="p. 22",
        printed="steps of $1$ and $1/4$",
        should_read="steps of $3/4$ and $1/4$, or redraw the row",
        depends_on="our reading of Figure 4",
    ),
)


def _absolute_error() -> Iterator[tuple[str, bool]]:
    for law, estimator, k, n in (("Zipf", "gt", 10, 100), ("uniform", "smooth-gt", 4, 400)):
        mse, mae = (_plotted(law, estimator, k, metric)[n] for metric in ("mse", "mae"))
        yield f"{law}, k = {k}, n = {n}: MAE {float(mae):g}, MSE {float(mse):g}", mae * mae > mse
    root = _moments("Zipf", "gt", 100, 10)[0].sqrt()
    yield f"the root of the first risk is {float(root):.2g}", root < arb("0.06")


absolute_error = computation(
    "painsky.fig6.mae",
    "Figures 4 and 6 cannot come from the same trials",
    "At two points the plotted MAE exceeds the root of the plotted MSE, which no one set of trials"
    " allows. At the first, the true MAE is below 0.06.",
    scope="Good-Turing on Zipf at k = 10 and n = 100, and smooth Good-Turing on the uniform"
    " distribution at k = 4 and n = 400",
    cases=_absolute_error,
    rigorous=True,
    remark=f"{_READ} It allows 5% for the reading, and needs no definition of smooth Good-Turing.",
    finding=Finding(
        Flaw.FALSE,
        "As we read Figures 4 and 6, Good-Turing on Zipf at k = 10 and n = 100 has an MAE of 0.18"
        " and an MSE of 0.023. An MAE is at most the root of the MSE, here 0.15. The exact MSE is"
        " 0.0032, so the true MAE is below 0.06.",
        "That ML beats Good-Turing in that panel, and every theorem.",
        place="pp. 22, 33",
        printed="an MAE of 0.18 beside an MSE of 0.023",
        should_read="both from one set of trials",
        depends_on="our reading of Figures 4 and 6",
    ),
)


def _hybrid() -> Iterator[tuple[str, bool]]:
    for n in range(400, 1001, 100):
        ratio = _moments("Zipf", "hybrid", n, 10)[0] / _moments("Zipf", "ml", n, 10)[0]
        yield f"n = {n}: {float(ratio):.0f} times", ratio > 10


hybrid = computation(
    "painsky.fig4.hybrid",
    "The hybrid turns to Good-Turing too early on Zipf",
    "On the Zipf distribution at k = 10, the hybrid has over 10 times the risk of ML wherever it"
    " uses Good-Turing.",
    scope="the plotted sizes n = 400, 500, ..., 1000",
    cases=_hybrid,
    rigorous=True,
    remark="Section 8 calls the hybrid 'a preferable choice'. Its switch at n^(2/5) balances"
    " worst-case bounds, and is not the best on each distribution. On the uniform and step"
    " distributions at k = 4 it does choose the better of the two.",
)

rest = note(
    "painsky.fig4-5.rest",
    "The other curves of Figures 4 and 5",
    "The risks of smooth Good-Turing and PML have no closed form, and Figure 5 needs its data sets."
    " These comparisons are simulations, which 'gtproofs experiment' reruns. In the biota"
    " experiment, m = 1,221 counts the clones; the alphabet has 182 symbols.",
)
