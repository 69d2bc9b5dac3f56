"""The bracket on the worst case: separable bounds on the pair kernels"""

from sympy import Expr, exp

from gtproofs.derivations.lemmas import elementary
from gtproofs.derivations.painsky.diagonal_maximum import PAIR
from gtproofs.derive import Eq, Le, Lt, Proof, at_most, claim, equals
from gtproofs.occupancy.bounds.formulas import (
    c,
    c1,
    c2,
    gt_majorant,
    gt_minorant,
    j,
    ml_majorant,
    ml_side,
    s,
    tangent,
)
from gtproofs.occupancy.formulas import (
    HALF,
    gt_pair_kernel,
    k,
    ml_pair_kernel,
    n,
    q1,
    q2,
    trinomial,
)

GT_DOMAIN = [k >= 0, n >= 2 * k + 2, c >= 0, c < HALF, s > 0]
ML_DOMAIN = [n >= 1, k >= 0, n >= 2 * k, c1 >= 0, c1 < HALF, c2 >= 0, c2 < HALF]
_rest = 1 - q1 - q2


below_tangent = claim(
    "own.bracket.tangent",
    "A power of 1 - q1 - q2 lies below a product",
    Le(_rest**j, tangent(j, c, q1) * tangent(j, c, q2)),
    [q1 + q2 <= 1, j >= 0, c < HALF],
)


@below_tangent.proof
def _(proof: Proof) -> None:
    step = (2 * c - q1 - q2) / (1 - 2 * c)
    once = proof.have(
        Le(_rest, (1 - 2 * c) * exp(step)), by=elementary.exp_tangent.at({elementary.x: step})
    )
    proof.chain(
        _rest**j,
        at_most(((1 - 2 * c) * exp(step)) ** j, "powers keep order", by=once),
        equals(tangent(j, c, q1) * tangent(j, c, q2)),
    )


_spare = n - 2 * k - 2
_y1, _y2 = q1 - k / n, q2 - k / n
_weight = trinomial(n, k) * q1**k * q2**k
_positive = _weight * _rest**_spare * (_y1 + _y2) ** 2
_negative = _weight * _rest**_spare * (n - 2 * k) / n**2
_majorants = gt_majorant(n, k, c, s, q1) * gt_majorant(n, k, c, s, q2)
_minorants = gt_minorant(n, k, q1) * gt_minorant(n, k, q2)


gt_kernel = claim(
    "own.bracket.gt_kernel",
    "Good-Turing's pair kernel lies below a separable one",
    Le(gt_pair_kernel(n, k, q1, q2), _majorants - _minorants),
    [*GT_DOMAIN, *PAIR],
)


@gt_kernel.proof
def _(proof: Proof) -> None:
    spread = (_y1**2 + s) * (_y2**2 + s) / s
    x, y, a = elementary.x, elementary.y, elementary.a
    schwarz = proof.have(Le((x + y) ** 2, (x**2 + s) * (y**2 + s) / s), "Cauchy-Schwarz")
    above = proof.chain(
        _positive,
        at_most(_weight * _rest**_spare * spread, by=schwarz.at({x: _y1, y: _y2})),
        at_most(
            _weight * tangent(_spare, c, q1) * tangent(_spare, c, q2) * spread,
            by=below_tangent.at({j: _spare}),
        ),
        equals(_majorants),
    )
    roots = (1 - 2 * q1) ** (_spare / 2) * (1 - 2 * q2) ** (_spare / 2)
    means = elementary.mean_power.at({x: 1 - 2 * q1, y: 1 - 2 * q2, a: _spare / 2})
    light = proof.chain(
        _minorants,
        equals(_weight * roots * (n - 2 * k) / n**2),
        at_most(_negative, by=means),
        where=[q1 <= HALF, q2 <= HALF],
    )
    heavy = [proof.have(Le(_minorants, _negative), "v is 0", where=p > HALF) for p in (q1, q2)]
    below = proof.have(Le(_minorants, _negative), by=[light, *heavy])
    proof.chain(
        gt_pair_kernel(n, k, q1, q2),
        equals(_positive - _negative, "complete the square"),
        at_most(_majorants - _minorants, by=[above, below]),
    )


_kernel = ml_pair_kernel(n, k, q1, q2)
_product = ml_majorant(n, k, c1, c2, q1) * ml_majorant(n, k, c1, c2, q2)

majorant_sign = claim(
    "own.bracket.ml_majorant",
    "The ML majorant is not negative",
    Le(0, ml_majorant(n, k, c1, c2, q1)),
    [*ML_DOMAIN, Le(0, q1, 1)],
)


def _same_side(proof: Proof, point: Expr, where: list[Expr]) -> object:
    weight = trinomial(n, k) * _y1 * _y2 * q1 ** (k - 1) * q2 ** (k - 1)
    tangents = tangent(n - 2 * k, point, q1) * tangent(n - 2 * k, point, q2)
    return proof.chain(
        _kernel,
        equals(weight * _rest ** (n - 2 * k)),
        at_most(weight * tangents, by=below_tangent.at({j: n - 2 * k, c: point})),
        equals(ml_side(n, k, point, q1) * ml_side(n, k, point, q2)),
        equals(_product),
        where=[k >= 1, *where],
    )


def _opposite_sides(proof: Proof, low: Expr, high: Expr) -> object:
    return proof.chain(
        _kernel,
        at_most(0, "the deviations have opposite signs"),
        at_most(_product, by=[majorant_sign, majorant_sign.at({q1: q2})]),
        where=[k >= 1, Le(low, k / n), Lt(k / n, high)],
    )


ml_kernel = claim(
    "own.bracket.ml_kernel",
    "The ML pair kernel lies below a product",
    Le(_kernel, _product),
    [*ML_DOMAIN, *PAIR],
)


@ml_kernel.proof
def _(proof: Proof) -> None:
    cases = (
        proof.have(Le(_kernel, _product), by=below_tangent.at({j: n, c: c1}), where=Eq(k, 0)),
        _same_side(proof, c1, [Le(q1, k / n), Le(q2, k / n)]),
        _same_side(proof, c2, [Lt(k / n, q1), Lt(k / n, q2)]),
        _opposite_sides(proof, q1, q2),
        _opposite_sides(proof, q2, q1),
    )
    proof.have(Le(_kernel, _product), "by cases", by=cases)
