"""Rigorous results as users see them: two decimals, rounded outwards."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx, fmpq


@dataclass(frozen=True)
class Enclosure:
    """The true value lies between `lower` and `upper`, which are decimal strings."""

    lower: str
    upper: str

    @classmethod
    def of(cls, value: arb | fmpq | Fraction | int, digits: int = 12) -> "Enclosure":
        """
        >>> Enclosure.of(Fraction(2, 3), 4)
        Enclosure(lower='0.6666', upper='0.6667')
        """
        return cls.between(value, value, digits)

    @classmethod
    def between(
        cls, low: arb | fmpq | Fraction | int, high: arb | fmpq | Fraction | int, digits: int = 12
    ) -> "Enclosure":
        """From the lower end of `low` to the upper end of `high`."""
        return cls(_rounded(low, digits, upwards=False), _rounded(high, digits, upwards=True))

    def to_json(self) -> dict[str, str]:
        return {"lower": self.lower, "upper": self.upper}

    def __float__(self) -> float:
        return (float(self.lower) + float(self.upper)) / 2

    def __str__(self) -> str:
        return self.lower if self.lower == self.upper else f"[{self.lower}, {self.upper}]"


def _rounded(value: arb | fmpq | Fraction | int, digits: int, upwards: bool) -> str:
    if isinstance(value, Fraction):
        value = fmpq(value.numerator, value.denominator)
    with ctx.workprec(4 * digits + 192):
        ball = arb(value)
        if not ball.is_finite():
            return "inf" if upwards else "-inf"
        end = ball.upper() if upwards else ball.lower()
        if end.is_zero():
            return "0"
        # Scaling in balls keeps 10^(-10^11) as cheap as 0.1.
        leading = abs(end if isinstance(value, arb) else ball).log_base(10).upper().floor()
        shift = int(leading.unique_fmpz()) + 1 - digits
        if isinstance(value, arb):
            scaled = end * arb(10) ** -shift
            whole = (scaled.upper().ceil() if upwards else scaled.lower().floor()).unique_fmpz()
        else:
            exact = value * fmpq(10) ** -shift
            whole = exact.ceil() if upwards else exact.floor()
    figures = str(abs(whole))
    point = shift + len(figures)
    sign, figures = "-" * (whole < 0), figures.rstrip("0")
    if not figures:
        return "0"
    if not -5 < point <= 16:
        return f"{sign}{(figures[0] + '.' + figures[1:]).rstrip('.')}e{point - 1}"
    padded = "0" * (1 - point) + figures.ljust(point, "0")
    point = max(point, 1)
    return sign + f"{padded[:point]}.{padded[point:]}".rstrip(".")
