"""Weibull laws, as examples of fast and slow decay (section II)"""

from sympy import E, Rational, exp, log

from gtproofs.derivations.lemmas.elementary import exp_tangent, log_tangent
from gtproofs.derivations.od import rates
from gtproofs.derivations.od._shared import (
    alpha,
    beta,
    by_ceiling,
    by_floor,
    k,
    x,
    y,
)
from gtproofs.derivations.od.existence import bernoulli
from gtproofs.derivations.od.ranking import at_rank
from gtproofs.derive import (
    Eq,
    F,
    Le,
    Lt,
    Proof,
    Weibull,
    at_most,
    by_definition,
    capped_rate,
    claim,
    equals,
    less_than,
    lower_rate,
    p_min,
    rank,
    ranked,
    tail,
    upper_rate,
)

_place = rank(x)
_law = [Weibull(k), k > 0]

accrual = claim(
    "od.weibull.accrual",
    "The accrual function of a Weibull law",
    Eq(F(x), exp(-((_place - 1) ** k))),
    [*_law, x > 0],
    remark="The Weibull law of shape k has tails T_i = exp(-(i-1)^k). It decays faster than"
    " exponentially for k > 1, and more slowly for k < 1.",
)


@accrual.proof
def _(proof: Proof) -> None:
    proof.have(
        Eq(F(x), exp(-((_place - 1) ** k))), by=[at_rank, *by_definition("weibull", k, _place)]
    )


_term = exp(-((_place - 1) ** k)) - exp(-(_place**k))


counted = claim(
    "od.weibull.counted",
    "The largest Weibull probability that is at most x",
    Le(_term, x),
    [*_law, x > 0],
)


@counted.proof
def _(proof: Proof) -> None:
    tails = (*by_definition("weibull", k, _place), *by_definition("weibull", k, _place + 1))
    step = (at_rank, *by_definition("tail", _place)[:1])
    proof.chain(
        _term,
        equals(ranked(_place), "a difference of tails", by=[*step, *tails]),
        at_most(x, "the symbol i(x) is counted", by=at_rank),
    )


at_most_one = claim(
    "od.weibull.rate", "A Weibull law has lower rate at most 1", Le(lower_rate, 1), _law
)


@at_most_one.proof
def _(proof: Proof) -> None:
    point, finite = p_min / 2, Lt(0, p_min)
    absurd = proof.chain(
        0,
        less_than(
            exp(-((rank(point) - 1) ** k)),
            "suppose that the support is finite",
            by=by_definition("rank", point)[:1],
        ),
        equals(F(point), by=accrual.at({x: point})),
        at_most(0, by=rates.vanishing.at({x: point})),
        where=finite,
    )
    infinite = proof.have(Eq(p_min, 0), by=[absurd, *by_definition("least probability")[:1]])
    proof.have(Le(lower_rate, 1), "the support is infinite", by=[infinite, rates.at_most_one])


_factor = exp(-alpha / (alpha - 1))


gaussian_floor = claim(
    "od.weibull.floor",
    "A floor under the accrual function of a Gaussian tail",
    Le(_factor * x**alpha, F(x)),
    [Weibull(2), alpha > 1, x > 0, x <= 1],
)


@gaussian_floor.proof
def _(proof: Proof) -> None:
    value = accrual.at({k: 2})
    floor, later = Le(_factor * x**alpha, F(x)), Lt(1, _place)
    first = proof.have(
        Eq(F(x), 1), "every symbol is counted", by=[at_rank, value], where=Le(_place, 1)
    )
    whole = proof.chain(_factor * x**alpha, at_most(1), equals(F(x), by=first), where=Le(_place, 1))
    earlier = by_definition("before the rank", x)
    before = proof.chain(
        x,
        less_than(ranked(_place - 1), "the symbol before is not counted", by=earlier),
        at_most(tail(_place - 1), by=[*earlier, *by_definition("tail", _place - 1)]),
        equals(exp(-((_place - 2) ** 2)), by=[*earlier, *by_definition("weibull", 2, _place - 1)]),
        where=later,
    )
    square = proof.have(
        Le((_place - 1) ** 2, alpha * (_place - 2) ** 2 + alpha / (alpha - 1)),
        "the difference is a square",
    )
    rest = proof.chain(
        _factor * x**alpha,
        at_most(_factor * exp(-((_place - 2) ** 2)) ** alpha, by=before),
        at_most(exp(-((_place - 1) ** 2)), by=square),
        equals(F(x), by=value),
        where=later,
    )
    proof.have(floor, "in both cases", by=[whole, rest])


gaussian_ceiling = claim(
    "od.weibull.ceiling",
    "A ceiling over the accrual function of a Gaussian tail",
    Le(F(x), 2 * x),
    [Weibull(2), x > 0],
)


@gaussian_ceiling.proof
def _(proof: Proof) -> None:
    first = proof.have(Le(1, _place), by=at_rank)
    now, following = exp(-((_place - 1) ** 2)), exp(-(_place**2))
    halved = proof.chain(following, at_most(now / E, by=first), at_most(now / 2))
    proof.chain(
        F(x),
        equals(now, by=accrual.at({k: 2})),
        at_most(2 * (now - following), "each tail is at most half the one before", by=halved),
        at_most(2 * x, by=counted.at({k: 2})),
    )


gaussian = claim(
    "od.taxonomy.super.example",
    "A Gaussian tail has accrual rate 1",
    [Eq(lower_rate, 1), Eq(upper_rate, 1)],
    Weibull(2),
)


@gaussian.proof
def _(proof: Proof) -> None:
    citations = by_floor(gaussian_floor, _factor, alpha, 1)
    each = proof.have(Le(upper_rate, alpha), by=citations, where=alpha > 1)
    finite = proof.have(Le(upper_rate, 2), by=each.at({alpha: 2}))
    supposed, halfway = Lt(1, upper_rate), (1 + upper_rate) / 2
    false = proof.have(
        Lt(0, 0), "alpha > 1 is arbitrary", by=each.at({alpha: halfway}), where=supposed
    )
    high = proof.have(
        Le(upper_rate, 1), "so the supposition is false", by=false, where=Le(upper_rate, 2)
    )
    upper = proof.have(Le(upper_rate, 1), by=[finite, high])
    lower = proof.have(Le(1, capped_rate(2)), by=by_ceiling(gaussian_ceiling, 2, 1, 1, 2))
    rates.both_rates(proof, 1, lower, upper)


_slack = k * (1 - beta)
_constant = exp(1 - log(k) - log(_slack) / k)


concave = claim(
    "od.weibull.concave",
    "The increments of a root",
    Le((y - 1) ** k, y**k - k / y),
    [Lt(0, k, 1), y >= 1],
)


@concave.proof
def _(proof: Proof) -> None:
    means = proof.have(
        Le((1 - 1 / y) ** k, 1 - k / y), "Bernoulli's inequality", by=bernoulli.at({x: 1 - 1 / y})
    )
    proof.chain(
        (y - 1) ** k,
        equals(y**k * (1 - 1 / y) ** k),
        at_most(y**k * (1 - k / y), by=means),
        at_most(y**k - k / y),
    )


stretched_term = claim(
    "od.weibull.term",
    "A stretched exponential tail against its first term",
    Le(exp(-((y - 1) ** k)), _constant * x**beta),
    [Lt(0, k, 1), Lt(0, beta, 1), y >= 1, x > 0, Le(exp(-((y - 1) ** k)) - exp(-(y**k)), x)],
)


@stretched_term.proof
def _(proof: Proof) -> None:
    now, before = y**k, (y - 1) ** k
    least = proof.have(Le(k / y, now - before), by=concave)
    most = proof.have(Le(now - 1, before), "the power is subadditive")
    size = proof.chain(
        k * exp(-now) / y,
        at_most(exp(-now) * (now - before), by=least),
        at_most(exp(-before) - exp(-now), "a tangent to exp", by=exp_tangent.at({x: now - before})),
        at_most(x),
    )
    growth = proof.have(
        Le(log(y), (1 - beta) * now - log(_slack) / k),
        "a tangent to log",
        by=log_tangent.at({x: _slack * now}),
    )
    proof.chain(
        exp(-before),
        at_most(exp(1 - now), by=most),
        at_most(_constant * (k * exp(-now) / y) ** beta, by=growth),
        at_most(_constant * x**beta, by=size),
    )


stretched = claim(
    "od.weibull.stretched",
    "A stretched exponential tail has lower rate 1",
    Eq(lower_rate, 1),
    [Weibull(k), Lt(0, k, 1)],
)


@stretched.proof
def _(proof: Proof) -> None:
    ceiling = proof.have(
        Le(F(x), _constant * x**beta),
        by=[at_rank, accrual, counted, stretched_term.at({y: _place})],
        where=[x > 0, Lt(0, beta, 1)],
    )
    cap = capped_rate(2)
    each = proof.have(
        Le(beta, cap), by=by_ceiling(ceiling, _constant, beta, 1, 2), where=Lt(0, beta, 1)
    )
    half = proof.have(Le(Rational(1, 2), cap), by=each.at({beta: Rational(1, 2)}))
    low = proof.have(Le(1, cap), "beta < 1 is arbitrary", by=[half, each.at({beta: (1 + cap) / 2})])
    proof.have(Eq(lower_rate, 1), by=[low, at_most_one, *by_definition("cap of a finite rate", 2)])
