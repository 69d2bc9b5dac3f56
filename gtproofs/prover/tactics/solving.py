"""Solving for a part that occurs once, as a proposal: signs and domains are not checked."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from gtproofs.kernel.operators import exp, log
from gtproofs.kernel.terms import ONE, ZERO, E, Term, add, build, is_natural, is_whole, mul
from gtproofs.kernel.theorems import Refused
from gtproofs.prover import forms
from gtproofs.prover.tactics.atoms import is_atom


class Bound(NamedTuple):
    value: Term
    is_upper: bool


def holds(term: Term, part: Term) -> bool:
    """Whether the part occurs in the term, outside its atoms."""
    return term is part or (not is_atom(term) and any(holds(arg, part) for arg in term.args))


def isolated(part: Term, low: Term, high: Term) -> Bound | None:
    """What `low <= high` says of the part, if all the letters stand for positive numbers."""
    is_upper = holds(low, part)
    side, value = (low, high) if is_upper else (high, low)
    if holds(value, part):
        return None
    while side is not part:
        holders = [arg for arg in side.args if holds(arg, part)]
        if len(holders) != 1:
            return None
        (inner,) = holders
        others = [arg for arg in side.args if arg is not inner]
        if side.op == "add":
            value -= add(*others)
        elif side.op == "mul":
            value, is_upper = value / mul(*others), is_upper != _is_negative(mul(*others))
        elif side.op == "pow" and inner is side.args[0]:
            value, is_upper = root(value, others[0]), is_upper != _is_negative(others[0])
        elif side.op == "pow":
            value = log(value) / log(others[0])
        elif side.op in ("exp", "log"):
            value = tidied(log(value) if side.op == "exp" else exp(value))
        elif side.op != "abs":
            return None
        side = inner
    return Bound(value, is_upper)


@lru_cache(maxsize=50_000)
def linear_part(term: Term, name: Term) -> tuple[Term, Term] | None:
    """The slope and the rest, if its form makes the term linear in the variable."""
    if name not in term.free or term is name:
        return (ONE, ZERO) if term is name else (ZERO, term)
    holders = [arg for arg in term.args if name in arg.free]
    if term.op not in ("add", "mul") or (term.op == "mul" and len(holders) > 1):
        return None
    parts = [linear_part(arg, name) for arg in holders]
    if None in parts:
        return None
    slope, rest = (add(*each) for each in zip(*parts, strict=True))
    others = [arg for arg in term.args if name not in arg.free]
    if term.op == "add":
        return None if slope is ZERO else (slope, add(rest, *others))
    return mul(slope, *others), ZERO if rest is ZERO else mul(rest, *others)


def root(term: Term, exponent: Term) -> Term:
    """A term whose power this is, as simply as its form allows."""
    return _raised(term, forms.collected(1 / exponent))


def _raised(base: Term, exponent: Term) -> Term:
    if base.op == "mul" and not _is_negative(base):
        return mul(*[_raised(factor, exponent) for factor in base.args])
    if base.op == "pow":
        return base.args[0] ** forms.collected(base.args[1] * exponent)
    if base.op == "exp":
        return exp(forms.collected(base.args[0] * exponent))
    if base.op == "abs" and is_natural(exponent) and exponent.data.p % 2 == 0:
        return base.args[0] ** exponent
    return ONE if base is ONE or exponent is ZERO else base**exponent


def tidied(term: Term) -> Term:
    """With powers, logs and exponentials cancelled, as if all the letters were positive."""
    if is_atom(term) or not term.args or term.op == "ite":
        return term
    op, args = term.op, [tidied(arg) for arg in term.args]
    inner = args[0]
    if op == "pow":
        return _raised(*args)
    if op == "log" and inner.op == "mul" and any(f.op in ("exp", "pow") for f in inner.args):
        return add(*[tidied(log(factor)) for factor in inner.args])
    if op == "log" and inner.op == "pow":
        return inner.args[1] * tidied(log(inner.args[0]))
    if op in ("log", "exp") and {op, inner.op} == {"log", "exp"}:
        return inner.args[0]
    if (op, inner) in (("log", ONE), ("exp", ZERO)):
        return ZERO if op == "log" else ONE
    if op == "abs" and (
        inner.op in ("exp", "abs") or (inner.op == "pow" and not is_whole(inner.args[1]))
    ):
        return inner
    return _merged(args) if op == "mul" else build(op, *args)


def _merged(factors: list[Term]) -> Term:
    """The product, with the powers of each base put together."""
    exponents: dict[Term, list[Term]] = {}
    for factor in forms.multiplicands(mul(*factors)):
        base, exponent = factor.args if factor.op == "pow" else (factor, ONE)
        base, exponent = (E, base.args[0] * exponent) if base.op == "exp" else (base, exponent)
        exponents.setdefault(base, []).append(exponent)
    if ZERO in exponents:
        return ZERO
    return mul(*[_raised(b, forms.collected(add(*each))) for b, each in exponents.items()])


def shortest(term: Term) -> Term:
    """The term as it is, or expanded, or factored."""
    found = [term]
    with suppress(Refused, ArithmeticError):
        constant, parts = forms.factors(term)
        found += [forms.collected(term), mul(constant, forms.product(parts)) if constant else ZERO]
    return min(found, key=forms.size)


def _is_negative(term: Term) -> bool:
    return bool(forms.split_literal(term)[0] < 0)
