"""The least probability, and the accrual function near 0"""

from sympy import Lambda, Min, Not, Rational, Sum

from gtproofs.derivations.od import ranking
from gtproofs.derivations.od._shared import epsilon, i, j, m, t, u, x, y
from gtproofs.derivations.od.ranking import p
from gtproofs.derive import (
    Eq,
    Exists,
    F,
    Indicator,
    IsDefined,
    Le,
    Lt,
    Occurs,
    Proof,
    SymbolSum,
    at_most,
    by_distribution,
    by_extremum,
    by_meaning,
    claim,
    equals,
    negligible,
    p_min,
    pu,
    ranked,
    tail,
    textbook,
)

monotone = claim("od.accrual.monotone", "F is monotone", Le(0, F(x), F(y), 1), x <= y)

top = claim("od.ranked.top", "The largest probability is positive", Lt(0, ranked(1), 2))


@top.proof
def _(proof: Proof) -> None:
    nothing = proof.have(Le(F(0), 0))
    proof.have(Lt(0, ranked(1)), by=[ranking.whole, nothing, ranking.counted.at({i: 1, x: 0})])
    proof.have(Lt(ranked(1), 2), by=ranking.harmonic.at({i: 1}))


infimum = claim(
    "od.support",
    "The positive probabilities have an infimum",
    [IsDefined(p_min), *Le(0, p_min, ranked(1))],
)


@infimum.proof
def _(proof: Proof) -> None:
    first = ranking.value.at({i: 1})
    occurs = proof.have(Occurs(p[1]), by=[top, first])
    with proof.given(Occurs(x)):
        sign = proof.have(Le(0, x), by=by_meaning(Occurs(x)))
    exists = proof.have(IsDefined(p_min), by=[occurs, sign, by_extremum(p_min, "exists", p[1], 0)])
    proof.have(Le(0, p_min), by=[exists, sign, by_extremum(p_min, "is the best bound", 0)])
    bound = by_extremum(p_min, "is a bound", p[1])
    proof.have(Le(p_min, ranked(1)), by=[exists, occurs, first, bound])


least = claim(
    "od.support.least",
    "No symbol is rarer than the least probability",
    [*Le(0, p_min, 1), Eq(SymbolSum(pu * Indicator(pu < p_min)), 0)],
)


@least.proof
def _(proof: Proof) -> None:
    proof.have(Le(0, p_min), by=infimum)
    proof.have(Le(p_min, 1), by=[infimum, ranking.harmonic.at({i: 1})])
    proof.have(least.statement[2], "term by term", by=by_extremum(p_min, "is a bound", pu))


infinite = claim(
    "od.support.infinite",
    "If their infimum is 0, all the probabilities are positive",
    Lt(0, ranked(i)),
    [i >= 1, Le(p_min, 0)],
)


@infinite.proof
def _(proof: Proof) -> None:
    so_far = Lt(0, p[m])
    base = proof.have(Lt(0, p[1]), by=[top, ranking.value.at({i: 1})])
    with proof.given(so_far, m >= 1):
        with proof.given(u >= 1, Lt(0, p[u], p[m])):
            later = proof.have(Lt(m, u), by=ranking.decreasing.at({i: u, j: m}))
            above = proof.have(Lt(0, p[m + 1]), by=[later, ranking.decreasing.at({i: m + 1, j: u})])
        rarer = proof.have(
            Lt(0, p[m + 1]), by=[above, *by_meaning(Occurs(x))], where=[Occurs(x), Lt(x, p[m])]
        )
        step = proof.have(
            Lt(0, p[m + 1]),
            "some symbol is rarer still",
            by=[rarer, by_extremum(p_min, "is approached", p[m])],
        )
    every = proof.induction(so_far, m, 1, base, step)
    proof.have(Lt(0, ranked(i)), by=[every.at({m: i}), ranking.value])


head = claim(
    "od.accrual.head",
    "The accrual function against the tails",
    Le(F(x), (i - 1) * x + tail(i)),
    [x > 0, i >= 1],
)


@head.proof
def _(proof: Proof) -> None:
    so_far = Le(F(x), (j - 1) * x + tail(j))
    base = proof.chain(F(x), at_most(1), equals(tail(1), by=ranking.whole))
    step = proof.have(
        Le(F(x), j * x + tail(j + 1)),
        "the symbol j either adds at most x, or is not counted",
        by=[ranking.step.at({i: j}), ranking.uncounted.at({i: j})],
        where=[so_far, j >= 1],
    )
    every = proof.induction(so_far, j, 1, base, step)
    proof.have(Le(F(x), (i - 1) * x + tail(i)), by=every.at({j: i}))


_some_tail = Exists(i, [Le(1, i), Le(tail(i), epsilon)])
vanishing = claim("od.tail.vanishing", "The tails tend to 0", _some_tail, Lt(0, epsilon, 1))


@vanishing.proof
def _(proof: Proof) -> None:
    partial, chances = Sum(p[j], (j, 1, m)), Lambda(j, p[j])
    with proof.given(Not(_some_tail)):
        false = proof.have(Lt(0, 0), "suppose not", where=[i >= 1, Le(tail(i), epsilon)])
        large = proof.have(Lt(epsilon, tail(m + 1)), by=false.at({i: m + 1}), where=m >= 0)
        split = textbook("series in two parts", s=chances, m=1, n=m + 1)
        rest = [large, by_distribution()[2], ranking.series.at({i: m + 1}), split]
        some = proof.have(Le(partial, 1 - epsilon), by=rest, where=m >= 0)
        none = proof.have(
            Le(partial, 1 - epsilon), by=textbook("empty sum", s=chances, m=1, n=m), where=m < 0
        )
        bounded = textbook("bounded series", s=chances, m=1, c=1 - epsilon)
        short = proof.have(Le(partial, 1 - epsilon), "in both cases", by=[some, none])
        sign, _, whole = by_distribution()
        absurd = proof.have(Lt(0, 0), "the whole is 1", by=[short, sign, whole, bounded])
    proof.have(_some_tail, by=absurd)


_cut = negligible(epsilon)
threshold = claim(
    "od.accrual.threshold",
    "How far from 0 F stays small",
    [IsDefined(_cut), Le(_cut, Rational(1, 2))],
    epsilon > 0,
)


@threshold.proof
def _(proof: Proof) -> None:
    half, origin = Rational(1, 2), proof.have(Le(F(0), epsilon))
    exists = proof.have(IsDefined(_cut), by=[origin, by_extremum(_cut, "exists", 0, half)])
    proof.have(Le(_cut, half), by=[exists, by_extremum(_cut, "is the best bound", half)])


small = claim(
    "od.accrual.negligible",
    "F tends to 0",
    [Lt(0, _cut), Le(_cut, 1), Le(F(_cut), epsilon)],
    epsilon > 0,
)


@small.proof
def _(proof: Proof) -> None:
    share = Min(epsilon, 1, evaluate=False) / 2
    with proof.given(i >= 1, Le(tail(i), y), Lt(0, 2 * y), Le(2 * y, epsilon), Le(2 * y, 1)):
        point = y / (2 * i)
        little = proof.have(Le(F(2 * point), epsilon), by=head.at({x: 2 * point}))
        inside = proof.have(Lt(0, _cut), by=[little, by_extremum(_cut, "is a bound", point)])
    positive = proof.have(
        Lt(0, _cut),
        "some tail is small",
        by=[inside.at({y: share}), vanishing.at({epsilon: share})],
    )
    beyond = proof.have(
        Le(F(_cut), epsilon),
        by=monotone.at({x: _cut, y: 2 * t}),
        where=[Le(F(2 * t), epsilon), Lt(_cut / 2, t)],
    )
    near = by_extremum(_cut, "is approached", _cut / 2)
    proof.have(Le(F(_cut), epsilon), by=[positive, beyond, near])
    proof.have(Lt(0, _cut), by=positive)
    proof.have(Le(_cut, 1), by=threshold)
