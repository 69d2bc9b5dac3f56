"""The probabilities in decreasing order, and their tails"""

from typing import Any

from sympy import Lambda, Mul, Piecewise, Sum, floor, oo

from gtproofs.derivations.od._shared import i, j, m, x
from gtproofs.derive import (
    Eq,
    F,
    Indicator,
    IsDefined,
    Le,
    Lt,
    Proof,
    at_most,
    by_distribution,
    by_extremum,
    by_meaning,
    claim,
    equals,
    probabilities,
    rank,
    ranked,
    tail,
    textbook,
)

p = probabilities
_chances = Lambda(j, p[j])


value = claim(
    "od.ranked",
    "The probabilities in decreasing order",
    [IsDefined(ranked(i)), Eq(ranked(i), p[i]), *Le(0, ranked(i + 1), ranked(i))],
    i >= 1,
)


@value.proof
def _(proof: Proof) -> None:
    here, after = by_meaning(ranked(i)), by_meaning(ranked(i + 1))
    for relation in value.statement:
        proof.have(relation, "by definition", by=[*here, *after, *by_distribution()[:2]])


decreasing = claim(
    "od.ranked.decreasing", "A later symbol is no likelier", Le(p[j], p[i]), Le(1, i, j)
)


@decreasing.proof
def _(proof: Proof) -> None:
    so_far = Le(p[j], p[i])
    base = proof.have(Le(p[i], p[i]))
    step = proof.have(Le(p[j + 1], p[i]), by=by_distribution()[1], where=so_far)
    proof.induction(so_far, j, i, base, step)


series = claim(
    "od.tail",
    "The tails converge",
    [IsDefined(tail(i)), Eq(tail(i), Sum(p[j], (j, i, oo))), Le(0, tail(i))],
    i >= 1,
)


@series.proof
def _(proof: Proof) -> None:
    rest = Sum(p[j], (j, i, oo))
    split = textbook("series in two parts", s=_chances, m=1, n=i)
    converges = proof.have(IsDefined(rest), "as the whole does", by=[by_distribution()[2], split])
    named = proof.have(Eq(tail(i), rest), "by definition", by=[converges, *by_meaning(tail(i))])
    order = textbook("series keeps order", s=Lambda(j, 0), t=_chances, m=i)
    sign = proof.have(Le(0, p[j]), by=by_distribution()[0], where=j >= 1)
    proof.have(Le(0, tail(i)), by=[named, sign, textbook("series of zero", m=i), order])
    proof.have(Eq(tail(i), rest), by=named)


whole = claim("od.tail.whole", "The whole mass is 1", Eq(tail(1), 1))


@whole.proof
def _(proof: Proof) -> None:
    proof.have(Eq(tail(1), 1), by=[series.at({i: 1}), by_distribution()[2]])


step = claim(
    "od.tail.step",
    "A tail is its first term and the next tail",
    [Eq(tail(i), ranked(i) + tail(i + 1)), Le(0, ranked(i)), Le(0, tail(i + 1))],
    i >= 1,
)


@step.proof
def _(proof: Proof) -> None:
    split = textbook("series in two parts", s=_chances, m=i, n=i + 1)
    only = textbook("sum of one term", s=_chances, n=i)
    proof.have(step.statement[0], by=[series, series.at({i: i + 1}), value, split, only])
    proof.have(Le(0, ranked(i)), by=value)
    proof.have(Le(0, tail(i + 1)), by=series.at({i: i + 1}))


_counted = Piecewise((Mul(p[j], Indicator(p[j] <= x), evaluate=False), p[j] > 0), (0, True))


def _split(proof: Proof, place: Any) -> Any:
    """F(x) as the part that the symbols before this place give, and the rest."""
    before, rest = Sum(_counted, (j, 1, place - 1)), Sum(_counted, (j, place, oo))
    split = textbook("series in two parts", s=Lambda(j, _counted), m=1, n=place)
    return before, rest, proof.have(Eq(F(x), before + rest), by=[*by_meaning(F(x)), split])


counted = claim(
    "od.accrual.counted",
    "F(x) counts the tail from any symbol that it counts",
    Le(tail(i), F(x)),
    [i >= 1, Le(ranked(i), x)],
)


@counted.proof
def _(proof: Proof) -> None:
    before, rest, split = _split(proof, i)
    each = proof.have(Le(p[j], _counted), by=[value, decreasing], where=j >= i)
    order = textbook("series keeps order", s=_chances, t=Lambda(j, _counted), m=i)
    later = proof.have(Le(tail(i), rest), "term by term", by=[series, split, each, order])
    proof.have(Le(tail(i), F(x)), by=[split, later, proof.have(Le(0, before))])


uncounted = claim(
    "od.accrual.uncounted",
    "F(x) counts nothing up to a symbol that it leaves out",
    Le(F(x), tail(i + 1)),
    [i >= 1, Lt(x, ranked(i))],
)


@uncounted.proof
def _(proof: Proof) -> None:
    before, rest, split = _split(proof, i + 1)
    none = proof.have(Le(_counted, 0), by=[value, decreasing.at({i: j, j: i})], where=Le(1, j, i))
    earlier = proof.have(Le(before, 0), by=none)
    each = proof.have(Le(_counted, p[j]), by=by_distribution()[0], where=j >= 1)
    order = textbook("series keeps order", s=Lambda(j, _counted), t=_chances, m=i + 1)
    later = proof.have(
        Le(rest, tail(i + 1)), "term by term", by=[series.at({i: i + 1}), split, each, order]
    )
    proof.have(Le(F(x), tail(i + 1)), by=[split, earlier, later])


harmonic = claim("od.ranked.harmonic", "The i-th probability", Le(i * ranked(i), 1), i >= 1)


@harmonic.proof
def _(proof: Proof) -> None:
    so_far = Le(m * ranked(m) + tail(m + 1), 1)
    base = proof.have(Le(ranked(1) + tail(2), 1), by=[whole, step.at({i: 1})])
    following = proof.chain(
        (m + 1) * ranked(m + 1) + tail(m + 2),
        equals(m * ranked(m + 1) + tail(m + 1), by=step.at({i: m + 1})),
        at_most(m * ranked(m) + tail(m + 1), by=value.at({i: m})),
        at_most(1),
        where=[so_far, m >= 1],
    )
    every = proof.induction(so_far, m, 1, base, following)
    proof.have(Le(i * ranked(i), 1), by=[every.at({m: i}), step])


rank_exists = claim("od.rank.defined", "Some probability is at most x", IsDefined(rank(x)), x > 0)


@rank_exists.proof
def _(proof: Proof) -> None:
    late = proof.have(Le(ranked(i), x), by=harmonic, where=[i >= 1, i * x >= 1])
    place = floor(1 / x) + 1
    proof.have(IsDefined(rank(x)), by=[late.at({i: place}), by_extremum(rank(x), "exists", place)])


before_rank = claim(
    "od.rank.before",
    "The symbol before i(x) is not counted",
    [Le(2, rank(x)), Lt(x, ranked(rank(x) - 1))],
    Lt(1, rank(x)),
)


@before_rank.proof
def _(proof: Proof) -> None:
    positive = proof.have(Lt(0, x), by=by_extremum(rank(x), "is attained"))
    first = by_extremum(rank(x), "is a bound", rank(x) - 1)
    proof.have(Lt(x, ranked(rank(x) - 1)), "i(x) is the first that is", by=[positive, first])


at_rank = claim(
    "od.rank",
    "F(x) is the tail from i(x)",
    [Le(1, rank(x)), Le(ranked(rank(x)), x), Eq(F(x), tail(rank(x)))],
    x > 0,
)


@at_rank.proof
def _(proof: Proof) -> None:
    place, attained = rank(x), by_extremum(rank(x), "is attained")
    first, small = (proof.have(each, by=attained) for each in at_rank.statement[:2])
    below = proof.have(Le(tail(place), F(x)), by=[first, small, counted.at({i: place})])
    everything = proof.chain(
        F(x),
        at_most(1),
        equals(tail(1), by=whole),
        equals(tail(place), by=first),
        where=Le(place, 1),
    )
    rest = proof.have(
        Le(F(x), tail(place)), by=[before_rank, uncounted.at({i: place - 1})], where=Lt(1, place)
    )
    proof.have(Eq(F(x), tail(place)), by=[below, everything, rest])
    for relation in at_rank.statement[:2]:
        proof.have(relation, by=attained)
