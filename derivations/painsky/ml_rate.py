"""Section 5: the rate (40)"""

from sympy import Expr, Rational, binomial, sqrt

from gtproofs.derivations.painsky.binomial_bounds import binomial_peak, central_binom, spread
from gtproofs.derivations.painsky.ml_maximisers import PHI, PSI_2, Curve, pair_roots, single_roots
from gtproofs.derivations.painsky.theorem8 import at_peaks
from gtproofs.derive import Claim, Eq, Finding, Flaw, Le, Proof, Step, at_most, claim, equals
from gtproofs.occupancy.definitions import R_ML
from gtproofs.occupancy.formulas import HALF, Bin, k, ml_peak_bound, n, q, trinomial

_cap = sqrt((n + 1) / ((k + 1) * (n - k + 1)))


binomial_cap = claim(
    "painsky.eq40.binomial",
    "A form of (34) that is never singular",
    Le(Bin(k, n, q), _cap),
    [Le(0, k, n), Le(0, q, 1)],
)


@binomial_cap.proof
def _(proof: Proof) -> None:
    proof.chain(
        Bin(k, n, q),
        at_most(1 / spread, "(34)", by=binomial_peak),
        at_most(_cap),
        where=[k >= 1, k < n],
    )
    for end in (0, n):
        proof.chain(Bin(k, n, q), at_most(1), equals(_cap), where=Eq(k, end))


_offset = (q - k / n) ** 2


def _at_both_roots(
    proof: Proof, curve: Curve, roots: Claim, reach: Expr, near_centre: Step
) -> None:
    """`near_centre` bounds a multiple of the curve where (q - k/n)^2 <= reach."""
    term, bound = near_centre.relation.args
    at_roots = []
    for root in (curve.low, curve.high):
        near = proof.have(Le(_offset.subs(q, root), reach), "by (38)")
        relation = Le(term.xreplace({q: root}), bound)
        at_roots.append(proof.have(relation, by=[roots, near, near_centre.at({q: root})]))
    proof.have(Le(term.xreplace({curve.value: curve.peak}), bound), "at either root", by=at_roots)


_pair_bound, _diagonal_bound = Rational(5, 2) / k**2, 8 / (n * sqrt(k))


pair_term = claim(
    "painsky.eq40.pairs",
    "The pair term is of order 1/k^2",
    Le(trinomial(n, k) * PSI_2.peak, _pair_bound),
    PSI_2.domain,
)


@pair_term.proof
def _(proof: Proof) -> None:
    room = n - 2 * k + 1
    central, capped = binomial(2 * k, k) / 4**k, Rational(5, 8) / sqrt(k)
    chance, most = Bin(2 * k - 2, n - 2, 2 * q), sqrt(n / (k * room))
    ratio, reach = 2 * n * (n - 1) / (k * (2 * k - 1)), 2 * k * room / n**3
    small = proof.have(Le(central, capped), "the central binomial coefficient", by=central_binom)
    likely = proof.chain(
        chance,
        at_most(
            sqrt((n - 1) / ((2 * k - 1) * room)),
            "(34)",
            by=binomial_cap.at({n: n - 2, k: 2 * k - 2, q: 2 * q}),
        ),
        at_most(most),
        where=Le(0, q, HALF),
    )
    near_centre = proof.chain(
        trinomial(n, k) * PSI_2.value,
        equals(ratio * central * chance * _offset),
        at_most(ratio * capped * chance * _offset, by=small),
        at_most(ratio * capped * most * _offset, by=likely),
        at_most(ratio * capped * most * reach),
        equals(_pair_bound * (n - 1) / n * k / (2 * k - 1) * sqrt(room / n)),
        at_most(_pair_bound),
        where=[Le(0, q, HALF), _offset <= reach],
    )
    _at_both_roots(proof, PSI_2, pair_roots, reach, near_centre)


diagonal_term = claim(
    "painsky.eq40.diagonal",
    "The diagonal term is of order 1/(n sqrt k)",
    Le(binomial(n, k) * PHI.peak, _diagonal_bound),
    PHI.domain,
)


@diagonal_term.proof
def _(proof: Proof) -> None:
    room = n - k + 1
    chance, most, reach = Bin(k - 1, n - 1, q), sqrt(n / (k * room)), 8 * k * room / n**3
    near_centre = proof.chain(
        binomial(n, k) * PHI.value,
        equals(n / k * chance * _offset),
        at_most(n / k * most * _offset, "(34)", by=binomial_cap.at({n: n - 1, k: k - 1})),
        at_most(n / k * most * reach),
        equals(_diagonal_bound * sqrt(room / n)),
        at_most(_diagonal_bound),
        where=[Le(0, q, 1), _offset <= reach],
    )
    _at_both_roots(proof, PHI, single_roots, reach, near_centre)


def _term_by_term(proof: Proof, bound: Expr, *terms: Claim) -> None:
    proof.chain(
        R_ML(n, k),
        at_most(ml_peak_bound(n, k), "(37) and (38)", by=at_peaks),
        at_most(bound, "bound each term", by=terms),
    )


ml_rate = _pair_bound + _diagonal_bound
eq40 = claim(
    "painsky.eq40",
    "Equation (40)",
    Le(R_ML(n, k), ml_rate),
    PHI.domain,
    remark="The paper states it for 2k <= n. The constants are explicit, not the best possible.",
    finding=Finding(
        Flaw.GAP,
        "The sketch divides by the maximisers, so it needs them to be at least of order k/n, which"
        " fails at k = 1. It also leaves the factor 1/sqrt(1 - 2k/n) of (39) unbounded.",
        "The rate. Shifting the binomial's index removes the division, and the distance from the"
        " roots to k/n cancels that factor.",
        place="p. 16",
        printed="the maximisers are $O(k/n)$",
        should_read=r"add the cases $k = 1$ and $2k$ near $n$",
    ),
)


@eq40.proof
def _(proof: Proof) -> None:
    _term_by_term(proof, ml_rate, pair_term, diagonal_term)


large = claim(
    "painsky.eq40.large",
    "The rate for 2k > n",
    Le(R_ML(n, k), _diagonal_bound),
    [n >= 1, 2 * k > n, k <= n],
)


@large.proof
def _(proof: Proof) -> None:
    _term_by_term(proof, _diagonal_bound, diagonal_term)
