"""The two corollaries (section III-B)"""

from sympy import Abs, Rational, exp

from gtproofs.derivations.od import concentration, lemma, power_laws, theorem2
from gtproofs.derivations.od._shared import (
    C,
    a,
    b,
    c,
    epsilon,
    estimate,
    j,
    lower_rate_exceeds,
    mean,
    n,
    r,
    s,
    shortfall,
    t,
    y,
)
from gtproofs.derivations.od.converse import converse, error, n_4, opponent
from gtproofs.derivations.od.rates import above_one
from gtproofs.derivations.od.theorem2 import n_forward
from gtproofs.derive import (
    Family,
    Finding,
    Flaw,
    Indicator,
    Le,
    Lt,
    Mass,
    Mean,
    PowerLaw,
    Probability,
    Proof,
    SymbolSum,
    Uniform,
    at_most,
    by_definition,
    claim,
    equals,
    erratum,
    less_than,
    p_min,
    pu,
    upper_rate,
)

_bias = Abs(1 / n - mean, evaluate=False)


first = claim(
    "od.cor1",
    "The first corollary",
    [Le(_bias, 1 / n), Le(shortfall(1 / n), exp(-n * epsilon**2))],
    [lower_rate_exceeds(1), n >= 1, Lt(n_forward(1), n), epsilon > 0],
    finding=Finding(
        Flaw.GAP,
        "Only distributions of finite support have both accrual rates above 1 (od.rate.le1),"
        " so the corollary covers no others. Their rates are infinite, so Theorem 1, which the"
        " proof cites, applies to none of them.",
        "The corollary is true, by the upper half of Theorem 1 alone. The estimator 1/n also has"
        " bias of order 1/n whenever F(x) <= gamma x near 0, as for the geometric distribution"
        " (od.remark.log.sharp).",
        headline=True,
        place="Section III-B",
        same_as="od.taxonomy.super",
    ),
    remark="The estimator 1/n matches Good-Turing's guarantees: bias of order 1/n, and"
    " concentration above the missing mass.",
)


@first.proof
def _(proof: Proof) -> None:
    forward = theorem2.forward.at({r: 1})
    proof.have(Le(_bias, 1 / n), "Theorem 2 with r = 1", by=forward)
    small = proof.have(Le(mean, 1 / n), "Theorem 2 with r = 1", by=forward)
    proof.chain(
        shortfall(1 / n),
        at_most(shortfall(mean), "the first event lies within the second", by=small),
        at_most(exp(-n * epsilon**2), "by (2)", by=concentration.about_mean),
    )


zero_bias = claim(
    "od.zero.bias",
    "The estimate 0 then has bias of order 1/n",
    Le(mean, 1 / (n * p_min)),
    [lower_rate_exceeds(1), n >= 1],
)


@zero_bias.proof
def _(proof: Proof) -> None:
    least = by_definition("least probability")
    finite = proof.have(Lt(0, p_min), "the support is finite", by=above_one)
    proof.chain(
        mean,
        equals(SymbolSum(pu * (1 - pu) ** n), by=lemma.expectation),
        at_most((1 - p_min) ** n + SymbolSum(pu * Indicator(pu < p_min)), by=least[:2]),
        equals((1 - p_min) ** n, "no symbol is rarer than p_min", by=least),
        at_most(1 / (n * p_min), by=[finite, *least, lemma.unseen.at({y: p_min})]),
    )


zero_printed = erratum(
    "od.zero.conc",
    "The remark that the estimate 0 does not concentrate",
    Le(a * exp(-b * epsilon**2 * n), shortfall(0)),
    [Uniform(2), n >= 1, epsilon > 0],
    finding=Finding(
        Flaw.FALSE,
        "The paper remarks that for rates above 1 the estimate 0 does not match Good-Turing's"
        " concentration. But for a fair coin it meets the paper's definition of concentration"
        " at every n and epsilon, with the constants a = exp(5) and b = 1.",
        "The estimate 0 concentrates above the missing mass for every distribution that the"
        " corollary covers. Its constant a depends on the distribution, as does the n from which"
        " the corollary applies; the remark may have meant constants that do not.",
        place="Section III-B",
        printed="the 0-estimator does not match concentration",
        should_read="it does, with constants that depend on the distribution",
    ),
    witness=Family(j, {n: j, epsilon: exp(t), a: exp(5), b: 1}, law=Uniform(2)),
)


@zero_printed.proof
def _(proof: Proof) -> None:
    half = Rational(1, 2)
    small = proof.chain(
        Mean(Mass(j, 0)),
        equals(half**j, "on a fair coin", by=lemma.expectation.at({n: j})),
        at_most(2 / j, by=lemma.unseen.at({y: half, n: j})),
    )
    proof.chain(
        Probability(Lt(0, Mass(j, 0) - exp(t))),
        at_most(
            exp(4 - j * exp(t) ** 2),
            by=[small, concentration.zero.at({c: 2, n: j, epsilon: exp(t)})],
        ),
        less_than(exp(5) * exp(-j * exp(t) ** 2)),
    )


_zero_bound = exp(2 / p_min - n * epsilon**2)

zero_concentration = claim(
    "od.zero.conc.corrected",
    "The estimate 0 concentrates too",
    Le(shortfall(0), _zero_bound),
    [lower_rate_exceeds(1), n >= 1, epsilon > 0],
)


@zero_concentration.proof
def _(proof: Proof) -> None:
    proof.have(
        Le(shortfall(0), _zero_bound),
        "its bias is of order 1/n",
        by=[above_one, zero_bias, concentration.zero.at({c: 1 / p_min})],
    )


second = claim(
    "od.cor2",
    "The second corollary",
    [Lt(upper_rate, 1), Lt(C / n, error)],
    [PowerLaw(opponent(1, n, estimate)), C > 0, n >= 1, Lt(n_4(1, C), n)],
    remark="The two laws are the power laws of exponents 2 and 8/7. As in od.thm2.converse, on one"
    " of them a given trivial estimator has no bias of order 1/n, while Good-Turing's bias is at"
    " most 1/n on both.",
)


@second.proof
def _(proof: Proof) -> None:
    for relation in (Lt(upper_rate, 1), Lt(C / n, error)):
        proof.have(relation, "the converse with r = 1", by=converse.at({r: 1, t: 1}))


heavy_printed = erratum(
    "od.heavy",
    "Heavy tails and rates above one",
    Lt(1, upper_rate),
    [PowerLaw(s), s > 1],
    finding=Finding(
        Flaw.MISPRINT,
        "After the second corollary, and again in the conclusion, heavy tails are said to have"
        " accrual rates above one.",
        "Read 'below one', as in section II. The paper's own power law has rate 1/2.",
        place="Sections III-B, IV",
        printed="heavy tails have rates above one",
        should_read="below one",
        depends_on="a transcription",
    ),
    witness=Family(j, {s: j + 1}, law=PowerLaw(j + 1)),
)


@heavy_printed.proof
def _(proof: Proof) -> None:
    proof.have(Le(upper_rate, 1), "the rate is 1 - 1/s", by=power_laws.rates.at({s: j + 1}))


heavy = claim(
    "od.heavy.corrected",
    "Power laws have rates below one",
    Lt(upper_rate, 1),
    [PowerLaw(s), s > 1],
    remark="Conversely, a rate below one forces a heavy tail: see od.taxonomy.sub.corrected.",
)


@heavy.proof
def _(proof: Proof) -> None:
    proof.have(Lt(upper_rate, 1), "the rate is 1 - 1/s", by=power_laws.rates)
