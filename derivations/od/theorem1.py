"""Theorem 1 (section III-A)"""

from typing import Any

from sympy import E, Max, exp, log, sqrt

from gtproofs.derivations.lemmas.elementary import beta_peak, exp_tangent, log_tangent
from gtproofs.derivations.od import lemma
from gtproofs.derivations.od._shared import (
    a,
    alpha,
    b,
    beta,
    c,
    delta,
    epsilon,
    lower_rate_exceeds,
    mean,
    n,
    r,
    x,
    y,
)
from gtproofs.derivations.od.rates import finite_rate
from gtproofs.derive import (
    Eq,
    F,
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    above_until,
    at_most,
    below_until,
    by_definition,
    capped_rate,
    claim,
    define,
    equals,
    less_than,
    lower_rate,
    upper_rate,
)

_peak = alpha / (n + alpha)


maximiser = claim(
    "od.thm1.lower",
    "The test point of the lower bound",
    [
        Le((1 - x) ** n * x**alpha, (1 - _peak) ** n * _peak**alpha),
        Le(exp(-alpha), (1 - _peak) ** n),
    ],
    [Le(0, x, 1), alpha > 0, n >= 1],
    finding=Finding(
        Flaw.MISPRINT,
        "The test point is compared with x_0, where x_1 is meant.",
        "The maximiser and the bound at it are right.",
        place="Section III-A",
        printed="$x_0$",
        should_read="$x_1$",
        depends_on="a transcription",
        pedantic=True,
    ),
)


@maximiser.proof
def _(proof: Proof) -> None:
    proof.have(
        Le((1 - x) ** n * x**alpha, (1 - _peak) ** n * _peak**alpha),
        "the peak of a beta density",
        by=beta_peak.at({a: alpha, b: n}),
    )
    proof.chain(
        exp(-alpha),
        at_most(
            exp(-n * log(1 + alpha / n)), "log(1 + z) <= z", by=log_tangent.at({x: 1 + alpha / n})
        ),
        equals((1 - _peak) ** n),
    )


past_both = claim(
    "od.thm1.both",
    "Past the larger of two thresholds",
    [Lt(a, n), Lt(b, n)],
    Lt(Max(a, b, evaluate=False), n),
)


def _past(threshold: Any) -> Any:
    return past_both.at(dict(zip((a, b), threshold.formula.args, strict=True)))


n_1 = define(
    "n_1",
    [alpha, epsilon],
    Max(alpha / above_until(alpha), exp((alpha + 1) / epsilon), evaluate=False),
    r"n_1\left(#1, #2\right)",
)


absorbed_below = claim(
    "od.thm1.lower.constant",
    "A small power of n absorbs the lower bound's constant",
    Le(n ** -(alpha + epsilon), exp(-alpha) * _peak**alpha),
    [alpha > 0, epsilon > 0, n >= 1, Lt(exp((alpha + 1) / epsilon), n)],
)


@absorbed_below.proof
def _(proof: Proof) -> None:
    late = proof.have(Le(alpha + 1, epsilon * log(n)), "take logarithms")
    shift = proof.chain(
        alpha * log(1 / _peak),
        at_most(alpha * log(n * (1 + 1 / alpha))),
        at_most(alpha * log(n) + 1, "log(1 + z) <= z", by=log_tangent.at({x: 1 + 1 / alpha})),
    )
    proof.chain(
        n ** -(alpha + epsilon),
        equals(exp(-(alpha + epsilon) * log(n))),
        at_most(exp(-alpha - alpha * log(1 / _peak)), by=[late, shift]),
        equals(exp(-alpha) * _peak**alpha),
    )


from_below = claim(
    "od.thm1.lower.half",
    "The lower half of Theorem 1",
    Le(n ** -(alpha + epsilon), mean),
    [Lt(upper_rate, alpha), alpha > 0, epsilon > 0, n >= 1, Lt(n_1(alpha, epsilon), n)],
    remark="It needs only the upper rate.",
)


@from_below.proof
def _(proof: Proof) -> None:
    reach = proof.have(Lt(0, above_until(alpha)), by=by_definition("over the upper rate", alpha))
    past = proof.have(Lt(alpha / above_until(alpha), n), "n is past n_1", by=_past(n_1))
    late = proof.have(Lt(exp((alpha + 1) / epsilon), n), "n is past n_1", by=_past(n_1))
    inside = proof.have(Lt(_peak, above_until(alpha)), by=[reach, past])
    proof.chain(
        n ** -(alpha + epsilon),
        at_most(exp(-alpha) * _peak**alpha, by=[late, absorbed_below]),
        at_most((1 - _peak) ** n * _peak**alpha, by=maximiser.at({x: 0})),
        at_most(
            (1 - _peak) ** n * F(_peak),
            "F(x) > x^alpha below x_1",
            by=[inside, *by_definition("above a power", _peak, alpha)],
        ),
        at_most(mean, "the Lemma", by=lemma.lower.at({x: _peak})),
    )


_point, _bound = 1 - (beta / n) ** (beta / n), beta / n * log(n / beta)


test_point = claim(
    "od.thm1.upper",
    "The test point of the upper bound",
    [Lt(0, _point), Le(_point, _bound), Eq((1 - _point) ** n, (beta / n) ** beta)],
    [beta > 0, n > beta],
    finding=Finding(
        Flaw.EDGE,
        "The proof takes any beta within delta of the lower rate. If delta exceeds that rate,"
        " beta may be negative, and the test point is then undefined. The paragraph also opens"
        " with 'lower bound' for 'upper bound', and has a stray bar on F.",
        "A positive beta can always be chosen, and the argument is then right.",
        place="Section III-A",
        depends_on="a transcription (those last two points)",
        pedantic=True,
    ),
)


@test_point.proof
def _(proof: Proof) -> None:
    proof.have(Lt(0, _point), "beta/n is below 1")
    proof.chain(
        _point,
        equals(1 - exp(-_bound)),
        at_most(_bound, "1 + z <= exp(z)", by=exp_tangent.at({x: -_bound})),
    )
    proof.have(Eq((1 - _point) ** n, (beta / n) ** beta))


_spread = 1 + 2 * beta**2 / epsilon
_start = exp(2 * (1 + beta * log(_spread)) / epsilon)
n_2 = define(
    "n_2",
    [beta, epsilon],
    Max(3 * beta / below_until(beta) ** 2, _start, evaluate=False),
    r"n_2\left(#1, #2\right)",
)


absorbed_above = claim(
    "od.thm1.upper.constant",
    "A small power of n absorbs the upper bound's logarithm",
    Le((beta / n) ** beta + _bound**beta, n ** (epsilon - beta)),
    [beta > 0, epsilon > 0, n >= 1, n > 3 * beta, Lt(_start, n)],
)


@absorbed_above.proof
def _(proof: Proof) -> None:
    size, scale = 1 + beta * log(n), beta * log(n / beta)
    late = proof.have(Le(2 * (1 + beta * log(_spread)), epsilon * log(n)), "take logarithms")
    wide = proof.chain(1, at_most(log(3)), at_most(log(n / beta)))
    narrow = proof.have(Le(scale, size), by=log_tangent.at({x: 1 / beta}))
    exponent = proof.chain(
        beta * log(size),
        at_most(
            beta * (log(_spread) + size / _spread - 1),
            "a tangent to log",
            by=log_tangent.at({x: size / _spread}),
        ),
        at_most(beta * log(_spread) + epsilon * log(n) / 2),
        at_most(epsilon * log(n) - 1, by=late),
    )
    proof.chain(
        (beta / n) ** beta + _bound**beta,
        at_most(2 * _bound**beta, by=wide),
        at_most(2 * (size / n) ** beta, by=[wide, narrow]),
        equals(2 * exp(beta * log(size)) * n**-beta),
        at_most(2 * exp(epsilon * log(n) - 1) * n**-beta, by=exponent),
        at_most(n ** (epsilon - beta)),
    )


close = claim(
    "od.thm1.upper.point",
    "The test point tends to 0",
    [Lt(3 * beta, n), Lt(_bound, x)],
    [beta > 0, x > 0, x <= 1, n >= 1, Lt(3 * beta / x**2, n)],
)


@close.proof
def _(proof: Proof) -> None:
    proof.have(Lt(3 * beta, n), "x is at most 1")
    proof.chain(
        _bound,
        at_most(sqrt(beta / n), "log z <= 2 sqrt(z)/e", by=log_tangent.at({x: sqrt(n / beta) / E})),
        less_than(x),
    )


from_above = claim(
    "od.thm1.upper.half",
    "The upper half of Theorem 1",
    Lt(mean, n ** (epsilon - beta)),
    [Lt(beta, capped_rate(c)), beta > 0, epsilon > 0, n >= 1, Lt(n_2(beta, epsilon), n)],
    remark="It needs only the lower rate, which may be infinite: c is any number above beta.",
)


@from_above.proof
def _(proof: Proof) -> None:
    reach, limits = below_until(beta), by_definition("under the lower rate", beta, c)
    past = proof.have(Lt(3 * beta / reach**2, n), "n is past n_2", by=_past(n_2))
    late = proof.have(Lt(_start, n), "n is past n_2", by=_past(n_2))
    near = (*limits, past, close.at({x: reach}))
    large = proof.have(Lt(3 * beta, n), "x_2 is at most 1", by=near)
    point = (large, test_point)
    inside = proof.chain(
        _point,
        at_most(_bound, by=point),
        less_than(reach, by=near),
    )
    proof.chain(
        mean,
        less_than(
            (1 - _point) ** n + F(_point), "the Lemma", by=[*point, lemma.upper.at({y: _point})]
        ),
        less_than(
            (beta / n) ** beta + _point**beta,
            "F(x) < x^beta below x_2",
            by=[*point, inside, *by_definition("below a power", _point, beta)],
        ),
        at_most((beta / n) ** beta + _bound**beta, by=point),
        at_most(n ** (epsilon - beta), by=[large, late, absorbed_above]),
    )


_alpha = upper_rate + delta / 2
_beta = lower_rate**2 / (lower_rate + delta / 2)
n_0 = define(
    "n_0",
    [delta],
    Max(n_1(_alpha, delta / 2), n_2(_beta, delta / 2), evaluate=False),
    r"n_0\left(#1\right)",
)
_conditions = [Lt(0, lower_rate), Le(lower_rate, upper_rate), delta > 0]


def _margin(proof: Proof) -> Any:
    return proof.have(lower_rate_exceeds(_beta), by=finite_rate.at({r: _beta}))


theorem = claim(
    "od.thm1",
    "Theorem 1",
    Le(n ** -(upper_rate + delta), mean, n ** -(lower_rate - delta)),
    [*_conditions, n >= 1, Lt(n_0(delta), n)],
    remark="The threshold n_0 is explicit in the points x_1 and x_2 of the paper's proof, and is"
    " finite by od.thm1.threshold. The conditions force an infinite support, and so a lower rate"
    " of at most 1. Every power law meets them.",
)


@theorem.proof
def _(proof: Proof) -> None:
    margin = _margin(proof)
    proof.have(
        Le(n ** -(upper_rate + delta), mean),
        "take alpha halfway from the upper rate to its sum with delta",
        by=[_past(n_0), from_below.at({alpha: _alpha, epsilon: delta / 2})],
    )
    proof.chain(
        mean,
        less_than(
            n ** (delta / 2 - _beta),
            "take beta positive, and at most delta/2 below the lower rate",
            by=[margin, _past(n_0), from_above.at({beta: _beta, epsilon: delta / 2, c: _beta + 1})],
        ),
        at_most(n ** -(lower_rate - delta)),
    )


threshold = claim(
    "od.thm1.threshold",
    "The threshold of Theorem 1 is a real number",
    Lt(0, n_0(delta)),
    _conditions,
)


@threshold.proof
def _(proof: Proof) -> None:
    first = proof.have(Lt(0, above_until(_alpha)), by=by_definition("over the upper rate", _alpha))
    second = proof.have(
        Lt(0, below_until(_beta)),
        by=[_margin(proof), *by_definition("under the lower rate", _beta, _beta + 1)],
    )
    proof.have(Lt(0, n_0(delta)), "neither divisor is 0", by=[first, second])
