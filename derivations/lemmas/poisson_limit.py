"""The Poisson limit of the binomial law"""

from gtproofs.derivations.lemmas.poisson import (
    below_peak,
    near_peak,
    peak_bound,
    peaks_fall,
    peaks_fall_slowly,
)
from gtproofs.derive import Eq, Le, Proof, at_most, claim, equals
from gtproofs.occupancy.formulas import Bin, Pois, k, m, n, q, x

_binomial, _poisson = Bin(k, n, q), Pois(k, n * q)
_others, _total = Pois(n - k, n * (1 - q)), Pois(n, n)
_inside = [n >= 1, Le(0, k, n), q > 0, q < 1]

conditioned = claim(
    "lemma.binomial_by_poisson",
    "A binomial count is a Poisson count, given the total",
    Eq(_binomial * _total, _poisson * _others),
    _inside,
)


binomial_above = claim(
    "lemma.binomial_below_poisson",
    "A binomial probability, from above",
    Le((1 - q) * _binomial, _poisson),
    _inside,
)


@binomial_above.proof
def _(proof: Proof) -> None:
    rest, mean = n - k + 1, n * (1 - q)
    some = proof.chain(
        (1 - q) * _others,
        equals(rest * Pois(rest, mean) / n),
        at_most(rest * Pois(rest, rest) / n, by=peak_bound.at({k: rest, x: mean})),
        at_most(_total, by=peaks_fall_slowly.at({m: rest})),
        where=k >= 1,
    )
    none = proof.have(
        Le((1 - q) * _others, _total), by=peak_bound.at({k: n, x: mean}), where=Eq(k, 0)
    )
    proof.chain(
        (1 - q) * _binomial,
        equals(_poisson * (1 - q) * _others / _total, by=conditioned),
        at_most(_poisson, by=[some, none]),
    )


_shortfall = (k - n * q) ** 2 / (n * (1 - q))


binomial_below = claim(
    "lemma.binomial_above_poisson",
    "A binomial probability, from below",
    Le((1 - _shortfall) * _poisson, _binomial),
    _inside,
)


@binomial_below.proof
def _(proof: Proof) -> None:
    near = near_peak.at({k: n - k, x: n * (1 - q)})
    falling = peaks_fall.at({m: n - k})
    ratio = proof.have(
        Le((1 - _shortfall) * _total, _others), by=[near, falling], where=_shortfall <= 1
    )
    proof.chain(
        (1 - _shortfall) * _poisson,
        at_most(_poisson * _others / _total, by=ratio),
        equals(_binomial, by=conditioned),
    )


variance_term = claim(
    "lemma.poisson_variance_term",
    "One term of the Poisson variance",
    Le((x - k) ** 2 * Pois(k, x), 4 * x),
    [k >= 0, x > 0],
)


@variance_term.proof
def _(proof: Proof) -> None:
    term = (x - k) ** 2 * Pois(k, x)
    proof.chain(
        term,
        at_most(2 * (x + k), by=[below_peak, peak_bound]),
        at_most(4 * x),
        where=x >= k,
    )
    spread = 1 + (x - k + 1) ** 2 / (2 * (x + k - 1))
    before = below_peak.at({k: k - 1}), peak_bound.at({k: k - 1})
    cauchy = proof.have(
        Le((x - k) ** 2, (2 * x + 2 * k - 1) * spread), "Cauchy's inequality", where=k >= 1
    )
    proof.chain(
        term,
        equals((x - k) ** 2 * Pois(k - 1, x) * x / k),
        at_most((2 * x + 2 * k - 1) * spread * Pois(k - 1, x) * x / k, by=cauchy),
        at_most((2 * x + 2 * k - 1) * x / k, by=before),
        at_most(4 * x),
        where=[x < k, k >= 1],
    )


two_sided = claim(
    "lemma.binomial_near_poisson",
    "A binomial probability is near its Poisson limit",
    [Le(_binomial - _poisson, 2 * q), Le(_poisson - _binomial, 5 * q)],
    _inside,
)


@two_sided.proof
def _(proof: Proof) -> None:
    at_mean = {x: n * q}
    small = peak_bound.at(at_mean)
    mirrored = proof.chain(
        q * _binomial,
        equals(q * Bin(n - k, n, 1 - q)),
        at_most(_others, by=binomial_above.at({k: n - k, q: 1 - q})),
        at_most(1, by=peak_bound.at({k: n - k, x: n * (1 - q)})),
    )
    proof.chain(
        _binomial - _poisson,
        at_most(q * _binomial, by=binomial_above),
        at_most(q * _poisson + q * q * _binomial, by=binomial_above),
        at_most(q * _poisson + q, by=mirrored),
        at_most(2 * q, by=small),
    )
    lost = proof.chain(
        (1 - q) * (_poisson - _binomial),
        at_most((1 - q) * _shortfall * _poisson, by=binomial_below),
        at_most(4 * q, by=variance_term.at(at_mean)),
    )
    proof.chain(
        _poisson - _binomial,
        at_most(4 * q + q * (_poisson - _binomial), by=lost),
        at_most(4 * q + q * _poisson),
        at_most(5 * q, by=small),
    )
