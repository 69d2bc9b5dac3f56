"""The laws of the elementary functions, of gamma, and of the other special functions.

Each law holds wherever its conditions do and both sides of its conclusion are defined. The rules
add that definedness as a hypothesis, which is why log(x*y) = log(x) + log(y) lists no condition.
"""

from collections.abc import Callable, Mapping
from functools import partial

from flint import fmpq, fmpz

from gtproofs.kernel.definedness import needs
from gtproofs.kernel.operators import atan, cos, exp, floor, gamma, log, sin
from gtproofs.kernel.terms import (
    HALF,
    ONE,
    PI,
    ZERO,
    Term,
    add,
    build,
    eq,
    is_natural,
    is_whole,
    le,
    lt,
    mul,
    number,
)
from gtproofs.kernel.theorems import Fact, Refused, Sequent, require, rule

Laws = Mapping[str, Callable[..., list[Term]]]  # the conditions, then the conclusion
LONGEST_SHIFT = 64

GAMMA_RECURRENCE = Fact(
    "Gamma recurrence",
    "Gamma(x+1) = x Gamma(x), and Gamma(x) > 0 for x > 0; Gamma(1/2) = sqrt(pi)",
    "NIST Digital Library of Mathematical Functions, 5.2.1, 5.4.6 and 5.5.1",
)
SPECIAL_FUNCTIONS = Fact(
    "Laws of the special functions",
    "The definitions, recurrences and special values of erf, the incomplete gamma function, "
    "Lambert's W, digamma and zeta; and the Euler-Maclaurin formula for zeta(s) at s > 0. "
    "On [0, 2], zeta(s) - 1/(s-1) is within |s-1| of Euler's constant",
    "NIST Digital Library of Mathematical Functions, 2.10, 4.13, 5.4, 5.15, 7.2, 7.4, 7.11, 8.2, "
    "8.8, 25.2 and 25.6",
)
erfc, upper, zeta = partial(build, "erfc"), partial(build, "uppergamma"), partial(build, "zeta", 0)


def _whole(term: Term) -> Term:
    require(is_whole(term), "a whole number is needed")
    return term


def _steps(start: Term, count: Term) -> list[Term]:
    require(is_natural(count) and count.data <= LONGEST_SHIFT, "a small count is needed")
    return [start + step for step in range(int(count.data))]


ELEMENTARY_LAWS: Laws = {
    "power as exponential": lambda x, e: [eq(x**e, exp(e * log(x)))],
    "power of a product": lambda e, *xs: [eq(mul(*xs) ** e, mul(*[x**e for x in xs]))],
    "power of a power": lambda x, a, b: [le(0, x), eq((x**a) ** b, x ** (a * b))],
    "whole power of a power": lambda x, a, m: [eq((x**a) ** _whole(m), x ** (a * m))],
    "sum of exponents": lambda x, *es: [eq(x ** add(*es), mul(*[x**e for e in es]))],
    "power of zero": lambda e: [lt(0, e), eq(ZERO**e, 0)],
    "power of one": lambda e: [eq(ONE**e, 1)],
    "even power": lambda x, m: [eq(x ** (2 * _whole(m)), build("abs", x) ** (2 * m))],
    "powers increase": lambda x, y, e: [le(0, x), le(x, y), le(0, e), le(x**e, y**e)],
    "powers increase strictly": lambda x, y, e: [le(0, x), lt(x, y), lt(0, e), lt(x**e, y**e)],
    "roots increase": lambda x, y, e: [le(0, y), lt(0, e), le(x**e, y**e), le(x, y)],
    "roots increase strictly": lambda x, y, e: [le(0, y), lt(0, e), lt(x**e, y**e), lt(x, y)],
    "powers of a fraction": lambda x, a, b: [le(0, x), le(x, 1), le(b, a), le(x**a, x**b)],
    "exp of a sum": lambda *xs: [eq(exp(add(*xs)), mul(*map(exp, xs)))],
    "exp of a multiple": lambda x, c: [eq(exp(c * x), exp(x) ** c)],
    "exp of log": lambda x: [eq(exp(log(x)), x)],
    "log of exp": lambda x: [eq(log(exp(x)), x)],
    "log of a product": lambda *xs: [eq(log(mul(*xs)), add(*map(log, xs)))],
    "log of a power": lambda x, e: [eq(log(x**e), e * log(x))],
    "exp increases": lambda x, y: [le(x, y), le(exp(x), exp(y))],
    "exp increases strictly": lambda x, y: [lt(x, y), lt(exp(x), exp(y))],
    "log increases": lambda x, y: [le(x, y), le(log(x), log(y))],
    "log increases strictly": lambda x, y: [lt(x, y), lt(log(x), log(y))],
    "compare logs": lambda x, y: [le(log(x), log(y)), le(x, y)],
    "compare logs strictly": lambda x, y: [lt(log(x), log(y)), lt(x, y)],
    "exp lies above its tangent": lambda x: [le(1 + x, exp(x))],
    "log lies below its tangent": lambda x: [le(log(x), x - 1)],
    "abs of a nonnegative": lambda x: [le(0, x), eq(build("abs", x), x)],
    "abs of a nonpositive": lambda x: [le(x, 0), eq(build("abs", x), -x)],
    "bound on both signs": lambda x, y: [le(x, y), le(-x, y), le(build("abs", x), y)],
    "strict bound on both signs": lambda x, y: [lt(x, y), lt(-x, y), lt(build("abs", x), y)],
    "min by abs": lambda x, y: [eq(build("min", x, y), (x + y - build("abs", x - y)) / 2)],
    "max by abs": lambda x, y: [eq(build("max", x, y), (x + y + build("abs", x - y)) / 2)],
    "antisymmetry": lambda x, y: [le(x, y), le(y, x), eq(x, y)],
    "unequal and ordered": lambda x, y: [le(x, y), build("ne", x, y), lt(x, y)],
    "sinh by exp": lambda x: [eq(build("sinh", x), (exp(x) - exp(-x)) / 2)],
    "cosh by exp": lambda x: [eq(build("cosh", x), (exp(x) + exp(-x)) / 2)],
    "tanh by exp": lambda x: [eq(build("tanh", x), 1 - 2 / (exp(2 * x) + 1))],
    "tan by sin and cos": lambda x: [eq(build("tan", x), sin(x) / cos(x))],
    "sin of a sum": lambda x, y: [eq(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y))],
    "cos of a sum": lambda x, y: [eq(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y))],
    "sin is odd": lambda x: [eq(sin(x), -sin(-x))],
    "cos is even": lambda x: [eq(cos(x), cos(-x))],
    "Pythagoras": lambda x: [eq(sin(x) ** 2 + cos(x) ** 2, 1)],
    "sin is bounded": lambda x, c: [le(c**2, 1), le(c * sin(x), 1)],
    "cos is bounded": lambda x, c: [le(c**2, 1), le(c * cos(x), 1)],
    "powers of -1 are bounded": lambda m, c: [le(c**2, 1), le(c * (-ONE) ** m, 1)],
    "sin of a multiple of pi": lambda m: [eq(sin(_whole(m) * PI), 0)],
    "cos of a multiple of pi": lambda m: [eq(cos(_whole(m) * PI), (-ONE) ** m)],
    "sin of a right angle": lambda: [eq(sin(PI / 2), 1)],
    "cos of a right angle": lambda: [eq(cos(PI / 2), 0)],
    "atan is odd": lambda x: [eq(atan(x), -atan(-x))],
    "atan of a reciprocal": lambda x: [lt(0, x), eq(atan(x), PI / 2 - atan(1 / x))],
    "atan is below a right angle": lambda x: [lt(atan(x), PI / 2)],
    "floor is below": lambda x: [le(floor(x), x)],
    "floor is near": lambda x: [lt(x, floor(x) + 1)],
    "erfc by erf": lambda x: [eq(build("erfc", x), 1 - build("erf", x))],
    "erf is odd": lambda x: [eq(build("erf", x), -build("erf", -x))],
    "lambertw inverts": lambda x: [eq(build("lambertw", x) * exp(build("lambertw", x)), x)],
    "lambertw is principal": lambda x: [le(-1, build("lambertw", x))],
}

GAMMA_LAWS: Laws = {
    "factorial as gamma": lambda x: [eq(build("factorial", x), gamma(x + 1))],
    "loggamma as log": lambda x: [eq(build("loggamma", x), log(gamma(x)))],
    "gamma is positive": lambda x: [lt(0, x), lt(0, gamma(x))],
    "gamma of a half": lambda: [eq(gamma(ONE / 2), PI ** (ONE / 2))],
    "gamma recurrence": lambda x, j: [eq(gamma(x + j), mul(gamma(x), *_steps(x, j)))],
    # 1/gamma(x) = x (x+1) ... (x+j-1) / gamma(x+j) holds at the poles too, where both are 0.
    "binomial by gamma": lambda n, k, i, j: [
        eq(
            build("binomial", n, k),
            mul(gamma(n + 1), *_steps(k + 1, i), *_steps(n - k + 1, j))
            / (gamma(k + 1 + i) * gamma(n - k + 1 + j)),
        )
    ],
    "binomial below range": lambda n, k: [lt(_whole(k), 0), eq(build("binomial", n, k), 0)],
    "binomial above range": lambda n, k: [lt(_whole(n - k), 0), eq(build("binomial", n, k), 0)],
    "polygamma recurrence": lambda m, x: [
        eq(
            build("polygamma", m, x + 1),
            build("polygamma", m, x) + (-ONE) ** m * mul(*_steps(ONE, m)) / x ** (m + 1),
        )
    ],
}

SPECIAL_LAWS: Laws = {
    "erf by erfc": lambda x: [eq(build("erf", x), 1 - erfc(x))],
    "erfc reflects": lambda x: [eq(erfc(x), 2 - erfc(-x))],
    "erfc by uppergamma": lambda x: [le(0, x), eq(erfc(x), upper(HALF, x**2) / PI**HALF)],
    "uppergamma at zero": lambda a: [lt(0, a), eq(upper(a, 0), gamma(a))],
    "uppergamma is positive": lambda a, x: [lt(0, x), lt(0, upper(a, x))],
    "uppergamma recurrence": lambda a, x: [
        lt(0, x),
        eq(upper(a, x), x ** (a - 1) * exp(-x) + (a - 1) * upper(a - 1, x)),
    ],
    "uppergamma grows": lambda a, x: [lt(0, x), lt(x * upper(a - 1, x), upper(a, x))],
    "lambertw inverts": lambda x: [eq(x, build("lambertw", x) * exp(build("lambertw", x)))],
    "lambertw is principal": lambda x: [le(-1, build("lambertw", x))],
    "digamma at one": lambda: [eq(build("polygamma", 0, 1), -build("euler_gamma"))],
    "polygamma at one": lambda m: [
        lt(0, m),
        eq(build("polygamma", m, 1), -((-ONE) ** m) * mul(*_steps(ONE, m)) * zeta(m + 1)),
    ],
    "zeta at an even number": lambda m: [
        lt(0, m),
        eq(zeta(2 * m), -((-4 * PI**2) ** m) * _bernoulli(len(_steps(ONE, m))) / 2),
    ],
    "zeta by Euler and Maclaurin": lambda s, n, m: [lt(0, s), lt(0, n), _zeta_bound(s, n, m)],
}


def _bernoulli(j: int) -> fmpq:
    return fmpq.bernoulli(2 * j) / fmpz.fac_ui(2 * j)


def _zeta_bound(s: Term, n: Term, m: Term) -> Term:
    """The sum up to n, and m Bernoulli terms. The error has the sign of the first one left out."""
    total = add(*[k**-s for k in _steps(ONE, n)], n ** (1 - s) / (s - 1), -(n**-s) / 2)
    for j in range(1, len(_steps(ONE, m)) + 1):
        total += _bernoulli(j) * mul(*_steps(s, number(2 * j - 1))) * n ** (1 - s - 2 * j)
    return lt(zeta(s), total) if m.data.p % 2 else lt(total, zeta(s))


def _instance(laws: Laws, name: str, terms: tuple[Term, ...]) -> Sequent:
    require(name in laws, "there is no such law")
    try:
        *conditions, conclusion = laws[name](*terms)
    except (TypeError, ValueError):
        raise Refused("the law does not take these terms") from None
    return [*conditions, *needs(conclusion)], conclusion


@rule()
def law(name: str, *terms: Term) -> Sequent:
    """A law of the elementary functions."""
    return _instance(ELEMENTARY_LAWS, name, terms)


@rule(GAMMA_RECURRENCE)
def gamma_law(name: str, *terms: Term) -> Sequent:
    """A law of the gamma function."""
    return _instance(GAMMA_LAWS, name, terms)


@rule(SPECIAL_FUNCTIONS)
def special_law(name: str, *terms: Term) -> Sequent:
    """A law of a special function."""
    return _instance(SPECIAL_LAWS, name, terms)
