"""The geometric distribution (section II)"""

from gtproofs.derivations.od import laws, ranking
from gtproofs.derivations.od._shared import by_ceiling, by_floor, i, q, x
from gtproofs.derivations.od.rates import both_rates
from gtproofs.derive import (
    Eq,
    F,
    Geometric,
    Le,
    Lt,
    Proof,
    at_most,
    by_definition,
    capped_rate,
    claim,
    equals,
    lower_rate,
    rank,
    ranked,
    tail,
    upper_rate,
)

_law = [Geometric(q), Lt(0, q, 1)]
_place = rank(x)
_ranking = (ranking.at_rank, laws.geometric.at({i: _place}))


ceiling = claim(
    "od.ex.geometric.upper",
    "The geometric accrual function from above",
    Le(F(x), x / q),
    [*_law, x > 0],
)


@ceiling.proof
def _(proof: Proof) -> None:
    proof.chain(
        F(x),
        equals(ranked(_place) / q, "a geometric series", by=_ranking),
        at_most(x / q, by=_ranking),
    )


floor = claim(
    "od.ex.geometric.lower",
    "The geometric accrual function from below",
    Lt((1 - q) * x / q, F(x)),
    [*_law, x > 0, x <= q],
)


@floor.proof
def _(proof: Proof) -> None:
    series = proof.have(Eq(F(x), (1 - q) ** (_place - 1)), "a geometric series", by=_ranking)
    first = proof.have(Le(1, _place), by=_ranking)
    floor = Lt((1 - q) * x / q, F(x))
    proof.have(floor, "every symbol is counted", by=[first, series], where=Le(_place, 1))
    before = proof.have(
        Lt(x, (1 - q) ** (_place - 2) * q),
        "the symbol before is not counted",
        by=[*by_definition("before the rank", x), *by_definition("geometric", q, _place - 1)],
        where=Lt(1, _place),
    )
    proof.have(floor, by=[before, series], where=Lt(1, _place))


example = claim(
    "od.ex.geometric",
    "The geometric distribution has accrual rate 1",
    [Eq(F(ranked(i)), ranked(i) / q), Eq(lower_rate, 1), Eq(upper_rate, 1)],
    [*_law, i >= 1],
)


@example.proof
def _(proof: Proof) -> None:
    atom, series = ranked(i), by_definition("geometric", q, i)
    positive = proof.have(Lt(0, atom), by=series)
    counted = proof.chain(
        atom / q,
        equals(tail(i), "a geometric series", by=series),
        at_most(F(atom), by=by_definition("accrued", i, atom)),
    )
    proof.have(Eq(F(atom), atom / q), by=[counted, positive, ceiling.at({x: atom})])
    low = proof.have(Le(1, capped_rate(2)), "F(x) <= x/q", by=by_ceiling(ceiling, 1 / q, 1, q, 2))
    high = proof.have(Le(upper_rate, 1), "F(x) > (1-q)x/q", by=by_floor(floor, (1 - q) / q, 1, q))
    both_rates(proof, 1, low, high)
