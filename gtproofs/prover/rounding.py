"""From a computed number to an exact one that is short to write."""

from flint import arb, ctx, fmpq, fmpz, fmpz_mat

from gtproofs.kernel.balls import Undefined, Unsettled
from gtproofs.kernel.terms import HALF, PI, Term, build, number, power
from gtproofs.kernel.values import Evaluator

_WRITTEN_OUT = 3000  # bits; a number beyond 2^3000 or below 2^-3000 is given with a power of ten


def simplest_between(low: arb, high: arb, whole: bool = False) -> Term | None:
    """A short fraction or decimal between the midpoints of two balls.

    >>> simplest_between(arb("0.33"), arb("0.34")), simplest_between(arb(1234), arb(2345))
    (1/3, 2000)
    """
    low, high = low.mid(), high.mid()
    if not (low.is_finite() and high.is_finite() and low <= high):
        return None
    if low <= 0 <= high:
        return number(0)
    if high < 0:
        mirrored = simplest_between(-high, -low, whole)
        return mirrored and -mirrored
    if abs(high.log_base(2)) > _WRITTEN_OUT:
        shift = high.log_base(10).mid().floor().unique_fmpz()
        scale = arb(10) ** shift
        figures = simplest_between(low / scale, high / scale)
        return figures and figures * power(10, number(shift))
    start, stop = _rational(low.max(high / 1024)), _rational(high)
    unit = fmpq(10) ** len(str(stop.floor()))
    for _ in range(_WRITTEN_OUT):
        if (decimal := (start / unit).ceil() * unit) <= stop or (whole and unit == 1):
            break
        unit /= 10
    if whole:
        return number(decimal) if decimal <= stop else None
    choices = [_simplest_fraction(start, stop)] + [decimal] * (decimal <= stop)
    return number(min(choices, key=lambda q: len(f"{q.p}".rstrip("0") + f"{q.q}".rstrip("0"))))


def _rational(value: arb) -> fmpq:
    mantissa, exponent = value.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def _simplest_fraction(low: fmpq, high: fmpq) -> fmpq:
    """The common start of two continued fractions."""
    p, q, last_p, last_q = fmpz(1), fmpz(0), fmpz(0), fmpz(1)
    while low.ceil() > high:
        whole = low.floor()
        p, q, last_p, last_q = whole * p + last_p, whole * q + last_q, p, q
        low, high = 1 / (high - whole), 1 / (low - whole)
    return fmpq(low.ceil() * p + last_p, low.ceil() * q + last_q)


def recognised(value: arb, bits: int) -> Term | None:
    """A closed form that agrees with the value to about this many bits, and is much shorter.

    >>> with ctx.workprec(200):
    ...     [recognised(x, 150) for x in (arb.pi() * 2 / 3, arb(3).log(), (1 + arb(5).sqrt()) / 2)]
    [2*pi/3, log(3), 1/2 + sqrt(5)/2]
    """
    value, tolerance = value.mid(), arb(2) ** -bits
    if abs(value) < tolerance:
        return number(0)
    if not abs(value) < 1 / tolerance:
        return None
    side = 1 if value > 0 else -1
    disguises = (
        (value, lambda q: q),
        (value / arb.pi(), lambda q: q * PI),
        (value * value, lambda q: side * q**HALF),
        (abs(value).log(), lambda q: side * build("exp", q)),
        (value.exp(), lambda q: build("log", q)),
        (value * arb.pi(), lambda q: q / PI),
        (value**3, lambda q: side * (side * q) ** fmpq(1, 3)),
        (value.tan(), lambda q: build("atan", q)),
    )
    for image, undo in disguises:
        if tolerance < abs(image) < 1 / tolerance:
            error = abs(image) * tolerance
            guess = _simplest_fraction(_rational(image - error), _rational(image + error))
            if guess.p.bit_length() + guess.q.bit_length() < 0.7 * bits:
                return undo(number(guess))
    return _quadratic_surd(value, bits)


def _quadratic_surd(value: arb, bits: int) -> Term | None:
    scaled = [_rational(value**i * arb(2) ** bits).floor() for i in range(3)]
    lattice = fmpz_mat([[int(i == j) for j in range(3)] + [scaled[i]] for i in range(3)])
    c, b, a, _ = lattice.lll().tolist()[0]
    if a == 0 or b * b <= 4 * a * c or max(abs(a), abs(b), abs(c)).bit_length() > bits // 5:
        return None
    centre = fmpq(-b, 2 * a)
    return (
        centre + fmpq(1 if value > centre else -1, 2 * abs(a)) * number(b * b - 4 * a * c) ** HALF
    )


def value_of(constant: Term) -> arb:
    """A term without variables as a ball at the current precision; nan if it has no value."""
    try:
        return arb(Evaluator({}).value(constant))
    except (Undefined, Unsettled):
        return arb.nan()


def folded(constant: Term) -> Term:
    """The same number, as a literal if it is plainly rational."""
    try:
        value = Evaluator({}).value(constant)
    except (Undefined, Unsettled):
        return constant
    plain = isinstance(value, fmpq) and value.height_bits() <= _WRITTEN_OUT + ctx.prec
    return number(value) if plain else constant
