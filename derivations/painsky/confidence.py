"""From risk to confidence regions (section 3)"""

from sympy import Abs, Expr, Function, Max, Sum, sqrt

from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Indicator,
    Le,
    Mass,
    Mean,
    Phi,
    Probability,
    Proof,
    Witness,
    at_most,
    claim,
    define,
    equals,
    erratum,
    integers,
    reals,
)
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import HALF, a, gt_diagonal, gt_pair_kernel, k, n

j = integers("j")
delta, worst = reals("delta W")

# The digits of this sum in base n + 1 are the whole profile, so an arbitrary function of it is an
# arbitrary estimator that looks at the profile.
_profile = Sum((n + 1) ** j * Phi(n, j), (j, 1, n))
Estimate = define("Estimate", [n, k], Function("h")(k, _profile), r"\hat{M}_{#2}")
InK = define("InK", [k], Indicator(Function("chi")(k) > 0), r"\mathbf{1}[#1 \in \mathcal{K}]")

error = Estimate(n, k) - Mass(n, k)
_risk = Mean(error**2)
_level = [worst > 0, delta > 0, delta < 1]
_ANY_ESTIMATOR = (
    "The estimator is any bounded function h of k and the profile (Phi_1, ..., Phi_n), as all of"
    " the paper's are."
)
_ANY_SET = "K is any subset of {0, ..., n}, given as the indices where a function chi is positive."


def _over_k(term: Expr) -> Expr:
    return Sum(InK(k) * term, (k, 0, n))


eq15 = claim(
    "painsky.eq15",
    "Equation (15)",
    Le(1 - delta, Probability(Abs(error) <= sqrt(worst / delta))),
    [n >= 0, k >= 0, Le(_risk, worst), *_level],
    remark=f"W is the worst-case risk, or any bound on the risk at p. {_ANY_ESTIMATOR} The"
    " confidence level, which the text calls delta, is 1 - delta.",
)


@eq15.proof
def _(proof: Proof) -> None:
    covered = Abs(error) <= sqrt(worst / delta)
    proof.chain(
        1 - delta,
        at_most(1 - delta * _risk / worst, "the risk is at most its worst case"),
        at_most(Probability(covered), "Markov's inequality, sample by sample"),
    )


_distance = _over_k(error**2)
radius = define("radius", [worst, delta], sqrt(worst / delta), "r")
_in_ball = _distance <= radius(worst, delta) ** 2


eq16 = claim(
    "painsky.eq16",
    "Equation (16)",
    Le(1 - delta, Probability(_in_ball)),
    [n >= 0, Le(_over_k(_risk), worst), *_level],
    remark=f"W is the worst-case additive risk, or any bound on it at p. {_ANY_SET} The text's"
    " c-sphere is a ball in as many dimensions as K has members.",
)


@eq16.proof
def _(proof: Proof) -> None:
    squares = proof.have(Le(0, _distance), "a sum of squares")
    linear = proof.have(Eq(_over_k(_risk), Mean(_distance)), "the mean is linear")
    proof.chain(
        1 - delta,
        at_most(
            1 - delta * Mean(_distance) / worst, "the risk is at most its worst case", by=linear
        ),
        at_most(Probability(_in_ball), "Markov's inequality, sample by sample", by=squares),
    )


R_coin = define(
    "R_coin",
    [n, k],
    gt_pair_kernel(n, k, HALF, HALF) / 2 + gt_diagonal(n, k, HALF),
    r"R_{#1}(\hat{M}^{GT}_{#2}, \text{fair coin})",
)

union = erratum(
    "painsky.union",
    "The union bound after (16)",
    Eq(R_GT(n, k) / a**2, Max(R_GT(n, k), R_coin(n, k), evaluate=False) / a**2),
    [n >= 1, Le(0, k, n), a > 0],
    finding=Finding(
        Flaw.MISPRINT,
        "The display ends by equating the additive risk at p with its worst case over the class."
        " The sign should be <=, as it is in the display before (16).",
        "The conclusion, which needs only the inequality.",
        place="p. 8",
        printed=r"$= \frac{1}{a^2} R_n(\hat{M}_k, \mathcal{P}, \mathcal{K})$",
        should_read=r"$\le \frac{1}{a^2} R_n(\hat{M}_k, \mathcal{P}, \mathcal{K})$",
    ),
    witness=Witness({n: 2, k: 0, a: 1}, p=[1]),
    remark="The last equality, for Good-Turing with K = {k} and the class that consists of p and"
    " the fair coin.",
)

_misses = _over_k(Indicator(Abs(error) >= a))


union_corrected = claim(
    "painsky.union.corrected",
    "The union bound after (16), corrected",
    Le(Probability(_misses >= 1), worst / a**2),
    [n >= 0, a > 0, Le(_over_k(_risk), worst)],
    remark="The event is that some estimate with k in K errs by a or more. The estimator, K and W"
    " are as in (16).",
)


@union_corrected.proof
def _(proof: Proof) -> None:
    count = proof.have(Le(0, _misses), "a count")
    proof.chain(
        Probability(_misses >= 1),
        at_most(Mean(_misses), "the union bound", by=count),
        equals(_over_k(Probability(Abs(error) >= a)), "the mean is linear"),
        at_most(_over_k(_risk) / a**2, "Markov's inequality for each k"),
        at_most(worst / a**2, "the additive risk is at most its worst case"),
    )
