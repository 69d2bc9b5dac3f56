"""The papers' figures, recomputed from the formulas that the claims are about."""

from fractions import Fraction

import numpy as np
from flint import arb, fmpq
from matplotlib.figure import Figure

from gtproofs.kernel.values import enclose
from gtproofs.occupancy import formulas
from gtproofs.occupancy.accruals import accrual_function, accrual_of
from gtproofs.occupancy.bounds.published import joint_bound, marginal_bound, published_value
from gtproofs.occupancy.bounds.risk_terms import split
from gtproofs.occupancy.bounds.threshold import best_threshold
from gtproofs.occupancy.bounds.worst_case import worst_case_upper
from gtproofs.occupancy.distributions import Distribution, parse_distribution
from gtproofs.syntax.notation import to_term
from gtproofs.typeset.plotting import BLUE, COLOURS, VERMILION, figure, rendered

_DIGITS = 4
_GREY = "#666666"
_LAWS = {"power law, $s = 2$": "powerlaw:s=2", "geometric, $q = 1/4$": "geometric:q=1/4"}
_LAWS["uniform on 10 symbols"] = "uniform:m=10"


def _bounded_alphabet(drawing: Figure) -> str:
    n, axes = 1000, drawing.subplots()
    for k, colour in zip(range(1, 8), COLOURS, strict=True):
        knee = n // k  # the curve is level from about here
        sizes = sorted({*(knee * step // 10 for step in range(1, 13)), 5, 3 * n // 2})
        heights = [n * float(published_value("painsky.sec42.bound", n, k, m, 3)) for m in sizes]
        axes.plot([m / n for m in sizes], heights, color=colour)
        axes.axhline(float(arb(enclose(to_term(formulas.g(k)), {}, 6))), color=colour, ls=":", lw=1)
        axes.text(1.52, heights[-1], f"$k = {k}$", va="center")
    axes.set(xlabel="$m/n$", ylabel=r"$n \times$ bound on the MSE", xlim=(0, 1.5), ylim=(0, None))
    return (
        f"The bound of section 4.2 for an alphabet of m symbols, at n = {n}; the paper gives no n."
        " The dotted lines are g(k). The bound omits a term of order o(1/n)."
    )


def _crossover(drawing: Figure) -> str:
    axes, ratio = drawing.subplots(), 200
    ks = range(5, 41)
    sizes, bounds = [ratio * k for k in ks], []
    for name, claim, colour in (("gt", "painsky.thm6", BLUE), ("ml", "painsky.thm8", VERMILION)):
        bounds.append([float(published_value(claim, ratio * k, k, digits=_DIGITS)) for k in ks])
        label = f"{name.upper()}, Theorem {claim[-1]}"
        axes.plot(sizes, bounds[-1], color=colour, label=label, ls="-" if name == "gt" else "--")
        truth = [float(worst_case_upper(name, ratio * k, k)) for k in ks[::5]]
        axes.plot(sizes[::5], truth, "o", color=colour, label=f"{name.upper()}, true worst case")
    axes.set(xlabel="$n$", ylabel="bound on the MSE", ylim=(0, None))
    axes.legend()
    first = next(n for n, gt, ml in zip(sizes, *bounds, strict=True) if ml < gt)
    return (
        f"Theorems 6 and 8 at k = n/{ratio}. Of the n for which k is whole, the bound for maximum"
        f" likelihood is first the lower at n = {first}. The dots are not in the paper: they are"
        " the upper ends of the brackets on the true worst case."
    )


def _simultaneous(drawing: Figure) -> str:
    left, right = drawing.subplots(1, 2)
    sizes = [500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 15_000, 20_000]
    thresholds = [best_threshold(n, range(n + 1)) for n in sizes]
    parts = [split(n, range(n + 1), k) for n, k in zip(sizes, thresholds, strict=True)]
    joint = [float(joint_bound(each, 3)) for each in parts]
    marginal = [float(marginal_bound(each, 3)) for each in parts]
    left.plot(sizes, joint, "o-", label="simultaneous (54)")
    left.plot(sizes, marginal, "o--", label="marginal (55)")
    left.set(xlabel="$n$", ylabel="bound on the summed MSE", ylim=(0, None))
    left.legend()
    right.plot(sizes, thresholds, "o-")
    right.set(xlabel="$n$", ylabel="best threshold $k^*$", ylim=(0, None))
    right.yaxis.get_major_locator().set_params(integer=True)
    return (
        "The bounds (54) and (55), both as corrected, summed over every k from 0 to n (left), and"
        f" the threshold that makes (54) least (right). At n = {sizes[-1]} it is {thresholds[-1]},"
        f" and (55) is {marginal[-1] / joint[-1]:.1f} times (54)."
    )


def _accrual(drawing: Figure) -> str:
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
        "The accrual function F(x), the mass of the symbols of probability at most x. On"
        " logarithmic axes (right) its slope near 0 is the accrual rate. The printed figure was not"
        " available, so the parameters of the geometric and the finite distribution are ours."
    )


def _decay(drawing: Figure) -> str:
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
        "The expected missing mass, between the best bounds that the Lemma gives, and the decay"
        " n^(-rho) that Theorem 1 predicts from the accrual rate rho. A finite support has an"
        " infinite rate, and its missing mass falls faster than any power; on a uniform"
        " distribution the Lemma's two bounds meet."
    )


def _laws() -> list[tuple[str, Distribution]]:
    return [(label, parse_distribution(spelling)) for label, spelling in _LAWS.items()]


_DRAWINGS = {
    "bounded-alphabet": ("Painsky's Figure 1", _bounded_alphabet),
    "gt-against-ml": ("Painsky's Figure 2", _crossover),
    "simultaneous": ("Painsky's Figure 3", _simultaneous),
    "accrual": ("Ohannessian and Dahleh's Figure 1", _accrual),
    "missing-mass": ("The missing mass against its predicted decay", _decay),
}


def drawn(name: str) -> tuple[str, str, bytes, bytes]:
    """A figure's title, its caption, and the figure as SVG and as PDF."""
    title, draw = _DRAWINGS[name]
    with figure(6.4, 2.9) as drawing:
        return title, draw(drawing), rendered(drawing, "svg"), rendered(drawing, "pdf")
