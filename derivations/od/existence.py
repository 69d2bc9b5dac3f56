"""The geometric, Weibull and power laws exist"""

from typing import Any

from sympy import E, Sum, exp, log, oo, zeta

from gtproofs.derivations.lemmas.elementary import exp_tangent, log_tangent
from gtproofs.derivations.od import laws, ranking
from gtproofs.derivations.od._shared import c, i, j, k, q, s, x
from gtproofs.derivations.od.ranking import p
from gtproofs.derive import (
    Eq,
    ForAll,
    Geometric,
    Le,
    Lt,
    PowerLaw,
    Proof,
    Sampling,
    SomeDistribution,
    Step,
    Weibull,
    at_most,
    by_distribution,
    claim,
    equals,
    ranked,
    tail,
)


def _described(term: Any) -> list[Any]:
    """The conditions of a distribution whose j-th probability is this term."""
    return [Sampling, ForAll(j, Eq(p[j], term), j >= 1)]


def _exists(proof: Proof, law: Any, term: Any, has_law: Step, *valid: Any) -> None:
    some = proof.have(SomeDistribution(_described(term)[1]), by=[*valid, *by_distribution(term, j)])
    proof.have(SomeDistribution(law), by=[some, has_law])


_trials = q * (1 - q) ** (j - 1)
geometric_series = claim(
    "od.exists.geometric.total",
    "The geometric series",
    Eq(Sum(_trials, (j, 1, oo)), 1),
    Lt(0, q, 1),
)
geometric = claim(
    "od.exists.geometric", "The geometric laws exist", SomeDistribution(Geometric(q)), Lt(0, q, 1)
)


@geometric.proof
def _(proof: Proof) -> None:
    has_law = proof.have(Geometric(q), by=ranking.value, where=_described(_trials))
    _exists(proof, Geometric(q), _trials, has_law, geometric_series)


power = claim("od.exists.power", "The power laws exist", SomeDistribution(PowerLaw(s)), s > 1)


@power.proof
def _(proof: Proof) -> None:
    term = j**-s / zeta(s)
    positive = proof.have(Lt(0, zeta(s)))
    total = proof.have(
        Eq(Sum(term, (j, 1, oo)), 1), by=[positive, laws.zeta_series.at({c: 1 / zeta(s)})]
    )
    with proof.given(*_described(term)):
        top = proof.have(Eq(ranked(1), 1 / zeta(s)), by=[positive, ranking.value.at({i: 1})])
        has_law = proof.have(PowerLaw(s), by=[top, ranking.value])
    _exists(proof, PowerLaw(s), term, has_law, positive, total)


bernoulli = claim(
    "od.weibull.bernoulli",
    "Bernoulli's inequality for a root",
    Le(x**k, 1 + k * (x - 1)),
    [Lt(0, k, 1), x >= 0],
)


@bernoulli.proof
def _(proof: Proof) -> None:
    line = 1 + k * (x - 1)
    inside = x > 0
    tangents = log_tangent.at({x: x / line}), log_tangent.at({x: 1 / line})
    logs = proof.have(Le(k * log(x), log(line)), "two tangents to log", by=tangents, where=inside)
    proof.have(Le(x**k, line), by=logs, where=inside)


def _survival(place: Any) -> Any:
    return exp(-((place - 1) ** k))


_failure = _survival(j) - _survival(j + 1)
weibull_order = claim(
    "od.exists.weibull.order",
    "The Weibull probabilities decrease",
    Le(0, _failure.subs(j, j + 1), _failure),
    [k > 0, j >= 1],
)


@weibull_order.proof
def _(proof: Proof) -> None:
    before, now, after = (j - 1) ** k, j**k, (j + 1) ** k
    falls = weibull_order.statement[1]
    with proof.given(k < 1):
        sides = [
            proof.chain(
                (j + d) ** k,
                equals(now * (1 + d / j) ** k),
                at_most(now * (1 + d * k / j), by=bernoulli.at({x: 1 + d / j})),
            )
            for d in (-1, 1)
        ]
        tangents = [
            proof.have(
                Le(exp(-now) * (1 + now - end), exp(-end)), by=exp_tangent.at({x: now - end})
            )
            for end in (before, after)
        ]
        concave = proof.have(Le(before + after, 2 * now), "the power is concave", by=sides)
        slow = proof.have(falls, "two tangents to exp", by=[concave, *tangents])
    with proof.given(k >= 1):
        gap = proof.chain(
            before + 1,
            at_most(
                (j - 1) * j ** (k - 1) + 1, by=proof.have(Le((j - 1) ** (k - 1), j ** (k - 1)))
            ),
            at_most(now),
        )
        halved = proof.chain(
            exp(-now), at_most(exp(-before) / E, by=gap), at_most(exp(-before) / 2)
        )
        fast = proof.have(falls, "each tail is at most half the one before", by=halved)
    proof.have(falls, by=[slow, fast])


weibull_series = claim(
    "od.exists.weibull.total", "Their sum telescopes", Eq(Sum(_failure, (j, 1, oo)), 1), k > 0
)
weibull = claim("od.exists.weibull", "The Weibull laws exist", SomeDistribution(Weibull(k)), k > 0)


@weibull.proof
def _(proof: Proof) -> None:
    so_far = Eq(tail(j), _survival(j))
    with proof.given(*_described(_failure)):
        base = proof.have(Eq(tail(1), _survival(1)), by=ranking.whole)
        step = proof.have(
            Eq(tail(j + 1), _survival(j + 1)),
            by=[ranking.step.at({i: j}), ranking.value.at({i: j})],
            where=[so_far, j >= 1],
        )
        every = proof.induction(so_far, j, 1, base, step)
        has_law = proof.have(Weibull(k), by=every)
    _exists(proof, Weibull(k), _failure, has_law, weibull_order, weibull_series)
