"""The values of Painsky's bounds by claim id, from the formulas that the proofs are about.

>>> Enclosure.of(published_value("painsky.thm6", n=100, k=1), 6)
Enclosure(lower='0.013942', upper='0.0139421')
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from flint import arb, fmpq

from gtproofs.errors import InputError
from gtproofs.kernel.values import Evaluator, enclose
from gtproofs.occupancy import formulas
from gtproofs.occupancy.bounds.bounded_alphabet import largest_expected_count
from gtproofs.occupancy.bounds.risk_terms import Part, precision
from gtproofs.occupancy.bounds.worst_case import separate_maxima
from gtproofs.occupancy.maxima.branch_and_bound import total
from gtproofs.occupancy.maxima.bumps import Bump
from gtproofs.occupancy.risk.exact import digit_bits
from gtproofs.syntax.notation import point, to_term
from gtproofs.typeset.enclosures import Enclosure

_CLOSED_FORMS = {
    "painsky.thm4": formulas.thm4(formulas.n, formulas.k),
    "painsky.eq24": formulas.eq24(formulas.n, formulas.k),
    "painsky.thm5": formulas.g(formulas.k) / formulas.n,
    "painsky.eq33": formulas.eq33(formulas.n, formulas.k),
    "painsky.thm6": formulas.eq35(formulas.n, formulas.k),
    "painsky.thm8": formulas.eq39(formulas.n, formulas.k),
}
ASYMPTOTIC = frozenset(("painsky.thm4", "painsky.eq24", "painsky.thm5", "painsky.sec42.bound"))
"""These omit an o(1/n) term, so at a given n they guarantee nothing."""


class Published(NamedTuple):
    """`note` says where the value departs from the printed form, or from its range."""

    value: Enclosure
    note: str = ""


def published_value(
    claim: str, n: int, k: int, m: int | None = None, digits: int = 12
) -> arb | fmpq:
    """One of the bounds that `published_bounds` lists at this n, k and m."""
    if claim in _CLOSED_FORMS:
        at = point({formulas.n: n, formulas.k: k})
        return enclose(to_term(_CLOSED_FORMS[claim]), at, digits)
    bits = digit_bits(digits) + 4
    with precision(n, bits):
        if claim == "painsky.eq29":
            return separate_maxima([Part("gt", n, k)], bits)
        if claim != "painsky.sec42.bound" or m is None:
            raise InputError(f"{claim} is not a published bound for one k, or needs m")
        at = point({formulas.n: n, formulas.k: k})
        for symbol, count in ((formulas.f1, k + 1), (formulas.f2, k + 2)):
            at[to_term(symbol)] = largest_expected_count(n, count, m, bits)
        bound = formulas.sec42_bound(formulas.n, formulas.k, formulas.f1, formulas.f2)
        return Evaluator(at).value(to_term(bound))


def published_bounds(part: Part, m: int | None, digits: int) -> dict[str, Published]:
    """Every bound that has a value here, by claim id, in the paper's order."""
    estimator, n, k = part
    notes = _good_turing_notes(n, k, m) if estimator == "gt" else {"painsky.thm8": _ml_note(n, k)}
    return {
        claim: Published(Enclosure.of(published_value(claim, n, k, m, digits), digits), note)
        for claim, note in notes.items()
    }


def _good_turing_notes(n: int, k: int, m: int | None) -> dict[str, str]:
    spare = n - 2 * k
    notes = {}
    if k >= 1:
        scope = "" if spare >= 2 else "derived only for n >= 2k+2"
        if k <= n - 2:
            notes["painsky.thm4"] = scope
        if k <= n - 2 and spare:
            notes["painsky.eq24"] = scope
        notes["painsky.thm5"] = scope
    if m is not None and spare >= 2:
        notes["painsky.sec42.bound"] = ""
    pair = {
        1: "at n = 2k+1 the pair term is taken with 1-q1-q2 cancelled",
        0: "2k = n is not covered in print; the exact pair term is added",
    }.get(spare, "singular in print at k = n; the exact term is used" if k == n else "")
    notes["painsky.eq29"] = "max rho is replaced by max(0, max rho)" if (n, k) == (1, 0) else pair
    if spare == 1:
        pair = "at n = 2k+1 only the smaller root of (30) is admissible"
    notes["painsky.eq33"] = pair
    if k == 0:
        pair = "stated for k > 0; at k = 0 the exact coefficients are used, as in (33)"
    elif not pair and (spare == 2 or k == n - 1):
        pair = f"singular in print at {'n = 2k+2' if spare == 2 else 'k = n-1'}; the limit is used"
    notes["painsky.thm6"] = pair
    return notes


def _ml_note(n: int, k: int) -> str:
    if k == 0:
        return "stated for k > 0; at k = 0 the exact coefficients are used"
    if k == n or 2 * k == n:
        edge = "k = n" if k == n else "2k = n"
        return f"singular in print at {edge}; the exact coefficient is used in that term"
    return "singular in print at k = 1; the limit q -> 0 is used" if k == 1 else ""


def additive_bounds(parts: Sequence[Part], digits: int) -> dict[str, Published]:
    """The bounds on the sum of the risks over several k."""
    n = parts[0].n
    edges = [k for name, _, k in parts if k in (0, n) or 0 <= n - 2 * k <= (name == "gt")]
    note = f"singular in print at k = {', '.join(map(str, edges))}; exact terms are used there"
    joint, marginal = joint_bound(parts, digits), marginal_bound(parts, digits)
    return {
        "painsky.eq54": Published(Enclosure.of(joint, digits), note if edges else ""),
        "painsky.eq55": Published(Enclosure.of(marginal, digits), "k* is counted once, not twice"),
    }


def joint_bound(parts: Sequence[Part], digits: int = 12) -> arb:
    """(54), with the exact coefficient in the terms that are singular in print."""
    n, bits = parts[0].n, digit_bits(digits)
    with precision(n, bits):
        return separate_maxima(parts, bits, robbins=True)


def marginal_bound(parts: Sequence[Part], digits: int = 12) -> arb:
    """(55), with k* counted once: the sum of Theorem 6 or 8 over the parts."""
    with precision(parts[0].n, digit_bits(digits)):
        return sum((_marginal(part, digits) for part in parts), arb(0))


def _marginal(part: Part, digits: int) -> arb | fmpq:
    """Theorem 6 or 8. Away from the edges, bumps are a much faster way to the same value."""
    estimator, n, k = part
    spare = n - 2 * k
    if not 2 <= k <= n - 2 or 0 <= spare <= 2:
        claim = "painsky.thm6" if estimator == "gt" else "painsky.thm8"
        return published_value(claim, n, k, digits=digits)
    pair, [single] = part.pair(robbins=True, envelope=True), part.diagonal(robbins=True)
    if estimator == "gt":
        eta_1 = replace(single, polynomial=(fmpq((n - k) * (k + 1), n * n),))
        eta_2 = replace(single, polynomial=(0, 1, -1), centre=fmpq(0))
        bound = total([eta_1], fmpq(k, n - 1)) + total([eta_2], fmpq(k + 1, n + 1))
        roots = 2 * k * (n - 1) + n, spare * (spare + 4 * k * n), 2 * n * n  # (30)
    else:
        radicand = (n + k) ** 2 + 8 * k * n * (n - k)
        bound = _at_better_root([single], k * (2 * n - 1) + n, radicand, 2 * n * (n + 1))
        roots = k * (n - 1), k * (n * spare + k), n * n  # (38)
    return bound + _at_better_root(pair, *roots) if pair else bound


def _at_better_root(bumps: list[Bump], centre: int, radicand: int, divisor: int) -> arb:
    spread = arb(radicand).sqrt()
    return total(bumps, (centre - spread) / divisor).max(total(bumps, (centre + spread) / divisor))
