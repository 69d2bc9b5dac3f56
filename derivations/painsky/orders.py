"""The o() and O() forms, as printed"""

from typing import Any

from sympy import Abs, Rational, sqrt

from gtproofs.derivations.painsky import (
    corollary7,
    hybrid_threshold,
    ml_rate,
    theorem1,
    theorem4,
    theorem5,
    theorem9,
)
from gtproofs.derivations.painsky.hybrid_threshold import r
from gtproofs.derive import (
    BigO,
    Claim,
    Le,
    LittleO,
    Lt,
    Proof,
    Step,
    WorstCase,
    at_most,
    below_worst_case,
    by_rule,
    by_witness,
    claim,
    note,
    reals,
)
from gtproofs.occupancy import formulas
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import HALF, g, k, n

c = reals("c")

uniformity = note(
    "painsky.orders",
    "How the orders are read",
    "The paper's R_n(M, Delta) is the supremum of the risk over all distributions p, so no constant"
    " or threshold below depends on p. It may depend on k where the paper fixes k, and does not"
    " where the statement says 'uniformly in k'.",
)


def _up_to_o(explicit: Claim, worst: Any, main: Any, ceiling: Any, least: int = 1) -> Claim:
    """For fixed k, from the claim that puts the worst case under this ceiling."""
    order = LittleO(worst, 1 / n, n, main=main, at_most=True)

    def steps(proof: Proof) -> None:
        bound = proof.have(Le(worst, ceiling), "for every p", by=explicit, where=explicit.where)
        proof.have(order, "the remainder is O(1/n^2)", by=bound)

    title = f"{explicit.title}, with its o(1/n)"
    return claim(f"{explicit.id}.order", title, order, k >= least, proof=steps)


def _gt_up_to_o(explicit: Claim, main: Any) -> Claim:
    return _up_to_o(explicit, WorstCase(R_GT(n, k)), main, explicit.statement[0].rhs)


_deviation = WorstCase(Abs(R_GT(n, k) - theorem1.eq19(n, k), evaluate=False))
thm1 = _up_to_o(theorem1.thm1, _deviation, 0, theorem4.remainder, least=0)
thm4 = _gt_up_to_o(theorem4.thm4, formulas.thm4(n, k))
eq24 = _gt_up_to_o(theorem5.eq24, formulas.eq24(n, k))
thm5 = _gt_up_to_o(theorem5.thm5, g(k) / n)


cor7 = claim(
    "painsky.cor7.order",
    "Corollary 7 with its O(), for k <= cn",
    BigO(
        WorstCase(R_GT(n, k)),
        1 / (sqrt(k) * n),
        n,
        main=corollary7.main,
        uniformly_in=k,
        where=Le(1, k, c * n),
        at_most=True,
    ),
    Lt(0, c, HALF),
    remark="The constant depends on c, and by painsky.cor7 it cannot stay bounded as c nears 1/2.",
)


@cor7.proof
def _(proof: Proof) -> None:
    room, d = 1 - 2 * c, n - 2 * k
    constant = 2 + 15 / (room * sqrt(room))
    bound = corollary7.main + constant / (sqrt(k) * n)
    with proof.given(n >= 1, Le(1, k, c * n)):
        wide = proof.have(Le(room * n, d))
        pairs = proof.chain(
            15 / (sqrt(n) * d * sqrt(d)),
            at_most(15 / (sqrt(n) * room * n * sqrt(room * n)), by=wide),
            at_most(15 / (room * sqrt(room) * sqrt(k) * n)),
        )
        corrected = corollary7.cor7_corrected
        each = proof.chain(
            R_GT(n, k),
            at_most(corrected.statement[0].rhs, by=[proof.have(Lt(2 * k, n)), corrected]),
            at_most(bound, by=pairs),
        )
        worst = proof.have(Le(WorstCase(R_GT(n, k)), bound), "for every p", by=each)
    proof.have(cor7.statement[0], by=[worst, by_witness(cor7.statement[0], constant, 1)])


def worst_risk(proof: Proof, explicit: Claim) -> list[Step]:
    """The worst case of the risk that this claim bounds lies between 0 and that bound."""
    risk, ceiling = explicit.statement[0].args
    with proof.given(*explicit.where):
        above = proof.have(Le(WorstCase(risk), ceiling), "for every p", by=explicit)
        below = proof.chain(
            0,
            at_most(risk, "it is the mean of a square", by=explicit),
            at_most(WorstCase(risk), by=[above, by_rule(below_worst_case, WorstCase(risk))]),
        )
    return [below, above]


def _of_order(explicit: Claim, title: str, scale: Any, region: Any, fixed: Any = ()) -> Claim:
    """Uniformly in the k of the region. No explicit constant here is above 30."""
    worst = WorstCase(explicit.statement[0].lhs)
    order = BigO(worst, scale, n, uniformly_in=k, where=region)

    def steps(proof: Proof) -> None:
        proof.have(order, by=[*worst_risk(proof, explicit), by_witness(order, 30, 4)])

    return claim(f"{explicit.id}.order", f"{title}, with its O()", order, fixed, proof=steps)


gt_rate = _of_order(corollary7.rate, "The rate of Corollary 7", sqrt(k) / n, [k >= 1, 2 * k < n])
eq40 = _of_order(ml_rate.eq40, "Equation (40)", 1 / k**2 + 1 / (n * sqrt(k)), Le(1, k, n))
eq40_large = _of_order(ml_rate.large, "The rate for 2k > n", 1 / (n * sqrt(k)), [n < 2 * k, k <= n])
eq42 = _of_order(
    hybrid_threshold.eq42,
    "Equation (42)",
    n ** (r / 2 - 1),
    [*Le(0, k, n**r), 2 * k < n],
    [r > 0, r <= 1],
)
eq43 = _of_order(
    hybrid_threshold.eq43,
    "Equation (43)",
    n ** (-2 * r) + n ** (-r / 2 - 1),
    [n**r < k, k <= n],
    Lt(0, r, 1),  # at r = 1 no k is past the switch
)
large_k = _of_order(
    hybrid_threshold.large_k, "The hybrid for k >= n/2", n ** Rational(-6, 5), [n <= 2 * k, k <= n]
)
thm9 = _of_order(theorem9.thm9, "Theorem 9", n ** Rational(-4, 5), Le(0, k, n))
