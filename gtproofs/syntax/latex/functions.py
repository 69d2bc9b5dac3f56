"""Functions and means, as authors write them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING

from gtproofs.kernel.definitions import mean
from gtproofs.kernel.operators import exp, gamma, log
from gtproofs.kernel.terms import HALF, PI, E, Term, build
from gtproofs.logic.sampling import OUTCOME
from gtproofs.logic.vocabulary import covariance, lowergamma, variance
from gtproofs.syntax import functions as typed
from gtproofs.syntax.latex import operators
from gtproofs.syntax.latex.items import (
    FENCE,
    NAME,
    SIGN,
    WORD,
    Item,
    Row,
    Unreadable,
    bracketed,
    items_in,
    mentioned,
    name_of,
    source,
    split,
)
from gtproofs.syntax.latex.phrases import ELEMENTARY, EXTREMES, MEANS

if TYPE_CHECKING:
    from gtproofs.syntax.latex.quantities import Notation, Reader

_ORDERS = ("O", "o", r"\Theta", r"\Omega", r"\omega", r"\mathcal{O}", r"\tilde{O}", r"\mathrm{O}")


def _beta(a: Term, b: Term) -> Term:
    return gamma(a) * gamma(b) / gamma(a + b)


def _normal(x: Term, centre: Term, spread: Term) -> Term:
    return exp(-((x - centre) ** 2) / (2 * spread)) / (2 * PI * spread) ** HALF


def _gamma_density(x: Term, shape: Term, rate: Term) -> Term:
    return rate**shape / gamma(shape) * x ** (shape - 1) * exp(-rate * x)


def _beta_density(x: Term, a: Term, b: Term) -> Term:
    return x ** (a - 1) * (1 - x) ** (b - 1) / _beta(a, b)


def _poisson(k: Term, rate: Term) -> Term:
    return rate**k * exp(-rate) / build("factorial", k)


_CERTAIN: dict[tuple[str, int], Callable[..., Term]] = {
    (r"\Gamma", 1): gamma,
    (r"\mathrm{B}", 2): _beta,
}
_POSSIBLE: dict[tuple[str, int], Callable[..., Term]] = {
    ("B", 2): _beta,
    (r"\Gamma", 2): partial(build, "uppergamma"),
    (r"\gamma", 2): lowergamma,
    (r"\psi", 1): partial(build, "polygamma", 0),
    (r"\zeta", 1): partial(build, "zeta", 0),
    (r"\Phi", 1): lambda x: (1 + build("erf", x / build("pow", 2, HALF))) / 2,
    (r"\mathcal{N}", 3): _normal,
    **{(rf"\mathrm{{{name}}}", 3): _gamma_density for name in ("Gam", "Gamma")},
    **{(rf"\mathrm{{{name}}}", 3): _beta_density for name in ("Bet", "Beta")},
    **{(rf"\mathrm{{{name}}}", 2): _poisson for name in ("Poi", "Pois", "Poiss", "Poisson")},
    (r"\mathrm{Bin}", 3): lambda k, n, p: build("binomial", n, k) * p**k * (1 - p) ** (n - k),
}
"""Each is first read as an unknown function, and only then as the usual one."""


def is_known(word: Item) -> bool:
    return word.text in (*ELEMENTARY, *MEANS, *EXTREMES, "d")


def is_known_call(row: Row) -> bool:
    """Whether it is a density such as Gam(x; a, b), of which an equation is a claim."""
    is_density = len(row) == 2 and row[1].kind == FENCE and len(split(row[1].parts[0], ";")) == 2
    return is_density and (source(row[:1]), len(split(row[1].parts[0], ",", ";"))) in _POSSIBLE


def applied(reader: Reader, row: Row) -> Term:
    """A function's name, then its bracket or its bare argument."""
    head, is_bracketed = row[0], len(row) == 2 and row[1].is_fence("(", "[", r"\{")
    bracket = row[1] if is_bracketed else bracketed(row[1:])
    if head.kind == WORD and head.text in ELEMENTARY and not bracket.sub:
        return _elementary(reader, head, bracket)
    if name_of(head) in _ORDERS:
        raise Unreadable("it has an order of growth")
    is_inverse = source(head.sup) == "-1" or any(i.kind in (FENCE, SIGN, WORD) for i in head.sup)
    named = head if is_inverse else head.base
    if head.text in MEANS and not is_inverse:
        value = mean_of(reader, head.text, head, bracket)
    else:
        value = _special(reader, named, bracket) or reader.unknown((named, bracket.base))
    return reader.raised(reader.raised(value, () if is_inverse else head.sup), bracket.sup)


def _special(reader: Reader, head: Item, bracket: Item) -> Term | None:
    pieces = split(bracket.parts[0], ",", ";")
    key = source((head,)), len(pieces)
    function = _CERTAIN.get(key)
    if key[0] in (r"\min", r"\max") and len(pieces) > 1:
        function = lambda *parts: reduce(partial(build, head.text), parts)  # noqa: E731
    elif key in _POSSIBLE and reader.choices.among(2, "the usual function", (head,)):
        function = _POSSIBLE[key]
        reader.remarks[f"{key[0]} is the usual function of that name"] = None
    try:
        return function(*map(reader.value, pieces)) if function else None
    except Unreadable:
        return None


def _elementary(reader: Reader, head: Item, bracket: Item) -> Term:
    try:
        argument = reader.value(bracket.parts[0])
    except Unreadable:
        return reader.unknown((head, bracket))
    outer = bracket.sup
    if outer and reader.choices.among(2, "a power of a function", (head, bracket)) != (
        len(bracket.parts[0]) > 1 and head.text in ("log", "ln")
    ):
        argument, outer = reader.raised(argument, outer), ()
    if source(head.sup) == "-1" or (head.sub and head.text != "log"):
        return reader.unknown((head, bracket))
    if head.text in ("log", "ln", "lg"):
        value = log(argument)
        if head.sub and (base := reader.value(head.sub)) is not E:
            value /= log(base)
        elif not head.sub and (
            head.text == "lg" or (head.text == "log" and reader.choices.among(2, "the base of log"))
        ):
            value /= log(2)
    else:
        value = typed.applied(head.text.replace("arc", "a"), [argument])
    return reader.raised(reader.raised(value, head.sup), outer)


def mean_of(reader: Reader, kind: str, head: Item, bracket: Item) -> Term:
    """E, Var or Cov, or angle brackets. One that is conditional is an unknown."""
    whole = (bracket.base,) if head is bracket else (head.base, bracket.base)
    law = split(head.sub, r"\sim")
    if kind == "E" and source(law[-1]) in reader.notation.distributions:
        try:
            return operators.weighted(reader, law, bracket.parts[0])
        except Unreadable:
            return reader.unknown(whole)
    laws = {source(i.sub) for side in reader.sides for i in items_in(side) if _is_mean(i)}
    pieces, outer = split(bracket.parts[0], ","), reader.is_in_mean
    if len(laws) > 1 or len(pieces) != 1 + (kind.lower() == "cov"):
        return reader.unknown(whole)
    reader.is_in_mean = True
    try:
        bodies = [reader.value(piece) for piece in pieces]
    except Unreadable:
        bodies = []
    finally:
        reader.is_in_mean = outer
    if not bodies:
        return reader.unknown(whole)
    definition = {"e": mean, "var": variance, "cov": covariance}[kind.lower()]
    return definition(*[reader.hints.function_of([OUTCOME], body) for body in bodies])


def _is_mean(item: Item) -> bool:
    return item.text in MEANS or item.is_fence(r"\langle")


def random_letter(row: Row, notation: Notation) -> str:
    """A random variable on which an unknown depends. Upright names such as H(X) are numbers."""
    is_conditional_mean = _is_mean(row[0])
    if row[0].kind != NAME and not is_conditional_mean:
        return ""
    return min(mentioned(row[1:] or row) & notation.random, default="")
