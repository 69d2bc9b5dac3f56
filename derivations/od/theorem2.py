"""Theorem 2, forward part (section III-B)"""

from gtproofs.derivations.od._shared import beta, c, epsilon, lower_rate_exceeds, mean, n, r
from gtproofs.derivations.od.theorem1 import from_above, n_2
from gtproofs.derive import Finding, Flaw, Le, Lt, Proof, by_definition, capped_rate, claim, define

_beta = (r + capped_rate(r + 1)) / 2
n_forward = define("n_3", [r], n_2(_beta, _beta - r), r"n_3\left(#1\right)")


forward = claim(
    "od.thm2.forward",
    "Theorem 2, forward part",
    [Lt(0, n**-r - mean), Le(n**-r - mean, n**-r)],
    [r > 0, lower_rate_exceeds(r), n >= 1, Lt(n_forward(r), n)],
    finding=Finding(
        Flaw.GAP,
        "The proof cites Theorem 1, which also assumes a finite upper rate. For r >= 1 no"
        " distribution meets the conditions of both theorems.",
        "The theorem is true: the upper half of Theorem 1 does not use that assumption.",
        place="Section III-B",
        printed="from Theorem 1",
        should_read="from the upper bound of Theorem 1, which needs no finite upper rate",
    ),
    remark="The trivial estimator n^(-r) has bias at most n^(-r). The threshold n_3 is finite by"
    " od.thm2.threshold. The proof's bound on the bias is an equality for a point mass.",
)


@forward.proof
def _(proof: Proof) -> None:
    proof.have(Le(0, mean), "a mass is not negative")
    proof.have(
        Lt(mean, n**-r),
        "the upper half of Theorem 1, with beta between r and the lower rate",
        by=from_above.at({beta: _beta, epsilon: _beta - r, c: r + 1}),
    )


threshold = claim(
    "od.thm2.threshold",
    "The threshold of the forward part is a real number",
    Lt(0, n_forward(r)),
    [r > 0, lower_rate_exceeds(r)],
)


@threshold.proof
def _(proof: Proof) -> None:
    proof.have(
        Lt(0, n_forward(r)),
        "the divisor is not 0",
        by=by_definition("under the lower rate", _beta, r + 1),
    )
