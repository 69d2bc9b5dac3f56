"""The missing mass and the Good-Turing estimator (section I)"""

from sympy import Rational, exp

from gtproofs.derivations.lemmas.elementary import beta_peak
from gtproofs.derivations.od import lemma
from gtproofs.derivations.od._shared import (
    G,
    a,
    b,
    epsilon,
    mean,
    missing,
    n,
    x,
    y,
)
from gtproofs.derive import (
    Eq,
    F,
    Le,
    Lt,
    Mean,
    Probability,
    Proof,
    SymbolSum,
    at_most,
    by_definition,
    by_rule,
    claim,
    define,
    equals,
    less_than,
    missing_mass_tail,
    negligible,
    note,
    pu,
    singletons_tail,
)

definitions = note(
    "od.def",
    "Definitions",
    "The paper's missing mass M_n is written M_0 here, the mass of the symbols seen 0 times in n"
    " draws, and G_n is the number of symbols seen once, divided by n. An estimator has bias of"
    " order f(n) if its mean is within O(f(n)) of the missing mass's. It concentrates above the"
    " missing mass if, for some a and b, it falls short by more than epsilon with probability"
    " below a exp(-b epsilon^2 n). A trivial estimator depends on n alone.",
)

_bias = Mean(G(n)) - mean


gt_bias = claim(
    "od.gt.bias",
    "Good-Turing has bias of order 1/n",
    Le(0, _bias, 1 / n),
    n >= 1,
    remark="Cited from Good (1953).",
)


@gt_bias.proof
def _(proof: Proof) -> None:
    total = SymbolSum(pu**2 * (1 - pu) ** (n - 1))
    opened = proof.have(Eq(_bias, total), "by the binomial law")
    proof.chain(0, at_most(total), equals(_bias, by=opened))
    term = proof.chain(
        pu * (1 - pu) ** (n - 1),
        at_most(
            (1 - 1 / n) ** (n - 1) / n,
            "the peak is at 1/n",
            by=beta_peak.at({x: pu, a: 1, b: n - 1}),
        ),
        at_most(1 / n),
        where=[pu > 0, pu <= 1],
    )
    proof.chain(_bias, equals(total, by=opened), at_most(1 / n, "the weights sum to 1", by=term))


_excess, _surplus = missing - mean, G(n) - Mean(G(n))


gt_above = claim(
    "od.gt.conc",
    "Good-Turing concentrates above the missing mass",
    Lt(Probability(Lt(G(n), missing - epsilon)), 2 * exp(-n * epsilon**2 / 8)),
    [n >= 1, epsilon > 0],
    remark="Cited from McAllester and Schapire (2000) without constants. It is derived here from"
    " the concentration of the missing mass and of the number of singletons.",
)


@gt_above.proof
def _(proof: Proof) -> None:
    bias = proof.have(Le(0, _bias), by=gt_bias)
    large, few = Probability(Lt(epsilon / 2, _excess)), Probability(Lt(epsilon / 2, -_surplus))
    first = proof.have(
        Le(large, exp(-n * epsilon**2 / 4)), by=by_rule(missing_mass_tail, n, 1, epsilon / 2)
    )
    second = proof.have(
        Le(few, exp(-n * epsilon**2 / 8)),
        "one draw changes G_n by at most 2/n",
        by=by_rule(singletons_tail, n, -1, epsilon / 2),
    )
    proof.chain(
        Probability(Lt(G(n), missing - epsilon)),
        at_most(large + few, "one of the two is epsilon/2 from its mean", by=bias),
        at_most(exp(-n * epsilon**2 / 4) + exp(-n * epsilon**2 / 8), by=[first, second]),
        less_than(2 * exp(-n * epsilon**2 / 8)),
    )


_over, _below_bound = Probability(Lt(missing + epsilon, G(n))), 2 * exp(-n * epsilon**2 / 18)


gt_below = claim(
    "od.gt.conc.below",
    "Good-Turing also concentrates below the missing mass",
    Lt(_over, _below_bound),
    [n >= 1, epsilon > 0],
    remark="The paper knows of no result from below. One follows from the lower tail in its"
    " reference [2].",
)


@gt_below.proof
def _(proof: Proof) -> None:
    wide = n * epsilon >= 3
    bias = proof.chain(_bias, at_most(1 / n, by=gt_bias), at_most(epsilon / 3), where=wide)
    small, many = Probability(Lt(epsilon / 3, -_excess)), Probability(Lt(epsilon / 3, _surplus))
    first = proof.have(
        Le(small, exp(-n * epsilon**2 / 9)), by=by_rule(missing_mass_tail, n, -1, epsilon / 3)
    )
    second = proof.have(
        Le(many, exp(-n * epsilon**2 / 18)), by=by_rule(singletons_tail, n, 1, epsilon / 3)
    )
    proof.chain(
        _over,
        at_most(small + many, "one of the two is epsilon/3 from its mean", by=bias),
        at_most(exp(-n * epsilon**2 / 9) + exp(-n * epsilon**2 / 18), by=[first, second]),
        less_than(_below_bound),
        where=wide,
    )
    narrow = n * epsilon < 3
    exponent = proof.have(Le(n * epsilon**2, 9), where=narrow)
    proof.chain(
        _over,
        at_most(1),
        less_than(2 * exp(-Rational(1, 2))),
        at_most(_below_bound, by=exponent),
        where=narrow,
    )


_cut = negligible(epsilon / 2)
n_epsilon = define("n_epsilon", [epsilon], 2 / (epsilon * _cut), r"n_0\left(#1\right)")


mean_vanishes = claim(
    "od.mean0",
    "The expected missing mass tends to 0",
    Lt(mean, epsilon),
    [epsilon > 0, n >= 1, Lt(n_epsilon(epsilon), n)],
    remark="Here y_0(t) is a positive number with F(y_0) <= t. There is one, since the tails of"
    " a convergent series tend to 0.",
)


@mean_vanishes.proof
def _(proof: Proof) -> None:
    choice = by_definition("negligible", epsilon / 2)
    proof.chain(
        mean,
        less_than((1 - _cut) ** n + F(_cut), "the Lemma", by=[*choice, lemma.upper.at({y: _cut})]),
        at_most(1 / (n * _cut) + epsilon / 2, by=[*choice, lemma.unseen.at({y: _cut})]),
        less_than(epsilon, by=choice),
    )
