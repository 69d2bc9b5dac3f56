"""A bounded alphabet (section 4.2)"""

from sympy import Expr, Min, binomial, exp

from gtproofs.derivations.lemmas.elementary import exp_tangent, x
from gtproofs.derivations.painsky.moments import FIXED_K, eq63, f
from gtproofs.derivations.painsky.theorem1 import REMAINDER, third_weight
from gtproofs.derivations.painsky.theorem4 import eq20, eq21, fstar, quadratic, remainder, rising
from gtproofs.derive import (
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    SymbolSum,
    Witness,
    at_most,
    claim,
    equals,
    erratum,
    note,
    pu,
    reals,
)
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import f1, f2, f_max, f_star, k, n, sec42_bound, sec42_summand

t, r = reals("t r")
_decay = Le((1 - t) ** r, exp(-r * t))

exp_ineq = erratum(
    "painsky.exp_ineq",
    "The exponential bound in section 4.2",
    _decay,
    r > 0,
    finding=Finding(
        Flaw.EDGE,
        "The bound is stated for every real t, and can fail for t > 1, where 1 - t is negative.",
        "It holds for t <= 1, and the paper applies it only to probabilities.",
        place="p. 11",
        printed=r"every $t \in \mathbb{R}$",
        should_read=r"every $t \le 1$",
    ),
    witness=Witness({t: 2, r: 2}),
    remark="The paper's real exponent n is written r here.",
)


exp_ineq_corrected = claim(
    "painsky.exp_ineq.corrected",
    "The exponential bound in section 4.2, corrected",
    _decay,
    [r >= 0, t <= 1],
)


@exp_ineq_corrected.proof
def _(proof: Proof) -> None:
    proof.chain(
        (1 - t) ** r,
        at_most(exp(-t) ** r, "powers keep order", by=exp_tangent.at({x: -t})),
        equals(exp(-r * t)),
    )


def _relaxed(index: Expr) -> Expr:
    """The sum whose maximum over m symbols is f^max_(n,index,m)."""
    return SymbolSum(sec42_summand(n, index, pu))


relaxation = claim(
    "painsky.sec42.relaxation",
    "The bound on f in section 4.2",
    Le(f(n, k), _relaxed(k)),
    Le(1, k, n),
    remark="The maximum of the right side over distributions on m symbols is f^max_(n,k,m).",
)


@relaxation.proof
def _(proof: Proof) -> None:
    proof.chain(
        f(n, k),
        equals(binomial(n, k) * SymbolSum(pu**k * (1 - pu) ** (n - k)), by=eq63),
        at_most(_relaxed(k), "term by term", by=exp_ineq_corrected.at({t: pu, r: n - k})),
    )


tighter = erratum(
    "painsky.sec42.tighter",
    "A bounded alphabet gives a tighter bound on f",
    Le(_relaxed(k + 1), f_max(n, k)),
    [k >= 1, k < n],
    finding=Finding(
        Flaw.EDGE,
        "Once m is large, f^max_(n,k+1,m) can exceed the bound (21) that it is meant to tighten,"
        " because (1-p)^(n-k-1) has been relaxed to an exponential.",
        "Both are valid bounds, so the smaller can be taken. For small m the new one is much the"
        " tighter.",
        place="p. 11",
        pedantic=True,
    ),
    witness=Witness({n: 10, k: 1}, p=[1] * 8),
    remark="The maximum over m symbols is at most (21) only if the sum is, at each distribution.",
)

_smaller = Le(f(n, k + 1), Min(f_max(n, k), _relaxed(k + 1), evaluate=False))


tighter_corrected = claim(
    "painsky.sec42.tighter.corrected",
    "The smaller of the two bounds on f",
    _smaller,
    [k >= 1, k < n],
)


@tighter_corrected.proof
def _(proof: Proof) -> None:
    proof.have(_smaller, "both bounds hold", by=[eq21, relaxation.at({k: k + 1})])


four_params = note(
    "painsky.sec42.four_params",
    "The maximiser has at most four free parameters",
    "Cited from Theorem 3 of another paper by the same author, and not checked here. It concerns"
    " the cost of finding the maximum; none of the bounds proved here rests on it.",
)

_third = third_weight * f(n, k + 2)
_third_domain = [k >= 0, n >= k + 2, Le(_relaxed(k + 2), f2)]
_MAXIMA = "f_j stands for f^max_(n,k+j,m), or for any bound on the sum that it maximises."


eq27_corrected = claim(
    "painsky.eq27.corrected",
    "Equation (27), as the next displays use it",
    Le(_third, third_weight * f2),
    _third_domain,
    remark=_MAXIMA,
)


@eq27_corrected.proof
def _(proof: Proof) -> None:
    proof.have(Le(_third, third_weight * f2), by=relaxation.at({k: k + 2}))


_printed_third = (k + 2) * (n - 1) / ((n - k) * (n - k - 1)) * f2


eq27 = claim(
    "painsky.eq27",
    "Equation (27)",
    Le(_third, _printed_third),
    _third_domain,
    remark=_MAXIMA,
    finding=Finding(
        Flaw.MISPRINT,
        "The factor (n-1) on the right should be (k+1). As printed the inequality is true, but too"
        " large by (n-1)/(k+1), which would lose the rate 1/n.",
        "The two bounds that follow, which have the right factor.",
        place="p. 12",
        printed="$(k+2)(n-1)$",
        should_read="$(k+2)(k+1)$",
    ),
)


@eq27.proof
def _(proof: Proof) -> None:
    signed = proof.chain(0, at_most(_relaxed(k + 2), "no term is negative"), at_most(f2))
    proof.chain(
        _third,
        at_most(third_weight * f2, by=eq27_corrected),
        at_most(_printed_third, "k + 1 is at most n - 1", by=signed),
    )


bound = claim(
    "painsky.sec42.bound",
    "The bound for a bounded alphabet",
    Le(R_GT(n, k), sec42_bound(n, k, f1, f2) + remainder),
    [*FIXED_K, Le(_relaxed(k + 1), f1), Le(_relaxed(k + 2), f2)],
    remark=f"{_MAXIMA} {REMAINDER} If m stays fixed as n grows, the displayed terms are themselves"
    " O(1/n^2), so the remainder is not negligible beside them.",
)


@bound.proof
def _(proof: Proof) -> None:
    mean, vertex, rest = f(n, k + 1), f_star(n, k), third_weight * f2 + remainder
    start = proof.have(Le(R_GT(n, k), quadratic(n, k, mean) + rest), by=[eq20, eq27_corrected])
    total = sec42_bound(n, k, f1, f2) + remainder
    proof.chain(
        R_GT(n, k),
        at_most(quadratic(n, k, vertex) + rest, by=[start, fstar.at({x: mean})]),
        equals(total, "the first case"),
        where=Le(vertex, f1),
    )
    below = proof.have(Le(mean, f1), by=relaxation.at({k: k + 1}))
    proof.chain(
        R_GT(n, k),
        at_most(quadratic(n, k, f1) + rest, by=[start, below, rising.at({x: mean})]),
        equals(total, "the second case"),
        where=Lt(f1, vertex),
    )
