"""One cell: its text as a count, which is never rounded."""

import re
from decimal import Decimal
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_COUNT = 10**18

_GROUPED = r"[1-9]\d{0,2}(?P<mark>[,.'’_\s])\d{3}(?:(?P=mark)\d{3})*"
_DECIMAL = r"(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d{1,4})?"
_MISSING = r"NA|N/A|n/a|#N/A|NaN|nan|-?[iI]nf|NULL"
# Whatever stands where a count should, valid or not: -3, 0.25, 12%, 25+, 10-20, NA.
_NUMBER_LIKE = re.compile(
    rf"\s*(?:[-+−<>≤≥~]?=?(?:{_DECIMAL}|{_GROUPED}(?:[.,]\d+)?)(?:\s?%|\+|-\d+)?|{_MISSING})\s*"
)


def is_number(cell: str) -> bool:
    return len(cell) < 100 and (cell.isdecimal() or _NUMBER_LIKE.fullmatch(cell) is not None)


class BadCount(ValueError):
    """The arguments are the cell and what is wrong with it."""


class CountParser(dict[str, int]):
    """Cell to count. A table repeats few texts, and each is parsed once.

    >>> [CountParser()[cell] for cell in ("4.0", "1e+05", "1 234", "1,234,567")]
    [4, 100000, 1234, 1234567]
    """

    def __init__(self, commas_group: bool = False, blank_is_zero: bool = False) -> None:
        self.commas_group = commas_group
        self.blank_is_zero = blank_is_zero

    def __missing__(self, cell: str) -> int:
        self[cell] = count = self._parse(cell)
        return count

    def _parse(self, cell: str) -> int:
        text = cell.strip()
        if len(text) <= 18 and text.isdecimal():
            return int(text)
        if not text:
            if self.blank_is_zero:
                return 0
            raise BadCount(cell, "is empty; write 0 if the item was not seen")
        if not is_number(text):
            raise BadCount(cell, "is not a count")
        if grouped := re.fullmatch(_GROUPED, text):
            mark = grouped["mark"]
            if text.count(mark) > 1 or mark not in ".," or (mark == "," and self.commas_group):
                text = text.replace(mark, "")
            elif mark == "," or not text.endswith("000"):
                raise BadCount(cell, "is a fraction or has a thousands separator; give raw counts")
        if not re.fullmatch(rf"[-+]?{_DECIMAL}", text):
            raise BadCount(cell, "is not a count")
        number = Decimal(text.replace(",", "."))
        if fault := count_fault(number):
            raise BadCount(cell, fault)
        return int(number)

    def check_thousands(self) -> None:
        """`2.000` is 2 among other decimals, but beside a plain `17` it may be two thousand."""
        if any(count and cell.strip().isdecimal() for cell, count in self.items()):
            for cell in filter(re.compile(r"\s*[1-9]\d{0,2}\.000\s*").fullmatch, self):
                raise BadCount(cell, "may have a thousands separator; write it with digits only")


def count_fault(number: Any) -> str | None:
    """Why a number is not a count, if it is not."""
    real: bool = isinstance(number, Number) and not isinstance(number, bool | complex)
    if not real or number != number:
        return "is not a count"
    if number < 0:
        return "is negative, so it is not a count"
    if number > MAX_COUNT:
        return "is above the limit of 1e18"
    if number != int(number):
        return "is not a whole number; give raw counts, not proportions or normalised values"
    return None


def first_fault(numbers: NDArray[Any]) -> int | None:
    """The position of the first number that is not a count."""
    good = (numbers >= 0) & (numbers <= np.int64(MAX_COUNT))
    if numbers.dtype.kind == "f":
        good &= numbers == np.floor(numbers)
    return None if good.all() else int(good.argmin())
