"""The theorems and corollaries, with their quantifiers"""

from typing import Any

from sympy import Abs, Not, exp, floor, log

from gtproofs.derivations.od import (
    converse,
    corollaries,
    introduction,
    rates,
    remarks,
    theorem1,
    theorem2,
)
from gtproofs.derivations.od._shared import (
    C,
    G,
    a,
    b,
    delta,
    epsilon,
    gamma,
    lower_rate_exceeds,
    mean,
    n,
    r,
    s,
    shortfall,
    t,
    x,
)
from gtproofs.derive import (
    BigO,
    Claim,
    Exists,
    ForAll,
    Le,
    Lt,
    Mean,
    PowerLaw,
    Proof,
    Sampling,
    SomeDistribution,
    Step,
    at_most,
    by_distribution,
    by_meaning,
    by_witness,
    claim,
    equals,
    less_than,
    lower_rate,
    p_min,
    reals,
    sequences,
    upper_rate,
)

N = reals("N")


def _has_bias(guess: Any, order: Any) -> Any:
    return BigO(guess - mean, order, n)


def _of_order(
    explicit: Claim, order: Any, where: Any, constant: Any, start: Any, *by: Any
) -> Claim:
    """The order that an explicit bound gives, with this constant from this n on."""

    def steps(proof: Proof) -> None:
        sign = proof.have(Le(0, mean), where=n >= 1)
        proof.have(order, by=[*by, sign, explicit, by_witness(order, constant, start)])

    return claim(
        f"{explicit.id}.order", f"{explicit.title}, with its O()", order, where, proof=steps
    )


gt_bias = _of_order(introduction.gt_bias, _has_bias(Mean(G(n)), 1 / n), (), 1, 1)

_below, _above = n ** -(upper_rate + delta), n ** -(lower_rate - delta)
thm1 = claim(
    "od.thm1.order",
    "Theorem 1, with its quantifiers",
    [
        Exists(N, ForAll(n, Le(_below, mean, _above), n >= N)),
        BigO(_below, mean, n),
        BigO(mean, _above, n),
    ],
    [Lt(0, lower_rate), Le(lower_rate, upper_rate), delta > 0],
    remark="That the first power of n is O() of the mean is what the paper writes with Omega.",
)


@thm1.proof
def _(proof: Proof) -> None:
    start = theorem1.n_0(delta)
    with proof.given(N >= 1, n >= N, Lt(start, N)):
        late = proof.have(Lt(start, n))
        sides = [proof.have(each, by=[late, theorem1.theorem]) for each in Le(_below, mean, _above)]
    with proof.given(N >= 1, Lt(start, N)):
        found = [
            proof.have(each, by=[*sides, by_witness(each, *values)])
            for each, values in zip(thm1.statement[:3], ([N], [1, N], [1, N]), strict=True)
        ]
    for step in found:
        proof.have(step.relation, "n_0 is finite", by=[theorem1.threshold, step.at({N: start + 1})])


forward = _of_order(
    theorem2.forward,
    _has_bias(n**-r, n**-r),
    [r > 0, lower_rate_exceeds(r)],
    1,
    theorem2.n_forward(r) + 1,
    theorem2.threshold,
)

zero_bias = _of_order(
    corollaries.zero_bias,
    BigO(mean, 1 / n, n),
    lower_rate_exceeds(1),
    1 / p_min,
    1,
    rates.above_one,
)

_concentrates = Le(shortfall(1 / n), exp(-n * epsilon**2))
cor1 = claim(
    "od.cor1.order",
    "The first corollary, with its quantifiers",
    [
        _has_bias(1 / n, 1 / n),
        Exists(N, ForAll([n, epsilon], _concentrates, [n >= N, epsilon > 0])),
    ],
    lower_rate_exceeds(1),
)


@cor1.proof
def _(proof: Proof) -> None:
    bias, eventually = cor1.statement[:2]
    start = theorem2.n_forward(1)
    proof.have(bias, "Theorem 2 with r = 1", by=forward.at({r: 1}))
    with proof.given(N >= 1, Lt(start, N)):
        each = proof.have(_concentrates, by=corollaries.first, where=[n >= N, epsilon > 0])
        found = proof.have(eventually, by=[each, by_witness(eventually, N)])
    proof.have(
        eventually, "n_3 is finite", by=[theorem2.threshold.at({r: 1}), found.at({N: start + 1})]
    )


logarithmic = claim(
    "od.remark.log.order",
    "A linear ceiling, with its O()",
    BigO(mean, log(n) / n, n),
    remarks.LINEAR,
)


@logarithmic.proof
def _(proof: Proof) -> None:
    order, explicit = logarithmic.statement[0], remarks.logarithmic
    with proof.given(n >= 3, n > 3 / remarks.x_0**2):
        bound = proof.chain(
            Abs(mean, evaluate=False),
            equals(mean, by=proof.have(Le(0, mean))),
            less_than(explicit.statement[0].rhs, by=explicit),
            at_most((1 + gamma) * log(n) / n, by=proof.have(Le(1, log(n)))),
            equals((1 + gamma) * Abs(log(n) / n, evaluate=False)),
        )
    proof.have(order, by=[bound, by_witness(order, 1 + gamma, 3 + 3 / remarks.x_0**2)])


trivial = sequences("M_hat")
_order = _has_bias(trivial[n], n**-r)
whole = claim(
    "od.thm2.converse.order",
    "Theorem 2, converse, with its quantifiers",
    SomeDistribution(Lt(upper_rate, r), Not(_order)),
    r > 0,
    remark="A trivial estimator is any real sequence. One of two power laws serves.",
)


def _from_some_n_on(relation: Any) -> Any:
    return Exists(N, ForAll(n, relation, n >= N))


_is_small, _is_large = Lt(trivial[n], converse.middle), Le(converse.middle, trivial[n])


def _forced(proof: Proof, exponent: Any, law: Claim, side: Any) -> Step:
    """A bias of order n^(-r) under this law keeps the estimate on one side of the middle."""
    most, bias = Abs(C) + 1, Abs(trivial[n] - mean, evaluate=False)
    bound, start = Le(bias, C * Abs(n**-r, evaluate=False)), converse.n_4(t, most)
    with proof.given(n >= 1, Lt(start, n), bound):
        late = converse.root.at({a: 256 / t + 64 * most})
        close = proof.chain(
            bias,
            at_most(C * Abs(n**-r, evaluate=False)),
            at_most(most * n**-r),
            less_than(converse.middle - converse.little, by=[late, converse.margin.at({C: most})]),
        )
        signed = x if side is _is_small else -x
        apart = proof.have(Le(signed, Abs(x))).at({x: trivial[n] - mean})
        size, gap = law.at({s: exponent}), converse.middle - converse.little
        if side is _is_small:
            each = proof.chain(
                trivial[n],
                at_most(mean + bias, by=apart),
                less_than(mean + gap, by=close),
                at_most(converse.middle, by=size),
            )
        else:
            each = proof.chain(
                converse.middle,
                at_most(2 * converse.middle - gap),
                at_most(mean - gap, by=size),
                at_most(mean - bias, by=close),
                at_most(trivial[n], by=apart),
            )
    goal = _from_some_n_on(side)
    with proof.given(ForAll(n, bound, n >= N)):
        with proof.given(b >= 1, b >= N, Lt(start, b)):
            with proof.given(b <= n):
                each = proof.have(side, by=[proof.have(bound), proof.have(Lt(start, n)), each])
            later = proof.have(goal, by=[each, by_witness(goal, b)])
        finite = proof.have(Lt(0, start))
        later = proof.have(goal, by=[finite, later.at({b: Abs(N) + start + 1})])
    return proof.have(goal, by=[later, *by_meaning(_order)], where=_order)


@whole.proof
def _(proof: Proof) -> None:
    small, large = map(_from_some_n_on, (_is_small, _is_large))
    goal, cases = whole.statement[0], []
    with proof.given(t > 0, t <= 1, t <= r):
        with proof.given(Sampling, ForAll(n, _is_small, a <= n), ForAll(n, _is_large, b <= n)):
            sides = proof.have(_is_small, where=a <= n), proof.have(_is_large, where=b <= n)
            both = proof.have(Lt(0, 0), by=sides, where=[a <= n, b <= n])
            never = proof.have(Lt(0, 0), by=both.at({n: floor(Abs(a) + Abs(b)) + 1}))
        never = proof.have(
            Lt(0, 0), "it cannot keep to both sides", by=never, where=[Sampling, small, large]
        )
        for exponent, law, side, case in (
            (2 / (2 - t), converse.light, _is_small, Not(small)),
            (8 / (8 - t), converse.heavy, _is_large, small),
        ):
            with proof.given(Sampling, PowerLaw(exponent)):
                rate = proof.have(Lt(upper_rate, r), by=law.at({s: exponent, n: 1}))
                forced = _forced(proof, exponent, law, side)
                fails = proof.have(Not(_order), by=[forced, never], where=case)
            has_law = SomeDistribution(PowerLaw(exponent))
            some = proof.have(has_law, by=by_distribution(PowerLaw(exponent)))
            cases.append(proof.have(goal, by=[some, rate, fails], where=case))
        found = proof.have(goal, "in both cases", by=cases)
    proof.have(goal, by=found.at({t: r / (1 + r)}))


_beaten = Lt(upper_rate, 1), Not(_has_bias(trivial[n], 1 / n))
cor2 = claim(
    "od.cor2.order",
    "The second corollary, with its quantifiers",
    SomeDistribution(*_beaten, gt_bias.statement[0]),
    remark="Every trivial estimator fails to have Good-Turing's order of bias on some distribution"
    " whose rates are below 1.",
)


@cor2.proof
def _(proof: Proof) -> None:
    good = proof.have(gt_bias.statement[0], by=gt_bias, where=Sampling)
    proof.have(*cor2.statement, "the converse with r = 1", by=[whole.at({r: 1}), good])
