"""The scales that an expansion runs over, as a variable t grows.

A monomial is a product of rational powers of positive generators. These are the levels t, log(t),
log(log(t)), ...; exponentials exp(c*m) of a constant times a growing monomial; and weights
max(1, |a|), which do not move and carry the parameters in a bound's constant.
"""

from collections.abc import Mapping
from functools import lru_cache

from flint import fmpq

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import ONE, Term, build, mul
from gtproofs.prover.forms import multiplicands


@lru_cache(maxsize=20_000)
def powers(monomial: Term) -> Mapping[Term, fmpq]:
    """The exponent of each generator."""
    pairs = (f.args if f.op == "pow" else (f, ONE) for f in multiplicands(monomial))
    return {generator: exponent.data for generator, exponent in pairs}


def of_powers(exponents: Mapping[Term, fmpq]) -> Term:
    return mul(*[g ** exponents[g] for g in sorted(exponents, key=rank) if exponents[g]])


@lru_cache(maxsize=50_000)
def times(left: Term, right: Term, exponent: int = 1) -> Term:
    """The first, times a power of the second."""
    found = dict(powers(left))
    for generator, count in powers(right).items():
        found[generator] = found.get(generator, fmpq(0)) + exponent * count
    return of_powers(found)


def over(left: Term, right: Term) -> Term:
    return times(left, right, -1)


def weight(constant: Term) -> Term:
    return build("max", 1, absolute(constant))


def is_weight(generator: Term) -> bool:
    return generator.op == "max" and generator.args[0] is ONE


@lru_cache(maxsize=20_000)
def parted(monomial: Term) -> tuple[Term, Term]:
    """The part that moves, and the weights."""
    weights = of_powers({g: q for g, q in powers(monomial).items() if is_weight(g)})
    return over(monomial, weights), weights


def level(term: Term, t: Term) -> int | None:
    """How many logs of t it is."""
    count = 0
    while term.op == "log":
        term, count = term.args[0], count + 1
    return count if term is t else None
