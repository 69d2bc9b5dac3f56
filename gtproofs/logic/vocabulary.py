"""The notions that statements use, beyond those of `kernel.definitions`. Each only abbreviates."""

from __future__ import annotations

from functools import cache

from gtproofs.kernel.connectives import all_of, define, exists, forall
from gtproofs.kernel.definitions import independent, mean, supremum
from gtproofs.kernel.operators import absolute, exp, floor, gamma
from gtproofs.kernel.terms import (
    FUNCTION,
    HALF,
    PARTIAL,
    PI,
    PROPOSITION,
    SEQUENCE,
    SET,
    Definition,
    Operand,
    Signature,
    Term,
    as_argument,
    bind,
    build,
    eq,
    fresh,
    function_of,
    le,
    lt,
    variable,
    variable_of,
)

a, b, p, t, v, x, omega = map(variable, ("a", "b", "p", "t", "v", "x", "omega"))
i, k = (variable(name, integer=True) for name in "ik")
f, g, X = (variable_of(name, FUNCTION) for name in "fgX")
s, A = variable_of("s", SEQUENCE), variable_of("A", SET)


def interval(low: Operand | None, high: Operand | None) -> Term:
    """The open interval, as a set. An end that is None is infinite."""
    at = fresh("x", *[end for end in (low, high) if isinstance(end, Term)])
    ends = [*([] if low is None else [lt(low, at)]), *([] if high is None else [lt(at, high)])]
    return function_of(at, all_of(*ends))


def _over(low: Term, high: Term) -> Term:
    return build("integral", interval(low, high), as_argument(f))


ceil = define("ceil", [x], -floor(-x))
lowergamma = define("lowergamma", [a, x], gamma(a) - build("uppergamma", a, x))
minimum = define("minimum", [a, b, s], -bind("maximum", (i,), -s(i), a, b))
infimum = define("infimum", [A, f], -supremum(as_argument(A), function_of(x, -f(x))))
oriented_integral = define(
    "oriented_integral", [a, b, f], build("ite", le(a, b), _over(a, b), -_over(b, a))
)
"""Between finite ends, in either order. With an infinite end it is `integral` over an interval."""


def size_towards(at: Term, target: Term | int) -> Term:
    """The `size` of `limit` and `order`, for a finite target, or 1 or -1 for that infinity."""
    return function_of(at, 1 / absolute(at - target) if isinstance(target, Term) else target * at)


@cache
def order(name: str, sorts: tuple[str, ...]) -> Definition:
    """`order(name, sorts)(A, size, f, h)`: f is at most O(h) or o(h), or is Theta(h), on A.

    A, f and h take the variable that grows, then those in which the bound is uniform; `size` takes
    the first alone. For a bound on both sides, f is an absolute value.
    """
    places = [variable_of(f"x{place}", sort) for place, sort in enumerate(sorts)]
    within, size = (
        variable_of("A", Signature(sorts, PROPOSITION)),
        variable_of("size", Signature(sorts[:1], PARTIAL)),
    )
    error, scale = (variable_of(each, Signature(sorts, PARTIAL)) for each in "fh")
    bounds = [le(error(*places), b * absolute(scale(*places)))]
    bounds += [le(a * absolute(scale(*places)), error(*places))] * (name == "Theta")
    eventually = exists(t, forall(places, all_of(*bounds), within(*places), le(t, size(places[0]))))
    meaning = {
        "O": exists(b, eventually),
        "o": forall(b, eventually, lt(0, b)),
        "Theta": exists([a, b], lt(0, a), eventually),
    }
    return define(name, [within, size, error, scale], meaning[name])


@cache
def accumulates(sorts: tuple[str, ...]) -> Definition:
    """`accumulates(sorts)(A, size)`: A has points of any size, so an order on it says something."""
    places = [variable_of(f"x{place}", sort) for place, sort in enumerate(sorts)]
    within, size = (
        variable_of("A", Signature(sorts, PROPOSITION)),
        variable_of("size", Signature(sorts[:1], PARTIAL)),
    )
    return define(
        "accumulates",
        [within, size],
        forall(t, exists(places, within(*places), le(t, size(places[0])))),
    )


# A random variable is a function of the outcome omega, and an event is a set of outcomes.
def _mean(body: Term) -> Term:
    return mean(function_of(omega, body))


probability = define("probability", [A], _mean(build("indicator", A(omega))))
variance = define("variance", [f], _mean((f(omega) - _mean(f(omega))) ** 2))
covariance = define(
    "covariance", [f, g], _mean((f(omega) - _mean(f(omega))) * (g(omega) - _mean(g(omega))))
)


@cache
def mutually_independent(count: int) -> Definition:
    """So many random variables are independent: the sequence of them, padded with zeros, is."""
    variables = [variable_of(f"X{place}", FUNCTION) for place in range(1, count + 1)]
    member: Operand = 0
    for place in range(count, 0, -1):
        member = build("ite", eq(i, place), variables[place - 1](omega), member)
    return define("mutually_independent", variables, independent(function_of([i, omega], member)))


has_mass = define(
    "has_mass",
    [X, s],
    all_of(
        forall(omega, exists(k, eq(X(omega), k), lt(0, s(k)))),
        forall(k, eq(probability(function_of(omega, eq(X(omega), k))), s(k))),
    ),
)
"""X takes only whole values, each with the probability that `s` gives it."""

has_density = define(
    "has_density",
    [X, A, f],
    all_of(
        forall(omega, A(X(omega))),
        forall(
            t,
            eq(
                probability(function_of(omega, lt(X(omega), t))),
                bind("integral", (x,), f(x), function_of(x, all_of(A(x), lt(x, t)))),
            ),
        ),
    ),
)
"""X takes values only in A, where it has the density f."""


def _discrete(name: str, parameters: list[Term], mass: Term, *valid: Term) -> Definition:
    return define(
        name, [X, *parameters], all_of(*valid, has_mass(as_argument(X), function_of(k, mass)))
    )


def _continuous(
    name: str, parameters: list[Term], support: Term, density: Term, *valid: Term
) -> Definition:
    law = has_density(as_argument(X), support, function_of(x, density))
    return define(name, [X, *parameters], all_of(*valid, law))


def _where(comparison: Term, value: Operand, otherwise: Operand = 0) -> Term:
    return build("ite", comparison, value, otherwise)


@cache
def named_laws() -> dict[str, Definition]:
    """Each takes the random variable, then the law's parameters, and says that these are valid."""
    binomial = _where(
        le(0, k), _where(le(k, a), build("binomial", a, k) * p**k * (1 - p) ** (a - k))
    )
    poisson = _where(le(0, k), exp(-a) * a**k / build("factorial", k))
    normal = exp(-((x - a) ** 2) / (2 * v)) / (2 * PI * v) ** HALF
    chi_square = x ** (a / 2 - 1) * exp(-x / 2) / (build("pow", 2, a / 2) * gamma(a / 2))
    laws = [
        _discrete(
            "Bernoulli", [p], _where(eq(k, 1), p, _where(eq(k, 0), 1 - p)), le(0, p), le(p, 1)
        ),
        _discrete("Rademacher", [], _where(eq(absolute(k), 1), HALF)),
        _discrete("Binomial", [a, p], binomial, eq(floor(a), a), le(0, a), le(0, p), le(p, 1)),
        _discrete("Poisson", [a], poisson, le(0, a)),
        _continuous("Uniform", [a, b], interval(a, b), 1 / (b - a), lt(a, b)),
        _continuous("Exponential", [a], interval(0, None), a * exp(-a * x), lt(0, a)),
        _continuous("Normal", [a, v], interval(None, None), normal, lt(0, v)),
        _continuous("ChiSquare", [a], interval(0, None), chi_square, lt(0, a)),
    ]
    return {law.name: law for law in laws}
