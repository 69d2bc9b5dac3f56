"""Section 4.2's f^max: the largest sum of s(p) = C(n, k) p^k exp(-(n-k) p) over m symbols.

At a maximum the positive probabilities share one slope of s. At most one of them lies where s is
convex, and the slope is one-to-one where s is concave. So the maximum has j equal probabilities,
one more, and zeros. Each j is a maximisation in one variable, and all but a few j are excluded.
"""

from flint import arb, fmpq

from gtproofs.occupancy.bounds.risk_terms import log_binomial
from gtproofs.occupancy.maxima.branch_and_bound import Maximum, maximum, total
from gtproofs.occupancy.maxima.bumps import ONE, Bump


def largest_expected_count(n: int, k: int, m: int, bits: int) -> arb:
    """A ball around f^max_(n,k,m), for 1 <= k <= n, at the working precision."""
    share = Bump(log_binomial(n, k), power=k, rate=n - k)
    if m == 1:
        return total([share], ONE)
    # s(p)/p rises up to p = (k-1)/(n-k), and so is best on about this many symbols.
    first = max(1, min(m, (n - k) // (k - 1) if k > 1 else m) - 1)
    found = _with_equal_symbols(share, first, bits)
    lower, upper = found.lower, found.upper
    for sizes in (range(first - 1, 0, -1), range(first + 1, m)):
        for j in sizes:
            beyond = _with_fewer(share, j) if j < first else _with_more(share, j, bits)
            if beyond <= lower * (1 + arb(2) ** (2 - bits)):
                upper = upper.max(beyond.upper())
                break
            found = _with_equal_symbols(share, j, bits)
            lower, upper = lower.max(found.lower), upper.max(found.upper)
    return lower.union(upper)


def _with_equal_symbols(share: Bump, j: int, bits: int) -> Maximum:
    """The maximum over z of j s((1-z)/j) + s(z)."""
    rate = fmpq(share.rate) / j
    log_scale = share.log_scale - (share.power - 1) * arb(j).log() - rate
    equal = Bump(log_scale, fall=share.power, rate=-rate)
    return maximum([equal, share], bits, max(fmpq(1, j + 1), 1 - j * share.mode))


def _with_fewer(share: Bump, j: int) -> arb:
    """An upper bound for at most j + 1 symbols, where 1/(j+1) >= (k-1)/(n-k).

    From there to its mode, s equals its least concave nondecreasing majorant; apply Jensen.
    """
    return (j + 1) * total([share], min(fmpq(1, j + 1), share.mode))


def _with_more(share: Bump, j: int, bits: int) -> arb:
    """An upper bound for j or more equal symbols, of total mass 1 - z."""
    # Without their exponential factor they give at most C(n, k) j^(1-k) (1-z)^k.
    equal = Bump(share.log_scale - (share.power - 1) * arb(j).log(), fall=share.power)
    upper = maximum([equal, share], bits, share.mode).upper
    if j * (share.power - 1) < share.rate:
        return upper
    # Here s(p)/p still rises at 1/j, so they give at most j s(1/j) (1-z).
    ratio = (j * total([share], fmpq(1, j))).upper()
    return upper.min(maximum([share, Bump(arb(0), (ratio, -ratio))], bits, share.mode).upper)
