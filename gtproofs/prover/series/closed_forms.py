"""The value of a series: by the ratio of its terms, by partial fractions, or as it telescopes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gtproofs.kernel.algebra import combination
from gtproofs.kernel.facts import symbols
from gtproofs.kernel.facts.series import POWER_SERIES
from gtproofs.kernel.integration import pass_to_limit
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    HALF,
    INTEGER,
    ONE,
    ZERO,
    Operand,
    Term,
    add,
    as_term,
    body_at,
    build,
    defined,
    eq,
    function_of,
    is_whole,
    le,
    lt,
    mul,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import for_all, linked, resting_on, textbook, using
from gtproofs.logic.totals import Span, span_of
from gtproofs.prover import forms
from gtproofs.prover.context import attempt, first, need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals.closed_forms import combined, tidied, unnested
from gtproofs.prover.integrals.fractions import partial_fractions
from gtproofs.prover.integrals.intervals import as_equal, completed, value_of
from gtproofs.prover.integrals.limits import limit_at_infinity, with_limit
from gtproofs.prover.integrals.products import (
    coefficients,
    grouped,
    is_explicit,
    is_rational_in,
    of_powers,
    raised,
    simplified,
)
from gtproofs.prover.sums.hypergeometric import ratio
from gtproofs.prover.sums.ranges import offset, then
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.samples import is_close
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

_FARTHEST, _SHIFTS = 24, (0, 1, -1, 2, -2, 3, -3)
Parts = list[tuple[Term, Theorem]]  # each a coefficient, and the equation for a series


class Series(NamedTuple):
    body: Term
    index: Term  # type: ignore[assignment]
    start: Term

    @staticmethod
    def of(scope: Scope, total: Term) -> Series:
        need(need(span_of(total)).kind == "series")
        index = scope.new_index(INTEGER, total)
        return Series(body_at(total, index), index, total.args[0])

    @property
    def span(self) -> Span:
        return Span("series", (self.start,))

    @property
    def term(self) -> Term:
        return self.span.total(self.index, self.body)

    def inside(self, scope: Scope) -> Scope:
        return scope.assuming(le(self.start, self.index), index=self.index)

    def at(self, index: Operand) -> Term:
        return substitute(self.body, {self.index: as_term(index)})

    def function(self, body: Operand) -> Term:
        return function_of(self.index, body)

    def having(self, body: Term) -> Series:
        return self._replace(body=body)

    def fact(self, name: str, **values: Operand) -> Theorem:
        return textbook(name, **{"s": self.function(self.body), "m": self.start} | values)


def closed_form(scope: Scope, series: Series) -> Theorem:
    """series = a term that has no series in its index. Raises Failed."""
    need(is_explicit(series.body, series.index))
    return need(scope.once(_closed_form, series))


def _closed_form(scope: Scope, series: Series) -> Theorem:
    if (plain := unnested(series.inside(scope), series.body, series.index)) is not series.body:
        known = closed_form(scope, series.having(plain))
        return as_equal(scope, series.body, series.span, series.index, known)
    need(all(series.index not in atom.free for atom in atoms(series.body)))
    methods = (_kernel_by_kernel, _by_shifts, _of_euler)
    return tidied(scope, first(attempt(method, scope, series) for method in methods))


def _kernel_by_kernel(scope: Scope, series: Series) -> Theorem:
    """The terms are sums of rational functions times kernels, such as x^i/i!."""
    i, weights = series.index, dict[Term, list[Term]]()
    for scale, powers in grouped(series.inside(scope), series.body, i):
        factors = [raised(*pair) for pair in powers.items()]
        kernel = mul(*[factor for factor in factors if not is_rational_in(factor, i)])
        weights.setdefault(kernel, []).append(
            mul(scale, *[f for f in factors if is_rational_in(f, i)])
        )
    parts: Parts = []
    for kernel, each in weights.items():
        if kernel is ONE:
            parts += _rational(scope, series.having(add(*each)))
        elif attempt(ratio, kernel, i):
            parts += _hypergeometric(scope, series.having(kernel), add(*each))
        else:
            parts += [_zeta(scope, series.having(weight * kernel)) for weight in each]
    return combined(scope, series.span, i, series.body, parts)


def poles_of(term: Term, i: Term) -> list[tuple[Term, Term, int]]:
    """The term is the sum of c/(i + a)^k, for these c, a and k. Raises Failed."""
    polynomial, fractions = partial_fractions(need(is_rational_in(term, i) and term), i)
    rows = [need(coefficients(fraction.base, i)) for fraction in fractions]
    need(not polynomial and all(len(row) == 2 for row in rows))
    pairs = zip(fractions, rows, strict=True)
    return [(f.constant / slope**f.order, collected(c / slope), f.order) for f, (c, slope) in pairs]


def _rational(scope: Scope, series: Series) -> Parts:
    poles, m = poles_of(series.body, series.index), series.start
    simple = [(c, a) for c, a, k in poles if k == 1]
    need(collected(add(*[c for c, _ in simple])) is ZERO)
    parts = [(c, textbook(f"series of polygamma {k - 1}", a=a, m=m)) for c, a, k in poles if k > 1]
    parts += [(c, textbook("series of digamma", a=a, b=simple[0][1], m=m)) for c, a in simple[1:]]
    return [(scale, scope.close(fact, depth=ARITHMETIC)) for scale, fact in parts]


def _zeta(scope: Scope, series: Series) -> tuple[Term, Theorem]:
    (scale, powers), *others = grouped(series.inside(scope), series.body, series.index)
    need(not others and len(powers) == 1)
    ((base, exponent),) = powers.items()
    step = need(is_whole(base) and collected(base - series.index))
    need(series.index not in step.free | exponent.free)
    known = scope.close(textbook("series of zeta", a=collected(-exponent)), depth=ARITHMETIC)
    if step is not ZERO:
        shifted = textbook("series shifted", s=known.conclusion.args[0].args[1], m=1, k=step)
        known = linked(value_of(shifted), resting_on(shifted, known), known)
    return scale, started(scope, known, series.start)


def started(scope: Scope, known: Theorem, start: Term) -> Theorem:
    """The value of the same series from a start that is a few terms away."""
    (origin, function), value = known.conclusion.args[0].args, value_of(known)
    if origin is start:
        return known
    gap = offset(start, origin)
    need(gap is not None and abs(gap) < _FARTHEST)
    if not gap or gap < 0:
        split = textbook("series from two parts", s=function, m=start, n=origin)
        return then(completed(scope, split, known), known)
    split = scope.close(
        resting_on(textbook("series in two parts", s=function, m=origin, n=start), known)
    )
    head, tail = value_of(split).args
    step = combination(eq(tail, value - head), (known.conclusion,), (split.conclusion, -ONE))
    return resting_on(step, known, split)


def _hypergeometric(scope: Scope, kernel: Series, weight: Term) -> Parts:
    i = kernel.index
    polynomial, fractions = partial_fractions(weight, i)
    need(all(fraction.slope is ZERO for fraction in fractions))
    bodies = [(f.constant, kernel.body / f.base**f.order) for f in fractions]
    rest = add(*[c * i**k if k else c for k, c in enumerate(polynomial)])
    origin = next(_origins(kernel)) if polynomial else ZERO
    # In falling powers of the distance from the first term, each part is a series of the same kind.
    for count in range(len(polynomial)):
        place = origin + count
        scale = collected(substitute(rest, {i: place}))
        rest = collected((rest - scale) / (i - place))
        if scale is not ZERO:
            bodies.append((scale, mul(*[i - (origin + k) for k in range(count)], kernel.body)))
    return [(scale, _power_series(scope, kernel.having(body))) for scale, body in bodies]


def _origins(series: Series) -> Iterator[Term]:
    """Where the series would begin if it were one of the table, to judge by its ratio's poles."""
    i = series.index
    poles = [base for base, count in forms.factors(ratio(series.body, i))[1] if count < 0]
    roots = [-row[0] / row[1] for base in poles if len(row := coefficients(base, i) or ()) == 2]
    for step in (1, 2, 3 * HALF):
        yield from filter(is_whole, (collected(root + step) for root in roots))
    yield series.start


def _power_series(scope: Scope, series: Series) -> Theorem:
    found = (
        attempt(_from_origin, scope, series, origin, name)
        for origin in dict.fromkeys(_origins(series))
        for name in POWER_SERIES
    )
    return first(found)


def _from_origin(scope: Scope, series: Series, origin: Term, name: str) -> Theorem:
    """A formula that is undefined just before its start is given the term that the ratio asks."""
    i, start, whole = series.index, series.start, series._replace(start=origin)
    step = collected(ratio(series.body, i))
    values = _parameters(step, whole, name)
    if offset(start, origin) == 1 and not scope.find(defined(series.at(origin)), ARITHMETIC):
        missing = simplified(scope, series.at(start) / substitute(step, {i: origin}), i)
        padded = whole.having(build("ite", lt(i, start), missing, series.body))
        known = started(scope, _as_in_table(scope, padded, name, values), start)
        return as_equal(scope, series.body, series.span, i, known)
    return started(scope, _as_in_table(scope, whole, name, values), start)


def _parameters(step: Term, series: Series, name: str) -> dict[str, Term]:
    """Those with which a series of the table has this ratio."""
    i, model, values = series.index, POWER_SERIES[name][1], dict[str, Term]()
    if name == "binomial":
        row = need(coefficients(step * (i - series.start + 1), i))
        need(len(row) == 2)
        values["a"] = collected(row[0] / row[1] + series.start)
    places = {symbols.i: i, symbols.m: series.start, symbols.a: values.get("a", ONE)}
    unit, double = (substitute(model, places | {symbols.x: x}) for x in (ONE, 2 * ONE))
    x = collected(step / unit)
    need(i not in x.free)
    return values | {"x": _square_root(x) if collected(double / unit) is 4 * ONE else x}


def _as_in_table(scope: Scope, series: Series, name: str, values: dict[str, Term]) -> Theorem:
    leading = substitute(as_term(POWER_SERIES[name][0]), {symbols.x: values["x"]})
    scale = simplified(scope, series.at(series.start) / leading, series.index)
    return scope.close(series.fact(f"series of {name}", c=scale, **values), depth=ARITHMETIC)


def _square_root(term: Term) -> Term:
    scale, factors = forms.factors(term)
    need(scale > 0)
    return mul(
        1 if scale == 1 else as_term(scale) ** HALF, forms.product([(b, e / 2) for b, e in factors])
    )


def _by_shifts(scope: Scope, series: Series) -> Theorem:
    """Each summand is a shift of another, and those of one kind cancel."""
    i, inner = series.index, series.inside(scope)
    kinds: dict[Term, list[tuple[Term, int]]] = {}
    for scale, powers in grouped(inner, series.body, i):
        part = of_powers(powers)
        value = scope.sample.having({i: 7})(part)
        alike = (
            (k, s)
            for k in kinds
            for s in _SHIFTS
            if is_close(scope.sample.having({i: 7 + s})(k), value)
        )
        kind, step = next(alike, (part, 0))
        kinds.setdefault(kind, []).append((scale, step))
    tail = []
    for kind, uses in kinds.items():
        need(collected(add(*[scale for scale, _ in uses])) is ZERO)
        least = min(step for _, step in uses)
        tail += [-c * substitute(kind, {i: i + k}) for c, step in uses for k in range(least, step)]
    return telescoping(scope, series, add(*tail))


def telescoping(scope: Scope, series: Series, tail: Term, size: Theorem | None = None) -> Theorem:
    """Each term is how much `tail` drops at its index. `size` may bound it by what vanishes."""
    t, z = (scope.fresh(stem, tail, series.term) for stem in "tz")
    moving = substitute(value_of(size) if size else tail, {series.index: t})
    distance = known = limit_at_infinity(scope, moving, t)
    y = ZERO if size else value_of(known)
    if not size:
        distance = using(pass_to_limit(absolute(z - y), t, (z, moving, y)), known)
    distance = completed(scope, with_limit(distance, ZERO))
    values = {"t": series.function(tail), "g": distance.conclusion.args[0], "y": y}
    lemmas = [for_all(series.index, size, le(series.start, series.index))] if size else []
    return completed(scope, series.fact("series telescopes", **values), distance, *lemmas)


def _of_euler(scope: Scope, series: Series) -> Theorem:
    known, i = textbook("Euler's constant"), series.index
    model = body_at(known.conclusion.args[0], i)
    scale = collected(
        simplified(series.inside(scope), series.body, i)
        / simplified(series.inside(scope), model, i)
    )
    need(i not in scale.free)
    return combined(
        scope, series.span, i, series.body, [(scale, started(scope, known, series.start))]
    )
