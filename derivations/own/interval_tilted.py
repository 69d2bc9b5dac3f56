"""The adaptive interval: the tilted test"""

from typing import Any

from sympy import Max, Sum, exp

from gtproofs.derivations.own.interval_likelihood import LEVEL, M, delta, s
from gtproofs.derivations.own.interval_mean import E, K, bounded, log_product, mean, scale
from gtproofs.derivations.own.interval_weights import ALLOWED, LARGEST, t, y
from gtproofs.derive import (
    Eq,
    Indicator,
    Le,
    Lt,
    Mean,
    Probability,
    Proof,
    Step,
    at_most,
    by_rule,
    claim,
    define,
    empty_sum,
    equals,
    integers,
    last_term,
    reals,
    split_sum,
)
from gtproofs.occupancy.formulas import a, k, n, x

i = integers("i")
g, u = reals("g u")
SIZES = [n >= 1, Le(0, k, n)]
_INDEX = Le(0, i, n)

tilt = define("tilt", [k, i], LARGEST / (k + 1) * 2 ** (-i / 2), "a_{#2}")
_LIMIT = Max(3, 289 * n / (1800 * (k + 1)))
on_grid = define("on_grid", [n, k, i], Indicator(2**i < _LIMIT), "g_{#3}")
size = define("size", [n, k], Sum(on_grid(n, k, i), (i, 0, n)), "G")
e = define("e", [n, k, a, x], E(n, k, a, x) / K(n, k, a), "e_{#3}(#4)")
pair = define("pair", [n, k, a], e(n, k, a, M) + e(n, k, -a, M), r"e_{\pm #3}")
_a, _g = tilt(k, i), on_grid(n, k, i)
_term = _g * pair(n, k, _a)
evidence = define("evidence", [n, k], Sum(_term, (i, 0, n)), "T_{#2}")
_G, _T = size(n, k), evidence(n, k)


def too_tilted(level: Any) -> Any:
    """The tilted test rejects M_k: the average of its 2G terms is at least 1/level."""
    return Le(2 * _G, level * _T)


grid = claim(
    "own.interval.grid",
    "Every tilt of the grid is allowed",
    [Lt(0, _a), Le((k + 1) * _a, LARGEST), Le(0, _g)],
    [k >= 0, i >= 0],
    remark="The grid holds a_i and -a_i for the G values of i at which g_i is 1.",
)


@grid.proof
def _(proof: Proof) -> None:
    shrinking = proof.have(Le(2 ** (-i / 2), 1))
    proof.have(Lt(0, _a))
    proof.chain((k + 1) * _a, equals(LARGEST * 2 ** (-i / 2)), at_most(LARGEST, by=shrinking))
    proof.have(Le(0, _g), by=proof.have(Le(0, Indicator(x < y))).at({x: 2**i, y: _LIMIT}))


nonempty = claim("own.interval.grid.size", "The grid is not empty", Le(1, _G), SIZES)


@nonempty.proof
def _(proof: Proof) -> None:
    first, others = Sum(_g, (i, 0, 0)), Sum(_g, (i, 1, n))
    only = by_rule(last_term, first), by_rule(empty_sum, Sum(_g, (i, 0, -1)))
    one = proof.chain(first, equals(on_grid(n, k, 0), by=only), equals(1))
    proof.chain(
        1,
        at_most(first + others, by=[one, proof.have(Le(0, others), by=grid)]),
        equals(_G, by=by_rule(split_sum, _G, 0)),
    )


paired = claim(
    "own.interval.tilted.pair",
    "The terms for a and -a have mean at most 2",
    Le(Mean(pair(n, k, a)), 2),
    [n >= 1, *ALLOWED],
)


@paired.proof
def _(proof: Proof) -> None:
    both = scale, scale.at({a: -a}), bounded, bounded.at({a: -a})
    up, down, other = K(n, k, a), K(n, k, -a), mean.subs(a, -a)
    linear = proof.have(
        Eq(Mean(E(n, k, a, M) / s + E(n, k, -a, M) / t), mean / s + other / t),
        "the mean is linear",
        where=[s > 0, t > 0],
    )
    added = proof.have(Le(x / s + y / t, 2), where=[s > 0, t > 0, x <= s, y <= t])
    proof.chain(
        Mean(pair(n, k, a)),
        equals(mean / up + other / down, by=[*both, linear.at({s: up, t: down})]),
        at_most(2, by=[*both, added.at({s: up, t: down, x: mean, y: other})]),
    )


monotone = claim(
    "own.interval.tilted.term",
    "No term is negative, and each moves with the mass in the direction of a",
    Le(0, e(n, k, a, x), e(n, k, a, y)),
    [n >= 1, k >= 0, a * x <= a * y],
)


@monotone.proof
def _(proof: Proof) -> None:
    values = {s: K(n, k, a), t: log_product(n, k, a)}
    for relation in (
        Le(0, exp(a * n * x + t) / s),
        Le(exp(a * n * x + t) / s, exp(a * n * y + t) / s),
    ):
        general = proof.have(relation, where=s > 0)
        proof.have(relation.xreplace(values), by=[scale, general.at(values)])


def _one_term(proof: Proof, sign: int, place: Any) -> Step:
    """The term for one sign, at a mass that M_k lies beyond, is part of the term for both."""
    near, same, other = e(n, k, sign * _a, place), e(n, k, sign * _a, M), e(n, k, -sign * _a, M)
    general = proof.have(Le(g * u, g * (y + t)), where=[g >= 0, u <= y, t >= 0])
    beyond = proof.have(Le(a * x, a * y), where=[sign * a >= 0, sign * x <= sign * y])
    values = {a: sign * _a, x: place, y: M}
    cited = beyond.at(values), monotone.at(values), monotone.at({a: -sign * _a, x: M, y: M})
    return proof.chain(
        _g * near,
        at_most(
            _g * (same + other), by=[grid, *cited, general.at({g: _g, u: near, y: same, t: other})]
        ),
        equals(_term),
        where=_INDEX,
    )


tilted = claim(
    "own.interval.tilted",
    "The tilted test rejects with probability at most delta",
    Le(Probability(too_tilted(delta)), delta),
    [*SIZES, *LEVEL],
)


@tilted.proof
def _(proof: Proof) -> None:
    inner = Mean(pair(n, k, _a))
    each = proof.have(Le(inner, 2), by=[grid, paired.at({a: _a})], where=_INDEX)
    weighted = proof.chain(
        Mean(_term),
        equals(_g * inner, by=each),
        at_most(2 * _g, by=[grid, each]),
        where=_INDEX,
    )
    average = proof.chain(
        Mean(_T),
        equals(Sum(Mean(_term), (i, 0, n)), "the mean is linear"),
        at_most(2 * _G, by=weighted),
    )
    general = proof.have(Le(0, g * (y + t)), where=[g >= 0, y >= 0, t >= 0])
    signs = [monotone.at({a: sign * _a, x: M, y: M}) for sign in (1, -1)]
    values = {g: _g, y: e(n, k, _a, M), t: e(n, k, -_a, M)}
    term = proof.have(Le(0, _term), by=[grid, *signs, general.at(values)], where=_INDEX)
    markov = proof.have(
        Le(Probability(2 * s <= delta * _T), delta * Mean(_T) / (2 * s)),
        "Markov's inequality, sample by sample",
        by=proof.have(Le(0, _T), by=term),
        where=s >= 1,
    )
    proof.chain(
        Probability(too_tilted(delta)),
        at_most(delta * Mean(_T) / (2 * _G), by=[nonempty, markov.at({s: _G})]),
        at_most(delta, by=[nonempty, average]),
    )


def one_side(sign: int) -> Any:
    """The terms of one sign, with x in place of M_k. The counts alone fix them."""
    return Sum(_g * e(n, k, sign * _a, x), (i, 0, n))


def _beyond(name: str, sign: int) -> Any:

    stated = claim(
        f"own.interval.tilted.{name}",
        f"The tilted test rejects every mass beyond the {name} end",
        Le(one_side(sign), _T),
        [*SIZES, Le(sign * x, sign * M)],
        remark=f"The {name} end is an x at which the left side is at least 2G/delta.",
    )

    @stated.proof
    def _(proof: Proof) -> None:
        term = _one_term(proof, sign, x)
        proof.have(Le(one_side(sign), _T), "term by term", by=term)

    return stated


upper, lower = _beyond("upper", 1), _beyond("lower", -1)
