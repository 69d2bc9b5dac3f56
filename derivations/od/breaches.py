"""An envelope on F need be checked at one point only"""

from typing import Any

from sympy import Abs, Not, Rational, exp, floor, log

from gtproofs.derivations.od import envelopes, support
from gtproofs.derivations.od._shared import a, b, c, i, j, r, s, t, x, y, z
from gtproofs.derive import (
    Eq,
    Exists,
    F,
    IsDefined,
    Le,
    Lt,
    Proof,
    Witness,
    at_most,
    breach,
    breach_place,
    by_extremum,
    by_meaning,
    capped_rate,
    claim,
    equals,
    upper_rate,
)

_point, _place = breach(s, c, b, t), breach_place(s, c, b, t)


def _excess(point: Any) -> Any:
    return s * (F(point) - c * point**b)


def _trial(place: Any) -> Any:
    return t / (place + 1)


first = claim(
    "od.breach.defined",
    "The first of t/2, t/3, ... to breach an envelope",
    [IsDefined(_place), IsDefined(_point), Le(1, _place), Eq(_point, _trial(_place))],
    t > 0,
)


@first.proof
def _(proof: Proof) -> None:
    breaks = Lt(0, _excess(_trial(i)))
    some, goal = Exists(i, [Le(1, i), breaks]), IsDefined(_place)
    there = proof.have(goal, by=by_extremum(_place, "exists", i), where=[i >= 1, breaks])
    found = proof.have(goal, "if there is a breach", by=there, where=some)
    with proof.given(Not(some)):
        false = proof.have(Lt(0, 0), where=[i >= 1, breaks])
        none = proof.have(goal, "if there is none", by=[false, by_extremum(_place, "exists", 1)])
    exists = proof.have(goal, by=[found, none])
    whole = proof.have(Le(1, _place), by=[exists, by_extremum(_place, "is attained")])
    proof.have(Eq(_point, _trial(_place)), "by definition", by=[whole, *by_meaning(_point)])
    proof.have(Le(1, _place), by=whole)


inside = claim("od.breach", "The breach lies between 0 and t", Lt(0, _point, t), t > 0)


@inside.proof
def _(proof: Proof) -> None:
    for relation in inside.statement:
        proof.have(relation, by=first)


everywhere = claim(
    "od.breach.none",
    "An envelope that holds at the breach holds at t/2, t/3, ...",
    Le(_excess(_trial(j)), 0),
    [t > 0, j >= 1, Le(_excess(_point), 0)],
    witness=Witness({s: 0}),
)


@everywhere.proof
def _(proof: Proof) -> None:
    last = _trial(_place)
    both_ways = [
        support.monotone.at({x: low, y: high}) for low, high in ((_point, last), (last, _point))
    ]
    mass = proof.have(Eq(F(last), F(_point)), by=[first, *both_ways])
    power = proof.have(Eq(last**b, _point**b), by=first)
    holds = proof.have(Le(_excess(last), 0), by=[mass, power])
    proof.have(*everywhere.statement, by=[holds, by_extremum(_place, "is attained")])


_slack = exp(Abs(b))
nearby = claim(
    "od.breach.nearby",
    "Powers of numbers within a factor of 2",
    Le(z**b, _slack * x**b),
    [x > 0, z > 0, z <= 2 * x, x <= 2 * z],
)


@nearby.proof
def _(proof: Proof) -> None:
    ends = [proof.have(each) for each in Le(-1, log(z) - log(x), 1)]
    scaled = proof.have(Le(b * y, Abs(b)), where=Le(-1, y, 1))
    proof.chain(
        z**b,
        equals(exp(b * (log(z) - log(x))) * x**b),
        at_most(_slack * x**b, by=[*ends, scaled.at({y: log(z) - log(x)})]),
    )


_over, _under = breach(1, c, b, t), breach(-1, c, a, t)
ceiling = claim(
    "od.breach.ceiling",
    "A ceiling that holds at its breach bounds the lower rate",
    Le(b, capped_rate(r)),
    [t > 0, Le(F(_over), c * _over**b), b <= r],
    witness=Witness({b: 0}),
)


@ceiling.proof
def _(proof: Proof) -> None:
    factor, trial = (Abs(c) + 1) * _slack, _trial(j)
    with proof.given(x > 0, j >= 1, Le(x, trial, 2 * x)):
        there = proof.chain(
            F(x),
            at_most(F(trial), by=support.monotone.at({y: trial})),
            at_most(c * trial**b, by=everywhere.at({s: 1})),
            at_most((Abs(c) + 1) * trial**b),
            at_most(factor * x**b, by=nearby.at({z: trial})),
        )
    each = proof.have(
        Le(F(x), factor * x**b),
        "take the trial point just above x",
        by=there.at({j: floor(t / x) - 1}),
        where=Lt(0, x, t / 2),
    )
    proof.have(Le(b, capped_rate(r)), by=[each, envelopes.from_ceiling.at({c: factor, t: t / 2})])


floor_ = claim(
    "od.breach.floor",
    "A floor that holds at its breach bounds the upper rate",
    Le(upper_rate, a),
    [t > 0, c > 0, Le(c * _under**a, F(_under))],
    witness=Witness({c: Rational(1, 4), a: Rational(1, 2)}),
)


@floor_.proof
def _(proof: Proof) -> None:
    factor, trial = c / exp(Abs(a)), _trial(j)
    with proof.given(x > 0, j >= 1, Le(x / 2, trial, x)):
        there = proof.chain(
            factor * x**a,
            at_most(c * trial**a, by=nearby.at({z: x, x: trial, b: a})),
            at_most(F(trial), by=everywhere.at({s: -1, b: a})),
            at_most(F(x), by=support.monotone.at({x: trial, y: x})),
        )
    each = proof.have(
        Le(factor * x**a, F(x)),
        "take the trial point just below x",
        by=there.at({j: floor(t / x)}),
        where=Lt(0, x, t),
    )
    proof.have(Le(upper_rate, a), by=[each, envelopes.from_floor.at({c: factor})])
