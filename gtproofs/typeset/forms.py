"""Formulas as they are written: the tree from which text and boxes are both made."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from flint import fmpq, fmpz


class Form(NamedTuple):
    kind: str  # a key of DISPLAYS, or name, number, add, mul, pow, chain, and, or, list, call, ...
    parts: tuple["Form", ...] = ()
    label: Any = None  # a name, a number, the signs of a chain, or a Definition
    is_integer: bool = False  # for a name


def contains(form: Form, test: Callable[[Form], bool]) -> bool:
    return test(form) or any(contains(part, test) for part in form.parts)


def listed(forms: Iterable[Form]) -> Form:
    parts = tuple(forms)
    return parts[0] if len(parts) == 1 else Form("list", parts)


def conjunction(forms: Sequence[Form]) -> Form:
    return forms[0] if len(forms) == 1 else Form("and", tuple(forms))


def number_form(value: int | fmpq) -> Form:
    return Form("number", (), fmpq(value))


def reciprocal(form: Form) -> Form | None:
    """What a negative power divides by."""
    if form.kind != "pow" or form.parts[1].kind != "number" or form.parts[1].label >= 0:
        return None
    base, exponent = form.parts[0], -form.parts[1].label
    if exponent == fmpq(1, 2):
        return Form("sqrt", (base,))
    return base if exponent == 1 else Form("pow", (base, number_form(exponent)))


def fraction_of(factors: Iterable[Form]) -> tuple[fmpq, list[Form]]:
    """The product of the numbers among the factors, and the others."""
    value, others = fmpq(1), []
    for factor in factors:
        if factor.kind == "number":
            value *= factor.label
        else:
            others.append(factor)
    return value, others


def figures(whole: fmpz) -> list[str]:
    """The factors to print for a whole number: a long run of zeros becomes a power of ten."""
    digits = str(whole)
    lead = digits.rstrip("0")
    zeros = len(digits) - len(lead)
    factors = [lead, f"10^{zeros}"] if 6 < zeros <= 1000 else [digits]
    return [factor for factor in factors if factor != "1"]
