"""Infinite series."""

from functools import partial

from gtproofs.kernel.connectives import forall
from gtproofs.kernel.definitions import series
from gtproofs.kernel.facts.limits import to
from gtproofs.kernel.facts.symbols import Tables, a, b, c, g, i, k, m, s, t, x, y
from gtproofs.kernel.operators import absolute, atan, cos, exp, log, sin
from gtproofs.kernel.terms import FALSE, Operand, Term, build, defined, eq, function_of, le, lt
from gtproofs.kernel.theorems import Fact

SERIES = Fact(
    "Infinite series",
    "Shifts, telescoping, and tests of divergence. The binomial series, which includes the"
    " geometric; and those of the elementary functions, zeta, digamma and Euler's constant",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, chapters 3 and 8; NIST Digital"
    " Library of Mathematical Functions, chapters 4, 5 and 25",
)
j, psi = i - m, partial(build, "polygamma")
POWER_SERIES: dict[str, tuple[Operand, Term, Term, *tuple[Term, ...]]] = {
    # the first term; the ratio to the j-th of the next; the total; and the conditions
    "exp": (1, x / (j + 1), exp(x)),
    "binomial": (1, x * (j + a) / (j + 1), (1 - x) ** -a, lt(-1, x), lt(x, 1)),
    "log": (x, x * (j + 1) / (j + 2), -log(1 - x), le(-1, x), lt(x, 1)),
    "atan": (x, -(x**2) * (2 * j + 1) / (2 * j + 3), atan(x), le(-1, x), le(x, 1)),
    "atanh": (x, x**2 * (2 * j + 1) / (2 * j + 3), log((1 + x) / (1 - x)) / 2, lt(x**2, 1)),
    "cos": (1, -(x**2) / (2 * j + 1) / (2 * j + 2), cos(x)),
    "sin": (x, -(x**2) / (2 * j + 2) / (2 * j + 3), sin(x)),
    "cosh": (1, x**2 / (2 * j + 1) / (2 * j + 2), build("cosh", x)),
    "sinh": (x, x**2 / (2 * j + 2) / (2 * j + 3), build("sinh", x)),
}


def _of(term: Term, start: Operand = m) -> Term:
    return series(start, function_of(i, term))


def _each(relation: Term) -> Term:
    return forall(i, relation, le(m, i))


def _by_ratio(first: Operand, ratio: Term, total: Term, *conditions: Term) -> list[Term]:
    steps = _each(eq(s(i + 1), ratio * s(i)))
    return [*conditions, eq(s(m), c * first), steps, eq(_of(s(i)), c * total)]


def _polygamma(order: int) -> list[Term]:
    scale = -((-1) ** order) * build("factorial", order)
    return [lt(0, m + a), eq(_of((i + a) ** (-1 - order)), psi(order, m + a) / scale)]


_whole, _drop, _converges = _of(s(i)), t(i) - t(i + 1), defined(_of(s(i), k))
_telescoping = _each(eq(s(i), _drop)), _each(le(absolute(t(i) - y), g(i))), to(g(x), 0)
_within = _each(le(absolute(s(i)), _drop)), _each(le(0, t(i)))
_digammas = eq(_of(1 / (i + a) - 1 / (i + b)), psi(0, m + b) - psi(0, m + a))
TABLES: Tables = {
    SERIES: {
        "series shifted": lambda: [defined(_whole), eq(_whole, _of(s(i + k), m - k))],
        "series telescopes": lambda: [*_telescoping, eq(_whole, t(m) - y)],
        "series within a telescope": lambda: [*_within, le(absolute(_whole), t(m))],
        "series beyond the harmonic": lambda: [_converges, _each(le(1, c * i * s(i))), FALSE],
        "series of large terms": lambda: [_converges, _each(le(1, c * absolute(s(i)))), FALSE],
        **{f"series of {name}": partial(_by_ratio, *row) for name, row in POWER_SERIES.items()},
        **{f"series of polygamma {order}": partial(_polygamma, order) for order in range(1, 9)},
        "series of digamma": lambda: [lt(0, m + a), lt(0, m + b), _digammas],
        "series of zeta": lambda: [lt(1, a), eq(_of(i**-a, 1), build("zeta", 0, a))],
        "Euler's constant": lambda: [eq(_of(1 / i - log(1 + 1 / i), 1), build("euler_gamma"))],
    },
}
