"""The notions that the textbook facts speak of. Each only abbreviates."""

from functools import cache

from gtproofs.kernel.connectives import all_of, define, exists, forall
from gtproofs.kernel.operators import absolute
from gtproofs.kernel.terms import (
    FUNCTION,
    INTEGER,
    PARTIAL,
    PROPOSITION,
    REAL,
    SEQUENCE,
    SET,
    TOTAL,
    Definition,
    Signature,
    Term,
    as_argument,
    bind,
    build,
    defined,
    eq,
    function_of,
    le,
    lt,
    ne,
    variable,
    variable_of,
)

x, y, z, d, epsilon, omega = map(variable, ("x", "y", "z", "d", "epsilon", "omega"))
i, m, n, start = (variable(name, integer=True) for name in ("i", "m", "n", "N"))
f, s, within = variable_of("f", FUNCTION), variable_of("s", SEQUENCE), variable_of("A", SET)
RANDOM_SEQUENCE = Signature((INTEGER, REAL), PARTIAL)


def the(value: Term, *properties: Term) -> Term:
    return bind("the", (value,), all_of(*properties))


def is_near(value: Term, target: Term) -> Term:
    return lt(absolute(value - target), epsilon)


@cache
def limit(sort: str) -> Definition:
    """`limit(sort)(A, size, f)`: the limit of f(x) as size(x) grows, over x in A with f(x) defined.

    The size is x at infinity, -x at minus infinity, and 1/|x - a| at a.
    """
    at = variable_of("x", sort)
    place = variable_of("A", Signature((sort,), PROPOSITION))
    size, g = (variable_of(name, Signature((sort,), PARTIAL)) for name in ("size", "f"))
    beyond = forall(at, is_near(g(at), y), place(at), le(z, size(at)), defined(g(at)))
    value = the(y, forall(epsilon, exists(z, beyond), lt(0, epsilon)))
    return define("limit", [place, size, g], value)


_from_there = forall(n, is_near(build("sum", x, n, as_argument(s)), y), le(start, n))
series = define(
    "series", [x, s], the(y, forall(epsilon, exists(start, _from_there), lt(0, epsilon)))
)

_slopes = forall(z, is_near((f(x + z) - f(x)) / z, y), ne(z, 0), lt(absolute(z), d))
derivative_at = define(
    "derivative", [x, f], the(y, forall(epsilon, exists(d, lt(0, d), _slopes), lt(0, epsilon)))
)


def _bounds(ceiling: Term) -> Term:
    return forall(x, le(f(x), ceiling), within(x))


supremum = define("supremum", [within, f], the(y, _bounds(y), forall(z, le(y, z), _bounds(z))))

# An outcome is a real number, drawn uniformly from (0, 1). Any sequence of real random variables
# has a copy on this space.
_unit = function_of(x, all_of(lt(0, x), lt(x, 1)))
mean = define(
    "mean",
    [f],
    the(
        y,
        forall(x, defined(f(x))),
        defined(bind("integral", (x,), absolute(f(x)), _unit)),
        eq(y, bind("integral", (x,), f(x), _unit)),
    ),
)

_draws, _test = (
    variable_of("X", RANDOM_SEQUENCE),
    variable_of("g", Signature((INTEGER, REAL), TOTAL)),
)
_factor = _test(i, _draws(i, omega))
_product_rule = eq(
    mean(function_of(omega, bind("prod", (i,), _factor, m, n))),
    bind("prod", (i,), mean(function_of(omega, _factor)), m, n),
)
independent = define(
    "independent",
    [_draws],
    all_of(
        forall([i, omega], defined(_draws(i, omega))),
        forall([_test, m, n], _product_rule, forall([i, x], le(absolute(_test(i, x)), 1))),
    ),
)


def uniform_draws(draws: Term) -> list[Term]:
    """That a sequence of random variables is independent, and each uniform on (0, 1)."""
    inside = [forall([i, omega], end) for end in (lt(0, draws(i, omega)), lt(draws(i, omega), 1))]
    below = mean(function_of(omega, build("indicator", le(draws(i, omega), x))))
    return [
        independent(as_argument(draws)),
        *inside,
        forall([i, x], eq(below, x), le(0, x), le(x, 1)),
    ]
