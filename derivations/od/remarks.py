"""Remarks (section III-C)"""

from typing import Any

from sympy import exp, log

from gtproofs.derivations.od import geometric, lemma, rates
from gtproofs.derivations.od._shared import (
    beta,
    by_ceiling,
    gamma,
    j,
    mean,
    n,
    q,
    x,
    y,
)
from gtproofs.derivations.od.theorem1 import close
from gtproofs.derive import (
    Eq,
    F,
    Geometric,
    Indicator,
    Le,
    Lt,
    Proof,
    Sup,
    SymbolSum,
    at_most,
    below_sup,
    by_definition,
    by_rule,
    capped_rate,
    claim,
    define,
    equals,
    less_than,
    lower_rate,
    p_min,
    pu,
    rank,
    reals,
)

x_0 = reals("x_0")
_excess = Sup(F(y) - gamma * y, y, 0, x_0)
LINEAR = [Le(_excess, 0), gamma > 0, x_0 > 0, x_0 <= 1]

linear = claim(
    "od.remark.linear",
    "A linear ceiling on the accrual function",
    Le(F(x), gamma * x),
    [*LINEAR, Le(0, x, x_0)],
    remark="The condition on the supremum says that F(x) <= gamma x for every x up to x_0.",
)


@linear.proof
def _(proof: Proof) -> None:
    proof.have(Le(F(x), gamma * x), by=by_rule(below_sup, _excess, x))


straddle = claim(
    "od.remark.straddle",
    "The case that the corollaries leave open",
    Eq(lower_rate, 1),
    [*LINEAR, Eq(p_min, 0)],
    remark="The upper rate is then at least 1, so neither corollary applies. The open case thus"
    " holds every distribution of infinite support with F(x) <= gamma x near 0.",
)


@straddle.proof
def _(proof: Proof) -> None:
    low = proof.have(
        Le(1, capped_rate(2)), "F(x) <= gamma x", by=by_ceiling(linear, gamma, 1, x_0, 2)
    )
    high = proof.have(Le(lower_rate, 1), "the support is infinite", by=rates.at_most_one)
    proof.have(Eq(lower_rate, 1), by=[low, high, *by_definition("cap of a finite rate", 2)])


logarithmic = claim(
    "od.remark.log",
    "A linear ceiling gives the order log(n)/n",
    Lt(mean, (1 + gamma * log(n)) / n),
    [*LINEAR, n >= 2, n > 3 / x_0**2],
    remark="The logarithm can be dropped: see od.remark.log.sharp.",
)


@logarithmic.proof
def _(proof: Proof) -> None:
    point = log(n) / n
    small = proof.have(Lt(point, x_0), "n is past the threshold", by=close.at({beta: 1, x: x_0}))
    missed = proof.chain(
        (1 - y) ** n,
        at_most(exp(-n * y), by=lemma.unseen),
        at_most(1 / n),
        where=[y > 0, y <= 1, n * y >= log(n)],
    )
    proof.chain(
        mean,
        less_than(
            (1 - point) ** n + F(point),
            "the Lemma at y = log(n)/n",
            by=[small, lemma.upper.at({y: point})],
        ),
        at_most(1 / n + F(point), by=[small, missed.at({y: point})]),
        at_most((1 + gamma * log(n)) / n, by=[small, linear.at({x: point})]),
    )


geometric_ceiling = claim(
    "od.remark.log.geometric",
    "The geometric distribution has such a ceiling, and infinite support",
    [Le(Sup(F(x) - x / q, x, 0, 1), 0), Eq(p_min, 0)],
    [Geometric(q), Lt(0, q, 1)],
)


@geometric_ceiling.proof
def _(proof: Proof) -> None:
    positive = proof.have(Le(F(x), x / q), by=geometric.ceiling, where=x > 0)
    origin = proof.have(Le(F(x), 0), "nothing has accrued at 0", where=x <= 0)
    proof.have(Le(Sup(F(x) - x / q, x, 0, 1), 0), by=[positive, origin])
    point, finite = p_min / 2, Lt(0, p_min)
    absurd = proof.chain(
        0,
        less_than((1 - q) ** (rank(point) - 1), "suppose that the support is finite"),
        equals(
            F(point),
            by=[*by_definition("rank", point), *by_definition("geometric", q, rank(point))],
        ),
        at_most(0, by=rates.vanishing.at({x: point})),
        where=finite,
    )
    proof.have(Eq(p_min, 0), by=[absurd, *by_definition("least probability")[:1]])


_slope = gamma + 1 / x_0
rare_mean = define(
    "H",
    [n, j],
    SymbolSum(pu * exp(-n * pu) * Indicator(pu <= j / n)),
    r"H_{#1}\left(#2\right)",
)


layer = claim(
    "od.remark.log.layer",
    "The symbols with probability between j/n and (j+1)/n",
    Le(rare_mean(n, j + 1), rare_mean(n, j) + exp(-j) * _slope * (j + 1) / n),
    [*LINEAR, n >= 1, j >= 0],
)


@layer.proof
def _(proof: Proof) -> None:
    edge = (j + 1) / n
    chance = proof.have(Le(exp(-n * pu), exp(-j)), where=[pu > 0, pu > j / n])
    near = proof.have(Le(F(edge), _slope * edge), by=linear.at({x: edge}), where=edge <= x_0)
    far = proof.chain(F(edge), at_most(1), at_most(_slope * edge), where=edge > x_0)
    ceiling = proof.have(Le(F(edge), _slope * edge), "in both cases", by=[near, far])
    proof.chain(
        rare_mean(n, j + 1),
        at_most(rare_mean(n, j) + exp(-j) * F(edge), "the new symbols have p > j/n", by=chance),
        at_most(rare_mean(n, j) + exp(-j) * _slope * edge, by=ceiling),
    )


sharp = claim(
    "od.remark.log.sharp",
    "A linear ceiling gives the order 1/n",
    Le(mean, 4 * _slope / n),
    [*LINEAR, n >= 1],
    remark="This is not in the paper. So the estimates 0 and 1/n have bias of order 1/n here too,"
    " and by od.zero.tail they concentrate above the missing mass.",
)


@sharp.proof
def _(proof: Proof) -> None:
    def partial_sum(layers: Any) -> Any:
        return _slope * (4 - (2 * layers + 4) * exp(-layers)) / n

    so_far = Le(rare_mean(n, j), partial_sum(j))
    base = proof.have(Le(rare_mean(n, 0), 0), "there are no such symbols")
    step = proof.chain(
        rare_mean(n, j + 1),
        at_most(partial_sum(j) + exp(-j) * _slope * (j + 1) / n, "one more layer", by=layer),
        at_most(partial_sum(j + 1), "e is at least 2"),
        where=[so_far, j >= 0],
    )
    layers = proof.induction(so_far, j, 0, base, step)
    proof.chain(
        mean,
        equals(SymbolSum(pu * (1 - pu) ** n), by=lemma.expectation),
        at_most(SymbolSum(pu * exp(-n * pu)), by=lemma.unseen.at({y: pu})),
        equals(rare_mean(n, n)),
        at_most(partial_sum(n), by=layers.at({j: n})),
        at_most(4 * _slope / n),
    )
