"""A statement about given sequences and random variables, as one about numbers alone. Untrusted."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from gtproofs.kernel.computing import UNIFORM
from gtproofs.kernel.connectives import all_of, forall, unfolded
from gtproofs.kernel.definitions import independent, mean, series
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    FOLDS,
    INTEGER,
    ONE,
    Term,
    add,
    bind,
    body_at,
    build,
    fresh,
    function_of,
    is_whole,
    le,
    lt,
    mul,
    number,
    substitute,
    subterms,
)
from gtproofs.logic import vocabulary
from gtproofs.logic.shapes import conjuncts
from gtproofs.numerical.evaluation import approximate
from gtproofs.prover.context import need
from gtproofs.prover.memory import check_time
from gtproofs.prover.rounding import folded
from gtproofs.refuter.analytic import ABOUT_MEANS
from gtproofs.refuter.quantifiers import bounds

Law = Sequence[Term] | Term  # the chances of the values 1, 2, ..., or a named law
TRUE = all_of()
LONGEST = 12
_MOST_OUTCOMES = 1100


def is_law(term: Term) -> bool:
    return term.op == "named" and vocabulary.named_laws().get(term.data.name) == term.data


def is_independence(term: Term) -> bool:
    if term.op != "named" or term.data.name not in (independent.name, "mutually_independent"):
        return False
    return term.data in (independent, vocabulary.mutually_independent(len(term.args)))


def described(law: Term) -> tuple[list[Term], Term]:
    """The conditions on a named law's parameters, and its `has_mass` or `has_density`."""
    *valid, core = conjuncts(unfolded(law, [law.data.name]))
    return valid, core


class Unrolling:
    """Short ranges are written out, and each mean becomes a sum or an integral over its draws.

    Here a draw `UNIFORM(i, omega)` stands for a value of `law_of(i)`. Laws and independence are
    taken to hold by construction.
    """

    def __init__(self, law_of: Callable[[Term], Law] | None = None) -> None:
        self.law_of = law_of
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if not term.args:
            return term
        if (done := self._done.get(term)) is None:
            check_time(1)
            done = self._done[term] = self._unrolled(term)
        return done

    def _unrolled(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op == "lambda":
            names = [fresh(f"#b{place}", term, sort=sort) for place, sort in enumerate(term.data)]
            return function_of(names, self(term(*names))) if _are_numbers(names) else term
        if op == "ite" and not (condition := self(args[0])).free:
            return self(args[1 if approximate(condition) > 0 else 2])
        if is_law(term):
            return self(all_of(*described(term)[0]))
        if is_independence(term):
            return TRUE
        if op == "named" and term.data in (*ABOUT_MEANS, vocabulary.minimum):
            return self(term.data.meaning(*args))
        if op == "named" and term.data == mean and self.law_of:
            omega = fresh("#w", term)
            return self._over_draws(self(body_at(term, omega)), omega, _averaged)
        if op == "forall" and (theorem := self._universal(term)):
            return theorem
        if op in FOLDS and (places := _places(*map(self, args[:2]))):
            parts = [self(body_at(term, number(place))) for place in places]
            if op == "maximum":
                return reduce(lambda a, b: a if a is b else build("max", a, b), parts)
            return _total(parts) if op == "sum" else mul(*parts)
        rebuilt = build(op, *map(self, args), data=term.data)
        return (
            folded(rebuilt)
            if op in ("floor", "abs", "min", "max") and not rebuilt.free
            else rebuilt
        )

    def _universal(self, term: Term) -> Term | None:
        name = fresh("#a", term, sort=term.args[0].data[0])
        body = body_at(term, name) if _are_numbers([name]) else TRUE
        if name.op != INTEGER:
            is_outcome = any(
                p.op == "apply" and p.args[::2] == (UNIFORM, name) for p in subterms(body)
            )
            return self._over_draws(self(body), name, _surely) if is_outcome else None
        low, high = bounds(name, body)
        if not high - low < LONGEST:
            return None
        instances = (body_at(term, number(place)) for place in range(int(low), int(high) + 1))
        return all_of(*dict.fromkeys(self(_met(each)) for each in instances))

    def _over_draws(
        self, body: Term, omega: Term, total: Callable[..., Term], cost: int = 1
    ) -> Term:
        draws = [p for p in subterms(body) if p.op == "apply" and p.args[::2] == (UNIFORM, omega)]
        if not draws:
            return body
        draw, law = draws[0], need(self.law_of)(draws[0].args[1])
        need(not draw.loose and cost < _MOST_OUTCOMES)
        if isinstance(law, Term):
            x = fresh("#x", body, law, integer=described(law)[1].data == vocabulary.has_mass)
            inner = self._over_draws(substitute(body, {draw: x}), omega, total, cost * 40)
            return self(total(inner, x, law))
        bodies = (self(substitute(body, {draw: number(j + 1)})) for j in range(len(law)))
        values = [self._over_draws(each, omega, total, cost * len(law)) for each in bodies]
        return total(values, draw, list(map(self, law)))


def _are_numbers(names: Sequence[Term]) -> bool:
    return all(name.op != "function" for name in names)


def _places(low: Term, high: Term) -> range | None:
    if not (low.op == high.op == "num" and is_whole(low) and is_whole(high)):
        return None
    return range(int(low.data), int(high.data) + 1) if high.data - low.data < LONGEST else None


def _total(parts: Sequence[Term]) -> Term:
    return add(*[count * part for part, count in Counter(parts).items()])


def _met(instance: Term) -> Term:
    """Without those conditions that have no variables and hold."""
    if instance.op != "implies" or instance.args[0].free:
        return instance
    return instance.args[1] if approximate(instance.args[0]) > 0 else TRUE


def _averaged(values: Any, x: Term, law: Law) -> Term:
    if not isinstance(law, Term):
        is_constant = len(set(values)) == 1
        return values[0] if is_constant else add(*map(mul, law, values))
    core = described(law)[1]
    if core.data == vocabulary.has_density:
        return bind("integral", (x,), core.args[2](x) * values, core.args[1])
    if law.data.name == "Binomial":
        return bind("sum", (x,), _in_support(core.args[1](x)) * values, 0, law.args[1])
    return series(0, function_of(x, _in_support(core.args[1](x)) * values))


def _in_support(mass: Term) -> Term:
    return _in_support(mass.args[1]) if mass.op == "ite" else mass


def _surely(values: Any, x: Term, law: Law) -> Term:
    if not isinstance(law, Term):
        return all_of(*dict.fromkeys(values))
    core = described(law)[1]
    is_possible = core.args[1](x) if core.data == vocabulary.has_density else lt(0, core.args[1](x))
    return forall(x, values, is_possible)


def normalised(law: Term) -> Term:
    """That the law's total is found to be 1, and so that quadrature does not miss its peak."""
    x = fresh("#x", law, integer=described(law)[1].data == vocabulary.has_mass)
    return le(absolute(_averaged(ONE, x, law) - 1), number(1) / 10**6)
