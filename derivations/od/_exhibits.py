"""The figures of the report."""

from fractions import Fraction

import numpy as np
from flint import fmpq
from matplotlib.figure import Figure

from gtproofs.exhibits import figure
from gtproofs.occupancy.accruals import accrual_function, accrual_of
from gtproofs.occupancy.distributions import Distribution, parse_distribution
from gtproofs.typeset.plotting import BLUE

_DIGITS = 4
_GREY = "#666666"
_LAWS = {"power law, $s = 2$": "powerlaw:s=2", "geometric, $q = 1/4$": "geometric:q=1/4"}
_LAWS["uniform on 10 symbols"] = "uniform:m=10"


@figure("od.ex.power", "Figure 1")
def accrual(drawing: Figure) -> str:
    linear, logarithmic = drawing.subplots(1, 2)
    for label, law in _laws():
        levels = [law.level(index)[0] for index in range(law.levels or 80)]
        # F steps up at each level, and is read just above it.
        places = sorted({1e-9, 1.0, *(float(level) * (1 + 1e-9) for level in levels)})
        masses = [float(accrual_function(law, fmpq(*x.as_integer_ratio()))) for x in places]
        linear.step(places, masses, where="post", label=label)
        logarithmic.step(places, masses, where="post")
    linear.set(xlabel="$x$", ylabel="$F(x)$", xlim=(0, 0.7))
    drawing.legend(loc="outside upper center", ncols=3)
    logarithmic.set(xlabel="$x$", xscale="log", yscale="log", xlim=(2e-4, 1), ylim=(3e-4, 1.5))
    return (
        "Whether it reproduces cannot be checked: the printed figure was not available, and the"
        " parameters of the geometric and the finite distribution are ours. The accrual function"
        " F(x) is the mass of the symbols of probability at most x. On logarithmic axes (right) its"
        " slope near 0 is the accrual rate."
    )


@figure("od.thm1", "The missing mass against its predicted decay")
def decay(drawing: Figure) -> str:
    sizes = [round(10 ** (step / 3)) for step in range(16)]
    for axes, (label, law) in zip(drawing.subplots(1, 3, sharey=True), _laws(), strict=True):
        found = [accrual_of(law, n, _DIGITS) for n in sizes]
        means = [float(each.expected_missing_mass.upper) for each in found]
        lower = [float(each.lemma_lower.value.lower) for each in found]
        upper = [float(each.lemma_upper.value.upper) for each in found]
        axes.fill_between(sizes, lower, upper, color=BLUE, alpha=0.18, lw=0, label="the Lemma")
        axes.plot(sizes, means, label="$E[M_n]$")
        if (rate := float(found[0].lower_rate.lower)) < np.inf:
            predicted = np.array(sizes, float) ** -rate
            axes.plot(sizes, predicted, "--", color=_GREY, label=f"$n^{{-{Fraction(rate)}}}$")
        axes.set(title=label, xlabel="$n$", xscale="log", yscale="log", ylim=(1e-5, 1.5))
        axes.legend(loc="lower left" if rate < np.inf else "upper right")
    return (
        "This figure is ours, so there is nothing to reproduce. It shows"
        " the expected missing mass, between the best bounds that the Lemma gives, and the decay"
        " n^(-rho) that Theorem 1 predicts from the accrual rate rho. A finite support has an"
        " infinite rate, and its missing mass falls faster than any power; on a uniform"
        " distribution the Lemma's two bounds meet."
    )


def _laws() -> list[tuple[str, Distribution]]:
    return [(label, parse_distribution(spelling)) for label, spelling in _LAWS.items()]
