"""Painsky's bounds on the sum of the risks over several k: (54) and (55).

>>> round(float(joint_bound([Part("gt" if k <= 3 else "ml", 100, k) for k in range(101)])), 6)
0.061301
"""

from collections.abc import Sequence
from dataclasses import replace

from flint import arb, fmpq

from gtproofs.occupancy.bounds.published import published_value
from gtproofs.occupancy.bounds.risk_terms import Part, precision
from gtproofs.occupancy.bounds.worst_case import separate_maxima
from gtproofs.occupancy.maxima.branch_and_bound import total
from gtproofs.occupancy.maxima.bumps import Bump
from gtproofs.occupancy.risk.exact import digit_bits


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
