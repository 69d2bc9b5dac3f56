"""Power laws (section II)"""

from typing import Any

from sympy import Rational, pi, sqrt

from gtproofs.derivations.od._shared import (
    by_ceiling,
    by_floor,
    s,
    x,
)
from gtproofs.derivations.od.ranking import at_rank
from gtproofs.derivations.od.rates import both_rates
from gtproofs.derive import (
    Eq,
    F,
    Le,
    Lt,
    PowerLaw,
    Proof,
    at_most,
    by_definition,
    capped_rate,
    claim,
    equals,
    less_than,
    lower_rate,
    rank,
    ranked,
    upper_rate,
)

_law = [PowerLaw(s), s > 1]
_rate, _top, _place = 1 - 1 / s, ranked(1), rank(x)
_crossing = (_top / x) ** (1 / s)


def _counted(proof: Proof) -> Any:
    return proof.chain(
        _top * _place**-s,
        equals(ranked(_place), by=[at_rank, *by_definition("power law", s, _place)]),
        at_most(x, "the symbol i(x) is counted", by=at_rank),
    )


leading = claim(
    "od.power.leading",
    "The largest probability of a power law",
    Le((s - 1) / s, _top, 1),
    _law,
    remark="The power law with exponent s > 1 has p_i = p_1/i^s for every i >= 1.",
)


@leading.proof
def _(proof: Proof) -> None:
    whole = by_definition("whole mass")
    proof.have(
        Le((s - 1) / s, _top),
        "the integral test",
        by=[*whole, *by_definition("integral test", s, 1)],
    )
    proof.have(Le(_top, 1), by=[*whole, *by_definition("tail", 1)])


crossing = claim(
    "od.power.rank",
    "Where a power law falls below x",
    [Le(_crossing, _place), Lt(_place, 1 + _crossing)],
    [*_law, x > 0],
)


@crossing.proof
def _(proof: Proof) -> None:
    positive = proof.have(Lt(0, _top), by=leading)
    first = proof.have(Le(1, _place), by=at_rank)
    counted = proof.have(Le(_top / x, _place**s), by=[first, _counted(proof)])
    proof.have(Le(_crossing, _place), "take roots", by=[positive, first, counted])
    later = Lt(1, _place)
    before = proof.have(
        Lt((_place - 1) ** s, _top / x),
        "the symbol before is not",
        by=[*by_definition("before the rank", x), *by_definition("power law", s, _place - 1)],
        where=later,
    )
    proof.have(Lt(_place, 1 + _crossing), "take roots", by=[positive, before], where=later)
    proof.have(
        Lt(_place, 1 + _crossing), "there is no symbol before", by=positive, where=Le(_place, 1)
    )


_integral = _top * _place ** (1 - s) / (s - 1)


integral = claim(
    "od.power.integral",
    "The accrual function of a power law as an integral",
    Le(_integral, F(x), x + _integral),
    [*_law, x > 0],
)


@integral.proof
def _(proof: Proof) -> None:
    term = ranked(_place)
    area = term * _place / (s - 1)
    value = proof.have(Eq(area, _integral), by=[at_rank, *by_definition("power law", s, _place)])
    test = (at_rank, *by_definition("integral test", s, _place))
    proof.chain(_integral, equals(area, by=value), at_most(F(x), "the integral test", by=test))
    proof.chain(
        F(x),
        at_most(term + area, "the integral test", by=test),
        at_most(x + area, "the symbol i(x) is counted", by=at_rank),
        equals(x + _integral, by=value),
    )


envelope = claim(
    "od.power.envelope",
    "The accrual function of a power law",
    Le(x**_rate / (s * 2 ** (s - 1)), F(x), x**_rate / _rate),
    [*_law, x > 0, x <= 1],
)


@envelope.proof
def _(proof: Proof) -> None:
    positive = proof.have(Lt(0, _top), by=leading)
    proof.chain(
        x**_rate / (s * 2 ** (s - 1)),
        equals((2 * x ** (-1 / s)) ** (1 - s) / s),
        at_most(
            _place ** (1 - s) / s,
            by=[
                at_rank,
                proof.chain(
                    _place,
                    less_than(1 + _crossing, by=crossing),
                    at_most(1 + x ** (-1 / s), by=[positive, leading]),
                    at_most(2 * x ** (-1 / s)),
                ),
            ],
        ),
        at_most(_integral, by=[at_rank, leading]),
        at_most(F(x), by=integral),
    )
    proof.chain(
        F(x),
        at_most(x + _integral, by=integral),
        at_most(x + _top * _crossing ** (1 - s) / (s - 1), by=[positive, crossing]),
        equals(x + _top ** (1 / s) * x**_rate / (s - 1), by=positive),
        at_most(x + x**_rate / (s - 1), by=[positive, leading]),
        at_most(x**_rate / _rate),
    )


rates = claim(
    "od.power.rate",
    "The accrual rate of a power law",
    [Eq(lower_rate, _rate), Eq(upper_rate, _rate)],
    _law,
    remark="So every rate between 0 and 1 occurs, and the conditions of Theorem 1 can be met.",
)


@rates.proof
def _(proof: Proof) -> None:
    cap = _rate + 1
    low = proof.have(Le(_rate, capped_rate(cap)), by=by_ceiling(envelope, 1 / _rate, _rate, 1, cap))
    high = proof.have(
        Le(upper_rate, _rate), by=by_floor(envelope, 1 / (s * 2 ** (s - 1)), _rate, 1)
    )
    both_rates(proof, _rate, low, high)


_root, _half = sqrt(6 * x) / pi, Rational(1, 2)


example = claim(
    "od.ex.power",
    "The power law 6/(pi i)^2 has accrual rate 1/2",
    [*Le(_root - x, F(x), _root + x), Eq(lower_rate, _half), Eq(upper_rate, _half)],
    [PowerLaw(2), x > 0],
    remark="The paper's constant C is sqrt(6)/pi, and its approximation is good to within x.",
)


@example.proof
def _(proof: Proof) -> None:
    top, z = by_definition("Basel", 2), sqrt(6 / x) / pi
    there = sqrt(_top / x)
    value = proof.have(Eq(there, z), "p_1 is 6/pi^2", by=top)
    after = proof.chain(z, equals(there, by=value), at_most(_place, by=crossing.at({s: 2})))
    before = proof.chain(
        _place, less_than(1 + there, by=crossing.at({s: 2})), equals(1 + z, by=value)
    )
    area, exact = 6 / (pi**2 * _place), _top / _place
    same = proof.have(Eq(exact, area), by=[*top, at_rank])
    proof.chain(
        _root - x,
        at_most(6 / (pi**2 * (1 + z))),
        at_most(area, by=[after, before]),
        equals(exact, by=same),
        at_most(F(x), "the sum is at least the integral", by=integral.at({s: 2})),
    )
    proof.chain(
        F(x),
        at_most(x + exact, "and exceeds it by at most its first term", by=integral.at({s: 2})),
        equals(x + area, by=same),
        at_most(_root + x, by=after),
    )
    for rate in (lower_rate, upper_rate):
        proof.have(Eq(rate, _half), by=rates.at({s: 2}))
