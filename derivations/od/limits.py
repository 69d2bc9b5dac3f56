"""The accrual rates as a liminf and a limsup"""

from typing import Any

from sympy import Min

from gtproofs.derivations.od._shared import a, b, c, x
from gtproofs.derive import (
    Eq,
    F,
    IsDefined,
    Le,
    Lt,
    Proof,
    above_until,
    at_most,
    below_until,
    by_extremum,
    capped_rate,
    claim,
    less_than,
    lower_rate,
    upper_rate,
)

_x_1, _x_2, _cap = above_until(a), below_until(b), capped_rate(c)

reach_below, reach_above = (
    claim(f"od.until.{name}.range", title, [IsDefined(reach), *Le(0, reach, 1)])
    for name, title, reach in (
        ("below", "How far from 0 F stays below a power", _x_2),
        ("above", "How far from 0 F stays above a power", _x_1),
    )
)


def _between_0_and_1(proof: Proof, reach: Any) -> None:
    exists = proof.have(
        IsDefined(reach), "0 is such a point", by=by_extremum(reach, "exists", 0, 1)
    )
    proof.have(Le(0, reach), by=[exists, by_extremum(reach, "is a bound", 0)])
    proof.have(Le(reach, 1), by=[exists, by_extremum(reach, "is the best bound", 1)])


reach_below.proof(lambda proof: _between_0_and_1(proof, _x_2))
reach_above.proof(lambda proof: _between_0_and_1(proof, _x_1))

below = claim("od.until.below", "F is below the power up to x_2", Lt(F(x), x**b), Lt(0, x, _x_2))
above = claim("od.until.above", "F is above the power up to x_1", Lt(x**a, F(x)), Lt(0, x, _x_1))


def _as_it_is_further_on(proof: Proof, reach: Any, relation: Any) -> None:
    proof.have(relation, "it holds up to some t > x", by=by_extremum(reach, "is approached", x))


below.proof(lambda proof: _as_it_is_further_on(proof, _x_2, *below.statement))
above.proof(lambda proof: _as_it_is_further_on(proof, _x_1, *above.statement))


ordered = claim(
    "od.until.ordered",
    "A smaller exponent gives a larger power",
    [Le(below_until(a), below_until(b)), Le(above_until(b), above_until(a))],
    b <= a,
)


@ordered.proof
def _(proof: Proof) -> None:
    powers = proof.have(Le(x**a, x**b), where=[x > 0, x <= 1])
    for reach, further, ends, known, wanted in (
        (below_until(a), _x_2, reach_below.at({b: a}), below.at({b: a}), Lt(F(x), x**b)),
        (above_until(b), _x_1, reach_above.at({a: b}), above.at({a: b}), Lt(x**a, F(x))),
    ):
        each = proof.have(wanted, by=[ends, known, powers], where=Lt(0, x, reach))
        proof.have(Le(reach, further), by=[ends, each, by_extremum(further, "is a bound", reach)])


negative = claim("od.until.negative", "F is below every negative power", Le(1, _x_2), b < 0)


@negative.proof
def _(proof: Proof) -> None:
    each = proof.chain(F(x), at_most(1), less_than(x**b), where=Lt(0, x, 1))
    proof.have(Le(1, _x_2), by=[each, by_extremum(_x_2, "is a bound", 1)])


capped = claim("od.cap", "The capped rate is always finite", [IsDefined(_cap), Le(_cap, c)])


@capped.proof
def _(proof: Proof) -> None:
    low = Min(c, -1, evaluate=False)
    exists = proof.have(
        IsDefined(_cap), by=[negative.at({b: low}), by_extremum(_cap, "exists", low, c)]
    )
    proof.have(Le(_cap, c), by=[exists, by_extremum(_cap, "is the best bound", c)])


under = claim(
    "od.rate.under",
    "F is eventually below any power under the lower rate",
    [Lt(0, _x_2), Le(_x_2, 1)],
    Lt(b, _cap),
)


@under.proof
def _(proof: Proof) -> None:
    nearer = proof.have(Lt(0, _x_2), by=ordered, where=[Lt(b, a), Lt(0, below_until(a))])
    proof.have(Lt(0, _x_2), by=[nearer, by_extremum(_cap, "is approached", b)])
    proof.have(Le(_x_2, 1), by=reach_below)


over = claim(
    "od.rate.over",
    "F is eventually above any power over the upper rate",
    [Lt(0, _x_1), Le(_x_1, 1)],
    Lt(upper_rate, a),
)


@over.proof
def _(proof: Proof) -> None:
    nearer = proof.have(Lt(0, _x_1), by=ordered, where=[Lt(b, a), Lt(0, above_until(b))])
    proof.have(Lt(0, _x_1), by=[nearer, by_extremum(upper_rate, "is approached", a)])
    proof.have(Le(_x_1, 1), by=reach_above)


def _at_most(proof: Proof, ceiling: Any, each: Any) -> Any:
    """The lower rate is finite, if `each` puts the ceiling over every b with x_2(b) > 0."""
    exists = proof.have(
        IsDefined(lower_rate),
        by=[negative.at({b: -1}), each, by_extremum(lower_rate, "exists", -1, ceiling)],
    )
    best = by_extremum(lower_rate, "is the best bound", ceiling)
    return proof.have(Le(lower_rate, ceiling), by=[exists, each, best])


def _cap_is_lower(proof: Proof, *finite: Any) -> Any:
    each = proof.have(
        Le(b, lower_rate), by=[*finite, by_extremum(lower_rate, "is a bound", b)], where=Lt(0, _x_2)
    )
    best = by_extremum(_cap, "is the best bound", lower_rate)
    return proof.have(Le(_cap, lower_rate), by=[*finite, each, best])


unreached = claim(
    "od.cap.unreached", "A cap that is not reached", Eq(lower_rate, _cap), Lt(_cap, c)
)


@unreached.proof
def _(proof: Proof) -> None:
    with proof.given(Lt(0, _x_2)):
        low = proof.have(
            Le(b, c),
            "or else the cap would be reached",
            by=[ordered.at({a: b, b: c}), by_extremum(_cap, "is a bound", c)],
        )
        each = proof.have(Le(b, _cap), by=[low, by_extremum(_cap, "is a bound", b)])
    high = _at_most(proof, _cap, each)
    proof.have(Eq(lower_rate, _cap), by=[high, _cap_is_lower(proof, high)])


finite = claim(
    "od.cap.finite",
    "The cap of a finite rate",
    Eq(_cap, Min(lower_rate, c, evaluate=False)),
    IsDefined(lower_rate),
)


@finite.proof
def _(proof: Proof) -> None:
    proof.have(*finite.statement, by=[_cap_is_lower(proof), capped, unreached])


order = claim(
    "od.rate.order",
    "The lower rate is at most the upper",
    Le(lower_rate, upper_rate),
    IsDefined(upper_rate),
)


@order.proof
def _(proof: Proof) -> None:
    with proof.given(Lt(0, _x_2)):
        with proof.given(Lt(0, _x_1)):
            powers = proof.have(
                Le(b, a),
                "x^a < F(x) < x^b",
                by=[reach_below, below, above],
                where=[x > 0, x < _x_1, x < _x_2],
            )
            apart = proof.have(Le(b, a), by=powers.at({x: _x_1 * _x_2 / (_x_1 + _x_2)}))
        each = proof.have(
            Le(b, upper_rate), by=[apart, by_extremum(upper_rate, "is the best bound", b)]
        )
    _at_most(proof, upper_rate, each)
