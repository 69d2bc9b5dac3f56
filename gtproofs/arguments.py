"""Numbers as users type or pass them, read exactly."""

import os
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from gtproofs.errors import InputError

MAX_DIGITS = 1000


def exact_number(value: object, name: str) -> Fraction:
    """Read `1/3`, `0.1` or `1e-3` exactly. A float is read as it prints.

    >>> exact_number(1.01, "s")
    Fraction(101, 100)
    """
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return Fraction(value)
    text = str(value).strip()
    try:
        parts = [Decimal(part) for part in text.split("/", 1)]
        if len(text) > MAX_DIGITS or any(abs(part.adjusted()) > MAX_DIGITS for part in parts):
            raise OverflowError
        return Fraction(parts[0]) / Fraction(parts[1] if parts[1:] else 1)
    except OverflowError:
        raise InputError(f"{name} must be finite, with at most {MAX_DIGITS} digits") from None
    except (InvalidOperation, ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a number, not {text!r}") from None


def whole_number(
    value: object, name: str, least: int | None = None, most: int | None = None
) -> int:
    """Read `1000000`, `1e6` or `1_000_000`, and refuse `2.7`."""
    number = exact_number(value, name)
    if number.denominator != 1:
        raise InputError(f"{name} must be a whole number, not {value}")
    if least is not None and number < least:
        raise InputError(f"{name} must be at least {least}, not {value}")
    if most is not None and number > most:
        limit = f"{most:.0e}".replace("+", "") if most > 10**9 else f"{most:,}"
        raise InputError(f"{name} must be at most {limit}")
    return int(number)


def probability(value: object, name: str, usual: str = "0.95") -> Fraction:
    """A number strictly between 0 and 1, such as a confidence level; `95%` is 0.95."""
    text = str(value).strip()
    number = exact_number(text.removesuffix("%"), name) / (100 if text.endswith("%") else 1)
    if not 0 < number < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1 (such as {usual}), not {value}")
    return number


def file_path(value: object, name: str) -> str:
    """`open` would take a number, or True, for a descriptor, and close it."""
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in str(value):
        raise InputError(f"{name} must be a path, not {value!r}")
    return os.fsdecode(value)


MAX_INDICES = 10**6


def occupancy_indices(value: object, n: int) -> list[int]:
    """The sorted k's meant by `3`, `0,1,5`, `0-7`, `0..7`, `all` or a collection, each in 0..n.

    >>> occupancy_indices("5,0-2", 10)
    [0, 1, 2, 5]
    """
    if isinstance(value, str):
        items: list[object] = [f"0..{n}"] if value.strip() == "all" else [*value.split(",")]
    else:
        items = (
            list(value)
            if isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0
            else [value]
        )
    indices: set[int] = set()
    for item in items:
        text = str(item).strip()
        first, _, last = text.partition(".." if ".." in text else "-")
        ends = (first, last) if first and last else (text, text)
        low, high = (whole_number(end, "k", least=0) for end in ends)
        if low > high:
            raise InputError(f"the range {text} of k is empty")
        if high > n:
            raise InputError(f"k must be at most n = {n}, not {high}")
        if len(indices) + high - low > MAX_INDICES:
            raise InputError(f"at most {MAX_INDICES:,} values of k are taken at once")
        indices.update(range(low, high + 1))
    if not indices:
        raise InputError("no k was given")
    return sorted(indices)
