"""Section 4.3: the maximisers (30) to (32)"""

from sympy import Expr, Max, log, solve

from gtproofs.derivations.lemmas import elementary, lobes
from gtproofs.derivations.lemmas.lobes import slope_numerator
from gtproofs.derivations.painsky.diagonal_maximum import PAIR, eq72
from gtproofs.derivations.painsky.gt_risk import EVERY_K
from gtproofs.derive import (
    Claim,
    Eq,
    Finding,
    Flaw,
    Instance,
    Le,
    Lt,
    Proof,
    Witness,
    at_most,
    claim,
    equals,
    erratum,
)
from gtproofs.occupancy.formulas import (
    HALF,
    eta,
    eta_1,
    eta_2,
    eta_peak,
    k,
    n,
    q,
    q1,
    q1_minus,
    q1_plus,
    q2,
    rho,
    rho_envelope,
    rho_peak,
    t1_star,
    t2_star,
)

SMALL_K = [k >= 0, 2 * k < n]
low, high = q1_minus(n, k), q1_plus(n, k)


envelope = claim(
    "painsky.rho_envelope",
    "The envelope of rho on the diagonal",
    Le(rho(n, k, q, q), rho_envelope(n, k, q)),
    [SMALL_K, Le(0, q, HALF), 2 * q < n - 2 * k],
    remark="The last condition only removes q = 1/2 at n = 2k+1, where the envelope has a pole.",
)

_slope = slope_numerator(2 * k * log(q) + (n - 2 * k - 2) * log(1 - 2 * q) + 2 * log(n * q - k), q)
roots = claim(
    "painsky.eq30.roots",
    "The stationary points (30)",
    [
        Eq(_slope.subs(q, low), 0),
        Eq(_slope.subs(q, high), 0),
    ],
    SMALL_K,
    remark="The quadratic is the numerator of the envelope's logarithmic derivative.",
)
order = claim(
    "painsky.eq30.order",
    "The roots lie either side of k/n",
    [Le(0, low, k / n), Lt(k / n, high)],
    SMALL_K,
)
root_below = claim("painsky.eq30.lower", "The lower root", Lt(low, k / n), [k >= 1, 2 * k < n])
root_above = claim("painsky.eq30.upper", "The upper root", Le(high, HALF), [k >= 0, 2 * k + 2 <= n])

_at_roots = Max(rho_envelope(n, k, low), rho_envelope(n, k, high), evaluate=False)
eq30 = erratum(
    "painsky.eq30",
    "The global maximum at (30)",
    Le(rho_envelope(n, k, q), _at_roots),
    [k >= 1, 2 * k < n, q >= 0, q < HALF],
    finding=Finding(
        Flaw.EDGE,
        "At n = 2k+1 the envelope grows without bound towards q = 1/2, so neither root is a"
        " global maximum.",
        "The roots are right, and give the maximum for n >= 2k+2. At n = 2k+1 rho is positive only"
        " below k/n, where the lower root does bound it, so (33) and Theorem 6 stand.",
        place="p. 13",
        printed="two candidates for a global maximum",
        should_read=r"add: for $n \ge 2k+2$",
    ),
    witness=Witness({n: 3, k: 1, q: HALF - HALF / 1000}),
)


def _lobe(proof: Proof, lemma: Claim, root: Expr, side: list[Expr], *facts: Claim) -> None:
    """The lemma at a stationary point r on this side of k/n, and then at the root."""
    r = lobes.r
    shape = {lobes.a: 2 * k, lobes.b: n - 2 * k - 2, lobes.c: 2 * k / n}
    scaled = [n**2 / 4**k * lobes.lobes(*shape.values(), 2 * place) for place in (q, r)]
    level = Eq(lobes.stationary.lhs.xreplace({**shape, r: 2 * r}), 0)
    peak = lemma.at({**shape, lobes.x: 2 * q, r: 2 * r})
    any_root = proof.chain(
        rho_envelope(n, k, q),
        equals(scaled[0], by=proof.have(Eq(rho_envelope(n, k, q), scaled[0]))),
        at_most(scaled[1], "a stationary point is the peak of its lobe", by=peak),
        equals(
            rho_envelope(n, k, r), by=proof.have(Eq(scaled[1], rho_envelope(n, k, r)), where=side)
        ),
        where=[side, level],
    )
    is_level = proof.have(Eq(level.lhs.xreplace({r: root}), 0), "(30)")
    proof.have(
        Le(rho_envelope(n, k, q), rho_envelope(n, k, root)),
        by=[*facts, is_level, any_root.at({r: root})],
    )


lower_peak = claim(
    "painsky.eq30.lower_peak",
    "The envelope below k/n",
    Le(rho_envelope(n, k, q), rho_envelope(n, k, low)),
    [k >= 1, 2 * k < n, Le(0, q, k / n)],
)


@lower_peak.proof
def _(proof: Proof) -> None:
    _lobe(proof, lobes.lower_lobe, low, [lobes.r >= 0, lobes.r < k / n], order, root_below)


upper_peak = claim(
    "painsky.eq30.upper_peak",
    "The envelope above k/n",
    Le(rho_envelope(n, k, q), rho_envelope(n, k, high)),
    [k >= 0, 2 * k + 2 <= n, Le(k / n, q, HALF)],
)


@upper_peak.proof
def _(proof: Proof) -> None:
    _lobe(proof, lobes.upper_lobe, high, [lobes.r > k / n, lobes.r <= HALF], order, root_above)


eq30_corrected = claim(
    "painsky.eq30.corrected",
    "The global maximum at (30), for n >= 2k+2",
    Le(rho_envelope(n, k, q), _at_roots),
    [k >= 0, 2 * k + 2 <= n, Le(0, q, HALF)],
)


@eq30_corrected.proof
def _(proof: Proof) -> None:
    for peak, side in ((upper_peak, k / n <= q), (lower_peak, [q < k / n, k >= 1])):
        proof.have(
            eq30_corrected.statement, "the peak of a lobe", by=[order, root_above, peak], where=side
        )


maximizer = erratum(
    "painsky.eq30.maximizer",
    "q1* as the maximiser of rho on the diagonal",
    Le(rho(n, k, q, q), Max(rho(n, k, low, low), rho(n, k, high, high), evaluate=False)),
    [k >= 1, 2 * k + 2 <= n, Le(0, q, HALF)],
    finding=Finding(
        Flaw.MISPRINT,
        "The text calls q1* the maximiser of rho_1. It maximises the envelope of rho_1.",
        "Only the wording: (33) evaluates the envelope there, which is right.",
        place="p. 13",
        pedantic=True,
    ),
    witness=Witness({n: 10, k: 1, q: 0}),
)


rho_bound = claim(
    "painsky.eq30.maximizer.corrected",
    "The envelope at q1* bounds rho",
    [Le(rho(n, k, q1, q2), rho_peak(n, k)), Le(0, rho_peak(n, k))],
    [EVERY_K, PAIR],
    remark="At n = 2k the bound is the value at q1 = q2 = 1/2, and for 2k > n it is 0.",
)


@rho_bound.proof
def _(proof: Proof) -> None:
    peak, half = rho_peak(n, k), Le(0, q, HALF)
    roomy, tight = [2 * k + 2 <= n], [Eq(n, 2 * k + 1)]
    usual = proof.chain(
        rho(n, k, q, q),
        at_most(rho_envelope(n, k, q), by=envelope),
        at_most(_at_roots, "(30)", by=eq30_corrected),
        equals(peak, by=[order, root_above]),
        where=[roomy, half],
    )
    first_lobe = proof.chain(
        rho(n, k, q, q),
        at_most(rho_envelope(n, k, q), by=envelope),
        at_most(peak, "(30)", by=lower_peak),
        where=[tight, k >= 1, Le(0, q, k / n)],
    )
    square = proof.have(
        Le(0, rho_envelope(n, k, q)), "a square times powers", where=[2 * k < n, q >= 0, q < HALF]
    )
    at_low = proof.have(
        Le(0, rho_envelope(n, k, low)), by=[order, square.at({q: low})], where=2 * k < n
    )
    either = proof.chain(
        0,
        at_most(_at_roots, by=[at_low, order, root_above]),
        equals(peak, by=[order, root_above]),
        where=roomy,
    )
    squared = proof.have(Le(0, peak), by=[either, at_low])
    beyond = proof.chain(
        rho(n, k, q, q),
        at_most(0, "at n = 2k+1, rho is negative beyond k/n"),
        at_most(peak, by=squared),
        where=[tight, Le(k / n, q, HALF)],
    )
    diagonal = proof.have(
        Le(rho(n, k, q, q), peak), by=[usual, beyond, first_lobe], where=[2 * k < n, half]
    )
    proof.have(
        Le(rho(n, k, q1, q2), peak),
        "as in Proposition 11",
        by=[eq72, diagonal.at({q: (q1 + q2) / 2}), squared],
        where=2 * k < n,
    )
    means = elementary.mean_power.at({elementary.x: q1, elementary.y: q2, elementary.a: k})
    proof.chain(
        rho(n, k, q1, q2),
        at_most(n**2 * ((q1 + q2) / 2) ** (2 * k), "arithmetic and geometric means", by=means),
        at_most(n**2 * HALF ** (2 * k)),
        equals(peak),
        where=Eq(n, 2 * k),
    )
    proof.have(Le(0, peak), by=squared)


(_t1,) = solve(slope_numerator(k * log(q) + (n - k - 1) * log(1 - q), q), q)
(_t2,) = solve(slope_numerator((k + 1) * log(q) + (n - k) * log(1 - q), q), q)


def _peak_at(first: Expr, second: Expr) -> Instance:
    return elementary.beta_peak.at({elementary.x: q, elementary.a: first, elementary.b: second})


eq31_32 = claim(
    "painsky.eq31-32",
    "Equations (31) and (32)",
    [
        Eq(eta(n, k, q), eta_1(n, k, q) + eta_2(n, k, q)),
        Eq(_t1, t1_star(n, k)),
        Eq(_t2, t2_star(n, k)),
        Le(eta_1(n, k, q), eta_1(n, k, t1_star(n, k))),
        Le(eta_2(n, k, q), eta_2(n, k, t2_star(n, k))),
    ],
    [k >= 1, k < n, Le(0, q, 1)],
    remark="The left sides of the second and third lines come from differentiating.",
)


@eq31_32.proof
def _(proof: Proof) -> None:
    proof.have(Le(eta_1(n, k, q), eta_1(n, k, t1_star(n, k))), by=_peak_at(k, n - k - 1))
    proof.have(Le(eta_2(n, k, q), eta_2(n, k, t2_star(n, k))), by=_peak_at(k + 1, n - k))


eta_bound = claim(
    "painsky.eq31-32.edges",
    "Equations (31) and (32) for every k",
    Le(eta(n, k, q), eta_peak(n, k)),
    [EVERY_K, Le(0, q, 1)],
)


@eta_bound.proof
def _(proof: Proof) -> None:
    second = proof.have(Le(eta_2(n, k, q), eta_2(n, k, t2_star(n, k))), by=_peak_at(k + 1, n - k))
    bound = Le(eta(n, k, q), eta_peak(n, k))
    proof.have(bound, "(31) and (32)", by=eq31_32, where=[k >= 1, k < n])
    flat = proof.have(Le((1 - q) ** (n - 1), 1))
    proof.have(bound, "at k = 0 the first peak is at 0", by=[flat, second], where=Eq(k, 0))
    proof.have(bound, "at k = n the first part vanishes", by=second, where=Eq(k, n))
