"""An integral over an interval, and the derived rules that speak of it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from gtproofs.kernel.definedness import branch, defined_by_parts, needs
from gtproofs.kernel.facts import symbols
from gtproofs.kernel.facts.integrals import approaches, between
from gtproofs.kernel.integration import differentiate
from gtproofs.kernel.logic import absurd, cases
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    FALSE,
    REAL,
    ZERO,
    Operand,
    Term,
    body_at,
    build,
    eq,
    function_of,
    le,
    lt,
    opposite,
    substitute,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import (
    at,
    conjunction,
    for_all,
    linked,
    restated,
    resting_on,
    textbook,
    using,
    with_arguments,
)
from gtproofs.logic.shapes import ends_of
from gtproofs.logic.totals import Span, of_equal_terms
from gtproofs.logic.vocabulary import interval
from gtproofs.prover.context import attempt, need
from gtproofs.prover.forward import hence
from gtproofs.prover.integrals.limits import limit_at_infinity, limit_by_continuity
from gtproofs.prover.integrals.products import sign_of
from gtproofs.prover.memory import remembering
from gtproofs.prover.sums.ranges import then
from gtproofs.prover.tactics.engine import scope_of
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope


class Integral(NamedTuple):
    """An end that is None is infinite. The variable is new to the scope and to the ends."""

    body: Term
    x: Term
    low: Term | None
    high: Term | None

    @staticmethod
    def of(scope: Scope, total: Term) -> Integral:
        ends = need(total.op == "integral" and ends_of(total.args[0]))
        x = scope.new_index(REAL, total)
        return Integral(body_at(total, x), x, *ends)

    @property
    def span(self) -> Span:
        return Span("integral", (interval(self.low, self.high),))

    @property
    def term(self) -> Term:
        return self.span.total(self.x, self.body)

    @property
    def ends(self) -> list[Term]:
        """Those that are finite."""
        return [end for end in (self.low, self.high) if end]

    @property
    def conditions(self) -> list[Term]:
        return between(self.x, self.low, self.high)

    def inside(self, scope: Scope) -> Scope:
        return scope.assuming(*self.conditions, index=self.x)

    def everywhere(self, theorem: Theorem) -> Theorem:
        """What was shown inside, as the facts ask for it."""
        return for_all(self.x, theorem, *self.conditions)

    def fact(self, name: str, **values: Operand) -> Theorem:
        ends = {key: end for key, end in (("a", self.low), ("b", self.high)) if end}
        shape = f"from {'a' if self.low else '-inf'} to {'b' if self.high else 'inf'}"
        return textbook(
            f"integral {shape} {name}", **{"f": self.function(self.body)} | ends | values
        )

    def function(self, body: Operand) -> Term:
        return function_of(self.x, body)

    def having(self, body: Term) -> Integral:
        return self._replace(body=body)

    def parts(self, cut: Term) -> tuple[Integral, Integral]:
        return self._replace(high=cut), self._replace(low=cut)


def value_of(equation: Theorem) -> Term:
    return equation.conclusion.args[1]


def completed(scope: Scope, theorem: Theorem, *lemmas: Theorem) -> Theorem:
    """`scope.close`, where the lemmas also show that the totals in them are defined."""
    wanted = sorted((h for h in theorem.hypotheses if h.op == "defined"), key=hash)
    theorem = using(theorem, *[defined_by_parts(h.args[0]) for h in wanted if needs(h) != {h}])
    return scope.close(resting_on(theorem, *lemmas), depth=ARITHMETIC)


def as_equal(scope: Scope, body: Term, span: Span, index: Term, known: Theorem) -> Theorem:
    """The total of `body` has the value that `known` gives to a total of equal terms."""
    total = known.conclusion.args[0]
    if (other := body_at(total, index)) is body:
        return known
    same = resting_on(of_equal_terms(span, index, other, body), known)
    same = scope.close(same, depth=ARITHMETIC)
    return linked(same.conclusion.args[1], same, known)


def over_nothing(scope: Scope, integral: Integral) -> Theorem:
    zero = integral.span.fact("of zero")
    if integral.body is ZERO:
        return zero
    same = of_equal_terms(integral.span, integral.x, ZERO, integral.body)
    absurdity = using(absurd(eq(0, integral.body)), integral.inside(scope).prove(FALSE))
    return linked(integral.term, resting_on(same, zero, integral.everywhere(absurdity)), zero)


def slope_equals(scope: Scope, primitive: Term, x: Term, slope: Term) -> Theorem:
    step = scope.close(differentiate(primitive, x), depth=ARITHMETIC)
    return linked(step.conclusion.args[0], step, scope.prove(eq(value_of(step), slope), ARITHMETIC))


def fundamental(scope: Scope, integral: Integral, primitive: Term) -> Theorem:
    """The integral is the difference of the antiderivative's limits at the ends."""
    body, x, low, high = integral
    t = scope.fresh("t", x, primitive, integral.term)
    paths = dict(zip((0, 1), approaches(t, low, high), strict=True))
    limits = [
        attempt(limit_by_continuity, scope, primitive, x, end, paths[side], t) if end else None
        for side, end in enumerate((low, high))
    ]
    if low and high and limits[0] and limits[1]:
        values = {symbols.a: low, symbols.b: high, symbols.f: integral.function(body)}
        step = at(_between_ends(), values | {symbols.F: integral.function(primitive)})
    else:
        if low and high and not scope.find(lt(low, high), ARITHMETIC):
            return by_cases(
                scope, lt(low, high), lambda inner: _unless_empty(inner, integral, primitive)
            )
        for side, path in paths.items():
            limits[side] = limits[side] or limit_at_infinity(
                scope, substitute(primitive, {x: path}), t
            )
        start, end = (value_of(need(limit)) for limit in limits)
        step = integral.fact("by an antiderivative", F=integral.function(primitive), c=start, y=end)
    slope = integral.everywhere(slope_equals(integral.inside(scope), primitive, x, body))
    return scope.close(step, slope, *map(need, limits), depth=ARITHMETIC)


def _unless_empty(scope: Scope, integral: Integral, primitive: Term) -> Theorem:
    is_proper = lt(need(integral.low), need(integral.high)) in scope.hypotheses
    return fundamental(scope, integral, primitive) if is_proper else over_nothing(scope, integral)


@cache
def _between_ends() -> Theorem:
    """The fundamental theorem for an antiderivative that is continuous at ends that may meet."""
    a, b, x, f, F = symbols.a, symbols.b, symbols.x, symbols.f, symbols.F
    integral = Integral(f(x), x, a, b)
    proper = integral.fact("by an antiderivative", c=F(a), y=F(b))
    with remembering():
        empty = over_nothing(scope_of([le(b, a)]), integral)
    same = using(with_arguments(F(a), (F, b)), hence(eq(b, a), le(a, b), le(b, a)))
    return cases(lt(a, b), proper, hence(proper.conclusion, empty, same))


def by_cases(scope: Scope, comparison: Term, evaluate: Callable[[Scope], Theorem]) -> Theorem:
    """One equation from those of two cases. Its value is a choice, unless one serves for both."""
    inner = [scope.assuming(case) for case in (comparison, opposite(comparison))]
    found = list(map(evaluate, inner))
    total, values = found[0].conclusion.args[0], list(map(value_of, found))
    for place in (0, 1):
        if same := inner[1 - place].find(eq(values[1 - place], values[place])):
            found[1 - place] = linked(total, found[1 - place], same)
            return scope.close(cases(comparison, *found))
    choice = build("ite", comparison, *values)
    for place, equation in enumerate(found):
        taken = inner[place].close(resting_on(branch(choice, place == 0), equation))
        found[place] = linked(total, equation, taken)
    return scope.close(cases(comparison, *found))


def joined(scope: Scope, integral: Integral, cut: Term, *parts: Theorem) -> Theorem:
    """The integral, from equations for its parts on each side of the cut."""
    return then(completed(scope, integral.fact("from two parts", c=cut), *parts), *parts)


def substituted(
    scope: Scope, integral: Integral, forth: Term, back: Term, image: Integral, known: Theorem
) -> Theorem:
    """The value that `known` gives to the image, whose variable is `forth`; x is then `back`."""
    x, u, inner = integral.x, image.x, integral.inside(scope)
    slope = inner.close(differentiate(forth, x), depth=ARITHMETIC)
    speed = need(sign_of(inner, value_of(slope))) * value_of(slope)
    size = eq(absolute(slope.conclusion.args[0]), speed)
    size_known = restated(size, inner.prove(eq(absolute(value_of(slope)), speed)), slope)
    values = {
        "F": integral.function(forth),
        "G": image.function(back),
        "g": integral.function(speed),
    }
    step = integral.fact(
        "by substitution", f=image.function(image.body), B=image.span.limits[0], **values
    )
    arrives = inner.prove(image.span.limits[0](forth), ARITHMETIC)
    returns = inner.prove(eq(substitute(back, {u: forth}), x), ARITHMETIC)
    step = resting_on(step, known, integral.everywhere(conjunction(size_known, arrives, returns)))
    step = scope.close(step, depth=ARITHMETIC)
    return as_equal(
        scope, integral.body, integral.span, x, linked(step.conclusion.args[0], step, known)
    )
