"""The symbols that are seen k times: their mass beside their number, and Markov's inequality."""

from gtproofs.kernel.connectives import forall, unfolded
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import ONE, Term, build, eq, is_whole, le, lt, substitute, variable
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import at, for_all
from gtproofs.logic.sampling import OUTCOME, is_random, mass, phi
from gtproofs.prover.concentration.draws import by_symbol, finite_mean, sampled
from gtproofs.prover.concentration.sums import term_of_series
from gtproofs.prover.forward import applied, folded
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import (
    chance_of_counts,
    counted,
    counts_add_up,
    seen,
)
from gtproofs.prover.sampling.distribution import AVERAGE, P, u, whole_mass
from gtproofs.prover.sampling.moments import as_average, ranges
from gtproofs.prover.sampling.weighted import MEAN
from gtproofs.prover.shipped import shipped

k, n = (variable(name, integer=True) for name in "kn")
x, height, slope, level = map(variable, ("x", "height", "slope", "level"))
_SEEN, _PHI, _MASS = seen(n, u, k), phi(n, k), mass(n, k)
_ONE_EACH = P(u) ** -1 * _SEEN


def _given(*facts: Term) -> Given:
    return sampled(le(0, n), le(1, k), *facts).also(as_average(_PHI), as_average(_MASS))


def _term_within(g: Given, body: Term) -> Theorem:
    """For the symbol u, whose term is its probability times the body."""
    return g.close(term_of_series(AVERAGE.of(body), u))


@shipped
def _within_count() -> Theorem:
    g = _given()
    terms = by_symbol(g, "le", [(ONE, _ONE_EACH), (-ONE, _SEEN)])
    return g.prove(le(_MASS, _PHI), terms, as_average(_PHI), as_average(_MASS))


@shipped
def _elsewhere() -> Theorem:
    g = _given(lt(k * _PHI, n)).also(counts_add_up())

    def all_seen(g: Given) -> list[Theorem]:
        others = g.close(
            AVERAGE.expand(1 - _SEEN, [(ONE, ONE), (-ONE, _SEEN)], g.prove(eq(_SEEN, _SEEN)))
        )
        none = g.prove(le(AVERAGE.of(1 - _SEEN), 0), others, whole_mass(), as_average(_MASS))
        parts = [(k, _ONE_EACH), (-ONE, counted(n, u) / P(u))]
        terms = by_symbol(g.also(none), "le", parts, lambda g: [none, _term_within(g, 1 - _SEEN)])
        return [terms, counts_add_up(), g.times(as_average(_PHI), k), assume(lt(k * _PHI, n))]

    return g.either(lt(_MASS, 1), le(1, _MASS), all_seen)


def _for_counts(lemma: Theorem, draws: Term, times: Term) -> Theorem:
    is_fixed = all(is_whole(each) and not is_random(each) for each in (draws, times))
    require(is_fixed, "n and k must be fixed integers")
    return at(lemma, {n: draws, k: times})


def mass_within_count(draws: Term, times: Term) -> Theorem:
    """M_k <= Phi_k, as no symbol has probability above 1."""
    return _for_counts(_within_count(), draws, times)


def mass_elsewhere(draws: Term, times: Term) -> Theorem:
    """M_k < 1 if k Phi_k < n, as some draw fell on another symbol."""
    return _for_counts(_elsewhere(), draws, times)


def _binomial(chance: Term) -> Term:
    return build("binomial", n, k) * chance**k * (1 - chance) ** (n - k)


@proved_once
def binomial_law() -> Theorem:
    """The chance that the symbol u is seen k times."""
    g, law = sampled(le(0, k), le(k, n), le(1, u)), chance_of_counts(n, [u], [k])
    formula = Given(le(0, k), le(k, n), lt(0, x), le(x, 1)).prove(
        unfolded(eq(substitute(law.conclusion.args[1], {P(u): x}), _binomial(x)), ["power_term"])
    )
    formula = folded(
        eq(substitute(law.conclusion.args[1], {P(u): x}), _binomial(x)), formula, "power_term"
    )
    return g.also(lt(0, P(u))).prove(
        eq(MEAN.of(_SEEN), _binomial(P(u))), law, at(formula, {x: P(u)})
    )


_CHANCE = MEAN.of(_SEEN)
_SHARE = build("ite", lt(0, _CHANCE), build("min", 1, level * P(u) / _CHANCE), 1)
EVIDENCE = AVERAGE.of(_SHARE * _ONE_EACH)
"""The sum of level p_u/Bin(k; n, p_u), capped at 1, over the symbols seen k times."""

ON_THE_EVENT = (
    le(1, height * _PHI + slope * _MASS),
    forall(x, le((height + slope * x) * _binomial(x), level * x), lt(0, x), le(x, 1)),
)


def _with_evidence(*facts: Term) -> Given:
    g = _given(le(k, n), le(0, level), *facts)
    sign = g.also(finite_mean(g, _SEEN, ONE)).termwise(le(0, _CHANCE), OUTCOME)
    g = g.always(for_all(u, sign))
    body = _SHARE * _ONE_EACH
    each = g.also(*AVERAGE.conditions).prove(le(absolute(body), _ONE_EACH))
    return g.also(AVERAGE.dominate(body, _ONE_EACH, each))


@shipped
def evidence_is_positive() -> Theorem:
    return by_symbol(_with_evidence(), "le", [(ONE, _SHARE * _ONE_EACH)])


@shipped
def evidence_is_large() -> Theorem:
    """It is at least 1 `ON_THE_EVENT`: either a term is 1, or each is above the line."""
    g = _with_evidence(*ON_THE_EVENT)

    def uncapped(g: Given) -> list[Theorem]:
        def each(g: Given) -> list[Theorem]:
            line = height + slope * P(u)
            under = g.prove(
                le(line * _CHANCE, level * P(u)),
                applied(assume(ON_THE_EVENT[1]), P(u)),
                g.times(binomial_law(), line),
            )
            return [under, _term_within(g, _SHARE * _ONE_EACH)]

        parts = [(ONE, _SHARE * _ONE_EACH), (-height, _ONE_EACH), (-slope, _SEEN)]
        values = g.times(as_average(_PHI), height), g.times(as_average(_MASS), slope)
        return [by_symbol(g, "le", parts, each), *values, assume(ON_THE_EVENT[0])]

    return g.either(le(1, EVIDENCE), lt(EVIDENCE, 1), uncapped)


@shipped
def evidence_is_rare() -> Theorem:
    """Its mean is at most the level."""
    g, body = _with_evidence(), _SHARE * _ONE_EACH
    size = g.latest(1)[0]
    few = g.prove(le(_PHI, n), *ranges(_PHI))
    g = g.also(finite_mean(g, EVIDENCE, n, lambda _: [size, few, as_average(_PHI)]))
    g = g.also(AVERAGE.averaged(body, g.also(*AVERAGE.conditions).prove(le(0, body))))

    def scaled(g: Given) -> Theorem:
        return MEAN.expand(body, [(_SHARE / P(u), _SEEN)], g.prove(eq(_SHARE / P(u) * _SEEN, body)))

    terms = by_symbol(g, "le", [(level, ONE), (-ONE, MEAN.of(body))], scaled)
    return g.prove(le(MEAN.of(EVIDENCE), level), *g.latest(1), terms, g.times(whole_mass(), level))
