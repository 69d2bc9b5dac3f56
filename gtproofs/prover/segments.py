"""The range of one variable, and approximate values of a term along it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import exp, log, pi

from flint import arb, ctx, fmpq

from gtproofs.kernel import laws
from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.taylor import coefficients
from gtproofs.kernel.terms import HALF, PI, Term, add, is_variable, le, lt, number
from gtproofs.kernel.values import Evaluator
from gtproofs.prover import forms
from gtproofs.prover.context import Context

_NEAR_AN_END = [fmpq(1, 2**bits) for bits in (40, 20, 12, 9, 7, 6)]
_SHARES = [*_NEAR_AN_END, *[fmpq(2 * i + 1, 58) for i in range(29)]]
_SHARES += [1 - share for share in reversed(_NEAR_AN_END)]
_DISTANCES = [*_NEAR_AN_END, *[fmpq(i, 13) for i in range(1, 13)]]
_DISTANCES += [fmpq(9**i // 7 ** (i - 1), 7) for i in range(1, 24)]
_DISTANCES += [fmpq(2**bits) for bits in (9, 10, 12, 15, 20, 40)]
_MOST_ROWS = 200


@lru_cache(maxsize=50_000)
def value_at(term: Term, variable: Term | None = None, point: Term | None = None) -> arb | None:
    """An enclosure, which contains 0 only if the value is 0 or tiny. None if there is no value."""
    value = None
    for precision in (128, 1024):
        try:
            with ctx.workprec(precision):
                where = {variable: Evaluator({}).value(point)} if variable and point else {}
                value = arb(Evaluator(where).value(term))
        except Unsettled:
            continue
        except Undefined:
            return None
        if value.rel_accuracy_bits() > 60:
            break
    return value


def is_smooth_at(term: Term, variable: Term, point: Term) -> bool:
    try:
        with ctx.workprec(256):
            coefficients(term, {variable: Evaluator({}).value(point)}, variable, 2)
    except (Undefined, Unsettled):
        return False
    return True


def rational_near(value: arb, bits: int, upward: bool) -> fmpq:
    """A binary fraction of about that many bits, on the given side of the value."""
    with ctx.workprec(bits):
        mantissa, exponent = (value.upper() if upward else value.lower()).man_exp()
    return mantissa * fmpq(2) ** int(max(min(exponent, 2000), -2000))


def outward(constant: Term, upward: bool) -> fmpq:
    if constant.op == "num":
        return constant.data
    value = value_at(constant)
    return rational_near(value, 56, upward) if value is not None else fmpq(0)


def closed_forms(low: fmpq, high: fmpq) -> Iterator[Term]:
    """Simple constants that may lie in or beside a narrow range."""
    x = float(arb(low + high) / 2)
    tolerance = 200 * float(arb(high - low)) + 1e-13 * abs(x)
    shapes = [(x, 1.0, lambda r: r), (x / pi, 1.0, lambda r: r * PI)]
    shapes.append((x * pi, pi, lambda r: r / PI))
    shapes.append((x * x, 2 * abs(x), lambda r: r**HALF * (1 if x > 0 else -1)))
    shapes += (
        [(log(x), 1 / x, laws.exp), (log(1 + x), 1.0, lambda r: laws.exp(r) - 1)] if x > 0 else []
    )
    shapes += (
        [(exp(x), exp(x), laws.log), (x * log(2), 1.0, lambda r: r / laws.log(2))]
        if abs(x) < 20
        else []
    )
    for sixths in range(-12, 13):
        offset = Fraction(x - sixths * pi / 6).limit_denominator(4)
        if sixths and offset and abs(offset + sixths * pi / 6 - x) <= tolerance:
            yield sixths * PI / 6 + offset
    for target, stretch, shape in shapes:
        for denominator in (10, 1000, 100_000):
            ratio = Fraction(target).limit_denominator(denominator)
            if abs(ratio - target) <= tolerance * stretch:
                yield shape(number(ratio))
                break


@dataclass(frozen=True)
class End:
    value: Term
    excluded: bool


@dataclass(frozen=True)
class Segment:
    """The values of a variable between two constant ends. A missing end is infinite."""

    variable: Term
    low: End | None
    high: End | None

    @property
    def conditions(self) -> list[Term]:
        x, low, high = self.variable, self.low, self.high
        lower = [(lt if low.excluded else le)(low.value, x)] if low else []
        return lower + ([(lt if high.excluded else le)(x, high.value)] if high else [])

    def end(self, side: int) -> End | None:
        return self.high if side > 0 else self.low

    def cut_at(self, point: Term) -> tuple["Segment", "Segment"]:
        """The parts where x <= point and where point < x."""
        return replace(self, high=End(point, False)), replace(self, low=End(point, True))

    @cached_property
    def grid(self) -> list[Term]:
        """Increasing points inside, closer together towards the ends."""
        low = outward(self.low.value, True) if self.low else None
        high = outward(self.high.value, False) if self.high else None
        if low is not None and high is not None:
            points = {low + (high - low) * share for share in _SHARES}
            points |= {p for d in _DISTANCES[6:] for p in (low + d, high - d) if high - low > 8 * d}
        elif (start := high if low is None else low) is not None:
            scale = max(abs(start), fmpq(1)) * (-1 if low is None else 1)
            points = {start + scale * distance for distance in _DISTANCES}
        else:
            points = {side * distance for side in (-1, 1) for distance in _DISTANCES}
        return [number(point) for point in sorted(points)]

    def values(self, term: Term) -> list[arb | None]:
        return [value_at(term, self.variable, point) for point in self.grid]

    def looks_nonnegative(self, term: Term) -> bool:
        values = (value_at(term, self.variable, point) for point in self.grid)
        return not any(value is not None and value < 0 for value in values)


def range_of(context: Context, variable: Term) -> Segment:
    """The best constant bounds that the linear facts, and facts about it alone, give a variable."""
    sides: dict[bool, list[End]] = {False: [], True: []}
    for row, strict in _projected(context, variable):
        limit = add(*[-c / row[variable] * m for m, c in row.items() if m is not variable])
        sides[row[variable] < 0].append(End(forms.collected(limit), strict))
    for fact in context.facts:
        kind, polynomial = fact.conclusion.op, fact.conclusion.args[1]
        alone = polynomial.variables == {variable} and not forms.is_opaque(polynomial)
        if alone and kind in ("lt", "le") and (line := forms.solved_for(polynomial, variable)):
            sides[outward(line[0], True) < 0].append(End(line[1], kind == "lt"))
    low = max(sides[False], key=lambda e: (outward(e.value, False), e.excluded), default=None)
    high = min(sides[True], key=lambda e: (outward(e.value, True), not e.excluded), default=None)
    return Segment(variable, low, high)


def _projected(context: Context, variable: Term) -> list[tuple[dict[Term, fmpq], bool]]:
    """Fourier-Motzkin elimination of the other variables."""
    relations = [fact.conclusion for fact in context.facts if fact.conclusion.op in ("lt", "le")]
    relations = list(filter(forms.is_affine, relations))
    rows = [(forms.coefficients(r.args[1]), r.op == "lt") for r in relations]
    for other in forms.atoms(*[r.args[1] for r in relations]):
        if other is not variable and is_variable(other):
            lower = [row for row in rows if row[0].get(other, 0) > 0]
            upper = [row for row in rows if row[0].get(other, 0) < 0]
            rows = [row for row in rows if other not in row[0]]
            for a, first in lower:
                for b, second in upper:
                    total = {m: b.get(m, 0) * a[other] - a.get(m, 0) * b[other] for m in a | b}
                    rows.append(({m: c for m, c in total.items() if c != 0}, first or second))
            del rows[_MOST_ROWS:]
    return [row for row in rows if variable in row[0]]
