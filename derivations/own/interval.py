"""The adaptive interval: its coverage"""

from typing import Any

from sympy import Piecewise, Sum

from gtproofs.derivations.own.interval_likelihood import LEVEL, delta, likelihood, too_unlikely
from gtproofs.derivations.own.interval_tilted import SIZES, tilted, too_tilted
from gtproofs.derivations.own.interval_weights import y
from gtproofs.derivations.painsky.confidence import InK
from gtproofs.derive import (
    Indicator,
    Le,
    Lt,
    Mean,
    Probability,
    Proof,
    at_most,
    claim,
    define,
    equals,
)
from gtproofs.occupancy.formulas import k, m, n, x

# The tests that are used, and the level of each, depend on n and k alone.
_CASES = (
    ([k <= 0], [(too_tilted, tilted)]),
    ([k > 0, k**5 <= n**2], [(too_tilted, tilted), (too_unlikely, likelihood)]),
    ([k > 0, k**5 > n**2], [(too_unlikely, likelihood)]),
)


def _events(tests: list[Any]) -> list[Any]:
    return [rejects(delta / len(tests)) for rejects, _ in tests]


def _count(tests: list[Any]) -> Any:
    return sum(map(Indicator, _events(tests)))


rejections = define(
    "rejections",
    [n, k, delta],
    Piecewise(
        *zip((_count(tests) for _, tests in _CASES), (k <= 0, k**5 <= n**2, True), strict=True)
    ),
    "R_{#2}(#3)",
)
_R = rejections(n, k, delta)


rare = claim(
    "own.interval.rejections",
    "The mean number of tests that reject M_k is at most delta",
    Le(Mean(_R), delta),
    [*SIZES, *LEVEL],
)


@rare.proof
def _(proof: Proof) -> None:
    for where, tests in _CASES:
        cited = [bound.at({delta: delta / len(tests)}) for _, bound in tests]
        proof.chain(
            Mean(_R),
            equals(sum(map(Probability, _events(tests))), "the mean is linear"),
            at_most(delta, by=cited),
            where=where,
        )


counted = claim("own.interval.rejections.sign", "A count is not negative", Le(0, _R), SIZES)


@counted.proof
def _(proof: Proof) -> None:
    signs = {compare: proof.have(Le(0, Indicator(compare(x, y)))) for compare in (Le, Lt)}
    for where, tests in _CASES:
        cited = [
            signs[Lt if event.rel_op == "<" else Le].at({x: event.lhs, y: event.rhs})
            for event in _events(tests)
        ]
        proof.chain(0, at_most(_count(tests), by=cited), equals(_R), where=where)


coverage = claim(
    "own.interval.coverage",
    "The adaptive interval covers M_k",
    Le(1 - delta, Probability(_R < 1)),
    [*SIZES, *LEVEL],
    remark="R_k counts the tests that reject the true M_k. The interval that estimate reports holds"
    " every value that no test rejects.",
)


@coverage.proof
def _(proof: Proof) -> None:
    markov = proof.have(Le(1 - y, Indicator(y < 1)), where=y >= 0)
    pointwise = []
    for where, tests in _CASES:
        count = _count(tests)
        sign = proof.chain(0, at_most(_R, by=counted), equals(count), where=where)
        relation = markov.relation.xreplace({y: count})
        pointwise.append(proof.have(relation, by=[sign, markov.at({y: count})], where=where))
    proof.chain(
        1 - delta,
        at_most(1 - Mean(_R), by=rare),
        at_most(Probability(_R < 1), "Markov's inequality, sample by sample", by=pointwise),
    )


_share = rejections(n, k, delta / m)
_all = Sum(InK(k) * _share, (k, 0, n))
_asked = Sum(InK(k), (k, 0, n))


together = claim(
    "own.interval.simultaneous",
    "The adaptive intervals cover several M_k at once",
    Le(1 - delta, Probability(_all < 1)),
    [n >= 1, m >= 1, Le(_asked, m), *LEVEL],
    remark="K is any subset of {0, ..., n} with at most m members that is fixed before the draws,"
    " given as the indices where a function chi is positive.",
)


@together.proof
def _(proof: Proof) -> None:
    index, level = Le(0, k, n), {delta: delta / m}
    chosen = proof.have(Le(0, InK(k)))
    each = proof.chain(
        Mean(InK(k) * _share),
        equals(InK(k) * Mean(_share)),
        at_most(delta / m * InK(k), by=[chosen, rare.at(level)]),
        where=index,
    )
    term = proof.have(Le(0, InK(k) * _share), by=[chosen, counted.at(level)], where=index)
    total = proof.have(Le(0, _all), "a count", by=term)
    proof.chain(
        1 - delta,
        at_most(1 - delta / m * _asked),
        at_most(
            1 - Sum(Mean(InK(k) * _share), (k, 0, n)), "each k has its share of delta", by=each
        ),
        equals(1 - Mean(_all), "the mean is linear"),
        at_most(Probability(_all < 1), "the union bound", by=total),
    )
