"""Finite sums and series: single terms, convolutions, and the terms x^m/m!."""

from collections.abc import Callable

from gtproofs.kernel.connectives import forall, implies, unfolded
from gtproofs.kernel.operators import exp
from gtproofs.kernel.terms import (
    INTEGER,
    ONE,
    SEQUENCE,
    TOTAL,
    ZERO,
    Operand,
    Signature,
    Term,
    bind,
    body_at,
    build,
    defined,
    eq,
    function_of,
    is_whole,
    le,
    lt,
    ne,
    variable,
    variable_of,
)
from gtproofs.kernel.theorems import Theorem, assume, require
from gtproofs.logic.deduction import at, for_all, linked, textbook
from gtproofs.logic.sampling import where
from gtproofs.prover import library
from gtproofs.prover.forward import applied, folded, hence
from gtproofs.prover.givens import Given
from gtproofs.prover.lemmas import proved_once
from gtproofs.prover.sampling.counts import factorial, power_term, power_terms
from gtproofs.prover.sampling.folds import empty_sum, last_term, split_sum
from gtproofs.prover.sampling.weighted import series_over
from gtproofs.prover.shipped import shipped

i, j, k, m, n, v = (variable(name, integer=True) for name in "ijkmnv")
x, y = map(variable, "xy")
s, a, b = (variable_of(name, SEQUENCE) for name in "sab")
EVERYWHERE = Signature((INTEGER,), TOTAL)
Sequence = Callable[[Term], Term]


def total(index: Term, low: Operand, high: Operand, body: Operand) -> Term:
    return bind("sum", (index,), body, low, high)


def _of(lemma: Theorem, whole: Term, place: Operand) -> Theorem:
    return at(lemma, {**dict(zip((m, n, s), whole.args, strict=True)), k: place})


@proved_once
def _single() -> Theorem:
    others = forall(i, eq(s(i), 0), le(m, i), le(i, n), ne(i, k))
    whole, head = total(i, m, n, s(i)), total(i, m, k, s(i))
    g = Given(le(m, k), le(k, n), defined(whole), others)
    g = g.also(split_sum(whole, k))
    g = g.also(last_term(head))
    zeros = [
        g.termwise(eq(total(i, low, high, s(i)), 0), i, lambda _: applied(assume(others), i))
        for low, high in ((m, k - 1), (1 + k, n))
    ]
    return g.prove(eq(whole, s(k)), split_sum(whole, k), last_term(head), *zeros)


def single(whole: Term, place: Operand) -> Theorem:
    """A sum is its term at one place, if the others vanish."""
    return _of(_single(), whole, place)


@proved_once
def _term_within() -> Theorem:
    signs = forall(i, le(0, s(i)), le(m, i), le(i, n))
    g, alone = Given(le(m, k), le(k, n)).always(signs), total(i, m, n, where(eq(i, k), s(i)))
    return g.prove(
        le(s(k), total(i, m, n, s(i))),
        single(alone, k),
        g.termwise(le(alone, total(i, m, n, s(i))), i),
    )


def term_within(whole: Term, place: Operand) -> Theorem:
    """A term is at most its sum, if none is negative."""
    return _of(_term_within(), whole, place)


@proved_once
def _head_within() -> Theorem:
    whole, rest = series_over(i, m).of(s(i)), series_over(i, n + 1).of(s(i))
    parts = textbook("series in two parts", n=n + 1)
    g = Given(defined(whole)).always(forall(i, le(0, s(i)), le(m, i)))
    head = total(i, m, n, s(i))
    return g.either(
        le(head, whole),
        le(m, n + 1),
        lambda g: [parts, g.also(parts).termwise(le(0, rest), i)],
        lambda g: [empty_sum(head), g.termwise(le(0, whole), i)],
    )


def head_within(series: Term, end: Operand) -> Theorem:
    """A partial sum is at most its series, if no term is negative."""
    return at(_head_within(), {m: series.args[0], s: series.args[1], n: end})


def term_of_series(series: Term, place: Term) -> Theorem:
    """A term is at most its series, if none is negative."""
    head = head_within(series, place)
    whole = head.conclusion.args[0]
    return linked(body_at(whole, place), term_within(whole, place), head)


def power_law(name: str, times: Operand, base: Operand) -> Theorem:
    """One of the `power_terms`."""
    return at(power_terms()[name], {m: times, x: base})


@proved_once
def power_signs() -> Theorem:
    """No `power_term` of a number that is not negative is negative."""
    sign = le(0, power_term(m, x))
    plain = hence(unfolded(sign, ["power_term"]), le(0, x))
    return for_all([m, x], folded(sign, plain, "power_term"), le(0, x))


@proved_once
def powers_exist() -> Theorem:
    return for_all([m, x], hence(defined(power_term(m, x)), power_terms()["recurs"]))


@shipped
def binomial_powers() -> Theorem:
    """The binomial theorem, in `power_term`s."""
    g = Given(le(0, n)).always(powers_exist())
    known = g.close(library.lemma("lemma.binomial_theorem", a=x, b=y, n=n))
    mixed = total(i, 0, n, power_term(i, x) * power_term(n - i, y))
    choices = eq(build("binomial", n, i), factorial(n) / factorial(i) / factorial(n - i))
    scaled = g.also(known).termwise(
        eq(factorial(n) * mixed, known.conclusion.args[0]),
        i,
        lambda h: [power_law("value", i, x), power_law("value", n - i, y), h.prove(choices)],
    )
    return g.prove(eq(mixed, power_term(n, x + y)), scaled, known, power_law("value", n, x + y))


def _power(times: Term, base: Term) -> Term:
    return base**times / factorial(times)


@shipped
def _binomial_theorem() -> Theorem:
    g = Given(le(0, n)).always(powers_exist()).also(binomial_powers())
    whole = total(i, 0, n, _power(i, x) * _power(n - i, y))
    values = power_law("value", i, x), power_law("value", n - i, y)
    same = g.termwise(
        eq(whole, binomial_powers().conclusion.args[0]),
        i,
        lambda g: [g.times(values[0], power_term(n - i, y)), g.times(values[1], _power(i, x))],
    )
    return g.prove(
        eq(whole, _power(n, x + y)), same, binomial_powers(), power_law("value", n, x + y)
    )


def binomial_theorem(first: Term, second: Term, exponent: Term) -> Theorem:
    """The binomial theorem, divided by m!."""
    require(is_whole(exponent), "the exponent must be whole")
    return at(_binomial_theorem(), {x: first, y: second, n: exponent})


@shipped
def _exponential_series() -> Theorem:
    term = where(le(k, j), y * _power(j - k, x))
    terms, g = function_of(j, term), Given(le(0, k))
    rest = g.close(textbook("series of exp", s=terms, m=k, c=y))
    head = g.termwise(eq(total(j, 0, k - 1, term), 0), j)
    parts = textbook("series from two parts", s=terms, m=0, n=k)
    return g.also(rest).prove(eq(series_over(j, ZERO).of(term), y * exp(x)), parts, head, rest)


def exponential_series(scale: Term, rate: Term, start: Term) -> Theorem:
    """The series from 0 of `scale` exp(`rate`), with its terms put off until `start`."""
    require(is_whole(start), "a series starts at a whole index")
    return at(_exponential_series(), {y: scale, x: rate, k: start})


def convolution(first: Sequence, second: Sequence, place: Term) -> Term:
    return total(v, 0, place, first(v) * second(place - v))


@shipped
def _regrouped() -> Theorem:
    f, b = (variable_of(name, EVERYWHERE) for name in "fb")
    vanishes = forall(j, eq(f(j), 0), lt(n, j))
    g = Given(le(0, n), vanishes).always(forall(v, defined(a(v)), le(0, v), le(v, n)))

    def by_sums(end: Term) -> Term:
        return total(j, 0, end, convolution(a, b, j) * f(j))

    def row(end: Term) -> Term:
        return total(v, 0, end, a(v) * f(i + v))

    def by_rows(end: Term, last: Term) -> Term:
        return total(i, 0, last, b(i) * row(end - i))

    def step(h: Given, before: Theorem) -> Theorem:
        def longer(h: Given) -> list[Theorem]:
            diagonal = convolution(a, b, k + 1)
            turned = h.close(textbook("sum reversed", s=diagonal.args[2], m=0, n=k + 1, k=k + 1))
            added = total(i, 0, k + 1, a(k + 1 - i) * b(i))
            rows = h.termwise(
                eq(by_rows(k + 1, k + 1), by_rows(k, k + 1) + f(k + 1) * added),
                i,
                lambda _: last_term(row(k + 1 - i)),
            )
            ends = last_term(by_sums(k + 1)), last_term(by_rows(k, k + 1))
            empty = at(empty_sum(row(k - i)), {i: k + 1})
            return [applied(before), turned, rows, *ends, empty]

        return h.every(claim(k + 1), (), longer)

    def claim(end: Term) -> Term:
        return implies(le(end, n), eq(by_sums(end), by_rows(end, end)))

    def base(h: Given) -> Theorem:
        ends = by_sums(-ONE), by_rows(-ONE, -ONE)
        return h.every(claim(-ONE), (), lambda _: list(map(empty_sum, ends)))

    triangle = applied(at(g.induction(claim(k), k, -1, base, step), {k: n}))

    def padded(h: Given) -> list[Theorem]:
        parts = split_sum(row(n), n - i)
        beyond = eq(parts.conclusion.args[1].args[1], 0)
        return [parts, h.termwise(beyond, v, lambda _: applied(assume(vanishes), i + v))]

    square = total(i, 0, n, b(i) * row(n))
    return g.prove(
        eq(by_sums(n), square), triangle, g.termwise(eq(by_rows(n, n), square), i, padded)
    )


def regrouped(first: Sequence, second: Sequence, weight: Sequence, end: Term) -> Theorem:
    """A convolution, summed up to `end` with weights that vanish beyond it, as a double sum."""
    f, b = (variable_of(name, EVERYWHERE) for name in "fb")
    place = variable("[place]", integer=True)
    values = {
        name: function_of(place, each(place))
        for name, each in {a: first, b: second, f: weight}.items()
    }
    return at(_regrouped(), {**values, n: end})
