"""Section 6: Theorem 9 and the convergence rate"""

from sympy import Abs, Rational, sqrt

from gtproofs.derivations.painsky.gt_risk import EVERY_K, eq18_edge_corrected, gt_sums
from gtproofs.derivations.painsky.hybrid_threshold import SWITCH, eq41, eq42, eq43, r
from gtproofs.derive import (
    Family,
    Finding,
    Flaw,
    Le,
    Lt,
    Mass,
    Probability,
    Proof,
    Uniform,
    at_most,
    claim,
    equals,
    erratum,
    integers,
    less_than,
    reals,
)
from gtproofs.occupancy.definitions import R_GT, R_ML, Hybrid, R_hyb
from gtproofs.occupancy.formulas import k, n, q

C, delta, w = reals("C delta w")
t = integers("t")
_unit = n ** Rational(-4, 5)
_bound = 30 * _unit


thm9 = claim(
    "painsky.thm9",
    "Theorem 9",
    Le(R_hyb(n, k), _bound),
    EVERY_K,
    remark="The constant is explicit, not the best possible.",
    finding=Finding(
        Flaw.GAP,
        "The theorem includes k = 0, which Corollary 7 excludes, and 2k = n and k = n, where (39)"
        " is singular. Its reference to (45) should be to (41).",
        "The theorem, for every n and k. (33) covers k = 0, and (40) holds at the other edges.",
        place="p. 17",
        printed="the estimator (45)",
        should_read="the estimator (41); add the cases $k = 0$, $2k = n$ and $k = n$",
    ),
)


@thm9.proof
def _(proof: Proof) -> None:
    small, large = k <= n**SWITCH, k > n**SWITCH
    usual = proof.have(
        Le(R_GT(n, k), _bound), "(42)", by=eq42.at({r: SWITCH}), where=[small, 2 * k < n]
    )
    beyond = proof.have(Lt(n**SWITCH, n / 2), "n^3 > 32", where=n > 3)
    tiny = proof.have(Le(n, 3), by=beyond, where=[small, 2 * k >= n])
    trivial = proof.chain(
        R_GT(n, k),
        at_most(1, "the estimate and the mass both lie in [0, 1]"),
        at_most(_bound, by=tiny),
        where=[small, 2 * k >= n],
    )
    proof.chain(
        R_hyb(n, k),
        equals(R_GT(n, k), "(41)", by=eq41),
        at_most(_bound, by=[usual, trivial]),
        where=small,
    )
    proof.chain(
        R_hyb(n, k),
        equals(R_ML(n, k), "(41)", by=eq41),
        at_most(Rational(5, 2) * _unit + 8 * n ** Rational(-6, 5), "(43)", by=eq43.at({r: SWITCH})),
        at_most(_bound),
        where=large,
    )


rate = erratum(
    "painsky.rate",
    "The convergence rate after Theorem 9",
    Le(sqrt(R_hyb(n, k)), C * n ** (-2 / sqrt(5))),
    EVERY_K,
    finding=Finding(
        Flaw.FALSE,
        "Sections 1 and 6 give the rate n^(-2/sqrt 5). (15) takes the root of the risk n^(-4/5),"
        " which is n^(-2/5); 2/sqrt 5 is the root of the exponent.",
        "Theorem 9, and the rate n^(-2/5) with an explicit constant. That is the same exponent"
        " as in Drukh and Mansour (2005), and no improvement on it.",
        headline=True,
        place="pp. 2, 17",
        printed=r"$O(n^{-2/\sqrt{5}})$",
        should_read="$O(n^{-2/5})$",
        rank=1,
    ),
    witness=Family(t, {n: (3 * t) ** 4, k: 0}, Uniform(2 * (3 * t) ** 4), constant=C),
    remark="The paper's rate is that of the radius in (15), which at a fixed confidence level is a"
    " multiple of the root of the risk. The witness, at k = 0, rules out every rate faster than"
    " n^(-1/2). That n^(-2/5) cannot be improved is painsky.tight.order.",
)


@rate.proof
def _(proof: Proof) -> None:
    size, each = (3 * t) ** 4, 1 / (2 * (3 * t) ** 4)
    spread = [n >= 2, q > 0, 2 * q < 1]
    pairs = (1 - q) * (1 - 2 * q) ** (n - 2) * (4 * q**2 - 1 / n)
    exact = pairs + (1 - q) ** (n - 1) / n + q * (1 - q) ** n
    smaller = proof.have(Le((1 - 2 * q) ** (n - 2), (1 - q) ** (n - 2)), where=spread)
    floor = proof.chain(
        q * (1 - n * q),
        at_most(q * (1 - q) ** n, "Bernoulli's inequality"),
        at_most(exact + (1 - q) * ((1 - 2 * q) ** (n - 2) - (1 - q) ** (n - 2)) / n),
        at_most(exact, by=smaller),
        where=spread,
    )
    at_family = {n: size, q: each}
    missing_mass = {n: size, k: 0}
    risk = proof.chain(
        R_hyb(size, 0),
        equals(R_GT(size, 0), "at k = 0 the hybrid is Good-Turing"),
        equals(gt_sums.xreplace(missing_mass), "(18)", by=eq18_edge_corrected.at(missing_mass)),
        equals(exact.xreplace(at_family), "every symbol has probability q = 1/(2n)"),
    )
    large = proof.chain(
        1 / (4 * size),
        at_most(exact.xreplace(at_family), by=floor.at(at_family)),
        equals(R_hyb(size, 0), by=risk),
    )
    claimed = size ** (-2 / sqrt(5))
    proof.chain(
        C * claimed,
        at_most(t * claimed),
        at_most(t * size ** Rational(-3, 4), "2/sqrt(5) > 3/4"),
        less_than(sqrt(1 / (4 * size))),
        at_most(sqrt(R_hyb(size, 0)), by=large),
    )


_error = Hybrid(n, k) - Mass(n, k)
_radius = sqrt(30 / delta) * n**-SWITCH
_covered = Probability(Abs(_error) <= _radius)


rate_corrected = claim(
    "painsky.rate.corrected",
    "The convergence rate after Theorem 9, corrected",
    [Le(sqrt(R_hyb(n, k)), sqrt(30) * n**-SWITCH), Le(1 - delta, _covered)],
    [EVERY_K, Lt(0, delta, 1)],
)


@rate_corrected.proof
def _(proof: Proof) -> None:
    proof.chain(
        sqrt(R_hyb(n, k)),
        at_most(sqrt(_bound), "Theorem 9", by=[thm9, proof.have(Le(0, R_hyb(n, k)))]),
        equals(sqrt(30) * n**-SWITCH),
    )
    markov = proof.have(
        Le(1 - R_hyb(n, k) / w**2, Probability(Abs(_error) <= w)),
        "Markov's inequality, sample by sample",
        where=w > 0,
    )
    proof.chain(
        1 - delta,
        at_most(1 - R_hyb(n, k) / _radius**2, "Theorem 9", by=thm9),
        at_most(_covered, "as in (15)", by=markov.at({w: _radius})),
    )
