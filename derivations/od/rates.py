"""Accrual function and rates (section II)"""

from typing import Any

from gtproofs.derivations.od._shared import beta, by_ceiling, lower_rate_exceeds, m, r, x
from gtproofs.derive import (
    Eq,
    F,
    Indicator,
    Le,
    Lt,
    Proof,
    Step,
    SymbolSum,
    Uniform,
    at_most,
    below_until,
    by_definition,
    capped_rate,
    claim,
    equals,
    less_than,
    lower_rate,
    note,
    p_min,
    pu,
    rank,
    ranked,
    tail,
    upper_rate,
)

notation = note(
    "od.rate.def",
    "The accrual rates, and how limits are stated here",
    "The lower and upper rates are the liminf and limsup of log F(x)/log x as x falls to 0, with"
    " log 0 taken as minus infinity. A formula that names a rate says that it is finite. So"
    " 'the lower rate exceeds r', which allows infinity, is written r < min(lower rate, r+1)."
    " As in the proof of Theorem 1, x_1(alpha) is the largest point of [0,1] below which"
    " F(x) > x^alpha throughout, and x_2(beta) the largest below which F(x) < x^beta. The"
    " probabilities in decreasing order are p_1, p_2, ...; the tail T_i is p_i + p_(i+1) + ...;"
    " and i(x) is the first i with p_i <= x. The infimum p_min of the positive probabilities is 0"
    " exactly when the support is infinite. A condition Geometric(q), PowerLaw(s) or Weibull(k)"
    " says that p_i = (1-q)^(i-1) q, that p_i is proportional to i^(-s), or that"
    " T_i = exp(-(i-1)^k).",
)


limit = claim(
    "od.rate.limit",
    "Rates that meet",
    [Eq(lower_rate, beta), Eq(upper_rate, beta)],
    [Le(beta, capped_rate(beta + 1)), Le(upper_rate, beta)],
)


@limit.proof
def _(proof: Proof) -> None:
    order = by_definition("order of rates")
    proof.have(Le(lower_rate, upper_rate), "liminf <= limsup", by=order)
    proof.have(Le(beta, lower_rate), by=[*order, *by_definition("cap of a finite rate", beta + 1)])


def both_rates(proof: Proof, value: Any, low: Step, high: Step) -> None:
    """Both rates equal the value, given steps that put it below one and above the other."""
    for rate in (lower_rate, upper_rate):
        proof.have(Eq(rate, value), by=[low, high, limit.at({beta: value})])


finite_rate = claim(
    "od.rate.capped", "A finite rate and its capped form", lower_rate_exceeds(r), Lt(r, lower_rate)
)


@finite_rate.proof
def _(proof: Proof) -> None:
    proof.have(lower_rate_exceeds(r), by=by_definition("cap of a finite rate", r + 1))


vanishing = claim(
    "od.accrual.vanishing", "Nothing accrues below the least probability", Le(F(x), 0), Lt(x, p_min)
)


@vanishing.proof
def _(proof: Proof) -> None:
    proof.chain(
        F(x),
        at_most(SymbolSum(pu * Indicator(pu < p_min))),
        equals(0, "no symbol is rarer than p_min", by=by_definition("least probability")),
    )


finite = claim(
    "od.ex.finite",
    "A finite support has an infinite accrual rate",
    lower_rate_exceeds(r),
    Lt(0, p_min),
    remark="The lower rate exceeds every real r.",
)


@finite.proof
def _(proof: Proof) -> None:
    proof.have(
        Le(r + 1, capped_rate(r + 1)),
        "F is 0 near 0",
        by=by_ceiling(vanishing, 0, r + 1, p_min, r + 1),
    )


at_most_one = claim(
    "od.rate.le1",
    "An infinite support has lower accrual rate at most 1",
    Le(lower_rate, 1),
    Eq(p_min, 0),
    remark="This is not in the paper. The reason is that F(p) >= p at every probability p.",
)


@at_most_one.proof
def _(proof: Proof) -> None:
    reach, cap, supposed = below_until(1), capped_rate(2), lower_rate_exceeds(1)
    place = rank(reach / 2)
    rare = ranked(place)
    positive = proof.have(
        Lt(0, reach),
        "suppose that the lower rate exceeds 1",
        by=by_definition("under the lower rate", 1, 2),
        where=supposed,
    )
    ranking = (positive, *by_definition("rank", reach / 2))
    exists = proof.have(
        Lt(0, rare),
        "an infinite support has arbitrarily rare symbols",
        by=[*ranking, *by_definition("infinite support", place)],
        where=supposed,
    )
    absurd = proof.chain(
        rare,
        at_most(tail(place), by=[*ranking, *by_definition("tail", place)]),
        at_most(F(rare), "F(p) counts p", by=[*ranking, *by_definition("accrued", place, rare)]),
        less_than(
            rare,
            "F(x) < x below x_2(1)",
            by=[*ranking, exists, *by_definition("below a power", rare, 1)],
        ),
        where=supposed,
    )
    false = proof.have(Lt(0, 0), "a contradiction", by=absurd, where=supposed)
    capped = proof.have(Le(cap, 1), "so the supposition is false", by=false)
    proof.have(Le(lower_rate, 1), by=[capped, *by_definition("cap not reached", 2)])


above_one = claim(
    "od.rate.above1",
    "A lower accrual rate above 1 means a finite support",
    Lt(0, p_min),
    lower_rate_exceeds(1),
    remark="With od.ex.finite: the lower rate exceeds 1 exactly when the support is finite, and it"
    " is then infinite.",
)


@above_one.proof
def _(proof: Proof) -> None:
    infinite = Le(p_min, 0)
    rate = proof.have(
        Le(lower_rate, 1),
        "suppose that the support is infinite",
        by=[*by_definition("least probability"), at_most_one],
        where=infinite,
    )
    capped = by_definition("cap of a finite rate", 2)
    false = proof.have(Lt(0, 0), "a contradiction", by=[rate, *capped], where=infinite)
    proof.have(Lt(0, p_min), "so the supposition is false", by=false)


uniform = claim(
    "od.ex.uniform",
    "A uniform distribution has finite support",
    Lt(0, p_min),
    [Uniform(m), m >= 1],
    remark="With od.ex.finite, this shows that the conditions of Theorem 2's forward part and of"
    " the first corollary can be met.",
)


@uniform.proof
def _(proof: Proof) -> None:
    empty = proof.have(Eq(F(x), 0), "every probability is 1/m", where=x < 1 / m)
    rate = proof.have(Le(2, capped_rate(2)), "F is 0 near 0", by=by_ceiling(empty, 0, 2, 1 / m, 2))
    proof.have(Lt(0, p_min), by=[rate, above_one])
