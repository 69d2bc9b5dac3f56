"""Completeness of the reals, and limits."""

from gtproofs.kernel import terms
from gtproofs.kernel.calculus import MEAN_VALUE
from gtproofs.kernel.connectives import define, exists, forall
from gtproofs.kernel.definitions import derivative_at, epsilon, is_near, series, supremum
from gtproofs.kernel.facts.symbols import A, F, Tables, a, b, c, f, g, i, k, m, n, s, x, y
from gtproofs.kernel.laws import SPECIAL_FUNCTIONS
from gtproofs.kernel.operators import absolute, atan, exp, floor, log
from gtproofs.kernel.terms import PI, Operand, Term, as_argument, bind, build, defined, eq, le, lt
from gtproofs.kernel.theorems import Fact

COMPLETENESS = Fact(
    "Completeness of the reals",
    "A set that is bounded above and not empty has a supremum, so a series of terms that are not"
    " negative converges if its partial sums are bounded",
    "W. Rudin, Principles of Mathematical Analysis, 3rd edition, Theorems 1.19 and 3.24",
)
LIMITS = Fact(
    "Standard limits",
    "The functions are continuous on their domains; a negative number has only whole powers."
    " Exponentials outgrow powers, and powers logs."
    " The arctangent tends to pi/2, and the tails of the Gaussian and gamma integrals to 0",
    "NIST Digital Library of Mathematical Functions, chapters 4, 5, 7 and 8",
)
_beyond = forall(x, is_near(f(x), y), le(a, x), defined(f(x)))
tends = define("tends", [f, y], forall(epsilon, exists(a, _beyond), lt(0, epsilon)))
"""f(x) tends to y as x grows, through those points, if any, at which it is defined."""


def to(term: Term, value: Operand) -> Term:
    return tends(terms.function_of(x, term), value)


_growing = to(f(x) * g(x), y), lt(0, y), to(g(x), 0), forall(x, lt(0, g(x)), lt(1, x))
_bounded = forall(x, le(f(x) ** 2, c), defined(f(x)))
_same, _slow = forall(x, eq(f(x), g(x)), lt(a, x), defined(f(x))), x**a * log(x) ** b
_steep = le(absolute(derivative_at(x, as_argument(F))), c * absolute(x - a) ** k)
_step, _regular = absolute(a - 1), build("zeta", 0, a) - 1 / (a - 1)
_near_euler = le(absolute(_regular - build("euler_gamma")), _step)
_less_area = terms.function_of(i, i**-a - ((i + 1) ** (1 - a) - i ** (1 - a)) / (1 - a))
TABLES: Tables = {
    MEAN_VALUE: {
        "growth from a slope": lambda: [
            *(le(0, k), eq(F(a), 0), le(a - b, y), le(y, a + b)),
            forall(x, _steep, le(a - b, x), le(x, a + b)),
            le(absolute(F(y)), c / (k + 1) * absolute(y - a) ** (k + 1)),
        ],
    },
    SPECIAL_FUNCTIONS: {
        "zeta near its pole": lambda: [lt(0, _step), le(_step, 1), _near_euler],
        "zeta less an area": lambda: [lt(0, a), lt(0, _step), eq(series(1, _less_area), _regular)],
    },
    COMPLETENESS: {
        "supremum exists": lambda: [
            *(A(a), forall(x, le(f(x), c), A(x))),
            defined(supremum(as_argument(A), as_argument(f))),
        ],
        "bounded series": lambda: [
            forall(i, le(0, s(i)), le(m, i)),
            forall(n, le(bind("sum", (i,), s(i), m, n), c)),
            le(series(m, as_argument(s)), c),
        ],
    },
    LIMITS: {
        "power of a negative number": lambda: [lt(a, 0), defined(a**b), eq(floor(b), b)],
        "limit of equal terms": lambda: [to(g(x), y), _same, to(f(x), y)],
        "limit of a power": lambda: [lt(a, 0), to(_slow, 0)],
        "limit of a log": lambda: [lt(b, 0), to(log(x) ** b, 0)],
        "limit of exp": lambda: [to(f(x), y), lt(y, 0), lt(0, c), to(_slow * exp(x**c * f(x)), 0)],
        "limit of a bounded multiple": lambda: [to(g(x), 0), _bounded, to(f(x) * g(x), 0)],
        "limit of atan": lambda: [*_growing, to(atan(f(x)), PI / 2)],
        "limit of erfc": lambda: [*_growing, to(build("erfc", f(x)) * exp(f(x) ** 2), 0)],
        "limit of gamma": lambda: [*_growing, to(build("uppergamma", a, f(x)) * exp(f(x) / 2), 0)],
    },
}
