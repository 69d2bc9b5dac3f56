"""The accrual rates from an envelope on F"""

from typing import Any

from sympy import Rational

from gtproofs.derivations.od import limits
from gtproofs.derivations.od._shared import a, alpha, b, beta, c, r, t, x, z
from gtproofs.derive import (
    F,
    ForAll,
    IsDefined,
    Le,
    Lt,
    Proof,
    Witness,
    above_until,
    at_most,
    below_until,
    by_extremum,
    capped_rate,
    claim,
    equals,
    less_than,
    upper_rate,
)

_near_0 = Lt(0, x, t)
_ceiling, _floor = ForAll(x, Le(F(x), c * x**b), _near_0), ForAll(x, Le(c * x**a, F(x)), _near_0)

_POWER_FLOOR = {c: Rational(1, 4), a: Rational(1, 2)}  # that of the power law of exponent 2

root = claim(
    "od.envelope.root",
    "A positive power tends to 0",
    Lt(x**a, c),
    [a > 0, c > 0, *Lt(0, x, c ** (1 / a))],
)

under_ceiling = claim(
    "od.envelope.below",
    "How far a ceiling keeps F below a lower power",
    Le(z, below_until(beta)),
    [_ceiling, c > 0, beta < b, Le(0, z, t), z <= 1, Le(z, (1 / c) ** (1 / (b - beta)))],
    witness=Witness({c: 2, b: 1, beta: 0, z: 0}),
)


@under_ceiling.proof
def _(proof: Proof) -> None:
    with proof.given(Lt(0, x, z)):
        small = proof.have(Lt(x ** (b - beta), 1 / c), by=root.at({a: b - beta, c: 1 / c}))
        each = proof.chain(
            F(x),
            at_most(c * x**b),
            equals(c * x ** (b - beta) * x**beta),
            less_than(x**beta, by=small),
        )
    proof.have(Le(z, below_until(beta)), by=[each, by_extremum(below_until(beta), "is a bound", z)])


over_floor = claim(
    "od.envelope.above",
    "How far a floor keeps F above a higher power",
    Le(z, above_until(alpha)),
    [_floor, c > 0, a < alpha, Le(0, z, t), z <= 1, Le(z, c ** (1 / (alpha - a)))],
    witness=Witness({**_POWER_FLOOR, alpha: 1, z: 0}),
)


@over_floor.proof
def _(proof: Proof) -> None:
    with proof.given(Lt(0, x, z)):
        small = proof.have(Lt(x ** (alpha - a), c), by=root.at({a: alpha - a}))
        each = proof.chain(
            x**alpha,
            equals(x ** (alpha - a) * x**a),
            less_than(c * x**a, by=small),
            at_most(F(x)),
        )
    reach = above_until(alpha)
    proof.have(Le(z, reach), by=[each, by_extremum(reach, "is a bound", z)])


def _is_positive(proof: Proof, reach: Any, lemma: Any, end: Any) -> Any:
    """`lemma` puts the reach beyond each z that is at most t, 1 and this end."""
    some = proof.have(Lt(0, reach), by=lemma, where=[z > 0, z <= t, z <= 1, Le(z, end)])
    return proof.have(Lt(0, reach), by=some.at({z: 1 / (1 + 1 / t + 1 / end)}))


from_ceiling = claim(
    "od.envelope.ceiling",
    "A ceiling on F bounds the lower rate",
    Le(b, capped_rate(r)),
    [_ceiling, c > 0, t > 0, b <= r],
    witness=Witness({c: 2, b: 1}),
)


@from_ceiling.proof
def _(proof: Proof) -> None:
    cap = capped_rate(r)
    with proof.given(beta < b):
        below = _is_positive(proof, below_until(beta), under_ceiling, (1 / c) ** (1 / (b - beta)))
        each = proof.have(Le(beta, cap), by=[below, by_extremum(cap, "is a bound", beta)])
    proof.have(Le(b, cap), "beta < b is arbitrary", by=each.at({beta: (b + cap) / 2}))


from_floor = claim(
    "od.envelope.floor",
    "A floor under F bounds the upper rate",
    Le(upper_rate, a),
    [_floor, c > 0, t > 0],
    witness=Witness(_POWER_FLOOR),
)


@from_floor.proof
def _(proof: Proof) -> None:
    with proof.given(a < alpha):
        above = _is_positive(proof, above_until(alpha), over_floor, c ** (1 / (alpha - a)))
    with proof.given(Lt(0, above_until(b))):
        with proof.given(Lt(0, x, above_until(b))):
            small = proof.chain(x**b, less_than(F(x), by=limits.above.at({a: b})), at_most(1))
            there = proof.have(Le(0, b), by=[small, limits.reach_above.at({a: b})])
        sign = proof.have(Le(0, b), "as F is at most 1", by=there.at({x: above_until(b) / 2}))
    exists = proof.have(
        IsDefined(upper_rate),
        by=[above.at({alpha: a + 1}), sign, by_extremum(upper_rate, "exists", a + 1, 0)],
    )
    bound = by_extremum(upper_rate, "is a bound", alpha)
    each = proof.have(Le(upper_rate, alpha), by=[exists, above, bound], where=a < alpha)
    halfway = each.at({alpha: (a + upper_rate) / 2})
    proof.have(Le(upper_rate, a), "alpha > a is arbitrary", by=[exists, halfway])
