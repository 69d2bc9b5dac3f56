"""The geometric, Weibull and power laws: their tails"""

from sympy import Lambda, Sum, exp, log, oo, pi, zeta

from gtproofs.derivations.lemmas.elementary import exp_tangent, log_tangent
from gtproofs.derivations.od import ranking, support
from gtproofs.derivations.od._shared import a, c, i, j, k, q, s, x, y
from gtproofs.derivations.od.ranking import p
from gtproofs.derive import (
    Eq,
    Geometric,
    Le,
    PowerLaw,
    Proof,
    Weibull,
    at_most,
    by_meaning,
    claim,
    equals,
    ranked,
    tail,
    textbook,
)

geometric = claim(
    "od.law.geometric",
    "The geometric law",
    [Eq(ranked(i), (1 - q) ** (i - 1) * q), Eq(tail(i), (1 - q) ** (i - 1))],
    [Geometric(q), i >= 1],
)


@geometric.proof
def _(proof: Proof) -> None:
    law, so_far = by_meaning(Geometric(q)), Eq(tail(j), (1 - q) ** (j - 1))
    proof.have(geometric.statement[0], "by definition", by=law)
    base = proof.have(Eq(tail(1), 1), by=ranking.whole)
    with proof.given(so_far, j >= 1):
        term = proof.have(Eq(ranked(j), (1 - q) ** (j - 1) * q), by=law)
        step = proof.have(Eq(tail(j + 1), (1 - q) ** j), by=[term, law[1], ranking.step.at({i: j})])
    every = proof.induction(so_far, j, 1, base, step)
    proof.have(geometric.statement[1], by=every.at({j: i}))


weibull = claim(
    "od.law.weibull", "The Weibull law", Eq(tail(i), exp(-((i - 1) ** k))), [Weibull(k), i >= 1]
)
weibull.proof(lambda proof: proof.have(*weibull.statement, by=by_meaning(Weibull(k))))

_top = ranked(1)
power = claim("od.law.power", "The power law", Eq(ranked(i), _top * i**-s), [PowerLaw(s), i >= 1])
power.proof(lambda proof: proof.have(*power.statement, by=by_meaning(PowerLaw(s))))


convex = claim(
    "od.law.power.tangent",
    "A negative power lies above its tangents",
    Le(x**-a - a * x ** (-a - 1) * (y - x), y**-a),
    [a > 0, x > 0, y > 0],
)


@convex.proof
def _(proof: Proof) -> None:
    proof.chain(
        convex.statement[0].lhs,
        equals(x**-a * (1 - a * (y / x - 1))),
        at_most(x**-a * (1 - a * log(y / x)), by=log_tangent.at({x: y / x})),
        at_most(x**-a * exp(-a * log(y / x)), by=exp_tangent.at({x: -a * log(y / x)})),
        equals(y**-a),
    )


_drop = c * j**-a - c * (j + 1) ** -a
telescope = claim(
    "od.law.power.telescope",
    "The differences of a negative power",
    Eq(Sum(_drop, (j, i, oo)), c * i**-a),
    [a > 0, i >= 1],
)


_area = ranked(i) * i / (s - 1)
integral_test = claim(
    "od.law.power.tail",
    "The integral test for a power law",
    Le(_area, tail(i), ranked(i) + _area),
    [PowerLaw(s), i >= 1],
)


@integral_test.proof
def _(proof: Proof) -> None:
    valid = proof.have(s > 1, by=by_meaning(PowerLaw(s))[0])
    scale = {c: _top / (s - 1), a: s - 1}
    drop, total = _drop.xreplace(scale), Sum(_drop, (j, i, oo)).xreplace(scale)
    area = proof.chain(
        total,
        equals(_top / (s - 1) * i ** (1 - s), by=[valid, telescope.at(scale)]),
        equals(_area, by=[valid, power]),
    )
    with proof.given(j >= 1):
        term = proof.have(Eq(p[j], _top * j**-s), by=[power.at({i: j}), ranking.value.at({i: j})])
        tangents = (convex.at({a: s - 1, x: j + here, y: j + 1 - here}) for here in (0, 1))
        most = proof.chain(
            drop,
            at_most(_top * j**-s, by=[valid, support.top, next(tangents)]),
            equals(p[j], by=term),
        )
        least = proof.chain(
            p[j + 1],
            equals(_top * (j + 1) ** -s, by=term.at({j: j + 1})),
            at_most(drop, by=[valid, support.top, next(tangents)]),
        )
    drops, chances, later = Lambda(j, drop), Lambda(j, p[j]), Lambda(j, p[j + 1])
    order = textbook("series keeps order", s=drops, t=chances, m=i)
    proof.have(Le(_area, tail(i)), "term by term", by=[area, ranking.series, most, order])
    shift = textbook("series shifted", s=chances, m=i + 1, k=1)
    shifted = proof.have(
        Eq(tail(i + 1), Sum(p[j + 1], (j, i, oo))), by=[ranking.series.at({i: i + 1}), shift]
    )
    order = textbook("series keeps order", s=later, t=drops, m=i)
    rest = proof.have(Le(tail(i + 1), _area), "term by term", by=[area, shifted, least, order])
    proof.have(Le(tail(i), ranked(i) + _area), by=[rest, ranking.step])


zeta_series = claim(
    "od.law.power.zeta", "The zeta series", Eq(Sum(c * j**-s, (j, 1, oo)), c * zeta(s)), s > 1
)

normalised = claim(
    "od.law.power.top", "The largest probability of a power law", Eq(_top * zeta(s), 1), PowerLaw(s)
)


@normalised.proof
def _(proof: Proof) -> None:
    valid = proof.have(s > 1, by=by_meaning(PowerLaw(s))[0])
    term = proof.have(
        Eq(p[j], _top * j**-s), by=[power.at({i: j}), ranking.value.at({i: j})], where=j >= 1
    )
    total = proof.have(
        Eq(Sum(_top * j**-s, (j, 1, oo)), _top * zeta(s)), by=[valid, zeta_series.at({c: _top})]
    )
    same = textbook("series of equal terms", s=Lambda(j, p[j]), t=Lambda(j, _top * j**-s), m=1)
    proof.have(
        Eq(_top * zeta(s), 1), by=[ranking.whole, ranking.series.at({i: 1}), total, term, same]
    )


basel = claim(
    "od.law.power.basel", "The paper's power law", Eq(_top, 6 / pi**2), [PowerLaw(s), Eq(s, 2)]
)


@basel.proof
def _(proof: Proof) -> None:
    value = proof.have(Eq(zeta(s), pi**2 / 6), "Euler")
    proof.have(Eq(_top, 6 / pi**2), by=[value, normalised])
