"""Rates and conventional notions of decay (section II)"""

from gtproofs.derivations.od import rates, support, weibull
from gtproofs.derivations.od._shared import (
    alpha,
    i,
    j,
    k,
    lower_rate_exceeds,
    r,
    x,
)
from gtproofs.derive import (
    Eq,
    F,
    Family,
    Finding,
    Flaw,
    Indicator,
    Le,
    Lt,
    Proof,
    Weibull,
    above_until,
    at_most,
    by_definition,
    claim,
    erratum,
    less_than,
    lower_rate,
    p_min,
    tail,
    upper_rate,
)

super_printed = erratum(
    "od.taxonomy.super",
    "Super-exponential tails have rates above one",
    Lt(1, lower_rate),
    [Weibull(k), k > 1],
    finding=Finding(
        Flaw.FALSE,
        "Section III-B calls rates above one characteristic of super-exponential tails, and"
        " applies the first corollary to them. But no infinite support has a lower rate above one,"
        " however fast it decays. The tail exp(-(i-1)^2) has both rates equal to 1, like the"
        " geometric.",
        "A lower rate above one characterises the finite supports. These do decay faster than any"
        " exponential, so the direction stated in section II holds for them.",
        headline=True,
        place="Section III-B",
        printed="rates above one are characteristic of super-exponential tails",
        should_read="of finite supports",
    ),
    witness=Family(j, {k: j + 1}, law=Weibull(j + 1)),
    remark="The claim is tried on the Weibull laws of shape k > 1, which are super-exponential.",
)


@super_printed.proof
def _(proof: Proof) -> None:
    proof.have(Le(lower_rate, 1), by=weibull.at_most_one.at({k: j + 1}))


_above, _finite = lower_rate_exceeds(1), Lt(0, p_min)


super_corrected = claim(
    "od.taxonomy.super.corrected",
    "A lower rate above one characterises finite support",
    Eq(Indicator(_above), Indicator(_finite)),
    remark="The one condition holds exactly when the other does.",
)


@super_corrected.proof
def _(proof: Proof) -> None:
    same = Eq(Indicator(_above), Indicator(_finite))
    proof.have(
        same, "a finite support has an infinite rate", by=rates.finite.at({r: 1}), where=_finite
    )
    proof.have(same, "no other has a rate above 1", by=rates.above_one, where=Le(p_min, 0))


sub_printed = erratum(
    "od.taxonomy.sub",
    "Sub-exponential tails have rates below one",
    Lt(lower_rate, 1),
    [Weibull(k), Lt(0, k, 1)],
    finding=Finding(
        Flaw.EDGE,
        "Section III-B calls rates below one (see od.heavy) characteristic of"
        " sub-exponential tails. That holds in one direction only: tails such as exp(-sqrt(i))"
        " are sub-exponential, and have lower rate 1.",
        "The direction stated in section II is right. An upper rate below one forces a tail at"
        " least as heavy as a power of i.",
        place="Section III-B",
        pedantic=True,
    ),
    witness=Family(j, {k: 1 / (j + 1)}, law=Weibull(1 / (j + 1))),
    remark="The claim is tried on the Weibull laws of shape k < 1, which are sub-exponential.",
)


@sub_printed.proof
def _(proof: Proof) -> None:
    proof.have(Le(1, lower_rate), by=weibull.stretched.at({k: 1 / (j + 1)}))


_point = (2 * i) ** (-1 / (1 - alpha))


sub_corrected = claim(
    "od.taxonomy.sub.corrected",
    "An upper rate below one forces a heavy tail",
    Lt(_point**alpha / 2, tail(i + 1)),
    [Lt(upper_rate, alpha), Lt(0, alpha, 1), i >= 1, Lt(_point, above_until(alpha))],
    remark="The last condition holds for all large i, since x_1 is positive.",
)


@sub_corrected.proof
def _(proof: Proof) -> None:
    balance = proof.have(Eq(_point**alpha, 2 * i * _point), "by the choice of the point")
    accrued = proof.have(
        Lt(_point**alpha, F(_point)),
        "F(x) > x^alpha below x_1",
        by=by_definition("above a power", _point, alpha),
    )
    proof.chain(
        _point**alpha / 2,
        less_than(F(_point) - i * _point, by=[balance, accrued]),
        at_most(tail(i + 1), by=support.head.at({x: _point, i: i + 1})),
    )
