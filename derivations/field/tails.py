"""Tails of the missing mass"""

from sympy import E, Expr, Rational, exp, log, sqrt

from gtproofs.derivations.field._shared import A_SYMBOL, M0, G, n
from gtproofs.derivations.field.expectation import bias
from gtproofs.derivations.lemmas import generating_functions as library
from gtproofs.derivations.lemmas.elementary import log_tangent, x
from gtproofs.derive import (
    Le,
    Lt,
    Mean,
    Probability,
    Proof,
    Step,
    SymbolSum,
    at_most,
    by_rule,
    claim,
    missing_mass_product,
    missing_mass_tail,
    pu,
    reals,
    singletons_tail,
)

epsilon, delta, c, h, q, t = reals("epsilon delta c h q t")
_unseen = (1 - pu) ** n


def _cumulant(chance: Expr, tilt: Expr) -> Expr:
    return log(1 - chance + chance * exp(tilt))


upper = claim(
    "field.upper",
    "The upper tail (McAllester and Ortiz, 2003)",
    Le(Probability(Lt(Mean(M0) + epsilon, M0)), exp(-n * epsilon**2)),
    [n >= 1, epsilon > 0],
)


@upper.proof
def _(proof: Proof) -> None:
    proof.have(upper.statement[0], by=by_rule(missing_mass_tail, n, 1, epsilon))


_short = Probability(Lt(M0, Mean(M0) - epsilon))


def _by_chernoff(proof: Proof, rate: Expr, each: Step) -> None:
    """`each` bounds a symbol's cumulant at t < 0 by its tangent and t^2 pu/(rate n)."""
    tilt = -rate * n * epsilon / 2
    total = SymbolSum(_cumulant(_unseen, tilt * pu))
    product = proof.have(
        Le(Mean(exp(tilt * M0)), exp(total)),
        "negative association",
        by=by_rule(missing_mass_product, n, tilt),
    )
    summed = proof.have(
        Le(total, tilt * Mean(M0) + tilt**2 / (rate * n)),
        "term by term",
        by=[product, each.at({t: tilt})],
    )
    scale = exp(tilt * (epsilon - Mean(M0)))
    proof.chain(
        _short,
        at_most(scale * Mean(exp(tilt * M0)), "Markov's inequality"),
        at_most(scale * exp(total), by=product),
        at_most(exp(-rate * n * epsilon**2 / 4), by=summed),
    )


lower = claim(
    "field.lower",
    "The lower tail (McAllester and Ortiz, 2003)",
    Le(_short, exp(-E * n * epsilon**2 / 2)),
    [n >= 1, epsilon > 0],
)


@lower.proof
def _(proof: Proof) -> None:
    coin = proof.chain(
        _cumulant(q, h),
        at_most(q * (exp(h) - 1), by=log_tangent.at({x: 1 - q + q * exp(h)})),
        at_most(q * h + q * h**2 / 2),
        where=[Le(0, q, 1), h <= 0],
    )
    with proof.given(*A_SYMBOL, t < 0):
        peak = proof.have(Le(pu * _unseen, 1 / (E * n)))
        each = proof.chain(
            _cumulant(_unseen, t * pu),
            at_most(
                _unseen * t * pu + _unseen * (t * pu) ** 2 / 2, by=coin.at({q: _unseen, h: t * pu})
            ),
            at_most(_unseen * t * pu + t**2 * pu / (2 * E * n), by=peak),
        )
    _by_chernoff(proof, 2 * E, each)


_C0 = Rational(768, 100)

coin_below = claim(
    "field.lower_bk.coin",
    "The cumulant of a coin, on the left",
    Le(_cumulant(q, h), q * h + h**2 / (_C0 * -log(q))),
    [Lt(0, q, 1), h <= 0],
)


@coin_below.proof
def _(proof: Proof) -> None:
    with proof.given(2 * q <= 1):
        peak = proof.have(Le(_C0 * q * (1 - q) * -log(q), 2))
        proof.chain(
            _cumulant(q, h),
            at_most(q * h + q * (1 - q) * h**2 / 2, "the variance falls with the tilt"),
            at_most(coin_below.statement[0].rhs, by=peak),
        )
    proof.chain(
        _cumulant(q, h),
        at_most(q * h + h**2 / 8, by=library.hoeffding_exponent.at({library.p: q})),
        at_most(coin_below.statement[0].rhs),
        where=2 * q > 1,
    )


lower_bk = claim(
    "field.lower_bk",
    "A smaller lower tail (Berend and Kontorovich, 2013)",
    Le(_short, exp(-_C0 * n * epsilon**2 / 4)),
    [n >= 1, epsilon > 0],
    remark="With the constant rounded down to 1.92, as it is usually quoted.",
)


@lower_bk.proof
def _(proof: Proof) -> None:
    bound = _unseen * t * pu + t**2 * pu / (_C0 * n)
    with proof.given(pu > 0, pu < 1, t < 0):
        rare = proof.have(Le(n * pu, -log(_unseen)))
        inner = proof.chain(
            _cumulant(_unseen, t * pu),
            at_most(
                _unseen * t * pu + (t * pu) ** 2 / (_C0 * -log(_unseen)),
                by=coin_below.at({q: _unseen, h: t * pu}),
            ),
            at_most(bound, by=rare),
        )
    each = proof.have(Le(_cumulant(_unseen, t * pu), bound), by=inner, where=[*A_SYMBOL, t < 0])
    _by_chernoff(proof, _C0, each)


_root = sqrt(log(3 / delta) / n)

confidence = claim(
    "field.confidence",
    "A confidence bound from Good-Turing (McAllester and Schapire, 2000)",
    Le(Probability(Lt(G + (2 * sqrt(2) + sqrt(3)) * _root, M0)), delta),
    [n >= 1, Lt(0, delta, 1)],
)


@confidence.proof
def _(proof: Proof) -> None:
    high, low = Lt(Mean(M0) + c, M0), Lt(G, Mean(G) - sqrt(2) * c)
    beyond = Lt(G + (2 * sqrt(2) + sqrt(3)) * c, M0)
    ordered = proof.have(Le(Mean(M0), Mean(G)), by=bias)
    either = proof.have(
        Le(Probability(beyond), Probability(high) + Probability(low)),
        "the union bound",
        by=ordered,
        where=c > 0,
    )
    bounds = [upper.at({epsilon: _root}), by_rule(singletons_tail, n, -1, sqrt(2) * _root)]
    chances = [Probability(event.xreplace({c: _root})) for event in (high, low)]
    rare = [proof.have(Le(p, delta / 3), by=b) for p, b in zip(chances, bounds, strict=True)]
    proof.chain(
        confidence.statement[0].lhs,
        at_most(sum(chances), by=either.at({c: _root})),
        at_most(delta, by=rare),
    )
