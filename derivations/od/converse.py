"""Theorem 2, converse (section III-B)"""

from typing import Any

from sympy import Abs, Piecewise, Rational

from gtproofs.derivations.od import lemma, power_laws
from gtproofs.derivations.od._shared import (
    C,
    a,
    estimate,
    mean,
    n,
    r,
    rho,
    s,
    t,
    x,
    y,
)
from gtproofs.derive import (
    Eq,
    F,
    Le,
    Lt,
    PowerLaw,
    Proof,
    at_most,
    claim,
    define,
    equals,
    less_than,
    upper_rate,
)

_half = Rational(1, 2)
_law = [PowerLaw(s), s > 1, s <= 2]
_rate = 1 - 1 / s


envelope = claim(
    "od.thm2.envelope",
    "A power law of rate at most 1/2",
    Le(x**rho / 4, F(x), x**rho / rho),
    [*_law, Eq(rho, _rate), x > 0, x <= 1],
)


@envelope.proof
def _(proof: Proof) -> None:
    rate = proof.have(Eq(x**rho, x**_rate))
    proof.chain(
        x**rho / 4,
        equals(x**_rate / 4, by=rate),
        at_most(x**_rate / (s * 2 ** (s - 1)), "s is at most 2"),
        at_most(F(x), by=power_laws.envelope),
    )
    proof.chain(F(x), at_most(x**_rate / _rate, by=power_laws.envelope), equals(x**rho / rho))


means = claim(
    "od.thm2.means",
    "The expected missing mass of such a law",
    [Le(n**-rho / 16, mean), Lt(mean, 2 * n ** (-rho / 2) / rho)],
    [*_law, Eq(rho, _rate), rho > 0, rho <= _half, n >= 1],
    remark="These bounds are crude, but hold for every n and keep two such laws apart.",
)


@means.proof
def _(proof: Proof) -> None:
    low, high = 1 / (2 * n), n**-_half
    likely = proof.have(Le(_half, (1 - low) ** n), "Bernoulli's inequality")
    accrued = proof.chain(
        n**-rho / 8, at_most(low**rho / 4), at_most(F(low), by=envelope.at({x: low}))
    )
    proof.chain(
        n**-rho / 16,
        at_most((1 - low) ** n * F(low), by=[likely, accrued]),
        at_most(mean, "the Lemma at x = 1/(2n)", by=lemma.lower.at({x: low})),
    )
    proof.chain(
        mean,
        less_than(
            (1 - high) ** n + F(high), "the Lemma at y = 1/sqrt(n)", by=lemma.upper.at({y: high})
        ),
        at_most(high + F(high), by=lemma.unseen.at({y: high})),
        at_most(high + high**rho / rho, by=envelope.at({x: high})),
        at_most(high**rho + high**rho / rho),
        at_most(2 * n ** (-rho / 2) / rho),
    )


middle, little, _much = n ** (-t / 8) / 32, 4 * n ** (-t / 4) / t, n ** (-t / 8) / 16
_large, _small = Le(middle, estimate), Lt(estimate, middle)
opponent = define(
    "opponent",
    [t, n, estimate],
    Piecewise((2 / (2 - t), _large), (8 / (8 - t), True)),
    r"s^{*}\left(#1, #2, #3\right)",
)
_exponent = opponent(t, n, estimate)
error = Abs(estimate - mean, evaluate=False)
_sizes = [t > 0, t <= 1, n >= 1]


def _of_rate(proof: Proof, rate: Any, bound: Any) -> None:
    law = [proof.have(fact) for fact in (s > 1, s <= 2, Eq(rate, _rate))]
    proof.chain(
        upper_rate,
        equals(_rate, by=[law[0], power_laws.rates]),
        equals(rate, by=law[2]),
        less_than(t),
    )
    proof.have(bound, by=[*law, means.at({rho: rate})])


light = claim(
    "od.thm2.light",
    "The power law of rate t/2",
    [Lt(upper_rate, t), Lt(mean, little)],
    [*_sizes, PowerLaw(s), Eq(s, 2 / (2 - t))],
)


@light.proof
def _(proof: Proof) -> None:
    _of_rate(proof, t / 2, Lt(mean, little))


heavy = claim(
    "od.thm2.heavy",
    "The power law of rate t/8",
    [Lt(upper_rate, t), Le(_much, mean)],
    [*_sizes, PowerLaw(s), Eq(s, 8 / (8 - t))],
)


@heavy.proof
def _(proof: Proof) -> None:
    _of_rate(proof, t / 8, Le(_much, mean))


distance = claim(
    "od.thm2.distance",
    "A difference is at most the distance",
    [Le(side, Abs(estimate - x, evaluate=False)) for side in (estimate - x, x - estimate)],
)


separation = claim(
    "od.thm2.separation",
    "No number is close to the means of both laws",
    [Lt(upper_rate, t), Lt(middle - little, error)],
    [*_sizes, PowerLaw(_exponent)],
)


@separation.proof
def _(proof: Proof) -> None:
    apart, lighter, heavier = (
        distance.at({x: mean}),
        light.at({s: _exponent}),
        heavy.at({s: _exponent}),
    )
    first = proof.have(
        Eq(_exponent, 2 / (2 - t)), "a large estimate meets the lighter tail", where=_large
    )
    over = proof.chain(
        middle - little,
        at_most(estimate - little),
        less_than(estimate - mean, by=[first, lighter]),
        at_most(error, by=apart),
        where=_large,
    )
    second = proof.have(
        Eq(_exponent, 8 / (8 - t)), "a small one meets the heavier tail", where=_small
    )
    under = proof.chain(
        middle - little,
        less_than(_much - estimate),
        at_most(mean - estimate, by=[second, heavier]),
        at_most(error, by=apart),
        where=_small,
    )
    proof.have(Lt(middle - little, error), "in both cases", by=[over, under])
    rates = (
        proof.have(Lt(upper_rate, t), by=[first, lighter], where=_large),
        proof.have(Lt(upper_rate, t), by=[second, heavier], where=_small),
    )
    proof.have(Lt(upper_rate, t), "in both cases", by=rates)


n_4 = define("n_4", [t, C], (256 / t + 64 * C) ** (8 / t), r"n_4\left(#1, #2\right)")


root = claim(
    "od.thm2.root",
    "Past the threshold of the converse",
    Lt(a, n ** (t / 8)),
    [a > 0, t > 0, n >= 1, Lt(a ** (8 / t), n)],
)


slower = claim(
    "od.thm2.slower",
    "A smaller exponent decays more slowly",
    Le(C * n**-r, C * n ** (-t / 4)),
    [C > 0, n >= 1, t > 0, t <= r],
)

margin = claim(
    "od.thm2.margin",
    "That distance exceeds every multiple of n^(-r)",
    Lt(C * n**-r, middle - little),
    [*_sizes, t <= r, C > 0, Lt(256 / t + 64 * C, n ** (t / 8))],
)


@margin.proof
def _(proof: Proof) -> None:
    rest = proof.have(Le(little, middle / 2))
    proof.chain(
        C * n**-r,
        at_most(C * n ** (-t / 4), by=slower),
        less_than(middle / 2),
        at_most(middle - little, by=rest),
    )


converse = claim(
    "od.thm2.converse",
    "Theorem 2, converse",
    [Lt(upper_rate, r), Lt(C * n**-r, error)],
    [t > 0, t <= 1, t <= r, PowerLaw(_exponent), C > 0, n >= 1, Lt(n_4(t, C), n)],
    remark="The estimate is any trivial estimator's value at n, and t may be min(r, 1). The"
    " exponent s* takes only two values, which depend on t alone, and the choice between them"
    " does not depend on C. One of the two laws is therefore chosen for infinitely many n, and"
    " along those n its bias exceeds C n^(-r) from n_4 on, whatever C is. The whole argument is"
    " od.thm2.converse.order. The printed proof has two gaps, both easily closed: see"
    " od.thm2.conditions and od.thm2.bigO.",
)


@converse.proof
def _(proof: Proof) -> None:
    proof.chain(upper_rate, less_than(t, by=separation), at_most(r))
    proof.chain(
        C * n**-r,
        less_than(middle - little, "n is past n_4", by=[root.at({a: 256 / t + 64 * C}), margin]),
        less_than(error, "the law is chosen far from the estimate", by=separation),
    )
