"""The bracket on the worst case: what its maximiser relies on"""

from sympy import Expr, Max

from gtproofs.derive import Le, Proof, claim, reals
from gtproofs.occupancy.formulas import q, q1, q2

a, b, r, sigma = reals("a b r sigma")
_logarithmic_slope = a / q - b * sigma / (1 - sigma * q) - r
_INSIDE = [a >= 0, b >= 0, sigma > 0, q1 > 0, q1 <= q2, sigma * q2 < 1]


def _slope(at: Expr) -> Expr:
    return _logarithmic_slope.subs(q, at)


slope_falls = claim(
    "own.maxima.log_concave",
    "The logarithmic slope of q^a (1 - sigma q)^b exp(-r q) falls",
    Le(_slope(q2), _slope(q1)),
    _INSIDE,
    remark="So this factor rises to one mode and then falls, and its range on an interval is known"
    " from the ends and the mode. Every term that `bound` maximises is a polynomial times one.",
)


@slope_falls.proof
def _(proof: Proof) -> None:
    first = proof.have(Le(a / q2, a / q1))
    second = proof.have(Le(b * sigma / (1 - sigma * q1), b * sigma / (1 - sigma * q2)))
    proof.have(Le(_slope(q2), _slope(q1)), "each part falls", by=[first, second])


h, low, high, slope, curvature = reals("h l u s M")


def _parabola(at: Expr) -> Expr:
    return slope * at + curvature * at**2 / 2


vertex = claim(
    "own.maxima.vertex",
    "A concave parabola lies below its vertex",
    Le(_parabola(h), slope**2 / (-2 * curvature)),
    curvature < 0,
    remark="By Taylor's theorem, the parabola bounds the rise of a function of slope s whose second"
    " derivative is at most M.",
)


ends = claim(
    "own.maxima.ends",
    "A convex parabola is largest at an end",
    Le(_parabola(h), Max(_parabola(low), _parabola(high), evaluate=False)),
    [Le(low, h, high), curvature >= 0],
)


@ends.proof
def _(proof: Proof) -> None:
    rises, falls = slope + curvature * (h + high) / 2, slope + curvature * (h + low) / 2
    proof.have(Le(_parabola(h), _parabola(high)), "it rises to the right", where=rises >= 0)
    proof.have(Le(_parabola(h), _parabola(low)), "it rises to the left", where=falls <= 0)
