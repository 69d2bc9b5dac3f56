"""Section 6: where the hybrid estimator switches"""

from sympy import Expr, Max, Piecewise, Rational, expand_log, log, solve, sqrt

from gtproofs.derivations.painsky import corollary7, ml_rate, theorem6
from gtproofs.derivations.painsky.gt_risk import EVERY_K
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    Witness,
    at_most,
    claim,
    equals,
    erratum,
    less_than,
    reals,
)
from gtproofs.occupancy import formulas
from gtproofs.occupancy.definitions import R_GT, R_ML, R_hyb
from gtproofs.occupancy.formulas import k, n

r = reals("r")
SWITCH = Rational(2, 5)
_EXPONENTS = [r > 0, r <= 1]


def _exponent(rate: Expr) -> Expr:
    """The power of n that the rate becomes at k = n^r."""
    return (expand_log(log(rate.subs(k, n**r)), force=True) / log(n)).expand()


_gt, _ml_pairs, _ml_singles = map(_exponent, (sqrt(k) / n, 1 / k**2, 1 / (n * sqrt(k))))


eq41 = claim(
    "painsky.eq41",
    "The risk of the estimator (41), with r = 2/5",
    Eq(R_hyb(n, k), Piecewise((R_GT(n, k), k <= n**SWITCH), (R_ML(n, k), True))),
    EVERY_K,
    remark="The estimator is defined by the test k^5 <= n^2, which needs no rounding.",
)


@eq41.proof
def _(proof: Proof) -> None:
    for risk, side, whole in (
        (R_GT, k <= n**SWITCH, Le(k**5, n**2)),
        (R_ML, k > n**SWITCH, Lt(n**2, k**5)),
    ):
        powers = proof.have(whole, "take fifth powers", where=side)
        proof.have(Eq(R_hyb(n, k), risk(n, k)), by=powers, where=side)


missing_mass = claim(
    "painsky.eq42.zero",
    "The rate of Good-Turing at k = 0",
    Le(R_GT(n, k), 6 / n),
    [n >= 1, Eq(k, 0)],
    remark="Corollary 7 leaves this case out.",
)


@missing_mass.proof
def _(proof: Proof) -> None:
    pairs = proof.have(Le(formulas.rho_peak(n, k), 4), "the roots (30) are 0 and 1/n")
    singles = proof.have(Le(formulas.eta_peak(n, k), 2 * n))
    proof.chain(
        R_GT(n, k),
        at_most(formulas.eq33(n, k), "(33)", by=theorem6.eq33),
        at_most(4 / n**2 + 2 / n, by=[pairs, singles]),
        at_most(6 / n),
    )


eq42 = claim(
    "painsky.eq42",
    "Equation (42)",
    Le(R_GT(n, k), 30 * n ** (r / 2 - 1)),
    [k >= 0, 2 * k < n, k <= n**r, _EXPONENTS],
)


@eq42.proof
def _(proof: Proof) -> None:
    bound = 30 * n**_gt
    proof.chain(
        R_GT(n, k),
        at_most(30 * sqrt(k) / n, "Corollary 7", by=corollary7.rate),
        at_most(30 * sqrt(n**r) / n),
        equals(bound),
        where=k >= 1,
    )
    proof.chain(
        R_GT(n, k),
        at_most(6 / n, "the case k = 0", by=missing_mass),
        at_most(bound),
        where=Eq(k, 0),
    )


eq43 = claim(
    "painsky.eq43",
    "Equation (43)",
    Le(R_ML(n, k), Rational(5, 2) * n ** (-2 * r) + 8 * n ** (-r / 2 - 1)),
    [EVERY_K, k > n**r, _EXPONENTS],
)


@eq43.proof
def _(proof: Proof) -> None:
    at_switch = Rational(5, 2) * n**_ml_pairs + 8 * n**_ml_singles
    seen = proof.have(Le(1, k), "k > n^r > 0")
    pairs = proof.have(Le(1 / k**2, n**_ml_pairs))
    singles = proof.have(Le(1 / (n * sqrt(k)), n**_ml_singles))
    proof.chain(
        R_ML(n, k),
        at_most(ml_rate.ml_rate, "(40)", by=[seen, ml_rate.eq40]),
        at_most(at_switch, "both terms fall with k", by=[pairs, singles]),
    )


(_balanced,) = solve(_gt - _ml_pairs, r)
_worst = Max(_gt, _ml_pairs, _ml_singles, evaluate=False)

balance = claim(
    "painsky.eq41-44",
    "Balancing the exponents in (44)",
    [Eq(r, SWITCH), Eq(_worst, Rational(-4, 5)), Lt(2 * r, r / 2 + 1)],
    [_EXPONENTS, Eq(_gt, _ml_pairs)],
    remark="The exponents come from putting k = n^r into Corollary 7 and (40).",
)
best = claim(
    "painsky.eq44.best",
    "No other r gives a better exponent",
    Le(_worst.subs(r, _balanced), _worst),
    _EXPONENTS,
    remark="The left side is the exponent at the r that balances (44).",
)

_second_case = [_EXPONENTS, 2 * r >= r / 2 + 1]
eq45 = erratum(
    "painsky.eq45",
    "The exponent after (45)",
    Le(_gt, Rational(-2, 3)),
    _second_case,
    finding=Finding(
        Flaw.MISPRINT,
        "The text writes O(n^(r/2-1)) = O(n^(-2/3)) for 2r >= r/2 + 1. That condition bounds the"
        " exponent from below, and r = 1 gives n^(-1/2). It should read 'at best n^(-2/3)'.",
        "The conclusion: this case is worse than r = 2/5, which is all that is used.",
        place="p. 17",
        printed="$O(n^{r/2-1}) = O(n^{-2/3})$",
        should_read="$O(n^{r/2-1})$, at best $O(n^{-2/3})$",
    ),
    witness=Witness({r: 1}),
)
eq45_corrected = claim(
    "painsky.eq45.corrected",
    "The exponent after (45), corrected",
    [Le(_ml_pairs, _ml_singles), Lt(_ml_singles, _gt), Le(Rational(-2, 3), _gt)],
    _second_case,
)

half_is_ml = claim(
    "painsky.s6.n3",
    "n/2 > n^(2/5) exactly when n > 3",
    Eq(Piecewise((1, n**SWITCH < n / 2), (0, True)), Piecewise((1, n > 3), (0, True))),
    n >= 1,
)


@half_is_ml.proof
def _(proof: Proof) -> None:
    proof.have(Lt(n**SWITCH, n / 2), "n^3 > 32", where=n > 3)
    proof.have(Le(n / 2, n**SWITCH), "n^3 < 32", where=n <= 3)


large_k = claim(
    "painsky.s6.large",
    "The hybrid's rate for k >= n/2",
    Le(R_hyb(n, k), 13 * n ** Rational(-6, 5)),
    [n > 3, 2 * k >= n, k <= n],
)


@large_k.proof
def _(proof: Proof) -> None:
    beyond = proof.chain(n**SWITCH, less_than(n / 2, "n^3 > 32"), at_most(k))
    proof.chain(
        R_hyb(n, k),
        equals(R_ML(n, k), "(41)", by=[eq41, beyond]),
        at_most(Rational(5, 2) / k**2 + 8 / (n * sqrt(k)), "(40)", by=ml_rate.eq40),
        at_most(5 / (n * sqrt(k)) + 8 / (n * sqrt(k)), "n <= 2k"),
        at_most(13 / (n * sqrt(n**SWITCH)), by=beyond),
        equals(13 * n ** Rational(-6, 5)),
    )
