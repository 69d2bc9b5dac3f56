"""Section 4.3: Corollary 7"""

from sympy import Max, Rational, binomial, pi, sqrt

from gtproofs.derivations.lemmas import elementary, stirling
from gtproofs.derivations.painsky.binomial_bounds import binomial_peak, central_binom, spread
from gtproofs.derivations.painsky.gt_maximisers import high, low, order, root_above
from gtproofs.derivations.painsky.gt_risk import eq18_edge_corrected, gt_sums
from gtproofs.derivations.painsky.theorem6 import PRINTED_RANGE, diagonal_as_binomials, eq33
from gtproofs.derive import (
    Eq,
    Family,
    Finding,
    Flaw,
    Le,
    Lt,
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
from gtproofs.occupancy import formulas
from gtproofs.occupancy.definitions import R_GT
from gtproofs.occupancy.formulas import (
    HALF,
    Bin,
    eta_peak,
    k,
    n,
    q,
    rho_envelope,
    rho_peak,
    t1_star,
    t2_star,
    trinomial,
)

C, t = reals("C"), integers("t")
d = n - 2 * k
main = sqrt(2 / pi) * sqrt(k) / (n * sqrt(1 - k / n))


cor7 = erratum(
    "painsky.cor7",
    "Corollary 7",
    Le(R_GT(n, k), main + C / (sqrt(k) * n)),
    PRINTED_RANGE,
    finding=Finding(
        Flaw.FALSE,
        "No constant C serves on the whole range 0 < 2k < n. At n = 2k+2 a fair coin has about 3/2"
        " times the leading term, because the pair term of (35) is not small near 2k = n.",
        "It holds as printed for k <= cn, with any fixed c < 1/2, and everywhere with one more"
        " term. The rate sqrt(k)/n and Theorem 9 are unaffected.",
        headline=True,
        place="p. 15",
        printed="for $0 < 2k < n$",
        should_read=r"for $0 < k \le n/4$",
    ),
    witness=Family(t, {n: 20 * t + 2, k: 10 * t}, Uniform(2), constant=C),
)


@cor7.proof
def _(proof: Proof) -> None:
    size, large = 2 * k + 2, k >= 10
    central = binomial(size, k + 1) / 4 ** (k + 1)
    coin_bound = Rational(47, 100) / sqrt(k + 1)
    heads = proof.have(
        Le(coin_bound, central), "Stirling", by=stirling.central_lower.at({k: k + 1}), where=large
    )
    coin_risk = central * (3 * k + 5) / (2 * k + 4)
    exact = proof.chain(
        R_GT(size, k),
        equals(gt_sums.xreplace({n: size}), "(18)", by=eq18_edge_corrected.at({n: size})),
        equals(coin_risk, "both symbols have probability 1/2"),
        where=large,
    )
    leading = proof.have(Le(main.subs(n, size), Rational(57, 100) / sqrt(k)), where=large)
    second = proof.have(
        Le(C / (sqrt(k) * size), Rational(5, 100) / sqrt(k)), where=[large, k >= 10 * C]
    )
    gap = proof.chain(
        (main + C / (sqrt(k) * n)).subs(n, size),
        at_most(Rational(62, 100) / sqrt(k), by=[leading, second]),
        less_than(Rational(29, 20) * coin_bound),
        at_most(Rational(29, 20) * central, by=heads),
        at_most(coin_risk),
        equals(R_GT(size, k), by=exact),
        where=[large, k >= 10 * C],
    )
    proof.have(
        Lt(*[side.subs(k, 10 * t) for side in gap.relation.args]),
        "take k = 10t",
        by=gap.at({k: 10 * t}),
    )


diagonal_term = claim(
    "painsky.cor7.diagonal",
    "The diagonal terms of (33)",
    Le(binomial(n, k) * eta_peak(n, k) / n**2, main + 2 / (sqrt(k) * n)),
    PRINTED_RANGE,
)


@diagonal_term.proof
def _(proof: Proof) -> None:
    t1, t2 = t1_star(n, k), t2_star(n, k)
    weight = (n - k) * (k + 1) / (n**2 * (1 - t1)) + t2
    wide = proof.have(Le(3 / spread, 2 / sqrt(k)), "as 2k < n")
    proof.chain(
        binomial(n, k) * eta_peak(n, k) / n**2,
        equals(diagonal_as_binomials),
        at_most(weight / spread, "(34)", by=[binomial_peak.at({q: t1}), binomial_peak.at({q: t2})]),
        at_most((2 * k + 3) / (n * spread), by=proof.have(Le(weight, (2 * k + 3) / n))),
        equals(main + 3 / (n * spread)),
        at_most(main + 2 / (sqrt(k) * n), by=wide),
    )


_pair_bound = 15 / (sqrt(n) * d * sqrt(d))


pair_term = claim(
    "painsky.cor7.pairs",
    "The pair term of (33)",
    Le(trinomial(n, k) * rho_peak(n, k) / n**2, _pair_bound),
    PRINTED_RANGE,
)


@pair_term.proof
def _(proof: Proof) -> None:
    central, capped = binomial(2 * k, k) / 4**k, Rational(5, 8) / sqrt(k)
    small = proof.have(Le(central, capped), by=central_binom)
    term, offset = trinomial(n, k) * rho_envelope(n, k, q) / n**2, (2 * q - 2 * k / n) ** 2

    roomy, reach = [d >= 2, Le(0, q, HALF)], 12 * k * d / n**3
    chance, most = Bin(2 * k, n - 2, 2 * q), sqrt(n / (k * d))
    interior = proof.chain(
        chance,
        at_most(
            spread.subs({n: n - 2, k: 2 * k}, simultaneous=True) ** -1,
            "(34)",
            by=binomial_peak.at({n: n - 2, k: 2 * k, q: 2 * q}),
        ),
        at_most(most),
        where=[roomy, d >= 3],
    )
    certain = proof.chain(
        chance, equals((2 * q) ** (2 * k)), at_most(1), at_most(most), where=[roomy, Eq(d, 2)]
    )
    likely = proof.have(Le(chance, most), by=[interior, certain], where=roomy)
    ratio = n * (n - 1) / (d * (d - 1))
    near_centre = proof.chain(
        term,
        equals(ratio * central * chance * offset),
        at_most(ratio * capped * chance * offset, by=small),
        at_most(ratio * capped * most * offset, by=likely),
        at_most(ratio * capped * most * reach),
        equals(Rational(15, 2) * (n - 1) / (n * (d - 1) * sqrt(n) * sqrt(d))),
        at_most(_pair_bound),
        where=[roomy, offset <= reach],
    )
    at_roots = []
    for root in (low, high):
        near = proof.have(Le(offset.subs(q, root), reach), "by (30)", where=d >= 2)
        at_roots.append(
            proof.have(
                Le(term.subs(q, root), _pair_bound),
                by=[order, root_above, near, near_centre.at({q: root})],
                where=d >= 2,
            )
        )

    beta = elementary.beta_peak.at({elementary.x: 2 * q, elementary.a: 2 * k, elementary.b: 1})
    last_lobe = proof.chain(
        term,
        equals(central * n * (2 * q) ** (2 * k) * offset / (1 - 2 * q)),
        at_most(central * n * (2 * q) ** (2 * k) * (1 - 2 * q)),
        at_most(central * (2 * k / (2 * k + 1)) ** (2 * k), by=beta),
        at_most(central),
        at_most(capped, by=small),
        at_most(_pair_bound),
        where=[Eq(d, 1), Le(0, q, k / n)],
    )
    whole = Le(trinomial(n, k) * rho_peak(n, k) / n**2, _pair_bound)
    w, x, y = reals("w x y")
    either = proof.have(
        Le(w * Max(x, y), _pair_bound), where=[w * x <= _pair_bound, w * y <= _pair_bound]
    )
    weight, peaks = trinomial(n, k) / n**2, [rho_envelope(n, k, root) for root in (low, high)]
    proof.chain(
        whole.lhs,
        equals(weight * Max(*peaks, evaluate=False), by=[order, root_above]),
        at_most(_pair_bound, by=[*at_roots, either.at({w: weight, x: peaks[0], y: peaks[1]})]),
        where=d >= 2,
    )
    proof.have(whole, by=[order, last_lobe.at({q: low})], where=Eq(d, 1))


_corrected = main + 2 / (sqrt(k) * n) + _pair_bound
cor7_corrected = claim(
    "painsky.cor7.corrected",
    "Corollary 7, corrected",
    Le(R_GT(n, k), _corrected),
    PRINTED_RANGE,
    remark="The constants are explicit, not the best possible.",
)


@cor7_corrected.proof
def _(proof: Proof) -> None:
    proof.chain(
        R_GT(n, k),
        at_most(formulas.eq33(n, k), "(33)", by=eq33),
        at_most(_corrected, "bound each term", by=[diagonal_term, pair_term]),
    )


away_from_half = claim(
    "painsky.cor7.range",
    "Corollary 7 as printed, for k <= n/4",
    Le(R_GT(n, k), main + 13 / (sqrt(k) * n)),
    [k >= 1, 4 * k <= n],
)


@away_from_half.proof
def _(proof: Proof) -> None:
    absorbed = proof.have(Le(_pair_bound, 11 / (sqrt(k) * n)), "n - 2k >= n/2")
    proof.have(Le(R_GT(n, k), main + 13 / (sqrt(k) * n)), by=[cor7_corrected, absorbed])


rate = claim(
    "painsky.cor7.rate", "The rate of Corollary 7", Le(R_GT(n, k), 30 * sqrt(k) / n), PRINTED_RANGE
)


@rate.proof
def _(proof: Proof) -> None:
    unit = sqrt(k) / n
    leading = proof.have(Le(main, Rational(6, 5) * unit))
    second = proof.have(Le(2 / (sqrt(k) * n), 2 * unit))
    third = proof.have(Le(_pair_bound, 26 * unit), "n <= 3k(n - 2k)")
    proof.chain(
        R_GT(n, k),
        at_most(_corrected, by=cor7_corrected),
        at_most(Rational(146, 5) * unit, by=[leading, second, third]),
        at_most(30 * unit),
    )
