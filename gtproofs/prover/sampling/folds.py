"""The steps on finite sums and suprema that a derivation may cite."""

from gtproofs.kernel.algebra import identity
from gtproofs.kernel.connectives import all_of, forall
from gtproofs.kernel.logic import absurd, cases, next_integer
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    FALSE,
    FUNCTION,
    SEQUENCE,
    Term,
    as_argument,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import (
    at,
    conjunction,
    for_all,
    restated,
    resting_on,
    textbook,
    using,
)
from gtproofs.logic.sampling import kind, supremum_between
from gtproofs.logic.totals import Span
from gtproofs.prover.forward import (
    applied,
    characterised,
    folded,
    hence,
    is_defined,
    meeting,
    shown,
)
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.weighted import Basic

a, b, c, x = map(variable, "abcx")
i, k, m, n = (variable(name, integer=True) for name in "ikmn")
f, s = variable_of("f", FUNCTION), variable_of("s", SEQUENCE)
_NAMES = ("supremum_between", "supremum")
_TOP = supremum_between(a, b, as_argument(f))


def _sum(low: Term, high: Term) -> Term:
    return build("sum", low, high, as_argument(s))


def _of_sum(lemma: Theorem, total: Term, middle: Term = k) -> Theorem:
    require(total.op == "sum", "not a finite sum")
    return at(lemma, {**dict(zip((m, n, s), total.args, strict=True)), k: middle})


@proved_once
def _split() -> Theorem:
    parts = shown(textbook("sum in two parts"), le(m - 1, k), le(k, n))
    goal = eq(_sum(m, n), _sum(m, k) + _sum(1 + k, n))
    return restated(goal, parts, identity(1 + k, k + 1))


def split_sum(total: Term, middle: Term) -> Theorem:
    """Split a finite sum after one index."""
    return _of_sum(_split(), total, middle)


@proved_once
def _last() -> Theorem:
    parts = shown(textbook("sum in two parts", k=n - 1), le(m, n))
    term = shown(textbook("sum has defined terms", i=n), le(m, n))
    only = using(textbook("sum of one term"), term)
    return hence(eq(_sum(m, n), _sum(m, n - 1) + s(n)), parts, only)


def last_term(total: Term) -> Theorem:
    """Take the last term out of a finite sum."""
    return _of_sum(_last(), total)


@proved_once
def _extended() -> Theorem:
    longer = _sum(m, n + 1)
    earlier = textbook("sum has defined terms")
    after = next_integer(n, i)
    same = hence(eq(i, n + 1), after, le(i, n + 1))
    last = restated(defined(s(i)), assume(defined(s(n + 1))), same)
    each = for_all(i, cases(le(i, n), earlier, last), le(m, i), le(i, n + 1))
    return using(last_term(longer), using(textbook("sum is defined", n=n + 1), each))


def with_term(total: Term) -> Theorem:
    """The sum with one more term is this one plus that term, if these are defined."""
    return _of_sum(_extended(), total)


def empty_sum(total: Term) -> Theorem:
    """An empty sum is 0."""
    return _of_sum(textbook("empty sum"), total)


def _zeros(low: Term, high: Term, *premises: Theorem) -> Theorem:
    return Basic(Span("sum", (low, high)), i).expand(s(i), [], *premises)


@proved_once
def _clipped() -> Theorem:
    vanishes = applied(assume(forall(i, eq(s(i), 0), le(1 + k, i), le(i, n))), i)
    return hence(eq(_sum(m, n), _sum(m, k)), _split(), _zeros(1 + k, n, vanishes))


def clipped(total: Term, end: Term) -> Theorem:
    """A finite sum may stop at one of its indices, assuming that the later terms are 0."""
    return _of_sum(_clipped(), total, end)


@proved_once
def _lone() -> Theorem:
    vanishes = applied(assume(forall(i, eq(s(i), 0), le(m, i), le(i, k - 1))), i)
    last = resting_on(at(_last(), {n: k}), _clipped())
    return hence(eq(_sum(m, n), s(k)), _clipped(), last, _zeros(m, k - 1, vanishes))


def lone(total: Term, index: Term) -> Theorem:
    """A finite sum is one of its terms, assuming that those before it and after it are 0."""
    return _of_sum(_lone(), total, index)


@proved_once
def _least_upper_bound() -> list[Theorem]:
    return characterised(assume(defined(_TOP)), *_NAMES)[:2]


def _of_supremum(lemma: Theorem, supremum: Term, values: dict[Term, Term]) -> Theorem:
    require(kind(supremum) == "sup", "not a supremum")
    return at(lemma, {**dict(zip((a, b, f), supremum.args, strict=True)), **values})


@proved_once
def _below() -> Theorem:
    return folded(le(f(x), _TOP), applied(_least_upper_bound()[0], x), *_NAMES)


def below_sup(supremum: Term, place: Term) -> Theorem:
    """A value is at most the supremum."""
    return _of_supremum(_below(), supremum, {x: place})


@proved_once
def _least() -> Theorem:
    return folded(le(_TOP, c), applied(_least_upper_bound()[1], c), *_NAMES)


def least_bound(supremum: Term, ceiling: Term) -> Theorem:
    """The supremum, if defined, is at most the ceiling, assuming that all the values are."""
    return _of_supremum(_least(), supremum, {c: ceiling})


@proved_once
def _has_values() -> Theorem:
    lower = using(least_bound(_TOP, _TOP - 1), is_defined(_TOP - 1))
    vacuous = using(absurd(le(f(x), _TOP - 1)), hence(FALSE, lt(b, a), le(a, x), le(x, b)))
    lower = using(lower, for_all(x, vacuous, le(a, x), le(x, b)))
    return cases(le(a, b), assume(le(a, b)), hence(le(a, b), lower))


def has_values(supremum: Term) -> Theorem:
    """The range of a supremum that is defined is not empty."""
    return _of_supremum(_has_values(), supremum, {})


@proved_once
def _bounded() -> Theorem:
    inside = (le(a, x), le(x, b))
    universal = assume(forall(x, le(absolute(f(x)), c), *inside))
    fact = textbook("supremum exists", A=function_of(x, all_of(*inside)))
    start = conjunction(hence(le(a, a)), assume(le(a, b)))
    exists = folded(
        defined(_TOP), using(meeting(fact, (x,), applied(universal, x)), start), _NAMES[0]
    )
    upper = using(meeting(_least(), (x,), applied(universal, x)), exists)
    corner = [
        using(t, exists, hence(le(a, a))) for t in (below_sup(_TOP, a), applied(universal, a))
    ]
    return hence(le(absolute(_TOP), c), upper, *corner)


def bounded_supremum(supremum: Term, ceiling: Term) -> Theorem:
    """|supremum| <= ceiling, assuming that of all the values, and that there are some."""
    return _of_supremum(_bounded(), supremum, {c: ceiling})
