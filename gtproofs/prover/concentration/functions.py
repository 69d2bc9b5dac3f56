"""McDiarmid's and the Efron-Stein inequality, in the variables of derivations/lemmas/functions.py.

For variables between a and b, the function is first extended by clamping its arguments.
"""

from gtproofs.kernel.connectives import all_of, forall
from gtproofs.kernel.definitions import independent
from gtproofs.kernel.operators import absolute, exp
from gtproofs.kernel.terms import (
    INTEGER,
    ONE,
    REAL,
    SEQUENCE,
    TOTAL,
    Operand,
    Signature,
    Term,
    as_argument,
    body_at,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    ne,
    sort_of,
    substitute,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume
from gtproofs.logic.deduction import (
    at,
    conjunction,
    conjuncts,
    flipped,
    for_all,
    restated,
    textbook,
)
from gtproofs.logic.sampling import OUTCOME, indicator
from gtproofs.logic.vocabulary import probability, variance
from gtproofs.prover.concentration import coordinates, tails
from gtproofs.prover.concentration.coordinates import k, n
from gtproofs.prover.concentration.draws import finite_mean, s, t
from gtproofs.prover.concentration.sums import EVERYWHERE, Sequence, total
from gtproofs.prover.forward import applied, folded, hence, with_values
from gtproofs.prover.givens import Given
from gtproofs.prover.sampling.distribution import v
from gtproofs.prover.sampling.weighted import MEAN, combined
from gtproofs.prover.shipped import shipped
from gtproofs.prover.tactics.atoms import atoms

a, b, M = map(variable, "abM")
f, g = variable_of("f", sort_of(coordinates.F)), variable_of("g", sort_of(coordinates.G))
X, c = variable_of("X", Signature((INTEGER, REAL), TOTAL)), variable_of("c", EVERYWHERE)
_INDEX, _INDICES = (le(1, k), le(k, n)), (le(1, v), le(v, n))
_NAMES = {
    coordinates.F: as_argument(f),
    coordinates.G: as_argument(g),
    coordinates.X: as_argument(X),
    coordinates.c: as_argument(c),
    coordinates.ceiling: M,
}


def _sample(v: Term) -> Term:
    return X(v, OUTCOME)


def _clamped(sequence: Sequence) -> Term:
    return function_of(v, build("max", a, build("min", sequence(v), b)))


def _between(*sequences: Sequence) -> Term:
    ends = [end for each in sequences for end in (le(a, each(v)), le(each(v), b))]
    return forall(v, all_of(*ends), *_INDICES)


def _agree(*conditions: Term) -> Term:
    return forall(v, eq(s(v), t(v)), *_INDICES, *conditions)


_S, _T = as_argument(s), as_argument(t)
_ENDS = forall(OUTCOME, le(a, _sample(v))), forall(OUTCOME, le(_sample(v), b))
_RANGE = forall(v, all_of(*_ENDS), *_INDICES)
_READS = forall([s, t], eq(f(_S), f(_T)), _between(s, t), _agree())
_DIFFERENCES = forall([k, s, t], le(f(_S) - f(_T), c(k)), *_INDEX, _between(s, t), _agree(ne(v, k)))
_IGNORES = forall([k, s, t], eq(g(k, _S), g(k, _T)), *_INDEX, _between(s, t), _agree(ne(v, k)))
_BOUNDS = (
    forall(s, le(absolute(f(_S)), M), _between(s)),
    forall([k, s], le(absolute(g(k, _S)), M), *_INDEX, _between(s)),
)


def _extended(lemma: Theorem, counterparts: dict[Term, Term]) -> Theorem:
    """The lemma for the clamped function. Each of its conditions follows from its counterpart."""
    terms = variable_of("terms", SEQUENCE)
    values = _NAMES | {
        coordinates.F: function_of(terms, f(_clamped(terms))),
        coordinates.G: function_of((k, terms), g(k, _clamped(terms))),
    }
    known = Given(independent(as_argument(X)), le(0, n), le(a, b), _RANGE, *counterparts.values())
    for theirs, ours in counterparts.items():
        known = known.also(_from_counterpart(known, substitute(theirs, values), ours))
    bound = known.close(at(lemma, values))
    known = known.also(bound)
    inside = [applied(end, OUTCOME) for end in conjuncts(applied(assume(_RANGE), v))]
    clamped, plain = _clamped(_sample), function_of(v, _sample(v))

    def same(stated: Term, *index: Operand) -> Theorem:
        both = applied(assume(stated), *index, clamped, plain)
        return known.also(*_INDEX[: 2 * len(index)]).meeting(both, (v,), lambda _: inside)

    def unclamped(mean: Term) -> Theorem:
        body = body_at(mean, OUTCOME)
        wanted = substitute(body, {clamped: plain})
        if body.op == "sum":
            guesses = for_all(k, hence(defined(g(k, plain)), same(_IGNORES, k)), *_INDEX)
            summed = known.also(MEAN.term(body), same(_READS)).always(guesses)
            each = summed.termwise(eq(body, wanted), k, lambda _: [same(_READS), same(_IGNORES, k)])
        else:
            each = known.prove(eq(body, wanted), same(_READS))
        return known.close(MEAN.same(wanted, body, each))

    equations = [unclamped(atom) for atom in atoms(bound.conclusion) if atom.op != "sum"]
    equations = list(map(flipped, equations))
    return restated(with_values(bound.conclusion, *equations), bound, *equations)


def _from_counterpart(known: Given, wanted: Term, ours: Term) -> Theorem:
    count, body = 0, ours
    while body.op == "forall":
        count, body = count + 1, body.args[0].args[0]
    has_index = ours.args[0].data == (INTEGER,)
    sequences = (s, t)[: count - has_index]
    clamped, elsewhere = list(map(_clamped, sequences)), [ne(v, k)] * has_index
    instance = applied(assume(ours), *[k] * has_index, *clamped)

    def agreeing(known: Given) -> Theorem:
        if len(clamped) == 2:
            alike = forall(v, eq(clamped[0](v), clamped[1](v)), *_INDICES, *elsewhere)
            known = known.also(
                known.every(alike, (v,), lambda _: applied(assume(_agree(*elsewhere)), v))
            )
        return known.close(instance)

    return known.every(wanted, (*[k] * has_index, *sequences), agreeing)


def _named(lemma: Theorem) -> Theorem:
    return Given(*[substitute(h, _NAMES) for h in lemma.hypotheses]).close(at(lemma, _NAMES))


def _tails(generating: Theorem) -> Theorem:
    value, squares = f(function_of(v, _sample(v))), total(k, 1, n, c(k) ** 2)
    known = Given(*generating.hypotheses, lt(0, squares), lt(0, tails.t)).also(generating)
    bound = tails.tail(known, "le", value, squares / 4, generating, 2 * tails.t**2 / squares)
    top, found = exp(-2 * tails.t**2 / squares), []
    for side, deviation in (1, value - MEAN.of(value)), (-1, MEAN.of(value) - value):
        one, event = known.close(at(bound, {tails.side: side})), le(tails.t, deviation)
        chance, ours = MEAN.of(indicator(event)), one.conclusion.args[0]
        here = known.also(
            one, MEAN.term(value), finite_mean(known.also(MEAN.term(value)), indicator(event), ONE)
        )
        plain = here.prove(le(chance, top), one, here.termwise(le(chance, ours), OUTCOME))
        found.append(
            folded(le(probability(function_of(OUTCOME, event)), top), plain, "probability")
        )
    return conjunction(*found)


def _variance(moments: Theorem) -> Theorem:
    value = f(function_of(v, _sample(v)))
    known = Given(*moments.hypotheses).also(moments).also(MEAN.term(value))
    mean, unit = MEAN.of(value), textbook("mean of a constant", a=1)
    square, parts = (value - mean) ** 2, [(ONE, value**2), (-2 * mean, value), (mean**2, ONE)]
    linear = known.also(unit).close(MEAN.expand(square, parts, known.same(combined(parts), square)))
    errors = moments.conclusion.args[1]
    plain = known.prove(le(MEAN.of(square), errors), moments, linear, known.times(unit, mean**2))
    return folded(le(variance(function_of(OUTCOME, value)), errors), plain, "variance")


@shipped
def mcdiarmid() -> Theorem:
    return _tails(_named(coordinates.sub_gaussian()))


@shipped
def mcdiarmid_within() -> Theorem:
    counterparts = {coordinates.READS: _READS, coordinates.DIFFERENCES: _DIFFERENCES}
    return _tails(_extended(coordinates.sub_gaussian(), counterparts))


@shipped
def efron_stein() -> Theorem:
    return _variance(_named(coordinates.efron_stein()))


@shipped
def efron_stein_within() -> Theorem:
    counterparts = {coordinates.READS: _READS, coordinates.IGNORES: _IGNORES}
    counterparts |= zip(coordinates.BOUNDS, _BOUNDS, strict=True)
    return _variance(_extended(coordinates.efron_stein(), counterparts))
