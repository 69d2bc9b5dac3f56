"""Sums against integrals, and Gaussian tails"""

from typing import Any

from sympy import Implies, Integral, Sum

from gtproofs.derive import Eq, ForAll, Le, Proof, claim, integers, real_functions, reals

FOR_THE_PROVER = True

i, k, m, n = integers("i k m n")
s, t = reals("s t")
f = real_functions("f")


def _decreasing(low: Any, high: Any) -> Any:
    return ForAll([s, t], f(t) <= f(s), Le(low, s, t, high))


def _below(last: Any) -> Any:
    return Le(Sum(f(i), (i, m, last)), _area(m - 1, last))


def _above(last: Any) -> Any:
    return Le(_area(m, last + 1), Sum(f(i), (i, m, last)))


def _area(low: Any, high: Any) -> Any:
    return Integral(f(t), (t, low, high))


def _by_pieces(proof: Proof, upto: Any, piece: Any, start: Any) -> None:
    """By induction on the last term, whose piece of the area ends at `start` + k - m + 1."""
    end = start + k - m + 1
    with proof.given(*Le(m, k, n)):
        last = proof.have(piece, "f is monotone")
        parts = Eq(_area(start, end + 1), _area(start, end) + _area(end, end + 1))
        joined = proof.have(parts, where=k + 1 <= n)
    more = proof.have(
        upto(k + 1), by=[last.at({k: k + 1}), joined], where=[m <= k, k + 1 <= n, upto(k)]
    )
    base = proof.have(Implies(m <= n, upto(m)), by=last.at({k: m}))
    so_far = Implies(k <= n, upto(k))
    step = proof.have(Implies(k + 1 <= n, upto(k + 1)), by=more, where=[m <= k, so_far])
    proof.have(upto(n), by=proof.induction(so_far, k, m, base, step).at({k: n}))


sum_below_integral = claim(
    "lemma.sum_below_integral",
    "A sum of decreasing terms is at most the integral that starts one sooner",
    _below(n),
    [_decreasing(m - 1, n), m <= n],
)


@sum_below_integral.proof
def _(proof: Proof) -> None:
    _by_pieces(proof, _below, Le(f(k), _area(k - 1, k)), m - 1)


sum_above_integral = claim(
    "lemma.sum_above_integral",
    "A sum of decreasing terms is at least the integral that ends one later",
    _above(n),
    [_decreasing(m, n + 1), m <= n],
)


@sum_above_integral.proof
def _(proof: Proof) -> None:
    _by_pieces(proof, _above, Le(_area(k, k + 1), f(k)), m)


gaussian_tail = claim(
    "lemma.gaussian_tail",
    "The Gaussian tail is at most half the Chernoff bound",
    "integral(exp(-t^2/2), t, x, inf)/sqrt(2*pi) <= exp(-x^2/2)/2",
    "x >= 0",
)

mills_ratio = claim(
    "lemma.mills_ratio",
    "Gordon's bounds on Mills' ratio",
    "x/(1 + x^2)*exp(-x^2/2) <= integral(exp(-t^2/2), t, x, inf) <= exp(-x^2/2)/x",
    "x > 0",
)
