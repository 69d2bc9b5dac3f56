"""Section 5: the maximisers (38)"""

from typing import NamedTuple

from sympy import Expr, log

from gtproofs.derivations.lemmas import elementary, lobes
from gtproofs.derivations.lemmas.lobes import r, slope_numerator
from gtproofs.derivations.painsky.diagonal_maximum import PAIR
from gtproofs.derivations.painsky.gt_risk import EVERY_K
from gtproofs.derivations.painsky.ml_diagonal_maximum import at_middle, eq83
from gtproofs.derive import Claim, Eq, Le, Lt, Proof, at_most, claim, equals
from gtproofs.occupancy.formulas import (
    HALF,
    k,
    n,
    psi,
    psi_peak,
    q,
    q1,
    q2,
    q2_minus,
    q2_plus,
    q_minus,
    q_plus,
    varphi,
    varphi_peak,
)


class Curve(NamedTuple):
    """(q - k/n)^2 q^(s(k-1)) (1 - sq)^(n-sk) for s symbols, with the printed stationary points."""

    symbols: int
    value: Expr
    low: Expr
    high: Expr
    peak: Expr

    def at(self, place: Expr) -> Expr:
        return self.value.xreplace({q: place})

    @property
    def domain(self) -> list[Expr]:
        return [k >= 1, self.symbols * k <= n]

    @property
    def powers(self) -> tuple[Expr, Expr]:
        return self.symbols * (k - 1), n - self.symbols * k


PSI_2 = Curve(2, psi(n, k, q, q), q2_minus(n, k), q2_plus(n, k), psi_peak(n, k))
PHI = Curve(1, varphi(n, k, q), q_minus(n, k), q_plus(n, k), varphi_peak(n, k))


def _roots(id: str, title: str, curve: Curve) -> Claim:
    s, (a, b) = curve.symbols, curve.powers
    slope = slope_numerator(a * log(q) + b * log(1 - s * q) + 2 * log(n * q - k), q)
    return claim(
        id,
        title,
        [
            *[Eq(slope.subs(q, root), 0) for root in (curve.low, curve.high)],
            Le(0, curve.low),
            Lt(curve.low, k / n),
            Le(k / n, curve.high),
            Le(s * curve.high, 1),
        ],
        curve.domain,
        remark="The quadratic is the numerator of the logarithmic derivative. Its roots are the"
        " printed ones, and lie in the range on either side of k/n.",
    )


pair_roots = _roots("painsky.eq38.pair_roots", "The stationary points of psi_2", PSI_2)
single_roots = _roots("painsky.eq38.single_roots", "The stationary points of Phi", PHI)


def _two_peaks(proof: Proof, curve: Curve, roots: Claim) -> None:
    """Each lobe lemma at any stationary point r on its side of k/n, and then at the root."""
    s, (a, b) = curve.symbols, curve.powers
    shape = {lobes.a: a, lobes.b: b, lobes.c: s * k / n}
    here, there = (lobes.lobes(*shape.values(), s * place) / s ** (s * k) for place in (q, r))
    level = lobes.stationary.lhs.xreplace({**shape, r: s * r})
    rescaled = proof.have(Eq(curve.value, here), "the shape that the lemmas take")
    further = proof.have(Lt(k / n, curve.high), "by (38)", where=s * k < n)
    for lemma, root, lobe, side in (
        (lobes.lower_lobe, curve.low, q <= k / n, [r >= 0, r < k / n]),
        (lobes.upper_lobe, curve.high, [s * k < n, q > k / n], [r > k / n, s * r <= 1]),
    ):
        peak = lemma.at({**shape, lobes.x: s * q, r: s * r})
        any_root = proof.chain(
            curve.value,
            equals(here, by=rescaled),
            at_most(there, "a stationary point is the peak of its lobe", by=peak),
            equals(curve.at(r), by=rescaled.at({q: r})),
            where=[lobe, side, Eq(level, 0)],
        )
        stationary = proof.have(Eq(level.xreplace({r: root}), 0), "by (38)")
        proof.chain(
            curve.value,
            at_most(curve.at(root), by=[roots, further, stationary, any_root.at({r: root})]),
            at_most(curve.peak),
            where=lobe,
        )


pair_peak = claim(
    "painsky.eq38.pairs",
    "The maximum of psi_2",
    Le(PSI_2.value, PSI_2.peak),
    [PSI_2.domain, Le(0, q, HALF)],
)


@pair_peak.proof
def _(proof: Proof) -> None:
    _two_peaks(proof, PSI_2, pair_roots)


single_peak = claim(
    "painsky.eq38.singles", "The maximum of Phi", Le(PHI.value, PHI.peak), [PHI.domain, Le(0, q, 1)]
)


@single_peak.proof
def _(proof: Proof) -> None:
    _two_peaks(proof, PHI, single_roots)


eq38 = claim(
    "painsky.eq38",
    "Equation (38)",
    [Le(psi(n, k, q1, q2), PSI_2.peak), Le(PHI.value, PHI.peak)],
    [EVERY_K, PAIR, Le(0, q, 1)],
    remark="The two signs in (38) give two candidates, and the better one is taken in each"
    " function. The paper asks for k > 1, but the formulas serve for every k.",
)


@eq38.proof
def _(proof: Proof) -> None:
    half = Le(0, q, HALF)
    falling = proof.chain(
        PSI_2.value,
        at_most(1, "at k = 0 the peak is at 0"),
        equals(PSI_2.peak),
        where=[k <= 0, half],
    )
    diagonal = proof.have(Le(PSI_2.value, PSI_2.peak), by=[pair_peak, falling], where=half)
    proof.chain(
        psi(n, k, q1, q2),
        at_most(at_middle, "as in Proposition 12", by=eq83),
        at_most(PSI_2.peak, by=diagonal.at({q: (q1 + q2) / 2})),
    )
    beta = elementary.beta_peak.at({elementary.x: q, elementary.a: 1, elementary.b: n})
    unseen = proof.chain(
        PHI.value,
        at_most(PHI.at(1 / (n + 1)), "at k = 0 there is one peak", by=beta),
        at_most(PHI.peak, by=proof.have(Eq(PHI.high, 1 / (n + 1)), where=k <= 0)),
        where=k <= 0,
    )
    proof.have(Le(PHI.value, PHI.peak), by=[single_peak, unseen])
