"""Limits at infinity. A term is written as a continuous function of parts with known limits."""

from __future__ import annotations

from functools import cache, reduce
from typing import NamedTuple

from flint import fmpq

from gtproofs.kernel.facts import symbols
from gtproofs.kernel.facts.limits import tends
from gtproofs.kernel.integration import pass_to_limit
from gtproofs.kernel.logic import restate
from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    as_argument,
    build,
    eq,
    function_of,
    is_natural,
    lt,
    mul,
    substitute,
    variable,
)
from gtproofs.kernel.theorems import Theorem
from gtproofs.logic.deduction import at, textbook, using
from gtproofs.prover.context import need
from gtproofs.prover.forms import collected
from gtproofs.prover.integrals.products import sign_of, simplified
from gtproofs.prover.memory import check_time, remembering
from gtproofs.prover.tactics.engine import scope_of
from gtproofs.prover.tactics.scope import ARITHMETIC, Scope

_SLOW = fmpq(1, 4)  # a power that makes a bounded function vanish


class Scale(NamedTuple):
    """t^power log(t)^logs exp(c t^r + ...), for the pairs (r, c) in `rates`."""

    power: Term = ZERO
    logs: Term = ZERO
    rates: frozenset[tuple[Term, Term]] = frozenset()

    def times(self, other: Scale) -> Scale:
        rates = dict(self.rates)
        for order, rate in other.rates:
            rates[order] = collected(rates.get(order, ZERO) + rate)
        kept = frozenset(pair for pair in rates.items() if pair[1] is not ZERO)
        return Scale(collected(self.power + other.power), collected(self.logs + other.logs), kept)

    def to_the(self, exponent: Term) -> Scale:
        rates = frozenset((order, rate * exponent) for order, rate in self.rates)
        return Scale().times(Scale(self.power * exponent, self.logs * exponent, rates))


Expansion = dict[Scale, Term]  # a sum of scales, each times a factor that has a limit
_FLAT = Scale()


def limit_at_infinity(scope: Scope, term: Term, t: Term) -> Theorem:
    """`tends(term, value)` as the real t grows. The scope must not mention t. Raises Failed."""
    parts = _Parts(scope, t)
    return parts.same_limit(term, parts.bounded(parts.expanded(term)))


def decay_of(scope: Scope, term: Term, t: Term) -> Term | None:
    """The power of t that the term is like, but for logs; None if it vanishes exponentially."""
    parts = _Parts(scope, t)
    scale, _ = parts.leading(parts.expanded(term))
    need(not scale.rates or parts.growth(scale) < 0)
    return None if scale.rates else scale.power


def limit_by_continuity(
    scope: Scope, term: Term, x: Term, end: Term, path: Term, t: Term
) -> Theorem:
    """The limit of a term in x along a path end + b/t, if it is continuous at the end."""
    step = substitute(path if end is ZERO else path.args[-1], {1 / t: ONE})
    near = at(_reciprocal(), {symbols.a: end, symbols.b: step})
    return scope.close(using(pass_to_limit(term, t, (x, path, end)), near))


@cache
def _reciprocal() -> Theorem:
    t, a, b = symbols.x, symbols.a, symbols.b
    with remembering():
        scope = scope_of([])
        return scope.close(with_limit(limit_at_infinity(scope, a + b / t, t), a))


def with_limit(theorem: Theorem, value: Term) -> Theorem:
    """With another form of the value. That they are equal becomes a hypothesis."""
    function, given = theorem.conclusion.args
    if given is value:
        return theorem
    f, y, z = symbols.f, symbols.y, symbols.c
    general = restate(tends(as_argument(f), z), tends(as_argument(f), y), eq(y, z))
    return using(at(general, {f: function, y: given, z: value}), theorem)


class _Parts:
    """Factors are terms in variables, each of which stands for a part with a known limit."""

    def __init__(self, scope: Scope, t: Term) -> None:
        self.scope, self.t, self.far = scope, t, scope.assuming(lt(1, t), index=t)
        self.limits: dict[Term, Theorem] = {}
        self._vanishing: dict[Scale, Term] = {}

    def named(self, theorem: Theorem) -> Term:
        name = variable(f"[limit {len(self.limits)}]")
        self.limits[name] = theorem
        return name

    def path(self, factor: Term) -> Term:
        return substitute(factor, {z: t.conclusion.args[0](self.t) for z, t in self.limits.items()})

    def value(self, factor: Term) -> Term:
        return substitute(factor, {z: t.conclusion.args[1] for z, t in self.limits.items()})

    def limit(self, factor: Term) -> Theorem:
        used = {z: theorem for z, theorem in self.limits.items() if z in factor.variables}
        step = pass_to_limit(factor, self.t, *[(z, self.path(z), self.value(z)) for z in used])
        return self.scope.close(step, *used.values(), depth=ARITHMETIC)

    def same_limit(self, term: Term, factor: Term) -> Theorem:
        """The limit of a term that is equal to the factor."""
        known = self.limit(factor)
        function, value = known.conclusion.args
        if function is function_of(self.t, term):
            return known
        same = textbook(
            "limit of equal terms", f=function_of(self.t, term), g=function, a=1, y=value
        )
        return self.scope.close(same, known, depth=ARITHMETIC)

    def sign(self, term: Term) -> int:
        """That of a factor's limit. Raises Failed if it may be 0."""
        return need(sign_of(self.scope, simplified(self.scope, self.value(term), self.t)))

    def _fastest(self, scale: Scale) -> tuple[Term, Term]:
        return reduce(
            lambda a, b: a if self.sign(a[0] - b[0]) > 0 else b, sorted(scale.rates, key=hash)
        )

    def growth(self, scale: Scale) -> int:
        """1 if it grows, -1 if it vanishes, and 0 if it is 1."""
        if scale.rates:
            return self.sign(self._fastest(scale)[1])
        return (
            0 if scale == _FLAT else self.sign(scale.logs if scale.power is ZERO else scale.power)
        )

    def vanishing(self, scale: Scale) -> Term:
        if scale not in self._vanishing:
            need(self.growth(scale) < 0)
            lemmas = []
            if scale.rates:
                top = self._fastest(scale)[0]
                rate = self.bounded({Scale(collected(r - top)): c for r, c in scale.rates})
                lemmas.append(self.limit(rate))
                f, y = lemmas[0].conclusion.args
                fact = textbook("limit of exp", a=scale.power, b=scale.logs, c=top, f=f, y=y)
            elif scale.power is ZERO:
                fact = textbook("limit of a log", b=scale.logs)
            else:
                fact = textbook("limit of a power", a=scale.power, b=scale.logs)
            self._vanishing[scale] = self.named(self.scope.close(fact, *lemmas))
        return self._vanishing[scale]

    def bounded(self, parts: Expansion) -> Term:
        """The expansion as one factor. Raises Failed if a scale grows."""
        return add(*[c if s == _FLAT else c * self.vanishing(s) for s, c in parts.items()])

    def leading(self, parts: Expansion) -> tuple[Scale, Term]:
        def larger(one: Scale, other: Scale) -> Scale:
            return one if self.growth(one.times(other.to_the(-ONE))) > 0 else other

        top = reduce(larger, need(parts))
        return top, self.bounded(_times(parts, {top.to_the(-ONE): ONE}))

    def expanded(self, term: Term) -> Expansion:
        op, args, t = term.op, term.args, self.t
        check_time()
        if t not in term.variables:
            return {} if term is ZERO else {_FLAT: term}
        if term is t:
            return {Scale(ONE): ONE}
        if op == "pow" and t in args[1].variables:
            return self.expanded(exp(args[1] * log(args[0])))
        if op in ("add", "mul"):
            return reduce(_plus if op == "add" else _times, map(self.expanded, args))
        if op in ("sinh", "cosh", "tanh"):
            return self.expanded(simplified(self.far, term, t))
        need(args and args[-1].sort == "real")
        inner = self.expanded(args[0] if op == "pow" else args[-1])
        if op == "pow" and is_natural(args[1]) and args[1].data < 9:
            return reduce(_times, [inner] * int(args[1].data.p), {_FLAT: ONE})
        if op == "exp":
            return self._exponential(inner)
        scale, factor = self.leading(inner) if inner else (_FLAT, ZERO)
        if op == "pow":
            return {scale.to_the(args[1]): factor ** args[1]}
        if op == "abs":
            return {scale: build(op, factor)}
        if op == "log":
            need(scale.logs is ZERO)
            parts = {Scale(order): rate for order, rate in scale.rates}
            return _plus(parts, {Scale(logs=ONE): scale.power, _FLAT: log(factor)})
        if self.growth(scale) <= 0:
            return {_FLAT: build(op, *args[:-1], self.bounded(inner))}
        return self._far_out(term, scale, factor)

    def _exponential(self, argument: Expansion) -> Expansion:
        scale, rest = _FLAT, {}
        for part, factor in argument.items():
            if part == Scale(logs=ONE) and factor.variables.isdisjoint(self.limits):
                scale = scale.times(Scale(factor))
            elif self.growth(part) <= 0:
                rest[part] = factor
            else:
                need(not part.rates and part.logs is ZERO)
                scale = scale.times(Scale(rates=frozenset([(part.power, factor)])))
        return {scale: exp(self.bounded(rest)) if rest else ONE}

    def _far_out(self, term: Term, scale: Scale, factor: Term) -> Expansion:
        """A function whose argument grows."""
        op, u, t = term.op, term.args[-1], self.t
        if op in ("sin", "cos"):
            small = self.limits[self.vanishing(Scale(-_SLOW * ONE))]
            fact = textbook(
                "limit of a bounded multiple",
                f=function_of(t, term),
                g=small.conclusion.args[0],
                c=1,
            )
            return {Scale(_SLOW * ONE): self.named(self.scope.close(fact, small, depth=ARITHMETIC))}
        if op == "erf":
            return self.expanded(1 - build("erfc", u))
        if self.sign(factor) < 0:
            return self.expanded(need({"erfc": 2, "atan": ZERO}.get(op)) - build(op, -u))
        name = need({"atan": "atan", "erfc": "erfc", "uppergamma": "gamma"}.get(op))
        small = self.limits[self.vanishing(scale.to_the(-ONE))]
        ratio = self.same_limit(u * small.conclusion.args[0](t), factor)
        values = {
            "f": function_of(t, u),
            "g": small.conclusion.args[0],
            "y": ratio.conclusion.args[1],
        }
        fact = textbook(
            f"limit of {name}", **values, **dict(zip("a", term.args[:-1], strict=False))
        )
        known = {_FLAT: self.named(self.scope.close(fact, small, ratio, depth=ARITHMETIC))}
        decay = {"atan": ZERO, "erfc": -(u**2), "uppergamma": -u / 2}[op]
        return _times(known, self._exponential(self.expanded(decay)))


def _plus(left: Expansion, right: Expansion) -> Expansion:
    found = dict(left)
    for scale, factor in right.items():
        found[scale] = add(found[scale], factor) if scale in found else factor
    return {s: c for s, c in found.items() if collected(c) is not ZERO}


def _times(left: Expansion, right: Expansion) -> Expansion:
    need(len(left) * len(right) < 400)
    pairs = ({a.times(b): mul(c, d)} for a, c in left.items() for b, d in right.items())
    return reduce(_plus, pairs, {})
