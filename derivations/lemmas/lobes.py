"""The two peaks of x^a (1-x)^b (x-c)^2"""

from sympy import Expr, diff, exp, log, numer, together

from gtproofs.derivations.lemmas.elementary import log_tangent, x
from gtproofs.derive import (
    Claim,
    Eq,
    Le,
    Lt,
    Proof,
    at_most,
    claim,
    define,
    equals,
    integers,
    less_than,
    reals,
)

a, b = integers("a b")
c, r = reals("c r")

lobes = define("lobes", [a, b, c, x], x**a * (1 - x) ** b * (x - c) ** 2, r"\ell_{#1, #2, #3}(#4)")
_value, _peak = lobes(a, b, c, x), lobes(a, b, c, r)
_log_slope = diff(a * log(r) + b * log(1 - r) + 2 * log(r - c), r)
_tangent = _peak * exp((x - r) * _log_slope)
_cleared = a * (1 - r) * (r - c) - b * r * (r - c) + 2 * r * (1 - r)
stationary = Eq(_cleared, 0)


def slope_numerator(log_of_function: Expr, variable: Expr) -> Expr:
    """The numerator of the derivative, which vanishes at a stationary point."""
    return numer(together(diff(log_of_function, variable))).expand()


def _by_tangents(proof: Proof, ratios: list[tuple[Expr | int, Expr]], loss: Expr | int) -> None:
    exponent = sum(power * log(ratio) for power, ratio in ratios)
    tangents = [
        proof.have(Le(power * log(ratio), power * (ratio - 1)), by=log_tangent.at({x: ratio}))
        for power, ratio in ratios
    ]
    falls = proof.chain(
        exponent,
        at_most(
            sum(power * (ratio - 1) for power, ratio in ratios), "tangents to log", by=tangents
        ),
        equals((x - r) * _log_slope - loss),
        at_most((x - r) * _log_slope),
    )
    proof.chain(_value, equals(_peak * exp(exponent)), at_most(_tangent, by=falls))


_nearer, _further = (c - x) / (c - r), (1 - x) / (1 - r)
lower_tangent = claim(
    "lemma.lower_tangent",
    "The logarithm is concave below c",
    Le(_value, _tangent),
    [Lt(0, x, c), Lt(0, r, c), c <= 1, a >= 0, b >= -1],
)


@lower_tangent.proof
def _(proof: Proof) -> None:
    _by_tangents(
        proof,
        [(a, x / r), (b + 1, _further), (1, _nearer), (1, _nearer / _further)],
        (1 - c) * (x - r) ** 2 / ((1 - x) * (1 - r) * (c - r)),
    )


upper_tangent = claim(
    "lemma.upper_tangent",
    "The logarithm is concave above c",
    Le(_value, _tangent),
    [Lt(c, x, 1), Lt(c, r, 1), c >= 0, a >= 0, b >= 0],
)


@upper_tangent.proof
def _(proof: Proof) -> None:
    _by_tangents(proof, [(a, x / r), (b, _further), (2, _nearer)], 0)


def _level_tangent(proof: Proof, tangent: Claim, inside: list) -> None:
    level = proof.chain(
        _log_slope,
        equals(_cleared / (r * (1 - r) * (r - c))),
        equals(0, "r is stationary"),
        where=inside,
    )
    proof.chain(_value, at_most(_tangent, by=tangent), equals(_peak, by=level), where=inside)


def _positive_power(proof: Proof, power: Expr, rest: Expr, weight: Expr, inside: Expr) -> None:
    """A peak inside the lobe needs the function to vanish at the lobe's far end."""
    proof.chain(
        0,
        less_than(rest / weight),
        equals(power + _cleared / weight),
        equals(power, "r is stationary"),
        where=inside,
    )


lower_lobe = claim(
    "lemma.lower_lobe",
    "The peak below c",
    Le(_value, _peak),
    [Le(0, x, c, 1), r >= 0, r < c, a >= 0, b >= -1, x < b + 2, stationary],
)


@lower_lobe.proof
def _(proof: Proof) -> None:
    _level_tangent(proof, lower_tangent, [x > 0, x < c, r > 0])

    for defined_because in (b >= 0, x < 1):
        proof.chain(_value, equals(0), at_most(_peak), where=[Eq(x, c), defined_because])

    at_end = [Eq(r, 0), x < c]
    flat = proof.have(Eq(a, 0), "r = 0 is stationary only if a = 0", where=at_end)
    shrinks = proof.have(Le((1 - x) ** (b + 1), 1), where=at_end)
    proof.chain(
        _value,
        equals((1 - x) ** (b + 1) * (c - x) ** 2 / (1 - x), by=flat),
        at_most((c - x) ** 2 / (1 - x), by=shrinks),
        at_most(c**2),
        equals(_peak, by=flat),
        where=at_end,
    )
    _positive_power(proof, a, 2 * r * (1 - r) + b * r * (c - r), (1 - r) * (c - r), r > 0)


upper_lobe = claim(
    "lemma.upper_lobe",
    "The peak above c",
    Le(_value, _peak),
    [Le(0, c, x, 1), c < r, r <= 1, a >= 0, b >= 0, stationary],
)


@upper_lobe.proof
def _(proof: Proof) -> None:
    _level_tangent(proof, upper_tangent, [c < x, x < 1, r < 1])

    flat = proof.have(Eq(b, 0), "r = 1 is stationary only if b = 0", where=Eq(r, 1))
    shrinks = proof.have(Le(x**a, 1))
    proof.chain(
        _value,
        equals(x**a * (x - c) ** 2, by=flat),
        at_most((x - c) ** 2, by=shrinks),
        at_most((1 - c) ** 2),
        equals(_peak, by=flat),
        where=Eq(r, 1),
    )
    _positive_power(proof, b, a * (1 - r) * (r - c) + 2 * r * (1 - r), r * (r - c), r < 1)
