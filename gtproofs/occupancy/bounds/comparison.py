"""The published bounds on the worst-case risk, beside a rigorous bracket on its true value."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import arb

from gtproofs.arguments import MAX_DIGITS, occupancy_indices, probability, whole_number
from gtproofs.occupancy.bounds.least_favourable import Levels, least_favourable
from gtproofs.occupancy.bounds.order_statistics import narrowed
from gtproofs.occupancy.bounds.published import (
    ASYMPTOTIC,
    Published,
    additive_bounds,
    published_bounds,
)
from gtproofs.occupancy.bounds.risk_terms import MAX_DRAWS, alphabet_size, parts_of, precision
from gtproofs.occupancy.bounds.threshold import with_threshold
from gtproofs.occupancy.bounds.worst_case import upper_bound
from gtproofs.occupancy.distributions import rational
from gtproofs.occupancy.estimators.catalogue import parse_estimator
from gtproofs.occupancy.risk.exact import digit_bits
from gtproofs.typeset.enclosures import Enclosure

_BRACKET_BITS = 24
_ADDITIVE_BITS = 14
_MAX_LISTED_WEIGHTS = 12


@dataclass(frozen=True)
class Bound:
    """Bounds on the mean squared error, summed if there are several k.

    `worst_case` encloses the supremum over all distributions (on at most m symbols, if m is
    given), and `attained_by` lists (probability, symbols) for one whose risk is at least its lower
    end. With probability `confidence`, the error is at most `radius.upper`; for several k, so is
    the Euclidean norm of the errors. Good-Turing is used for k <= `threshold`, and ML above.
    """

    estimator: str
    n: int
    ks: tuple[int, ...]
    m: int | None
    threshold: int | None
    published: dict[str, Enclosure]
    notes: dict[str, str]
    worst_case: Enclosure
    attained_by: tuple[tuple[Fraction, int], ...]
    confidence: Fraction
    radius: Enclosure

    @property
    def asymptotic(self) -> list[str]:
        """The published figures that omit an o(1/n) term, and so are no guarantees."""
        return [claim for claim in self.published if claim in ASYMPTOTIC]

    @property
    def distribution(self) -> str | None:
        """`attained_by` as `gtproofs risk --dist` reads it, if that is short."""
        (_, count), *others = self.attained_by
        if not others:
            return f"uniform:m={count}"
        if sum(times for _, times in self.attained_by) > _MAX_LISTED_WEIGHTS:
            return None
        return "weights:" + ",".join(str(p) for p, times in self.attained_by for _ in range(times))

    def to_json(self) -> dict[str, Any]:
        return {
            "estimator": self.estimator,
            "n": self.n,
            "k": list(self.ks) if self.ks[1:] else self.ks[0],
            "m": self.m,
            "threshold": self.threshold,
            "published": {claim: value.to_json() for claim, value in self.published.items()},
            "asymptotic": self.asymptotic,
            "notes": self.notes,
            "worst_case": self.worst_case.to_json(),
            "attained_by": [{"probability": str(p), "symbols": c} for p, c in self.attained_by],
            "distribution": self.distribution,
            "confidence": float(self.confidence),
            "radius": self.radius.to_json(),
        }


def bound(
    estimator: str,
    n: int | str,
    k: object,
    m: int | str | None = None,
    digits: int = 12,
    confidence: object = 0.95,
    threshold: int | str | None = None,
) -> Bound:
    """Bound the risk of "gt", "ml" or "hybrid" as an estimate of M_k, over all distributions.

    k is a number, a collection, or text such as "0-7" or "all". The hybrid uses Good-Turing up to
    `threshold`: a number, "best" for the k* that makes (54) least, or by default n^(2/5).

    >>> found = bound("gt", n=100, k=1, digits=4)
    >>> print(found.published["painsky.thm6"], found.worst_case, found.distribution)
    [0.01394, 0.01395] [0.01065, 0.01066] uniform:m=65
    """
    n = whole_number(n, "n", least=1, most=MAX_DRAWS)
    digits = whole_number(digits, "digits", least=1, most=MAX_DIGITS)
    ks, level = occupancy_indices(k, n), probability(confidence, "confidence")
    m = alphabet_size(m)
    rule = with_threshold(parse_estimator(estimator), threshold, n, ks)
    parts = parts_of(rule, n, ks)

    published = additive_bounds(parts, digits) if ks[1:] else published_bounds(parts[0], m, digits)
    bits = _ADDITIVE_BITS if ks[1:] else _BRACKET_BITS
    with precision(n, digit_bits(digits)):
        upper, focus = upper_bound(parts, m, bits)
        best = least_favourable(parts, m, focus, upper)
        lower, levels = best
        if not ks[1:]:
            (lower, levels), upper = narrowed(parts[0], m, best, upper)
        worst_case = _never_above(Enclosure.between(lower, upper, digits), published)
        radius = (arb(end) / rational(1 - level) for end in (lower, worst_case.upper))
        radii = [value.sqrt() for value in radius]
    return Bound(
        rule.name,
        n,
        tuple(ks),
        m,
        ks[-1] if rule.name == "gt" and ks[1:] else rule.threshold_at(n),
        {claim: entry.value for claim, entry in published.items()},
        {claim: entry.note for claim, entry in published.items() if entry.note},
        worst_case,
        _as_fractions(levels),
        level,
        Enclosure.between(radii[0], radii[1], digits),
    )


def _never_above(bracket: Enclosure, published: dict[str, Published]) -> Enclosure:
    """Where a published guarantee is itself sharp, it may beat the search's tolerance."""
    uppers = [entry.value.upper for claim, entry in published.items() if claim not in ASYMPTOTIC]
    return Enclosure(bracket.lower, min([bracket.upper, *uppers], key=Decimal))


def _as_fractions(levels: Levels) -> tuple[tuple[Fraction, int], ...]:
    return tuple((Fraction(int(p.p), int(p.q)), count) for p, count in levels)
