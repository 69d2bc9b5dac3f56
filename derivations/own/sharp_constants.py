"""The sharp constants that replace g(k)"""

from sympy import Expr, Rational, binomial, exp, factorial

from gtproofs.derivations.lemmas import elementary
from gtproofs.derivations.lemmas.poisson_limit import binomial_above, binomial_below
from gtproofs.derivations.painsky.gt_risk import eq18_edge_corrected, gt_sums
from gtproofs.derivations.painsky.moments import FIXED_K, eq63, f
from gtproofs.derivations.painsky.theorem1 import epsilon, third_weight
from gtproofs.derivations.painsky.theorem4 import eq20, quadratic, remainder
from gtproofs.derive import (
    Eq,
    Le,
    Proof,
    Sup,
    SymbolSum,
    Uniform,
    at_most,
    below_sup,
    by_rule,
    claim,
    define,
    equals,
    pu,
    reals,
)
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import (
    Bin,
    Pois,
    gt_diagonal,
    gt_pair_kernel,
    k,
    m,
    n,
    q,
    trinomial,
    x,
)

t, C = reals("t C")
# The limit of n times the risk on n/x equally likely symbols.
S = define("S", [k, x], (k + 1) * (Pois(k, x) + Pois(k + 1, x)) - Pois(k, x) ** 2, r"S_{#1}(#2)")
# S + (Pois - t)^2, which is linear in the Poisson probabilities.
T = define(
    "T",
    [k, t, x],
    t**2 + (k + 1 - 2 * t) * Pois(k, x) + (k + 1) * Pois(k + 1, x),
    r"T_{#1}(#2; #3)",
)
# For each k: the constant to seven decimals, where S peaks, and Pois(k; x) there.
_TABLE = [
    tuple(map(Rational, row.split()))
    for row in (
        "0.6080368 0.85261 0.426303",
        "1.0597326 1.53407 0.330831",
        "1.3450361 2.50144 0.256442",
        "1.5718331 3.49481 0.215945",
        "1.7671543 4.49303 0.189954",
        "1.9417387 5.49263 0.171515",
        "2.1012270 6.49271 0.157571",
        "2.2490490 7.49296 0.146552",
    )
]
_ROUNDING = Rational(5, 10**8)

_growth = n**2 * (n - 1) / ((n - k) * (n - k - 1) * (n - k - 2))
_top = Sup(T(k, t, x), x, 0, n)


def _by_poisson(proof: Proof, count: Expr) -> object:
    """One symbol's share of E Phi_(count+1), from above."""
    choices, shape = binomial(n, count + 1), pu**count * (1 - pu) ** (n - count - 1)
    share = choices * shape
    weight = n * (n - 1) / ((count + 1) * (n - count - 1))
    poisson = weight * Pois(count, (n - 2) * pu)
    inside = proof.chain(
        share,
        equals(weight * (1 - pu) * Bin(count, n - 2, pu)),
        at_most(poisson, by=binomial_above.at({k: count, n: n - 2, q: pu})),
        where=[pu > 0, pu < 1],
    )
    each = inside, proof.have(Le(share, poisson), "the left side is 0", where=Eq(pu, 1))
    return proof.chain(
        f(n, count + 1),
        equals(choices * SymbolSum(pu * shape), by=eq63.at({k: count + 1})),
        at_most(weight * _poisson_mean(count), "term by term", by=each),
    )


def _poisson_mean(count: Expr) -> Expr:
    return SymbolSum(pu * Pois(count, (n - 2) * pu))


upper = claim(
    "own.sharp.upper",
    "The risk of Good-Turing, from above",
    Le(R_GT(n, k), _growth * C / n + 12 * epsilon(n, k)),
    [*FIXED_K, n >= k + 3, 2 * t <= k + 1, Le(_top, C)],
    remark="For fixed k this is C/n + O(1/n^2), whatever the distribution. The constant 0.6080"
    " at k = 0 is that of Rajaraman, Thangaraj and Suresh (2017), and Skorski (2021) treats k = 0"
    " for every alphabet size.",
)


@upper.proof
def _(proof: Proof) -> None:
    first, second = f(n, k + 1), f(n, k + 2)
    slope = (k + 1 - 2 * t) * (k + 1) / n**2
    scaled = (k + 1) * x / n
    tangent = proof.chain(
        quadratic(n, k, x),
        at_most(((k + 1) * scaled - scaled**2) / n, "(n - 2k)(n - 2k - 1) is less than n^2"),
        at_most(t**2 / n + slope * x, "a square is not negative"),
    )
    means = _poisson_mean(k), _poisson_mean(k + 1)
    signed = proof.have(Le(0, means[0]))
    step = (n - 1) / (n - k - 1)
    wider = proof.have(Le(step, _growth))
    linear = proof.chain(
        slope * first,
        at_most(step * (k + 1 - 2 * t) * means[0] / n, by=_by_poisson(proof, k)),
        at_most(_growth * (k + 1 - 2 * t) * means[0] / n, by=[signed, wider]),
    )
    third = proof.have(
        Le(third_weight * second, _growth * (k + 1) * means[1] / n), by=_by_poisson(proof, k + 1)
    )
    mixed = (k + 1 - 2 * t) * means[0] + (k + 1) * means[1]
    value = by_rule(below_sup, _top, (n - 2) * pu)
    each = proof.chain(
        T(k, t, (n - 2) * pu), at_most(_top, by=value), at_most(C), where=[pu > 0, pu <= 1]
    )
    capped = proof.have(Le(mixed, C - t**2), "Proposition 3", by=each)
    proof.chain(
        R_GT(n, k),
        at_most(quadratic(n, k, first) + third_weight * second + remainder, "(20)", by=eq20),
        at_most(
            t**2 / n + slope * first + third_weight * second + remainder, by=tangent.at({x: first})
        ),
        at_most(t**2 / n + _growth * mixed / n + remainder, by=[linear, third]),
        at_most(t**2 / n + _growth * (C - t**2) / n + remainder, by=capped),
        at_most(_growth * C / n + 12 * epsilon(n, k), by=proof.have(Le(1, _growth))),
    )


falling_power = claim(
    "own.sharp.binomial",
    "A binomial coefficient is at most its leading term",
    Le(binomial(n, k), n**k / factorial(k)),
    [k >= 0, n >= 1],
)


@falling_power.proof
def _(proof: Proof) -> None:
    claimed = Le(binomial(n, k), n**k / factorial(k))
    step = proof.chain(
        binomial(n, k + 1),
        equals(binomial(n, k) * (n - k) / (k + 1)),
        at_most(n**k / factorial(k) * (n - k) / (k + 1)),
        at_most(n ** (k + 1) / factorial(k + 1)),
        where=[claimed, k < n],
    )
    beyond = proof.have(Le(binomial(n, k + 1), n ** (k + 1) / factorial(k + 1)), where=k >= n)
    both = proof.have(step.relation, by=[step, beyond], where=claimed)
    proof.induction(claimed, k, 0, proof.have(Le(binomial(n, 0), 1)), both)


def _floor(each: Expr) -> Expr:
    """A lower bound on n times the risk, which tends to S_k(n q) for fixed k and n q."""
    poisson = Pois(k, n * each)
    kept = (1 - k / n) * (1 - (k - n * each) ** 2 / (n * (1 - each)))
    return kept * (k + 1 + n * each) * poisson - exp(4 * (k + 1) * each) * poisson**2


lower = claim(
    "own.sharp.lower",
    "The risk of Good-Turing on a uniform distribution, from below",
    Le(_floor(1 / m), n * R_GT(n, k)),
    [*FIXED_K, m >= 2, Uniform(m)],
    remark="If k is fixed and n/m tends to x, the left side tends to S_k(x).",
)


@lower.proof
def _(proof: Proof) -> None:
    inside, spare = [q > 0, 2 * q <= 1], n - 2 * k - 2
    leading, poisson = n**k / factorial(k), Pois(k, n * q)
    ways = proof.chain(
        trinomial(n, k),
        equals(binomial(n, k) * binomial(n - k, k)),
        at_most(leading * binomial(n - k, k), by=falling_power),
        at_most(leading * (n - k) ** k / factorial(k), by=falling_power.at({n: n - k})),
        at_most(leading**2),
    )
    decay = proof.chain(
        (1 - 2 * q) ** spare,
        at_most(exp(-2 * q) ** spare, by=elementary.exp_tangent.at({elementary.x: -2 * q})),
        where=inside,
    )
    pairs = proof.chain(
        -n * (1 - q) * gt_pair_kernel(n, k, q, q),
        at_most(trinomial(n, k) * q ** (2 * k) * (1 - 2 * q) ** spare, "drop a square"),
        at_most(leading**2 * q ** (2 * k) * (1 - 2 * q) ** spare, by=ways),
        at_most(leading**2 * q ** (2 * k) * exp(-2 * q) ** spare, by=decay),
        equals(exp(4 * (k + 1) * q) * poisson**2),
        where=inside,
    )
    weight = (1 - k / n) * (k + 1 + n * q)
    singles = proof.chain(
        weight * (1 - (k - n * q) ** 2 / (n * (1 - q))) * poisson,
        at_most(weight * Bin(k, n, q), by=binomial_below),
        at_most(((k + 1) * (n - k) / (n * (1 - q)) + n * q) * Bin(k, n, q)),
        equals(n * gt_diagonal(n, k, q)),
        where=inside,
    )
    uniform = gt_diagonal(n, k, q) + (1 - q) * gt_pair_kernel(n, k, q, q)
    both = proof.have(Le(_floor(q), n * uniform), by=[pairs, singles], where=inside)
    proof.chain(
        _floor(1 / m),
        at_most(n * uniform.subs(q, 1 / m), by=both.at({q: 1 / m})),
        equals(n * gt_sums, "every probability is 1/m"),
        equals(n * R_GT(n, k), "(18)", by=eq18_edge_corrected),
    )


table = claim(
    "own.sharp.table",
    "The limit of n times the worst-case risk, for k = 0, ..., 7",
    [
        relation
        for index, (constant, place, height) in enumerate(_TABLE)
        for relation in (
            Le(constant - _ROUNDING, S(index, place)),
            Le(T(index, height, x), constant + _ROUNDING),
        )
    ],
    x >= 0,
    remark="By own.sharp.lower and own.sharp.upper, n times the worst-case risk of Good-Turing ends"
    " up between the two bounds for each k; that passage to the limit is made outside the kernel."
    " To seven decimals the limit is "
    + ", ".join(f"{float(row[0]):.7f}" for row in _TABLE)
    + ", where Theorem 5 has 1.198, 1.455, ... from k = 1.",
)
