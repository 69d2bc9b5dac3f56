"""The laws of the features that `logic.accrual` defines."""

from collections.abc import Callable, Mapping
from inspect import signature

from gtproofs.kernel.connectives import exists
from gtproofs.kernel.definedness import needs
from gtproofs.kernel.sampling import AVERAGES
from gtproofs.kernel.terms import (
    PI,
    Operand,
    Term,
    as_argument,
    build,
    defined,
    eq,
    fresh,
    is_whole,
    le,
    lt,
    substitute,
    subterms,
    variable,
)
from gtproofs.kernel.theorems import Fact, Sequent, require, rule
from gtproofs.logic.accrual import (
    LEAST,
    LOWER_RATE,
    UPPER_RATE,
    above_until,
    below_until,
    breach,
    capped_rate,
    geometric,
    negligible,
    power_law,
    rank,
    ranked,
    tail,
    weibull,
)
from gtproofs.logic.sampling import (
    PROBABILITIES,
    SAMPLING,
    distribution,
    is_random,
    is_sampled,
    kind,
    notion_of,
    operands,
    over_symbols,
)

LIMITS = Fact(
    "Limits inferior and superior",
    "A function is eventually above any number below its liminf, and below any number above its"
    " limsup. A bound that holds eventually holds for both, and liminf <= limsup.",
    "Rudin, Principles of Mathematical Analysis, Theorems 3.17 and 3.19",
)
GEOMETRIC_SERIES = Fact(
    "Geometric series",
    "For 0 <= z < 1 the sum of z^j over j >= i is z^i/(1-z).",
    "Rudin, Principles of Mathematical Analysis, Theorem 3.26",
)
ZETA_SERIES = Fact(
    "The series of 1/j^s",
    "For s > 1 the sum of j^(-s) over j >= i exceeds the integral i^(1-s)/(s-1) by between 0 and"
    " its first term. For s = 2 and i = 1 it is pi^2/6.",
    "Apostol, Mathematical Analysis, Theorem 8.23; NIST Digital Library of Mathematical"
    " Functions, 25.6.1",
)

# Each law maps its terms to (conditions, consequences).
Laws = Mapping[str, Callable[..., tuple[list[Term], list[Term]]]]

_TOTAL = {"least_probability": 0, "capped_rate": 1, "below_until": 1, "above_until": 1, "breach": 4}


def accrued(x: Term, order: Callable[[Operand, Operand], Term] = le) -> Term:
    """F(x); with `lt`, the mass of the probabilities strictly below x."""
    u = fresh("p_u", x)
    return over_symbols(u, build("ite", order(u, x), 1, 0))


def _index(i: Term) -> Term:
    """The condition for i to be a place in the ranking."""
    ranks = [part for part in subterms(i) if notion_of(part) is rank]
    outline = substitute(i, dict.fromkeys(ranks, variable("i", integer=True)))
    require(is_whole(outline), "a place in the ranking must be whole")
    return le(1, i)


def _envelope(side: int, c: Term, b: Term, t: Term) -> Term:
    """F is at most (side 1) or at least (side -1) c x^b at the breach, so on the whole of (0,t)."""
    x = breach(side, c, b, t)
    return le(*(accrued(x), c * x**b)[::side])


RATE_LAWS: Laws = {
    "cap not reached": lambda c: ([lt(capped_rate(c), c)], [eq(LOWER_RATE, capped_rate(c))]),
    "cap of a finite rate": lambda c: (
        [defined(LOWER_RATE)],
        [eq(capped_rate(c), build("min", LOWER_RATE, c))],
    ),
    "order of rates": lambda: ([defined(UPPER_RATE)], [le(LOWER_RATE, UPPER_RATE)]),
    "under the lower rate": lambda b, c: (
        [lt(b, capped_rate(c))],
        [lt(0, below_until(b)), le(below_until(b), 1)],
    ),
    "over the upper rate": lambda a: (
        [lt(UPPER_RATE, a)],
        [lt(0, above_until(a)), le(above_until(a), 1)],
    ),
    "below a power": lambda x, b: ([lt(0, x), lt(x, below_until(b))], [lt(accrued(x), x**b)]),
    "above a power": lambda x, a: ([lt(0, x), lt(x, above_until(a))], [lt(x**a, accrued(x))]),
    "breach": lambda s, c, b, t: (
        [lt(0, t)],
        [lt(0, breach(s, c, b, t)), lt(breach(s, c, b, t), t)],
    ),
    # In both, log c/log x tends to 0.
    "rate from a ceiling": lambda c, b, t, cap: (
        [lt(0, t), _envelope(1, c, b, t), le(b, cap)],
        [le(b, capped_rate(cap))],
    ),
    "rate from a floor": lambda c, a, t: (
        [lt(0, t), lt(0, c), _envelope(-1, c, a, t)],
        [le(UPPER_RATE, a)],
    ),
}

RANKING_LAWS: Laws = {
    "whole mass": lambda: ([], [eq(tail(1), 1)]),
    "tail": lambda i: (
        [_index(i)],
        [eq(tail(i), ranked(i) + tail(1 + i)), le(0, ranked(i)), le(0, tail(1 + i))],
    ),
    "accrued": lambda i, x: ([_index(i), le(ranked(i), x)], [le(tail(i), accrued(x))]),
    "not accrued": lambda i, x: ([_index(i), lt(x, ranked(i))], [le(accrued(x), tail(1 + i))]),
    "rank": lambda x: (
        [lt(0, x)],
        [le(1, rank(x)), le(ranked(rank(x)), x), eq(accrued(x), tail(rank(x)))],
    ),
    "before the rank": lambda x: ([lt(1, rank(x))], [le(2, rank(x)), lt(x, ranked(-1 + rank(x)))]),
    "least probability": lambda: ([], [le(0, LEAST), le(LEAST, 1), eq(accrued(LEAST, lt), 0)]),
    "infinite support": lambda i: ([_index(i), le(LEAST, 0)], [lt(0, ranked(i))]),
    # The tails of a convergent series tend to 0.
    "negligible": lambda e: (
        [lt(0, e)],
        [lt(0, negligible(e)), le(negligible(e), 1), le(accrued(negligible(e)), e)],
    ),
    "weibull": lambda k, i: (
        [weibull(k), _index(i)],
        [eq(tail(i), build("exp", -((-1 + i) ** k)))],
    ),
}

GEOMETRIC_LAWS: Laws = {
    "geometric": lambda q, i: (
        [geometric(q), _index(i)],
        [eq(ranked(i), (1 - q) ** (-1 + i) * q), eq(tail(i), (1 - q) ** (-1 + i))],
    ),
}

POWER_LAWS: Laws = {
    "power law": lambda s, i: ([power_law(s), _index(i)], [eq(ranked(i), ranked(1) * i**-s)]),
    "integral test": lambda s, i: (
        [power_law(s), _index(i)],
        [
            le(ranked(i) * i / (s - 1), tail(i)),
            le(tail(i), ranked(i) + ranked(i) * i / (s - 1)),
        ],
    ),
    "Basel": lambda s: ([power_law(s), eq(s, 2)], [eq(ranked(1), 6 / PI**2)]),
}


def _consequence(laws: Laws, name: str, which: int, terms: tuple[Term, ...]) -> Sequent:
    require(name in laws, "there is no such law")
    require(len(signature(laws[name]).parameters) == len(terms), "the law takes other terms")
    require(not any(is_random(term) for term in terms), "a feature does not depend on the sample")
    conditions, consequences = laws[name](*terms)
    require(0 <= which < len(consequences), "the law has no such consequence")
    return frozenset([SAMPLING, *conditions]).union(*map(needs, terms)), consequences[which]


@rule(LIMITS)
def rate_law(name: str, which: int, *terms: Term) -> Sequent:
    """the definition of the accrual rates"""
    return _consequence(RATE_LAWS, name, which, terms)


@rule(AVERAGES)
def ranking_law(name: str, which: int, *terms: Term) -> Sequent:
    """sum the probabilities in decreasing order"""
    return _consequence(RANKING_LAWS, name, which, terms)


@rule(GEOMETRIC_SERIES)
def geometric_series(name: str, which: int, *terms: Term) -> Sequent:
    """the tail of a geometric law"""
    return _consequence(GEOMETRIC_LAWS, name, which, terms)


@rule(ZETA_SERIES)
def zeta_series(name: str, which: int, *terms: Term) -> Sequent:
    """the tail of a power law"""
    return _consequence(POWER_LAWS, name, which, terms)


EXISTS: Mapping[str, Callable[[Term], list[Term]]] = {
    "geometric": lambda q: [lt(0, q), lt(q, 1)],
    "powerlaw": lambda s: [lt(1, s)],
    "weibull": lambda k: [lt(0, k)],
}


@rule(AVERAGES)
def law_exists(law: Term) -> Sequent:
    """some distribution has this law"""
    require(kind(law) == "law" and law.data.name in EXISTS, "not a named law")
    (parameter,) = operands(law)
    require(not is_sampled(parameter), "the law's parameter cannot depend on the law")
    some = exists(PROBABILITIES, distribution(as_argument(PROBABILITIES)), law)
    return EXISTS[law.data.name](parameter), some


@rule()
def defined_feature(feature: Term) -> Sequent:
    """a feature is defined where its arguments are in range"""
    require(
        kind(feature) == "feature" and not is_random(feature), "not a feature of the distribution"
    )
    name, args = feature.data.name, operands(feature)
    if _TOTAL.get(name) == len(args):
        return frozenset([SAMPLING]).union(*map(needs, args)), defined(feature)
    require(
        name in ("ranked", "tail", "rank", "negligible") and len(args) == 1, "it may be infinite"
    )
    return [SAMPLING, _index(*args) if name in ("ranked", "tail") else lt(0, *args)], defined(
        feature
    )
