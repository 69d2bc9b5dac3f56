"""A term as a sum of products of powers. These are proposals, which are yet to be proved."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from gtproofs.kernel.fractions import rank
from gtproofs.kernel.operators import OPERATORS, absolute, exp, log
from gtproofs.kernel.terms import (
    ONE,
    ZERO,
    E,
    Operand,
    Term,
    add,
    as_term,
    build,
    is_natural,
    is_whole,
    le,
    lt,
    mul,
    number,
    opposite,
)
from gtproofs.prover import forms
from gtproofs.prover.context import need
from gtproofs.prover.forms import collected
from gtproofs.prover.memory import check_time
from gtproofs.prover.tactics.atoms import atoms
from gtproofs.prover.tactics.probing import is_plausible
from gtproofs.prover.tactics.scope import Scope

_MOST_PRODUCTS, _HIGHEST_POWER = 120, 12
_AT_ZERO = {**dict.fromkeys(("sin", "atan", "erf", "sinh", "tanh", "abs"), ZERO), "cos": ONE}


class Product(NamedTuple):
    """A number times powers. The base E stands for the exponential."""

    scale: fmpq
    powers: tuple[tuple[Term, Term], ...] = ()

    def times(self, other: Product) -> Product:
        powers = dict(self.powers)
        for base, exponent in other.powers:
            powers[base] = collected(powers[base] + exponent) if base in powers else exponent
        kept = [(base, powers[base]) for base in sorted(powers, key=rank)]
        return Product(self.scale * other.scale, tuple(p for p in kept if p[1] is not ZERO))

    @property
    def term(self) -> Term:
        return mul(self.scale, *[raised(*pair) for pair in self.powers])

    def apart(self, x: Term) -> tuple[Term, dict[Term, Term]]:
        """The factor without x, and the exponent of each base in the rest."""
        moving = {b: e for b, e in self.powers if x in b.free | e.free}
        return Product(self.scale, tuple(p for p in self.powers if p[0] not in moving)).term, moving


def raised(base: Term, exponent: Term) -> Term:
    return ONE if exponent is ZERO else exp(exponent) if base is E else base**exponent


def of_powers(powers: dict[Term, Term]) -> Term:
    return mul(*[raised(*pair) for pair in powers.items()])


def _alone(base: Term, exponent: Operand = 1) -> list[Product]:
    return [Product(fmpq(1)).times(Product(fmpq(1), ((base, as_term(exponent)),)))]


def _merged(parts: Iterable[Product]) -> list[Product]:
    scales: dict[tuple[tuple[Term, Term], ...], fmpq] = {}
    for part in parts:
        scales[part.powers] = scales.get(part.powers, fmpq(0)) + part.scale
    need(len(scales) <= _MOST_PRODUCTS)
    return [Product(scale, powers) for powers, scale in scales.items() if scale]


def _times(left: list[Product], right: list[Product]) -> list[Product]:
    check_time(len(left) * len(right))
    return _merged(a.times(b) for a in left for b in right)


def products(scope: Scope, term: Term, x: Term) -> list[Product]:
    """Sums that have x are multiplied out, and powers and logs are split where signs allow."""
    return need(scope.once(_products, term, x))[0]


def simplified(scope: Scope, term: Term, x: Term) -> Term:
    return add(*[part.term for part in products(scope, term, x)])


def grouped(scope: Scope, term: Term, x: Term) -> list[tuple[Term, dict[Term, Term]]]:
    """As `products`, with one coefficient for each product of powers that have x."""
    scales: dict[tuple[tuple[Term, Term], ...], list[Term]] = {}
    for scale, powers in (part.apart(x) for part in products(scope, term, x)):
        scales.setdefault(tuple(powers.items()), []).append(scale)
    found = [(add(*each), dict(powers)) for powers, each in scales.items()]
    return [pair for pair in found if pair[0].op != "add" or collected(pair[0]) is not ZERO]


def _products(scope: Scope, term: Term, x: Term) -> tuple[list[Product]]:
    op, args = term.op, term.args
    if op == "num":
        return (_merged([Product(term.data)]),)
    if op == "ite":
        for condition, value in ((args[0], args[1]), (opposite(args[0]), args[2])):
            if scope.find(condition):
                return (products(scope, value, x),)
    if op not in OPERATORS or not args:
        return (_alone(term),)
    if op == "add":
        parts = _merged(part for arg in args for part in products(scope, arg, x))
        return (parts if x in term.free or len(parts) < 2 else [_factored(scope, parts, x)],)
    if op == "mul":
        return (reduce(_times, [products(scope, arg, x) for arg in args]),)
    if op == "pow":
        return (_power(scope, args[0], collected(simplified(scope, args[1], x)), x),)
    if op == "exp":
        return (_exponential(scope, args[0], x),)
    if op == "log":
        return (_logarithm(scope, args[0], x),)
    return (_function(scope, op, [collected(simplified(scope, arg, x)) for arg in args], x),)


def _function(scope: Scope, op: str, args: list[Term], x: Term) -> list[Product]:
    last = args[-1]
    if last is ZERO and op in (*_AT_ZERO, "erfc", "uppergamma"):
        value = build("gamma", args[0]) if op == "uppergamma" else _AT_ZERO.get(op, ONE)
        return products(scope, value, x)
    if op in ("sinh", "cosh", "tanh") and x in last.free:
        odd, even = exp(last) - exp(-last), exp(last) + exp(-last)
        return products(scope, {"sinh": odd / 2, "cosh": even / 2, "tanh": odd / even}[op], x)
    if op == "binomial" and is_natural(last) and last.data <= _HIGHEST_POWER:
        falling = [(args[0] - k) / (k + 1) for k in range(int(last.data.p))]
        return products(scope, mul(*falling), x)
    if op == "tan" and x in last.free:
        return products(scope, build("sin", last) / build("cos", last), x)
    if op == "abs" and (side := sign_of(scope, last, strictly=False)):
        return products(scope, side * last, x)
    return _alone(build(op, *args))


def seems(scope: Scope, relation: Term) -> bool:
    """Whether it holds at some points of the scope, in floating point."""
    stated = [fact.conclusion for fact in scope.facts]
    return is_plausible(relation, [each for each in stated if not atoms(each)])


def sign_of(scope: Scope, term: Term, strictly: bool = True) -> int:
    """1 or -1, or 0 if it may vary. Unless that is easily proved, a few points decide."""
    if term.op == "num":
        return (term.data > 0 or (term is ZERO and not strictly)) - (term.data < 0)
    relation = lt if strictly else le
    sides = [side for side in (1, -1) if atoms(term) or seems(scope, le(0, side * term))]
    if len(sides) == 1 and not forms.is_rational(term) and not atoms(*scope.hypotheses):
        return sides[0]
    return next((side for side in sides if scope.find(relation(0, side * term))), 0)


def _factored(scope: Scope, parts: list[Product], x: Term) -> Product:
    """One product, whose bases are not negative as far as can be told."""
    if len(parts) == 1:
        return parts[0]
    scale, factors = forms.factors(add(*[part.term for part in parts]))
    found = Product(scale)
    for base, exponent in factors:
        if base.op != "add":
            found = found.times(*_power(scope, base, number(exponent), x))
            continue
        if exponent.q == 1 and sign_of(scope, base, strictly=False) < 0:
            base = forms.negated(base)
            found = found.times(Product(fmpq(-1) ** int(exponent.p)))
        found = found.times(*_alone(base, exponent))
    return found


def _power(scope: Scope, base: Term, exponent: Term, x: Term) -> list[Product]:
    parts = products(scope, base, x)
    if exponent is ZERO:
        return [Product(fmpq(1))]
    if not parts:
        return [] if scope.find(lt(0, exponent)) else _alone(ZERO**exponent)
    if len(parts) > 1 and is_natural(exponent) and exponent.data <= _HIGHEST_POWER:
        return reduce(_times, [parts] * int(exponent.data.p))
    whole = _factored(scope, parts, x)
    scale, found, rest = whole.scale, Product(fmpq(1)), []
    for factor, count in whole.powers:
        if factor is E:
            found = found.times(*_exponential(scope, count * exponent, x))
            continue
        if not is_whole(exponent) and (side := sign_of(scope, factor, strictly=False)) < 1:
            is_even = count.op == "num" and (count.data / 2).q == 1
            if count.op != "num" or count.data.q != 1 or not (side or is_even):
                rest.append(factor**count)
                continue
            factor, scale = (
                side * factor if side else absolute(factor),
                scale * (1 if is_even else -1),
            )
        found = found.times(*_alone(factor, collected(count * exponent)))
    if rest or scale < 0:
        found = found.times(*_of_number(mul(1 if scale > 0 else -1, *rest), exponent))
    for prime, times in forms.prime_powers(abs(scale)):
        found = found.times(*_of_number(prime, collected(times * exponent)))
    return [found]


def _of_number(base: Term, exponent: Term) -> list[Product]:
    value = base**exponent
    return [Product(value.data)] if value.op == "num" else _alone(base, exponent)


def _exponential(scope: Scope, argument: Term, x: Term) -> list[Product]:
    found, rest = [Product(fmpq(1))], []
    for part in products(scope, argument, x):
        logs = [base for base, exponent in part.powers if base.op == "log" and exponent is ONE]
        logs.sort(key=lambda base: x not in base.free)
        multiple = part.times(*_alone(logs[0], -1)).term if logs else x
        if x in multiple.free:
            rest.append(part.term)
        else:
            found = _times(found, _alone(logs[0].args[0], collected(multiple)))
    return _times(found, _alone(E, collected(add(*rest))))


def _logarithm(scope: Scope, argument: Term, x: Term) -> list[Product]:
    whole = _factored(scope, need(products(scope, argument, x)), x)
    if whole.scale < 0 or any(b is not E and sign_of(scope, b) < 1 for b, _ in whole.powers):
        return _alone(log(whole.term))
    found = [part for b, e in whole.powers if b is E for part in products(scope, e, x)]
    for base, exponent in (*whole.powers, *forms.prime_powers(whole.scale)):
        if base is not E:
            found += _times(products(scope, as_term(exponent), x), _alone(log(base)))
    return _merged(found)


def coefficients(term: Term, x: Term) -> tuple[Term, ...] | None:
    """Those of 1, x, x^2, ..., if the term is a polynomial in x."""
    above, below = forms.fraction(term)
    if x in below.free or not is_rational_in(above, x):
        return None
    found = forms.powers_of(above, x) if above is not ZERO else ()
    return tuple(collected(part / below) for part in found)


def is_rational_in(term: Term, x: Term) -> bool:
    return all(atom is x or x not in atom.free for atom in forms.outer_atoms(term))


def is_explicit(term: Term, x: Term) -> bool:
    """Whether it depends on x through no unknown function."""
    return all(part.op != "function" for part in term.free) or not any(
        x in part.free and part.free != part.variables for part in forms.opaque_parts(term)
    )
