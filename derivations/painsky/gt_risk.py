"""Section 4: the risk of Good-Turing"""

from sympy import Expr, Piecewise, binomial

from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Indicator,
    Le,
    Mass,
    Mean,
    PairSum,
    Phi,
    Proof,
    SymbolSum,
    Witness,
    claim,
    define,
    equals,
    erratum,
    integers,
    pu,
    pv,
)
from gtproofs.occupancy.definitions import GT, R_GT
from gtproofs.occupancy.formulas import (
    Bin,
    gt_diagonal,
    gt_pair_kernel,
    k,
    n,
    q,
    q1,
    q2,
    rho_printed,
    trinomial,
)

i, j = integers("i j")
EVERY_K = [n >= 1, Le(0, k, n)]

_expansion = (
    ((k + 1) / n) ** 2 * Phi(n, k + 1) ** 2
    - 2 * (k + 1) / n * Mass(n, k) * Phi(n, k + 1)
    + Mass(n, k) ** 2
)
sq_error = claim(
    "painsky.sq_error", "The squared error", Eq((GT(n, k) - Mass(n, k)) ** 2, _expansion), EVERY_K
)

_trinomial_law = binomial(n, i) * binomial(n - i, j) * q1**i * q2**j * (1 - q1 - q2) ** (n - i - j)
P_pair = define(
    "P_pair",
    [n, i, j, q1, q2],
    Piecewise((_trinomial_law, i + j <= n), (0, True)),
    r"P_{#1}(#2, #3)",
)
P_same = define(
    "P_same", [n, i, q], Piecewise((Bin(i, n, q), i <= n), (0, True)), r"P_{#1}(#2, #2)"
)

Pn = claim(
    "painsky.Pn",
    "The joint law of two counts",
    Eq(
        Mean(Phi(n, i) * Phi(n, j)),
        PairSum(P_pair(n, i, j, pu, pv)) + Indicator(Eq(i, j)) * SymbolSum(P_same(n, i, pu)),
    ),
    [n >= 1, i >= 1, j >= 1],
    remark="P_n is the multinomial law, which is proved from the independence of the draws, by"
    " induction on n. Here it is summed over u and v. Counts of 0 are left out, since Phi_0 may be"
    " infinite.",
)


def _double_sum(cross_sign: int) -> Expr:
    """The right side of (17), split into u != v and u = v."""
    pairs = (
        (k + 1) ** 2 * P_pair(n, k + 1, k + 1, pu, pv)
        + cross_sign * 2 * n * pu * (k + 1) * P_pair(n, k, k + 1, pu, pv)
        + n**2 * pu * pv * P_pair(n, k, k, pu, pv)
    )
    same = (k + 1) ** 2 * P_same(n, k + 1, pu) + n**2 * pu**2 * P_same(n, k, pu)
    return (PairSum(pairs) + SymbolSum(same)) / n**2


eq17 = erratum(
    "painsky.eq17",
    "Equation (17)",
    Eq(R_GT(n, k), _double_sum(+1)),
    EVERY_K,
    finding=Finding(
        Flaw.MISPRINT,
        "The cross term is printed with a plus sign, and needs a minus.",
        "The expansion before it has the minus, and (18) follows from the right form.",
        place="p. 8",
        printed="$+ 2(k+1) n p(u) P_n(k, k+1)$",
        should_read="$- 2(k+1) n p(u) P_n(k, k+1)$",
    ),
    witness=Witness({n: 1, k: 0}, p=[1, 1]),
)


eq17_corrected = claim(
    "painsky.eq17.corrected", "Equation (17), corrected", Eq(R_GT(n, k), _double_sum(-1)), EVERY_K
)


@eq17_corrected.proof
def _(proof: Proof) -> None:
    proof.chain(
        R_GT(n, k),
        equals(Mean(_expansion), "expand the square", by=sq_error),
        equals(_double_sum(-1), "the multinomial law"),
    )


closed_form = (
    trinomial(n, k) / n**2 * PairSum(pu * pv * rho_printed(n, k, pu, pv))
    + binomial(n, k) * SymbolSum(pu ** (k + 2) * (1 - pu) ** (n - k))
    + ((k + 1) / n) ** 2 * binomial(n, k + 1) * SymbolSum(pu ** (k + 1) * (1 - pu) ** (n - k - 1))
)


def _from_eq17(proof: Proof, result: Expr) -> None:
    proof.chain(
        R_GT(n, k),
        equals(_double_sum(-1), "(17)", by=eq17_corrected),
        equals(result, "symmetrise in u and v, and collect the factorials"),
    )


eq18 = claim(
    "painsky.eq18",
    "Equation (18)",
    Eq(R_GT(n, k), closed_form),
    [k >= 0, n >= 2 * k + 2],
    remark="The paper states it for 2k < n. For n = 2k+1, see painsky.eq18.edge.",
)


@eq18.proof
def _(proof: Proof) -> None:
    _from_eq17(proof, closed_form)


eq18_edge = erratum(
    "painsky.eq18.edge",
    "Equation (18) at n = 2k+1",
    Eq(R_GT(n, k), closed_form),
    [k >= 0, 2 * k < n],
    finding=Finding(
        Flaw.EDGE,
        "At n = 2k+1 the pair term is 0/0 for every distribution on two symbols.",
        "The factor 1 - p(u) - p(v) cancels, and the formula then holds for every 0 <= k <= n.",
        place="p. 9",
        pedantic=True,
    ),
    witness=Witness({n: 3, k: 1}, p=[1, 1]),
)

gt_sums = PairSum(pu * pv * gt_pair_kernel(n, k, pu, pv)) + SymbolSum(pu * gt_diagonal(n, k, pu))
eq18_edge_corrected = claim(
    "painsky.eq18.edge.corrected", "Equation (18) for every k", Eq(R_GT(n, k), gt_sums), EVERY_K
)


@eq18_edge_corrected.proof
def _(proof: Proof) -> None:
    _from_eq17(proof, gt_sums)
