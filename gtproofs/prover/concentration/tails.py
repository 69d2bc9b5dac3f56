"""Tail bounds for the missing mass, the singletons, and any function with bounded differences."""

from gtproofs.kernel.algebra import evaluate
from gtproofs.kernel.logic import rewrite
from gtproofs.kernel.operators import exp
from gtproofs.kernel.terms import (
    FUNCTION,
    ONE,
    Term,
    body_at,
    build,
    eq,
    function_of,
    is_whole,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import at, using
from gtproofs.logic.sampling import OUTCOME, is_random, mass, phi
from gtproofs.prover.concentration import singletons, unseen
from gtproofs.prover.concentration.draws import finite_mean, sampled
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.weighted import MEAN
from gtproofs.prover.shipped import shipped

n = variable("n", integer=True)
t, x, y, rate, side, variance = map(variable, (*"txy", "rate", "side", "variance"))
Y = variable_of("Y", FUNCTION)
_SIDES = eq(side**2, 1)


def _beyond(relation: str, quantity: Term) -> Term:
    event = build(relation, t, side * (quantity - MEAN.of(quantity)))
    return MEAN.of(build("ite", event, 1, 0))


@proved_once
def _chernoff(relation: str) -> Theorem:
    value, best = Y(OUTCOME), side * t / variance
    mean, tilted = MEAN.of(value), MEAN.of(exp(best * value))
    known = le(tilted, exp(best * mean + best**2 * variance / 2))
    g = Given(lt(0, t), lt(0, variance), _SIDES, known).also(MEAN.term(value))
    chance, scale = _beyond(relation, value), exp(-best * mean - t**2 / variance)
    hit = body_at(chance, OUTCOME)
    g = g.also(finite_mean(g, hit, ONE))

    def reached(g: Given) -> list[Theorem]:
        exponent = best * value - best * mean - t**2 / variance
        sign = g.prove(
            le(0, exponent), g.times(g.prove(le(t, side * (value - mean))), t / variance)
        )
        return [
            g.prove(le(1, exp(exponent)), sign),
            g.prove(eq(exp(exponent), scale * exp(best * value))),
        ]

    markov = g.termwise(
        le(chance, scale * tilted), OUTCOME, reached, among=[chance, tilted], where=hit.args[0]
    )
    exponent = best * mean + best**2 * variance / 2 - best * mean - t**2 / variance
    same = g.prove(eq(exponent, -(t**2) / (2 * variance)), g.times(assume(_SIDES), t**2 / variance))
    joined = g.prove(eq(scale * known.args[1], exp(exponent)))
    top = g.also(same).close(
        at(rewrite(exp(x), eq(x, y)), {x: exponent, y: same.conclusion.args[1]})
    )
    return g.prove(
        le(chance, top.conclusion.args[1]), markov, g.times(assume(known), scale), joined, top
    )


def tail(
    g: Given, relation: str, quantity: Term, spread: Term, generating: Theorem, exponent: Term
) -> Theorem:
    """From the theorem that the quantity is sub-Gaussian with this variance, at any `rate`."""
    g = g.also(lt(0, t), _SIDES)
    lemma = at(_chernoff(relation), {Y: function_of(OUTCOME, quantity), variance: spread})
    bound = g.close(lemma, g.close(at(generating, {rate: side * t / spread})))
    return g.prove(le(bound.conclusion.args[0], exp(-exponent)), bound)


@shipped
def _missing_mass() -> Theorem:
    return tail(sampled(le(1, n)), "lt", mass(n, 0), 1 / (2 * n), unseen.sub_gaussian(), n * t**2)


@shipped
def _singletons() -> Theorem:
    g = sampled(le(1, n))
    return tail(g, "lt", phi(n, 1) / n, 1 / n, singletons.sub_gaussian(), n * t**2 / 2)


def _require_fixed(draws: Term, number: Term) -> None:
    require(is_whole(draws) and not is_random(draws), "n must be a fixed integer")
    require(not is_random(number), "t must not depend on the sample")


def _on_side(lemma: Theorem, draws: Term, sign: Term, deviation: Term) -> Theorem:
    require(sign in (ONE, -ONE), "the side is 1 for above or -1 for below")
    _require_fixed(draws, deviation)
    return using(at(lemma, {n: draws, side: sign, t: deviation}), evaluate(eq(1, 1)))


def missing_mass_tail(draws: Term, sign: Term, deviation: Term) -> Theorem:
    """M_0 is more than t beyond its mean with probability at most exp(-n t^2)."""
    return _on_side(_missing_mass(), draws, sign, deviation)


def singletons_tail(draws: Term, sign: Term, deviation: Term) -> Theorem:
    """Phi_1/n is more than t beyond its mean with probability at most exp(-n t^2/2)."""
    return _on_side(_singletons(), draws, sign, deviation)


def missing_mass_product(draws: Term, tilt: Term) -> Theorem:
    """The mean of exp(t M_0) is at most what it would be if symbols were missed independently."""
    _require_fixed(draws, tilt)
    return at(unseen.product_bound(), {n: draws, rate: tilt})
