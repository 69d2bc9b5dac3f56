"""Section 5: Theorem 8"""

from itertools import product

from sympy import Expr, Max, Rational, binomial

from gtproofs.derivations.painsky.binomial_bounds import coefficients
from gtproofs.derivations.painsky.gt_risk import EVERY_K
from gtproofs.derivations.painsky.ml_diagonal_maximum import bound_each_sum, diagonal_sum, pair_sum
from gtproofs.derivations.painsky.ml_maximisers import PHI, PSI_2, eq38
from gtproofs.derive import (
    Eq,
    Finding,
    Flaw,
    Le,
    Lt,
    Proof,
    Uniform,
    Witness,
    at_most,
    claim,
    equals,
    erratum,
    pu,
    pv,
    reals,
)
from gtproofs.occupancy.definitions import R_ML
from gtproofs.occupancy.formulas import (
    HALF,
    Bin,
    eq39,
    eq39_printed,
    k,
    ml_diagonal_summand_printed,
    ml_peak_bound,
    n,
    psi,
    q,
    q1,
    q2,
    robbins_binomial,
    robbins_trinomial,
    trinomial,
    x,
)

_INSIDE = [k >= 1, 2 * k < n, Lt(0, q2, HALF), Lt(0, q, 1)]


not_negative = claim(
    "painsky.eq38.signs",
    "The maxima are not negative",
    [Le(0, PSI_2.peak), Le(0, PHI.peak)],
    EVERY_K,
)


@not_negative.proof
def _(proof: Proof) -> None:
    corner = eq38.at({q1: 0, q2: 0, q: 0})
    for value, peak in ((psi(n, k, 0, 0), PSI_2.peak), (PHI.at(0), PHI.peak)):
        proof.chain(0, at_most(value), at_most(peak, "(38)", by=corner))


at_peaks = claim(
    "painsky.eq38.bound",
    "The display before Theorem 8",
    Le(R_ML(n, k), ml_peak_bound(n, k)),
    EVERY_K,
)


@at_peaks.proof
def _(proof: Proof) -> None:
    pairs = proof.have(
        Le(pair_sum, PSI_2.peak),
        "as in Proposition 2, with (38)",
        by=[not_negative, eq38.at({q1: pu, q2: pv, q: 0})],
    )
    singles = proof.have(
        Le(diagonal_sum, PHI.peak),
        "as in Proposition 3, with (38)",
        by=eq38.at({q1: 0, q2: 0, q: pu}),
    )
    bound_each_sum(proof, pairs, singles)


as_binomials = claim(
    "painsky.eq38.binomial",
    "The printed form of the display before Theorem 8",
    Eq(
        trinomial(n, k) * PSI_2.at(q2) + binomial(n, k) * PHI.value,
        binomial(2 * k, k) / 4**k * (1 - k / n / q2) ** 2 * Bin(2 * k, n, 2 * q2)
        + (q - k / n) ** 2 / q * Bin(k, n, q),
    ),
    _INSIDE,
)


every_k = claim(
    "painsky.thm8.every_k",
    "Theorem 8 for every k",
    Le(R_ML(n, k), eq39(n, k)),
    EVERY_K,
    remark="Where (34) is singular (k = 0, 2k = n, k = n), the exact coefficient stays.",
)


@every_k.proof
def _(proof: Proof) -> None:
    proof.chain(
        R_ML(n, k),
        at_most(ml_peak_bound(n, k), "(37) and (38)", by=at_peaks),
        at_most(
            eq39(n, k),
            "(34), and the central binomial coefficient",
            by=[coefficients, not_negative],
        ),
    )


as_printed = claim(
    "painsky.eq39",
    "The printed form of (39)",
    Eq(
        robbins_trinomial(n, k) * PSI_2.at(q2) + robbins_binomial(n, k) * PHI.value,
        eq39_printed(n, k, q2, q),
    ),
    _INSIDE,
    remark="So the bound of Theorem 8 is the printed display at the better roots of (38), wherever"
    " that display is defined.",
)

thm8 = claim(
    "painsky.thm8",
    "Theorem 8",
    Le(R_ML(n, k), eq39(n, k)),
    [n >= 1, 2 * k > 1, 2 * k <= n],
    remark="The bound is (39) at the better root of (38) in each term. At k = 1 it is the limit of"
    " that formula, and at 2k = n the first term keeps its exact coefficient.",
)


@thm8.proof
def _(proof: Proof) -> None:
    proof.cite(every_k)


def _largest(*values: Expr) -> Expr:
    return Max(*values, evaluate=False)


_roots = list(product((PSI_2.low, PSI_2.high), (PHI.low, PHI.high)))
_printed = Le(R_ML(n, k), _largest(*[eq39_printed(n, k, *pair) for pair in _roots]))


literally = claim(
    "painsky.thm8.printed",
    "Theorem 8 exactly as displayed, away from the edges",
    _printed,
    [k >= 2, 2 * k < n],
    remark="The largest value over the four choices of sign in (38) is taken.",
)


@literally.proof
def _(proof: Proof) -> None:
    inside = [
        proof.have(side, "by (38)")
        for curve in (PSI_2, PHI)
        for root in (curve.low, curve.high)
        for side in Lt(0, root, Rational(1, curve.symbols))
    ]
    w, z = reals("w z")
    pairs, singles, totals = reals("x_1:3"), reals("y_1:3"), reals("s_1:5")
    sums = [w * pair + z * single for pair, single in product(pairs, singles)]
    separately, same = w * _largest(*pairs) + z * _largest(*singles), list(map(Eq, sums, totals))
    orders = product(*[(first >= second, first < second) for first, second in (pairs, singles)])
    choices = [
        proof.chain(
            separately,
            equals(total),
            at_most(_largest(*totals), by=proof.have(Le(total, _largest(*totals)))),
            where=[same, order],
        )
        for total, order in zip(totals, orders, strict=True)
    ]
    some_choice = proof.have(Le(separately, _largest(*totals)), "by cases", by=choices, where=same)
    values = {w: robbins_trinomial(n, k), z: robbins_binomial(n, k)}
    for names, curve in ((pairs, PSI_2), (singles, PHI)):
        values |= zip(names, (curve.at(curve.low), curve.at(curve.high)), strict=True)
    values |= zip(totals, [eq39_printed(n, k, *pair) for pair in _roots], strict=True)
    displays = [as_printed.at({q2: pair, q: single}) for pair, single in _roots]
    proof.chain(
        R_ML(n, k),
        at_most(eq39(n, k), "Theorem 8", by=thm8),
        at_most(
            _printed.rhs, "(39) at each choice", by=[*inside, *displays, some_choice.at(values)]
        ),
    )


k1 = erratum(
    "painsky.thm8.k1",
    "The formula of Theorem 8 at k = 1",
    _printed,
    [k >= 1, 2 * k < n],
    finding=Finding(
        Flaw.EDGE,
        "Theorem 8 includes k = 1, but (38) is stated for k > 1. At k = 1 both lower roots are 0,"
        " where (39) reads infinity times 0. The upper roots alone do not give a bound.",
        "Theorem 8 is true. Its formula needs the limit q -> 0 there.",
        place="p. 16",
        printed=r"for $1 < 2k \le n$",
        should_read="add: as a limit at $k = 1$",
    ),
    witness=Witness({n: 3, k: 1}, p=[1] * 5),
)
k1_corrected = claim(
    "painsky.thm8.k1.corrected",
    "Theorem 8 at k = 1",
    Le(R_ML(n, 1), eq39(n, 1)),
    n >= 2,
    remark="Each term is written as a constant times psi_2 or Phi, which are defined at 0.",
)


@k1_corrected.proof
def _(proof: Proof) -> None:
    proof.have(Le(R_ML(n, 1), eq39(n, 1)), "Theorem 8", by=thm8.at({k: 1}))


upper_roots_only = claim(
    "painsky.thm8.k1.upper_roots",
    "The singular roots of Theorem 8 cannot be skipped",
    Lt(eq39_printed(n, k, PSI_2.high, PHI.high).subs({n: 3, k: 1}), R_ML(3, 1)),
    Uniform(5),
    remark="For three draws from five equally likely symbols and k = 1, the risk exceeds (39) at"
    " the upper roots.",
)

half = erratum(
    "painsky.thm8.half",
    "The formula of Theorem 8 at 2k = n",
    _printed,
    [k >= 2, 2 * k <= n],
    finding=Finding(
        Flaw.EDGE,
        "Theorem 8 includes 2k = n, where the first term of (39) divides by sqrt(1 - 2k/n) = 0.",
        "The bound holds there with the exact coefficient in its first term.",
        place="p. 16",
        printed=r"for $1 < 2k \le n$",
        should_read="add: with the exact coefficient at $2k = n$",
    ),
    witness=Witness({n: 4, k: 2}, p=[1, 1]),
)

_second_term = robbins_binomial(n, k) * PHI.peak
_peak_at_half = (HALF - 1 / n) ** (n - 2) / n**2
_at_half = binomial(n, k) * _peak_at_half + _second_term


half_corrected = claim(
    "painsky.thm8.half.corrected",
    "Theorem 8 at 2k = n",
    Le(R_ML(n, k), _at_half),
    [k >= 1, Eq(n, 2 * k)],
)


@half_corrected.proof
def _(proof: Proof) -> None:
    low = proof.have(Eq(PSI_2.low, HALF - 1 / n), "(38)")
    high = proof.have(Eq(PSI_2.high, HALF), "(38)")
    peak = proof.have(Eq(PSI_2.peak, _peak_at_half), by=[low, high])
    first_term = proof.have(
        Le(robbins_trinomial(n, k) * x, binomial(n, k) * _peak_at_half),
        "the exact coefficient",
        where=x <= _peak_at_half,
    )
    proof.chain(
        R_ML(n, k),
        at_most(eq39(n, k), "Theorem 8", by=thm8),
        at_most(_at_half, by=[peak, first_term.at({x: PSI_2.peak})]),
    )


large = claim(
    "painsky.thm8.large",
    "The first term of (39) drops for 2k > n",
    Le(R_ML(n, k), _second_term),
    [n >= 1, 2 * k > n, k <= n],
    remark="At k = n, where the printed term is undefined, the exact coefficient is used.",
)


@large.proof
def _(proof: Proof) -> None:
    proof.chain(
        R_ML(n, k),
        at_most(eq39(n, k), "Theorem 8", by=every_k),
        equals(_second_term, "two symbols cannot both appear k times"),
    )


last = erratum(
    "painsky.thm8.large.edge",
    "The second term of (39) at k = n",
    Le(R_ML(n, k), _largest(*[ml_diagonal_summand_printed(n, k, t) for t in (PHI.low, PHI.high)])),
    [n >= 1, 2 * k > n, k <= n],
    finding=Finding(
        Flaw.EDGE,
        "At k = n the remaining term of (39) divides by sqrt(1 - k/n) = 0.",
        "The bound holds there with the exact coefficient, and a fair coin attains it at n = 3.",
        place="p. 16",
        pedantic=True,
    ),
    witness=Witness({n: 3, k: 3}, p=[1, 1]),
)

_at_end = (2 / (n + 1)) ** 2 * ((n - 1) / (n + 1)) ** (n - 1)


last_corrected = claim(
    "painsky.thm8.large.edge.corrected",
    "The bound at k = n",
    Le(R_ML(n, k), _at_end),
    [n >= 1, Eq(k, n)],
)


@last_corrected.proof
def _(proof: Proof) -> None:
    low = proof.have(Eq(PHI.low, (n - 1) / (n + 1)), "(38)")
    high = proof.have(Eq(PHI.high, 1), "(38)")
    proof.chain(R_ML(n, k), at_most(_second_term, by=large), equals(_at_end, by=[low, high]))
