"""The printed proof of the converse (section III-B)"""

from sympy import Rational

from gtproofs.derivations.od._shared import C, estimate, n, r, s, t
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    Witness,
    at_most,
    claim,
    equals,
    erratum,
    less_than,
    reals,
)

_margin = n ** (r - s) * (n ** (s - t) - 1) - 1
_order = [*Lt(0, t, s, r), n >= 1, n ** (s - t) > 2]

identity = claim(
    "od.thm2.identity",
    "The identity in the proof of the converse",
    Eq(n**-t - n**-s - n**-r, _margin / n**r),
    n >= 1,
)

conditions_printed = erratum(
    "od.thm2.conditions",
    "The last step in the proof of the converse",
    Lt(n**-r, _margin / n**r),
    [*_order, n ** (r - s) > 1],
    finding=Finding(
        Flaw.GAP,
        "The conditions n^(s-t) > 2 and n^(r-s) > 1 make the last bracket positive, but need not"
        " make it exceed 1.",
        "It is enough to ask for n^(r-s) > 2, which also holds for all large n. The theorem is"
        " not affected.",
        place="Section III-B",
        printed="$n^{r-s} > 1$",
        should_read="$n^{r-s} > 2$",
        depends_on="one digit of a transcription",
    ),
    witness=Witness({n: 3, t: Rational(1, 6), s: Rational(5, 6), r: 1}),
)

conditions = claim(
    "od.thm2.conditions.corrected",
    "The last step in the proof of the converse, corrected",
    Lt(n**-r, _margin / n**r),
    [*_order, n ** (r - s) > 2],
)


@conditions.proof
def _(proof: Proof) -> None:
    proof.have(Lt(1, _margin), "a product of factors above 2 and above 1")


C_heavy, light_mean, heavy_mean = reals("C' mu mu'")


constants = claim(
    "od.thm2.bigO",
    "The proof of the converse, with its constants",
    Lt(C * n**-r, estimate - light_mean),
    [
        *_order,
        Lt(C + C_heavy, n ** (r - s)),
        Lt(n**-t, heavy_mean),
        Lt(light_mean, n**-s),
        Le(heavy_mean - estimate, C_heavy * n**-r),
    ],
    finding=Finding(
        Flaw.GAP,
        "The proof reads 'bias of order n^(-r)' as 'bias below n^(-r)', without the constant"
        " that the definition allows. It also applies Theorem 1 to P' without asking that its"
        " lower rate be positive.",
        "With constants C and C' for the two distributions, the argument goes through once"
        " n^(r-s) > C + C'. Two power laws serve as P and P'.",
        place="Section III-B",
        printed=r"$|\mathbf{E}[M_n] - \hat{M}_n| < 1/n^r$",
        should_read=r"$|\mathbf{E}[M_n] - \hat{M}_n| < C/n^r$",
    ),
    remark="Here mu and mu' are the expected missing masses under P and P'.",
)


@constants.proof
def _(proof: Proof) -> None:
    bracket = proof.have(Lt(C + C_heavy, _margin + 1), "the second factor exceeds 1")
    proof.chain(
        C * n**-r,
        less_than((_margin + 1 - C_heavy) * n**-r, by=bracket),
        equals(n**-t - n**-s - C_heavy * n**-r),
        less_than(heavy_mean - light_mean - C_heavy * n**-r, "the bounds on the two means"),
        at_most(estimate - light_mean, "the bias under P'"),
    )
