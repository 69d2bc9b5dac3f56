"""Statements that some distribution, with its draws, has a property."""

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import exhibit, exists, forall
from gtproofs.kernel.definitions import series
from gtproofs.kernel.terms import SEQUENCE, Term, as_argument, eq, function_of, le, variable_of
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjunction,
    for_all,
    linked,
    restated,
    resting_on,
    taking,
    using,
    witnessed,
)
from gtproofs.logic.sampling import DRAWS, SAMPLING, where
from gtproofs.prover.forward import applied, folded, hence, meeting
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.distribution import P, meaning, u
from gtproofs.prover.sampling.existence import IS_DISTRIBUTION, draws_exist
from gtproofs.prover.sampling.weighted import series_over

s = variable_of("s", SEQUENCE)


def for_some_of(names: list[Term], theorem: Theorem) -> Theorem:
    """What holds of these variables holds of some values."""
    for name in reversed(names):
        theorem = using(exhibit(exists(name, theorem.conclusion), name), theorem)
    return theorem


@proved_once
def _with_probabilities() -> Theorem:
    sign, falls = (assume(forall(u, le(low, s(u)), le(1, u))) for low in (0, s(u + 1)))
    whole = assume(eq(series(1, as_argument(s)), 1))
    description = forall(u, eq(P(u), s(u)), le(1, u))
    here, following = (applied(assume(description), place) for place in (u, u + 1))
    following = using(following, hence(le(1, u + 1), le(1, u)))
    parts = (
        hence(le(0, P(u)), here, applied(sign, u)),
        hence(le(P(u + 1), P(u)), here, following, applied(falls, u)),
    )
    same = resting_on(series_over(u).same(P(u), s(u), here), whole)
    total = linked(same.conclusion.args[0], same, whole)
    valid = conjunction(*[for_all(u, part, le(1, u)) for part in parts], total)
    drawn = using(draws_exist(), folded(IS_DISTRIBUTION, valid, "distribution"))
    both = conjunction(assume(SAMPLING), assume(description))
    theorem = taking(DRAWS, drawn, for_some_of([P, DRAWS], both))
    padded = witnessed(exists(P, description), function_of(u, where(le(1, u), s(u))))
    return taking(P, meeting(padded, (u,), applied(sign, u)), theorem)


def is_distribution() -> tuple[Theorem, ...]:
    """What `SAMPLING` says of the probabilities, spelt as sympy spells it."""
    sign, falls, whole = meaning()[:3]
    respelt = restated(le(P(1 + u), P(u)), applied(falls, u), identity(1 + u, u + 1))
    return sign, for_all(u, respelt, le(1, u)), whole


def with_probabilities(sequence: Term) -> Theorem:
    """Some distribution has them, if they are not negative, decrease and add up to 1."""
    return at(_with_probabilities(), {s: sequence})
