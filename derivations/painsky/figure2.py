"""Figure 2 (section 5)"""

from collections.abc import Iterator

from sympy import Max, Rational, exp, pi, sqrt

from gtproofs.derivations.painsky import binomial_bounds, theorem6
from gtproofs.derivations.painsky.gt_maximisers import high, low
from gtproofs.derive import Eq, Le, Lt, Proof, at_most, claim, computation, equals, reals
from gtproofs.occupancy.formulas import (
    HALF,
    KL,
    eq35,
    eq35_printed,
    eq39,
    k,
    n,
    q,
    rho_envelope,
    t1_star,
    t2_star,
)
from gtproofs.syntax.notation import is_true

_DRAWS_PER_K = 200
_LAST_FOR_GT = 8


def _crossover() -> Iterator[tuple[str, bool]]:
    gt, ml = eq35(n, k), eq39(n, k)
    for name, comparison, indices in (
        ("Good-Turing", Lt(gt, ml), range(1, _LAST_FOR_GT + 1)),
        ("ML", Lt(ml, gt), [*range(_LAST_FOR_GT + 1, 501), 10**3, 10**6, 10**9]),
    ):
        for index in indices:
            yield (
                f"k = {index}: the bound for {name} is lower",
                is_true(comparison, {n: _DRAWS_PER_K * index, k: index}),
            )


fig2 = computation(
    "painsky.fig2",
    "The curves of Figure 2 cross",
    "At k = 0.005n, the Good-Turing bound (35) is the lower for k <= 8 (n <= 1600), and the ML"
    " bound (39) for larger k.",
    scope="1 <= k <= 500, and k = 10^3, 10^6 and 10^9",
    cases=_crossover,
    rigorous=True,
    remark="The figure compares two upper bounds, not the two worst-case risks.",
)


_pair_root = k * sqrt(8 * pi**3 * exp(-2) * (1 - 2 * k / n))
_vanishing = 3 / sqrt(n)


to_zero = claim(
    "painsky.fig2.zero",
    "The Good-Turing bound in Figure 2 tends to 0",
    Le(eq35(n, k), _vanishing),
    [k >= 1, Eq(n, _DRAWS_PER_K * k)],
    remark="The term k/n of (7) stays at 0.005 along this line.",
)


@to_zero.proof
def _(proof: Proof) -> None:
    t1, t2, near = t1_star(n, k), t2_star(n, k), Lt(0, q, Rational(1, 4))
    p, spread = binomial_bounds.p, binomial_bounds.spread
    bounded = proof.have(
        Le(exp(-n * KL(p, q)), 1), by=binomial_bounds.kl_exp, where=[Lt(0, p, 1), Lt(0, q, 1)]
    )
    places = ((2 * k / n, 2 * q), (k / n, t1), (k / n, t2))
    exponentials = [bounded.at({p: centre, q: place}) for centre, place in places]
    ratio, weight = (q - k / n) ** 2 / (q - HALF) ** 2, (1 - k / n) * (k + 1) / (n * (1 - t1)) + t2
    pairs = proof.chain(
        ratio / _pair_root, at_most(1 / _pair_root), at_most(1 / (5 * sqrt(k))), where=near
    )
    singles = proof.chain(weight / spread, at_most(1 / (50 * spread)), at_most(1 / (100 * sqrt(k))))
    any_root = theorem6.as_printed.statement[0].lhs
    small = proof.chain(
        any_root,
        equals(eq35_printed(n, k, q), "(35)", by=theorem6.as_printed),
        at_most(
            ratio / _pair_root + weight / spread, "each exponential is at most 1", by=exponentials
        ),
        at_most(Rational(21, 100) / sqrt(k), by=[pairs, singles]),
        at_most(_vanishing),
        where=near,
    )
    at_roots = [
        proof.have(
            Le(any_root.xreplace({q: root}), _vanishing),
            by=[
                *[proof.have(side, "by (30)") for side in Lt(0, root, Rational(1, 4))],
                small.at({q: root}),
            ],
        )
        for root in (low, high)
    ]
    x, y = reals("x y")
    at_x, at_y, at_larger = (
        any_root.xreplace({rho_envelope(n, k, q): value}) for value in (x, y, Max(x, y))
    )
    either = proof.have(
        Le(at_larger, _vanishing), where=[Le(at_x, _vanishing), Le(at_y, _vanishing)]
    )
    peaks = {x: rho_envelope(n, k, low), y: rho_envelope(n, k, high)}
    proof.have(Le(eq35(n, k), _vanishing), "at either root", by=[*at_roots, either.at(peaks)])
